//! A folder that may hold several packages: on disk, in a work tree or at a revision. It gives single files, the list
//! of all, and the source for any path in it.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::budget::Budget;
use super::checkout::Checkout;
use super::directory::Directory;
use super::git::{list, object_id};
use super::paths::{FileKinds, Scope};
use super::problems::unreadable;
use super::spec::Spec;
use super::store::Store;
use super::text::decode;
use crate::error::Problem;
use crate::limits::{Limits, MIB};

/// Far more than any manifest or lock file needs.
const LONGEST_MANIFEST: u64 = 64 * MIB;

#[derive(Clone)]
pub(crate) enum Folder<'a> {
    Disk(PathBuf),
    WorkTree(&'a Checkout),
    Revision { checkout: &'a Checkout, revision: String, path: String },
}

/// Joins two paths, either of which may be empty.
pub(crate) fn below(folder: &str, path: &str) -> String {
    let slash = if folder.is_empty() || folder.ends_with('/') || path.is_empty() { "" } else { "/" };
    format!("{folder}{slash}{path}")
}

fn on_disk(top: &Path, path: &str) -> PathBuf {
    Some(top.join(path)).filter(|place| !place.as_os_str().is_empty()).unwrap_or(".".into())
}

impl<'a> Folder<'a> {
    /// `None` for a source that is no folder.
    pub fn of(spec: &Spec, checkout: Option<&'a Checkout>) -> Option<Self> {
        match spec {
            Spec::Path(path) | Spec::Checkout(path) => path.is_dir().then(|| Self::Disk(path.clone())),
            Spec::Git { revision, path } => {
                // git takes `./` for the current folder, and not `.`.
                let path = if path == "." { "./" } else { path }.to_owned();
                Some(Self::Revision { checkout: checkout?, revision: revision.clone(), path })
            }
            Spec::Published(_) => None,
        }
    }

    pub fn at(checkout: &'a Checkout, revision: &str) -> Self {
        Self::Revision { checkout, revision: revision.to_owned(), path: String::new() }
    }

    pub fn spec(&self, inner: &str) -> Spec {
        match self {
            Self::Disk(top) => Spec::Path(on_disk(top, inner)),
            Self::WorkTree(checkout) => Spec::Checkout(on_disk(&checkout.top, inner)),
            Self::Revision { revision, path, .. } => {
                Spec::Git { revision: revision.clone(), path: below(path, inner) }
            }
        }
    }

    /// `None` if there is no such file or folder.
    fn open<T>(&self, inner: &str, take: impl FnOnce(&mut dyn Read) -> T) -> Result<Option<T>, Problem> {
        let top = match self {
            Self::Disk(top) => top,
            Self::WorkTree(checkout) => &checkout.top,
            Self::Revision { checkout, revision, path } => {
                let name = format!("{revision}:{}", below(path, inner));
                return checkout.objects.get(&name, |_, _, contents| take(contents));
            }
        };
        match std::fs::File::open(on_disk(top, inner)) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                Ok(None)
            }
            opened => Ok(Some(take(&mut opened.map_err(unreadable)?))),
        }
    }

    pub fn has(&self, inner: &str) -> Result<bool, Problem> {
        match self.spec(inner) {
            Spec::Path(place) | Spec::Checkout(place) => Ok(place.exists()),
            Spec::Git { .. } | Spec::Published(_) => Ok(self.open(inner, |_| ())?.is_some()),
        }
    }

    /// The bytes of a manifest or a lock file.
    pub fn read_bytes(&self, inner: &str) -> Result<Option<Vec<u8>>, Problem> {
        let mut bytes = Vec::new();
        let read = self.open(inner, |file| file.take(LONGEST_MANIFEST + 1).read_to_end(&mut bytes))?;
        if read.transpose().map_err(unreadable)?.is_none() {
            return Ok(None);
        }
        let too_long = || {
            Problem::new(format!("{inner} has more than {} MiB", LONGEST_MANIFEST / MIB), "check the file")
        };
        (bytes.len() as u64 <= LONGEST_MANIFEST).then_some(Some(bytes)).ok_or_else(too_long)
    }

    pub fn read(&self, inner: &str) -> Result<Option<String>, Problem> {
        let Some(bytes) = self.read_bytes(inner)? else { return Ok(None) };
        let text =
            decode(&bytes).map_err(|cause| Problem::new(format!("{inner}: {cause}"), "save it as UTF-8"))?;
        Ok(Some(text.into_owned()))
    }

    /// Sorted, and without those in hidden and tool folders.
    pub fn files(&self, kinds: &'static dyn FileKinds, limits: Limits) -> Result<Vec<String>, Problem> {
        let scope = Scope::api(kinds);
        let mut files = match self {
            Self::Disk(top) => {
                let all =
                    Directory::open(&on_disk(top, ""), &Default::default(), scope, &Budget::new(limits))?;
                all.list().iter().map(|(path, _)| path.clone()).collect()
            }
            Self::WorkTree(_) => {
                let deleted: BTreeSet<_> =
                    list(&["ls-files", "-z", "--deleted", "--full-name", ":/"])?.into_iter().collect();
                let known = list(&[
                    "ls-files",
                    "-z",
                    "--cached",
                    "--others",
                    "--exclude-standard",
                    "--full-name",
                    ":/",
                ])?;
                known.into_iter().filter(|path| !deleted.contains(path)).collect()
            }
            Self::Revision { revision, path, .. } => {
                let tree = object_id(&format!("{revision}:{path}"))?;
                let names =
                    |tree: String| list(&["ls-tree", "-r", "-z", "--name-only", "--full-tree", &tree]);
                tree.map(names).transpose()?.unwrap_or_default()
            }
        };
        files.retain(|path| !scope.is_clutter(path));
        files.sort_unstable();
        Ok(files)
    }
}
