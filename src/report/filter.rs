//! Chooses which findings a reader sees.

use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};

use super::Finding;
use crate::model::ancestors;
use crate::rules::Severity;

pub(crate) struct Filter {
    pub least_severity: Severity,
    /// Empty for every symbol.
    pub symbols: Vec<Pattern>,
}

impl Filter {
    pub(super) fn wants_symbol(&self, finding: &Finding) -> bool {
        self.symbols.is_empty() || self.symbols.iter().any(|pattern| pattern.matches(finding))
    }
}

/// A dotted name in which `*` stands for any text. It matches that name and everything inside it.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(GlobMatcher);

/// A path without its `[]` and `{}`.
pub(super) fn plain_path(path: &str) -> String {
    path.replace("[]", "").replace("{}", "")
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let glob = GlobBuilder::new(&plain_path(text)).backslash_escape(true).build();
        glob.map(|glob| Self(glob.compile_matcher())).map_err(|error| error.kind().to_string())
    }
}

impl Pattern {
    fn matches(&self, finding: &Finding) -> bool {
        let change = &finding.change;
        let paths = change.paths.iter().chain(&change.new_paths).map(|path| plain_path(path));
        let mut names = paths.chain([change.declared_name().into()]);
        names.any(|name| ancestors(&name).chain([name.as_str()]).any(|outer| self.0.is_match(outer)))
    }
}
