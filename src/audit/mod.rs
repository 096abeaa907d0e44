//! Checks that the SDKs and the schema of one release agree, and that each is sound by itself.
//!
//! Invariant: what differs between languages by design is at most a counted note.

mod agreement;
mod grouping;
mod members;
mod report;
pub(crate) mod run;
mod soundness;
mod traits;
mod types;

use crate::error::Problem;
use crate::model::Surface;
use crate::rules::Severity;
use agreement::Agreement;
pub(crate) use report::{Audit, Column, Observation};

/// Each surface comes with a column that names it. They are in different languages.
pub(crate) fn audit(sources: Vec<(Column, Surface)>) -> Result<Audit, Problem> {
    let (mut columns, surfaces): (Vec<_>, Vec<_>) = sources.into_iter().unzip();
    let agreement = (surfaces.len() > 1).then(|| agreement::check(&surfaces));
    let is_vacuous = |found: &Agreement| {
        !found.has_common_ground && found.observations.iter().all(|o| o.severity != Severity::Breaking)
    };
    if agreement.as_ref().is_some_and(is_vacuous) {
        let cause = "they have no generated resource, function or type in common";
        return Err(Problem::new(cause, "give generated SDKs of one provider, or audit each alone"));
    }
    let Agreement { mut observations, not_compared, .. } = agreement.unwrap_or_default();
    for (index, (column, surface)) in columns.iter_mut().zip(&surfaces).enumerate() {
        column.gaps.clone_from(&surface.gaps);
        (column.documented, column.properties) = soundness::documented(surface);
        for mut observation in soundness::check(surface, index, surfaces.len()) {
            // With several sources, failure must mean that they disagree.
            if surfaces.len() > 1 {
                observation.severity = observation.severity.min(Severity::Risky);
            }
            observations.push(observation);
        }
    }
    let mut audit = Audit { columns, observations, not_compared, allows_gaps: false, warnings: Vec::new() };
    audit.amend(|_| {});
    Ok(audit)
}
