//! Takes the files of a folder, and gives the members of the workspaces that it declares.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::error::Problem;
use crate::lang::{FRONTENDS, Frontend, Identity};
use crate::model::Language;
use crate::source::{Folder, below, is_yaml};

/// A package that has been found, and has not been read.
#[derive(Clone, Default)]
pub(super) struct Member {
    /// Of its folder or its one file. Empty for the top.
    pub path: String,
    /// `None` for a schema.
    pub frontend: Option<&'static dyn Frontend>,
    pub identity: Identity,
    /// The folders within its own that are other packages, each ending in `/`.
    pub others: Vec<String>,
}

impl Member {
    /// The project of one language in a folder, if there is one.
    pub fn at(folder: &Folder, path: &str, frontend: &'static dyn Frontend) -> Result<Option<Self>, Problem> {
        let identity = frontend.identify(&|name| manifest(folder, path, name))?;
        Ok(identity.map(|identity| Self {
            path: path.to_owned(),
            frontend: Some(frontend),
            identity,
            others: Vec::new(),
        }))
    }

    /// The projects of every language in a folder.
    pub fn all_at(folder: &Folder, path: &str) -> Result<Vec<Self>, Problem> {
        FRONTENDS.iter().filter_map(|&frontend| Self::at(folder, path, frontend).transpose()).collect()
    }

    pub fn document(path: &str) -> Option<Self> {
        let is_document = path.ends_with(".json") || is_yaml(path);
        is_document.then(|| Self { path: path.to_owned(), ..Self::default() })
    }

    pub fn language(&self) -> Option<Language> {
        self.frontend.map(Frontend::language)
    }

    /// Empty or ending in `/`. A document may refer to any file in its folder.
    pub fn folder(&self) -> String {
        match self.frontend {
            Some(_) if !self.path.is_empty() => format!("{}/", self.path),
            _ => self.path[..self.path.rfind('/').map_or(0, |slash| slash + 1)].to_owned(),
        }
    }

    pub fn shown_path(&self) -> String {
        if self.path.is_empty() { ".".to_owned() } else { self.path.clone() }
    }

    /// What its manifest says in another version of the folder.
    pub fn identity_in(&self, folder: &Folder) -> Result<Option<Identity>, Problem> {
        self.frontend
            .map_or(Ok(None), |frontend| frontend.identify(&|name| manifest(folder, &self.path, name)))
    }
}

fn manifest(folder: &Folder, path: &str, name: &str) -> Result<Option<(String, String)>, Problem> {
    let path = below(path, name);
    Ok(folder.read(&path)?.map(|text| (path, text)))
}

/// The folders that have a manifest of this language, each once.
pub(super) fn project_folders<'f>(files: &'f [String], frontend: &dyn Frontend) -> Vec<&'f str> {
    let projects = files.iter().filter_map(|path| frontend.project(path));
    let mut folders: Vec<_> = projects.map(|project| project.folder.trim_end_matches('/')).collect();
    folders.sort_unstable();
    folders.dedup();
    folders
}

pub(super) fn declares_workspace(folder: &Folder) -> Result<bool, Problem> {
    let patterns = FRONTENDS.iter().map(|frontend| frontend.workspace(&|name| manifest(folder, "", name)));
    Ok(patterns.collect::<Result<Vec<_>, _>>()?.iter().any(|patterns| !patterns.is_empty()))
}

/// Without the project at `root` itself.
pub(super) fn of_workspaces(folder: &Folder, root: &str, files: &[String]) -> Result<Vec<Member>, Problem> {
    let mut members = Vec::new();
    for &frontend in FRONTENDS {
        let patterns = frontend.workspace(&|name| manifest(folder, root, name))?;
        let excluded = globs(patterns.iter().filter_map(|pattern| pattern.strip_prefix('!')))?;
        let included =
            globs(patterns.iter().map(String::as_str).filter(|pattern| !pattern.starts_with('!')))?;
        for path in project_folders(files, frontend) {
            let inner = if root.is_empty() { Some(path) } else { path.strip_prefix(&format!("{root}/")) };
            if inner.is_some_and(|inner| {
                !inner.is_empty() && included.is_match(inner) && !excluded.is_match(inner)
            }) {
                members.extend(Member::at(folder, path, frontend)?);
            }
        }
    }
    Ok(members)
}

fn globs<'p>(patterns: impl Iterator<Item = &'p str>) -> Result<GlobSet, Problem> {
    let malformed =
        |error| Problem::new(format!("a workspace's pattern is malformed: {error}"), "correct it");
    let mut set = GlobSetBuilder::new();
    for pattern in patterns.map(|pattern| pattern.trim_start_matches("./").trim_end_matches('/')) {
        // A pattern is matched against a folder's manifest, so `a/**` takes `a` too.
        for glob in [pattern, pattern.trim_end_matches("/**")] {
            set.add(GlobBuilder::new(glob).literal_separator(true).build().map_err(malformed)?);
        }
    }
    set.build().map_err(malformed)
}
