//! Unpacked, installed and checked-out packages.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::limits::Budget;
use super::{Store, layout, metadata, tidy_path};
use crate::error::Problem;
use crate::model::Package;

pub(super) struct Directory {
    files: Vec<(String, u64)>,
    /// Where each of `files` is on disk.
    places: Vec<PathBuf>,
}

impl Directory {
    pub fn open(top: &Path, scope: layout::Scope) -> Result<Self, Problem> {
        let real_top = top.canonicalize().map_err(super::unreadable)?;
        let (mut files, mut places) = (Vec::new(), Vec::new());
        let walk = WalkDir::new(&real_top).sort_by(|a, b| a.file_name().cmp(b.file_name())).into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_someone_elses(entry, scope)) {
            let place = entry.map_err(|error| unreadable("a folder", error))?.into_path();
            let path = tidy_path(&place.strip_prefix(&real_top).unwrap_or(&place).to_string_lossy());
            if !scope.reads(&path) {
                continue;
            }
            // A link may stand for a file of the package, but never for one outside it.
            let inside = place.canonicalize().ok().filter(|target| target.starts_with(&real_top));
            if let Some(metadata) = inside.and_then(|target| target.metadata().ok()).filter(|m| m.is_file()) {
                files.push((path, metadata.len()));
                places.push(place);
            }
        }
        Ok(Self { files, places })
    }
}

fn is_someone_elses(entry: &DirEntry, scope: layout::Scope) -> bool {
    scope.is_clutter(&entry.file_name().to_string_lossy())
        || (entry.file_type().is_dir() && is_installed(entry.path()))
}

/// Whether a folder is a virtual environment, or otherwise holds what a tool put there.
pub(super) fn is_installed(folder: &Path) -> bool {
    ["node_modules", "__pycache__", "site-packages"].iter().any(|name| folder.ends_with(name))
        || ["pyvenv.cfg", "conda-meta"].iter().any(|mark| folder.join(mark).exists())
}

fn unreadable(what: &str, error: impl std::fmt::Display) -> Problem {
    Problem::new(format!("{what} in it cannot be read: {error}"), "check its permissions")
}

impl Store for Directory {
    fn list(&self) -> &[(String, u64)] {
        &self.files
    }

    fn read(&self, index: usize, budget: &Budget) -> Result<Vec<u8>, Problem> {
        let (path, size) = &self.files[index];
        let file = File::open(&self.places[index]).map_err(|error| unreadable(path, error))?;
        budget.read(path, file, *size)?.map_err(|error| unreadable(path, error))
    }
}

/// An installed Python package is described beside its folder, in `NAME-VERSION.dist-info`.
pub(super) fn describe_from_parent(folder: &Path, package: &mut Package) -> Result<(), Problem> {
    let Ok(folder) = folder.canonicalize() else { return Ok(()) };
    let (Some(parent), Some(name)) = (folder.parent(), folder.file_name().and_then(|name| name.to_str()))
    else {
        return Ok(());
    };
    let mut manifests = BTreeMap::new();
    for sibling in fs::read_dir(parent).into_iter().flatten().flatten() {
        let path = format!("{}/METADATA", sibling.file_name().to_string_lossy());
        if metadata::is_named_after(&path, name)
            && let Ok(bytes) = fs::read(parent.join(&path))
        {
            manifests.insert(format!("../{path}"), bytes);
        }
    }
    if manifests.len() == 1 {
        package.import_name = Some(name.to_owned());
        metadata::describe_python(package, &manifests)?;
    }
    Ok(())
}
