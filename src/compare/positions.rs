//! Looks things up in a list at a constant cost, as a generated signature may have thousands of parameters or overloads.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Where each key first stands in a list.
pub(super) fn positions<K: Eq + Hash>(keys: impl IntoIterator<Item = K>) -> FxHashMap<K, usize> {
    let mut positions = FxHashMap::default();
    keys.into_iter().enumerate().for_each(|(at, key)| _ = positions.entry(key).or_insert(at));
    positions
}
