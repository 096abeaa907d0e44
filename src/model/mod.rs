//! What an SDK offers, in one form for every language: a [`Surface`] of [`Symbol`]s, their [`Member`]s and [`Type`]s.
//!
//! This is data, and the methods that build it, look it up and write it out. What a type means is for `types` to say,
//! and how two versions differ for `compare`. The serde names here are part of the snapshot and report formats.

mod binding;
mod docs;
mod flaw;
pub(crate) mod http;
mod installed;
mod item;
mod kind;
mod language;
mod meanings;
mod member;
mod names;
mod notation;
mod operations;
mod package;
mod parts;
mod provider;
mod reference;
mod remark;
mod setups;
mod signature;
mod spelling;
mod stability;
mod stars;
mod store;
mod surface;
mod symbol;
mod symbols;
mod type_forms;
mod type_walk;
mod types;
mod version;
mod versions;
pub(crate) mod wire;

pub(crate) use binding::{ANY_NAME, Binding, Promise};
pub(crate) use docs::{Docs, trimmed_lines, without_spans};
pub(crate) use flaw::{Flaw, FlawKind, Gap};
pub(crate) use installed::{Installed, Offer, Ways};
pub(crate) use item::{
    Alias, Class, Enum, Heritage, Interface, Invoke, Item, Marks, PulumiItem, PulumiRole, Resource, Twin,
    TwinForm,
};
pub(crate) use kind::{Kind, Side};
pub use language::Language;
pub(crate) use language::{
    CallRules, ClassRules, LanguageRules, ModuleRules, PulumiRules, Requiredness, TypeRules,
};
pub(crate) use member::{
    Accepts, CALL, CONSTRUCT, Member, STATIC_PREFIX, STRING_INDEX, find_member, sort_members,
};
pub(crate) use names::{
    ELSEWHERE, FOREIGN_STAR, Name, VALUE, ancestors, capitalised, concatenated, copy_name, deep_path,
    display_name, head_and_rest, join, last_segment, loose, parent_path, without_type_namespace,
};
pub(crate) use notation::Speller;
#[cfg(feature = "cli")]
pub(crate) use package::declared_package;
pub(crate) use package::{Floor, Package};
pub(crate) use parts::Holes;
pub(crate) use provider::{Provider, Sdk, SdkNames};
pub(crate) use reference::{Reference, SymbolId};
pub(crate) use remark::Remark;
pub(crate) use setups::{Extent, Setups, System};
pub(crate) use spelling::{Spelling, Spellings};
pub(crate) use stability::Stability;
pub(crate) use stars::{MOST_PATHS, SharedStars, Unshared, too_many_paths};
pub(crate) use store::SharedType;
pub(crate) use surface::{EntryFile, Surface, Variance};
pub(crate) use symbol::{Location, Registration, Symbol, Visibility};
pub(crate) use symbols::Symbols;
pub(crate) use types::{
    Field, Operator, Parameter, Passing, Primitive, SLOT, Signature, Traits, Type, Variable, is_default,
};
pub(crate) use version::{VersionNumber, VersionScheme};
pub(crate) use versions::Both;
pub use versions::Version;
