//! Reads a project's page in a simple index, as JSON (PEP 691) or as HTML (PEP 503).

use std::collections::BTreeMap;

use html5gum::{Token, Tokenizer};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::checksum::{ALGORITHMS, Checksum};
use super::http::Page;
use super::listing::{Listing, Release};
use super::settings::without_credentials;

pub(super) const ACCEPT: &str =
    "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html; q=0.1, text/html; q=0.01";

#[derive(Deserialize)]
struct Project {
    files: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    filename: String,
    url: String,
    #[serde(default)]
    hashes: BTreeMap<String, String>,
    /// A flag, or the reason.
    #[serde(default)]
    yanked: Value,
}

/// Best first. No build is ever run, so an sdist is only as good as the code that it holds.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    PureWheel,
    PlatformWheel,
    Sdist,
}

fn normalised(name: &str) -> String {
    name.split(['-', '_', '.']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
}

pub(super) fn page(name: &str) -> String {
    format!("{}/", normalised(name))
}

pub(super) fn parse(name: &str, page: &Page) -> Result<Listing, String> {
    let mut base = page.address.clone();
    let files = match page.body.trim_ascii_start().first() {
        Some(b'{') => serde_json::from_slice::<Project>(&page.body).map_err(|error| error.to_string())?.files,
        _ => links(&page.body, &mut base),
    };
    let mut releases: Vec<_> = files.into_iter().filter_map(|file| release(name, file, &base)).collect();
    releases.sort_by(|(a, first), (b, second)| (first.yanked, a).cmp(&(second.yanked, b)));
    Ok(Listing { releases: releases.into_iter().map(|(_, release)| release).collect(), ..Listing::default() })
}

fn links(html: &[u8], base: &mut Url) -> Vec<File> {
    let mut files = Vec::new();
    for Ok(token) in Tokenizer::new(html) {
        let Token::StartTag(tag) = token else { continue };
        let attribute =
            |name: &[u8]| tag.attributes.get(name).map(|value| String::from_utf8_lossy(value).into_owned());
        match (&tag.name[..], attribute(b"href")) {
            (b"base", Some(href)) => *base = base.join(&href).unwrap_or_else(|_| base.clone()),
            (b"a", Some(url)) => {
                let yanked = attribute(b"data-yanked").is_some().into();
                files.push(File { filename: String::new(), url, hashes: BTreeMap::new(), yanked });
            }
            _ => {}
        }
    }
    files
}

fn release(name: &str, file: File, base: &Url) -> Option<(Form, Release)> {
    let address = without_credentials(base.join(&file.url).ok()?);
    let filename = match file.filename.as_str() {
        "" => percent_decode_str(address.path_segments()?.next_back()?).decode_utf8_lossy().into_owned(),
        _ => file.filename,
    };
    let (form, version) = match filename.strip_suffix(".whl") {
        Some(stem) => (
            if stem.ends_with("-none-any") { Form::PureWheel } else { Form::PlatformWheel },
            stem.split('-').nth(1)?,
        ),
        None => {
            // Both an sdist's name and its version may hold dashes.
            let stem = [".tar.gz", ".tgz", ".zip", ".tar"]
                .iter()
                .find_map(|ending| filename.strip_suffix(ending))?;
            let dash =
                stem.match_indices('-').find(|(dash, _)| normalised(&stem[..*dash]) == normalised(name))?.0;
            (Form::Sdist, &stem[dash + 1..])
        }
    };
    let listed =
        ALGORITHMS.iter().find_map(|algorithm| Checksum::new(algorithm, file.hashes.get(*algorithm)?));
    let checksum = listed.or_else(|| {
        address.fragment()?.split_once('=').and_then(|(algorithm, hex)| Checksum::new(algorithm, hex))
    });
    let yanked = !matches!(file.yanked, Value::Null | Value::Bool(false));
    Some((
        form,
        Release {
            version: version.to_owned(),
            url: address.into(),
            checksum,
            yanked,
            file: filename,
            dependencies: None,
        },
    ))
}
