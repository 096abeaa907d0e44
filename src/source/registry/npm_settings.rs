//! Finds npm's registries, credentials, certificates and proxy: from the flag, then variables, then
//! the `.npmrc` of the project, the user and the installation, and last by asking npm for its default.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use globset::GlobBuilder;
use ini::ParseOption;
use serde_json::Value;
use url::Url;

use super::settings::{Credential, Settings, ask, basic, read_ini, variable};
use crate::error::Problem;
use crate::source::text::decode;

/// npm keys hold colons, which the INI reader would take for `=`. This stands in for them meanwhile.
const COLON: &str = "\u{e000}";

pub(super) fn read(flag: Option<&str>) -> Result<Settings, Problem> {
    let values = configured()?;
    let value =
        |key: &str| values.get(key).filter(|value| !matches!(value.as_str(), "" | "null" | "false")).cloned();
    let mut settings =
        Settings { proxy: value("https-proxy").or_else(|| value("proxy")), ..Settings::default() };
    settings
        .certificates
        .extend(value("cafile").into_iter().chain(variable("NODE_EXTRA_CA_CERTS")).map(PathBuf::from));

    let main = flag.map(str::to_owned).or_else(|| value("registry")).or_else(installed_default).ok_or_else(
        || {
            Problem::new(
                "no npm registry is set, and there is no npm to ask for one",
                "give --registry, or set NPM_CONFIG_REGISTRY",
            )
        },
    )?;
    let main = settings.index(&main, if flag.is_some() { "--registry" } else { "npm's registry" })?;
    settings.indexes.push(main);
    for (key, address) in values.iter().filter(|_| flag.is_none()) {
        if let Some(scope) = key.strip_suffix(":registry") {
            let registry = settings.index(address, key)?;
            settings.pinned.insert(scope.to_owned(), registry);
        }
    }

    let registries: Vec<_> =
        settings.indexes.iter().chain(settings.pinned.values()).map(Url::origin).collect();
    for place in
        values.keys().filter(|key| key.starts_with("//")).filter_map(|key| Some(key.rsplit_once(':')?.0))
    {
        let field = |name| value(&format!("{place}:{name}"));
        let header = (field("_authToken").map(|token| format!("Bearer {token}")))
            .or_else(|| field("_auth").map(|encoded| format!("Basic {encoded}")))
            .or_else(|| {
                Some(basic(field("username")?.as_bytes(), &BASE64_STANDARD.decode(field("_password")?).ok()?))
            });
        // A key names no scheme. Plain http gets a credential only where the user chose it for a registry.
        let below = |scheme| Url::parse(&format!("{scheme}:{}/", place.trim_end_matches('/'))).ok();
        let places = below("https")
            .into_iter()
            .chain(below("http").filter(|plain| registries.contains(&plain.origin())));
        settings
            .credentials
            .extend(places.filter_map(|below| Some(Credential { below, header: header.clone()? })));
    }
    Ok(settings)
}

type Values = BTreeMap<String, String>;

fn configured() -> Result<Values, Problem> {
    let from_variables: Values = std::env::vars_os()
        .filter_map(|(name, value)| {
            let name = name.to_str()?;
            let key = name
                .get(..11)
                .filter(|prefix| prefix.eq_ignore_ascii_case("npm_config_"))
                .map(|_| &name[11..])?;
            let key =
                if key.starts_with("//") { key.to_owned() } else { key.to_lowercase().replace('_', "-") };
            Some((key, value.into_string().ok().filter(|value| !value.is_empty())?))
        })
        .collect();
    // Each level may say where a weaker one is, and adds only what the stronger ones have left open.
    let mut values = from_variables;
    for file in project_files() {
        add_file(&mut values, &file)?;
    }
    let named = |values: &Values, key: &str| values.get(key).map(|path| in_home(path));
    let user = named(&values, "userconfig").unwrap_or_else(|| in_home("~/.npmrc"));
    add_file(&mut values, &user)?;
    let prefix = named(&values, "prefix").or_else(default_prefix);
    if let Some(global) = named(&values, "globalconfig").or_else(|| Some(prefix?.join("etc/npmrc"))) {
        add_file(&mut values, &global)?;
    }
    Ok(values)
}

fn in_home(path: &str) -> PathBuf {
    path.strip_prefix("~/")
        .and_then(|below| Some(dirs::home_dir()?.join(below)))
        .unwrap_or_else(|| path.into())
}

/// The folder that Node is installed in.
fn default_prefix() -> Option<PathBuf> {
    if cfg!(windows) {
        return Some(PathBuf::from(variable("APPDATA")?).join("npm"));
    }
    let node = || {
        std::env::split_paths(&variable("PATH")?).find_map(|folder| folder.join("node").canonicalize().ok())
    };
    variable("PREFIX").map(PathBuf::from).or_else(|| Some(node()?.parent()?.parent()?.to_owned()))
}

/// That of the workspace, if the project is a member of one, and then the project's own.
fn project_files() -> Vec<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    let project = here.ancestors().find(|folder| folder.join("package.json").exists()).unwrap_or(&here);
    let workspace = project.ancestors().skip(1).find(|top| has_member(top, project).unwrap_or(false));
    workspace.into_iter().chain([project]).map(|folder| folder.join(".npmrc")).collect()
}

fn has_member(top: &Path, project: &Path) -> Option<bool> {
    if top.join("pnpm-workspace.yaml").exists() {
        return Some(true);
    }
    let manifest: Value =
        serde_json::from_str(&decode(&std::fs::read(top.join("package.json")).ok()?).ok()?).ok()?;
    let listed = &manifest["workspaces"];
    let patterns = listed.as_array().or(listed["packages"].as_array())?.iter().filter_map(Value::as_str);
    let glob = |pattern: &str| {
        GlobBuilder::new(pattern.trim_start_matches("./").trim_end_matches('/'))
            .literal_separator(true)
            .build()
            .ok()
    };
    let member = project.strip_prefix(top).ok()?;
    Some(patterns.filter_map(glob).any(|glob| glob.compile_matcher().is_match(member)))
}

fn add_file(values: &mut Values, file: &Path) -> Result<(), Problem> {
    let options = ParseOption { enabled_escape: false, ..ParseOption::default() };
    // A key alone on a line turns on a flag that is of no use here, and npm reads nothing within a section.
    let tidy = |text: &str| {
        let lines = text.lines().take_while(|line| !line.trim_start().starts_with('['));
        lines.map(|line| if line.contains('=') { without_comment(line).replace(':', COLON) } else { String::new() } + "\n").collect()
    };
    let restore = |text: &str| expand(&text.replace(COLON, ":"));
    for (key, value) in read_ini(file, options, tidy)?.general_section().iter().rev() {
        values.entry(restore(key)).or_insert_with(|| restore(value));
    }
    Ok(())
}

/// To npm, `#` and `;` start a comment anywhere outside quotes.
fn without_comment(line: &str) -> &str {
    let quoted = line
        .rfind(['"', '\''])
        .filter(|_| {
            line.split_once('=').is_some_and(|(_, value)| value.trim_start().starts_with(['"', '\'']))
        })
        .unwrap_or(0);
    line[quoted..].find(['#', ';']).map_or(line, |at| &line[..quoted + at])
}

/// Replaces each `${NAME}` with that variable.
fn expand(mut text: &str) -> String {
    let mut expanded = String::new();
    while let Some((before, (name, after))) =
        text.split_once("${").and_then(|(a, b)| Some((a, b.split_once('}')?)))
    {
        expanded.extend([before, &variable(name.trim_end_matches('?')).unwrap_or_default()]);
        text = after;
    }
    expanded + text
}

fn installed_default() -> Option<String> {
    ask(Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" }).args([
        "config",
        "get",
        "registry",
        "--workspaces=false",
    ]))
}
