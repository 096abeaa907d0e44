//! Reads `sdkdrift.toml`, which holds a project's own severities, accepted changes and gate settings, and applies
//! it to a report.

mod apply;
pub(crate) mod file;
mod settings;

pub use settings::{Config, FailOn};
