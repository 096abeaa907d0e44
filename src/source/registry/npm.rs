//! Reads a package's document in an npm registry.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::Value;

use super::checksum::{ALGORITHMS, Checksum};
use super::http::Page;
use super::listing::{Listing, Release};
use super::settings::without_credentials;
use crate::words::hex;

/// The short form leaves out each version's README, and is a fraction of the size.
pub(super) const ACCEPT: &str = "application/vnd.npm.install-v1+json, application/json; q=0.8";

#[derive(Deserialize)]
struct Document {
    #[serde(default, rename = "dist-tags")]
    tags: BTreeMap<String, String>,
    versions: BTreeMap<String, Manifest>,
}

/// Old releases have anything at all in the fields for dependencies.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Manifest {
    dist: Option<Dist>,
    dependencies: Value,
    optional_dependencies: Value,
    peer_dependencies: Value,
    peer_dependencies_meta: Value,
}

impl Manifest {
    fn installed_with_it(&self) -> BTreeMap<String, String> {
        let peers = self.peer_dependencies.as_object().into_iter().flatten();
        let peers = peers.filter(|(name, _)| self.peer_dependencies_meta[name]["optional"] != true);
        let own = [&self.dependencies, &self.optional_dependencies].into_iter().filter_map(Value::as_object);
        let all = peers.chain(own.flatten());
        all.map(|(name, range)| (name.clone(), range.as_str().unwrap_or_default().to_owned())).collect()
    }
}

#[derive(Deserialize)]
struct Dist {
    tarball: String,
    integrity: Option<String>,
    shasum: Option<String>,
}

pub(super) fn page(name: &str) -> String {
    name.replace('/', "%2f")
}

pub(super) fn parse(_name: &str, page: &Page) -> Result<Listing, String> {
    let document: Document = serde_json::from_slice(&page.body).map_err(|error| error.to_string())?;
    let release = |(version, manifest): (String, Manifest)| {
        let dependencies = Some(manifest.installed_with_it());
        let dist = manifest.dist?;
        let address = without_credentials(page.address.join(&dist.tarball).ok()?);
        let integrity = ALGORITHMS.iter().find_map(|algorithm| {
            let mut sums = dist.integrity.as_deref()?.split_whitespace();
            let encoded = sums.find_map(|sum| sum.strip_prefix(algorithm)?.strip_prefix('-'))?;
            Checksum::new(algorithm, &hex(&BASE64_STANDARD.decode(encoded).ok()?))
        });
        let checksum = integrity.or_else(|| Checksum::new("sha1", dist.shasum.as_deref()?));
        let file = address.path_segments()?.next_back()?.to_owned();
        Some(Release { version, file, url: address.into(), checksum, yanked: false, dependencies })
    };
    Ok(Listing { releases: document.versions.into_iter().filter_map(release).collect(), tags: document.tags })
}
