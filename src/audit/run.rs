//! Takes the sources of one release, at most one in each language, and gives their audit.

use std::path::PathBuf;

use super::audit;
use super::report::{Audit, Column};
use crate::diff::release;
use crate::error::{Error, Problem};
use crate::lang::FRONTENDS;
use crate::load::{Loader, spec};
use crate::model::Surface;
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
