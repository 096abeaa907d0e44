//! Reads the lock files of Python: those in TOML, and lists of pinned requirements.

use std::str::FromStr;

use pep440_rs::Operator;
use pep508_rs::{PackageName, Requirement, VersionOrUrl};
use serde_json::Value;

use super::locked::{Locked, stated};
use crate::source::parse_requirement;

fn normalised(name: &str) -> String {
    PackageName::from_str(name).map_or_else(|_| name.to_owned(), |name| name.to_string())
}

/// All that is installed is there for all code.
fn installed(name: &str, version: String, is_from_index: bool) -> Locked {
    let name = normalised(name);
    Locked {
        published_as: is_from_index.then(|| name.clone()),
        name,
        version,
        seen_from: vec![String::new()],
        needs: Vec::new(),
    }
}

/// The names in a list or a table of dependencies, in any of the forms that the tools write.
fn names(dependencies: &Value) -> Vec<String> {
    let name = |each: &Value| {
        let text = each["name"].as_str().or(each.as_str())?;
        text.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next().map(normalised)
    };
    match dependencies {
        Value::Array(list) => list.iter().filter_map(name).collect(),
        Value::Object(table) => table.keys().map(|name| normalised(name)).collect(),
        _ => Vec::new(),
    }
}

/// uv.lock, poetry.lock, pdm.lock and pylock.toml differ in their keys, but no key has two meanings.
pub(super) fn read_toml(text: &str) -> Result<Vec<Locked>, String> {
    let lock: Value = toml::from_str(text).map_err(|error| error.message().to_owned())?;
    stated(&lock)?;
    let packages = ["package", "packages"].iter().filter_map(|key| lock[key].as_array()).flatten();
    let locked = |package: &Value| {
        let source = &package["source"];
        let has = |keys: &[&str]| {
            keys.iter().any(|key| !source[key].is_null() || !package[key].is_null() || source["type"] == *key)
        };
        let mut version = package["version"].as_str().unwrap_or_default().to_owned();
        if has(&["editable", "virtual", "directory"]) {
            return None;
        }
        let is_from_index = !has(&["git", "vcs", "url", "path", "file", "archive"]);
        let marks =
            [&source["git"], &source["url"], &source["resolved_reference"], &package["vcs"]["commit-id"]];
        let mark = marks.iter().rev().find_map(|mark| mark.as_str()?.rsplit(['#', '/']).next());
        version.extend(mark.filter(|_| !is_from_index).map(|mark| format!("+{mark}")));
        let extras = package["optional-dependencies"].as_object().into_iter().flat_map(|all| all.values());
        let needs =
            [&package["dependencies"]].into_iter().chain(extras).flat_map(names).map(|name| (name, None));
        Some(Locked {
            needs: needs.collect(),
            ..installed(package["name"].as_str()?, version, is_from_index)
        })
    };
    Ok(packages.filter_map(locked).collect())
}

/// Only what is pinned to one version counts. The comments that pip-compile and uv write say what needs it.
pub(super) fn read_requirements(text: &str) -> Vec<Locked> {
    let (mut found, mut users, mut is_in_via) = (Vec::<Locked>::new(), Vec::new(), false);
    for line in text.replace("\\\n", " ").lines() {
        let (code, comment) = line.split_once('#').unwrap_or((line, ""));
        let code = code.split(" --").next().unwrap_or_default().split(';').next().unwrap_or_default().trim();
        if let Some(Requirement { name, version_or_url: Some(VersionOrUrl::VersionSpecifier(range)), .. }) =
            parse_requirement(code)
            && let [pin] = &range[..]
            && matches!(pin.operator(), Operator::Equal | Operator::ExactEqual)
        {
            found.push(installed(name.as_ref(), pin.version().to_string(), true));
        }
        let via = comment.trim().strip_prefix("via");
        is_in_via = via.is_some() || (is_in_via && code.is_empty() && !comment.is_empty());
        if let Some(needed) = found.last().filter(|_| is_in_via) {
            let names = via.unwrap_or(comment).split(',').map(|user| normalised(user.trim()));
            users.extend(names.map(|user| (user, needed.name.clone())));
        }
    }
    users.sort();
    for package in &mut found {
        let own = users[users.partition_point(|(user, _)| *user < package.name)..].iter();
        package
            .needs
            .extend(own.take_while(|(user, _)| *user == package.name).map(|(_, name)| (name.clone(), None)));
    }
    found
}
