//! Works out which names a Python module binds and which it exports.

use super::syntax::{Expr, Simple, Stmt};
use crate::extract::unit::{THE_MODULE, Target, Unit, head_and_rest};
use crate::model::{Name, join, last_segment};

/// The class whose properties are the provider's config. `config/__init__.py` becomes an instance of it.
pub(super) const CONFIG_CLASS: &str = "_ExportableConfig";

/// A module's statements, with every `if` and `try` branch that can run laid end to end.
pub(super) fn flatten<'s, 'a>(statements: &'s [Stmt<'a>], out: &mut Vec<&'s Stmt<'a>>) {
    for statement in statements {
        match statement {
            Stmt::Block { test, .. } if test.as_deref() == Some(&Expr::Bool(false)) => {}
            Stmt::Block { body, .. } => flatten(body, out),
            other => out.push(other),
        }
    }
}

pub(super) fn bind_names(statements: &[&Stmt], is_package: bool, unit: &mut Unit) {
    let mut listed: Option<Vec<&str>> = None;
    for statement in statements {
        match statement {
            Stmt::Class(class) => unit.bind(&class.name, Target::Local(class.name.clone()), false),
            Stmt::Function(function) => {
                unit.bind(&function.name, Target::Local(function.name.clone()), false)
            }
            Stmt::Simple { simple, .. } => match &**simple {
                Simple::Assign { target: Expr::Path(name), value: Some(value), .. } => match name.as_str() {
                    "__all__" => listed.get_or_insert_default().extend(value.strings()),
                    "_submodules" => value.strings().for_each(|name| bind_submodule(name, unit)),
                    _ => bind_assignment(name, value, unit),
                },
                import => bind_import(import, unit),
            },
            Stmt::Docstring(_) | Stmt::Block { .. } => {}
        }
    }
    if is_package {
        // The oldest SDKs list their submodules in `__all__`, beside star imports of everything else.
        for name in listed.take().unwrap_or_default() {
            if !unit.scope.contains_key(name) && !name.contains(char::is_uppercase) {
                bind_submodule(name, unit);
            }
        }
        unit.star_exports.extend(unit.star_imports.iter().cloned());
    }
    let names: Vec<Name> = match listed {
        Some(listed) => listed.into_iter().map(Name::from).collect(),
        None => (unit.scope.iter())
            .filter(|(name, target)| {
                !name.starts_with('_') && (is_package || matches!(target, Target::Local(_)))
            })
            .map(|(name, _)| name.clone())
            .collect(),
    };
    for name in names {
        let through_star =
            || unit.star_imports.last().map(|m| Target::Imported { module: m.clone(), name: name.clone() });
        if let Some(target) = unit.scope.get(&name).cloned().or_else(through_star) {
            unit.exports.insert(name, target);
        }
    }
}

/// Exports the config symbol as the module itself, with the types that its variables use.
pub(super) fn export_config(name: &str, unit: &mut Unit) {
    unit.exports.clear();
    unit.exports.insert(THE_MODULE.into(), Target::Local(name.into()));
    unit.exports.insert("outputs".into(), Target::Module("outputs".into()));
}

fn bind_submodule(name: &str, unit: &mut Unit) {
    unit.bind(name, Target::Module(name.into()), false);
}

fn bind_assignment(name: &str, value: &Expr, unit: &mut Unit) {
    let lazy =
        value.as_call().filter(|call| call.name() == "lazy_import").and_then(|call| call.first_string());
    let target = match (lazy, value.as_path().and_then(|other| unit.scope.get(other))) {
        (Some(module), _) => Target::Module(last_segment(module).into()),
        (None, Some(same)) => same.clone(),
        (None, None) => Target::Local(name.into()),
    };
    unit.bind(name, target, false);
}

fn bind_import(import: &Simple, unit: &mut Unit) {
    match import {
        Simple::Import { module, alias: Some(alias) } => {
            unit.bind(alias, Target::Absolute(module.clone()), false)
        }
        Simple::Import { module, alias: None } => {
            let package = head_and_rest(module).0;
            unit.bind(package, Target::Absolute(package.into()), false);
        }
        Simple::From { level: 0, name, .. } if name == "*" => {}
        Simple::From { level: 0, module, name, alias } => {
            unit.bind(alias.as_ref().unwrap_or(name), Target::Absolute(join(module, name)), false);
        }
        Simple::From { level, module, name, alias } => {
            let module = Name::from("../".repeat(level - 1)) + &module.replace('.', "/");
            match name.as_str() {
                "*" | CONFIG_CLASS => unit.star_imports.push(module),
                _ => unit.bind(
                    alias.as_ref().unwrap_or(name),
                    Target::Imported { module, name: name.clone() },
                    false,
                ),
            }
        }
        Simple::Assign { .. } | Simple::Evaluate(_) => {}
    }
}
