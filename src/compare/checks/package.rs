//! Compares what two packages ask of their users: the name to import, a runtime and dependencies.

use std::cmp::Ordering;

use crate::compare::change::{Change, ChangeKind, Subject};
use crate::model::{Both, Floor, Kind, Location, Package, Surface, Version};

pub(in crate::compare) fn changes(surfaces: Both<&Surface>) -> Vec<Change> {
    let packages = surfaces.map(|surface| &surface.package);
    let change = |member: Option<&str>, kind| {
        let version =
            if matches!(kind, ChangeKind::DependencyRemoved(_)) { Version::Old } else { Version::New };
        let manifest = packages.get(version).manifest.as_deref();
        let location = manifest.map(|file| (version, Location { file: file.into(), line: 1 }));
        Change {
            subject: Subject { member: member.map(Into::into), location, ..Subject::new(Kind::Package) },
            kind,
        }
    };
    let name = import_name(packages).map(|kind| change(None, kind));
    let runtime = runtime(packages).map(|kind| change(Some(surfaces.new.rules.runtime), kind));
    let dependencies = dependencies(packages).into_iter().map(|(name, kind)| change(Some(name), kind));
    name.into_iter().chain(runtime).chain(dependencies).collect()
}

fn import_name(packages: Both<&Package>) -> Option<ChangeKind> {
    // A folder that no manifest describes may be called anything, such as `old`.
    let names = packages.map(|package| package.import_name.as_deref().filter(|_| package.manifest.is_some()));
    let (old, new) = names.old.zip(names.new).filter(|(old, new)| old != new)?;
    Some(ChangeKind::PackageRenamed(Both { old: old.into(), new: new.into() }))
}

fn runtime(Both { old, new }: Both<&Package>) -> Option<ChangeKind> {
    floor(Both { old: old.runtime.as_ref()?, new: new.runtime.as_ref()? }, true)
}

fn dependencies(Both { old, new }: Both<&Package>) -> Vec<(&str, ChangeKind)> {
    let Some((old, new)) = old.dependencies.as_ref().zip(new.dependencies.as_ref()) else {
        return Vec::new();
    };
    let changed = old.iter().filter_map(|(name, old)| match new.get(name) {
        Some(new) => Some((name.as_str(), floor(Both { old, new }, false)?)),
        None => Some((name.as_str(), ChangeKind::DependencyRemoved(old.clone()))),
    });
    let added = new.iter().filter(|(name, _)| !old.contains_key(*name));
    changed
        .chain(added.map(|(name, floor)| (name.as_str(), ChangeKind::DependencyAdded(floor.clone()))))
        .collect()
}

fn floor(floors: Both<&Floor>, is_runtime: bool) -> Option<ChangeKind> {
    match floors.new.rank().cmp(floors.old.rank()) {
        Ordering::Greater => Some(ChangeKind::FloorRaised { floors: floors.cloned(), is_runtime }),
        Ordering::Less => Some(ChangeKind::FloorLowered(floors.cloned())),
        Ordering::Equal => None,
    }
}
