//! What installing a package gives and asks for, apart from its API: the ways to load it, commands, extras and ranges.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::names::Name;
use super::types::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Installed {
    /// The files and folders at which reading started, from the top of the source.
    pub roots: Vec<String>,
    /// By what a program writes after the package's name, which is empty for the package itself.
    #[serde(skip_serializing_if = "is_default")]
    pub imports: BTreeMap<Name, Ways>,
    /// Whether the paths of its build output are missing from those, as in a checkout.
    #[serde(skip_serializing_if = "is_default")]
    pub lacks_deep_paths: bool,
    /// What some of those export, where the surface does not have it: by a deep path, or in a second set of declarations.
    #[serde(skip_serializing_if = "is_default")]
    pub exports: BTreeMap<Name, BTreeSet<Name>>,
    /// A kind that is absent is not stated, as where a build script computes it.
    #[serde(skip_serializing_if = "is_default")]
    pub offers: BTreeMap<Offer, BTreeSet<Name>>,
    /// The versions of the runtime that it allows, as the manifest writes them. Empty allows any.
    #[serde(skip_serializing_if = "is_default")]
    pub runtime: Option<String>,
    /// Likewise for each package of which a project can have only one version: a peer, or any dependency in Python.
    #[serde(skip_serializing_if = "is_default")]
    pub shared: Option<BTreeMap<String, String>>,
    /// The packages that it may use, and that are not installed with it: those of extras, and optional peers.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: BTreeSet<String>,
    /// The extras that it asks of each dependency.
    #[serde(skip_serializing_if = "is_default")]
    pub asked_extras: BTreeMap<String, BTreeSet<String>>,
    /// Whether a build still stands between these files and what users install.
    #[serde(skip_serializing_if = "is_default")]
    pub is_unbuilt: bool,
}

bitflags::bitflags! {
    /// The ways in which one import finds a file that it can load.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
    pub(crate) struct Ways: u8 {
        const IMPORT = 1;
        const REQUIRE = 2;
        /// Under the conditions of a bundler for browsers.
        const BUNDLE = 4;
        /// A type checker finds declarations for an `import`.
        const IMPORT_TYPES = 8;
        const REQUIRE_TYPES = 16;
        /// What `require` gives is one value, as `export =` declares.
        const ASSIGNED = 32;
        /// The manifest does not name it. It works because the file is there, or matches a pattern.
        const DEEP = 64;
        /// It is a folder with a manifest of its own.
        const FOLDER = 128;
    }
}

impl Ways {
    pub const CODE: Self = Self::IMPORT.union(Self::REQUIRE).union(Self::BUNDLE);
    pub const TYPES: Self = Self::IMPORT_TYPES.union(Self::REQUIRE_TYPES);
}

/// Something with a name that an installer sets up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Offer {
    /// A `bin`, a console script or a GUI script.
    Command,
    /// Any other entry point, named `group:name`.
    Plugin,
    Extra,
    /// A `py.typed`, by its path as installed.
    TypeMarker,
}
