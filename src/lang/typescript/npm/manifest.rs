//! Takes the `package.json` of an npm package, and gives its name, version and requirements, and the files that it names.

use std::collections::BTreeMap;

use nodejs_semver::{Range, Version};
use serde_json::Value;

use crate::model::{Both, Floor, Installed, Package};

/// The fields that name a file where there is no `exports`, apart from those that only bundlers read.
pub(super) const MAIN_FIELDS: [&str; 3] = ["types", "typings", "main"];
/// The conditions that Node or TypeScript meet by themselves.
const USUAL_CONDITIONS: [&str; 5] = ["types", "import", "require", "node", "default"];

pub(super) fn read(file: &Value, package: &mut Package, installed: &mut Installed) {
    package.name = file["name"].as_str().map(str::to_owned);
    package.import_name = package.name.clone();
    package.version = file["version"].as_str().map(|version| version.trim_start_matches('v').to_owned());
    let runtime = file["engines"]["node"].as_str().unwrap_or_default();
    (package.runtime, installed.runtime) = (Some(node_floor(runtime)), Some(runtime.to_owned()));
    let ranges = |key| -> BTreeMap<_, _> {
        let listed = file[key].as_object().into_iter().flatten();
        listed.map(|(name, range)| (name.clone(), range.as_str().unwrap_or_default().to_owned())).collect()
    };
    let required = ranges("dependencies").into_iter().chain(ranges("peerDependencies"));
    package.dependencies = Some(required.map(|(name, range)| (name, node_floor(&range))).collect());
    installed.shared = Some(ranges("peerDependencies"));
    installed.optional = ranges("optionalDependencies")
        .into_keys()
        .chain(ranges("peerDependenciesMeta").into_keys())
        .collect();
}

/// Each key of `exports` without its `./`, and its target. `None` if there is no such field.
pub(super) fn subpaths(file: &Value) -> Option<Vec<(&str, &Value)>> {
    match &file["exports"] {
        Value::Null => None,
        Value::Object(keys) if keys.keys().any(|key| key.starts_with('.')) => {
            let below = |key| if key == "." { Some("") } else { str::strip_prefix(key, "./") };
            Some(keys.iter().filter_map(|(key, target)| Some((below(key.as_str())?, target))).collect())
        }
        only => Some(vec![("", only)]),
    }
}

/// The paths in a target, without their `./`. With `only_usual`, not those under a bundler's or a project's own conditions.
pub(super) fn paths_in(target: &Value, only_usual: bool) -> Vec<&str> {
    match target {
        Value::String(path) => {
            Vec::from_iter(Some(path.trim_start_matches("./")).filter(|path| !path.is_empty()))
        }
        Value::Array(fallbacks) => fallbacks.iter().flat_map(|each| paths_in(each, only_usual)).collect(),
        Value::Object(conditions) => {
            let met =
                conditions.iter().filter(|(key, _)| !only_usual || USUAL_CONDITIONS.contains(&key.as_str()));
            met.flat_map(|(_, each)| paths_in(each, only_usual)).collect()
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => Vec::new(),
    }
}

/// What the star of a pattern stands for in a path that matches it.
pub(super) fn wildcard<'a>(pattern: &str, path: &'a str) -> Option<&'a str> {
    let (before, after) = pattern.split_once('*')?;
    path.strip_prefix(before)?.strip_suffix(after).filter(|star| !star.is_empty())
}

/// Whether the new range shuts out a version that the old one allowed, other than by a higher floor.
pub(in crate::lang::typescript) fn narrows(ranges: Both<&str>) -> bool {
    let Both { old: Ok(old), new: Ok(new) } =
        ranges.map(|range| Range::parse(if range.is_empty() { "*" } else { range }))
    else {
        return false;
    };
    // A range starts and ends only at a version that it names, or at the next patch, minor or major after one.
    let named = [ranges.old, ranges.new]
        .into_iter()
        .flat_map(|range| range.split(|c: char| c != '.' && !c.is_ascii_digit()));
    let mut edges = named.flat_map(|text| {
        let mut numbers = text.split('.').map(|number| number.parse::<u32>().map_or(0, u64::from));
        let [major, minor, patch] = std::array::from_fn(|_| numbers.next().unwrap_or(0));
        [(major, minor, patch), (major, minor, patch + 1), (major, minor + 1, 0), (major + 1, 0, 0)]
            .map(Version::from)
    });
    let floor = new.min_version();
    edges.any(|edge| {
        floor.as_ref().is_some_and(|floor| edge > *floor) && old.satisfies(&edge) && !new.satisfies(&edge)
    })
}

fn node_floor(range: &str) -> Floor {
    // An alias reads `npm:@scope/name@^1.2.0`.
    let range = range.strip_prefix("npm:").and_then(|alias| alias.rsplit('@').next()).unwrap_or(range);
    let lowest = Range::parse(range).ok().and_then(|range| range.min_version());
    lowest.map(|version| Floor(vec![version.major(), version.minor(), version.patch()])).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_narrows_where_it_loses_versions_above_its_floor() {
        for (old, new) in [("^1 || ^2", "^1"), (">=14", "^14 || >=18"), ("", "^3"), ("^1.2.0", "~1.2.0")] {
            assert!(narrows(Both { old, new }), "{old} → {new}");
        }
        for (old, new) in [
            ("^1", "^1 || ^2"),
            ("^1", "^2"),
            ("^1.0.0", "^1.5.0"),
            ("", ">=18"),
            ("1.x", ">=1 <2"),
            ("next", "^1"),
            ("^1 || ^2", "^1 || ^2"),
        ] {
            assert!(!narrows(Both { old, new }), "{old} → {new}");
        }
    }

    #[test]
    fn node_floors_follow_aliases_and_alternatives() {
        assert_eq!(node_floor("npm:@acme/core@^3.6.1").to_string(), "3.6.1");
        assert_eq!(node_floor("^5.0.0 || ^4.2.0").to_string(), "4.2.0");
        assert_eq!(node_floor("latest"), Floor::default());
    }
}
