//! Compares the members of two classes or object types, the inherited ones among them.

use std::rc::Rc;

use super::{Comparer, Spot};
use crate::compare::change::{Change, ChangeKind};
use crate::compare::drafts::{deprecation, draft, typed};
use crate::compare::members;
use crate::compare::relation::Retype;
use crate::model::{
    Accepts, Both, Class, Item, Kind, Member, Parameter, Passing, Side, Signature, Symbol, Traits, Type,
    Version,
};
use crate::types::Shape;

fn noun(member: &Member) -> &'static str {
    if member.traits.contains(Traits::METHOD) { "method" } else { "property" }
}

/// Programs only read or call what a class has, apart from the fields that they give a record.
fn side_of(member: &Member, holder: Option<&Symbol>, side: Side) -> Side {
    match holder {
        Some(class)
            if class.kind() == Kind::Class
                && !(class.is_record() && member.traits.contains(Traits::FIELD)) =>
        {
            Side::Output
        }
        _ => side,
    }
}

impl<'a> Comparer<'a> {
    /// `holders` is `None` for types that have no public name.
    pub fn members(
        &mut self,
        spot: &Spot,
        shapes: Both<&Shape<'a>>,
        holders: Option<Both<&'a Symbol>>,
    ) -> Vec<Change> {
        let mut changes = self.bases(spot, shapes, holders);
        let flat = self.flattened(spot, shapes, holders);
        let pairs = members::pair(flat.as_ref(), self.surfaces, None);
        let at = |member: Both<Option<&Member>>, version: Version, shown: &Member| {
            let side = side_of(shown, holders.map(|holders| *holders.get(version)), spot.side);
            let place = |version| {
                member.get(version).and_then(|m| shapes.get(version).location(m)).filter(|at| at.line > 0)
            };
            let place = |version| place(version).unwrap_or_else(|| spot.locations.get(version).clone());
            Spot {
                locations: Both { old: place(Version::Old), new: place(Version::New) },
                ..spot.inner(&shown.name, noun(shown), side)
            }
        };
        let has_new_bases =
            shapes.new.unknown_bases.iter().any(|base| !shapes.old.unknown_bases.contains(base));
        for &member in &pairs.removed {
            let may_be_inherited =
                !shapes.new.unknown_bases.is_empty() && super::bases::is_usually_inherited(member);
            if !may_be_inherited && !self.is_told_by_base(&member.name, shapes) {
                let spot = at(Both { old: Some(member), new: None }, Version::Old, member);
                let change = match has_new_bases {
                    true => draft(ChangeKind::Retyped(Retype::UNKNOWN))
                        .between(Some(&member.ty), Some("whatever its new base gives")),
                    false => typed(ChangeKind::Removed, Some(&member.ty), None),
                };
                changes.push(Change { was_deprecated: member.deprecated.clone(), ..spot.tie(change) });
            }
        }
        for &member in &pairs.added {
            if !self.is_told_by_base(&member.name, shapes) {
                let spot = at(Both { old: None, new: Some(member) }, Version::New, member);
                let is_owed = member.traits.contains(Traits::ABSTRACT)
                    && holders.is_some_and(|holders| holders.old.is_public());
                let required = is_owed || (member.required == Some(true) && spot.side != Side::Output);
                let spot = if is_owed { spot.on(Side::Input) } else { spot };
                let change = spot.tie(typed(ChangeKind::Added { required }, None, Some(&member.ty)));
                changes.push(Change { summary: member.docs.summary().into(), ..change });
            }
        }
        for &(pair, evidence) in &pairs.paired {
            let is_same = pair.old.declares_the_same(pair.new)
                && self.matching.is_settled(&pair.old.ty)
                && !super::unpacks(&pair.old.ty);
            if is_same || (evidence.is_none() && self.is_told_by_base(&pair.old.name, shapes)) {
                continue;
            }
            let spot = at(pair.map(Some), Version::Old, pair.old);
            if holders.is_some() {
                self.entered.clear();
            }
            changes.extend(match evidence {
                Some(evidence) => {
                    let change = spot.typed(ChangeKind::Renamed(evidence), pair.map(|member| &*member.ty));
                    vec![Change {
                        renamed_to: Some(pair.new.name.clone()),
                        was_deprecated: pair.old.deprecated.clone(),
                        ..change
                    }]
                }
                None => self.member(&spot, pair, holders),
            });
        }
        changes
    }

    /// All members as if they were declared in one place, with a constructor in both versions or in neither.
    fn flattened(&self, spot: &Spot, shapes: Both<&Shape>, holders: Option<Both<&Symbol>>) -> Both<Symbol> {
        let name = self.surfaces.old.constructor_name();
        let constructor = |version: Version| {
            let holders = holders.filter(|h| h.old.is_public() && h.old.kind() == Kind::Class)?;
            let is_from_fields =
                |version| holders.get(version).is_record() && shapes.get(version).member(name).is_none();
            let is_implied = is_from_fields(Version::Old) && is_from_fields(Version::New);
            self.constructor(holders.get(version), shapes.get(version)).filter(|_| !is_implied)
        };
        let is_still_class = holders.is_some_and(|holders| holders.new.kind() == Kind::Class);
        let constructors = match (constructor(Version::Old), constructor(Version::New)) {
            (old, _) if !is_still_class && !self.surfaces.old.rules.classes.are_callable => [old, None],
            (Some(old), Some(new)) if is_still_class => [Some(old), Some(new)],
            _ => [None, None],
        };
        let flat = |version: Version| {
            let others = shapes.get(version).members.iter().filter(|member| member.name != name);
            let members = others.cloned().chain(constructors[version as usize].clone()).collect();
            let mut symbol = Symbol::new(
                "",
                Item::Class(Class { members, ..Class::default() }),
                spot.side,
                spot.locations.get(version).clone(),
            );
            symbol.sort_members();
            symbol
        };
        Both { old: flat(Version::Old), new: flat(Version::New) }
    }

    /// `None` where it comes from a base that is not known.
    pub fn constructor(&self, class: &Symbol, shape: &Shape) -> Option<Member> {
        let name = self.surfaces.old.constructor_name();
        shape.member(name).cloned().or_else(|| {
            let fields = shape
                .members
                .iter()
                .filter(|member| class.is_record() && member.traits.contains(Traits::FIELD));
            let mut parameters: Vec<_> = fields
                .map(|field| {
                    let passing = if class.positional().contains(&field.name) {
                        Passing::Either
                    } else {
                        Passing::Keyword
                    };
                    Parameter::new(
                        field.name.clone(),
                        Type::clone(&field.ty),
                        passing,
                        field.required == Some(true),
                    )
                })
                .collect();
            parameters.sort_by_key(|p| {
                class.positional().iter().position(|name| *name == p.name).unwrap_or(usize::MAX)
            });
            let ty = Type::function(Signature::new(parameters, Type::Unstated));
            (class.is_record() || shape.unknown_bases.is_empty())
                .then(|| Member { traits: Traits::METHOD, ..Member::new(name, ty, 0) })
        })
    }

    fn shape_of(&mut self, version: Version, symbol: &'a Symbol) -> Rc<Shape<'a>> {
        let surface = *self.surfaces.get(version);
        let flatten = || Rc::new(surface.shape(&symbol.as_type()).unwrap_or_default());
        self.shapes.entry((version, &symbol.name)).or_insert_with(flatten).clone()
    }

    /// Whether both versions inherit from a public type in which this member changed, and which has the row.
    fn is_told_by_base(&mut self, name: &str, shapes: Both<&Shape<'a>>) -> bool {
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
            Some(_) => via(other).is_some_and(|via| via.name == twin.name),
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

    fn member(&mut self, spot: &Spot, pair: Both<&Member>, holders: Option<Both<&Symbol>>) -> Vec<Change> {
        let Both { old, new } = pair;
        let rules = self.surfaces.old.rules;
        // An attribute's default matters to the constructor of a record alone, which also has to fill it.
        let is_attribute = !rules.types.optional_is_undefined
            && holders.is_some_and(|h| h.old.kind() == Kind::Class || h.new.kind() == Kind::Class);
        let is_given =
            spot.side != Side::Output && holders.is_some_and(|h| h.old.is_record() && h.new.is_record());
        // A class's optional property has `undefined` in its type, and an interface's may have it in either place.
        let may_be_undefined =
            |member: &Member| member.required == Some(false) || member.ty.arms().contains(&Type::UNDEFINED);
        let is_moot = spot.side == Side::Output && may_be_undefined(old) && may_be_undefined(new);
        let types = pair.map(|member| {
            if is_moot || old.required != new.required {
                Type::clone(&member.ty).without(&Type::UNDEFINED).0
            } else {
                Type::clone(&member.ty)
            }
        });
        let is_optional = rules.types.optional_is_undefined
            && (is_moot || [old, new].iter().all(|member| member.required == Some(false)));
        let mut changes = self.types(&Spot { is_optional, ..spot.clone() }, types.as_ref());
        let mut tell =
            |what, side| changes.push(Change { judged_as: side, ..spot.typed(what, types.as_ref()) });
        let side = if is_attribute { Side::Input } else { spot.side };
        match (old.required, new.required) {
            _ if is_moot || (is_attribute && !is_given) => {}
            (Some(false), Some(true)) => tell(ChangeKind::NowRequired, side),
            (Some(true), Some(false)) => {
                tell(ChangeKind::NowOptional, if may_be_undefined(old) { Side::Input } else { side })
            }
            _ => {}
        }
        let (lost, gained) = (old.traits - new.traits, new.traits - old.traits);
        if gained.contains(Traits::ABSTRACT) && holders.is_some_and(|holders| holders.old.is_public()) {
            tell(ChangeKind::NowRequired, Side::Input);
        }
        if gained.contains(Traits::READ_ONLY)
            && !old.traits.contains(Traits::METHOD)
            && holders.is_some_and(|h| h.old.kind() == Kind::Class)
        {
            tell(ChangeKind::NowReadOnly, spot.side);
        }
        if spot.side != Side::Output && (old.accepts - new.accepts).contains(Accepts::OUTPUT) {
            tell(ChangeKind::FormLost(Accepts::OUTPUT), Side::Input);
        }
        // Python finds what is static on an instance too.
        if (lost.contains(Traits::STATIC)
            && (!rules.classes.instances_have_static_members || new.traits.contains(Traits::METHOD)))
            || (gained.contains(Traits::STATIC) && !rules.classes.instances_have_static_members)
        {
            let sort = |member: &Member| {
                Some(if member.traits.contains(Traits::STATIC) { "static" } else { "on instances" })
            };
            changes.push(spot.tie(draft(ChangeKind::Binding).between(sort(old), sort(new))));
        }
        if is_given && old.default.is_some() && new.default.is_some() && old.default != new.default {
            changes.push(
                spot.tie(draft(ChangeKind::Default).between(old.default.as_ref(), new.default.as_ref())),
            );
        }
        changes.extend(
            deprecation(old.deprecated.as_deref(), new.deprecated.as_deref()).map(|change| spot.tie(change)),
        );
        changes
    }
}
