//! Takes the listing of a source and what led to a Python package in it, and gives the package's [`Layout`].
//!
//! The manifests say which files a wheel would hold. Only where they do not is that guessed.

use std::collections::BTreeMap;

use super::file_names::{FILE_NAMES, is_wheel_record, project_marked_by};
use super::project::{self, Contents, Tree};
use super::top_modules;
use crate::error::Problem;
use crate::lang::layout::{FoundBy, Layout, split};
use crate::source::Listing;

pub(super) fn layout(listing: &Listing, found_by: FoundBy) -> Result<Layout, Problem> {
    match found_by {
        FoundBy::Generated(root) => generated(listing, root),
        FoundBy::Manifest(project) => Ok(of_project(listing, project)?.0),
        FoundBy::Code(_) => Ok(of_project(listing, "")?.0),
    }
}

fn generated(listing: &Listing, root: &str) -> Result<Layout, Problem> {
    let (parent, name) = split(root.trim_end_matches('/'));
    let in_wheel = parent.ends_with(".data/purelib/") || parent.ends_with(".data/platlib/");
    let project = if in_wheel { "" } else { parent.strip_suffix("src/").unwrap_or(parent) };
    let tree = Tree::new(listing, project);
    project::read(&tree, name)?;
    Ok(Layout {
        root: root.to_owned(),
        project: project.to_owned(),
        named: tree.into_opened(),
        ..Layout::default()
    })
}

/// What a project's package was found to be.
struct Main {
    /// Its folder in the source.
    folder: Option<String>,
    is_stated: bool,
}

fn of_project(listing: &Listing, project: &str) -> Result<(Layout, Main), Problem> {
    let tree = Tree::new(listing, project);
    let stated = project::read(&tree, "")?;
    let is_stated = stated.contents.is_some();
    let contents = stated.contents.or_else(|| top_modules::guess(&tree.paths, stated.name.as_deref()));
    let mut layout = Layout { root: project.to_owned(), project: project.to_owned(), ..Layout::default() };
    layout.named = tree.into_opened();
    let Some(mut contents) = contents else {
        return Ok((layout, Main { folder: Some(project.to_owned()), is_stated }));
    };
    // Nothing imports an `__init__.py` that is installed in no folder.
    let has_lost_folder = FILE_NAMES.entries.iter().filter_map(|entry| contents.remove(*entry)).count() > 0;
    if let Some(manifest) = stated.manifest.filter(|_| is_stated && contents.is_empty()) {
        if has_lost_folder {
            let cause = "it installs an __init__.py that is in no folder, so its package cannot be imported";
            return Err(Problem::new(cause, "correct the build's package settings, and build it again"));
        } else if !manifest.ends_with("METADATA") {
            let cause =
                format!("the project of {manifest} has none of the packages that its build settings name");
            return Err(Problem::new(cause, "correct those settings, or give the package's folder"));
        }
    }
    let main = top_modules::main(contents.keys().map(String::as_str), stated.name.as_deref());
    let entry = main.and_then(|main| contents.get(&format!("{main}/{}", FILE_NAMES.entries[0])));
    let folder = entry.map(|entry| format!("{project}{}", split(entry).0));
    place(&mut layout, contents);
    Ok((layout, Main { folder, is_stated }))
}

/// The root is the folder below which most files have their installed paths.
fn place(layout: &mut Layout, contents: Contents) {
    let mut votes: BTreeMap<_, usize> = BTreeMap::new();
    let folders = contents.iter().filter_map(|(installed, path)| path.strip_suffix(installed));
    for folder in folders.filter(|folder| folder.is_empty() || folder.ends_with('/')) {
        *votes.entry(folder).or_default() += 1;
    }
    let root = votes.into_iter().max_by_key(|(_, count)| *count).unwrap_or_default().0.to_owned();
    let importable = layout.importable.insert(Default::default());
    for (installed, path) in contents {
        match path.strip_prefix(&root) == Some(&installed) {
            true => drop(importable.insert(installed)),
            false => drop(layout.moved.insert(format!("{}{path}", layout.project), installed)),
        }
    }
    layout.root += &root;
}

/// Whether the project that a folder belongs to has another package. A folder beside a package that is only guessed
/// keeps its claim, and so does one whose project cannot be read.
pub(super) fn is_overruled(listing: &Listing, folder: &str) -> bool {
    let above = listing.paths.iter().filter_map(|path| project_marked_by(path));
    let above = above.filter(|project| folder.starts_with(project.folder));
    // An sdist or a wheel is one project, whatever manifests its examples have.
    let Some(project) = above.max_by_key(|project| (project.is_built, project.folder.len())) else {
        return false;
    };
    let is_shared = listing.paths.iter().filter(|path| is_wheel_record(path)).nth(1).is_some();
    let has_lost_folder = folder.is_empty() && listing.paths.iter().any(|path| is_wheel_record(path));
    !is_shared
        && (has_lost_folder
            || of_project(listing, project.folder).is_ok_and(|(_, main)| match main.folder {
                Some(own) => own != folder && (main.is_stated || folder.starts_with(&own)),
                None => main.is_stated,
            }))
}
