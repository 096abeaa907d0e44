//! How loudly CI should report an entry. The annotation and test formats all use this scale.

use crate::report::{Entry, Outcome, Report};
use crate::rules::Severity;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    Error,
    Warning,
    Information,
}

impl Level {
    /// Under `check`, an error is what stops the release, so a break in a major release only warns.
    pub fn of(entry: &Entry, report: &Report) -> Self {
        match entry.severity {
            _ if entry.is_objected() => Self::Error,
            _ if entry.accepted().is_some() => Self::Information,
            Severity::Breaking if report.gate.is_none() => Self::Error,
            Severity::Breaking | Severity::Risky => Self::Warning,
            Severity::Compatible | Severity::Note => Self::Information,
        }
    }

    pub fn of_gaps(report: &Report) -> Self {
        let stops_the_gate = report.gate.as_ref().is_some_and(|gate| gate.outcome == Outcome::Incomplete);
        if stops_the_gate { Self::Error } else { Self::Warning }
    }
}
