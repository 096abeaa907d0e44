//! Finds the private declarations that moved, and those that changed, by themselves or through others that they mention.
//!
//! These have no rows of their own, so a type that mentions one may have changed though its text has not.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::renames::unique_matches;
use crate::model::{
    Both, Name, Reference, Surface, Symbol, Type, Version, display_name, join, last_segment, parent_path,
};

/// Gives each private declaration that is only in another file the name that it had. Bundlers rename files in every release.
pub(crate) fn follow_moves(old: &Surface, new: &mut Cow<Surface>) {
    let surfaces = Both { old, new: &**new };
    let alone = Both::from_fn(|version| {
        let symbols = surfaces.get(version).symbols.iter().enumerate();
        let is_alone = |symbol: &Symbol| {
            symbol.is_private() && surfaces.get(version.other()).get(&symbol.name).is_none()
        };
        symbols.filter(|(_, symbol)| is_alone(symbol)).map(|(at, _)| at).collect::<Vec<_>>()
    });
    let name = |version: Version, at: usize| &surfaces.get(version).symbols[at].name;
    let pairs =
        unique_matches(alone.as_ref().map(Vec::as_slice), |version, at| [last_segment(name(version, at))]);
    let pairs = pairs.into_iter().filter(|&(was, is)| old.symbols[was].resembles(&new.symbols[is]));
    let moved: FxHashMap<_, _> =
        pairs.map(|(old, new)| (name(Version::New, new).clone(), name(Version::Old, old).clone())).collect();
    if moved.is_empty() {
        return;
    }
    let earlier = |Reference { name, id }: &Reference| {
        let of_member =
            || Some(join(moved.get(parent_path(name)).filter(|_| id.is_none())?, last_segment(name)));
        moved.get(name).cloned().or_else(of_member)
    };
    let rename =
        |reference: &mut Reference| reference.name = earlier(reference).unwrap_or(reference.name.clone());
    new.to_mut().edit_symbols(|symbols| {
        for symbol in symbols.iter_mut() {
            symbol.name = moved.get(&symbol.name).unwrap_or(&symbol.name).clone();
            symbol.relatives_mut().for_each(rename);
            symbol.update_types(&|part| matches!(part, Type::Named(used) if earlier(used).is_some()), |ty| {
                ty.update_references(rename)
            });
        }
        symbols.sort_by(|a, b| a.name.cmp(&b.name));
    });
}

pub(super) fn changed<'a>(Both { old, new }: Both<&'a Surface>) -> FxHashSet<&'a Name> {
    let differs = |other: &'a Surface| {
        move |symbol: &&Symbol| {
            !other
                .get(&symbol.name)
                .filter(|symbol| symbol.is_private())
                .is_some_and(|twin| twin.declares_the_same(symbol))
        }
    };
    let private = |surface: &'a Surface| surface.symbols.iter().filter(|symbol| symbol.is_private());
    let mut pending: Vec<_> =
        private(old).filter(differs(new)).chain(private(new).filter(differs(old))).map(|s| &s.name).collect();
    let mut users: FxHashMap<&Name, Vec<&Name>> = FxHashMap::default();
    for user in private(old) {
        user.types().for_each(|ty| {
            ty.for_each_reference(&mut |used| users.entry(&used.name).or_default().push(&user.name))
        });
    }
    let mut changed = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if changed.insert(name) {
            // `typeof` refers to a value by the type of the same name.
            pending.extend(
                users
                    .remove(name)
                    .unwrap_or_default()
                    .into_iter()
                    .chain(old.get(display_name(name)).map(|ty| &ty.name)),
            );
        }
    }
    changed
}
