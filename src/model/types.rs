//! Types with the generator's spelling erased: `Input[Sequence[Input[str]]]` is `list<string>`.

use serde::{Deserialize, Serialize};

use super::names::Name;
use super::signature::{Field, Signature, Variable};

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
    Union(Box<[Type]>),
    /// A symbol of this package or of another. A reference keeps recursive types finite.
    Named(Name),
    /// Source text that is not modelled. A change to it is "unknown", never "compatible".
    Opaque(Name),
    /// A generic type and then its arguments, or opaque text and then what belongs in each [`SLOT`].
    Applied(Box<[Type]>),
    Tuple(Box<[Type]>),
    /// Flat and sorted, like a union.
    Intersection(Box<[Type]>),
    /// One signature for each overload.
    Function(Box<[Signature]>),
    /// An object type without a name, its fields sorted.
    Object(Box<[Field]>),
    Variable(Box<Variable>),
}

impl Type {
    pub const NULL: Self = Self::Primitive(Primitive::Null);

    pub const UNDEFINED: Self = Self::Primitive(Primitive::Undefined);

    pub fn applied(head: Self, arguments: impl IntoIterator<Item = Self>) -> Self {
        match [head].into_iter().chain(arguments).collect::<Vec<_>>() {
            mut parts if parts.len() == 1 => parts.remove(0),
            parts => Self::Applied(parts.into()),
        }
    }

    pub fn generic(name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::applied(Self::Named(name.into()), arguments)
    }

    pub fn function(signature: Signature) -> Self {
        Self::Function([signature].into())
    }

    pub fn intersection(types: impl IntoIterator<Item = Self>) -> Self {
        let flat = |ty| if let Self::Intersection(parts) = ty { parts.into_vec() } else { vec![ty] };
        let mut parts: Vec<_> = types.into_iter().flat_map(flat).collect();
        parts.sort();
        parts.dedup();
        if parts.len() > 1 { Self::Intersection(parts.into()) } else { parts.pop().unwrap_or(Self::Any) }
    }

    /// False unless both are functions.
    pub fn add_overloads(&mut self, later: &Self) -> bool {
        let (Self::Function(own), Self::Function(later)) = (self, later) else { return false };
        *own = own.iter().chain(later.iter().filter(|later| !own.contains(later))).cloned().collect();
        true
    }

    /// The name of a named type, and its arguments.
    pub fn as_named(&self) -> Option<(&Name, &[Self])> {
        match self {
            Self::Named(name) => Some((name, &[])),
            Self::Applied(parts) => {
                if let [Self::Named(name), arguments @ ..] = &**parts {
                    Some((name, arguments))
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    /// The text of an opaque type, and what belongs in its slots.
    pub fn as_opaque(&self) -> Option<(&Name, &[Self])> {
        match self {
            Self::Opaque(text) => Some((text, &[])),
            Self::Applied(parts) => {
                if let [Self::Opaque(text), slots @ ..] = &**parts {
                    Some((text, slots))
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    pub fn is_absence(&self) -> bool {
        matches!(self, Self::Primitive(Primitive::Null | Primitive::Undefined | Primitive::Void))
    }

    /// The primitive of a literal. Any other type is itself.
    pub fn widened(self) -> Self {
        if let Self::Literal(primitive, _) = self { Self::Primitive(primitive) } else { self }
    }

    /// The text of a string literal.
    pub fn as_string(&self) -> Option<Name> {
        if let Self::Literal(Primitive::String, json) = self { serde_json::from_str(json).ok() } else { None }
    }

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

    pub fn has_arm(&self, arm: &Self) -> bool {
        self.arms().binary_search(arm).is_ok()
    }

    /// The arms that are no literals. Those stand together, and there may be thousands of them.
    pub fn arms_but_literals(&self) -> impl Iterator<Item = &Self> {
        let arms = self.arms();
        let (before, rest) = arms.split_at(
            arms.partition_point(|arm| matches!(arm, Self::Unstated | Self::Any | Self::Primitive(_))),
        );
        before.iter().chain(&rest[rest.partition_point(|arm| matches!(arm, Self::Literal(..)))..])
    }

    /// Splits `T | absent` into `T` and whether `absent` was there.
    pub fn without(self, absent: &Self) -> (Self, bool) {
        match self {
            Self::Union(arms) if arms.contains(absent) => {
                (Self::union(arms.into_iter().filter(|arm| arm != absent)), true)
            }
            other => (other, false),
        }
    }

    /// The types directly inside a container, a union or the like, in a fixed order.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::List(inner) | Self::Map(inner) => std::slice::from_ref(inner),
            Self::Union(parts) | Self::Applied(parts) | Self::Tuple(parts) | Self::Intersection(parts) => {
                parts
            }
            _ => &[],
        }
    }

    fn any_inside<'a>(&'a self, test: &mut impl FnMut(&'a Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Function(overloads) => {
                    overloads.iter().flat_map(Signature::types).any(|ty| ty.any_inside(test))
                }
                Self::Object(fields) => fields.iter().any(|field| field.ty.any_inside(test)),
                Self::Variable(variable) => variable.types().any(|ty| ty.any_inside(test)),
                _ => self.parts().iter().any(|part| part.any_inside(test)),
            }
    }

    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        self.any_inside(&mut |part| test(part))
    }

    pub fn count(&self, test: &impl Fn(&Self) -> bool) -> usize {
        let mut count = 0;
        self.any_inside(&mut |part| {
            count += usize::from(test(part));
            false
        });
        count
    }

    pub fn for_each_name<'a>(&'a self, visit: &mut impl FnMut(&'a Name)) {
        self.any_inside(&mut |part| {
            if let Self::Named(name) = part {
                visit(name);
            }
            false
        });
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
            Self::Function(_) | Self::Object(_) | Self::Variable(_) => {
                return self.names().iter().any(|name| *name == wanted).then(Name::default);
            }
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
            Self::Intersection(parts) => {
                *self =
                    Self::intersection(std::mem::take(parts).into_iter().map(|part| part.rewrite(replace)));
            }
            Self::Applied(parts) | Self::Tuple(parts) => {
                parts.iter_mut().for_each(|part| part.rewrite_in_place(replace))
            }
            Self::Function(overloads) => overloads
                .iter_mut()
                .flat_map(Signature::types_mut)
                .for_each(|ty| ty.rewrite_in_place(replace)),
            Self::Object(fields) => fields.iter_mut().for_each(|field| field.ty.rewrite_in_place(replace)),
            Self::Variable(variable) => variable.types_mut().for_each(|ty| ty.rewrite_in_place(replace)),
            Self::Unstated
            | Self::Any
            | Self::Primitive(_)
            | Self::Literal(..)
            | Self::Named(_)
            | Self::Opaque(_) => {}
        }
        *self = replace(std::mem::replace(self, Self::Unstated));
    }
}
