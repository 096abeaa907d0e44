//! Takes an expression, and gives its value as a literal type if it is a plain string, number or boolean.

use swc_ecma_ast::{Expr, Lit, UnaryOp};

use crate::model::Type;

/// An expression without its parentheses and casts.
pub(super) fn unwrapped(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => unwrapped(&inner.expr),
        Expr::TsAs(inner) => unwrapped(&inner.expr),
        Expr::TsTypeAssertion(inner) => unwrapped(&inner.expr),
        other => other,
    }
}

pub(super) fn literal(expr: &Expr) -> Option<Type> {
    match unwrapped(expr) {
        Expr::Lit(Lit::Str(text)) => Some(Type::string_literal(&text.value.to_string_lossy())),
        Expr::Lit(Lit::Num(number)) => Some(Type::number_literal(number.value)),
        Expr::Lit(Lit::Bool(value)) => Some(Type::boolean_literal(value.value)),
        Expr::Unary(negated) if negated.op == UnaryOp::Minus => match &*negated.arg {
            Expr::Lit(Lit::Num(number)) => Some(Type::number_literal(-number.value)),
            _ => None,
        },
        _ => None,
    }
}
