//! Takes the statements of a module, and gives the names that it binds and those that it exports.

use rustc_hash::FxHashSet;

use super::syntax::{Expr, Simple, Stmt};
use crate::link::file_api::{ABSOLUTE, FileApi, Target};
use crate::model::{Name, head_and_rest, join, last_segment};
use regex::Regex;
use std::sync::LazyLock;

fn bound_name<'s>(statement: &'s Stmt) -> Option<&'s str> {
    match statement {
        Stmt::Class(class) => Some(&class.name),
        Stmt::Function(function) => Some(&function.name),
        Stmt::Simple { simple, .. } => match &**simple {
            Simple::Assign { target, .. } => target.as_path().filter(|name| *name != "__all__"),
            Simple::Import { module: name, alias } | Simple::From { name, alias, .. } => {
                Some(alias.as_deref().unwrap_or(name)).filter(|name| *name != "*")
            }
            Simple::Alias { name, .. } => Some(name),
            Simple::Evaluate(_) | Simple::Delete(_) => None,
        },
        Stmt::Docstring(_) | Stmt::Block { .. } => None,
    }
}

/// The statements of a module or class, with every `if` and `try` branch that can run laid end to end.
///
/// A branch does not rebind what an earlier branch has bound: the first is the one for type checkers or for the usual
/// case, and the others are stand-ins.
pub(super) fn flatten<'s, 'a>(statements: &'s [Stmt<'a>]) -> Vec<&'s Stmt<'a>> {
    let (mut flat, mut bound) = (Vec::with_capacity(statements.len()), FxHashSet::default());
    for statement in statements {
        match statement {
            Stmt::Block { test, .. } if test.as_deref() == Some(&Expr::Bool(false)) => {}
            Stmt::Block { test, body } => {
                let is_run_time = matches!(test.as_deref(), Some(Expr::Other(test)) if test.starts_with("not ") && test.ends_with("TYPE_CHECKING"));
                let mut branch = flatten(body);
                branch.retain(|statement| {
                    bound_name(statement).is_none_or(|name| !bound.contains(name))
                        || is_lazy_submodule(statement)
                });
                bound.extend(
                    branch.iter().filter(|_| !is_run_time).filter_map(|statement| bound_name(statement)),
                );
                flat.extend(branch);
            }
            other => flat.push(other),
        }
    }
    flat
}

/// `storage = _utilities.lazy_import("acme.storage")` is no stand-in. The branch for type checkers imports the same
/// module by its full name, which leads nowhere if the package's folder has another name.
fn is_lazy_submodule(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Simple { simple, .. }
        if matches!(&**simple, Simple::Assign { value: Some(Expr::Call(call)), .. }
            if call.callee.as_path() == Some("_utilities.lazy_import")))
}

/// What `__all__` holds.
#[derive(Default)]
struct Listed<'s> {
    names: Vec<&'s str>,
    is_stated: bool,
    /// Some of it is only known at run time.
    is_computed: bool,
}

impl<'s> Listed<'s> {
    fn add(&mut self, value: &'s Expr) {
        self.is_stated = true;
        self.is_computed |= !matches!(value, Expr::Sequence(items) if items.iter().all(|item| item.as_str().is_some()))
            && value.as_str().is_none();
        self.names.extend(value.strings().chain(value.as_str()));
    }
}

pub(super) fn bind_names(statements: &[&Stmt], api: &mut FileApi) {
    api.scope.reserve(statements.len());
    let mut listed = Listed::default();
    // Imports and assignments that say by their form that they pass a name on.
    let mut passed_on = FxHashSet::default();
    for statement in statements {
        let Stmt::Simple { simple, .. } = statement else {
            bound_name(statement)
                .into_iter()
                .for_each(|name| api.bind(name, Target::Local(name.into()), false));
            continue;
        };
        match &**simple {
            Simple::Assign { target: Expr::Path(name), value, .. } => match (name.as_str(), value) {
                ("__all__", Some(value)) => listed.add(value),
                ("_submodules", Some(value)) => {
                    for name in value.strings() {
                        api.bind(name, Target::Module(name.into()), false);
                        passed_on.insert(name);
                    }
                }
                _ if name.contains('.') => {}
                _ => passed_on.extend(bind_assignment(name, value.as_ref(), api).then_some(name.as_str())),
            },
            Simple::Assign { target: Expr::Sequence(targets), .. } => {
                targets
                    .iter()
                    .filter_map(Expr::as_path)
                    .filter(|name| !name.contains('.'))
                    .for_each(|name| _ = bind_assignment(name, None, api));
            }
            Simple::Evaluate(Expr::Call(call))
                if matches!(call.callee.as_path(), Some("__all__.extend" | "__all__.append")) =>
            {
                call.arguments.iter().for_each(|argument| listed.add(argument));
            }
            Simple::Alias { name, .. } => api.bind(name, Target::Local(name.clone()), false),
            Simple::Delete(name) => drop(api.scope.remove(name)),
            import => {
                if let Simple::From { name, alias: Some(alias), .. } = import
                    && name == alias
                {
                    passed_on.insert(name);
                }
                bind_import(import, api);
            }
        }
    }
    api.lists_exports = listed.is_stated && !listed.is_computed;
    if !api.lists_exports {
        let is_own = |name: &Name, target: &Target| {
            matches!(target, Target::Local(_)) || passed_on.contains(name.as_str())
        };
        let own = api.scope.iter().filter(|(name, target)| !name.starts_with('_') && is_own(name, target));
        api.exports.extend(own.map(|(name, target)| (name.clone(), target.clone())));
        api.star_exports.clone_from(&api.star_imports);
    }
    for name in listed.names {
        api.exports
            .insert(name.into(), api.scope.get(name).cloned().unwrap_or_else(|| Target::Alias(name.into())));
    }
}

/// Notes what else can be imported from the module. Nothing does so from a generated one.
pub(super) fn note_unlisted(api: &mut FileApi) {
    if !api.is_generated() {
        let others = api.scope.iter().filter(|(name, _)| !api.exports.contains_key(*name));
        api.unlisted.extend(others.map(|(name, target)| (name.clone(), target.clone())));
    }
}

/// False if the name keeps its meaning.
fn bind_assignment(name: &str, value: Option<&Expr>, api: &mut FileApi) -> bool {
    let lazy = value
        .and_then(Expr::as_call)
        .filter(|call| call.name() == "lazy_import")
        .and_then(|call| call.first_string());
    let target = match (lazy, value.and_then(Expr::as_path).and_then(|other| api.scope.get(other))) {
        (Some(module), _) => Target::Module(last_segment(module).into()),
        (None, Some(same)) => same.clone(),
        // As in `f = decorated(f)`.
        (None, None) if api.scope.contains_key(name) => return false,
        (None, None) => Target::Local(name.into()),
    };
    api.bind(name, target, false);
    true
}

fn bind_import(import: &Simple, api: &mut FileApi) {
    match import {
        Simple::Import { module, alias: Some(alias) } => {
            api.bind(alias, Target::Absolute(module.clone()), false)
        }
        Simple::Import { module, alias: None } => {
            let package = head_and_rest(module).0;
            api.bind(package, Target::Absolute(package.into()), false);
        }
        Simple::From { level: 0, module, name, .. } if name == "*" => {
            api.star_imports.push(format!("{ABSOLUTE}{module}").into())
        }
        Simple::From { level: 0, module, name, alias } => {
            api.bind(alias.as_ref().unwrap_or(name), Target::Absolute(join(module, name)), false);
        }
        Simple::From { level, module, name, alias } => {
            let module = Name::from("../".repeat(level - 1)) + &module.replace('.', "/");
            match name.as_str() {
                "*" => api.star_imports.push(module),
                _ => api.bind(
                    alias.as_ref().unwrap_or(name),
                    Target::Imported { module, name: name.clone() },
                    false,
                ),
            }
        }
        _ => {}
    }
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
