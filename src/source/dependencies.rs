//! Takes a package's dependencies and the names that it imports, and gives the package that brings each.
//!
//! It asks the user's index for the dependencies and for theirs, each at the newest release that its range allows. npm
//! lists what a release needs. A wheel must be downloaded, which also shows the names of its modules.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use pep508_rs::VersionOrUrl;

use super::budget::Budget;
use super::index::Index;
use super::paths::{FileKinds, Scope};
use super::registry::{Inclusion, Registries};
use super::requirement::parse_requirement;
use super::spec::{LATEST, Published, Spec};
use super::store::Store;
use super::zipfile::Zip;
use crate::error::Problem;
use crate::limits::{Limits, MIB};
use crate::model::{Floor, Name, Package, Surface, VersionNumber, ancestors, head_and_rest};

/// Says whether a version is within it.
type VersionRange = Box<dyn Fn(&VersionNumber) -> bool>;

const MOST_PACKAGES: usize = 200;
const MOST_MIB: u64 = 500;
/// After this many, the index is taken to be out of reach.
const MOST_FAILURES: usize = 3;

struct Requirement {
    name: String,
    /// Empty for the package without any.
    extra: String,
    range: String,
}

/// What one release installs.
#[derive(Default)]
struct Brought {
    /// Dotted, with every package on the way.
    modules: BTreeSet<Name>,
    requirements: Vec<Requirement>,
}

#[derive(Default)]
pub(crate) struct Providers {
    /// The package that brings each import.
    pub found: BTreeMap<Name, String>,
    /// Why a dependency may bring the others after all.
    pub doubt: Option<String>,
}

pub(crate) struct DependencySearch<'a> {
    pub registries: &'a Registries<'a>,
    pub index: Index,
    pub kinds: &'static dyn FileKinds,
    pub limits: Limits,
}

fn loose(name: &str) -> String {
    name.to_lowercase().replace(['_', '.'], "-")
}

impl DependencySearch<'_> {
    /// It stops once all of `sought` are found. `others` are only crossed off on the way.
    pub fn run(&self, surface: &Surface, sought: &BTreeSet<Name>, others: BTreeSet<Name>) -> Providers {
        let (mut names, mut found, mut doubt) = (&others | sought, BTreeMap::new(), None);
        let (mut pending, mut seen) = (self.declared(surface), BTreeSet::new());
        let (mut failures, mut bytes) = (0, 0);
        while let Some(wanted) = names.intersection(sought).next().map(|name| loose(name)) {
            pending.retain(|next| !seen.contains(&(next.name.clone(), next.extra.clone())));
            let likeness = |at: &usize| {
                let name = &pending[*at].name;
                strsim::jaro_winkler(name, &wanted) + f64::from(name.contains(&wanted))
            };
            let likeliest = (0..pending.len()).rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            let Some(next) = likeliest.map(|at| pending.remove(at)) else { break };
            if seen.len() == MOST_PACKAGES || bytes > MOST_MIB * MIB {
                doubt = Some(format!("the search stops at {MOST_PACKAGES} packages or {MOST_MIB} MiB"));
                break;
            }
            seen.insert((next.name.clone(), next.extra.clone()));
            match self.brought(&next, &mut bytes) {
                Ok(Brought { modules, requirements }) => {
                    let named: BTreeSet<_> = requirements.iter().map(|next| self.key(&next.name)).collect();
                    names.retain(|name| {
                        let provider =
                            modules.contains(name).then_some(&next.name).or(named.get(&self.key(name)));
                        found.extend(provider.map(|provider| (name.clone(), provider.clone())));
                        provider.is_none()
                    });
                    pending.extend(requirements);
                }
                Err(cause) => {
                    doubt.get_or_insert(format!("{}: {cause}", next.name));
                    failures += 1;
                    if failures == MOST_FAILURES {
                        break;
                    }
                }
            }
        }
        Providers { found, doubt: doubt.filter(|_| !names.is_disjoint(sought)) }
    }

    /// For each dependency, the releases that the package allows, oldest first, or why they are not known.
    pub fn allowed(&self, surface: &Surface) -> Vec<(String, Result<Vec<Spec>, String>)> {
        let releases = |Requirement { name, range, .. }: &Requirement| {
            let package = Published::new(self.index, name, LATEST).map_err(Problem::into_cause)?;
            let allows = self.range(range).ok_or("it is not named by a range of versions")?;
            let listing = self.registries.releases(&package).map_err(Problem::into_cause)?;
            let mut versions = listing
                .between(&package, ("", ""), Inclusion { prereleases: false, yanked: false })
                .map_err(Problem::into_cause)?;
            versions.retain(|it| {
                VersionNumber::parse(it, self.index.versions()).is_some_and(|number| allows(&number))
            });
            Ok(versions
                .into_iter()
                .map(|version| Spec::Published(Published { version, ..package.clone() }))
                .collect())
        };
        let plain = self.declared(surface).into_iter().filter(|it| it.extra.is_empty());
        plain.map(|requirement| (requirement.name.clone(), releases(&requirement))).collect()
    }

    /// The range that it allows of each dependency.
    pub fn ranges(&self, surface: &Surface) -> BTreeMap<String, String> {
        let Package { name, version, .. } = &surface.package;
        let release = name
            .as_ref()
            .zip(version.as_ref())
            .and_then(|(name, version)| Published::new(self.index, name, version).ok());
        let listed = release.and_then(|release| self.registries.dependencies(&release));
        let declared = self.declared(surface).into_iter().map(|it| (it.name, it.range));
        declared.chain(listed.into_iter().flatten()).collect()
    }

    pub fn allows(&self, range: &str, version: &str) -> bool {
        let number = VersionNumber::parse(version, self.index.versions());
        self.range(range).zip(number).is_some_and(|(allows, number)| allows(&number))
    }

    /// `None` if it is not named by a range of versions, as a member of a workspace is not.
    pub fn newest(&self, name: &str, range: &str) -> Result<Option<String>, String> {
        let Some(allows) = self.range(range) else { return Ok(None) };
        let package = Published::new(self.index, name, LATEST).map_err(Problem::into_cause)?;
        let listing = self.registries.releases(&package).map_err(Problem::into_cause)?;
        Ok(Some(listing.newest(self.index, allows).ok_or("no release is in its range")?.version.clone()))
    }

    /// What all spellings of a package's name have in common.
    pub fn key(&self, name: &str) -> String {
        if self.index == Index::PyPi { loose(name) } else { name.to_owned() }
    }

    fn declared(&self, surface: &Surface) -> Vec<Requirement> {
        let installed = surface.installed.as_ref();
        let of_dependency = |(name, floor): (&String, &Floor)| {
            // Of npm's ordinary dependencies only the floor is kept, and most are written with a caret.
            let guess = (self.index == Index::Npm && !floor.rank().is_empty()).then(|| format!("^{floor}"));
            let stated = installed.and_then(|installed| installed.shared.as_ref()?.get(name).cloned());
            let extras = installed.and_then(|installed| installed.asked_extras.get(name));
            with_extras(name, stated.or(guess).unwrap_or_default(), extras.into_iter().flatten().cloned())
        };
        surface.package.dependencies.iter().flatten().flat_map(of_dependency).collect()
    }

    /// `bytes` counts what was downloaded.
    fn brought(&self, requirement: &Requirement, bytes: &mut u64) -> Result<Brought, String> {
        let Requirement { name, extra, range } = requirement;
        let package = Published::new(self.index, name, LATEST).map_err(Problem::into_cause)?;
        let listing = self.registries.releases(&package).map_err(Problem::into_cause)?;
        let allows = self.range(range).ok_or("it is not named by a range of versions")?;
        let release = listing.newest(self.index, allows).ok_or("no release is in its range")?;
        if self.index == Index::Npm {
            let listed = release.dependencies.as_ref().ok_or("the cached list is of an earlier sdkdrift")?;
            let requirements = listed.iter().flat_map(|(name, range)| with_extras(name, range.clone(), []));
            return Ok(Brought { requirements: requirements.collect(), ..Brought::default() });
        } else if !release.file.ends_with(".whl") {
            return Err("it has no wheel, and only a build would tell what it installs".to_owned());
        }
        let release = Published { version: release.version.clone(), ..package };
        let wheel = self.registries.fetch(&release).map_err(Problem::into_cause)?;
        *bytes += wheel.len() as u64;
        self.in_wheel(&wheel, extra)
    }

    fn range(&self, range: &str) -> Option<VersionRange> {
        Some(match self.index {
            _ if range.is_empty() || range == LATEST => Box::new(|_| true),
            Index::PyPi => {
                let range = pep440_rs::VersionSpecifiers::from_str(range).ok()?;
                Box::new(move |number| number.to_string().parse().is_ok_and(|number| range.contains(&number)))
            }
            Index::Npm => {
                let range = nodejs_semver::Range::parse(range).ok()?;
                Box::new(move |number| {
                    number.to_string().parse().is_ok_and(|number| range.satisfies(&number))
                })
            }
        })
    }

    fn in_wheel(&self, wheel: &Vec<u8>, extra: &str) -> Result<Brought, String> {
        let budget = &Budget::new(self.limits);
        let zip = Zip::open(wheel, Scope::everything(self.kinds), budget).map_err(Problem::into_cause)?;
        let paths = || zip.list().iter().map(|(path, _)| path.as_str());
        let record =
            paths().position(|path| path.ends_with(".dist-info/METADATA") && path.matches('/').count() == 1);
        // A wheel of nothing but its record looks wrapped in that folder.
        let record = record
            .or_else(|| paths().position(|path| path == "METADATA"))
            .ok_or("its wheel has no METADATA")?;
        let record = zip.read(record, budget).map_err(Problem::into_cause)?;
        let record = String::from_utf8_lossy(&record);
        let fields =
            record.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(':'));
        let required = fields.filter(|(key, _)| key.eq_ignore_ascii_case("Requires-Dist"));
        // A `.pth` file can put any folder on the path, though hardly one that is a package.
        let packages: BTreeSet<_> = paths().filter_map(|path| path.strip_suffix("/__init__.py")).collect();
        let has_pth = paths().any(|path| path.ends_with(".pth") && !path.contains('/'));
        let mut modules = BTreeSet::new();
        for path in paths() {
            let (top, rest) = path.split_once('/').unwrap_or((path, ""));
            let data = rest.split_once('/').filter(|_| top.ends_with(".data")).map(|(_, rest)| rest);
            let module = head_and_rest(data.unwrap_or(path)).0.replace('/', ".");
            modules.extend(ancestors(&module).chain([module.as_str()]).map(Name::from));
            if has_pth && !packages.contains(top) {
                modules.extend(module.split('.').map(Name::from));
            }
        }
        Ok(Brought {
            modules,
            requirements: required.flat_map(|(_, line)| requirements(line, extra)).collect(),
        })
    }
}

fn with_extras(name: &str, range: String, extras: impl IntoIterator<Item = String>) -> Vec<Requirement> {
    let of_extra = |extra| Requirement { name: name.to_owned(), extra, range: range.clone() };
    [String::new()].into_iter().chain(extras).map(of_extra).collect()
}

/// What a `Requires-Dist` adds to an installation with this extra, on any platform.
fn requirements(line: &str, extra: &str) -> Vec<Requirement> {
    let (line, marker) = line.split_once(';').unwrap_or((line, ""));
    let is_asked = !extra.is_empty() && marker.split(['"', '\'']).any(|word| loose(word) == loose(extra));
    match parse_requirement(line.trim()) {
        _ if marker.contains("extra") && !is_asked => Vec::new(),
        Some(parsed) => {
            let range = parsed.version_or_url.map(|source| match source {
                VersionOrUrl::VersionSpecifier(range) => range.to_string(),
                VersionOrUrl::Url(_) => "an address".to_owned(),
            });
            with_extras(
                parsed.name.as_ref(),
                range.unwrap_or_default(),
                parsed.extras.iter().map(ToString::to_string),
            )
        }
        // It fails when its turn comes, and so leaves a doubt.
        None => with_extras(line.trim(), String::new(), []),
    }
}
