//! Reads TypeScript packages: declarations from `.d.ts` or `.ts`, and behaviour from `.js` or the same `.ts`.
//!
//! `frontend` is the way in. `manifests` and `entry_points` read `package.json`, `package` reads and links the code,
//! and `program` lowers a user's program.

mod annotation;
mod callables;
mod code;
mod comment;
mod config;
mod declarations;
mod entry_points;
mod excerpt;
mod frontend;
mod imports;
mod lines;
mod manifests;
mod members;
mod merging;
mod modules;
mod package;
mod parser;
#[cfg(feature = "cli")]
mod program;
mod properties;
mod roles;
mod rules;
mod signatures;
mod skeleton;
mod tokens;

pub(super) use frontend::TypeScript;
