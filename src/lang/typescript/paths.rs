//! Takes the path of a file or the specifier of an import, and gives the name of its module.

use crate::model::Name;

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
        .find_map(|(ending, kept)| Some(Name::from(path.strip_suffix(ending)?) + kept))
        .unwrap_or_else(|| path.into())
}

pub(super) fn is_declarations(path: &str) -> bool {
    [".d.ts", ".d.mts", ".d.cts"].iter().any(|ending| path.ends_with(ending))
}
