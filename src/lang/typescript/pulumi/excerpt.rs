//! Takes compiled JavaScript, and gives a shorter text for the parser: only the statements that `code` learns from.
//!
//! Of a generated resource, that is usually the one line that gives its token.
//!
//! Invariant: the behaviours read from an excerpt equal those read from the whole file. If the excerpt
//! does not parse, the caller parses the whole file.

use super::code::may_matter;
use crate::lang::typescript::lines::Line;

const DEEPEST: usize = 100;
/// `code` does not care whether a statement runs, so these are left out around what they hold.
const BRANCHES: [&str; 3] = ["if (", "else if (", "else {"];
const DECLARATIONS: [&str; 4] = ["class ", "function ", "static ", "constructor("];

pub(super) fn of(source: &str, lines: &[Line]) -> String {
    let mut excerpt = String::new();
    block(source, lines, 0, &mut excerpt);
    excerpt
}

/// `lines` are the statements of one block, inside `depth` braces.
fn block(source: &str, mut lines: &[Line], depth: usize, out: &mut String) {
    while let Some(first) = lines.first() {
        if let Some(closing) = end_of_plain_block(lines, depth) {
            let is_branch = BRANCHES.iter().any(|opening| first.text.starts_with(opening));
            let before = out.len();
            out.push_str(if is_branch { "" } else { first.text });
            let opened = out.len();
            block(source, &lines[1..closing], depth + 1, out);
            match out.len() == opened {
                true => out.truncate(before),
                false => out.push_str(if is_branch { "" } else { "}\n" }),
            }
            lines = &lines[closing + 1..];
            continue;
        }
        let last = lines.iter().position(|line| line.depth == depth && line.text.ends_with(';'));
        let last = last.unwrap_or(lines.len() - 1);
        let statement = &source[first.start..lines[last].end()];
        if may_matter(statement) {
            out.extend([statement, "\n"]);
        }
        lines = &lines[last + 1..];
    }
}

/// If the first line opens a branch or a declaration and says nothing itself, the line that closes it.
fn end_of_plain_block(lines: &[Line], depth: usize) -> Option<usize> {
    let first = lines.first().filter(|first| first.depth == depth + 1 && first.text.ends_with(" {"))?;
    let opens = |openings: &[&str]| openings.iter().any(|opening| first.text.starts_with(opening));
    let is_plain = (opens(&BRANCHES) || (opens(&DECLARATIONS) && !first.text.contains('=')))
        && memchr::memchr_iter(b'{', first.text.as_bytes()).count() == 1
        && !may_matter(first.text);
    if !is_plain || depth > DEEPEST {
        return None;
    }
    let closing = 1 + lines[1..].iter().position(|line| line.least_depth <= depth)?;
    (lines[closing].text == "}").then_some(closing)
}
