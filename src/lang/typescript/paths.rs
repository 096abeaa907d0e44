//! Takes the path of a file or the specifier of an import, and gives the name of its module and the kind of file it is.

use crate::model::{Name, concatenated};

/// What each ending of a file or specifier becomes in the name of a module.
const ENDINGS: [(&str, &str); 10] = [
    (".d.ts", ""),
    (".d.mts", ".mjs"),
    (".d.cts", ".cjs"),
    (".ts", ""),
    (".tsx", ""),
    (".js", ""),
    (".jsx", ""),
    (".mts", ".mjs"),
    (".cts", ".cjs"),
    ("/", ""),
];

pub(super) fn module_of(path: &str) -> Name {
    ENDINGS
        .iter()
        .find_map(|(ending, kept)| Some(concatenated(&[path.strip_suffix(ending)?, kept])))
        .unwrap_or_else(|| path.into())
}

pub(super) fn is_declarations(path: &str) -> bool {
    [".d.ts", ".d.mts", ".d.cts"].iter().any(|ending| path.ends_with(ending))
}

/// Whether it is TypeScript that a build compiles.
pub(super) fn is_source(path: &str) -> bool {
    [".ts", ".tsx", ".mts", ".cts"].iter().any(|ending| path.ends_with(ending)) && !is_declarations(path)
}

/// Each ending of a script, with that of its declarations.
const SCRIPTS: [(&str, &str); 3] = [(".js", ".d.ts"), (".mjs", ".d.mts"), (".cjs", ".d.cts")];

pub(super) fn is_script(path: &str) -> bool {
    SCRIPTS.iter().any(|(ending, _)| path.ends_with(ending))
}

/// `a.d.mts` of `a.mjs`.
pub(super) fn declaration_of(script: &str) -> Option<String> {
    SCRIPTS.iter().find_map(|(ending, other)| Some(format!("{}{other}", script.strip_suffix(ending)?)))
}

/// `a.mjs` of `a.d.mts`, and `a.js` of `a.ts`.
pub(super) fn script_of(path: &str) -> Option<String> {
    let of_source =
        || is_source(path).then(|| format!("{}.js", path.rsplit_once('.').map_or(path, |(bare, _)| bare)));
    SCRIPTS
        .iter()
        .find_map(|(ending, other)| Some(format!("{}{ending}", path.strip_suffix(other)?)))
        .or_else(of_source)
}

/// A script's or declaration's path without its ending.
pub(super) fn stem(path: &str) -> &str {
    SCRIPTS
        .iter()
        .find_map(|(script, declarations)| path.strip_suffix(declarations).or(path.strip_suffix(script)))
        .unwrap_or(path)
}
