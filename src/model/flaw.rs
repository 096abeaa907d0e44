//! What is wrong with one version by itself: files that could not be read, and faults that were seen while reading.

use serde::{Deserialize, Serialize};

use super::names::{Name, display_name};
use super::symbol::Location;
use super::types::is_default;

/// A file of the API that could not be read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Gap {
    pub file: String,
    pub reason: String,
    /// A hash of the file, to tell whether both versions hold the same one. Empty if its bytes were not seen.
    pub digest: String,
    /// A checksum of the files that it may lead to, if there are any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behind: Option<u32>,
    /// Where it has a syntax error, if it is not only past a limit or out of reach.
    #[serde(default, skip_serializing_if = "is_default")]
    pub malformed_line: Option<u32>,
}

/// Something wrong with a package by itself, which was seen while reading it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Flaw {
    pub kind: FlawKind,
    pub name: Name,
    pub cause: String,
    pub place: Option<(String, u32)>,
    /// The shortest of the imports that fail through it, as `Installed` names them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocks: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FlawKind {
    Unresolved,
    Shadowed,
    DeadModule,
    PluginVersion,
    PluginPlaceholder,
    Untyped,
    /// A module of the package's own that is imported unconditionally, and is not there.
    MissingModule,
    MissingName,
    /// A file that the manifest names as an entry point, a command or a script.
    MissingFile,
    /// A file in one module system that is loaded as the other.
    WrongFormat,
    /// A package that is imported unconditionally and is no dependency, though one may bring it.
    Undeclared,
    /// The same, in a module that only some programs import.
    UndeclaredAside,
    /// Something of which it cannot be told whether it loads.
    Unchecked,
}

impl Flaw {
    pub fn new(kind: FlawKind, name: &str, cause: String, at: Option<&Location>) -> Self {
        Self {
            kind,
            name: display_name(name).into(),
            cause,
            blocks: Vec::new(),
            place: at.map(|at| (at.file.to_string(), at.line)),
        }
    }
}
