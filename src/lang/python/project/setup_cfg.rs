//! Takes the text of `setup.cfg`, and gives the arguments of `setup()` that it stands for.
//!
//! The directives `attr:`, `file:` and `find:` become the tables that pyproject.toml has for them.

use ini::{Ini, ParseOption};
use serde_json::{Map, Value, json};

use super::values::lines;

/// The error says where the file is malformed.
pub(super) fn arguments(text: &str) -> Result<Map<String, Value>, String> {
    // Python allows a comment between the lines of a value, where this parser would end the value.
    let is_comment = |line: &str| line.trim_start().starts_with(['#', ';']);
    let text: String =
        text.lines().flat_map(|line| [if is_comment(line) { "" } else { line }, "\n"]).collect();
    let options = ParseOption {
        enabled_quote: false,
        enabled_escape: false,
        enabled_indented_mutiline_value: true,
        ..ParseOption::default()
    };
    let file = Ini::load_from_str_opt(&text, options).map_err(|error| error.to_string())?;
    let section =
        |name: &'static str| file.section(Some(name)).into_iter().flat_map(|section| section.iter());
    let table = |name, value: fn(&str) -> Value| {
        section(name).map(|(key, text)| (key, value(text))).collect::<Value>()
    };

    let mut arguments = Map::new();
    for (key, text) in section("metadata").chain(section("options")) {
        let (key, text) = (key.to_lowercase().replace('-', "_"), text.trim());
        let value = match key.as_str() {
            "packages" if matches!(text, "find:" | "find_namespace:") => {
                let mut find = table("options.packages.find", list);
                find["namespaces"] = Value::from(text != "find:");
                json!({ "find": find })
            }
            "packages" | "namespace_packages" | "py_modules" | "scripts" => list(text),
            "package_dir" => {
                let pairs = text.split([',', '\n']).filter_map(|pair| pair.split_once('='));
                pairs.map(|(name, folder)| (name.trim(), folder.trim())).collect()
            }
            "include_package_data" => Value::from(matches!(&*text.to_lowercase(), "1" | "true" | "yes")),
            _ => directive(text),
        };
        arguments.insert(key, value);
    }
    let tables = [
        ("extras_require", "options.extras_require", directive as fn(&str) -> Value),
        ("entry_points", "options.entry_points", directive),
        ("package_data", "options.package_data", list),
    ];
    for (key, name, value) in tables.into_iter().filter(|(_, name, _)| file.section(Some(*name)).is_some()) {
        arguments.insert(key.to_owned(), table(name, value));
    }
    Ok(arguments)
}

fn list(text: &str) -> Value {
    lines(&text.replace(',', "\n")).collect()
}

fn directive(text: &str) -> Value {
    match text.trim().split_once(':') {
        Some(("attr", name)) => json!({ "attr": name }),
        Some(("file", paths)) => json!({ "file": list(paths) }),
        // It takes in another option's value, which is not followed.
        _ if text.contains("%(") => Value::Null,
        _ => Value::from(text.trim()),
    }
}
