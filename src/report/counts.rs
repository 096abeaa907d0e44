//! How many changes there are of each severity.

use serde::Serialize;

use super::finding::Finding;
use crate::rules::Severity;

/// Each change counts once: an accepted one as `accepted`, whatever its severity.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Counts {
    pub breaking: usize,
    pub risky: usize,
    pub compatible: usize,
    pub note: usize,
    pub accepted: usize,
}

impl Counts {
    pub(super) fn of(changes: impl Iterator<Item = (Severity, bool)>) -> Self {
        let mut counts = Self::default();
        for (severity, is_accepted) in changes {
            *match severity {
                Severity::Note => &mut counts.note,
                _ if is_accepted => &mut counts.accepted,
                Severity::Breaking => &mut counts.breaking,
                Severity::Risky => &mut counts.risky,
                Severity::Compatible => &mut counts.compatible,
            } += 1;
        }
        counts
    }

    pub(super) fn of_findings<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        Self::of(findings.into_iter().map(|finding| (finding.severity, finding.accepted.is_some())))
    }

    pub fn api_changes(&self) -> usize {
        self.breaking + self.risky + self.compatible + self.accepted
    }
}
