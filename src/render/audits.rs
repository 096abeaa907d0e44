//! Takes the audits of a repository's packages, and writes them one after another with one verdict.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::json::{FORMAT_VERSION, sorted};
use super::markup::{code, plain};
use super::matrix;
use super::table::Terminal;
use super::text::wrap;
use crate::audit::Audits;
use crate::report::{Outcome, Skipped};
use crate::rules::Severity;

pub(crate) fn table(audits: &Audits, terminal: Terminal, out: &mut dyn Write) -> io::Result<()> {
    for (path, audit) in &audits.packages {
        writeln!(out, "{}", terminal.emphasise(&format!("── {path}"), None))?;
        matrix::table(audit, terminal, out)?;
        writeln!(out)?;
    }
    let skipped = Skipped::lines(&audits.skipped, str::to_owned);
    skipped.iter().try_for_each(|line| writeln!(out, "{}", wrap(line, terminal.width)))?;
    let mood = if audits.outcome() == Outcome::Passed { Severity::Compatible } else { Severity::Breaking };
    writeln!(out, "{}", terminal.emphasise(&audits.verdict(), Some(mood)))
}

/// Those that fail come first, and each may use the room that is left.
pub(crate) fn markdown(audits: &Audits, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    const LEFT_OUT: &str = "\n**Further packages are left out for length.** `--format json` has them all.\n";
    let mark = if audits.outcome() == Outcome::Passed { "✅" } else { "❌" };
    let skipped: String =
        Skipped::lines(&audits.skipped, code).iter().map(|line| format!("\n{line}\n")).collect();
    let mut text =
        format!("# {}\n\n{mark} **{}**\n{skipped}", plain(&audits.title()), audits.verdict()).into_bytes();
    let mut packages: Vec<_> = audits.packages.iter().collect();
    packages.sort_by_key(|(_, audit)| audit.outcome() == Outcome::Passed);
    for (path, audit) in packages {
        let mut own = format!("\n---\n\n{}\n\n", code(path)).into_bytes();
        let room = limit.saturating_sub(text.len() + LEFT_OUT.len());
        matrix::markdown(audit, room.saturating_sub(own.len()), &mut own)?;
        if own.len() > room {
            text.extend(LEFT_OUT.bytes());
            break;
        }
        text.extend(own);
    }
    out.write_all(&text)
}

pub(crate) fn json(audits: &Audits, out: &mut dyn Write) -> io::Result<()> {
    let gate = |outcome, reason| json!({"passed": outcome == Outcome::Passed, "reason": reason});
    let packages = audits.packages.iter().map(|(path, audit)| {
        let mut own = matrix::document(audit);
        (own["path"], own["gate"]) = (json!(path), gate(audit.outcome(), audit.verdict()));
        own
    });
    let document = json!({
        "format_version": FORMAT_VERSION,
        "passed": audits.outcome() == Outcome::Passed,
        "gate": gate(audits.outcome(), audits.verdict()),
        "packages": packages.collect::<Value>(),
        "skipped": audits.skipped,
    });
    sorted(document, out)
}
