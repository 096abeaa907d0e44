//! What each kind of declaration holds.

use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;

use super::kind::Kind;
use super::member::Member;
use super::names::Name;
use super::reference::Reference;
use super::types::{Type, Variable};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Class(Class),
    Interface(Interface),
    /// Its overloads, or `Unstated` where a decorator makes something else of it.
    Function(Type),
    Alias(Alias),
    Constant(Type),
    Enum(Enum),
    Pulumi(PulumiItem),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Class {
    pub members: Vec<Member>,
    pub heritage: Heritage,
    /// Only its subclasses can construct it.
    pub is_abstract: bool,
    pub has_private_members: bool,
    /// What it has apart from its API, where programs can use that all the same. It is not stored.
    pub other_names: Option<ThinVec<Name>>,
    /// For a class that is constructed from its fields, as a dataclass is: those that calls may pass by position.
    pub record: Option<ThinVec<Name>>,
}

/// A type that values have by their members: an interface, a TypedDict or a Protocol.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Interface {
    pub members: Vec<Member>,
    pub heritage: Heritage,
    /// Programs build its values from their keys, as they do for a TypedDict.
    pub is_record: bool,
    /// The resource or function that takes or gives it.
    pub owner: Option<Box<Reference>>,
}

/// What stands after the name of a class or interface.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Heritage {
    pub type_parameters: ThinVec<Variable>,
    pub bases: ThinVec<Type>,
    pub marks: Marks,
}

bitflags::bitflags! {
    /// What a class says of itself, through its decorators and special members. Its subclasses inherit all but `FINAL` and
    /// the last two.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub(crate) struct Marks: u16 {
        const FINAL = 1;
        const HASHED = 2;
        const UNHASHABLE = 4;
        const ORDERED = 8;
        /// Its values are tuples of its fields.
        const TUPLE = 16;
        /// It is a protocol that `isinstance` takes.
        const RUNTIME_CHECKED = 32;
        /// Its constructor takes a field that has an alias by its own name too.
        const TAKES_NAMES = 64;
        /// It has a `__getattr__` that type checkers see, which may give any member.
        const OPEN = 128;
        /// Its settings may give its fields any aliases, or are written elsewhere.
        const OPEN_SETTINGS = 1024;
        /// The functions of `dataclasses` take it.
        const DATACLASS = 2048;
        /// It has a decorator or a metaclass, which may make a record of it.
        const DECORATED = 256;
        /// A decorator writes its constructor, from its own fields and those of the records among its bases.
        const GENERATED = 512;
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Alias {
    pub type_parameters: ThinVec<Variable>,
    pub value: Type,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Enum {
    pub values: Vec<Member>,
    /// Whether its members stand apart from their literals, as those of a TypeScript `enum` do, and of a Python one that
    /// mixes in no `str` or `int`. `None` if the source does not say.
    pub is_nominal: Option<bool>,
    /// Whether it is only an object of literals, and no type of its name stands for those.
    pub is_constant: bool,
}

/// A resource or function of a provider, or a type that belongs to one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PulumiItem {
    pub role: PulumiRole,
    /// A resource's outputs, a function's parameters, or a type's properties.
    pub members: Vec<Member>,
    pub twin: Option<Box<Twin>>,
    /// No generator wrote it, so each language has it in its own way.
    pub is_hand_written: bool,
    /// The wire paths of the inputs whose change replaces the resource, sorted. `None` if the source does not say.
    pub replace_on_changes: Option<ThinVec<Name>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PulumiRole {
    Resource(Resource),
    Invoke(Box<Invoke>),
    Part(Box<Part>),
    /// A nested input or output type.
    Type,
    Config,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Resource {
    /// It only groups other resources, and so inherits no `id`.
    pub is_component: bool,
    pub is_abstract: bool,
    /// Whether all of its class was read, as for a hand-written one. Early snapshots have only its outputs.
    pub is_whole_class: bool,
    /// Pulumi's own class is not among the bases.
    pub heritage: Heritage,
}

/// A function or method that calls the provider.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Invoke {
    pub is_method: bool,
    /// The parameters that calls may pass by position, in order.
    pub positional: Vec<Name>,
    pub returns: Option<Type>,
    /// Its result can also be read without awaiting it.
    pub is_synchronous: bool,
}

/// The inputs, state or result of a resource or function. The symbol's side says which.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub owner: Reference,
    pub owner_kind: Kind,
}

/// Marks a symbol as a second way to write another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Twin {
    pub form: TwinForm,
    pub of: Reference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TwinForm {
    /// `WidgetSpecArgsDict`.
    Dict,
    /// The keyword parameters of a resource that also has an Args class.
    Constructor,
    /// `get_widget_output` and its argument types, which take Outputs.
    Lifted,
}

impl Item {
    pub fn alias(value: Type) -> Self {
        Self::Alias(Alias { type_parameters: ThinVec::new(), value })
    }

    pub fn pulumi(role: PulumiRole, members: Vec<Member>) -> Self {
        Self::Pulumi(PulumiItem::new(role, members))
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Class(_) => Kind::Class,
            Self::Interface(_) => Kind::Interface,
            Self::Function(_) => Kind::Function,
            Self::Alias(_) => Kind::Alias,
            Self::Constant(_) => Kind::Constant,
            Self::Enum(_) => Kind::Enum,
            Self::Pulumi(item) => item.role.kind(),
        }
    }
}

impl PulumiItem {
    pub fn new(role: PulumiRole, members: Vec<Member>) -> Self {
        Self { role, members, twin: None, is_hand_written: false, replace_on_changes: None }
    }
}

impl PulumiRole {
    pub fn part_of(owner: impl Into<Reference>, owner_kind: Kind) -> Self {
        Self::Part(Part { owner: owner.into(), owner_kind }.into())
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Resource(_) => Kind::Resource,
            Self::Invoke(invoke) if invoke.is_method => Kind::Method,
            Self::Invoke(_) => Kind::Invoke,
            Self::Part(part) => part.owner_kind,
            Self::Type => Kind::Type,
            Self::Config => Kind::Config,
        }
    }
}
