//! Takes the modules of an ordinary package, and works out what importing them binds beyond their declarations: lazy
//! exports, and the names that import though no public symbol stands for them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::file_names::package_of;
use super::pieces::is_identifier;
use crate::link::file_api::{ABSOLUTE, FileApi, Target};
use crate::link::paths::{below, locate};
use crate::link::resolve::LinkPlan;
use crate::model::{
    ANY_NAME, Binding, Extent, Name, Promise, Type, ancestors, join, last_segment, parent_path,
};

pub(super) type Modules = BTreeMap<Name, Box<FileApi>>;

fn file_of<'m>(modules: &'m Modules, module: &str, plan: &LinkPlan) -> Option<(&'m Name, &'m FileApi)> {
    let found = modules.get_key_value(module).or_else(|| modules.get_key_value(&below(module, plan.entry)));
    found.map(|(path, api)| (path, &**api))
}

/// The module that a star import names, whether from the top or from its own place.
fn own_module<'m>(star: &'m Name, plan: &'m LinkPlan) -> &'m Name {
    star.strip_prefix(ABSOLUTE).and_then(|name| plan.own.get(name)).unwrap_or(star)
}

/// The modules of the package whose exports this one passes on whole.
fn starred<'m>(
    api: &'m FileApi,
    modules: &'m Modules,
    plan: &'m LinkPlan,
) -> impl Iterator<Item = &'m FileApi> {
    api.star_exports.iter().filter_map(|star| Some(file_of(modules, own_module(star, plan), plan)?.1))
}

/// A star import replaces what was imported before it. Generators use that to let a module override their classes.
pub(super) fn let_stars_rebind(modules: &mut Modules, plan: &LinkPlan) {
    let mut found = Vec::new();
    for (holder, api) in modules.iter() {
        let earlier = api.pending.iter().flat_map(|pending| &pending.before_stars);
        let earlier: FxHashMap<_, _> = earlier.map(|(name, next)| (name, *next)).collect();
        for (at, star) in api.star_imports.iter().enumerate().filter(|_| !earlier.is_empty()) {
            let module = own_module(star, plan);
            let given = file_of(modules, module, plan).into_iter().flat_map(|(_, other)| &other.exports);
            // A module that only imports the name may have it from this one.
            let replaced = given.filter(|(name, target)| {
                matches!(target, Target::Local(_)) && earlier.get(name).is_some_and(|next| *next <= at)
            });
            found.extend(replaced.map(|(name, _)| (holder.clone(), name.clone(), module.clone())));
        }
    }
    for (holder, name, module) in found {
        let Some(api) = modules.get_mut(&holder) else { continue };
        for names in [&mut api.scope, &mut api.exports, &mut api.unlisted] {
            let target = Target::Imported { module: module.clone(), name: name.clone() };
            names.entry(name.clone()).and_modify(|earlier| *earlier = target);
        }
    }
}

/// Binds each name in the table of a `__getattr__` to the module that has it. One that its module lacks is not served.
pub(super) fn follow_lazy_tables(modules: &mut Modules, plan: &LinkPlan) {
    let (mut found, mut lacking) = (Vec::new(), Vec::new());
    for (holder, api) in modules.iter() {
        let sources = api.served.iter().flat_map(|served| &served.sources);
        let mut counts: FxHashMap<_, usize> = FxHashMap::default();
        sources.clone().for_each(|(name, _)| *counts.entry(name).or_default() += 1);
        for (name, text) in
            sources.filter(|(name, _)| !api.positions.contains_key(name) && !api.unlisted.contains_key(name))
        {
            // An entry that says more than the module may give the name another.
            let is_plain = counts.get(name) == Some(&1) && !text.contains(':');
            let text = text.split(':').next().unwrap_or(text);
            let modules_named = |text: &str| {
                let within = text.trim_start_matches('.');
                let up = "../".repeat((text.len() - within.len()).saturating_sub(1));
                let relative = locate(holder, &(up + &within.replace('.', "/")));
                plan.own.get(text).cloned().into_iter().chain([relative])
            };
            let mut candidates =
                [text, parent_path(text)].into_iter().filter(|text| !text.is_empty()).flat_map(modules_named);
            let gives = |module: &Name| {
                file_of(modules, module, plan).is_some_and(|(path, other)| {
                    path != holder && (other.exports.contains_key(name) || other.unlisted.contains_key(name))
                })
            };
            // Any other text may name a module of another package, or no module at all.
            let is_sibling = text.strip_prefix('.').is_some_and(is_identifier) && last_segment(text) != name;
            let is_closed = |module: Name| {
                file_of(modules, &module, plan).map_or(is_sibling, |(path, other)| {
                    path != holder
                        && last_segment(text) != name
                        && package_of(path).is_none()
                        && other.star_imports.is_empty()
                        && other.linkage.names.as_ref().is_some_and(|names| !names.contains(name))
                })
            };
            match candidates.find(gives) {
                Some(module) => found.push((holder.clone(), name.clone(), module)),
                None if is_plain && modules_named(text).any(is_closed) => {
                    lacking.push((holder.clone(), name.clone()))
                }
                None => {}
            }
        }
    }
    for (holder, name) in lacking {
        let served = modules.get_mut(&holder).and_then(|api| api.served.as_mut());
        if let Some(served) = served.filter(|served| served.takes_attributes) {
            served.names.remove(&name);
            served.asked_for.remove(&name);
        }
    }
    for (holder, name, module) in found {
        let Some(api) = modules.get_mut(&holder) else { continue };
        let target = Target::Imported { module, name: name.clone() };
        match api.exports.get_mut(&name) {
            Some(listed @ Target::Alias(_)) => *listed = target,
            Some(_) => {}
            None => drop(api.unlisted.insert(name, target)),
        }
    }
}

/// The modules of the package that importing this loads, the innermost last.
fn loaded(target: &Target, plan: &LinkPlan) -> Vec<Name> {
    match target {
        Target::Module(module) => vec![module.clone()],
        Target::Imported { module, name } => vec![module.clone(), below(module, name)],
        Target::Absolute(path) => {
            ancestors(path).chain([path.as_str()]).filter_map(|name| plan.own.get(name).cloned()).collect()
        }
        Target::Local(_) | Target::Alias(_) => Vec::new(),
    }
}

/// Whether the target is the innermost module that it loads, and not a name in that.
fn is_module(target: &Target, innermost: &Name, modules: &Modules, plan: &LinkPlan) -> bool {
    let is_whole =
        if let Target::Absolute(path) = target { plan.own.get(path) == Some(innermost) } else { true };
    is_whole && file_of(modules, innermost, plan).is_some()
}

/// As in `try: from ._speedups import fire`, where the module is compiled or may be missing.
fn has_fallback(api: &FileApi, name: &Name, target: &Target, modules: &Modules, plan: &LinkPlan) -> bool {
    let lacks_source = match target {
        Target::Imported { module, .. } => file_of(modules, module, plan).is_none(),
        Target::Absolute(path) => {
            !loaded(target, plan).is_empty() && !plan.own.contains_key(parent_path(path))
        }
        Target::Module(_) | Target::Local(_) | Target::Alias(_) => false,
    };
    lacks_source && api.linkage.names.iter().flatten().filter(|bound| *bound == name).count() > 1
}

/// Where the public names are bound that are not sure to be everywhere.
pub(super) fn extents(modules: &Modules, plan: &LinkPlan) -> BTreeMap<Name, Extent> {
    let mut extents = BTreeMap::new();
    for (prefix, module) in &plan.roots {
        let Some((_, api)) = file_of(modules, module, plan) else { continue };
        for giver in starred(api, modules, plan).chain([api]) {
            let is_given = |name: &Name| {
                giver.exports.contains_key(name)
                    && (giver.file == api.file || !api.exports.contains_key(name))
            };
            let given = giver.linkage.extents.iter().filter(|(name, _)| is_given(name));
            extents.extend(given.map(|(name, extent)| (join(prefix, name), *extent)));
        }
        let is_open = api.linkage.names.is_none() || !api.star_imports.is_empty();
        extents.extend(is_open.then(|| (join(prefix, ANY_NAME), Extent::UNKNOWN)));
    }
    extents
}

/// What the star imports of a package bind, beyond the symbols that they pass on.
fn bind_starred(
    bindings: &mut BTreeMap<Name, Binding>,
    prefix: &str,
    api: &FileApi,
    modules: &Modules,
    plan: &LinkPlan,
) {
    for giver in starred(api, modules, plan) {
        let compiled =
            giver.exports.iter().filter(|(name, target)| has_fallback(giver, name, target, modules, plan));
        let binding = Binding { promise: Promise::Compiled, place: Some((api.file.clone(), 1)) };
        bindings.extend(compiled.map(|(name, _)| (join(prefix, name), binding.clone())));
        // A star import also passes on what its module imports from the rest of the package.
        let imported = giver.unlisted.iter().filter(|(name, target)| {
            !(giver.lists_exports || name.starts_with('_') || giver.type_only.exports.contains(*name))
                && loaded(target, plan).last().is_some_and(|last| !is_module(target, last, modules, plan))
        });
        for (name, _) in imported.filter(|(name, _)| !api.exports.contains_key(*name)) {
            let binding = Binding { promise: Promise::Unlisted, place: Some((api.file.clone(), 1)) };
            bindings.entry(join(prefix, name)).or_insert(binding);
        }
    }
}

pub(super) fn list(modules: &Modules, plan: &LinkPlan) -> BTreeMap<Name, Binding> {
    let public_names: FxHashMap<_, _> = plan.roots.iter().map(|(name, module)| (module, name)).collect();
    let public_name = |module: &Name| public_names.get(file_of(modules, module, plan)?.0).copied();
    let mut bindings = BTreeMap::new();
    // Once anything has imported a submodule, it is an attribute of its package.
    for api in modules.values() {
        let imported =
            api.exports.values().chain(api.unlisted.values()).flat_map(|target| loaded(target, plan));
        for module in
            imported.chain(api.star_imports.iter().cloned()).filter_map(|module| public_name(&module))
        {
            let steps = ancestors(module).chain([module.as_str()]);
            bindings.extend(steps.map(|step| (Name::from(step), Binding::default())));
        }
    }
    for (prefix, module) in &plan.roots {
        let Some((_, api)) = file_of(modules, module, plan) else { continue };
        // A module that declares nothing and may bind any name stands in for another.
        let is_one_module = |target: &Target| {
            api.exports.len() == 1
                && loaded(target, plan).last().is_some_and(|last| file_of(modules, last, plan).is_some())
        };
        let is_shim =
            api.symbols.is_empty() && api.exports.values().all(is_one_module) && api.linkage.names.is_none();
        let is_open =
            api.served.as_ref().map_or(is_shim && api.fault.is_none(), |served| served.names.is_empty());
        for name in
            api.served.iter().flat_map(|served| &served.asked_for).filter(|name| !name.starts_with('_'))
        {
            let is_bound =
                api.exports.contains_key(name) || file_of(modules, &below(module, name), plan).is_some();
            let binding = Binding { promise: Promise::Unlisted, place: Some((api.file.clone(), 1)) };
            bindings.extend((!is_bound).then(|| (join(prefix, name), binding)));
        }
        bindings.extend(is_open.then(|| (join(prefix, ANY_NAME), Binding::default())));
        for name in api
            .linkage
            .made_modules
            .iter()
            .filter(|name| file_of(modules, &below(module, name), plan).is_none())
        {
            bindings.insert(join(&join(prefix, name), ANY_NAME), Binding::default());
        }
        for (name, binding) in &api.unstubbed {
            bindings.entry(join(prefix, name)).or_insert_with(|| binding.clone());
        }
        if package_of(module).is_some() {
            bind_starred(&mut bindings, prefix, api, modules, plan);
        }
        let exported = api.exports.iter().map(|(name, target)| (name, target, true));
        for (name, target, is_exported) in
            exported.chain(api.unlisted.iter().map(|(name, target)| (name, target, false)))
        {
            let (path, declared) = (join(prefix, name), api.find(name));
            let module = loaded(target, plan).pop().filter(|last| is_module(target, last, modules, plan));
            let promise = match module {
                _ if name == "__version__" && !is_exported => Promise::Unlisted,
                _ if name.starts_with('_') => continue,
                Some(module) if public_name(&module) == Some(&path) => Promise::Submodule,
                Some(_) if is_exported && api.lists_exports => Promise::Listed,
                Some(_) if is_exported => Promise::Unlisted,
                None if is_exported && has_fallback(api, name, target, modules, plan) => Promise::Compiled,
                None if is_exported => continue,
                None if declared.is_some_and(|own| !matches!(own.value(), Some(Type::Variable(_)))) => {
                    Promise::Unlisted
                }
                _ if api.type_only.exports.contains(name) => continue,
                _ => Promise::None,
            };
            let line = declared.map_or(1, |symbol| symbol.location.line);
            let place = (promise != Promise::None).then(|| (api.file.clone(), line));
            if promise != Promise::None
                || !api.served.as_ref().is_some_and(|served| served.asked_for.contains(name))
            {
                bindings.insert(path, Binding { promise, place });
            }
        }
    }
    bindings
}
