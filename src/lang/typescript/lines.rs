//! Takes what the TypeScript compiler wrote, and gives its lines of code. It knows only strings, comments and brackets.
//!
//! `None` means that the text is not as a compiler writes it, and the real parser should decide. A slash
//! that starts no comment is one such case, as only a parser can tell a division from a pattern.

use memchr::{memchr, memchr3, memmem};

use crate::lang::scan::{count_line_ends, indentation, past_brackets};

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// Without indentation or a comment at its end, and never empty.
    pub text: &'a str,
    /// The offset of `text` in the source.
    pub start: usize,
    pub number: u32,
    /// The doc comment above it, from its second star to its last.
    pub doc: Option<&'a str>,
    /// How many brackets are open at its end.
    pub depth: usize,
    /// The fewest that are open at either end of it, or after a closing brace.
    pub least_depth: usize,
}

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub(super) fn code_lines(source: &str) -> Option<Vec<Line<'_>>> {
    let bytes = source.as_bytes();
    let comment_end = memmem::Finder::new("*/");
    let mut lines = Vec::with_capacity(bytes.len() / 96);
    let mut depth = 0;
    let (mut at, mut number, mut doc) = (0, 1, None);
    while at < bytes.len() {
        at += indentation(&bytes[at..]);
        let (start, mut end, mut least_depth) = (at, None, depth);
        loop {
            at = past_brackets(bytes, at, *b"\n/'\"`}", &mut depth);
            match &bytes[at..] {
                [] | [b'\n', ..] => break,
                [b'/', b'/', rest @ ..] => {
                    end = Some(at);
                    at += 1 + memchr(b'\n', rest).unwrap_or(rest.len());
                }
                [b'/', b'*', rest @ ..] => {
                    let text = &source[at + 2..][..comment_end.find(rest)?];
                    let (stands_first, spanned) = (at == start, count_line_ends(text.as_bytes()));
                    at += text.len() + 3;
                    if stands_first && matches!(bytes.get(at + 1), None | Some(b'\n')) {
                        (end, number) = (Some(start), number + spanned);
                        doc = Some(text).filter(|text| text.starts_with('*')).or(doc);
                    } else if stands_first || spanned > 0 || text.starts_with('*') {
                        return None;
                    }
                }
                [b'}', ..] => (depth, least_depth) = (depth - 1, least_depth.min(depth - 1)),
                [b'/', ..] => return None,
                _ => at = closing_quote(bytes, at)?,
            }
            at += 1;
        }
        let text = source[start..end.unwrap_or(at)].trim_ascii_end();
        if text.starts_with(|first: char| first.is_whitespace() || first == '\u{feff}') {
            return None;
        }
        if !text.is_empty() {
            let [depth, least_depth] = [depth, least_depth.min(depth)].map(usize::try_from);
            lines.push(Line {
                text,
                start,
                number,
                doc: doc.take(),
                depth: depth.ok()?,
                least_depth: least_depth.ok()?,
            });
        }
        (at, number) = (at + 1, number + 1);
    }
    (depth == 0).then_some(lines)
}

/// The string must end on its line, and a template may only interpolate names.
fn closing_quote(bytes: &[u8], start: usize) -> Option<usize> {
    let (quote, mut at) = (bytes[start], start + 1);
    loop {
        at += memchr3(quote, b'\\', b'\n', bytes.get(at..)?)?;
        match &bytes[at..] {
            [b'\n', ..] | [b'\\', b'\n', ..] => return None,
            [b'\\', ..] => at += 2,
            _ => break,
        }
    }
    let holds_name = |part: &[u8]| part.iter().find(|byte| !byte.is_ascii_alphanumeric()) == Some(&b'}');
    let is_plain = || bytes[start..at].split(|&byte| byte == b'{').skip(1).all(holds_name);
    (quote != b'`' || is_plain()).then_some(at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_inside_strings_and_comments_is_not_code() {
        let lines = code_lines("/**\n * a: { '\n */\n// (\nf('/* {', `${x}` /*out*/, { // }\n\n});").unwrap();
        let seen: Vec<_> = lines.iter().map(|line| (line.number, line.depth, line.doc.is_some())).collect();
        assert_eq!(seen, [(5, 2, true), (7, 0, false)]);
    }

    #[test]
    fn doubtful_text_is_left_to_the_parser() {
        for source in
            ["f(", "} {", "'open\n'", "/* open", "x = /[/]/", "`${`}`}`", "a; /** doc */\nb", "'\\", "\ta"]
        {
            assert!(code_lines(source).is_none(), "{source}");
        }
    }
}
