//! Takes the files of a TypeScript package, and gives its API.
//!
//! `frontend` is the way in. `manifests` and `entry_points` read `package.json`, `package` reads and links the code,
//! and `program` lowers a user's program.
//!
//! To follow how plain TypeScript is read, start at `declarations`. `pulumi` is a layer over that: `reader` declares its
//! hooks, and `dialect` chooses the files that get it.

mod annotation;
mod comment;
mod declarations;
mod dialect;
mod entry_points;
mod frontend;
mod imports;
mod lines;
mod literals;
mod manifests;
mod members;
mod merging;
mod modules;
mod package;
mod parser;
mod paths;
#[cfg(feature = "cli")]
mod program;
mod properties;
mod pulumi;
mod reader;
mod rules;
mod signatures;
mod skeleton;
mod tokens;

pub(super) use frontend::TypeScript;
