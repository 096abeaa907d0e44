//! Takes an npm package that is compared with an early snapshot, and gives the files at which the first release entered it.
//!
//! Stored snapshots depend on each choice here, also on those that TypeScript makes otherwise. So this never changes.

use std::collections::{BTreeMap, BTreeSet};

use nodejs_semver::{Range, Version};
use serde_json::Value;

/// The compiler for which `typesVersions` and `types@` conditions are read.
const COMPILER: &str = "5.9.0";
/// In the order of preference.
const CONDITIONS: [&str; 6] = ["types", "import", "default", "node", "module", "require"];
/// Each ending that a manifest may name, with those of the files that declare it.
const ENDINGS: [(&str, &[&str]); 7] = [
    (".d.ts", &[".d.ts", ".ts", ".tsx"]),
    (".d.mts", &[".d.mts", ".mts", ".ts"]),
    (".d.cts", &[".d.cts", ".cts", ".ts"]),
    (".js", &[".d.ts", ".ts", ".tsx"]),
    (".mjs", &[".d.mts", ".mts", ".d.ts", ".ts"]),
    (".cjs", &[".d.cts", ".cts", ".d.ts", ".ts"]),
    ("", &["", ".d.ts", ".ts", "/index.d.ts", "/index.ts"]),
];

type Files<'a> = BTreeSet<&'a str>;

/// Pairs of a subpath and a file.
pub(super) fn entries(manifest: &Value, files: &Files) -> Vec<(String, String)> {
    // It went through the keys by the alphabet.
    let mut manifest = manifest.clone();
    manifest.sort_all_objects();
    let redirects =
        manifest["typesVersions"].as_object().into_iter().flatten().find(|(range, _)| suits_compiler(range));
    let redirects: Vec<_> = (redirects.and_then(|(_, paths)| paths.as_object()).into_iter().flatten())
        .filter_map(|(from, to)| Some((from.trim_start_matches("./"), to.get(0)?.as_str()?)))
        .collect();
    let named = ["types", "typings", "main"].iter().filter_map(|key| manifest[key].as_str()).chain(["index"]);
    let main = named.map(|path| path.trim_start_matches("./")).find_map(|path| {
        let redirected = redirects.iter().find_map(|(from, to)| Some(to.replace('*', star_in(from, path)?)));
        redirected.and_then(|path| declaration(&path, files)).or_else(|| declaration(path, files))
    });
    let mut entries = BTreeMap::new();
    match &manifest["exports"] {
        Value::Object(subpaths) if subpaths.keys().any(|key| key.starts_with('.')) => {
            subpaths
                .iter()
                .for_each(|(subpath, target)| add(subpath, &targets(target), main, files, &mut entries));
            let closed: Vec<_> = subpaths
                .iter()
                .filter(|(_, target)| target.is_null())
                .map(|(key, _)| key.trim_start_matches("./"))
                .collect();
            entries.retain(|subpath, _| !closed.iter().any(|pattern| star_in(pattern, subpath).is_some()));
        }
        Value::Null => {
            for (subpath, target) in
                redirects.iter().filter(|(from, _)| *from != "*" && !from.ends_with(".ts"))
            {
                add(subpath, &[target], main, files, &mut entries);
            }
        }
        only => add(".", &targets(only), main, files, &mut entries),
    }
    let indexes =
        files.iter().copied().filter(|file| file.ends_with("/index.d.ts") || file.ends_with("/index.ts"));
    let guess = indexes
        .min_by_key(|file| (!file.starts_with("src/"), file.matches('/').count()))
        .filter(|_| entries.is_empty() && !manifest.is_null());
    if let Some(file) = main.or(guess) {
        entries.entry(String::new()).or_insert(file);
    }
    entries.into_iter().map(|(subpath, file)| (subpath, file.to_owned())).collect()
}

fn suits_compiler(range: &str) -> bool {
    Range::parse(range)
        .ok()
        .zip(Version::parse(COMPILER).ok())
        .is_some_and(|(range, version)| range.satisfies(&version))
}

/// What the star of a pattern stands for in a path that matches it. A pattern may have none.
fn star_in<'a>(pattern: &str, path: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((before, after)) => path.strip_prefix(before)?.strip_suffix(after),
        None => (pattern == path).then_some(""),
    }
}

/// The paths under the conditions that a compiler for Node would meet.
fn targets(target: &Value) -> Vec<&str> {
    match target {
        Value::String(path) => vec![path],
        Value::Array(fallbacks) => fallbacks.iter().flat_map(targets).collect(),
        Value::Object(conditions) => {
            let versioned =
                conditions.iter().filter(|(key, _)| key.strip_prefix("types@").is_some_and(suits_compiler));
            versioned
                .map(|(_, target)| target)
                .chain(CONDITIONS.iter().filter_map(|key| conditions.get(*key)))
                .flat_map(targets)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The files that may declare a path. In a checkout that was not built, they are under `src/`.
fn candidates(path: &str, files: &Files) -> Vec<String> {
    let path = path.trim_start_matches("./").trim_end_matches('/');
    let (stem, endings) = ENDINGS
        .iter()
        .find_map(|(ending, others)| Some((path.strip_suffix(ending)?, *others)))
        .unwrap_or((path, &[]));
    let is_built = path
        .split_inclusive('/')
        .next()
        .is_some_and(|top| files.range(top..).next().is_some_and(|file| file.starts_with(top)));
    let unbuilt =
        stem.match_indices('/').filter(|_| !is_built).map(|(slash, _)| format!("src{}", &stem[slash..]));
    let stems = [stem.to_owned()].into_iter().chain(unbuilt);
    stems.flat_map(|stem| endings.iter().map(move |ending| format!("{stem}{ending}"))).collect()
}

fn declaration<'a>(path: &str, files: &Files<'a>) -> Option<&'a str> {
    candidates(path, files)
        .iter()
        .find_map(|candidate| files.get(candidate.as_str()).copied())
        .filter(|file| !file.ends_with(".js"))
}

fn add<'a>(
    subpath: &str,
    targets: &[&str],
    main: Option<&'a str>,
    files: &Files<'a>,
    entries: &mut BTreeMap<String, &'a str>,
) {
    let subpath = subpath.trim_start_matches('.').trim_start_matches('/');
    let subpath =
        [".js", ".mjs", ".cjs"].iter().find_map(|ending| subpath.strip_suffix(ending)).unwrap_or(subpath);
    let mut found: Vec<(String, &str)> = Vec::new();
    for target in targets {
        if !subpath.contains('*') {
            found.extend(declaration(target, files).map(|file| (subpath.to_owned(), file)));
            continue;
        }
        let matches = |pattern: &String| -> Vec<_> {
            let declarations = files.iter().filter(|file| !file.ends_with(".js"));
            let stars = declarations.filter_map(|file| {
                Some((star_in(pattern, file).filter(|star| !star.ends_with(".d"))?, *file))
            });
            stars.map(|(star, file)| (subpath.replace('*', star), file)).collect()
        };
        let patterns = candidates(target, files).into_iter().filter(|pattern| !pattern.ends_with('*'));
        found.extend(
            patterns.map(|pattern| matches(&pattern)).find(|found| !found.is_empty()).unwrap_or_default(),
        );
    }
    // One flavour for all subpaths, so that they share their types.
    found.sort_by_key(|(_, file)| (Some(*file) != main, !file.ends_with(".d.ts")));
    for (subpath, file) in found {
        entries.entry(subpath).or_insert(file);
    }
}
