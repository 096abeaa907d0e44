//! Takes the files of a package, and gives the plan for linking: which are modules, which of those are public, and what
//! their imports pass on.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file_names::{is_stray, package_of};
use super::pieces::is_identifier;
use super::rules::RULES;
use super::{bindings, standard_library, stubs};
use crate::link::file_api::{ABSOLUTE, FileApi, Target};
use crate::link::paths::below;
use crate::link::resolve::LinkPlan;
use crate::link::stand_in_for_root;
use crate::model::{Name, Surface, ancestors, head_and_rest, join, last_segment, parent_path};

const ENTRY: &str = RULES.modules.entry;

fn is_within(module: &str, folder: &str) -> bool {
    folder.is_empty()
        || module.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The anchored files by module. `home` is the folder of the main package, if the root is above it. With
/// `models_imports`, they also have what only running them makes.
pub(super) fn arrange(
    files: BTreeMap<String, Box<FileApi>>,
    home: &str,
    surface: &Surface,
    models_imports: bool,
) -> (BTreeMap<Name, Box<FileApi>>, LinkPlan) {
    let is_generated = files.values().any(|api| api.is_generated());
    let (mut by_module, mut described) = (bindings::Modules::new(), FxHashSet::default());
    // Stubs come last, as they stand before the package that they describe.
    let (stubs, code): (Vec<_>, Vec<_>) = files.into_iter().partition(|(path, _)| path.contains("-stubs/"));
    for (path, mut api) in code.into_iter().chain(stubs) {
        let module = Name::from(
            path.rsplit_once('.').map_or(&*path, |(module, _)| module).replacen("-stubs/", "/", 1),
        );
        api.anchor(&module);
        // `x.py` sorts before `x.pyi`. A generated stub has other names than the code, and a descriptor says more than one.
        match by_module.get(&module) {
            Some(_) if is_generated || described.contains(&module) => continue,
            // The first release read a package of stubs only where it stood alone.
            Some(_) if !models_imports && path.contains("-stubs/") => continue,
            Some(code) if models_imports => stubs::hold_against_code(&mut api, code),
            _ => {}
        }
        if models_imports && declare_described(&mut api) {
            described.insert(module.clone());
        }
        // The first release took a `__getattr__` to serve all that its module lists.
        if let Some(served) = api.served.as_mut().filter(|_| !models_imports) {
            served.names.extend(api.exports.keys().cloned());
        }
        by_module.insert(module, api);
    }
    let packages: Vec<_> = by_module.keys().filter_map(|module| package_of(module)).map(Name::from).collect();
    packages.iter().for_each(|shadowed| drop(by_module.remove(shadowed)));
    let mut plan = LinkPlan { entry: ENTRY, home: home.into(), is_generated, ..LinkPlan::default() };
    let is_root_a_package = home.is_empty() && by_module.contains_key(ENTRY);
    let import_name = surface
        .package
        .import_name
        .clone()
        .map(Name::from)
        .or_else(|| is_root_a_package.then(|| own_name(&by_module)).flatten());
    if is_generated {
        plan.own.extend(import_name.map(|name| (name, home.into())));
    } else {
        plan.own = own_modules(&by_module, &import_name.filter(|_| home.is_empty()).unwrap_or_default());
    }
    if models_imports && !is_generated {
        bindings::let_stars_rebind(&mut by_module, &plan);
        bindings::follow_lazy_tables(&mut by_module, &plan);
        plan.foreign_stars = foreign_stars(&by_module, &plan);
    }
    by_module.iter_mut().for_each(|(module, api)| pass_on_imports(module, api, &plan));
    if is_generated || surface.is_partial {
        stand_in_for_root(&mut by_module, home, ENTRY);
        plan.roots.push((Name::default(), home.into()));
    } else {
        plan.roots = by_module
            .keys()
            .filter_map(|module| Some((public_name(module, home, models_imports)?, module.clone())))
            .collect();
    }
    (by_module, plan)
}

/// False if the module has no protobuf descriptor.
fn declare_described(api: &mut FileApi) -> bool {
    let described =
        api.pending.as_mut().map(|pending| std::mem::take(&mut pending.described)).unwrap_or_default();
    let has_any = !described.is_empty();
    for mut symbol in described {
        if !symbol.name.contains('.') {
            api.bind(&symbol.name, Target::Local(symbol.name.clone()), true);
        }
        symbol.location.file = api.file.clone();
        symbol.sort_members();
        api.declare(symbol);
    }
    has_any
}

/// The other packages whose names a module passes on whole. Those of the standard library are for its own use.
fn foreign_stars(by_module: &bindings::Modules, plan: &LinkPlan) -> FxHashSet<Name> {
    let passing =
        by_module.iter().filter(|(module, api)| package_of(module).is_some() || api.symbols.is_empty());
    let stars = passing.flat_map(|(_, api)| &api.star_imports).filter_map(|star| star.strip_prefix(ABSOLUTE));
    let is_own = |module: &str| ancestors(module).chain([module]).any(|outer| plan.own.contains_key(outer));
    stars
        .filter(|module| !standard_library::has(head_and_rest(module).0) && !is_own(module))
        .map(Name::from)
        .collect()
}

fn below_home<'m>(module: &'m str, home: &str) -> &'m str {
    let path = package_of(module).unwrap_or(module);
    if is_within(path, home) { path[home.len()..].trim_start_matches('/') } else { path }
}

/// Each module, after what a program writes after the package's name to import it.
pub(super) fn all(by_module: &bindings::Modules, home: &str) -> Vec<(Name, Name)> {
    by_module
        .keys()
        .map(|module| (below_home(module, home).replace('/', ".").into(), module.clone()))
        .collect()
}

/// That name, if programs are meant to import the module.
fn public_name(module: &str, home: &str, models_imports: bool) -> Option<Name> {
    let path = below_home(module, home);
    let name = Name::from(path.replace('/', "."));
    // The first release also took test files, and files that no import can name.
    let is_public =
        if models_imports { is_meant_for_programs(&name) } else { !name.split('.').any(is_kept_aside) };
    let is_stray = !is_within(module, home) && is_stray(head_and_rest(&name).0);
    (is_public && !is_stray && !path.contains(['-', '.', ' '])).then_some(name)
}

fn is_kept_aside(step: &str) -> bool {
    step.starts_with('_') || matches!(step, "tests" | "conftest")
}

/// Takes the dotted name of a module within its package.
pub(super) fn is_meant_for_programs(module: &str) -> bool {
    // A package called `test` may also hold helpers for the tests of programs.
    let is_test = last_segment(parent_path(module)) == "test" && last_segment(module).starts_with("test_");
    module.split_terminator('.').all(|step| is_identifier(step) && !is_kept_aside(step)) && !is_test
}

/// Each module by its dotted name. A namespace is not among them, as other packages share it.
fn own_modules(by_module: &BTreeMap<Name, Box<FileApi>>, prefix: &str) -> FxHashMap<Name, Name> {
    let paths = by_module.keys().map(|module| package_of(module).unwrap_or(module));
    paths
        .map(|path| (join(prefix, &path.replace('/', ".")), path.into()))
        .filter(|(name, _)| !name.is_empty())
        .collect()
}

/// For a package in a folder that may be called anything, the name by which it most often imports its own modules.
fn own_name(by_module: &BTreeMap<Name, Box<FileApi>>) -> Option<Name> {
    let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
    let targets = by_module
        .values()
        .flat_map(|api| api.scope.values().chain(api.exports.values()).chain(api.unlisted.values()));
    for (head, rest) in
        targets.filter_map(
            |target| if let Target::Absolute(path) = target { Some(head_and_rest(path)) } else { None },
        )
    {
        let is_module = |module: &str| {
            [module.into(), below(module, ENTRY)].iter().any(|path: &Name| by_module.contains_key(path))
        };
        if ancestors(rest).next().is_some_and(is_module) {
            *votes.entry(head).or_default() += 1;
        }
    }
    votes.into_iter().max_by_key(|(_, count)| *count).map(|(name, _)| name.into())
}

/// An `__init__.py` passes on what it imports from within its package, and a module that declares nothing
/// what it imports from anywhere in the project. Other imports are for the module's own use.
fn pass_on_imports(module: &str, api: &mut FileApi, plan: &LinkPlan) {
    let package = package_of(module);
    if plan.is_generated && package.is_some() {
        // The oldest SDKs list their submodules in `__all__`, beside star imports of everything else.
        api.star_exports.clone_from(&api.star_imports);
    } else if api.lists_exports || (package.is_none() && (plan.is_generated || !api.symbols.is_empty())) {
        return;
    }
    let from_anywhere = plan.is_generated || api.symbols.is_empty() || package == Some(&plan.home);
    let is_passed_on = |name: &Name, target: &mut Target| {
        let source = match &*target {
            Target::Module(module) | Target::Imported { module, .. } => Some(module),
            Target::Absolute(path) => ancestors(path).rev().find_map(|module| plan.own.get(module)),
            Target::Local(_) | Target::Alias(_) => None,
        };
        !name.starts_with('_')
            && !api.type_only.exports.contains(name)
            && source.is_some_and(|source| {
                from_anywhere || package.is_some_and(|package| is_within(source, package))
            })
    };
    api.exports.extend(api.unlisted.extract_if(is_passed_on));
}

pub(super) fn is_package_file(path: &str) -> bool {
    path.strip_suffix(".py").is_some_and(|module| module.ends_with(ENTRY))
}
