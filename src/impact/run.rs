//! Takes two versions of an SDK and the paths of a user's program, and gives the lines that the upgrade touches.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::file::File;
use super::report::{Impact, Use};
use super::sdk::Sdk;
use super::tracer::{Trace, Tracer};
use crate::compare::Matching;
use crate::diff;
use crate::error::{Error, Problem};
use crate::lang::{self, FILE_KINDS, FRONTENDS, Frontend};
use crate::limits::Limits;
use crate::load::Loader;
use crate::model::Gap;
use crate::report::Report;
use crate::source::{self, ProgramFile};

/// `import_name` replaces the one that the old version states.
pub(crate) fn run(
    loader: &Loader,
    old: &Path,
    new: &Path,
    program: &[PathBuf],
    import_name: Option<String>,
) -> Result<Impact, Error> {
    let (packages, limits) = ([old, new], loader.options.limits);
    loader.pair(old, new, |old, new| {
        let (before, after) = diff::releases(old, new, loader.options)?;
        let package = &old.surface.package;
        let frontend = lang::frontend(package.language).ok_or_else(|| not_importable().about(&old.spec))?;
        let unnamed = || {
            Problem::new("it does not state its name", "say how it is imported, with --import-name")
                .about(&old.spec)
        };
        let import_name = import_name.or_else(|| package.imported_as()).ok_or_else(unnamed)?;
        let is_code = |name: &str| frontend.file_names().is_program(name);
        let files = source::program_files(program, package.language, is_code, FILE_KINDS, &packages, limits)?;
        let [old, new] = diff::comparable(&old.surface, &new.surface);
        let matching = &Matching::new(&old, &new);
        trace(frontend, Report::new(before, after, matching, false), matching, import_name, files, limits)
    })
}

fn not_importable() -> Problem {
    let languages: Vec<_> = FRONTENDS.iter().map(|frontend| frontend.language().to_string()).collect();
    Problem::new(
        "it is a schema, which no program imports",
        format!("give the {} SDK", languages.join(" or ")),
    )
}

fn trace(
    frontend: &dyn Frontend,
    report: Report,
    matching: &Matching,
    import_name: String,
    files: Vec<ProgramFile>,
    limits: Limits,
) -> Result<Impact, Error> {
    let files: Vec<_> =
        files.into_par_iter().map(|found| File::read(found, frontend, limits)).collect::<Result<_, _>>()?;
    let sdk = Sdk::new(matching, report.findings(), &import_name);
    let Trace { hits, is_imported, abandoned } = Tracer::new(&sdk, &files, frontend).trace();
    let gaps = files.iter().enumerate().filter_map(|(index, file)| {
        let too_involved =
            || abandoned.contains(&index).then(|| "its values are too involved to follow".to_owned());
        let reason = file.fault.clone().or_else(too_involved)?;
        Some(Gap { file: file.found.path.clone(), reason, ..Gap::default() })
    });
    let uses = hits.into_iter().map(|((site, finding), verdict)| {
        let file = &files[site.file];
        Use::new(&file.found.path, &file.text, site.span, finding, verdict)
    });
    let unimported = (!is_imported).then_some(import_name);
    Ok(Impact::new(report, uses.collect(), gaps.collect(), files.len(), unimported))
}
