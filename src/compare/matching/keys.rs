//! Finds the public unions and enums whose values changed, where an object type has a key for each value.
//!
//! A new value harms nobody by itself, but `Record<Level, string>` has then gained a required key without a change of text.

use rustc_hash::FxHashSet;

use crate::model::{Both, Kind, Name, Operator, Surface, Symbol, Type};
use crate::types::standard;

/// The type whose values are the keys, if this is a mapped type.
fn keys_of(ty: &Type) -> Option<&Type> {
    match ty.as_operation() {
        Some((Operator::Mapped { .. }, operands)) => operands.first(),
        _ => ty.as_named().filter(|(name, _)| *name == standard::RECORD)?.1.first(),
    }
}

/// Whether this very type takes its keys from one of `changed`.
pub(super) fn has_keys_from(ty: &Type, changed: &FxHashSet<&Name>) -> bool {
    let is_changed = |arm: &Type| matches!(arm, Type::Named(keys) if changed.contains(&keys.name));
    !changed.is_empty() && keys_of(ty).is_some_and(|keys| keys.arms().iter().any(is_changed))
}

pub(super) fn changed<'a>(Both { old, new }: Both<&'a Surface>) -> FxHashSet<&'a Name> {
    let is_set = |symbol: &&Symbol| {
        symbol.is_public()
            && symbol.type_parameters().is_empty()
            && matches!(symbol.kind(), Kind::Alias | Kind::Enum)
    };
    let differs =
        |symbol: &&Symbol| new.get(&symbol.name).is_some_and(|twin| !twin.declares_the_same(symbol));
    let sets = old.symbols.iter().filter(|_| old.rules.types.keys_are_members).filter(is_set);
    sets.filter(differs).map(|symbol| &symbol.name).collect()
}
