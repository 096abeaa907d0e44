//! Takes a text and a template type, and gives what stands in each of the template's holes.

use crate::model::Name;

/// `texts` are those around the holes. As in TypeScript, a hole takes as little as it can, and one character if another
/// follows it directly.
pub(super) fn split_by_template<'t>(text: &'t str, texts: &[Name]) -> Option<Vec<&'t str>> {
    let [first, between @ .., last] = texts else { return None };
    let mut rest = text.strip_prefix(first.as_str())?.strip_suffix(last.as_str())?;
    let mut pieces = Vec::new();
    for next in between {
        let end = if next.is_empty() { rest.chars().next()?.len_utf8() } else { rest.find(next.as_str())? };
        pieces.push(&rest[..end]);
        rest = &rest[end + next.len()..];
    }
    pieces.push(rest);
    Some(pieces)
}
