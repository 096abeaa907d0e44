//! Takes an impact, and writes it for a terminal, in Markdown or as JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};
use textwrap::core::display_width;

use super::json::{FORMAT_VERSION, Row, sorted};
use super::markdown::Page;
use super::markup::{MARKDOWN, code, plain};
use super::table::Terminal;
use super::text::{printable, wrap};
use crate::impact::{Impact, Use, Verdict};
use crate::report::{Outcome, Style, noun, sentence};
use crate::rules::Severity;
use crate::words::counted;

/// For one line. A spread may reach dozens of changes.
const MOST_CHANGES: usize = 4;
const INDENT: &str = "    ";

/// What changed, and what to do about it.
pub(super) fn message(impact: &Impact, at: &Use, style: Style) -> String {
    let change = &impact.finding(at).change;
    let subject = format!("The {} {}", noun(change), (style.code)(&change.subject.name()));
    format!("{} {}", sentence(change, &subject, style), impact.fix(at, style)).trim_end().to_owned()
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
    let indent = characters.iter().take_while(|c| **c == ' ').count().min(at.columns.start);
    let start = if at.columns.start - indent > width * 2 / 3 { at.columns.start - width / 3 } else { indent };
    let end = characters.len().min(start + width - 2);
    let text = |from: usize, to: usize| {
        characters.get(from..to.min(end)).unwrap_or_default().iter().collect::<String>()
    };
    let (lead, tail) = (if start > indent { "…" } else { "" }, if end < characters.len() { "…" } else { "" });
    let margin = display_width(lead) + display_width(&text(start, at.columns.start));
    let marked = display_width(&text(at.columns.start, at.columns.end)).max(1);
    (format!("{lead}{}{tail}", text(start, end)), " ".repeat(margin) + &"^".repeat(marked))
}

pub(crate) fn table(impact: &Impact, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    let width = terminal.width - INDENT.len();
    let indented = |text: &str| textwrap::indent(&wrap(text, width), INDENT);
    writeln!(out, "{}", terminal.emphasise(&impact.report.title(), None))?;
    writeln!(out, "{}\n", wrap(&impact.report.scope(str::to_owned), terminal.width))?;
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
                    let rule = impact.finding(at).rule_id();
                    writeln!(
                        out,
                        "{}",
                        indented(&format!("{lead}{} [{rule}]", message(impact, at, Style::PLAIN)))
                    )?;
                }
            }
            writeln!(out, "{}", others.map(|others| indented(&others) + "\n").unwrap_or_default())?;
        }
    }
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
    const WIDTH: usize = 120;
    let mark = if impact.outcome() == Outcome::Passed { "✅" } else { "❌" };
    let heading =
        format!("## Upgrade: {}\n\n{mark} **{}**\n", plain(&impact.report.title()), plain(&impact.verdict()));
    let mut page = Page::new(heading, limit);
    let gaps = impact
        .all_gaps()
        .map(|(holder, gap)| format!("- {} ({holder}): {}\n", code(&gap.file), code(&gap.reason)));
    page.section("Not read", "unread file", false, "", gaps.collect());
    for (verdict, heading) in Verdict::GRAVEST_FIRST.into_iter().zip(["Breaks", "Risky", "Check by hand"]) {
        let item = |line: &[Use]| {
            let (shown, others) = told(line);
            let changes = shown.iter().map(|at| message(impact, at, MARKDOWN)).chain(others);
            let place = code(&format!("{}:{}", line[0].file, line[0].line));
            changes.fold(format!("- {place} {}\n", code(&excerpt(&line[0], WIDTH).0)), |item, change| {
                item + "  - " + &change + "\n"
            })
        };
        page.section(
            heading,
            "line",
            false,
            "",
            impact.lines().filter(|line| line[0].verdict == verdict).map(item).collect(),
        );
    }
    out.write_all(page.finish().as_bytes())
}

#[derive(Serialize)]
struct Touched<'a> {
    #[serde(flatten)]
    finding: Row<'a>,
    fix: String,
    uses: Vec<Value>,
}

pub(crate) fn json(impact: &Impact, out: &mut dyn Write) -> io::Result<()> {
    let mut findings = BTreeMap::new();
    for at in &impact.uses {
        let row = || Touched {
            finding: impact.finding(at).into(),
            fix: impact.fix(at, Style::PLAIN),
            uses: Vec::new(),
        };
        findings.entry(at.finding).or_insert_with(row).uses.push(json!({
            "file": at.file, "line": at.line, "column": at.columns.start + 1, "end_column": at.columns.end + 1,
            "verdict": at.verdict, "text": at.text,
        }));
    }
    let [breaks, risky, check] = Verdict::GRAVEST_FIRST.map(|verdict| impact.count(verdict));
    let gaps =
        impact.all_gaps().map(|(holder, gap)| json!({"in": holder, "file": gap.file, "reason": gap.reason}));
    let document = json!({
        "format_version": FORMAT_VERSION,
        "old": impact.report.old,
        "new": impact.report.new,
        "passed": impact.outcome() == Outcome::Passed,
        "summary": {
            "breaking": impact.changes.breaking, "risky": impact.changes.risky, "files": impact.files,
            "imported": impact.unimported.is_none(), "lines": {"breaks": breaks, "risky": risky, "check": check},
        },
        "gaps": gaps.collect::<Value>(),
        "findings": findings.into_values().collect::<Vec<_>>(),
    });
    sorted(document, out)
}
