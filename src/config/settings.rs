//! The settings that a config file holds, with their defaults.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::report::Pattern;
use crate::rules::{Rule, Severity};

pub(super) const FILE_NAME: &str = "sdkdrift.toml";

/// The mildest change that the gate treats as a break.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum FailOn {
    #[default]
    Breaking,
    Risky,
    /// Any change to the API, additions included
    Any,
}

#[derive(Debug, Default)]
pub(crate) struct Config {
    /// As messages should name it. `None` if there is no file.
    pub file: Option<PathBuf>,
    pub fail_on: FailOn,
    pub zero_may_break: bool,
    pub require_deprecation: bool,
    pub allow_gaps: bool,
    pub(super) ignored: Vec<Pattern>,
    pub(super) severities: BTreeMap<&'static str, Severity>,
    pub(super) accepted: Vec<Acceptance>,
}

/// One `[[accept]]` entry.
#[derive(Debug)]
pub(super) struct Acceptance {
    pub line: usize,
    pub rules: Vec<&'static Rule>,
    pub symbols: Vec<Pattern>,
    pub reason: String,
    /// The last version in which the change may be released.
    pub until: Option<String>,
}

impl Config {
    /// The gate that asks only whether a version number allowed its breaks.
    pub fn for_semver(&self) -> Self {
        Self { zero_may_break: self.zero_may_break, allow_gaps: true, ..Self::default() }
    }

    pub fn name(&self) -> String {
        self.file.as_deref().unwrap_or(Path::new(FILE_NAME)).display().to_string()
    }
}
