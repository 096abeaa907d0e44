//! Takes a folder of a program, and gives the `paths` and `baseUrl` of its tsconfig, and what its manifest asks for.
//!
//! A program is read without its dependencies, so a config that it extends from a package is left out.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::lang::program::Alias;
use crate::source::decode;

/// Configs may extend each other in a circle.
const MOST_CONFIGS: usize = 16;

pub(super) fn aliases_in(folder: &Path) -> Option<Vec<Alias>> {
    let main = ["tsconfig.json", "jsconfig.json"].iter().find_map(|name| read(&folder.join(name)))?;
    // A config may have no files of its own, and only list others.
    let references = main.1["references"].as_array().into_iter().flatten();
    let others: Vec<_> = references.filter_map(|other| read(&folder.join(other["path"].as_str()?))).collect();
    Some([main].into_iter().chain(others).flat_map(aliases).collect())
}

/// Where a package is listed twice, the range that is installed comes last.
pub(super) fn requirements(folder: &Path) -> Vec<(String, String)> {
    let Some((_, manifest)) = read(&folder.join("package.json")) else { return Vec::new() };
    let lists = ["peerDependencies", "devDependencies", "dependencies"]
        .into_iter()
        .filter_map(|key| manifest[key].as_object());
    lists.flatten().filter_map(|(name, range)| Some((name.clone(), range.as_str()?.to_owned()))).collect()
}

/// Its folder and its contents.
type Config = (PathBuf, Value);

fn read(path: &Path) -> Option<Config> {
    let mut text = decode(&std::fs::read(path).ok()?).ok()?.into_owned();
    json_strip_comments::strip(&mut text).ok()?;
    Some((path.parent()?.to_owned(), serde_json::from_str(&text).ok()?))
}

fn aliases(config: Config) -> Vec<Alias> {
    let (mut chain, mut pending) = (Vec::new(), vec![config]);
    while let Some((folder, json)) = pending.pop().filter(|_| chain.len() < MOST_CONFIGS) {
        let bases = json["extends"].as_array().map_or(std::slice::from_ref(&json["extends"]), Vec::as_slice);
        let file = |base: &str| folder.join(format!("{}.json", base.trim_end_matches(".json")));
        pending.extend(bases.iter().filter_map(|base| read(&file(base.as_str()?))));
        chain.push((folder, json));
    }
    let option =
        |name| chain.iter().find_map(|(folder, json)| Some((folder, json["compilerOptions"].get(name)?)));
    let base = option("baseUrl").and_then(|(folder, base)| Some(folder.join(base.as_str()?)));
    let mut found = Vec::new();
    if let Some((folder, Value::Object(paths))) = option("paths") {
        for (pattern, targets) in paths {
            let targets = targets.as_array().into_iter().flatten().filter_map(Value::as_str);
            let from = base.as_ref().unwrap_or(folder);
            found.extend(targets.map(|target| Alias { pattern: pattern.clone(), target: from.join(target) }));
        }
    }
    found.sort_by_key(|alias| std::cmp::Reverse(alias.pattern.find('*').unwrap_or(usize::MAX)));
    found.extend(base.map(|base| Alias { pattern: "*".to_owned(), target: base.join("*") }));
    found
}
