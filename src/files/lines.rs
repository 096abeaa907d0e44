//! Takes two versions of one text file, and gives the counts of its changed lines and, if asked, a patch.

use std::time::Instant;

use similar::{Algorithm, DiffOp, DiffTag, TextDiff};

use super::classify;
use super::settings::Settings;

#[derive(Default)]
pub(super) struct Diff {
    pub added: usize,
    pub removed: usize,
    pub is_docs_only: bool,
    pub timed_out: bool,
    /// A unified diff without its header.
    pub hunks: Option<String>,
}

pub(super) fn diff(path: &str, old: &str, new: &str, settings: &Settings) -> Diff {
    let is_doc = [old, new].map(|text| classify::doc_lines(path, text, settings.limits));
    // git ends a line at `\n` alone, and similar would also end one at `\r`.
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let [old_code, new_code] = [(&old, &is_doc[0]), (&new, &is_doc[1])]
        .map(|(lines, is_doc)| lines.iter().zip(is_doc).filter(|(_, is_doc)| !**is_doc));
    let is_docs_only = old_code.eq(new_code);

    let start = Instant::now();
    let mut config = TextDiff::configure();
    config.algorithm(Algorithm::Myers).newline_terminated(true).timeout(settings.time_limit);
    let mut diff = config.diff_slices(&old, &new);
    let timed_out = start.elapsed() >= settings.time_limit;
    let without_churn: Vec<&str>;
    if settings.hides_docs && !old.is_empty() && !new.is_empty() {
        // The new file as it would be without its edits to docs alone, so that the patch still applies.
        let is_churn = |op: &DiffOp| {
            is_doc[0][op.old_range()].iter().chain(&is_doc[1][op.new_range()]).all(|&is_doc| is_doc)
        };
        let kept = diff
            .ops()
            .iter()
            .flat_map(|op| if is_churn(op) { &old[op.old_range()] } else { &new[op.new_range()] });
        without_churn = kept.copied().collect();
        diff = config.diff_slices(&old, &without_churn);
    }
    let edits = || diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal);
    Diff {
        added: edits().map(|op| op.new_range().len()).sum(),
        removed: edits().map(|op| op.old_range().len()).sum(),
        is_docs_only,
        timed_out,
        hunks: settings.makes_patch.then(|| diff.unified_diff().to_string()),
    }
}
