//! Judges each change. `catalog`, `audit` and `impact` declare the rules, from which `explain` and the
//! reference in docs/ are made, and `judge` picks the one that applies.

/// Declares each rule as a constant and lists it in `ALL`, so that none can be left out.
macro_rules! rules {
    ($command:ident; $($name:ident = $id:literal, $severity:ident {
        summary: $summary:literal, explanation: $explanation:literal, remedy: $remedy:literal,
    })*) => {
        $(pub(crate) const $name: &Rule = &Rule {
            id: $id,
            command: Command::$command,
            severity: Severity::$severity,
            summary: $summary,
            explanation: $explanation,
            remedy: $remedy,
        };)*
        pub(super) const ALL: &[&Rule] = &[$($name),*];
    };
}

pub(crate) mod audit;
mod catalog;
pub(crate) mod impact;
mod judge;
#[cfg(feature = "cli")]
mod proof;
mod rule;

use crate::error::{Problem, nearest};
pub(crate) use judge::judge;
#[cfg(feature = "cli")]
pub(crate) use proof::{Package, Proofs};
pub use rule::Severity;
pub(crate) use rule::{Command, Rule};

pub(crate) fn all() -> impl Iterator<Item = &'static Rule> {
    catalog::ALL.iter().chain(audit::ALL).chain(impact::ALL).copied()
}

pub(crate) fn find(id: &str) -> Result<&'static Rule, Problem> {
    all().find(|rule| rule.id == id).ok_or_else(|| {
        let help = format!(
            "did you mean {}? `sdkdrift explain` lists them all",
            nearest(id, all().map(|rule| rule.id))
        );
        Problem::new(format!("unknown rule {id}"), help)
    })
}
