//! The stored shape of a type: the name of a primitive, or an object with one key.

use std::borrow::Cow;
use std::cell::Cell;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::model::{Field, Name, Operator, Primitive, Reference, SharedType, Signature, Type, Variable};

/// Types within each other. Writing and reading share the limit, so that whatever is written can be read.
const DEEPEST: usize = 5000;

/// Goes one level into a type.
fn nested<T, E>(refusal: fn(String) -> E, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    thread_local! {
        static DEPTH: Cell<usize> = const { Cell::new(0) };
    }
    if DEPTH.get() == DEEPEST {
        return Err(refusal(format!(
            "a type has more than {DEEPEST} levels, which is the limit of a snapshot"
        )));
    }
    DEPTH.set(DEPTH.get() + 1);
    let done = work();
    DEPTH.set(DEPTH.get() - 1);
    done
}

/// Declares `Stored` with a variant for each primitive, so that it is written as a bare word.
macro_rules! stored_type {
    ($($primitive:ident),*) => {
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        enum Stored<'a> {
            Unstated,
            Any,
            $($primitive,)*
            Literal(Primitive, Cow<'a, Name>),
            List(Cow<'a, Box<Type>>),
            Map(Cow<'a, Box<Type>>),
            Union(Cow<'a, [Type]>),
            Ref(Cow<'a, Reference>),
            Opaque(Cow<'a, Name>),
            Applied(Cow<'a, [Type]>),
            Tuple(Cow<'a, [Type]>),
            Intersection(Cow<'a, [Type]>),
            Function(Cow<'a, [Signature]>),
            Fields(Cow<'a, [Field]>),
            Variable(Cow<'a, Arc<Variable>>),
            Operator(Cow<'a, Arc<Operator>>),
        }

        impl<'a> From<&'a Type> for Stored<'a> {
            fn from(ty: &'a Type) -> Self {
                use Cow::Borrowed;
                match ty {
                    Type::Unstated => Self::Unstated,
                    Type::Any => Self::Any,
                    $(Type::Primitive(Primitive::$primitive) => Self::$primitive,)*
                    Type::Literal(primitive, text) => Self::Literal(*primitive, Borrowed(text)),
                    Type::List(element) => Self::List(Borrowed(element)),
                    Type::Map(value) => Self::Map(Borrowed(value)),
                    Type::Union(arms) => Self::Union(Borrowed(arms)),
                    Type::Named(name) => Self::Ref(Borrowed(name)),
                    Type::Opaque(text) => Self::Opaque(Borrowed(text)),
                    Type::Applied(parts) => Self::Applied(Borrowed(parts)),
                    Type::Tuple(elements) => Self::Tuple(Borrowed(elements)),
                    Type::Intersection(parts) => Self::Intersection(Borrowed(parts)),
                    Type::Function(overloads) => Self::Function(Borrowed(overloads)),
                    Type::Object(fields) => Self::Fields(Borrowed(fields)),
                    Type::Variable(variable) => Self::Variable(Borrowed(variable)),
                    Type::Operator(operator) => Self::Operator(Borrowed(operator)),
                }
            }
        }

        impl From<Stored<'_>> for Type {
            fn from(stored: Stored) -> Self {
                match stored {
                    Stored::Unstated => Self::Unstated,
                    Stored::Any => Self::Any,
                    $(Stored::$primitive => Self::Primitive(Primitive::$primitive),)*
                    Stored::Literal(primitive, text) => Self::Literal(primitive, text.into_owned()),
                    Stored::List(element) => Self::List(element.into_owned()),
                    Stored::Map(value) => Self::Map(value.into_owned()),
                    Stored::Union(arms) => Self::union(arms.into_owned()),
                    Stored::Ref(name) => Self::Named(name.into_owned()),
                    Stored::Opaque(text) => Self::Opaque(text.into_owned()),
                    Stored::Applied(parts) => Self::Applied(parts.into_owned().into()),
                    Stored::Tuple(elements) => Self::Tuple(elements.into_owned().into()),
                    Stored::Intersection(parts) => Self::intersection(parts.into_owned()),
                    Stored::Function(overloads) => Self::Function(overloads.into_owned().into()),
                    Stored::Fields(fields) => Self::Object(fields.into_owned().into()),
                    Stored::Variable(variable) => Self::Variable(variable.into_owned()),
                    Stored::Operator(operator) => Self::Operator(operator.into_owned()),
                }
            }
        }
    };
}

stored_type!(
    String, Integer, Number, Boolean, Asset, Archive, Null, Undefined, Void, Bytes, BigInt, Symbol, Object,
    Never, Unknown
);

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        nested(ser::Error::custom, || Stored::from(self).serialize(serializer))
    }
}

impl<'de> Deserialize<'de> for Type {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        nested(de::Error::custom, || Stored::deserialize(deserializer).map(Self::from))
    }
}

impl Serialize for SharedType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Type::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for SharedType {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Type::deserialize(deserializer).map(Self::from)
    }
}
