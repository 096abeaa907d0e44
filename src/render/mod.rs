//! Writes reports, one module for each format.
//!
//! Invariant: a renderer only reads. Text from a package is escaped for the format that shows it.

pub(crate) mod changelog;
pub(crate) mod github;
pub(crate) mod json;
pub(crate) mod junit;
mod level;
pub(crate) mod markdown;
mod markup;
pub(crate) mod rules;
pub(crate) mod sarif;
pub(crate) mod table;
mod text;

pub(crate) use text::printable;
