//! Tests of the real binary. They are one crate, so that they link once.

mod cli;
mod docs;
mod gaps;
mod properties;
mod python;
mod renames;
mod rules;
mod sources;
mod support;
mod typescript;
