//! Remembers what computed types stand for, as the same ones are asked for again and again.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::types::Type;

/// One that is full starts again.
const CAPACITY: usize = 50_000;

/// A copy starts empty, as a surface is only copied to be changed.
#[derive(Default)]
pub(crate) struct Meanings(Mutex<FxHashMap<Type, Option<Type>>>);

impl Clone for Meanings {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Meanings {
    /// The inner `None` is for a type that is known to have none.
    pub fn get(&self, ty: &Type) -> Option<Option<Type>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(ty).cloned()
    }

    pub fn insert(&self, ty: Type, meaning: Option<Type>) {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() == CAPACITY {
            known.clear();
        }
        known.insert(ty, meaning);
    }
}
