//! Keeps who uses whom in the old version, and says what programs can get at without entering some modules.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::is_presence;
use super::filter::Pattern;
use super::finding::Finding;
use crate::model::{Kind, Name, Surface, Symbol, SymbolId, display_name, join, parent_path};
use crate::rules::Severity;

#[derive(Debug, Default)]
pub(crate) struct Reach(FxHashMap<SymbolId, Node>);

#[derive(Debug)]
struct Node {
    /// Empty for what programs cannot name.
    names: Vec<Name>,
    /// What it mentions, each with the member that does, if one does.
    uses: Vec<(Name, SymbolId)>,
}

/// The symbols that have a name outside the modules, and all that those lead to.
pub(super) struct Outside {
    named: FxHashSet<SymbolId>,
    reached: FxHashSet<SymbolId>,
}

impl Reach {
    pub fn of(surface: &Surface) -> Self {
        let node = |symbol: &Symbol| {
            let members = symbol.members().iter().map(|member| (member.name.clone(), &*member.ty));
            let types = members.chain(symbol.value().map(|ty| (Name::default(), ty)));
            let mentions = types.flat_map(|(member, ty)| {
                let used = ty.references().into_iter().filter_map(|reference| surface.referent(reference));
                // A resource that is passed as an input is not a part of that input.
                used.filter(|used| used.kind() != Kind::Resource).map(move |used| (member.clone(), used.id))
            });
            let has_name = symbol.is_public() || symbol.owner().is_some();
            let names = symbol.names().filter(|_| has_name).map(|name| display_name(name).into());
            Node { names: names.collect(), uses: mentions.collect() }
        };
        Self(surface.symbols.iter().map(|symbol| (symbol.id, node(symbol))).collect())
    }

    pub(super) fn name(&self, id: SymbolId) -> Option<&Name> {
        self.0.get(&id)?.names.first()
    }

    pub(super) fn outside(&self, modules: &[Pattern]) -> Outside {
        let is_inside = |name: &str| modules.iter().any(|module| module.holds_declared(name));
        let has_outer_name = |node: &Node| node.names.iter().any(|name| !is_inside(name));
        let named: FxHashSet<_> =
            self.0.iter().filter(|(_, node)| has_outer_name(node)).map(|(id, _)| *id).collect();
        let (mut reached, mut pending) = (named.clone(), Vec::from_iter(named.iter().copied()));
        while let Some(user) = pending.pop().and_then(|id| self.0.get(&id)) {
            for (member, used) in &user.uses {
                // `client.beta` is the way into the module `beta`, and so belongs to it.
                let mut names = self.0.get(used).into_iter().flat_map(|used| &used.names);
                let is_way_in = names
                    .any(|name| is_inside(name) && parent_path(name).split('.').any(|step| step == member))
                    || user
                        .names
                        .first()
                        .is_some_and(|name| !is_inside(name) && is_inside(&join(name, member)));
                pending.extend((!is_way_in && reached.insert(*used)).then_some(*used));
            }
        }
        Outside { named, reached }
    }
}

impl Outside {
    pub fn is_harmed_by(&self, finding: &Finding) -> bool {
        let subject = finding.subject();
        let Some(id) = subject.declarations.old.filter(|_| finding.severity >= Severity::Risky) else {
            return false;
        };
        match (is_presence(&finding.change), subject.declarations.new) {
            // It lost only the name that the finding has.
            (true, Some(_)) => false,
            (true, None) => self.named.contains(&id),
            (false, _) => self.reached.contains(&id),
        }
    }
}
