//! Takes two surfaces of which one may be an early snapshot, and says which changes only come from how that was read.
//!
//! The first release followed fewer of the paths that a manifest does not name, and called some modules by the ending of
//! their declarations.

use std::collections::BTreeSet;

use super::loading::module;
use crate::compare::change::Subject;
use crate::model::{Both, Kind, Name, Surface, Symbol, Ways, ancestors, parent_path};

/// How the ending of declarations starts, as in `.d.ts`.
const DECLARATIONS: &str = ".d.";

#[derive(Default)]
pub(in crate::compare) struct Unrecorded {
    modules: BTreeSet<Name>,
}

/// What either reader may call the module of an import.
fn names_of(import: &str) -> [Name; 3] {
    let dotted = import.replace('/', ".");
    let bare = dotted.rsplit_once(DECLARATIONS).map_or(parent_path(&dotted), |(bare, _)| bare);
    let has_ending = import.rsplit('/').next().is_some_and(|file| file.contains('.'));
    [module(import), if has_ending { bare } else { &dotted }.into(), dotted.as_str().into()]
}

impl Unrecorded {
    pub fn of(surfaces: Both<&Surface>) -> Self {
        let (early, other) =
            if surfaces.old.is_early { (surfaces.old, surfaces.new) } else { (surfaces.new, surfaces.old) };
        let Some(installed) = other.installed.as_ref().filter(|_| early.is_early && !other.is_generated())
        else {
            return Self::default();
        };
        let [stored, read] = [early, other].map(|surface| {
            let names = surface.symbols.iter().filter(|symbol| symbol.is_public()).flat_map(Symbol::names);
            let is_alike =
                |outer: &str, name: &str| outer.contains(DECLARATIONS) == name.contains(DECLARATIONS);
            names
                .flat_map(|name| ancestors(name).filter(move |outer| is_alike(outer, name)))
                .collect::<BTreeSet<_>>()
        });
        let is_in_one = |module: &Name| match stored.contains(&**module) {
            true => module.contains(DECLARATIONS) && !read.contains(&**module),
            false => read.contains(&**module),
        };
        let unnamed = installed.imports.iter().filter(|(_, ways)| ways.intersects(Ways::FOLDER | Ways::DEEP));
        Self { modules: unnamed.flat_map(|(import, _)| names_of(import)).filter(is_in_one).collect() }
    }

    pub fn covers(&self, subject: &Subject) -> bool {
        subject.symbol.as_deref().is_some_and(|symbol| {
            let leads_to_one =
                || self.modules.iter().any(|module| ancestors(module).any(|outer| outer == symbol));
            ancestors(symbol).chain([symbol]).any(|outer| self.modules.contains(outer))
                || (subject.kind == Kind::Module && leads_to_one())
        })
    }
}
