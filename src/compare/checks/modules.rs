//! Finds the modules that came, went or moved. A module is a path that holds resources or functions,
//! or in an ordinary library anything public.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compare::change::{Change, ChangeKind, Subject};
use crate::compare::matching::{Evidence, Match, Matching};
use crate::model::{ANY_NAME, Both, Docs, Kind, Surface, Type, Version, ancestors, join, parent_path};

/// Each module of one version that the other lacks, with the positions of its resources and functions.
fn only_in<'a>(
    version: Version,
    surfaces: Both<&'a Surface>,
    matching: &Matching,
) -> BTreeMap<&'a str, Vec<usize>> {
    let (own, other) = (*surfaces.get(version), *surfaces.get(version.other()));
    let also_exported: FxHashSet<_> = other
        .symbols
        .iter()
        .flat_map(|s| s.other_names.iter().chain(&s.incidental_names))
        .flat_map(|name| ancestors(name))
        .chain(
            other
                .shared_stars
                .iter()
                .flat_map(|stars| &stars.modules)
                .flat_map(|it| ancestors(it).chain([it.as_str()])),
        )
        .collect();
    // A class is no module, whatever is declared inside it, and neither is a key of an object.
    let is_symbol = |name: &str| {
        !matching.is_generated()
            && (Both::from_fn(|version| matching.reached_by(version, name)).any(|found| found.is_some())
                || matching.value_at(version.other(), name).is_some())
    };
    let is_module = |module: &str| {
        other.symbols.starting_with(&format!("{module}.")).next().is_some()
            || also_exported.contains(module)
            || other.bindings.contains_key(&join(module, ANY_NAME))
            || is_symbol(module)
    };
    let mut is_in_other = FxHashMap::default();
    let mut modules: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (at, symbol) in own.symbols.iter().enumerate() {
        if symbol.is_principal()
            && symbol.is_public()
            && (matches!(symbol.kind(), Kind::Resource | Kind::Invoke)
                || (!matching.is_generated() && matching.match_of(version, at) == Match::Alone))
        {
            ancestors(&symbol.name)
                .filter(|&m| !*is_in_other.entry(m).or_insert_with(|| is_module(m)))
                .for_each(|m| modules.entry(m).or_default().push(at));
        }
    }
    modules.retain(|_, contents| contents.iter().all(|&at| matching.match_of(version, at) != Match::Unknown));
    modules
}

pub(in crate::compare) fn changes(matching: &Matching) -> Vec<Change> {
    let surfaces = matching.surfaces;
    let change = |kind, version, module: &str, contents: &[usize]| {
        let location =
            contents.first().map(|&at| (version, surfaces.get(version).symbols[at].location.clone()));
        let stability =
            contents.iter().map(|&at| matching.graphs.get(version).stability(at)).min().unwrap_or_default();
        Change {
            subject: Subject {
                symbol: Some(module.into()),
                location,
                stability,
                ..Subject::new(Kind::Module)
            },
            kind,
        }
    };
    let mut added = only_in(Version::New, surfaces, matching);
    let mut changes = Vec::new();
    for (module, contents) in only_in(Version::Old, surfaces, matching) {
        changes.push(match destination(module, &contents, surfaces, matching) {
            Some((target, evidence, moved)) => {
                added.remove(target);
                change(ChangeKind::renamed(target, evidence), Version::New, module, &[moved])
            }
            None => change(ChangeKind::Removed(Type::Unstated), Version::Old, module, &contents),
        });
    }
    changes.extend(added.iter().map(|(module, contents)| {
        change(ChangeKind::added(Docs::default()), Version::New, module, contents)
    }));
    changes
}

/// The module to which most of the contents went, with the evidence and new position of one of them.
fn destination<'a>(
    module: &str,
    contents: &[usize],
    surfaces: Both<&'a Surface>,
    matching: &Matching,
) -> Option<(&'a str, Evidence, usize)> {
    let mut votes: BTreeMap<&str, (usize, Evidence, usize)> = BTreeMap::new();
    for &at in contents {
        if let Match::Paired(new, evidence) = matching.match_of(Version::Old, at) {
            let submodule = &parent_path(&surfaces.old.symbols[at].name)[module.len()..];
            let target = parent_path(&surfaces.new.symbols[new].name).strip_suffix(submodule);
            if let Some(target) = target.filter(|target| !target.is_empty()) {
                votes.entry(target).or_insert((0, evidence, new)).0 += 1;
            }
        }
    }
    let (target, (_, evidence, new)) =
        votes.into_iter().find(|(_, (count, ..))| count * 2 > contents.len())?;
    Some((target, evidence, new))
}
