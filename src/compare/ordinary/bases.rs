//! Compares what a type is declared with apart from its members: its bases, its type parameters and the
//! order of a record's fields.

use super::{Comparer, Spot};
use crate::compare::change::{Change, ChangeKind};
use crate::compare::drafts::draft;
use crate::compare::relation::{Relation, Retype, relate};
use crate::model::{Both, Kind, Member, Name, Side, Symbol, Traits, Type, Variable, Version};
use crate::types::Shape;

/// What the standard containers, exceptions, streams and emitters have, and classes commonly override.
const USUALLY_INHERITED: [&str; 32] = [
    "get",
    "keys",
    "items",
    "values",
    "update",
    "pop",
    "popitem",
    "setdefault",
    "clear",
    "copy",
    "append",
    "extend",
    "insert",
    "remove",
    "args",
    "read",
    "write",
    "close",
    "flush",
    "name",
    "message",
    "cause",
    "stack",
    "toString",
    "on",
    "once",
    "off",
    "emit",
    "addListener",
    "removeListener",
    "model_config",
    "Config",
];

/// Whether a class with a base in another package is likely to have this member without declaring it.
pub(super) fn is_usually_inherited(member: &Member) -> bool {
    member.traits.contains(Traits::OVERRIDE)
        || member.name.starts_with("__")
        || USUALLY_INHERITED.contains(&member.name.as_str())
}

fn is_decided(change: &Change) -> bool {
    !matches!(change.what, ChangeKind::Retyped(Retype { relation: Relation::Unknown, .. }))
}

fn listed(types: &[Type]) -> Option<String> {
    (!types.is_empty())
        .then(|| format!("extends {}", types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")))
}

impl Comparer<'_> {
    pub fn bases(
        &mut self,
        spot: &Spot,
        shapes: Both<&Shape>,
        holders: Option<Both<&Symbol>>,
    ) -> Vec<Change> {
        let mut changes = Vec::new();
        let classes =
            holders.filter(|holders| holders.old.kind() == Kind::Class && holders.new.kind() == Kind::Class);
        let lost = |base: &Type| spot.tie(draft(ChangeKind::BaseRemoved).between(Some(base), None::<&str>));
        for (name, _) in
            shapes.old.ancestors.iter().filter(|_| classes.is_some()).filter_map(Type::as_reference)
        {
            let is_class = self
                .surfaces
                .old
                .referent(name)
                .is_some_and(|old| old.kind() == Kind::Class && old.is_public());
            let base =
                self.matching.counterpart(Version::Old, name).map(|base| self.surfaces.new.unaliased(base));
            let is_kept = |base: &Symbol| {
                !base.is_public()
                    || shapes.new.inherits_from(base)
                    || classes.is_some_and(|c| c.new.name == base.name)
            };
            changes.extend(
                (is_class && base.is_some_and(|base| !is_kept(base)))
                    .then(|| lost(&Type::Named(name.clone()))),
            );
        }
        let unknown = shapes.map(|shape| &shape.unknown_bases[..]);
        let is_same = |old, new| {
            relate(Both { old, new }, Side::Output, self.surfaces, self.matching).relation == Relation::Same
        };
        let gone: Vec<_> = unknown
            .old
            .iter()
            .filter(|old| !unknown.new.iter().any(|new| is_same(old, new)))
            .cloned()
            .collect();
        let come: Vec<_> = unknown
            .new
            .iter()
            .filter(|new| !unknown.old.iter().any(|old| is_same(old, new)))
            .cloned()
            .collect();
        let side = if classes.is_some() { Side::Output } else { spot.side };
        match (&gone[..], &come[..]) {
            ([], []) => {}
            ([], _) if side == Side::Output => {}
            (_, []) if classes.is_some() && unknown.new.is_empty() => changes.extend(gone.iter().map(lost)),
            ([old], [new])
                if let Some(change) = self.retype(&spot.on(side), Both { old, new })
                    && is_decided(&change) =>
            {
                let is_same_head =
                    old.as_named().map(|(name, _)| name) == new.as_named().map(|(name, _)| name);
                let is_safe = super::overloads::is_safe(&change);
                changes.extend(if is_same_head || classes.is_none() {
                    Some(change)
                } else {
                    (!is_safe).then(|| lost(old))
                });
            }
            _ => changes.push(
                spot.tie(draft(ChangeKind::Retyped(Retype::UNKNOWN)).between(listed(&gone), listed(&come))),
            ),
        }
        if let Some(records) =
            classes.filter(|c| c.old.is_record() && c.new.is_record() && spot.side != Side::Output)
        {
            changes.extend(
                super::parameters::shifted(records.map(|record| record.positional().iter().collect()))
                    .map(|change| spot.tie(change)),
            );
            let by_name_only =
                records.old.positional().iter().filter(|name| !records.new.positional().contains(name));
            let is_own_field = |name: &&Name| {
                records.new.member(name).is_some_and(|field| field.traits.contains(Traits::FIELD))
            };
            changes.extend(by_name_only.filter(is_own_field).map(|name| {
                spot.inner(name, "property", Side::Input)
                    .tie(draft(ChangeKind::PassingLost { by_position: true }))
            }));
        }
        if classes.is_some_and(|c| c.new.is_abstract() && !c.old.is_abstract() && c.old.is_public()) {
            changes.push(spot.tie(draft(ChangeKind::NowAbstract)));
        }
        changes
    }

    pub fn arity(&self, spot: &Spot, Both { old, new }: Both<&[Variable]>) -> Option<Change> {
        // Python takes a generic class without any arguments.
        let may_be_bare = old.is_empty() && self.surfaces.old.rules.types.generics_may_be_bare;
        let least = |all: &[Variable]| all.iter().filter(|variable| variable.default.is_none()).count();
        if new.len() < old.len() || (least(new) > least(old) && !may_be_bare) {
            let listed = |all: &[Variable]| {
                let names: Vec<_> =
                    all.iter().map(|v| v.name.clone() + if v.default.is_some() { "?" } else { "" }).collect();
                (!all.is_empty()).then(|| format!("<{}>", names.join(", ")))
            };
            return Some(spot.tie(draft(ChangeKind::TypeParameters).between(listed(old), listed(new))));
        }
        None
    }

    pub fn type_parameters(&mut self, spot: &Spot, Both { old, new }: Both<&[Variable]>) -> Vec<Change> {
        if let Some(change) = self.arity(spot, Both { old, new }) {
            return vec![change];
        }
        let mut changes = self.bounds(spot, Side::Input, Both { old, new });
        for (old, new) in old.iter().zip(new) {
            if let Some((was, is)) = old.default.as_ref().zip(new.default.as_ref())
                && relate(Both { old: was, new: is }, Side::Output, self.surfaces, self.matching).relation
                    != Relation::Same
            {
                changes.push(
                    at(spot, old, Side::Input).tie(draft(ChangeKind::Default).between(Some(was), Some(is))),
                );
            }
        }
        changes
    }

    pub fn bounds(&mut self, spot: &Spot, side: Side, Both { old, new }: Both<&[Variable]>) -> Vec<Change> {
        let retyped = old.iter().zip(new).filter_map(|(old, new)| {
            let bounds = Both { old, new }.map(|variable| variable.bound.as_ref().unwrap_or(&Type::Any));
            self.retype(&at(spot, old, side), bounds)
        });
        retyped.collect()
    }
}

fn at(spot: &Spot, variable: &Variable, side: Side) -> Spot {
    spot.inner(&(Name::from("<") + &variable.name + ">"), "type parameter", side)
}
