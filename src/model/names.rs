//! Joins and splits dotted names, such as `compute.Widget.size`.

/// An identifier or a dotted path. A short one needs no allocation, and the copies of a long one share theirs.
pub(crate) type Name = lean_string::LeanString;

/// `Widget` of `compute.Widget`.
pub(crate) fn last_segment(path: &str) -> &str {
    last_dot(path).map_or(path, |dot| &path[dot + 1..])
}

/// `compute` of `compute.Widget`; empty at the top of the package.
pub(crate) fn parent_path(path: &str) -> &str {
    last_dot(path).map_or("", |dot| &path[..dot])
}

/// On text as short as a name, this is several times as fast as `rfind`.
fn last_dot(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'.')
}

/// `a` and `a.b` of `a.b.c`, shortest first.
pub(crate) fn ancestors(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.bytes().enumerate().filter(|(_, byte)| *byte == b'.').map(|(dot, _)| &path[..dot])
}

/// Joins two dotted paths, either of which may be empty.
pub(crate) fn join(parent: &str, child: &str) -> Name {
    if parent.is_empty() || child.is_empty() {
        return if parent.is_empty() { child } else { parent }.into();
    }
    concatenated(&[parent, ".", child])
}

pub(crate) fn concatenated(parts: &[&str]) -> Name {
    let mut whole = Name::with_capacity(parts.iter().map(|part| part.len()).sum());
    whole.extend(parts.iter().copied());
    whole
}

/// `compute.Spec` of `types.input.compute.Spec`, which is where TypeScript keeps a module's nested types.
pub(crate) fn without_type_namespace(name: &str) -> &str {
    ["types.input.", "types.output.", "types.enums."]
        .iter()
        .find_map(|outer| name.strip_prefix(outer))
        .unwrap_or(name)
}

/// A schema uses one name for a resource's inputs and outputs, and for a type on both sides. Their
/// symbols are told apart by a tag: `compute.Spec#input`.
pub(crate) fn copy_name(name: &str, tag: &str) -> Name {
    concatenated(&[name, "#", tag])
}

/// A name as users know it, without the tag of a copy.
pub(crate) fn display_name(name: &str) -> &str {
    memchr::memchr(b'#', name.as_bytes()).map_or(name, |tag| &name[..tag])
}

/// `("a", "b.c")` of `a.b.c`.
pub(crate) fn head_and_rest(path: &str) -> (&str, &str) {
    path.bytes().position(|byte| byte == b'.').map_or((path, ""), |dot| (&path[..dot], &path[dot + 1..]))
}

/// The tag of a TypeScript constant or function that shares its name with a type.
pub(crate) const VALUE: &str = "value";

/// The tag of what a Python module declares for another version of Python or another system.
pub(crate) const ELSEWHERE: &str = "elsewhere";

/// Starts the name of the symbol that stands for all that a module passes on from another package.
pub(crate) const FOREIGN_STAR: &str = "* from ";

/// `GetWidget` of `getWidget`.
pub(crate) fn capitalised(name: &str) -> Name {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A name without what each language adds or changes: case, `_`, `$` and TypeScript's `types.` path.
pub(crate) fn loose(name: &str) -> Name {
    let name = without_type_namespace(name);
    display_name(name)
        .chars()
        .filter(|c| c.is_alphanumeric() || *c == '.')
        .flat_map(char::to_lowercase)
        .collect()
}

/// What stands for a module that is imported by the path of its file, apart from any name that its package exports.
pub(crate) fn deep_path(file: &str) -> Name {
    Name::from("/") + &file.replace('.', "/")
}
