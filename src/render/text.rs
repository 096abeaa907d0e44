//! Makes a package's text fit a terminal.

use textwrap::core::Word;
use textwrap::{Options, WordSeparator, WordSplitter};

/// Replaces what a terminal would obey or use to reorder a line, and what XML forbids.
pub(crate) fn printable(text: &str) -> String {
    let visible = |c: char| match c {
        '\n' | '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(visible).collect()
}

/// Keeps a line of a log from being taken for a workflow command. `##[` opens one of an older syntax, anywhere in a line.
pub(crate) fn inert(line: &str) -> String {
    let line = printable(line).replace("##[", "## [");
    if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
}

/// Breaks lines at spaces, and if some word is too long for a line, after dots and slashes too.
pub(super) fn wrap(text: &str, width: usize) -> String {
    let text = printable(text);
    let has_long_word = text.split(' ').any(|word| word.len() > width);
    let separator = if has_long_word { WordSeparator::Custom(segments) } else { WordSeparator::AsciiSpace };
    let options = Options::new(width).word_separator(separator).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(&text, options).iter().map(|line| inert(line)).collect::<Vec<_>>().join("\n")
}

fn segments(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    Box::new(line.split_inclusive([' ', '.', '/']).map(Word::from))
}
