//! Compares two versions of an operation or an object, and notes the pairs of objects that their members lead to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{arms, bounds};
use crate::compare::change::{ChangeKind, WireChange};
use crate::compare::matching::Matching;
use crate::compare::relation::{Known, Relation, Retype, Through, relate};
use crate::model::wire::{Arm, JSON, RESPONSE, SECURITY};
use crate::model::{
    Both, Location, Member, Name, STRING_INDEX, Side, Surface, Symbol, SymbolId, Traits, Type, Version,
    find_member,
};
use crate::types::Tolerance;

/// How deep a report spells out a type.
const SHOWN_LEVELS: usize = 3;

/// Two versions of an operation, or of an object in one direction.
pub(super) struct Pair<'a> {
    pub symbols: Both<&'a Symbol>,
    pub side: Side,
    pub found: Vec<Found>,
    /// The pairs that lead to it, each with the step from there, such as `.lid` or `.pots[]`.
    pub users: Vec<(usize, Name)>,
}

pub(super) struct Found {
    pub step: Name,
    pub side: Side,
    pub location: (Version, Location),
    pub was_deprecated: bool,
    pub kind: ChangeKind,
}

pub(super) struct Pairs<'a> {
    surfaces: Both<&'a Surface>,
    /// For `relate`, which is asked only of types that name no symbol.
    plain: &'a Matching<'a>,
    known: Known<'a>,
    positions: FxHashMap<(Both<SymbolId>, Side), usize>,
    pub all: Vec<Pair<'a>>,
    pub has_new_docs: bool,
}

/// A member of a pair, or what is within its type.
struct Place<'a> {
    pair: usize,
    step: Name,
    side: Side,
    members: Both<Option<&'a Member>>,
}

fn is_sent(member: &Member, side: Side) -> bool {
    !member.traits.contains(if side == Side::Output { Traits::WRITE_ONLY } else { Traits::READ_ONLY })
}

/// What stands for a member in the other version: the same, or else a range of statuses or of media types that has it.
fn counterpart<'m>(member: &Member, others: &'m [Member]) -> Option<&'m Member> {
    let name = &member.name;
    if member.wire_name.is_some() {
        return others.iter().find(|other| other.wire_name == member.wire_name);
    }
    let ranges = match name.split_once('/').filter(|_| name.starts_with('(')) {
        Some((kind, _)) => vec![format!("{kind}/*)"), "(*/*)".to_owned()],
        None if member.traits.contains(Traits::RESPONSE) => {
            Vec::from_iter(name.get(..RESPONSE.len() + 2).map(|it| format!("{it}XX")))
        }
        None => Vec::new(),
    };
    find_member(others, name).or_else(|| ranges.iter().find_map(|range| find_member(others, range)))
}

impl<'a> Pairs<'a> {
    pub fn new(surfaces: Both<&'a Surface>, plain: &'a Matching<'a>) -> Self {
        let (known, positions, all, has_new_docs) = Default::default();
        Self { surfaces, plain, known, positions, all, has_new_docs }
    }

    pub fn add(&mut self, symbols: Both<&'a Symbol>, side: Side) -> usize {
        *self.positions.entry((symbols.map(|symbol| symbol.id), side)).or_insert_with(|| {
            self.all.push(Pair { symbols, side, found: Vec::new(), users: Vec::new() });
            self.all.len() - 1
        })
    }

    /// Compares all that have been added, and all that they lead to.
    pub fn compare(&mut self) {
        let mut at = 0;
        while let Some(&Pair { symbols, side, .. }) = self.all.get(at) {
            let Both { old, new } = symbols.map(Symbol::members);
            let kept =
                |member: &'a Member, others| counterpart(member, others).filter(|other| is_sent(other, side));
            for member in old.iter().filter(|member| is_sent(member, side)) {
                self.member(at, Both { old: Some(member), new: kept(member, new) });
            }
            for member in new.iter().filter(|member| is_sent(member, side) && kept(member, old).is_none()) {
                self.member(at, Both { old: None, new: Some(member) });
            }
            at += 1;
        }
    }

    fn note(&mut self, place: &Place, kind: ChangeKind) {
        let version = if place.members.new.is_some() { Version::New } else { Version::Old };
        let pair = &mut self.all[place.pair];
        let holder = &pair.symbols.get(version).location;
        let line = place.members.get(version).map_or(holder.line, |member| member.line);
        pair.found.push(Found {
            step: place.step.clone(),
            side: place.side,
            location: (version, Location { file: holder.file.clone(), line }),
            was_deprecated: place.members.old.is_some_and(|member| member.deprecated.is_some()),
            kind,
        });
    }

    fn shown(&self, types: Both<&Type>) -> Both<Type> {
        Both::from_fn(|version| self.surfaces.get(version).wire_outline(types.get(version), SHOWN_LEVELS))
    }

    fn member(&mut self, pair: usize, members: Both<Option<&'a Member>>) {
        let Some(own) = members.old.or(members.new) else { return };
        let (is_response, requests) = (own.traits.contains(Traits::RESPONSE), self.all[pair].side);
        let side = if is_response == (requests == Side::Output) { Side::Input } else { Side::Output };
        let step = match own.name.as_str() {
            STRING_INDEX => "{}".into(),
            JSON if members.all(|member| member.is_some()) => Name::default(),
            name if name.starts_with('(') => name.into(),
            name => Name::from(".") + name,
        };
        let (place, types) =
            (&Place { pair, step, side, members }, members.map(|it| it.map_or(&Type::Any, |it| &*it.ty)));
        let kind = match (members.old, members.new) {
            (Some(old), Some(new)) => return self.both(place, Both { old, new }),
            // An object that says nothing of its other keys takes any value for them.
            _ if own.name == STRING_INDEX => return self.types(place, types, &mut FxHashSet::default()),
            (Some(_), _) if is_response && !own.name.starts_with(&format!("{RESPONSE}.2")) => {
                ChangeKind::Wire(WireChange::ErrorResponseRemoved)
            }
            (Some(_), _) => ChangeKind::Removed(self.shown(types).old),
            (None, _) => {
                let required = side == Side::Input && own.required == Some(true);
                ChangeKind::Added { required, ty: self.shown(types).new, docs: own.docs.clone() }
            }
        };
        self.note(place, kind);
    }

    fn both(&mut self, place: &Place<'a>, members: Both<&'a Member>) {
        let (Both { old, new }, types) = (members, members.map(|member| &*member.ty));
        if old.name == SECURITY && self.all[place.pair].symbols.old.is_public() {
            let is_enough = |had: &Type| {
                types.new.arms().iter().any(|way| way.parts().iter().all(|it| had.parts().contains(it)))
            };
            let is_tighter = !types.old.arms().iter().all(is_enough);
            if types.old != types.new && place.side == Side::Input {
                let kind = ChangeKind::Wire(WireChange::Security { ways: types.cloned(), is_tighter });
                self.note(&Place { step: Name::default(), ..*place }, kind);
            }
            return;
        }
        self.has_new_docs |= old.docs != new.docs;
        let style = |ty: &Type| if let Type::Applied(parts) = ty { parts.first().cloned() } else { None };
        let (styles, defaults) = (types.map(style), members.map(|member| member.default.clone()));
        let changes = [
            (old.required != new.required).then(|| match new.required {
                Some(true) => ChangeKind::NowRequired(self.shown(types)),
                _ => ChangeKind::NowOptional(self.shown(types)),
            }),
            (defaults.old != defaults.new
                && place.side == Side::Input
                && members.all(|it| it.required != Some(true)))
            .then_some(ChangeKind::Default(defaults)),
            deprecation(members.map(|member| member.deprecated.is_some())),
            (styles.old != styles.new).then(|| {
                ChangeKind::Wire(WireChange::Bound {
                    keyword: "style".into(),
                    values: styles,
                    relation: Relation::Unrelated,
                })
            }),
        ];
        changes.into_iter().flatten().for_each(|kind| self.note(place, kind));
        self.types(place, types, &mut FxHashSet::default());
    }

    /// `entered` has the lists that were entered for this member, as an alias may lead back to itself.
    fn types(
        &mut self,
        place: &Place<'a>,
        types: Both<&'a Type>,
        entered: &mut FxHashSet<Both<*const Type>>,
    ) {
        if types.old == types.new && types.old.references().is_empty() {
            return;
        }
        let all = Both::from_fn(|version| self.surfaces.get(version).wire_arms(types.get(version)));
        let paired = arms::pair(all.as_ref().map(Vec::as_slice), place.side);
        for at in &paired {
            let arms = Both::from_fn(|version| all.get(version)[*at.get(version)]);
            bounds::changes(arms.map(|arm| arm.bounds), place.side)
                .into_iter()
                .for_each(|kind| self.note(place, kind));
            if let Some((old, new)) = arms.old.object.zip(arms.new.object) {
                let inner = self.add(Both { old, new }, place.side);
                self.all[inner].users.push((place.pair, place.step.clone()));
            } else if let (Type::List(old), Type::List(new)) = (arms.old.ty, arms.new.ty)
                && entered.insert(arms.map(|arm| std::ptr::from_ref(arm.ty)))
            {
                self.types(&Place { step: place.step.clone() + "[]", ..*place }, Both { old, new }, entered);
            }
        }
        if let Some(retype) = self.retype(all.as_ref().map(Vec::as_slice), &paired, place.side) {
            self.note(place, ChangeKind::retyped(retype, self.shown(types).as_ref()));
        }
    }

    /// How the arms differ, apart from what is within those that are paired.
    fn retype(&mut self, all: Both<&[Arm]>, paired: &[Both<usize>], side: Side) -> Option<Retype> {
        let unpaired = Both::from_fn(|version| {
            let mut arms = all.get(version).iter().enumerate();
            arms.any(|(at, arm)| arms::has_parts(arm) && paired.iter().all(|pair| *pair.get(version) != at))
        });
        let scalars = all.map(|arms| {
            let scalars: Vec<_> =
                arms.iter().filter(|arm| !arms::has_parts(arm)).map(|arm| arm.ty.clone()).collect();
            (!scalars.is_empty()).then(|| Type::union(scalars))
        });
        let has_any = all.map(|arms| arms.iter().any(|arm| *arm.ty == Type::Any));
        let other = |relation| Retype { relation, through: Through::Other };
        let of_scalars = match (&scalars.old, &scalars.new) {
            _ if has_any.all(|has| has) => return None,
            _ if has_any.any(|has| has) => {
                let relation = if has_any.new { Relation::Wider } else { Relation::Narrower };
                return Some(Retype { relation, through: Through::Any });
            }
            (Some(old), Some(new)) if old != new => {
                relate(Both { old, new }, side, self.plain, &mut self.known)
            }
            (Some(_), None) => other(Relation::Narrower),
            (None, Some(_)) => other(Relation::Wider),
            _ => other(Relation::Same),
        };
        let is = |relation| [relation, Relation::Unrelated].contains(&of_scalars.relation);
        let retype = match (unpaired.old || is(Relation::Narrower), unpaired.new || is(Relation::Wider)) {
            _ if of_scalars.relation == Relation::Unknown || !(unpaired.old || unpaired.new) => of_scalars,
            // Only a client that matches every kind of object fails on a new one.
            _ if side == Side::Output && unpaired.new && !is(Relation::Wider) && !paired.is_empty() => {
                Retype { relation: Relation::Wider, through: Through::Gained(Tolerance::Kinds) }
            }
            (true, true) => other(Relation::Unrelated),
            (true, false) => other(Relation::Narrower),
            (false, _) => other(Relation::Wider),
        };
        match retype.relation {
            Relation::Same => None,
            // No client names a response's value as a constant of the API, so one that is no longer sent harms none.
            Relation::Narrower if side == Side::Output => Some(other(Relation::Narrower)),
            _ => Some(retype),
        }
    }
}

pub(super) fn deprecation(is_deprecated: Both<bool>) -> Option<ChangeKind> {
    let kind = if is_deprecated.new { ChangeKind::Deprecated } else { ChangeKind::Undeprecated };
    (is_deprecated.old != is_deprecated.new).then(|| kind("".into()))
}
