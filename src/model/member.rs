//! A member of a symbol: a property, a method, an input or output, or the value of an enum.

use serde::{Deserialize, Serialize};

use super::docs::Docs;
use super::names::Name;
use super::remark::Remark;
use super::store::SharedType;
use super::types::{Field, Traits, Type};

/// The members that stand for TypeScript's call, construct and index signatures.
pub(crate) const CALL: &str = "()";
pub(crate) const CONSTRUCT: &str = "new()";
pub(crate) const STRING_INDEX: &str = "[string]";
/// Starts the name of a static member whose instances have one of that name too.
pub(crate) const STATIC_PREFIX: &str = "static ";

bitflags::bitflags! {
    /// The ways in which an input may be given, beyond what its type says.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub(crate) struct Accepts: u8 {
        /// Another resource's Output in place of the value.
        const OUTPUT = 1;
        /// Outputs as the elements of a list or map.
        const OUTPUT_ELEMENTS = 2;
        /// A dict in place of an Args class.
        const DICT = 4;
    }
}

/// In `wire_name`, `required` and `secret`, `None` means that the source does not say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub name: Name,
    pub wire_name: Option<Name>,
    /// Without the absence that `required` allows, though Python's `None` is a value in hand-written code. An enum
    /// value has its literal here.
    pub ty: SharedType,
    pub required: Option<bool>,
    /// Where a schema gives TypeScript a list of required names of its own.
    pub required_in_typescript: Option<bool>,
    pub accepts: Accepts,
    pub traits: Traits,
    pub secret: Option<bool>,
    pub default: Option<Remark>,
    pub deprecated: Option<Remark>,
    pub docs: Docs,
    /// In the file of its symbol.
    pub line: u32,
}

impl Member {
    fn add_overloads(&mut self, later: &Self) -> bool {
        let are_overloads = (self.traits & later.traits).contains(Traits::METHOD)
            && self.ty.update(|ty| ty.add_overloads(&later.ty));
        self.deprecated.take_if(|_| are_overloads && later.deprecated.is_none());
        if are_overloads {
            self.traits -= (Traits::UNSTABLE | Traits::INTERNAL) - later.traits;
        }
        are_overloads
    }

    /// As programs write it.
    pub fn plain_name(&self) -> &str {
        self.name.strip_prefix(STATIC_PREFIX).unwrap_or(&self.name)
    }

    /// What the constructor of a record calls this field.
    pub fn keyword(&self) -> &Name {
        self.wire_name.as_ref().filter(|_| self.traits.contains(Traits::ALIASED)).unwrap_or(&self.name)
    }

    /// False for what a hand-written resource has only as a class, such as its constructor.
    pub fn is_known_to_pulumi(&self) -> bool {
        !self.traits.contains(Traits::CLASS_ONLY)
    }

    pub fn has_own_symbol(&self) -> bool {
        self.traits.contains(Traits::OWN_SYMBOL)
    }

    /// Whether they differ in nothing but their docs and place.
    pub fn declares_the_same(&self, other: &Self) -> bool {
        let Self {
            name,
            wire_name,
            ty,
            required,
            required_in_typescript,
            accepts,
            traits,
            secret,
            default,
            deprecated,
            docs: _,
            line: _,
        } = self;
        (traits, required, required_in_typescript, accepts, secret)
            == (&other.traits, &other.required, &other.required_in_typescript, &other.accepts, &other.secret)
            && (name, wire_name, ty, default, deprecated)
                == (&other.name, &other.wire_name, &other.ty, &other.default, &other.deprecated)
    }

    pub fn new(name: impl Into<Name>, ty: impl Into<SharedType>, line: u32) -> Self {
        Self {
            name: name.into(),
            wire_name: None,
            ty: ty.into(),
            required: None,
            required_in_typescript: None,
            accepts: Accepts::empty(),
            traits: Traits::empty(),
            secret: None,
            default: None,
            deprecated: None,
            docs: Docs::default(),
            line,
        }
    }
}

impl From<Member> for Field {
    fn from(Member { name, ty, required, traits, .. }: Member) -> Self {
        Self { name, ty: Type::clone(&ty), required: required != Some(false), traits }
    }
}

impl From<Field> for Member {
    fn from(Field { name, ty, required, traits }: Field) -> Self {
        Self { required: Some(required), traits, ..Self::new(name, ty, 0) }
    }
}

/// Puts members in the order of their names. Of two with one name, the later is the one that programs get, unless
/// both are overloads.
pub(crate) fn sort_members(members: &mut Vec<Member>) {
    if !members.is_sorted_by(|a, b| a.name < b.name) {
        members.sort_by(|a, b| a.name.cmp(&b.name));
        members.dedup_by(|later, earlier| {
            let is_repeated = later.name == earlier.name;
            if is_repeated && !earlier.add_overloads(later) {
                std::mem::swap(later, earlier);
            }
            is_repeated
        });
    }
    members.shrink_to_fit();
}

/// Needs the members as `sort_members` leaves them.
pub(crate) fn find_member<'m>(members: &'m [Member], name: &str) -> Option<&'m Member> {
    members.binary_search_by(|member| member.name.as_str().cmp(name)).ok().map(|at| &members[at])
}
