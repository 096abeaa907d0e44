//! Compares what two packages ask of their users: the name to import, a runtime and dependencies.

use std::cmp::Ordering;

use super::change::{Change, ChangeKind, Evidence};
use crate::model::{Floor, Kind, Location, Package, Version};

pub(super) fn changes(old: &Package, new: &Package, runtime: &str) -> Vec<Change> {
    let change = |what, member: Option<&str>| {
        let (version, package) =
            if what == ChangeKind::Removed { (Version::Old, old) } else { (Version::New, new) };
        let location =
            package.manifest.as_deref().map(|file| (version, Location { file: file.into(), line: 1 }));
        Change { member: member.map(Into::into), location, ..Change::new(what, Kind::Package) }
    };
    let floor = |name: &str, runtime, old: &Floor, new: &Floor| {
        let what = match new.rank().cmp(old.rank()) {
            Ordering::Greater => ChangeKind::FloorRaised { runtime },
            Ordering::Less => ChangeKind::FloorLowered,
            Ordering::Equal => return None,
        };
        Some(change(what, Some(name)).between(Some(old), Some(new)))
    };

    let mut changes = Vec::new();
    // A folder that no manifest describes may be called anything, such as `old`.
    let import_name = |package: &Package| package.import_name.clone().filter(|_| package.manifest.is_some());
    if let Some((old, new)) = import_name(old).zip(import_name(new)).filter(|(old, new)| old != new) {
        let renamed = change(ChangeKind::Renamed(Evidence::Owner), None).between(Some(old), Some(&new));
        changes.push(Change { renamed_to: Some(new.into()), ..renamed });
    }
    if let Some((old_floor, new_floor)) = old.runtime.as_ref().zip(new.runtime.as_ref()) {
        changes.extend(floor(runtime, true, old_floor, new_floor));
    }
    if let Some((old, new)) = old.dependencies.as_ref().zip(new.dependencies.as_ref()) {
        for (name, old_floor) in old {
            changes.extend(match new.get(name) {
                Some(new_floor) => floor(name, false, old_floor, new_floor),
                None => Some(change(ChangeKind::Removed, Some(name)).between(Some(old_floor), None::<&str>)),
            });
        }
        for (name, floor) in new.iter().filter(|(name, _)| !old.contains_key(*name)) {
            changes.push(
                change(ChangeKind::Added { required: false }, Some(name)).between(None::<&str>, Some(floor)),
            );
        }
    }
    changes
}
