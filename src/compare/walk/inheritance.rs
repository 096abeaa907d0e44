//! Takes two classes or object types, lists all their members, inherited or implied, and tells which changes belong
//! to a base.

use std::rc::Rc;

use super::state::Walk;
use crate::compare::change::Change;
use crate::compare::checks::Holders;
use crate::compare::matching::match_members;
use crate::compare::positions::positions;
use crate::compare::site::Site;
use crate::model::{
    Both, CONSTRUCT, Class, Item, Member, Parameter, Passing, Side, Signature, Symbol, Traits, Type, Version,
    display_name, join,
};
use crate::types::{Shape, standard, without_results};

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
        || member.name.starts_with("__")
        || (USUALLY_INHERITED.contains(&member.name.as_str()) && !member.traits.contains(Traits::FIELD))
}

/// The calls that a class is sure to have taken with the constructor of these bases, as far as its `own` one refuses them.
fn inherited_calls(bases: &[Type], own: &Member, have_keywords: bool) -> Option<Signature> {
    let Type::Function(overloads) = &*own.ty else { return None };
    let demands = |test: fn(&[&Parameter]) -> bool| {
        overloads
            .iter()
            .all(|overload| test(&overload.parameters.iter().filter(|own| own.required).collect::<Vec<_>>()))
    };
    if bases.iter().all(standard::needs_no_arguments) && demands(|required| !required.is_empty()) {
        return Some(Signature::new(Vec::new(), Type::Unstated));
    }
    // Any other base commonly takes one message or value.
    let demands_more =
        demands(|required| required.len() > 1 || required.iter().any(|own| own.passing == Passing::Keyword));
    let mut inherited = Signature::taking_anything(Type::Unstated);
    if bases.iter().all(is_exception) {
        inherited.parameters.retain(|own| own.passing == Passing::Rest);
    }
    (have_keywords && demands_more).then_some(inherited)
}

fn is_exception(base: &Type) -> bool {
    base.as_named().is_some_and(|(name, _)| standard::is_kind_of(name, "BaseException"))
}

/// Whether a constructor may take what that of its bases does not. An exception passes its one message on.
fn has_own_parameters(constructor: &Member, bases: &[Type]) -> bool {
    let named = |overload: &Signature| {
        overload
            .parameters
            .iter()
            .filter(|own| !matches!(own.passing, Passing::Rest | Passing::Keywords))
            .count()
    };
    let passed_on = usize::from(bases.iter().all(is_exception));
    matches!(&*constructor.ty, Type::Function(overloads) if overloads.iter().any(|overload| named(overload) > passed_on))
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
        let constructor = |version: Version| {
            let holders = holders.filter(|h| is_value(h.old) && h.old.is_class())?;
            let is_from_fields =
                |version| holders.get(version).is_record() && shapes.get(version).member(name).is_none();
            let is_implied = is_from_fields(Version::Old) && is_from_fields(Version::New);
            self.constructor(version, holders.get(version), shapes.get(version))
                .filter(|member| !is_implied && is_stated(member))
        };
        let is_still_class = holders.is_some_and(|holders| holders.new.is_class());
        let constructors = match (constructor(Version::Old), constructor(Version::New)) {
            (old, _) if !is_still_class && !self.rules.classes.are_callable => {
                let new = old.as_ref().and_then(|old| self.in_other_form(holders?.new, old));
                [old, new]
            }
            (Some(old), Some(new)) if is_still_class => [Some(old), Some(new)],
            (None, Some(new))
                if is_still_class
                    && !shapes.old.unknown_bases.is_empty()
                    && let Some(inherited) =
                        inherited_calls(&shapes.old.unknown_bases, &new, self.rules.calls.have_keywords) =>
            {
                [Some(Member { ty: Type::function(inherited).into(), ..new.clone() }), Some(new)]
            }
            // What the base in another package takes is not known.
            (Some(old), None)
                if is_still_class
                    && !shapes.new.unknown_bases.is_empty()
                    && shapes
                        .old
                        .member(name)
                        .is_some_and(|own| has_own_parameters(own, &shapes.new.unknown_bases)) =>
            {
                [Some(old), None]
            }
            _ => [None, None],
        };
        let flat = |version: Version| {
            let others = shapes
                .get(version)
                .members
                .iter()
                .filter(|member| member.name != name && is_stated(member) && is_within_reach(member));
            let moved = shapes.old.members.iter().filter(|old| {
                version == Version::New && old.name != name && shapes.new.member(&old.name).is_none()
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

    /// What programs get in the new version for an old member that `holder` does not declare: one that every object has,
    /// or for a static member or a constructor, what the value of the holder's name has.
    fn in_other_form(&self, holder: &Symbol, old: &Member) -> Option<Member> {
        let (surface, holder_name) = (self.surfaces.new, display_name(&holder.name));
        let ty = if old.name == surface.constructor_name() {
            without_results(
                &surface.shape(&self.matching.value_at(Version::New, holder_name)?)?.member(CONSTRUCT)?.ty,
            )
        } else if old.traits.contains(Traits::STATIC) {
            self.matching.value_at(Version::New, &join(holder_name, old.plain_name()))?
        } else {
            Type::clone(&surface.member_of_object(&old.name)?.ty)
        };
        Some(Member { ty: ty.into(), line: 0, ..old.clone() })
    }

    /// `None` where it comes from a base that is not known.
    pub(super) fn constructor(&self, version: Version, class: &Symbol, shape: &Shape) -> Option<Member> {
        let name = self.surfaces.old.constructor_name();
        let inherited = || {
            let [base] = &shape.unknown_bases[..] else { return None };
            let ty = self.surfaces.get(version).standard_constructor(base)?;
            Some(Member { traits: Traits::METHOD, ..Member::new(name, ty, 0) })
        };
        shape.member(name).cloned().or_else(inherited).or_else(|| {
            let positional = self.surfaces.get(version).positional(class);
            let positional = positions(&positional);
            let fields = shape
                .members
                .iter()
                .filter(|member| class.is_record() && member.traits.contains(Traits::FIELD));
            let mut fields: Vec<_> = fields.collect();
            fields.sort_by_key(|field| positional.get(&field.name).copied().unwrap_or(usize::MAX));
            let parameters = fields
                .into_iter()
                .map(|field| {
                    let passing =
                        if positional.contains_key(&field.name) { Passing::Either } else { Passing::Keyword };
                    Parameter::new(
                        field.keyword().clone(),
                        Type::clone(&field.ty),
                        passing,
                        field.required == Some(true),
                    )
                })
                .collect();
            let ty = Type::function(Signature::new(parameters, Type::Unstated));
            (class.is_record() || shape.unknown_bases.is_empty())
                .then(|| Member { traits: Traits::METHOD, ..Member::new(name, ty, 0) })
        })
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
