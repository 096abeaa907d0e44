//! Takes the text of each file of a package, and gives the package's surface.
//!
//! `read` turns one file into its declarations. `assemble` joins them, once all are read.

use std::collections::BTreeMap;

use super::lines::code_lines;
use super::paths::{is_declarations, is_script, module_of};
use super::{constants, dialect, http, linkage, modules, parser, pulumi};
use crate::lang::frontend::Description;
use crate::lang::http::Unattached;
use crate::lang::parsing::{Parsing, Reading, Unparsed};
use crate::lang::sharing::Reuse;
use crate::link::file_api::FileApi;
use crate::link::{self, direction, private};
use crate::model::{EntryFile, Name, Side, Surface, deep_path};

pub(super) fn read(path: &str, source: &str, reading: Reading, reuse: Reuse) -> Result<FileApi, Unparsed> {
    let is_wired = !is_declarations(path) && http::may_be_wired(source);
    let whole = is_wired.then(|| parser::parse(path, source).ok()).flatten();
    let wiring = whole.as_ref().map(|file| http::read(file, source));
    if !is_script(path) {
        return Ok(FileApi { wiring, ..dialect::read_declarations(path, source, reading, reuse)? });
    }
    let lines = (reading.parsing == Parsing::Skeleton).then(|| code_lines(source)).flatten();
    let linkage = match &whole {
        Some(file) => linkage::of_file(file),
        None => linkage::of_script(path, source, lines.as_deref())?,
    };
    Ok(FileApi { linkage: linkage.shared(), wiring, ..pulumi::read_script(path, source, lines.as_deref())? })
}

pub(super) fn assemble(
    mut files: BTreeMap<String, Box<FileApi>>,
    description: &Description,
    surface: &mut Surface,
) {
    let wiring = Unattached::take(&mut files);
    // This comes before the files are sorted, or config that was read on a guess would make its package seem generated.
    dialect::check_guesses(&mut files, surface.is_partial, description.meets_early_snapshot);
    let (mut by_module, mut scripts) = (BTreeMap::new(), BTreeMap::new());
    let is_generated = files.values().any(|api| api.is_generated());
    for (path, api) in files {
        let module = module_of(&path);
        // `x.d.ts` sorts before `x.ts`, which says more of generated code and less of any other.
        if is_script(&path) {
            scripts.insert(module, api);
        } else if is_generated || !by_module.contains_key(&module) {
            by_module.insert(module, api);
        }
    }
    for (module, api) in &mut by_module {
        api.anchor(module);
        pulumi::add_behaviours(api, scripts.remove(module).filter(|_| is_generated));
    }
    // This asks anew whether the package is generated, as behaviours may have shown a function to be hand-written.
    let plan = modules::arrange(&mut by_module, description);
    let entry_file = |(subpath, module): &(Name, Name)| {
        let is_es_module = description.es_modules.contains(&subpath.replace('.', "/"));
        (subpath.clone(), EntryFile { path: deep_path(module), is_es_module })
    };
    surface.entry_files =
        plan.roots.iter().filter(|_| !plan.all_modules.is_empty()).map(entry_file).collect();
    link::link(by_module, &plan, surface);
    constants::move_literals(surface);
    if !plan.is_generated {
        private::publish_private_aliases(surface);
    }
    wiring.attach(surface);
    // Sides spread along references, which only linking has resolved.
    pulumi::mark_nested_types(surface, plan.is_generated);
    // Programs read what a package adds to the types of another.
    direction::infer_sides(surface, |symbol| {
        pulumi::apparent_side(symbol).or(modules::is_of_other_package(symbol).then_some(Side::Output))
    });
    pulumi::finish_types(surface, plan.is_generated);
}
