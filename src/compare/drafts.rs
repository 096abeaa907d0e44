//! Starts changes, which `symbols` later ties to their names and paths.

use super::change::{Change, ChangeKind};
use crate::model::{Kind, Location, Member, Symbol, Type, Version};

/// Beyond this many, the arms that two unions share are left out of their text.
const MOST_SHARED_ARMS: usize = 4;

/// A change that is not yet tied to its symbol.
pub(super) fn draft(what: ChangeKind) -> Change {
    Change::new(what, Kind::Type)
}

pub(super) fn at_member(change: Change, version: Version, symbol: &Symbol, member: &Member) -> Change {
    let location = Location { file: symbol.location.file.clone(), line: member.line };
    Change { member: Some(member.name.clone()), location: Some((version, location)), ..change }
}

pub(super) fn typed(what: ChangeKind, old: Option<&Type>, new: Option<&Type>) -> Change {
    let [old, new] = [old, new].map(|ty| ty.filter(|ty| **ty != Type::Unstated));
    let looks_unchanged = old != new && old.map(Type::to_string) == new.map(Type::to_string);
    let spell = |ty: &Type| if looks_unchanged { format!("{ty:#}") } else { ty.to_string() };
    let is_shared =
        |arm: &Type| old != new && [old, new].iter().all(|ty| ty.is_some_and(|ty| ty.has_arm(arm)));
    let text = |ty: &Type| match ty.arms().iter().filter(|arm| is_shared(arm)).count() {
        0..=MOST_SHARED_ARMS => spell(ty),
        _ => ty
            .arms()
            .iter()
            .filter(|arm| !is_shared(arm))
            .fold("…".to_owned(), |text, arm| text + " | " + &spell(arm)),
    };
    Change { types: [old.cloned(), new.cloned()], ..draft(what) }.between(old.map(text), new.map(text))
}

pub(super) fn added_member(symbol: &Symbol, member: &Member) -> Change {
    let what = ChangeKind::Added { required: member.required == Some(true) };
    at_member(typed(what, None, Some(&member.ty)), Version::New, symbol, member)
}

pub(super) fn deprecation(old: Option<&str>, new: Option<&str>) -> Option<Change> {
    let what = if new.is_some() { ChangeKind::Deprecated } else { ChangeKind::Undeprecated };
    (old.is_some() != new.is_some()).then(|| draft(what).between(old, new))
}
