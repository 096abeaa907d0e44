//! Takes the report on a package or on a repository, and gives the part of it that a reader asked for.

use super::bump::Bump;
use super::counts::Counts;
use super::entry::Entry;
use super::filter::Filter;
use super::finding::Finding;
use super::folding::{Accepted, fold};
use super::gate::Gate;
use super::package::Report;
use super::review::Review;
use crate::compare::Category;
use crate::model::{Gap, Version};
use crate::rules::Severity;
use crate::words::listed;

#[derive(Clone, Copy)]
pub(crate) enum Whole<'a> {
    Package(&'a Report),
    Repository(&'a Review),
}

/// Its counts and verdict are those of the whole.
pub(crate) struct View<'a> {
    pub whole: Whole<'a>,
    pub filter: &'a Filter,
    pub findings: Vec<&'a Finding>,
    pub entries: Vec<Entry<'a>>,
    pub finding_counts: Counts,
    pub entry_counts: Counts,
    /// Whether a filter left out a change to the API.
    pub is_filtered: bool,
}

impl<'a> Whole<'a> {
    fn reports(self) -> Vec<&'a Report> {
        match self {
            Self::Package(report) => vec![report],
            Self::Repository(review) => review.parts().map(|part| &part.report).collect(),
        }
    }

    fn entries(self, is_wanted: impl Fn(&Finding) -> bool) -> Vec<Entry<'a>> {
        match self {
            Self::Package(report) => {
                fold(report.findings().iter().filter(|finding| is_wanted(finding)).collect(), Accepted::Apart)
            }
            Self::Repository(review) => review.entries(is_wanted),
        }
    }

    pub fn title(self) -> String {
        match self {
            Self::Package(report) => report.title(),
            Self::Repository(review) => review.title(),
        }
    }

    /// What was compared, in lines. `code` styles the names.
    pub fn scope(self, code: fn(&str) -> String) -> Vec<String> {
        match self {
            Self::Package(report) => vec![report.scope(code)],
            Self::Repository(review) => review.scope(code),
        }
    }

    pub fn gate(self) -> Option<&'a Gate> {
        match self {
            Self::Package(report) => report.gate.as_ref(),
            Self::Repository(review) => review.gate.as_ref(),
        }
    }

    /// In a repository, each file is named from the top.
    pub fn gaps(self) -> Vec<(Version, Gap)> {
        let of_report = |report: &'a Report| {
            report.gaps.iter().cloned().map(move |(version, gap)| match self {
                Self::Package(_) => (version, gap),
                Self::Repository(_) => (version, Gap { file: report.new.path_on_disk(&gap.file), ..gap }),
            })
        };
        self.reports().into_iter().flat_map(of_report).collect()
    }

    pub fn has_gaps(self) -> bool {
        self.reports().iter().any(|report| report.has_gaps())
    }

    /// Where the file of a gap or of an entry is, if it is on disk.
    pub fn path_on_disk(self, version: Version, file: &str) -> String {
        match (self, version) {
            (Self::Package(report), Version::Old) => report.old.path_on_disk(file),
            (Self::Package(report), Version::New) => report.new.path_on_disk(file),
            (Self::Repository(review), _) => format!("{}{file}", review.folder),
        }
    }

    /// Where to show what has no place of its own.
    pub fn main_file(self) -> String {
        self.reports().first().map(|report| report.new.main_file()).unwrap_or_default()
    }

    pub fn required_bump(self) -> Bump {
        self.reports().iter().map(|report| report.required_bump()).max().unwrap_or(Bump::None)
    }

    pub fn ignored(self) -> usize {
        self.reports().iter().map(|report| report.ignored).sum()
    }

    pub fn view(self, filter: &'a Filter) -> View<'a> {
        let (all, every) = (self.entries(|_| true), || self.reports().into_iter().flat_map(Report::findings));
        let entry_counts = Counts::of(all.iter().map(|entry| (entry.severity, entry.accepted().is_some())));
        let mut findings: Vec<_> = every().filter(|finding| filter.wants_symbol(finding)).collect();
        let mut entries =
            if filter.symbols.is_empty() { all } else { self.entries(|it| filter.wants_symbol(it)) };
        // What stops a release is shown at any severity.
        findings.retain(|finding| finding.severity >= filter.least_severity || finding.objection.is_some());
        entries.retain(|entry| entry.severity >= filter.least_severity || entry.is_objected());
        let finding_counts = Counts::of_findings(every());
        let is_filtered =
            Counts::of_findings(findings.iter().copied()).api_changes() < finding_counts.api_changes();
        View { whole: self, filter, findings, entries, finding_counts, entry_counts, is_filtered }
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
        let (whole, reports) = (self.whole, self.whole.reports());
        if reports.iter().all(|report| report.is_first) {
            return "There is no earlier version to compare with.".to_owned();
        }
        let Counts { breaking, risky, compatible, accepted, .. } = self.entry_counts;
        let scope = match (whole.has_gaps(), whole.ignored() > 0) {
            (true, _) => " in the files that were read",
            (false, true) => " outside the ignored modules",
            (false, false) => "",
        };
        if self.entry_counts.api_changes() == 0 {
            let noted = |category| {
                reports.iter().flat_map(|report| report.findings()).any(|it| it.change.is(category))
            };
            let rest = match (noted(Category::Docs), noted(Category::Generator)) {
                _ if whole.has_gaps() => "",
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
        let is_early =
            reports.iter().all(|report| report.old.number().is_some_and(|version| version.is_before_one()));
        let release = match whole.required_bump() {
            // The gate has more to say of the version than this.
            _ if whole.gate().is_some() => String::new(),
            Bump::Major if is_early => {
                " This needs a major release, or a minor one while below 1.0.".to_owned()
            }
            bump => format!(" This needs a {bump} release."),
        };
        format!("{} {noun}{scope}.{release}", listed(&counts))
    }
}
