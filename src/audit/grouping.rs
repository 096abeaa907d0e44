//! Takes a list of symbols or members from each source, and gives groups of those that stand for the same thing.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::model::{Name, display_name, last_segment, loose};

/// One place for each source.
pub(super) type Group<'a, T> = Vec<Option<&'a T>>;

type Key<'k, T, K> = &'k dyn Fn(&T) -> Option<K>;

/// Groups by each key in turn. A later key joins groups that an earlier one left with no source in common.
pub(super) fn group<'a, T, K: Eq + Hash>(sources: Vec<Vec<&'a T>>, keys: &[Key<T, K>]) -> Vec<Group<'a, T>> {
    let width = sources.len();
    let alone = |(source, things): (usize, Vec<&'a T>)| {
        things
            .into_iter()
            .map(move |thing| (0..width).map(|place| (place == source).then_some(thing)).collect())
    };
    let mut groups: Vec<Group<T>> = sources.into_iter().enumerate().flat_map(alone).collect();
    for key in keys {
        let mut joined: Vec<Group<T>> = Vec::with_capacity(groups.len());
        let mut open: FxHashMap<K, Vec<usize>> = FxHashMap::default();
        for group in groups {
            let own: Vec<_> = group
                .iter()
                .flatten()
                .filter(|_| group.iter().any(Option::is_none))
                .filter_map(|thing| key(thing))
                .collect();
            let fits = |at: &&usize| joined[**at].iter().zip(&group).all(|(a, b)| a.is_none() || b.is_none());
            let at = own
                .iter()
                .filter_map(|key| open.get(key))
                .flatten()
                .find(fits)
                .copied()
                .unwrap_or(joined.len());
            match joined.get_mut(at) {
                Some(earlier) => {
                    earlier.iter_mut().zip(group).for_each(|(place, thing)| *place = place.or(thing))
                }
                None => joined.push(group),
            }
            own.into_iter().for_each(|key| open.entry(key).or_default().push(at));
        }
        groups = joined;
    }
    groups
}

/// The sources that have a thing, each with its index.
pub(super) fn present<'a, T>(group: &[Option<&'a T>]) -> impl Iterator<Item = (usize, &'a T)> + Clone {
    group.iter().enumerate().filter_map(|(source, thing)| Some((source, (*thing)?)))
}

/// A nested type's own name, without the endings that SDKs give it.
pub(super) fn stem(name: &str) -> Name {
    loose(last_segment(display_name(name)).trim_end_matches("Args").trim_end_matches("Result"))
}

pub(super) fn deprecation(is_deprecated: bool) -> String {
    if is_deprecated { "deprecated" } else { "not deprecated" }.to_owned()
}

pub(super) fn requiredness(required: bool) -> String {
    if required { "required" } else { "optional" }.to_owned()
}

pub(super) fn presence(is_present: bool) -> String {
    if is_present { "present" } else { "missing" }.to_owned()
}
