//! Takes a surface, and gives what its generator says at all. What a source never says cannot disagree with another.

use rustc_hash::FxHashSet;

use crate::model::{Kind, Name, Requiredness, Side, Surface, Symbol, loose};

/// An SDK in which fewer than one output in this many is optional has been told to make them required.
const RARE: usize = 100;

pub(super) struct Coverage {
    /// False for an SDK that is hand-written throughout.
    pub is_generated: bool,
    /// The loose names and the tokens of its hand-written classes and functions.
    pub hand_written: FxHashSet<Name>,
    pub deprecates_outputs: bool,
    /// Some providers have TypeScript treat every output of a resource as present.
    pub requires_all_outputs: bool,
}

impl Coverage {
    pub fn of(surface: &Surface) -> Self {
        let on =
            |side| surface.members().filter(move |(symbol, _)| symbol.side == side && symbol.is_generated());
        let deprecates = |side| on(side).any(|(_, member)| member.deprecated.is_some());
        let outputs = || on(Side::Output).filter(|(symbol, _)| symbol.kind() == Kind::Resource);
        let optional = outputs().filter(|(_, member)| member.required == Some(false)).count();
        let entry_points = || {
            surface.symbols.iter().filter(|symbol| symbol.is_principal() && symbol.kind().is_entry_point())
        };
        let own = entry_points().filter(|symbol| !symbol.is_generated() && symbol.kind() != Kind::Constant);
        Self {
            is_generated: entry_points().any(Symbol::is_generated),
            hand_written: own
                .flat_map(|symbol| symbol.token().cloned().into_iter().chain([loose(&symbol.name)]))
                .collect(),
            deprecates_outputs: !surface.rules.pulumi.early_generators_were_vague
                || deprecates(Side::Output)
                || !deprecates(Side::Input),
            requires_all_outputs: surface.rules.pulumi.requiredness == Requiredness::Overridable
                && (optional + 1) * RARE < outputs().count(),
        }
    }
}
