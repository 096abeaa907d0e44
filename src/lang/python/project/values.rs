//! Takes the loosely typed values of manifests, and gives the strings, lines and sections in them.

use serde_json::Value;

use super::stated::EntryPoint;

pub(super) fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

/// The items of a list. Any other value but null is a list of one.
pub(super) fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

pub(super) fn strings(value: &Value) -> Vec<&str> {
    items(value).iter().filter_map(Value::as_str).collect()
}

pub(super) fn pairs(table: &Value) -> impl Iterator<Item = (&str, &Value)> {
    table.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// Without comments and empty lines.
pub(super) fn lines(text: &str) -> impl Iterator<Item = String> {
    let lines = text.lines().map(|line| line.split(" #").next().unwrap_or(line).trim());
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned)
}

/// The lines under each `[name]`. Those before the first are under an empty name.
pub(super) fn sections(text: &str) -> Vec<(String, Vec<String>)> {
    let (mut all, mut current) = (Vec::new(), (String::new(), Vec::new()));
    for line in lines(text) {
        match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(name) => all.push(std::mem::replace(&mut current, (name.trim().to_owned(), Vec::new()))),
            None => current.1.push(line),
        }
    }
    all.push(current);
    all
}

/// Takes tables of `name = "target"` with the names of their groups.
pub(super) fn entry_points<'a>(groups: impl IntoIterator<Item = (&'a str, &'a Value)>) -> Vec<EntryPoint> {
    let of_group = |(group, table): (&'a str, &'a Value)| {
        pairs(table).filter_map(move |(name, target)| Some(EntryPoint::new(group, name, target.as_str()?)))
    };
    groups.into_iter().flat_map(of_group).collect()
}
