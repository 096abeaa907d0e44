//! One version of a package, as a report names it.

use serde::Serialize;

use crate::lang;
use crate::model::{Language, VersionNumber, VersionScheme};

/// One of the two things compared.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Release {
    pub name: Option<String>,
    pub version: Option<String>,
    pub language: Language,
    /// The files and folders at which reading started.
    pub roots: Vec<String>,
    #[serde(skip)]
    pub scheme: VersionScheme,
    /// The source's short name, to stand in where it has no name or version.
    #[serde(skip)]
    pub label: String,
    /// The folder that its files are in, as a path from the repository's top, if they are on disk or in git.
    #[serde(skip)]
    pub folder: Option<String>,
    /// The file that states its name and version.
    #[serde(skip)]
    pub manifest: Option<String>,
    /// The Pulumi provider whose schema or SDK it is.
    #[serde(skip)]
    pub provider: Option<String>,
    /// Whether its version is a placeholder for the next major one.
    #[serde(skip)]
    pub starts_major: bool,
}

/// A package's name without letter case and punctuation, by which indexes do not tell names apart.
pub(crate) fn plain_name(name: &str) -> String {
    name.to_lowercase().replace(['_', '.'], "-")
}

impl Release {
    /// What a config calls it. A provider has one name for its schema and all its SDKs.
    pub fn config_name(&self) -> Option<&str> {
        self.provider.as_deref().or(self.name.as_deref())
    }

    pub fn is_schema(&self) -> bool {
        lang::frontend(self.language).is_none()
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.name.iter().chain(&self.provider).any(|own| plain_name(own) == plain_name(name))
    }

    /// One of its files as a path from the repository's top, where it is on disk.
    pub fn path_on_disk(&self, file: &str) -> String {
        format!("{}{file}", self.folder.as_deref().unwrap_or_default())
    }

    /// The file that stands for the whole package.
    pub fn main_file(&self) -> String {
        self.manifest
            .as_ref()
            .or(self.roots.first())
            .map_or_else(|| self.label.clone(), |file| self.path_on_disk(file))
    }

    /// `None` for a version that is missing or a placeholder.
    pub fn number(&self) -> Option<VersionNumber> {
        VersionNumber::meaningful(self.version.as_deref(), self.scheme)
    }
}
