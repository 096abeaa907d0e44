//! Takes a repository or a workspace, and gives a [`Review`](crate::report::Review) of all its packages.
//!
//! 1. `discovery` finds the packages, and groups those that are released together.
//! 2. `tags` finds the last release of each.
//! 3. `comparison` compares each package that has changed since.
//! 4. `versions` settles the version numbers, where the manifests hold placeholders.

mod audits;
mod comparison;
mod discovery;
mod members;
mod named;
mod products;
mod run;
mod tags;
mod versions;

pub(crate) use audits::{Audited, audit};
pub(crate) use named::{Compared, sources};
pub(crate) use run::{Request, review};
