//! What renderers read of an impact: the uses in order, their lines, and the verdict.

use std::ops::Range;

use serde::Serialize;

use crate::lang::program::Span;
use crate::model::{Gap, Name};
use crate::report::{Counts, Filter, Outcome, Report, Whole};
use crate::rules::{Rule, Severity};
use crate::source::ProgramFile;
use crate::words::{counted, listed};

/// How many bytes of a line are kept on each side of a use.
const LONGEST_LINE: usize = 500;

/// What a change does to one use. The order is from mild to grave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    /// A value that could not be followed is not far from a change. Such lines are only counted.
    Unfollowed,
    Deprecated,
    /// The change may reach it, by a way that could not be followed.
    Check,
    /// It goes on working, and does something else.
    Risky,
    Breaks,
}

impl Verdict {
    pub const GRAVEST_FIRST: [Self; 4] = [Self::Breaks, Self::Risky, Self::Check, Self::Deprecated];

    pub fn words(self) -> &'static str {
        match self {
            Self::Unfollowed => "not followed",
            Self::Deprecated => "deprecated",
            Self::Check => "check by hand",
            Self::Risky => "risky",
            Self::Breaks => "breaks",
        }
    }

    pub fn severity(self) -> Severity {
        if self == Self::Breaks { Severity::Breaking } else { Severity::Risky }
    }
}

/// What the new version refuses, where no finding says why.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rejection {
    pub rule: &'static Rule,
    pub symbol: Name,
    pub member: Option<Name>,
    pub message: String,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// Among the report's findings.
    Finding(usize),
    Rejection(Rejection),
}

pub(crate) struct Use {
    pub file: String,
    /// False for a file of an archive, a release or a revision.
    pub is_on_disk: bool,
    pub line: u32,
    /// In characters, from 0.
    pub columns: Range<usize>,
    /// The line. Of a very long one, the part around the use.
    pub text: String,
    /// How many characters of the line come before that.
    pub skipped: usize,
    pub cause: Cause,
    pub verdict: Verdict,
}

impl Use {
    /// `text` is the line, as a part of `source`.
    pub(super) fn new(
        file: &ProgramFile,
        source: &str,
        (line, text): (u32, &str),
        span: Span,
        cause: Cause,
        verdict: Verdict,
    ) -> Self {
        let offset = text.as_ptr() as usize - source.as_ptr() as usize;
        let at = |position: usize| text.floor_char_boundary(position);
        let (start, end) = (at(span.start.saturating_sub(offset)), at(span.end.saturating_sub(offset)));
        let (from, to) = (at(start.saturating_sub(LONGEST_LINE)), at(start + LONGEST_LINE));
        let first = text[..start].chars().count();
        Self {
            file: file.path.clone(),
            is_on_disk: file.is_on_disk,
            line,
            columns: first..first + text[start..end.clamp(start, to)].trim_end().chars().count().max(1),
            text: text[from..to].to_owned(),
            skipped: first - text[from..start].chars().count(),
            cause,
            verdict,
        }
    }
}

/// What following one program gave.
#[derive(Default)]
pub(super) struct Found {
    pub uses: Vec<Use>,
    pub gaps: Vec<Gap>,
    pub files: usize,
    pub is_imported: bool,
}

pub(crate) struct Impact {
    pub report: Report,
    /// By file and line, and within a line the gravest first. A cause is there once for a line.
    pub uses: Vec<Use>,
    /// How many further lines are [`Verdict::Unfollowed`].
    pub unfollowed: usize,
    /// The program's files that were not read.
    pub gaps: Vec<Gap>,
    pub files: usize,
    /// The package's name, if no file imports it.
    pub unimported: Option<String>,
    /// Of the whole diff, one for each cause.
    pub changes: Counts,
    pub allows_gaps: bool,
}

impl Impact {
    pub(super) fn new(report: Report, found: Vec<Found>, import_name: String) -> Self {
        let files = found.iter().map(|found| found.files).sum();
        let unimported = (!found.iter().any(|found| found.is_imported)).then_some(import_name);
        let (uses, gaps): (Vec<_>, Vec<_>) = found.into_iter().map(|found| (found.uses, found.gaps)).unzip();
        let (mut uses, gaps) = (uses.into_iter().flatten().collect::<Vec<_>>(), gaps.concat());
        fn line(at: &Use) -> (&str, u32) {
            (&at.file, at.line)
        }
        uses.sort_by(|a, b| (line(a), &a.cause, b.verdict).cmp(&(line(b), &b.cause, a.verdict)));
        uses.dedup_by(|a, b| (line(a), &a.cause) == (line(b), &b.cause));
        uses.sort_by(|a, b| {
            (line(a), b.verdict, a.columns.start).cmp(&(line(b), a.verdict, b.columns.start))
        });
        let unfollowed = uses
            .chunk_by(|a, b| line(a) == line(b))
            .filter(|it| it[0].verdict == Verdict::Unfollowed)
            .count();
        uses.retain(|at| at.verdict != Verdict::Unfollowed);
        let changes = Whole::Package(&report)
            .view(&Filter {
                least_severity: Severity::Note,
                symbols: Vec::new(),
                lists_all: false,
                raises_all: false,
            })
            .entry_counts;
        Self { report, uses, unfollowed, gaps, files, unimported, changes, allows_gaps: false }
    }

    /// The uses of each line. The first gives the line's verdict.
    pub fn lines(&self) -> impl Iterator<Item = &[Use]> {
        self.uses.chunk_by(|a, b| (&a.file, a.line) == (&b.file, b.line))
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.lines().filter(|line| line[0].verdict == verdict).count()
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
        let lines = lines_in_words(|verdict| self.count(verdict));
        let changes = format!("The upgrade has {}", counted(self.changes.breaking, "breaking change"));
        let files = counted(self.files.saturating_sub(self.gaps.len()), "file");
        match (&self.unimported, self.count(Verdict::Breaks), self.count(Verdict::Check) + self.unfollowed) {
            (Some(name), ..) => format!("{changes}, but nothing imports {name} in the {files} read."),
            (None, 0, _) if self.changes.breaking == 0 => {
                format!("The upgrade has no breaking change.{lines}")
            }
            (None, 0, 0) => format!("{changes}, and none was found in use in {files}.{lines}"),
            (None, 0, _) => format!("{changes}, and none is known to break a line of {files}.{lines}"),
            _ if self.changes.breaking == 0 => format!("In {files},{lines}"),
            _ => format!("{changes}. In {files},{lines}"),
        }
    }
}

/// A sentence after a space, or nothing if no line has a verdict.
pub(crate) fn lines_in_words(count: impl Fn(Verdict) -> usize) -> String {
    let phrases = [
        ("breaks", "break"),
        ("is risky", "are risky"),
        ("needs a check by hand", "need a check by hand"),
        ("uses what is now deprecated", "use what is now deprecated"),
    ];
    let counts = Verdict::GRAVEST_FIRST.map(count).into_iter().zip(phrases).filter(|(count, _)| *count > 0);
    let lines: Vec<_> = counts
        .map(|(count, (one, many))| {
            format!("{} {}", counted(count, "line"), if count == 1 { one } else { many })
        })
        .collect();
    if lines.is_empty() { String::new() } else { format!(" {}.", listed(&lines)) }
}
