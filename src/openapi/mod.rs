//! Takes an OpenAPI 3.0 or 3.1 document, in one file or several, and gives its surface in the form of
//! [`wire`](crate::model::wire).
//!
//! `files` reads all that the document refers to, `operations` goes through its paths, and `schemas` turns each
//! schema into a type. Spelling is erased on the way: references, `allOf`, and the two ways to write `null` and a bound.

mod bounds;
mod conjunction;
mod files;
mod json;
mod operations;
mod schemas;

pub(crate) use operations::read;
