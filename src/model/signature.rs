//! Answers questions about signatures, their parameters and type variables.

use super::names::Name;
use super::types::{Operator, Parameter, Passing, Primitive, Signature, Type, Variable};

impl Signature {
    /// `(*args, **kwargs)`.
    pub fn taking_anything(returns: Type) -> Self {
        let all = [("*args", Passing::Rest), ("**kwargs", Passing::Keywords)];
        Self::new(
            all.map(|(name, passing)| Parameter::new(name, Type::Unstated, passing, false)).into(),
            returns,
        )
    }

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

    /// With each of its type parameters in the place of another signature's. One that has none there is what a call
    /// makes it: its default if no argument says more, and otherwise anything within its bound.
    pub fn with_variables(&self, places: &[Option<&Variable>]) -> Self {
        let stays =
            |(own, place): (&Variable, &Option<&Variable>)| place.is_some_and(|place| place.is_same(own));
        let mut moved = self.clone();
        if self.type_parameters.iter().zip(places).all(stays) {
            return moved;
        }
        let replace = |ty: &mut Type, is_passed: bool| {
            ty.rewrite_in_place(&mut |part| {
                let is_open = |list: &Type| *list == Type::Unstated || list.parts().contains(&Type::Unstated);
                let Type::Variable(used) = &part else {
                    // The elements of what a call decides are as open as that.
                    return if part.operand_of(&Operator::Index).is_some_and(is_open) {
                        Type::Unstated
                    } else {
                        part
                    };
                };
                let Some((own, place)) =
                    self.type_parameters.iter().zip(places).find(|(own, _)| own.is_same(used))
                else {
                    return part;
                };
                if let Some(place) = place {
                    return Type::Variable(
                        Variable { position: place.position, ..Variable::clone(used) }.into(),
                    );
                }
                let is_inferred = self.parameters.iter().any(|parameter| parameter.ty.mentions(own));
                let stand_in =
                    if is_inferred { own.bound.as_ref().filter(|_| is_passed) } else { own.default.as_ref() };
                let is_own = |inner: &Type| self.type_parameters.iter().any(|own| inner.is_variable(own));
                stand_in.map_or(Type::Unstated, |ty| {
                    ty.clone().rewrite(&mut |inner| if is_own(&inner) { Type::Unstated } else { inner })
                })
            })
        };
        let placeless = self.type_parameters.iter().zip(places).filter(|(_, place)| place.is_none());
        let constrained: Vec<_> = placeless.map(|(own, _)| own).filter(|own| own.is_constrained).collect();
        for Parameter { ty, .. } in &mut moved.parameters {
            if let Some(own) = constrained.iter().find(|own| ty.mentions(own)) {
                *ty = own.with_each_arm(ty);
            }
            replace(ty, true);
        }
        replace(&mut moved.returns, false);
        moved.type_parameters.iter_mut().flat_map(Variable::types_mut).for_each(|ty| replace(ty, true));
        moved
    }

    /// With each type parameter as its bound.
    pub fn at_bounds(&self) -> Self {
        let mut erased = self.clone();
        for own in self.type_parameters.iter().rev() {
            let bound = own.bound.clone().unwrap_or(Type::Primitive(Primitive::Unknown));
            erased.types_mut().for_each(|ty| {
                ty.rewrite_in_place(&mut |part| {
                    if matches!(&part, Type::Variable(used) if used.is_same(own)) {
                        bound.clone()
                    } else {
                        part
                    }
                })
            });
        }
        erased
    }

    /// Its `Rest`, `Keywords` or `Receiver` parameter.
    pub fn catch_all(&self, passing: Passing) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.passing == passing)
    }
}

impl Parameter {
    pub fn new(name: impl Into<Name>, ty: Type, passing: Passing, required: bool) -> Self {
        Self { name: name.into(), ty, passing, required, default: None }
    }

    /// As it stands in a tuple of all parameters.
    pub fn as_element(&self) -> Type {
        match (self.passing, self.ty.operand_of(&Operator::Index)) {
            (Passing::Rest, Some(all)) => Type::operation(Operator::Spread, [all.clone()]),
            (Passing::Rest, None) => Type::operation(Operator::Spread, [Type::list(self.ty.clone())]),
            _ if self.required => self.ty.clone(),
            _ => Type::operation(Operator::Optional, [self.ty.clone()]),
        }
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
    /// `list[AnyStr]` → `list[str] | list[bytes]`
    fn with_each_arm(&self, ty: &Type) -> Type {
        let with = |arm: &Type| {
            ty.clone().rewrite(&mut |part| if part.is_variable(self) { arm.clone() } else { part })
        };
        Type::union(self.bound.iter().flat_map(Type::arms).map(with))
    }

    pub fn new(name: impl Into<Name>, position: usize, of_function: bool) -> Self {
        Self { name: name.into(), position, of_function, bound: None, default: None, is_constrained: false }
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
