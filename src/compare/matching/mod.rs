//! Takes two surfaces, and decides which old symbol or member is which new one.
//!
//! Most match by name. The rest need [`Evidence`] of a rename.

mod members;
mod operands;
mod private;
mod renames;
mod symbols;

pub(super) use members::{MemberPairs, have_same_names, match_members};
pub(crate) use private::follow_moves;
pub(crate) use renames::Evidence;
pub(super) use renames::outline;
pub(crate) use symbols::Matching;
pub(super) use symbols::{Match, unpacks};
