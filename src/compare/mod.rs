//! Pairs the symbols of two surfaces and records what differs.
//!
//! Invariant: no I/O, no parser types and no severities here. `rules` does the judging.

mod change;
mod declaration;
mod differences;
mod drafts;
mod gaps;
mod graph;
mod matching;
mod members;
mod modules;
mod names;
mod ordinary;
mod package;
mod private;
mod relation;
mod renames;
mod symbols;

use crate::model::{Both, Gap, Side, Surface, Symbol, Type, Version};
pub(crate) use change::{Change, ChangeKind, Evidence, Role};
pub(crate) use relation::{Fit, Relation, Retype, Through};

pub(crate) struct Comparison {
    pub changes: Vec<Change>,
    /// The unread files that may hide a change.
    pub gaps: Vec<(Version, Gap)>,
}

pub(crate) fn compare(old: &Surface, new: &Surface) -> Comparison {
    compare_then(old, new, |comparison, _| comparison)
}

/// Lets `then` ask further questions while it is still known which symbol became which.
pub(crate) fn compare_then<T>(
    old: &Surface,
    new: &Surface,
    then: impl FnOnce(Comparison, Versions) -> T,
) -> T {
    let surfaces = Both { old, new };
    let graphs = rayon::join(|| graph::Graph::new(old), || graph::Graph::new(new));
    let graphs = Both { old: &graphs.0, new: &graphs.1 };
    let matching = matching::Matching::new(surfaces, graphs);
    let mut changes = symbols::changes(surfaces, graphs, &matching);
    changes.extend(modules::changes(surfaces, &matching));
    changes.extend(package::changes(&old.package, &new.package, new.rules.runtime));

    then(
        Comparison { changes, gaps: gaps::that_differ(surfaces) },
        Versions { old, new, matching: &matching },
    )
}

/// Two versions whose symbols are paired.
#[derive(Clone, Copy)]
pub(crate) struct Versions<'a> {
    pub old: &'a Surface,
    pub new: &'a Surface,
    matching: &'a matching::Matching<'a>,
}

impl<'a> Versions<'a> {
    pub fn get(&self, version: Version) -> &'a Surface {
        Both { old: self.old, new: self.new }.get(version)
    }

    pub fn successor(&self, old: &Symbol) -> Option<&'a Symbol> {
        self.matching.counterpart(Version::Old, &old.reference())
    }

    /// Whether a value can be passed as another type, each being of either version.
    pub fn fits(&self, value: (Version, &Type), wanted: (Version, &Type)) -> Fit {
        relation::Check::new(value.0, wanted.0, Side::Input, self.matching).fits(value.1, wanted.1)
    }
}
