//! Visits and rewrites the parts of a type.

use std::sync::Arc;

use super::names::Name;
use super::parts::{Contents, Holes};
use super::reference::{Reference, SymbolId};
use super::types::{Operator, Parameter, Signature, Type, Variable};

impl Type {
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

    /// The last argument of a generic type. Any other type is given back.
    pub fn into_last_part(self) -> Self {
        match self {
            Self::Applied(parts) => parts.into_vec().pop().unwrap_or(Self::Unstated),
            other => other,
        }
    }

    /// The parameters of every overload of a function.
    pub fn parameters_mut(&mut self) -> impl Iterator<Item = &mut Parameter> {
        let overloads = if let Self::Function(overloads) = self { &mut **overloads } else { &mut [] };
        overloads.iter_mut().flat_map(|overload| &mut overload.parameters)
    }

    fn any_child<'a>(&'a self, mut test: impl FnMut(&'a Self) -> bool) -> bool {
        match self {
            Self::Function(overloads) => overloads.iter().flat_map(Signature::types).any(test),
            Self::Object(fields) => fields.iter().any(|field| test(&field.ty)),
            Self::Variable(variable) => variable.types().any(test),
            _ => self.parts().iter().any(test),
        }
    }

    pub(super) fn any_inside<'a>(&'a self, test: &mut impl FnMut(&'a Self) -> bool) -> bool {
        test(self) || self.any_child(|child| child.any_inside(test))
    }

    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        self.any_inside(&mut |part| test(part))
    }

    pub fn has_references(&self) -> bool {
        self.contains(&|part| matches!(part, Self::Named(_)))
    }

    pub fn is_variable(&self, variable: &Variable) -> bool {
        matches!(self, Self::Variable(used) if used.is_same(variable))
    }

    pub fn mentions(&self, variable: &Variable) -> bool {
        self.contains(&|part| part.is_variable(variable))
    }

    fn contents(&self) -> Contents {
        let of_overload = |overload: &Signature| {
            let Contents { size, mut holes } = overload.types().map(Self::contents).sum();
            holes.extend(overload.type_parameters.first().map(|_| Holes::FUNCTION_VARIABLE));
            Contents { size, holes }
        };
        let Contents { size, holes } = match self {
            Self::Union(parts) | Self::Applied(parts) | Self::Tuple(parts) | Self::Intersection(parts) => {
                parts.contents(Self::contents)
            }
            Self::Function(overloads) => overloads.contents(of_overload),
            Self::Object(fields) => fields.contents(|field| field.ty.contents()),
            Self::Variable(variable) => variable.types().map(Self::contents).sum(),
            _ => self.parts().iter().map(Self::contents).sum(),
        };
        let own = match self {
            Self::Variable(variable) if variable.of_function => Holes::FUNCTION_VARIABLE,
            Self::Variable(_) => Holes::CLASS_VARIABLE,
            Self::Operator(operator) if matches!(**operator, Operator::Bound(_)) => Holes::BOUND_NAME,
            Self::Opaque(_) => Holes::OPAQUE,
            _ => Holes::empty(),
        };
        Contents { size: size.saturating_add(1), holes: holes | own }
    }

    /// How many types it is made of, itself among them.
    pub fn size(&self) -> usize {
        self.contents().size as usize
    }

    pub fn has(&self, holes: Holes) -> bool {
        self.contents().holes.intersects(holes)
    }

    /// True only where that is known at once. A list or a map keeps no record, and thousands may stand within each other.
    fn surely_lacks(&self, holes: Holes) -> bool {
        !matches!(self, Self::List(_) | Self::Map(_)) && !self.has(holes)
    }

    pub fn count(&self, test: &impl Fn(&Self) -> bool) -> usize {
        let mut count = 0;
        self.any_inside(&mut |part| {
            count += usize::from(test(part));
            false
        });
        count
    }

    pub fn for_each_part<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        self.any_inside(&mut |part| {
            visit(part);
            false
        });
    }

    pub fn for_each_reference<'a>(&'a self, visit: &mut impl FnMut(&'a Reference)) {
        self.for_each_part(&mut |part| {
            if let Self::Named(reference) = part {
                visit(reference);
            }
        });
    }

    /// Each declaration that the type mentions.
    pub fn references(&self) -> Vec<&Reference> {
        let mut references = Vec::new();
        self.for_each_reference(&mut |reference| references.push(reference));
        references
    }

    /// The way to a symbol that the type mentions: `[]` for a list, `{}` for a map.
    pub fn way_to(&self, wanted: SymbolId) -> Option<Name> {
        let step = match self {
            Self::Named(reference) => return (reference.id == Some(wanted)).then(Name::default),
            Self::Function(_) | Self::Object(_) | Self::Variable(_) => {
                return self
                    .references()
                    .iter()
                    .any(|reference| reference.id == Some(wanted))
                    .then(Name::default);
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

    pub fn update_references(&mut self, mut change: impl FnMut(&mut Reference)) {
        self.rewrite_outside_in(&mut |part| {
            if let Self::Named(reference) = part {
                change(reference);
            }
            false
        });
    }

    pub fn rewrite_in_place(&mut self, replace: &mut impl FnMut(Self) -> Self) {
        self.update_children(&mut |child| child.rewrite_in_place(replace));
        *self = replace(std::mem::replace(self, Self::Unstated));
    }

    /// Passes each part through `replace`, and goes on into those for which that returns false.
    pub fn rewrite_outside_in(&mut self, replace: &mut dyn FnMut(&mut Self) -> bool) {
        if !replace(self) {
            self.update_children(&mut |child| child.rewrite_outside_in(replace));
        }
    }

    /// The same, past the parts that lack such holes. Those stay shared with their copies.
    pub fn rewrite_holes(&mut self, holes: Holes, replace: &mut dyn FnMut(&mut Self) -> bool) {
        self.rewrite_outside_in(&mut |part| part.surely_lacks(holes) || replace(part));
    }

    /// Changes each type directly inside it, and keeps a union or an intersection flat and sorted.
    fn update_children(&mut self, change: &mut impl FnMut(&mut Self)) {
        match self {
            Self::List(part) | Self::Map(part) => change(part),
            Self::Union(parts) | Self::Intersection(parts) | Self::Applied(parts) | Self::Tuple(parts) => {
                parts.iter_mut().for_each(change)
            }
            Self::Function(overloads) => overloads.iter_mut().flat_map(Signature::types_mut).for_each(change),
            Self::Object(fields) => fields.iter_mut().map(|field| &mut field.ty).for_each(change),
            Self::Variable(variable) if variable.types().next().is_some() => {
                Arc::make_mut(variable).types_mut().for_each(change)
            }
            Self::Unstated
            | Self::Any
            | Self::Primitive(_)
            | Self::Literal(..)
            | Self::Named(_)
            | Self::Opaque(_)
            | Self::Variable(_)
            | Self::Operator(_) => {}
        }
        let is_normal = |arms: &[Self]| {
            arms.is_sorted_by(|a, b| a < b) && !arms.iter().any(|arm| matches!(arm, Self::Union(_)))
        };
        match self {
            Self::Union(arms) if !is_normal(arms) => *self = Self::union(std::mem::take(arms)),
            Self::Intersection(parts) => *self = Self::intersection(std::mem::take(parts)),
            _ => {}
        }
    }

    /// How many positions the type parameters of functions take up in it.
    pub fn function_variables(&self) -> usize {
        let mut count = match self {
            _ if self.surely_lacks(Holes::FUNCTION_VARIABLE) => return 0,
            Self::Variable(variable) if variable.of_function => variable.position + 1,
            _ => 0,
        };
        self.any_child(|child| {
            count = count.max(child.function_variables());
            false
        });
        count
    }

    /// Gives each type parameter of a function another position, where it is declared and where it is used.
    pub fn move_function_variables(&mut self, moved: &impl Fn(usize) -> usize) {
        self.rewrite_holes(Holes::FUNCTION_VARIABLE, &mut |part| {
            match part {
                Self::Variable(variable) if variable.of_function => {
                    Arc::make_mut(variable).position = moved(variable.position)
                }
                Self::Function(overloads) => {
                    let declared = overloads.iter_mut().flat_map(|overload| &mut overload.type_parameters);
                    declared.for_each(|variable| variable.position = moved(variable.position));
                }
                _ => {}
            }
            false
        });
    }
}
