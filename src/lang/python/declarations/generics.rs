//! Takes a linked surface, and puts each `TypeVar` in its place: among the parameters of a class or alias, or of one
//! signature.

use rustc_hash::FxHashMap;

use crate::model::{Alias, Item, Kind, Reference, Signature, Surface, Symbol, SymbolId, Type, Variable};

fn as_variable(symbol: &Symbol) -> Option<&Variable> {
    match &symbol.item {
        Item::Alias(Alias { value: Type::Variable(variable), .. }) if variable.of_function => Some(variable),
        _ => None,
    }
}

pub(in crate::lang::python) fn bind_variables(surface: &mut Surface) {
    let declared: FxHashMap<_, _> =
        surface.symbols.iter().filter_map(|s| Some((s.id, as_variable(s)?.clone()))).collect();
    surface.edit_symbols(|symbols| symbols.retain(|symbol| as_variable(symbol).is_none()));
    let variable_id = |reference: &Reference| reference.id.filter(|id| declared.contains_key(id));
    let names_variable = |ty: &Type| matches!(ty, Type::Named(reference) if variable_id(reference).is_some());
    for symbol in
        surface.symbols.iter_mut().filter(|symbol| symbol.kind().is_ordinary() || symbol.is_whole_class())
    {
        let is_listing = |base: &&Type| {
            base.as_named().is_some_and(|(name, _)| name == "typing.Generic" || name == "typing.Protocol")
        };
        let aliased = symbol.value().filter(|_| symbol.kind() == Kind::Alias);
        let heads = symbol.bases().iter().filter(is_listing).chain(symbol.bases()).chain(aliased);
        let mut own = Vec::new();
        for id in heads.flat_map(Type::references).filter_map(variable_id) {
            own.extend((!own.contains(&id)).then_some(id));
        }
        let placed = |id: &SymbolId| {
            let position = own.iter().position(|own| own == id);
            let mut variable = Variable {
                position: position.unwrap_or(0),
                of_function: position.is_none(),
                ..declared.get(id)?.clone()
            };
            // A bound that mentions a variable would otherwise name a symbol that is gone.
            let unbind = &mut |part| if names_variable(&part) { Type::Unstated } else { part };
            variable.types_mut().for_each(|ty| ty.rewrite_in_place(unbind));
            Some(variable)
        };
        if !own.is_empty() {
            let parameters = own.iter().filter_map(placed).collect();
            if let Item::Alias(alias) = &mut symbol.item {
                alias.type_parameters = parameters;
            } else if let Some(heritage) = symbol.heritage_mut() {
                heritage.type_parameters = parameters;
            }
        }
        symbol.update_types(&|part| matches!(part, Type::Variable(_)) || names_variable(part), |ty| {
            ty.rewrite_in_place(&mut |part| match &part {
                Type::Named(Reference { id: Some(id), .. }) => {
                    placed(id).map_or(part, |variable| Type::Variable(variable.into()))
                }
                _ => part,
            });
            if let Type::Function(overloads) = ty {
                overloads.iter_mut().for_each(number_variables);
            }
        });
    }
}

/// A function's variables are numbered as they first appear, whatever they are called.
fn number_variables(signature: &mut Signature) {
    let mut seen: Vec<Variable> = Vec::new();
    let mut number = |part| match part {
        Type::Variable(variable) if variable.of_function => {
            let position =
                seen.iter().position(|earlier| earlier.name == variable.name).unwrap_or(seen.len());
            let variable = Variable { position, ..Variable::clone(&variable) };
            seen.extend((position == seen.len()).then(|| variable.clone()));
            Type::Variable(variable.into())
        }
        other => other,
    };
    signature.types_mut().for_each(|ty| ty.rewrite_in_place(&mut number));
    signature.type_parameters = seen;
}
