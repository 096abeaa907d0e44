//! Takes the decorators and the docstring of a class or function, and says whether they mark it as experimental.

use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;

use crate::lang::python::syntax::Expr;
use crate::model::Stability;

const DECORATORS: [&str; 4] = ["alpha", "beta", "experimental", "unstable"];

/// A bare `alpha:` or `experimental:` further down describes a parameter, so only some forms count on any line.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let at_start = r"\A\s*([\[(*]+(alpha|beta|experimental|unstable)[\])*:]|experimental[:.!])";
    let directive =
        r":stability: experimental|\.\. (beta|experimental)::|(\.\. [a-z]+::|!!! [a-z]+)\W+experimental";
    let sentence = r"((note|warning):|\.\. [a-z]+::)?\W*this (api|class|feature|function|method) is (currently |still )?(experimental|in beta)";
    regex::RegexBuilder::new(
        &format!(r"(?im){at_start}|^[ \t]*({directive}|{sentence})").replace(r"\W", "[[:space:][:punct:]]"),
    )
    .unicode(false)
    .build()
    .expect("the pattern is valid")
});

pub(super) fn stability<'e>(
    decorators: impl IntoIterator<Item = &'e Rc<Expr>>,
    docstring: &str,
) -> Stability {
    let is_mark = |decorator: &Rc<Expr>| {
        let name = decorator.as_call().map_or_else(|| decorator.last_name(), |call| call.name());
        DECORATORS.contains(&name) || name.split('_').any(|word| word == "experimental")
    };
    if decorators.into_iter().any(is_mark) || (!docstring.is_empty() && MARK.is_match(docstring)) {
        Stability::Unstable
    } else {
        Stability::Stable
    }
}
