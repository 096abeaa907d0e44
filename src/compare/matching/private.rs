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
    // A package may have a copy for each module system, and the ending of its file tells those apart.
    let keys = |version: Version, at: usize| {
        let ending = last_segment(&surfaces.get(version).symbols[at].location.file);
        let (own, keys) = (last_segment(name(version, at)), surfaces.get(version).symbols[at].keys());
        // A bundler numbers the declarations that share a name, as in `Config$1`, and may do so in another order.
        let unnumbered = own.split_once('$').map_or(own, |(unnumbered, _)| unnumbered);
        let by_keys = (!keys.is_empty()).then_some((unnumbered, Some(ending), keys));
        [None, Some(ending)].map(|ending| (own, ending, Vec::new())).into_iter().chain(by_keys)
    };
    let mut pairs = unique_matches(alone.as_ref().map(Vec::as_slice), keys);
    pairs.sort_by_cached_key(|&(was, is)| old.symbols[was].keys() != new.symbols[is].keys());
    let mut taken = FxHashSet::default();
    let pairs = pairs.into_iter().filter(|&(was, is)| {
        let both = [(Version::Old, was), (Version::New, is)];
        let is_free =
            old.symbols[was].resembles(&new.symbols[is]) && !both.iter().any(|one| taken.contains(one));
        taken.extend(both.into_iter().filter(|_| is_free));
        is_free
    });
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
        symbols.sort();
    });
}

/// Whether two declarations differ in nothing but optional members and keys that only the new one has.
pub(super) fn only_gained_options(old: &Symbol, new: &Symbol) -> bool {
    if old.declares_the_same(new) {
        return true;
    }
    let mut known: FxHashSet<_> = old.members().iter().map(|member| &member.name).collect();
    for ty in old.types() {
        ty.for_each_part(&mut |part| {
            if let Type::Object(fields) = part {
                known.extend(fields.iter().map(|field| &field.name));
            }
        });
    }
    let mut without = new.clone();
    if let Some(members) = without.member_list() {
        members.retain(|member| member.required != Some(false) || known.contains(&member.name));
    }
    without.update_types(&|part| matches!(part, Type::Object(_)), |ty| {
        ty.rewrite_in_place(&mut |part| match part {
            Type::Object(fields) => Type::Object(
                fields.into_iter().filter(|field| field.required || known.contains(&field.name)).collect(),
            ),
            other => other,
        })
    });
    old.declares_the_same(&without)
}

/// The private declarations that are not `alike` in both versions, and those that mention them.
pub(super) fn changed<'a>(
    Both { old, new }: Both<&'a Surface>,
    alike: impl Fn(&Symbol, &Symbol) -> bool,
) -> FxHashSet<&'a Name> {
    let twin =
        |other: &'a Surface, symbol: &Symbol| other.get(&symbol.name).filter(|symbol| symbol.is_private());
    let private = |surface: &'a Surface| surface.symbols.iter().filter(|symbol| symbol.is_private());
    let differing = private(old).filter(|symbol| twin(new, symbol).is_none_or(|twin| !alike(symbol, twin)));
    let added = private(new).filter(|symbol| twin(old, symbol).is_none());
    let mut pending: Vec<_> = differing.chain(added).map(|symbol| &symbol.name).collect();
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
