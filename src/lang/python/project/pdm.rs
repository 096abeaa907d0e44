//! Takes `[tool.pdm]`, and gives the version and the files of the wheel.

use serde_json::Value;

use super::patterns::Patterns;
use super::stated::Stated;
use super::tree::{Contents, Tree, below, joined};
use super::values::strings;
use super::version;
use crate::error::Problem;
use crate::source::tidy_path;

pub(super) fn read(tree: &Tree, tool: &Value) -> Result<Stated, Problem> {
    // Earlier releases of the backend had these settings one table up.
    let build = tool.get("build").filter(|build| build.is_object()).unwrap_or(tool);
    Ok(Stated {
        version: version::in_file(tree, &tool["version"])?,
        scripts: build["wheel-data"]["scripts"].is_null().then(Vec::new),
        contents: contents(tree, build),
        ..Stated::default()
    })
}

fn contents(tree: &Tree, build: &Value) -> Option<Contents> {
    let mut includes: Vec<_> = strings(&build["includes"]).into_iter().map(tidy_path).collect();
    let is_in_src = match includes.is_empty() {
        true => !tree.within("src").is_empty(),
        false => includes.iter().any(|pattern| below(pattern, "src").is_some()),
    };
    let folder = tidy_path(build["package-dir"].as_str().unwrap_or(if is_in_src { "src" } else { "" }));
    if includes.is_empty() {
        let tops = tree.within(&folder).into_iter().filter_map(|(_, rest)| rest.strip_suffix("/__init__.py"));
        includes
            .extend(tops.filter(|top| !top.contains('/') && *top != "tests").map(|top| joined(&folder, top)));
    }
    if includes.is_empty() {
        includes.push(joined(&folder, "*.py"));
    }
    let only_in_sdist = build.get("source-includes").map_or(vec!["tests"], strings);
    let excludes = Patterns::anchored(strings(&build["excludes"]).into_iter().chain(only_in_sdist));
    let includes = Patterns::anchored(includes);
    let shipped = tree.within("").into_iter().filter(|(path, _)| includes.depth(path) > excludes.depth(path));
    let contents: Contents =
        shipped.map(|(path, _)| (below(path, &folder).unwrap_or(path).to_owned(), path.to_owned())).collect();
    Some(contents).filter(|contents| !contents.is_empty() || !build["includes"].is_null())
}
