//! The settings that a config file holds, with their defaults.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::model::Language;
use crate::report::Pattern;
use crate::rules::{Rule, Severity};

pub(crate) const FILE_NAME: &str = "sdkdrift.toml";
/// What stands for a version, and for a package's name, in the pattern of a tag.
pub(crate) const TAG_VERSION: &str = "{version}";
pub(crate) const TAG_NAME: &str = "{name}";

/// The mildest change that the gate treats as a break.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FailOn {
    /// Breaking changes only.
    #[default]
    Breaking,
    /// Risky changes too.
    Risky,
    /// Any change to the API, additions included.
    Any,
}

/// A project's own severities, accepted changes and gate settings, as in `sdkdrift.toml`.
///
/// Take it from a file with [`Config::read`] or [`Config::find`], or from text with [`str::parse`].
#[derive(Debug, Default)]
pub struct Config {
    /// As messages should name it. `None` if there is no file.
    pub(crate) file: Option<PathBuf>,
    /// The mildest change that needs a version which may break.
    pub fail_on: FailOn,
    /// Whether any release below 1.0 may break, and not only a minor one.
    pub zero_may_break: bool,
    /// Whether what is removed must have been deprecated in the old version.
    pub require_deprecation: bool,
    /// Whether to judge what was read, even if some file could not be.
    pub allow_gaps: bool,
    pub(super) ignored: Vec<Pattern>,
    pub(super) unstable: Vec<Pattern>,
    pub(super) severities: BTreeMap<&'static str, Severity>,
    pub(super) accepted: Vec<Acceptance>,
    /// The pattern of release tags, where it is none of the usual ones.
    pub(crate) tag: Option<String>,
    pub(crate) packages: Vec<Listed>,
}

/// One `[[package]]` entry.
#[derive(Debug)]
pub(crate) struct Listed {
    pub line: usize,
    /// From the config's folder. Several are released together, as a provider's schema and SDKs are.
    pub paths: Vec<String>,
    pub language: Option<Language>,
    pub tag: Option<String>,
}

/// One `[[accept]]` entry.
#[derive(Debug)]
pub(super) struct Acceptance {
    pub line: usize,
    pub rules: Vec<&'static Rule>,
    pub symbols: Vec<Pattern>,
    /// Empty for every package.
    pub packages: Vec<String>,
    pub reason: String,
    /// The last version in which the change may be released.
    pub until: Option<String>,
}

impl Config {
    /// The gate that asks only whether a version number allowed its breaks.
    pub(crate) fn for_semver(&self) -> Self {
        Self { zero_may_break: self.zero_may_break, allow_gaps: true, ..Self::default() }
    }

    pub(crate) fn ignores_nothing(&self) -> bool {
        self.ignored.is_empty()
    }

    pub(crate) fn name(&self) -> String {
        self.file.as_deref().unwrap_or(Path::new(FILE_NAME)).display().to_string()
    }
}
