//! Takes the text of `setup.py`, and gives the arguments of its `setup()` without running it.
//!
//! Literals, and variables that are bound once to one, become JSON. `find_packages()` becomes the table that
//! pyproject.toml has for it. Whatever is computed becomes null.

use regex::Regex;
use serde_json::{Map, Value, json};

use crate::lang::python::parser;
use crate::lang::python::syntax::{Call, Expr, Simple, Stmt};

/// The key that says that there may be more arguments than these.
pub(super) const MORE: &str = "**";
/// Variables can refer to each other in a circle, or multiply a value at each step.
const MOST_LOOKUPS: usize = 200;

/// `None` if it does not call `setup` exactly once.
pub(super) fn arguments(text: &str) -> Result<Option<Map<String, Value>>, String> {
    let (statements, mut all) = (parser::statements(text, 1)?, Vec::new());
    gather(&statements, &mut all);
    let mut calls = all.iter().filter_map(|statement| match statement {
        Simple::Evaluate(Expr::Call(call)) | Simple::Assign { value: Some(Expr::Call(call)), .. } => {
            Some(call).filter(|call| call.name() == "setup")
        }
        _ => None,
    });
    let (Some(setup), None) = (calls.next(), calls.next()) else { return Ok(None) };
    // The syntax tree has neither `**` nor `+=`, so those are looked for in the text.
    let found = |pattern: &str| Regex::new(pattern).map_err(|error| error.to_string());
    let has_more = found(r"(?m)(^|[(,{])\s*\*\*[\w({]")?.is_match(text);
    let changes = found(
        r"(\w+)\s*(?:\[[^\n=]*\]\s*)*(?:[+|-]=|\.(?:append|extend|insert|update|remove|pop|setdefault)\b)|(\w+)\[[^\n]*\]\s*=[^=]",
    )?;
    let changed =
        changes.captures_iter(text).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
    let mut script = Script { statements: &all, changed: changed.collect(), has_more, lookups: 0 };
    let mut arguments: Map<_, _> = setup
        .keywords
        .iter()
        .map(|(name, value)| (name.to_string(), script.value(value).unwrap_or_default()))
        .collect();
    if has_more {
        arguments.insert(MORE.to_owned(), Value::Null);
    }
    Ok(Some(arguments))
}

fn gather<'a>(statements: &'a [Stmt], all: &mut Vec<&'a Simple>) {
    for statement in statements {
        match statement {
            Stmt::Simple { simple, .. } => all.push(simple),
            Stmt::Block { body, .. } => gather(body, all),
            Stmt::Function(function) => gather(&function.body, all),
            Stmt::Class(_) | Stmt::Docstring(_) => {}
        }
    }
}

struct Script<'a> {
    statements: &'a [&'a Simple],
    /// The variables that are changed in place.
    changed: Vec<&'a str>,
    has_more: bool,
    lookups: usize,
}

impl Script<'_> {
    /// `None` if any part of it is computed.
    fn value(&mut self, expr: &Expr) -> Option<Value> {
        match expr {
            Expr::Str(text) => Some(Value::from(&**text)),
            Expr::Bool(value) => Some(Value::from(*value)),
            Expr::Sequence(items) => items.iter().map(|item| self.value(item)).collect(),
            Expr::Dict(pairs) if !self.has_more => {
                pairs.iter().map(|(key, value)| Some((key.as_str()?, self.value(value)?))).collect()
            }
            Expr::Path(name) if !self.changed.contains(&name.as_str()) && self.lookups < MOST_LOOKUPS => {
                self.lookups += 1;
                let mut values = self.statements.iter().filter_map(|statement| match statement {
                    Simple::Assign { target, value, .. } if target == expr => value.as_ref(),
                    _ => None,
                });
                let (Some(only), None) = (values.next(), values.next()) else { return None };
                self.value(only)
            }
            Expr::Call(call) => self.call(call),
            _ => None,
        }
    }

    fn call(&mut self, call: &Call) -> Option<Value> {
        let namespaces = match call.name() {
            "dict" if call.arguments.is_empty() && !self.has_more => {
                return call
                    .keywords
                    .iter()
                    .map(|(key, value)| Some((key.as_str(), self.value(value)?)))
                    .collect();
            }
            "find_packages" => false,
            "find_namespace_packages" => true,
            _ => return None,
        };
        let mut find = json!({ "namespaces": namespaces });
        for (at, key) in ["where", "exclude", "include"].into_iter().enumerate() {
            if let Some(given) = call.keyword(key).or(call.arguments.get(at)) {
                find[key] = self.value(given)?;
            }
        }
        Some(json!({ "find": find }))
    }
}
