//! Judges each change. `catalog` declares the rules, and `judge` picks the one that applies.

mod catalog;
mod judge;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Problem, nearest};

pub(crate) use catalog::ALL;
pub(crate) use judge::judge;

/// What a change does to programs written against the old version. The order is from mild to grave.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Only docs or spelling changed.
    Note,
    /// No program fails.
    Compatible,
    /// A program may fail, depending on how it uses the API.
    Risky,
    /// Some ordinary program fails.
    Breaking,
}

impl Severity {
    pub(crate) const GRAVEST_FIRST: [Self; 4] = [Self::Breaking, Self::Risky, Self::Compatible, Self::Note];
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Note => "note",
            Self::Compatible => "compatible",
            Self::Risky => "risky",
            Self::Breaking => "breaking",
        })
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Rule {
    /// A public name: never change or reuse one.
    pub id: &'static str,
    pub severity: Severity,
    pub summary: &'static str,
    pub explanation: &'static str,
    /// For the SDK's maintainer.
    pub remedy: &'static str,
}

pub(crate) fn find(id: &str) -> Result<&'static Rule, Problem> {
    ALL.iter().copied().find(|rule| rule.id == id).ok_or_else(|| {
        let help = format!(
            "did you mean {}? `sdkdrift explain` lists them all",
            nearest(id, ALL.iter().map(|rule| rule.id))
        );
        Problem::new(format!("unknown rule {id}"), help)
    })
}
