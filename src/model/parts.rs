//! The list of what a type holds: its arms, arguments, overloads or fields.
//!
//! Filling in a generic type repeats its arguments many times over. So the copies of a list share it until one is
//! changed, and its contents and hash are worked out once.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::iter::Sum;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxBuildHasher;

#[derive(Clone)]
pub(crate) struct Parts<T>(Arc<List<T>>);

struct List<T> {
    items: Box<[T]>,
    contents: OnceLock<Contents>,
    hash: OnceLock<u64>,
}

bitflags::bitflags! {
    /// The sorts of placeholder that may stand in a type.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct Holes: u8 {
        const CLASS_VARIABLE = 1;
        /// Where it is declared, or used.
        const FUNCTION_VARIABLE = 2;
        /// A name that a conditional or mapped type gives.
        const BOUND_NAME = 4;
        const OPAQUE = 8;
    }
}

/// What is known of some types without going through them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Contents {
    /// How many types they are made of.
    pub size: u32,
    pub holes: Holes,
}

impl Sum for Contents {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            size: a.size.saturating_add(b.size),
            holes: a.holes | b.holes,
        })
    }
}

impl<T> List<T> {
    fn new(items: Box<[T]>) -> Self {
        Self { items, contents: OnceLock::new(), hash: OnceLock::new() }
    }
}

impl<T: Clone> Clone for List<T> {
    fn clone(&self) -> Self {
        Self::new(self.items.clone())
    }
}

impl<T: Clone> Parts<T> {
    pub fn into_vec(self) -> Vec<T> {
        Arc::unwrap_or_clone(self.0).items.into()
    }

    pub(super) fn contents(&self, of_item: fn(&T) -> Contents) -> Contents {
        *self.0.contents.get_or_init(|| self.iter().map(of_item).sum())
    }
}

impl<T> Deref for Parts<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0.items
    }
}

impl<T: Clone> DerefMut for Parts<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        let List { items, contents, hash } = Arc::make_mut(&mut self.0);
        (*contents, *hash) = Default::default();
        items
    }
}

impl<T, Items: Into<Box<[T]>>> From<Items> for Parts<T> {
    fn from(items: Items) -> Self {
        Self(List::new(items.into()).into())
    }
}

impl<T> Default for Parts<T> {
    fn default() -> Self {
        [].into()
    }
}

impl<T> FromIterator<T> for Parts<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Box::from_iter(items).into()
    }
}

impl<T: Clone> IntoIterator for Parts<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.into_vec().into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Parts<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Hash> Hash for Parts<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(*self.0.hash.get_or_init(|| FxBuildHasher.hash_one(&**self)));
    }
}

impl<T: Eq> PartialEq for Parts<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

impl<T: Eq> Eq for Parts<T> {}

impl<T: Ord> PartialOrd for Parts<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Ord> Ord for Parts<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) { Ordering::Equal } else { (**self).cmp(other) }
    }
}

impl<T: fmt::Debug> fmt::Debug for Parts<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_leaves_copies_alone_and_renews_contents_and_hash() {
        let facts = |parts: &Parts<u32>| {
            (parts.contents(|&size| Contents { size, ..Contents::default() }), FxBuildHasher.hash_one(parts))
        };
        let original = Parts::from([1, 2]);
        let before = facts(&original);
        let mut copy = original.clone();
        for item in [5, 7] {
            copy[0] = item;
            assert_eq!(facts(&copy), facts(&[item, 2].into()));
        }
        assert_eq!((facts(&original), &original[..]), (before, &[1, 2][..]));
    }
}
