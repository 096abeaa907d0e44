//! Takes the files of a program, and finds the one that an import leads to.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::file::File;
use crate::lang::Frontend;
use crate::lang::program::ImportPath;

pub(super) struct Modules<'a> {
    /// Each file by its path without an ending, and each folder above one, with its entry file if it has one.
    by_path: BTreeMap<PathBuf, Option<usize>>,
    files: &'a [File],
    frontend: &'a dyn Frontend,
    /// The scope of each file that has started.
    pub scopes: Vec<Option<usize>>,
}

impl<'a> Modules<'a> {
    pub fn new(files: &'a [File], frontend: &'a dyn Frontend) -> Self {
        let mut by_path = BTreeMap::new();
        for (index, file) in files.iter().enumerate() {
            let module = file.found.place.with_extension("");
            module
                .ancestors()
                .skip(1)
                .for_each(|folder| _ = by_path.entry(folder.to_owned()).or_insert(None));
            let is_entry = module.ends_with(frontend.rules().modules.entry);
            by_path
                .extend(module.parent().filter(|_| is_entry).map(|folder| (folder.to_owned(), Some(index))));
            by_path.insert(module, Some(index));
        }
        Self { by_path, files, frontend, scopes: vec![None; files.len()] }
    }

    pub fn exists(&self, module: &Path) -> bool {
        self.by_path.contains_key(module)
    }

    /// `None` for a folder without an entry file.
    pub fn file(&self, module: &Path) -> Option<usize> {
        *self.by_path.get(module)?
    }

    /// The module that the file `from` imports by this specifier, if it is one of the program's own.
    pub fn resolve(&self, from: usize, specifier: &str) -> Option<PathBuf> {
        let folder = self.files[from].found.place.parent()?;
        match self.frontend.import_path(specifier)? {
            ImportPath::Relative(path) => {
                let mut module = folder.to_owned();
                for step in path.components().filter(|step| *step != Component::CurDir) {
                    if step == Component::ParentDir { _ = module.pop() } else { module.push(step) }
                }
                Some(module).filter(|module| self.exists(module))
            }
            // Where the project starts is not known, so the folders above the file are tried, and their `src`.
            ImportPath::InProject(below) => {
                let mut candidates =
                    folder.ancestors().flat_map(|top| [top.join(&below), top.join("src").join(&below)]);
                candidates.find(|module| self.exists(module))
            }
        }
    }
}
