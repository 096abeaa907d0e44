//! What Pulumi's generator means by the TypeScript that it writes.
//!
//! `detect` says which files are Pulumi's. While one is read, `layer` turns classes into resources, functions into calls
//! of the provider, and so on. `scripts` adds what only code says, such as tokens. Once the package is linked, `roles`
//! finds the nested input and output types.

mod code;
mod config;
mod detect;
mod excerpt;
mod functions;
mod layer;
mod names;
mod parts;
mod resources;
mod roles;
mod scripts;
mod stored;
mod types;

pub(super) use code::behaviours;
pub(super) use detect::{may_lack_import, uses_pulumi};
pub(super) use layer::Pulumi;
pub(super) use roles::{apparent_side, finish_types, is_plain_model, mark_nested_types};
pub(super) use scripts::{add_behaviours, read_script};
pub(super) use stored::complete_stored;
