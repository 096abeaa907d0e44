//! Compares the bases of two versions of a type.

use super::overloads::is_safe;
use super::state::Walk;
use crate::compare::change::{Change, ChangeKind, Contrast};
use crate::compare::checks::{abilities, class, record};
use crate::compare::relation::{Relation, Retype};
use crate::compare::site::Site;
use crate::model::{Both, Item, Side, Symbol, Type, Version};
use crate::types::{Shape, standard};

impl Walk<'_> {
    pub(super) fn bases(
        &mut self,
        site: &Site,
        shapes: Both<&Shape>,
        holders: Option<Both<&Symbol>>,
    ) -> Vec<Change> {
        let foreign = shapes.map(|shape| &shape.unknown_bases[..]);
        let mut changes =
            holders.map(|holders| abilities::lost(site, holders, shapes, self.surfaces)).unwrap_or_default();
        let Some(classes) = holders.filter(|holders| holders.all(Symbol::is_class)) else {
            changes.extend(self.foreign_bases(site, foreign, false));
            let are_values = holders.filter(|_| !self.rules.types.values_are_named_apart);
            changes.extend(are_values.and_then(|holders| class::now_abstract(site, holders)));
            return changes;
        };
        changes.extend(class::lost_ancestors(site, classes.new, shapes, self.matching));
        // A class with the methods of a standard protocol is of it, with or without that base.
        let is_implied = |base: &&Type| {
            standard::protocol(base)
                .is_some_and(|(methods, _)| methods.iter().all(|name| shapes.new.member(name).is_some()))
                && foreign.new.is_empty()
        };
        let old: Vec<_> = foreign.old.iter().filter(|base| !is_implied(base)).cloned().collect();
        changes.extend(self.foreign_bases(site, Both { old: &old, ..foreign }, true));
        if classes.all(Symbol::is_record) && site.side() != Side::Output {
            let order = Both::from_fn(|version| self.surfaces.get(version).positional(classes.get(version)));
            let order = order.as_ref().map(Vec::as_slice);
            changes.extend(record::field_order(site, order, shapes, |types| self.refuses(types)));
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
                // A base of the package's own is here if it lies too far up to be flattened.
                let is_cut_off =
                    self.surfaces.old.declaration(pair.old).is_some_and(|(base, _)| base.has_members());
                (!is_cut_off || self.matching.is_settled(pair.old))
                    && self.relate(pair, Side::Output).relation == Relation::Same
            };
            let is_own = |own: &&'t Type| !bases.get(version.other()).iter().any(|other| is_same(own, other));
            bases.get(version).iter().filter(is_own).cloned().collect()
        });
        let lost = |base: &Type| site.change(ChangeKind::BaseRemoved(base.clone()));
        // A base that a call makes may be no more than a way to give a metaclass.
        let is_made = |base: &Type| {
            base.as_opaque().is_some()
                || self
                    .surfaces
                    .old
                    .declaration(base)
                    .is_some_and(|(own, _)| own.item == Item::Constant(Type::Unstated))
        };
        let side = if are_classes { Side::Output } else { site.side() };
        match (&own.old[..], &own.new[..]) {
            ([], gained) if gained.is_empty() || side == Side::Output => Vec::new(),
            (gone, []) if are_classes && bases.new.is_empty() && !gone.iter().any(is_made) => {
                gone.iter().map(lost).collect()
            }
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
}
