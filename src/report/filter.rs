//! Chooses findings by severity and by name.

use std::fmt;
use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};

use super::finding::Finding;
use crate::model::{ancestors, loose, without_type_namespace};
use crate::rules::Severity;

pub(crate) struct Filter {
    pub least_severity: Severity,
    /// Empty for every symbol.
    pub symbols: Vec<Pattern>,
    /// Whether a terminal gets each compatible change, however many there are.
    pub lists_all: bool,
    /// Whether changes that harm nobody were asked for, so that code scanning gets them too.
    pub raises_all: bool,
}

impl Filter {
    pub(super) fn wants_symbol(&self, finding: &Finding) -> bool {
        self.symbols.is_empty() || self.symbols.iter().any(|pattern| pattern.touches(finding))
    }
}

/// A dotted name in which `*` stands for any text. It matches that name and everything inside it.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    text: String,
    /// `None` for a name without wildcards.
    glob: Option<GlobMatcher>,
}

/// A path without its `[]` and `{}`.
pub(super) fn plain_path(path: &str) -> String {
    path.replace("[]", "").replace("{}", "")
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = plain_path(text);
        if !text.contains('*') {
            return Ok(Self { text, glob: None });
        }
        let escaped = text.split('*').map(globset::escape).collect::<Vec<_>>().join("*");
        let glob = GlobBuilder::new(&escaped)
            .backslash_escape(false)
            .build()
            .map_err(|error| error.kind().to_string())?;
        Ok(Self { text, glob: Some(glob.compile_matcher()) })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl Pattern {
    pub fn exactly(name: &str) -> Self {
        Self { text: plain_path(name), glob: None }
    }

    pub fn holds(&self, path: &str) -> bool {
        let path = plain_path(path);
        let mut outer = ancestors(&path).chain([path.as_str()]);
        outer.any(|name| self.glob.as_ref().map_or(name == self.text, |glob| glob.is_match(name)))
    }

    /// Whether the changed name is declared inside the pattern.
    pub fn declares(&self, finding: &Finding) -> bool {
        self.holds_declared(&finding.subject().name())
    }

    /// TypeScript keeps the types of a module apart from it.
    pub fn holds_declared(&self, name: &str) -> bool {
        self.holds(name) || self.holds(without_type_namespace(name))
    }

    /// Whether the change shows anywhere inside the pattern.
    fn touches(&self, finding: &Finding) -> bool {
        self.declares(finding) || finding.all_paths().any(|path| self.holds(path))
    }

    /// Whether the change shows nowhere outside the patterns. To accept a change for one resource must
    /// not accept it for another that shares the type.
    pub fn cover(patterns: &[Self], finding: &Finding) -> bool {
        patterns.iter().any(|pattern| pattern.declares(finding))
            || holds_every_path(finding, |path| patterns.iter().any(|pattern| pattern.holds(path)))
    }

    /// The same for a provider, whichever of its languages the finding is in. Each pattern is a [`Self::loosened`] one.
    pub fn cover_loosely(patterns: &[Self], finding: &Finding) -> bool {
        let is_held = |path: &str| {
            let path = Self::loose_text(path);
            patterns.iter().any(|pattern| pattern.holds(&path))
        };
        !finding.subject().kind.is_ordinary()
            && (is_held(&finding.neutral_name()) || holds_every_path(finding, is_held))
    }

    pub fn loosened(&self) -> Self {
        Self::loose_text(&self.text).parse().unwrap_or_else(|_| self.clone())
    }

    /// Without case and punctuation. The first letter stays, as it tells a module from a resource.
    pub fn loose_text(path: &str) -> String {
        let first = path.chars().next().filter(char::is_ascii_uppercase);
        let text = plain_path(path).split('*').map(loose).collect::<Vec<_>>().join("*");
        first.into_iter().chain(text.chars().skip(usize::from(first.is_some()))).collect()
    }

    /// `None` if it has a wildcard.
    pub fn as_name(&self) -> Option<&str> {
        self.glob.is_none().then_some(&self.text)
    }
}

fn holds_every_path(finding: &Finding, is_held: impl Fn(&str) -> bool) -> bool {
    !finding.paths().is_empty()
        && finding.more_paths() == 0
        && finding.paths().iter().all(|path| is_held(path))
}
