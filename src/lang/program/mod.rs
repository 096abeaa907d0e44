//! A program that uses an SDK, or the code of an SDK, in one small form for Python, TypeScript and JavaScript.
//!
//! `form` declares it, `walk` visits its parts, and `language` is what each language adds for `impact`.

mod form;
#[cfg(feature = "cli")]
mod language;
mod walk;

pub(crate) use form::*;
#[cfg(feature = "cli")]
pub(crate) use language::{Alias, ImportPath, Programs};
pub(crate) use walk::Node;
