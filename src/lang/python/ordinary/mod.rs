//! Reads Python that no Pulumi generator wrote: classes, functions, constants and aliases.

mod classes;
mod functions;
mod generics;
mod inheritance;
mod types;
mod variables;

use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::syntax::{Expr, Function, Stmt, decorator};
use crate::model::{Name, Surface};

/// The functions among these statements, those of one name together, in the order in which they first come.
pub(super) fn by_name<'s, 'a>(statements: impl Iterator<Item = &'s Stmt<'a>>) -> Vec<Vec<&'s Function<'a>>> {
    let (mut groups, mut places) = (Vec::new(), FxHashMap::default());
    for statement in statements {
        if let Stmt::Function(function) = statement {
            let place = *places.entry(&function.name).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(&**function);
        }
    }
    groups
}

pub(super) fn deprecation(decorators: &[Rc<Expr>]) -> Option<Box<str>> {
    let call = decorator(decorators, "deprecated")?.as_call();
    let message = call.and_then(|call| call.first_string().or_else(|| call.keyword("reason")?.as_str()));
    Some(message.unwrap_or_default().trim().into())
}

/// If the module has a `__getattr__`, the names that are quoted in it.
pub(super) fn served_names(source: &str, statements: &[&Stmt]) -> Option<Vec<Name>> {
    static QUOTED: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#"["']([A-Za-z]\w*)["']"#).ok());
    let line = statements.iter().find_map(|statement| match statement {
        Stmt::Function(function) if function.name == "__getattr__" => Some(function.line as usize),
        _ => None,
    })?;
    let body =
        source.lines().skip(line).take_while(|line| line.is_empty() || line.starts_with([' ', '\t', ')']));
    let pattern = QUOTED.as_ref()?;
    Some(body.flat_map(|line| pattern.captures_iter(line)).map(|found| found[1].into()).collect())
}

/// The last steps, which need every file's names.
pub(super) fn resolve_generics(surface: &mut Surface) {
    if surface.symbols.iter().any(|symbol| symbol.kind().is_ordinary()) {
        generics::bind_variables(surface);
        inheritance::classify_by_bases(surface);
    }
}
