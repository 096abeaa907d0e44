//! Takes the paths of an ordinary Python project, and gives the files that its users can import, and its main package.

use std::collections::BTreeSet;

use super::file_names::{FILE_NAMES, is_wheel_record};
use crate::lang::layout::split;

/// Folders that hold a project's packages and are no part of their names.
const CONTAINERS: [&str; 5] = ["src", "lib", "python", "sdk", "source"];
const BESIDE_THE_LIBRARY: [&str; 20] = [
    "test",
    "tests",
    "testing",
    "doc",
    "docs",
    "example",
    "examples",
    "samples",
    "bench",
    "benchmarks",
    "script",
    "scripts",
    "tools",
    "build",
    "dist",
    "setup",
    "conftest",
    "noxfile",
    "tasks",
    "versioneer",
];
const STUBS: &str = "-stubs";

/// `a` of `a/b.py` and of `a.py`.
fn top(path: &str) -> &str {
    path.split(['/', '.']).next().unwrap_or(path)
}

/// The root, and the paths below it that can be imported, unless the root is a package itself.
pub(super) fn find(paths: &[&str], project: &str) -> (String, Option<BTreeSet<String>>) {
    let within = paths.iter().filter_map(|path| path.strip_prefix(project));
    if within.clone().any(|path| FILE_NAMES.entries.contains(&path)) {
        return (project.to_owned(), None);
    }
    let is_installed = within.clone().any(is_wheel_record);
    let is_library = |path: &&str| {
        let is_data = path
            .split('/')
            .next()
            .is_some_and(|folder| folder.ends_with(".data") || folder.ends_with("-info"));
        FILE_NAMES.is_code(path) && !is_data && !BESIDE_THE_LIBRARY.contains(&top(path))
    };
    let code: Vec<_> = within.filter(is_library).collect();
    let packages = || {
        code.iter()
            .map(|path| split(path))
            .filter(|(_, name)| FILE_NAMES.entries.contains(name))
            .map(|(folder, _)| folder)
    };
    let by_depth = |path: &&str| (top(path) != "src", path.matches('/').count());
    let first = packages()
        .min_by_key(by_depth)
        .or_else(|| code.iter().copied().min_by_key(by_depth))
        .unwrap_or_default();
    let is_container = |folder: &&str| !is_installed && CONTAINERS.contains(&folder.trim_end_matches('/'));
    let root: String =
        split(first.trim_end_matches('/')).0.split_inclusive('/').take_while(is_container).collect();
    // Beside a package in a source tree, a loose file is a script and a folder without `__init__.py` is not Python's.
    let tops: BTreeSet<_> = packages()
        .filter(|folder| folder.matches('/').count() == root.matches('/').count() + 1)
        .chain([first])
        .filter_map(|path| path.strip_prefix(&root))
        .map(top)
        .collect();
    let takes_all = is_installed || root.ends_with("src/") || packages().next().is_none();
    let files = code.iter().filter_map(|path| path.strip_prefix(&root)).filter(is_library);
    let files = files.filter(|path| takes_all || tops.contains(top(path))).map(str::to_owned).collect();
    (format!("{project}{root}"), Some(files))
}

/// The path of the package after whose name symbols are named: the one that the project is called after,
/// or else the largest. `None` for loose files that no manifest describes.
pub(super) fn main(files: &BTreeSet<String>, project: Option<&str>) -> Option<String> {
    let modules: Vec<_> = files
        .iter()
        .map(|path| path.rsplit_once('.').map_or(&**path, |(module, _)| module).replacen(STUBS, "", 1))
        .collect();
    let size = |package: &str| {
        modules
            .iter()
            .filter(|module| {
                module.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            })
            .count()
    };
    let project = project.map(|name| name.to_lowercase().replace(['-', '.'], "_"));
    let named =
        project.iter().flat_map(|name| [name.clone(), name.replace('_', "/")]).find(|path| size(path) > 0);
    let is_candidate = |module: &&String| project.is_some() || module.contains('/');
    let tops: BTreeSet<_> = modules.iter().filter(is_candidate).map(|module| top(module)).collect();
    let mut main = named.or_else(|| {
        tops.into_iter().rev().max_by_key(|top| (!top.starts_with('_'), size(top))).map(str::to_owned)
    })?;
    // A namespace holds nothing but other packages.
    loop {
        let inside = modules.iter().filter_map(|module| module.strip_prefix(&main)?.strip_prefix('/'));
        let children: Option<BTreeSet<_>> =
            inside.map(|rest| rest.split_once('/').map(|(child, _)| child)).collect();
        match children.and_then(|children| {
            children
                .into_iter()
                .rev()
                .max_by_key(|child| (!child.starts_with('_'), size(&format!("{main}/{child}"))))
        }) {
            Some(child) => main = format!("{main}/{child}"),
            None => return Some(main),
        }
    }
}
