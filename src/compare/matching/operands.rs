//! Finds the types whose text is the same, and whose meaning changed with a public type in a way that its own rows don't tell.
//!
//! A new value of `Level` harms nobody by itself, but `Record<Level, string>` has then gained a required key. And an `id`
//! that is only read may lose a type, unless a parameter is a `User["id"]`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Both, Kind, Name, Operator, Surface, Symbol, Type};
use crate::types::standard;

#[derive(Default)]
pub(super) struct ChangedOperands<'a> {
    /// The public unions and enums whose values changed.
    sets: FxHashSet<&'a Name>,
    /// The lookups of plain members that lost a value.
    lookups: FxHashSet<&'a Type>,
}

/// The type whose values are the keys, if this is a mapped type.
fn keys_of(ty: &Type) -> Option<&Type> {
    match ty.as_operation() {
        Some((Operator::Mapped { .. }, operands)) => operands.first(),
        _ => ty.as_named().filter(|(name, _)| *name == standard::RECORD)?.1.first(),
    }
}

fn lookups(surface: &Surface) -> FxHashMap<&Type, Option<Type>> {
    let mut found = FxHashMap::default();
    for ty in surface.symbols.iter().filter(|symbol| symbol.kind().is_ordinary()).flat_map(Symbol::types) {
        ty.for_each_part(&mut |part| {
            if part.operand_of(&Operator::Index).is_some() {
                found.entry(part).or_insert_with(|| surface.plain_lookup(part));
            }
        });
    }
    found
}

impl<'a> ChangedOperands<'a> {
    pub fn new(Both { old, new }: Both<&'a Surface>) -> Self {
        if !old.rules.types.keys_are_members {
            return Self::default();
        }
        let is_changed_set = |symbol: &&Symbol| {
            symbol.is_public()
                && symbol.type_parameters().is_empty()
                && matches!(symbol.kind(), Kind::Alias | Kind::Enum)
                && new.get(&symbol.name).is_some_and(|twin| !twin.declares_the_same(symbol))
        };
        let now = lookups(new);
        let lost_a_value = |(lookup, was): (&'a Type, Option<Type>)| {
            let is = now.get(lookup)?.as_ref()?;
            (!was?.arms().iter().all(|arm| is.has_arm(arm))).then_some(lookup)
        };
        Self {
            sets: old.symbols.iter().filter(is_changed_set).map(|symbol| &symbol.name).collect(),
            lookups: lookups(old).into_iter().filter_map(lost_a_value).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sets.is_empty() && self.lookups.is_empty()
    }

    /// For this very type, and not for those inside it.
    pub fn affect(&self, ty: &Type) -> bool {
        let is_changed = |arm: &Type| matches!(arm, Type::Named(keys) if self.sets.contains(&keys.name));
        match ty.operand_of(&Operator::Index) {
            Some(object) => matches!(object, Type::Named(_)) && self.lookups.contains(ty),
            None => keys_of(ty).is_some_and(|keys| keys.arms().iter().any(is_changed)),
        }
    }
}
