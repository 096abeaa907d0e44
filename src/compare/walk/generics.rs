//! Takes the type parameters of two versions of a type or function, decides which is which, and compares their bounds
//! and defaults.

use super::state::Walk;
use crate::compare::change::{Change, ChangeKind, MemberKind};
use crate::compare::checks::class;
use crate::compare::relation::{Relation, Retype};
use crate::compare::site::Site;
use crate::model::{Both, Name, Primitive, Side, Symbol, Type, Variable};

/// For each new one, the old one that it stands for. They go by position, unless some were put in or taken out among
/// others that kept their names.
pub(super) fn predecessors(Both { old, new }: Both<&[Variable]>) -> Vec<Option<&Variable>> {
    let keeps_names = |some: &[Variable], all: &[Variable]| {
        some.iter().all(|own| all.iter().any(|other| other.name == own.name))
    };
    let goes_by_name = old.len() != new.len() && (keeps_names(old, new) || keeps_names(new, old));
    let predecessor = |(at, own): (usize, &Variable)| {
        if goes_by_name { old.iter().find(|other| other.name == own.name) } else { old.get(at) }
    };
    new.iter().enumerate().map(predecessor).collect()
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
            changes.extend(
                self.retype(&site, variables.map(|variable| variable.bound.as_ref().unwrap_or(&Type::Any))),
            );
            // Where a call says nothing of a function's, it is its default, or else its bound.
            let unknown = Type::Primitive(Primitive::Unknown);
            let implied = new.bound.as_ref().or(Some(&unknown)).filter(|_| new.of_function);
            let is_inferred = passed.iter().any(|ty| ty.mentions(old));
            if let Some((old, new)) =
                old.default.as_ref().filter(|_| !is_inferred).zip(new.default.as_ref().or(implied))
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
