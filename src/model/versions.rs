//! The two versions of a comparison.

use serde::Serialize;

/// One of the two things that are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Version {
    /// The earlier version.
    Old,
    /// The later version.
    New,
}

impl Version {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Old => "old",
            Self::New => "new",
        }
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Old => Self::New,
            Self::New => Self::Old,
        }
    }
}

/// One thing for each of the two versions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Both<T> {
    pub old: T,
    pub new: T,
}

impl<T> Both<T> {
    pub fn from_fn(mut make: impl FnMut(Version) -> T) -> Self {
        Self { old: make(Version::Old), new: make(Version::New) }
    }

    pub fn get(&self, version: Version) -> &T {
        match version {
            Version::Old => &self.old,
            Version::New => &self.new,
        }
    }

    pub fn as_ref(&self) -> Both<&T> {
        Both { old: &self.old, new: &self.new }
    }

    pub fn all(self, test: impl Fn(T) -> bool) -> bool {
        test(self.old) && test(self.new)
    }

    pub fn any(self, test: impl Fn(T) -> bool) -> bool {
        test(self.old) || test(self.new)
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Both<U> {
        Both { old: convert(self.old), new: convert(self.new) }
    }
}

impl<T: Clone> Both<&T> {
    pub fn cloned(self) -> Both<T> {
        self.map(T::clone)
    }
}
