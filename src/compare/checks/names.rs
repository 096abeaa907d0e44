//! Finds the names that a symbol of both versions has lost or changed.

use crate::compare::change::{Change, ChangeKind};
use crate::compare::matching::{Evidence, Matching};
use crate::compare::site::Site;
use crate::model::{Both, Name, Symbol, Type, Version, display_name};

pub(in crate::compare) fn changes(
    site: &Site,
    Both { old, new }: Both<&Symbol>,
    evidence: Evidence,
    matching: &Matching,
) -> Vec<Change> {
    // A value has a tag in its name only while a type shares that name.
    let is_own = |name: &Name| {
        new.is_public()
            && new
                .names()
                .any(|kept| kept == name || (old.is_value() && display_name(kept) == display_name(name)))
    };
    let is_reached = |name: &Name| {
        old.incidental_names.contains(name) || matching.reached_by(Version::New, name).is_some()
    };
    let is_kept = |name: &Name| is_own(name) || (!old.kind().is_pulumi() && is_reached(name));
    if !old.is_public() {
        Vec::new()
    } else if !new.is_public() || old.names().any(is_kept) {
        let lost = old.names().filter(|name| !is_kept(name));
        lost.map(|name| site.clone().named(name).change(ChangeKind::Removed(Type::Unstated))).collect()
    } else {
        vec![site.change(ChangeKind::renamed(display_name(&new.name), evidence))]
    }
}
