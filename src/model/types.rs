//! Types with the generator's spelling erased: `Input[Sequence[Input[str]]]` is `list<string>`.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

use super::{Name, last_segment, shown};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Primitive {
    String,
    Integer,
    Number,
    Boolean,
    Asset,
    Archive,
    /// `None` or `undefined`.
    Null,
}

impl Primitive {
    fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Asset => "asset",
            Self::Archive => "archive",
            Self::Null => "null",
        }
    }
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
    Union(Box<[Type]>),
    /// A symbol of this package or of another. A reference keeps recursive types finite.
    Named(Name),
    /// Source text that is not modelled. A change to it is "unknown", never "compatible".
    Opaque(Name),
}

impl Type {
    pub const NULL: Self = Self::Primitive(Primitive::Null);

    pub fn list(element: Self) -> Self {
        Self::List(Box::new(element))
    }

    pub fn map(value: Self) -> Self {
        Self::Map(Box::new(value))
    }

    pub fn string_literal(text: &str) -> Self {
        Self::Literal(Primitive::String, serde_json::Value::from(text).to_string().into())
    }

    pub fn number_literal(number: f64) -> Self {
        let primitive = if number.fract() == 0.0 { Primitive::Integer } else { Primitive::Number };
        Self::Literal(primitive, number.to_string().into())
    }

    pub fn boolean_literal(value: bool) -> Self {
        Self::Literal(Primitive::Boolean, value.to_string().into())
    }

    pub fn union(types: impl IntoIterator<Item = Self>) -> Self {
        let mut arms = Vec::new();
        for ty in types {
            match ty {
                Self::Union(nested) => arms.extend(nested),
                arm => arms.push(arm),
            }
        }
        arms.sort();
        arms.dedup();
        if arms.len() > 1 { Self::Union(arms.into()) } else { arms.pop().unwrap_or(Self::NULL) }
    }

    /// The arms of a union, or else the type itself.
    pub fn arms(&self) -> &[Self] {
        match self {
            Self::Union(arms) => arms,
            single => std::slice::from_ref(single),
        }
    }

    /// Splits `T | null` into `T` and whether null was there.
    pub fn without_null(self) -> (Self, bool) {
        match self {
            Self::Union(arms) if arms.contains(&Self::NULL) => {
                (Self::union(arms.into_iter().filter(|arm| *arm != Self::NULL)), true)
            }
            other => (other, false),
        }
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::List(inner) | Self::Map(inner) => std::slice::from_ref(inner),
            Self::Union(arms) => arms,
            Self::Unstated
            | Self::Any
            | Self::Primitive(_)
            | Self::Literal(..)
            | Self::Named(_)
            | Self::Opaque(_) => &[],
        }
    }

    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.contains(test))
    }

    pub fn for_each_name<'a>(&'a self, visit: &mut impl FnMut(&'a Name)) {
        match self {
            Self::Named(name) => visit(name),
            _ => self.parts().iter().for_each(|part| part.for_each_name(visit)),
        }
    }

    /// Each symbol that the type mentions.
    pub fn names(&self) -> Vec<&Name> {
        let mut names = Vec::new();
        self.for_each_name(&mut |name| names.push(name));
        names
    }

    /// The way to a symbol that the type mentions: `[]` for a list, `{}` for a map.
    pub fn way_to(&self, wanted: &str) -> Option<Name> {
        let step = match self {
            Self::Named(name) => return (name == wanted).then(Name::default),
            Self::List(_) => "[]",
            Self::Map(_) => "{}",
            _ => "",
        };
        self.parts().iter().find_map(|part| part.way_to(wanted)).map(|way| Name::from(step) + &way)
    }

    /// Rebuilds the type from the inside out, passing each part through `replace`.
    pub fn rewrite(mut self, replace: &mut impl FnMut(Self) -> Self) -> Self {
        self.rewrite_in_place(replace);
        self
    }

    pub fn rewrite_in_place(&mut self, replace: &mut impl FnMut(Self) -> Self) {
        match self {
            Self::List(inner) | Self::Map(inner) => inner.rewrite_in_place(replace),
            Self::Union(arms) => {
                *self = Self::union(std::mem::take(arms).into_iter().map(|arm| arm.rewrite(replace)));
            }
            _ => {}
        }
        *self = replace(std::mem::replace(self, Self::Unstated));
    }
}

/// `{}` gives the last segment of each name, and `{:#}` whole paths.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unstated => out.write_str("unstated"),
            Self::Any => out.write_str("any"),
            Self::Primitive(primitive) => out.write_str(primitive.name()),
            Self::Literal(_, text) | Self::Opaque(text) => out.write_str(text),
            Self::Named(name) => {
                out.write_str(shown(if out.alternate() { name } else { last_segment(name) }))
            }
            Self::List(inner) | Self::Map(inner) => {
                out.write_str(if matches!(self, Self::List(_)) { "list" } else { "map" })?;
                if **inner == Self::Unstated {
                    return Ok(());
                }
                out.write_char('<')?;
                inner.fmt(out)?;
                out.write_char('>')
            }
            Self::Union(arms) => arms.iter().enumerate().try_for_each(|(index, arm)| {
                out.write_str(if index == 0 { "" } else { " | " })?;
                arm.fmt(out)
            }),
        }
    }
}
