//! Keeps one copy of each type and each summary of docs, as an SDK has several members for each distinct one.
//!
//! Each thread has its own store, so no lock is taken. Both versions of a comparison are read on the same threads,
//! and the stores end with those.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::types::Type;

/// A store that is full starts again, or a long series of releases would keep all that they ever had.
const CAPACITY: usize = 28_000;

thread_local! {
    /// By a hash of the type and of the declarations that it refers to.
    static TYPES: RefCell<FxHashMap<u64, Arc<Type>>> = RefCell::default();
    static TEXTS: RefCell<FxHashSet<Arc<str>>> = RefCell::default();
}

/// The type of a member. A copy costs nothing, and two from the store compare by their address.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SharedType(Arc<Type>);

impl SharedType {
    /// Changes this member's type, and no other's.
    pub fn update<T>(&mut self, change: impl FnOnce(&mut Type) -> T) -> T {
        let mut ty = Type::clone(self);
        let result = change(&mut ty);
        *self = ty.into();
        result
    }

    /// Equal only for copies of one type, and only while one of them lives.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl From<Type> for SharedType {
    fn from(ty: Type) -> Self {
        // These seldom repeat, and can be large.
        if ty.contains(&|part| matches!(part, Type::Function(_) | Type::Object(_))) {
            return Self(ty.into());
        }
        let mut key = FxBuildHasher.hash_one(&ty);
        ty.for_each_reference(&mut |reference| key = FxBuildHasher.hash_one((key, reference.id)));
        let ids = |ty: &Type| {
            let mut ids = Vec::new();
            ty.for_each_reference(&mut |reference| ids.extend(reference.id));
            ids
        };
        TYPES.with_borrow_mut(|types| match types.get(&key) {
            Some(known) if **known == ty && ids(known) == ids(&ty) => Self(known.clone()),
            _ => {
                if types.len() == CAPACITY {
                    types.clear();
                }
                Self(types.entry(key).insert_entry(ty.into()).get().clone())
            }
        })
    }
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

pub(super) fn shared_text(text: &str) -> Arc<str> {
    TEXTS.with_borrow_mut(|texts| {
        texts.get(text).cloned().unwrap_or_else(|| {
            if texts.len() == CAPACITY {
                texts.clear();
            }
            let text = Arc::<str>::from(text);
            texts.insert(text.clone());
            text
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Reference, SymbolId};

    #[test]
    fn types_share_a_copy_only_if_they_refer_to_the_same_declarations() {
        let list = |id| {
            SharedType::from(Type::list(Type::Named(Reference { name: "A".into(), id: Some(SymbolId(id)) })))
        };
        let [first, again, other] = [1, 1, 2].map(list);
        assert_eq!(first.address(), again.address());
        assert_eq!(other.references()[0].id, Some(SymbolId(2)));
    }
}
