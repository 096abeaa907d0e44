//! Takes the `FileApi` of each file of a package and a `LinkPlan`, and gives the symbols of its surface.
//!
//! `resolve` follows names through imports, `public` lists the paths under which each declaration is exported, and
//! `publish` names the symbols and binds their references. A frontend then calls `private` and `direction`.

pub(crate) mod direction;
pub(crate) mod file_api;
pub(crate) mod paths;
pub(crate) mod private;
mod public;
mod publish;
pub(crate) mod resolve;
mod stars;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{
    Flaw, FlawKind, Gap, Kind, Location, MOST_PATHS, Name, Stability, Surface, Symbol, SymbolId, Symbols,
    VALUE, ancestors, copy_name, display_name, too_many_paths,
};
use file_api::FileApi;
use paths::below;
use public::{Names, public_names};
use publish::{Published, publish};
use resolve::{LONGEST_CHAIN, LinkPlan, Resolver};

/// The generator's helpers, at the root of an SDK.
pub(crate) const HELPERS: [&str; 4] = ["utilities", "_utilities", "tables", "_tables"];

/// Fills in the surface's symbols, gaps and spellings. The files are anchored.
pub(crate) fn link(mut files: BTreeMap<Name, Box<FileApi>>, plan: &LinkPlan, surface: &mut Surface) {
    for helper in HELPERS.iter().filter(|_| plan.is_generated) {
        files.remove(&below(&plan.home, helper));
    }
    let mut files: Vec<_> = files.into_iter().collect();
    let mut declared: Vec<_> = files.iter_mut().map(|(_, api)| std::mem::take(&mut api.symbols)).collect();
    // Ids come first, so that a reference can lead to a declaration whatever that is going to be called.
    let mut ids = (0..).map(SymbolId);
    declared.iter_mut().flat_map(Symbols::iter_mut).zip(&mut ids).for_each(|(symbol, id)| symbol.id = id);
    let resolver = Resolver::new(&files, plan, &surface.rules.modules);
    plan.also_read.iter().for_each(|module| _ = resolver.enter(module));
    let Names { paths, mut stand_ins, flaws, type_only, marked, importable, shared_stars, count } =
        public_names(&resolver);
    stand_ins.iter_mut().zip(ids).for_each(|(symbol, id)| symbol.id = id);
    let Published { mut kept, unresolved, unbound } = publish(&mut declared, &resolver, &paths);
    let dead_modules = dead_modules(&declared, &kept, &resolver);
    for (_, (_, api)) in files.iter().enumerate().filter(|(index, _)| resolver.was_entered(*index)) {
        surface.spellings.extend(api.spellings.iter());
        surface.gaps.extend(api.fault.iter().map(|fault| fault.gap.clone()));
    }
    let first_file = files.first().map_or("", |(_, api)| &api.file);
    surface.gaps.extend(resolver.gave_up().then(|| Gap {
        file: first_file.to_owned(),
        reason: format!("a name of its package passes through more than {LONGEST_CHAIN} imports and aliases"),
        ..Gap::default()
    }));
    surface.gaps.extend((count > MOST_PATHS).then(|| too_many_paths(first_file)));
    drop(paths);
    drop(files);
    let has_stand_ins = !stand_ins.is_empty();
    kept.push(vec![true; stand_ins.len()]);
    declared.push(stand_ins);
    surface.edit_symbols(|symbols| *symbols = gather(declared, &kept));
    // Where two declarations got one name, one is left. A name that nothing binds may be public too.
    let has_rivals = surface.symbols.len() < kept.iter().flatten().filter(|is_kept| **is_kept).count();
    if has_rivals || has_stand_ins || unbound.iter().any(|name| surface.get(name).is_some()) {
        surface.bind_by_name();
    }
    surface.flaws.extend(flaws);
    (surface.importable, surface.shared_stars) = (importable, shared_stars);
    apply_marks(&mut surface.symbols, &marked);
    let mere_types = surface.symbols.iter().filter(|symbol| {
        !type_only.is_empty() && surface.rules.types.values_are_named_apart && !symbol.gives_value()
    });
    let mere_types = mere_types.filter(|symbol| surface.get(&copy_name(&symbol.name, VALUE)).is_none());
    let mere_types: FxHashSet<_> = mere_types.flat_map(Symbol::names).collect();
    surface.type_only = type_only.iter().filter(|name| !mere_types.contains(name)).cloned().collect();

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

/// A symbol promises as much as the best of its paths does.
fn apply_marks(symbols: &mut Symbols, marked: &FxHashMap<Name, Stability>) {
    for symbol in symbols.iter_mut().filter(|_| !marked.is_empty()) {
        let of_path = |name: &Name| {
            let steps = ancestors(name).chain([display_name(name)]);
            steps.filter_map(|step| marked.get(step)).max().copied().unwrap_or_default()
        };
        symbol.stability = symbol.stability.max(symbol.names().map(of_path).min().unwrap_or_default());
    }
}

fn dead_modules(declared: &[Symbols], kept: &[Vec<bool>], resolver: &Resolver) -> Vec<Flaw> {
    let is_generated = |symbol: &&Symbol| symbol.is_generated() || symbol.kind() == Kind::Enum;
    let is_dead = |&file_id: &usize| {
        resolver.plan.is_generated && !resolver.was_entered(file_id) && !kept[file_id].contains(&true)
    };
    let flaw = |file_id: usize| {
        let (first, module) = (declared[file_id].iter().find(is_generated)?, &resolver.files[file_id].0);
        let at = Location { file: first.location.file.clone(), line: 1 };
        let cause = format!("it declares {}, and nothing imports it", first.name);
        Some(Flaw::new(FlawKind::DeadModule, &module.replace('/', "."), cause, Some(&at)))
    };
    (0..declared.len()).filter(is_dead).filter_map(flaw).collect()
}

/// The symbols that are kept, in the order of their names, each name once.
fn gather(declared: Vec<Symbols>, kept: &[Vec<bool>]) -> Symbols {
    let all = declared.into_iter().flatten().zip(kept.iter().flatten());
    let mut symbols: Symbols = all.filter_map(|(symbol, is_kept)| is_kept.then_some(symbol)).collect();
    symbols.sort();
    symbols.dedup();
    symbols
}

/// Without a readable root module, as for a lone file, everything beside it counts as exported.
pub(crate) fn stand_in_for_root(files: &mut BTreeMap<Name, Box<FileApi>>, folder: &str, entry: &str) {
    let root = below(folder, entry);
    if files.get(&root).is_some_and(|root| root.fault.is_none()) {
        return;
    }
    let is_beside =
        |module: &&Name| module.rsplit_once('/').map_or("", |(outer, _)| outer) == folder && **module != root;
    let beside = files.keys().filter(is_beside).cloned().collect();
    files.entry(root).or_default().star_exports = beside;
}
