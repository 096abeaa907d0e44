//! Takes the SDKs and the schema of one release, and gives an [`Audit`]: where they disagree, and what is wrong with each
//! by itself.
//!
//! Invariant: what differs between languages by design is at most a counted note.

mod agreement;
mod components;
mod coverage;
mod floors;
mod grouping;
mod members;
mod report;
pub(crate) mod run;
mod scope;
mod soundness;
mod types;
mod undeclared;
mod vendor;

pub(crate) use report::{Audit, Audits, Column, Observation, Standing};
