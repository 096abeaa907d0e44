//! Takes the statements of a module, and writes some rare spellings in the usual way, so that `declarations` needs to know
//! only that one.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::declarations::is_standard_enum;
use super::parser;
use super::syntax::{Call, Class, Decorators, Expr, Function, Simple, Stmt, drop_statements};
use crate::model::{Name, parent_path};

/// What is imported under another name, by that name.
type Renamed = FxHashMap<Name, Name>;

pub(super) fn respell(statements: &mut [Stmt]) {
    let mut renamed = Renamed::default();
    note_renamed(statements, &mut renamed);
    declarations(statements, &renamed);
}

fn note_renamed(statements: &[Stmt], renamed: &mut Renamed) {
    for statement in statements {
        match statement {
            Stmt::Block { body, .. } => note_renamed(body, renamed),
            Stmt::Simple { simple, .. } if let Simple::From { name, alias: Some(alias), .. } = &**simple => {
                renamed.entry(alias.clone()).or_insert(name.clone());
            }
            _ => {}
        }
    }
}

fn declarations(statements: &mut [Stmt], renamed: &Renamed) {
    for statement in statements {
        match statement {
            Stmt::Block { test, body } => {
                if let Some(usual) = test.as_deref().and_then(|test| by_own_name(test, renamed)) {
                    *test = Some(usual.into());
                }
                // A name that is deleted under a test is there where the test fails.
                if test.is_some() {
                    drop_statements(body, &is_deletion);
                }
                declarations(body, renamed);
            }
            Stmt::Function(function) => self::function(function, renamed),
            Stmt::Class(class) => self::class(class, renamed),
            Stmt::Simple { simple, .. } => {
                any_str(simple).into_iter().for_each(|usual| *simple = usual.into())
            }
            Stmt::Docstring(_) => {}
        }
    }
}

fn is_deletion(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Simple { simple, .. } if matches!(**simple, Simple::Delete(_)))
}

fn function(function: &mut Function, renamed: &Renamed) {
    decorators(&mut function.decorators, renamed);
    // `__new__` gets its class first, with or without this decorator.
    function.decorators.retain(|own| function.name != "__new__" || own.last_name() != "staticmethod");
    // Any other name there is a type variable that stands for `Self`.
    if let Some(receiver) =
        function.parameters.first_mut().filter(|own| matches!(own.name.as_str(), "self" | "cls"))
    {
        receiver.annotation.take_if(|own| own.last_name() == "Any");
    }
}

fn decorators(all: &mut Decorators, renamed: &Renamed) {
    for decorator in all {
        by_own_name(decorator, renamed).into_iter().for_each(|usual| *decorator = usual.into());
    }
}

/// `dc(frozen=True)` → `dataclass(frozen=True)`, after `from dataclasses import dataclass as dc`.
fn by_own_name(function: &Expr, renamed: &Renamed) -> Option<Expr> {
    match function {
        Expr::Call(call) => Some(with_callee(call, by_own_name(&call.callee, renamed)?)),
        _ => renamed.get(function.as_path()?).cloned().map(Expr::Path),
    }
}

/// `from typing import AnyStr` → `AnyStr = TypeVar("AnyStr", str, bytes)`
fn any_str(import: &Simple) -> Option<Simple> {
    let Simple::From { module, name, alias: None, .. } = import else { return None };
    (name == "AnyStr" && module.starts_with("typing")).then(|| Simple::Assign {
        target: Expr::Path(name.clone()),
        annotation: None,
        value: parser::expression("TypeVar('AnyStr', str, bytes)"),
    })
}

fn with_callee(call: &Call, callee: Expr) -> Expr {
    Expr::Call(Call { callee, ..call.clone() }.into())
}

fn class(class: &mut Class, renamed: &Renamed) {
    decorators(&mut class.decorators, renamed);
    for base in &mut class.bases {
        let usual = by_own_name(base, renamed).filter(|own| is_standard_enum(own.last_name()));
        usual.into_iter().for_each(|usual| *base = usual);
    }
    declarations(&mut class.body, renamed);
    for statement in std::mem::take(&mut class.body) {
        match &statement {
            &Stmt::Simple { line, ref simple } if let Some(usual) = attributes(simple, renamed) => {
                class
                    .body
                    .extend(usual.into_iter().map(|simple| Stmt::Simple { line, simple: Rc::new(simple) }));
            }
            _ => class.body.push(statement),
        }
    }
}

/// `None` for a statement that stays as it is.
fn attributes(statement: &Simple, renamed: &Renamed) -> Option<Vec<Simple>> {
    let Simple::Assign { target, annotation, value: Some(value) } = statement else { return None };
    let assign = |target: &Expr, value| Simple::Assign {
        target: target.clone(),
        annotation: annotation.clone(),
        value: Some(value),
    };
    let unknown = || Expr::Other(value.to_string().into());
    let is_method = |callee: &str| parent_path(callee).starts_with(char::is_uppercase);
    Some(match (target, value) {
        (Expr::Sequence(targets), Expr::Sequence(values)) if targets.len() == values.len() => {
            targets.iter().zip(values).map(|(target, value)| assign(target, value.clone())).collect()
        }
        (Expr::Sequence(targets), _) => {
            targets.iter().map(|target| assign(target, Expr::Other("...".into()))).collect()
        }
        // `Gap.field()` is not the `field` of a record library, and gives a default like any other call.
        (_, Expr::Call(call)) if call.callee.as_path().is_some_and(is_method) => {
            vec![assign(target, unknown())]
        }
        (_, Expr::Call(_)) => vec![assign(target, by_own_name(value, renamed)?)],
        _ => return None,
    })
}
