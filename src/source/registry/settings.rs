//! Where to look for packages and how to get there, in one form for pip and npm.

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
    /// npm's registry for each `@scope`.
    pub scopes: BTreeMap<String, Url>,
    pub credentials: Vec<Credential>,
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
            self.credentials.push(Credential { below, header });
        }
        Ok(index)
    }

    pub fn indexes_for(&self, package: &str) -> &[Url] {
        let scoped = package.split_once('/').and_then(|(scope, _)| self.scopes.get(scope));
        scoped.map_or(&self.indexes, std::slice::from_ref)
    }

    /// The header of the closest credential, and of the first where two are as close.
    pub fn authorization(&self, address: &Url) -> Option<&str> {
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
    let output = command.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}
