//! Takes a type and the surface that it belongs to, and tells what it means there: what an alias stands for, which
//! members it inherits, and which way values flow through its parts.
//!
//! Most of it is methods of `Surface`. Nothing here knows of a second version.

mod aliases;
mod shape;
pub(crate) mod standard;
mod variance;

pub(crate) use aliases::{INDEXED, TYPE_OF};
pub(crate) use shape::{SELF, Shape};
pub(crate) use variance::Flow;
