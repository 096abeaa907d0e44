//! How one symbol refers to another.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::names::Name;

/// Identifies a declaration within one surface, whatever names it is exported under.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SymbolId(pub u32);

/// References compare by name alone, so that `==` says whether types of two versions are spelled alike. Whether they
/// also lead to one declaration is for the matching of the versions to say.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Reference {
    /// As its file writes it until it is linked, and then as reports write it.
    pub name: Name,
    /// `None` until it is linked, and for what the package does not declare.
    #[serde(skip)]
    pub id: Option<SymbolId>,
}

impl<T: Into<Name>> From<T> for Reference {
    fn from(name: T) -> Self {
        Self { name: name.into(), id: None }
    }
}

impl PartialEq for Reference {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Reference {}

impl PartialOrd for Reference {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Reference {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name.cmp(&other.name)
    }
}

impl Hash for Reference {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
