//! Decides what is public and what it is called, then rewrites every reference to those names.
//!
//! Public is what the root module exports, directly or through its submodules. A declaration that
//! is only mentioned by a public one is kept as anonymous, and the rest is dead code.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::resolve::{Place, Resolver, locate};
use super::unit::{Unit, head_and_rest};
use crate::model::{Flaw, FlawKind, Gap, Kind, Location, Name, Surface, Symbol, Type, join};

/// The generator's helpers, at the root of an SDK.
pub(super) const HELPERS: [&str; 4] = ["utilities", "_utilities", "tables", "_tables"];
/// A module that is exported under more names than this is known by the shortest ones.
const MOST_NAMES_OF_A_MODULE: usize = 4;

/// A symbol as its unit's index and its position there.
type Id = (usize, usize);

/// Fills in the surface's symbols, gaps and spellings. `entry` is the module that stands for its folder.
pub(super) fn link(mut units: BTreeMap<Name, Unit>, entry: &str, surface: &mut Surface) {
    units.retain(|module, _| !HELPERS.contains(&module.as_str()));
    apply_augmentations(&mut units);
    stand_in_for_root(&mut units, entry);
    let mut units: Vec<_> = units.into_iter().collect();
    let mut declared: Vec<Vec<_>> =
        units.iter_mut().map(|(_, unit)| unit.symbols.drain(..).map(Some).collect()).collect();

    let resolver = Resolver::new(&units, entry, surface.package.import_name.as_deref());
    let mut linker = Linker {
        names: public_names(&resolver, &mut surface.flaws),
        resolver: &resolver,
        pending: Vec::new(),
        unresolved: BTreeMap::new(),
    };
    linker.pending = linker.names.keys().copied().collect();
    linker.keep_parts_of_public_owners(&declared);
    let mut files: FxHashMap<Arc<str>, Arc<str>> = FxHashMap::default();
    while let Some((unit, position)) = linker.pending.pop() {
        if let Some(mut symbol) = declared[unit][position].take() {
            linker.publish((unit, position), &mut symbol);
            // A tarball's top folder is only known once every file has been read.
            let file = files.entry(symbol.location.file.clone());
            symbol.location.file =
                file.or_insert_with_key(|file| relocate(file, &units[unit].0, surface)).clone();
            surface.symbols.push(symbol);
        }
    }
    surface
        .symbols
        .sort_by(|a, b| (&a.name, a.anonymous, &a.location).cmp(&(&b.name, b.anonymous, &b.location)));
    surface.symbols.dedup_by(|later, first| later.name == first.name);

    for ((_, unit), _) in units.iter().zip(&resolver.entered).filter(|(_, entered)| entered.get()) {
        surface.spellings.extend(&unit.spellings);
        surface.gaps.extend(unit.fault.iter().map(|fault| Gap {
            file: fault.file.clone(),
            reason: fault.reason.clone(),
            digest: fault.digest.clone(),
        }));
    }

    // What seems missing or unused may be declared or imported in a file that is not at hand.
    if surface.is_partial || !surface.gaps.is_empty() {
        return;
    }
    for (name, user) in linker.unresolved {
        let at = surface.get(&user).map(|user| user.location.clone());
        surface.flaws.push(Flaw::new(
            FlawKind::Unresolved,
            &name,
            format!("nothing declares it, and {user} mentions it"),
            at.as_ref(),
        ));
    }
    for (((module, _), entered), symbols) in units.iter().zip(&resolver.entered).zip(&declared) {
        let is_generated =
            |symbol: &&Symbol| (symbol.kind.is_pulumi() && !symbol.hand_written) || symbol.kind == Kind::Enum;
        if let Some(first) = symbols.iter().flatten().find(is_generated).filter(|_| !entered.get()) {
            let at = Location { file: relocate(&first.location.file, module, surface), line: 1 };
            let cause = format!("it declares {}, and nothing imports it", first.name);
            surface.flaws.push(Flaw::new(FlawKind::DeadModule, &module.replace('/', "."), cause, Some(&at)));
        }
    }
}

/// A file's path from the top of its source, given the path under which it was read.
fn relocate(file: &str, module: &str, surface: &Surface) -> Arc<str> {
    let folder = &module[..module.rfind('/').map_or(0, |slash| slash + 1)];
    format!("{}{folder}{}", surface.root, file.rsplit('/').next().unwrap_or(file)).into()
}

fn apply_augmentations(units: &mut BTreeMap<Name, Unit>) {
    let mut additions = Vec::new();
    for (module, unit) in units.iter_mut() {
        additions
            .extend(unit.augmentations.drain(..).map(|(target, symbols)| (locate(module, &target), symbols)));
    }
    for (module, symbols) in additions {
        if let Some(unit) = units.get_mut(&module) {
            for symbol in symbols.into_iter().filter(|symbol| symbol.name.contains('.')) {
                unit.declare(symbol);
            }
        }
    }
}

/// Without a readable root module, as for a lone file, everything beside it counts as exported.
fn stand_in_for_root(units: &mut BTreeMap<Name, Unit>, entry: &str) {
    if units.get(entry).is_some_and(|root| root.fault.is_none()) {
        return;
    }
    let beside = units.keys().filter(|module| !module.contains('/') && *module != entry).cloned().collect();
    units.entry(entry.into()).or_default().star_exports = beside;
}

/// Every public path of each symbol, the one to report first.
fn public_names(resolver: &Resolver, flaws: &mut Vec<Flaw>) -> BTreeMap<Id, Vec<Name>> {
    let by_head: Vec<_> = resolver.units.iter().map(|(_, unit)| group_by_head(unit)).collect();
    let mut names: BTreeMap<Id, Vec<Name>> = BTreeMap::new();
    let mut visits = vec![0; resolver.units.len()];
    let mut pending: VecDeque<_> =
        resolver.enter("").map(|root| (Name::default(), vec![root])).into_iter().collect();
    while let Some((prefix, route)) = pending.pop_front() {
        for (export, mut places) in route.last().map(|&unit| resolver.exports(unit)).unwrap_or_default() {
            let public = join(&prefix, export);
            if let [Place::Declared(shown, _), Place::Declared(hidden, _), ..] = places[..] {
                let [shown, hidden] = [shown, hidden].map(|unit| &resolver.units[unit].0);
                flaws.push(Flaw::new(
                    FlawKind::Shadowed,
                    &public,
                    format!("the one in {shown} hides the one in {hidden}"),
                    None,
                ));
            }
            match places.swap_remove(0) {
                Place::Declared(unit, local) => {
                    for &(name, position) in by_head[unit].get(head_and_rest(&local).0).into_iter().flatten()
                    {
                        let rest = name.strip_prefix(local.as_str());
                        if let Some(rest) = rest.filter(|rest| rest.is_empty() || rest.starts_with('.')) {
                            let name = if public.is_empty() { name.into() } else { public.clone() + rest };
                            names.entry((unit, position)).or_default().push(name);
                        }
                    }
                }
                Place::Path(module) => {
                    let unit = resolver.enter(&module);
                    if let Some(unit) =
                        unit.filter(|u| visits[*u] < MOST_NAMES_OF_A_MODULE && !route.contains(u))
                    {
                        visits[unit] += 1;
                        pending.push_back((public, [&route[..], &[unit]].concat()));
                    }
                }
                Place::Foreign(_) | Place::Unbound(_) => {}
            }
        }
    }
    for paths in names.values_mut() {
        // A TypeScript enum is exported from its module too, but `types.enums` is where types name it.
        paths.sort_by_cached_key(|path| {
            (!path.starts_with("types."), path.matches('.').count(), path.clone())
        });
    }
    names
}

fn group_by_head(unit: &Unit) -> FxHashMap<&str, Vec<(&str, usize)>> {
    let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (name, &position) in &unit.positions {
        groups.entry(head_and_rest(name).0).or_default().push((name.as_str(), position));
    }
    groups
}

struct Linker<'a> {
    resolver: &'a Resolver<'a>,
    names: BTreeMap<Id, Vec<Name>>,
    /// Symbols that belong in the surface and are not there yet.
    pending: Vec<Id>,
    /// Each name that generated code mentions and nothing declares, with the first symbol to mention it.
    unresolved: BTreeMap<Name, Name>,
}

impl Linker<'_> {
    /// A resource's inputs are API even where their type is not exported.
    fn keep_parts_of_public_owners(&mut self, declared: &[Vec<Option<Symbol>>]) {
        for (unit, symbols) in declared.iter().enumerate() {
            let positions = &self.resolver.units[unit].1.positions;
            for (position, symbol) in symbols.iter().enumerate() {
                let owner = symbol.as_ref().and_then(|symbol| positions.get(symbol.owner.as_ref()?));
                if owner.is_some_and(|&owner| self.names.contains_key(&(unit, owner))) {
                    self.pending.push((unit, position));
                }
            }
        }
    }

    fn publish(&mut self, id: Id, symbol: &mut Symbol) {
        let unit = id.0;
        let local = std::mem::take(&mut symbol.name);
        match self.names.get(&id).and_then(|names| names.split_first()) {
            Some((name, others)) => (symbol.name, symbol.other_names) = (name.clone(), others.to_vec()),
            None => (symbol.name, symbol.anonymous) = (self.private_name(unit, &local), true),
        }
        for sibling in symbol.owner.iter_mut().chain(symbol.twin.iter_mut().map(|twin| &mut twin.of)) {
            *sibling = self.name_of(Place::Declared(unit, sibling.clone()));
        }
        let is_generated = symbol.kind.is_pulumi() && !symbol.hand_written && !symbol.anonymous;
        for ty in symbol.members.iter_mut().map(|member| &mut member.ty).chain(&mut symbol.value) {
            if ty.contains(&|part| matches!(part, Type::Named(_))) {
                ty.rewrite_in_place(&mut |part| match part {
                    Type::Named(path) => {
                        let place = self.resolver.reference(unit, &local, &path);
                        let is_missing = is_generated && matches!(place, Place::Path(_) | Place::Unbound(_));
                        let name = self.name_of(place);
                        if is_missing {
                            self.unresolved.entry(name.clone()).or_insert_with(|| symbol.name.clone());
                        }
                        Type::Named(name)
                    }
                    other => other,
                });
            }
        }
    }

    fn name_of(&mut self, place: Place) -> Name {
        match place {
            Place::Foreign(name) | Place::Unbound(name) => name,
            Place::Path(path) => self.resolver.likely_name(&path),
            Place::Declared(unit, local) => {
                let id = self.resolver.units[unit].1.positions.get(&local).map(|&position| (unit, position));
                let public = id.and_then(|id| self.names.get(&id)?.first().cloned());
                public.unwrap_or_else(|| {
                    self.pending.extend(id);
                    self.private_name(unit, &local)
                })
            }
        }
    }

    fn private_name(&self, unit: usize, local: &str) -> Name {
        join(&self.resolver.units[unit].0.replace('/', "."), local)
    }
}
