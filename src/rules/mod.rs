//! Judges each change. `catalog` and `audit` declare the rules, from which `explain` and the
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
mod judge;
mod proof;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Problem, nearest};
pub(crate) use judge::judge;
pub(crate) use proof::{Package, Proofs};

/// What a change does to programs written against the old version. The order is from mild to grave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Only docs or spelling changed.
    Note,
    /// No program fails.
    Compatible,
    /// A program may fail, depending on how it uses the API.
    #[serde(alias = "warning")]
    Risky,
    /// Some ordinary program fails.
    #[serde(alias = "error")]
    Breaking,
}

impl Severity {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Compatible => "compatible",
            Self::Risky => "risky",
            Self::Breaking => "breaking",
        }
    }

    pub(crate) fn audit_word(self) -> &'static str {
        match self {
            Self::Breaking => "error",
            Self::Risky => "warning",
            Self::Compatible | Self::Note => "note",
        }
    }

    pub(crate) const GRAVEST_FIRST: [Self; 4] = [Self::Breaking, Self::Risky, Self::Compatible, Self::Note];
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.word())
    }
}

/// `Diff` stands for `check` and `changelog` too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Command {
    Diff,
    Audit,
}

#[derive(Debug)]
pub(crate) struct Rule {
    /// A public name: never change or reuse one.
    pub id: &'static str,
    pub command: Command,
    pub severity: Severity,
    pub summary: &'static str,
    pub explanation: &'static str,
    /// For the SDK's maintainer.
    pub remedy: &'static str,
}

impl Rule {
    /// The severity in the words of the rule's command.
    pub fn grade(&self) -> String {
        if self.command == Command::Audit {
            self.severity.audit_word().to_owned()
        } else {
            self.severity.to_string()
        }
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Rule> {
    catalog::ALL.iter().chain(audit::ALL).copied()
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
