//! Takes the `package.json` of an npm package, and gives its name, version, requirements and entry points.

use nodejs_semver::Range;
use serde_json::Value;

use super::entry_points;
use super::rules::RULES;
use crate::error::Problem;
use crate::lang::frontend::{Description, Located};
use crate::lang::manifests::{ManifestName, PluginVersion, malformed, pick};
use crate::model::{Both, Floor, Package};
use crate::source::Manifests;

const PACKAGE_JSON: ManifestName = ManifestName::deepest("package.json");
const PLUGIN_VERSION: PluginVersion = PluginVersion { manifest: PACKAGE_JSON, pointer: "/pulumi/version" };

pub(super) fn describe(&Located { layout, files, manifests, .. }: &Located) -> Result<Description, Problem> {
    let mut package = Package::unnamed(RULES.language);
    // This comes first, as it refuses a malformed manifest, which `entry_points` would take for an absent one.
    read_package_json(&mut package, manifests)?;
    let manifest = manifests.get(&format!("{}package.json", layout.root));
    let entries =
        entry_points::find(manifest.map(Vec::as_slice), &files.keys().map(String::as_str).collect());
    let flaws = PLUGIN_VERSION.check(&package, manifests, RULES.versions)?.into_iter().collect();
    Ok(Description { entries, flaws, ..Description::of(package) })
}

fn read_package_json(package: &mut Package, manifests: &Manifests) -> Result<(), Problem> {
    let Some((path, text)) = pick(manifests, PACKAGE_JSON, package)? else { return Ok(()) };
    let file: Value = serde_json::from_str(&text).map_err(|error| malformed(path, error))?;
    package.manifest = Some(path.to_owned());
    package.name = file["name"].as_str().map(str::to_owned);
    package.import_name = package.name.clone();
    package.version = file["version"].as_str().map(|version| version.trim_start_matches('v').to_owned());
    package.runtime = file["engines"]["node"].as_str().map(node_floor);
    let required =
        ["dependencies", "peerDependencies"].into_iter().filter_map(|key| file[key].as_object()).flatten();
    package.dependencies = Some(
        required
            .map(|(name, range)| (name.clone(), node_floor(range.as_str().unwrap_or_default())))
            .collect(),
    );
    Ok(())
}

pub(super) fn narrows(ranges: Both<&str>) -> bool {
    let Both { old: Ok(old), new: Ok(new) } = ranges.map(Range::parse) else { return false };
    let from_new_floor =
        new.min_version().and_then(|floor| old.intersect(&Range::parse(format!(">={floor}")).ok()?));
    // What is left may be only pre-releases, which no range was meant to allow.
    let lost = from_new_floor.and_then(|kept| kept.difference(&new)?.min_version());
    lost.is_some_and(|version| !version.is_prerelease())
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
    fn node_floors_follow_aliases_and_alternatives() {
        assert_eq!(node_floor("npm:@acme/core@^3.6.1").to_string(), "3.6.1");
        assert_eq!(node_floor("^5.0.0 || ^4.2.0").to_string(), "4.2.0");
        assert_eq!(node_floor("latest"), Floor::default());
    }
}
