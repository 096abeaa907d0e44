//! Takes a package's manifest and resolver, and gives each way to import it: its subpath, its files, and how it loads.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::manifest::{MAIN_FIELDS, paths_in, subpaths, wildcard};
use super::resolver::{Resolver, Style};
use crate::lang::frontend::FileApis;
use crate::lang::typescript::paths::{is_declarations, is_script, is_source, script_of, stem};
use crate::link::file_api::{FileApi, ModuleSystem, Target};
use crate::model::{Name, Ways, last_segment};

pub(super) struct EntryPoint {
    pub ways: Ways,
    /// The scripts that Node runs, which may be one.
    pub scripts: Vec<String>,
    /// The files from which its types are read. The first gives the API.
    pub declarations: Vec<String>,
}

pub(super) struct Package<'a> {
    pub manifest: &'a Value,
    pub resolver: &'a Resolver,
    pub files: &'a FileApis,
}

impl Package<'_> {
    /// By subpath, without the files that can be imported only because there is no `exports`.
    pub fn entry_points(&self) -> BTreeMap<String, EntryPoint> {
        let main = self.declared_main();
        let listed = match subpaths(self.manifest) {
            Some(keys) => keys.into_iter().flat_map(|(key, target)| self.exported(key, target)).collect(),
            None => self.published_without_exports(),
        };
        let mut found = BTreeMap::new();
        for (subpath, marks) in listed {
            let mut entry = self.entry_point(&subpath, main.as_deref());
            // A pattern for built files may also lead a compiler to the sources beside them, which nothing can load.
            let is_stray =
                !entry.ways.intersects(Ways::CODE) && entry.declarations.iter().any(|file| is_source(file));
            if (!entry.ways.is_empty() && !is_stray) || marks.is_empty() {
                entry.ways |= marks;
                // An exact key comes first or last, and stays named either way.
                found
                    .entry(subpath)
                    .and_modify(|known: &mut EntryPoint| known.ways -= Ways::DEEP - marks)
                    .or_insert(entry);
            }
        }
        found
    }

    /// What `types` or `main` names. Tools that ignore `exports` take it, so it is the usual set of declarations.
    pub fn declared_main(&self) -> Option<String> {
        let found = self.resolver.within("", ".", Style::RequireTypes);
        found.file().and_then(|file| self.declarations(&file))
    }

    fn declarations(&self, file: &str) -> Option<String> {
        let text = self.resolver.tree().text_of(file).filter(|_| is_declarations(file) || is_source(file))?;
        self.files.contains_key(text).then(|| text.to_owned())
    }

    /// The subpaths that a key of `exports` may stand for. The resolver then says which do.
    fn exported(&self, key: &str, target: &Value) -> Vec<(String, Ways)> {
        if !key.contains('*') {
            return Vec::from_iter((!target.is_null()).then(|| (key.to_owned(), Ways::empty())));
        }
        let mut patterns = paths_in(target, false);
        patterns.sort_unstable();
        patterns.dedup();
        let is_code = |file: &&str| is_declarations(file) || is_source(file);
        let star = |pattern: &str, file: &str| match script_of(file) {
            // Declarations are imported by the name of their script.
            Some(script) if !is_code(&pattern) => wildcard(pattern, &script).map(str::to_owned),
            _ => wildcard(pattern, file).map(str::to_owned),
        };
        // A file that stands in for every path is there to stop an old compiler, and may be faulty on purpose.
        let ranges = self.manifest["typesVersions"].as_object().into_iter().flatten();
        let for_all: Vec<_> = ranges.flat_map(|(_, paths)| paths_in(&paths["*"], false)).collect();
        let files = || self.resolver.tree().files().filter(|file| !for_all.contains(file));
        let stars = patterns.iter().flat_map(|pattern| files().filter_map(|file| star(pattern, file)));
        let mut found: Vec<_> = stars
            .filter(|star| !star.ends_with(".map"))
            .map(|star| (key.replace('*', &star), Ways::DEEP))
            .collect();
        found.sort();
        found.dedup();
        found
    }

    /// The package itself, the keys of `typesVersions`, and the folders whose manifests point at a file.
    fn published_without_exports(&self) -> Vec<(String, Ways)> {
        let tree = self.resolver.tree();
        let mut found = vec![(String::new(), Ways::empty())];
        let redirects = self.manifest["typesVersions"]
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(_, paths)| paths.as_object());
        // A key may be there only to give another compiler other main declarations.
        let main = MAIN_FIELDS.iter().filter_map(|field| self.manifest[field].as_str());
        let is_for_main = |key: &str| {
            main.clone().any(|file| {
                is_declarations(file)
                    && wildcard(key.trim_start_matches("./"), file.trim_start_matches("./")).is_some()
            })
        };
        let is_subpath = |key: &str| key != "*" && !key.ends_with(".ts") && !is_for_main(key);
        for (key, target) in redirects.flatten().filter(|(key, _)| is_subpath(key)) {
            let subpaths = self.exported(key.trim_start_matches("./"), target).into_iter();
            found.extend(
                subpaths
                    .map(|(subpath, marks)| (stem(&subpath).to_owned(), marks))
                    .filter(|(subpath, _)| subpath != "."),
            );
        }
        for (path, text) in &tree.manifests {
            let Some(folder) = path.strip_suffix("/package.json") else { continue };
            let own: Value = serde_json::from_str(text).unwrap_or_default();
            let targets: Vec<_> = MAIN_FIELDS.iter().filter_map(|field| own[field].as_str()).collect();
            // One with a version of its own is another project, such as a template or a member of a workspace.
            let is_part = targets.iter().any(|target| own["version"].is_null() || target.starts_with("../"));
            found.extend(is_part.then(|| (folder.to_owned(), Ways::FOLDER)));
        }
        found
    }

    fn entry_point(&self, subpath: &str, main: Option<&str>) -> EntryPoint {
        let [import, require, bundled] =
            [Style::Import, Style::Require, Style::Bundler].map(|style| self.resolver.entry(subpath, style));
        let types = |style| {
            self.resolver.entry(subpath, style).filter(|file| is_declarations(file) || is_source(file))
        };
        let [import_types, require_types] = [Style::ImportTypes, Style::RequireTypes].map(types);
        let can_require = |own: &Option<String>, other: &Option<String>| {
            // A build may put a manifest beside its CommonJS, and two files say that it makes both systems.
            own.as_ref().is_some_and(|file| {
                !self.is_es_module(file) || (own != other && !self.resolver.tree().shipped.contains(file))
            })
        };
        let loads =
            |script: &Option<String>| script.as_ref().is_some_and(|file| !self.is_in_wrong_system(file));
        let required = require_types.as_ref().and_then(|file| self.files.get(&self.declarations(file)?));
        let ways = [
            (Ways::IMPORT, loads(&import)),
            (Ways::REQUIRE, loads(&require) && can_require(&require, &import)),
            (Ways::BUNDLE, bundled.is_some()),
            (Ways::IMPORT_TYPES, import_types.is_some()),
            (Ways::REQUIRE_TYPES, can_require(&require_types, &import_types)),
            (Ways::ASSIGNED, required.is_some_and(|api| assigns_a_value(api))),
        ];
        let mut declarations: Vec<_> = [import_types, require_types]
            .iter()
            .flatten()
            .filter_map(|file| self.declarations(file))
            .collect();
        // All subpaths take the same set where they can, so that they share their types.
        let shared_steps = |main: Option<&str>, file: &str| {
            main.map_or(0, |main| main.split('/').zip(file.split('/')).take_while(|(a, b)| a == b).count())
        };
        declarations.sort_by_key(|file| {
            let is_other_system = main.is_some_and(|main| last_segment(main) != last_segment(file));
            (
                Some(file.as_str()) != main,
                !file.ends_with(".d.ts"),
                Reverse(shared_steps(main, file)),
                is_other_system,
            )
        });
        declarations.dedup();
        let mut scripts: Vec<_> =
            [import, require].into_iter().flatten().filter(|file| is_script(file)).collect();
        scripts.dedup();
        EntryPoint {
            ways: ways.into_iter().filter(|(_, works)| *works).map(|(way, _)| way).collect(),
            scripts,
            declarations,
        }
    }

    fn written_system(&self, file: &str) -> Option<ModuleSystem> {
        self.files.get(file).filter(|_| is_script(file))?.linkage.system
    }

    /// Where nothing declares its system, Node goes by its text.
    fn is_es_module(&self, file: &str) -> bool {
        self.resolver.declared_system(file).or_else(|| self.written_system(file))
            == Some(ModuleSystem::EcmaScript)
    }

    pub fn is_in_wrong_system(&self, file: &str) -> bool {
        self.resolver
            .declared_system(file)
            .zip(self.written_system(file))
            .is_some_and(|(declared, written)| declared != written)
    }

    /// All that a file of declarations exports. `None` if some of it comes from elsewhere, or cannot be listed.
    pub fn exported_names(&self, file: &str) -> Option<BTreeSet<Name>> {
        let (mut names, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![file.to_owned()]);
        while let Some(file) = pending.pop() {
            let linkage = &self.files.get(&file)?.linkage;
            names.extend(linkage.names.clone()?);
            for import in linkage.imports.iter().filter(|import| import.passes_all) {
                let other = self.resolver.within(&file, &import.specifier, Style::RequireTypes).file()?;
                pending.extend(seen.insert(other.clone()).then_some(other));
            }
        }
        Some(names)
    }

    /// Without `exports`, each module with declarations can be imported by its path. Gives that path, and the file.
    pub fn deep_paths(&self) -> BTreeMap<&str, &str> {
        let has_scripts = self.files.keys().any(|file| is_script(file));
        let is_module = |file: &&String| {
            is_declarations(file)
                && (!has_scripts || script_of(file).is_some_and(|script| self.files.contains_key(&script)))
        };
        let path = |file| stem(file).strip_suffix("/index").unwrap_or(stem(file));
        self.files.keys().filter(is_module).map(|file| (path(file), file.as_str())).collect()
    }
}

/// `export = ns` of a mere namespace means the same as exporting its contents.
fn assigns_a_value(api: &FileApi) -> bool {
    match &api.assigned {
        Some(Target::Local(name) | Target::Alias(name)) => api.find(name).is_some(),
        Some(Target::Module(_) | Target::Imported { .. } | Target::Absolute(_)) => true,
        None => false,
    }
}
