//! Where to look for packages and how to get there, in one form for pip, uv and npm.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use ini::{Ini, ParseOption};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::error::Problem;
use crate::source::text::decode;

#[derive(Default)]
pub(super) struct Settings {
    /// Each ends in `/` and holds no credentials.
    pub indexes: Vec<Url>,
    /// The one index of an npm `@scope`, or of a Python package by its normalised name.
    pub pinned: BTreeMap<String, Url>,
    /// Whether the first index that has a package is the only one asked, as with uv.
    pub takes_first_index: bool,
    /// Whether an index that refuses access ends the search.
    pub stops_at_refusal: bool,
    pub credentials: Vec<Credential>,
    /// The `Authorization` header for each host of a netrc file.
    pub by_host: BTreeMap<String, String>,
    /// What is set and is passed over.
    pub warnings: Vec<String>,
    /// PEM files to trust beside the system's certificates.
    pub certificates: Vec<PathBuf>,
    pub proxy: Option<String>,
}

/// An `Authorization` header for the addresses below one.
pub(super) struct Credential {
    pub below: Url,
    pub header: String,
}

pub(super) fn basic(user: &[u8], password: &[u8]) -> String {
    format!("Basic {}", BASE64_STANDARD.encode([user, b":", password].concat()))
}

pub(super) fn without_credentials(mut address: Url) -> Url {
    // These fail only for addresses that cannot have credentials.
    let _ = (address.set_username(""), address.set_password(None));
    address
}

impl Settings {
    /// Parses an index's address, and keeps any credentials in it for that origin.
    pub fn index(&mut self, text: &str, setting: &str) -> Result<Url, Problem> {
        let parsed = Url::parse(&format!("{}/", text.trim().trim_end_matches('/'))).ok();
        // The text may hold a password, so the message names the setting instead.
        let address =
            parsed.filter(|address| matches!(address.scheme(), "http" | "https")).ok_or_else(|| {
                Problem::new(format!("{setting} is not an http or https address"), "correct that setting")
            })?;
        let index = without_credentials(address.clone());
        if address != index
            && let Ok(below) = index.join("/")
        {
            let decoded = |text| percent_decode_str(text).collect::<Vec<_>>();
            let header =
                basic(&decoded(address.username()), &decoded(address.password().unwrap_or_default()));
            // A user without a password has that in the netrc file, if that knows the host.
            if address.password().is_some()
                || !self.by_host.contains_key(index.host_str().unwrap_or_default())
            {
                self.credentials.push(Credential { below, header });
            }
        }
        Ok(index)
    }

    pub fn indexes_for(&self, package: &str) -> &[Url] {
        let key = package.split_once('/').map_or_else(|| normalised(package), |(scope, _)| scope.to_owned());
        self.pinned.get(&key).map_or(&self.indexes, std::slice::from_ref)
    }

    /// A package's files get the credential of its index anywhere on that origin, as they do from pip and npm.
    pub fn authorization(&self, package: &str, address: &Url) -> Option<&str> {
        let indexes = self.indexes_for(package).iter().filter(|index| index.origin() == address.origin());
        let closest = [address].into_iter().chain(indexes).find_map(|address| self.closest(address));
        closest.or_else(|| Some(self.by_host.get(address.host_str()?)?))
    }

    /// The header of the closest credential, and of the first where two are as close.
    fn closest(&self, address: &Url) -> Option<&str> {
        let covers = |credential: &&Credential| {
            credential.below.origin() == address.origin()
                && address.path().starts_with(credential.below.path())
        };
        let closest = self
            .credentials
            .iter()
            .rev()
            .filter(covers)
            .max_by_key(|credential| credential.below.path().len());
        closest.map(|credential| credential.header.as_str())
    }
}

/// A Python package's name, as indexes spell it.
pub(super) fn normalised(name: &str) -> String {
    name.split(['-', '_', '.']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
}

pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// A file that is absent is empty. One that cannot be understood is an error, as ignoring it
/// could send a private package's name to a public index.
pub(super) fn read_ini(file: &Path, options: ParseOption, tidy: fn(&str) -> String) -> Result<Ini, Problem> {
    let Ok(bytes) = std::fs::read(file) else { return Ok(Ini::new()) };
    let malformed =
        |cause| Problem::new(format!("{} is malformed: {cause}", file.display()), "correct that file");
    let text = decode(&bytes).map_err(malformed)?;
    Ini::load_from_str_opt(&tidy(&text), options)
        .map_err(|error| malformed(format!("see line {}", error.line)))
}

/// What an installed tool prints, if it is there and succeeds.
pub(super) fn ask(command: &mut Command) -> Option<String> {
    // Many CI jobs force colour, whose codes would stand within the answer.
    for forcing in ["FORCE_COLOR", "CLICOLOR_FORCE", "PY_COLORS", "PYTHON_COLORS"] {
        command.env_remove(forcing);
    }
    let output = command
        .env("NO_COLOR", "1")
        .stdin(Stdio::null())
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}
