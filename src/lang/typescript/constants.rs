//! Takes a linked surface, and moves the literal of each constant to the types that are made from it.
//!
//! The value of a constant, such as a version, may change without harm. `typeof RED` is that very value.

use rustc_hash::FxHashMap;

use crate::model::{Item, Operator, Surface, Symbol, Type};

pub(super) fn move_literals(surface: &mut Surface) {
    let literal = |symbol: &Symbol| match &symbol.item {
        Item::Constant(literal @ Type::Literal(..)) => Some((symbol.id, literal.clone())),
        _ => None,
    };
    let literals: FxHashMap<_, _> = surface.symbols.iter().filter_map(literal).collect();
    let with_literal = |part: &Type| match part.operand_of(&Operator::TypeOf)? {
        named @ Type::Named(constant) => {
            Some(Type::operation(Operator::TypeOf, [named.clone(), literals.get(&constant.id?)?.clone()]))
        }
        _ => None,
    };
    for symbol in surface.symbols.iter_mut().filter(|_| !literals.is_empty()) {
        symbol.update_types(&|part| with_literal(part).is_some(), |ty| {
            ty.rewrite_in_place(&mut |part| with_literal(&part).unwrap_or(part))
        });
        if let Item::Constant(value) = &mut symbol.item {
            *value = std::mem::replace(value, Type::Unstated).widened();
        }
    }
}
