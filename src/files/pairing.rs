//! Takes the files of two versions, and pairs each old file with the new one that it became.
//!
//! The surest evidence is tried first, and a file that is paired is out of the later rounds: the same path, the same
//! path but for a version, the same bytes, and last, most lines in common.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::FRONTENDS;
use crate::source::Files;

/// Generated files are much alike, so a rename needs more in common than git's half.
const LEAST_LIKENESS: f64 = 0.75;
/// Past this many pairs to weigh, only files with one name are.
const MOST_PAIRS: usize = 10_000;

pub(super) struct Pair<'a> {
    pub old: Option<&'a str>,
    pub new: Option<&'a str>,
    pub is_rename: bool,
}

/// `acme-1.2.dist-info/RECORD` and `acme-1.3.dist-info/RECORD` give one key.
fn without_version(path: &str) -> String {
    let unversioned = path.split_once('/').and_then(|(top, rest)| {
        let top = FRONTENDS.iter().find_map(|frontend| frontend.without_version(top))?;
        Some(format!("{top}/{rest}"))
    });
    unversioned.unwrap_or_else(|| path.to_owned())
}

/// Every file that is not in both versions with one path and the same bytes.
pub(super) fn pairs<'a>(old: &'a Files, new: &'a Files) -> Vec<Pair<'a>> {
    let only_in = |own: &'a Files, other: &Files| {
        own.keys().filter(|path| !other.contains_key(*path)).map(String::as_str).collect()
    };
    let mut open = Open { old: only_in(old, new), new: only_in(new, old), pairs: Vec::new() };
    let changed = old.iter().filter(|(path, bytes)| new.get(*path).is_some_and(|after| after != *bytes));
    open.pairs.extend(changed.map(|(path, _)| Pair { old: Some(path), new: Some(path), is_rename: false }));

    // Two lone files are compared whatever they are called.
    let are_lone = old.len() == 1 && new.len() == 1;
    open.join(
        false,
        |path, _| Some(if are_lone { String::new() } else { without_version(path) }),
        |_, _| Some(1.0),
    );
    let contents = |path: &str, is_new: bool| if is_new { &new[path] } else { &old[path] };
    open.join(
        true,
        |path, is_new| Some(contents(path, is_new)).filter(|bytes| !bytes.is_empty()),
        |_, _| Some(1.0),
    );

    let lines = |path: &&'a str, is_new| {
        contents(path, is_new)
            .split(|&byte| byte == b'\n')
            .filter(|line| !line.trim_ascii().is_empty())
            .collect()
    };
    let sets = |paths: &[&'a str], is_new| {
        paths.iter().map(|path| (*path, lines(path, is_new))).collect::<FxHashMap<_, FxHashSet<_>>>()
    };
    if !open.old.is_empty() && !open.new.is_empty() {
        let (before, after) = (sets(&open.old, false), sets(&open.new, true));
        let likeness = |old: &str, new: &str| {
            let (old, new) = (&before[old], &after[new]);
            Some(old.intersection(new).count() as f64 / old.len().max(new.len()) as f64)
                .filter(|&share| share >= LEAST_LIKENESS)
        };
        let are_few = open.old.len() * open.new.len() <= MOST_PAIRS;
        open.join(true, |path, _| Some(if are_few { "" } else { path.rsplit('/').next()? }), likeness);
    }
    let gone = open.old.into_iter().map(|path| Pair { old: Some(path), new: None, is_rename: false });
    let come = open.new.into_iter().map(|path| Pair { old: None, new: Some(path), is_rename: false });
    open.pairs.into_iter().chain(gone).chain(come).collect()
}

struct Open<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    pairs: Vec<Pair<'a>>,
}

impl<'a> Open<'a> {
    /// Pairs each old path with the best new one of its key. `key` is told whether a path is new.
    fn join<K: Ord>(
        &mut self,
        is_rename: bool,
        key: impl Fn(&'a str, bool) -> Option<K>,
        score: impl Fn(&str, &str) -> Option<f64>,
    ) {
        let mut candidates: BTreeMap<K, Vec<&str>> = BTreeMap::new();
        for &path in &self.new {
            key(path, true).into_iter().for_each(|key| candidates.entry(key).or_default().push(path));
        }
        let mut taken = FxHashSet::default();
        self.old.retain(|&old| {
            let rivals = key(old, false)
                .and_then(|key| candidates.get(&key))
                .into_iter()
                .flatten()
                .filter(|new| !taken.contains(**new));
            let best =
                rivals.filter_map(|&new| Some((score(old, new)?, new))).min_by(|a, b| b.0.total_cmp(&a.0));
            taken.extend(best.map(|(_, new)| new));
            self.pairs.extend(best.map(|(_, new)| Pair { old: Some(old), new: Some(new), is_rename }));
            best.is_none()
        });
        self.new.retain(|path| !taken.contains(path));
    }
}
