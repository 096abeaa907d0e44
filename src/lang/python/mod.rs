//! Reads Python packages, both those that Pulumi generated and ordinary ones.
//!
//! `frontend` is the way in. `top_modules` finds the importable files, `manifests` reads the package's name and
//! requirements, `package` reads and links the code, and `program` lowers a user's program.

mod annotation;
mod body;
mod core_metadata;
mod declarations;
mod file_names;
mod frontend;
mod function;
mod imports;
mod lines;
mod manifests;
mod modules;
mod newer_syntax;
mod ordinary;
mod package;
mod parser;
mod pieces;
mod plain;
#[cfg(feature = "cli")]
mod program;
mod requirements;
mod resource;
mod rules;
mod settle;
mod setup;
mod skeleton;
mod syntax;
mod tokens;
mod top_modules;
mod unread;

pub(super) use frontend::Python;
pub(super) use rules::RULES;
