//! What the code of an SDK says of HTTP: the request that each method sends, and what fields are called on the wire.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::names::{Name, display_name, join};
use super::types::is_default;

/// Empty for a package that sends no request by a route that could be read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Http {
    /// Sorted.
    pub requests: Vec<Request>,
    /// The routes of code that is no part of the API, as far as was seen.
    pub private_routes: BTreeSet<Name>,
    /// By symbol and member, those that differ from the member's own name.
    pub wire_names: BTreeMap<Name, BTreeMap<Name, Name>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Request {
    /// The function that sends it, or the class of the method that does.
    pub symbol: Name,
    #[serde(default, skip_serializing_if = "is_default")]
    pub member: Option<Name>,
    /// As in `POST /pots/{id}`. `None` where the code computes it.
    pub route: Option<Name>,
    /// Its body and its query.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sent: Vec<Sent>,
}

/// In each, `from` is a parameter, and then the members that lead to the value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Sent {
    /// `from` is empty for a value that the method makes itself. `model` may give the key another name.
    Field {
        key: Name,
        from: Vec<Name>,
        #[serde(skip)]
        model: Option<Name>,
    },
    /// All the fields of a value but these.
    Whole {
        from: Vec<Name>,
        #[serde(default, skip_serializing_if = "is_default")]
        without: Vec<Name>,
    },
    /// What could not be followed, and may hold any field.
    Unknown,
}

impl Request {
    pub fn sender(&self) -> Name {
        join(display_name(&self.symbol), self.member.as_deref().unwrap_or_default())
    }
}

impl Http {
    /// What a table in the code calls this member on the wire.
    pub fn remapped(&self, holder: &str, member: &str) -> Option<&Name> {
        self.wire_names.get(holder)?.get(member)
    }
}
