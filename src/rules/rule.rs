//! What a rule consists of, and the severities that it can have.

use std::fmt;

use serde::{Deserialize, Serialize};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Command {
    Diff,
    Audit,
    Impact,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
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
