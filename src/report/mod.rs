//! Takes the matching of two versions, and gives a [`Report`]: the changes judged, placed, sorted, folded and counted.
//!
//! Invariant: order, counts and the verdict are settled here, so no two formats can disagree.

mod advice;
mod bump;
mod context;
mod counts;
mod entry;
mod excerpt;
mod filter;
mod finding;
mod folding;
mod gate;
mod merging;
mod package;
mod packaging;
mod paths;
mod reach;
mod release;
mod review;
mod summary;
mod values;
mod view;
mod wire;
mod wording;

pub(crate) use advice::advice;
pub use bump::Bump;
pub(crate) use counts::Counts;
pub(crate) use entry::{Entry, PRESENCE};
pub(crate) use filter::{Filter, Pattern};
pub(crate) use finding::fingerprint;
pub use finding::{Finding, Location};
pub(crate) use folding::Accepted;
pub use gate::{Gate, Objection, Outcome};
pub use package::Report;
pub(crate) use reach::Reach;
pub(crate) use release::{Release, plain_name};
pub(crate) use review::{Part, Product, Review, SkipReason, Skipped, State};
pub(crate) use summary::EntrySummary;
pub(crate) use view::{View, Whole};
pub(crate) use wording::{Style, noun, sentence};
