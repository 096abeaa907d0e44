//! Reads yarn.lock. Yarn 1 has a syntax of its own and later ones write YAML, but both put the same on each line.

use std::collections::BTreeMap;

use serde_json::Value;

use super::locked::{Locked, is_version, name_and_rest};

const NEEDS: [&str; 3] = ["dependencies", "devDependencies", "optionalDependencies"];

#[derive(Default)]
struct Entry<'t> {
    /// Each `name@range` that it is the answer to.
    requests: Vec<(&'t str, &'t str)>,
    version: &'t str,
    resolution: &'t str,
    needs: Vec<(&'t str, &'t str)>,
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_end_matches(':').trim_matches('"')
}

/// Later versions write the default protocol, and manifests do not.
fn request<'t>(name: &'t str, range: &'t str) -> (&'t str, &'t str) {
    (name, range.strip_prefix("npm:").unwrap_or(range))
}

fn entries(text: &str) -> Result<Vec<Entry<'_>>, String> {
    let (mut entries, mut section) = (Vec::<Entry>::new(), "");
    let lines = (1..)
        .zip(text.lines().map(|line| line.split_once(" #").map_or(line, |(code, _)| code)))
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    for (number, line) in lines {
        let (key, value) = line.trim().split_once(' ').unwrap_or((line, ""));
        let (key, value) = (unquoted(key), unquoted(value));
        match (line.len() - line.trim_start().len(), entries.last_mut()) {
            (0, _) if line.trim_end().ends_with(':') => {
                let requests = line.split(", ").filter_map(|each| name_and_rest(unquoted(each)));
                entries.push(Entry {
                    requests: requests.map(|(name, range)| request(name, range)).collect(),
                    ..Entry::default()
                });
            }
            (0, _) | (_, None) => return Err(format!("line {number} starts no entry")),
            (1 | 2, Some(entry)) => match key {
                "version" => entry.version = value,
                "resolution" | "resolved" => entry.resolution = value,
                _ => section = key,
            },
            (_, Some(entry)) => entry.needs.extend(NEEDS.contains(&section).then(|| request(key, value))),
        }
    }
    Ok(entries)
}

/// It does not say which version each member of a workspace gets, so their manifests are asked.
pub(super) fn read(text: &str, manifests: &dyn Fn() -> Vec<(String, Value)>) -> Result<Vec<Locked>, String> {
    let entries = entries(text)?;
    let by_request: BTreeMap<_, _> = entries
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.requests.iter().map(move |key| (*key, at)))
        .collect();
    let mut seen_from = vec![Vec::new(); entries.len()];
    for (folder, manifest) in manifests() {
        for (name, range) in NEEDS.iter().filter_map(|key| manifest[key].as_object()).flatten() {
            let at = by_request.get(&request(name, range.as_str().unwrap_or_default()));
            at.into_iter().for_each(|&at| seen_from[at].push(folder.clone()));
        }
    }
    let mut copies = BTreeMap::new();
    entries
        .iter()
        .filter_map(|it| it.requests.first())
        .for_each(|(name, _)| *copies.entry(*name).or_insert(0) += 1);
    let locked = |(entry, mut seen_from): (&Entry, Vec<String>)| {
        let is_own =
            |range: &str| ["workspace:", "link:", "portal:", "patch:"].iter().any(|it| range.starts_with(it));
        let &(name, range) = entry.requests.first().filter(|(_, range)| !is_own(range))?;
        let (package, range) =
            name_and_rest(range).filter(|(alias, _)| !alias.contains(':')).unwrap_or((name, range));
        let is_from_index = !range.contains([':', '/']) && is_version(entry.version);
        let mark = entry.resolution.rsplit(['#', '/', '=']).next().filter(|_| !is_from_index);
        // The only copy of a package is at the top, where all code finds it.
        seen_from.extend((copies[name] == 1).then(String::new));
        let version = |key| by_request.get(key).map(|&at| entries[at].version.to_owned());
        Some(Locked {
            name: name.to_owned(),
            published_as: is_from_index.then(|| package.to_owned()),
            version: mark.map_or(entry.version.to_owned(), |mark| format!("{}+{mark}", entry.version)),
            seen_from,
            needs: entry.needs.iter().map(|key| (key.0.to_owned(), version(key))).collect(),
        })
    };
    Ok(entries.iter().zip(seen_from).filter_map(locked).collect())
}
