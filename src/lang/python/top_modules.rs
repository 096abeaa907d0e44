//! Takes the paths of a Python project, and gives its main package and, where no manifest says, a guess at the files
//! that its users can import.

use std::collections::BTreeSet;

use super::file_names::{FILE_NAMES, TYPE_MARKER, is_beside_the_library};
use super::project::Contents;
use crate::lang::layout::split;

/// Folders that hold a project's packages and are no part of their names.
const CONTAINERS: [&str; 5] = ["src", "lib", "python", "sdk", "source"];
const STUBS: &str = "-stubs";

/// `a` of `a/b.py` and of `a.py`.
fn top(path: &str) -> &str {
    path.split(['/', '.']).next().unwrap_or(path)
}

/// The paths that a package may have if it is called after its project.
fn called_after(project: Option<&str>) -> impl Iterator<Item = String> {
    let name = project.map(|name| name.to_lowercase().replace(['-', '.'], "_"));
    name.into_iter().flat_map(|name| [name.clone(), name.replace('_', "/")])
}

/// `paths` are below the project's folder, and sorted. `None` if that folder is a package of unknown name.
pub(super) fn guess(paths: &[&str], project: Option<&str>) -> Option<Contents> {
    let places = || CONTAINERS.iter().map(|folder| format!("{folder}/")).chain([String::new()]);
    let forms = called_after(project)
        .flat_map(|name| ["/__init__.py", "/__init__.pyi", ".py"].map(|end| format!("{name}{end}")));
    let mut candidates = forms.flat_map(|form| places().map(move |place| (place, form.clone())));
    let named = candidates.find(|(place, form)| paths.binary_search(&&*format!("{place}{form}")).is_ok());
    if named.is_none() && paths.iter().any(|path| FILE_NAMES.entries.contains(path)) {
        return in_own_folder(paths, project?);
    }
    let own = named.as_ref().map(|(_, form)| top(form));
    let is_library = |path: &&str| {
        let is_record = path
            .split_once('/')
            .is_some_and(|(folder, _)| folder.ends_with(".data") || folder.ends_with("-info"));
        let is_aside = is_beside_the_library(top(path)) || (path.starts_with("test_") && !path.contains('/'));
        !is_record && (!is_aside || own == Some(top(path)))
    };
    let code: Vec<_> =
        paths.iter().copied().filter(|path| FILE_NAMES.is_code(path)).filter(is_library).collect();
    let packages = || {
        code.iter()
            .map(|path| split(path))
            .filter(|(_, name)| FILE_NAMES.entries.contains(name))
            .map(|(folder, _)| folder)
    };
    let by_depth = |path: &&str| (top(path) != "src", path.matches('/').count());
    let (root, first) = named.clone().unwrap_or_else(|| {
        let first = packages()
            .min_by_key(by_depth)
            .or_else(|| code.iter().copied().min_by_key(by_depth))
            .unwrap_or_default();
        let is_container = |folder: &&str| CONTAINERS.contains(&folder.trim_end_matches('/'));
        let root: String =
            split(first.trim_end_matches('/')).0.split_inclusive('/').take_while(is_container).collect();
        (root.clone(), first[root.len()..].to_owned())
    });
    // Beside a package in a source tree, a loose file is a script and a folder without `__init__.py` is not Python's.
    let tops: BTreeSet<_> = packages()
        .filter_map(|folder| folder.strip_prefix(&root))
        .filter(|folder| folder.matches('/').count() == 1)
        .chain([first.as_str()])
        .map(top)
        .collect();
    let takes_all = root.ends_with("src/") || (named.is_none() && packages().next().is_none());
    let markers = paths.iter().filter(|path| split(path).1 == TYPE_MARKER);
    let files = code.iter().chain(markers).filter_map(|path| path.strip_prefix(&root)).filter(is_library);
    let files = files.filter(|path| takes_all || tops.contains(top(path)));
    Some(files.map(|path| (path.to_owned(), format!("{root}{path}"))).collect())
}

/// A script that lies in its package can only install it under a name that it gives, likely the project's.
fn in_own_folder(paths: &[&str], project: &str) -> Option<Contents> {
    let package = project.to_lowercase().replace('.', "/");
    let files = paths.iter().filter(|path| **path != "setup.py");
    let files = files.filter(|path| FILE_NAMES.is_code(path) || split(path).1 == TYPE_MARKER);
    (paths.contains(&"setup.py") && !package.contains('-'))
        .then(|| files.map(|path| (format!("{package}/{path}"), (*path).to_owned())).collect())
}

/// The path of the package after whose name symbols are named: the one that the project is called after,
/// or else the largest. `None` for loose files that no manifest describes.
pub(super) fn main<'a>(files: impl Iterator<Item = &'a str>, project: Option<&str>) -> Option<String> {
    let modules: Vec<_> = files
        .filter(|path| FILE_NAMES.is_code(path))
        .map(|path| path.rsplit_once('.').map_or(path, |(module, _)| module).replacen(STUBS, "", 1))
        .collect();
    let size = |package: &str| {
        modules
            .iter()
            .filter(|module| {
                module.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            })
            .count()
    };
    let named = called_after(project).find(|path| size(path) > 0);
    let is_candidate = |module: &&String| project.is_some() || module.contains('/');
    let tops: BTreeSet<_> = modules.iter().filter(is_candidate).map(|module| top(module)).collect();
    let mut main = named.or_else(|| {
        tops.into_iter()
            .rev()
            .max_by_key(|top| (!is_beside_the_library(top), !top.starts_with('_'), size(top)))
            .map(str::to_owned)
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
