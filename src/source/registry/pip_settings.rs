//! Finds the Python indexes, credentials, certificate and proxy: from the flag, then pip's variables, then uv's
//! settings, then pip's config files, and last by asking pip or uv for its default.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use ini::ParseOption;

use super::settings::{Settings, ask, basic, read_ini, variable};
use super::uv_settings;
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

    // pip also passes over a netrc file that it cannot read.
    let netrc = netrc::Netrc::new().map(|netrc| netrc.hosts).unwrap_or_default();
    let header = |(host, entry): (String, netrc::Authenticator)| {
        (host, basic(entry.login.as_bytes(), entry.password.as_bytes()))
    };
    settings.by_host.extend(netrc.into_iter().map(header));

    if let Some(flag) = flag {
        let only = settings.index(flag, "--index-url")?;
        settings.indexes.push(only);
    } else {
        let of_uv = uv_settings::read(&mut settings)?;
        let main = match of_uv.filter(|_| variable("PIP_INDEX_URL").is_none()) {
            Some(main) => main,
            None => {
                let unset = || {
                    Problem::new(
                        "no Python index is set, and there is no pip or uv to ask for one",
                        "give --index-url, or set PIP_INDEX_URL",
                    )
                };
                settings.index(
                    &value("index-url").or_else(installed_default).ok_or_else(unset)?,
                    "pip's index-url",
                )?
            }
        };
        settings.indexes.push(main);
        for extra in value("extra-index-url").unwrap_or_default().split_whitespace() {
            let extra = settings.index(extra, "pip's extra-index-url")?;
            settings.indexes.push(extra);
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

/// pip and uv state their defaults in their help, with any password starred out.
fn installed_default() -> Option<String> {
    // `-I` keeps a `pip` folder in the current directory from being run in its place.
    let commands = [
        ("pip3 download", "--index-url <"),
        ("pip download", "--index-url <"),
        ("python3 -I -m pip download", "--index-url <"),
        ("py -I -m pip download", "--index-url <"),
        ("uv pip install", "--default-index <"),
    ];
    commands.iter().find_map(|(command, flag)| {
        let mut words = command.split(' ');
        let help = ask(Command::new(words.next()?).args(words).arg("--help").env("COLUMNS", "1000"))?;
        let default = help.split_once(flag)?.1.split_once('(')?.1.split_once(')')?.0;
        let address = url::Url::parse(default[default.find("http")?..].trim_end_matches('>')).ok()?;
        Some(super::settings::without_credentials(address).into())
    })
}
