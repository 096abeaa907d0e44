//! One package of a lock file, whatever the format.

use serde_json::Value;

#[derive(Clone, Default)]
pub(crate) struct Locked {
    /// What it is installed as.
    pub name: String,
    /// What its index calls it, which differs for an alias. `None` if it comes from git, a file or an address.
    pub published_as: Option<String>,
    /// For what is not from an index, with whatever else tells two copies apart.
    pub version: String,
    /// The folders below the lock file whose own code gets this version, each empty or ending in `/`.
    pub seen_from: Vec<String>,
    /// Its dependencies, each with its version where the lock file says which.
    pub needs: Vec<(String, Option<String>)>,
}

/// `a` and `1.0` of `a@1.0`, and likewise with a scope.
pub(super) fn name_and_rest(text: &str) -> Option<(&str, &str)> {
    let at = 1 + text.get(1..)?.find('@')?;
    Some((&text[..at], &text[at + 1..]))
}

/// Whether it is a number, and no address or path.
pub(super) fn is_version(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit()) && !text.contains([':', '/'])
}

/// A path as one of [`Locked::seen_from`].
pub(super) fn folder(path: &str) -> String {
    let path = path.trim_start_matches("./").trim_end_matches('/');
    if path.is_empty() || path == "." { String::new() } else { format!("{path}/") }
}

/// A lock file in TOML or YAML has at least the version of its format, though a file without any key is valid in both.
pub(super) fn stated(lock: &Value) -> Result<(), String> {
    lock.as_object().filter(|keys| !keys.is_empty()).map(drop).ok_or_else(|| "it is empty".to_owned())
}
