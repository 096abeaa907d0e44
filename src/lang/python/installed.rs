//! Takes what a project's manifests state and where its files lie, and gives what installing it sets up and asks for.

use std::collections::{BTreeMap, BTreeSet};

use super::file_names::{FILE_NAMES, TYPE_MARKER};
use super::project::Stated;
use super::requirements::{asked_extras, ranges};
use crate::lang::frontend::Located;
use crate::lang::layout::split;
use crate::model::{Installed, Name, Offer};

/// `folder_name` is what the root is imported as, if it is a package itself and that is known.
pub(super) fn installed(stated: &Stated, located: &Located, folder_name: Option<&str>) -> Installed {
    let labels = |are_commands| {
        let all = stated.entry_points.as_ref()?.iter().filter(|point| point.is_command() == are_commands);
        Some(all.map(|point| Name::from(point.label())).collect::<BTreeSet<_>>())
    };
    let commands = labels(true).zip(stated.scripts.as_ref());
    let offers = [
        (
            Offer::Command,
            commands.map(|(points, files)| points.into_iter().chain(files.iter().map(Name::from)).collect()),
        ),
        (Offer::Plugin, labels(false)),
        (Offer::Extra, stated.extras.as_ref().map(|extras| extras.names.iter().map(Name::from).collect())),
        (Offer::TypeMarker, type_markers(stated, located, folder_name)),
    ];
    let shared = stated.required.as_deref().map(ranges);
    let of_extras = stated.extras.as_ref().map_or_else(BTreeMap::new, |extras| ranges(&extras.required));
    let is_optional = |name: &String| shared.as_ref().is_none_or(|shared| !shared.contains_key(name));
    Installed {
        roots: roots(located),
        offers: offers.into_iter().filter_map(|(kind, names)| Some((kind, names?))).collect(),
        runtime: stated.python.as_ref().map(|range| range.trim().to_owned()),
        optional: of_extras.into_keys().filter(is_optional).collect(),
        shared,
        asked_extras: asked_extras(stated.required.as_deref().unwrap_or_default()),
        ..Installed::default()
    }
}

/// `None` for a package's own folder that may be called anything, as the installed paths are then not known.
fn type_markers(stated: &Stated, located: &Located, folder_name: Option<&str>) -> Option<BTreeSet<Name>> {
    let Located { layout, paths, .. } = located;
    let above = if layout.importable.is_some() { String::new() } else { format!("{}/", folder_name?) };
    let markers =
        paths.iter().filter(|path| split(path).1 == TYPE_MARKER).filter_map(|path| layout.name_of(path));
    Some(markers.chain(stated.built_marker.as_deref()).map(|path| format!("{above}{path}").into()).collect())
}

/// A folder ends in `/`.
fn roots(Located { layout, paths, .. }: &Located) -> Vec<String> {
    let shown = |place: &str| if place.is_empty() { "./" } else { place }.to_owned();
    if layout.importable.is_none() {
        return vec![shown(&layout.root)];
    }
    let tops = paths.iter().filter(|path| FILE_NAMES.is_code(path)).filter_map(|path| {
        let inside = layout.name_of(path)?.split_once('/').map_or("", |(_, inside)| inside);
        Some(path.strip_suffix(inside).filter(|top| split(top).1.is_empty()).unwrap_or(path))
    });
    tops.collect::<BTreeSet<_>>().into_iter().map(shown).collect()
}
