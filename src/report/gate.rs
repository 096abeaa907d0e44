//! What `check` adds to a report.

use super::bump::Bump;

/// Whether a release may go out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Its version number allows its changes.
    Passed,
    /// Some finding stops it.
    Failed,
    /// A file that was not read may hide a break.
    Incomplete,
}

impl Outcome {
    pub(crate) fn worst(all: impl Iterator<Item = Self>) -> Self {
        let gravity = |outcome: &Self| (*outcome == Self::Incomplete, *outcome == Self::Failed);
        all.max_by_key(gravity).unwrap_or(Self::Passed)
    }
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

/// The verdict on a release.
#[derive(Clone, Debug)]
pub struct Gate {
    pub(crate) outcome: Outcome,
    pub(crate) reason: String,
    /// `None` where the versions do not tell.
    pub(crate) made_bump: Option<Bump>,
    /// What to do, in sentences.
    pub(crate) advice: Vec<String>,
    pub(crate) next_version: Option<String>,
    pub(crate) config_file: String,
    pub(crate) accept: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

impl Gate {
    /// Whether the release may go out.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Why, in a sentence or two.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The lowest version that would allow the breaks, if this one does not.
    pub fn next_version(&self) -> Option<&str> {
        self.next_version.as_deref()
    }

    /// For each cause that stops the release, the lines of config that would accept it.
    pub fn accept(&self) -> &[String] {
        &self.accept
    }

    /// What is amiss and stops nothing, such as an `[[accept]]` entry that matches no change.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// `Failed: 1 breaking change needs ...`.
    pub(crate) fn headline(&self) -> String {
        let word = match self.outcome {
            Outcome::Passed => "Passed",
            Outcome::Failed => "Failed",
            Outcome::Incomplete => "Incomplete",
        };
        format!("{word}: {}", self.reason)
    }

    /// The first `most` acceptances as one text, with a comment if there are more.
    pub(crate) fn accept_lines(&self, most: usize) -> String {
        let mut lines = self.accept[..self.accept.len().min(most)].join("\n");
        if self.accept.len() > most {
            lines +=
                &format!("\n# and {} more: see gate.accept in --format json\n", self.accept.len() - most);
        }
        lines
    }
}
