//! What renderers read: findings that are judged, sorted, folded and counted.
//!
//! Invariant: order, counts and the verdict are settled here, so no two formats can disagree.

mod entries;
mod filter;
mod finding;
mod wording;

use std::fmt;

use serde::Serialize;

use crate::compare::{Comparison, Version, What};
use crate::model::{Gap, Language, Package};
use crate::rules::Severity;
pub(crate) use entries::Entry;
pub(crate) use filter::{Filter, Pattern};
pub use finding::Finding;
pub(crate) use wording::{counted, listed};

/// The part of a version number that a release must raise, by the rules of SemVer from 1.0 on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Bump {
    /// Nothing differs.
    None,
    /// Only docs or spelling differ.
    Patch,
    /// The API changed and nothing is known to break.
    Minor,
    /// Something breaks.
    Major,
}

impl fmt::Display for Bump {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::None => "none",
            Self::Patch => "patch",
            Self::Minor => "minor",
            Self::Major => "major",
        })
    }
}

/// One of the two things compared.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Release {
    pub name: Option<String>,
    pub version: Option<String>,
    pub language: Language,
    /// The source's file name, to stand in where it has no name or version.
    #[serde(skip)]
    pub label: String,
}

impl Release {
    pub fn new(package: &Package, label: String) -> Self {
        Self {
            name: package.name.clone(),
            version: package.version.clone(),
            language: package.language,
            label,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Counts {
    pub breaking: usize,
    pub risky: usize,
    pub compatible: usize,
    pub note: usize,
}

impl Counts {
    fn of(severities: impl Iterator<Item = Severity>) -> Self {
        let mut counts = Self::default();
        for severity in severities {
            *match severity {
                Severity::Breaking => &mut counts.breaking,
                Severity::Risky => &mut counts.risky,
                Severity::Compatible => &mut counts.compatible,
                Severity::Note => &mut counts.note,
            } += 1;
        }
        counts
    }

    pub fn api_changes(&self) -> usize {
        self.breaking + self.risky + self.compatible
    }
}

/// Everything that differs between two versions of an SDK.
#[derive(Debug)]
pub struct Report {
    pub(crate) old: Release,
    pub(crate) new: Release,
    pub(crate) gaps: Vec<(Version, Gap)>,
    findings: Vec<Finding>,
}

/// The part of a report that a reader asked for. Its counts and verdict are those of the whole.
pub(crate) struct View<'a> {
    pub report: &'a Report,
    pub findings: Vec<&'a Finding>,
    pub entries: Vec<Entry<'a>>,
    pub finding_counts: Counts,
    pub entry_counts: Counts,
    /// Whether a filter left out a change to the API.
    pub is_filtered: bool,
}

impl Report {
    pub(crate) fn new(old: Release, new: Release, comparison: Comparison) -> Self {
        let mut findings: Vec<_> = comparison.changes.into_iter().map(Finding::new).collect();
        findings.sort_by(|a, b| a.order().cmp(&b.order()));
        Self { old, new, gaps: comparison.gaps, findings }
    }

    /// One finding for each declared name that changed, gravest first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether a file could not be read, so that the findings may be incomplete.
    pub fn has_gaps(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// The least version bump that the findings need.
    pub fn required_bump(&self) -> Bump {
        match self.findings.iter().map(Finding::severity).max() {
            Some(Severity::Breaking) => Bump::Major,
            Some(Severity::Risky | Severity::Compatible) => Bump::Minor,
            Some(Severity::Note) => Bump::Patch,
            None => Bump::None,
        }
    }

    /// `acme 1.2.0 → 1.3.0 (Python)`.
    pub(crate) fn title(&self) -> String {
        let (old, new) = (&self.old, &self.new);
        let span = match (new.name.as_ref().or(old.name.as_ref()), &old.version, &new.version) {
            (Some(name), Some(from), Some(to)) => format!("{name} {from} → {to}"),
            _ => format!("{} → {}", old.label, new.label),
        };
        format!("{span} ({})", new.language)
    }

    pub(crate) fn view(&self, filter: &Filter) -> View<'_> {
        let all = entries::fold(self.findings.iter().collect());
        let entry_counts = Counts::of(all.iter().map(|entry| entry.severity));
        let mut findings: Vec<_> =
            self.findings.iter().filter(|finding| filter.wants_symbol(finding)).collect();
        let mut entries =
            if findings.len() == self.findings.len() { all } else { entries::fold(findings.clone()) };
        findings.retain(|finding| finding.severity() >= filter.least_severity);
        entries.retain(|entry| entry.severity >= filter.least_severity);
        let finding_counts = Counts::of(self.findings.iter().map(Finding::severity));
        let is_filtered =
            Counts::of(findings.iter().map(|f| f.severity())).api_changes() < finding_counts.api_changes();
        View { report: self, findings, entries, finding_counts, entry_counts, is_filtered }
    }
}

impl View<'_> {
    /// What changed and the release that it needs, in a sentence or two.
    pub fn verdict(&self) -> String {
        let report = self.report;
        let Counts { breaking, risky, compatible, .. } = self.entry_counts;
        let scope = if report.has_gaps() { " in the files that were read" } else { "" };
        if self.entry_counts.api_changes() == 0 {
            let noted = |what| report.findings.iter().any(|finding| finding.change.what == what);
            let rest = match (noted(What::Docs), noted(What::Generator)) {
                _ if report.has_gaps() => "",
                (true, true) => ", only docs and spelling",
                (true, false) => ", only docs",
                (false, true) => ", only spelling",
                (false, false) => "",
            };
            return format!("No API changes{scope}{rest}.");
        }
        let counts = [(breaking, "breaking"), (risky, "risky"), (compatible, "compatible")];
        let counts: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(n, word)| format!("{n} {word}")).collect();
        let noun = if self.entry_counts.api_changes() == 1 { "change" } else { "changes" };
        let is_early = report.old.version.as_ref().is_some_and(|version| version.starts_with("0."));
        let release = match report.required_bump() {
            Bump::Major if is_early => "a major release, or a minor one while below 1.0".to_owned(),
            bump => format!("a {bump} release"),
        };
        format!("{} {noun}{scope}. This needs {release}.", listed(&counts))
    }
}
