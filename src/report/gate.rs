//! What `check` adds to a report.

use super::bump::Bump;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Passed,
    Failed,
    /// A file that was not read may hide a break.
    Incomplete,
}

/// Why a finding stops a release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Objection {
    /// The version number does not allow it.
    NeedsVersion,
    /// It was removed without being deprecated first, which the config forbids.
    NotDeprecated,
}

#[derive(Debug)]
pub(crate) struct Gate {
    pub outcome: Outcome,
    pub reason: String,
    /// `None` where the versions do not tell.
    pub made_bump: Option<Bump>,
    /// What to do, in sentences.
    pub advice: Vec<String>,
    /// The lowest version that would allow the breaks.
    pub next_version: Option<String>,
    pub config_file: String,
    /// For each entry that stops the release, the lines of config that accept it.
    pub accept: Vec<String>,
    pub warnings: Vec<String>,
}

impl Gate {
    /// `Failed: 1 breaking change needs ...`.
    pub fn headline(&self) -> String {
        let word = match self.outcome {
            Outcome::Passed => "Passed",
            Outcome::Failed => "Failed",
            Outcome::Incomplete => "Incomplete",
        };
        format!("{word}: {}", self.reason)
    }

    /// The first `most` acceptances as one text, with a comment if there are more.
    pub fn accept_lines(&self, most: usize) -> String {
        let mut lines = self.accept[..self.accept.len().min(most)].join("\n");
        if self.accept.len() > most {
            lines +=
                &format!("\n# and {} more: see gate.accept in --format json\n", self.accept.len() - most);
        }
        lines
    }
}
