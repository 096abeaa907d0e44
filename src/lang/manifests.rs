//! What the readers of manifests share: choosing one of several with the same name, and reading which plugin a
//! Pulumi SDK asks for.

use std::fmt::Display;

use serde_json::Value;

use super::frontend::{Description, ReadManifest};
use crate::error::Problem;
use crate::model::{Flaw, FlawKind, Location, Package, Provider, VersionNumber, VersionScheme};
use crate::source::{Manifests, decode};

pub(super) fn malformed(path: &str, cause: impl Display) -> Problem {
    Problem::new(format!("{path} is malformed: {cause}"), "correct that file, or download the package again")
}

/// One manifest of a folder as data. It is null if the file is not there.
pub(super) fn data<E: Display>(
    read: ReadManifest,
    name: &str,
    parse: impl Fn(&str) -> Result<Value, E>,
) -> Result<Value, Problem> {
    read(name)?.map_or(Ok(Value::Null), |(path, text)| parse(&text).map_err(|error| malformed(&path, error)))
}

/// The strings of a list.
pub(super) fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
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

/// Where a Pulumi SDK says which plugin it needs.
pub(super) struct PluginRecord {
    pub manifest: ManifestName,
    /// A JSON pointer.
    pub pointer: &'static str,
}

pub(super) struct Plugin<'a> {
    path: &'a str,
    record: Value,
}

impl PluginRecord {
    pub fn read<'a>(
        &self,
        package: &Package,
        manifests: &'a Manifests,
    ) -> Result<Option<Plugin<'a>>, Problem> {
        let Some((path, text)) = pick(manifests, self.manifest, package)? else { return Ok(None) };
        let mut json: Value = serde_json::from_str(&text).map_err(|error| malformed(path, error))?;
        Ok(json.pointer_mut(self.pointer).map(|record| Plugin { path, record: record.take() }))
    }
}

impl Plugin<'_> {
    /// The version of the package. Beside a parameterization, `version` is that of the base provider.
    pub fn version(&self) -> Option<&str> {
        let own =
            ["parameterization", "extensionParameterization"].iter().find_map(|key| self.record.get(key));
        own.unwrap_or(&self.record)["version"].as_str()
    }

    fn server(&self) -> Option<&str> {
        let server = self.record["server"].as_str().or(self.record["pluginDownloadURL"].as_str());
        server.filter(|server| !server.is_empty())
    }

    /// Records the plugin, and what is wrong with it.
    pub fn describe(&self, description: &mut Description, scheme: VersionScheme) {
        let (plugin, server) =
            (self.record["name"].as_str().map(str::to_owned), self.server().map(str::to_owned));
        description.provider = Some(Provider { plugin, server, ..Provider::default() });
        let number = |text| VersionNumber::meaningful(text, scheme);
        // A checkout's placeholders are filled by its release build.
        let Some(own) = number(description.package.version.as_deref()) else { return };
        let at = Location { file: self.path.into(), line: 1 };
        let mut note = |kind, cause| description.flaws.push(Flaw::new(kind, "package", cause, Some(&at)));
        match (self.version(), number(self.version())) {
            (_, Some(plugin)) if own.order(&plugin).is_ne() => note(
                FlawKind::PluginVersion,
                format!("the package is {own}, but it asks for version {plugin} of the provider"),
            ),
            (Some(plugin), None) if !plugin.is_empty() => note(
                FlawKind::PluginPlaceholder,
                format!("the package is {own}, but the provider's version is the placeholder {plugin}"),
            ),
            _ => {}
        }
        if let Some(server) = self.server().filter(|server| server.contains("${VERSION}")) {
            note(FlawKind::PluginPlaceholder, format!("the provider's server holds a placeholder: {server}"));
        }
    }
}
