//! Reads Python packages.
//!
//! `frontend` is the way in. `project` reads the manifests, from which `layout` finds the importable files and `manifests`
//! describes the package. `package` reads and links the code, and `program` lowers a user's program. `pulumi` is a layer
//! over `declarations`. `loading` says whether the package can be imported.

mod bindings;
mod branches;
mod build_output;
mod conditions;
mod declarations;
mod early;
mod file_names;
mod frontend;
mod http;
mod importable;
mod imports;
mod installed;
mod layout;
mod lazy;
mod lines;
mod linkage;
mod loading;
mod manifests;
mod modules;
mod newer_syntax;
mod notation;
mod package;
mod parser;
mod pieces;
mod plain;
mod program;
#[cfg(feature = "cli")]
mod programs;
mod project;
mod protobuf;
mod pulumi;
mod requirements;
mod resolver;
mod respelling;
mod rules;
mod skeleton;
mod standard_classes;
mod standard_library;
mod stubs;
mod syntax;
mod tokens;
mod top_modules;
mod workspace;

pub(super) use frontend::Python;
pub(super) use rules::RULES;
