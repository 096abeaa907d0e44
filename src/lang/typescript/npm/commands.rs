//! Takes a package's manifest, and gives the files that npm runs or links when it installs the package.

use serde_json::Value;

const INSTALL_SCRIPTS: [&str; 3] = ["preinstall", "install", "postinstall"];

/// Each command with its file. `None` where a folder of commands stands in for the list.
pub(super) fn commands(manifest: &Value) -> Option<Vec<(&str, &str)>> {
    let pairs = match &manifest["bin"] {
        Value::String(file) => vec![(manifest["name"].as_str().unwrap_or_default(), file.as_str())],
        Value::Object(files) => {
            files.iter().filter_map(|(name, file)| Some((name.as_str(), file.as_str()?))).collect()
        }
        _ if manifest["directories"]["bin"].is_string() => return None,
        _ => Vec::new(),
    };
    Some(
        pairs
            .into_iter()
            .map(|(name, file)| (name.rsplit('/').next().unwrap_or(name), file.trim_start_matches("./")))
            .collect(),
    )
}

/// The files that install scripts give to `node`, where the install fails with them.
pub(super) fn install_files(manifest: &Value) -> Vec<&str> {
    let scripts = INSTALL_SCRIPTS.iter().filter_map(|name| manifest["scripts"][name].as_str());
    let commands =
        scripts.filter(|script| !script.contains(['|', ';'])).flat_map(|script| script.split("&&"));
    let file = |command| {
        let mut words = str::split_whitespace(command);
        words.next().filter(|program| *program == "node").and(words.next())
    };
    let is_plain = |file: &&str| !file.starts_with('-') && !file.contains(['$', '%', '"', '\'']);
    commands.filter_map(file).filter(is_plain).map(|file| file.trim_start_matches("./")).collect()
}
