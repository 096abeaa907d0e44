//! Measures the review of a lock file with many bumps against the diffs of those bumps.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Map, Value, json};

use crate::measure::Cost;
use crate::{Outcome, sdkdrift, workspace::git};

const BUMPS: usize = 60;
/// For each package. Each also imports the one before it.
const FILES: usize = 10;
const LISTS: [&str; 2] = ["typescript.txt", "typescript-earlier.txt"];

/// The two versions of each package, from the lists of the accuracy benchmark.
fn bumps() -> Outcome<BTreeMap<String, [String; 2]>> {
    let mut found = BTreeMap::new();
    for list in LISTS {
        let text = fs::read_to_string(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checkers/accuracy").join(list),
        )?;
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let releases: Vec<_> =
                line.split_whitespace().filter_map(|it| it.strip_prefix("npm:")?.rsplit_once('@')).collect();
            if let [(name, old), (_, new)] = releases[..]
                && found.len() < BUMPS
            {
                found.insert(name.to_owned(), [old, new].map(str::to_owned));
            }
        }
    }
    Ok(found)
}

pub fn row(folder: &Path) -> Outcome<[String; 5]> {
    let (bumps, top) = (bumps()?, folder.join("update"));
    _ = fs::remove_dir_all(&top);
    fs::create_dir_all(&top)?;
    for (number, name) in bumps.keys().flat_map(|name| [name; FILES]).enumerate() {
        let module = name.strip_prefix("@types/").unwrap_or(name);
        let uses: String = (0..50)
            .map(|each| format!("export const use{each} = (key: string) => [all, key, {each}];\n"))
            .collect();
        let neighbour =
            if number % FILES == 0 { String::new() } else { format!("import './{}';\n", number - 1) };
        fs::write(
            top.join(format!("{number}.ts")),
            format!("import * as all from '{module}';\n{neighbour}{uses}"),
        )?;
    }
    let lock = |side: usize| {
        let packages = bumps
            .iter()
            .map(|(name, versions)| (format!("node_modules/{name}"), json!({"version": versions[side]})));
        fs::write(
            top.join("package-lock.json"),
            json!({"packages": packages.collect::<Map<String, Value>>()}).to_string(),
        )
    };
    lock(0)?;
    ["init -q", "add .", "commit -qm before"]
        .iter()
        .try_for_each(|step| git(&top, &step.split(' ').collect::<Vec<_>>()))?;
    lock(1)?;
    let mut review = Command::new(env!("CARGO_BIN_EXE_sdkdrift"));
    review.args(["impact", "--base=HEAD", "--allow-gaps", "--format=json"]).current_dir(&top);
    // Each diff would otherwise ask npm for its registry, which the review does once.
    let registry =
        String::from_utf8(Command::new("npm").args(["config", "get", "registry"]).output()?.stdout)?;
    let setting = format!("--registry={}", registry.trim());
    Cost::of(review.arg(&setting), folder)?;
    let diff = |(name, versions): (&String, &[String; 2])| {
        Ok(Cost::of(
            sdkdrift(&versions.clone().map(|it| format!("npm:{name}@{it}").into())).arg(&setting),
            folder,
        )?
        .cpu)
    };
    let title =
        format!("impact --base, {} bumps and {} files, against the diffs", bumps.len(), bumps.len() * FILES);
    crate::wire::row(&title, 1.5, review, || bumps.iter().map(diff).sum(), folder)
}
