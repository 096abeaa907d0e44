//! Downloads published releases from the indexes that the user's pip, uv and npm are set up to use.
//!
//! No registry's address is built in, so a mirror works with no further set-up.
//!
//! Invariant: a credential goes only to the origin it was given for, and never into a message or the cache.

mod cache;
mod checksum;
mod http;
mod listing;
mod npm;
mod npm_settings;
mod pip_settings;
mod pypi;
mod settings;
mod uv_settings;
mod wheels;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use url::Url;

use super::index::Index;
use super::spec::{LATEST, Published, Spec};
use crate::error::Problem;
use crate::model::VersionNumber;
use crate::progress::Progress;
use cache::Cache;
use http::{Client, Failure};
pub(crate) use listing::Inclusion;
use listing::{Listing, Release};
use settings::Settings;

/// What the command line says of registries. It goes before any variable or config file.
#[derive(Clone, Default)]
pub(crate) struct RegistryOptions {
    pub index_url: Option<String>,
    pub npm_registry: Option<String>,
    pub cache_dir: Option<PathBuf>,
    pub offline: bool,
}

/// The addresses may hold passwords.
impl std::fmt::Debug for RegistryOptions {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("RegistryOptions").field("offline", &self.offline).finish_non_exhaustive()
    }
}

/// How many downloads run at once.
const CONNECTIONS: usize = 8;

type Fetched = OnceLock<Result<Arc<Listing>, Problem>>;

pub(crate) struct Registries<'a> {
    options: &'a RegistryOptions,
    progress: &'a Progress,
    /// Made on first use, as asking pip or npm for its default takes a moment.
    pip: OnceLock<Result<Client, Problem>>,
    npm: OnceLock<Result<Client, Problem>>,
    /// The lists that this run has fetched, by index and name.
    listings: Mutex<BTreeMap<(Index, String), Arc<Fetched>>>,
}

impl<'a> Registries<'a> {
    pub fn new(options: &'a RegistryOptions, progress: &'a Progress) -> Self {
        Self { options, progress, pip: OnceLock::new(), npm: OnceLock::new(), listings: Mutex::default() }
    }

    fn client(&self, index: Index) -> Result<&Client, Problem> {
        let start = |settings: Settings| {
            settings.warnings.iter().for_each(|warning| self.progress.warn(warning.clone()));
            Client::new(settings)
        };
        let client = match index {
            Index::PyPi => {
                self.pip.get_or_init(|| start(pip_settings::read(self.options.index_url.as_deref())?))
            }
            Index::Npm => {
                self.npm.get_or_init(|| start(npm_settings::read(self.options.npm_registry.as_deref())?))
            }
        };
        client.as_ref().map_err(Problem::clone)
    }

    /// The release of `version` itself, and the newest below it. If the version is not known, that is the latest of all.
    pub fn same_and_previous(
        &self,
        index: Index,
        name: &str,
        version: Option<&VersionNumber>,
    ) -> Result<[Option<Published>; 2], Problem> {
        let package = Published::new(index, name, LATEST)?;
        let listing = self.listing(&package, self.client(index)?)?;
        let found = match version {
            Some(version) => [Ordering::Equal, Ordering::Less]
                .map(|wanted| listing.newest(index, |release| release.order(version) == wanted)),
            None => [None, listing.find(&package)],
        };
        Ok(found.map(|release| Some(Published { version: release?.version.clone(), ..package.clone() })))
    }

    /// The releases that `NAME@A..B` names, oldest first. Any other source stands for itself.
    pub fn expand(&self, spec: Spec, inclusion: Inclusion) -> Result<Vec<Spec>, Problem> {
        let Spec::Published(package) = &spec else { return Ok(vec![spec]) };
        let Some(ends) = package.version.split_once("..") else { return Ok(vec![spec]) };
        let versions =
            self.listing(package, self.client(package.index)?)?.between(package, ends, inclusion)?;
        Ok(versions
            .into_iter()
            .map(|version| Spec::Published(Published { version, ..package.clone() }))
            .collect())
    }

    pub(super) fn releases(&self, package: &Published) -> Result<Arc<Listing>, Problem> {
        self.listing(package, self.client(package.index)?)
    }

    /// What the index lists as installed with a release, which only npm does.
    pub(super) fn dependencies(&self, release: &Published) -> Option<BTreeMap<String, String>> {
        (release.index == Index::Npm)
            .then(|| self.listing_with(release))??
            .find(release)?
            .dependencies
            .clone()
    }

    /// A list that has this release, from the cache if that will do.
    fn listing_with(&self, release: &Published) -> Option<Arc<Listing>> {
        let client = self.client(release.index).ok()?;
        let settled = self.cache(release, client).settled_listing(release).map(Arc::new);
        settled.or_else(|| self.listing(release, client).ok())
    }

    /// The bytes of a release's archive, checked against its published checksum.
    pub(super) fn fetch(&self, wanted: &Published) -> Result<Vec<u8>, Problem> {
        let client = self.client(wanted.index)?;
        let cache = self.cache(wanted, client);
        let cached = cache.settled_listing(wanted).and_then(|listing| cache.archive(listing.find(wanted)?));
        if let Some(bytes) = cached {
            return Ok(bytes);
        }
        let listing = self.listing(wanted, client)?;
        let release = listing.find(wanted).ok_or_else(|| listing.unknown(wanted))?;
        if let Some(bytes) = cache.archive(release) {
            return Ok(bytes);
        }
        if self.options.offline {
            return Err(not_cached());
        }
        let bytes = self.download(&wanted.name, release, client)?;
        self.report_cache_failure(cache.store_archive(release, &bytes));
        Ok(bytes)
    }

    /// Takes a Python release by its wheel for a platform that `other` has too, as each platform may have its own API.
    pub fn for_platform_of(&self, spec: &Spec, other: &Spec) -> Spec {
        let Spec::Published(wanted @ Published { index: Index::PyPi, .. }) = spec else {
            return spec.clone();
        };
        let (own, others) = (self.files(spec), self.files(other));
        let platforms: Vec<_> = others.iter().filter_map(|file| wheels::platform(file)).collect();
        let file = own
            .iter()
            .find(|file| wheels::platform(file).is_some_and(|own| platforms.contains(&own)))
            .cloned();
        if let (None, [own, ..], [other, ..]) = (&file, &own[..], &others[..])
            && [own, other].iter().all(|file| wheels::is_for_one_platform(file))
        {
            let (first, second) = (own.min(other), own.max(other));
            self.progress
                .warn(format!("{first} and {second} are for different platforms, whose APIs may differ"));
        }
        Spec::Published(Published { file, ..wanted.clone() })
    }

    /// The names of the files that a source may stand for. Whoever fetches it learns of an error.
    fn files(&self, spec: &Spec) -> Vec<String> {
        let Spec::Published(wanted) = spec else { return vec![spec.label()] };
        self.listing_with(wanted).map(|listing| listing.files(wanted)).unwrap_or_default()
    }

    /// Brings releases into the cache, several at a time. Whoever asks for one later learns of its error.
    pub fn fetch_ahead(&self, specs: &[Spec]) {
        let pending = Mutex::new(specs.iter());
        let next = || pending.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            while let Some(Spec::Published(release)) = next() {
                let is_cached =
                    self.client(release.index).is_ok_and(|client| self.cache(release, client).holds(release));
                _ = (!is_cached).then(|| self.fetch(release));
                self.progress.finish_release();
            }
        };
        std::thread::scope(|scope| {
            (0..CONNECTIONS.min(specs.len()))
                .for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, work));
        });
    }

    fn cache(&self, package: &Published, client: &Client) -> Cache {
        Cache::new(self.options.cache_dir.as_deref(), package, &pages(package, client))
    }

    fn report_cache_failure(&self, outcome: std::io::Result<()>) {
        if let Err(error) = outcome {
            self.progress
                .warn(format!("downloads are not cached ({error}); set --cache-dir to a writable folder"));
        }
    }

    fn listing(&self, package: &Published, client: &Client) -> Result<Arc<Listing>, Problem> {
        let key = (package.index, package.name.clone());
        let own =
            self.listings.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        own.get_or_init(|| self.fetch_listing(package, client).map(Arc::new)).clone()
    }

    /// What all the indexes list together. The first index to have a version gives its file.
    fn fetch_listing(&self, package: &Published, client: &Client) -> Result<Listing, Problem> {
        let cache = self.cache(package, client);
        if self.options.offline {
            return cache.listing().ok_or_else(not_cached);
        }
        let (accept, parse): (_, fn(&str, &http::Page) -> _) = match package.index {
            Index::PyPi => (pypi::ACCEPT, pypi::parse),
            Index::Npm => (npm::ACCEPT, npm::parse),
        };
        let (mut found, mut refusals): (Option<Listing>, _) = (None, Vec::new());
        let addresses = pages(package, client);
        for address in &addresses {
            match client.get(&package.name, address, accept, None, |_| Ok(())) {
                Ok(page) => {
                    found.get_or_insert_default().merge(parse(&package.name, &page).map_err(|cause| {
                        let cause = format!(
                            "{} did not answer with a list of releases: {cause}",
                            http::origin(address)
                        );
                        Problem::new(cause, "check the address of the index")
                    })?)
                }
                Err(Failure::NotFound) => {}
                // An index on object storage refuses a name that it lacks, and pip then goes on. uv stops.
                Err(refusal @ Failure::Denied(_)) if !client.settings.stops_at_refusal => {
                    refusals.push(refusal.explain(address))
                }
                Err(failure) => return Err(failure.explain(address)),
            }
            if found.is_some() && client.settings.takes_first_index {
                break;
            }
        }
        for refusal in refusals {
            found.as_ref().ok_or_else(|| refusal.clone())?;
            self.progress.warn(format!(
                "{}, so {} is taken from another index",
                refusal.into_cause(),
                package.name
            ));
        }
        let listing = found.ok_or_else(|| {
            let origins: Vec<_> = addresses.iter().map(http::origin).collect();
            let cause = format!("there is no package {} at {}", package.name, origins.join(" or "));
            Problem::new(cause, "check its name, and your credentials if it is private")
        })?;
        self.report_cache_failure(cache.store_listing(&listing));
        Ok(listing)
    }

    fn download(&self, package: &str, release: &Release, client: &Client) -> Result<Vec<u8>, Problem> {
        if release.checksum.is_none() {
            self.progress
                .warn(format!("the index gives no SHA checksum for {}, so it is not verified", release.file));
        }
        let address = Url::parse(&release.url).map_err(|error| Problem::new(error, "check the index"))?;
        let verify = |bytes: &[u8]| match release.is_intact(bytes) {
            true => Ok(()),
            false if release.checksum.is_none() => Err(Failure::NoArchive(release.file.clone())),
            false => Err(Failure::Corrupt(release.file.clone())),
        };
        let page = client
            .get(package, &address, "*/*", Some(self.progress), verify)
            .map_err(|failure| failure.explain(&address))?;
        Ok(page.body)
    }
}

/// The address of a package's list of releases at each index.
fn pages(package: &Published, client: &Client) -> Vec<Url> {
    let page = match package.index {
        Index::PyPi => pypi::page(&package.name),
        Index::Npm => npm::page(&package.name),
    };
    client.settings.indexes_for(&package.name).iter().filter_map(|address| address.join(&page).ok()).collect()
}

fn not_cached() -> Problem {
    Problem::new("it is not in the cache, and --offline forbids a download", "run once without --offline")
}
