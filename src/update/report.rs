//! What renderers read of a dependency update: each bump, and the verdict.

use crate::impact::{Impact, Verdict, lines_in_words};
use crate::model::{Both, Gap};
use crate::report::Outcome;
use crate::words::counted;

pub(crate) enum State {
    Judged(Box<Impact>),
    Unimported,
    /// This other package has its types, and is judged by its own versions.
    TypedBy(String),
    /// It has no types, and only other packages import it.
    Untyped,
    /// Why it could not be judged.
    Unjudged(String),
}

pub(crate) struct Bumped {
    pub name: String,
    pub versions: Both<String>,
    pub lock_files: Vec<String>,
    pub state: State,
}

impl Bumped {
    pub fn impact(&self) -> Option<&Impact> {
        if let State::Judged(impact) = &self.state { Some(impact) } else { None }
    }

    pub fn title(&self) -> String {
        format!("{} {} → {}", self.name, self.versions.old, self.versions.new)
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.impact().map_or(0, |impact| impact.count(verdict))
    }

    /// For JSON.
    pub fn status(&self) -> &'static str {
        match self.state {
            State::Judged(_) if self.count(Verdict::Breaks) > 0 => "breaks",
            State::Judged(_) => "passes",
            State::Unimported => "not-imported",
            State::TypedBy(_) => "typed-elsewhere",
            State::Untyped => "untyped",
            State::Unjudged(_) => "not-judged",
        }
    }

    pub fn result(&self) -> String {
        let lines = lines_in_words(|verdict| self.count(verdict));
        match &self.state {
            State::Judged(_) if self.count(Verdict::Breaks) > 0 => lines.trim_start().to_owned(),
            State::Judged(impact) if impact.all_gaps().next().is_some() => {
                format!("No line breaks in what was read.{lines}")
            }
            State::Judged(_) => format!("No line breaks.{lines}"),
            State::Unimported => "Nothing imports it.".to_owned(),
            State::TypedBy(other) => format!("Its types are in {other}, and its own code is not read."),
            State::Untyped => "It has no types, and only your dependencies use it.".to_owned(),
            State::Unjudged(reason) => format!("Not judged: {reason}."),
        }
    }

    /// The gravest come first.
    pub(super) fn rank(&self) -> (u8, String) {
        let rank = match &self.state {
            State::Judged(_) if self.count(Verdict::Breaks) > 0 => 0,
            State::Unjudged(_) => 1,
            State::Judged(impact) => {
                if impact.uses.is_empty() {
                    3
                } else {
                    2
                }
            }
            State::TypedBy(_) | State::Untyped => 4,
            State::Unimported => 5,
        };
        (rank, self.title())
    }
}

pub(crate) struct Update {
    pub base: String,
    /// Those that differ.
    pub lock_files: Vec<String>,
    pub bumps: Vec<Bumped>,
    /// The lock files, the program's files and the dependencies that were not read.
    pub gaps: Vec<Gap>,
    pub allows_gaps: bool,
}

impl Update {
    pub fn title(&self) -> String {
        format!("Dependency update since {}", self.base)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.bumps.iter().map(|bump| bump.count(verdict)).sum()
    }

    pub fn judged(&self) -> impl Iterator<Item = (&Bumped, &Impact)> {
        self.bumps.iter().filter_map(|bump| Some((bump, bump.impact()?)))
    }

    /// All that was not read, with each bump that was not judged.
    pub fn all_gaps(&self) -> Vec<Gap> {
        let of_bump = |bump: &Bumped| match &bump.state {
            State::Unjudged(reason) => {
                vec![Gap { file: bump.title(), reason: reason.clone(), ..Gap::default() }]
            }
            State::Judged(impact) => {
                let named = |(holder, gap): (_, &Gap)| Gap {
                    file: format!("{} ({holder}, {})", gap.file, bump.name),
                    ..gap.clone()
                };
                impact.all_gaps().map(named).collect()
            }
            State::Unimported | State::TypedBy(_) | State::Untyped => Vec::new(),
        };
        self.gaps.iter().cloned().chain(self.bumps.iter().flat_map(of_bump)).collect()
    }

    pub fn outcome(&self) -> Outcome {
        match self.count(Verdict::Breaks) {
            _ if !self.allows_gaps && !self.all_gaps().is_empty() => Outcome::Incomplete,
            0 => Outcome::Passed,
            _ => Outcome::Failed,
        }
    }

    pub fn verdict(&self) -> String {
        let (all, lines) = (counted(self.bumps.len(), "bump"), lines_in_words(|verdict| self.count(verdict)));
        let breaking = self.bumps.iter().filter(|bump| bump.count(Verdict::Breaks) > 0).count();
        match self.outcome() {
            Outcome::Failed => format!(
                "Failed: {breaking} of {all} {} the code.{lines}",
                if breaking == 1 { "breaks" } else { "break" }
            ),
            Outcome::Incomplete => format!("Incomplete: not all could be read.{lines}"),
            Outcome::Passed if self.lock_files.is_empty() => {
                format!("Passed: no lock file differs from {}.", self.base)
            }
            Outcome::Passed if self.bumps.is_empty() => "Passed: no locked version changed.".to_owned(),
            Outcome::Passed => format!("Passed: {all}, and no line is known to break.{lines}"),
        }
    }
}
