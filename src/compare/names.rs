//! Finds the names that a symbol of both versions has lost or changed.

use super::drafts::draft;
use super::pairing::Pairing;
use super::{Both, Change, Evidence, Version, What};
use crate::model::{Kind, Name, Symbol, shown};

pub(super) fn changes(
    Both { old, new }: Both<&Symbol>,
    evidence: Evidence,
    pairing: &Pairing,
) -> Vec<Change> {
    // A TypeScript value has a tag in its name only while a type shares that name.
    let is_value = matches!(old.kind, Kind::Constant | Kind::Callable);
    let is_own = |name: &Name| {
        !new.anonymous && new.names().any(|kept| kept == name || (is_value && shown(kept) == shown(name)))
    };
    let is_reached =
        |name: &Name| old.incidental_names.contains(name) || pairing.reached_by(Version::New, name).is_some();
    let is_kept = |name: &Name| is_own(name) || (!old.kind.is_pulumi() && is_reached(name));
    if old.anonymous {
        Vec::new()
    } else if new.anonymous || old.names().any(is_kept) {
        let lost = old.names().filter(|name| !is_kept(name));
        lost.map(|name| Change { symbol: Some(name.clone()), ..draft(What::Removed) }).collect()
    } else {
        vec![Change { renamed_to: Some(new.name.clone()), ..draft(What::Renamed(evidence)) }]
    }
}
