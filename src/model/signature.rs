//! The parts of function, object and generic types.

use serde::{Deserialize, Serialize};

use super::names::Name;
use super::symbol::{Member, Traits};
use super::types::Type;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Signature {
    #[serde(default, skip_serializing_if = "is_default")]
    pub type_parameters: Vec<Variable>,
    pub parameters: Vec<Parameter>,
    pub returns: Type,
}

impl Signature {
    pub fn new(parameters: Vec<Parameter>, returns: Type) -> Self {
        Self { type_parameters: Vec::new(), parameters, returns }
    }

    pub fn types(&self) -> impl Iterator<Item = &Type> {
        let bounds = self.type_parameters.iter().flat_map(Variable::types);
        self.parameters.iter().map(|parameter| &parameter.ty).chain([&self.returns]).chain(bounds)
    }

    pub fn types_mut(&mut self) -> impl Iterator<Item = &mut Type> {
        let bounds = self.type_parameters.iter_mut().flat_map(Variable::types_mut);
        self.parameters.iter_mut().map(|parameter| &mut parameter.ty).chain([&mut self.returns]).chain(bounds)
    }

    pub fn positional(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|parameter| parameter.passing.is_by_position())
    }

    pub fn keyword(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.passing.is_by_name() && parameter.name == name)
    }

    /// Its `Rest` or its `Keywords` parameter.
    pub fn catch_all(&self, passing: Passing) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.passing == passing)
    }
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

impl Parameter {
    pub fn new(name: impl Into<Name>, ty: Type, passing: Passing, required: bool) -> Self {
        Self { name: name.into(), ty, passing, required, default: None }
    }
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
}

impl Passing {
    pub fn is_by_position(self) -> bool {
        matches!(self, Self::Position | Self::Either)
    }

    pub fn is_by_name(self) -> bool {
        matches!(self, Self::Either | Self::Keyword)
    }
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

impl From<Member> for Field {
    fn from(Member { name, ty, required, traits, .. }: Member) -> Self {
        Self { name, ty, required: required != Some(false), traits }
    }
}

impl From<Field> for Member {
    fn from(Field { name, ty, required, traits }: Field) -> Self {
        Self { required: Some(required), traits, ..Self::new(name, ty, 0) }
    }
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
}

impl Variable {
    pub fn new(name: impl Into<Name>, position: usize, of_function: bool) -> Self {
        Self { name: name.into(), position, of_function, bound: None, default: None }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (self.position, self.of_function) == (other.position, other.of_function)
    }

    /// What it is for a program that was written when there was no variable in its place.
    pub fn usual(&self) -> &Type {
        self.default.as_ref().filter(|_| !self.of_function).or(self.bound.as_ref()).unwrap_or(&Type::Any)
    }

    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.bound.iter().chain(&self.default)
    }

    pub fn types_mut(&mut self) -> impl Iterator<Item = &mut Type> {
        self.bound.iter_mut().chain(&mut self.default)
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
