//! What Pulumi's generator means by the Python that it writes.
//!
//! `detect` says which files are Pulumi's, and `needs` what the skeleton must keep of them. `module` reads such a file:
//! `resources`, `functions`, `types` and `config` take what is theirs, and the rest goes to the plain reader. They share
//! `layer`, which holds their state, `annotation`, which unwraps `Input` and `Output`, and `body`, which reads function
//! bodies. `components` completes hand-written resources. `linked` has the steps that need the whole package, and
//! `stored` mends early snapshots.

mod annotation;
mod body;
mod components;
mod config;
mod detect;
mod functions;
mod layer;
mod linked;
mod module;
mod needs;
mod resources;
mod stored;
mod types;

pub(super) use detect::{seems_to_use_pulumi, uses_pulumi};
pub(super) use linked::finish;
pub(super) use module::{read, read_helpers};
pub(super) use needs::Generated;
pub(super) use stored::complete_stored;
