//! The report for a terminal: a table for each severity, gravest first, and then the verdict.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use comfy_table::{
    Attribute, Cell, Color, ColumnConstraint, ContentArrangement, LineStyle, Table, TableStyle, Width,
};

use super::text::{printable, wrap};
use crate::compare::Version;
use crate::report::{Entry, View, counted};
use crate::rules::Severity;

/// Fits the longest `change` word.
const FIRST_COLUMN: usize = 12;
/// The spaces on both sides of a cell.
const PADDING: usize = 2;
const LONGEST_DETAIL: usize = 400;

#[derive(Clone, Copy)]
pub(crate) struct Terminal {
    pub width: usize,
    pub colour: bool,
}

impl Terminal {
    fn paint(self, text: &str, style: Style) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    fn table(self, heading: &str, note: &str, colour: Color) -> Table {
        let rule = LineStyle::none().fill('─');
        let mut table = Table::new();
        table.load_style(TableStyle::new().header_separator(rule)).force_no_tty();
        if self.colour {
            table.enforce_styling().style_text_only();
        }
        let heading = Cell::new(heading).fg(colour).add_attribute(Attribute::Bold);
        let fixed = |width: usize| ColumnConstraint::Absolute(Width::Fixed((width + PADDING) as u16));
        table
            .set_content_arrangement(ContentArrangement::Disabled)
            .set_header([heading, Cell::new(note)])
            .set_constraints([fixed(FIRST_COLUMN), fixed(self.text_width())]);
        table
    }

    fn text_width(self) -> usize {
        self.width - FIRST_COLUMN - 2 * PADDING
    }

    fn cell(self, text: &str) -> Cell {
        Cell::new(wrap(text, self.text_width()))
    }
}

fn colours(severity: Severity) -> (Color, AnsiColor) {
    match severity {
        Severity::Breaking => (Color::DarkRed, AnsiColor::Red),
        Severity::Risky => (Color::DarkYellow, AnsiColor::Yellow),
        Severity::Compatible => (Color::DarkGreen, AnsiColor::Green),
        Severity::Note => (Color::DarkCyan, AnsiColor::Cyan),
    }
}

pub(crate) fn write(view: &View, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    let report = view.report;
    let title = terminal.paint(&printable(&report.title()), Style::new().bold());
    if view.entries.is_empty() && !view.is_filtered && !report.has_gaps() {
        return writeln!(out, "{title}: {}", view.verdict());
    }
    writeln!(out, "{title}\n")?;
    for entries in view.entries.chunk_by(|a, b| a.severity == b.severity) {
        let severity = entries[0].severity;
        let (colour, heading) = (colours(severity).0, severity.to_string().to_uppercase());
        let mut table = terminal.table(&heading, &counted(entries.len(), "change"), colour);
        entries.iter().for_each(|entry| add_entry(&mut table, entry, terminal, colour));
        writeln!(out, "{}\n", table.trim_fmt())?;
    }
    if report.has_gaps() {
        let note = format!("{} that may hide changes", counted(report.gaps.len(), "file"));
        let mut table = terminal.table("NOT READ", &note, Color::DarkMagenta);
        for (version, gap) in &report.gaps {
            table.add_row([Cell::new(format!("in {}", version.word())), terminal.cell(&gap.file)]);
            table.add_row([Cell::new(""), terminal.cell(&gap.reason).add_attribute(Attribute::Dim)]);
        }
        writeln!(out, "{}\n", table.trim_fmt())?;
    }
    if view.is_filtered {
        let shown = if view.entries.is_empty() { "No change matches" } else { "Some changes are hidden by" };
        writeln!(out, "{shown} the filters. In all:")?;
    }
    let gravest = report.findings().first().map_or(Severity::Note, |finding| finding.severity());
    let style = Style::new().bold().fg_color(Some(colours(gravest).1.into()));
    writeln!(out, "{}", terminal.paint(&wrap(&view.verdict(), terminal.width), style))
}

fn add_entry(table: &mut Table, entry: &Entry, terminal: Terminal, colour: Color) {
    let lead = entry.lead();
    let subject = terminal.cell(&entry.subject()).add_attribute(Attribute::Bold);
    table.add_row([Cell::new(lead.change.what.word()).fg(colour), subject]);
    let mut detail = entry.detail();
    if let Some((cut, _)) = detail.char_indices().nth(LONGEST_DETAIL) {
        detail.replace_range(cut.., "…");
    }
    let about = if detail.is_empty() { entry.scope() } else { format!("{detail} · {}", entry.scope()) };
    table.add_row([Cell::new(""), terminal.cell(&about)]);
    if let Some((version, location)) = &lead.change.location {
        let old = if *version == Version::Old { " (old)" } else { "" };
        let rule =
            if entry.severity >= Severity::Risky { format!(" [{}]", lead.rule_id()) } else { String::new() };
        let place = format!("{}:{}{old}{rule}", location.file, location.line);
        table.add_row([Cell::new(""), terminal.cell(&place).add_attribute(Attribute::Dim)]);
    }
}
