//! Pairs the operations of two APIs by their routes, and names each change after the operations that lead to it.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashSet;

use super::pairs::{Pair, Pairs, deprecation};
use crate::compare::change::{Change, ChangeKind, Subject};
use crate::compare::matching::Matching;
use crate::model::wire::route_key;
use crate::model::{Both, Kind, Name, Side, Surface, Symbol, Type, Version};

/// A change, and the shortest way to it from each operation that has it, the nearest first.
pub(crate) struct Reached {
    pub change: Change,
    pub ways: Vec<String>,
}

fn operations(surface: &Surface) -> impl Iterator<Item = &Symbol> {
    surface.symbols.iter().filter(|symbol| symbol.is_public())
}

fn of_operation(operation: &Symbol, version: Version, kind: ChangeKind) -> Reached {
    let subject = Subject {
        symbol: Some(operation.name.clone()),
        location: Some((version, operation.location.clone())),
        was_deprecated: operation.deprecated.clone().filter(|_| version == Version::Old),
        ..Subject::new(Kind::Operation)
    };
    Reached { change: Change { subject, kind }, ways: vec![operation.name.to_string()] }
}

pub(crate) fn changes(surfaces: Both<&Surface>) -> Vec<Reached> {
    let empty = Surface::new(surfaces.new.rules, surfaces.new.package.clone(), String::new());
    let plain = Matching::new(&empty, &empty);
    let (mut pairs, mut all, mut redocumented) = (Pairs::new(surfaces, &plain), Vec::new(), Vec::new());
    let by_route: BTreeMap<_, _> = operations(surfaces.new).map(|new| (route_key(&new.name), new)).collect();
    let mut kept = FxHashSet::default();
    for old in operations(surfaces.old) {
        match surfaces.new.get(&old.name).or_else(|| by_route.get(&route_key(&old.name)).copied()) {
            Some(new) => {
                kept.insert(new.id);
                pairs.add(Both { old, new }, old.side);
                let kind = deprecation(Both { old, new }.map(|operation| operation.deprecated.is_some()));
                all.extend(kind.map(|kind| of_operation(new, Version::New, kind)));
                redocumented.extend((old.docs != new.docs).then(|| old.name.clone()));
            }
            None => all.push(of_operation(old, Version::Old, ChangeKind::Removed(Type::Unstated))),
        }
    }
    let added = operations(surfaces.new).filter(|new| !kept.contains(&new.id));
    all.extend(added.map(|new| of_operation(new, Version::New, ChangeKind::added(new.docs.clone()))));
    pairs.compare();
    (0..pairs.all.len()).for_each(|at| all.extend(reached(&pairs.all, at)));
    if pairs.has_new_docs || !redocumented.is_empty() {
        redocumented.extend(redocumented.is_empty().then(|| "some fields".into()));
        let change = Change { subject: Subject::new(Kind::Package), kind: ChangeKind::Docs(redocumented) };
        all.push(Reached { change, ways: Vec::new() });
    }
    all
}

fn reached(pairs: &[Pair], target: usize) -> Vec<Reached> {
    let (mut starts, mut seen) = (Vec::new(), FxHashSet::from_iter([target]));
    let mut pending =
        VecDeque::from_iter((!pairs[target].found.is_empty()).then(|| (target, 0, Name::default())));
    while let Some((at, steps, way)) = pending.pop_front() {
        let users = pairs[at].users.iter().filter(|(user, _)| seen.insert(*user));
        pending.extend(users.map(|(user, step)| (*user, steps + 1, step.clone() + &way)));
        starts.extend(pairs[at].symbols.old.is_public().then_some((steps, pairs[at].symbols.old, way)));
    }
    starts.sort_by_key(|(steps, operation, _)| (*steps, &operation.name));
    let Some((_, nearest, way)) = starts.first() else { return Vec::new() };
    let changes = pairs[target].found.iter().map(|found| {
        let member = (way.clone() + &found.step).strip_prefix('.').map(Name::from);
        let side = if member.is_some() { found.side } else { Side::None };
        let subject = Subject {
            symbol: Some(nearest.name.clone()),
            member,
            side,
            judged_as: side,
            location: Some(found.location.clone()),
            was_deprecated: found.was_deprecated.then(|| "".into()),
            ..Subject::new(Kind::Operation)
        };
        let ways = starts.iter().map(|(_, operation, way)| format!("{}{way}{}", operation.name, found.step));
        Reached { change: Change { subject, kind: found.kind.clone() }, ways: ways.collect() }
    });
    changes.collect()
}
