//! Reads a package's name, version and floors from its manifests.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use pep440_rs::{Operator, VersionSpecifiers};
use pep508_rs::{Requirement, VersionOrUrl};
use serde_json::Value;

use super::core_metadata::Fields;
use super::text::decode;
use crate::error::Problem;
use crate::model::{Flaw, FlawKind, Floor, Language, Location, Package, VersionNumber};

type Manifests = BTreeMap<String, Vec<u8>>;

fn malformed(path: &str, cause: impl Display) -> Problem {
    Problem::new(format!("{path} is malformed: {cause}"), "correct that file, or download the package again")
}

/// Whether `path` is in the `NAME-VERSION.dist-info` or `NAME.egg-info` folder of this import name.
pub(super) fn is_named_after(path: &str, import_name: &str) -> bool {
    let folder = path.rsplit('/').nth(1).unwrap_or_default();
    let stem = folder.strip_suffix(".dist-info").or_else(|| folder.strip_suffix(".egg-info"));
    stem.and_then(|stem| stem.split('-').next()).is_some_and(|name| name.eq_ignore_ascii_case(import_name))
}

/// The path and text of the manifest with this file name that describes the package.
fn pick<'a>(
    manifests: &'a Manifests,
    name: &str,
    package: &Package,
) -> Result<Option<(&'a str, String)>, Problem> {
    let found: Vec<_> = manifests.iter().filter(|(path, _)| path.rsplit('/').next() == Some(name)).collect();
    let import_name = package.import_name.as_deref().unwrap_or_default();
    // site-packages holds the records of many packages.
    let own = |path: &str| !path.contains("-info/") || found.len() == 1 || is_named_after(path, import_name);
    let best = found.iter().filter(|(path, _)| own(path)).min_by_key(|(path, _)| match name {
        "package.json" => usize::MAX - path.len(),
        _ => path.len(),
    });
    best.map(|(path, bytes)| Ok((path.as_str(), decode(bytes).map_err(|e| malformed(path, e))?.into_owned())))
        .transpose()
}

pub(super) fn describe_python(package: &mut Package, manifests: &Manifests) -> Result<(), Problem> {
    if let Some((path, text)) = pick(manifests, "METADATA", package)? {
        read_core_metadata(package, path, &text)?;
        package.dependencies.get_or_insert_default();
    } else {
        // In a checkout, pyproject.toml is current and an egg-info folder may be left from an old build.
        let record = pick(manifests, "PKG-INFO", package)?;
        let is_sdist = record.as_ref().is_some_and(|(path, _)| !path.contains("-info/"));
        if !is_sdist && let Some((path, text)) = pick(manifests, "pyproject.toml", package)? {
            read_pyproject(package, path, &text)?;
        }
        if let Some((path, text)) = record.filter(|_| package.manifest.is_none()) {
            read_core_metadata(package, path, &text)?;
        }
        if package.dependencies.is_none()
            && let Some((_, text)) = pick(manifests, "requires.txt", package)?
        {
            package.dependencies = Some(read_requires_txt(&text));
        }
    }
    if package.version.is_none() {
        package.version = plugin_version(package, manifests)?.map(|(_, version)| version);
    }
    Ok(())
}

/// The version of the provider that the SDK will download, and the file that states it.
fn plugin_version<'a>(
    package: &Package,
    manifests: &'a Manifests,
) -> Result<Option<(&'a str, String)>, Problem> {
    let (file, pointer) = match package.language {
        Language::Python => ("pulumi-plugin.json", "/version"),
        Language::TypeScript | Language::Schema => ("package.json", "/pulumi/version"),
    };
    let Some((path, text)) = pick(manifests, file, package)? else { return Ok(None) };
    let json: Value = serde_json::from_str(&text).map_err(|error| malformed(path, error))?;
    Ok(json.pointer(pointer).and_then(Value::as_str).map(|version| (path, version.to_owned())))
}

pub(super) fn flaws(package: &Package, manifests: &Manifests) -> Result<Vec<Flaw>, Problem> {
    let mut flaws = Vec::new();
    let number = |text| VersionNumber::meaningful(text, crate::lang::rules(package.language).versions);
    if let Some((path, plugin)) = plugin_version(package, manifests)?
        && let Some((own, plugin)) = number(package.version.as_deref()).zip(number(Some(&plugin)))
        && own.order(&plugin).is_ne()
    {
        let cause = format!("the package is {own}, but it asks for version {plugin} of the provider");
        flaws.push(Flaw::new(
            FlawKind::PluginVersion,
            "package",
            cause,
            Some(&Location { file: path.into(), line: 1 }),
        ));
    }
    if package.language == Language::Python
        && package.manifest.is_some()
        && !manifests.keys().any(|path| path.ends_with("py.typed"))
        && !package.name.as_ref().is_some_and(|name| name.starts_with("types-") || name.ends_with("stubs"))
    {
        let cause = "it has no py.typed, so type checkers ignore its annotations".to_owned();
        flaws.push(Flaw::new(FlawKind::Untyped, "package", cause, None));
    }
    Ok(flaws)
}

fn read_core_metadata(package: &mut Package, path: &str, text: &str) -> Result<(), Problem> {
    let fields = Fields::parse(text).map_err(|error| malformed(path, error))?;
    package.manifest = Some(path.to_owned());
    package.name = fields.values("Name").next().map(str::to_owned);
    package.version = fields.values("Version").next().map(str::to_owned);
    package.runtime = fields.values("Requires-Python").next().and_then(python_floor);
    let mut required = fields.values("Requires-Dist").peekable();
    package.dependencies = required.peek().is_some().then(|| python_dependencies(required));
    Ok(())
}

fn read_pyproject(package: &mut Package, path: &str, text: &str) -> Result<(), Problem> {
    let file: Value = toml::from_str(text).map_err(|error| malformed(path, error.message()))?;
    let Some(project) = file.get("project") else { return Ok(()) };
    package.manifest = Some(path.to_owned());
    package.name = project["name"].as_str().map(str::to_owned);
    package.version = project["version"].as_str().map(str::to_owned);
    package.runtime = project["requires-python"].as_str().and_then(python_floor);
    package.dependencies = project["dependencies"]
        .as_array()
        .map(|list| python_dependencies(list.iter().filter_map(Value::as_str)));
    Ok(())
}

/// A section `[extra]` is optional, and `[:marker]` is required on some platforms.
fn read_requires_txt(text: &str) -> BTreeMap<String, Floor> {
    let mut required = true;
    python_dependencies(text.lines().filter(|line| {
        if line.starts_with('[') {
            required = line.starts_with("[:");
        }
        required
    }))
}

pub(crate) fn python_floor(bounds: &str) -> Option<Floor> {
    VersionSpecifiers::from_str(bounds).ok().map(|bounds| lowest_allowed(&bounds))
}

fn lowest_allowed(bounds: &VersionSpecifiers) -> Floor {
    use Operator::{LessThan, LessThanEqual, NotEqual, NotEqualStar};
    let lower =
        bounds.iter().filter(|b| !matches!(b.operator(), LessThan | LessThanEqual | NotEqual | NotEqualStar));
    lower
        .map(|bound| bound.version())
        .max()
        .map(|version| Floor(version.release().to_vec()))
        .unwrap_or_default()
}

/// The floor of each PEP 508 requirement that is installed without an extra.
pub(crate) fn python_dependencies<'a>(lines: impl Iterator<Item = &'a str>) -> BTreeMap<String, Floor> {
    let mut floors = BTreeMap::new();
    for line in lines {
        let (requirement, marker) = line.split_once(';').unwrap_or((line, ""));
        let Ok(requirement) = <Requirement>::from_str(requirement) else { continue };
        if marker.contains("extra") {
            continue;
        }
        let floor = match &requirement.version_or_url {
            Some(VersionOrUrl::VersionSpecifier(bounds)) => lowest_allowed(bounds),
            _ => Floor::default(),
        };
        // Where platforms differ, the highest floor is the one that can stop an install.
        let known: &mut Floor = floors.entry(requirement.name.to_string()).or_default();
        if floor.rank() >= known.rank() {
            *known = floor;
        }
    }
    floors
}

pub(super) fn describe_node(package: &mut Package, manifests: &Manifests) -> Result<(), Problem> {
    let Some((path, text)) = pick(manifests, "package.json", package)? else { return Ok(()) };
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

fn node_floor(range: &str) -> Floor {
    // An alias reads `npm:@scope/name@^1.2.0`.
    let range = range.strip_prefix("npm:").and_then(|alias| alias.rsplit('@').next()).unwrap_or(range);
    let lowest = nodejs_semver::Range::parse(range).ok().and_then(|range| range.min_version());
    lowest.map(|version| Floor(vec![version.major(), version.minor(), version.patch()])).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_floors_ignore_spelling_and_extras() {
        let floors = python_dependencies(
            [
                "Core_Lib <4.0.0,>=3.2.0",
                "old (>=1.1)",
                "free",
                "dev>=9; extra == 'dev'",
                "x~=2.5; os_name == 'nt'",
            ]
            .into_iter(),
        );
        let shown: Vec<_> = floors.iter().map(|(name, floor)| format!("{name} {floor}")).collect();
        assert_eq!(shown, ["core-lib 3.2.0", "free any version", "old 1.1", "x 2.5"]);
    }

    #[test]
    fn requires_txt_keeps_platform_sections_only() {
        let floors = read_requires_txt("a>=1\n\n[dev]\nb>=2\n\n[:python_version < \"3.11\"]\nc>=3\n");
        assert_eq!(floors.keys().collect::<Vec<_>>(), ["a", "c"]);
    }

    #[test]
    fn node_floors_follow_aliases_and_alternatives() {
        assert_eq!(node_floor("npm:@acme/core@^3.6.1").to_string(), "3.6.1");
        assert_eq!(node_floor("^5.0.0 || ^4.2.0").to_string(), "4.2.0");
        assert_eq!(node_floor("latest"), Floor::default());
    }
}
