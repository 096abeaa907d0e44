//! Settles how the private types of ordinary code are told of: under an alias's name, their own, or at their uses.

use rustc_hash::FxHashMap;

use crate::model::{Kind, Name, Surface, Symbol, Type};

/// A private interface with more users than this is compared by itself.
const MOST_USERS: usize = 3;

pub(crate) fn publish_private_aliases(surface: &mut Surface) {
    if surface.symbols.iter().any(Symbol::is_private) {
        take_names_of_aliases(surface);
        mark_shared(surface);
    }
}

/// A public `type A = B` publishes a private `B` under the name `A`.
fn take_names_of_aliases(surface: &mut Surface) {
    let mut aliases: Vec<_> = surface
        .symbols
        .iter()
        .enumerate()
        .filter(|(_, s)| s.kind == Kind::Alias && !s.anonymous && s.type_parameters.is_empty())
        .collect();
    aliases.sort_by_key(|(_, alias)| alias.name.matches('.').count());
    let (mut renamed, mut swaps) = (FxHashMap::<Name, Name>::default(), Vec::new());
    for (at, alias) in aliases {
        let target = surface.unaliased(alias);
        let is_type = matches!(target.kind, Kind::Interface | Kind::Class | Kind::Alias | Kind::Enum)
            && target.type_parameters.is_empty();
        // In TypeScript, an alias of a class does not let programs construct it.
        let is_constructible = target.kind == Kind::Class && surface.rules.types.values_are_named_apart;
        if target.anonymous && is_type && !is_constructible && !renamed.contains_key(&target.name) {
            renamed.insert(target.name.clone(), alias.name.clone());
            swaps.extend(surface.position(&target.name).map(|target| (at, target)));
        }
    }
    if swaps.is_empty() {
        return;
    }
    for (alias, target) in swaps {
        let Symbol { name, other_names, incidental_names, deprecated, .. } = surface.symbols[alias].clone();
        let declared = surface.symbols[target].clone();
        let deprecated = deprecated.or(declared.deprecated.clone());
        surface.symbols[alias] =
            Symbol { name, other_names, incidental_names, deprecated, anonymous: false, ..declared };
    }
    surface.symbols.retain(|symbol| !renamed.contains_key(&symbol.name));
    for ty in surface.symbols.iter_mut().flat_map(Symbol::types_mut) {
        ty.rewrite_in_place(&mut |part| match &part {
            Type::Named(name) => renamed.get(name).map_or(part, |public| Type::Named(public.clone())),
            _ => part,
        });
    }
}

fn mark_shared(surface: &mut Surface) {
    let interfaces = surface
        .symbols
        .iter()
        .enumerate()
        .filter(|(_, symbol)| symbol.is_private() && symbol.kind == Kind::Interface);
    let mut users: FxHashMap<&Name, (usize, usize)> =
        interfaces.map(|(at, symbol)| (&symbol.name, (at, 0))).collect();
    if users.is_empty() {
        return;
    }
    for ty in surface
        .symbols
        .iter()
        .flat_map(|symbol| symbol.members.iter().map(|member| &member.ty).chain(&symbol.value))
    {
        let mut names = ty.names();
        names.sort_unstable();
        names.dedup();
        names.into_iter().for_each(|name| users.get_mut(name).into_iter().for_each(|(_, count)| *count += 1));
    }
    let shared: Vec<_> =
        users.into_values().filter(|(_, count)| *count > MOST_USERS).map(|(at, _)| at).collect();
    shared.into_iter().for_each(|at| surface.symbols[at].is_shared = true);
}
