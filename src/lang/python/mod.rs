//! Reads Python packages.
//!
//! `frontend` is the way in. `top_modules` finds the importable files, `manifests` reads the package's name and
//! requirements, `package` reads and links the code, and `program` lowers a user's program. `pulumi` is a layer over
//! `declarations`. `loading` says whether the package can be imported.

mod build_output;
mod core_metadata;
mod declarations;
mod file_names;
mod frontend;
mod importable;
mod imports;
mod lines;
mod linkage;
mod loading;
mod manifests;
mod modules;
mod newer_syntax;
mod package;
mod parser;
mod pieces;
mod plain;
#[cfg(feature = "cli")]
mod program;
mod pulumi;
mod requirements;
mod resolver;
mod rules;
mod setup;
mod skeleton;
mod standard_library;
mod syntax;
mod tokens;
mod top_modules;

pub(super) use frontend::Python;
pub(super) use rules::RULES;
