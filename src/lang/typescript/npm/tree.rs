//! Takes the paths of a package, and gives the files that an installation has.
//!
//! A checkout lacks its build output. There, each file that the manifest names counts as present, and its source
//! stands in for it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::manifest::{MAIN_FIELDS, paths_in, wildcard};
use crate::lang::typescript::paths::{declaration_of, is_declarations, is_source, stem};
use crate::link::file_api::ModuleSystem;

const BUILD_SCRIPTS: [&str; 4] = ["build", "prepare", "prepack", "prepublishOnly"];
const SOURCE_ENDINGS: [&str; 7] = [".ts", ".tsx", ".mts", ".cts", ".d.ts", "/index.ts", "/index.tsx"];

/// Paths are below the package's root.
#[derive(Clone, Default)]
pub(super) struct Tree {
    pub shipped: BTreeSet<String>,
    /// What a build would make, or what lies in a folder that is not listed, with its source if that is known.
    pub assumed: BTreeMap<String, Option<String>>,
    /// The text of each `package.json` and tsconfig.
    pub manifests: BTreeMap<String, String>,
    /// For each folder with a `package.json`, what its `type` says.
    pub systems: BTreeMap<String, Option<ModuleSystem>>,
}

/// Whether a path leads into a hidden folder or `node_modules`, whose files a source does not list.
pub(super) fn is_unlisted(path: &str) -> bool {
    path.split('/')
        .any(|step| step == "node_modules" || (step.starts_with('.') && !matches!(step, "." | "..")))
}

impl Tree {
    pub fn has_file(&self, path: &str) -> bool {
        self.shipped.contains(path) || self.assumed.contains_key(path)
    }

    pub fn ships_folder(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        self.shipped.range(prefix.clone()..).next().is_some_and(|path| path.starts_with(&prefix))
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.shipped.iter().chain(self.assumed.keys()).map(String::as_str)
    }

    /// The file to read for this one.
    pub fn text_of<'a>(&'a self, path: &str) -> Option<&'a str> {
        self.shipped.get(path).map(String::as_str).or_else(|| self.assumed.get(path)?.as_deref())
    }

    /// Whether anything in it says that it is compiled before it is published.
    pub fn is_built_from_sources(&self, manifest: &Value) -> bool {
        self.shipped.iter().any(|path| is_source(path) || path == "tsconfig.json")
            || BUILD_SCRIPTS.iter().any(|script| manifest["scripts"][script].is_string())
    }

    /// Assumes the files that the manifest names, where they are out of sight or, with `builds`, are yet to be built.
    pub fn completed(&self, manifest: &Value, source_folder: Option<&str>, builds: bool) -> Self {
        let fields = MAIN_FIELDS.iter().chain(&["exports", "imports", "module", "bin"]);
        let mut named: Vec<_> = fields.flat_map(|field| paths_in(&manifest[field], false)).collect();
        named.extend((manifest["main"].is_null() && manifest["exports"].is_null()).then_some("index.js"));
        let folders: Vec<_> = source_folder.into_iter().chain(["src", ""]).collect();
        let mut tree = self.clone();
        for path in named {
            let path = path.trim_end_matches('/');
            if is_unlisted(path) && !path.contains('*') {
                tree.assumed.insert(path.to_owned(), None);
            } else if builds && !self.shipped.contains(path) {
                self.outputs(path, &folders)
                    .into_iter()
                    .for_each(|(output, source)| tree.assume(output, source));
            }
        }
        tree
    }

    /// The built files that a path or pattern stands for, with their sources.
    fn outputs(&self, path: &str, folders: &[&str]) -> Vec<(String, Option<String>)> {
        // `dist/esm/a.js` may come from `src/esm/a.ts` or from `src/a.ts`.
        let (bare, top) = (stem(path), path.split_once('/').map(|(top, _)| top));
        let tails = [bare].into_iter().chain(bare.match_indices('/').map(|(slash, _)| &bare[slash + 1..]));
        let is_built = top.is_some_and(|top| self.ships_folder(top));
        let stems = tails.take(if is_built { 1 } else { usize::MAX }).flat_map(|tail| {
            folders.iter().map(
                move |folder| if folder.is_empty() { tail.to_owned() } else { format!("{folder}/{tail}") },
            )
        });
        let mut sources = stems.flat_map(|stem| SOURCE_ENDINGS.map(|ending| format!("{stem}{ending}")));
        if path.contains('*') {
            let of_pattern = |pattern: String| -> Vec<_> {
                let own = self.shipped.iter().filter(|file| is_source(file));
                own.filter_map(|file| {
                    Some((path.replace('*', wildcard(&pattern, file)?), Some(file.clone())))
                })
                .collect()
            };
            return sources.map(of_pattern).find(|found| !found.is_empty()).unwrap_or_default();
        }
        let source = sources.find(|source| self.shipped.contains(source) && (is_source(source) || !is_built));
        let output = if bare == path && !path.rsplit('/').next().unwrap_or(path).contains('.') {
            format!("{path}.js")
        } else {
            path.to_owned()
        };
        let is_missing_folder = top.is_some() && !is_built;
        Vec::from_iter((source.is_some() || is_missing_folder).then_some((output, source)))
    }

    fn assume(&mut self, output: String, source: Option<String>) {
        let declaration = declaration_of(&output).filter(|_| source.is_some() && !is_declarations(&output));
        for path in declaration.into_iter().chain([output]).filter(|path| !self.shipped.contains(path)) {
            self.assumed.entry(path).or_insert_with(|| source.clone());
        }
    }
}
