//! `sdkdrift.toml`: a project's own severities, accepted changes and gate settings.

pub(crate) mod file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::audit::Audit;
use crate::error::{Error, Problem};
use crate::model::VersionNumber;
use crate::report::{Pattern, Release, Report};
use crate::rules::{Command, Rule, Severity};
use crate::source;

pub(crate) const FILE_NAME: &str = "sdkdrift.toml";

/// The mildest change that the gate treats as a break.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum FailOn {
    #[default]
    Breaking,
    Risky,
    /// Any change to the API, additions included
    Any,
}

#[derive(Debug, Default)]
pub(crate) struct Config {
    /// As messages should name it. `None` if there is no file.
    pub file: Option<PathBuf>,
    pub fail_on: FailOn,
    pub zero_may_break: bool,
    pub require_deprecation: bool,
    pub allow_gaps: bool,
    ignored: Vec<Pattern>,
    severities: BTreeMap<&'static str, Severity>,
    accepted: Vec<Acceptance>,
}

#[derive(Debug)]
struct Acceptance {
    line: usize,
    rules: Vec<&'static Rule>,
    symbols: Vec<Pattern>,
    reason: String,
    /// The last version in which the change may be released.
    until: Option<String>,
}

impl Config {
    /// The nearest file in the current folder or above it, or else the defaults.
    pub fn find() -> Result<Self, Error> {
        let here = std::env::current_dir().unwrap_or_default();
        let levels = here.ancestors().position(|folder| folder.join(FILE_NAME).exists());
        levels
            .map_or(Ok(Self::default()), |levels| Self::read(Path::new(&("../".repeat(levels) + FILE_NAME))))
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let unreadable = |cause: String| {
            Problem::new(cause, "check the file, or leave out --config").about(path.display())
        };
        let bytes = std::fs::read(path).map_err(|error| unreadable(format!("it cannot be read: {error}")))?;
        let text = source::decode(&bytes).map_err(unreadable)?;
        let config = file::parse(&text)
            .map_err(|(line, problem)| problem.about(format!("{}:{line}", path.display())))?;
        Ok(Self { file: Some(path.to_owned()), ..config })
    }

    /// The gate that asks only whether a version number allowed its breaks.
    pub fn for_semver(&self) -> Self {
        Self { zero_may_break: self.zero_may_break, allow_gaps: true, ..Self::default() }
    }

    pub fn name(&self) -> String {
        self.file.as_deref().unwrap_or(Path::new(FILE_NAME)).display().to_string()
    }

    /// Drops ignored modules, sets severities and marks accepted changes. Returns a warning for each
    /// `[[accept]]` entry that did nothing.
    pub fn apply(&self, report: &mut Report) -> Vec<String> {
        report.ignore(|finding| self.ignored.iter().any(|module| module.declares(finding)));
        let mut ledger = Ledger::new(self, Command::Diff, Some(&report.old), &report.new);
        report.amend(|finding| {
            finding.severity = self.severities.get(finding.rule.id).copied().unwrap_or(finding.severity);
            finding.accepted = ledger.reason(finding.rule, |patterns| Pattern::cover(patterns, finding));
        });
        ledger.warnings()
    }

    /// The same for an audit.
    pub fn apply_to_audit(&self, audit: &mut Audit) {
        let holds = |patterns: &[Pattern], name: &str| patterns.iter().any(|pattern| pattern.holds(name));
        audit.observations.retain(|observation| !holds(&self.ignored, &observation.subject()));
        let releases = || audit.columns.iter().map(|column| &column.release);
        let Some(release) = releases().find(|release| release.number().is_some()).or(releases().next())
        else {
            return;
        };
        let mut ledger = Ledger::new(self, Command::Audit, None, release);
        audit.amend(|observation| {
            observation.severity =
                self.severities.get(observation.rule.id).copied().unwrap_or(observation.severity);
            observation.accepted =
                ledger.reason(observation.rule, |patterns| holds(patterns, &observation.subject()));
        });
        (audit.allows_gaps, audit.warnings) = (self.allow_gaps, ledger.warnings());
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Ended,
    Idle,
    Used,
}

/// The `[[accept]]` entries that concern one command, and whether each has been of use.
struct Ledger<'a> {
    config: &'a Config,
    entries: Vec<(&'a Acceptance, Use)>,
}

impl<'a> Ledger<'a> {
    fn new(config: &'a Config, command: Command, old: Option<&Release>, new: &Release) -> Self {
        let state = |entry: &Acceptance| {
            let until = entry.until.as_deref().and_then(|until| VersionNumber::parse(until, new.scheme));
            // Where the new version is not known, it is at least later than the old.
            let has_ended = until.is_some_and(|until| {
                new.number().is_some_and(|new| new.order(&until).is_gt())
                    || old.and_then(Release::number).is_some_and(|old| old.order(&until).is_ge())
            });
            if has_ended { Use::Ended } else { Use::Idle }
        };
        let own =
            config.accepted.iter().filter(|entry| entry.rules.iter().any(|rule| rule.command == command));
        Self { config, entries: own.map(|entry| (entry, state(entry))).collect() }
    }

    /// The reason of the first entry that has this rule and whose patterns pass the test.
    fn reason(&mut self, rule: &Rule, covers: impl Fn(&[Pattern]) -> bool) -> Option<String> {
        let mut reason = None;
        for (entry, state) in &mut self.entries {
            if *state != Use::Ended
                && entry.rules.iter().any(|own| own.id == rule.id)
                && covers(&entry.symbols)
            {
                *state = Use::Used;
                reason.get_or_insert_with(|| entry.reason.clone());
            }
        }
        reason
    }

    fn warnings(self) -> Vec<String> {
        let warning = |(entry, state): &(&Acceptance, Use)| {
            let fault = match state {
                Use::Used => return None,
                Use::Ended => format!("ended with {}", entry.until.as_deref()?),
                Use::Idle => "matches no change".to_owned(),
            };
            Some(format!("{}:{}: this [[accept]] entry {fault}; remove it", self.config.name(), entry.line))
        };
        self.entries.iter().filter_map(warning).collect()
    }
}
