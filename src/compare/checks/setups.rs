//! Finds the names that both versions have, and that the new one no longer binds on some system or version of Python.

use crate::compare::change::{Caveat, Change, ChangeKind, Restriction, Subject};
use crate::compare::matching::Matching;
use crate::model::{ANY_NAME, Both, Extent, Name, Setups, Surface, System, Version, join, parent_path};

/// The oldest minor version of Python 3 that both run on.
fn oldest(surfaces: Both<&Surface>) -> u32 {
    let floors = [surfaces.old, surfaces.new].map(|surface| match surface.package.runtime.as_ref()?.rank() {
        [3, minor, ..] => u32::try_from(*minor).ok(),
        _ => None,
    });
    floors.into_iter().flatten().max().unwrap_or(Setups::OLDEST_IN_USE)
}

fn extent(surface: &Surface, name: &str) -> Extent {
    let any_name = surface.extents.get(&join(parent_path(name), ANY_NAME)).copied();
    match (surface.extents.get(name), any_name) {
        (Some(own), any_name) => *own | any_name.unwrap_or(Extent::NOWHERE),
        (None, any_name) => any_name.unwrap_or(Extent::EVERYWHERE),
    }
}

/// Whether the old version bound this name only on versions of Python that the new one does not run on.
pub(in crate::compare) fn is_outlived(surfaces: Both<&Surface>, name: &str) -> bool {
    surfaces.old.extents.get(name).is_some_and(|own| {
        let oldest = oldest(surfaces);
        own.maybe & Setups::with_minors(|minor| minor >= oldest) == Setups::NONE
    })
}

pub(in crate::compare) fn lost(matching: &Matching) -> Vec<Change> {
    let (surfaces, oldest) = (matching.surfaces, oldest(matching.surfaces));
    let change = |name: &Name| {
        let lost = extent(surfaces.old, name).surely & !extent(surfaces.new, name).maybe;
        let setups = (oldest..Setups::MINORS.end).flat_map(|minor| System::USUAL.map(|own| (own, minor)));
        let (system, minor) = setups.into_iter().find(|(system, minor)| lost.has(*system, *minor))?;
        let old = matching.reached_by(Version::Old, name).filter(|old| old.names().any(|own| own == name))?;
        let is_on_every_system = System::USUAL.iter().all(|system| lost.has(*system, minor));
        let restriction = match is_on_every_system {
            true => Restriction::OtherRuntimes { minor },
            false => Restriction::OtherSystems(system),
        };
        let subject = Subject {
            symbol: Some(name.clone()),
            location: Some((Version::New, matching.reached_by(Version::New, name)?.location.clone())),
            stability: old.stability,
            caveat: (minor > oldest).then_some(Caveat::LaterRuntime),
            ..Subject::new(old.kind())
        };
        Some(Change { subject, kind: ChangeKind::Restricted(restriction) })
    };
    surfaces.new.extents.keys().filter_map(change).collect()
}
