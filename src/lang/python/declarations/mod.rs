//! Takes the statements of a Python module, and declares its classes, functions, constants and aliases.
//!
//! This is the language alone. `pulumi` uses it for all that a generator gives no meaning of its own. `generics` and
//! `inheritance` run once the package is linked, since they need to know what each name refers to.

mod annotation;
mod classes;
mod enums;
mod functions;
mod generics;
mod inheritance;
mod module;
mod reader;
mod stability;
mod variables;

pub(super) use annotation::{Annotations, is_known_word};
pub(super) use generics::bind_variables;
pub(super) use inheritance::classify_by_bases;
pub(super) use reader::{Reader, by_name, prose};
