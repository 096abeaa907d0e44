//! Takes the statements of a module, and gives the names that it binds and those that it exports.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::branches::bound_name;
use super::syntax::{Expr, Simple, Stmt};
use crate::link::file_api::{ABSOLUTE, FileApi, Target};
use crate::model::{Name, head_and_rest, join, last_segment};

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
        let simple = match statement {
            Stmt::Simple { simple, .. } => simple,
            Stmt::Class(class) => {
                api.bind(&class.name, Target::Local(class.name.clone()), false);
                continue;
            }
            Stmt::Function(function) => {
                api.bind(&function.name, Target::Local(function.name.clone()), false);
                continue;
            }
            Stmt::Docstring(_) | Stmt::Block { .. } => continue,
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
        let bound = api.scope.get_key_value(name).map(|(name, target)| (name.clone(), target.clone()));
        api.exports.extend([bound.unwrap_or_else(|| (name.into(), Target::Alias(name.into())))]);
    }
}

/// The names that are last bound by an import before a star import, each with the position of the next one.
pub(super) fn before_stars(statements: &[&Stmt]) -> Vec<(Name, usize)> {
    let (mut stars, mut imported) = (0, BTreeMap::new());
    for statement in statements {
        match (statement, bound_name(statement)) {
            (Stmt::Simple { simple, .. }, name) if matches!(**simple, Simple::From { .. }) => match name {
                Some(name) => drop(imported.insert(name, stars)),
                None => stars += 1,
            },
            (_, name) => drop(name.map(|name| imported.remove(name))),
        }
    }
    imported.into_iter().filter(|(_, next)| *next < stars).map(|(name, next)| (name.into(), next)).collect()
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
