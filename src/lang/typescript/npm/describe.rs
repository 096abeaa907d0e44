//! Takes an npm package whose files are read, and gives its [`Description`].

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::commands::{commands, install_files};
use super::early;
use super::entry_points::{EntryPoint, Package};
use super::imports::Imports;
use super::manifest::{self, paths_in, subpaths};
use super::resolver::{Resolver, Style};
use super::tree::Tree;
use crate::error::Problem;
use crate::lang::frontend::{Description, Located};
use crate::lang::layout::split;
use crate::lang::loading::{self, Start};
use crate::lang::manifests::{ManifestName, PluginRecord, malformed, pick};
use crate::lang::typescript::paths::{is_declarations, is_script, is_source, stem};
use crate::lang::typescript::rules::RULES;
use crate::link::file_api::ModuleSystem;
use crate::model::{self, Flaw, FlawKind, Installed, Location, Name, Offer, Ways};
use crate::source::{Manifests, check_package_name, decode};

const PACKAGE_JSON: ManifestName = ManifestName::deepest("package.json");
const PLUGIN: PluginRecord = PluginRecord { manifest: PACKAGE_JSON, pointer: "/pulumi" };

type EntryPoints = BTreeMap<String, EntryPoint>;

pub(in crate::lang::typescript) fn describe(located: &Located) -> Result<Description, Problem> {
    let Located { layout, files, .. } = *located;
    let (mut described, mut installed) =
        (Description::of(model::Package::unnamed(RULES.language)), Installed::default());
    // The manifests further down are those of subpaths.
    let above = located.manifests.iter().filter(|(path, _)| layout.root.starts_with(split(path).0));
    let above: Manifests = above.map(|(path, bytes)| (path.clone(), bytes.clone())).collect();
    let mut manifest = Value::Null;
    if let Some((path, text)) = pick(&above, PACKAGE_JSON, &described.package)? {
        manifest = serde_json::from_str(&text).map_err(|error| malformed(path, error))?;
        described.package.manifest = Some(path.to_owned());
        manifest::read(&manifest, &mut described.package, &mut installed);
        if split(path).0 != layout.root {
            described.flaws.push(flaw(
                FlawKind::Unchecked,
                "package",
                format!("its entry points, as its code is not beside {path}"),
                located,
            ));
            manifest = Value::Null;
        }
    }
    PLUGIN
        .read(&described.package, &above)?
        .inspect(|plugin| plugin.describe(&mut described, RULES.versions));

    let (shipped, source_folder) = tree(located);
    let is_checkout = located.wrapper != Some("package/") && shipped.is_built_from_sources(&manifest);
    let name = described.package.imported_as().filter(|name| check_package_name(name).is_ok());
    let resolver = |builds| {
        Resolver::new(
            name.as_deref().unwrap_or("package"),
            shipped.completed(&manifest, source_folder.as_deref(), builds),
        )
    };
    let installation = resolver(is_checkout);
    let package = Package { manifest: &manifest, resolver: &installation, files };
    let entry_points = package.entry_points();
    // A release that was packed without being built still has its API in its sources, and so has one fault and not many.
    described.entries = match entry_points.values().any(|entry| !entry.declarations.is_empty()) {
        true => api_roots(&package, &entry_points),
        false => {
            let package = Package { resolver: &resolver(true), ..package };
            api_roots(&package, &package.entry_points())
        }
    };
    if located.meets_early_snapshot {
        let was_read = |file: &&str| !is_script(file) || file.ends_with(".js");
        described.entries =
            early::entries(&manifest, &files.keys().map(String::as_str).filter(was_read).collect());
    }
    let is_es_module = |subpath: &&String| {
        installation.entry(subpath, Style::ImportTypes).and_then(|file| installation.declared_system(&file))
            == Some(ModuleSystem::EcmaScript)
    };
    described.es_modules =
        entry_points.keys().filter(is_es_module).map(|subpath| stem(subpath).to_owned()).collect();
    installed.roots = described.entries.iter().map(|(_, file)| format!("{}{file}", layout.root)).collect();
    installed.lacks_deep_paths =
        is_checkout && !installation.tree().assumed.is_empty() && subpaths(&manifest).is_none();
    note_imports(&package, &entry_points, &mut installed);
    described.flaws.extend(missing_files(&package, &entry_points, located));
    if let Some(commands) = commands(&manifest).filter(|_| !manifest.is_null()) {
        let working = commands.iter().filter(|(_, file)| installation.tree().has_file(file));
        installed.offers.insert(Offer::Command, working.map(|(name, _)| (*name).into()).collect());
    }
    if files.len() > 1 || !manifest.is_null() {
        follow_imports(&package, &entry_points, is_checkout, &installed, located, &mut described);
    }
    Ok(Description { installed: Some(installed), ..described })
}

fn flaw(kind: FlawKind, name: &str, cause: String, located: &Located) -> Flaw {
    let at = Location { file: format!("{}package.json", located.layout.root).into(), line: 1 };
    Flaw { name: name.into(), ..Flaw::new(kind, "", cause, Some(&at)) }
}

/// The files as they are, and the folder that the tsconfig compiles. A manifest below the top that is not JSON is left out.
fn tree(Located { layout, paths, manifests, .. }: &Located) -> (Tree, Option<String>) {
    let below = |path: &str| path.strip_prefix(&layout.root).map(str::to_owned);
    let mut tree = Tree { shipped: paths.iter().filter_map(|path| below(path)).collect(), ..Tree::default() };
    let mut source_folder = None;
    for (path, bytes) in manifests.iter() {
        let Some((path, mut text)) = below(path).zip(decode(bytes).ok().map(String::from)) else { continue };
        let parsed =
            json_strip_comments::strip(&mut text).ok().and_then(|()| serde_json::from_str(&text).ok());
        let Some(mut json @ Value::Object(_)) = parsed else { continue };
        if let Some(folder) = path.strip_suffix("package.json") {
            let system = match json["type"].as_str() {
                Some("module") => Some(ModuleSystem::EcmaScript),
                Some("commonjs") => Some(ModuleSystem::CommonJs),
                _ => None,
            };
            tree.systems.insert(folder.to_owned(), system);
        } else {
            // A base in another package is not at hand, and would make the resolver give up on the whole file.
            let is_at_hand = |base: &&str| {
                manifests.contains_key(&format!("{}{}.json", layout.root, base.trim_end_matches(".json")))
            };
            json["extends"] = paths_in(&json["extends"], false)
                .into_iter()
                .filter(is_at_hand)
                .map(|base| format!("./{base}"))
                .collect();
            let folder = json["compilerOptions"]["rootDir"].as_str().filter(|_| path == "tsconfig.json");
            source_folder = folder.map(|folder| folder.trim_matches(['.', '/']).to_owned()).or(source_folder);
        }
        tree.manifests.insert(path, json.to_string());
    }
    (tree, source_folder)
}

/// Pairs of a subpath and the file that gives its API.
fn api_roots(package: &Package, entry_points: &EntryPoints) -> Vec<(String, String)> {
    let mut roots = BTreeMap::new();
    for (subpath, file) in
        entry_points.iter().filter_map(|(subpath, entry)| Some((subpath, entry.declarations.first()?)))
    {
        roots.entry(stem(subpath).to_owned()).or_insert_with(|| file.clone());
    }
    // Where the manifest leads to no main file, the likeliest is read, so that this is one change and not one for each name.
    let indexes =
        package.files.keys().filter(|file| file.ends_with("/index.d.ts") || file.ends_with("/index.ts"));
    let guess = indexes.min_by_key(|file| (!file.starts_with("src/"), file.matches('/').count()));
    let guess = guess.filter(|_| roots.is_empty() && !package.manifest.is_null()).cloned();
    if let Some(file) = package.declared_main().or(guess) {
        roots.entry(String::new()).or_insert(file);
    }
    roots.into_iter().collect()
}

fn note_imports(package: &Package, entry_points: &EntryPoints, installed: &mut Installed) {
    let names = |file: &str| package.exported_names(file);
    for (subpath, entry) in entry_points {
        installed.imports.insert(subpath.into(), entry.ways);
        installed
            .exports
            .extend(entry.declarations.get(1).and_then(|second| Some((subpath.into(), names(second)?))));
    }
    let Some(keys) = subpaths(package.manifest) else {
        let main = entry_points.get("").and_then(|entry| entry.declarations.first());
        let build_folder = main.and_then(|main| main.split_once('/')).map(|(top, _)| top);
        let is_generated = package.files.values().any(|api| api.is_generated());
        for (path, file) in
            package.deep_paths().into_iter().filter(|(_, file)| main.is_none_or(|main| main != file))
        {
            let is_index = path != stem(file);
            // A generated SDK is imported by its folders, which its API covers.
            if (is_index || !is_generated) && !installed.imports.contains_key(path) {
                installed.imports.insert(path.into(), Ways::DEEP | Ways::REQUIRE | Ways::REQUIRE_TYPES);
                // Other files are nearly always internal, and change in every release.
                let is_offered = (is_index || !path.contains('/'))
                    && path.split('/').next() != build_folder
                    && !is_generated;
                installed
                    .exports
                    .extend(is_offered.then(|| names(file)).flatten().map(|names| (path.into(), names)));
            }
        }
        return;
    };
    for (key, _) in keys.into_iter().filter(|(key, _)| key.contains('*')) {
        let matched = entry_points.iter().filter(|(subpath, entry)| {
            entry.ways.contains(Ways::DEEP) && manifest::wildcard(key, subpath).is_some()
        });
        installed.imports.insert(
            key.into(),
            matched.map(|(_, entry)| entry.ways).collect::<Ways>() & (Ways::CODE | Ways::TYPES),
        );
    }
}

/// The files that the manifest names in vain.
fn missing_files(package: &Package, entry_points: &EntryPoints, located: &Located) -> Vec<Flaw> {
    let (manifest, tree) = (package.manifest, package.resolver.tree());
    let mut missing = BTreeMap::new();
    let fields = || manifest::MAIN_FIELDS.map(|field| ("", &manifest[field])).to_vec();
    for (key, target) in subpaths(manifest).unwrap_or_else(fields) {
        let Some(entry) = entry_points.get(key) else { continue };
        for path in
            paths_in(target, true).into_iter().filter(|path| !tree.has_file(path) && !path.ends_with('/'))
        {
            // Both tools try other endings for `main` and `types`, and TypeScript goes on to the next condition.
            let is_made_up_for = match is_declarations(path) {
                true => entry.ways.intersects(Ways::TYPES),
                false => {
                    manifest["exports"].is_null()
                        && (entry.ways.intersects(Ways::CODE) || manifest["main"] != *target)
                }
            };
            missing.extend((!is_made_up_for).then_some((path, "an entry point")));
        }
    }
    let commands = commands(manifest).into_iter().flatten();
    missing.extend(commands.filter(|(_, file)| !tree.has_file(file)).map(|(_, file)| (file, "a command")));
    let cause =
        |path: &str, what: &str| format!("package.json names {path} as {what}, and it is not in the package");
    let mut flaws: Vec<_> = missing
        .into_iter()
        .map(|(path, what)| flaw(FlawKind::MissingFile, path, cause(path, what), located))
        .collect();
    for path in install_files(manifest) {
        let is_unbuilt =
            !tree.assumed.is_empty() && path.split_once('/').is_some_and(|(top, _)| !tree.ships_folder(top));
        if package.resolver.within("", &format!("./{path}"), Style::Require).file().is_none() && !is_unbuilt {
            flaws.push(Flaw {
                blocks: vec![Name::default()],
                ..flaw(FlawKind::MissingFile, path, cause(path, "an install script"), located)
            });
        }
    }
    let scripts: BTreeSet<_> = entry_points.values().flat_map(|entry| &entry.scripts).collect();
    for file in scripts.into_iter().filter(|file| package.is_in_wrong_system(file)) {
        flaws.push(flaw(
            FlawKind::WrongFormat,
            file,
            format!("{file} is an entry point, and its text is in the other module system"),
            located,
        ));
    }
    if let Some(first) = tree.assumed.keys().next() {
        flaws.push(flaw(
            FlawKind::Unchecked,
            "package",
            format!("its build output, such as {first}, which is not there to be read"),
            located,
        ));
    }
    flaws
}

fn follow_imports(
    package: &Package,
    entry_points: &EntryPoints,
    is_checkout: bool,
    installed: &Installed,
    located: &Located,
    described: &mut Description,
) {
    let files = package.files;
    let start = |import: &str, file: &str, is_promised| {
        Some(Start { import: import.into(), file: files.get_key_value(file)?.0, is_promised })
    };
    let mut starts = Vec::new();
    for (subpath, entry) in entry_points {
        starts.extend(
            entry.scripts.iter().filter_map(|file| start(subpath, file, !entry.ways.contains(Ways::DEEP))),
        );
        // A compiler that skips the checking of libraries passes over what declarations lack.
        starts.extend(entry.declarations.iter().filter_map(|file| start(subpath, file, false)));
    }
    starts.extend(described.entries.iter().filter_map(|(subpath, file)| start(subpath, file, false)));
    starts.extend(
        commands(package.manifest).into_iter().flatten().filter_map(|(_, file)| start("", file, true)),
    );

    let dependencies = described
        .package
        .dependencies
        .iter()
        .flat_map(BTreeMap::keys)
        .chain(&installed.optional)
        .map(String::as_str);
    let ambient = files
        .values()
        .filter(|api| api.is_script)
        .flat_map(|api| &api.augmentations)
        .map(|(name, _)| name.as_str());
    let declared = (!package.manifest.is_null()).then(|| dependencies.chain(ambient).collect());
    let has_sources = files.keys().any(|file| is_source(file));
    let imports = Imports { package, declared, is_checkout, has_sources, steps: Default::default() };
    let found =
        loading::check(files, &located.layout.root, &starts, |from, import| vec![imports.step(from, import)]);

    described.flaws.extend(found.flaws);
    described.gaps = found.gaps;
    // The first release read every file, and knew a package's own modules only by the names of its entry points.
    if located.meets_early_snapshot {
        return;
    }
    let mut own_modules = BTreeMap::new();
    for &file in found.reached.iter().filter(|file| is_declarations(file) || is_source(file)) {
        let bare = files[file].linkage.imports.iter().filter(|import| !import.specifier.starts_with('.'));
        own_modules.extend(bare.filter_map(|import| {
            Some((import.specifier.clone(), imports.step(file, import).file()?.to_owned()))
        }));
    }
    described.own_modules = own_modules.into_iter().collect();
    described.reached = (!described.entries.is_empty())
        .then(|| found.reached.iter().map(|file| (*file).to_owned()).collect());
}
