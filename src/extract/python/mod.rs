//! Reads Python SDKs, of every generator era.
//!
//! `skeleton` or `parser` gives a file's `syntax`; `imports`, `declarations`, `resource` and
//! `function` turn that into a unit; `settle` finishes what needs the whole package.

mod annotation;
mod body;
mod declarations;
mod function;
mod imports;
mod lines;
mod parser;
mod plain;
mod resource;
mod settle;
mod setup;
mod skeleton;
mod syntax;
mod unread;

use std::collections::BTreeMap;
use std::ops::Range;

use super::sharing::Reuse;
use super::unit::Unit;
use super::{Parsing, link};
use crate::model::{Name, Surface};
use declarations::Declarations;
pub(super) use setup::describe_from_setup;
use syntax::Stmt;

const ENTRY: &str = "__init__";

pub(super) fn read(path: &str, source: &str, parsing: Parsing, reuse: Reuse) -> Result<Unit, String> {
    let by_skeleton = || unit(path, source, &skeleton::statements(&lines::logical_lines(source)?)?, reuse);
    match (parsing == Parsing::Skeleton).then(by_skeleton).flatten() {
        Some(unit) => Ok(unit),
        None => Ok(unit(path, source, &parser::statements(source, 1)?, Reuse::default()).unwrap_or_default()),
    }
}

/// `None` if a class that the skeleton left unread needs the parser after all.
fn unit(path: &str, source: &str, statements: &[Stmt], mut reuse: Reuse) -> Option<Unit> {
    let mut top_level = Vec::new();
    imports::flatten(statements, &mut top_level);
    let mut declarations =
        Declarations { file: path.into(), unit: Unit::default(), converted: Default::default() };
    let is_package = module_path(path).rsplit('/').next() == Some(ENTRY);
    imports::bind_names(&top_level, is_package, &mut declarations.unit);
    reuse.bind_to_scope(&declarations.unit, annotation::is_known_word);
    declarations
        .module(&top_level, |declarations, class| unread::declare(class, source, &reuse, declarations))?;
    Some(declarations.unit)
}

/// The offsets of the statements that are not docstrings. `None` if the text is in doubt.
pub(super) fn code_spans(source: &str) -> Option<Vec<Range<usize>>> {
    let code =
        lines::logical_lines(source)?.into_iter().filter(|line| lines::whole_string(line.text).is_none());
    Some(code.map(|line| line.start..line.start + line.text.len()).collect())
}

fn module_path(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(module, _)| module)
}

pub(super) fn assemble(files: BTreeMap<String, Unit>, surface: &mut Surface) {
    let mut units = BTreeMap::new();
    // `x.py` sorts before `x.pyi` and wins: a generated stub has other names than the code.
    for (path, unit) in files {
        units.entry(Name::from(module_path(&path))).or_insert(unit);
    }
    let packages: Vec<_> =
        units.keys().filter_map(|path| path.strip_suffix("/__init__")).map(Name::from).collect();
    for shadowed in packages {
        units.remove(&shadowed);
    }
    let wire_names: rustc_hash::FxHashMap<_, _> =
        units.values_mut().flat_map(|unit| unit.wire_names.drain()).collect();
    link::link(units, ENTRY, surface);
    settle::name_implied_args(surface);
    settle::fill_wire_names(surface, &wire_names);
    settle::merge_input_forms(surface);
}
