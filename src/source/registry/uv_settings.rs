//! Finds the indexes that uv would use: from its variables, the project's settings, the user's and the system's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::Glob;
use serde::Deserialize;
use toml::Value;
use url::Url;
use walkdir::WalkDir;

use super::settings::{Credential, Settings, basic, normalised, variable};
use crate::error::Problem;
use crate::source::text::decode;

const FILE_NAME: &str = "uv.toml";

/// A uv.toml, or `[tool.uv]`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Level {
    index: Vec<Index>,
    index_url: Option<String>,
    extra_index_url: Vec<String>,
    index_strategy: Option<String>,
    sources: BTreeMap<String, Value>,
    workspace: Option<Workspace>,
    /// The same for `uv pip`.
    pip: Option<Box<Level>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Workspace {
    members: Vec<String>,
}

impl Level {
    /// What uv reads of a project whose other settings are overruled.
    fn only_pins(self) -> Self {
        let index = self.index.into_iter().map(|index| Index { explicit: true, ..index }).collect();
        Self { index, sources: self.sources, ..Self::default() }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Index {
    name: Option<String>,
    url: String,
    default: bool,
    /// Whether it serves only the packages that `sources` pins to it.
    explicit: bool,
    format: Option<String>,
    ignore_error_codes: Vec<u16>,
}

impl Index {
    /// `URL` or `NAME=URL`.
    fn of(text: &str, default: bool) -> Self {
        let named = text.split_once('=').filter(|(name, _)| !name.contains([':', '/']));
        let (name, url) = named.map_or((None, text), |(name, url)| (Some(name.to_owned()), url));
        Self { name, url: url.to_owned(), default, ..Self::default() }
    }
}

/// Adds the indexes that go before the default one, and gives that one if it is set.
pub(super) fn read(settings: &mut Settings) -> Result<Option<Url>, Problem> {
    let (mut default, mut named, mut pins, mut strategy) = (None, BTreeMap::new(), Vec::new(), None);
    let mut passes_refusals = false;
    let levels = [from_variables()].into_iter().chain(from_files()?);
    for level in levels.flat_map(|mut level| [level.pip.take().map(|pip| *pip), Some(level)]).flatten() {
        let extra = level.extra_index_url.iter().map(|url| Index::of(url, false));
        let main = level.index_url.iter().map(|url| Index::of(url, true));
        for index in level.index.into_iter().chain(extra).chain(main) {
            let Some(address) = address_of(&index, settings)? else { continue };
            passes_refusals |= !index.ignore_error_codes.is_empty();
            if index.default && !index.explicit {
                default.get_or_insert_with(|| address.clone());
            } else if !index.explicit && !settings.indexes.contains(&address) {
                settings.indexes.push(address.clone());
            }
            index.name.into_iter().for_each(|name| _ = named.entry(name).or_insert_with(|| address.clone()));
        }
        pins.extend(level.sources);
        strategy = strategy.or(level.index_strategy);
    }
    for (package, source) in pins.iter().rev() {
        // Of the sources for several platforms, any will do.
        let sources = source.as_array().map_or(std::slice::from_ref(source), Vec::as_slice);
        let index = sources.iter().find_map(|source| named.get(source.get("index")?.as_str()?));
        settings.pinned.extend(index.map(|index| (normalised(package), index.clone())));
    }
    settings.takes_first_index =
        !settings.indexes.is_empty() && strategy.is_none_or(|name| name == "first-index");
    settings.stops_at_refusal = settings.takes_first_index && !passes_refusals;
    Ok(default)
}

/// `None` for an index that is only a list of files.
fn address_of(index: &Index, settings: &mut Settings) -> Result<Option<Url>, Problem> {
    let setting =
        index.name.as_ref().map_or("an index of uv".to_owned(), |name| format!("uv's index {name}"));
    if index.format.as_deref() == Some("flat") || !index.url.starts_with("http") {
        settings.warnings.push(format!("{setting} is a folder or a flat list of files, and is not searched"));
        return Ok(None);
    }
    let address = settings.index(&index.url, &setting)?;
    let secret = |part: &str| {
        let name = index.name.as_ref()?.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        variable(&format!("UV_INDEX_{name}_{part}"))
    };
    let secrets = ["USERNAME", "PASSWORD"].map(secret);
    if secrets.iter().any(Option::is_some) {
        let [user, password] = secrets.map(Option::unwrap_or_default);
        settings
            .credentials
            .push(Credential { below: address.clone(), header: basic(user.as_bytes(), password.as_bytes()) });
    }
    Ok(Some(address))
}

fn from_variables() -> Level {
    let list =
        |name| variable(name).unwrap_or_default().split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    let indexes = [("UV_INDEX", false), ("UV_DEFAULT_INDEX", true)].into_iter();
    Level {
        index: indexes
            .flat_map(|(name, default)| list(name).into_iter().map(move |text| Index::of(&text, default)))
            .collect(),
        index_url: variable("UV_INDEX_URL"),
        extra_index_url: list("UV_EXTRA_INDEX_URL"),
        index_strategy: variable("UV_INDEX_STRATEGY"),
        ..Level::default()
    }
}

/// The strongest first.
fn from_files() -> Result<Vec<Level>, Problem> {
    if let Some(named) = variable("UV_CONFIG_FILE") {
        return Ok(Vec::from_iter(level(Path::new(&named), &[])?));
    } else if variable("UV_NO_CONFIG").is_some_and(|set| !matches!(set.as_str(), "0" | "false")) {
        return Ok(Vec::new());
    }
    let mut levels = of_project()?;
    let user = variable("XDG_CONFIG_HOME").or_else(|| variable("APPDATA")).map(PathBuf::from);
    let system = variable("XDG_CONFIG_DIRS").or_else(|| variable("ProgramData")).unwrap_or_default();
    let folders = user.or_else(|| Some(dirs::home_dir()?.join(".config"))).into_iter();
    for folder in folders
        .chain(std::env::split_paths(&system).filter(|folder| folder.is_absolute()))
        .chain(["/etc".into()])
    {
        levels.extend(level(&folder.join("uv").join(FILE_NAME), &[])?);
    }
    Ok(levels)
}

/// The top of a workspace speaks for its members, which only add their pins.
fn of_project() -> Result<Vec<Level>, Problem> {
    let manifest = |folder: &Path| level(&folder.join("pyproject.toml"), &["tool", "uv"]);
    let start = std::env::current_dir().unwrap_or_default().join(variable("UV_PROJECT").unwrap_or_default());
    let mut levels = Vec::new();
    for folder in start.ancestors() {
        let (own, project) = (level(&folder.join(FILE_NAME), &[])?, manifest(folder)?);
        let members =
            project.as_ref().and_then(|project| project.workspace.as_ref()).map(|it| members(folder, it));
        if levels.is_empty()
            || members.as_ref().is_some_and(|members| members.iter().any(|member| start.starts_with(member)))
        {
            let project = if own.is_some() { project.map(Level::only_pins) } else { project };
            levels = own.into_iter().chain(project).collect();
            for member in members.iter().flatten() {
                levels.extend(manifest(member)?.map(Level::only_pins));
            }
        }
    }
    Ok(levels)
}

fn members(top: &Path, workspace: &Workspace) -> Vec<PathBuf> {
    let matching = |pattern: &String| {
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        let (glob, depth) = (Glob::new(pattern).ok()?.compile_matcher(), pattern.split('/').count());
        let folders =
            WalkDir::new(top).min_depth(depth).max_depth(depth).sort_by_file_name().into_iter().flatten();
        Some(
            folders
                .map(|entry| entry.into_path())
                .filter(move |path| path.strip_prefix(top).is_ok_and(|below| glob.is_match(below))),
        )
    };
    workspace.members.iter().filter_map(matching).flatten().collect()
}

/// The settings that a file has in this table. One that cannot be understood is an error, as ignoring it could send a
/// private package's name to a public index.
fn level(file: &Path, table: &[&str]) -> Result<Option<Level>, Problem> {
    let Ok(bytes) = std::fs::read(file) else { return Ok(None) };
    // The parser's whole message quotes the line, which may hold a password.
    let malformed =
        |cause: &str| Problem::new(format!("{} is malformed: {cause}", file.display()), "correct that file");
    let text = decode(&bytes).map_err(|cause| malformed(&cause))?;
    // A pyproject.toml that says nothing to uv is for other tools to complain of.
    if table.last().is_some_and(|own| !text.contains(own)) {
        return Ok(None);
    }
    let whole = Value::Table(toml::from_str(&text).map_err(|error| malformed(error.message()))?);
    let own = table.iter().try_fold(&whole, |outer, key| outer.get(key));
    own.map(|own| {
        own.clone().try_into().map_err(|_| malformed("one of uv's index settings has the wrong type"))
    })
    .transpose()
}
