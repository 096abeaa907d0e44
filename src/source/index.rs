//! The kinds of index from which published releases are downloaded.

use crate::model::VersionScheme;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Index {
    PyPi,
    Npm,
}

impl Index {
    pub(super) const ALL: [Self; 2] = [Self::PyPi, Self::Npm];

    /// What stands before the colon in an argument such as `pypi:NAME@VERSION`.
    pub(super) fn prefix(self) -> &'static str {
        match self {
            Self::PyPi => "pypi",
            Self::Npm => "npm",
        }
    }

    pub fn versions(self) -> VersionScheme {
        match self {
            Self::PyPi => VersionScheme::Pep440,
            Self::Npm => VersionScheme::SemVer,
        }
    }

    /// Whether a name may have the form `@scope/name`.
    pub(super) fn has_scopes(self) -> bool {
        self == Self::Npm
    }
}
