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

fn diff(name: &str, versions: &[String; 2], setting: &str) -> Command {
    let mut diff = sdkdrift(&versions.clone().map(|version| format!("npm:{name}@{version}").into()));
    diff.arg(setting);
    diff
}

/// The two versions of each package that can be compared, from the lists of the accuracy benchmark.
fn bumps(setting: &str) -> Outcome<BTreeMap<String, [String; 2]>> {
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
                let versions = [old, new].map(str::to_owned);
                if diff(name, &versions, setting).output()?.status.success() {
                    found.insert(name.to_owned(), versions);
                }
            }
        }
    }
    Ok(found)
}

pub fn row(folder: &Path) -> Outcome<[String; 5]> {
    // Each diff would otherwise ask npm for its registry, which the review does once.
    let registry =
        String::from_utf8(Command::new("npm").args(["config", "get", "registry"]).output()?.stdout)?;
    let setting = format!("--registry={}", registry.trim());
    let (bumps, top) = (bumps(&setting)?, folder.join("update"));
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
    Cost::of(review.arg(&setting), folder)?;
    let diffs = || {
        bumps
            .iter()
            .map(|(name, versions)| Ok(Cost::of(&mut diff(name, versions, &setting), folder)?.cpu))
            .sum()
    };
    let title =
        format!("impact --base, {} bumps and {} files, against the diffs", bumps.len(), bumps.len() * FILES);
    crate::wire::row(&title, 1.5, review, diffs, folder)
}
