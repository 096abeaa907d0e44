//! Takes two packages, and compares what they ask of their users and set up for them: the name to import, a runtime,
//! dependencies, commands and extras.

use std::cmp::Ordering;

use crate::compare::change::{Category, Change, ChangeKind, Packaging, Subject};
use crate::lang;
use crate::model::{Both, Floor, Installed, Kind, Location, Package, Surface, Version};

pub(in crate::compare) fn changes(surfaces: Both<&Surface>) -> Vec<Change> {
    let packages = surfaces.map(|surface| &surface.package);
    let name = import_name(packages).map(|kind| change(surfaces, None, kind));
    let runtime = runtime(packages).map(|kind| (surfaces.new.rules.runtime, kind));
    let mut named: Vec<_> = runtime.into_iter().chain(dependencies(surfaces)).collect();
    if let Both { old: Some(old), new: Some(new) } = surfaces.map(|surface| surface.installed.as_ref()) {
        let found = narrowed(surfaces, Both { old, new }).into_iter().chain(offers(Both { old, new }));
        named.extend(found.map(|(name, kind)| (name, ChangeKind::Packaging(kind))));
    }
    name.into_iter().chain(named.into_iter().map(|(name, kind)| change(surfaces, Some(name), kind))).collect()
}

/// A change to the package, which is placed at its manifest.
pub(super) fn change(surfaces: Both<&Surface>, member: Option<&str>, kind: ChangeKind) -> Change {
    let is_removal = matches!(kind.category(), Category::Removed);
    let version = if is_removal { Version::Old } else { Version::New };
    let manifest = surfaces.get(version).package.manifest.as_deref();
    let location = manifest.map(|file| (version, Location { file: file.into(), line: 1 }));
    Change {
        subject: Subject { member: member.map(Into::into), location, ..Subject::new(Kind::Package) },
        kind,
    }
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

fn dependencies(surfaces: Both<&Surface>) -> Vec<(&str, ChangeKind)> {
    let Both { old, new } = surfaces.map(|surface| &surface.package);
    let shared = [surfaces.new, surfaces.old]
        .into_iter()
        .find_map(|surface| surface.installed.as_ref()?.shared.as_ref());
    let has_own_copy = |name| shared.is_some_and(|shared| !shared.contains_key(name));
    let Some((old, new)) = old.dependencies.as_ref().zip(new.dependencies.as_ref()) else {
        return Vec::new();
    };
    let changed = old.iter().filter_map(|(name, old)| match new.get(name) {
        Some(new) if new.rank() > old.rank() && has_own_copy(name) => Some((
            name.as_str(),
            ChangeKind::Packaging(Packaging::DependencyUpdated(Both { old, new }.cloned())),
        )),
        Some(new) => Some((name.as_str(), floor(Both { old, new }, false)?)),
        None => Some((name.as_str(), ChangeKind::DependencyRemoved(old.clone()))),
    });
    let added = new.iter().filter(|(name, _)| !old.contains_key(*name));
    changed
        .chain(added.map(|(name, floor)| (name.as_str(), ChangeKind::DependencyAdded(floor.clone()))))
        .collect()
}

/// `^1 || ^2` → `^1`, or `>=1` → `>=1,<2`. A dependency that becomes a peer was not bound at all before.
fn narrowed<'a>(
    surfaces: Both<&'a Surface>,
    Both { old, new }: Both<&'a Installed>,
) -> Vec<(&'a str, Packaging)> {
    let runtime =
        old.runtime.as_deref().zip(new.runtime.as_deref()).map(|ranges| (surfaces.new.rules.runtime, ranges));
    let was_dependency =
        |name| surfaces.old.package.dependencies.as_ref().is_some_and(|all| all.contains_key(name));
    let shared = new.shared.iter().flatten().filter_map(|(name, range)| {
        let before =
            old.shared.as_ref()?.get(name).map(String::as_str).or(was_dependency(name).then_some(""))?;
        Some((name.as_str(), (before, range.as_str())))
    });
    let frontend = lang::frontend(surfaces.new.package.language);
    let all = runtime.into_iter().chain(shared).map(|(name, (old, new))| (name, Both { old, new }));
    all.filter(|(_, ranges)| frontend.is_some_and(|frontend| frontend.narrows(*ranges)))
        .map(|(name, ranges)| (name, Packaging::RangeNarrowed(ranges.map(str::to_owned))))
        .collect()
}

/// The commands, plugins, extras and type markers that only one version has, of the kinds that both state.
fn offers(Both { old, new }: Both<&Installed>) -> Vec<(&str, Packaging)> {
    let mut changes = Vec::new();
    for (&kind, before) in &old.offers {
        let Some(after) = new.offers.get(&kind) else { continue };
        changes.extend(before.difference(after).map(|name| (name.as_str(), Packaging::OfferRemoved(kind))));
        changes.extend(after.difference(before).map(|name| (name.as_str(), Packaging::OfferAdded(kind))));
    }
    changes
}

fn floor(floors: Both<&Floor>, is_runtime: bool) -> Option<ChangeKind> {
    match floors.new.rank().cmp(floors.old.rank()) {
        Ordering::Greater => Some(ChangeKind::FloorRaised { floors: floors.cloned(), is_runtime }),
        Ordering::Less => Some(ChangeKind::FloorLowered(floors.cloned())),
        Ordering::Equal => None,
    }
}
