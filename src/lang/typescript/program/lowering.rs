//! The type that the other files of this folder add their functions to, and the helpers that they share.

use swc_common::Spanned;
use swc_ecma_ast as ast;

use crate::lang::program::{Expr, Form, Span, Stmt};
use crate::lang::typescript::parser::offset;
use crate::model::Name;

/// Statements, expressions, functions and types all contain each other. Each kind is lowered by an `impl` block in
/// its own file, so that the files call each other through this type and need not import each other.
pub(super) struct Lowering;

pub(super) fn span(node: &impl Spanned) -> Span {
    (offset(node.span().lo)..offset(node.span().hi)).into()
}

pub(super) fn module(specifier: &ast::Str) -> Expr {
    Form::import(specifier.value.to_string_lossy()).at(span(specifier))
}

/// How a pattern binds each of its names: by declaring it, or by assigning to it.
pub(super) type Binder = fn(Name, Expr) -> Stmt;

pub(super) fn assign(name: Name, value: Expr) -> Stmt {
    Stmt::Assign(Expr::name(&name, value.span), value)
}
