//! Takes a surface that imports packages which it does not name, and drops the flaws of those that its dependencies bring.

use std::collections::BTreeSet;

use crate::lang::{self, FILE_KINDS};
use crate::load::Loader;
use crate::model::{Flaw, FlawKind, Surface};
use crate::source::{DependencySearch, Unbrought};

/// Gives the reason why those that are left may be brought all the same, if there is one.
pub(super) fn drop_what_is_brought(surface: &mut Surface, loader: &Loader) -> Option<String> {
    let optional = &surface.installed.as_ref()?.optional;
    surface
        .flaws
        .retain(|flaw| flaw.kind != FlawKind::UndeclaredAside || !optional.contains(flaw.name.as_str()));
    let named = |kind| -> BTreeSet<_> {
        surface.flaws.iter().filter(|flaw| flaw.kind == kind).map(|flaw| flaw.name.clone()).collect()
    };
    let search = DependencySearch {
        registries: &loader.registries,
        index: lang::frontend(surface.package.language)?.index(),
        kinds: FILE_KINDS,
        limits: loader.options.limits,
    };
    let Unbrought { names, doubt } =
        search.run(surface, &named(FlawKind::Undeclared), named(FlawKind::UndeclaredAside));
    let is_undeclared = |flaw: &Flaw| matches!(flaw.kind, FlawKind::Undeclared | FlawKind::UndeclaredAside);
    surface.flaws.retain(|flaw| !is_undeclared(flaw) || names.contains(&flaw.name));
    doubt
}
