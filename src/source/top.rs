//! Takes a path on disk, and gives it from the top of the repository, which is where CI services start.

use std::path::{Component, Path, PathBuf};

/// Outside a repository it is the CI job's workspace, or else the current folder.
pub(crate) fn top() -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let workspace =
        std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from).filter(|top| here.starts_with(top));
    let repository = here.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned);
    repository.or(workspace).unwrap_or(here)
}

/// A path that is not below the top stays absolute.
pub(crate) fn from_top(path: &Path) -> String {
    let mut whole = PathBuf::new();
    for step in std::env::current_dir().unwrap_or_default().join(path).components() {
        match step {
            Component::ParentDir => _ = whole.pop(),
            step => whole.push(step),
        }
    }
    whole.strip_prefix(top()).unwrap_or(&whole).to_string_lossy().replace('\\', "/")
}
