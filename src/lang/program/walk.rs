//! Visits the parts of a program.

use super::form::{Expr, Form, Item, Stmt};
use crate::model::Name;

#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
}

impl<'a> Node<'a> {
    /// Visits it and, where `visit` says so, what is inside it.
    pub fn walk(self, visit: &mut dyn FnMut(Self) -> bool) {
        if visit(self) {
            self.for_each_child(&mut |child| child.walk(visit));
        }
    }

    /// The modules that these statements import at any depth, each with the name that is taken from it at once.
    pub fn imports(body: &'a [Stmt]) -> Vec<(&'a Name, Option<&'a Name>)> {
        let mut found = Vec::new();
        for statement in body {
            Self::Stmt(statement).walk(&mut |node| {
                let Self::Expr(expr) = node else { return true };
                let (module, name) = match &expr.form {
                    Form::Member { of, name, .. } => (&**of, Some(name)),
                    _ => (expr, None),
                };
                let Form::Module { specifier, .. } = &module.form else { return true };
                found.push((specifier, name));
                false
            });
        }
        found
    }

    pub fn for_each_child(self, visit: &mut dyn FnMut(Self)) {
        use std::slice::from_ref as one;
        let (statements, values, further, items): (&[Stmt], &[Expr], &[Expr], &[Item]) = match self {
            Self::Stmt(Stmt::Assign(target, value)) => (&[], one(target), one(value), &[]),
            Self::Stmt(
                Stmt::Declare(_, value) | Stmt::Evaluate(value) | Stmt::Return(value) | Stmt::Star(value),
            ) => (&[], one(value), &[], &[]),
            Self::Stmt(Stmt::Branch(body) | Stmt::Scope(body) | Stmt::Block(_, body)) => {
                (body, &[], &[], &[])
            }
            Self::Stmt(Stmt::Versioned(_) | Stmt::Augments(_) | Stmt::Leave | Stmt::Exit(_)) => return,
            Self::Stmt(Stmt::If(test, sides)) => {
                return [Self::Expr(test)]
                    .into_iter()
                    .chain(sides.iter().flatten().map(Self::Stmt))
                    .for_each(visit);
            }
            Self::Stmt(Stmt::Attempt(body, fallback)) => {
                return body.iter().chain(fallback).map(Self::Stmt).for_each(visit);
            }
            Self::Expr(expr) => match &expr.form {
                Form::Name(_) | Form::Namespace(_) | Form::Module { .. } | Form::Plain(_) => return,
                Form::Member { of, .. }
                | Form::Without { of, .. }
                | Form::Element(of)
                | Form::New(of)
                | Form::Entered(of)
                | Form::Test(of)
                | Form::Not(of)
                | Form::Sure(of)
                | Form::Chain(of)
                | Form::Needed(_, of)
                | Form::Probe(of)
                | Form::Constructor(of)
                | Form::Guard(_, of)
                | Form::Await(of)
                | Form::Example(of) => (&[], one(of), &[], &[]),
                Form::Index { of, keys } | Form::Applied(of, keys) | Form::Instantiated(of, keys) => {
                    (&[], one(of), keys, &[])
                }
                Form::Either(values) | Form::Other(values) => (&[], values, &[], &[]),
                Form::Choice(all) => (&[], &all[..], &[], &[]),
                Form::Fallback(both)
                | Form::And(both)
                | Form::Comparison(both)
                | Form::Instance(both)
                | Form::Declared(both)
                | Form::Cast(both)
                | Form::Markup(both) => (&[], &both[..], &[], &[]),
                Form::Call { callee, arguments } => (&[], one(callee), &[], arguments),
                Form::List(items) | Form::Object(items) => (&[], &[], &[], items),
                Form::Function(function) => {
                    let stated =
                        function.parameters.iter().flat_map(|own| own.example.iter().chain(&own.default));
                    stated.map(Self::Expr).for_each(&mut *visit);
                    (&function.body, &function.decorators, function.returns.as_slice(), &[])
                }
                Form::Class { bases, interfaces, body } => (body, bases, interfaces, &[]),
                Form::After(steps, value) => (steps, one(value), &[], &[]),
            },
        };
        statements.iter().map(Self::Stmt).for_each(&mut *visit);
        values.iter().chain(further).chain(items.iter().map(Item::value)).map(Self::Expr).for_each(visit);
    }
}
