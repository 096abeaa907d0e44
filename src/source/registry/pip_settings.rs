//! Finds pip's indexes, credentials, certificate and proxy: from the flag, then variables, then
//! config files, and last by asking pip for its default.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use ini::ParseOption;

use super::settings::{Credential, Settings, ask, basic, read_ini, variable};
use crate::error::Problem;

const FILE_NAME: &str = if cfg!(windows) { "pip.ini" } else { "pip.conf" };

pub(super) fn read(flag: Option<&str>) -> Result<Settings, Problem> {
    let configured = configured()?;
    let value = |key: &str| {
        variable(&format!("PIP_{}", key.to_uppercase().replace('-', "_")))
            .or_else(|| configured.get(key).cloned())
    };
    let mut settings = Settings { proxy: value("proxy"), ..Settings::default() };
    settings.certificates.extend(value("cert").or_else(|| variable("REQUESTS_CA_BUNDLE")).map(PathBuf::from));

    let main = flag.map(str::to_owned).or_else(|| value("index-url")).or_else(installed_default).ok_or_else(
        || {
            Problem::new(
                "no Python index is set, and there is no pip to ask for one",
                "give --index-url, or set PIP_INDEX_URL",
            )
        },
    )?;
    let main = settings.index(&main, if flag.is_some() { "--index-url" } else { "pip's index-url" })?;
    settings.indexes.push(main);
    for extra in value("extra-index-url").filter(|_| flag.is_none()).unwrap_or_default().split_whitespace() {
        let extra = settings.index(extra, "pip's extra-index-url")?;
        settings.indexes.push(extra);
    }
    // pip also passes over a netrc file that it cannot read.
    let netrc = netrc::Netrc::new().map(|netrc| netrc.hosts).unwrap_or_default();
    for index in &settings.indexes {
        if let (Some(entry), Ok(below)) = (index.host_str().and_then(|host| netrc.get(host)), index.join("/"))
        {
            settings
                .credentials
                .push(Credential { below, header: basic(entry.login.as_bytes(), entry.password.as_bytes()) });
        }
    }
    Ok(settings)
}

/// pip's config files, weakest first.
fn config_files() -> Vec<PathBuf> {
    let named = variable("PIP_CONFIG_FILE").map(PathBuf::from);
    if named.as_ref().is_some_and(|file| file.as_os_str() == "/dev/null") {
        return Vec::new();
    }
    let shared = variable("XDG_CONFIG_DIRS")
        .or_else(|| variable("ProgramData"))
        .unwrap_or_else(|| "/etc/xdg".to_owned());
    let mut folders: Vec<_> = std::env::split_paths(&shared).map(|folder| folder.join("pip")).collect();
    folders.push("/etc".into());
    if !named.as_ref().is_some_and(|file| file.exists()) {
        folders.extend(
            dirs::home_dir().into_iter().flat_map(|home| [home.join(".pip"), home.join(".config/pip")]),
        );
        folders.extend(dirs::config_dir().map(|folder| folder.join("pip")));
    }
    folders.extend(variable("VIRTUAL_ENV").map(PathBuf::from));
    folders.into_iter().map(|folder| folder.join(FILE_NAME)).chain(named).collect()
}

fn configured() -> Result<BTreeMap<String, String>, Problem> {
    let options = || ParseOption {
        enabled_quote: false,
        enabled_escape: false,
        enabled_indented_mutiline_value: true,
        ..ParseOption::default()
    };
    let files: Vec<_> = config_files()
        .iter()
        .map(|file| read_ini(file, options(), str::to_owned))
        .collect::<Result<_, _>>()?;
    let sections = ["global", "install", "download"].into_iter();
    let pairs =
        sections.flat_map(|name| files.iter().filter_map(move |file| file.section(Some(name)))).flatten();
    Ok(pairs.map(|(key, value)| (key.replace('_', "-"), value.to_owned())).collect())
}

/// pip states its default in its help, with any password starred out.
fn installed_default() -> Option<String> {
    // `-I` keeps a `pip` folder in the current directory from being run in its place.
    let commands: [&[&str]; 4] =
        [&["pip3"], &["pip"], &["python3", "-I", "-m", "pip"], &["py", "-I", "-m", "pip"]];
    commands.iter().find_map(|words| {
        let help = ask(Command::new(words[0])
            .args(&words[1..])
            .args(["download", "--help"])
            .env("COLUMNS", "1000"))?;
        let default = help.split_once("--index-url <")?.1.split_once("(default")?.1.split_once(')')?.0;
        let address = url::Url::parse(default.trim_start_matches(':').trim()).ok()?;
        Some(super::settings::without_credentials(address).into())
    })
}
