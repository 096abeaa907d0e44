//! Takes a command-line argument, and gives what it names: a path, a published release, or a path at a git revision.

use std::fmt;
use std::path::{Path, PathBuf};

use super::index::Index;
use super::paths::FileKinds;
use super::top::from_top;
use super::yaml::is_yaml;
use crate::error::Problem;
use crate::model::VersionNumber;

#[derive(Clone, Debug)]
pub(crate) enum Spec {
    Path(PathBuf),
    /// A path in a work tree, without what git ignores. It is read as it would be once it is committed.
    Checkout(PathBuf),
    Published(Published),
    Git {
        revision: String,
        path: String,
    },
}

/// A release on an index.
#[derive(Clone, Debug)]
pub(crate) struct Published {
    pub index: Index,
    pub name: String,
    /// A version or `latest`, and for npm also a tag or a range.
    pub version: String,
    /// Which of its files to take, if not the best.
    pub(super) file: Option<String>,
}

pub(super) const LATEST: &str = "latest";

impl Spec {
    pub fn parse(argument: &Path) -> Result<Self, Problem> {
        match argument.to_str().and_then(|text| text.split_once(':')) {
            Some((prefix, rest))
                if let Some(index) = Index::ALL.into_iter().find(|index| index.prefix() == prefix) =>
            {
                Published::parse(index, rest).map(Self::Published)
            }
            Some(("git", rest)) => match rest.split_once(':') {
                Some((revision, path)) if !revision.is_empty() => {
                    Ok(Self::Git { revision: revision.to_owned(), path: path.to_owned() })
                }
                _ => Err(Problem::new(
                    "it lacks a revision or a path",
                    "write git:REV:PATH, as in git:v1.4.0:sdk/python",
                )),
            },
            _ => Ok(Self::Path(argument.to_owned())),
        }
    }

    pub fn release(index: Index, name: &str, version: &str) -> Result<Self, Problem> {
        Published::new(index, name, version).map(Self::Published)
    }

    /// A short name for a report's title.
    pub fn label(&self) -> String {
        match self {
            Self::Path(path) | Self::Checkout(path) => {
                path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
            }
            other => other.to_string(),
        }
    }

    pub fn version_or_label(&self) -> String {
        if let Self::Published(published) = self { published.version.clone() } else { self.label() }
    }

    /// The folder that holds the source's files, empty or ending in `/`, if they are on disk or in git.
    /// It starts at the repository's top, as annotations need.
    pub fn folder(&self, kinds: &dyn FileKinds) -> Option<String> {
        let is_code = |name: &str| {
            kinds.is_code(name)
                || name.ends_with("schema.json")
                || name.ends_with("openapi.json")
                || is_yaml(name)
        };
        let text = match self {
            Self::Published(_) => return None,
            Self::Path(path) | Self::Checkout(path) if path.is_dir() => from_top(path),
            Self::Path(path) | Self::Checkout(path) => {
                from_top(path.parent().filter(|_| is_code(&path.to_string_lossy()))?)
            }
            Self::Git { path, .. } => {
                let folder = if is_code(path) { Path::new(path).parent()? } else { Path::new(path) };
                let is_from_here = folder.starts_with(".") || folder.starts_with("..");
                if is_from_here { from_top(folder) } else { folder.to_string_lossy().into_owned() }
            }
        };
        Some(if text.is_empty() { text } else { format!("{}/", text.trim_end_matches('/')) })
    }

    /// The source itself, if it is a folder on disk.
    pub fn directory(&self) -> Option<&Path> {
        if let Self::Path(path) = self
            && path.is_dir()
        {
            Some(path)
        } else {
            None
        }
    }

    /// Where it is published, which tells its language without reading anything.
    pub fn index(&self) -> Option<Index> {
        if let Self::Published(published) = self { Some(published.index) } else { None }
    }
}

impl Published {
    fn parse(index: Index, text: &str) -> Result<Self, Problem> {
        // A scope starts with `@` too.
        let (name, version) =
            text.rsplit_once('@').filter(|(name, _)| !name.is_empty()).unwrap_or((text, LATEST));
        Self::new(index, name, version)
    }

    /// Whether it names one version for good. To npm, `1.4` is the highest 1.4.x.
    pub(super) fn is_exact(&self) -> bool {
        let release = self.version.split(['-', '+']).next().unwrap_or_default();
        VersionNumber::parse(&self.version, self.index.versions()).is_some()
            && (self.index == Index::PyPi || release.split('.').count() >= 3)
    }

    pub fn new(index: Index, name: &str, version: &str) -> Result<Self, Problem> {
        check_package_name(name)?;
        if version.is_empty() || (name.starts_with('@') && !index.has_scopes()) {
            return Err(malformed());
        }
        Ok(Self { index, name: name.to_owned(), version: version.to_owned(), file: None })
    }
}

/// Refuses a name that no index could have.
pub(crate) fn check_package_name(name: &str) -> Result<(), Problem> {
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'))
    };
    let scoped = name.strip_prefix('@').and_then(|name| name.split_once('/'));
    if scoped.map_or(is_word(name), |(scope, name)| is_word(scope) && is_word(name)) {
        Ok(())
    } else {
        Err(malformed())
    }
}

fn malformed() -> Problem {
    let help = "write pypi:NAME@VERSION or npm:NAME@VERSION, where VERSION may be `latest`";
    Problem::new("it is not a package's name and version", help)
}

impl fmt::Display for Spec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) | Self::Checkout(path) => path.display().fmt(out),
            Self::Published(Published { index, name, version, .. }) => {
                write!(out, "{}:{name}@{version}", index.prefix())
            }
            Self::Git { revision, path } => write!(out, "git:{revision}:{path}"),
        }
    }
}
