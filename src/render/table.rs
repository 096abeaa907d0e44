//! Takes a report, and writes it for a terminal: a table for each severity, gravest first, and then the verdict.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use comfy_table::{Attribute, Cell, Color, ColumnConstraint, LineStyle, Table, TableStyle, Width};

use super::text::{printable, wrap};
use crate::report::{self, Entry, Gate, Outcome, View, Whole};
use crate::rules::Severity;
use crate::words::counted;

/// Fits the longest `change` word.
const FIRST_COLUMN: usize = 12;
/// The spaces on both sides of a cell.
pub(super) const PADDING: usize = 2;
const MOST_ACCEPTANCES: usize = 25;
/// More compatible changes than this are summed up.
const MOST_COMPATIBLE: usize = 50;
const MOST_MODULES: usize = 20;

#[derive(Clone, Copy)]
pub(crate) struct Terminal {
    pub width: usize,
    pub colour: bool,
}

impl Terminal {
    fn paint(self, text: &str, style: Style) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    pub(super) fn emphasise(self, text: &str, severity: Option<Severity>) -> String {
        let colour = severity.map(|severity| colours(Some(severity)).1.into());
        self.paint(&wrap(text, self.width), Style::new().bold().fg_color(colour))
    }

    /// A table with a rule under its heading, and no other lines.
    pub(super) fn empty_table(self) -> Table {
        let mut table = Table::new();
        table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─'))).force_no_tty();
        if self.colour {
            table.enforce_styling().style_text_only();
        }
        table
    }

    fn table(self, heading: &str, note: &str, colour: Color) -> Table {
        let mut table = self.empty_table();
        let heading = Cell::new(heading).fg(colour).add_attribute(Attribute::Bold);
        let fixed = |width: usize| ColumnConstraint::Absolute(Width::Fixed((width + PADDING) as u16));
        table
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

/// Accepted changes have no severity of their own in the table.
pub(super) fn colours(severity: Option<Severity>) -> (Color, AnsiColor) {
    match severity {
        Some(Severity::Breaking) => (Color::DarkRed, AnsiColor::Red),
        Some(Severity::Risky) => (Color::DarkYellow, AnsiColor::Yellow),
        Some(Severity::Compatible) => (Color::DarkGreen, AnsiColor::Green),
        Some(Severity::Note) | None => (Color::DarkCyan, AnsiColor::Cyan),
    }
}

pub(crate) fn write(view: &View, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    let whole = view.whole;
    let title = terminal.paint(&printable(&whole.title()), Style::new().bold());
    let scope = whole.scope(str::to_owned);
    if view.entries.is_empty() && !view.is_filtered && !whole.has_gaps() && matches!(whole, Whole::Package(_))
    {
        writeln!(out, "{title}: {} {}", view.verdict(), printable(&scope.concat()))?;
    } else {
        let scope: Vec<_> = scope.iter().map(|line| wrap(line, terminal.width)).collect();
        writeln!(out, "{title}\n{}\n", scope.join("\n"))?;
        write_tables(view, terminal, out)?;
        if view.is_filtered {
            let shown =
                if view.entries.is_empty() { "No change matches" } else { "Some changes are hidden by" };
            writeln!(out, "{shown} the filters. In all:")?;
        }
        let gravest = view
            .sections()
            .next()
            .and_then(|(severity, _)| severity)
            .filter(|_| whole.gate().is_none() && !view.is_filtered);
        writeln!(out, "{}", terminal.emphasise(&view.verdict(), gravest))?;
    }
    whole.gate().map_or(Ok(()), |gate| write_gate(gate, terminal, out))
}

fn write_tables(view: &View, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    for (severity, entries) in view.sections() {
        let heading = severity.map_or("ACCEPTED".to_owned(), |severity| severity.to_string().to_uppercase());
        let colour = colours(severity).0;
        let mut table = terminal.table(&heading, &counted(entries.len(), "change"), colour);
        let is_summed_up = severity == Some(Severity::Compatible)
            && entries.len() > MOST_COMPATIBLE
            && !view.filter.lists_all;
        if is_summed_up {
            sum_up(entries, terminal, &mut table);
        }
        for entry in entries.iter().filter(|_| !is_summed_up) {
            let subject = terminal.cell(&entry.subject()).add_attribute(Attribute::Bold);
            table.add_row([Cell::new(entry.lead().change()).fg(colour), subject]);
            table.add_row([Cell::new(""), terminal.cell(&entry.about(report::Style::PLAIN))]);
            if let Some(place) = entry.place() {
                let rule =
                    (entry.severity >= Severity::Risky).then(|| format!(" [{}]", entry.lead().rule_id()));
                table.add_row([
                    Cell::new(""),
                    terminal.cell(&(place + &rule.unwrap_or_default())).add_attribute(Attribute::Dim),
                ]);
            }
        }
        writeln!(out, "{}\n", table.trim_fmt())?;
    }
    let gaps = view.whole.gaps();
    if !gaps.is_empty() {
        let note = format!("{} that may hide changes", counted(gaps.len(), "file"));
        let mut table = terminal.table("NOT READ", &note, Color::DarkMagenta);
        for (version, gap) in gaps {
            table.add_row([Cell::new(format!("in {}", version.word())), terminal.cell(&gap.file)]);
            table.add_row([Cell::new(""), terminal.cell(&gap.reason).add_attribute(Attribute::Dim)]);
        }
        writeln!(out, "{}\n", table.trim_fmt())?;
    }
    Ok(())
}

/// A row for each of the modules with the most changes.
fn sum_up(entries: &[Entry], terminal: Terminal, table: &mut Table) {
    let mut by_module: BTreeMap<_, BTreeMap<_, usize>> = BTreeMap::new();
    for entry in entries {
        *by_module.entry(entry.module()).or_default().entry(entry.lead().change()).or_default() += 1;
    }
    let mut modules: Vec<_> = by_module
        .into_iter()
        .map(|(module, counts)| (counts.values().sum::<usize>(), module, counts))
        .collect();
    modules.sort_by_key(|(total, ..)| Reverse(*total));
    let rest = modules.split_off(modules.len().min(MOST_MODULES));
    for (total, module, counts) in modules {
        let counts: Vec<_> = counts.iter().map(|(change, count)| format!("{count} {change}")).collect();
        let row = format!("{}: {}", module.unwrap_or("the top level"), counts.join(", "));
        table.add_row([Cell::new(total), terminal.cell(&row)]);
    }
    if !rest.is_empty() {
        let total: usize = rest.iter().map(|(total, ..)| total).sum();
        table.add_row([
            Cell::new(total),
            terminal.cell(&format!("in {}", counted(rest.len(), "other module"))),
        ]);
    }
    table.add_row([Cell::new(""), terminal.cell("--all lists each of them.").add_attribute(Attribute::Dim)]);
}

fn write_gate(gate: &Gate, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    let mood = if gate.outcome == Outcome::Passed { Severity::Compatible } else { Severity::Breaking };
    writeln!(out, "{}", terminal.emphasise(&gate.headline(), Some(mood)))?;
    if !gate.advice.is_empty() {
        writeln!(out, "\n{}", wrap(&gate.advice.join(" "), terminal.width))?;
    }
    if !gate.accept.is_empty() {
        writeln!(
            out,
            "{}\n",
            wrap(
                &format!(
                    "Or accept the changes with --accept REASON, which adds this to {}:",
                    gate.config_file
                ),
                terminal.width
            )
        )?;
        gate.accept_lines(MOST_ACCEPTANCES)
            .lines()
            .try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    }
    Ok(())
}
