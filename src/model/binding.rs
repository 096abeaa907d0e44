//! A name that a program can import, and that no public symbol stands for.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The last step of the binding that stands for whatever a module's `__getattr__` may give.
pub(crate) const ANY_NAME: &str = "*";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Binding {
    pub promise: Promise,
    /// The file and line, where something is promised.
    pub place: Option<(Arc<str>, u32)>,
}

/// How far programs may count on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Promise {
    /// Its module imports it for its own use.
    #[default]
    None,
    /// Its package imports this submodule, so that programs need not.
    Submodule,
    /// It is exported, and comes from a module that has no source.
    Compiled,
    /// It looks public, and its module does not list it.
    Unlisted,
    /// Its module's code binds it, and the stub does not.
    Unstubbed,
    /// It is another name for a module, and is listed.
    Listed,
}
