//! Compares what a type is declared with apart from its members: its bases and its type parameters.

use super::overloads::is_safe;
use super::state::Walk;
use crate::compare::change::{Change, ChangeKind, Contrast, MemberKind};
use crate::compare::checks::class;
use crate::compare::relation::{Relation, Retype};
use crate::compare::site::Site;
use crate::model::{Both, Name, Side, Symbol, Type, Variable, Version};
use crate::types::Shape;

impl Walk<'_> {
    pub(super) fn bases(
        &mut self,
        site: &Site,
        shapes: Both<&Shape>,
        holders: Option<Both<&Symbol>>,
    ) -> Vec<Change> {
        let foreign = shapes.map(|shape| &shape.unknown_bases[..]);
        let Some(classes) = holders.filter(|holders| holders.all(Symbol::is_class)) else {
            return self.foreign_bases(site, foreign, false);
        };
        let mut changes = class::lost_ancestors(site, classes.new, shapes, self.matching);
        changes.extend(self.foreign_bases(site, foreign, true));
        if classes.all(Symbol::is_record) && site.side() != Side::Output {
            changes.extend(class::field_order(site, classes));
        }
        changes.extend(class::now_abstract(site, classes));
        changes
    }

    /// The bases in other packages, whose members are not known.
    fn foreign_bases<'t>(&mut self, site: &Site, bases: Both<&'t [Type]>, are_classes: bool) -> Vec<Change> {
        let own: Both<Vec<_>> = Both::from_fn(|version| {
            let mut is_same = |own, other| {
                let pair = if version == Version::Old {
                    Both { old: own, new: other }
                } else {
                    Both { old: other, new: own }
                };
                self.relate(pair, Side::Output).relation == Relation::Same
            };
            let is_own = |own: &&'t Type| !bases.get(version.other()).iter().any(|other| is_same(own, other));
            bases.get(version).iter().filter(is_own).cloned().collect()
        });
        let lost = |base: &Type| site.change(ChangeKind::BaseRemoved(base.clone()));
        let side = if are_classes { Side::Output } else { site.side() };
        match (&own.old[..], &own.new[..]) {
            ([], gained) if gained.is_empty() || side == Side::Output => Vec::new(),
            (gone, []) if are_classes && bases.new.is_empty() => gone.iter().map(lost).collect(),
            ([old], [new])
                if let Some(change) = self.retype(&site.clone().on(side), Both { old, new })
                    && change.kind.retype().is_some_and(|retype| retype.relation != Relation::Unknown) =>
            {
                let is_same_head =
                    old.as_named().map(|(name, _)| name) == new.as_named().map(|(name, _)| name);
                match is_same_head || !are_classes {
                    true => vec![change],
                    false => Vec::from_iter((!is_safe(&change)).then(|| lost(old))),
                }
            }
            _ => vec![
                site.change(ChangeKind::Retyped { retype: Retype::UNKNOWN, contrast: Contrast::Bases(own) }),
            ],
        }
    }

    pub(super) fn type_parameters(&mut self, site: &Site, parameters: Both<&[Variable]>) -> Vec<Change> {
        if let Some(change) = class::arity(site, parameters, self.rules) {
            return vec![change];
        }
        let mut changes = self.bounds(site, parameters);
        for (variable, successor) in parameters.old.iter().zip(parameters.new) {
            if let Some((old, new)) = variable.default.as_ref().zip(successor.default.as_ref())
                && self.relate(Both { old, new }, Side::Output).relation != Relation::Same
            {
                let defaults = Both { old, new }.map(|ty| Some(ty.to_string().into()));
                changes.push(variable_site(site, variable).change(ChangeKind::Default(defaults)));
            }
        }
        changes
    }

    pub(super) fn bounds(&mut self, site: &Site, Both { old, new }: Both<&[Variable]>) -> Vec<Change> {
        let retyped = old.iter().zip(new).filter_map(|(old, new)| {
            let bounds = Both { old, new }.map(|variable| variable.bound.as_ref().unwrap_or(&Type::Any));
            self.retype(&variable_site(site, old), bounds)
        });
        retyped.collect()
    }
}

/// Programs give the arguments of a generic type, so its parameters are inputs.
fn variable_site(site: &Site, variable: &Variable) -> Site {
    site.inner(&(Name::from("<") + &variable.name + ">"), Some(MemberKind::TypeParameter)).on(Side::Input)
}
