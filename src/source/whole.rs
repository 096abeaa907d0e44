//! Reads every file of a source into memory, for comparing files and not APIs.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::budget::Budget;
use super::open::ignored;
use super::paths::{FileKinds, Scope};
use super::problems::{WHAT_IS_READ, duplicated, not_a_package, unreadable};
use super::registry::Registries;
use super::spec::Spec;
use super::store::Store;
use super::yaml::is_yaml;
use super::{directory, git, tarball, zipfile};
use crate::error::Problem;
use crate::limits::Limits;

/// Contents by path, without an archive's top folder.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

pub(crate) fn every_file(
    spec: &Spec,
    registries: &Registries,
    kinds: &'static dyn FileKinds,
    limits: Limits,
) -> Result<Files, Problem> {
    let (scope, budget) = (Scope::everything(kinds), &Budget::new(limits));
    let files = match spec {
        Spec::Published(release) => unpack("", registries.fetch(release)?, scope, budget)?,
        Spec::Git { revision, path } => match git::open(revision, path, scope, budget)? {
            git::Object::Folder(tree) => read_store(&tree, budget)?,
            git::Object::File(bytes) => {
                unpack(path.rsplit('/').next().unwrap_or(path), bytes, scope, budget)?
            }
        },
        Spec::Path(path) | Spec::Checkout(path) if path.is_dir() => {
            read_store(&directory::Directory::open(path, &ignored(spec)?, scope, budget)?, budget)?
        }
        Spec::Path(path) | Spec::Checkout(path) => {
            let file = std::fs::File::open(path).map_err(unreadable)?;
            unpack(&spec.label(), budget.read_whole(file, 0)?.map_err(unreadable)?, scope, budget)?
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

fn unpack(
    name: &str,
    bytes: Vec<u8>,
    scope: Scope,
    budget: &Budget,
) -> Result<Vec<(String, Vec<u8>)>, Problem> {
    if zipfile::is_zip(&bytes) {
        return read_store(&zipfile::Zip::open(&bytes, scope, budget)?, budget);
    }
    if !tarball::is_tarball(&bytes) {
        let is_lone_file = scope.kinds.declares_api(name) || name.ends_with(".json") || is_yaml(name);
        return if is_lone_file { Ok(vec![(name.to_owned(), bytes)]) } else { Err(not_a_package()) };
    }
    let mut files = Vec::new();
    let paths = tarball::unpack(&bytes[..], &bytes, scope, budget, |path, file| {
        files.extend(file.map(|file| (path, file.bytes)))
    })?;
    let top = scope.top_folder(paths.iter().map(String::as_str)).len();
    Ok(files.into_iter().map(|(path, bytes)| (path[top..].to_owned(), bytes)).collect())
}
