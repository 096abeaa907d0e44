//! Takes a Python requirement without its marker, such as `kiln[hot]>=1.2`, and gives its parts.

use pep508_rs::Requirement;

/// `None` if it is malformed.
pub(crate) fn parse_requirement(text: &str) -> Option<Requirement> {
    // pep508_rs panics on a name or an extra that ends in punctuation.
    let names = text.split(['@', '<', '>', '=', '!', '~', '(']).next()?;
    let mut names = names.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
    names.all(|name| !name.ends_with(['-', '_', '.'])).then(|| text.parse().ok())?
}
