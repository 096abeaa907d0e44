//! `sdkdrift.toml`: a project's own severities, accepted changes and gate settings.

mod file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{Error, Problem};
use crate::model::VersionNumber;
use crate::report::{Finding, Pattern, Report};
use crate::rules::Severity;
use crate::source;

pub(crate) const FILE_NAME: &str = "sdkdrift.toml";

/// The mildest change that the gate treats as a break.
#[derive(Clone, Copy, Debug, Default, Deserialize, clap::ValueEnum)]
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
    rules: Vec<&'static str>,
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

    pub fn name(&self) -> String {
        self.file.as_deref().unwrap_or(Path::new(FILE_NAME)).display().to_string()
    }

    /// Drops ignored modules, sets severities and marks accepted changes. Returns a warning for each
    /// `[[accept]]` entry that did nothing.
    pub fn apply(&self, report: &mut Report) -> Vec<String> {
        report.ignore(|finding| self.ignored.iter().any(|module| module.declares(finding)));
        let in_force: Vec<_> = self.accepted.iter().map(|entry| entry.is_in_force(report)).collect();
        let mut used = vec![false; self.accepted.len()];
        report.amend(|finding| {
            finding.severity = self.severities.get(finding.rule.id).copied().unwrap_or(finding.severity);
            for (index, entry) in self.accepted.iter().enumerate() {
                if in_force[index] && entry.covers(finding) {
                    finding.accepted.get_or_insert_with(|| entry.reason.clone());
                    used[index] = true;
                }
            }
        });
        let idle = self.accepted.iter().zip(in_force).zip(used).filter(|(_, used)| !used);
        idle.map(|((entry, in_force), _)| {
            let fault = match &entry.until {
                Some(until) if !in_force => format!("ended with {until}"),
                _ => "matches no change".to_owned(),
            };
            format!("{}:{}: this [[accept]] entry {fault}; remove it", self.name(), entry.line)
        })
        .collect()
    }
}

impl Acceptance {
    fn covers(&self, finding: &Finding) -> bool {
        self.rules.contains(&finding.rule.id) && Pattern::cover(&self.symbols, finding)
    }

    /// Where the new version is not known, it is at least later than the old.
    fn is_in_force(&self, report: &Report) -> bool {
        let until = self.until.as_deref().and_then(|until| VersionNumber::parse(until, report.new.language));
        until.is_none_or(|until| {
            report.new.number().is_none_or(|new| new.order(&until).is_le())
                && report.old.number().is_none_or(|old| old.order(&until).is_lt())
        })
    }
}
