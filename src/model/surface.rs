//! The whole public API of one version of one SDK.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::binding::{Binding, Promise};
use super::flaw::{Flaw, Gap};
use super::http::Http;
use super::installed::{Installed, Ways};
use super::kind::{Kind, Side};
use super::language::LanguageRules;
use super::meanings::Meanings;
use super::member::Member;
use super::names::{Name, ancestors, display_name, parent_path};
use super::package::Package;
use super::provider::Provider;
use super::reference::{Reference, SymbolId};
use super::setups::Extent;
use super::spelling::Spelling;
use super::stars::{SharedStars, Unshared};
use super::symbol::Symbol;
use super::symbols::Symbols;
use super::types::{Traits, Type};

#[derive(Clone)]
pub(crate) struct Surface {
    pub rules: &'static LanguageRules,
    pub package: Package,
    /// `None` for a lone file, a schema or an early snapshot, which do not say.
    pub installed: Option<Installed>,
    /// `None` for what is no provider's, or does not say.
    pub provider: Option<Provider>,
    /// The folder of the API within its source, empty or ending in `/`. Every location starts with it.
    pub root: String,
    pub spellings: BTreeSet<Spelling>,
    pub gaps: Vec<Gap>,
    pub flaws: Vec<Flaw>,
    /// Whether it comes from a snapshot of the first release, whose readers recorded less.
    pub is_early: bool,
    /// True for a lone file, which is only a part of its SDK.
    pub is_partial: bool,
    /// Sorted by name, each name once. Only the methods below add, remove or rename one.
    pub symbols: Symbols,
    /// The public names that programs can use only in types, with all that is inside them.
    pub type_only: BTreeSet<Name>,
    pub bindings: BTreeMap<Name, Binding>,
    /// The public names that are not sure to be bound on every system and version of Python. `ANY_NAME` is for a module
    /// that may bind any.
    pub extents: BTreeMap<Name, Extent>,
    pub shared_stars: Vec<SharedStars>,
    /// Each path that imports, API or not, with the path of the module that it is if it is one. It is filled only on
    /// request, and is not stored.
    pub importable: FxHashMap<Name, Option<Name>>,
    /// By the dotted subpath of each entry point. It is filled and kept as `importable` is.
    pub entry_files: FxHashMap<Name, EntryFile>,
    pub http: Http,
    /// The types that the language itself declares.
    pub builtins: &'static [Symbol],
    /// For each generic symbol, as `Surface::variance` gives them.
    pub variances: FxHashMap<SymbolId, Box<[Variance]>>,
    /// Whoever changes the types of the symbols must empty this.
    pub meanings: Meanings,
    /// For each id, the position of its symbol.
    positions: Vec<Option<u32>>,
}

impl Surface {
    pub fn new(rules: &'static LanguageRules, package: Package, root: String) -> Self {
        let (spellings, gaps, flaws, symbols, positions) = Default::default();
        Self {
            rules,
            package,
            installed: None,
            provider: None,
            root,
            spellings,
            gaps,
            flaws,
            is_early: false,
            is_partial: false,
            symbols,
            type_only: BTreeSet::new(),
            bindings: BTreeMap::new(),
            extents: BTreeMap::new(),
            shared_stars: Vec::new(),
            importable: FxHashMap::default(),
            entry_files: FxHashMap::default(),
            http: Http::default(),
            builtins: &[],
            meanings: Meanings::default(),
            variances: FxHashMap::default(),
            positions,
        }
    }

    /// Takes symbols that are sorted by name, and that refer to each other by name alone.
    pub fn set_symbols(&mut self, mut symbols: Symbols) {
        (0..).zip(symbols.iter_mut()).for_each(|(id, symbol)| symbol.id = SymbolId(id));
        self.edit_symbols(|own| *own = symbols);
        self.bind_by_name();
    }

    /// Lets `edit` add, remove and rename symbols. It must leave them sorted.
    pub fn edit_symbols(&mut self, edit: impl FnOnce(&mut Symbols)) {
        edit(&mut self.symbols);
        self.meanings = Meanings::default();
        self.positions =
            vec![None; self.symbols.iter().map(|symbol| symbol.id.0 as usize + 1).max().unwrap_or(0)];
        (0..)
            .zip(self.symbols.iter())
            .for_each(|(at, symbol)| self.positions[symbol.id.0 as usize] = Some(at));
    }

    /// Points each reference that leads nowhere at the symbol of its name, if there is one.
    pub fn bind_by_name(&mut self) {
        let is_loose = |reference: &Reference| {
            reference.id.and_then(|id| self.position_by_id(id)).is_none()
                && reference.id != self.get(&reference.name).map(|symbol| symbol.id)
        };
        // Nearly all are bound already, so the others are found first.
        let loose_in = |symbol: &Symbol| {
            let mut loose: Vec<_> = symbol
                .owner()
                .into_iter()
                .chain(symbol.twin().map(|twin| &twin.of))
                .filter(|relative| is_loose(relative))
                .cloned()
                .collect();
            for ty in symbol.types() {
                ty.for_each_reference(&mut |reference| {
                    loose.extend(is_loose(reference).then(|| reference.clone()))
                });
            }
            let id_of = |reference: Reference| {
                (reference.name.clone(), self.get(&reference.name).map(|symbol| symbol.id))
            };
            loose.into_iter().map(id_of).collect::<FxHashMap<_, _>>()
        };
        let found: Vec<_> =
            self.symbols.iter().map(loose_in).enumerate().filter(|(_, ids)| !ids.is_empty()).collect();
        for (at, ids) in found {
            let positions = &self.positions;
            let new_id = |reference: &Reference| {
                let is_bound = reference.id.and_then(|id| *positions.get(id.0 as usize)?).is_some();
                ids.get(&reference.name).filter(|_| !is_bound).copied()
            };
            let bind = |reference: &mut Reference| reference.id = new_id(reference).unwrap_or(reference.id);
            let symbol = &mut self.symbols[at];
            symbol.relatives_mut().for_each(bind);
            symbol.update_types(
                &|part| matches!(part, Type::Named(reference) if new_id(reference).is_some()),
                |ty| ty.update_references(bind),
            );
        }
    }

    /// Gives its symbols these further paths.
    pub fn spell_out(&mut self, unshared: &Unshared) {
        for symbol in self.symbols.iter_mut() {
            let further: Vec<_> = symbol.names().flat_map(|path| unshared.like(path)).collect();
            symbol.other_names.extend(further);
            let incidental = symbol.incidental_names.iter();
            symbol.incidental_names =
                incidental.clone().cloned().chain(incidental.flat_map(|path| unshared.like(path))).collect();
        }
        let type_only: Vec<_> = self.type_only.iter().flat_map(|path| unshared.like(path)).collect();
        self.type_only.extend(type_only);
    }

    /// The position of the symbol that a reference leads to.
    pub fn position_of(&self, reference: &Reference) -> Option<usize> {
        let position = self.position_by_id(reference.id?)?;
        debug_assert_eq!(self.symbols[position].name, reference.name, "it is of another surface");
        Some(position)
    }

    pub fn position_by_id(&self, id: SymbolId) -> Option<usize> {
        Some((*self.positions.get(id.0 as usize)?)? as usize)
    }

    pub fn referent(&self, reference: &Reference) -> Option<&Symbol> {
        self.position_of(reference).map(|position| &self.symbols[position])
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.symbols.position(name)
    }

    pub fn get(&self, name: &str) -> Option<&Symbol> {
        self.position(name).map(|position| &self.symbols[position])
    }

    /// Whether a name that no symbol stands for imports, and gives more than the submodule of that name.
    pub fn binds_value(&self, name: &str) -> bool {
        self.bindings.get(name).is_some_and(|binding| binding.promise != Promise::Unstubbed)
            && !self.installed.iter().any(|all| all.imports.contains_key(name))
    }

    /// The enum that holds a path such as `Mode.FAST`.
    pub fn enum_around(&self, path: &str) -> Option<&Symbol> {
        self.get(parent_path(path)).filter(|outer| outer.kind() == Kind::Enum)
    }

    /// Whether it is a Pulumi provider's, and not an ordinary library.
    pub fn is_generated(&self) -> bool {
        self.symbols.iter().any(Symbol::is_generated)
    }

    /// The name of the provider whose API it is, which is the same in every language.
    pub fn provider_name(&self) -> Option<&str> {
        let generated = self.symbols.iter().filter(|symbol| symbol.is_generated());
        let token = generated.filter_map(Symbol::token).next()?;
        token.strip_prefix("pulumi:providers:").unwrap_or(token).split([':', '/']).next()
    }

    /// Whether a generator wrote the symbol. The parts of a hand-written resource are hand-written too.
    pub fn generator_wrote(&self, symbol: &Symbol) -> bool {
        symbol.is_generated()
            && symbol.owner().and_then(|owner| self.referent(owner)).is_none_or(Symbol::is_generated)
    }

    /// The inputs of a resource that has no Args class. Their name starts with the resource's.
    pub fn implied_inputs(&self, resource: &Symbol) -> Option<&Symbol> {
        self.symbols.starting_with(&resource.name).find(|symbol| {
            !symbol.is_public()
                && symbol.side == Side::Input
                && symbol.owner().is_some_and(|owner| owner.id == Some(resource.id))
        })
    }

    /// Where all that imports is kept, a main file that exports nothing may leave the API to the files beside it.
    pub fn has_api(&self) -> bool {
        let has_types =
            |all: &Installed| all.imports.get("").is_some_and(|ways| ways.intersects(Ways::TYPES));
        let has_deep_paths = || {
            self.installed.as_ref().is_some_and(has_types)
                && self.symbols.iter().any(|it| !it.incidental_names.is_empty())
        };
        self.symbols.iter().any(Symbol::is_public) || (!self.entry_files.is_empty() && has_deep_paths())
    }

    pub fn constructor_name(&self) -> &'static str {
        self.rules.classes.constructor
    }

    /// Whether any program can use this member on a value, and not only on its class or from a subclass.
    pub fn is_of_values(&self, member: &Member) -> bool {
        member.name != self.constructor_name()
            && !member.traits.intersects(Traits::STATIC | Traits::PROTECTED)
    }

    pub fn is_type_only(&self, name: &str) -> bool {
        ancestors(name).chain([display_name(name)]).any(|outer| self.type_only.contains(outer))
    }

    pub fn members(&self) -> impl Iterator<Item = (&Symbol, &Member)> {
        self.symbols.iter().flat_map(|symbol| symbol.members().iter().map(move |member| (symbol, member)))
    }

    /// A file's path in a form that is the same for a wheel, an sdist and a checkout.
    pub fn within_root<'a>(&self, file: &'a str) -> &'a str {
        file.strip_prefix(&self.root).unwrap_or(file)
    }
}

#[derive(Clone)]
pub(crate) struct EntryFile {
    /// Its path among those that import.
    pub path: Name,
    /// Whether an `import` gets an ES module, which has no default but one that it exports.
    pub is_es_module: bool,
}

/// How a generic type uses one of its arguments.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Variance {
    /// For a program that holds a value of the generic type: `Input` for a handler, which only takes such values. `None` if
    /// nothing shows it.
    pub side: Side,
    /// Whether programs only ever give some members of the argument, as with a map of events.
    pub is_partial: bool,
}
