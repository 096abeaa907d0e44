//! Takes a folder on disk, and gives its files as a [`Store`]. Links are followed only within the folder.

use std::fs::File;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::budget::Budget;
use super::paths::{Scope, tidy_path};
use super::problems;
use super::store::Store;
use crate::error::Problem;

pub(super) struct Directory {
    files: Vec<(String, u64)>,
    /// Where each of `files` is on disk.
    places: Vec<PathBuf>,
    links: Vec<String>,
}

impl Directory {
    /// `ignored` has the files and folders to pass over, by their paths below `top`.
    pub fn open(
        top: &Path,
        ignored: &FxHashSet<String>,
        scope: Scope,
        budget: &Budget,
    ) -> Result<Self, Problem> {
        let real_top = top.canonicalize().map_err(problems::unreadable)?;
        let mut found = Self { files: Vec::new(), places: Vec::new(), links: Vec::new() };
        let path_of =
            |place: &Path| tidy_path(&place.strip_prefix(&real_top).unwrap_or(place).to_string_lossy());
        let mut walk = WalkDir::new(&real_top)
            .follow_links(true)
            .sort_by(|a, b| a.file_name().cmp(b.file_name()))
            .into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                // What a link to a folder above it leads to is read under its own name.
                Err(error) if error.loop_ancestor().is_some() => continue,
                Err(error) if error.path().is_some_and(Path::is_symlink) => {
                    found.links.extend(error.path().map(path_of).filter(|path| !scope.is_clutter(path)));
                    continue;
                }
                Err(error) => return Err(unreadable("a folder", error)),
            };
            let (path, is_folder) = (path_of(entry.path()), entry.file_type().is_dir());
            budget.admit(&path)?;
            let is_foreign =
                entry.depth() > 0 && (ignored.contains(&path) || is_someone_elses(&entry, scope));
            let leads_out = entry.path_is_symlink()
                && !entry.path().canonicalize().is_ok_and(|target| target.starts_with(&real_top));
            if is_folder && (is_foreign || leads_out) {
                walk.skip_current_dir();
                let indexes = scope
                    .kinds
                    .entry_files()
                    .into_iter()
                    .filter(|index| !is_foreign && entry.path().join(index).exists());
                found.links.extend(indexes.map(|index| format!("{path}/{index}")));
            } else if is_folder || is_foreign {
                continue;
            } else if leads_out || !entry.file_type().is_file() {
                found.links.push(path);
            } else {
                found
                    .files
                    .push((path.clone(), entry.metadata().map_err(|error| unreadable(&path, error))?.len()));
                found.places.push(entry.into_path());
            }
        }
        Ok(found)
    }
}

fn is_someone_elses(entry: &DirEntry, scope: Scope) -> bool {
    scope.is_clutter(&entry.file_name().to_string_lossy())
        || (entry.file_type().is_dir() && scope.kinds.is_installed(entry.path()))
}

fn unreadable(what: &str, error: impl std::fmt::Display) -> Problem {
    Problem::new(format!("{what} in it cannot be read: {error}"), "check its permissions")
}

impl Store for Directory {
    fn links(&self) -> &[String] {
        &self.links
    }

    fn list(&self) -> &[(String, u64)] {
        &self.files
    }

    fn read(&self, index: usize, budget: &Budget) -> Result<Vec<u8>, Problem> {
        let (path, size) = &self.files[index];
        let file = File::open(&self.places[index]).map_err(|error| unreadable(path, error))?;
        budget.read(path, file, *size)?.map_err(|error| unreadable(path, error))
    }
}
