//! Takes `[tool.maturin]` and the crate's Cargo.toml, and gives the version and the Python files of the wheel.

use serde_json::Value;

use super::patterns::Patterns;
use super::stated::Stated;
use super::tree::{Contents, Tree};
use super::values::{items, strings, text};
use crate::error::Problem;
use crate::lang::python::file_names::TYPE_MARKER;

pub(super) fn read(tree: &Tree, tool: &Value, module: &str) -> Result<Stated, Problem> {
    let cargo = tree.toml(tool["manifest-path"].as_str().unwrap_or("Cargo.toml"))?;
    let native = tool["module-name"].as_str().or(cargo["lib"]["name"].as_str()).unwrap_or(module);
    let top = native.split('.').next().unwrap_or(native).replace('-', "_");
    let is_in_src = !tree.module("src", &top).is_empty();
    let folder = tool["python-source"].as_str().unwrap_or(if is_in_src { "src" } else { "" });
    let packages = strings(&tool["python-packages"]).into_iter().chain([top.as_str()]);
    let mut contents: Contents = packages.flat_map(|name| tree.module(folder, name)).collect();
    let excluded = items(&tool["exclude"]).iter().filter(|item| item["format"] != "sdist");
    let excluded =
        Patterns::like_git(excluded.filter_map(|item| item.as_str().or(item["path"].as_str())).collect());
    contents.retain(|_, path| !excluded.covers(path));
    // The stubs of a project that is all Rust become its package.
    let built_marker = contents.remove(&format!("{top}.pyi")).map(|stubs| {
        contents.insert(format!("{top}/__init__.pyi"), stubs);
        format!("{top}/{TYPE_MARKER}")
    });
    // Without these settings the crate may be a program, whose binaries become commands.
    let is_library = tool["bindings"]
        .as_str()
        .map_or(native.contains('.') || !tool["features"].is_null(), |kind| kind != "bin");
    Ok(Stated {
        version: text(&cargo["package"]["version"]),
        scripts: is_library.then(Vec::new),
        contents: Some(contents).filter(|found| !found.is_empty() && !top.is_empty()),
        built_marker,
        ..Stated::default()
    })
}
