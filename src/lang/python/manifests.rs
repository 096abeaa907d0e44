//! Takes the manifests of a Python package, and gives its name, version, requirements and main module.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::core_metadata::Fields;
use super::requirements::{python_dependencies, python_floor, read_requires_txt};
use super::rules::RULES;
use super::setup::describe_from_setup;
use super::top_modules;
use crate::error::Problem;
use crate::lang::frontend::{Description, Located};
use crate::lang::layout::split;
use crate::lang::limiter::{Refusal, guarded};
use crate::lang::manifests::{ManifestName, PluginVersion, is_named_after, malformed, pick};
use crate::model::{Flaw, FlawKind, Package};
use crate::source::Manifests;

const PLUGIN_VERSION: PluginVersion =
    PluginVersion { manifest: ManifestName::shallowest("pulumi-plugin.json"), pointer: "/version" };

pub(super) fn describe(
    &Located { layout, manifests, directory, limits, .. }: &Located,
) -> Result<Description, Problem> {
    let (mut package, mut entries) = (Package::unnamed(RULES.language), Vec::new());
    // The folder's name comes first, as it picks the package's own record among several.
    let folder = split(layout.root.trim_end_matches('/')).1;
    package.import_name =
        Some(folder.to_owned()).filter(|name| !name.is_empty() && layout.importable.is_none());
    read_manifests(&mut package, manifests)?;
    if let Some(main) =
        layout.importable.as_ref().and_then(|files| top_modules::main(files, package.name.as_deref()))
    {
        package.import_name = Some(main.replace('/', "."));
        entries.push((String::new(), main));
    }
    // Flaws are judged before the two fallbacks below, and so only on the static manifests within the source.
    let plugin_flaw = PLUGIN_VERSION.check(&package, manifests, RULES.versions)?;
    let flaws = plugin_flaw.into_iter().chain(missing_py_typed(&package, manifests)).collect();
    let setup_script = manifests
        .get_key_value(&format!("{}setup.py", layout.project))
        .filter(|_| package.manifest.is_none());

    if let Some(directory) = directory.filter(|_| layout.root.is_empty()) {
        describe_from_parent(directory, &mut package)?;
    }
    // A script that cannot be read leaves the package undescribed.
    if let Some((path, bytes)) = setup_script
        && let Err(Refusal::OutOfTime(problem)) =
            guarded(path, limits, || describe_from_setup(&mut package, path, bytes))
    {
        return Err(problem);
    }
    Ok(Description { entries, flaws, ..Description::of(package) })
}

fn missing_py_typed(package: &Package, manifests: &Manifests) -> Option<Flaw> {
    let is_missing = package.manifest.is_some()
        && !manifests.keys().any(|path| path.ends_with("py.typed"))
        && !package.name.as_ref().is_some_and(|name| name.starts_with("types-") || name.ends_with("stubs"));
    let cause = "it has no py.typed, so type checkers ignore its annotations";
    is_missing.then(|| Flaw::new(FlawKind::Untyped, "package", cause.to_owned(), None))
}

/// An installed Python package is described beside its folder, in `NAME-VERSION.dist-info`.
fn describe_from_parent(folder: &Path, package: &mut Package) -> Result<(), Problem> {
    let Ok(folder) = folder.canonicalize() else { return Ok(()) };
    let (Some(parent), Some(name)) = (folder.parent(), folder.file_name().and_then(|name| name.to_str()))
    else {
        return Ok(());
    };
    let mut manifests = Manifests::new();
    for sibling in fs::read_dir(parent).into_iter().flatten().flatten() {
        let path = format!("{}/METADATA", sibling.file_name().to_string_lossy());
        if is_named_after(&path, name)
            && let Ok(bytes) = fs::read(parent.join(&path))
        {
            manifests.insert(format!("../{path}"), bytes);
        }
    }
    if manifests.len() == 1 {
        package.import_name = Some(name.to_owned());
        read_manifests(package, &manifests)?;
    }
    Ok(())
}

fn read_manifests(package: &mut Package, manifests: &Manifests) -> Result<(), Problem> {
    if let Some((path, text)) = pick(manifests, ManifestName::shallowest("METADATA"), package)? {
        read_core_metadata(package, path, &text)?;
        package.dependencies.get_or_insert_default();
    } else {
        // In a checkout, pyproject.toml is current and an egg-info folder may be left from an old build.
        let record = pick(manifests, ManifestName::shallowest("PKG-INFO"), package)?;
        let is_sdist = record.as_ref().is_some_and(|(path, _)| !path.contains("-info/"));
        if !is_sdist
            && let Some((path, text)) = pick(manifests, ManifestName::shallowest("pyproject.toml"), package)?
        {
            read_pyproject(package, path, &text)?;
        }
        if let Some((path, text)) = record.filter(|_| package.manifest.is_none()) {
            read_core_metadata(package, path, &text)?;
        }
        if package.dependencies.is_none()
            && let Some((_, text)) = pick(manifests, ManifestName::shallowest("requires.txt"), package)?
        {
            package.dependencies = Some(read_requires_txt(&text));
        }
    }
    if package.version.is_none() {
        package.version = PLUGIN_VERSION.read(package, manifests)?.map(|(_, version)| version);
    }
    Ok(())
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
