//! Reads pnpm-lock.yaml, in formats 5, 6 and 9.

use std::collections::BTreeMap;

use serde_json::Value;

use super::locked::{Locked, folder, is_version, name_and_rest, stated};
use crate::error::Problem;
use crate::source::yaml_as_json;

const NEEDS: [&str; 3] = ["dependencies", "devDependencies", "optionalDependencies"];

/// The package and version that a key or a dependency's value names, without the peers that it was installed with.
fn release<'t>(name: &'t str, reference: &'t str) -> (&'t str, &'t str) {
    let text = reference.split('(').next().unwrap_or_default().trim_start_matches('/');
    let without_peers = |version: &'t str| Some(version.split('_').next()?).filter(|it| is_version(it));
    let by_slash = || text.rsplit_once('/').and_then(|(name, version)| Some((name, without_peers(version)?)));
    let by_slash = || by_slash().filter(|(name, _)| reference.starts_with('/') && !name[1..].contains('@'));
    without_peers(text)
        .map(|version| (name, version))
        .or_else(by_slash)
        .or_else(|| name_and_rest(text))
        .unwrap_or((name, text))
}

fn dependencies(holder: &Value) -> impl Iterator<Item = (&str, (&str, &str))> {
    let all = NEEDS.iter().filter_map(|key| holder[key].as_object()).flatten();
    let stated = all.filter_map(|(name, it)| Some((name.as_str(), it["version"].as_str().or(it.as_str())?)));
    stated
        .filter(|(_, it)| !it.starts_with("link:"))
        .map(|(name, reference)| (name, release(name, reference)))
}

pub(super) fn read(text: &str) -> Result<Vec<Locked>, String> {
    // A document before the project's own may lock pnpm itself.
    let last = text.rsplit("\n---\n").find(|document| !document.trim().is_empty()).unwrap_or_default();
    let lock: Value = serde_json::from_str(&yaml_as_json(last).map_err(Problem::into_cause)?)
        .map_err(|it| it.to_string())?;
    stated(&lock)?;
    let mut found = BTreeMap::new();
    let entry = |name: &str, (package, version): (&str, &str)| {
        let locked = Locked {
            name: name.to_owned(),
            published_as: is_version(version).then(|| package.to_owned()),
            version: version.to_owned(),
            ..Locked::default()
        };
        ((name.to_owned(), version.to_owned()), locked)
    };
    for (key, snapshot) in ["packages", "snapshots"].iter().filter_map(|key| lock[key].as_object()).flatten()
    {
        let release = release("", key);
        let (key, locked) = entry(release.0, release);
        let needs =
            dependencies(snapshot).map(|(name, (_, version))| (name.to_owned(), Some(version.to_owned())));
        found.entry(key).or_insert(locked).needs.extend(needs);
    }
    let members = lock["importers"].as_object().into_iter().flatten().map(|(path, it)| (path.as_str(), it));
    for (path, member) in members.chain([(".", &lock)]) {
        for (name, release) in dependencies(member) {
            let (key, locked) = entry(name, release);
            found.entry(key).or_insert(locked).seen_from.push(folder(path));
        }
    }
    Ok(found.into_values().collect())
}
