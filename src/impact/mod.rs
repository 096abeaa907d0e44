//! Takes two versions of a package and a program, and gives the lines of the program that the upgrade touches.
//!
//! The program is followed, not run, and that twice: once against each version. `flow` and `expressions` give each
//! expression a `value` that says where it came from, so a name counts only if it leads to the package. `narrowing`,
//! `sorting`, `branches` and `facts` keep what tests show. `calls`, `classes`, `imports`, `library` and `methods` follow
//! the program's own functions and files, and the standard ones. `names`, `outputs`, `invoke`, `inputs`, `passing`,
//! `callbacks` and `conformance` hold each use against its type, as a type checker would, and note each `fault`.
//!
//! A line breaks if it has a fault against the new version that it has not against the old one, so what is misunderstood
//! in both cancels out. The findings of the diff explain the faults, and `effects` adds what no type shows, such as a new
//! default.
//!
//! Where a trace meets the type of a third package, `rounds` has `installation` read that package and `graft` make it a part
//! of the surface, and follows the program again.

mod annotations;
mod assignments;
mod branches;
mod callbacks;
mod calls;
mod changes;
mod classes;
mod conformance;
mod effects;
mod expressions;
mod facts;
mod fault;
mod flow;
mod generics;
mod graft;
mod imports;
mod inputs;
mod installation;
mod invoke;
mod library;
mod lost;
mod members;
mod methods;
mod names;
mod narrowing;
mod operators;
mod outputs;
mod parts;
mod passing;
mod program;
mod report;
mod rounds;
mod run;
mod sdk;
mod sorting;
mod standard_types;
mod tracer;
mod value;
mod verdicts;

pub(crate) use installation::{Shelf, Supply};
pub(crate) use program::Program;
pub(crate) use report::{Cause, Impact, Use, Verdict, lines_in_words};
pub(crate) use run::{files_of, judge, run, with_options};
pub(crate) use verdicts::{User, is_shipped};
