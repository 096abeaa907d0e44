//! Takes the matching of two versions, and gives a [`Report`]: the changes judged, placed, sorted, folded and counted.
//!
//! Invariant: order, counts and the verdict are settled here, so no two formats can disagree.

mod advice;
mod bump;
mod context;
mod entry;
mod excerpt;
mod filter;
mod finding;
mod folding;
mod gate;
mod packaging;
mod paths;
mod summary;
mod values;
mod wording;

use serde::Serialize;

use crate::compare::{self, Category, Matching};
use crate::model::{Gap, Language, Version, VersionNumber, VersionScheme};
use crate::rules::Severity;
use crate::words::{examples, listed};
pub(crate) use advice::advice;
pub use bump::Bump;
use context::ContextFinder;
pub(crate) use entry::{Entry, PRESENCE};
pub(crate) use filter::{Filter, Pattern};
pub(crate) use finding::fingerprint;
pub use finding::{Finding, Location};
pub use gate::{Gate, Objection, Outcome};
pub(crate) use summary::EntrySummary;
pub(crate) use wording::{Style, noun, sentence};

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
    /// The folder that its files are in, as a path from the current one, if they are on disk.
    #[serde(skip)]
    pub folder: Option<String>,
}

impl Release {
    /// One of its files as a path from the current folder, where it is on disk.
    pub fn path_on_disk(&self, file: &str) -> String {
        format!("{}{file}", self.folder.as_deref().unwrap_or_default())
    }

    /// `None` for a version that is missing or a placeholder.
    pub fn number(&self) -> Option<VersionNumber> {
        VersionNumber::meaningful(self.version.as_deref(), self.scheme)
    }
}

/// Each change counts once: an accepted one as `accepted`, whatever its severity.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Counts {
    pub breaking: usize,
    pub risky: usize,
    pub compatible: usize,
    pub note: usize,
    pub accepted: usize,
}

impl Counts {
    fn of(changes: impl Iterator<Item = (Severity, bool)>) -> Self {
        let mut counts = Self::default();
        for (severity, is_accepted) in changes {
            *match severity {
                Severity::Note => &mut counts.note,
                _ if is_accepted => &mut counts.accepted,
                Severity::Breaking => &mut counts.breaking,
                Severity::Risky => &mut counts.risky,
                Severity::Compatible => &mut counts.compatible,
            } += 1;
        }
        counts
    }

    fn of_findings<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        Self::of(findings.into_iter().map(|finding| (finding.severity, finding.accepted.is_some())))
    }

    pub fn api_changes(&self) -> usize {
        self.breaking + self.risky + self.compatible + self.accepted
    }
}

/// Everything that differs between two versions of an SDK.
#[derive(Debug)]
pub struct Report {
    pub(crate) old: Release,
    pub(crate) new: Release,
    pub(crate) gaps: Vec<(Version, Gap)>,
    /// How many findings were dropped for being in an ignored module.
    pub(crate) ignored: usize,
    pub(crate) gate: Option<Gate>,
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
    /// As the filter says.
    pub lists_all: bool,
}

impl Report {
    pub(crate) fn new(old: Release, new: Release, matching: &Matching, quotes_declarations: bool) -> Self {
        let mut finder = ContextFinder::new(matching, quotes_declarations);
        let finding = |change| {
            let context = finder.context(&change);
            Finding::new(change, context)
        };
        let findings = compare::changes(matching).into_iter().map(finding).collect();
        let mut report = Self {
            old,
            new,
            gaps: compare::gaps_that_differ(matching.surfaces),
            ignored: 0,
            gate: None,
            findings,
        };
        report.amend(|_| {});
        // Two names of an old symbol may both lead to one new declaration.
        report.findings.dedup_by(|a, b| a.order() == b.order() && a.change.kind == b.change.kind);
        report
    }

    /// Lets the config or the gate mark each finding, and puts them in order.
    pub(crate) fn amend(&mut self, mark: impl FnMut(&mut Finding)) {
        self.findings.iter_mut().for_each(mark);
        self.findings.sort_by(|a, b| a.order().cmp(&b.order()));
    }

    pub(crate) fn ignore(&mut self, is_ignored: impl Fn(&Finding) -> bool) {
        self.ignored +=
            self.findings.extract_if(.., |finding| finding.symbol().is_some() && is_ignored(finding)).count();
    }

    /// One entry for one cause, gravest first.
    pub(crate) fn entries(&self) -> Vec<Entry<'_>> {
        folding::fold(self.findings.iter().collect())
    }

    /// One finding for each declared name that changed, gravest first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The verdict on the release, if the report came from [`check`](crate::check).
    pub fn gate(&self) -> Option<&Gate> {
        self.gate.as_ref()
    }

    /// Whether a file could not be read, so that the findings may be incomplete.
    pub fn has_gaps(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// The least version bump that the findings need.
    pub fn required_bump(&self) -> Bump {
        let weight = |finding: &Finding| match finding.accepted {
            Some(_) => finding.severity.min(Severity::Compatible),
            None => finding.severity,
        };
        match self.findings.iter().map(weight).max() {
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
            (Some(name), Some(from), Some(to)) if let Some((other, _)) = self.different_projects() => {
                format!("{other} {from} → {name} {to}")
            }
            (Some(name), Some(from), Some(to)) => format!("{name} {from} → {to}"),
            _ => format!("{} → {}", old.label, new.label),
        };
        format!("{span} ({})", new.language)
    }

    /// The two names, if they differ in more than letter case and punctuation.
    fn different_projects(&self) -> Option<(&str, &str)> {
        let plain = |name: &str| name.to_lowercase().replace(['_', '.'], "-");
        self.old.name.as_deref().zip(self.new.name.as_deref()).filter(|(old, new)| plain(old) != plain(new))
    }

    /// What was compared, in a sentence or two. `code` styles the names.
    pub(crate) fn scope(&self, code: fn(&str) -> String) -> String {
        let [old, new] = [&self.old, &self.new]
            .map(|release| examples(&release.roots.iter().map(|root| code(root)).collect::<Vec<_>>()));
        let read = if old == new {
            format!("Read from {new}.")
        } else {
            format!("Read from {old} (old) and {new} (new).")
        };
        match self.different_projects() {
            Some((old, new)) => {
                format!("These are different projects, {} and {}. {read}", code(old), code(new))
            }
            None => read,
        }
    }

    pub(crate) fn view(&self, filter: &Filter) -> View<'_> {
        let all = self.entries();
        let entry_counts = Counts::of(all.iter().map(|entry| (entry.severity, entry.accepted().is_some())));
        let mut findings: Vec<_> =
            self.findings.iter().filter(|finding| filter.wants_symbol(finding)).collect();
        let mut entries =
            if findings.len() == self.findings.len() { all } else { folding::fold(findings.clone()) };
        // What stops a release is shown at any severity.
        findings.retain(|finding| finding.severity >= filter.least_severity || finding.objection.is_some());
        entries.retain(|entry| entry.severity >= filter.least_severity || entry.is_objected());
        let finding_counts = Counts::of_findings(&self.findings);
        let is_filtered =
            Counts::of_findings(findings.iter().copied()).api_changes() < finding_counts.api_changes();
        View {
            report: self,
            findings,
            entries,
            finding_counts,
            entry_counts,
            is_filtered,
            lists_all: filter.lists_all,
        }
    }
}

impl<'a> View<'a> {
    /// The entries under each heading: a severity, or `None` for those that are accepted.
    pub fn sections(&self) -> impl Iterator<Item = (Option<Severity>, &[Entry<'a>])> {
        let heading = |entry: &Entry| entry.accepted().is_none().then_some(entry.severity);
        self.entries
            .chunk_by(move |a, b| heading(a) == heading(b))
            .map(move |entries| (heading(&entries[0]), entries))
    }

    /// What changed and the release that it needs, in a sentence or two.
    pub fn verdict(&self) -> String {
        let report = self.report;
        let Counts { breaking, risky, compatible, accepted, .. } = self.entry_counts;
        let scope = match (report.has_gaps(), report.ignored > 0) {
            (true, _) => " in the files that were read",
            (false, true) => " outside the ignored modules",
            (false, false) => "",
        };
        if self.entry_counts.api_changes() == 0 {
            let noted = |category| report.findings.iter().any(|finding| finding.change.is(category));
            let rest = match (noted(Category::Docs), noted(Category::Generator)) {
                _ if report.has_gaps() => "",
                (true, true) => ", only docs and spelling",
                (true, false) => ", only docs",
                (false, true) => ", only spelling",
                (false, false) => "",
            };
            return format!("No API changes{scope}{rest}.");
        }
        let counts =
            [(breaking, "breaking"), (risky, "risky"), (compatible, "compatible"), (accepted, "accepted")];
        let counts: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(n, word)| format!("{n} {word}")).collect();
        let noun = if self.entry_counts.api_changes() == 1 { "change" } else { "changes" };
        let is_early = report.old.number().is_some_and(|version| version.is_before_one());
        let release = match report.required_bump() {
            // The gate has more to say of the version than this.
            _ if report.gate.is_some() => String::new(),
            Bump::Major if is_early => {
                " This needs a major release, or a minor one while below 1.0.".to_owned()
            }
            bump => format!(" This needs a {bump} release."),
        };
        format!("{} {noun}{scope}.{release}", listed(&counts))
    }
}
