//! Takes two types, each of either version, and says whether every value of the one is a value of the other.
//!
//! `assignability` asks the question, and each other module adds the methods for one sort of type.

mod answers;
mod assignability;
mod classes;
mod names;
mod operations;
mod shapes;
mod signatures;
mod structure;
mod tolerance;

pub(crate) use answers::{Answers, Fit};
pub(crate) use assignability::{Assignability, Tolerance, Versions};
pub(crate) use operations::without_names;
pub(crate) use shapes::Shapes;
pub(crate) use signatures::is_demanding;
pub(crate) use tolerance::tags;
