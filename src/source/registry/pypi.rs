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
use super::settings::{normalised, without_credentials};
use super::wheels;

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
    releases.sort_by_cached_key(|release| (release.yanked, wheels::rank(&release.file)));
    Ok(Listing { releases, ..Listing::default() })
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

fn release(name: &str, file: File, base: &Url) -> Option<Release> {
    let address = without_credentials(base.join(&file.url).ok()?);
    let filename = match file.filename.as_str() {
        "" => percent_decode_str(address.path_segments()?.next_back()?).decode_utf8_lossy().into_owned(),
        _ => file.filename,
    };
    let version = match filename.strip_suffix(".whl") {
        Some(stem) => stem.split('-').nth(1)?,
        None => {
            // Both an sdist's name and its version may hold dashes.
            let stem = [".tar.gz", ".tgz", ".zip", ".tar"]
                .iter()
                .find_map(|ending| filename.strip_suffix(ending))?;
            let dash =
                stem.match_indices('-').find(|(dash, _)| normalised(&stem[..*dash]) == normalised(name))?.0;
            &stem[dash + 1..]
        }
    };
    let listed =
        ALGORITHMS.iter().find_map(|algorithm| Checksum::new(algorithm, file.hashes.get(*algorithm)?));
    let checksum = listed.or_else(|| {
        address.fragment()?.split_once('=').and_then(|(algorithm, hex)| Checksum::new(algorithm, hex))
    });
    let yanked = !matches!(file.yanked, Value::Null | Value::Bool(false));
    Some(Release {
        version: version.to_owned(),
        url: address.into(),
        checksum,
        yanked,
        file: filename,
        dependencies: None,
    })
}
