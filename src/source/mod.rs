//! Opens a package, wherever and however it is stored, and hands each code file to a reader.
//!
//! Files pass through one at a time on every core, so a package is never in memory whole.
//!
//! Invariant: nothing is executed or unpacked to disk, and no code is parsed here.

mod directory;
mod layout;
mod limits;
mod metadata;
mod tarball;
mod text;
mod zipfile;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use rayon::prelude::*;

use crate::error::Problem;
use crate::model::{Language, Package};
use crate::progress::Progress;
use layout::Layout;
pub(crate) use layout::code_language;
use limits::Budget;
pub(crate) use metadata::{python_dependencies, python_floor};
pub(crate) use text::decode;

const WHAT_IS_READ: &str =
    "give a wheel, an sdist, an npm tarball, an SDK directory, or a .py, .pyi, .d.ts or .ts file";

/// How to open a source, and what to make of each code file's path and bytes.
pub(crate) struct Reader<'a, T> {
    /// Settles a source that holds both languages.
    pub language: Option<Language>,
    pub progress: &'a Progress,
    pub read_code: &'a (dyn Fn(&str, &[u8]) -> T + Sync),
}

pub(crate) struct Contents<T> {
    pub package: Package,
    /// The folder of the API, empty or ending in `/`.
    pub root: String,
    /// What the reader made of each code file, by its path below `root`.
    pub files: BTreeMap<String, T>,
    /// The path and bytes of `setup.py`, where nothing else describes the package.
    pub setup_script: Option<(String, Vec<u8>)>,
}

/// Files that can be listed first and then read in any order.
trait Store: Sync {
    /// Each file's path, with `/` between folders, and its size as stored.
    fn list(&self) -> &[(String, u64)];
    fn read(&self, index: usize, budget: &Budget) -> Result<Vec<u8>, Problem>;
}

impl<T: Send> Reader<'_, T> {
    pub fn open(&self, path: &Path) -> Result<Contents<T>, Problem> {
        if path.is_dir() {
            let mut contents = self.read_store(&directory::Directory::open(path)?)?;
            if contents.root.is_empty() && contents.package.language == Language::Python {
                directory::describe_from_parent(path, &mut contents.package)?;
            }
            return Ok(contents);
        }
        let mut file = File::open(path).map_err(unreadable)?;
        let mut head = Vec::new();
        file.by_ref().take(512).read_to_end(&mut head).map_err(unreadable)?;
        file.rewind().map_err(unreadable)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if head.is_empty() {
            Err(Problem::new("the file is empty", "download or build it again"))
        } else if zipfile::is_zip(&head) {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).map_err(unreadable)?;
            self.read_store(&zipfile::Zip::open(&bytes)?)
        } else if tarball::is_tarball(&head) {
            tarball::read(self, file, &head)
        } else if let Some(language) = layout::lone_file_language(&name) {
            let bytes = Budget::default().read(&name, file, 0)?.map_err(unreadable)?;
            let files = BTreeMap::from([(name.to_string(), (self.read_code)(&name, &bytes))]);
            Ok(Contents {
                package: Package::unnamed(language),
                root: String::new(),
                files,
                setup_script: None,
            })
        } else if head.trim_ascii_start().starts_with(b"<") {
            Err(Problem::new("it is a web page, not a package", "the download failed; check its address"))
        } else {
            Err(Problem::new("it is not a package or a source file", WHAT_IS_READ))
        }
    }

    fn read_store(&self, store: &impl Store) -> Result<Contents<T>, Problem> {
        let paths = || store.list().iter().map(|(path, _)| path.as_str());
        let layout = Layout::find(paths(), self.language)?;
        let budget = Budget::default();
        let mut manifests = BTreeMap::new();
        for (index, path) in paths().enumerate().filter(|(_, path)| layout.may_describe(path)) {
            manifests.insert(path.to_owned(), store.read(index, &budget)?);
        }
        let code: Vec<_> =
            store.list().iter().enumerate().filter(|(_, (path, _))| layout.holds(path)).collect();
        self.progress.expect(code.iter().map(|(_, (_, size))| size).sum());
        // Collected whole, so that the error reported is the first in the list on any number of threads.
        let files: Vec<Result<_, Problem>> = code
            .into_par_iter()
            .map(|(index, (path, size))| {
                let read = (self.read_code)(path, &store.read(index, &budget)?);
                self.progress.advance(*size);
                Ok((path.clone(), read))
            })
            .collect();
        layout.assemble(files.into_iter().collect::<Result<_, _>>()?, manifests)
    }
}

fn unreadable(error: io::Error) -> Problem {
    match error.kind() {
        io::ErrorKind::NotFound => {
            Problem::new("no such file or directory", format!("check the path; {WHAT_IS_READ}"))
        }
        _ => Problem::new(format!("it cannot be read: {error}"), "check the file and its permissions"),
    }
}

fn damaged(cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!("the archive is damaged or cut short ({cause})"), "download or build it again")
}

fn duplicated(path: &str) -> Problem {
    Problem::new(
        format!("the archive holds {path} twice, so its contents are ambiguous"),
        "rebuild it with each file once",
    )
}

/// An archive entry's name with `/` between folders, and no `./` or empty parts.
fn tidy_path(name: &str) -> String {
    name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
}
