//! Takes a report, and writes release notes in the form of Keep a Changelog, with the breaking changes first.

mod items;
mod notes;
mod prepend;

pub(crate) use notes::{Notes, unread_section};
pub(crate) use prepend::{Insertion, insert};
