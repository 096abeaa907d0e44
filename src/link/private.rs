//! Takes a linked surface, and decides where the changes to each private type are reported: under the name of a public
//! alias, under its own name, or at each of its uses.

use rustc_hash::FxHashMap;

use crate::model::{Kind, Reference, Surface, Symbol, Type, Visibility};
use crate::types::is_self;

/// A private interface or alias with more users than this is compared by itself.
const MOST_USERS: usize = 3;

pub(crate) fn publish_private_aliases(surface: &mut Surface) {
    if surface.symbols.iter().any(Symbol::is_private) {
        take_names_of_aliases(surface);
        mark_shared(surface);
    }
}

/// A public `type A = B` publishes a private `B` under the name `A`.
fn take_names_of_aliases(surface: &mut Surface) {
    let is_plain_alias = |symbol: &&Symbol| {
        symbol.kind() == Kind::Alias && symbol.is_public() && symbol.type_parameters().is_empty()
    };
    let mut aliases: Vec<_> = surface.symbols.iter().filter(is_plain_alias).collect();
    aliases.sort_by_key(|alias| alias.name.matches('.').count());
    // By the id of each private type, the public symbol that takes its place.
    let mut published = FxHashMap::default();
    for alias in aliases {
        let target = surface.unaliased(alias);
        let is_type = matches!(target.kind(), Kind::Interface | Kind::Class | Kind::Alias | Kind::Enum)
            && target.type_parameters().is_empty();
        // Where a type is no value, an alias of a class does not let programs construct it.
        let is_constructible = target.kind() == Kind::Class && surface.rules.types.values_are_named_apart;
        if !target.is_public() && is_type && !is_constructible {
            published.entry(target.id).or_insert_with(|| {
                let Symbol { id, name, other_names, incidental_names, visibility, deprecated, .. } =
                    alias.clone();
                let deprecated = deprecated.or(target.deprecated.clone());
                Symbol { id, name, other_names, incidental_names, visibility, deprecated, ..target.clone() }
            });
        }
    }
    if published.is_empty() {
        return;
    }
    let moved: FxHashMap<_, _> =
        published.iter().map(|(id, symbol)| (Some(*id), symbol.reference())).collect();
    for symbol in published.into_values() {
        if let Some(alias) = surface.position_of(&symbol.reference()) {
            surface.symbols[alias] = symbol;
        }
    }
    surface.edit_symbols(|symbols| symbols.retain(|symbol| !moved.contains_key(&Some(symbol.id))));
    let redirect = |reference: &mut Reference| {
        if let Some(public) = moved.get(&reference.id) {
            *reference = public.clone();
        }
    };
    let is_moved = |part: &Type| matches!(part, Type::Named(reference) if moved.contains_key(&reference.id));
    for symbol in surface.symbols.iter_mut() {
        symbol.update_types(&is_moved, |ty| ty.update_references(redirect));
    }
}

pub(crate) fn mark_shared(surface: &mut Surface) {
    // For each symbol: how many members mention it, and how many of those have rows of their own.
    let mut users = vec![(0, 0); surface.symbols.len()];
    for (own, symbol) in surface.symbols.iter().enumerate() {
        for ty in symbol.members().iter().map(|member| &*member.ty).chain(symbol.value()) {
            let mut used: Vec<_> =
                ty.references().into_iter().filter_map(|reference| surface.position_of(reference)).collect();
            used.extend(ty.contains(&is_self).then_some(own));
            used.sort_unstable();
            used.dedup();
            used.into_iter().for_each(|at| {
                users[at] = (users[at].0 + 1, users[at].1 + usize::from(!symbol.is_inlined()))
            });
        }
    }
    for (symbol, (all, direct)) in surface.symbols.iter_mut().zip(users) {
        // What a generic alias computes depends on the arguments that each use gives it.
        let is_computed = !symbol.type_parameters().is_empty()
            && symbol.value().is_some_and(|value| value.contains(&|part| matches!(part, Type::Operator(_))));
        let users = match symbol.kind() {
            Kind::Interface => all,
            Kind::Alias if !is_computed => direct,
            _ => 0,
        };
        if symbol.is_private() && users > MOST_USERS {
            symbol.visibility = Visibility::PrivateShared;
        }
    }
}
