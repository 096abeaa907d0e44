//! Where a package lies among a source's files. Every folder here is empty or ends in `/`.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::Problem;

#[derive(Default)]
pub(crate) struct Layout {
    /// The folder of the API. Code files are named by their paths below it.
    pub root: String,
    /// The folder of the project's own files, such as its manifest.
    pub project: String,
    /// The paths below `root` that can be imported. `None` if all can.
    pub importable: Option<BTreeSet<String>>,
    /// Whether the manifests in every folder above `root` are read too.
    pub looks_above: bool,
    /// The files that are installed under another path than they have below `root`, each with that path.
    pub moved: BTreeMap<String, String>,
    /// Further files that describe the package, wherever they lie and whatever they are called.
    pub named: BTreeSet<String>,
}

impl Layout {
    /// What a file of the source is called within the package, if it is a part of it.
    pub fn name_of<'a>(&'a self, path: &'a str) -> Option<&'a str> {
        let is_importable =
            |below: &&str| self.importable.as_ref().is_none_or(|files| files.contains(*below));
        self.moved
            .get(path)
            .map(String::as_str)
            .or_else(|| path.strip_prefix(&self.root).filter(is_importable))
    }
}

/// What led to a package. A frontend makes a [`Layout`] of it.
#[derive(Clone, Copy)]
pub(crate) enum FoundBy<'a> {
    /// The top folder of a generated SDK.
    Generated(&'a str),
    /// The folder of a project that has a manifest.
    Manifest(&'a str),
    /// The shallowest folder with an entry file or, failing that, with any code.
    Code(&'a str),
}

/// The project that a manifest marks.
pub(crate) struct Project<'a> {
    pub folder: &'a str,
    /// Whether a build wrote the manifest, which then outranks hand-written ones at the same depth.
    pub is_built: bool,
}

/// `("a/b/", "c.py")` of `a/b/c.py`.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1))
}

pub(super) fn more_than_one(first: &str, second: &str) -> Problem {
    Problem::new(
        format!("it holds more than one package ({first} and {second})"),
        "give the folder of the one to compare",
    )
}
