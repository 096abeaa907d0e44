//! Takes the manifests of one folder, and says which Python project is in it and which uv workspace it declares.

use serde_json::Value;

use crate::error::Problem;
use crate::lang::frontend::{Identity, ReadManifest};
use crate::lang::manifests::{data, texts};

fn pyproject(read: ReadManifest) -> Result<Value, Problem> {
    data(read, "pyproject.toml", |text| toml::from_str(text))
}

pub(super) fn identify(read: ReadManifest) -> Result<Option<Identity>, Problem> {
    let file = pyproject(read)?;
    let (project, poetry) = (&file["project"], &file["tool"]["poetry"]);
    let stated = |key| project[key].as_str().or(poetry[key].as_str()).map(str::to_owned);
    let mut classifiers = texts(&project["classifiers"]).chain(texts(&poetry["classifiers"]));
    let is_private = classifiers.any(|classifier| classifier.starts_with("Private ::"))
        || file["tool"]["uv"]["package"] == false
        || poetry["package-mode"] == false;
    // A pyproject.toml may hold only the settings of tools.
    let is_project = stated("name").is_some()
        || read("setup.py")?.is_some()
        || read("setup.cfg")?.is_some_and(|(_, text)| text.contains("[metadata]"));
    Ok(is_project.then(|| Identity { name: stated("name"), version: stated("version"), is_private }))
}

pub(super) fn members(read: ReadManifest) -> Result<Vec<String>, Problem> {
    // An unpacked sdist is one package, whatever it was built from.
    let file = if read("PKG-INFO")?.is_some() { Value::Null } else { pyproject(read)? };
    let workspace = &file["tool"]["uv"]["workspace"];
    let excluded = texts(&workspace["exclude"]).map(|pattern| format!("!{pattern}"));
    Ok(texts(&workspace["members"]).map(str::to_owned).chain(excluded).collect())
}
