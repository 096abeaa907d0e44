//! What one file declares, imports and exports, before other files are known.

use std::collections::{BTreeMap, BTreeSet};

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::paths::locate;
use crate::model::http::Http;
use crate::model::{
    Binding, Extent, Gap, Member, Name, Spellings, Stability, Symbol, Symbols, head_and_rest,
};
use crate::pulumi::behaviour::Behaviour;

/// The export name of a symbol that stands for its whole module, as the provider's config does.
pub(crate) const THE_MODULE: &str = "";

/// What a name in a file refers to. Modules are paths from the file's folder, such as `../types/input`,
/// until the file is anchored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target {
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
pub(crate) const ABSOLUTE: char = '/';
/// The name of what a TypeScript module exports by default.
pub(crate) const DEFAULT: &str = "default";

/// Why a file could not be read.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub gap: Gap,
    /// The words in its text, among which are the modules that it may import.
    pub words: BTreeSet<Name>,
}

/// What loading a file does, as far as other files are concerned.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Linkage {
    pub imports: Vec<Import>,
    /// All that others can import from it, sorted, apart from what it passes on. `None` if only running it would tell.
    pub names: Option<Vec<Name>>,
    /// Those of its names that are not sure to be bound on every system and version of the runtime.
    pub extents: ThinVec<(Name, Extent)>,
    /// `None` if its text would do for either, or the language has only one.
    pub system: Option<ModuleSystem>,
    /// Whether running it may let imports find modules that have no file in the usual place.
    pub makes_modules: bool,
    /// Those among them that it names, as `sys.modules[__name__ + ".oven"] = stove` does.
    pub made_modules: ThinVec<Name>,
}

impl Linkage {
    /// Without spare room.
    pub fn shared(mut self) -> Arc<Self> {
        self.imports.shrink_to_fit();
        self.names.iter_mut().for_each(Vec::shrink_to_fit);
        self.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ModuleSystem {
    EcmaScript,
    CommonJs,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Import {
    /// As it is written: `./oven.js`, `..oven`.
    pub specifier: Name,
    /// What the module must have for the import to succeed.
    pub names: SmallVec<[Name; 1]>,
    pub line: u32,
    /// Whether all names of the module become this file's too, as with `export *`.
    pub passes_all: bool,
    /// Whether it is a call of `require`.
    pub is_call: bool,
    /// Whether the file may load without it. Such an import is followed, and never blamed.
    pub is_optional: bool,
}

/// What a file imports and exports for use in types alone.
#[derive(Clone, Debug, Default)]
pub(crate) struct TypeOnly {
    pub imports: BTreeSet<Name>,
    pub exports: BTreeSet<Name>,
    /// By their positions among its star exports.
    pub stars: ThinVec<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Served {
    pub names: BTreeSet<Name>,
    /// Those of them that it compares its argument with, or that are the keys of a table.
    pub asked_for: BTreeSet<Name>,
    /// Pairs of a name and a text that may be the module which has it.
    pub sources: Vec<(Name, Name)>,
    /// Whether it takes a name out of such a module, and does not give the module itself.
    pub takes_attributes: bool,
}

/// What a Python module says that only the other modules of its package can settle.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pending {
    /// What makes records of classes, and whether those take their fields only by keyword.
    pub record_makers: Vec<(Name, bool)>,
    /// The classes that make a property of a method.
    pub descriptors: Vec<Name>,
    pub decorated: Vec<Decorated>,
    /// The same for each base and metaclass of a class.
    pub derived: Vec<Decorated>,
    /// The values that each class would have if one of its bases were an enum.
    pub possible_enums: Vec<(Name, Vec<Member>)>,
    /// The names that are imported before a star import, each with the position of the next one.
    pub before_stars: Vec<(Name, usize)>,
    /// The names that are given a literal, each with that.
    pub constants: Vec<(Name, Name)>,
    /// What the module makes from a protobuf descriptor as it loads.
    pub described: Vec<Symbol>,
}

/// A class, or a method of one, and the last name of one of its decorators.
#[derive(Clone, Debug)]
pub(crate) struct Decorated {
    pub class: Name,
    pub member: Option<Name>,
    pub by: Name,
    pub is_keyword_only: bool,
}

/// What a file says of HTTP, by the names that its classes and functions have in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wiring {
    pub http: Http,
    /// The members that a class declares only in tables.
    pub tables: Vec<(Name, Vec<Member>)>,
    /// The classes that say that a value of theirs may be null, wherever a table names them.
    pub nullable: Vec<Name>,
}

impl Wiring {
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        let senders = self.http.requests.iter().map(|request| &request.symbol);
        senders.chain(self.http.wire_names.keys()).chain(self.tables.iter().map(|(class, _)| class))
    }
}

/// Marks a file that was read as generated code on a guess, and keeps what is needed to read it again.
#[derive(Clone, Debug)]
pub(crate) struct Guess {
    pub source: Arc<str>,
    pub is_parsed_whole: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FileApi {
    /// Named as within the file: `Widget`, `Widget.get`, `compute.WidgetSpec`.
    pub symbols: Symbols,
    pub positions: FxHashMap<Name, usize>,
    /// The names that code in the file can use.
    pub scope: FxHashMap<Name, Target>,
    pub exports: FxHashMap<Name, Target>,
    /// What a Python module lets others import without exporting it.
    pub unlisted: FxHashMap<Name, Target>,
    /// Whether some of those may still turn out to be exports.
    pub passes_on_imports: bool,
    /// For a Python stub, what only its code binds.
    pub unstubbed: ThinVec<(Name, Binding)>,
    /// Whether a Python module says in `__all__` what it exports.
    pub lists_exports: bool,
    /// What a Python module's `__getattr__` seems to give.
    pub served: Option<Box<Served>>,
    pub pending: Option<Box<Pending>>,
    /// What TypeScript namespaces export from elsewhere, by its name within the file.
    pub nested_exports: BTreeMap<Name, Target>,
    /// Symbols within others that programs cannot name.
    pub hidden: BTreeSet<Name>,
    pub type_only: TypeOnly,
    /// The exports that promise less than their declarations may.
    pub marked_exports: BTreeMap<Name, Stability>,
    /// What `export =` makes of the whole module.
    pub assigned: Option<Target>,
    /// The files that `/// <reference path>` names.
    pub references: ThinVec<Name>,
    /// A TypeScript file without imports or exports, whose declarations are global.
    pub is_script: bool,
    /// From the top of the source, once that is known.
    pub file: Arc<str>,
    /// Modules whose exports are all in scope. A later one shadows an earlier one.
    pub star_imports: Vec<Name>,
    pub star_exports: Vec<Name>,
    /// What the file declares for each other module, by its specifier.
    pub augmentations: ThinVec<(Name, FileApi)>,
    /// What the code of each declaration does. `None` for a file of declarations alone.
    pub behaviours: Option<FxHashMap<Name, Behaviour>>,
    /// From names in code to wire names, in SDKs that keep them in one table.
    pub wire_names: FxHashMap<Name, Name>,
    pub wiring: Option<Box<Wiring>>,
    pub spellings: Spellings,
    /// Shared with the copy that another version has of the file.
    pub linkage: Arc<Linkage>,
    pub fault: Option<Box<Fault>>,
    /// Of its bytes.
    pub checksum: u32,
    pub guess: Option<Guess>,
    /// Of the whole file, where another version may reuse it.
    pub fingerprint: Option<Fingerprint>,
    /// Likewise for single declarations, by their lines, each with the spellings that it shows.
    pub texts: FxHashMap<u32, (Fingerprint, Spellings)>,
}

pub(crate) type Fingerprint = [u64; 2];

impl FileApi {
    /// Adds a symbol, in place of an earlier one of its name.
    pub fn declare(&mut self, symbol: Symbol) {
        match self.find_mut(&symbol.name) {
            Some(earlier) => *earlier = symbol,
            None => {
                self.positions.insert(symbol.name.clone(), self.symbols.len());
                self.symbols.push(symbol);
            }
        }
    }

    pub fn find(&self, name: &str) -> Option<&Symbol> {
        self.symbols.get(*self.positions.get(name)?)
    }

    pub fn find_mut(&mut self, name: &str) -> Option<&mut Symbol> {
        Some(&mut self.symbols[*self.positions.get(name)?])
    }

    /// Puts a name in scope, and exports it if asked.
    pub fn bind(&mut self, name: impl Into<Name>, target: Target, exported: bool) {
        let name = name.into();
        if exported {
            self.exports.insert(name.clone(), target.clone());
        }
        self.scope.insert(name, target);
    }

    /// Notes the spellings of the declaration on `line`.
    pub fn note_text(&mut self, line: u32, fingerprint: Option<Fingerprint>, spellings: Spellings) {
        self.spellings.extend(spellings.iter());
        self.texts.extend(fingerprint.map(|fingerprint| (line, (fingerprint, spellings))));
    }

    /// Puts members in order, and gives back the room that linking will not need.
    pub fn tidy(&mut self) {
        self.augmentations.iter_mut().for_each(|(_, added)| added.tidy());
        self.symbols.iter_mut().for_each(Symbol::sort_members);
        self.positions.shrink_to_fit();
        let mut mentioned = FxHashMap::default();
        for ty in self.symbols.iter().flat_map(Symbol::types) {
            ty.for_each_reference(&mut |reference| {
                mentioned.extend(self.scope.remove_entry(head_and_rest(&reference.name).0))
            });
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
    pub fn place(&mut self, file: Arc<str>) {
        self.symbols.iter_mut().for_each(|symbol| symbol.location.file = file.clone());
        self.augmentations.iter_mut().for_each(|(_, added)| added.place(file.clone()));
        self.fault.iter_mut().for_each(|fault| fault.gap.file = file.to_string());
        self.file = file;
    }

    /// Adds the names of the block or file around it. `declared` gives the way to what that declares.
    pub fn see_scope(&mut self, outer: &FxHashMap<Name, Target>, declared: impl Fn(&Name) -> Target) {
        for (name, target) in outer {
            let outer = || if let Target::Local(_) = target { declared(name) } else { target.clone() };
            self.scope.entry(name.clone()).or_insert_with(outer);
        }
    }

    /// Whether a generator wrote some of it.
    pub fn is_generated(&self) -> bool {
        self.symbols.iter().any(Symbol::is_generated)
    }

    /// Turns each path to a module into one from the root, given the file's own.
    pub fn anchor(&mut self, own: &str) {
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

/// What a file, and each module that it adds to, gives to the API.
pub(crate) fn declared(api: &FileApi) -> Vec<impl PartialEq> {
    let all = [api].into_iter().chain(api.augmentations.iter().map(|(_, added)| added));
    all.map(|u| {
        (&u.symbols, &u.exports, &u.nested_exports, &u.assigned, &u.star_exports, &u.behaviours, imported(u))
    })
    .collect()
}

/// What a file may be there to pass on.
fn imported(api: &FileApi) -> Option<&FxHashMap<Name, Target>> {
    Some(&api.unlisted).filter(|_| api.passes_on_imports)
}
