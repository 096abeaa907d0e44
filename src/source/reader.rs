//! The trait to which an opened source hands its files, and the form in which the results come back.

use std::collections::BTreeMap;

use super::paths::FileKinds;
use crate::error::Problem;
use crate::limits::Limits;

/// Finds the package among a source's files, and reads its code. It is called on every core at once.
pub(crate) trait PackageReader: Sync {
    /// Where the package is.
    type Layout;
    /// What it makes of one code file.
    type File: Send;

    fn kinds(&self) -> &'static dyn FileKinds;

    fn locate(&self, listing: &Listing) -> Result<Self::Layout, Problem>;
    fn wants_code(&self, layout: &Self::Layout, path: &str) -> bool;
    fn wants_manifest(&self, layout: &Self::Layout, path: &str) -> bool;

    /// Whether anything comes of knowing a file by its packed bytes.
    fn recalls(&self) -> bool;
    /// What it made of the file before, if it knows these packed bytes. Then they are not unpacked.
    fn recall(&self, path: &str, packed: &[u8]) -> Option<Self::File>;
    /// `packed` is a shorter form that is the same only for the same bytes.
    fn read(&self, path: &str, bytes: &[u8], packed: Option<&[u8]>) -> Result<Self::File, Problem>;
    /// What stands for a file that is only a link, and is not followed.
    fn link(&self, path: &str) -> Self::File;
}

type FileBytes = Result<Option<Vec<u8>>, Problem>;

/// The files of a source, before the package among them is known.
pub(crate) struct Listing<'a> {
    pub paths: &'a [&'a str],
    /// Gives the bytes of one of them. A tarball has only kept its manifests.
    pub read: &'a dyn Fn(&str) -> FileBytes,
    /// For parsing what is read.
    pub limits: Limits,
}

/// The bytes of each manifest, by its path.
pub(crate) type Manifests = BTreeMap<String, Vec<u8>>;

/// What a source turned out to hold.
pub(crate) enum Opened<R: PackageReader> {
    Package(Contents<R>),
    LoneFile { name: String, file: R::File },
    Json { name: String, text: String },
}

/// The files of a package that the reader wanted. Paths leave out an archive's top folder.
pub(crate) struct Contents<R: PackageReader> {
    pub layout: R::Layout,
    pub code: Vec<(String, R::File)>,
    pub manifests: Manifests,
    /// Of all files, sorted.
    pub paths: Vec<String>,
    /// The folder that an archive wraps everything in, which may be empty. `None` for what is no archive.
    pub wrapper: Option<String>,
}
