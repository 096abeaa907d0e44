//! Takes a `CiReport`, and writes the workflow commands that GitHub Actions turns into annotations.

use std::io::{self, Write};

use super::ci_report::{CiReport, Level};
use super::text::inert;

fn data(text: &str) -> String {
    text.lines().map(|line| inert(line).replace('%', "%25")).collect::<Vec<_>>().join("%0A")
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

pub(crate) fn write(ci_report: &CiReport, out: &mut dyn Write) -> io::Result<()> {
    // GitHub shows only the first ten annotations of each level, so the verdict goes first.
    let title = [("title", format!("sdkdrift: {}", ci_report.title))];
    let level = if ci_report.has_failed() { Level::Error } else { Level::Information };
    command(out, level, &title, &ci_report.conclusions.join("\n"))?;
    ci_report.warnings.iter().try_for_each(|warning| command(out, Level::Warning, &title, warning))?;
    for unread in &ci_report.unread {
        let properties = [("file", unread.place.file.clone()), ("title", "not read".to_owned())];
        let properties = &properties[usize::from(!unread.place.is_current)..];
        command(out, ci_report.level_of_unread(), properties, &unread.message)?;
    }
    for item in ci_report.items.iter().filter(|item| item.is_notable) {
        let mut properties = Vec::new();
        let mut message = item.message.clone();
        match &item.place {
            Some(at) if at.is_current => {
                properties.extend([("file", at.file.clone()), ("line", at.line.to_string())])
            }
            // A line of the old version would point at something else in the new.
            Some(at) => message += &format!("\nIt was at {}:{}.", at.file, at.line),
            None => {}
        }
        properties.push(("title", format!("{}: {}", item.severity, item.rule.id)));
        command(out, item.level, &properties, &message)?;
    }
    Ok(())
}
