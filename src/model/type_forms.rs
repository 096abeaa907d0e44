//! Builds types in their normal form, and takes them apart again.

use smallvec::SmallVec;

use super::names::Name;
use super::reference::Reference;
use super::types::{Operator, Primitive, Signature, Type};

impl Type {
    pub const NULL: Self = Self::Primitive(Primitive::Null);

    pub const UNDEFINED: Self = Self::Primitive(Primitive::Undefined);

    pub fn applied(head: Self, arguments: impl IntoIterator<Item = Self>) -> Self {
        match [head].into_iter().chain(arguments).collect::<Vec<_>>() {
            mut parts if parts.len() == 1 => parts.remove(0),
            parts => Self::Applied(parts.into()),
        }
    }

    pub fn generic(name: impl Into<Reference>, arguments: impl IntoIterator<Item = Self>) -> Self {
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

    /// What is read where a value of this type may be left out.
    pub fn or_undefined(&self, is_optional: bool) -> Self {
        Self::union([self.clone()].into_iter().chain(is_optional.then_some(Self::UNDEFINED)))
    }

    /// False unless both are functions.
    pub fn add_overloads(&mut self, later: &Self) -> bool {
        let (Self::Function(own), Self::Function(later)) = (self, later) else { return false };
        // A repeated overload does no harm, so among thousands it is only sought nearby.
        let is_new = |later: &&Signature| own.iter().rev().take(500).all(|own| own != *later);
        let further: Vec<_> = later.iter().filter(is_new).cloned().collect();
        let mut all = std::mem::take(own).into_vec();
        all.reserve_exact(further.len());
        all.extend(further);
        *own = all.into();
        true
    }

    /// What a named type refers to, and its arguments.
    pub fn as_reference(&self) -> Option<(&Reference, &[Self])> {
        match self {
            Self::Named(reference) => Some((reference, &[])),
            Self::Applied(parts) if let [Self::Named(reference), arguments @ ..] = &**parts => {
                Some((reference, arguments))
            }
            _ => None,
        }
    }

    /// The same with only the name, which is all there is to a type of another package.
    pub fn as_named(&self) -> Option<(&Name, &[Self])> {
        self.as_reference().map(|(reference, arguments)| (&reference.name, arguments))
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
        match (&self, self.as_operation()) {
            (Self::Literal(primitive, _), _)
            | (_, Some((Operator::TypeOf, [_, Self::Literal(primitive, _)]))) => Self::Primitive(*primitive),
            _ => self,
        }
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
        let mut arms = SmallVec::<[Self; 4]>::new();
        for ty in types {
            match ty {
                Self::Union(nested) => arms.extend(nested),
                arm => arms.push(arm),
            }
        }
        arms.sort();
        arms.dedup();
        if arms.len() > 1 {
            Self::Union(arms.into_boxed_slice().into())
        } else {
            arms.pop().unwrap_or(Self::NULL)
        }
    }

    /// The arms of a union, or else the type itself.
    pub fn arms(&self) -> &[Self] {
        match self {
            Self::Union(arms) => arms,
            single => std::slice::from_ref(single),
        }
    }

    pub fn has_arm(&self, arm: &Self) -> bool {
        self.arm_like(arm).is_some()
    }

    /// Its own arm that is spelled like this one, which may be of the other version.
    pub fn arm_like(&self, arm: &Self) -> Option<&Self> {
        self.arms().binary_search(arm).ok().map(|at| &self.arms()[at])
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
}
