//! Takes two HTTP APIs, and gives their changes, each with the operations that have it.
//!
//! Schemas are paired by the way to them and not by name, so one that moves or is inlined is no change. `pairs`
//! compares each pair of objects once for each direction, however many operations lead to it. `operations` then names each
//! change after the nearest of those.

mod arms;
mod bounds;
mod operations;
mod pairs;

pub(crate) use operations::{Reached, changes};
