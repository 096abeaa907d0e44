//! Takes an audit, and writes it for a terminal, in Markdown or as JSON: a row for each observation, a column for each
//! source.

use std::io::{self, Write};

use comfy_table::{Attribute, Cell, ColumnConstraint, Width};
use serde_json::{Map, Value, json};

use super::json::{FORMAT_VERSION, sorted};
use super::markdown::Page;
use super::markup::{code, plain, prose};
use super::table::{PADDING, Terminal, colours};
use super::text::wrap;
use crate::audit::{Audit, Column, Observation, Standing};
use crate::report::Outcome;
use crate::rules::Severity;

/// The rows of the matrix under each heading. Notes are about no one name, and are listed apart.
fn sections(audit: &Audit) -> impl Iterator<Item = (Standing, &[Observation])> {
    let sections = audit.observations.chunk_by(|a, b| a.standing() == b.standing());
    sections.map(|rows| (rows[0].standing(), rows)).filter(|(standing, _)| *standing != Standing::Note)
}

fn notes(audit: &Audit) -> impl Iterator<Item = &str> {
    audit.observations.iter().filter(|row| row.standing() == Standing::Note).map(|row| row.message.as_str())
}

/// `property-missing, input, output`.
fn about(row: &Observation) -> String {
    [row.rule.id].into_iter().chain(row.sides.iter().map(|side| side.word())).collect::<Vec<_>>().join(", ")
}

fn about_with_reason(row: &Observation) -> String {
    about(row) + &row.accepted.as_ref().map(|why| format!(": {why}")).unwrap_or_default()
}

fn indented(text: &str, width: usize) -> String {
    format!("  {}", wrap(text, width - 2).replace('\n', "\n  "))
}

/// With one source there is nothing to set side by side, and a cause needs the whole width.
fn list(heading: &str, rows: &[Observation], terminal: Terminal) -> String {
    let entry = |row: &Observation| {
        let place = row.location.as_ref().map(|(_, at)| format!(", {}:{}", at.file, at.line));
        let details = [row.cells.concat(), about_with_reason(row) + &place.unwrap_or_default()];
        let subject = terminal.emphasise(&wrap(&row.subject(), terminal.width), None);
        format!("\n{subject}\n{}", details.map(|text| indented(&text, terminal.width)).join("\n"))
    };
    format!("{heading}{}", rows.iter().map(entry).collect::<String>())
}

fn grid(audit: &Audit, heading: Cell, rows: &[Observation], terminal: Terminal) -> String {
    let each = (terminal.width * 3 / 5) / audit.columns.len() - PADDING;
    let first = terminal.width - PADDING - audit.columns.len() * (each + PADDING);
    let widths = [first].into_iter().chain(audit.columns.iter().map(|_| each));
    let names = audit.columns.iter().map(|column| Cell::new(column.language()));
    let mut table = terminal.empty_table();
    table.set_header([heading.add_attribute(Attribute::Bold)].into_iter().chain(names)).set_constraints(
        widths.map(|width| ColumnConstraint::Absolute(Width::Fixed((width + PADDING) as u16))),
    );
    for row in rows {
        let subject = Cell::new(wrap(&row.subject(), first)).add_attribute(Attribute::Bold);
        table.add_row([subject].into_iter().chain(row.cells.iter().map(|cell| Cell::new(wrap(cell, each)))));
        table.add_row([Cell::new(indented(&about_with_reason(row), first)).add_attribute(Attribute::Dim)]);
    }
    table.trim_fmt()
}

pub(crate) fn table(audit: &Audit, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    let line = |text: &str| wrap(text, terminal.width);
    writeln!(out, "{}", terminal.emphasise(&audit.title(), None))?;
    audit.columns.iter().try_for_each(|column| writeln!(out, "{}", line(&column.describe())))?;
    for (standing, rows) in sections(audit) {
        let heading = format!("{} ({})", standing.word().to_uppercase(), rows.len());
        let severity = rows[0].accepted.is_none().then_some(rows[0].severity);
        let section = match audit.columns.len() {
            1 => list(&terminal.emphasise(&heading, severity), rows, terminal),
            _ => grid(audit, Cell::new(heading).fg(colours(severity).0), rows, terminal),
        };
        writeln!(out, "\n{section}")?;
    }
    let gaps = audit
        .gaps()
        .map(|(column, gap)| format!("Not read in {}: {}: {}", column.language(), gap.file, gap.reason));
    let remarks: Vec<_> = gaps
        .chain(notes(audit).map(str::to_owned))
        .chain(audit.not_compared_lines(str::to_owned))
        .chain(audit.scope_lines())
        .collect();
    if !remarks.is_empty() {
        writeln!(out, "\n{}", remarks.iter().map(|remark| line(remark)).collect::<Vec<_>>().join("\n"))?;
    }
    let mood = if audit.outcome() == Outcome::Passed { Severity::Compatible } else { Severity::Breaking };
    writeln!(out, "\n{}", terminal.emphasise(&audit.verdict(), Some(mood)))
}

pub(crate) fn markdown(audit: &Audit, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    let mark = if audit.outcome() == Outcome::Passed { "✅" } else { "❌" };
    let mut page = Page::new(format!("## {}\n\n{mark} **{}**\n", audit.title(), audit.verdict()), limit);
    let item = |text: String| format!("- {text}\n");
    page.section(
        "Sources",
        "source",
        false,
        "",
        audit
            .columns
            .iter()
            .map(Column::describe)
            .chain(audit.scope_lines())
            .map(|line| item(plain(&line)))
            .collect(),
    );
    let gaps = audit.gaps().map(|(_, gap)| item(format!("{}: {}", code(&gap.file), code(&gap.reason))));
    page.section("Not read", "unread file", false, "", gaps.collect());
    let names: String = audit.columns.iter().map(|column| format!(" {} |", column.language())).collect();
    let head = format!("| Name | Rule |{names}\n|---|---|{}\n", "---|".repeat(audit.columns.len()));
    for (standing, rows) in sections(audit) {
        let line = |row: &Observation| {
            // In a table, a bar ends the cell even inside code.
            let cell = |text: &str| {
                if text.is_empty() {
                    " |".to_owned()
                } else {
                    format!(" {} |", code(text).replace('|', "\\|"))
                }
            };
            let why = row
                .accepted
                .as_deref()
                .map(|why| format!(": {}", prose(&why.replace('|', "/"))))
                .unwrap_or_default();
            format!(
                "|{} {}{why} |{}\n",
                cell(&row.subject()),
                about(row),
                row.cells.iter().map(|text| cell(text)).collect::<String>()
            )
        };
        let heading = match standing {
            Standing::Error => "Errors",
            Standing::Warning => "Warnings",
            Standing::Note => "Notes",
            Standing::Accepted => "Accepted",
        };
        page.section(
            heading,
            &format!("{} row", standing.word()),
            false,
            &head,
            rows.iter().map(line).collect(),
        );
    }
    let remarks = notes(audit)
        .map(plain)
        .chain(audit.not_compared_lines(code))
        .chain(audit.warnings.iter().map(|text| plain(text)));
    page.section("Notes", "note", true, "", remarks.map(item).collect());
    out.write_all(page.finish().as_bytes())
}

pub(crate) fn json(audit: &Audit, out: &mut dyn Write) -> io::Result<()> {
    sorted(document(audit), out)
}

pub(super) fn document(audit: &Audit) -> Value {
    let language = |source: usize| audit.columns[source].language();
    let sources = audit.columns.iter().map(|column| {
        let release = &column.release;
        json!({
            "name": release.name, "version": release.version, "language": release.language,
            "properties": column.properties, "documented": column.documented, "roots": column.roots,
            "checked": column.scope.checked, "not_checked": column.scope.not_checked,
        })
    });
    let findings = audit.observations.iter().map(|row| {
        let cell = |(source, cell): (usize, &String)| (language(source).to_string().to_lowercase(), json!(Some(cell).filter(|cell| !cell.is_empty())));
        json!({
            "rule": row.rule.id, "severity": row.severity.audit_word(), "symbol": row.symbol, "member": row.member,
            "sides": row.sides, "values": row.cells.iter().enumerate().map(cell).collect::<Map<_, _>>(),
            "location": row.location.as_ref().map(|(source, at)| json!({"language": language(*source), "file": at.file, "line": at.line})),
            "message": row.message, "fingerprint": row.fingerprint(), "accepted": row.accepted,
        })
    });
    let summary: Map<_, _> = Standing::ALL
        .into_iter()
        .map(|standing| (standing.word().to_owned(), audit.count(standing).into()))
        .collect();
    let operations = audit.joined.as_ref().map(|joined| {
        let each = joined
            .in_each
            .iter()
            .enumerate()
            .map(|(source, count)| json!({"language": language(source), "count": count}));
        json!({"joined": joined.in_all, "sources": each.collect::<Value>()})
    });
    json!({
        "format_version": FORMAT_VERSION,
        "operations": operations,
        "passed": audit.outcome() == Outcome::Passed,
        "summary": summary,
        "sources": sources.collect::<Value>(),
        "gaps": audit.gaps().map(|(column, gap)| json!({"language": column.language(), "file": gap.file, "reason": gap.reason})).collect::<Value>(),
        "findings": findings.collect::<Value>(),
        "not_compared": audit.not_compared.iter().map(|(source, name)| json!({"language": language(*source), "symbol": name})).collect::<Value>(),
    })
}
