//! Takes the findings of a diff and a user's program, and gives the lines of the program that they touch.
//!
//! The program is followed, not run. `flow` gives each expression a `value` that says where it came from, so a name is a
//! hit only if it leads to the SDK. `calls`, `imports` and `library` follow the program's own functions and files, and the
//! standard ones. `names`, `invoke`, `inputs` and `outputs` hold each use of the SDK against the findings, and `effects`
//! says what each kind of change does to it.
//!
//! Invariant: where a value that cannot be followed meets a change, the line is listed to be checked by hand.

mod annotations;
mod calls;
mod effects;
mod file;
mod fit;
mod flow;
mod imports;
mod inputs;
mod invoke;
mod library;
mod modules;
mod names;
mod outputs;
mod parts;
mod report;
pub(crate) mod run;
mod sdk;
mod tracer;
mod value;

pub(crate) use report::{Impact, Use, Verdict};
