//! Gives the hasher by which equal texts are known within one run.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use highway::{HighwayHasher, Key};

/// Its key is random, so that nobody can prepare two texts with one digest.
pub(crate) fn secret_hasher() -> HighwayHasher {
    static KEY: LazyLock<Key> =
        LazyLock::new(|| Key(std::array::from_fn(|index| RandomState::new().hash_one(index))));
    HighwayHasher::new(*KEY)
}
