//! Keeps a package's text as text in Markdown: no tags, links, images, mentions or issue references.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser};
use regex::Regex;

use super::text::printable;
use crate::report::Style;

pub(super) const MARKDOWN: Style = Style { code, prose };

/// A link as Sphinx writes it, such as ``:class:`~Job` ``, or as JSDoc does, such as `{@link Job}`.
static CROSS_REFERENCE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?::[a-z]+)+:`[~.!]?([^`]+?)(?: <[^`]+>)?`|\{@link(?:code)? +([^\s|}]+)[^}]*\}").ok()
});

fn longest_run_of_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

pub(super) fn code(text: &str) -> String {
    let fence = "`".repeat(longest_run_of_backticks(text) + 1);
    let pad = if text.is_empty() || text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{fence}{pad}{}{pad}{fence}", printable(text))
}

pub(super) fn code_block(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_run_of_backticks(text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.lines().map(printable).collect::<Vec<_>>().join("\n"))
}

/// Text that is no Markdown at all.
pub(super) fn plain(text: &str) -> String {
    let word = |word: &str| {
        // GitHub links these even when they are escaped, but never inside code.
        if word.contains(['@', '#', '$'])
            || word.contains("://")
            || word.contains("www.")
            || word.contains("GH-")
        {
            let core = word.trim_end_matches(['.', ',', ';', ':']);
            return code(core) + &word[core.len()..];
        }
        let mut escaped = String::new();
        for (at, c) in word.char_indices() {
            let is_inside_word = || {
                word[..at].ends_with(char::is_alphanumeric)
                    && word[at + 1..].starts_with(char::is_alphanumeric)
            };
            if "\\`*[]<>&~|".contains(c) || (c == '_' && !is_inside_word()) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
        escaped
    };
    printable(text).split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// Docs are Markdown themselves. Their words and code are kept, and the rest of their markup is dropped.
pub(super) fn prose(markdown: &str) -> String {
    let (mut written, mut words) = (Vec::new(), String::new());
    let markdown =
        CROSS_REFERENCE.as_ref().map_or(markdown.into(), |link| link.replace_all(markdown, "`$1$2`"));
    // A word in front keeps the text from being read as a list, a heading or a block of HTML.
    for event in Parser::new(&format!("- x {}", printable(&markdown))) {
        match event {
            Event::Text(text) => words.push_str(&text),
            // Docs write placeholders as `<name>`, and generators wrap names in `<span>`.
            Event::InlineHtml(tag)
                if !["<span", "</span", "<br"].iter().any(|name| tag.starts_with(name)) =>
            {
                words.push_str(&tag)
            }
            Event::Code(text) => written.extend([plain(&std::mem::take(&mut words)), code(&text)]),
            _ => {}
        }
    }
    written.push(plain(&words));
    let mut text = String::new();
    for piece in written {
        // Two code spans that touch would read as one with another fence.
        text.extend([if text.ends_with('`') && piece.starts_with('`') { " " } else { "" }, &piece]);
    }
    text.strip_prefix('x').unwrap_or(&text).trim().to_owned()
}
