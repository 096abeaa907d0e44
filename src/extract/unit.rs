//! What one file declares, imports and exports, before other files are known.

use std::collections::{BTreeMap, BTreeSet};

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::behaviour::Behaviour;
use crate::model::{Name, Spelling, Symbol};

/// The export name of a symbol that stands for its whole module, as the provider's config does.
pub(super) const THE_MODULE: &str = "";

/// What a name in a file refers to. Modules are paths from the file's folder, such as `../types/input`,
/// until the unit is anchored.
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
    /// Whatever this dotted name means in the file.
    Alias(Name),
}

/// Starts the name of a type or module that is in full, and is not looked up in its file.
pub(super) const ABSOLUTE: char = '/';
/// The name of what a TypeScript module exports by default.
pub(crate) const DEFAULT: &str = "default";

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
    pub(super) exports: FxHashMap<Name, Target>,
    /// What a Python module lets others import without exporting it.
    pub(super) unlisted: FxHashMap<Name, Target>,
    /// Whether a Python module says in `__all__` what it exports.
    pub(super) lists_exports: bool,
    /// What a Python module's `__getattr__` seems to give.
    pub(super) served: Option<Vec<Name>>,
    /// What TypeScript namespaces export from elsewhere, by its name within the file.
    pub(super) nested_exports: BTreeMap<Name, Target>,
    /// Symbols within others that programs cannot name.
    pub(super) hidden: BTreeSet<Name>,
    /// What `export =` makes of the whole module.
    pub(super) assigned: Option<Target>,
    /// The files that `/// <reference path>` names.
    pub(super) references: Vec<Name>,
    /// A TypeScript file without imports or exports, whose declarations are global.
    pub(super) is_script: bool,
    /// From the top of the source, once that is known.
    pub(super) file: Arc<str>,
    /// Modules whose exports are all in scope. A later one shadows an earlier one.
    pub(super) star_imports: Vec<Name>,
    pub(super) star_exports: Vec<Name>,
    /// What the file declares for each other module, by its specifier.
    pub(super) augmentations: Vec<(Name, Unit)>,
    /// What the code of each declaration does. `None` for a file of declarations alone.
    pub(super) behaviours: Option<FxHashMap<Name, Behaviour>>,
    /// From names in code to wire names, in SDKs that keep them in one table.
    pub(super) wire_names: FxHashMap<Name, Name>,
    pub(super) spellings: BTreeSet<Spelling>,
    pub(super) fault: Option<Fault>,
    /// Of the whole file, where another version may reuse it.
    pub(super) fingerprint: Option<Fingerprint>,
    /// Likewise for single declarations, by their lines, each with the spellings that it shows.
    pub(super) texts: FxHashMap<u32, (Fingerprint, BTreeSet<Spelling>)>,
}

pub(super) type Fingerprint = [u64; 2];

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

    /// Notes the spellings of the declaration on `line`.
    pub(super) fn note_text(
        &mut self,
        line: u32,
        fingerprint: Option<Fingerprint>,
        spellings: BTreeSet<Spelling>,
    ) {
        self.spellings.extend(&spellings);
        self.texts.extend(fingerprint.map(|fingerprint| (line, (fingerprint, spellings))));
    }

    /// Puts members in order, and gives back the room that linking will not need.
    pub(super) fn tidy(&mut self) {
        self.augmentations.iter_mut().for_each(|(_, added)| added.tidy());
        self.symbols.iter_mut().for_each(Symbol::sort_members);
        self.symbols.shrink_to_fit();
        self.positions.shrink_to_fit();
        let mut mentioned = FxHashMap::default();
        for ty in self.symbols.iter().flat_map(Symbol::types) {
            ty.for_each_name(&mut |name| mentioned.extend(self.scope.remove_entry(head_and_rest(name).0)));
        }
        let exported = self
            .exports
            .values()
            .chain(self.unlisted.values())
            .chain(self.nested_exports.values())
            .chain(&self.assigned);
        let mut aliases: Vec<_> = exported
            .chain(mentioned.values())
            .filter(|target| matches!(target, Target::Alias(_)))
            .cloned()
            .collect();
        while let Some(alias) = aliases.pop() {
            if let Target::Alias(path) = alias
                && let Some((name, target)) = self.scope.remove_entry(head_and_rest(&path).0)
            {
                aliases.push(target.clone());
                mentioned.insert(name, target);
            }
        }
        self.scope = mentioned;
    }

    /// A tarball's top folder is only known once every file has been read.
    pub(super) fn place(&mut self, file: Arc<str>) {
        self.symbols.iter_mut().for_each(|symbol| symbol.location.file = file.clone());
        self.augmentations.iter_mut().for_each(|(_, added)| added.place(file.clone()));
        self.fault.iter_mut().for_each(|fault| fault.file = file.to_string());
        self.file = file;
    }

    /// Adds the names of the block or file around it. `declared` gives the way to what that declares.
    pub(super) fn see_scope(&mut self, outer: &FxHashMap<Name, Target>, declared: impl Fn(&Name) -> Target) {
        for (name, target) in outer {
            let outer = || if let Target::Local(_) = target { declared(name) } else { target.clone() };
            self.scope.entry(name.clone()).or_insert_with(outer);
        }
    }

    /// Whether a generator wrote some of it.
    pub(super) fn is_generated(&self) -> bool {
        self.symbols.iter().any(Symbol::is_generated)
    }

    /// Turns each path to a module into one from the root, given the unit's own.
    pub(super) fn anchor(&mut self, own: &str) {
        let targets =
            self.scope.values_mut().chain(self.exports.values_mut()).chain(self.unlisted.values_mut());
        let modules =
            targets.chain(self.nested_exports.values_mut()).chain(&mut self.assigned).filter_map(|target| {
                match target {
                    Target::Module(module) | Target::Imported { module, .. } => Some(module),
                    Target::Local(_) | Target::Absolute(_) | Target::Alias(_) => None,
                }
            });
        for module in
            modules.chain(&mut self.star_imports).chain(&mut self.star_exports).chain(&mut self.references)
        {
            if !module.starts_with(ABSOLUTE) {
                *module = locate(own, module);
            }
        }
    }
}

/// The module that `relative` names, seen from the module `from`.
pub(super) fn locate(from: &str, relative: &str) -> Name {
    let folder_length = |path: &str| path.bytes().rposition(|byte| byte == b'/').unwrap_or(0);
    let mut path = Name::from(&from[..folder_length(from)]);
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => path.truncate(folder_length(&path)),
            name => path = below(&path, name),
        }
    }
    path
}

pub(super) fn below(folder: &str, name: &str) -> Name {
    if folder.is_empty() { name.into() } else { Name::from(folder) + "/" + name }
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
