//! Takes two surfaces with files that could not be read, and says which symbols are therefore unknown, and not absent.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Both, Gap, Surface, Version};

/// A file that is the same in both versions hides no change, unless it may lead to one that changed.
pub(crate) fn gaps_that_differ(surfaces: Both<&Surface>) -> Vec<(Version, Gap)> {
    let of = |version: Version| {
        let (own, other) = (*surfaces.get(version), *surfaces.get(version.other()));
        let twins = other.gaps.iter().filter(|twin| !twin.digest.is_empty());
        let twins: FxHashMap<_, _> =
            twins.map(|twin| ((other.within_root(&twin.file), &twin.digest), twin.behind)).collect();
        let is_same = move |gap: &Gap| {
            let behind = twins.get(&(own.within_root(&gap.file), &gap.digest));
            behind.is_some_and(|behind| behind.zip(gap.behind).is_none_or(|(a, b)| a == b))
        };
        let differing = own.gaps.iter().filter(move |gap| !is_same(gap));
        differing.map(move |gap| (version, gap.clone()))
    };
    of(Version::Old).chain(of(Version::New)).collect()
}

/// A file's folder and its name up to the first dot, so that `widget.ts` matches `widget.d.ts`.
fn module<'a>(surface: &Surface, file: &'a str) -> (&'a str, &'a str) {
    let path = surface.within_root(file);
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    (folder, name.split('.').next().unwrap_or(name))
}

pub(super) fn has_unread_index(surface: &Surface) -> bool {
    surface.gaps.iter().any(|gap| module(surface, &gap.file).1 == surface.rules.modules.entry)
}

/// For each symbol of `own`, whether it might stand in a file of `other` that was not read.
pub(super) fn hidden(own: &Surface, other: &Surface) -> Vec<bool> {
    if other.gaps.is_empty() {
        return vec![false; own.symbols.len()];
    }
    let modules: Vec<_> = own.symbols.iter().map(|symbol| module(own, &symbol.location.file)).collect();
    let unread = own.gaps.iter().map(|gap| module(own, &gap.file));
    let known: FxHashSet<_> = modules.iter().copied().chain(unread).collect();
    let hides = |gap: (&str, &str), symbol: (&str, &str)| match gap.1 {
        name if name == own.rules.modules.entry => symbol.0.starts_with(gap.0),
        _ if known.contains(&gap) => gap == symbol,
        // Anything beside a new file may have moved into it.
        _ => gap.0 == symbol.0,
    };
    let gaps: Vec<_> = other.gaps.iter().map(|gap| module(other, &gap.file)).collect();
    modules.iter().map(|&symbol| gaps.iter().any(|&gap| hides(gap, symbol))).collect()
}
