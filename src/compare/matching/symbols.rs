//! Takes two surfaces, and decides which old symbol is which new one.
//!
//! Each pass pairs some of the symbols that are still alone, so surer evidence goes first. `Matching::new` lists them.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::members::match_members;
use super::operands::ChangedOperands;
use super::private;
use super::renames::{Evidence, initials, outline, unique_matches, without_case, without_plurals};
use crate::compare::gaps;
use crate::compare::graph::Graph;
use crate::lang;
use crate::link::file_api::DEFAULT;
use crate::model::{
    Both, Kind, Marks, Member, Name, Operator, Promise, Reference, Side, Surface, Symbol, Type, Version,
    Visibility, ancestors, display_name, join, last_segment, parent_path,
};
use crate::types::{Versions, standard};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Match {
    /// It is in one version only.
    Alone,
    /// It may be in a file of the other version that was not read.
    Unknown,
    /// With its position in the other version, and the evidence in case their names differ.
    Paired(usize, Evidence),
}

pub(crate) struct Matching<'a> {
    pub surfaces: Both<&'a Surface>,
    pub graphs: Both<Graph<'a>>,
    /// For each symbol of each version.
    matches: Both<Vec<Match>>,
    changed_operands: ChangedOperands<'a>,
    changed_private: FxHashSet<&'a Name>,
    /// Those of them that did more than gain optional members.
    reshaped_private: FxHashSet<&'a Name>,
}

fn is_entry_point(symbol: &Symbol) -> bool {
    symbol.is_principal() && symbol.kind().is_entry_point() && !symbol.is_private()
}

fn is_nested_type(symbol: &Symbol) -> bool {
    symbol.is_principal() && !symbol.kind().is_entry_point() && !symbol.is_inlined()
}

fn are_both_ordinary(old: &Symbol, new: &Symbol) -> bool {
    [old, new].iter().all(|symbol| symbol.kind().is_ordinary() || symbol.kind() == Kind::Enum)
        || (old.is_class() && new.is_class())
}

impl<'a> Matching<'a> {
    pub fn new(old: &'a Surface, new: &'a Surface) -> Self {
        let (surfaces, graphs) = (Both { old, new }, rayon::join(|| Graph::new(old), || Graph::new(new)));
        let changed_operands = ChangedOperands::new(surfaces);
        let keeps_operands =
            |symbol: &Symbol| !symbol.types().any(|ty| ty.contains(&|part| changed_operands.affect(part)));
        let mut matching = Self {
            surfaces,
            graphs: Both { old: graphs.0, new: graphs.1 },
            matches: surfaces.map(|surface| vec![Match::Alone; surface.symbols.len()]),
            changed_private: private::changed(surfaces, |old, new| {
                old.declares_the_same(new) && keeps_operands(old)
            }),
            reshaped_private: private::changed(surfaces, private::only_gained_options),
            changed_operands,
        };
        matching.by_unchanged_names();
        // What an unread file may hold must not be taken for renamed.
        matching.set_aside_unread();
        matching.renamed_entry_points();
        // A part follows its owner whatever it is called, so this is due again after each pass over owners.
        matching.parts();
        matching.nested_types();
        matching.twins();
        // A twin whose main form is gone still has its name.
        matching.by_name(plays_like_role);
        matching
    }

    fn by_unchanged_names(&mut self) {
        // By the next pass, a value could take the place of the type that now has its name.
        self.values_beside_types();
        self.by_name(|old, new| {
            old.is_principal() && new.is_principal() && (old.kind(), old.side) == (new.kind(), new.side)
        });
        // These go by their owners before any name is tried, as `WidgetArgs` may now be the name of a nested type.
        self.parts();
        self.twins();
        // A class may have become an interface, an alias an enum, and a component the subclass of one.
        self.by_name(are_both_ordinary);
        self.private_classes();
    }

    /// A name is better evidence than its spelling, that than a place, and that than a shape alone.
    fn nested_types(&mut self) {
        self.by_name(|old, new| old.twin().is_none() && new.twin().is_none() && plays_like_role(old, new));
        self.by_spelling(is_nested_type);
        self.by_place();
        self.by_shape(is_nested_type);
    }

    pub fn match_of(&self, version: Version, at: usize) -> Match {
        self.matches.get(version)[at]
    }

    /// Whether either version is a Pulumi provider's.
    pub fn is_generated(&self) -> bool {
        self.graphs.old.is_generated || self.graphs.new.is_generated
    }

    /// Whether two types are spelled alike, and hide no change. One to a public declaration is told there, not at its uses.
    pub fn is_unchanged(&self, old: &Type, new: &Type) -> bool {
        old == new && self.is_settled(old)
    }

    /// Whether a type mentions no private declaration that changed, and is computed from what it was, so that its spelling says all.
    pub fn is_settled(&self, ty: &Type) -> bool {
        let has_changed = |part: &Type| match part {
            Type::Named(private) => self.changed_private.contains(&private.name),
            _ => self.changed_operands.affect(part),
        };
        (self.changed_private.is_empty() && self.changed_operands.is_empty()) || !ty.contains(&has_changed)
    }

    /// Whether two types are spelled alike, and the private declarations behind them at most gained optional members.
    pub fn only_gained_options(&self, Both { old, new }: Both<&Type>) -> bool {
        old == new
            && !old.contains(&|part| match part {
                Type::Named(private) => self.reshaped_private.contains(&private.name),
                _ => self.changed_operands.affect(part),
            })
    }

    /// Whether nothing differs in an ordinary symbol, nor in the order of its inherited fields, nor in the keywords that its functions take from a TypedDict.
    pub fn is_untouched(&self, Both { old, new }: Both<&Symbol>) -> bool {
        let has_same_fields = || self.surfaces.old.positional(old) == self.surfaces.new.positional(new);
        old.declares_the_same(new)
            && (!old.is_record() || has_same_fields())
            && self.take_names_alike(Both { old, new })
            && old.types().all(|ty| self.is_settled(ty) && !unpacks(ty))
    }

    /// Whether the config of a record, which it may inherit, says the same on passing a field with an alias by its name.
    pub fn take_names_alike(&self, Both { old, new }: Both<&Symbol>) -> bool {
        !old.is_record()
            || self.surfaces.old.has_mark(old, Marks::TAKES_NAMES)
                == self.surfaces.new.has_mark(new, Marks::TAKES_NAMES)
    }

    /// The symbol that programs get by this name in a version.
    pub fn reached_by(&self, version: Version, name: &str) -> Option<&'a Symbol> {
        self.graphs.get(version).reached_by(name).map(|at| self.symbol(version, at))
    }

    /// The type of what programs get by this name as a value, however that is declared.
    pub fn value_at(&self, version: Version, name: &str) -> Option<Type> {
        self.value_by(version, name, Surface::value_named)
    }

    /// `declared` gives the value of a symbol's own name.
    fn value_by(
        &self,
        version: Version,
        name: &str,
        declared: fn(&Surface, &str) -> Option<Type>,
    ) -> Option<Type> {
        let surface = self.surfaces.get(version);
        surface.rules.types.values_are_named_apart.then_some(())?;
        let symbol = self.reached_by(version, name);
        if let Some(class) = symbol.filter(|symbol| symbol.kind() == Kind::Class) {
            return Some(Type::operation(Operator::TypeOf, [Type::Named(class.reference())]));
        }
        declared(surface, symbol.map_or(name, |symbol| display_name(&symbol.name))).or_else(|| {
            // What `export =` assigns has the module's names as its members. Its own name is only for reading.
            let default = self.reached_by(version, &join(parent_path(name), DEFAULT));
            let holder = match default.filter(|own| own.incidental_names.contains(&own.name)) {
                Some(assigned) if assigned.is_value() => assigned.value()?.clone(),
                // What a namespace declares has been looked for by its name, and one may declare thousands of values.
                _ => self.value_by(
                    version,
                    name.contains('.').then(|| parent_path(name))?,
                    Surface::own_value,
                )?,
            };
            let shape = surface.shape(&holder)?;
            let member = shape.member(last_segment(name)).filter(|member| surface.is_of_values(member))?;
            Some(member.ty.or_undefined(member.required == Some(false)))
        })
    }

    /// What the declaration that a reference of this version leads to is in the other.
    pub fn counterpart(&self, version: Version, reference: &Reference) -> Option<&'a Symbol> {
        match self.match_of(version, self.surfaces.get(version).position_of(reference)?) {
            Match::Paired(other, _) => Some(self.symbol(version.other(), other)),
            Match::Alone | Match::Unknown => None,
        }
    }

    fn symbol(&self, version: Version, at: usize) -> &'a Symbol {
        &self.surfaces.get(version).symbols[at]
    }

    fn alone(&self, version: Version, wanted: impl Fn(&Symbol) -> bool) -> Vec<usize> {
        let matches = self.matches.get(version);
        (0..matches.len())
            .filter(|&at| matches[at] == Match::Alone && wanted(self.symbol(version, at)))
            .collect()
    }

    fn pair(&mut self, old: usize, new: usize, evidence: Evidence) -> bool {
        let both_free = self.matches.old[old] == Match::Alone && self.matches.new[new] == Match::Alone;
        if both_free {
            (self.matches.old[old], self.matches.new[new]) =
                (Match::Paired(new, evidence), Match::Paired(old, evidence));
        }
        both_free
    }

    fn by_key<K: Eq + Hash, I: IntoIterator<Item = K>>(
        &mut self,
        evidence: Evidence,
        wanted: impl Fn(&Symbol) -> bool,
        keys: impl Fn(&Self, Version, &'a Symbol) -> I,
    ) {
        let alone =
            Both { old: &self.alone(Version::Old, &wanted)[..], new: &self.alone(Version::New, &wanted)[..] };
        for (old, new) in unique_matches(alone, |version, at| keys(self, version, self.symbol(version, at))) {
            self.pair(old, new, evidence);
        }
    }

    fn by_name(&mut self, agree: impl Fn(&Symbol, &Symbol) -> bool) {
        for old in self.alone(Version::Old, |_| true) {
            let (symbol, graph) = (self.symbol(Version::Old, old), &self.graphs.new);
            let is_free = |at: &usize| self.matches.new[*at] == Match::Alone;
            let named = |name: &Name| {
                graph.position(name).filter(is_free).or_else(|| graph.reached_by(name).filter(is_free))
            };
            let found = symbol.names().find_map(named);
            if let Some(new) = found.filter(|&new| agree(symbol, self.symbol(Version::New, new))) {
                self.pair(old, new, Evidence::Owner);
            }
        }
    }

    /// A constant or function may share its name with a type, in one version or in both, and then has a tag.
    fn values_beside_types(&mut self) {
        let is_value = |symbol: &Symbol| symbol.is_value() && symbol.is_public();
        self.by_key(Evidence::Owner, is_value, |_, _, symbol| [display_name(&symbol.name)]);
    }

    /// Pairs private classes by their own names, as their files may move freely: `_a.Pool` and `_b.Pool`.
    fn private_classes(&mut self) {
        let is_private = |symbol: &Symbol| {
            symbol.visibility == Visibility::PrivateShared
                || (!symbol.is_public() && matches!(symbol.kind(), Kind::Class | Kind::Enum))
        };
        let alone = Both::from_fn(|version| self.alone(version, is_private));
        let own_name = |version, at| [last_segment(&self.symbol(version, at).name)];
        for (old, new) in unique_matches(alone.as_ref().map(Vec::as_slice), own_name) {
            if self.symbol(Version::Old, old).resembles(self.symbol(Version::New, new)) {
                self.pair(old, new, Evidence::Owner);
            }
        }
    }

    fn set_aside_unread(&mut self) {
        let hidden =
            |version: Version| gaps::hidden(self.surfaces.get(version), self.surfaces.get(version.other()));
        let hidden = hidden(Version::Old).into_iter().chain(hidden(Version::New));
        for (found, is_hidden) in self.matches.old.iter_mut().chain(&mut self.matches.new).zip(hidden) {
            if is_hidden && *found == Match::Alone {
                *found = Match::Unknown;
            }
        }
    }

    /// For a symbol that is in both versions, its position in the new one.
    fn shared(&self, version: Version, at: Option<usize>) -> Option<usize> {
        let Match::Paired(other, _) = self.match_of(version, at?) else { return None };
        if version == Version::New { at } else { Some(other) }
    }

    /// Pairs the inputs, state and results of owners that are paired: `WidgetArgs` and `WidgetInitArgs`.
    fn parts(&mut self) {
        self.by_key(
            Evidence::Owner,
            |symbol| symbol.twin().is_none(),
            |matching, version, part| {
                Some((
                    matching.shared(version, matching.surfaces.get(version).position_of(part.owner()?))?,
                    part.side,
                ))
            },
        );
    }

    /// Pairs the twins of main forms that are paired.
    fn twins(&mut self) {
        self.by_key(
            Evidence::Owner,
            |_| true,
            |matching, version, symbol| {
                let twin = symbol.twin()?;
                Some((
                    matching.shared(version, matching.surfaces.get(version).position_of(&twin.of))?,
                    twin.form,
                ))
            },
        );
    }

    /// Pairs resources, classes and functions under new names. The engine goes by tokens and aliases, so those are first.
    fn renamed_entry_points(&mut self) {
        self.by_key(Evidence::Token, is_entry_point, |_, _, symbol| Some((symbol.kind(), symbol.token()?)));
        self.by_key(Evidence::Alias, is_entry_point, |_, version, symbol| match version {
            Version::Old => symbol.registration.token.as_slice(),
            Version::New => &symbol.registration.aliases,
        });
        self.by_spelling(is_entry_point);
        self.by_shape(is_entry_point);
        // The methods of a renamed resource.
        self.by_key(Evidence::Owner, is_entry_point, |matching, version, method| {
            let resource = matching.graphs.get(version).position(parent_path(&method.name));
            Some((matching.shared(version, resource)?, last_segment(&method.name)))
        });
    }

    /// Pairs `getCIDR` with `getCidr`, and then `Rule` with `Rules`.
    fn by_spelling(&mut self, wanted: fn(&Symbol) -> bool) {
        let named = |symbol: &Symbol| wanted(symbol) && symbol.is_public();
        self.by_key(Evidence::LetterCase, named, |_, _, s| [(s.kind(), s.side, without_case(&s.name))]);
        // The inflector is slow to start, and a plural keeps its initials.
        let key = |symbol: &Symbol| (symbol.kind(), symbol.side, initials(&symbol.name));
        let keys = Both::from_fn(|version| {
            let alone = self.alone(version, named).into_iter().map(|at| self.symbol(version, at));
            alone.map(|symbol| (symbol.id, key(symbol))).collect::<FxHashMap<_, _>>()
        });
        let present = keys.as_ref().map(|keys| keys.values().collect::<FxHashSet<_>>());
        self.by_key(Evidence::Plural, named, |_, version, s| {
            let has_rival =
                keys.get(version).get(&s.id).is_some_and(|key| present.get(version.other()).contains(key));
            has_rival.then(|| (s.kind(), s.side, without_plurals(&s.name)))
        });
    }

    /// Many resources are alike, so a shape is only evidence if nothing else in either version has it.
    fn by_shape(&mut self, wanted: fn(&Symbol) -> bool) {
        // A type that something uses has a better witness in its place, which `by_place` has tried.
        let is_candidate = |version, at: &usize| !self.graphs.get(version).is_used(*at);
        let has_candidates = |version| self.alone(version, wanted).iter().any(|at| is_candidate(version, at));
        if !has_candidates(Version::Old) || !has_candidates(Version::New) {
            return;
        }
        let shapes = self.surfaces.map(|surface| shapes(surface, wanted));
        let everything = self.surfaces.map(|surface| (0..surface.symbols.len()).collect::<Vec<_>>());
        let everything = Both { old: &everything.old[..], new: &everything.new[..] };
        let mut matches =
            unique_matches(everything, |version, at| shapes.get(version).get(&self.symbol(version, at).name));
        matches.retain(|(old, new)| is_candidate(Version::Old, old) && is_candidate(Version::New, new));
        for (old, new) in matches {
            self.pair(old, new, Evidence::Shape);
        }
    }

    /// Pairs `OldSpec` with `NewSpec` where `Widget.spec` had the one and has the other, and their members are alike.
    fn by_place(&mut self) {
        if [Version::Old, Version::New].iter().any(|&version| self.alone(version, is_nested_type).is_empty())
        {
            return;
        }
        let paired = self.matches.old.iter().enumerate().filter_map(|(old, found)| match found {
            Match::Paired(new, _) => Some((old, *new)),
            Match::Alone | Match::Unknown => None,
        });
        let mut pending: Vec<_> = paired.rev().collect();
        while let Some((old, new)) = pending.pop() {
            let symbols = Both { old: self.symbol(Version::Old, old), new: self.symbol(Version::New, new) };
            if symbols.old.members().iter().all(|member| self.lone_type(Version::Old, member).is_none()) {
                continue;
            }
            for (pair, _) in match_members(symbols, self.surfaces, None).paired {
                if let Some((old, new)) =
                    self.lone_type(Version::Old, pair.old).zip(self.lone_type(Version::New, pair.new))
                    && are_alike(self.symbol(Version::Old, old), self.symbol(Version::New, new))
                    && (self.surfaces.old.rules.types.is_structural
                        || (self.symbol(Version::Old, old).kind() == Kind::Alias)
                            == (self.symbol(Version::New, new).kind() == Kind::Alias))
                    && self.pair(old, new, Evidence::Shape)
                {
                    pending.push((old, new));
                }
            }
        }
    }

    /// The one type without a partner that a member mentions.
    fn lone_type(&self, version: Version, member: &Member) -> Option<usize> {
        let mentioned = member
            .ty
            .references()
            .into_iter()
            .filter_map(|used| self.surfaces.get(version).position_of(used));
        let mut alone = mentioned.filter(|&at| {
            self.match_of(version, at) == Match::Alone && is_nested_type(self.symbol(version, at))
        });
        alone.next().filter(|_| alone.next().is_none())
    }
}

impl Versions for Matching<'_> {
    fn surface(&self, version: Version) -> &Surface {
        self.surfaces.get(version)
    }

    fn is_generated(&self) -> bool {
        Matching::is_generated(self)
    }

    fn is_settled(&self, ty: &Type) -> bool {
        Matching::is_settled(self, ty)
    }

    fn counterpart(&self, version: Version, reference: &Reference) -> Option<&Symbol> {
        Matching::counterpart(self, version, reference)
    }

    fn has_standard_member(&self, class: &Type, member: &str) -> Option<bool> {
        lang::frontend(self.surfaces.old.rules.language)?.inherits(class, member)
    }

    fn share_a_name(&self, Both { old, new }: Both<&Reference>) -> bool {
        let old = self.surfaces.old.referent(old).filter(|old| old.is_public() && old.kind().is_ordinary());
        // A package may offer one of several modules under a name of its own.
        let is_offered = |name: &&Name| {
            let mut outer = ancestors(name).filter_map(|module| self.surfaces.old.bindings.get(module));
            outer.any(|binding| binding.promise == Promise::Listed)
        };
        let names =
            old.into_iter().flat_map(|old| old.names().chain(old.incidental_names.iter().filter(is_offered)));
        names.filter_map(|name| self.reached_by(Version::New, name)).any(|symbol| Some(symbol.id) == new.id)
    }

    fn successor(&self, version: Version, reference: &Reference) -> Option<&Symbol> {
        match version {
            Version::Old => Matching::counterpart(self, version, reference)
                .or_else(|| self.reached_by(Version::New, &reference.name)),
            Version::New => self.surfaces.new.referent(reference),
        }
    }
}

/// Whether a function takes its keywords from a TypedDict.
pub(crate) fn unpacks(ty: &Type) -> bool {
    let is_unpacked = |ty: &Type| ty.as_named().is_some_and(|(name, _)| name == standard::UNPACK);
    matches!(ty, Type::Function(overloads) if overloads.iter().flat_map(|overload| &overload.parameters).any(|p| is_unpacked(&p.ty)))
}

/// Whether one name still means the same sort of thing, as when hand-written code becomes generated.
fn plays_like_role(old: &Symbol, new: &Symbol) -> bool {
    let is_unsettled =
        |symbol: &Symbol| symbol.side == Side::Both || matches!(symbol.kind(), Kind::Class | Kind::Alias);
    old.side == new.side || is_unsettled(old) || is_unsettled(new)
}

/// Two types in one place are one type if either has no name to change, or two thirds of their members agree.
fn are_alike(old: &Symbol, new: &Symbol) -> bool {
    let shared = old.members().iter().filter(|member| new.member(&member.name).is_some()).count();
    let agree = shared > 0 && shared * 3 >= old.members().len().max(new.members().len()) * 2;
    (old.kind() == Kind::Enum) == (new.kind() == Kind::Enum)
        && (agree || !old.is_public() || !new.is_public())
}

/// A hash of the members of each wanted symbol and of its parts, for those with at least two names among them.
fn shapes(surface: &Surface, wanted: fn(&Symbol) -> bool) -> FxHashMap<&Name, u64> {
    let mut members: FxHashMap<&Name, Vec<_>> = FxHashMap::default();
    for symbol in surface.symbols.iter().filter(|s| s.twin().is_none() && (wanted(s) || s.owner().is_some()))
    {
        let described = symbol.members().iter().map(|member| {
            let ty = if member.ty.has_references() { &outline(&member.ty) } else { &*member.ty };
            (&member.name, FxBuildHasher.hash_one((symbol.kind(), symbol.side, member.required, ty)))
        });
        members.entry(symbol.principal_name()).or_default().extend(described);
    }
    let hashed = members.into_iter().filter_map(|(name, mut shape)| {
        shape.sort();
        (shape.first()?.0 != shape.last()?.0).then(|| (name, FxBuildHasher.hash_one(&shape)))
    });
    hashed.collect()
}
