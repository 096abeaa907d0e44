//! Takes a history, and writes it for a terminal or as JSON.

use std::io::{self, Write};

use comfy_table::{Attribute, Cell, CellAlignment, Color};
use serde_json::json;

use super::json::{FORMAT_VERSION, sorted};
use super::table::{Terminal, colours};
use super::text::{printable, wrap};
use crate::history::{History, Row};
use crate::report::{Bump, Counts};
use crate::rules::Severity;
use crate::words::listed;

/// How many of the changes that broke SemVer are named for each release.
const EXAMPLES: usize = 3;

pub(crate) fn table(history: &History, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}\n", terminal.emphasise(&history.title, None))?;
    if history.followed().is_empty() {
        releases(history, terminal, out)
    } else {
        life(history, terminal, out)
    }?;
    for row in &history.rows {
        row.error
            .iter()
            .try_for_each(|error| writeln!(out, "{}", wrap(&format!("Not read: {error}"), terminal.width)))?;
    }
    let mood = if history.breakers().is_empty() { Severity::Compatible } else { Severity::Breaking };
    writeln!(out, "{}", terminal.emphasise(&history.verdict(), Some(mood)))
}

pub(super) fn remark(row: &Row) -> &'static str {
    match row {
        Row { error: Some(_), .. } => "not read",
        Row { breaks_semver: true, .. } => "broke SemVer",
        Row { gaps: 1.., .. } => "has gaps",
        Row { counts: None, .. } => "first",
        _ => "",
    }
}

fn releases(history: &History, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    let mut table = terminal.empty_table();
    table.set_header(["Release", "Breaking", "Risky", "Compatible", "Needed", "Made", ""]);
    for row in &history.rows {
        let Counts { breaking, risky, compatible, .. } = row.counts.unwrap_or_default();
        let counts =
            [(breaking, Severity::Breaking), (risky, Severity::Risky), (compatible, Severity::Compatible)]
                .map(|(count, severity)| {
                    let text = if count == 0 { String::new() } else { count.to_string() };
                    Cell::new(text).fg(colours(Some(severity)).0).set_alignment(CellAlignment::Right)
                });
        let bumps = [row.required_bump, row.made_bump]
            .map(|bump: Option<Bump>| Cell::new(bump.map(|bump| bump.to_string()).unwrap_or_default()));
        let remark = Cell::new(remark(row)).fg(if row.breaks_semver { Color::DarkRed } else { Color::Reset });
        table.add_row(
            [Cell::new(printable(&row.version))].into_iter().chain(counts).chain(bumps).chain([remark]),
        );
    }
    writeln!(out, "{}\n", table.trim_fmt())?;
    for row in history.rows.iter().filter(|row| row.breaks_semver) {
        writeln!(out, "{}", terminal.emphasise(&row.version, Some(Severity::Breaking)))?;
        let breaks = row
            .changes
            .iter()
            .filter(|change| change.severity == Severity::Breaking && change.accepted.is_none());
        for change in breaks.take(EXAMPLES) {
            let lines = [&format!("{} {}", change.change, change.subject), &change.display.about]
                .map(|line| wrap(line, terminal.width.saturating_sub(4)));
            writeln!(out, "  {}", lines.join("\n").trim_end().replace('\n', "\n    "))?;
        }
        match row.counts.unwrap_or_default().breaking.saturating_sub(EXAMPLES) {
            0 => writeln!(out)?,
            more => writeln!(out, "  and {more} more\n")?,
        }
    }
    Ok(())
}

fn life(history: &History, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    let followed = listed(&history.followed().iter().map(ToString::to_string).collect::<Vec<_>>());
    let longest = history.rows.iter().map(|row| row.version.len()).max().unwrap_or(0).max("Release".len());
    let width = terminal.width.saturating_sub(longest + "now-required".len() + 6).max(20);
    let mut table = terminal.empty_table();
    table.set_header(["Release", "Change", "What"]);
    for row in &history.rows {
        let version = || Cell::new(printable(&row.version)).add_attribute(Attribute::Bold);
        table.add_rows(
            row.presence.map(|word| [version(), Cell::new(word), Cell::new(wrap(&followed, width))]),
        );
        for change in &row.changes {
            let text = format!("{}\n{}", wrap(&change.subject, width), wrap(&change.display.about, width));
            table.add_row([
                version(),
                Cell::new(&change.change).fg(colours(Some(change.severity)).0),
                Cell::new(text),
            ]);
        }
        table.add_rows(
            (row.more_changes > 0)
                .then(|| [version(), Cell::new(""), Cell::new(format!("and {} more", row.more_changes))]),
        );
    }
    match table.is_empty() {
        true => writeln!(out, "{}\n", wrap(&format!("No release has {followed}."), terminal.width)),
        false => writeln!(out, "{}\n", table.trim_fmt()),
    }
}

pub(crate) fn json(history: &History, out: &mut dyn Write) -> io::Result<()> {
    sorted(
        json!({"format_version": FORMAT_VERSION, "broke_semver": history.breakers(), "releases": history.rows}),
        out,
    )
}
