//! Documentation, reduced to what a report needs: its opening sentence, and whether it changed.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::store::{Summary, known_summary, shared_summary};

const LONGEST_SUMMARY: usize = 240;
/// How the lines end that generators add, and that say nothing of the thing itself.
const FILLERS: [&str; 2] =
    ["Structure is documented below.", "with the given unique name, props, and options."];
const TRAITS: [&str; 8] = [
    "Output only.",
    "Input only.",
    "Optional.",
    "Required.",
    "Immutable.",
    "Identifier.",
    "(Optional)",
    "(Required)",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Docs(Option<Arc<Summary>>);

impl Docs {
    pub fn new(text: &str) -> Self {
        let text = text.trim_ascii();
        if text.is_empty() {
            return Self::default();
        }
        let digest = crc32fast::hash(text.as_bytes());
        // An input and its output have the same docs, so half of all texts have been seen.
        match known_summary(digest)
            .filter(|known| known.text.ends_with('.') && text.starts_with(&*known.text))
        {
            Some(known) => Self(Some(known)),
            None => Self::of(&tidy(&first_sentence(text)), digest),
        }
    }

    pub fn of(summary: &str, digest: u32) -> Self {
        Self((digest != 0 || !summary.is_empty()).then(|| shared_summary(summary, digest)))
    }

    pub fn summary(&self) -> &str {
        self.0.as_ref().map_or("", |summary| &summary.text)
    }

    /// A checksum of the whole text.
    pub fn digest(&self) -> u32 {
        self.0.as_ref().map_or(0, |summary| summary.digest)
    }

    pub fn is_empty(&self) -> bool {
        self.digest() == 0
    }
}

fn first_sentence(text: &str) -> Cow<'_, str> {
    // Generators put a lone "(Output)" or "(Optional)" above the prose.
    let is_tag = |line: &str| line.starts_with('(') && line.ends_with(')') && !line.contains(' ');
    let paragraph = trimmed_lines(text)
        .skip_while(|line| line.is_empty() || is_tag(line))
        .take_while(|line| !line.is_empty() && !line.starts_with(['#', '@']) && !line.starts_with("```"))
        .take_while(|line| !FILLERS.iter().any(|filler| line.ends_with(filler) && !line.contains(". ")));
    let mut sentence = Cow::Borrowed("");
    for line in paragraph {
        let line = if sentence.is_empty() { without_traits(line) } else { line };
        let end = sentence_end(line);
        let piece = without_spans(&line[..end.unwrap_or(line.len())]);
        sentence = if sentence.is_empty() { piece } else { [sentence, piece].join(" ").into() };
        if end.is_some() || sentence.len() > 2 * LONGEST_SUMMARY {
            break;
        }
    }
    sentence
}

/// Generators wrap a name in a `<span>` that lists its spellings, and that is far longer than the name.
pub(crate) fn without_spans(text: &str) -> Cow<'_, str> {
    static SPAN: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"<span( [\w-]+="[^"]*")+>|</span>"#).ok());
    let is_tagged = text.contains("<span ");
    is_tagged.then(|| SPAN.as_ref()).flatten().map_or(text.into(), |span| span.replace_all(text, ""))
}

pub(crate) fn trimmed_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.map(move |end| text[std::mem::replace(&mut start, end + 1)..end].trim_ascii())
}

/// Some providers open with a field's traits, as in "Optional. Output only. The name."
fn without_traits(mut line: &str) -> &str {
    let is_apart = |rest: &&str| rest.is_empty() || rest.starts_with(' ');
    while let Some(rest) = TRAITS.iter().find_map(|word| line.strip_prefix(word).filter(is_apart)) {
        line = rest.trim_ascii_start();
    }
    line
}

fn sentence_end(line: &str) -> Option<usize> {
    let is_abbreviation = |before: &str| {
        let mut rests = ["e.g.", "i.e.", "vs."].into_iter().filter_map(|short| before.strip_suffix(short));
        rests.any(|rest| matches!(rest.trim_end_matches('(').as_bytes(), [] | [.., b' ']))
    };
    memchr::memchr_iter(b'.', line.as_bytes()).map(|dot| dot + 1).find(|&end| {
        line.as_bytes().get(end).is_none_or(u8::is_ascii_whitespace) && !is_abbreviation(&line[..end])
    })
}

/// With single spaces, and cut between words if it is too long.
fn tidy(sentence: &str) -> Cow<'_, str> {
    if sentence.len() <= LONGEST_SUMMARY
        && !sentence.contains("  ")
        && memchr::memchr(b'\t', sentence.as_bytes()).is_none()
    {
        return sentence.into();
    }
    let mut tidied = String::new();
    for word in sentence.split_ascii_whitespace() {
        if tidied.len() + word.len() > LONGEST_SUMMARY {
            tidied.push('…');
            break;
        }
        tidied.extend([if tidied.is_empty() { "" } else { " " }, word]);
    }
    tidied.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_summary_is_the_first_sentence() {
        let docs = Docs::new("\n  (Output)\n  The zone, e.g. `north`,\n  of v1.2 disks. More follows.\n");
        assert_eq!(docs.summary(), "The zone, e.g. `north`, of v1.2 disks.");
        assert_eq!(Docs::new("Optional. Output only. Output size.").summary(), "Output size.");
        assert_eq!(Docs::new("A probe\nStructure is documented below.").summary(), "A probe");
        assert_eq!(Docs::new("## Example\ncode").summary(), "");
    }

    #[test]
    fn the_digest_covers_the_whole_text() {
        assert_ne!(Docs::new("Same. One").digest(), Docs::new("Same. Two").digest());
        assert!(Docs::new(" \n ").is_empty());
    }
}
