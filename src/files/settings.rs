//! What the user asks of a comparison of files.

use std::time::Duration;

use crate::limits::Limits;

pub(crate) struct Settings<'a> {
    /// Whether a path is to be listed.
    pub wants: &'a (dyn Fn(&str) -> bool + Sync),
    pub hides_docs: bool,
    pub makes_patch: bool,
    /// For the diff of one file.
    pub time_limit: Duration,
    pub limits: Limits,
}
