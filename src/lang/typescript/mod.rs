//! Takes the files of a TypeScript package, and gives its API.
//!
//! `frontend` is the way in. `npm` reads `package.json` and resolves as Node does, `package` reads and links the code,
//! and `program` lowers a user's program.
//!
//! To follow how plain TypeScript is read, start at `declarations`. `pulumi` is a layer over that: `reader` declares its
//! hooks, and `dialect` chooses the files that get it.

mod annotation;
mod builtins;
mod comment;
#[cfg(feature = "cli")]
mod component_files;
mod constants;
mod declarations;
mod dialect;
mod early;
mod frontend;
mod http;
mod imports;
mod lines;
mod linkage;
mod literals;
mod members;
mod merging;
mod modules;
mod notation;
mod npm;
mod operators;
mod package;
mod parser;
mod paths;
mod program;
#[cfg(feature = "cli")]
mod programs;
#[cfg(feature = "cli")]
mod project_config;
mod properties;
mod pulumi;
mod reader;
mod rules;
mod signatures;
mod skeleton;
mod tokens;
mod workspace;

pub(super) use frontend::TypeScript;
