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

use std::collections::BTreeMap;
use std::ops::Range;

use super::unit::Unit;
use super::{Parsing, link};
use crate::model::{Name, Surface};
use declarations::Declarations;
pub(super) use setup::describe_from_setup;

const ENTRY: &str = "__init__";

pub(super) fn read(path: &str, source: &str, parsing: Parsing) -> Result<Unit, String> {
    let skeleton = if parsing == Parsing::Skeleton { skeleton::statements(source) } else { None };
    let statements = skeleton.map_or_else(|| parser::statements(source, 1), Ok)?;
    let mut top_level = Vec::new();
    imports::flatten(&statements, &mut top_level);

    let mut declarations =
        Declarations { file: path.into(), unit: Unit::default(), converted: Default::default() };
    let is_package = module_path(path).rsplit('/').next() == Some(ENTRY);
    imports::bind_names(&top_level, is_package, &mut declarations.unit);
    declarations.module(&top_level);
    Ok(declarations.unit)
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
