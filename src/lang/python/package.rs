//! Takes the text of one Python file and gives its `FileApi`, and links a package's files into its surface.
//!
//! `skeleton` or `parser` gives a file's `syntax`, `imports` its names, and `declarations` its symbols. A file that uses
//! Pulumi goes through `pulumi` first.

use std::collections::BTreeMap;
use std::ops::Range;

use super::declarations::{self, Reader};
use super::pulumi::{self, Generated};
use super::skeleton::{self, Plain};
use super::syntax::Stmt;
use super::{
    bindings, branches, early, http, imports, lazy, lines, linkage, modules, parser, protobuf, respelling,
};
use crate::lang::frontend::Description;
use crate::lang::http::Unattached;
use crate::lang::parsing::{Parsing, Reading, Unparsed};
use crate::lang::sharing::Reuse;
use crate::link::file_api::{FileApi, Pending};
use crate::link::{self, direction, private};
use crate::model::Surface;

pub(super) fn read(path: &str, source: &str, reading: Reading, reuse: Reuse) -> Result<FileApi, Unparsed> {
    let lines = lines::logical_lines(source);
    let cut = lines.as_deref().filter(|_| reading.parsing == Parsing::Skeleton);
    let mut api = match cut.and_then(|lines| by_skeleton(path, source, lines, reading, reuse)) {
        Some(api) => api,
        None => {
            let mut statements = parser::statements(source, 1)?;
            if reading.is_early {
                early::simplify(&mut statements);
            } else if !pulumi::uses_pulumi(&branches::flatten(&statements)) {
                respelling::respell(&mut statements);
            }
            api(path, source, &statements, &branches::flatten(&statements), Reuse::default())
                .unwrap_or_default()
        }
    };
    api.wiring =
        lines.as_deref().filter(|_| api.pending.is_some()).and_then(|lines| http::read(source, lines));
    api.linkage = lines
        .map(|lines| linkage::read(&lines, modules::is_package_file(path), api.is_generated()).shared())
        .unwrap_or_default();
    // Code that may bind any name may bind these too.
    if api.linkage.names.is_none() && api.served.is_none() {
        api.type_only.exports.clear();
    }
    Ok(api)
}

/// The skeleton keeps more of Pulumi's code than of other code, so it is cut again if it was cut for the wrong one.
fn by_skeleton(
    path: &str,
    source: &str,
    lines: &[lines::Line],
    reading: Reading,
    reuse: Reuse,
) -> Option<FileApi> {
    let guess = pulumi::seems_to_use_pulumi(lines);
    for is_pulumi in [guess, !guess] {
        let mut statements =
            skeleton::statements(lines, if is_pulumi { &Generated::Module } else { &Plain })?;
        if reading.is_early {
            early::simplify(&mut statements);
        } else if !is_pulumi {
            respelling::respell(&mut statements);
        }
        let top_level = branches::flatten(&statements);
        if pulumi::uses_pulumi(&top_level) == is_pulumi {
            return api(path, source, &statements, &top_level, reuse);
        }
    }
    None
}

/// `top_level` are the statements that count. `None` if they need the parser after all.
fn api(path: &str, source: &str, statements: &[Stmt], top_level: &[&Stmt], reuse: Reuse) -> Option<FileApi> {
    let mut reader = Reader { file: path.into(), api: FileApi::default() };
    imports::bind_names(top_level, &mut reader.api);
    pulumi::read_helpers(&mut reader.api, top_level);
    match pulumi::uses_pulumi(top_level) {
        true => pulumi::read(&mut reader, top_level, source, reuse)?,
        false => {
            reader.module(top_level)?;
            reader.alternatives(&branches::alternatives(statements, top_level));
            let mut pending =
                Pending { described: protobuf::symbols(&reader, top_level), ..Pending::default() };
            pending.before_stars = imports::before_stars(top_level);
            declarations::note_pending(top_level, "", &mut pending);
            reader.api.pending = Some(pending.into());
        }
    }
    let mut api = reader.api;
    imports::note_unlisted(&mut api);
    api.served = lazy::served(source, top_level).map(Box::new);
    if api.pending.is_some() && path.ends_with(".py") {
        api.type_only.exports =
            lazy::unserved(branches::only_for_checkers(statements), api.served.as_deref());
    }
    api.passes_on_imports = api.symbols.is_empty() || modules::is_package_file(path);
    Some(api)
}

/// The offsets of the statements that are not docstrings. `None` if the text is in doubt.
pub(crate) fn code_spans(source: &str) -> Option<Vec<Range<usize>>> {
    let code =
        lines::logical_lines(source)?.into_iter().filter(|line| lines::whole_string(line.text).is_none());
    Some(code.map(|line| line.span(source)).collect())
}

pub(super) fn assemble(
    mut files: BTreeMap<String, Box<FileApi>>,
    Description { entries, meets_early_snapshot, keeps_private, .. }: &Description,
    surface: &mut Surface,
) {
    // The first release knew of nothing that only running a module makes.
    let models_imports = !meets_early_snapshot;
    let wiring = Unattached::take(&mut files);
    let home = entries.first().map_or("", |(_, home)| home);
    let (mut by_module, mut plan) = modules::arrange(files, home, surface, models_imports);
    declarations::settle_pending(by_module.values_mut().map(Box::as_mut), models_imports);
    if !plan.is_generated {
        surface.bindings = bindings::list(&by_module, &plan);
        surface.extents = bindings::extents(&by_module, &plan);
        plan.all_modules.extend(keeps_private.then(|| modules::all(&by_module, home)).into_iter().flatten());
    }
    let wire_names: rustc_hash::FxHashMap<_, _> =
        by_module.values_mut().flat_map(|api| api.wire_names.drain()).collect();
    link::link(by_module, &plan, surface);
    pulumi::finish(surface, &wire_names);
    if surface.symbols.iter().any(|symbol| symbol.kind().is_ordinary() || symbol.is_whole_class()) {
        // `Generic[T]` gives a class its type parameters, and only then is dropped from its bases.
        declarations::bind_variables(surface);
        declarations::classify_by_bases(surface);
        if models_imports {
            declarations::keep_constructors(surface);
            declarations::imply_defaults(surface);
            declarations::inherit_annotations(surface);
        }
        declarations::bind_instances(surface);
        declarations::settle_members(surface);
    }
    private::publish_private_aliases(surface);
    if !meets_early_snapshot {
        wiring.attach(surface);
    }
    // This comes last, as it must know which classes are records.
    direction::infer_sides(surface, |_| None);
}
