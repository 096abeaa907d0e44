//! Answers questions about signatures, their parameters and type variables.

use super::names::Name;
use super::types::{Parameter, Passing, Signature, Type, Variable};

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

impl Parameter {
    pub fn new(name: impl Into<Name>, ty: Type, passing: Passing, required: bool) -> Self {
        Self { name: name.into(), ty, passing, required, default: None }
    }
}

impl Passing {
    pub fn is_by_position(self) -> bool {
        matches!(self, Self::Position | Self::Either)
    }

    pub fn is_by_name(self) -> bool {
        matches!(self, Self::Either | Self::Keyword)
    }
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
