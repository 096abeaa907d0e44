//! Puts each `TypeVar` in its place: among the parameters of a class or alias, or of one signature.

use rustc_hash::FxHashMap;

use crate::model::{Kind, Name, Signature, Surface, Symbol, Type, Variable};

fn as_variable(symbol: &Symbol) -> Option<&Variable> {
    match &symbol.value {
        Some(Type::Variable(variable)) if symbol.kind == Kind::Alias && variable.of_function => {
            Some(variable)
        }
        _ => None,
    }
}

pub(super) fn bind_variables(surface: &mut Surface) {
    let declared: FxHashMap<Name, Variable> =
        surface.symbols.iter().filter_map(|s| Some((s.name.clone(), as_variable(s)?.clone()))).collect();
    surface.symbols.retain(|symbol| as_variable(symbol).is_none());
    // A bound that mentions a variable would otherwise name a symbol that is gone.
    let unbound = |ty: Type| {
        if matches!(&ty, Type::Named(name) if declared.contains_key(name)) { Type::Unstated } else { ty }
    };
    let variable = |name: &Name| {
        let mut variable = declared.get(name)?.clone();
        variable.types_mut().for_each(|ty| ty.rewrite_in_place(&mut { unbound }));
        Some(variable)
    };
    for symbol in surface.symbols.iter_mut().filter(|symbol| symbol.kind.is_ordinary()) {
        let is_listing = |base: &&Type| {
            base.as_named().is_some_and(|(name, _)| name == "typing.Generic" || name == "typing.Protocol")
        };
        let heads = symbol
            .bases
            .iter()
            .filter(is_listing)
            .chain(&symbol.bases)
            .chain(symbol.value.iter().filter(|_| symbol.kind == Kind::Alias));
        let mut own: Vec<&Name> = Vec::new();
        for name in heads.flat_map(Type::names).filter(|name| declared.contains_key(*name)) {
            own.extend((!own.contains(&name)).then_some(name));
        }
        let own: Vec<_> = own.into_iter().cloned().collect();
        let placed = |name: &Name| {
            let position = own.iter().position(|own| own == name);
            variable(name).map(|variable| Variable {
                position: position.unwrap_or(0),
                of_function: position.is_none(),
                ..variable
            })
        };
        if !own.is_empty() {
            symbol.type_parameters = own.iter().filter_map(placed).collect();
        }
        let is_generic = |part: &Type| {
            matches!(part, Type::Variable(_))
                || matches!(part, Type::Named(name) if declared.contains_key(name))
        };
        for ty in symbol.types_mut().filter(|ty| ty.contains(&is_generic)) {
            ty.rewrite_in_place(&mut |part| match &part {
                Type::Named(name) => placed(name).map_or(part, |variable| Type::Variable(variable.into())),
                _ => part,
            });
            if let Type::Function(overloads) = ty {
                overloads.iter_mut().for_each(number_variables);
            }
        }
    }
}

/// A function's variables are numbered as they first appear, whatever they are called.
fn number_variables(signature: &mut Signature) {
    let mut seen: Vec<Variable> = Vec::new();
    let mut number = |part| match part {
        Type::Variable(mut variable) if variable.of_function => {
            variable.position =
                seen.iter().position(|earlier| earlier.name == variable.name).unwrap_or(seen.len());
            seen.extend((variable.position == seen.len()).then(|| (*variable).clone()));
            Type::Variable(variable)
        }
        other => other,
    };
    signature.types_mut().for_each(|ty| ty.rewrite_in_place(&mut number));
    signature.type_parameters = seen;
}
