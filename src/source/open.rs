//! Takes a [`Spec`], works out how it is stored, and passes its files through a [`PackageReader`].

use std::fs::File;
use std::io::Read;

use positioned_io::ReadAt;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::paths::Scope;
use super::problems::{duplicated, not_a_package, unreadable};
use super::reader::{Contents, Listing, Manifests, Opened, PackageReader};
use super::registry::Registries;
use super::spec::Spec;
use super::store::Store;
use super::text::decode;
use super::yaml::{is_yaml, yaml_as_json};
use super::{directory, git, tarball, zipfile};
use crate::error::Problem;
use crate::limits::Limits;
use crate::progress::Progress;

/// Empty for a source that is on this machine.
pub(crate) fn download(spec: &Spec, registries: &Registries) -> Result<Vec<u8>, Problem> {
    if let Spec::Published(release) = spec { registries.fetch(release) } else { Ok(Vec::new()) }
}

/// What to pass over in a folder on disk.
pub(super) fn ignored(spec: &Spec) -> Result<FxHashSet<String>, Problem> {
    if let Spec::Checkout(folder) = spec { git::ignored_in(folder) } else { Ok(FxHashSet::default()) }
}

/// JSON or YAML, as JSON.
fn document(name: &str, bytes: &[u8]) -> Result<String, Problem> {
    let text = decode(bytes).map_err(|cause| Problem::new(cause, "save it as UTF-8"))?;
    if is_yaml(name) { yaml_as_json(&text) } else { Ok(text.into_owned()) }
}

pub(crate) struct Opener<'a, R> {
    pub reader: &'a R,
    pub limits: Limits,
    pub progress: &'a Progress,
    /// Folders to pass over, each ending in `/`.
    pub left_out: &'a [String],
}

impl<R: PackageReader> Opener<'_, R> {
    fn scope(&self) -> Scope {
        Scope::api(self.reader.kinds())
    }

    /// A published release comes with its `download`.
    pub fn open(&self, spec: &Spec, download: Vec<u8>) -> Result<Opened<R>, Problem> {
        let budget = &Budget::new(self.limits);
        let in_memory =
            |name: &str, bytes: Vec<u8>| self.read_file(name, &bytes[..], bytes.len() as u64, budget);
        match spec {
            Spec::Published(_) if zipfile::is_zip(&download) => {
                self.read_store(&zipfile::Zip::open(&download, self.scope(), budget)?, budget)
            }
            Spec::Published(_) => in_memory("", download),
            Spec::Git { revision, path } => match git::open(revision, path, self.scope(), budget)? {
                git::Object::Folder(tree) => self.read_store(&tree, budget),
                git::Object::File(bytes) => in_memory(path.rsplit('/').next().unwrap_or(path), bytes),
            },
            Spec::Path(path) | Spec::Checkout(path) if path.is_dir() => self.read_store(
                &directory::Directory::open(path, &ignored(spec)?, self.scope(), budget)?,
                budget,
            ),
            Spec::Path(path) | Spec::Checkout(path) => {
                let file = File::open(path).map_err(unreadable)?;
                let size = file.metadata().map_err(unreadable)?.len();
                let mut head = [0; 4];
                // A pipe cannot be read at an offset, and goes on to be read whole.
                if size > 0 && file.read_exact_at(0, &mut head).is_ok() && zipfile::is_zip(&head) {
                    return self.read_store(&zipfile::Zip::open(&file, self.scope(), budget)?, budget);
                }
                self.read_file(&path.file_name().unwrap_or_default().to_string_lossy(), file, size, budget)
            }
        }
    }

    /// Another file of a document, as JSON. `None` if it is not within the document's folder, as a link may not be.
    pub fn document_beside(&self, spec: &Spec, path: &str) -> Result<Option<String>, Problem> {
        let budget = Budget::new(self.limits);
        let bytes = match spec {
            Spec::Path(main) | Spec::Checkout(main) => {
                let folder =
                    std::path::absolute(main).ok().and_then(|main| main.parent()?.canonicalize().ok());
                let file = folder.and_then(|top| {
                    top.join(path).canonicalize().ok().filter(|it| it.starts_with(top) && it.is_file())
                });
                let Some(file) = file else { return Ok(None) };
                budget.read_whole(File::open(file).map_err(unreadable)?, 0)?.map_err(unreadable)?
            }
            Spec::Git { revision, path: main } => {
                let name =
                    format!("{revision}:{}{path}", &main[..main.rfind('/').map_or(0, |slash| slash + 1)]);
                let Ok(bytes) = git::git(&["cat-file", "blob", "--end-of-options", &name])? else {
                    return Ok(None);
                };
                bytes
            }
            Spec::Published(_) => return Ok(None),
        };
        let within =
            |problem: Problem| Problem::new(format!("{path}: {}", problem.into_cause()), "correct that file");
        document(path, &bytes).map(Some).map_err(within)
    }

    /// Archives and JSON are known by their content, and source files and YAML by their name.
    fn read_file(
        &self,
        name: &str,
        mut file: impl Read + Send,
        size: u64,
        budget: &Budget,
    ) -> Result<Opened<R>, Problem> {
        let mut head = Vec::new();
        file.by_ref().take(512).read_to_end(&mut head).map_err(unreadable)?;
        let mut file = head.as_slice().chain(file);
        let mut whole = || budget.read_whole(&mut file, size)?.map_err(unreadable);
        let is_json = name.to_lowercase().ends_with(".json");
        // Past a byte-order mark, and the zeros of UTF-16.
        let first_mark = head.iter().find(|byte| byte.is_ascii_graphic());
        if head.is_empty() {
            Err(Problem::new("the file is empty", "download or build it again"))
        } else if zipfile::is_zip(&head) {
            self.read_store(&zipfile::Zip::open(&whole()?, self.scope(), budget)?, budget)
        } else if tarball::is_tarball(&head) {
            self.progress.expect(size);
            tarball::read(self.reader, self.progress.track(file), &head, budget).map(Opened::Package)
        } else if self.reader.kinds().declares_api(name) {
            let bytes = budget.read(name, file, size)?.map_err(unreadable)?;
            Ok(Opened::LoneFile { name: name.to_owned(), file: self.reader.read(name, &bytes, None)? })
        } else if is_yaml(name) || first_mark == Some(&b'{') || (is_json && first_mark != Some(&b'<')) {
            Ok(Opened::Json { name: name.to_owned(), text: document(name, &whole()?)? })
        } else if first_mark == Some(&b'<') {
            Err(Problem::new("it is a web page, not a package", "the download failed; check its address"))
        } else {
            Err(not_a_package())
        }
    }

    fn read_store(&self, store: &impl Store, budget: &Budget) -> Result<Opened<R>, Problem> {
        let is_own = |path: &str| !self.left_out.iter().any(|folder| path.starts_with(folder));
        let files = || store.list().iter().enumerate().filter(|(_, (path, _))| is_own(path));
        let paths = || files().map(|(_, (path, _))| path.as_str());
        let links =
            || store.links().iter().map(String::as_str).filter(|path| self.reader.kinds().is_code(path));
        let read = |wanted: &str| {
            files()
                .find(|(_, (path, _))| path == wanted)
                .map(|(index, _)| store.read(index, budget))
                .transpose()
        };
        let layout = self.reader.locate(&Listing {
            paths: &paths().chain(links()).collect::<Vec<_>>(),
            read: &read,
            limits: self.limits,
        })?;
        let mut manifests = Manifests::new();
        for (index, (path, _)) in files().filter(|(_, (path, _))| self.reader.wants_manifest(&layout, path)) {
            if manifests.insert(path.to_owned(), store.read(index, budget)?).is_some() {
                return Err(duplicated(path));
            }
        }
        let code: Vec<_> = files().filter(|(_, (path, _))| self.reader.wants_code(&layout, path)).collect();
        self.progress.expect(code.iter().map(|(_, (_, size))| size).sum());
        // Collected whole, so that the error reported is the first in the list on any number of threads.
        let files: Vec<Result<_, Problem>> = code
            .into_par_iter()
            .map(|(index, (path, size))| {
                let packed = self.reader.recalls().then(|| store.packed(index)).flatten();
                let read = match packed.as_ref().and_then(|packed| self.reader.recall(path, packed)) {
                    Some(recalled) => recalled,
                    None => self.reader.read(path, &store.read(index, budget)?, packed.as_deref())?,
                };
                self.progress.advance(*size);
                Ok((path.clone(), read))
            })
            .collect();
        let links = links()
            .filter(|path| self.reader.wants_code(&layout, path))
            .map(|path| Ok((path.to_owned(), self.reader.link(path))));
        let code = files.into_iter().chain(links).collect::<Result<_, _>>()?;
        let mut paths: Vec<_> = paths().map(str::to_owned).chain(store.links().iter().cloned()).collect();
        paths.sort_unstable();
        Ok(Opened::Package(Contents {
            layout,
            code,
            manifests,
            paths,
            wrapper: store.wrapper().map(str::to_owned),
        }))
    }
}
