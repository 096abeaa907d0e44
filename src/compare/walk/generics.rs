//! Takes the type parameters of two versions of a type or function, decides which is which, and compares their bounds
//! and defaults.

use super::state::Walk;
use crate::compare::change::{Change, ChangeKind, MemberKind};
use crate::compare::checks::class;
use crate::compare::relation::{Relation, Retype, Through, meets_bound};
use crate::compare::site::Site;
use crate::model::{Both, Name, Primitive, Side, Signature, Symbol, Type, Variable, Version};

/// Whether one version has all the names of the other.
fn keep_names(Both { old, new }: Both<&[Variable]>) -> bool {
    let are_among = |some: &[Variable], all: &[Variable]| {
        some.iter().all(|own| all.iter().any(|other| other.name == own.name))
    };
    are_among(old, new) || are_among(new, old)
}

/// For each new one, the old one that it stands for. They go by position, unless some were put in or taken out among
/// others that kept their names.
pub(super) fn predecessors(Both { old, new }: Both<&[Variable]>) -> Vec<Option<&Variable>> {
    let goes_by_name = old.len() != new.len() && keep_names(Both { old, new });
    let predecessor = |(at, own): (usize, &Variable)| {
        if goes_by_name { old.iter().find(|other| other.name == own.name) } else { old.get(at) }
    };
    new.iter().enumerate().map(predecessor).collect()
}

/// Where a signature has other type parameters, that is its one change to the types that mention them in both versions.
/// It is not known which stands for which.
pub(super) fn drop_guesses(changes: &mut Vec<Change>, variables: Both<&[Variable]>) {
    if changes.iter().any(|change| matches!(change.kind, ChangeKind::TypeParameters(_)))
        && !keep_names(variables)
    {
        let is_open = |ty: &Type| ty.contains(&|part| matches!(part, Type::Variable(_) | Type::Unstated));
        changes.retain(|change| {
            change.kind.retype().is_none() || !change.kind.types().all(|ty| ty.is_some_and(is_open))
        });
    }
}

/// The arguments with which each version of a generic type is compared: one variable for a parameter that both have,
/// and for any other what programs get without it.
pub(super) fn arguments(symbols: Both<&Symbol>) -> Both<Vec<Type>> {
    let parameters = symbols.map(Symbol::type_parameters);
    let earlier = predecessors(parameters);
    let mut arguments = Both::<Vec<Type>>::default();
    for (at, own) in parameters.old.iter().enumerate() {
        let is_kept = earlier.iter().flatten().any(|kept| kept.is_same(own));
        let argument = if is_kept {
            Type::Variable(own.clone().into())
        } else {
            symbols.old.argument(at, &arguments.old)
        };
        arguments.old.push(argument);
    }
    for (at, (own, earlier)) in parameters.new.iter().zip(earlier).enumerate() {
        let kept = earlier
            .map(|earlier| Type::Variable(Variable { position: earlier.position, ..own.clone() }.into()));
        let argument = kept.unwrap_or_else(|| symbols.new.argument(at, &arguments.new));
        arguments.new.push(argument);
    }
    arguments
}

impl Walk<'_> {
    /// The new signature in terms of the old one's type parameters, where its only one stands for a whole argument of
    /// which they were parts: `(f: F) -> F` after `(f: Callable[..., T])`. That holds only where no call can name them.
    pub(super) fn solved(&mut self, Both { old, new }: Both<&Signature>) -> Option<Signature> {
        let ([own], false) = (&new.type_parameters[..], self.rules.calls.have_type_arguments) else {
            return None;
        };
        let mut passed = old.parameters.iter().zip(&new.parameters).filter(|(_, new)| new.ty.mentions(own));
        let (passed, _) =
            passed.next().filter(|(_, only)| only.ty.is_variable(own) && passed.next().is_none())?;
        let is_built_from = |part: &Variable| passed.ty.mentions(part) && !passed.ty.is_variable(part);
        let bound = own.bound.as_ref().unwrap_or(&Type::Any);
        let fits = old.type_parameters.iter().any(is_built_from)
            && self.relate(Both { old: &passed.ty, new: bound }, Side::Input).is_safe(Side::Input);
        let argument = self.in_new_version(&passed.ty).filter(|_| fits)?;
        let mut solved = Signature { type_parameters: Default::default(), ..new.clone() };
        for ty in solved.types_mut() {
            ty.rewrite_outside_in(&mut |part| {
                part.is_variable(own).then(|| *part = argument.clone()).is_some()
            });
        }
        Some(Signature { type_parameters: old.type_parameters.clone(), ..solved })
    }

    /// The new signature as the calls of the old one see it. Where a parameter now has the type of a type parameter that
    /// those calls left open, that becomes the type of what they passed.
    pub(super) fn instantiated(&mut self, Both { old, new: declared }: Both<&Signature>) -> Signature {
        if declared.type_parameters.is_empty() {
            return declared.clone();
        }
        let earlier = predecessors(Both { old: &old.type_parameters, new: &declared.type_parameters });
        let mut new = declared.clone();
        // A type parameter that no argument says anything of is its bound.
        for own in new.type_parameters.iter_mut().filter(|_| self.rules.calls.have_type_arguments) {
            own.default
                .get_or_insert_with(|| own.bound.clone().unwrap_or(Type::Primitive(Primitive::Unknown)));
        }
        let plain = Signature {
            type_parameters: declared.with_variables(&earlier).type_parameters,
            ..new.with_variables(&earlier)
        };
        let mut inferred = Vec::new();
        for (at, own) in new.type_parameters.iter().enumerate() {
            let was_passed = |earlier| old.parameters.iter().any(|parameter| parameter.ty.mentions(earlier));
            let mut passed =
                old.parameters.iter().zip(&new.parameters).filter(|(_, new)| new.ty.is_variable(own));
            let only =
                passed.next().filter(|_| passed.next().is_none() && !earlier[at].is_some_and(was_passed));
            let bound = plain.type_parameters[at].bound.as_ref().unwrap_or(&Type::Any);
            let argument = only.and_then(|(passed, _)| {
                let fits =
                    self.relate(Both { old: &passed.ty, new: bound }, Side::Input).is_safe(Side::Input);
                self.in_new_version(&passed.ty).filter(|_| fits)
            });
            // It waits in a place of its own while the others move to theirs.
            inferred.push(argument.map(|argument| (Variable::new("", usize::MAX - at, true), argument)));
        }
        if inferred.iter().all(Option::is_none) {
            return plain;
        }
        let places =
            inferred.iter().zip(&earlier).map(|(own, earlier)| own.as_ref().map(|own| &own.0).or(*earlier));
        let mut instance = new.with_variables(&places.collect::<Vec<_>>());
        for ty in instance.types_mut() {
            ty.rewrite_outside_in(&mut |part| {
                let Type::Variable(used) = part else { return false };
                let found = inferred.iter().flatten().find(|(place, _)| place.is_same(used));
                found.map(|(_, argument)| *part = argument.clone()).is_some()
            });
        }
        // What such a parameter takes is still all that the bound allows.
        let is_new = |ty: &Type| {
            new.type_parameters
                .iter()
                .zip(&earlier)
                .any(|(own, earlier)| earlier.is_none() && ty.is_variable(own))
        };
        for (at, _) in new.parameters.iter().enumerate().filter(|(_, parameter)| is_new(&parameter.ty)) {
            instance.parameters[at].ty = plain.parameters[at].ty.clone();
        }
        // The old result speaks of a type parameter that both have, and so must the new one.
        let is_shared =
            inferred.iter().zip(&earlier).any(|(own, earlier)| own.is_some() && earlier.is_some());
        Signature {
            returns: if is_shared { plain.returns } else { instance.returns },
            parameters: instance.parameters,
            type_parameters: plain.type_parameters,
        }
    }

    /// `None` if an old type mentions a declaration that has no successor, or whose changes it would hide.
    fn in_new_version(&self, old: &Type) -> Option<Type> {
        let (mut new, mut is_whole) = (old.clone(), self.matching.is_settled(old));
        new.update_references(|used| match self.matching.counterpart(Version::Old, used) {
            Some(successor) => *used = successor.reference(),
            None => is_whole &= used.id.is_none(),
        });
        is_whole.then_some(new)
    }

    /// `passed` are the types of the arguments that every call has, from which it infers their variables.
    pub(super) fn type_parameters(
        &mut self,
        site: &Site,
        parameters: Both<&[Variable]>,
        passed: &[&Type],
    ) -> Vec<Change> {
        let earlier = predecessors(parameters);
        let have_moved =
            earlier.iter().zip(parameters.new).any(|(old, new)| old.is_some_and(|old| !old.is_same(new)));
        let is_of_function = parameters.old.iter().chain(parameters.new).any(|variable| variable.of_function);
        let are_given =
            !is_of_function || (self.rules.calls.have_type_arguments && !parameters.old.is_empty());
        if let Some(change) =
            class::arity(site, parameters, have_moved && self.rules.calls.have_type_arguments, self.rules)
                .filter(|_| are_given)
        {
            return vec![change];
        }
        let mut changes = Vec::new();
        for (old, new) in earlier.into_iter().zip(parameters.new).filter_map(|(old, new)| Some((old?, new))) {
            let (site, variables) = (variable_site(site, old), Both { old, new });
            let bounds = variables.map(|variable| variable.bound.as_ref().unwrap_or(&Type::Any));
            let mut change = self.retype(&site, bounds);
            if let Some(Change { kind: ChangeKind::Retyped { retype, .. }, .. }) = &mut change
                && !retype.is_safe(Side::Input)
                && self.rules.types.is_structural
                && meets_bound(self.matching, bounds, &mut self.known_of_bounds)
            {
                *retype = Retype { relation: Relation::Wider, through: Through::Other };
            }
            changes.extend(change.filter(|change| !self.is_harmless_doubt(change, bounds)));
            // Where a call says nothing of a function's, it is its default, or else its bound.
            let unknown = Type::Primitive(Primitive::Unknown);
            let implied = new.bound.as_ref().or(Some(&unknown)).filter(|_| new.of_function);
            let is_inferred = passed.iter().any(|ty| ty.mentions(old));
            if let Some((old, new)) =
                old.default.as_ref().filter(|_| !is_inferred).zip(new.default.as_ref().or(implied))
                && (Both { old, new }) != bounds
                && !self.matching.only_gained_options(Both { old, new })
                && (self.relate(Both { old, new }, Side::Output).relation != Relation::Same)
            {
                // If they read alike, a private type has changed, and the finding shows the part of it that differs.
                changes.push(site.change(match old == new {
                    true => ChangeKind::retyped(Retype::UNKNOWN, Both { old, new }),
                    false => ChangeKind::Default(Both { old, new }.map(|ty| Some(ty.to_string().into()))),
                }));
            }
        }
        changes
    }
}

/// Programs give the arguments of a generic type, so its parameters are inputs.
fn variable_site(site: &Site, variable: &Variable) -> Site {
    site.inner(&(Name::from("<") + &variable.name + ">"), Some(MemberKind::TypeParameter)).on(Side::Input)
}
