//! Keeps each package's list of releases and its archives on disk.
//!
//! Files are replaced whole, so parallel runs can share the cache. An entry that cannot be read, or
//! that fails its checksum, counts as absent.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};
use url::Url;

use super::listing::{Listing, Release};
use crate::atomic;
use crate::source::spec::Published;
use crate::words::hex;

const LISTING: &str = "releases.json";

pub(super) struct Cache {
    /// `None` where the user has no cache folder.
    folder: Option<PathBuf>,
}

/// A name that an index chose, as one harmless part of a path.
fn file_name(text: &str) -> String {
    let kept =
        text.chars().map(|c| if c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '+') { c } else { '_' });
    kept.take(150).collect()
}

impl Cache {
    /// Two indexes may publish different files under one name, so `pages` is part of the key.
    pub fn new(chosen: Option<&Path>, package: &Published, pages: &[Url]) -> Self {
        let top = chosen.map(Path::to_owned).or_else(|| Some(dirs::cache_dir()?.join("sdkdrift")));
        let key = Sha256::digest(pages.iter().map(Url::as_str).collect::<Vec<_>>().join("\n"));
        let name = file_name(&package.name.to_lowercase().replace(['_', '.'], "-"));
        Self { folder: top.map(|top| top.join(format!("{name}-{}", hex(&key[..8])))) }
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.folder.as_ref()?.join(name)).ok()
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let folder = self.folder.as_ref().ok_or_else(|| io::Error::other("there is no home folder"))?;
        fs::create_dir_all(folder)?;
        atomic::replace(&folder.join(name), |out| out.write_all(bytes))
    }

    pub fn listing(&self) -> Option<Listing> {
        serde_json::from_slice(&self.read(LISTING)?).ok()
    }

    /// The listing, if it has this very version. A published version never changes, so it needs no request at all.
    pub fn settled_listing(&self, wanted: &Published) -> Option<Listing> {
        self.listing().filter(|listing| wanted.is_exact() && listing.find(wanted).is_some())
    }

    pub fn store_listing(&self, listing: &Listing) -> io::Result<()> {
        self.write(LISTING, &serde_json::to_vec(listing)?)
    }

    fn archive_name(release: &Release) -> String {
        file_name(&format!("v{}_{}", release.version, release.file))
    }

    pub fn archive(&self, release: &Release) -> Option<Vec<u8>> {
        self.read(&Self::archive_name(release)).filter(|bytes| release.is_intact(bytes))
    }

    /// Whether it has a file for this release, intact or not.
    pub fn holds(&self, wanted: &Published) -> bool {
        let name = self.listing().and_then(|listing| Some(Self::archive_name(listing.find(wanted)?)));
        self.folder.as_ref().zip(name).is_some_and(|(folder, name)| folder.join(name).is_file())
    }

    pub fn store_archive(&self, release: &Release, bytes: &[u8]) -> io::Result<()> {
        self.write(&Self::archive_name(release), bytes)
    }
}
