//! Reads Python packages: Pulumi's of every generator era, and ordinary ones.
//!
//! `skeleton` or `parser` gives a file's `syntax`; `imports` and `declarations` turn that into a file, with
//! `resource` and `function` for generated code and `ordinary` for the rest; `modules` and `settle` do
//! what needs the whole package.

mod annotation;
mod body;
mod declarations;
mod function;
mod imports;
mod lines;
mod modules;
mod newer_syntax;
mod ordinary;
mod parser;
mod pieces;
mod plain;
pub(super) mod program;
mod resource;
mod rules;
mod settle;
mod setup;
mod skeleton;
mod syntax;
mod tokens;
mod unread;

use std::collections::BTreeMap;
use std::ops::Range;

use super::sharing::Reuse;
use super::{Parsing, mentions_pulumi};
use crate::link::file_api::FileApi;
use crate::link::{self, direction, private};
use crate::model::Surface;
use declarations::Declarations;
pub(super) use rules::RULES;
pub(super) use setup::describe_from_setup;
use syntax::Stmt;

pub(super) fn read(path: &str, source: &str, parsing: Parsing, reuse: Reuse) -> Result<FileApi, String> {
    let by_skeleton = || {
        api(
            path,
            source,
            &skeleton::statements(&lines::logical_lines(source)?, mentions_pulumi(source))?,
            reuse,
        )
    };
    match (parsing == Parsing::Skeleton).then(by_skeleton).flatten() {
        Some(api) => Ok(api),
        None => Ok(api(path, source, &parser::statements(source, 1)?, Reuse::default()).unwrap_or_default()),
    }
}

/// `None` if a class that the skeleton left unread needs the parser after all.
fn api(path: &str, source: &str, statements: &[Stmt], mut reuse: Reuse) -> Option<FileApi> {
    let is_pulumi = mentions_pulumi(source);
    let top_level = imports::flatten(statements, !is_pulumi);
    let mut declarations =
        Declarations { file: path.into(), api: FileApi::default(), converted: Default::default(), is_pulumi };

    imports::bind_names(&top_level, &mut declarations.api);
    reuse.bind_to_scope(&declarations.api, annotation::is_known_word);
    declarations
        .module(&top_level, |declarations, class| unread::declare(class, source, &reuse, declarations))?;
    imports::note_unlisted(&mut declarations.api);
    declarations.api.served = ordinary::served_names(source, &top_level);
    Some(declarations.api)
}

/// The offsets of the statements that are not docstrings. `None` if the text is in doubt.
pub(crate) fn code_spans(source: &str) -> Option<Vec<Range<usize>>> {
    let code =
        lines::logical_lines(source)?.into_iter().filter(|line| lines::whole_string(line.text).is_none());
    Some(code.map(|line| line.start..line.start + line.text.len()).collect())
}

pub(super) fn assemble(
    files: BTreeMap<String, Box<FileApi>>,
    entries: &[(String, String)],
    surface: &mut Surface,
) {
    let (mut by_module, plan) =
        modules::arrange(files, entries.first().map_or("", |(_, home)| home), surface);
    let wire_names: rustc_hash::FxHashMap<_, _> =
        by_module.values_mut().flat_map(|api| api.wire_names.drain()).collect();
    link::link(by_module, &plan, surface);
    settle::name_implied_args(surface);
    settle::fill_wire_names(surface, &wire_names);
    settle::merge_input_forms(surface);
    ordinary::resolve_generics(surface);
    private::publish_private_aliases(surface);
    direction::infer_sides(surface, |_| None);
}
