//! Joins the units of a package into its surface.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::public::public_names;
use super::publish::{Published, publish};
use super::resolve::Resolver;
use super::unit::{Unit, locate};
use crate::model::{Flaw, FlawKind, Gap, Kind, Location, Name, Surface, Symbol};

/// The generator's helpers, at the root of an SDK.
pub(super) const HELPERS: [&str; 4] = ["utilities", "_utilities", "tables", "_tables"];

/// Fills in the surface's symbols, gaps and spellings. `entry` is the module that stands for its folder.
pub(super) fn link(mut units: BTreeMap<Name, Unit>, entry: &str, surface: &mut Surface) {
    units.retain(|module, _| !HELPERS.contains(&module.as_str()));
    apply_augmentations(&mut units);
    stand_in_for_root(&mut units, entry);
    let mut units: Vec<_> = units.into_iter().collect();
    units.iter_mut().for_each(|(module, unit)| unit.anchor(module));
    let mut declared: Vec<_> = units.iter_mut().map(|(_, unit)| std::mem::take(&mut unit.symbols)).collect();

    let resolver = Resolver::new(&units, entry, surface.package.import_name.as_deref());

    let Published { kept, unresolved } =
        publish(&mut declared, &resolver, &public_names(&resolver, &mut surface.flaws));
    let dead_modules = dead_modules(&declared, &kept, &resolver, &surface.root);

    for (_, (_, unit)) in units.iter().enumerate().filter(|(index, _)| resolver.was_entered(*index)) {
        surface.spellings.extend(&unit.spellings);
        surface.gaps.extend(unit.fault.iter().map(|fault| Gap {
            file: fault.file.clone(),
            reason: fault.reason.clone(),
            digest: fault.digest.clone(),
        }));
    }

    let modules: Vec<_> = units.into_iter().map(|(module, _)| module).collect();
    surface.symbols = gather(declared, &kept, &modules, &surface.root);

    // What seems missing or unused may be declared or imported in a file that is not at hand.
    if surface.is_partial || !surface.gaps.is_empty() {
        return;
    }
    for (name, user) in unresolved {
        let at = surface.get(&user).map(|user| user.location.clone());
        let cause = format!("nothing declares it, and {user} mentions it");
        surface.flaws.push(Flaw::new(FlawKind::Unresolved, &name, cause, at.as_ref()));
    }
    surface.flaws.extend(dead_modules);
}

fn dead_modules(declared: &[Vec<Symbol>], kept: &[Vec<bool>], resolver: &Resolver, root: &str) -> Vec<Flaw> {
    let is_generated =
        |symbol: &&Symbol| (symbol.kind.is_pulumi() && !symbol.hand_written) || symbol.kind == Kind::Enum;
    let dead = (0..declared.len()).filter(|&unit| !resolver.was_entered(unit) && !kept[unit].contains(&true));
    dead.filter_map(|unit| {
        let (first, module) = (declared[unit].iter().find(is_generated)?, &resolver.units[unit].0);
        let at = Location { file: relocate(&first.location.file, module, root), line: 1 };
        let cause = format!("it declares {}, and nothing imports it", first.name);
        Some(Flaw::new(FlawKind::DeadModule, &module.replace('/', "."), cause, Some(&at)))
    })
    .collect()
}

/// The symbols that are kept, in the order of their names, each name once.
fn gather(declared: Vec<Vec<Symbol>>, kept: &[Vec<bool>], modules: &[Name], root: &str) -> Vec<Symbol> {
    let mut declared: Vec<Vec<_>> =
        declared.into_iter().map(|unit| unit.into_iter().map(Some).collect()).collect();
    // Symbols are large, so what is sorted are references to them.
    let mut order = Vec::new();
    for ((symbols, kept), module) in declared.iter_mut().zip(kept).zip(modules) {
        // A tarball's top folder is only known once every file has been read.
        let mut files: FxHashMap<Arc<str>, Arc<str>> = FxHashMap::default();
        for (slot, _) in symbols.iter_mut().zip(kept).filter(|(_, is_kept)| **is_kept) {
            if let Some(Symbol { location, .. }) = slot {
                let file = files.entry(location.file.clone());
                location.file = file.or_insert_with_key(|file| relocate(file, module, root)).clone();
            }
            order.push(slot);
        }
    }
    fn key(slot: &Option<Symbol>) -> Option<(&str, bool)> {
        slot.as_ref().map(|symbol| (symbol.name.as_str(), symbol.anonymous))
    }
    order.par_sort_by(|a, b| key(a).cmp(&key(b)));
    let mut symbols = Vec::with_capacity(order.len());
    symbols.extend(order.into_iter().filter_map(Option::take));
    symbols.dedup_by(|later, first| later.name == first.name);
    symbols
}

/// A file's path from the top of its source, given the path under which it was read.
fn relocate(file: &str, module: &str, root: &str) -> Arc<str> {
    let folder = &module[..module.rfind('/').map_or(0, |slash| slash + 1)];
    format!("{root}{folder}{}", file.rsplit('/').next().unwrap_or(file)).into()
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
