//! Takes a repository at two revisions, and gives each lock file that differs, with its bumps.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::formats::Format;
use super::locked::Locked;
use crate::error::Problem;
use crate::model::{Both, Gap, VersionNumber};
use crate::source::{Folder, Index};

pub(crate) struct Lock {
    pub path: String,
    /// Of the code that it is for, empty or ending in `/`.
    pub folder: String,
    pub index: Index,
    pub packages: Both<Vec<Locked>>,
    pub bumps: Vec<Bump>,
}

pub(crate) struct Bump {
    pub locked: Both<Locked>,
    /// Each folder that has a version of this package, and whether its code gets this bump.
    folders: BTreeMap<String, bool>,
}

impl Bump {
    /// Whether the file at this path below the lock file's folder gets it.
    pub fn reaches(&self, path: &str) -> bool {
        let nearest = self.folders.iter().rfind(|(folder, _)| path.starts_with(folder.as_str()));
        nearest.is_some_and(|(_, gets_it)| *gets_it)
    }
}

/// The copies of a package that the code in a folder gets.
fn seen<'l>(copies: &[&'l Locked], folder: &str) -> Vec<&'l Locked> {
    let places =
        copies.iter().flat_map(|copy| &copy.seen_from).filter(|place| folder.starts_with(place.as_str()));
    let nearest = places.max();
    copies
        .iter()
        .copied()
        .filter(|copy| nearest.is_some_and(|place| copy.seen_from.contains(place)))
        .collect()
}

/// Pairs the versions that only one side has, from the highest down. A further new one follows the highest old one.
fn paired(sides: Both<Vec<&Locked>>, index: Index) -> Vec<Both<&Locked>> {
    let number = |copy: &Locked| VersionNumber::parse(&copy.version, index.versions());
    let order = |a: &Locked, b: &Locked| {
        number(a).zip(number(b)).map_or_else(|| a.version.cmp(&b.version), |(a, b)| a.order(&b))
    };
    let only = Both::from_fn(|version| {
        let mut own = sides.get(version).clone();
        own.retain(|copy| {
            sides.get(version.other()).iter().all(|other| order(copy, other) != Ordering::Equal)
        });
        own.sort_by(|a, b| order(b, a));
        own.dedup_by(|a, b| a.version == b.version);
        own
    });
    let highest = sides.old.iter().copied().max_by(|a, b| order(a, b));
    let earlier = only.old.into_iter().chain(highest.into_iter().cycle());
    earlier.zip(only.new).map(|(old, new)| Both { old, new }).collect()
}

fn bumps(packages: &Both<Vec<Locked>>, index: Index) -> Vec<Bump> {
    let mut by_name: BTreeMap<_, Both<Vec<_>>> = BTreeMap::new();
    packages.old.iter().for_each(|copy| by_name.entry(&copy.name).or_default().old.push(copy));
    packages.new.iter().for_each(|copy| by_name.entry(&copy.name).or_default().new.push(copy));
    let mut found = Vec::new();
    for copies in by_name.into_values() {
        let folders: BTreeSet<_> =
            copies.old.iter().chain(&copies.new).flat_map(|copy| &copy.seen_from).collect();
        let mut own: Vec<Bump> = Vec::new();
        let of_folders =
            folders.iter().map(|folder| (Some(*folder), Both::from_fn(|it| seen(copies.get(it), folder))));
        for (folder, sides) in of_folders.chain([(None, copies.clone())]) {
            for pair in paired(sides, index) {
                let is_known = |bump: &&mut Bump| {
                    bump.locked.new.version == pair.new.version
                        && (folder.is_none() || bump.locked.old.version == pair.old.version)
                };
                match own.iter_mut().find(is_known) {
                    Some(bump) => bump.folders.extend(folder.map(|folder| (folder.clone(), true))),
                    None => {
                        let folders =
                            folders.iter().map(|each| ((*each).clone(), Some(*each) == folder)).collect();
                        own.push(Bump { locked: pair.map(Locked::clone), folders });
                    }
                }
            }
        }
        found.append(&mut own);
    }
    // A package that code gets under an alias may be listed under its own name too.
    let is_seen = |bump: &Bump| bump.folders.values().any(|gets_it| *gets_it);
    let release = |bump: &Bump| (bump.locked.new.published_as.clone(), bump.locked.new.version.clone());
    let seen: BTreeSet<_> = found.iter().filter(|bump| is_seen(bump)).map(release).collect();
    found.retain(|bump| is_seen(bump) || !seen.contains(&release(bump)));
    found
}

/// The lock files for which `is_meant` holds, given their folders. `None` if there is none at all. Each side comes with its
/// files. One that cannot be read is a gap.
pub(crate) fn changed(
    sides: Both<(&Folder, &[String])>,
    is_meant: impl Fn(&str) -> bool,
) -> Option<(Vec<Lock>, Vec<Gap>)> {
    let formats = |files: &'_ [String]| -> Vec<(String, Index, String)> {
        files
            .iter()
            .filter_map(|path| Format::of(path).map(|it| (path.clone(), it.index, it.folder.to_owned())))
            .collect()
    };
    let (earlier, mut present) = (formats(sides.old.1), formats(sides.new.1));
    present.retain(|(.., folder)| is_meant(folder));
    let (mut locks, mut gaps) = (Vec::new(), Vec::new());
    for (path, index, folder) in &present {
        // A project may have changed its tool, and so the name of its lock file, or have moved.
        let gone =
            || earlier.iter().filter(|(old, own, _)| own == index && !sides.new.0.has(old).unwrap_or(true));
        let shared = |(old, ..): &&(String, Index, String)| {
            old.rsplit('/').zip(path.rsplit('/')).take_while(|(a, b)| a == b).count()
        };
        let replaced = || {
            gone()
                .find(|(.., at)| at == folder)
                .or_else(|| gone().filter(|it| shared(it) > 0).max_by_key(shared))
        };
        let Some((before, ..)) = earlier.iter().find(|(old, ..)| old == path).or_else(replaced) else {
            continue;
        };
        match read(sides, Both { old: before, new: path }) {
            Ok(Some(packages)) => {
                let bumps = bumps(&packages, *index);
                locks.push(Lock {
                    path: path.clone(),
                    folder: folder.clone(),
                    index: *index,
                    packages,
                    bumps,
                });
            }
            Ok(None) => {}
            Err(reason) => gaps.push(Gap { file: path.clone(), reason, ..Gap::default() }),
        }
    }
    (!present.is_empty()).then_some((locks, gaps))
}

/// `None` if they are the same, or one is gone.
fn read(
    sides: Both<(&Folder, &[String])>,
    paths: Both<&String>,
) -> Result<Option<Both<Vec<Locked>>>, String> {
    let texts = Both::from_fn(|version| {
        sides.get(version).0.read_bytes(paths.get(version)).map_err(Problem::into_cause)
    });
    let (Some(old), Some(new)) = (texts.old?, texts.new?) else { return Ok(None) };
    if old == new {
        return Ok(None);
    }
    let packages = Both::from_fn(|version| {
        let (side, files) = sides.get(version);
        let format = Format::of(paths.get(version)).ok_or("it is no lock file")?;
        let manifest = |path: &String| {
            let own = path.strip_prefix(format.folder)?.strip_suffix("package.json")?;
            Some((own.to_owned(), serde_json::from_str(&side.read(path).ok()??).ok()?))
        };
        let text = crate::source::decode(Both { old: &old, new: &new }.get(version));
        format.read(&text?, &|| files.iter().filter_map(manifest).collect())
    });
    Ok(Some(Both {
        new: packages.new?,
        old: packages.old.map_err(|cause| format!("before the update, {cause}"))?,
    }))
}
