//! Takes a source that holds a program, and gives the bytes of each code file in it.

use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use super::budget::Budget;
use super::paths::FileKinds;
use super::problems::unreadable;
use super::registry::Registries;
use super::spec::Spec;
use super::whole::every_file;
use crate::error::{Error, Problem};
use crate::limits::Limits;

const ARCHIVES: [&str; 5] = [".whl", ".zip", ".tgz", ".gz", ".tar"];

pub(crate) struct ProgramFile {
    /// As it was reached from the arguments, with `/` between folders.
    pub path: String,
    /// Without links, so that imports can be matched against it.
    pub place: PathBuf,
    /// False for a file of an archive, a release or a revision.
    pub is_on_disk: bool,
    pub bytes: Vec<u8>,
}

/// The files whose names pass `is_code`. `packages` are left out, should they lie among them.
pub(crate) fn program_files(
    spec: &Spec,
    registries: &Registries,
    is_code: impl Fn(&str) -> bool,
    kinds: &'static dyn FileKinds,
    packages: &[&Path],
    limits: Limits,
) -> Result<Vec<ProgramFile>, Error> {
    let is_archive = |path: &Path| {
        path.is_file()
            && ARCHIVES.iter().any(|ending| path.to_string_lossy().to_lowercase().ends_with(ending))
    };
    if let Spec::Path(top) | Spec::Checkout(top) = spec
        && !is_archive(top)
    {
        return on_disk(top, is_code, kinds, packages, limits);
    }
    let files = every_file(spec, registries, kinds, limits).map_err(|problem| problem.about(spec))?;
    let file = |(name, bytes): (String, Vec<u8>)| {
        let path = format!("{}/{name}", spec.label());
        ProgramFile { place: Path::new("/").join(&path), path, is_on_disk: false, bytes }
    };
    Ok(files.into_iter().filter(|(name, _)| is_code(name)).map(file).collect())
}

fn on_disk(
    top: &Path,
    is_code: impl Fn(&str) -> bool,
    kinds: &'static dyn FileKinds,
    packages: &[&Path],
    limits: Limits,
) -> Result<Vec<ProgramFile>, Error> {
    let packages: Vec<_> = packages.iter().filter_map(|package| package.canonicalize().ok()).collect();
    let (mut files, budget) = (Vec::new(), Budget::new(limits));
    let fail = |cause: &dyn Display| {
        Problem::new(cause, "give the files or folders of your program").about(top.display())
    };
    top.metadata().map_err(|error| fail(&error))?;
    let is_own = move |entry: &DirEntry| {
        !kinds.is_installed(entry.path())
            && (packages.is_empty()
                || !entry.path().canonicalize().is_ok_and(|place| packages.contains(&place)))
    };
    // Rules of the user's own machine would make one program give two reports.
    let walk =
        WalkBuilder::new(top).require_git(false).git_global(false).ignore(false).filter_entry(is_own).build();
    for entry in walk {
        let found = entry.map_err(|error| fail(&error))?.into_path();
        if !is_code(&found.file_name().unwrap_or_default().to_string_lossy()) || !found.is_file() {
            continue;
        }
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
        files.push(ProgramFile { path, place, is_on_disk: true, bytes });
    }
    Ok(files)
}
