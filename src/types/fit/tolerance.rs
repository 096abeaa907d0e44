//! Takes what a program now reads and what it read before, and gives the former without what a [`Tolerance`] lets pass.

use super::assignability::{Assignability, Tolerance};
use crate::model::{Kind, Name, Side, Surface, Type, Version};
use crate::types::shape::Shape;

/// For each member of an object that has one literal value or none, its name and that value.
pub(crate) fn tags(surface: &Surface, ty: &Type) -> Vec<(Name, Type)> {
    tags_of(surface, &surface.shape(ty).unwrap_or_default())
}

fn tags_of(surface: &Surface, shape: &Shape) -> Vec<(Name, Type)> {
    // Most members of a class are methods, whose types are large.
    let members = shape.members.iter().filter(|member| !matches!(*member.ty, Type::Function(_)));
    let resolved =
        members.map(|member| (member.name.clone(), surface.resolved(&member.ty).without(&Type::NULL).0));
    resolved.filter(|(_, value)| value.arms().iter().all(|arm| matches!(arm, Type::Literal(..)))).collect()
}

impl Assignability<'_> {
    pub(super) fn tolerates(&self, tolerance: Tolerance) -> bool {
        self.tolerance >= Some(tolerance) && (self.from, self.side) == (Version::New, Side::Output)
    }

    /// Whether one object now has the tags of several arms. Those are no new values, and programs can no longer tell the
    /// arms apart.
    pub(super) fn merges_kinds(&self, from: &Type, to: &Type) -> bool {
        let (Type::Union(arms), true) = (to, self.tolerates(Tolerance::Literals)) else { return false };
        let shape = self.shape(self.from, from).unwrap_or_default();
        let values = shape.members.iter().map(|member| (&member.name, self.source().cases(&member.ty)));
        let merged: Vec<_> = values.filter(|(_, cases)| cases.len() > 1).collect();
        let of_arms: Vec<_> =
            arms.iter().filter(|_| !merged.is_empty()).map(|arm| tags(self.target(), arm)).collect();
        merged.iter().any(|(name, cases)| {
            let mut known = of_arms.iter().flatten().filter(|(own, tag)| own == *name && cases.contains(tag));
            known.next().is_some_and(|(_, first)| known.any(|(_, other)| other != first))
        })
    }

    /// `None` if there is nothing to let pass here.
    pub(super) fn without_tolerated(&self, from: &Type, to: &Type) -> Option<Type> {
        let tolerance = self.tolerance.filter(|_| self.tolerates(Tolerance::Literals))?;
        let (new, old) = (self.source().cases(from), self.target().cases(to));
        let is_literal = |case: &&Type| matches!(case, Type::Literal(..));
        let primitive = |case: &Type| case.clone().widened();
        let keeps_literals =
            old.iter().filter(is_literal).all(|case| new.contains(case) || new.contains(&primitive(case)));
        let had_literals = |case: &Type| {
            keeps_literals && old.iter().filter(is_literal).any(|own| primitive(own) == primitive(case))
        };
        let new_kinds = if tolerance >= Tolerance::Kinds { self.new_kinds(&new, &old) } else { Vec::new() };
        let is_tolerated = |case: &Type| match case {
            Type::Literal(..) => had_literals(case) && !old.contains(case),
            Type::Primitive(_) => tolerance >= Tolerance::Kinds && had_literals(case),
            Type::Any => tolerance >= Tolerance::Any,
            _ => new_kinds.contains(&case),
        };
        new.iter()
            .any(is_tolerated)
            .then(|| Type::either(new.iter().filter(|case| !is_tolerated(case)).cloned()))
    }

    /// The classes beside several others that are all still there, which programs tell apart with `isinstance`.
    fn new_classes<'t>(&self, new: &'t [Type], old: &[Type]) -> Vec<&'t Type> {
        let is_class = |surface: &Surface, case: &Type| {
            surface.declaration(case).is_some_and(|(class, _)| class.kind() == Kind::Class)
        };
        let before: Vec<_> = old.iter().filter(|case| is_class(self.target(), case)).collect();
        let is_open = before.len() > 1 && before.iter().all(|case| new.contains(case));
        new.iter().filter(|case| is_open && is_class(self.source(), case) && !old.contains(case)).collect()
    }

    /// The objects with a new value in the member by which programs tell the old ones apart.
    fn new_kinds<'t>(&self, new: &'t [Type], old: &[Type]) -> Vec<&'t Type> {
        let objects = |version: Version, cases: &[Type]| -> Vec<_> {
            cases
                .iter()
                .enumerate()
                .filter_map(|(at, case)| {
                    Some((at, tags_of(self.versions.surface(version), &*self.shape(version, case)?)))
                })
                .collect()
        };
        let before = objects(self.to, old);
        let has_tags = before.first().is_some_and(|(_, tags)| !tags.is_empty());
        let now = if has_tags { objects(self.from, new) } else { Vec::new() };
        let values = |objects: &[(usize, Vec<(Name, Type)>)], key: &Name| -> Option<Vec<Type>> {
            objects
                .iter()
                .map(|(_, tags)| Some(tags.iter().find(|(name, _)| name == key)?.1.clone()))
                .collect()
        };
        // A program that knew only one kind has never looked at its tag.
        let has_all_of_only = |case: &Type| match (&before[..], self.shape(self.from, case)) {
            ([(only, _)], Some(shape)) => self
                .shape(self.to, &old[*only])
                .is_some_and(|own| own.members.iter().all(|member| shape.member(&member.name).is_some())),
            _ => true,
        };
        let by_key = |(key, _): &(Name, Type)| {
            let (known, tagged) = (Type::union(values(&before, key)?), values(&now, key)?);
            let all = Type::union(tagged.iter().cloned());
            let is_new = |tag: &Type| !tag.arms().iter().any(|value| known.has_arm(value));
            let added = now.iter().zip(&tagged).filter(|(_, tag)| is_new(tag)).map(|((at, _), _)| &new[*at]);
            let added: Vec<_> = added.filter(|case| has_all_of_only(case)).collect();
            (known.arms().iter().all(|value| all.has_arm(value)) && !added.is_empty()).then_some(added)
        };
        let tagged = before.first().and_then(|(_, tags)| tags.iter().find_map(by_key));
        tagged.unwrap_or_else(|| self.new_classes(new, old))
    }
}
