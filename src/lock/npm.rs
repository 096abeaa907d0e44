//! Reads the lock files that list where in `node_modules` each package goes: npm's and Bun's.

use std::collections::BTreeMap;

use serde_json::Value;

use super::locked::{Locked, folder, is_version, name_and_rest};

const INSTALLED: &str = "node_modules/";
const NEEDS: [&str; 4] = ["dependencies", "optionalDependencies", "peerDependencies", "requires"];

/// By the path at which each is installed. Their needs have no versions yet.
type Tree = BTreeMap<String, Locked>;

fn package(published_as: Option<&str>, version: &str, lists: &Value) -> Locked {
    let needs = NEEDS.iter().filter_map(|key| lists[key].as_object()).flat_map(|all| all.keys());
    Locked {
        published_as: published_as.filter(|_| is_version(version)).map(str::to_owned),
        version: version.to_owned(),
        needs: needs.map(|name| (name.clone(), None)).collect(),
        ..Locked::default()
    }
}

/// Finds each dependency as Node does, in the nearest `node_modules` that has it.
fn resolved(tree: &Tree) -> Vec<Locked> {
    let locked = |(path, package): (&String, &Locked)| {
        let (holder, name) = path.rsplit_once(INSTALLED)?;
        let nearest = |needed: &str| {
            let own = format!("{path}/");
            let mut folders = own.rmatch_indices('/').map(|(slash, _)| &own[..=slash]).chain([""]);
            folders
                .find_map(|folder| tree.get(&format!("{folder}{INSTALLED}{needed}")))
                .map(|it| it.version.clone())
        };
        Some(Locked {
            name: name.to_owned(),
            seen_from: Vec::from_iter((!holder.contains(INSTALLED)).then(|| folder(holder))),
            needs: package.needs.iter().map(|(needed, _)| (needed.clone(), nearest(needed))).collect(),
            ..package.clone()
        })
    };
    tree.iter().filter_map(locked).collect()
}

pub(super) fn read(text: &str) -> Result<Vec<Locked>, String> {
    let lock: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let mut entries: Vec<_> =
        lock["packages"].as_object().into_iter().flatten().map(|(path, it)| (path.clone(), it)).collect();
    // The first format nests them.
    let mut holders = Vec::from_iter(entries.is_empty().then_some((String::new(), &lock)));
    while let Some((above, holder)) = holders.pop() {
        for (name, entry) in holder["dependencies"].as_object().into_iter().flatten() {
            entries.push((format!("{above}{INSTALLED}{name}"), entry));
            holders.push((format!("{above}{INSTALLED}{name}/"), entry));
        }
    }
    let placed = |(path, entry): (String, &Value)| {
        let own = entry["name"].as_str().or(Some(path.rsplit_once(INSTALLED)?.1))?;
        let version = entry["version"].as_str().filter(|_| entry["link"] != true)?;
        let (name, version) = version.strip_prefix("npm:").and_then(name_and_rest).unwrap_or((own, version));
        let package = match entry["resolved"]
            .as_str()
            .filter(|it| it.starts_with("git") || it.starts_with("file:"))
        {
            Some(origin) => package(None, &format!("{version}+{}", origin.rsplit(['#', '/']).next()?), entry),
            None => package(Some(name), version, entry),
        };
        Some((path, package))
    };
    Ok(resolved(&entries.into_iter().filter_map(placed).collect()))
}

pub(super) fn read_bun(text: &str) -> Result<Vec<Locked>, String> {
    let mut text = text.to_owned();
    json_strip_comments::strip(&mut text).map_err(|error| error.to_string())?;
    let lock: Value = serde_json::from_str(&text).map_err(|error| error.to_string())?;
    let members = lock["workspaces"].as_object().into_iter().flatten();
    let members: BTreeMap<_, _> =
        members.filter_map(|(path, it)| Some((it["name"].as_str()?, folder(path)))).collect();
    // A key lists the packages that hold this one, and then itself.
    let path = |key: &str| {
        let (mut names, mut steps) = (Vec::new(), key.split('/'));
        while let Some(step) = steps.next() {
            names.push(if step.starts_with('@') {
                format!("{step}/{}", steps.next()?)
            } else {
                step.to_owned()
            });
        }
        let member = members.get(names.first()?.as_str()).filter(|_| names.len() > 1);
        let below: Vec<_> =
            names[usize::from(member.is_some())..].iter().map(|name| format!("{INSTALLED}{name}")).collect();
        Some(member.cloned().unwrap_or_default() + &below.join("/"))
    };
    let placed = |(key, entry): (&String, &Value)| {
        let (name, version) =
            name_and_rest(entry[0].as_str()?).filter(|(_, it)| !it.starts_with("workspace:"))?;
        let lists = entry.as_array()?.iter().find(|part| part.is_object()).unwrap_or(&Value::Null);
        Some((path(key)?, package(Some(name), version, lists)))
    };
    Ok(resolved(&lock["packages"].as_object().into_iter().flatten().filter_map(placed).collect()))
}
