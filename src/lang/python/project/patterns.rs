//! Takes the glob patterns of a manifest, and says which paths they cover.

use globset::{GlobBuilder, GlobSet};

use crate::source::tidy_path;

struct Pattern {
    glob: GlobSet,
    depth: usize,
    is_negated: bool,
}

/// A pattern that is no glob covers nothing.
pub(super) struct Patterns(Vec<Pattern>);

impl Patterns {
    /// Each starts at the project's folder.
    pub fn anchored(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(
            patterns.into_iter().filter_map(|pattern| compile(&tidy_path(pattern.as_ref()), false)).collect(),
        )
    }

    /// As in `.gitignore`: one without an inner slash matches at any depth, and `!` takes back.
    pub fn like_git(patterns: Vec<&str>) -> Self {
        let one = |written: &str| {
            let pattern = written.trim_start_matches('!');
            let start = if pattern.trim_end_matches('/').contains('/') { "" } else { "**/" };
            compile(&format!("{start}{}", tidy_path(pattern)), pattern != written)
        };
        Self(patterns.into_iter().filter_map(one).collect())
    }

    /// Those that match the path, or a folder that it is in.
    fn matching(&self, path: &str) -> impl DoubleEndedIterator<Item = &Pattern> {
        let ends = move || path.match_indices('/').map(|(slash, _)| slash).chain([path.len()]);
        self.0.iter().filter(move |pattern| ends().any(|end| pattern.glob.is_match(&path[..end])))
    }

    pub fn covers(&self, path: &str) -> bool {
        self.matching(path).next_back().is_some_and(|last| !last.is_negated)
    }

    /// How many parts the longest pattern that covers it has.
    pub fn depth(&self, path: &str) -> Option<usize> {
        self.matching(path).map(|pattern| pattern.depth).max()
    }
}

fn compile(pattern: &str, is_negated: bool) -> Option<Pattern> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).build().ok()?;
    // Unlike `compile_matcher`, a set gives an error where the pattern is too large to compile.
    let glob = GlobSet::new([glob]).ok()?;
    Some(Pattern { glob, depth: pattern.split('/').count(), is_negated })
}
