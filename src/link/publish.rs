//! Gives each symbol, and each reference to one, its public name.
//!
//! A declaration that is only mentioned by a public one is kept as anonymous, and the rest is dead code.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::file_api::ABSOLUTE;
use super::public::Paths;
use super::resolve::{Place, Resolver};
use crate::model::{Name, Symbol, Type, VALUE, copy_name, join, last_segment, parent_path};
use crate::types::standard;

pub(super) struct Published {
    /// By file and position, whether each symbol belongs in the surface.
    pub kept: Vec<Vec<bool>>,
    /// Each name that generated code mentions and nothing declares, with the first symbol to mention it.
    pub unresolved: BTreeMap<Name, Name>,
}

pub(super) fn publish(declared: &mut [Vec<Symbol>], resolver: &Resolver, names: &[Vec<Paths>]) -> Published {
    let publisher = || Publisher { resolver, names, mentioned: Vec::new(), unresolved: Vec::new() };
    let publish_unit = |(file_id, symbols): (usize, &mut Vec<Symbol>)| {
        let mut publisher = publisher();
        let kept: Vec<_> =
            symbols.iter().enumerate().map(|(at, symbol)| publisher.is_api(file_id, at, symbol)).collect();
        for (position, symbol) in symbols.iter_mut().enumerate().filter(|(position, _)| kept[*position]) {
            publisher.publish(file_id, position, symbol);
        }
        (kept, publisher)
    };
    let (mut kept, publishers): (Vec<_>, Vec<_>) =
        declared.par_iter_mut().enumerate().map(publish_unit).unzip();
    let mut unresolved = BTreeMap::new();
    for mut publisher in publishers {
        while let Some((file_id, position)) = publisher.mentioned.pop() {
            if !std::mem::replace(&mut kept[file_id][position], true) {
                publisher.publish(file_id, position, &mut declared[file_id][position]);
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
    names: &'a [Vec<Paths>],
    /// The file and position of each symbol without a public name that was come upon.
    mentioned: Vec<(usize, usize)>,
    unresolved: Vec<(Name, Name)>,
}

impl Publisher<'_> {
    /// A resource's inputs are API even where their type is not exported.
    fn is_api(&self, file_id: usize, position: usize, symbol: &Symbol) -> bool {
        let is_public = |position: usize| !self.names[file_id][position].public.is_empty();
        let owner = || self.resolver.files[file_id].1.positions.get(symbol.owner.as_ref()?).copied();
        is_public(position)
            || !self.names[file_id][position].incidental.is_empty()
            || owner().is_some_and(is_public)
    }

    fn publish(&mut self, file_id: usize, position: usize, symbol: &mut Symbol) {
        let local = std::mem::take(&mut symbol.name);
        let Paths { public, incidental } = &self.names[file_id][position];
        symbol.incidental_names = incidental[..].into();
        match public.split_first() {
            Some((name, others)) => (symbol.name, symbol.other_names) = (name.clone(), others.to_vec()),
            None => (symbol.name, symbol.anonymous) = (self.private_name(file_id, &local), true),
        }
        for sibling in symbol.owner.iter_mut().chain(symbol.twin.iter_mut().map(|twin| &mut twin.of)) {
            *sibling = self.name_of(Place::Declared(file_id, std::mem::take(sibling)));
        }
        let is_generated = symbol.is_generated() && !symbol.anonymous;
        let has_globals = self.resolver.rules.has_ambient_declarations && symbol.kind.is_ordinary();
        let mut missing = Vec::new();
        for ty in symbol.types_mut().filter(|ty| ty.contains(&|part| matches!(part, Type::Named(_)))) {
            ty.rewrite_in_place(&mut |part| {
                let Type::Named(path) = part else { return part };
                Type::Named(
                    match path
                        .strip_prefix(ABSOLUTE)
                        .ok_or_else(|| self.resolver.reference(file_id, &local, &path))
                    {
                        Ok(absolute) => absolute.into(),
                        Err(Place::Unbound(name)) if has_globals && !name.contains('.') => {
                            Name::from(standard::GLOBAL) + &name
                        }
                        Err(place) => {
                            let is_missing =
                                is_generated && matches!(place, Place::Path(_) | Place::Unbound(_));
                            let name = self.name_of(place);
                            missing.extend(is_missing.then(|| name.clone()));
                            name
                        }
                    },
                )
            });
        }
        self.unresolved.extend(missing.into_iter().map(|name| (name, symbol.name.clone())));
    }

    fn name_of(&mut self, place: Place) -> Name {
        match place {
            Place::Foreign(name) => standard::canonical(name),
            Place::Unbound(name) => name,
            Place::Path(path) => self.resolver.likely_name(self.below_home(&path)),
            Place::Declared(file_id, local) => {
                let positions = &self.resolver.files[file_id].1.positions;
                let Some(&position) = positions.get(&local) else {
                    // The value of an enum, or something else that is only a member.
                    return match parent_path(&local) {
                        outer if positions.contains_key(outer) => {
                            join(&self.name_of(Place::Declared(file_id, outer.into())), last_segment(&local))
                        }
                        _ => self.private_name(file_id, &local),
                    };
                };
                self.names[file_id][position].public.first().cloned().unwrap_or_else(|| {
                    let positions =
                        [position].into_iter().chain(positions.get(&copy_name(&local, VALUE)).copied());
                    self.mentioned.extend(positions.map(|position| (file_id, position)));
                    self.private_name(file_id, &local)
                })
            }
        }
    }

    fn below_home<'p>(&self, module: &'p str) -> &'p str {
        module
            .strip_prefix(self.resolver.plan.home.as_str())
            .and_then(|rest| rest.strip_prefix('/'))
            .unwrap_or(module)
    }

    fn private_name(&self, file_id: usize, local: &str) -> Name {
        join(&self.below_home(&self.resolver.files[file_id].0).replace('/', "."), local)
    }
}
