//! Takes a report, and writes it as a pull-request comment or a step summary. It folds what is harmless, and if it is
//! still too long it leaves out the mildest entries and says how many.

use std::io::{self, Write};

use super::markup::{MARKDOWN, code, code_block, plain};
use crate::report::{Entry, Gate, Outcome, View, Whole};
use crate::rules::Severity;
use crate::words::{counted, listed};

/// GitHub refuses a comment of more than 65,536 characters. A character is at least one byte.
pub(crate) const COMMENT_BYTES: usize = 65_000;
/// The limit of a step summary is 1 MiB.
pub(crate) const SUMMARY_BYTES: usize = 1_000_000;
/// For headings, and the line on what was left out.
const RESERVED_BYTES: usize = 1_500;
const ACCEPT_BYTES: usize = 8_000;
const LONGEST_TITLE: usize = 200;

pub(crate) fn write(view: &View, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    let whole = view.whole;
    let title: String = whole.title().chars().take(LONGEST_TITLE).collect();
    let mut text = format!("## API changes: {}\n\n", plain(&title));
    if let Some(gate) = whole.gate() {
        text += &format!(
            "{} **{}**\n\n",
            if gate.outcome == Outcome::Passed { "✅" } else { "❌" },
            plain(&gate.headline())
        );
    }
    text +=
        &format!("{}{}\n", view.verdict(), if view.is_filtered { " Filters hide some of them." } else { "" });
    let mut scope = whole.scope(|name| code(&name.chars().take(LONGEST_TITLE / 2).collect::<String>()));
    if let Whole::Package(_) = whole {
        text += &format!("\n{}\n", std::mem::take(&mut scope).concat());
    }
    let ending = whole.gate().map(what_to_do).unwrap_or_default();

    let mut page = Page::new(text, limit.saturating_sub(ending.len()));
    let gaps = whole.gaps().into_iter().map(|(version, gap)| {
        format!("- {} in the {} version: {}\n", code(&gap.file), version.word(), code(&gap.reason))
    });
    page.section("Not read", "unread file", false, "", gaps.collect());
    let warnings = whole.gate().into_iter().flat_map(|gate| &gate.warnings);
    page.section(
        "Warnings",
        "warning",
        false,
        "",
        warnings.map(|warning| format!("- {}\n", plain(warning))).collect(),
    );
    for (severity, entries) in view.sections() {
        let heading = match severity {
            Some(Severity::Breaking) => "Breaking",
            Some(Severity::Risky) => "Risky",
            Some(Severity::Compatible) => "Compatible",
            Some(Severity::Note) => "Notes",
            None => "Accepted",
        };
        let is_folded = severity.is_some_and(|severity| severity < Severity::Risky)
            && !entries.iter().any(Entry::is_objected);
        let noun =
            format!("{} change", severity.map_or("accepted".to_owned(), |severity| severity.to_string()));
        page.section(heading, &noun, is_folded, "", entries.iter().map(line).collect());
    }
    page.section("Packages", "package", false, "", scope.iter().map(|line| format!("- {line}\n")).collect());
    write!(out, "{}{ending}", page.finish())
}

/// Takes room for the text, if there is enough.
fn spend(room: &mut usize, text: &str) -> bool {
    room.checked_sub(text.len()).map(|left| *room = left).is_some()
}

/// Markdown that stays under a limit.
pub(super) struct Page {
    text: String,
    room: usize,
    left_out: Vec<String>,
}

impl Page {
    pub fn new(text: String, limit: usize) -> Self {
        Self { room: limit.saturating_sub(text.len() + RESERVED_BYTES), text, left_out: Vec::new() }
    }

    pub fn finish(self) -> String {
        match self.left_out.is_empty() {
            true => self.text,
            false => format!(
                "{}\n**Left out for length:** {}. `--format json` has them all.\n",
                self.text,
                listed(&self.left_out)
            ),
        }
    }

    /// `head` is the heading row of a table, or empty for a list.
    pub fn section(&mut self, heading: &str, noun: &str, is_folded: bool, head: &str, lines: Vec<String>) {
        let total = lines.len();
        let shown: Vec<_> = lines.into_iter().take_while(|line| spend(&mut self.room, line)).collect();
        if shown.len() < total {
            // Nothing milder may be shown in place of what is graver.
            self.room = 0;
            self.left_out.push(counted(total - shown.len(), noun));
        }
        match (shown.concat(), is_folded) {
            (list, _) if list.is_empty() => {}
            (list, true) => {
                self.text += &format!(
                    "\n<details><summary>{heading} ({total})</summary>\n\n{head}{list}\n</details>\n"
                )
            }
            (list, false) => self.text += &format!("\n### {heading} ({total})\n\n{head}{list}"),
        }
    }
}

fn line(entry: &Entry) -> String {
    let place = entry.place().map(|place| format!(" · {}", code(&place))).unwrap_or_default();
    format!("- **{}** {}: {}{place}\n", entry.lead().change(), code(&entry.subject()), entry.about(MARKDOWN))
}

fn what_to_do(gate: &Gate) -> String {
    if gate.advice.is_empty() {
        return String::new();
    }
    let mut text = format!("\n### What to do\n\n{}\n", plain(&gate.advice.join(" ")));
    let fitting =
        gate.accept.iter().scan(ACCEPT_BYTES, |room, lines| spend(room, lines).then_some(())).count();
    if !gate.accept.is_empty() {
        let block = code_block("toml", &gate.accept_lines(fitting));
        text += &format!(
            "\n<details><summary>Or accept the changes</summary>\n\nAdd this to {}:\n\n{block}\n</details>\n",
            code(&gate.config_file)
        );
    }
    text
}
