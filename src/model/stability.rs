//! How much a package promises of a declaration.

use serde::{Deserialize, Serialize};

use super::types::Traits;

/// The order is from the most that is promised to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stability {
    #[default]
    Stable,
    /// Alpha, beta or experimental.
    Unstable,
    /// No API, though programs can reach it.
    Internal,
}

impl From<Traits> for Stability {
    fn from(traits: Traits) -> Self {
        match (traits.contains(Traits::INTERNAL), traits.contains(Traits::UNSTABLE)) {
            (true, _) => Self::Internal,
            (false, true) => Self::Unstable,
            (false, false) => Self::Stable,
        }
    }
}

impl From<Stability> for Traits {
    fn from(stability: Stability) -> Self {
        match stability {
            Stability::Stable => Self::empty(),
            Stability::Unstable => Self::UNSTABLE,
            Stability::Internal => Self::INTERNAL,
        }
    }
}
