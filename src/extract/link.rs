//! Joins the units of a package into its surface.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::public::{Names, public_names};
use super::publish::{Published, publish};
use super::resolve::{LONGEST_CHAIN, Plan, Resolver};
use super::unit::{Unit, below};
use crate::model::{Flaw, FlawKind, Gap, Kind, Location, Name, Surface, Symbol};

/// The generator's helpers, at the root of an SDK.
pub(super) const HELPERS: [&str; 4] = ["utilities", "_utilities", "tables", "_tables"];

/// Fills in the surface's symbols, gaps and spellings. The units are anchored.
pub(super) fn link(mut units: BTreeMap<Name, Box<Unit>>, plan: &Plan, surface: &mut Surface) {
    for helper in HELPERS.iter().filter(|_| plan.is_generated) {
        units.remove(&below(&plan.home, helper));
    }
    let mut units: Vec<_> = units.into_iter().collect();
    let mut declared: Vec<_> = units.iter_mut().map(|(_, unit)| std::mem::take(&mut unit.symbols)).collect();
    let resolver = Resolver::new(&units, plan);
    plan.also_read.iter().for_each(|module| _ = resolver.enter(module));
    let Names { paths, stand_ins, flaws } = public_names(&resolver);
    let Published { mut kept, unresolved } = publish(&mut declared, &resolver, &paths);
    let dead_modules = dead_modules(&declared, &kept, &resolver);
    for (_, (_, unit)) in units.iter().enumerate().filter(|(index, _)| resolver.was_entered(*index)) {
        surface.spellings.extend(&unit.spellings);
        surface.gaps.extend(unit.fault.iter().map(|fault| Gap {
            file: fault.file.clone(),
            reason: fault.reason.clone(),
            digest: fault.digest.clone(),
        }));
    }
    surface.gaps.extend(resolver.gave_up().then(|| Gap {
        file: units.first().map(|(_, unit)| unit.file.to_string()).unwrap_or_default(),
        reason: format!("a name of its package passes through more than {LONGEST_CHAIN} imports and aliases"),
        digest: String::new(),
    }));
    drop(paths);
    drop(units);
    kept.push(vec![true; stand_ins.len()]);
    declared.push(stand_ins);
    surface.symbols = gather(declared, &kept);
    surface.flaws.extend(flaws);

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

fn dead_modules(declared: &[Vec<Symbol>], kept: &[Vec<bool>], resolver: &Resolver) -> Vec<Flaw> {
    let is_generated = |symbol: &&Symbol| symbol.is_generated() || symbol.kind == Kind::Enum;
    let is_dead = |&unit: &usize| {
        resolver.plan.is_generated && !resolver.was_entered(unit) && !kept[unit].contains(&true)
    };
    let flaw = |unit: usize| {
        let (first, module) = (declared[unit].iter().find(is_generated)?, &resolver.units[unit].0);
        let at = Location { file: first.location.file.clone(), line: 1 };
        let cause = format!("it declares {}, and nothing imports it", first.name);
        Some(Flaw::new(FlawKind::DeadModule, &module.replace('/', "."), cause, Some(&at)))
    };
    (0..declared.len()).filter(is_dead).filter_map(flaw).collect()
}

/// The symbols that are kept, in the order of their names, each name once.
fn gather(declared: Vec<Vec<Symbol>>, kept: &[Vec<bool>]) -> Vec<Symbol> {
    fn key(slot: &Option<Symbol>) -> Option<(&str, bool)> {
        slot.as_ref().map(|symbol| (symbol.name.as_str(), symbol.anonymous))
    }
    let mut declared: Vec<Vec<_>> =
        declared.into_iter().map(|unit| unit.into_iter().map(Some).collect()).collect();
    // Symbols are large, so what is sorted are references to them.
    let slots = declared.iter_mut().flatten().zip(kept.iter().flatten());
    let mut order: Vec<_> = slots.filter(|(_, is_kept)| **is_kept).map(|(slot, _)| slot).collect();
    order.par_sort_by(|a, b| key(a).cmp(&key(b)));
    order.dedup_by(|later, first| key(later).map(|key| key.0) == key(first).map(|key| key.0));
    let mut symbols = Vec::with_capacity(order.len());
    symbols.extend(order.into_iter().filter_map(Option::take));
    symbols
}

/// Without a readable root module, as for a lone file, everything beside it counts as exported.
pub(super) fn stand_in_for_root(units: &mut BTreeMap<Name, Box<Unit>>, folder: &str, entry: &str) {
    let root = below(folder, entry);
    if units.get(&root).is_some_and(|root| root.fault.is_none()) {
        return;
    }
    let is_beside =
        |module: &&Name| module.rsplit_once('/').map_or("", |(outer, _)| outer) == folder && **module != root;
    let beside = units.keys().filter(is_beside).cloned().collect();
    units.entry(root).or_default().star_exports = beside;
}
