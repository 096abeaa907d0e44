//! Takes the files and folders of a user's own program, and gives the bytes of each code file in them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use super::budget::Budget;
use super::paths::FileKinds;
use super::problems::unreadable;
use crate::error::{Error, Problem};
use crate::limits::Limits;

pub(crate) struct ProgramFile {
    /// As it was reached from the arguments, with `/` between folders.
    pub path: String,
    /// Without links, so that imports can be matched against it.
    pub place: PathBuf,
    pub bytes: Vec<u8>,
}

/// The files in or below `paths` whose names pass `is_code`, each once. `packages` are left out, should they lie
/// among them. `language` names the code in the error for a path that has none.
pub(crate) fn program_files(
    paths: &[PathBuf],
    language: impl Display,
    is_code: impl Fn(&str) -> bool,
    kinds: &'static dyn FileKinds,
    packages: &[&Path],
    limits: Limits,
) -> Result<Vec<ProgramFile>, Error> {
    let packages: Vec<_> = packages.iter().filter_map(|package| package.canonicalize().ok()).collect();
    let (mut files, budget) = (BTreeMap::new(), Budget::new(limits));
    for top in paths {
        let fail = |cause: &dyn Display| {
            Problem::new(cause, "give the files or folders of your program").about(top.display())
        };
        top.metadata().map_err(|error| fail(&error))?;
        let packages = packages.clone();
        let is_own = move |entry: &DirEntry| {
            !kinds.is_installed(entry.path())
                && !entry.path().canonicalize().is_ok_and(|place| packages.contains(&place))
        };
        // Rules of the user's own machine would make one program give two reports.
        let walk = WalkBuilder::new(top)
            .require_git(false)
            .git_global(false)
            .ignore(false)
            .filter_entry(is_own)
            .build();
        let mut has_code = false;
        for entry in walk {
            let found = entry.map_err(|error| fail(&error))?.into_path();
            if !is_code(&found.file_name().unwrap_or_default().to_string_lossy()) || !found.is_file() {
                continue;
            }
            has_code = true;
            let path = found
                .strip_prefix(".")
                .unwrap_or(&found)
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/");
            let read = || {
                let bytes =
                    budget.read(&path, File::open(&found).map_err(unreadable)?, 0)?.map_err(unreadable)?;
                Ok((found.canonicalize().map_err(unreadable)?, bytes))
            };
            let (place, bytes) = read().map_err(|problem: Problem| problem.about(&path))?;
            files.entry(place.clone()).or_insert(ProgramFile { path, place, bytes });
        }
        if !has_code {
            return Err(fail(&format!("it holds no {language} code that .gitignore leaves in")));
        }
    }
    Ok(files.into_values().collect())
}
