//! Takes a source's listing and a project's folder, and gives the project's files by their paths below that folder.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::error::Problem;
use crate::lang::layout::split;
use crate::lang::limiter::{Refusal, guarded};
use crate::lang::manifests::malformed;
use crate::lang::python::file_names::{FILE_NAMES, TYPE_MARKER};
use crate::source::{Listing, decode, tidy_path};

/// The code and type markers of a wheel: for each installed path, the file's path in the project.
pub(in crate::lang::python) type Contents = BTreeMap<String, String>;

pub(in crate::lang::python) struct Tree<'a> {
    listing: &'a Listing<'a>,
    pub folder: &'a str,
    /// Sorted.
    pub paths: Vec<&'a str>,
    opened: RefCell<BTreeSet<String>>,
}

pub(super) fn joined(folder: &str, path: &str) -> String {
    tidy_path(&format!("{folder}/{path}"))
}

/// What follows `folder` in `path`, which is nothing if they are the same. Both are tidy.
pub(super) fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

impl<'a> Tree<'a> {
    pub fn new(listing: &'a Listing<'a>, folder: &'a str) -> Self {
        let mut paths: Vec<_> = listing.paths.iter().filter_map(|path| path.strip_prefix(folder)).collect();
        paths.sort_unstable();
        Self { listing, folder, paths, opened: RefCell::default() }
    }

    /// The files that were read, from the top of the source.
    pub fn into_opened(self) -> BTreeSet<String> {
        self.opened.into_inner()
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.paths.binary_search(&path).is_ok()
    }

    /// The path from the top of the source.
    pub(super) fn whole(&self, path: &str) -> String {
        format!("{}{path}", self.folder)
    }

    fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>, Problem> {
        let path = tidy_path(path);
        if !self.has(&path) {
            return Ok(None);
        }
        self.opened.borrow_mut().insert(self.whole(&path));
        (self.listing.read)(&self.whole(&path))
    }

    pub(super) fn text(&self, path: &str) -> Result<Option<String>, Problem> {
        let Some(bytes) = self.bytes(path)? else { return Ok(None) };
        Ok(Some(decode(&bytes).map_err(|cause| malformed(&self.whole(path), cause))?.into_owned()))
    }

    /// Null if there is no such file.
    pub(super) fn toml(&self, path: &str) -> Result<Value, Problem> {
        let Some(text) = self.text(path)? else { return Ok(Value::Null) };
        toml::from_str(&text).map_err(|error| malformed(&self.whole(path), error.message()))
    }

    /// Reads Python code within the limits. What does not parse states nothing, as it may be for another Python.
    pub(super) fn script<T>(
        &self,
        path: &str,
        read: impl FnOnce(&str) -> Result<Option<T>, String>,
    ) -> Result<Option<T>, Problem> {
        let Some(bytes) = self.bytes(path)? else { return Ok(None) };
        match guarded(&self.whole(path), self.listing.limits, || read(&decode(&bytes)?)) {
            Ok(read) => Ok(read),
            Err(Refusal::Unreadable(_)) => Ok(None),
            Err(Refusal::OutOfTime(problem)) => Err(problem),
        }
    }

    /// The code and type markers in a folder or at a path, each with what follows that place.
    pub(super) fn within(&self, place: &str) -> Vec<(&'a str, &'a str)> {
        let place = tidy_path(place);
        let from = self.paths.partition_point(|path| *path < place.as_str());
        let near = self.paths[from..].iter().take_while(|path| path.starts_with(&place));
        let wanted = near.filter(|path| FILE_NAMES.is_code(path) || split(path).1 == TYPE_MARKER);
        wanted.filter_map(|&path| Some((path, below(path, &place)?))).collect()
    }

    /// What is at `place`, installed as `installed`.
    pub(super) fn take(&self, place: &str, installed: &str) -> Contents {
        self.within(place)
            .into_iter()
            .map(|(path, rest)| (joined(installed, rest), path.to_owned()))
            .collect()
    }

    /// The package or module with this dotted name in `folder`, with the stubs beside a module.
    pub(super) fn module(&self, folder: &str, name: &str) -> Contents {
        let forms = ["", ".py", ".pyi"].map(|ending| name.replace('.', "/") + ending);
        forms.iter().flat_map(|path| self.take(&joined(folder, path), path)).collect()
    }

    /// The same, in the first of the usual two folders that has it.
    pub(super) fn usual_module(&self, name: &str) -> Option<Contents> {
        ["", "src"].into_iter().map(|folder| self.module(folder, name)).find(|found| !found.is_empty())
    }

    pub(super) fn is_package(&self, folder: &str) -> bool {
        FILE_NAMES.entries.iter().any(|entry| self.has(&joined(folder, entry)))
    }
}
