//! Takes the lock files of a repository at two revisions, and gives the packages whose versions differ.
//!
//! `formats` knows each kind of lock file by its name, and has `python`, `npm`, `pnpm` or `yarn` read it into `locked`
//! packages. `bumps` compares two such lists.
//!
//! Invariant: an address in a lock file only says whether a package comes from an index. It is never followed.

mod bumps;
mod formats;
mod locked;
mod npm;
mod pnpm;
mod python;
mod yarn;

pub(crate) use bumps::{Bump, Lock, changed};
#[cfg(any(fuzzing, test))]
pub(crate) use formats::Format;
pub(crate) use locked::Locked;
