//! Takes a path, a git revision or a published release, and streams its files to a [`PackageReader`].
//!
//! `spec` parses the argument, `registry` downloads, and `open` picks among `zipfile`, `tarball`, `directory` and
//! `git`. Files pass through one at a time on every core, so a package is never in memory whole, unless
//! `every_file` is asked for it.
//!
//! Invariant: nothing is executed or unpacked to disk, and no language is known here. `lang` says which files
//! matter, through [`FileKinds`] and [`PackageReader`].

mod budget;
#[cfg(feature = "cli")]
mod checkout;
#[cfg(feature = "cli")]
mod dependencies;
mod digest;
mod directory;
#[cfg(feature = "cli")]
mod folder;
mod git;
mod index;
mod network;
mod open;
mod paths;
mod problems;
#[cfg(feature = "cli")]
mod program;
mod reader;
mod registry;
mod requirement;
mod spec;
mod store;
mod tarball;
mod text;
mod top;
#[cfg(feature = "cli")]
mod whole;
mod yaml;
mod zipfile;

pub(crate) use digest::secret_hasher;
pub(crate) use index::Index;
pub(crate) use open::{Opener, download};
pub(crate) use paths::{FileKinds, tidy_path};
pub(crate) use problems::{WHAT_IS_READ, duplicated};
pub(crate) use reader::{Contents, Listing, Manifests, Opened, PackageReader};
pub(crate) use registry::{Registries, RegistryOptions};
pub(crate) use requirement::parse_requirement;
pub(crate) use spec::{Spec, check_package_name};
pub(crate) use text::decode;
#[cfg(feature = "cli")]
pub(crate) use top::{from_top, top};
pub(crate) use yaml::yaml_as_json;
#[cfg(feature = "cli")]
pub(crate) use {
    checkout::{Checkout, Tag},
    dependencies::{DependencySearch, Providers},
    folder::{Folder, below},
    network::agent,
    paths::is_read,
    program::{ProgramFile, program_files},
    registry::Inclusion,
    whole::{Files, every_file},
    yaml::is_yaml,
};
