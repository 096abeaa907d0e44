//! Pairs the symbols of two surfaces and records what differs.
//!
//! Invariant: no I/O, no parser types and no severities here. `rules` does the judging.

mod change;
mod declaration;
mod differences;
mod era;
mod gaps;
mod graph;
mod members;
mod modules;
mod names;
mod ordinary;
mod package;
mod pairing;
mod private;
mod relation;
mod renames;
mod symbols;

use crate::model::{Gap, Surface};
pub(crate) use change::{Change, Evidence, Role, Version, What};
pub(crate) use relation::{Relation, Retype, Through};

/// One thing for each of the two versions.
#[derive(Clone, Copy)]
struct Both<T> {
    old: T,
    new: T,
}

impl<T> Both<T> {
    fn get(&self, version: Version) -> &T {
        match version {
            Version::Old => &self.old,
            Version::New => &self.new,
        }
    }

    fn as_ref(&self) -> Both<&T> {
        Both { old: &self.old, new: &self.new }
    }

    fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Both<U> {
        Both { old: convert(self.old), new: convert(self.new) }
    }
}

pub(crate) struct Comparison {
    pub changes: Vec<Change>,
    /// The unread files that may hide a change.
    pub gaps: Vec<(Version, Gap)>,
}

pub(crate) fn compare(old: &Surface, new: &Surface) -> Comparison {
    let surfaces = Both { old, new };
    let graphs = rayon::join(|| graph::Graph::new(old), || graph::Graph::new(new));
    let graphs = Both { old: &graphs.0, new: &graphs.1 };
    let pairing = pairing::Pairing::new(surfaces, graphs);
    let mut changes = symbols::changes(surfaces, graphs, &pairing);
    changes.extend(modules::changes(surfaces, &pairing));
    changes.extend(package::changes(&old.package, &new.package));

    Comparison { changes, gaps: gaps::that_differ(surfaces) }
}
