//! Workflow commands that GitHub Actions turns into annotations.

use std::io::{self, Write};

use super::level::Level;
use super::text::printable;
use crate::compare::Version;
use crate::report::{Outcome, View};
use crate::rules::Severity;

fn data(text: &str) -> String {
    // `##[` opens a command of an older syntax, anywhere in a line.
    text.lines()
        .map(|line| printable(line).replace('%', "%25").replace("##[", "## ["))
        .collect::<Vec<_>>()
        .join("%0A")
}

fn command(
    out: &mut dyn Write,
    level: Level,
    properties: &[(&str, String)],
    message: &str,
) -> io::Result<()> {
    let name = match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Information => "notice",
    };
    let property = |(key, value): &(&str, String)| {
        format!("{key}={}", data(value).replace(':', "%3A").replace(',', "%2C"))
    };
    writeln!(
        out,
        "::{name} {}::{}",
        properties.iter().map(property).collect::<Vec<_>>().join(","),
        data(message)
    )
}

pub(crate) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let report = view.report;
    // GitHub shows only the first ten annotations of each level, so the verdict goes first.
    let title = [("title", format!("sdkdrift: {}", report.title()))];
    let has_failed = report.gate.as_ref().is_some_and(|gate| gate.outcome != Outcome::Passed);
    command(
        out,
        if has_failed { Level::Error } else { Level::Information },
        &title,
        &view.conclusions().join("\n"),
    )?;
    for warning in report.gate.iter().flat_map(|gate| &gate.warnings) {
        command(out, Level::Warning, &title, warning)?;
    }
    for (version, gap) in &report.gaps {
        let properties =
            [("file", report.path_on_disk(*version, &gap.file)), ("title", "not read".to_owned())];
        let message = format!("{} of the {} version was not read: {}", gap.file, version.word(), gap.reason);
        command(out, Level::of_gaps(report), &properties, &message)?;
    }
    for entry in view.entries.iter().filter(|entry| entry.severity >= Severity::Risky || entry.is_objected())
    {
        let mut properties = Vec::new();
        let mut message = entry.message();
        match &entry.change().location {
            Some((Version::New, at)) => {
                properties.extend([
                    ("file", report.path_on_disk(Version::New, &at.file)),
                    ("line", at.line.to_string()),
                ]);
            }
            // A line of the old version would point at something else in the new.
            Some((Version::Old, at)) => message += &format!("\nIt was at {}:{}.", at.file, at.line),
            None => {}
        }
        properties.push(("title", format!("{}: {}", entry.severity, entry.lead().rule_id())));
        command(out, Level::of(entry, report), &properties, &message)?;
    }
    Ok(())
}
