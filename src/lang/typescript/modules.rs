//! Takes the files of a package and its entry points, and gives the plan for linking: which modules programs can import,
//! and under which names. On the way it merges what files declare for each other, as in `declare module` blocks.

use std::collections::{BTreeMap, BTreeSet};

use super::merging::augment;
use super::paths::module_of;
use super::rules::RULES;
use crate::lang::frontend::Description;
use crate::link::file_api::FileApi;
use crate::link::paths::{below, locate};
use crate::link::resolve::LinkPlan;
use crate::link::stand_in_for_root;
use crate::model::{Name, Symbol, deep_path};

const ENTRY: &str = RULES.modules.entry;
/// The specifier of a `declare global` block, and the prefix of its names in a package that is a module.
pub(super) const GLOBAL: &str = "global";

/// What a package adds to another is named after that one, between these.
const QUOTE: char = '"';

pub(super) fn is_of_other_package(symbol: &Symbol) -> bool {
    symbol.name.starts_with(QUOTE)
}

type Modules = BTreeMap<Name, Box<FileApi>>;
/// The module that each subpath of the package leads to. The main entry point has the empty subpath.
type Subpaths = BTreeMap<String, Name>;

/// A `declare module` or `declare global` block.
struct Block {
    /// The module of the file in which it stands.
    holder: Name,
    /// Whether it declares a module, and does not only add to one.
    is_ambient: bool,
    specifier: Name,
    added: FileApi,
}

/// The files must be anchored.
pub(super) fn arrange(by_module: &mut Modules, description: &Description) -> LinkPlan {
    let Description { entries, package, own_modules, reached, .. } = description;
    let is_early = description.meets_early_snapshot;
    let is_generated = by_module.values().any(|api| api.is_generated());
    let mut plan = LinkPlan { entry: ENTRY, is_generated, is_early, ..LinkPlan::default() };
    let mut subpaths = subpaths(by_module, entries);
    let referenced = referenced(by_module, subpaths.values());
    let globals = global_scope(by_module, &referenced, &mut subpaths, is_early);
    merge_scripts(by_module, &referenced, globals.as_ref());
    plan.globals = globals;
    let mut blocks = take_blocks(by_module, &referenced);
    // A compiler never sees a file that no entry point leads to, such as a test that was shipped.
    if let Some(reached) = reached.as_ref().filter(|_| !blocks.is_empty()) {
        let reached: BTreeSet<_> = reached.iter().map(|file| module_of(file)).collect();
        blocks.retain(|block| reached.contains(&block.holder));
    }
    plan.own.extend(own_modules.iter().map(|(specifier, file)| (specifier.clone(), module_of(file))));
    // Without a manifest, a package that declares just one module is called after that.
    let ambient: BTreeSet<_> = blocks
        .iter()
        .filter(|block| block.is_ambient && block.specifier != GLOBAL)
        .map(|block| &block.specifier)
        .collect();
    let name = package
        .imported_as()
        .or_else(|| ambient.first().filter(|_| ambient.len() == 1).map(|name| name.to_string()));
    // A block may add a subpath, so the roots are only known after this.
    merge_blocks(by_module, blocks, name.as_deref(), &referenced, &mut subpaths, &mut plan);
    plan.added_globals = subpaths.get(GLOBAL).filter(|_| !is_early).cloned();
    for (subpath, module) in subpaths {
        plan.own.extend(
            name.as_deref().map(|name| (below(name, &subpath).trim_end_matches('/').into(), module.clone())),
        );
        plan.roots.push((subpath.replace('/', ".").into(), module));
    }
    if description.keeps_private && !is_generated {
        plan.all_modules = by_module.keys().map(|module| (deep_path(module), module.clone())).collect();
    }
    plan.also_read = referenced.into_iter().collect();
    plan
}

fn subpaths(by_module: &mut Modules, entries: &[(String, String)]) -> Subpaths {
    let mut subpaths: Subpaths =
        entries.iter().map(|(subpath, file)| (subpath.clone(), module_of(file))).collect();
    let only = by_module.keys().next().filter(|_| by_module.len() == 1).cloned();
    if let Some(only) = only.filter(|_| subpaths.is_empty()) {
        subpaths.insert(String::new(), only);
    } else if subpaths.get("").is_some_and(|main| main == ENTRY) || subpaths.is_empty() {
        stand_in_for_root(by_module, "", ENTRY);
        subpaths.insert(String::new(), ENTRY.into());
    }
    subpaths
}

fn take_blocks(by_module: &mut Modules, referenced: &BTreeSet<Name>) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (module, api) in by_module.iter_mut() {
        let is_ambient = api.is_script && referenced.contains(module);
        blocks.extend(api.augmentations.drain(..).map(|(specifier, added)| Block {
            holder: module.clone(),
            is_ambient,
            specifier,
            added,
        }));
    }
    blocks
}

/// Merges each block into the module that it names, if that belongs to the package of this `name`.
fn merge_blocks(
    by_module: &mut Modules,
    blocks: Vec<Block>,
    name: Option<&str>,
    referenced: &BTreeSet<Name>,
    subpaths: &mut Subpaths,
    plan: &mut LinkPlan,
) {
    let mut augmented = BTreeSet::new();
    // Other files may be copies for another compiler or module system.
    let main_folder = subpaths.get("").map(|main| locate(main, "")).unwrap_or_default();
    let is_beside_main = |module: &Name| referenced.contains(module) || locate(module, "") == main_folder;
    for Block { holder, is_ambient, specifier, mut added } in blocks {
        let own = name
            .and_then(|name| specifier.strip_prefix(name))
            .filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let subpath = own.map_or(&*specifier, |rest| rest.trim_start_matches('/'));
        let target = if specifier.starts_with('.') {
            let module = locate(&holder, &module_of(&specifier));
            [module.clone(), below(&module, ENTRY)].into_iter().find(|module| by_module.contains_key(module))
        } else if specifier == GLOBAL && plan.globals.is_some() {
            plan.globals.clone().filter(|_| {
                referenced.contains(&holder) || (subpaths.contains_key(GLOBAL) && is_beside_main(&holder))
            })
        } else if (is_ambient && !specifier.contains('*'))
            || (specifier == GLOBAL && !plan.is_generated && is_beside_main(&holder))
        {
            // Several subpaths may name the main script for their types, and each has its own block in it.
            // The first release gave each of them all the blocks.
            if !plan.is_early && !subpath.is_empty() && subpaths.get(subpath) == plan.globals.as_ref() {
                subpaths.remove(subpath);
            }
            let module =
                subpaths.entry(subpath.to_owned()).or_insert_with(|| format!("({specifier})").into());
            by_module
                .entry(module.clone())
                .or_insert_with(|| Box::new(FileApi { file: added.file.clone(), ..FileApi::default() }));
            plan.own.insert(specifier.clone(), module.clone());
            Some(module.clone())
        } else if own.is_none() && specifier != GLOBAL && !specifier.contains('*') && !plan.is_generated {
            let module = subpaths
                .entry(format!("{QUOTE}{specifier}{QUOTE}"))
                .or_insert_with(|| format!("({specifier})").into());
            by_module
                .entry(module.clone())
                .or_insert_with(|| Box::new(FileApi { file: added.file.clone(), ..FileApi::default() }));
            Some(module.clone())
        } else {
            subpaths
                .get(subpath)
                .filter(|_| own.is_some() && by_module.get(&holder).is_some_and(|api| !api.is_script))
                .cloned()
        };
        if let Some(api) = target.as_ref().and_then(|target| by_module.get_mut(target)) {
            added.anchor(&holder);
            augment(api, added, &holder);
            augmented.extend(target);
        }
    }
    for module in augmented.iter().chain(&plan.globals) {
        by_module
            .get_mut(module)
            .into_iter()
            .flat_map(|api| api.symbols.iter_mut())
            .for_each(Symbol::sort_members);
    }
}

/// The entry points, and the files that `/// <reference path>` leads to from them.
fn referenced<'a>(by_module: &Modules, entries: impl Iterator<Item = &'a Name>) -> BTreeSet<Name> {
    let (mut found, mut pending) = (BTreeSet::new(), entries.cloned().collect::<Vec<_>>());
    while let Some(module) = pending.pop() {
        if let Some(api) = by_module.get(&module)
            && found.insert(module)
        {
            pending.extend(api.references.iter().cloned());
        }
    }
    found
}

/// The module for the names that scripts declare: the main file if that is a script, or else one of their own. The first
/// release read scripts only beside a main one.
fn global_scope(
    by_module: &mut Modules,
    referenced: &BTreeSet<Name>,
    subpaths: &mut Subpaths,
    is_early: bool,
) -> Option<Name> {
    let main = subpaths.get("")?.clone();
    if by_module.get(&main)?.is_script {
        return Some(main);
    }
    let mut scripts =
        referenced.iter().filter(|module| !is_early && !subpaths.values().any(|entry| entry == *module));
    let file = scripts
        .find_map(|module| by_module.get(module).filter(|api| api.is_script && !api.symbols.is_empty()))?
        .file
        .clone();
    let module = Name::from(format!("({GLOBAL})"));
    by_module.insert(module.clone(), Box::new(FileApi { file, ..FileApi::default() }));
    subpaths.insert(GLOBAL.to_owned(), module.clone());
    Some(module)
}

/// The scripts that the entry points refer to share one global scope.
fn merge_scripts(by_module: &mut Modules, referenced: &BTreeSet<Name>, main: Option<&Name>) {
    let Some(main) = main else { return };
    for module in referenced.iter().filter(|module| *module != main) {
        let script = by_module.get(module).filter(|api| api.is_script && !api.symbols.is_empty());
        if let Some(script) =
            script.map(|script| FileApi { augmentations: Default::default(), ..FileApi::clone(script) })
            && let Some(api) = by_module.get_mut(main)
        {
            augment(api, script, module);
        }
    }
}
