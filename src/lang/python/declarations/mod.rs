//! Takes the statements of a Python module, and declares its classes, functions, constants and aliases.
//!
//! This is the language alone. `pulumi` uses it for all that a generator gives no meaning of its own. `generics`,
//! `inheritance` and `instances` run once the package is linked, since they need to know what each name refers to.

mod annotation;
mod classes;
mod enums;
mod functional;
mod functions;
mod generics;
mod inheritance;
mod instances;
mod module;
mod pending;
mod reader;
mod records;
mod stability;
mod variables;

pub(super) use annotation::{Annotations, is_known_word};
pub(super) use classes::SLOTS;
pub(super) use enums::is_standard_enum;
pub(super) use generics::bind_variables;
pub(super) use inheritance::{
    classify_by_bases, imply_defaults, inherit_annotations, is_model, keep_constructors, settle_members,
};
pub(super) use instances::bind_instances;
pub(super) use pending::{note as note_pending, settle as settle_pending};
pub(super) use reader::{Reader, by_name, prose};
