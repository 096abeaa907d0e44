//! Builds the types that an [`Operator`] computes from others, and fills in the names that they bind.
//!
//! A bound name is known by its spelling, and an inner one hides an outer. That is enough, as what is put in its place
//! never has a loose bound name of its own.

use std::sync::Arc;

use super::names::{Name, last_segment};
use super::parts::Holes;
use super::types::{Operator, Primitive, Type};

impl Type {
    pub const NEVER: Self = Self::Primitive(Primitive::Never);

    pub fn operation(operator: Operator, operands: impl IntoIterator<Item = Self>) -> Self {
        Self::applied(Self::Operator(operator.into()), operands)
    }

    pub fn as_operation(&self) -> Option<(&Operator, &[Self])> {
        match self {
            Self::Operator(operator) => Some((operator, &[])),
            Self::Applied(parts) if let [Self::Operator(operator), operands @ ..] = &**parts => {
                Some((operator, operands))
            }
            _ => None,
        }
    }

    /// The only operand, if this is the operator.
    pub fn operand_of(&self, wanted: &Operator) -> Option<&Self> {
        self.as_operation().filter(|(operator, _)| *operator == wanted)?.1.first()
    }

    /// `T[number]`, which is also the type of each argument of `...rest: T`.
    pub fn element_of(list: Self) -> Self {
        Self::operation(Operator::Index, [list, Self::Primitive(Primitive::Number)])
    }

    /// Takes the four operands with the names in them still as they are written.
    pub fn conditional([checked, mut pattern, mut then, mut otherwise]: [Self; 4]) -> Self {
        pattern.inferred_names().iter().for_each(|name| then.bind(name));
        let each = if let Self::Variable(variable) = &checked { Some(variable.name.clone()) } else { None };
        for (name, operand) in each.iter().cycle().zip([&mut pattern, &mut then, &mut otherwise]) {
            operand.bind(name);
        }
        Self::operation(Operator::Conditional { each }, [checked, pattern, then, otherwise])
    }

    /// The names after each `infer` in a pattern, in order.
    pub fn inferred_names(&self) -> Vec<Name> {
        let mut names = Vec::new();
        self.any_inside(&mut |part| {
            if let Self::Operator(operator) = part
                && let Operator::Infer(name) = &**operator
                && !names.contains(name)
            {
                names.push(name.clone());
            }
            false
        });
        names
    }

    /// Makes a bound name of each type or variable that is written so.
    pub fn bind(&mut self, name: &Name) {
        let bound = Self::operation(Operator::Bound(name.clone()), []);
        let is_it = |ty: &Self| match ty {
            Self::Named(reference) => last_segment(&reference.name) == name,
            Self::Variable(variable) => variable.name == *name,
            _ => false,
        };
        self.rewrite_outside_in(&mut |part| {
            // What checks a bound name takes each of its arms by itself, as with a type parameter.
            if let Self::Applied(parts) = part
                && let [Self::Operator(operator), checked, ..] = &mut **parts
                && let Operator::Conditional { each } = Arc::make_mut(operator)
                && is_it(checked)
            {
                *each = Some(name.clone());
            }
            match part {
                _ if is_it(part) => *part = bound.clone(),
                Self::Function(overloads) => {
                    return overloads
                        .iter()
                        .flat_map(|overload| &overload.type_parameters)
                        .any(|own| own.name == *name);
                }
                _ => return false,
            }
            true
        });
    }

    /// Puts a type in the place of a bound name.
    pub fn fill(&mut self, name: &Name, value: &Self) {
        self.rewrite_holes(Holes::BOUND_NAME, &mut |part| {
            let open: &[usize] = match part.as_operation() {
                Some((Operator::Bound(own), _)) if own == name => {
                    *part = value.clone();
                    return true;
                }
                Some((Operator::Mapped { key, .. }, _)) if key == name => &[0, 3],
                Some((Operator::Conditional { each: Some(each) }, _)) if each == name => &[0],
                Some((Operator::Conditional { .. }, [_, pattern, ..]))
                    if pattern.inferred_names().contains(name) =>
                {
                    &[0, 1, 3]
                }
                _ => return false,
            };
            if let Self::Applied(parts) = part {
                let operands = parts.iter_mut().skip(1).enumerate();
                operands
                    .filter(|(at, _)| open.contains(at))
                    .for_each(|(_, operand)| operand.fill(name, value));
            }
            true
        });
    }

    pub fn mentions_bound(&self, name: &Name) -> bool {
        self.contains(&|part| matches!(part.as_operation(), Some((Operator::Bound(own), _)) if own == name))
    }

    pub fn filled(&self, name: &Name, value: &Self) -> Self {
        let mut filled = self.clone();
        filled.fill(name, value);
        filled
    }

    /// A union in which `never` counts for nothing.
    pub fn either(types: impl IntoIterator<Item = Self>) -> Self {
        let mut types = types.into_iter().filter(|ty| *ty != Self::NEVER).peekable();
        if types.peek().is_none() { Self::NEVER } else { Self::union(types).without(&Self::NEVER).0 }
    }
}
