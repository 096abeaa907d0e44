//! Takes a class of the standard library, and says whether it has a member.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::notation::primitive_name;
use crate::model::Type;
use crate::types::standard;

static CLASSES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let rows = include_str!("standard_classes.txt").lines().filter(|line| !line.starts_with('#'));
    rows.map(|row| row.split_once(' ').unwrap_or((row, ""))).collect()
});

/// `None` for a class that the standard library does not have.
pub(super) fn has_member(base: &Type, member: &str) -> Option<bool> {
    let name = match base.clone().widened() {
        Type::Primitive(primitive) => primitive_name(primitive),
        _ => standard::as_generic(base)?.0,
    };
    let abstracted = name.strip_prefix("typing.").map(|short| short.trim_start_matches("Abstract"));
    let names = [
        format!("collections.abc.{}", abstracted.unwrap_or_default()),
        name.into(),
        format!("builtins.{name}"),
    ];
    names.iter().find_map(|name| in_class(name, member))
}

fn in_class(class: &str, member: &str) -> Option<bool> {
    let has =
        |word: &str| if word.contains('.') { in_class(word, member) == Some(true) } else { word == member };
    Some(CLASSES.get(class)?.split(' ').any(has))
}
