//! What one file declares, imports and exports, before other files are known.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::behaviour::Behaviour;
use crate::model::{Name, Spelling, Symbol};

/// The export name of a symbol that stands for its whole module, as the provider's config does.
pub(super) const THE_MODULE: &str = "";

/// What a name in a file refers to. Modules are paths from the file's folder, such as `../types/input`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Local(Name),
    Module(Name),
    Imported {
        module: Name,
        name: Name,
    },
    /// A dotted path that starts with a package's name.
    Absolute(Name),
}

#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub file: String,
    pub reason: String,
    pub digest: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Unit {
    /// Named as within the file: `Widget`, `Widget.get`, `compute.WidgetSpec`.
    pub(super) symbols: Vec<Symbol>,
    pub(super) positions: FxHashMap<Name, usize>,
    /// The names that code in the file can use.
    pub(super) scope: FxHashMap<Name, Target>,
    pub(super) exports: BTreeMap<Name, Target>,
    /// Modules whose exports are all in scope. A later one shadows an earlier one.
    pub(super) star_imports: Vec<Name>,
    pub(super) star_exports: Vec<Name>,
    /// Symbols that the file adds to another module.
    pub(super) augmentations: Vec<(Name, Vec<Symbol>)>,
    /// What the code of each declaration does. `None` for a file of declarations alone.
    pub(super) behaviours: Option<FxHashMap<Name, Behaviour>>,
    /// From names in code to wire names, in SDKs that keep them in one table.
    pub(super) wire_names: FxHashMap<Name, Name>,
    pub(super) spellings: BTreeSet<Spelling>,
    pub(super) fault: Option<Fault>,
}

impl Unit {
    /// Adds a symbol, in place of an earlier one of its name.
    pub(super) fn declare(&mut self, symbol: Symbol) {
        match self.find_mut(&symbol.name) {
            Some(earlier) => *earlier = symbol,
            None => {
                self.positions.insert(symbol.name.clone(), self.symbols.len());
                self.symbols.push(symbol);
            }
        }
    }

    pub(super) fn reserve(&mut self, symbols: usize) {
        self.symbols.reserve(symbols);
        self.positions.reserve(symbols);
    }

    /// Puts members in order, and gives back the room that was kept for more.
    pub(super) fn tidy(&mut self) {
        let added = self.augmentations.iter_mut().flat_map(|(_, symbols)| symbols);
        self.symbols.iter_mut().chain(added).for_each(Symbol::sort_members);
        self.symbols.shrink_to_fit();
    }

    pub(super) fn find(&self, name: &str) -> Option<&Symbol> {
        self.symbols.get(*self.positions.get(name)?)
    }

    pub(super) fn find_mut(&mut self, name: &str) -> Option<&mut Symbol> {
        self.symbols.get_mut(*self.positions.get(name)?)
    }

    /// Puts a name in scope, and exports it if asked.
    pub(super) fn bind(&mut self, name: &str, target: Target, exported: bool) {
        if exported {
            self.exports.insert(name.into(), target.clone());
        }
        self.scope.insert(name.into(), target);
    }
}

/// `("a", "b.c")` of `a.b.c`.
pub(super) fn head_and_rest(path: &str) -> (&str, &str) {
    path.bytes().position(|byte| byte == b'.').map_or((path, ""), |dot| (&path[..dot], &path[dot + 1..]))
}

/// Turns byte offsets into line numbers.
pub(super) struct LineIndex {
    line_ends: Vec<usize>,
    first_line: u32,
}

impl LineIndex {
    pub fn new(text: &str, first_line: u32) -> Self {
        Self { line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect(), first_line }
    }

    pub fn line(&self, offset: usize) -> u32 {
        self.first_line + self.line_ends.partition_point(|&end| end < offset) as u32
    }
}
