//! Takes the sources of one release, at most one in each language, and gives their audit.

use super::agreement::{self, Agreement};
use super::report::{Audit, Column};
use super::scope::Scope;
use super::{components, floors, soundness, undeclared, vendor};
use crate::diff::release;
use crate::error::{Error, Problem};
use crate::lang::{FRONTENDS, Parsing};
use crate::load::{Loaded, Loader, Options};
use crate::model::{FlawKind, Surface};
use crate::rules::Severity;
use crate::source::Spec;
use crate::threads::on_all_cores;
use crate::words::listed;

/// The verdict on a source that is alone covers its syntax, which takes whole files.
pub(crate) fn options_for(sources: &[Spec], options: Options) -> Options {
    if sources.len() == 1 { Options { parsing: Parsing::Whole, ..options } } else { options }
}

/// What an audit does only on request.
#[derive(Clone, Copy)]
pub(crate) struct Extras {
    /// A note on each difference that the generator intends.
    pub by_design: bool,
    /// Holding each package against the lowest versions of its dependencies.
    pub floors: bool,
}

pub(crate) fn run(loader: &Loader, specs: &[Spec], extras: Extras) -> Result<Audit, Error> {
    on_all_cores(loader.options.limits, || {
        let all = match specs {
            [alone] => vec![loader.even_without_api(alone).and_then(with_code)],
            several => loader.all(several),
        };
        let mut columns: Vec<(Column, Surface)> = Vec::new();
        let mut too_low = Vec::new();
        for loaded in all {
            let mut loaded = loaded?;
            let language = loaded.surface.package.language;
            if columns.iter().any(|(column, _)| column.language() == language) {
                return Err(Problem::new(format!("it is a second {language} source"), one_of_each())
                    .about(loaded.spec));
            }
            let mut column = Column::new(release(&loaded, None), Scope::of(&loaded, specs.len() == 1));
            column
                .roots
                .extend(loaded.surface.installed.iter().flat_map(|installed| installed.roots.clone()));
            column.providers = undeclared::providers(&loaded.surface, loader);
            undeclared::drop_declared(&mut loaded.surface, &column.providers);
            column.scope.is_complete &= column.providers.doubt.is_none();
            if extras.floors {
                let (found, gaps) = floors::check(loader, &loaded, columns.len(), specs.len())?;
                too_low.extend(found);
                loaded.surface.gaps.extend(gaps);
                column.scope.checked.push("the lowest versions of its dependencies");
            }
            columns.push((column, loaded.surface));
        }
        let mut audit = audit(columns, extras.by_design).map_err(|problem| {
            problem.about(listed(&specs.iter().map(Spec::to_string).collect::<Vec<_>>()))
        })?;
        audit.observations.extend(too_low);
        audit.amend(|_| {});
        Ok(audit)
    })
}

/// A package with nothing to load would pass.
fn with_code(loaded: Loaded) -> Result<Loaded, Error> {
    let Surface { installed, flaws, gaps, is_partial, .. } = &loaded.surface;
    let can_be_imported = installed.as_ref().is_some_and(|installed| !installed.imports.is_empty());
    let has_finding = !gaps.is_empty() || flaws.iter().any(|flaw| flaw.kind != FlawKind::Untyped);
    if can_be_imported || has_finding || *is_partial || loaded.surface.has_api() {
        return Ok(loaded);
    }
    Err(Problem::lack_of_api("it holds no code that can be imported", "give the built package")
        .about(loaded.spec))
}

fn one_of_each() -> String {
    let sdks: Vec<_> = FRONTENDS.iter().map(|frontend| format!("one {} SDK", frontend.language())).collect();
    format!(
        "give at most {} and one schema or OpenAPI document; `sdkdrift diff` compares versions",
        sdks.join(", ")
    )
}

/// Each surface comes with a column that names it. They are in different languages.
fn audit(sources: Vec<(Column, Surface)>, lists_by_design: bool) -> Result<Audit, Problem> {
    let (mut columns, surfaces): (Vec<_>, Vec<_>) = sources.into_iter().unzip();
    let agreement = match surfaces.len() {
        1 => None,
        _ if vendor::is_meant(&surfaces) => Some(vendor::check(&surfaces, lists_by_design)?),
        _ => Some(agreement::check(&surfaces, lists_by_design, components::compare)),
    };
    let is_vacuous = |found: &Agreement| {
        !found.has_common_ground && found.observations.iter().all(|o| o.severity != Severity::Breaking)
    };
    if agreement.as_ref().is_some_and(is_vacuous) {
        let cause = "they have no resource, function, type or route in common";
        return Err(Problem::new(cause, "give generated SDKs of one provider or API, or audit each alone"));
    }
    let Agreement { mut observations, not_compared, joined, .. } = agreement.unwrap_or_default();
    for (index, (column, surface)) in columns.iter_mut().zip(&surfaces).enumerate() {
        // Among several sources, a syntax error leaves open whether they agree.
        let (malformed, gaps): (Vec<_>, _) =
            surface.gaps.iter().cloned().partition(|gap| gap.malformed_line.is_some() && surfaces.len() == 1);
        column.gaps = gaps;
        observations.extend(malformed.iter().map(|gap| soundness::does_not_compile(surface, gap)));
        (column.documented, column.properties) = soundness::documented(surface);
        for mut observation in soundness::check(surface, index, surfaces.len(), &column.providers) {
            // With several sources, failure must mean that they disagree.
            if surfaces.len() > 1 {
                observation.severity = observation.severity.min(Severity::Risky);
            }
            observations.push(observation);
        }
    }
    Ok(Audit { columns, observations, not_compared, joined, allows_gaps: false, warnings: Vec::new() })
}
