//! Takes a report or an audit, and changes its findings as the config says.

use super::settings::{Acceptance, Config};
use crate::compare::Caveat;
use crate::model::VersionNumber;
use crate::report::{Pattern, Release, Report};
use crate::rules::{Command, Rule};

impl Config {
    /// Drops ignored modules, sets severities and marks accepted changes. Returns a warning for each
    /// `[[accept]]` entry that did nothing.
    pub fn apply(&self, report: &mut Report) -> Vec<String> {
        report.ignore(|finding| self.ignored.iter().any(|module| module.declares(finding)));
        let mut usage = AcceptUsage::new(self, Command::Diff, Some(&report.old), &report.new);
        report.amend(|finding| {
            if self.unstable.iter().any(|pattern| pattern.declares(finding)) {
                finding.change.subject.caveat = Some(Caveat::Unstable);
            }
            finding.set_severity(self.severities.get(finding.rule.id).copied().unwrap_or(finding.severity));
            finding.accepted = usage.reason(finding.rule, |patterns| Pattern::cover(patterns, finding));
        });
        usage.warnings()
    }

    /// The same for an audit.
    #[cfg(feature = "cli")]
    pub(crate) fn apply_to_audit(&self, audit: &mut crate::audit::Audit) {
        let holds = |patterns: &[Pattern], name: &str| patterns.iter().any(|pattern| pattern.holds(name));
        audit.observations.retain(|observation| !holds(&self.ignored, &observation.subject()));
        let releases = || audit.columns.iter().map(|column| &column.release);
        let Some(release) = releases().find(|release| release.number().is_some()).or(releases().next())
        else {
            return;
        };
        let mut usage = AcceptUsage::new(self, Command::Audit, None, release);
        audit.amend(|observation| {
            observation.severity =
                self.severities.get(observation.rule.id).copied().unwrap_or(observation.severity);
            observation.accepted =
                usage.reason(observation.rule, |patterns| holds(patterns, &observation.subject()));
        });
        (audit.allows_gaps, audit.warnings) = (self.allow_gaps, usage.warnings());
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Ended,
    Idle,
    Used,
}

/// The `[[accept]]` entries that concern one command, and whether each has been of use.
struct AcceptUsage<'a> {
    config: &'a Config,
    entries: Vec<(&'a Acceptance, Use)>,
}

impl<'a> AcceptUsage<'a> {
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
