//! The keys by which two different names are recognised as one thing.
//!
//! Every kind of evidence is a key that one removed and one added thing share, and no other does.
//! Keys go through a hash map, so thousands of candidates cost no more than a pass over them.

use std::cell::RefCell;
use std::hash::Hash;

use heck::ToSnakeCase;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use crate::model::{Both, Name, Reference, Surface, Type, Version};

/// Why two names are taken for one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Evidence {
    Token,
    Alias,
    WireName,
    /// Two enum members have one value.
    Value,
    LetterCase,
    Plural,
    Shape,
    /// Two parameters stand in one place.
    Position,
    /// Both are the same part of one resource or function.
    Owner,
}

/// The pairs of one old and one new candidate that have a key to themselves, in the order of the old.
pub(super) fn unique_matches<K: Eq + Hash, I: IntoIterator<Item = K>>(
    candidates: Both<&[usize]>,
    mut keys: impl FnMut(Version, usize) -> I,
) -> Vec<(usize, usize)> {
    if candidates.old.is_empty() || candidates.new.is_empty() {
        return Vec::new();
    }
    // For each version, how many hold the key, and the last of them.
    let mut holders: FxHashMap<K, [(usize, usize); 2]> =
        FxHashMap::with_capacity_and_hasher(candidates.old.len(), FxBuildHasher);
    for version in [Version::Old, Version::New] {
        for &candidate in *candidates.get(version) {
            for key in keys(version, candidate) {
                let held = &mut holders.entry(key).or_default()[version as usize];
                *held = (held.0 + 1, candidate);
            }
        }
    }
    let mut matches: Vec<_> = holders
        .into_values()
        .filter_map(|held| if let [(1, old), (1, new)] = held { Some((old, new)) } else { None })
        .collect();
    matches.sort_unstable();
    matches
}

/// `podCIDRs`, `podCidrs` and `pod_cidrs` give one key. `__iter__` and `iter` do not.
pub(super) fn without_case(name: &str) -> String {
    if name.starts_with("__") { name.to_lowercase() } else { name.replace('_', "").to_lowercase() }
}

/// The first letter of each word.
pub(super) fn initials(name: &str) -> String {
    name.to_snake_case().split('_').filter_map(|word| word.chars().next()).collect()
}

/// `RolloutOptions` and `RolloutOption` give one key.
pub(super) fn without_plurals(name: &str) -> String {
    thread_local! {
        // The inflector tries a hundred patterns for a word, and SDKs repeat their words.
        static SINGULARS: RefCell<FxHashMap<Name, String>> = RefCell::default();
    }
    let mut key = String::new();
    SINGULARS.with_borrow_mut(|singulars| {
        for segment in name.split('.') {
            for word in segment.to_snake_case().split('_') {
                key.push_str(
                    singulars.entry(word.into()).or_insert_with(|| pluralizer::pluralize(word, 1, false)),
                );
            }
            key.push('.');
        }
    });
    key
}

/// A type with each name left blank.
pub(crate) fn outline(ty: &Type) -> Type {
    ty.clone()
        .rewrite(&mut |part| if let Type::Named(_) = part { Type::Named(Reference::default()) } else { part })
}

/// A type with each name replaced by the names of its members, if it has enough of them to be told by.
pub(super) fn distinctive_shape(ty: &Type, surface: &Surface) -> Option<Type> {
    let mut is_distinctive = false;
    let shape = ty.clone().rewrite(&mut |part| {
        let Type::Named(reference) = &part else { return part };
        let Some(symbol) = surface.referent(reference) else { return part };
        let mut members: Vec<_> = symbol.members().iter().map(|member| member.name.as_str()).collect();
        members.sort_unstable();
        is_distinctive |= members.len() > 1;
        Type::Named(members.join(",").into())
    });
    is_distinctive.then_some(shape)
}
