//! Decides what is public and what it is called.
//!
//! Public is what the root module exports, directly or through its submodules.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::resolve::{Place, Resolver};
use super::unit::{Unit, head_and_rest};
use crate::model::{Flaw, FlawKind, Name, join};

/// A module that is exported under more names than this is known by the shortest ones.
const MOST_NAMES_OF_A_MODULE: usize = 4;

/// By unit and position, every public path of each symbol, the one to report first.
pub(super) type Names = Vec<Vec<Vec<Name>>>;

pub(super) fn public_names(resolver: &Resolver, flaws: &mut Vec<Flaw>) -> Names {
    let nested: Vec<_> = resolver.units.iter().map(|(_, unit)| nested_by_head(unit)).collect();
    let mut names: Names =
        resolver.units.iter().map(|(_, unit)| vec![Vec::new(); unit.positions.len()]).collect();
    let mut visits = vec![0; resolver.units.len()];
    let mut pending: VecDeque<_> =
        resolver.enter("").map(|root| (Name::default(), vec![root])).into_iter().collect();
    while let Some((prefix, route)) = pending.pop_front() {
        for (export, mut places) in route.last().map(|&unit| resolver.exports(unit)).unwrap_or_default() {
            let public = join(&prefix, export);
            if let [Place::Declared(shown, _), Place::Declared(hidden, _), ..] = places[..] {
                let [shown, hidden] = [shown, hidden].map(|unit| &resolver.units[unit].0);
                flaws.push(Flaw::new(
                    FlawKind::Shadowed,
                    &public,
                    format!("the one in {shown} hides the one in {hidden}"),
                    None,
                ));
            }
            match places.swap_remove(0) {
                Place::Declared(unit, local) => {
                    let mut add = |name: &str, rest: &str, position: usize| {
                        names[unit][position].reserve_exact(1);
                        names[unit][position].push(if public.is_empty() {
                            name.into()
                        } else {
                            join(&public, rest)
                        });
                    };
                    if let Some(&position) = resolver.units[unit].1.positions.get(&local) {
                        add(&local, "", position);
                    }
                    for &(name, position) in nested[unit].get(head_and_rest(&local).0).into_iter().flatten() {
                        if let Some(rest) =
                            name.strip_prefix(local.as_str()).and_then(|rest| rest.strip_prefix('.'))
                        {
                            add(name, rest, position);
                        }
                    }
                }
                Place::Path(module) => {
                    let unit = resolver.enter(&module);
                    if let Some(unit) =
                        unit.filter(|u| visits[*u] < MOST_NAMES_OF_A_MODULE && !route.contains(u))
                    {
                        visits[unit] += 1;
                        pending.push_back((public, [&route[..], &[unit]].concat()));
                    }
                }
                Place::Foreign(_) | Place::Unbound(_) => {}
            }
        }
    }
    for paths in names.iter_mut().flatten().filter(|paths| paths.len() > 1) {
        // A TypeScript enum is exported from its module too, but `types.enums` is where types name it.
        paths.sort_by_cached_key(|path| {
            (!path.starts_with("types."), path.matches('.').count(), path.clone())
        });
    }
    names
}

/// The symbols of a unit that are inside another declaration, by the outermost.
fn nested_by_head(unit: &Unit) -> FxHashMap<&str, Vec<(&str, usize)>> {
    let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (name, &position) in unit.positions.iter().filter(|(name, _)| !head_and_rest(name).1.is_empty()) {
        groups.entry(head_and_rest(name).0).or_default().push((name.as_str(), position));
    }
    groups
}
