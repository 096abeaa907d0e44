//! Writes reports, one module for each format.
//!
//! Invariant: a renderer only reads. Text from a package is escaped for the format that shows it.

pub(crate) mod audits;
pub(crate) mod changelog;
mod ci_report;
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
pub(crate) mod update;

pub(crate) use ci_report::CiReport;
pub(crate) use text::{inert, printable};
