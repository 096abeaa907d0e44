//! What an SDK offers, in one form for every language.
//!
//! Invariant: plain data. No I/O, no parser types, and no judgement of a change. The serde names here
//! are part of the snapshot and report formats.

mod docs;
mod language;
mod names;
mod notation;
mod package;
mod signature;
mod surface;
mod symbol;
mod types;
mod version;
mod versions;

pub(crate) use docs::{Docs, trimmed_lines};
pub use language::Language;
pub(crate) use language::{
    CallRules, ClassRules, LanguageRules, ModuleRules, PulumiRules, Requiredness, TypeRules,
};
pub(crate) use names::{
    Name, VALUE, ancestors, copy_name, display_name, head_and_rest, join, last_segment, parent_path,
    without_type_namespace,
};
pub(crate) use package::{Floor, Package};
pub(crate) use signature::{Field, Parameter, Passing, Signature, Variable, is_default};
pub(crate) use surface::{Flaw, FlawKind, Gap, Spelling, Surface};
pub(crate) use symbol::{
    Accepts, CALL, CONSTRUCT, Kind, Location, Member, STRING_INDEX, Side, Symbol, Traits, Twin, TwinForm,
};
pub(crate) use types::{Primitive, SLOT, Type};
pub(crate) use version::{VersionNumber, VersionScheme};
pub(crate) use versions::{Both, Version};
