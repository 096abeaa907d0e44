//! Takes a type and the surface that it belongs to, and tells what it means there: what an alias or an operation stands
//! for, which members it inherits, which way values flow through its parts, and which other types it fits.
//!
//! Most of it is methods of `Surface`. Only `fit` knows of a second version.

mod aliases;
mod budget;
mod components;
mod conditional;
mod fit;
mod intrinsics;
mod operators;
mod shape;
pub(crate) mod standard;
mod templates;
mod values;
mod variance;

pub(crate) use fit::{
    Answers, Assignability, Fit, Shapes, Tolerance, Versions, is_demanding, tags, without_names,
};
pub(crate) use shape::{SELF, Shape, is_self, without_results};
pub(crate) use variance::Flow;
