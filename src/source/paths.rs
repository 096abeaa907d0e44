//! Takes the path of a file in a source, and says whether the file is wanted.
//!
//! What a name means depends on the languages, which this module does not know. It asks a [`FileKinds`].

use std::path::Path;

/// Tells files and folders apart by their names.
pub(crate) trait FileKinds: Sync {
    fn is_code(&self, path: &str) -> bool;
    /// Whether it is code that declares an API, and so can be a source by itself.
    fn declares_api(&self, path: &str) -> bool;
    fn is_manifest(&self, path: &str) -> bool;
    /// The names of the files that stand for their folder in an import.
    fn entry_files(&self) -> Vec<&'static str>;
    /// Whether a file of this name makes its folder a package, which is imported by the folder's name.
    fn marks_package(&self, name: &str) -> bool;
    /// Whether a folder of this name is always filled by a tool, even inside an archive.
    fn is_tool_folder(&self, name: &str) -> bool;
    /// Whether a folder on disk holds what a tool put there, as a virtual environment does.
    fn is_installed(&self, folder: &Path) -> bool;
}

/// Which of a source's files are wanted.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub kinds: &'static dyn FileKinds,
    is_everything: bool,
}

impl Scope {
    /// Code and manifests.
    pub fn api(kinds: &'static dyn FileKinds) -> Self {
        Self { kinds, is_everything: false }
    }

    /// Whatever the package ships.
    pub fn everything(kinds: &'static dyn FileKinds) -> Self {
        Self { kinds, is_everything: true }
    }

    /// What tools and file managers leave behind and, for an API, other people's packages.
    pub fn is_clutter(self, path: &str) -> bool {
        path.split('/').any(|part| {
            matches!(part, ".git" | "__MACOSX")
                || (!self.is_everything && (part.starts_with('.') || self.kinds.is_tool_folder(part)))
        })
    }

    pub fn reads(self, path: &str) -> bool {
        self.is_everything || self.kinds.is_manifest(path) || self.kinds.is_code(path)
    }

    /// The folder that an archive wraps everything in (`package/`, `acme-1.0/`), or "" if there is none.
    pub fn top_folder<'a>(self, mut paths: impl Iterator<Item = &'a str> + Clone) -> &'a str {
        let Some(top) = paths.clone().next().and_then(|first| first.find('/').map(|slash| &first[..=slash]))
        else {
            return "";
        };
        let is_wrapped =
            |path: &str| path.strip_prefix(top).is_some_and(|rest| !self.kinds.marks_package(rest));
        if paths.all(is_wrapped) { top } else { "" }
    }
}

/// Whether a file in a directory would be read as code or as a manifest.
pub(crate) fn is_read(file: &Path, kinds: &'static dyn FileKinds) -> bool {
    Scope::api(kinds).reads(&file.file_name().unwrap_or_default().to_string_lossy())
}

/// A path with `/` between folders, and no `./` or empty parts: `a/b` of `./a\b/`.
pub(crate) fn tidy_path(name: &str) -> String {
    let mut path = String::with_capacity(name.len());
    for part in name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        path.extend([if path.is_empty() { "" } else { "/" }, part]);
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_python_package_is_not_a_wrapping_folder() {
        let scope = Scope::api(crate::lang::FILE_KINDS);
        assert_eq!(
            scope.top_folder(["acme-1.0/setup.py", "acme-1.0/acme/__init__.py"].into_iter()),
            "acme-1.0/"
        );
        assert_eq!(scope.top_folder(["acme/__init__.py", "acme/widget.py"].into_iter()), "");
    }
}
