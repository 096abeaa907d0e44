//! Cuts Python source into logical lines, knowing only of strings, comments and brackets.
//!
//! Docstrings hold example code, so a line can only be trusted once strings are accounted for.
//! `None` means that the text is not as expected, and the real parser should decide.

use memchr::{memchr, memchr2, memchr3};

use crate::lang::scan::{ByteSet, count_line_ends, indentation, nearby, past_brackets};

/// One statement, or the header of a compound one, however many lines it spans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Line<'a> {
    /// Without indentation or a comment at its end.
    pub text: &'a str,
    /// The offset of `text` in the source.
    pub start: usize,
    pub indent: u32,
    pub number: u32,

    /// True where `text` is known to be one string without a prefix, so that it is not scanned twice.
    pub is_string: bool,
}

impl<'a> Line<'a> {
    pub fn docstring(&self) -> Option<&'a str> {
        if self.is_string { between_quotes(self.text) } else { whole_string(self.text) }
    }
}

const TAB: usize = 8;
const DEEPEST_TEMPLATE: usize = 50;
const IN_SIGNATURES: ByteSet = ByteSet::of(b"'\"()[]{},=:");

/// Brackets are only counted: where their kinds do not match, whatever reads that statement will refuse it.
pub(super) fn logical_lines(source: &str) -> Option<Vec<Line<'_>>> {
    let bytes = source.as_bytes();
    let mut lines = Vec::with_capacity(bytes.len() / 96);
    let (mut at, mut number, mut depth) = (0, 1, 0);
    while at < bytes.len() {
        let mut indent = indentation(&bytes[at..]);
        at += indent;
        while let Some(blank @ (b' ' | b'\t' | b'\x0c')) = bytes.get(at) {
            indent = match blank {
                b' ' => indent + 1,
                b'\t' => (indent / TAB + 1) * TAB,
                _ => 0,
            };
            at += 1;
        }
        let (start, first_number) = (at, number);
        let (mut comment, mut opening_string_end) = (None, None);
        loop {
            at = past_brackets(bytes, at, *b"\n#\\'\"", &mut depth);
            match bytes.get(at) {
                _ if depth < 0 => return None,
                None => break,
                Some(b'\n') if depth == 0 => break,
                Some(b'\n') => number += 1,
                Some(b'#') => {
                    comment = (depth == 0).then_some(at);
                    at = memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length) - 1;
                }
                Some(b'\\') if bytes.get(at + 1) == Some(&b'\n') => (at, number) = (at + 1, number + 1),
                Some(b'\\') => return None,
                Some(&quote) => {
                    // Most strings are short, and hold no escape and no line end to count.
                    let short = nearby(bytes, at + 1, [quote, b'\\', b'\n'])
                        .filter(|&end| end > at + 1 && bytes[end] == quote && !is_template(bytes, at));
                    let end = short.map_or_else(|| string_end(bytes, at), |end| Some(end + 1))?;
                    if at == start {
                        opening_string_end = Some(end);
                    }
                    if short.is_none() {
                        number += count_line_ends(&bytes[at..end]);
                    }
                    at = end - 1;
                }
            }
            at += 1;
        }
        let text = source[start..comment.unwrap_or(at)].trim_ascii_end();

        if !text.is_empty() {
            let is_string = opening_string_end == Some(start + text.len());
            lines.push(Line { text, start, indent: indent as u32, number: first_number, is_string });
        }
        (at, number) = (at + 1, number + 1);
    }
    (depth == 0).then_some(lines)
}

fn quote_length(bytes: &[u8], start: usize) -> usize {
    if bytes.get(start..start + 3).is_some_and(|three| three[0] == three[1] && three[1] == three[2]) {
        3
    } else {
        1
    }
}

/// The offset just past the string whose opening quote is at `start`.
fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    if is_template(bytes, start) { template_end(bytes, start, 0) } else { plain_string_end(bytes, start) }
}

/// Whether the quote at `start` opens an f-string or a t-string.
#[inline]
fn is_template(bytes: &[u8], start: usize) -> bool {
    let letters = bytes[..start].iter().rev().take(3).take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let is_mark = |byte: &u8| b"fFtT".contains(byte);
    match &bytes[start - letters..start] {
        [mark] | [b'r' | b'R', mark] | [mark, b'r' | b'R'] => is_mark(mark),
        _ => false,
    }
}

/// Whether there is an f-string or a t-string, in which the syntax may be newer than the parser.
pub(super) fn has_template(text: &str) -> bool {
    memchr::memchr2_iter(b'"', b'\'', text.as_bytes()).any(|quote| is_template(text.as_bytes(), quote))
}

/// The fields of a template are code, which may use the same quotes again.
fn template_end(bytes: &[u8], start: usize, depth: usize) -> Option<usize> {
    let quotes = &bytes[start..start + quote_length(bytes, start)];
    let mut at = start + quotes.len();
    loop {
        at = match bytes.get(at..)? {
            rest if rest.starts_with(quotes) => return Some(at + quotes.len()),
            [b'\n', ..] if quotes.len() == 1 => return None,
            [b'\\', b'{', ..] => at + 1,
            [b'{', b'{', ..] | [b'\\', ..] => at + 2,
            [b'{', ..] => field_end(bytes, at + 1, depth + 1)?,
            _ => at + 1,
        };
    }
}

fn field_end(bytes: &[u8], mut at: usize, depth: usize) -> Option<usize> {
    let (mut brackets, mut is_format) = (0_usize, false);
    (depth < DEEPEST_TEMPLATE).then_some(())?;
    loop {
        match bytes.get(at)? {
            b'}' if brackets == 0 => return Some(at + 1),
            b'{' if is_format => at = field_end(bytes, at + 1, depth + 1)? - 1,
            _ if is_format => {}
            b':' if brackets == 0 => is_format = true,
            b'(' | b'[' | b'{' => brackets += 1,
            b')' | b']' | b'}' => brackets = brackets.checked_sub(1)?,
            b'#' => at += memchr(b'\n', &bytes[at..])?,
            b'\'' | b'"' if is_template(bytes, at) => at = template_end(bytes, at, depth)? - 1,
            b'\'' | b'"' => at = plain_string_end(bytes, at)? - 1,
            _ => {}
        }
        at += 1;
    }
}

fn plain_string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let quote = bytes[start];
    let length = quote_length(bytes, start);
    let mut at = start + length;
    loop {
        let rest = bytes.get(at..)?;
        at += if length == 3 { memchr2(quote, b'\\', rest)? } else { memchr3(quote, b'\\', b'\n', rest)? };
        match bytes[at] {
            b'\\' => at += 2,
            b'\n' => return None,
            _ if length == 1 || quote_length(bytes, at) == 3 => return Some(at + length),
            _ => at += 1,
        }
    }
}

/// What stands between the quotes, if `text` is one string and nothing else.
pub(super) fn whole_string(text: &str) -> Option<&str> {
    let text = text.strip_prefix(['r', 'u']).unwrap_or(text);
    let bytes = text.as_bytes();
    if !matches!(bytes.first(), Some(b'\'' | b'"')) || string_end(bytes, 0)? != bytes.len() {
        return None;
    }
    between_quotes(text)
}

fn between_quotes(string: &str) -> Option<&str> {
    let quote = quote_length(string.as_bytes(), 0);
    string.get(quote..string.len() - quote)
}

/// The offset of the first of `wanted` that is outside strings and outside brackets opened within `text`.
/// It finds commas, colons, equals signs and closing brackets.
pub(super) fn find_outermost(text: &str, wanted: &[u8]) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut at, mut depth) = (IN_SIGNATURES.next(bytes, 0), 0_usize);
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'\'' | b'"' => at = string_end(bytes, at)? - 1,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth > 0 => depth -= 1,
            _ if depth == 0 && wanted.contains(byte) => return Some(at),
            _ => {}
        }
        at = IN_SIGNATURES.next(bytes, at + 1);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_inside_strings_and_comments_is_not_code() {
        let source =
            "def f(a,  # (\n      b):  # '\n    '''\nclass X: \\''' (\n    '''\n\n    x = \\\n 1\nlast";
        let lines = logical_lines(source).unwrap();
        let seen: Vec<_> =
            lines.iter().map(|line| (line.number, line.indent, line.text.ends_with(':'))).collect();
        assert_eq!(seen, [(1, 0, true), (3, 4, false), (7, 4, false), (9, 0, false)]);
        assert_eq!(whole_string(lines[1].text), Some("\nclass X: \\''' (\n    "));
    }

    #[test]
    fn doubtful_text_is_left_to_the_parser() {
        for source in ["f(", ")", "'open\n'", "'''open", "f'{a'", "a \\ b", "'\\"] {
            assert_eq!(logical_lines(source), None, "{source}");
        }
    }
}
