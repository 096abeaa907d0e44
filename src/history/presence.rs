//! Takes a surface and a pattern, and says whether the release has what the pattern names.
//!
//! A property that comes with its resource has no finding of its own, so only this can tell when it appeared.

use crate::model::{Surface, Symbol, ancestors, display_name, join};
use crate::report::Pattern;

pub(super) fn is_in(surface: &Surface, pattern: &Pattern) -> bool {
    let holder = |symbol: &Symbol| symbol.principal_name().clone();
    let is_declared = |symbol: &Symbol| {
        let names = [display_name(&symbol.name).into(), holder(symbol)];
        names.iter().any(|name| {
            pattern.holds(name)
                || symbol.members().iter().any(|member| pattern.holds(&join(name, &member.name)))
        })
    };
    let path = pattern.to_string();
    let is_reached = |start: &str| {
        let starts = surface.symbols.iter().filter(|symbol| holder(symbol) == start);
        leads_somewhere(surface, starts.collect(), &path[start.len() + 1..])
    };
    ancestors(&path).any(is_reached) || surface.symbols.iter().any(is_declared)
}

/// Follows `disks.size` from these symbols through the types of their members.
fn leads_somewhere<'a>(surface: &'a Surface, mut symbols: Vec<&'a Symbol>, path: &str) -> bool {
    path.split('.').all(|step| {
        let members: Vec<_> = symbols.iter().filter_map(|symbol| symbol.member(step)).collect();
        symbols = members
            .iter()
            .flat_map(|member| member.ty.references())
            .filter_map(|reference| surface.referent(reference))
            .collect();
        symbols.sort_by_key(|symbol| &symbol.name);
        symbols.dedup_by_key(|symbol| &symbol.name);
        !members.is_empty()
    })
}
