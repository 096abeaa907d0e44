//! Takes the public modules of a package, and finds those whose star imports need not be spelled out.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::resolve::Resolver;
use crate::model::{Name, SharedStars};

/// So many modules with the same stars get a path for each name, which reports then list.
const SPELLED_OUT: usize = 32;

/// The groups of modules with the same stars, and the files of those that a group stands for.
pub(super) fn shared_stars(
    resolver: &Resolver,
    roots: &[(usize, &Name)],
) -> (Vec<SharedStars>, FxHashSet<usize>) {
    let mut by_stars: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &(file_id, prefix) in roots.iter().filter(|(_, prefix)| !prefix.is_empty()) {
        let file = &resolver.files[file_id].1;
        if !file.star_exports.is_empty() && file.type_only.stars.is_empty() {
            by_stars.entry(&file.star_exports).or_default().push((file_id, prefix));
        }
    }
    let (mut groups, mut files) = (Vec::new(), FxHashSet::default());
    for (stars, mut modules) in by_stars.into_iter().filter(|(_, modules)| modules.len() > SPELLED_OUT) {
        // Another package's names are not known, and each module has a symbol that stands for them.
        let Some(starred) = stars
            .iter()
            .map(|star| Some(resolver.exports(resolver.enter(star)?)))
            .collect::<Option<Vec<_>>>()
            .filter(|starred| starred.iter().all(|exports| exports.foreign_stars.is_empty()))
        else {
            continue;
        };
        let names: BTreeSet<Name> = starred
            .iter()
            .flat_map(|exports| &exports.places)
            .map(|(name, _)| *name)
            .filter(|name| !resolver.stops_at_stars(name))
            .map(Name::from)
            .collect();
        // A module that hides one of the names with its own is not like the others.
        modules
            .retain(|(file_id, _)| resolver.files[*file_id].1.exports.keys().all(|own| !names.contains(own)));
        if let Some(([(_, like), ..], others @ [_, ..])) = modules.split_at_checked(SPELLED_OUT) {
            files.extend(others.iter().map(|(file_id, _)| file_id));
            let modules = others.iter().map(|&(_, prefix)| prefix.clone()).collect();
            groups.push(SharedStars { like: Name::clone(like), names, modules });
        }
    }
    groups.sort_by(|a, b| a.like.cmp(&b.like));
    (groups, files)
}
