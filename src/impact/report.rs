//! What renderers read of an impact: the uses in order, their lines, and the verdict.

use std::ops::Range;

use serde::Serialize;

use crate::lang::program::Span;
use crate::model::Gap;
use crate::report::{Counts, Entry, Filter, Finding, Outcome, Report, Style, Whole, advice};
use crate::rules::Severity;
use crate::words::{counted, listed};

/// What a change does to one use. The order is from mild to grave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    /// The change may reach it, by a way that could not be followed.
    Check,
    /// It goes on working, and does something else.
    Risky,
    Breaks,
}

impl Verdict {
    pub const GRAVEST_FIRST: [Self; 3] = [Self::Breaks, Self::Risky, Self::Check];

    pub fn words(self) -> &'static str {
        match self {
            Self::Check => "check by hand",
            Self::Risky => "risky",
            Self::Breaks => "breaks",
        }
    }

    pub fn severity(self) -> Severity {
        if self == Self::Breaks { Severity::Breaking } else { Severity::Risky }
    }
}

pub(crate) struct Use {
    pub file: String,
    pub line: u32,
    /// In characters, from 0.
    pub columns: Range<usize>,
    pub text: String,
    /// Among the report's findings.
    pub finding: usize,
    pub verdict: Verdict,
}

impl Use {
    pub(super) fn new(file: &str, source: &str, span: Span, finding: usize, verdict: Verdict) -> Self {
        let (before, after) = source.split_at(source.floor_char_boundary(span.start));
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = after.split('\n').next().unwrap_or_default();
        let marked = &rest[..rest.floor_char_boundary(span.end.saturating_sub(span.start))];
        let start = lead.chars().count();
        Self {
            file: file.to_owned(),
            line: 1 + memchr::memchr_iter(b'\n', before.as_bytes()).count() as u32,
            columns: start..start + marked.trim_end().chars().count().max(1),
            text: [lead, rest].concat(),
            finding,
            verdict,
        }
    }
}

pub(crate) struct Impact {
    pub report: Report,
    /// By file and line, and within a line the gravest first. A finding is there once for a line.
    pub uses: Vec<Use>,
    /// The program's files that were not read.
    pub gaps: Vec<Gap>,
    pub files: usize,
    /// The SDK's name, if no file imports it.
    pub unimported: Option<String>,
    /// Of the whole diff, one for each cause.
    pub changes: Counts,
    pub allows_gaps: bool,
}

impl Impact {
    pub(super) fn new(
        report: Report,
        mut uses: Vec<Use>,
        gaps: Vec<Gap>,
        files: usize,
        unimported: Option<String>,
    ) -> Self {
        fn line(at: &Use) -> (&str, u32) {
            (&at.file, at.line)
        }
        uses.sort_by(|a, b| (line(a), a.finding, b.verdict).cmp(&(line(b), b.finding, a.verdict)));
        uses.dedup_by(|a, b| (line(a), a.finding) == (line(b), b.finding));
        uses.sort_by(|a, b| {
            (line(a), b.verdict, a.columns.start).cmp(&(line(b), a.verdict, b.columns.start))
        });
        let changes = Whole::Package(&report)
            .view(&Filter { least_severity: Severity::Note, symbols: Vec::new(), lists_all: false })
            .entry_counts;
        Self { report, uses, gaps, files, unimported, changes, allows_gaps: false }
    }

    /// The uses of each line. The first gives the line's verdict.
    pub fn lines(&self) -> impl Iterator<Item = &[Use]> {
        self.uses.chunk_by(|a, b| (&a.file, a.line) == (&b.file, b.line))
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.lines().filter(|line| line[0].verdict == verdict).count()
    }

    pub fn finding(&self, at: &Use) -> &Finding {
        &self.report.findings()[at.finding]
    }

    /// What to change in the program.
    pub fn fix(&self, at: &Use, style: Style) -> String {
        let finding = self.finding(at);
        advice(&Entry::of(finding), style).join(" ")
    }

    /// Each file that was not read, and what it belongs to.
    pub fn all_gaps(&self) -> impl Iterator<Item = (&'static str, &Gap)> {
        let of_sdk = self.report.gaps.iter().map(|(version, gap)| (version.word(), gap));
        self.gaps.iter().map(|gap| ("program", gap)).chain(of_sdk)
    }

    pub fn outcome(&self) -> Outcome {
        match self.count(Verdict::Breaks) {
            _ if !self.allows_gaps && self.all_gaps().next().is_some() => Outcome::Incomplete,
            0 => Outcome::Passed,
            _ => Outcome::Failed,
        }
    }

    pub fn verdict(&self) -> String {
        let [breaks, risky, check] = Verdict::GRAVEST_FIRST.map(|verdict| self.count(verdict));
        let phrases = [
            (breaks, "breaks", "break"),
            (risky, "is risky", "are risky"),
            (check, "needs a check by hand", "need a check by hand"),
        ];
        let lines = phrases.iter().filter(|(count, ..)| *count > 0);
        let lines: Vec<_> = lines
            .map(|&(count, one, many)| {
                format!("{} {}", counted(count, "line"), if count == 1 { one } else { many })
            })
            .collect();
        let changes = format!("The upgrade has {}", counted(self.changes.breaking, "breaking change"));
        let files = counted(self.files - self.gaps.len(), "file");
        let lines = if lines.is_empty() { String::new() } else { format!(" {}.", listed(&lines)) };
        match (&self.unimported, breaks, check) {
            (Some(name), ..) => format!("{changes}, but nothing imports {name} in the {files} read."),
            _ if self.changes.breaking + breaks == 0 => format!("The upgrade has no breaking change.{lines}"),
            (None, 0, 0) => format!("{changes}, and none was found in use in {files}.{lines}"),
            (None, 0, _) => format!("{changes}, and none is known to break a line of {files}.{lines}"),
            _ => format!("{changes}. In {files},{lines}"),
        }
    }
}
