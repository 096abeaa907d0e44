//! Takes `[tool.hatch]`, and gives the version and the files of the wheel.

use serde_json::Value;

use super::patterns::Patterns;
use super::stated::Stated;
use super::tree::{Contents, Tree, below, joined};
use super::values::{pairs, strings};
use super::version;
use crate::error::Problem;
use crate::lang::layout::split;
use crate::source::tidy_path;

pub(super) fn read(tree: &Tree, tool: &Value, module: &str) -> Result<Stated, Problem> {
    let is_in_file = matches!(tool["version"]["source"].as_str(), None | Some("regex" | "code"));
    Ok(Stated {
        version: if is_in_file { version::in_file(tree, &tool["version"])? } else { None },
        scripts: option(tool, "shared-scripts").is_null().then(Vec::new),
        contents: contents(tree, tool, module),
        ..Stated::default()
    })
}

fn option<'a>(tool: &'a Value, key: &str) -> &'a Value {
    tool["build"]["targets"]["wheel"].get(key).unwrap_or(&tool["build"][key])
}

fn contents(tree: &Tree, tool: &Value, module: &str) -> Option<Contents> {
    let list = |key| strings(option(tool, key));
    let mut packages: Vec<_> = list("packages").into_iter().map(tidy_path).collect();
    let mut only: Vec<_> = list("only-include").into_iter().map(tidy_path).collect();
    if packages.is_empty() && only.is_empty() && list("include").is_empty() {
        packages.push(default_package(tree, module)?);
    }
    if only.is_empty() {
        only.clone_from(&packages);
    }
    let mut sources: Vec<_> = list("sources").into_iter().map(|from| (tidy_path(from), "")).collect();
    sources.extend(
        pairs(option(tool, "sources")).filter_map(|(from, to)| Some((tidy_path(from), to.as_str()?))),
    );
    sources.extend(
        packages.iter().map(|package| (tidy_path(split(package).0), "")).filter(|(from, _)| !from.is_empty()),
    );

    let [include, exclude, artifacts] =
        ["include", "exclude", "artifacts"].map(|key| Patterns::like_git(list(key)));
    let is_shipped = |path: &str| {
        let is_reached = only.is_empty() || only.iter().any(|place| below(path, place).is_some());
        let is_chosen = (!only.is_empty() || include.covers(path))
            && !exclude.covers(path)
            && (option(tool, "only-packages") != true || tree.is_package(split(path).0));
        is_reached && (is_chosen || artifacts.covers(path))
    };
    let installed = |path: &str| {
        let moved = sources.iter().find_map(|(from, to)| Some(joined(to, below(path, from)?)));
        (moved.unwrap_or_else(|| path.to_owned()), path.to_owned())
    };
    let chosen = tree.within("").into_iter().map(|(path, _)| path).filter(|path| is_shipped(path));
    let forced =
        pairs(option(tool, "force-include")).filter_map(|(from, to)| Some(tree.take(from, to.as_str()?)));
    Some(chosen.map(installed).chain(forced.flatten()).collect())
}

/// The project's name as a package, then in `src/`, then as a module, then in a namespace.
fn default_package(tree: &Tree, module: &str) -> Option<String> {
    let in_namespace = || {
        let entry = format!("{module}/__init__.py");
        let mut tops = tree.paths.iter().filter_map(|path| path.split_once('/'));
        tops.find(|(_, rest)| *rest == entry).map(|(namespace, _)| namespace.to_owned())
    };
    let package =
        [module.to_owned(), format!("src/{module}")].into_iter().find(|folder| tree.is_package(folder));
    package.or_else(|| Some(format!("{module}.py")).filter(|file| tree.has(file))).or_else(in_namespace)
}
