//! Opens a package, wherever and however it is stored, and hands each code file to a reader.
//!
//! Files pass through one at a time on every core, so a package is never in memory whole, unless
//! `every_file` is asked for it.
//!
//! Invariant: nothing is executed or unpacked to disk, and no code is parsed here.

mod budget;
mod core_metadata;
mod directory;
mod entry_points;
mod git;
mod layout;
mod metadata;
mod program;
mod registry;
mod spec;
mod tarball;
mod text;
mod top_modules;
mod whole;
mod zipfile;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};

use positioned_io::ReadAt;
use rayon::prelude::*;

use crate::error::Problem;
use crate::limits::Limits;
use crate::model::{Flaw, Language, Package};
use crate::progress::Progress;
use budget::Budget;
pub(crate) use layout::{LanguageChoice, code_language, is_manifest};
use layout::{Layout, Scope};
pub(crate) use metadata::{python_dependencies, python_floor};
pub(crate) use program::{ProgramFile, program_files};
pub(crate) use registry::{Inclusion, Registries, RegistryOptions};
pub(crate) use spec::Spec;
pub(crate) use text::decode;
pub(crate) use whole::{Files, every_file};

const WHAT_IS_READ: &str = "give a wheel, an sdist, an npm tarball, an SDK directory, a .py, .d.ts or .ts file, \
    a schema.json, a snapshot, pypi:NAME@VERSION, npm:NAME@VERSION or git:REV:PATH";

/// How to open a source, and what to make of each code file's path and bytes.
pub(crate) struct Reader<'a, T> {
    pub language: LanguageChoice,
    pub limits: Limits,
    pub progress: &'a Progress,
    pub code: &'a dyn CodeReader<T>,
}

pub(crate) trait CodeReader<T>: Sync {
    /// What it made of the file before, if it knows these packed bytes. Then they are not unpacked.
    fn recall(&self, path: &str, packed: &[u8]) -> Option<T>;
    fn read(&self, path: &str, bytes: &[u8], packed: Option<&[u8]>) -> Result<T, Problem>;
    /// What stands for a file that is only a link, and is not followed.
    fn link(&self, path: &str) -> T;
}

pub(crate) enum Opened<T> {
    Code(Box<Contents<T>>),
    Json { name: String, text: String },
}

impl<T> Opened<T> {
    pub fn files(&self) -> Option<&BTreeMap<String, T>> {
        if let Self::Code(contents) = self { Some(&contents.files) } else { None }
    }
}

impl<T> From<Contents<T>> for Opened<T> {
    fn from(contents: Contents<T>) -> Self {
        Self::Code(Box::new(contents))
    }
}

pub(crate) struct Contents<T> {
    pub package: Package,
    /// The folder of the API, empty or ending in `/`.
    pub root: String,
    /// What the reader made of each code file, by its path below `root`.
    pub files: BTreeMap<String, T>,
    /// What is imported by each subpath, "" being the package itself: the path below `root` of a TypeScript
    /// file, or of Python's main package where `root` is the folder above it.
    pub entries: Vec<(String, String)>,
    /// The path and bytes of `setup.py`, where nothing else describes the package.
    pub setup_script: Option<(String, Vec<u8>)>,
    /// What is wrong with its manifests.
    pub flaws: Vec<Flaw>,
}

/// Files that can be listed first and then read in any order.
trait Store: Sync {
    /// Each file's path, with `/` between folders, and its size as stored.
    fn list(&self) -> &[(String, u64)];
    /// The links that are not followed, and whatever else is no file.
    fn links(&self) -> &[String];
    fn read(&self, index: usize, budget: &Budget) -> Result<Vec<u8>, Problem>;

    /// Where a file is compressed by itself, all that decides what `read` gives.
    fn packed(&self, _index: usize) -> Option<Vec<u8>> {
        None
    }
}

impl<T: Send> Reader<'_, T> {
    /// A published release comes with its `download`.
    pub fn open(&self, spec: &Spec, download: Vec<u8>) -> Result<Opened<T>, Problem> {
        let budget = &Budget::new(self.limits);
        let in_memory =
            |name: &str, bytes: Vec<u8>| self.read_file(name, &bytes[..], bytes.len() as u64, budget);
        match spec {
            Spec::Published(_) if zipfile::is_zip(&download) => {
                self.read_store(&zipfile::Zip::open(&download, Scope::Api, budget)?, budget).map(Opened::from)
            }
            Spec::Published(_) => in_memory("", download),
            Spec::Git { revision, path } => match git::open(revision, path, Scope::Api, budget)? {
                git::Object::Folder(tree) => self.read_store(&tree, budget).map(Opened::from),
                git::Object::File(bytes) => in_memory(path.rsplit('/').next().unwrap_or(path), bytes),
            },
            Spec::Path(path) if path.is_dir() => {
                let mut contents =
                    self.read_store(&directory::Directory::open(path, Scope::Api, budget)?, budget)?;
                if contents.root.is_empty() && contents.package.language == Language::Python {
                    directory::describe_from_parent(path, &mut contents.package)?;
                }
                Ok(Opened::from(contents))
            }
            Spec::Path(path) => {
                let file = File::open(path).map_err(unreadable)?;
                let size = file.metadata().map_err(unreadable)?.len();
                let mut head = [0; 4];
                // A pipe cannot be read at an offset, and goes on to be read whole.
                if size > 0 && file.read_exact_at(0, &mut head).is_ok() && zipfile::is_zip(&head) {
                    return self
                        .read_store(&zipfile::Zip::open(&file, Scope::Api, budget)?, budget)
                        .map(Opened::from);
                }
                self.read_file(&path.file_name().unwrap_or_default().to_string_lossy(), file, size, budget)
            }
        }
    }

    /// Archives and JSON are known by their content, and source files by their name.
    fn read_file(
        &self,
        name: &str,
        mut file: impl Read + Send,
        size: u64,
        budget: &Budget,
    ) -> Result<Opened<T>, Problem> {
        let mut head = Vec::new();
        file.by_ref().take(512).read_to_end(&mut head).map_err(unreadable)?;
        let mut file = head.as_slice().chain(file);
        let mut whole = || budget.read_whole(&mut file, size)?.map_err(unreadable);
        // Past a byte-order mark, and the zeros of UTF-16.
        let first_mark = head.iter().find(|byte| byte.is_ascii_graphic());
        if head.is_empty() {
            Err(Problem::new("the file is empty", "download or build it again"))
        } else if zipfile::is_zip(&head) {
            self.read_store(&zipfile::Zip::open(&whole()?, Scope::Api, budget)?, budget).map(Opened::from)
        } else if tarball::is_tarball(&head) {
            self.progress.expect(size);
            tarball::read(self, file, &head, budget).map(Opened::from)
        } else if let Some(language) = layout::lone_file_language(name) {
            let bytes = budget.read(name, file, size)?.map_err(unreadable)?;
            let files = BTreeMap::from([(name.to_owned(), self.code.read(name, &bytes, None)?)]);
            let package = Package::unnamed(language);
            Ok(Opened::from(Contents {
                package,
                root: String::new(),
                files,
                entries: Vec::new(),
                setup_script: None,
                flaws: Vec::new(),
            }))
        } else if first_mark == Some(&b'{') {
            let bytes = whole()?;
            let text = decode(&bytes).map_err(|cause| Problem::new(cause, "save it as UTF-8"))?.into_owned();
            Ok(Opened::Json { name: name.to_owned(), text })
        } else if first_mark == Some(&b'<') {
            Err(Problem::new("it is a web page, not a package", "the download failed; check its address"))
        } else {
            Err(not_a_package())
        }
    }

    fn read_store(&self, store: &impl Store, budget: &Budget) -> Result<Contents<T>, Problem> {
        let paths = || store.list().iter().map(|(path, _)| path.as_str());
        let links = || store.links().iter().map(String::as_str).filter(|path| code_language(path).is_some());
        let layout = Layout::find(paths().chain(links()), self.language)?;
        let mut manifests = BTreeMap::new();
        for (index, path) in paths().enumerate().filter(|(_, path)| layout.may_describe(path)) {
            if manifests.insert(path.to_owned(), store.read(index, budget)?).is_some() {
                return Err(duplicated(path));
            }
        }
        let code: Vec<_> =
            store.list().iter().enumerate().filter(|(_, (path, _))| layout.holds(path)).collect();
        self.progress.expect(code.iter().map(|(_, (_, size))| size).sum());
        // Collected whole, so that the error reported is the first in the list on any number of threads.
        let files: Vec<Result<_, Problem>> = code
            .into_par_iter()
            .map(|(index, (path, size))| {
                let packed = store.packed(index);
                let read = match packed.as_ref().and_then(|packed| self.code.recall(path, packed)) {
                    Some(recalled) => recalled,
                    None => self.code.read(path, &store.read(index, budget)?, packed.as_deref())?,
                };
                self.progress.advance(*size);
                Ok((path.clone(), read))
            })
            .collect();
        let links =
            links().filter(|path| layout.holds(path)).map(|path| Ok((path.to_owned(), self.code.link(path))));
        layout.assemble(files.into_iter().chain(links).collect::<Result<_, _>>()?, manifests)
    }
}

/// Whether a file in a directory would be read as code or as a manifest.
pub(crate) fn is_read(file: &std::path::Path) -> bool {
    Scope::Api.reads(&file.file_name().unwrap_or_default().to_string_lossy())
}

/// Empty for a source that is on this machine.
pub(crate) fn download(spec: &Spec, registries: &Registries) -> Result<Vec<u8>, Problem> {
    if let Spec::Published(release) = spec { registries.fetch(release) } else { Ok(Vec::new()) }
}

fn not_a_package() -> Problem {
    Problem::new("it is not a package or a source file", WHAT_IS_READ)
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
