//! Cuts Python source into logical lines, knowing only of strings, comments and brackets. It also tells
//! the text of an f-string or a t-string, here called a template, from the code in its fields.
//!
//! Docstrings hold example code, so a line can only be trusted once strings are accounted for.
//! `None` means that the text is not as expected, and the real parser should decide.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr3};

use crate::lang::scan::{ByteSet, count_line_ends, indentation, nearby, past_brackets};

/// One statement, or the header of a compound one, however many lines it spans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Line<'a> {
    /// Without indentation or a comment at its end.
    pub text: &'a str,
    pub indent: u32,
    pub number: u32,
    /// If it ends in a colon, how many of the lines after it are indented further.
    pub nested: u32,
    /// True where `text` is known to be one string without a prefix, so that it is not scanned twice.
    pub is_string: bool,
}

impl<'a> Line<'a> {
    pub fn docstring(&self) -> Option<&'a str> {
        if self.is_string { between_quotes(self.text) } else { whole_string(self.text) }
    }

    /// Where its text is in the source that it was cut from.
    pub fn span(&self, source: &str) -> Range<usize> {
        let start = self.text.as_ptr().addr() - source.as_ptr().addr();
        start..start + self.text.len()
    }
}

const TAB: usize = 8;
/// Python's own limit on open brackets, among which it counts the braces of fields.
const DEEPEST_FIELD: usize = 200;
const IN_TEMPLATES: ByteSet = ByteSet::of(b"'\"{}\\\n");
const IN_SIGNATURES: ByteSet = ByteSet::of(b"'\"()[]{},=:#");

/// Brackets are only counted: where their kinds do not match, whatever reads that statement will refuse it.
pub(super) fn logical_lines(source: &str) -> Option<Vec<Line<'_>>> {
    let bytes = source.as_bytes();
    // The allocator keeps pages for each size that it has served, so few are used.
    let mut lines = Vec::with_capacity((bytes.len() / 56).next_power_of_two());
    // The positions of the lines whose blocks have not ended.
    let mut open = Vec::new();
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
                    let short = nearby(bytes, at + 1, [quote, b'\\', b'\n']).filter(|&end| {
                        end > at + 1 && bytes[end] == quote && template_prefix(bytes, at).is_none()
                    });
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
            close_blocks(&mut lines, &mut open, indent as u32);
            open.extend(text.ends_with(':').then_some(lines.len()));
            lines.push(Line { text, indent: indent as u32, number: first_number, nested: 0, is_string });
        }
        (at, number) = (at + 1, number + 1);
    }
    close_blocks(&mut lines, &mut open, 0);
    (depth == 0).then_some(lines)
}

/// Ends each open block that a line with this indentation is no part of.
fn close_blocks(lines: &mut [Line], open: &mut Vec<usize>, indent: u32) {
    while let Some(header) = open.pop_if(|header| lines[*header].indent >= indent) {
        lines[header].nested = (lines.len() - header - 1) as u32;
    }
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
    StringScanner::new(bytes).string(start, 0)
}

/// The letters before the quote at `start`, if it opens an f-string or a t-string.
#[inline]
fn template_prefix(bytes: &[u8], start: usize) -> Option<&[u8]> {
    let letters = bytes[..start].iter().rev().take(3).take_while(|byte| byte.is_ascii_alphanumeric()).count();
    match &bytes[start - letters..start] {
        prefix @ ([mark] | [b'r' | b'R', mark] | [mark, b'r' | b'R']) if b"fFtT".contains(mark) => {
            Some(prefix)
        }
        _ => None,
    }
}

/// An error in a template.
#[derive(Clone, Copy)]
pub(super) struct Flaw {
    /// The offset of the outermost template's quote.
    pub template: usize,
    pub at: usize,
    pub reason: &'static str,
}

/// The parts of templates that are not code, in order: `f"a{`, `!r:{` and `}}"` of `f"a{x!r:{y}}"`.
/// They end before the first string that has a flaw or no end.
pub(super) fn template_texts(source: &str) -> (Vec<Range<usize>>, Option<Flaw>) {
    let bytes = source.as_bytes();
    let mut scanner = StringScanner::new(bytes);
    let (mut at, mut well_formed) = (0, 0);
    while let Some(length) = memchr3(b'\'', b'"', b'#', &bytes[at..]) {
        at += length;
        let end = if bytes[at] == b'#' { comment_end(bytes, at) } else { scanner.string(at, 0) };
        let Some(end) = end.filter(|_| scanner.flaw.is_none()) else { break };
        (at, well_formed) = (end, scanner.texts.len());
    }
    scanner.texts.truncate(well_formed);
    let template = at;
    (scanner.texts, scanner.flaw.map(|(at, reason)| Flaw { template, at, reason }))
}

fn comment_end(bytes: &[u8], start: usize) -> Option<usize> {
    Some(start + memchr(b'\n', &bytes[start..])?)
}

/// The fields of a template are code, which may use the same quotes again. Each method takes the offset at
/// which its part starts, and gives the offset just past it.
struct StringScanner<'a> {
    bytes: &'a [u8],
    texts: Vec<Range<usize>>,
    /// Where the text that is being passed began.
    text_start: usize,
    /// The first error. Scanning goes on past it, as one in a function's body is no reason to lose a file's API.
    flaw: Option<(usize, &'static str)>,
}

#[derive(Clone, Copy)]
struct Quoting<'a> {
    quotes: &'a [u8],
    is_raw: bool,
}

impl<'a> StringScanner<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, texts: Vec::new(), text_start: 0, flaw: None }
    }

    fn require(&mut self, holds: bool, at: usize, reason: &'static str) {
        self.flaw = self.flaw.or((!holds).then_some((at, reason)));
    }

    fn string(&mut self, start: usize, depth: usize) -> Option<usize> {
        let Some(prefix) = template_prefix(self.bytes, start) else {
            return plain_string_end(self.bytes, start);
        };
        let quotes = &self.bytes[start..start + quote_length(self.bytes, start)];
        let quoting = Quoting { quotes, is_raw: prefix.len() == 2 };
        self.text_start = start - prefix.len();
        let mut at = start + quotes.len();
        while !self.bytes.get(at..)?.starts_with(quotes) {
            at = match &self.bytes[at..] {
                [] => return None,
                [b'\n', ..] if quotes.len() == 1 => return None,
                [b'{', b'{', ..] | [b'}', b'}', ..] => at + 2,
                _ => IN_TEMPLATES.next(self.bytes, self.text_item(at, quoting, depth)?),
            };
        }
        self.texts.push(self.text_start..at + quotes.len());
        Some(at + quotes.len())
    }

    /// One byte, escape or field of a template's text or of a format.
    fn text_item(&mut self, at: usize, quoting: Quoting, depth: usize) -> Option<usize> {
        match self.bytes.get(at..)? {
            [b'{', ..] => self.field(at + 1, quoting, depth + 1),
            [b'\\', b'{' | b'}', ..] => Some(at + 1),
            [b'\\', escape @ ..] => {
                let length = if quoting.is_raw { Some(1) } else { escape_length(escape) };
                self.require(length.is_some(), at, "incomplete escape");
                Some(at + 1 + length.unwrap_or(1))
            }
            rest => {
                self.require(!rest.starts_with(b"}"), at, "single '}' is not allowed");
                self.require(!rest.starts_with(quoting.quotes), at, "expecting '}'");
                Some(at + 1)
            }
        }
    }

    fn field(&mut self, start: usize, quoting: Quoting, depth: usize) -> Option<usize> {
        (depth <= DEEPEST_FIELD).then_some(())?;
        self.texts.push(self.text_start..start);
        let code_end = self.code(start, b"=!:}", depth)?;
        let mut at = self.code(code_end, b":}", depth)?;
        let has_code = significant(&self.bytes[start..code_end]).next().is_some();
        self.require(has_code, code_end, "empty expression not allowed");
        self.require(is_conversion(&self.bytes[code_end..at]), code_end, "invalid conversion character");
        self.text_start = code_end;
        while *self.bytes.get(at)? != b'}' {
            at = self.text_item(at, quoting, depth)?;
        }
        Some(at + 1)
    }

    /// Code up to the first of `ends` that is outside its brackets and is no part of a comparison.
    fn code(&mut self, mut at: usize, ends: &[u8], depth: usize) -> Option<usize> {
        let mut brackets = 0_usize;
        loop {
            match self.bytes.get(at..)? {
                [b'=' | b'!' | b'<' | b'>', b'=', ..] => at += 1,
                [byte, ..] if brackets == 0 && ends.contains(byte) => return Some(at),
                [b'(' | b'[' | b'{', ..] => brackets += 1,
                [b')' | b']' | b'}', ..] => brackets = brackets.checked_sub(1)?,
                [b'#', ..] => at = comment_end(self.bytes, at)?,
                [b'\'' | b'"', ..] => at = self.string(at, depth)? - 1,
                _ => {}
            }
            at += 1;
        }
    }
}

/// The bytes of code that are neither blank nor in a comment, as far as it has no string.
fn significant(code: &[u8]) -> impl Iterator<Item = u8> {
    let keep = |in_comment: &mut bool, &byte: &u8| {
        *in_comment = byte == b'#' || (*in_comment && byte != b'\n');
        Some((!*in_comment && !byte.is_ascii_whitespace() && byte != b'\\').then_some(byte))
    };
    code.iter().scan(false, keep).flatten()
}

/// Whether this may stand between the code of a field and its format.
fn is_conversion(text: &[u8]) -> bool {
    let signs: Vec<_> = significant(text).take(4).collect();
    matches!(signs.strip_prefix(b"=").unwrap_or(&signs), [] | [b'!', b's' | b'r' | b'a'])
}

/// How much of what follows a backslash belongs to its escape. `None` if the escape is cut short.
fn escape_length(escape: &[u8]) -> Option<usize> {
    let digits = |count| escape.get(1..=count)?.iter().all(u8::is_ascii_hexdigit).then_some(1 + count);
    match escape {
        [b'x', ..] => digits(2),
        [b'u', ..] => digits(4),
        [b'U', ..] => digits(8),
        [b'N', b'{', name @ ..] => {
            let length =
                name.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b" -".contains(byte))?;
            (name[length] == b'}').then_some("N{}".len() + length)
        }
        [b'N', ..] => None,
        _ => Some(1),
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

/// The offset of the first of `wanted` that is outside strings, comments and brackets opened within `text`.
/// It finds commas, colons, equals signs and closing brackets.
pub(super) fn find_outermost(text: &str, wanted: &[u8]) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut at, mut depth) = (IN_SIGNATURES.next(bytes, 0), 0_usize);
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'\'' | b'"' => at = string_end(bytes, at)? - 1,
            b'#' => at = comment_end(bytes, at)?,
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
        for source in ["f(", ")", "'open\n'", "'''open", "f'{a'", "f'open", "a \\ b", "'\\"] {
            assert_eq!(logical_lines(source), None, "{source}");
        }
    }
}
