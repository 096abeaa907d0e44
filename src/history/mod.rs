//! Takes a series of releases, and gives a short row on each: what changed, and whether its version allowed that.
//!
//! `series` compares each release with the one before, and only the rows are kept.

mod presence;
mod series;

use std::path::PathBuf;

use serde::Serialize;

use crate::config::Config;
use crate::error::Error;
use crate::gate;
use crate::load::Loader;
use crate::model::Surface;
use crate::report::{Bump, Counts, EntrySummary, Filter, Outcome, PRESENCE, Pattern, Whole};
use crate::rules::Severity;
use crate::source::Inclusion;
use crate::words::{counted, listed};
pub(crate) use series::{Step, walk};

/// How many of a release's entries are kept, gravest first, unless a page is to list them all.
const MOST_ENTRIES: usize = 50;

#[derive(Default, Serialize)]
pub(crate) struct Row {
    pub version: String,
    /// The release that it was compared with.
    pub previous: Option<String>,
    /// Of causes. `None` for the first release and for one that could not be read.
    pub counts: Option<Counts>,
    pub required_bump: Option<Bump>,
    /// `None` where the versions do not tell.
    pub made_bump: Option<Bump>,
    pub breaks_semver: bool,
    pub gaps: usize,
    pub error: Option<String>,
    /// When symbols are followed: `present` at the start, or `appeared` or `gone` with what holds them.
    pub presence: Option<&'static str>,
    /// What breaks or may break, or when symbols are followed, all that happened to them.
    pub changes: Vec<EntrySummary>,
    pub more_changes: usize,
}

pub(crate) struct History {
    pub title: String,
    pub rows: Vec<Row>,
    filter: Filter,
    was_present: bool,
}

/// With `symbols`, the rows tell only of those.
pub(crate) fn run(
    loader: &Loader,
    sources: &[PathBuf],
    inclusion: Inclusion,
    symbols: Vec<Pattern>,
    config: &Config,
) -> Result<History, Error> {
    let mut history = History::new(symbols, loader.options.quotes_declarations);
    walk(loader, sources, inclusion, |version, step| history.record(version, step, config))?;
    Ok(history)
}

impl History {
    fn new(symbols: Vec<Pattern>, lists_all: bool) -> Self {
        let least_severity =
            if symbols.is_empty() && !lists_all { Severity::Risky } else { Severity::Compatible };
        Self {
            title: String::new(),
            rows: Vec::new(),
            filter: Filter { least_severity, symbols, lists_all, raises_all: false },
            was_present: false,
        }
    }

    pub fn followed(&self) -> &[Pattern] {
        &self.filter.symbols
    }

    fn record(&mut self, version: String, step: Step, config: &Config) {
        let mut row = Row { version, ..Row::default() };
        match step {
            Step::Unreadable(error) => row.error = Some(error.summary()),
            Step::First(surface) => {
                self.title = format!("History of {}", surface.package.name.as_deref().unwrap_or("the SDK"));
                (row.presence, row.gaps) =
                    (self.note_presence(surface).map(|_| "present"), surface.gaps.len());
            }
            Step::Next(surface, mut report) => {
                config.apply(&mut report);
                // A version that goes down promises nothing, like one that is missing.
                let gate = gate::check(&mut report, &config.for_semver(), Vec::new()).ok();
                row.made_bump = gate.as_ref().and_then(|gate| gate.made_bump);
                row.breaks_semver =
                    row.made_bump.is_some() && gate.is_some_and(|gate| gate.outcome == Outcome::Failed);
                let view = Whole::Package(&report).view(&self.filter);
                let is_told =
                    view.entries.iter().any(|entry| PRESENCE.contains(&entry.change().kind.category()));
                row.previous =
                    self.rows.iter().rfind(|row| row.error.is_none()).map(|row| row.version.clone());
                (row.counts, row.required_bump, row.gaps) =
                    (Some(view.entry_counts), Some(report.required_bump()), report.gaps.len());
                let most = if self.filter.lists_all { usize::MAX } else { MOST_ENTRIES };
                row.changes = view.entries.iter().take(most).map(EntrySummary::from).collect();
                row.more_changes = view.entries.len() - row.changes.len();
                row.presence = self.note_presence(surface).filter(|_| !is_told && !report.has_gaps());
            }
        }
        self.rows.push(row);
    }

    /// How the followed symbols' presence differs from that in the release before.
    fn note_presence(&mut self, surface: &Surface) -> Option<&'static str> {
        let is_present = self.filter.symbols.iter().any(|pattern| presence::is_in(surface, pattern));
        (std::mem::replace(&mut self.was_present, is_present) != is_present).then_some(if is_present {
            "appeared"
        } else {
            "gone"
        })
    }

    pub fn breakers(&self) -> Vec<&str> {
        self.rows.iter().filter(|row| row.breaks_semver).map(|row| row.version.as_str()).collect()
    }

    pub fn verdict(&self) -> String {
        let (breakers, steps) =
            (self.breakers(), self.rows.iter().filter(|row| row.counts.is_some()).count());
        let unread = self.rows.iter().filter(|row| row.error.is_some() || row.gaps > 0).count();
        let verdict = match breakers.len() {
            0 => format!("None of {} broke SemVer.", counted(steps, "release")),
            count => format!("{count} of {} broke SemVer: {}.", counted(steps, "release"), listed(&breakers)),
        };
        if unread == 0 {
            verdict
        } else {
            format!("{verdict} {} could not be read in full.", counted(unread, "release"))
        }
    }
}
