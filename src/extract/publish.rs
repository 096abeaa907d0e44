//! Gives each symbol, and each reference to one, its public name.
//!
//! A declaration that is only mentioned by a public one is kept as anonymous, and the rest is dead code.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::public::Names;
use super::resolve::{Place, Resolver};
use crate::model::{Name, Symbol, Type, join};

pub(super) struct Published {
    /// By unit and position, whether each symbol belongs in the surface.
    pub kept: Vec<Vec<bool>>,
    /// Each name that generated code mentions and nothing declares, with the first symbol to mention it.
    pub unresolved: BTreeMap<Name, Name>,
}

pub(super) fn publish(declared: &mut [Vec<Symbol>], resolver: &Resolver, names: &Names) -> Published {
    let publisher = || Publisher { resolver, names, mentioned: Vec::new(), unresolved: Vec::new() };
    let publish_unit = |(unit, symbols): (usize, &mut Vec<Symbol>)| {
        let mut publisher = publisher();
        let kept: Vec<_> =
            symbols.iter().enumerate().map(|(at, symbol)| publisher.is_api(unit, at, symbol)).collect();
        for (position, symbol) in symbols.iter_mut().enumerate().filter(|(position, _)| kept[*position]) {
            publisher.publish(unit, position, symbol);
        }
        (kept, publisher)
    };
    let (mut kept, publishers): (Vec<_>, Vec<_>) =
        declared.par_iter_mut().enumerate().map(publish_unit).unzip();
    let mut unresolved = BTreeMap::new();
    for mut publisher in publishers {
        while let Some((unit, position)) = publisher.mentioned.pop() {
            if !std::mem::replace(&mut kept[unit][position], true) {
                publisher.publish(unit, position, &mut declared[unit][position]);
            }
        }
        for (name, user) in publisher.unresolved {
            unresolved.entry(name).or_insert(user);
        }
    }
    Published { kept, unresolved }
}

struct Publisher<'a> {
    resolver: &'a Resolver<'a>,
    names: &'a Names,
    /// The unit and position of each symbol without a public name that was come upon.
    mentioned: Vec<(usize, usize)>,
    unresolved: Vec<(Name, Name)>,
}

impl Publisher<'_> {
    /// A resource's inputs are API even where their type is not exported.
    fn is_api(&self, unit: usize, position: usize, symbol: &Symbol) -> bool {
        let is_public = |position: usize| !self.names[unit][position].is_empty();
        let owner = || self.resolver.units[unit].1.positions.get(symbol.owner.as_ref()?).copied();
        is_public(position) || owner().is_some_and(is_public)
    }

    fn publish(&mut self, unit: usize, position: usize, symbol: &mut Symbol) {
        let local = std::mem::take(&mut symbol.name);
        match self.names[unit][position].split_first() {
            Some((name, others)) => (symbol.name, symbol.other_names) = (name.clone(), others.to_vec()),
            None => (symbol.name, symbol.anonymous) = (self.private_name(unit, &local), true),
        }
        for sibling in symbol.owner.iter_mut().chain(symbol.twin.iter_mut().map(|twin| &mut twin.of)) {
            *sibling = self.name_of(Place::Declared(unit, std::mem::take(sibling)));
        }
        let is_generated = symbol.kind.is_pulumi() && !symbol.hand_written && !symbol.anonymous;
        for ty in symbol.members.iter_mut().map(|member| &mut member.ty).chain(&mut symbol.value) {
            if !ty.contains(&|part| matches!(part, Type::Named(_))) {
                continue;
            }
            ty.rewrite_in_place(&mut |part| {
                let Type::Named(path) = part else { return part };
                let place = self.resolver.reference(unit, &local, &path);
                let is_missing = is_generated && matches!(place, Place::Path(_) | Place::Unbound(_));
                let name = self.name_of(place);
                self.unresolved.extend(is_missing.then(|| (name.clone(), symbol.name.clone())));
                Type::Named(name)
            });
        }
    }

    fn name_of(&mut self, place: Place) -> Name {
        match place {
            Place::Foreign(name) | Place::Unbound(name) => name,
            Place::Path(path) => self.resolver.likely_name(&path),
            Place::Declared(unit, local) => {
                let position = self.resolver.units[unit].1.positions.get(&local).copied();
                let public = position.and_then(|position| self.names[unit][position].first().cloned());
                public.unwrap_or_else(|| {
                    self.mentioned.extend(position.map(|position| (unit, position)));
                    self.private_name(unit, &local)
                })
            }
        }
    }

    fn private_name(&self, unit: usize, local: &str) -> Name {
        join(&self.resolver.units[unit].0.replace('/', "."), local)
    }
}
