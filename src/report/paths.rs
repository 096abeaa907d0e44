//! Finds the ways by which programs reach a symbol, such as `Widget.rules[].port`.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashSet;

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
    let mut shortest: BTreeMap<&str, (usize, String)> = BTreeMap::new();
    let mut seen = FxHashSet::from_iter([target]);
    let mut pending = VecDeque::from([(target, 0, String::new())]);
    while let Some((at, steps, way)) = pending.pop_front() {
        let symbol = &symbols[at];
        // In an ordinary library, users know a public type by its name.
        if symbol.kind().is_entry_point() || (!graph.is_generated && symbol.is_public()) {
            shortest.entry(symbol.principal_name()).or_insert((steps, way));
            continue;
        }
        for &user in graph.users[at].iter().filter(|&&user| seen.insert(user)) {
            pending.push_back((user, steps + 1, step(&symbols[user], symbol.id).unwrap_or_default() + &way));
        }
    }
    let mut found: Vec<_> = shortest.into_iter().collect();
    found.sort_by_key(|(start, (steps, _))| (*steps, *start));
    let spelled = found.iter().take(if keeps_rest { usize::MAX } else { MOST_PATHS });
    let spelled = spelled.map(|(start, (_, way))| format!("{start}{way}")).collect();
    let home = found.first().map(|(start, _)| (*start).into());
    Paths { more: found.len().saturating_sub(MOST_PATHS), ..Paths::of(spelled, home) }
}

/// How a symbol leads to one that it mentions, such as `.rules[]`.
fn step(user: &Symbol, used: SymbolId) -> Option<String> {
    let through_member =
        user.members().iter().find_map(|m| Some(format!(".{}{}", m.name, m.ty.way_to(used)?)));
    through_member.or_else(|| Some(user.value()?.way_to(used)?.into()))
}
