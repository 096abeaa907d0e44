//! The trait by which a language tells how its programs are read.

use std::path::{Path, PathBuf};

use super::form::Stmt;
use crate::model::Type;

/// Where an import may lead among the program's own files. The paths have no ending.
pub(crate) enum ImportPath {
    /// From the folder of the file that imports.
    Relative(PathBuf),
    /// From the top of the project.
    InProject(PathBuf),
}

/// A project's name for some of its own modules. A `*` in the one stands for the same text as in the other.
pub(crate) struct Alias {
    pub pattern: String,
    pub target: PathBuf,
}

pub(crate) trait Programs: Sync {
    /// The error says where and why it does not parse.
    fn lower(&self, path: &str, text: &str) -> Result<Vec<Stmt>, String>;

    /// `None` for a specifier that can only name another package, or be an alias.
    fn import_path(&self, specifier: &str) -> Option<ImportPath>;

    /// Those that the config in this folder sets, the first to try first. `None` if it has no config.
    fn aliases(&self, _folder: &Path) -> Option<Vec<Alias>> {
        None
    }

    /// The packages that the manifest in this folder asks for, each with its range.
    fn requirements(&self, _folder: &Path) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Whether the values of a type of the language's own have this member. `None` if that is not known.
    fn has_member(&self, ty: &Type, member: &str) -> Option<bool>;

    /// Whether a comment on this line, or on the one before it, tells the type checker to pass over it.
    fn is_unchecked(&self, before: &str, line: &str) -> bool;

    /// Whether the checker refuses a parameter without a type in this file.
    fn demands_types(&self, _path: &str) -> bool {
        false
    }

    /// Whether a file is only for the language's tools, so that no user of its package runs it.
    fn is_for_tools(&self, path: &str) -> bool;

    /// Whether the language brings this module, with its types.
    fn is_standard_module(&self, specifier: &str) -> bool;

    /// The names under which the package of this name is likely to be imported.
    fn likely_imports(&self, package: &str) -> Vec<String>;

    /// The package whose types this one declares, if that is all that it does.
    fn typed_package(&self, package: &str) -> Option<String>;
}
