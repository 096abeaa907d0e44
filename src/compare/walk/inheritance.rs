//! Takes two classes or object types, lists all their members, inherited or implied, and tells which changes belong
//! to a base.

use std::rc::Rc;

use super::state::Walk;
use crate::compare::change::Change;
use crate::compare::checks::Holders;
use crate::compare::matching::match_members;
use crate::compare::site::Site;
use crate::model::{
    Both, CONSTRUCT, Class, Item, Member, Side, Symbol, Traits, Type, Version, display_name, join,
};
use crate::types::{Shape, without_results};

/// What the standard containers, exceptions, streams and emitters have, and classes commonly override.
const USUALLY_INHERITED: [&str; 30] = [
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
];

/// Whether a class with a base in another package is likely to have this member without declaring it.
pub(super) fn is_usually_inherited(member: &Member) -> bool {
    member.traits.intersects(Traits::OVERRIDE | Traits::PROTECTED)
        || (USUALLY_INHERITED.contains(&member.name.as_str()) && !member.traits.contains(Traits::FIELD))
}

impl<'a> Walk<'a> {
    /// `symbols` is `None` for types that have no public name.
    pub(super) fn shapes(
        &mut self,
        site: &Site,
        shapes: Both<&Shape<'a>>,
        symbols: Option<Both<&'a Symbol>>,
    ) -> Vec<Change> {
        let mut changes = self.bases(site, shapes, symbols);
        let flat = self.flattened(site, shapes, symbols);
        let pairs = match_members(flat.as_ref(), self.surfaces, None);
        changes.extend(self.members(
            site,
            Holders { symbols, shapes: Some(shapes), are_generated: false },
            &pairs,
        ));
        changes
    }

    /// All members as if they were declared in one place, with a constructor in both versions or in neither.
    fn flattened(&self, site: &Site, shapes: Both<&Shape>, holders: Option<Both<&Symbol>>) -> Both<Symbol> {
        let name = self.surfaces.old.constructor_name();
        // An early snapshot has only the outputs of a hand-written resource.
        let is_stated =
            |member: &Member| self.surfaces.all(|surface| !surface.is_early) || member.is_known_to_pulumi();
        let is_value =
            |old: &Symbol| old.is_public() && !old.names().all(|name| self.surfaces.old.is_type_only(name));
        let has_subclasses = holders.is_some_and(|holders| is_value(holders.old))
            && shapes.old.member(name).is_none_or(|constructor| matches!(*constructor.ty, Type::Function(_)));
        // Only a class that programs can name as a value shows them its static members, and only one that they can
        // extend its protected ones.
        let is_within_reach = |member: &Member| {
            let was_public =
                || shapes.old.member(&member.name).is_some_and(|old| !old.traits.contains(Traits::PROTECTED));
            let is_of_type_alone = self.rules.types.values_are_named_apart
                && holders.is_some_and(|holders| holders.old.is_public() && !is_value(holders.old));
            let is_promised = self.rules.classes.promise_protected_members
                || shapes.new.member(&member.name).is_some_and(|new| new.traits.contains(Traits::ABSTRACT));
            ((has_subclasses && is_promised) || !member.traits.contains(Traits::PROTECTED) || was_public())
                && !(member.traits.contains(Traits::CONSTRUCTOR_ONLY)
                    && site.side() == Side::Output
                    && shapes
                        .old
                        .member(&member.name)
                        .is_none_or(|old| old.traits.contains(Traits::CONSTRUCTOR_ONLY)))
                && !(is_of_type_alone && member.traits.contains(Traits::STATIC))
        };
        let constructors = match holders.filter(|holders| is_value(holders.old) && holders.old.is_class()) {
            Some(classes) => self.constructors(classes, shapes, is_stated),
            None => [None, None],
        };
        let is_inherited = |version: Version, member: &Member| {
            version == Version::Old
                || !holders.is_some_and(|holders| self.is_lost_with_class(holders, member))
        };
        let flat = |version: Version| {
            let others = shapes.get(version).members.iter().filter(|member| {
                member.name != name
                    && is_stated(member)
                    && is_within_reach(member)
                    && is_inherited(version, member)
            });
            let moved = shapes.old.members.iter().filter(|old| {
                version == Version::New
                    && old.name != name
                    && shapes.new.member(&old.name).is_none_or(|new| !is_inherited(version, new))
            });
            let moved = moved
                .filter(|old| is_within_reach(old))
                .filter(|old| old.traits.contains(Traits::STATIC) || shapes.new.unknown_bases.is_empty())
                .filter_map(|old| self.in_other_form(holders?.new, old));
            let members =
                others.cloned().chain(moved).chain(constructors[version as usize].clone()).collect();
            let mut symbol = Symbol::new(
                "",
                Item::Class(Class { members, ..Class::default() }),
                site.side(),
                site.locations.get(version).clone(),
            );
            symbol.sort_members();
            symbol
        };
        Both { old: flat(Version::Old), new: flat(Version::New) }
    }

    /// Whether it is a static member of a class that is now a mere type, which does not inherit those.
    pub(super) fn is_lost_with_class(&self, holders: Both<&Symbol>, member: &Member) -> bool {
        self.rules.types.values_are_named_apart
            && member.traits.contains(Traits::STATIC)
            && holders.old.is_class()
            && !holders.new.is_class()
    }

    /// What programs get in the new version for an old member that `holder` does not declare: one that every object has,
    /// or for a static member or a constructor, what the value of the holder's name has.
    pub(super) fn in_other_form(&self, holder: &Symbol, old: &Member) -> Option<Member> {
        let (surface, holder_name) = (self.surfaces.new, display_name(&holder.name));
        let ty = if old.name == surface.constructor_name() {
            let value = self.matching.value_at(Version::New, holder_name)?;
            match surface.shape(&value) {
                Some(shape) => without_results(&shape.member(CONSTRUCT)?.ty),
                // It may be anything, which is then told.
                None => Some(value).filter(|value| value.as_opaque().is_some())?,
            }
        } else if old.traits.contains(Traits::STATIC) {
            self.matching.value_at(Version::New, &join(holder_name, old.plain_name()))?
        } else {
            Type::clone(&surface.member_of_object(&old.name)?.ty)
        };
        Some(Member { ty: ty.into(), line: 0, ..old.clone() })
    }

    fn shape_of(&mut self, version: Version, symbol: &'a Symbol) -> Rc<Shape<'a>> {
        let surface = *self.surfaces.get(version);
        let flatten = || Rc::new(surface.shape(&symbol.as_type()).unwrap_or_default());
        self.within_symbol.shapes.entry((version, symbol.id)).or_insert_with(flatten).clone()
    }

    /// Whether both versions inherit from a public type in which this member changed, and where it is told.
    pub(super) fn is_told_by_base(&mut self, name: &str, shapes: Both<&Shape<'a>>) -> bool {
        let via = |version| shapes.get(version).origin(name).via;
        let Some((version, base)) =
            [Version::Old, Version::New].into_iter().find_map(|version| Some((version, via(version)?)))
        else {
            return false;
        };
        let other = version.other();
        let Some(twin) =
            self.matching.counterpart(version, &base.reference()).filter(|twin| twin.is_public())
        else {
            return false;
        };
        let is_inherited_too = match shapes.get(other).member(name) {
            Some(_) => via(other).is_some_and(|via| via.id == twin.id),
            None => shapes.get(other).inherits_from(twin),
        };
        if !is_inherited_too {
            return false;
        }
        let (base, twin) = (self.shape_of(version, base), self.shape_of(other, twin));
        let is_same_here =
            shapes.old.member(name).zip(shapes.new.member(name)).is_some_and(|(a, b)| a.declares_the_same(b));
        is_same_here || base.member(name).zip(twin.member(name)).is_none_or(|(a, b)| !a.declares_the_same(b))
    }
}
