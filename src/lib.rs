//! Compares the API of two versions of a published SDK, and says what breaks.
//!
//! ```
//! use sdkdrift::{Bump, Options, Severity};
//!
//! let (old, new) = ("fixtures/acme/python/0.0.37", "fixtures/acme/python/0.0.38");
//! let report = sdkdrift::diff(old, new, &Options::default())?;
//! for finding in report.findings().iter().filter(|f| f.severity() == Severity::Breaking) {
//!     println!("{}", finding.message());
//! }
//! assert_eq!(report.required_bump(), Bump::Major);
//! # Ok::<(), sdkdrift::Error>(())
//! ```
#![warn(missing_docs)]
#![cfg_attr(not(test), warn(unused_crate_dependencies))]
// The core has methods and fields that only commands use. The build with them still finds what is dead.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod atomic;
#[cfg(feature = "cli")]
mod audit;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod comment;
mod compare;
mod config;
mod diff;
mod error;
#[cfg(feature = "cli")]
mod files;
#[cfg(all(feature = "cli", any(fuzzing, test)))]
#[doc(hidden)]
pub mod fuzzing;
mod gate;
#[cfg(feature = "cli")]
mod history;
#[cfg(feature = "cli")]
mod impact;
mod lang;
mod limits;
mod line_index;
mod link;
mod load;
#[cfg(feature = "cli")]
mod lock;
mod model;
mod openapi;
mod progress;
mod pulumi;
#[cfg(feature = "cli")]
mod render;
#[cfg_attr(not(feature = "cli"), allow(unused_imports))]
mod report;
#[cfg(feature = "cli")]
mod repository;
mod rules;
#[cfg_attr(not(feature = "cli"), allow(unused_imports))]
mod snapshot;
mod source;
mod threads;
mod types;
#[cfg(feature = "cli")]
mod update;
mod words;

use std::path::Path;

// The binary's allocator, and two crates that Cargo.toml names only for their features.
#[cfg(feature = "cli")]
use {getrandom as _, idna as _, mimalloc as _};

pub use load::Options;
// Only for the binary, and no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run;
pub use config::{Config, FailOn};
pub use error::Error;
pub use model::{Language, Version};
pub use report::{Bump, Finding, Gate, Location, Objection, Outcome, Report};
pub use rules::Severity;

/// Compares two sources, each written as on the command line: a path, `pypi:NAME@VERSION`,
/// `npm:NAME@VERSION` or `git:REV:PATH`. No config file is read: see [`Config::apply`].
///
/// # Errors
///
/// If a source cannot be opened or holds no API, or the two are in different languages.
pub fn diff(old: impl AsRef<Path>, new: impl AsRef<Path>, options: &Options) -> Result<Report, Error> {
    diff::run(&load::Loader::new(options, &progress::Progress::default()), old.as_ref(), new.as_ref())
}

/// Compares two sources as [`diff()`] does, applies the config, and judges whether the new version number allows the
/// changes. [`Report::gate`] gives the verdict.
///
/// ```
/// use sdkdrift::{Config, Options, Outcome};
///
/// let (old, new) = ("fixtures/acme/python/0.0.37", "fixtures/acme/python/0.0.38");
/// let config: Config = "fail-on = 'risky'".parse()?;
/// let report = sdkdrift::check(old, new, &Options::default(), &config)?;
/// assert_eq!(report.gate().map(|gate| gate.outcome()), Some(Outcome::Failed));
/// # Ok::<(), sdkdrift::Error>(())
/// ```
///
/// # Errors
///
/// Those of [`diff()`], and if the version goes down.
pub fn check(
    old: impl AsRef<Path>,
    new: impl AsRef<Path>,
    options: &Options,
    config: &Config,
) -> Result<Report, Error> {
    let mut report = diff(old, &new, options)?;
    gate::run(&mut report, config).map_err(|problem| problem.about(new.as_ref().display()))?;
    Ok(report)
}
