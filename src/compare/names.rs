//! Finds the names that a symbol of both versions has lost or changed.

use super::change::{Change, ChangeKind, Evidence};
use super::drafts::draft;
use super::matching::Matching;
use crate::model::{Both, Kind, Name, Symbol, Version, display_name};

pub(super) fn changes(
    Both { old, new }: Both<&Symbol>,
    evidence: Evidence,
    matching: &Matching,
) -> Vec<Change> {
    // A TypeScript value has a tag in its name only while a type shares that name.
    let is_value = matches!(old.kind(), Kind::Constant | Kind::Function);
    let is_own = |name: &Name| {
        new.is_public()
            && new.names().any(|kept| kept == name || (is_value && display_name(kept) == display_name(name)))
    };
    let is_reached = |name: &Name| {
        old.incidental_names.contains(name) || matching.reached_by(Version::New, name).is_some()
    };
    let is_kept = |name: &Name| is_own(name) || (!old.kind().is_pulumi() && is_reached(name));
    if !old.is_public() {
        Vec::new()
    } else if !new.is_public() || old.names().any(is_kept) {
        let lost = old.names().filter(|name| !is_kept(name));
        lost.map(|name| Change { symbol: Some(name.clone()), ..draft(ChangeKind::Removed) }).collect()
    } else {
        vec![Change { renamed_to: Some(new.name.clone()), ..draft(ChangeKind::Renamed(evidence)) }]
    }
}
