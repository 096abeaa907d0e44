//! Types with their spelling erased: `Input[Sequence[Input[str]]]` is `list<string>`.
//!
//! The types here hold each other. Their methods are in `type_forms`, `type_walk`, `operations` and `signature`.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::names::Name;
use super::parts::Parts;
use super::reference::Reference;

/// Stands for a type within the text of one that is not modelled.
pub(crate) const SLOT: char = '§';

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Primitive {
    String,
    Integer,
    Number,
    Boolean,
    Asset,
    Archive,
    /// `None` or `null`.
    Null,
    Undefined,
    /// A result that is not meant to be used.
    Void,
    Bytes,
    BigInt,
    Symbol,
    /// TypeScript's `object`: anything but a primitive.
    Object,
    Never,
    /// Any value, of which nothing may be assumed: `unknown`, and Python's `object`.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Type {
    /// The source gives no type.
    Unstated,
    /// The author allows any value.
    Any,
    Primitive(Primitive),
    /// One value of a primitive, written as in JSON.
    Literal(Primitive, Name),
    List(Box<Type>),
    /// From strings to values of this type.
    Map(Box<Type>),
    /// Flat and sorted, with two arms or more. Build it with [`Type::union`].
    Union(Parts<Type>),
    /// A declaration of this package or of another. Referring to it keeps recursive types finite.
    Named(Reference),
    /// Source text that is not modelled. A change to it is "unknown", never "compatible".
    Opaque(Name),
    /// A generic type and then its arguments, an operator and its operands, or opaque text and what belongs in each [`SLOT`].
    Applied(Parts<Type>),
    Tuple(Parts<Type>),
    /// Flat and sorted, like a union.
    Intersection(Parts<Type>),
    /// One signature for each overload.
    Function(Parts<Signature>),
    /// An object type without a name, its fields sorted.
    Object(Parts<Field>),
    /// Shared, as each use holds the bound and the default, which may be large.
    Variable(Arc<Variable>),
    /// Stands before its operands in an `Applied`, or alone if it has none.
    Operator(Arc<Operator>),
}

/// One of TypeScript's ways to make a type from others, which are its operands.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Operator {
    /// `typeof Name`. For a constant that is one literal, that is a second operand.
    TypeOf,
    KeyOf,
    /// `Object[Key]`.
    Index,
    /// `Checked extends Pattern ? Then : Otherwise`. With `each`, it takes one arm of the first at a time, by that name.
    Conditional {
        each: Option<Name>,
    },
    /// Its operand, if it has one, is its bound.
    Infer(Name),
    /// `{ [key in Keys as NewKey]: Value }`, and as a fourth operand the type whose members keep their `?` and `readonly`,
    /// unless this adds or removes those.
    Mapped {
        key: Name,
        optional: Option<bool>,
        read_only: Option<bool>,
    },
    /// A use of the name that a conditional or mapped type around it gives.
    Bound(Name),
    /// The texts around its operands.
    Template(Box<[Name]>),
    /// `subject is Type`, as a result. `position` is that parameter's, and `None` for `this`.
    Guard {
        subject: Name,
        position: Option<usize>,
        asserts: bool,
    },
    /// `Element?` in a tuple.
    Optional,
    /// `...List` in a tuple.
    Spread,
    /// What a property's getter gives, and what its setter takes.
    Accessor,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Signature {
    #[serde(default, skip_serializing_if = "is_default")]
    pub type_parameters: Vec<Variable>,
    pub parameters: Vec<Parameter>,
    pub returns: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Parameter {
    /// With the stars or dots of a catch-all. Empty in a type that names none.
    pub name: Name,
    /// For a catch-all, that of each argument.
    #[serde(rename = "type")]
    pub ty: Type,
    pub passing: Passing,
    pub required: bool,
    /// Only where it is a literal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Passing {
    Position,
    Either,
    Keyword,
    /// Any further arguments by position.
    Rest,
    /// Any further arguments by name.
    Keywords,
    /// TypeScript's `this`, which stands last here.
    Receiver,
}

/// A member of an object type. It has no place or docs, which would make equal types differ.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Field {
    pub name: Name,
    #[serde(rename = "type")]
    pub ty: Type,
    pub required: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub traits: Traits,
}

/// A type parameter, where it is declared or used. Only its place tells it from others, as its name may change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Variable {
    pub name: Name,
    /// Among those of its class or alias, or among those of the functions around it.
    pub position: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub of_function: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bound: Option<Type>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<Type>,
    /// It stands for one arm of its bound at a time, as Python's `AnyStr` does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_constrained: bool,
}

bitflags::bitflags! {
    /// What sort of member of ordinary code this is.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
    pub(crate) struct Traits: u32 {
        const METHOD = 1;
        const STATIC = 2;
        const READ_ONLY = 4;
        const ABSTRACT = 8;
        /// It is marked as overriding, so a base has it too.
        const OVERRIDE = 16;
        /// In a record, its constructor takes it.
        const FIELD = 32;
        /// In a hand-written resource, it is no output that Pulumi knows of, as a constructor or a static property is not.
        const CLASS_ONLY = 64;
        /// In a hand-written resource, it is an `Output` of its type.
        const OUTPUT = 128;
        /// In a hand-written resource, it is a method that is also a symbol of its own, as a generated one is.
        const OWN_SYMBOL = 256;
        /// Only subclasses can use it.
        const PROTECTED = 512;
        const UNSTABLE = 1024;
        const INTERNAL = 2048;
        /// A record's constructor takes it, and its instances do not have it.
        const CONSTRUCTOR_ONLY = 1 << 12;
        /// A method gives its value.
        const PROPERTY = 1 << 13;
        /// A decorator or a call may make anything of it.
        const WRAPPED = 1 << 14;
        /// Its class has no value for it, as only methods set it.
        const ON_INSTANCES = 1 << 15;
        /// A record's constructor takes it by its wire name.
        const ALIASED = 1 << 16;
        /// A stub lists it, and the code does not have it.
        const STUB_ONLY = 1 << 17;
        /// On the wire, only requests have it.
        const WRITE_ONLY = 1 << 18;
        /// In an operation, it is a response.
        const RESPONSE = 1 << 19;
        /// Its class annotates it, and gives it no value.
        const UNASSIGNED = 1 << 20;
        /// A table in its class declares it.
        const TABLED = 1 << 21;
        /// It has no annotation, and its type is that of its value.
        const INFERRED = 1 << 22;
        /// No subclass may override it.
        const FINAL = 1 << 23;
        /// Some systems or versions of Python do not define it.
        const CONDITIONAL = 1 << 24;
        /// Its integers have 32 bits, and not 64.
        const SHORT = 1 << 25;
        /// Its integers are never negative.
        const UNSIGNED = 1 << 26;
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
