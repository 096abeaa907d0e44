//! Takes an impact, and writes it for a terminal, in Markdown or as JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};
use textwrap::core::display_width;

use super::json::{FORMAT_VERSION, Row, sorted};
use super::markdown::Page;
use super::markup::{MARKDOWN, code, plain};
use super::table::Terminal;
use super::text::{printable, wrap};
use crate::impact::{Cause, Impact, Use, Verdict};
use crate::model::{Name, join};
use crate::report::{Entry, Outcome, Style, advice, fingerprint, noun, sentence};
use crate::rules::{Rule, Severity};
use crate::words::counted;

/// For one line. A spread may reach dozens of changes.
const MOST_CHANGES: usize = 4;
const INDENT: &str = "    ";

/// What formats say of the cause of a use.
pub(super) struct Explanation {
    pub rule: &'static Rule,
    pub subject: Name,
    pub fingerprint: String,
    pub what: String,
    pub fix: String,
}

impl Explanation {
    pub fn new(impact: &Impact, at: &Use, style: Style) -> Self {
        match &at.cause {
            Cause::Finding(index) => {
                let finding = &impact.report.findings()[*index];
                let (change, subject) = (&finding.change, finding.subject().name());
                Self {
                    rule: finding.rule,
                    fingerprint: finding.fingerprint(),
                    what: sentence(
                        change,
                        &format!("The {} {}", noun(change), (style.code)(&subject)),
                        style,
                    ),
                    fix: advice(&Entry::of(finding), style).join(" "),
                    subject,
                }
            }
            Cause::Rejection(it) => {
                let subject = join(&it.symbol, it.member.as_deref().unwrap_or_default());
                let (what, fix) = ((style.prose)(&it.message), it.rule.remedy.to_owned());
                Self { rule: it.rule, fingerprint: fingerprint(&[it.rule.id, &subject]), subject, what, fix }
            }
        }
    }

    /// What changed, and what to do about it.
    pub fn message(&self) -> String {
        format!("{} {}", self.what, self.fix).trim_end().to_owned()
    }
}

/// The uses of a line that are told, and a remark on the others.
fn told(line: &[Use]) -> (&[Use], Option<String>) {
    let sure = line.iter().filter(|at| at.verdict == Verdict::Breaks).count();
    let (shown, others) = line.split_at(line.len().min(MOST_CHANGES.max(sure)));
    (
        shown,
        (!others.is_empty())
            .then(|| format!("And {}, which --format json lists.", counted(others.len(), "more change"))),
    )
}

/// As much of the line as fits, and a marker to stand below it.
fn excerpt(at: &Use, width: usize) -> (String, String) {
    let characters: Vec<_> = printable(&at.text).chars().collect();
    let (first, last) = (at.columns.start - at.skipped, at.columns.end - at.skipped);
    let indent = characters.iter().take_while(|c| **c == ' ').count().min(first);
    let start = if first - indent > width * 2 / 3 { first - width / 3 } else { indent };
    let end = characters.len().min(start + width - 2);
    let text = |from: usize, to: usize| {
        characters.get(from..to.min(end)).unwrap_or_default().iter().collect::<String>()
    };
    let (lead, tail) = (if start > indent { "…" } else { "" }, if end < characters.len() { "…" } else { "" });
    let margin = display_width(lead) + display_width(&text(start, first));
    let marked = display_width(&text(first, last)).max(1);
    (format!("{lead}{}{tail}", text(start, end)), " ".repeat(margin) + &"^".repeat(marked))
}

pub(super) fn unfollowed(count: usize) -> Option<String> {
    let lines = counted(count, "further line");
    (count > 0).then(|| format!("On {lines}, a value that could not be followed is near a change."))
}

/// Each line that has a verdict, the gravest first.
pub(super) fn lines(impact: &Impact, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    let width = terminal.width - INDENT.len();
    let indented = |text: &str| textwrap::indent(&wrap(text, width), INDENT);
    for verdict in Verdict::GRAVEST_FIRST {
        for line in impact.lines().filter(|line| line[0].verdict == verdict) {
            let heading = format!("{}:{}: {}", line[0].file, line[0].line, verdict.words());
            writeln!(out, "{}", terminal.emphasise(&heading, Some(verdict.severity())))?;
            let (shown, others) = told(line);
            for uses in shown.chunk_by(|a, b| a.columns == b.columns) {
                let (text, marker) = excerpt(&uses[0], width);
                writeln!(out, "{INDENT}{text}\n{INDENT}{marker}")?;
                for at in uses {
                    let lead = if at.verdict == verdict {
                        String::new()
                    } else {
                        format!("({}) ", at.verdict.words())
                    };
                    let told = Explanation::new(impact, at, Style::PLAIN);
                    writeln!(out, "{}", indented(&format!("{lead}{} [{}]", told.message(), told.rule.id)))?;
                }
            }
            writeln!(out, "{}", others.map(|others| indented(&others) + "\n").unwrap_or_default())?;
        }
    }
    Ok(())
}

pub(crate) fn table(impact: &Impact, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", terminal.emphasise(&impact.report.title(), None))?;
    writeln!(out, "{}\n", wrap(&impact.report.scope(str::to_owned), terminal.width))?;
    lines(impact, terminal, out)?;
    unfollowed(impact.unfollowed)
        .into_iter()
        .try_for_each(|remark| writeln!(out, "{}", wrap(&remark, terminal.width)))?;
    for (holder, gap) in impact.all_gaps() {
        writeln!(
            out,
            "{}",
            wrap(&format!("Not read ({holder}): {}: {}", gap.file, gap.reason), terminal.width)
        )?;
    }
    let mood = if impact.outcome() == Outcome::Passed { Severity::Compatible } else { Severity::Breaking };
    writeln!(out, "{}", terminal.emphasise(&impact.verdict(), Some(mood)))
}

pub(crate) fn markdown(impact: &Impact, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    let mark = if impact.outcome() == Outcome::Passed { "✅" } else { "❌" };
    let heading =
        format!("## Upgrade: {}\n\n{mark} **{}**\n", plain(&impact.report.title()), plain(&impact.verdict()));
    let mut page = Page::new(heading, limit);
    let gaps = impact
        .all_gaps()
        .map(|(holder, gap)| format!("- {} ({holder}): {}\n", code(&gap.file), code(&gap.reason)));
    page.section("Not read", "unread file", false, "", gaps.collect());
    sections(&[(None, impact)], &mut page);
    out.write_all(page.finish().as_bytes())
}

/// A section for each verdict. Where there are several packages, each comes with its name.
pub(super) fn sections(impacts: &[(Option<&str>, &Impact)], page: &mut Page) {
    const WIDTH: usize = 120;
    let item = |package: Option<&str>, impact, line: &[Use]| {
        let (shown, others) = told(line);
        let changes = shown.iter().map(|at| Explanation::new(impact, at, MARKDOWN).message()).chain(others);
        let place = code(&format!("{}:{}", line[0].file, line[0].line));
        let package = package.map(|name| format!(" ({})", code(name))).unwrap_or_default();
        let first = format!(
            "- {place}{package} {}
",
            code(&excerpt(&line[0], WIDTH).0)
        );
        changes.fold(first, |item, change| {
            item + "  - "
                + &change
                + "
"
        })
    };
    for (verdict, heading) in
        Verdict::GRAVEST_FIRST.into_iter().zip(["Breaks", "Risky", "Check by hand", "Deprecated"])
    {
        let items = impacts.iter().flat_map(|&(package, impact)| {
            impact
                .lines()
                .filter(move |line| line[0].verdict == verdict)
                .map(move |line| item(package, impact, line))
        });
        page.section(heading, "line", false, "", items.collect());
    }
    let remark = unfollowed(impacts.iter().map(|(_, impact)| impact.unfollowed).sum());
    page.section(
        "Notes",
        "note",
        true,
        "",
        Vec::from_iter(remark.map(|remark| {
            format!(
                "- {remark}
"
            )
        })),
    );
}

fn row(impact: &Impact, at: &Use) -> Value {
    let told = Explanation::new(impact, at, Style::PLAIN);
    let mut row = match &at.cause {
        Cause::Finding(index) => json!(Row::from(&impact.report.findings()[*index])),
        Cause::Rejection(it) => json!({
            "change": "rejected", "rule": told.rule.id, "severity": told.rule.severity, "kind": "use", "side": "none",
            "symbol": Some(&it.symbol).filter(|name| !name.is_empty()), "member": it.member, "old": null, "new": null,
            "renamed_to": null, "evidence": null, "paths": [], "more_paths": 0, "location": null,
            "message": told.what, "fingerprint": told.fingerprint, "accepted": null,
        }),
    };
    row["fix"] = told.fix.into();
    row
}

pub(super) fn findings(impact: &Impact) -> Vec<Value> {
    let mut findings = BTreeMap::new();
    for at in &impact.uses {
        findings.entry(&at.cause).or_insert_with(|| (row(impact, at), Vec::new())).1.push(json!({
            "file": at.file, "line": at.line, "column": at.columns.start + 1, "end_column": at.columns.end + 1,
            "verdict": at.verdict, "text": at.text,
        }));
    }
    let with_uses = |(mut row, uses): (Value, Vec<Value>)| {
        row["uses"] = uses.into();
        row
    };
    findings.into_values().map(with_uses).collect()
}

pub(super) fn line_counts(count: impl Fn(Verdict) -> usize, unfollowed: usize) -> Value {
    let [breaks, risky, check, deprecated] = Verdict::GRAVEST_FIRST.map(count);
    json!({"breaks": breaks, "risky": risky, "check": check, "deprecated": deprecated, "unfollowed": unfollowed})
}

pub(super) fn summary(impact: &Impact) -> Value {
    json!({
        "breaking": impact.changes.breaking, "risky": impact.changes.risky, "files": impact.files,
        "imported": impact.unimported.is_none(), "lines": line_counts(|verdict| impact.count(verdict), impact.unfollowed),
    })
}

pub(crate) fn json(impact: &Impact, out: &mut dyn Write) -> io::Result<()> {
    let gaps =
        impact.all_gaps().map(|(holder, gap)| json!({"in": holder, "file": gap.file, "reason": gap.reason}));
    let document = json!({
        "format_version": FORMAT_VERSION,
        "old": impact.report.old,
        "new": impact.report.new,
        "passed": impact.outcome() == Outcome::Passed,
        "summary": summary(impact),
        "gaps": gaps.collect::<Value>(),
        "findings": findings(impact),
    });
    sorted(document, out)
}
