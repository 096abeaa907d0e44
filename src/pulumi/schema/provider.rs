//! Every schema has a provider, whether or not it has a `provider` section.

use std::borrow::Cow;

use super::types::PROVIDER;
use crate::model::{Surface, Symbol, SymbolId};

/// Gives a schema that has no such section an empty one, if the other version has one to compare it with.
pub(crate) fn supply_provider(own: &mut Cow<Surface>, other: &Surface) {
    if !own.rules.pulumi.is_schema || own.get(PROVIDER).is_some() || other.get(PROVIDER).is_none() {
        return;
    }
    let mut empty: Vec<_> =
        other.symbols.iter().filter(|it| it.principal_name() == PROVIDER).cloned().collect();
    for symbol in &mut empty {
        symbol.member_list().into_iter().for_each(Vec::clear);
        symbol.relatives_mut().for_each(|owner| owner.id = None);
    }
    let own = own.to_mut();
    let next = own.symbols.iter().map(|symbol| symbol.id.0 + 1).max().unwrap_or(0);
    own.edit_symbols(|symbols| {
        (next..).zip(empty).for_each(|(id, symbol)| symbols.push(Symbol { id: SymbolId(id), ..symbol }));
        symbols.sort();
    });
    own.bind_by_name();
}
