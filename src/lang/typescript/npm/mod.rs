//! Takes an npm package's files and its `package.json`, and says how it is installed and entered, and whether it loads.
//!
//! `manifest` reads the fields. `tree` lists the files, with those that a checkout has yet to build, and `resolver` runs
//! Node's and TypeScript's algorithms on them. `entry_points` asks it for each subpath, `imports` follows the code from
//! there, and `commands` reads `bin` and the install scripts. `describe` runs them all, and `early` beside a stored snapshot.

mod commands;
mod describe;
mod early;
mod entry_points;
mod imports;
mod manifest;
mod resolver;
mod tree;

pub(super) use describe::describe;
pub(super) use manifest::narrows;
