//! Takes a module with a `__getattr__`, and gives the names that it serves and the modules that they may come from.
//!
//! The function is not followed. What it quotes, and what the tables that it mentions list, is taken to be served. Those
//! tables and its imports say from where.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::branches::bound_name;
use super::pieces::is_identifier;
use super::syntax::{Expr, Simple, Stmt};
use crate::lang::unread::words;
use crate::link::file_api::Served;
use crate::model::Name;

/// `None` for a module without a `__getattr__`.
pub(super) fn served(source: &str, statements: &[&Stmt]) -> Option<Served> {
    static QUOTED: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"["']([A-Za-z]\w*|__version__)["']"#).ok());
    static COMPARED: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"== *["']([A-Za-z]\w*)["']"#).ok());
    static IMPORT: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?m)^\s+from +([\w.]+) +import +(\([^)]*\)|[\w, ]+)").ok());
    let mut served = Served::default();
    let mut definitions = statements.iter().filter_map(|statement| definition(statement)).peekable();
    definitions.peek()?;
    let text_of = |definition| match definition {
        Definition::Function(line) => {
            let is_inside = |line: &&str| line.is_empty() || line.starts_with([' ', '\t', ')']);
            source.lines().skip(line as usize).take_while(is_inside).collect::<Vec<_>>().join("\n")
        }
        Definition::Made(arguments) => {
            arguments.iter().for_each(|table| add_table(table, &mut served));
            arguments.iter().filter_map(|argument| argument.as_path()).collect::<Vec<_>>().join(" ")
        }
    };
    let body = definitions.map(text_of).collect::<Vec<_>>().join("\n");
    served.names.extend(QUOTED.as_ref()?.captures_iter(&body).map(|found| Name::from(&found[1])));
    served.asked_for.extend(COMPARED.as_ref()?.captures_iter(&body).map(|found| Name::from(&found[1])));
    let mentioned: FxHashSet<_> = words(&body).collect();
    served.takes_attributes = mentioned.contains("getattr") || !served.sources.is_empty();
    for (_, [module, names]) in IMPORT.as_ref()?.captures_iter(&body).map(|found| found.extract()) {
        let names =
            names.split(',').map(|name| name.trim_matches(|c: char| c.is_whitespace() || "()".contains(c)));
        let given = names.filter(|name| served.names.contains(*name));
        served.sources.extend(given.map(|name| (Name::from(name), Name::from(module))));
    }
    for statement in statements {
        if let Stmt::Simple { simple, .. } = statement
            && let Simple::Assign { target: Expr::Path(name), value: Some(table), .. } = &**simple
            && mentioned.contains(name.as_str())
        {
            add_table(table, &mut served);
        }
    }
    Some(served)
}

/// Of the names that only type checkers see, those that no `__getattr__` gives either. One that serves none of them takes its
/// names from somewhere else.
pub(super) fn unserved(names: FxHashSet<&str>, served: Option<&Served>) -> BTreeSet<Name> {
    let is_served = |name: &&str| served.is_some_and(|served| served.names.contains(*name));
    let is_known = served.is_none() || names.iter().any(is_served);
    names.into_iter().filter(|name| is_known && !is_served(name)).map(Name::from).collect()
}

enum Definition<'s> {
    /// On this line.
    Function(u32),
    /// By a call with these arguments, as in `__getattr__, __dir__ = attach(__name__, {...})`. The callee may also
    /// put it into the module itself.
    Made(Vec<&'s Expr>),
}

fn definition<'s>(statement: &'s Stmt) -> Option<Definition<'s>> {
    let is_getattr = |target: &Expr| target.as_path() == Some("__getattr__");
    match statement {
        Stmt::Function(function) if function.name == "__getattr__" => {
            Some(Definition::Function(function.line))
        }
        Stmt::Simple { simple, .. } if let Simple::Assign { target, value, .. } = &**simple => {
            let is_target =
                is_getattr(target) || matches!(target, Expr::Sequence(all) if all.iter().any(is_getattr));
            is_target.then(|| Definition::Made(value.iter().flat_map(arguments).collect()))
        }
        Stmt::Simple { simple, .. } if let Simple::Evaluate(call) = &**simple => {
            let is_module =
                |given: &Expr| given.as_path() == Some("__name__") || given.last_name() == "globals";
            let is_installer = arguments(call).any(|given| match given {
                Expr::Dict(entries) => arguments(call).any(is_module) || entries.iter().any(is_alias),
                _ => false,
            });
            is_installer.then(|| Definition::Made(arguments(call).collect()))
        }
        _ => (bound_name(statement) == Some("__getattr__")).then(|| Definition::Made(Vec::new())),
    }
}

fn arguments(call: &Expr) -> impl Iterator<Item = &Expr> {
    let call = call.as_call().into_iter();
    call.flat_map(|call| call.arguments.iter().chain(call.keywords.iter().map(|(_, value)| value)))
}

/// Whether an entry of a table reads `"Shelf": "kiln.parts.Shelf"`.
fn is_alias((name, path): &(Expr, Expr)) -> bool {
    let last = path.as_str().and_then(|path| path.rsplit_once(['.', ':']));
    last.is_some_and(|(_, last)| name.as_str() == Some(last))
}

/// A table may lead from names to modules or from modules to names, so each pair is noted both ways.
fn add_table(table: &Expr, served: &mut Served) {
    let texts = |expr: &Expr| expr.strings().chain(expr.as_str()).map(Name::from).collect::<Vec<_>>();
    match table {
        Expr::Dict(entries) => {
            for (key, values) in
                entries.iter().filter_map(|(key, value)| Some((Name::from(key.as_str()?), texts(value))))
            {
                served.sources.extend(
                    values
                        .iter()
                        .flat_map(|value| [(key.clone(), value.clone()), (value.clone(), key.clone())]),
                );
                served.asked_for.extend(is_identifier(&key).then(|| key.clone()));
                served.names.extend(values.into_iter().chain([key]).filter(|name| is_identifier(name)));
            }
        }
        Expr::Call(call) => call.arguments.iter().for_each(|inner| add_table(inner, served)),
        Expr::Sequence(_) => served.names.extend(texts(table)),
        _ => {}
    }
}
