//! Makes a package's text fit a terminal.

use textwrap::core::Word;
use textwrap::{Options, WordSeparator, WordSplitter};

/// Replaces what a terminal would obey, or would use to reorder a line, instead of showing.
pub(crate) fn printable(text: &str) -> String {
    let visible = |c: char| match c {
        '\n' | '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(visible).collect()
}

/// Breaks lines at spaces, and inside a word that is too long for one, after a dot or slash.
pub(super) fn wrap(text: &str, width: usize) -> String {
    let options = Options::new(width)
        .word_separator(WordSeparator::Custom(words))
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(&printable(text), options)
}

fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    const LONGEST_UNBROKEN: usize = 60;
    Box::new(line.split_inclusive(' ').flat_map(|word| {
        let is_long = word.len() > LONGEST_UNBROKEN;
        word.split_inclusive(move |c| is_long && matches!(c, '.' | '/')).map(Word::from)
    }))
}
