//! Takes a report or an audit, and changes its findings as the config says.

use super::acceptances::{Acceptances, Certainty, Usage};
use super::settings::Config;
use crate::compare::Caveat;
use crate::model::without_type_namespace;
use crate::report::{Pattern, Report};
use crate::rules::Command;

impl Config {
    /// Drops ignored modules, sets severities and marks accepted changes. Returns a warning for each
    /// `[[accept]]` entry that did nothing.
    pub fn apply(&self, report: &mut Report) -> Vec<String> {
        self.mark(report).warnings(self, Certainty::Partial)
    }

    pub(crate) fn mark(&self, report: &mut Report) -> Usage {
        report.ignore(&self.ignored);
        let mut entries = Acceptances::new(self, Command::Diff, Some(&report.old), &[&report.new]);
        let is_provider = report.new.provider.is_some();
        report.amend(|finding| {
            if self.unstable.iter().any(|pattern| pattern.declares(finding)) {
                finding.change.subject.caveat = Some(Caveat::Unstable);
            }
            finding.set_severity(self.severities.get(finding.rule.id).copied().unwrap_or(finding.severity));
            if !self.accepted.is_empty() {
                let (declared, neutral) = (finding.subject().name(), finding.neutral_name());
                let names = [&declared, without_type_namespace(&declared), &neutral].into_iter();
                let names = names.chain(finding.paths().iter().map(String::as_str));
                finding.accepted = entries.reason(finding.rule, names, |written, loosened| {
                    Pattern::cover(written, finding)
                        || (is_provider && Pattern::cover_loosely(loosened, finding))
                });
            }
        });
        entries.usage
    }

    /// The same for an audit.
    #[cfg(feature = "cli")]
    pub(crate) fn apply_to_audit(&self, audit: &mut crate::audit::Audit) {
        let holds = |patterns: &[Pattern], name: &str| patterns.iter().any(|pattern| pattern.holds(name));
        audit.observations.retain(|observation| !holds(&self.ignored, &observation.subject()));
        let mut releases: Vec<_> = audit.columns.iter().map(|column| &column.release).collect();
        releases.sort_by_key(|release| release.number().is_none());
        let mut entries = Acceptances::new(self, Command::Audit, None, &releases);
        audit.amend(|observation| {
            let (rule, name) = (observation.rule, observation.subject());
            observation.severity = self.severities.get(rule.id).copied().unwrap_or(observation.severity);
            observation.accepted =
                entries.reason(rule, [&name].into_iter(), |written, _| holds(written, &name));
        });
        (audit.allows_gaps, audit.warnings) =
            (self.allow_gaps, entries.usage.warnings(self, Certainty::Partial));
    }
}
