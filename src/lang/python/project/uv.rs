//! Takes `[tool.uv.build-backend]`, and gives the files of the wheel.

use serde_json::Value;

use super::patterns::Patterns;
use super::stated::Stated;
use super::tree::{Contents, Tree};
use super::values::strings;

pub(super) fn read(tree: &Tree, settings: &Value, module: &str) -> Stated {
    let root = settings["module-root"].as_str().unwrap_or("src");
    let usual = module.strip_suffix("_stubs").map_or(module.to_owned(), |stem| format!("{stem}-stubs"));
    let mut contents: Contents = match settings.get("module-name") {
        Some(names) => strings(names).into_iter().flat_map(|name| tree.module(root, name)).collect(),
        None if settings["namespace"] == true => tree.take(root, ""),
        None => tree.module(root, &usual),
    };
    let excluded =
        Patterns::like_git(["source-exclude", "wheel-exclude"].map(|key| strings(&settings[key])).concat());
    contents.retain(|installed, path| !excluded.covers(path) && !excluded.covers(installed));
    Stated {
        scripts: settings["data"]["scripts"].is_null().then(Vec::new),
        contents: Some(contents).filter(|found| !found.is_empty() || !settings["module-name"].is_null()),
        ..Stated::default()
    }
}
