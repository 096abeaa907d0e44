//! Takes a surface that imports packages which it does not name, and gives what its dependencies bring of them.

use std::collections::BTreeSet;

use crate::lang::{self, FILE_KINDS};
use crate::load::Loader;
use crate::model::{FlawKind, Surface};
use crate::source::{DependencySearch, Providers};

/// The index is asked only for an import that would be an error.
pub(super) fn providers(surface: &Surface, loader: &Loader) -> Providers {
    let Some(frontend) = lang::frontend(surface.package.language) else { return Providers::default() };
    let named = |kind| -> BTreeSet<_> {
        surface.flaws.iter().filter(|flaw| flaw.kind == kind).map(|flaw| flaw.name.clone()).collect()
    };
    let search = DependencySearch {
        registries: &loader.registries,
        index: frontend.index(),
        kinds: FILE_KINDS,
        limits: loader.options.limits,
    };
    search.run(surface, &named(FlawKind::Undeclared), named(FlawKind::UndeclaredAside))
}

/// Drops the flaws of imports that turn out to be declared, under another name or as optional.
pub(super) fn drop_declared(surface: &mut Surface, providers: &Providers) {
    let Surface { flaws, package, installed, .. } = surface;
    let is_dependency =
        |name: &String| package.dependencies.as_ref().is_some_and(|all| all.contains_key(name));
    flaws.retain(|flaw| {
        let is_provided = providers.found.get(&flaw.name).is_some_and(is_dependency);
        let is_optional = installed.as_ref().is_some_and(|all| all.optional.contains(flaw.name.as_str()));
        match flaw.kind {
            FlawKind::Undeclared => !is_provided,
            FlawKind::UndeclaredAside => !is_provided && !is_optional,
            _ => true,
        }
    });
}
