//! Takes the manifests of a Python package, and gives its name, version, requirements and main module.

use super::file_names::{FILE_NAMES, TYPE_MARKER};
use super::installed::installed;
use super::project::{self, Stated, Tree};
use super::requirements::{floor, ranges};
use super::rules::RULES;
use super::top_modules;
use crate::error::Problem;
use crate::lang::frontend::{Description, Located};
use crate::lang::layout::split;
use crate::lang::manifests::{ManifestName, PluginRecord};
use crate::model::{Flaw, FlawKind, Installed, Offer, Package};
use crate::source::Listing;

const PLUGIN: PluginRecord =
    PluginRecord { manifest: ManifestName::shallowest("pulumi-plugin.json"), pointer: "" };

pub(super) fn describe(located: &Located) -> Result<(Description, Stated), Problem> {
    let &Located { layout, files, manifests, paths, directory, limits, .. } = located;
    let paths: Vec<_> = paths.iter().map(String::as_str).collect();
    let listing = Listing { paths: &paths, read: &|path| Ok(manifests.get(path).cloned()), limits };
    let folder = split(layout.root.trim_end_matches('/')).1;
    let mut folder_name =
        Some(folder.to_owned()).filter(|name| !name.is_empty() && layout.importable.is_none());
    let mut stated =
        project::read(&Tree::new(&listing, &layout.project), folder_name.as_deref().unwrap_or_default())?;
    if let Some(directory) = directory.filter(|_| layout.root.is_empty() && stated.contents.is_none())
        && let Some((name, beside)) = project::installed_beside(directory, limits)?
    {
        (folder_name, stated) = (Some(name), beside);
    }
    let has_code = |main: &String| {
        let forms = [format!("{main}/{}", RULES.modules.entry), main.clone()];
        forms.iter().any(|module| {
            FILE_NAMES.declarations.iter().any(|end| files.contains_key(&format!("{module}.{end}")))
        })
    };
    let main = layout.importable.as_ref().and_then(|_| {
        let known = located.known_as.map(|name| name.replace('.', "/")).filter(has_code);
        known.or_else(|| top_modules::main(files.keys().map(String::as_str), stated.name.as_deref()))
    });
    let installed = installed(&stated, located, folder_name.as_deref());
    let floors =
        |lines| ranges(lines).into_iter().map(|(name, range)| (name, floor(&range).unwrap_or_default()));
    let mut package = Package {
        language: RULES.language,
        name: stated.name.clone(),
        version: stated.version.clone(),
        import_name: folder_name.or_else(|| main.as_ref().map(|main| main.replace('/', "."))),
        runtime: stated.python.as_deref().and_then(floor),
        dependencies: stated.required.as_deref().map(|lines| floors(lines).collect()),
        manifest: stated.manifest.clone(),
    };
    let plugin = PLUGIN.read(&package, manifests)?;
    package.version = package.version.take().or_else(|| Some(plugin.as_ref()?.version()?.to_owned()));
    let flaws = missing_py_typed(&package, &installed).into_iter().collect();
    let entries = main.map(|main| (String::new(), main)).into_iter().collect();
    let mut description =
        Description { entries, flaws, installed: Some(installed), ..Description::of(package) };
    plugin.inspect(|plugin| plugin.describe(&mut description, RULES.versions));
    Ok((description, stated))
}

fn missing_py_typed(package: &Package, installed: &Installed) -> Option<Flaw> {
    let is_missing = package.manifest.is_some()
        && installed.offers.get(&Offer::TypeMarker).is_some_and(|markers| markers.is_empty())
        && !package.name.as_ref().is_some_and(|name| name.starts_with("types-") || name.ends_with("stubs"));
    let cause = format!("it has no {TYPE_MARKER}, so type checkers ignore its annotations");
    is_missing.then(|| Flaw::new(FlawKind::Untyped, "package", cause, None))
}
