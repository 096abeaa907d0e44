//! Takes one surface, and gives who uses whom in it, each symbol by every name that reaches it, and which types only
//! state reaches.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::model::{Kind, Name, Operator, Side, Stability, Surface, Symbol, Type, ancestors};

pub(crate) struct Graph<'a> {
    pub surface: &'a Surface,
    positions: FxHashMap<&'a str, usize>,
    /// For each symbol, those that mention it.
    pub users: Vec<SmallVec<[usize; 2]>>,
    /// The same as `positions`, for the other names of symbols and their incidental ones.
    also_named: FxHashMap<&'a str, usize>,
    pub is_generated: bool,
    state_only: Vec<bool>,
    has_stability_marks: bool,
    in_typeof: OnceLock<FxHashSet<Name>>,
}

impl<'a> Graph<'a> {
    pub fn new(surface: &'a Surface) -> Self {
        let symbols = &surface.symbols;
        let positions: FxHashMap<_, _> =
            symbols.iter().enumerate().map(|(at, s)| (s.name.as_str(), at)).collect();
        let mut users = vec![SmallVec::new(); symbols.len()];
        let mut uses = vec![SmallVec::<[usize; 2]>::new(); symbols.len()];
        for (user, symbol) in symbols.iter().enumerate().filter(|(_, symbol)| symbol.twin().is_none()) {
            for ty in symbol.types() {
                ty.for_each_reference(&mut |reference| {
                    // A resource that is passed as an input is not a part of that input.
                    let used =
                        surface.position_of(reference).filter(|&at| !symbols[at].kind().is_entry_point());
                    if let Some(used) = used.filter(|&used| users[used].last() != Some(&user)) {
                        users[used].push(user);
                        uses[user].push(used);
                    }
                });
            }
        }
        let reached_from = |is_state: bool| {
            let is_start = |at: &usize| {
                symbols[*at].kind().is_entry_point() && (symbols[*at].side == Side::State) == is_state
            };
            let mut pending: Vec<_> = (0..symbols.len()).filter(is_start).collect();
            let mut reached = vec![false; symbols.len()];
            while let Some(user) = pending.pop() {
                pending
                    .extend(uses[user].iter().filter(|&&used| !std::mem::replace(&mut reached[used], true)));
            }
            reached
        };
        let state_only =
            reached_from(true).into_iter().zip(reached_from(false)).map(|(state, other)| state && !other);
        let further = symbols.iter().enumerate().flat_map(|(at, symbol)| {
            symbol.incidental_names.iter().chain(&symbol.other_names).map(move |name| (name.as_str(), at))
        });
        Self {
            surface,
            positions,
            also_named: further.collect(),
            is_generated: surface.is_generated(),
            state_only: state_only.collect(),
            has_stability_marks: symbols.iter().any(|symbol| symbol.stability != Stability::Stable),
            users,
            in_typeof: OnceLock::new(),
        }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// The symbol that a program gets by this name, which need not be its first.
    pub fn reached_by(&self, name: &str) -> Option<usize> {
        let is_public = |at: &usize| self.surface.symbols[*at].is_public();
        self.position(name).filter(is_public).or_else(|| self.also_named.get(name).copied())
    }

    /// A twin is used wherever its main form is.
    pub fn main_form(&self, at: usize) -> usize {
        self.surface.symbols[at].twin().and_then(|twin| self.surface.position_of(&twin.of)).unwrap_or(at)
    }

    pub fn is_used(&self, at: usize) -> bool {
        !self.users[at].is_empty()
    }

    /// Whether some type is made from the value of this name.
    pub fn is_in_typeof(&self, name: &str) -> bool {
        let find = || {
            let mut names = FxHashSet::default();
            // A constant that only repeats another makes no type of it.
            let types = self
                .surface
                .symbols
                .iter()
                .filter(|symbol| symbol.kind() != Kind::Constant)
                .flat_map(Symbol::types);
            for ty in types.filter(|ty| ty.contains(&|part| part.operand_of(&Operator::TypeOf).is_some())) {
                ty.for_each_reference(&mut |reference| {
                    names.extend(ancestors(&reference.name).chain([reference.name.as_str()]).map(Name::from))
                });
            }
            names
        };
        self.in_typeof.get_or_init(find).contains(name)
    }

    /// The least that is promised of a symbol or of what holds it.
    pub fn stability(&self, at: usize) -> Stability {
        if !self.has_stability_marks {
            return Stability::Stable;
        }
        let symbol = &self.surface.symbols[at];
        let holders = ancestors(&symbol.name)
            .filter_map(|outer| self.position(outer))
            .map(|outer| &self.surface.symbols[outer]);
        holders.chain([symbol]).map(|symbol| symbol.stability).max().unwrap_or_default()
    }

    /// Whether something that is API mentions a symbol.
    pub fn is_used_by_api(&self, at: usize) -> bool {
        let id = Some(self.surface.symbols[at].id);
        let mentions = |ty: &Type| ty.references().iter().any(|reference| reference.id == id);
        let does_use = |user: &Symbol| {
            let mut members =
                user.members().iter().filter(|member| Stability::from(member.traits) != Stability::Internal);
            members.any(|member| mentions(&member.ty))
                || user.value().into_iter().chain(user.bases()).any(mentions)
        };
        self.users[at]
            .iter()
            .any(|&user| self.stability(user) != Stability::Internal && does_use(&self.surface.symbols[user]))
    }

    /// The side by which changes to a symbol are judged.
    pub fn side(&self, at: usize) -> Side {
        match self.surface.symbols[at].side {
            Side::Input if self.state_only[self.main_form(at)] => Side::State,
            side => side,
        }
    }
}
