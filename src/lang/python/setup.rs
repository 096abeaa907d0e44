//! Reads the literal arguments of `setup()` in an older checkout's `setup.py`, without running it.

use super::parser;
use super::requirements::{python_dependencies, python_floor};
use super::syntax::{Expr, Simple, Stmt};
use crate::model::Package;
use crate::source;

/// What the script computes, or fails to say, stays unstated.
pub(super) fn describe_from_setup(package: &mut Package, path: &str, bytes: &[u8]) -> Result<(), String> {
    let text = source::decode(bytes)?;
    let statements = parser::statements(&text, 1)?;
    let simple = || {
        statements
            .iter()
            .filter_map(|s| if let Stmt::Simple { simple, .. } = s { Some(&**simple) } else { None })
    };
    let Some(setup) = simple().find_map(|statement| match statement {
        Simple::Evaluate(Expr::Call(call)) if call.name() == "setup" => Some(call),
        _ => None,
    }) else {
        return Ok(());
    };
    let argument = |keyword| {
        let given = setup.keyword(keyword)?;
        let assigned = simple().find_map(|statement| match statement {
            Simple::Assign { target, value, .. } if target == given => value.as_ref(),
            _ => None,
        });
        Some(assigned.unwrap_or(given))
    };
    let string = |keyword| argument(keyword).and_then(Expr::as_str);
    package.manifest = Some(path.to_owned());
    package.name = string("name").map(str::to_owned);
    package.version = string("version").map(str::to_owned).or(package.version.take());
    package.runtime = string("python_requires").and_then(python_floor);
    package.dependencies = argument("install_requires").map(|list| python_dependencies(list.strings()));
    Ok(())
}
