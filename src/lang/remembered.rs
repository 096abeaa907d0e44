//! Keeps what short texts were read as, since generated code repeats them.

use rustc_hash::FxHashMap;

/// Longer texts rarely repeat.
const LONGEST: usize = 400;
/// One that is full starts again. A larger one would not stay in the processor's cache.
pub(super) const CAPACITY: usize = 4096;

pub(super) struct Remembered<T>(FxHashMap<Box<str>, T>);

impl<T> Default for Remembered<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Clone> Remembered<T> {
    /// A text that `read` refuses is not remembered.
    pub fn get(&mut self, text: &str, read: impl FnOnce() -> Option<T>) -> Option<T> {
        if let Some(known) = self.0.get(text) {
            return Some(known.clone());
        }
        let found = read()?;
        if text.len() <= LONGEST {
            if self.0.len() == CAPACITY {
                self.0.clear();
            }
            self.0.insert(text.into(), found.clone());
        }
        Some(found)
    }
}
