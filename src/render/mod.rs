//! Writes reports, one module for each format.
//!
//! Invariant: a renderer only reads. Text from a package is escaped for the format that shows it.

pub(crate) mod json;
pub(crate) mod rules;
pub(crate) mod table;
mod text;

pub(crate) use text::printable;
