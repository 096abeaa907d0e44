//! Puts a release's section into an existing changelog, and keeps every other byte.

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use crate::model::{VersionNumber, VersionScheme};

/// The heading of the changes that have no version yet.
pub(super) const UNRELEASED: &str = "Unreleased";

pub(crate) enum Insertion {
    /// The new contents of the file.
    Made(Vec<u8>),
    AlreadyThere,
    /// The file has other notes for this release, which may have been edited.
    Conflict,
}

/// A release's heading and the text up to the next one, as offsets.
struct Existing {
    start: usize,
    body: usize,
    end: usize,
}

pub(crate) fn insert(file: &[u8], release: &str, section: &str) -> Insertion {
    let is_crlf = memchr::memchr(b'\n', file).is_some_and(|end| file[..end].ends_with(b"\r"));
    let line_end = if is_crlf { "\r\n" } else { "\n" };
    let ended = |text: &str| text.replace('\n', line_end).into_bytes();
    if file.trim_ascii().is_empty() {
        return Insertion::Made([file, &ended(&format!("# Changelog\n\n{section}"))].concat());
    }
    let mark = if file.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
    // Only ASCII matters to the structure, and one stand-in for each other byte keeps the offsets.
    let ascii: String =
        file[mark..].iter().map(|&byte| if byte.is_ascii() { char::from(byte) } else { '?' }).collect();
    let sections = sections(&ascii);
    let name_of = |existing: &Existing| {
        let mut words = ascii[existing.start..existing.body]
            .split(|c: char| !c.is_ascii_alphanumeric() && !".+-!".contains(c));
        words
            .find(|word| word.eq_ignore_ascii_case(UNRELEASED) || is_version(word))
            .unwrap_or_default()
            .trim_start_matches('v')
    };
    let names = |existing: &Existing, name: &str| name_of(existing).eq_ignore_ascii_case(name);
    let number = |name| VersionNumber::parse(name, VersionScheme::Pep440);
    let is_later = |existing: &Existing| {
        names(existing, UNRELEASED)
            || number(name_of(existing))
                .zip(number(release))
                .is_some_and(|(theirs, ours)| theirs.order(&ours).is_gt())
    };

    let (at, addition) = match sections.iter().find(|existing| names(existing, release)) {
        Some(existing) => {
            let body = section.split_once('\n').map_or("", |(_, body)| body);
            let present = file[mark + existing.body..mark + existing.end].trim_ascii();
            if present.starts_with(ended(body).trim_ascii()) {
                return Insertion::AlreadyThere;
            } else if !present.is_empty() {
                return Insertion::Conflict;
            }
            (existing.end, body.trim_start())
        }
        None => (
            sections.iter().find(|existing| !is_later(existing)).map_or(ascii.len(), |next| next.start),
            section,
        ),
    };
    let (before, after) = file.split_at(mark + at);
    let line_ends = before
        .iter()
        .rev()
        .take_while(|byte| matches!(byte, b'\r' | b'\n'))
        .filter(|&&byte| byte == b'\n')
        .count();
    let lead = if at == 0 { 0 } else { 2_usize.saturating_sub(line_ends) };
    let addition = format!("{}{addition}{}", "\n".repeat(lead), if after.is_empty() { "" } else { "\n" });
    Insertion::Made([before, &ended(&addition), after].concat())
}

fn is_version(word: &str) -> bool {
    word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()) && word.contains('.')
}

/// A release has a second-level heading, or a first-level one that starts with its version.
fn sections(markdown: &str) -> Vec<Existing> {
    let mut sections: Vec<Existing> = Vec::new();
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        let starts_with_version = || is_version(markdown[range.clone()].trim_start_matches(['#', ' ', '[']));
        let is_release = match event {
            Event::Start(Tag::Heading { level, .. }) => {
                level == HeadingLevel::H2 || (level == HeadingLevel::H1 && starts_with_version())
            }
            _ => false,
        };
        // A heading inside a quote or a list does not start its line.
        if is_release && (range.start == 0 || markdown[..range.start].ends_with('\n')) {
            if let Some(previous) = sections.last_mut() {
                previous.end = range.start;
            }
            sections.push(Existing { start: range.start, body: range.end, end: markdown.len() });
        }
    }
    sections
}
