//! Takes `[tool.flit]`, and gives the one module that flit ships, its version, and the metadata of older projects.

use serde_json::Value;

use super::stated::{CONSOLE, Extras, Stated};
use super::tree::Tree;
use super::values::{entry_points, pairs, strings, text};
use super::version::{self, USUAL_NAME};
use crate::error::Problem;

pub(super) fn read(tree: &Tree, tool: &Value, project_name: &str) -> Result<Stated, Problem> {
    let metadata = &tool["metadata"];
    // A dot in the project's name stands for a namespace.
    let module = text(&tool["module"]["name"]).or(text(&metadata["module"]));
    let module = module.unwrap_or_else(|| project_name.replace('-', "_"));
    let contents = tree.usual_module(&module).filter(|_| !module.is_empty());
    let version = match &contents {
        Some(contents) => version::of_attribute(tree, contents, &format!("{module}.{USUAL_NAME}"))?,
        None => None,
    };
    let built = Stated { version, contents, scripts: Some(Vec::new()), ..Stated::default() };
    if metadata.is_null() {
        return Ok(built);
    }
    let owned = |list| strings(list).into_iter().map(str::to_owned).collect();
    Ok(Stated {
        manifest: Some(tree.whole("pyproject.toml")),
        name: text(&metadata["dist-name"]).or(Some(module)),
        python: Some(text(&metadata["requires-python"]).unwrap_or_default()),
        required: Some(owned(&metadata["requires"])),
        extras: Some(
            Extras::of(pairs(&metadata["requires-extra"]).map(|(name, list)| (name, owned(list)))).0,
        ),
        entry_points: Some(entry_points(pairs(&tool["entrypoints"]).chain([(CONSOLE, &tool["scripts"])]))),
        ..built
    })
}
