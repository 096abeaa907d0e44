//! A shortcut for comparisons: a file that both versions hold unchanged is read once.
//!
//! A unit depends on nothing but its file's bytes and the end of its path. References in it are still
//! local text, so each version links its own copy, and a changed import elsewhere has its full effect.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use highway::{HighwayHash, HighwayHasher, Key};
use rustc_hash::FxHashMap;

use super::{Parsing, Unit, path_end, read_file};

/// The files that either version has come to so far.
pub(crate) struct Shelf {
    parsing: Parsing,
    /// Random, so that nobody can prepare two files with one hash.
    key: [u64; 4],
    units: Mutex<FxHashMap<[u64; 2], Claim>>,
}

/// A unit that another thread may still be reading. Its holder goes on without waiting.
#[derive(Clone, Default)]
pub(crate) struct Claim(Arc<OnceLock<Unit>>);

impl Shelf {
    pub fn new(parsing: Parsing) -> Self {
        let random = RandomState::new();
        Self { parsing, key: std::array::from_fn(|index| random.hash_one(index)), units: Mutex::default() }
    }

    pub fn read(&self, path: &str, bytes: &[u8]) -> Claim {
        let claim = Claim::default();
        if self.parsing == Parsing::Skeleton {
            let mut hasher = HighwayHasher::new(Key(self.key));
            [path_end(path).as_bytes(), b"\0", bytes].into_iter().for_each(|part| hasher.append(part));
            match self.units.lock().unwrap_or_else(PoisonError::into_inner).entry(hasher.finalize128()) {
                Entry::Occupied(earlier) => return earlier.get().clone(),
                Entry::Vacant(place) => place.insert(claim.clone()),
            };
        }
        claim.0.get_or_init(|| read_file(path, bytes, self.parsing));
        claim
    }
}

impl Claim {
    /// Once the shelf is dropped, the last holder gets the unit without a copy.
    pub fn into_unit(self) -> Unit {
        self.0.wait();
        Arc::unwrap_or_clone(self.0).into_inner().unwrap_or_default()
    }
}
