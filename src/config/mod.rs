//! Reads `sdkdrift.toml`, which holds a project's own severities, accepted changes and gate settings, and applies
//! it to a report.

mod acceptances;
mod apply;
#[cfg(feature = "cli")]
mod edit;
pub(crate) mod file;
mod settings;

pub use settings::{Config, FailOn};
#[cfg(feature = "cli")]
pub(crate) use {
    acceptances::{Certainty, Usage},
    edit::with_accepted,
    settings::{FILE_NAME, Listed, TAG_NAME, TAG_VERSION},
};
