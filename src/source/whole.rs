//! Reads every file of a source into memory, for comparing files and not APIs.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::budget::Budget;
use super::layout::{self, Scope};
use super::registry::Registries;
use super::spec::Spec;
use super::{Store, WHAT_IS_READ, directory, duplicated, git, tarball, unreadable, zipfile};
use crate::error::Problem;
use crate::limits::Limits;

/// Contents by path, without an archive's top folder.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

pub(crate) fn every_file(spec: &Spec, registries: &Registries, limits: Limits) -> Result<Files, Problem> {
    let budget = &Budget::new(limits);
    let files = match spec {
        Spec::Published(release) => unpack("", registries.fetch(release)?, budget)?,
        Spec::Git { revision, path } => match git::open(revision, path, Scope::Everything, budget)? {
            git::Object::Folder(tree) => read_store(&tree, budget)?,
            git::Object::File(bytes) => unpack(path.rsplit('/').next().unwrap_or(path), bytes, budget)?,
        },
        Spec::Path(path) if path.is_dir() => {
            read_store(&directory::Directory::open(path, Scope::Everything, budget)?, budget)?
        }
        Spec::Path(path) => {
            let file = std::fs::File::open(path).map_err(unreadable)?;
            unpack(&spec.label(), budget.read_whole(file, 0)?.map_err(unreadable)?, budget)?
        }
    };
    let mut by_path = Files::new();
    for (path, bytes) in files {
        if by_path.contains_key(&path) {
            return Err(duplicated(&path));
        }
        by_path.insert(path, bytes);
    }
    if by_path.is_empty() { Err(Problem::new("it holds no files", WHAT_IS_READ)) } else { Ok(by_path) }
}

fn read_store(store: &impl Store, budget: &Budget) -> Result<Vec<(String, Vec<u8>)>, Problem> {
    let read = |(index, (path, _)): (usize, &(String, u64))| Ok((path.clone(), store.read(index, budget)?));
    store.list().par_iter().enumerate().map(read).collect::<Vec<_>>().into_iter().collect()
}

fn unpack(name: &str, bytes: Vec<u8>, budget: &Budget) -> Result<Vec<(String, Vec<u8>)>, Problem> {
    if zipfile::is_zip(&bytes) {
        return read_store(&zipfile::Zip::open(&bytes, Scope::Everything, budget)?, budget);
    }
    if !tarball::is_tarball(&bytes) {
        let is_lone_file = layout::lone_file_language(name).is_some() || name.ends_with(".json");
        return if is_lone_file { Ok(vec![(name.to_owned(), bytes)]) } else { Err(super::not_a_package()) };
    }
    let mut files = Vec::new();
    let paths = tarball::unpack(&bytes[..], &bytes, Scope::Everything, budget, |path, bytes| {
        files.extend(bytes.map(|bytes| (path, bytes)))
    })?;
    let top = layout::top_folder(paths.iter().map(String::as_str)).len();
    Ok(files.into_iter().map(|(path, bytes)| (path[top..].to_owned(), bytes)).collect())
}
