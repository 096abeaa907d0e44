//! Writes reports, one module for each format.
//!
//! Invariant: a renderer only reads. Text from a package is escaped for the format that shows it.

mod bulletin;
pub(crate) mod changelog;
pub(crate) mod files;
pub(crate) mod github;
pub(crate) mod history;
pub(crate) mod html;
pub(crate) mod impact;
pub(crate) mod json;
pub(crate) mod junit;

pub(crate) mod markdown;
mod markup;
pub(crate) mod matrix;
pub(crate) mod rules;
pub(crate) mod sarif;
pub(crate) mod table;
mod text;

pub(crate) use bulletin::Bulletin;
pub(crate) use text::printable;
