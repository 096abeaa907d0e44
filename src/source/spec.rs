//! What a command-line argument names: a path, a published release, or a path at a git revision.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::error::Problem;
use crate::model::Language;

#[derive(Clone, Debug)]
pub(crate) enum Spec {
    Path(PathBuf),
    Published(Published),
    Git { revision: String, path: String },
}

/// A release on PyPI, for Python, or on npm, for TypeScript.
#[derive(Clone, Debug)]
pub(crate) struct Published {
    pub language: Language,
    pub name: String,
    /// A version, `latest`, or another of npm's tags.
    pub version: String,
}

pub(super) const LATEST: &str = "latest";

impl Spec {
    pub fn parse(argument: &Path) -> Result<Self, Problem> {
        match argument.to_str().and_then(|text| text.split_once(':')) {
            Some(("pypi", rest)) => Published::parse(Language::Python, rest).map(Self::Published),
            Some(("npm", rest)) => Published::parse(Language::TypeScript, rest).map(Self::Published),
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

    /// A short name for a report's title.
    pub fn label(&self) -> String {
        match self {
            Self::Path(path) => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
            other => other.to_string(),
        }
    }

    pub fn version_or_label(&self) -> String {
        if let Self::Published(published) = self { published.version.clone() } else { self.label() }
    }

    /// The folder that holds the source's files, empty or ending in `/`, if they are on disk.
    /// It is relative where it is inside the current folder, as annotations need.
    pub fn folder(&self) -> Option<String> {
        let Self::Path(path) = self else { return None };
        let name = path.to_string_lossy();
        let is_code = super::code_language(&name).is_some() || name.ends_with("schema.json");
        let folder = std::path::absolute(
            if path.is_dir() { path } else { path.parent().filter(|_| is_code)? }.join("."),
        )
        .ok()?;
        let relative = std::env::current_dir().ok().and_then(|here| folder.strip_prefix(here).ok());
        let text = relative.unwrap_or(&folder).to_string_lossy().replace('\\', "/");
        Some(if text.is_empty() { text } else { format!("{}/", text.trim_end_matches('/')) })
    }

    /// The language, where it is known without reading anything.
    pub fn language(&self) -> Option<Language> {
        if let Self::Published(published) = self { Some(published.language) } else { None }
    }
}

impl Published {
    fn parse(language: Language, text: &str) -> Result<Self, Problem> {
        // A scope starts with `@` too.
        let (name, version) =
            text.rsplit_once('@').filter(|(name, _)| !name.is_empty()).unwrap_or((text, LATEST));
        Self::new(language, name, version)
    }

    pub fn new(language: Language, name: &str, version: &str) -> Result<Self, Problem> {
        let is_word = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphanumeric())
                && word.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'))
        };
        let scoped = name
            .strip_prefix('@')
            .and_then(|name| name.split_once('/'))
            .filter(|_| language != Language::Python);
        if version.is_empty()
            || !scoped.map_or(is_word(name), |(scope, name)| is_word(scope) && is_word(name))
        {
            let help = "write pypi:NAME@VERSION or npm:NAME@VERSION, where VERSION may be `latest`";
            return Err(Problem::new("it is not a package's name and version", help));
        }
        Ok(Self { language, name: name.to_owned(), version: version.to_owned() })
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(out),
            Self::Published(Published { language, name, version }) => {
                write!(out, "{}:{name}@{version}", if *language == Language::Python { "pypi" } else { "npm" })
            }
            Self::Git { revision, path } => write!(out, "git:{revision}:{path}"),
        }
    }
}
