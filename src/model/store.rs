//! Keeps one copy of each plain type and each summary of docs, as an SDK has many members for each distinct one.
//!
//! Each thread has its own store, so no lock is taken. Both versions of a comparison are read on the same threads,
//! and the stores end with those.

use std::cell::RefCell;
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::types::Type;

/// A store that is full starts again, or a long series of releases would keep all that they ever had.
const CAPACITY: usize = 28_000;

thread_local! {
    static TYPES: RefCell<FxHashSet<Arc<Type>>> = RefCell::default();
    static SUMMARIES: RefCell<FxHashMap<u32, Arc<Summary>>> = RefCell::default();
}

/// The type of a member. A copy costs nothing, and two from the store compare by their address.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SharedType(Arc<Type>);

impl SharedType {
    /// Changes this member's type, and no other's.
    pub fn update<T>(&mut self, change: impl FnOnce(&mut Type) -> T) -> T {
        change(Arc::make_mut(&mut self.0))
    }

    /// Whether more members have it than one in each version.
    pub fn is_widely_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 2
    }

    /// Equal only for copies of one type, and only while one of them lives.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl From<Type> for SharedType {
    fn from(ty: Type) -> Self {
        // These seldom repeat, and linking changes what a name refers to.
        if ty.contains(&|part| matches!(part, Type::Named(_) | Type::Function(_) | Type::Object(_))) {
            return Self(ty.into());
        }
        Self(TYPES.with_borrow_mut(|types| types.get(&ty).cloned().unwrap_or_else(|| kept(types, ty.into()))))
    }
}

fn kept(store: &mut FxHashSet<Arc<Type>>, value: Arc<Type>) -> Arc<Type> {
    if store.len() == CAPACITY {
        store.clear();
    }
    store.insert(value.clone());
    value
}

impl Deref for SharedType {
    type Target = Type;

    fn deref(&self) -> &Type {
        &self.0
    }
}

impl std::fmt::Display for SharedType {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

impl PartialEq<Type> for SharedType {
    fn eq(&self, other: &Type) -> bool {
        *self.0 == *other
    }
}

/// The opening sentence of some docs, and the checksum of all their text.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Summary {
    pub text: Box<str>,
    pub digest: u32,
}

pub(super) fn known_summary(digest: u32) -> Option<Arc<Summary>> {
    SUMMARIES.with_borrow(|summaries| summaries.get(&digest).cloned())
}

pub(super) fn shared_summary(text: &str, digest: u32) -> Arc<Summary> {
    SUMMARIES.with_borrow_mut(|summaries| {
        if let Some(known) = summaries.get(&digest).filter(|known| *known.text == *text) {
            return known.clone();
        } else if summaries.len() == CAPACITY {
            summaries.clear();
        }
        let summary = Arc::new(Summary { text: text.into(), digest });
        summaries.insert(digest, summary.clone());
        summary
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_plain_types_share_a_copy_and_an_update_leaves_the_others_alone() {
        let [mut first, again] = [(); 2].map(|()| SharedType::from(Type::list(Type::Any)));
        assert_eq!(first.address(), again.address());
        first.update(|ty| *ty = Type::NULL);
        assert!(first == Type::NULL && again == Type::list(Type::Any));
    }
}
