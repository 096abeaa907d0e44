//! Takes two versions of an SDK and the paths of a user's program, and gives the lines that the upgrade touches.

use std::path::{Path, PathBuf};

use super::impact;
use super::report::Impact;
use crate::compare::Matching;
use crate::error::{Error, Problem};
use crate::lang::{self, FILE_KINDS, FRONTENDS};
use crate::load::Loader;
use crate::report::Report;
use crate::{diff, source};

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
        let matching = &Matching::new(&old.surface, &new.surface);
        impact(Report::new(before, after, matching), matching, import_name, files, limits)
    })
}

fn not_importable() -> Problem {
    let languages: Vec<_> = FRONTENDS.iter().map(|frontend| frontend.language().to_string()).collect();
    Problem::new(
        "it is a schema, which no program imports",
        format!("give the {} SDK", languages.join(" or ")),
    )
}
