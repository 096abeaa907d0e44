//! Takes the arguments of `setup()`, and gives the files of the wheel: those that are listed, found or discovered.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::patterns::Patterns;
use super::tree::{Contents, Tree, below, joined};
use super::values::{pairs, strings};
use crate::lang::layout::split;
use crate::lang::python::file_names::is_beside_the_library;
use crate::source::tidy_path;

/// The folder of each package that has one of its own, by the package's path. The empty path is that of all others.
struct Folders(BTreeMap<String, String>);

impl Folders {
    fn of(&self, package: &str) -> String {
        let nearest =
            self.0.iter().rev().find_map(|(name, folder)| Some(joined(folder, below(package, name)?)));
        nearest.unwrap_or_else(|| package.to_owned())
    }
}

/// `None` if they are computed, or if setuptools would refuse to choose. `is_complete` says that what is not among the
/// arguments is not given.
pub(super) fn contents(tree: &Tree, arguments: &Map<String, Value>, is_complete: bool) -> Option<Contents> {
    let given = |key| arguments.get(key).unwrap_or(&Value::Null);
    let is_computed = |key| arguments.get(key).is_some_and(Value::is_null);
    if ["packages", "py_modules", "package_dir"].into_iter().any(is_computed) {
        return None;
    }
    let folders = pairs(given("package_dir"))
        .filter_map(|(name, folder)| Some((path_of(name), tidy_path(folder.as_str()?))));
    let mut folders = Folders(folders.collect());
    if given("packages").is_null() && given("py_modules").is_null() {
        let discovers = is_complete && !arguments.contains_key("ext_modules");
        return discovers.then(|| discovered(tree, &folders)).flatten().filter(|found| !found.is_empty());
    }
    let packages: BTreeSet<_> = match given("packages").get("find") {
        Some(find) => found(tree, find, &mut folders),
        None => strings(given("packages")).into_iter().map(path_of).collect(),
    };
    // The files of a subfolder that is not listed are still shipped if they count as data. Which of them MANIFEST.in
    // names is not followed, so all are taken.
    let has_file_list =
        tree.has("PKG-INFO") || tree.has("MANIFEST.in") || arguments.contains_key("use_scm_version");
    let takes_all = is_computed("package_data") || (given("include_package_data") == true && has_file_list);
    let data = Patterns::anchored(pairs(given("package_data")).flat_map(|(_, patterns)| strings(patterns)));
    let mut contents = Contents::new();
    for package in packages.iter().filter(|package| !package.is_empty()) {
        let is_shipped = |rest: &str| takes_all || !rest.contains('/') || data.covers(rest);
        let files = tree.within(&folders.of(package)).into_iter().filter(|(_, rest)| is_shipped(rest));
        contents.extend(files.map(|(path, rest)| (joined(package, rest), path.to_owned())));
    }
    for module in strings(given("py_modules")).into_iter().map(path_of) {
        contents.extend(tree.take(&format!("{}.py", folders.of(&module)), &format!("{module}.py")));
    }
    // Other distributions share a namespace, so its `__init__.py` is not installed.
    for namespace in strings(given("namespace_packages")) {
        contents.remove(&joined(&path_of(namespace), "__init__.py"));
    }
    // A project that lists nothing, as the top of a workspace does, leaves the choice to a guess.
    let lists_nothing = packages.is_empty() && strings(given("py_modules")).is_empty();
    Some(contents).filter(|found| !found.is_empty() || (is_complete && !lists_nothing))
}

fn path_of(dotted: &str) -> String {
    tidy_path(&dotted.replace('.', "/"))
}

/// The packages that a `find` table selects. It notes where it found them.
fn found(tree: &Tree, find: &Value, folders: &mut Folders) -> BTreeSet<String> {
    // The patterns are on dotted names, so a star also spans the levels.
    let [include, exclude] = ["include", "exclude"].map(|key| Patterns::anchored(strings(&find[key])));
    let needs_entry = find["namespaces"] == false;
    let mut packages = BTreeSet::new();
    for place in find.get("where").map_or(vec![""], strings) {
        let with_code: BTreeSet<_> = tree.within(place).into_iter().map(|(_, rest)| split(rest).0).collect();
        for folder in with_code.into_iter().filter(|folder| !folder.contains('.')) {
            let levels = folder.match_indices('/').map(|(slash, _)| &folder[..slash]);
            for package in levels.take_while(|level| !needs_entry || tree.is_package(&joined(place, level))) {
                let dotted = package.replace('/', ".");
                if (find["include"].is_null() || include.covers(&dotted)) && !exclude.covers(&dotted) {
                    packages.insert(package.to_owned());
                    if !tidy_path(place).is_empty() {
                        folders.0.entry(package.to_owned()).or_insert_with(|| joined(place, package));
                    }
                }
            }
        }
    }
    packages
}

/// The packages of `package_dir`, or else all that is in `src/`, or else the only package or module at the top.
fn discovered(tree: &Tree, Folders(folders): &Folders) -> Option<Contents> {
    if folders.keys().any(|name| !name.is_empty()) {
        let named = folders.iter().filter(|(name, _)| !name.is_empty());
        return Some(named.flat_map(|(name, folder)| tree.take(folder, name)).collect());
    }
    let source = folders.get("").map_or("src", String::as_str);
    if !source.is_empty() && !tree.within(source).is_empty() {
        return Some(tree.take(source, "")).filter(|_| !tree.is_package(source));
    }
    let tops = tree.within("").into_iter().map(|(path, _)| match path.split_once('/') {
        Some((folder, _)) => (true, folder.trim_end_matches("-stubs")),
        None => (false, path.split('.').next().unwrap_or(path)),
    });
    let is_name =
        |top: &str| !top.starts_with('_') && !top.contains(['-', '.', ' ']) && !is_beside_the_library(top);
    let (packages, modules): (BTreeSet<_>, BTreeSet<_>) =
        tops.filter(|(_, top)| is_name(top)).partition(|(is_folder, _)| *is_folder);
    let mut tops = if packages.is_empty() { modules } else { packages }.into_iter();
    let (Some((is_folder, only)), None) = (tops.next(), tops.next()) else { return None };
    // A lone folder without `__init__.py` more likely holds the packages, in a project that is built another way.
    let is_meant = !tree.is_package("") && (!is_folder || tree.is_package(only));
    is_meant.then(|| [only, &format!("{only}-stubs")].iter().flat_map(|name| tree.module("", name)).collect())
}
