//! Takes the sources of one release, at most one in each language, and gives their audit.

use std::path::PathBuf;

use super::agreement::{self, Agreement};
use super::report::{Audit, Column};
use super::soundness;
use crate::diff::release;
use crate::error::{Error, Problem};
use crate::lang::FRONTENDS;
use crate::load::{Loader, spec};
use crate::model::Surface;
use crate::rules::Severity;
use crate::source::Spec;
use crate::threads::on_all_cores;
use crate::words::listed;

pub(crate) fn run(loader: &Loader, sources: &[PathBuf]) -> Result<Audit, Error> {
    let specs: Vec<_> = sources.iter().map(|source| spec(source)).collect::<Result<_, _>>()?;
    on_all_cores(loader.options.limits, || {
        let mut columns: Vec<(Column, Surface)> = Vec::new();
        for loaded in loader.all(&specs) {
            let loaded = loaded?;
            let language = loaded.surface.package.language;
            if columns.iter().any(|(column, _)| column.language() == language) {
                return Err(Problem::new(format!("it is a second {language} source"), one_of_each())
                    .about(loaded.spec));
            }
            columns.push((Column::new(release(&loaded, None)), loaded.surface));
        }
        audit(columns)
            .map_err(|problem| problem.about(listed(&specs.iter().map(Spec::to_string).collect::<Vec<_>>())))
    })
}

fn one_of_each() -> String {
    let sdks: Vec<_> = FRONTENDS.iter().map(|frontend| format!("one {} SDK", frontend.language())).collect();
    format!("give at most {} and one schema; `sdkdrift diff` compares versions", sdks.join(", "))
}

/// Each surface comes with a column that names it. They are in different languages.
fn audit(sources: Vec<(Column, Surface)>) -> Result<Audit, Problem> {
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
