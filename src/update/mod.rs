//! Takes a repository and a revision, and gives what each bump in its lock files does to its code.
//!
//! `run` reads the lock files and the program, `plan` says which bumps anything may import, and `judge` runs `impact` on
//! each of those.

mod judge;
mod plan;
mod report;
mod run;

pub(crate) use report::{Bumped, State, Update};
pub(crate) use run::{Request, run};
