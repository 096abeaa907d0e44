//! Finds the ways by which programs reach a symbol, such as `Widget.rules[].port`.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use crate::compare::Graph;
use crate::model::{Name, Symbol, SymbolId};

/// How many paths a finding lists.
const MOST_PATHS: usize = 5;

#[derive(Clone, Debug, Default)]
pub(crate) struct Paths {
    /// The shortest way from each resource or function, shortest first.
    pub listed: Vec<String>,
    pub more: usize,
    /// Those further ones, where a page is to show them.
    pub rest: Vec<String>,
    /// The resource or function at which the first one starts.
    pub home: Option<Name>,
}

impl Paths {
    /// Takes all the ways, shortest first.
    pub(super) fn of(mut listed: Vec<String>, home: Option<Name>) -> Self {
        let rest = listed.split_off(listed.len().min(MOST_PATHS));
        Self { listed, more: rest.len(), rest, home }
    }
}

pub(super) fn paths_to(graph: &Graph, target: usize, keeps_rest: bool) -> Paths {
    let (symbols, target) = (&graph.surface.symbols, graph.main_form(target));
    let mut shortest: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    // For each symbol that was come upon, the next one on its way to the target.
    let mut next = FxHashMap::from_iter([(target, None)]);
    let mut pending = VecDeque::from([(target, 0)]);
    while let Some((at, steps)) = pending.pop_front() {
        let symbol = &symbols[at];
        // In an ordinary library, users know a public type by its name.
        if symbol.kind().is_entry_point() || (!graph.is_generated && symbol.is_public()) {
            shortest.entry(symbol.principal_name()).or_insert((steps, at));
            continue;
        }
        for &user in &graph.users[at] {
            next.entry(user).or_insert_with(|| {
                pending.push_back((user, steps + 1));
                Some(at)
            });
        }
    }
    let mut found: Vec<_> = shortest.into_iter().collect();
    found.sort_by_key(|(start, (steps, _))| (*steps, *start));
    let spell = |&(start, (_, mut at)): &(&str, (usize, usize))| {
        let mut path = start.to_owned();
        while let Some(used) = next[&at] {
            path.extend(step(&symbols[at], symbols[used].id));
            at = used;
        }
        path
    };
    let spelled = found.iter().take(if keeps_rest { usize::MAX } else { MOST_PATHS }).map(spell).collect();
    let home = found.first().map(|(start, _)| (*start).into());
    Paths { more: found.len().saturating_sub(MOST_PATHS), ..Paths::of(spelled, home) }
}

/// How a symbol leads to one that it mentions, such as `.rules[]`.
fn step(user: &Symbol, used: SymbolId) -> Option<String> {
    let through_member =
        user.members().iter().find_map(|m| m.ty.way_to(used).map(|way| [".", &m.name, &way].concat()));
    through_member.or_else(|| Some(user.value()?.way_to(used)?.into()))
}
