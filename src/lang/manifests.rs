//! What the readers of manifests share: choosing one of several with the same name, and checking the version of
//! the provider that a Pulumi SDK asks for.

use std::fmt::Display;

use serde_json::Value;

use crate::error::Problem;
use crate::model::{Flaw, FlawKind, Location, Package, VersionNumber, VersionScheme};
use crate::source::{Manifests, decode};

pub(super) fn malformed(path: &str, cause: impl Display) -> Problem {
    Problem::new(format!("{path} is malformed: {cause}"), "correct that file, or download the package again")
}

/// Whether `path` is in the `NAME-VERSION.dist-info` or `NAME.egg-info` folder of this import name.
pub(super) fn is_named_after(path: &str, import_name: &str) -> bool {
    let folder = path.rsplit('/').nth(1).unwrap_or_default();
    let stem = folder.strip_suffix(".dist-info").or_else(|| folder.strip_suffix(".egg-info"));
    stem.and_then(|stem| stem.split('-').next()).is_some_and(|name| name.eq_ignore_ascii_case(import_name))
}

/// A manifest's file name, and which to take of several files that have it.
#[derive(Clone, Copy)]
pub(super) struct ManifestName {
    name: &'static str,
    prefers_deepest: bool,
}

impl ManifestName {
    pub const fn shallowest(name: &'static str) -> Self {
        Self { name, prefers_deepest: false }
    }

    pub const fn deepest(name: &'static str) -> Self {
        Self { name, prefers_deepest: true }
    }
}

/// The path and text of the manifest with this file name that describes the package.
pub(super) fn pick<'a>(
    manifests: &'a Manifests,
    ManifestName { name, prefers_deepest }: ManifestName,
    package: &Package,
) -> Result<Option<(&'a str, String)>, Problem> {
    let found: Vec<_> = manifests.iter().filter(|(path, _)| path.rsplit('/').next() == Some(name)).collect();
    let import_name = package.import_name.as_deref().unwrap_or_default();
    // site-packages holds the records of many packages.
    let own = |path: &str| !path.contains("-info/") || found.len() == 1 || is_named_after(path, import_name);
    let best = found
        .iter()
        .filter(|(path, _)| own(path))
        .min_by_key(|(path, _)| if prefers_deepest { usize::MAX - path.len() } else { path.len() });
    best.map(|(path, bytes)| Ok((path.as_str(), decode(bytes).map_err(|e| malformed(path, e))?.into_owned())))
        .transpose()
}

/// Where a Pulumi SDK states the version of the provider that it will download.
pub(super) struct PluginVersion {
    pub manifest: ManifestName,
    /// A JSON pointer.
    pub pointer: &'static str,
}

impl PluginVersion {
    /// The path of the manifest, and the version.
    pub fn read<'a>(
        &self,
        package: &Package,
        manifests: &'a Manifests,
    ) -> Result<Option<(&'a str, String)>, Problem> {
        let Some((path, text)) = pick(manifests, self.manifest, package)? else { return Ok(None) };
        let json: Value = serde_json::from_str(&text).map_err(|error| malformed(path, error))?;
        Ok(json.pointer(self.pointer).and_then(Value::as_str).map(|version| (path, version.to_owned())))
    }

    /// A flaw if it is not the package's own version.
    pub fn check(
        &self,
        package: &Package,
        manifests: &Manifests,
        scheme: VersionScheme,
    ) -> Result<Option<Flaw>, Problem> {
        let Some((path, plugin)) = self.read(package, manifests)? else { return Ok(None) };
        let number = |text| VersionNumber::meaningful(text, scheme);
        let versions = number(package.version.as_deref()).zip(number(Some(&plugin)));
        Ok(versions.filter(|(own, plugin)| own.order(plugin).is_ne()).map(|(own, plugin)| {
            let cause = format!("the package is {own}, but it asks for version {plugin} of the provider");
            Flaw::new(
                FlawKind::PluginVersion,
                "package",
                cause,
                Some(&Location { file: path.into(), line: 1 }),
            )
        }))
    }
}
