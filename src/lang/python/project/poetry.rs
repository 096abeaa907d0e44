//! Takes `[tool.poetry]`, and gives its metadata, with ranges as PEP 440 writes them, and the files of the wheel.

use std::cmp::Ordering;
use std::str::FromStr;
use std::sync::LazyLock;

use pep440_rs::Version;
use regex::Regex;
use serde_json::Value;

use super::patterns::Patterns;
use super::stated::{CONSOLE, EntryPoint, Extras, Stated};
use super::tree::{Contents, Tree, joined};
use super::values::{entry_points, items, pairs, strings, text};
use crate::lang::layout::split;
use crate::lang::python::requirements::{hull, normalised};

pub(super) fn read(tree: &Tree, tool: &Value, module: &str) -> Stated {
    let (mut required, mut optional) = (Vec::new(), Vec::new());
    for (name, choices) in pairs(&tool["dependencies"]).filter(|(name, _)| *name != "python") {
        for choice in items(choices) {
            let range = choice.as_str().or(choice["version"].as_str()).map(specifiers).unwrap_or_default();
            let list = if choice["optional"] == true { &mut optional } else { &mut required };
            list.push(format!("{name}[{}]{range}", strings(&choice["extras"]).join(",")));
        }
    }
    let mut entry_points = entry_points(pairs(&tool["plugins"]));
    let mut scripts = Vec::new();
    for (name, script) in pairs(&tool["scripts"]) {
        let target = [script, &script["reference"], &script["callable"]].into_iter().find_map(Value::as_str);
        match target {
            Some(file) if script["type"] == "file" => scripts.push(split(file).1.to_owned()),
            target => entry_points.extend(target.map(|target| EntryPoint::new(CONSOLE, name, target))),
        }
    }
    let built =
        Stated { scripts: Some(scripts), contents: contents(tree, tool, module), ..Stated::default() };
    let names = pairs(&tool["extras"]).map(|(name, _)| normalised(name)).collect();
    Stated {
        manifest: tool.get("name").map(|_| tree.whole("pyproject.toml")),
        name: text(&tool["name"]),
        version: text(&tool["version"]),
        python: Some(tool["dependencies"]["python"].as_str().map(specifiers).unwrap_or_default()),
        required: Some(required),
        extras: Some(Extras { names, required: optional }),
        entry_points: Some(entry_points),
        ..built
    }
}

fn contents(tree: &Tree, tool: &Value, module: &str) -> Option<Contents> {
    let is_for_wheel = |item: &Value| strings(&item["format"]).contains(&"wheel");
    let matching = |pattern: &Value, from: &str, to: &str| {
        let patterns = Patterns::anchored(strings(pattern));
        let files = tree.within(from).into_iter().filter(|(_, rest)| patterns.covers(rest));
        files.map(|(path, rest)| (joined(to, rest), path.to_owned())).collect::<Contents>()
    };
    let packages =
        items(&tool["packages"]).iter().filter(|item| item["format"].is_null() || is_for_wheel(item));
    let mut contents = Contents::new();
    for package in packages.clone() {
        let [from, to] = ["from", "to"].map(|key| package[key].as_str().unwrap_or_default());
        contents.extend(matching(&package["include"], from, to));
    }
    if packages.count() == 0 {
        contents = tree.usual_module(module).filter(|_| !module.is_empty())?;
    }
    let excluded = Patterns::anchored(strings(&tool["exclude"]));
    contents.retain(|_, path| !excluded.covers(path));
    let included = items(&tool["include"]).iter().filter(|item| is_for_wheel(item));
    contents.extend(included.flat_map(|item| matching(&item["path"], "", "")));
    Some(contents)
}

/// `^1.2` is `>=1.2,<2.0`, `~1.2` is `>=1.2,<1.3`, and `1.2` is `==1.2`. Alternatives give the range that spans them.
fn specifiers(range: &str) -> String {
    static BOUND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([\^~<>=!]*)\s*v?(\d[\w.*+!-]*)").expect("the pattern is valid"));
    let alternative = |text: &str| {
        let bounds = BOUND.captures_iter(text).map(|found| bound(&found[1], &found[2]));
        bounds.collect::<Vec<_>>().join(",")
    };
    let alternatives: Vec<_> =
        range.split('|').filter(|part| !part.trim().is_empty()).map(alternative).collect();
    if let [only] = &alternatives[..] { only.clone() } else { hull(&alternatives) }
}

fn bound(operator: &str, version: &str) -> String {
    let release = Version::from_str(version).map(|version| version.release().to_vec()).unwrap_or_default();
    let last = release.len().saturating_sub(1);
    let raised = match operator {
        "^" => release.iter().position(|&number| number != 0).unwrap_or(last),
        "~" => last.min(1),
        "" | "=" => return format!("=={version}"),
        _ => return format!("{operator}{version}"),
    };
    let limit = release.iter().enumerate().map(|(at, &number)| match at.cmp(&raised) {
        Ordering::Less => number.to_string(),
        Ordering::Equal => number.saturating_add(1).to_string(),
        Ordering::Greater => "0".to_owned(),
    });
    match release.is_empty() {
        true => format!("=={version}"),
        false => format!(">={version},<{}", limit.collect::<Vec<_>>().join(".")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_those_of_poetrys_documentation() {
        let cases = [
            ("^1.2.3", ">=1.2.3,<2.0.0"),
            ("^0.2.3", ">=0.2.3,<0.3.0"),
            ("^0.0.3", ">=0.0.3,<0.0.4"),
            ("^0.0", ">=0.0,<0.1"),
            ("^0", ">=0,<1"),
            ("~1.2.3", ">=1.2.3,<1.3.0"),
            ("~1", ">=1,<2"),
            ("~=1.2", "~=1.2"),
            ("1.2.*", "==1.2.*"),
            ("*", ""),
            (">= 1.2 < 1.5", ">=1.2,<1.5"),
            ("~2.7 || ^3.5", ">=2.7,<4.0"),
            ("^1 || >=3", ">=1"),
        ];
        for (range, expected) in cases {
            assert_eq!(specifiers(range), expected, "{range}");
        }
    }
}
