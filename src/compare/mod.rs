//! Takes two surfaces, and gives the changes between them.
//!
//! `matching` decides which old symbol is which new one. `walk` goes down each pair, and at every symbol, member and
//! parameter asks the `checks` what differs, and `relation` how an old type stands to a new one.
//!
//! Invariant: no I/O, no severities and no text for people. `rules` judges, and `report` words.

mod change;
mod checks;
mod dependencies;
mod gaps;
mod graph;
mod matching;
mod positions;
mod relation;
mod site;
mod symbols;
mod walk;
pub(crate) mod wire;

pub(crate) use change::{
    Ability, Category, Caveat, Change, ChangeKind, Contrast, MemberKind, Packaging, Part, Restriction, Role,
    SdkChange, Subject, WireChange,
};
pub(crate) use gaps::gaps_that_differ;
pub(crate) use graph::Graph;
pub(crate) use matching::{Evidence, Matching, follow_moves};
pub(crate) use relation::{Relation, Retype, Through};

pub(crate) fn changes(matching: &Matching) -> Vec<Change> {
    let mut changes = Vec::new();
    // A release that lost all its declarations has that as its one change, and not the loss of each symbol.
    if matching.surfaces.new.has_api() {
        changes.extend(symbols::changes(matching));
        changes.extend(checks::modules::changes(matching));
        changes.extend(checks::http::changes(matching));
        changes.extend(checks::bindings::lost(matching, &changes));
        changes.extend(checks::setups::lost(matching));
        checks::sdks::judge(&mut changes, matching);
        dependencies::mark_what_may_be_passed_on(&mut changes, matching);
    }
    changes.extend(checks::loading::changes(matching.surfaces, &changes));
    checks::stability::weigh(&mut changes);
    changes.extend(checks::package::changes(matching.surfaces));
    changes
}
