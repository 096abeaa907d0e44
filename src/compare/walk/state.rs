//! What the walk keeps while it goes.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compare::matching::Matching;
use crate::compare::relation::{Known, Retype, relate};
use crate::model::{Both, LanguageRules, Name, Side, Stability, Surface, SymbolId, Type, Version};
use crate::pulumi::generator::GeneratorSupport;
use crate::types::{Answers, Shape};

/// How many types are entered within one symbol before the rest are compared as wholes, as overloads multiply the ways
/// at each level.
pub(super) const MOST_DESCENTS: usize = 100_000;

pub(in crate::compare) struct Walk<'a> {
    pub matching: &'a Matching<'a>,
    pub surfaces: Both<&'a Surface>,
    pub rules: &'static LanguageRules,
    pub generators: GeneratorSupport,
    /// Every token that a resource of the new version answers to.
    pub live_tokens: FxHashSet<&'a Name>,
    /// The symbols whose docs differ, by the name of their owner if they have one.
    pub redocumented: BTreeSet<&'a str>,
    pub(super) within_symbol: WithinSymbol<'a>,
    /// One edit changes many members in the same way.
    relations: FxHashMap<(Both<Type>, Side), Retype>,
    known: Known<'a>,
    pub(super) known_of_bounds: Answers,
}

/// Starts anew at each symbol.
#[derive(Default)]
pub(super) struct WithinSymbol<'a> {
    /// The private types that were opened for the member at hand. Each is told once for each way that it is judged.
    pub entered: FxHashSet<(Both<Type>, Side, Stability)>,
    pub descents: usize,
    pub shapes: FxHashMap<(Version, SymbolId), Rc<Shape<'a>>>,
}

impl<'a> Walk<'a> {
    pub fn new(matching: &'a Matching<'a>) -> Self {
        let surfaces = matching.surfaces;
        let registrations = surfaces.new.symbols.iter().map(|symbol| &symbol.registration);
        Self {
            matching,
            surfaces,
            rules: surfaces.old.rules,
            generators: GeneratorSupport::new(surfaces),
            live_tokens: registrations.flat_map(|known| known.token.iter().chain(&known.aliases)).collect(),
            redocumented: BTreeSet::new(),
            within_symbol: WithinSymbol::default(),
            relations: FxHashMap::default(),
            known: Known::default(),
            known_of_bounds: Answers::default(),
        }
    }

    pub(super) fn shape(&self, version: Version, ty: &Type) -> Option<Rc<Shape<'a>>> {
        self.known.shapes.make_room();
        self.known.shapes.get(self.surfaces.get(version), version, ty)
    }

    pub(super) fn relate(&mut self, types: Both<&Type>, side: Side) -> Retype {
        *self
            .relations
            .entry((types.cloned(), side))
            .or_insert_with(|| relate(types, side, self.matching, &mut self.known))
    }
}
