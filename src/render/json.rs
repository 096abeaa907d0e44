//! Takes a report, and writes it as JSON. docs/report.schema.json describes that, and a test holds the two together.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::compare::{Category, Evidence};
use crate::model::{Both, Kind, Side, Version};
use crate::report::{
    Bump, Counts, Finding, Location, Objection, Outcome, Part, Release, Report, Skipped, State, View, Whole,
};
use crate::rules::Severity;

pub(super) const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<T> {
    format_version: u32,
    #[serde(flatten)]
    contents: T,
}

#[derive(Serialize)]
struct Package<'a> {
    old: &'a Release,
    new: &'a Release,
    summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    gate: Option<Gate<'a>>,
    gaps: Vec<Gap<'a>>,
    #[serde(serialize_with = "rows")]
    findings: Vec<&'a Finding>,
}

#[derive(Serialize)]
struct Repository<'a> {
    summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    gate: Option<Gate<'a>>,
    packages: Vec<Member<'a>>,
    skipped: &'a [Skipped],
}

#[derive(Serialize)]
struct Member<'a> {
    path: &'a str,
    status: State,
    base: Option<&'a str>,
    #[serde(flatten)]
    package: Package<'a>,
}

#[derive(Serialize)]
struct Summary {
    #[serde(flatten)]
    findings: Counts,
    required_bump: Bump,
    causes: Counts,
    ignored: usize,
}

#[derive(Serialize)]
struct Gate<'a> {
    passed: bool,
    reason: &'a str,
    next_version: Option<&'a str>,
    accept: &'a [String],
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Gap<'a> {
    version: Version,
    file: &'a str,
    reason: &'a str,
}

#[derive(Serialize)]
pub(super) struct Row<'a> {
    change: Category,
    rule: &'a str,
    severity: Severity,
    kind: Kind,
    symbol: Option<&'a str>,
    member: Option<&'a str>,
    side: Side,
    old: Option<String>,
    new: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<&'a str>,
    renamed_to: Option<&'a str>,
    evidence: Option<Evidence>,
    paths: &'a [String],
    more_paths: usize,
    location: Option<Location<'a>>,
    message: String,
    fingerprint: String,
    accepted: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fails_gate: Option<Objection>,
}

/// Each row is built as it is written, so a large report is not held twice.
fn rows<S: Serializer>(findings: &[&Finding], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(findings.iter().copied().map(Row::from))
}

impl<'a> From<&'a Finding> for Row<'a> {
    fn from(finding: &'a Finding) -> Self {
        let (kind, Both { old, new }) = (&finding.change.kind, finding.values());
        Self {
            change: kind.category(),
            rule: finding.rule_id(),
            severity: finding.severity(),
            kind: finding.subject().kind,
            symbol: finding.symbol(),
            member: finding.member(),
            side: finding.subject().side,
            old,
            new,
            within: finding.within(),
            renamed_to: finding.renamed_to(),
            evidence: kind.rename().map(|(_, evidence)| evidence),
            paths: finding.paths(),
            more_paths: finding.more_paths(),
            location: finding.location(),
            message: finding.message(),
            fingerprint: finding.fingerprint(),
            accepted: finding.accepted(),
            fails_gate: finding.fails_gate(),
        }
    }
}

fn summary(view: &View) -> Summary {
    Summary {
        findings: view.finding_counts,
        required_bump: view.whole.required_bump(),
        causes: view.entry_counts,
        ignored: view.whole.ignored(),
    }
}

fn gate(whole: Whole) -> Option<Gate> {
    whole.gate().map(|gate| Gate {
        passed: gate.outcome == Outcome::Passed,
        reason: &gate.reason,
        next_version: gate.next_version.as_deref(),
        accept: &gate.accept,
        warnings: &gate.warnings,
    })
}

fn package<'a>(report: &'a Report, view: &View<'a>) -> Package<'a> {
    let gaps = report.gaps.iter().map(|(version, gap)| Gap {
        version: *version,
        file: &gap.file,
        reason: &gap.reason,
    });
    Package {
        old: &report.old,
        new: &report.new,
        summary: summary(view),
        gate: gate(view.whole),
        gaps: gaps.collect(),
        findings: view.findings.clone(),
    }
}

pub(crate) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let review = match view.whole {
        Whole::Package(report) => {
            return pretty(
                &Document { format_version: FORMAT_VERSION, contents: package(report, view) },
                out,
            );
        }
        Whole::Repository(review) => review,
    };
    let packages = review.products.iter().flat_map(|product| {
        product.parts.iter().map(|Part { path, state, report }| Member {
            path,
            status: *state,
            base: product.base.as_deref(),
            package: package(report, &Whole::Package(report).view(view.filter)),
        })
    });
    let (summary, gate, packages) = (summary(view), gate(view.whole), packages.collect());
    let contents = Repository { summary, gate, packages, skipped: &review.skipped };
    pretty(&Document { format_version: FORMAT_VERSION, contents }, out)
}

fn pretty(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// For a document that `json!` built. Its keys are written in the order of their names.
pub(super) fn sorted(mut document: serde_json::Value, out: &mut dyn Write) -> io::Result<()> {
    document.sort_all_objects();
    pretty(&document, out)
}
