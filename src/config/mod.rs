//! Reads `sdkdrift.toml`, which holds a project's own severities, accepted changes and gate settings, and applies
//! it to a report.

#[cfg(feature = "cli")]
mod apply;
pub(crate) mod file;
mod settings;

#[cfg(feature = "cli")]
pub(crate) use settings::{Config, FailOn};
