//! Takes the declarations and their paths. Gives each symbol its public name, and each reference the id of its symbol.
//!
//! A declaration that is only mentioned by a public one is kept as anonymous, and the rest is dead code.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::file_api::ABSOLUTE;
use super::public::Paths;
use super::resolve::{Place, Resolver};
use crate::model::{
    Name, Reference, SharedType, Symbol, SymbolId, Symbols, Type, VALUE, Visibility, copy_name, join,
    last_segment, parent_path,
};
use crate::types::standard;

pub(super) struct Published {
    /// By file and position, whether each symbol belongs in the surface.
    pub kept: Vec<Vec<bool>>,
    /// Each name that generated code mentions and nothing declares, with the first symbol to mention it.
    pub unresolved: BTreeMap<Name, Name>,
    /// The names of the references that lead to no declaration.
    pub unbound: FxHashSet<Name>,
}

pub(super) fn publish(declared: &mut [Symbols], resolver: &Resolver, names: &[Vec<Paths>]) -> Published {
    let ids: &Vec<Vec<_>> =
        &declared.iter().map(|file| file.iter().map(|symbol| symbol.id).collect()).collect();
    let publisher = || Publisher {
        ids,
        linked: FxHashMap::default(),
        resolver,
        names,
        mentioned: Vec::new(),
        unresolved: Vec::new(),
        unbound: FxHashSet::default(),
    };
    let publish_file = |(file_id, symbols): (usize, &mut Symbols)| {
        let mut publisher = publisher();
        let kept: Vec<_> =
            symbols.iter().enumerate().map(|(at, symbol)| publisher.is_api(file_id, at, symbol)).collect();
        for (position, symbol) in symbols.iter_mut().enumerate().filter(|(position, _)| kept[*position]) {
            publisher.publish(file_id, position, symbol);
        }
        publisher.linked = FxHashMap::default();
        (kept, publisher)
    };
    let (mut kept, publishers): (Vec<_>, Vec<_>) =
        declared.par_iter_mut().enumerate().map(publish_file).unzip();
    let (mut unresolved, mut unbound) = (BTreeMap::new(), FxHashSet::default());
    for mut publisher in publishers {
        while let Some((file_id, position)) = publisher.mentioned.pop() {
            if !std::mem::replace(&mut kept[file_id][position], true) {
                publisher.publish(file_id, position, &mut declared[file_id][position]);
            }
        }
        unbound.extend(publisher.unbound);
        for (name, user) in publisher.unresolved {
            unresolved.entry(name).or_insert(user);
        }
    }
    Published { kept, unresolved, unbound }
}

/// All that decides what a name in a type means.
#[derive(PartialEq, Eq, Hash)]
struct Scope {
    file_id: usize,
    namespace: Name,
    has_globals: bool,
    is_generated: bool,
}

struct Publisher<'a> {
    ids: &'a [Vec<SymbolId>],
    /// Each distinct type as it is written and as it is linked, by the address of the former.
    linked: FxHashMap<Scope, FxHashMap<usize, (SharedType, SharedType)>>,
    resolver: &'a Resolver<'a>,
    names: &'a [Vec<Paths>],
    /// The file and position of each symbol without a public name that was come upon.
    mentioned: Vec<(usize, usize)>,
    unresolved: Vec<(Name, Name)>,
    unbound: FxHashSet<Name>,
}

impl Publisher<'_> {
    /// A resource's inputs are API even where their type is not exported.
    fn is_api(&self, file_id: usize, position: usize, symbol: &Symbol) -> bool {
        let is_public = |position: usize| !self.names[file_id][position].public.is_empty();
        let owner = || self.resolver.files[file_id].1.positions.get(&symbol.owner()?.name).copied();
        is_public(position)
            || !self.names[file_id][position].incidental.is_empty()
            || owner().is_some_and(is_public)
    }

    fn publish(&mut self, file_id: usize, position: usize, symbol: &mut Symbol) {
        let local = std::mem::take(&mut symbol.name);
        let Paths { public, incidental } = &self.names[file_id][position];
        symbol.incidental_names = incidental[..].into();
        match public.split_first() {
            Some((name, others)) => (symbol.name, symbol.other_names) = (name.clone(), others.into()),
            None => {
                (symbol.name, symbol.visibility) = (self.private_name(file_id, &local), Visibility::Private)
            }
        }
        for relative in symbol.relatives_mut() {
            *relative = self.reference_to(Place::Declared(file_id, std::mem::take(&mut relative.name)));
            self.note_if_unbound(relative);
        }
        let scope = Scope {
            file_id,
            namespace: parent_path(&local).into(),
            has_globals: self.resolver.rules.has_ambient_declarations && !symbol.is_generated(),
            is_generated: symbol.is_generated() && symbol.is_public(),
        };
        let (user, mut table) = (symbol.name.clone(), self.linked.remove(&scope).unwrap_or_default());
        let mut link = |ty: &mut Type| {
            ty.update_references(|written| {
                *written = self.resolve(&written.name, &scope, &local, &user);
                self.note_if_unbound(written);
            })
        };
        for member in symbol.members_mut().iter_mut().filter(|member| member.ty.has_references()) {
            if !member.ty.is_widely_shared() {
                member.ty.update(&mut link);
                continue;
            }
            let (_, linked) = table.entry(member.ty.address()).or_insert_with(|| {
                let mut linked = member.ty.clone();
                linked.update(&mut link);
                (member.ty.clone(), linked)
            });
            member.ty = linked.clone();
        }
        symbol.own_types_mut().filter(|ty| ty.has_references()).for_each(link);
        self.linked.insert(scope, table);
    }

    fn note_if_unbound(&mut self, reference: &Reference) {
        self.unbound.extend(reference.id.is_none().then(|| reference.name.clone()));
    }

    /// What a name means where the symbol `local` writes it. `user` is that symbol's linked name.
    fn resolve(&mut self, written: &str, scope: &Scope, local: &str, user: &Name) -> Reference {
        if let Some(absolute) = written.strip_prefix(ABSOLUTE) {
            return absolute.into();
        }
        match self.resolver.reference(scope.file_id, local, written) {
            Place::Unbound(name) if scope.has_globals && !name.contains('.') => {
                (Name::from(standard::GLOBAL) + &name).into()
            }
            place => {
                let is_missing = scope.is_generated && matches!(place, Place::Path(_) | Place::Unbound(_));
                let reference = self.reference_to(place);
                self.unresolved.extend(is_missing.then(|| (reference.name.clone(), user.clone())));
                reference
            }
        }
    }

    fn reference_to(&mut self, place: Place) -> Reference {
        let (file_id, local) = match place {
            Place::Foreign(name) => return standard::canonical(name).into(),
            Place::Unbound(name) => return name.into(),
            Place::Path(path) => return self.resolver.likely_name(self.below_home(&path)).into(),
            Place::Declared(file_id, local) => (file_id, local),
        };
        let positions = &self.resolver.files[file_id].1.positions;
        let Some(&position) = positions.get(&local) else {
            // The value of an enum, or something else that is only a member.
            return Reference::from(match parent_path(&local) {
                outer if positions.contains_key(outer) => join(
                    &self.reference_to(Place::Declared(file_id, outer.into())).name,
                    last_segment(&local),
                ),
                _ => self.private_name(file_id, &local),
            });
        };
        let name = self.names[file_id][position].public.first().cloned().unwrap_or_else(|| {
            let positions = [position].into_iter().chain(positions.get(&copy_name(&local, VALUE)).copied());
            self.mentioned.extend(positions.map(|position| (file_id, position)));
            self.private_name(file_id, &local)
        });
        Reference { name, id: Some(self.ids[file_id][position]) }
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
