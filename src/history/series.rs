//! Takes a series of sources or a range of releases, and compares each release with the one before it.

use std::path::PathBuf;

use crate::diff;
use crate::error::{Error, Problem};
use crate::load::{Loaded, Loader, spec};
use crate::model::Surface;
use crate::report::Report;
use crate::source::{Inclusion, Spec};
use crate::threads::on_all_cores;
use crate::words::listed;

/// What one release of a series turned out to be.
pub(crate) enum Step<'a> {
    /// The first that could be read.
    First(&'a Surface),
    /// With its differences from the last one that could be read.
    Next(&'a Surface, Box<Report>),
    Unreadable(Error),
}

/// Visits the releases in order, each with its version. One that cannot be read is an error only if no two can.
pub(crate) fn walk(
    loader: &Loader,
    sources: &[PathBuf],
    inclusion: Inclusion,
    mut visit: impl FnMut(String, Step) + Send,
) -> Result<(), Error> {
    let specs = releases(loader, sources, inclusion)?;
    loader.progress.expect_releases(specs.len());
    on_all_cores(loader.options.limits, || {
        let (mut previous, mut first_error, mut has_compared) = (None::<Loaded>, None, false);
        for (spec, loaded) in specs.iter().zip(loader.series(&specs)) {
            let compared = loaded.and_then(|new| {
                let report =
                    previous.as_ref().map(|old| diff::report(old, &new, loader.options)).transpose()?;
                Ok((new, report))
            });
            match compared {
                Ok((new, report)) => {
                    let version =
                        new.surface.package.version.clone().unwrap_or_else(|| spec.version_or_label());
                    has_compared |= report.is_some();
                    let step = match report {
                        Some(report) => Step::Next(&new.surface, Box::new(report)),
                        None => Step::First(&new.surface),
                    };
                    visit(version, step);
                    previous = Some(new);
                }
                Err(error) => {
                    first_error.get_or_insert_with(|| error.clone());
                    visit(spec.version_or_label(), Step::Unreadable(error));
                }
            }
            loader.progress.finish_release();
        }
        first_error.filter(|_| !has_compared).map_or(Ok(()), Err)
    })
}

/// The sources, with each range replaced by its releases.
fn releases(loader: &Loader, sources: &[PathBuf], inclusion: Inclusion) -> Result<Vec<Spec>, Error> {
    let mut specs = Vec::new();
    for source in sources {
        specs.extend(
            loader
                .registries
                .expand(spec(source)?, inclusion)
                .map_err(|problem| problem.about(source.display()))?,
        );
    }
    let named = listed(&sources.iter().map(|source| source.display().to_string()).collect::<Vec<_>>());
    if specs.len() < 2 {
        let help =
            "give a range from an older to a newer version, as in pypi:NAME@1.0.0..2.0.0, or several sources";
        return Err(Problem::new("it names fewer than two releases", help).about(named));
    }
    Ok(specs)
}
