//! Takes the files that changed, and writes a table, JSON, or a patch for `git apply`.

use std::io::{self, Write};

use comfy_table::{Cell, CellAlignment};
use serde_json::json;

use super::json::{FORMAT_VERSION, sorted};
use super::table::{PADDING, Terminal};
use super::text::{printable, wrap};
use crate::files::{Class, FileChange, FileReport, Status};
use crate::words::{counted, listed};

/// The widths of the status, the class and the two counts.
const NARROW_COLUMNS: [usize; 4] = [7, 9, 7, 7];

fn listed_files(report: &FileReport) -> impl Iterator<Item = &FileChange> {
    report.files.iter().filter(|file| file.status != Status::Unchanged)
}

fn status(file: &FileChange) -> &'static str {
    match file.status {
        Status::Added => "added",
        Status::Removed => "removed",
        Status::Changed | Status::Unchanged => "changed",
        Status::Renamed => "renamed",
    }
}

fn class(class: Class) -> &'static str {
    match class {
        Class::Api => "API",
        Class::Code => "code",
        Class::Docs => "docs only",
        Class::Metadata => "metadata",
    }
}

fn totals(report: &FileReport) -> (usize, usize) {
    listed_files(report).fold((0, 0), |(added, removed), file| (added + file.added, removed + file.removed))
}

pub(crate) fn table(report: &FileReport, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", terminal.emphasise(&report.title, None))?;
    let mut files: Vec<_> = listed_files(report).collect();
    files.sort_by_key(|file| file.class);
    let width = terminal.width - PADDING - NARROW_COLUMNS.iter().map(|width| width + PADDING).sum::<usize>();
    let mut table = terminal.empty_table();
    table.set_header(["Status", "Class", "Added", "Removed", "File"]);
    for file in &files {
        let count = |sign, lines: usize| {
            Cell::new(if lines == 0 { String::new() } else { format!("{sign}{lines}") })
                .set_alignment(CellAlignment::Right)
        };
        let was = file
            .old_path
            .as_ref()
            .filter(|_| file.status == Status::Renamed)
            .map(|old| format!(" (was {old})"));
        let remarks = [
            was.as_deref().unwrap_or_default(),
            if file.binary { " (binary)" } else { "" },
            if file.timed_out { " (time limit reached)" } else { "" },
        ];
        let name = Cell::new(wrap(&(file.path.clone() + &remarks.concat()), width));
        table.add_row([
            Cell::new(status(file)),
            Cell::new(class(file.class)),
            count('+', file.added),
            count('-', file.removed),
            name,
        ]);
    }
    let (added, removed) = totals(report);
    let classes: Vec<_> = files
        .chunk_by(|a, b| a.class == b.class)
        .map(|same| format!("{} {}", same.len(), class(same[0].class)))
        .collect();
    let mut summary = "No files differ.".to_owned();
    if !files.is_empty() {
        writeln!(out, "\n{}\n", table.trim_fmt())?;
        summary = format!("{} ({}), +{added} -{removed}.", counted(files.len(), "file"), listed(&classes));
    }
    if report.hidden > 0 {
        summary += &format!(" Hidden: {} with changes to docs only.", counted(report.hidden, "file"));
    }
    writeln!(out, "{}", terminal.emphasise(&summary, None))
}

pub(crate) fn json(report: &FileReport, out: &mut dyn Write) -> io::Result<()> {
    let (files, (added, removed)) = (listed_files(report).collect::<Vec<_>>(), totals(report));
    let summary = json!({"files": files.len(), "added": added, "removed": removed, "hidden": report.hidden});
    sorted(json!({"format_version": FORMAT_VERSION, "summary": summary, "files": files}), out)
}

/// A path as git writes it: in quotes, with octal escapes, unless it is plain.
fn quoted(prefix: &str, path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\\');
    let escaped: String = path
        .bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") })
        .collect();
    if escaped == path { format!("{prefix}{path}") } else { format!("\"{prefix}{escaped}\"") }
}

/// A patch must be exact, so a package's control characters are replaced only for a terminal.
pub(crate) fn patch(report: &FileReport, is_for_terminal: bool, out: &mut dyn Write) -> io::Result<()> {
    // git passes over what comes before the first file.
    for file in report.files.iter().filter(|file| file.binary || file.timed_out) {
        let remark = if file.binary {
            "is binary, and is left out"
        } else {
            "reached the time limit, so its diff may be long"
        };
        writeln!(out, "# {} ({}) {remark}", quoted("", &file.path), status(file))?;
    }
    for file in &report.files {
        let Some(hunks) = &file.hunks else { continue };
        let old = file.old_path.as_ref().unwrap_or(&file.path);
        let (mut from, mut to) = (quoted("a/", old), quoted("b/", &file.path));
        let about = match file.status {
            Status::Added => "new file mode 100644\n".to_owned(),
            Status::Removed => "deleted file mode 100644\n".to_owned(),
            _ if file.old_path.is_some() => {
                format!("rename from {}\nrename to {}\n", quoted("", old), quoted("", &file.path))
            }
            _ if hunks.is_empty() => continue,
            _ => String::new(),
        };
        write!(out, "diff --git {from} {to}\n{about}")?;
        match file.status {
            Status::Added => from = "/dev/null".to_owned(),
            Status::Removed => to = "/dev/null".to_owned(),
            Status::Changed | Status::Renamed | Status::Unchanged => {}
        }
        if !hunks.is_empty() {
            writeln!(out, "--- {from}\n+++ {to}")?;
        }
        match is_for_terminal {
            true => hunks.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))?,
            false => out.write_all(hunks.as_bytes())?,
        }
    }
    Ok(())
}
