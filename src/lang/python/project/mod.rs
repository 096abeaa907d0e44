//! Takes the files of a Python project, and gives what its manifests state: its name, version and requirements, what
//! it offers, and which files its wheel holds.
//!
//! `read` is the way in. `records` reads what a build wrote, `pep621` the standard table, and each build backend's
//! settings have a file of their own. Nothing is run, so what a project computes stays unstated.

mod core_metadata;
mod flit;
mod hatch;
mod maturin;
mod patterns;
mod pdm;
mod pep621;
mod poetry;
mod read;
mod records;
mod setup_cfg;
mod setup_py;
mod setuptools;
mod setuptools_files;
mod stated;
mod tree;
mod uv;
mod values;
mod version;

pub(super) use read::read;
pub(super) use records::installed_beside;
pub(super) use stated::{EntryPoint, Stated};
pub(super) use tree::{Contents, Tree};
