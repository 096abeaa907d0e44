//! Goes through the symbols of both versions, and ties each difference to its name, place and paths.

use rustc_hash::FxHashMap;

use super::change::{Change, ChangeKind, Evidence, Role};
use super::declaration;
use super::differences::Differences;
use super::drafts::{added_member, draft};
use super::graph::{Graph, Paths};
use super::matching::{Match, Matching};
use crate::model::{Both, Kind, Name, Side, Surface, Symbol, Version, copy_name, display_name};

pub(super) fn changes<'a>(
    surfaces: Both<&'a Surface>,
    graphs: Both<&'a Graph<'a>>,
    matching: &'a Matching<'a>,
) -> Vec<Change> {
    let mut differences = Differences::new(surfaces, matching);
    let mut placer = Placer { surfaces, graphs, paths: FxHashMap::default() };
    let mut changes = Vec::new();
    for (old, symbol) in surfaces.old.symbols.iter().enumerate() {
        // Where two declarations became one, that one is paired with only one of them.
        let merged = || {
            symbol
                .names()
                .filter(|_| !symbol.kind().is_pulumi() && symbol.is_public())
                .find_map(|name| graphs.new.reached_by(name))
        };
        let found = match matching.match_of(Version::Old, old) {
            // These are compared where they are used or extended, if anywhere.
            _ if symbol.is_inlined() || (!symbol.is_public() && symbol.side == Side::None) => continue,
            Match::Alone => merged().map_or(Match::Alone, |new| Match::Paired(new, Evidence::Owner)),
            found => found,
        };
        let (drafts, new) =
            match found {
                Match::Paired(new, evidence) => {
                    let mut drafts =
                        differences.of_pair(Both { old: symbol, new: &surfaces.new.symbols[new] }, evidence);
                    // One of its names may now lead to a declaration of its own.
                    for name in symbol.other_names.iter().filter(|_| symbol.kind().is_ordinary()) {
                        if let Some(split) = graphs
                            .new
                            .reached_by(name)
                            .filter(|&at| at != new && surfaces.new.symbols[at].name == name)
                        {
                            let found = differences.with_declarations(
                                Vec::new(),
                                Both { old: symbol, new: &surfaces.new.symbols[split] },
                                evidence,
                            );
                            let under_name = |own: Option<Name>| {
                                name.clone()
                                    + own
                                        .as_deref()
                                        .and_then(|own| own.strip_prefix(display_name(&symbol.name)))
                                        .unwrap_or_default()
                            };
                            drafts.extend(found.into_iter().map(|draft| Change {
                                symbol: Some(under_name(draft.symbol.clone())),
                                ..draft
                            }));
                        }
                    }
                    (drafts, Some(new))
                }
                Match::Alone if only_changed_sides(symbol, surfaces.new) => continue,
                Match::Alone => (removed(symbol, matching).into_iter().collect(), None),
                Match::Unknown => continue,
            };
        changes.extend(drafts.into_iter().map(|draft| placer.place(draft, (Version::Old, old), new)));
    }
    for (new, symbol) in surfaces.new.symbols.iter().enumerate() {
        if matching.match_of(Version::New, new) == Match::Alone
            && symbol.twin().is_none()
            && (symbol.kind().is_pulumi() || symbol.names().all(|name| graphs.old.reached_by(name).is_none()))
            && !only_changed_sides(symbol, surfaces.old)
        {
            let drafts = added(symbol, matching).into_iter();
            changes.extend(drafts.map(|draft| placer.place(draft, (Version::New, new), None)));
        }
    }
    changes.extend(differences.into_notes());
    changes
}

/// Whether this is a schema type's copy for one side, and the other version uses the type on the other.
/// The property that starts or stops using it is the change.
fn only_changed_sides(symbol: &Symbol, other: &Surface) -> bool {
    let copies = [Side::Input, Side::Output].map(|side| copy_name(display_name(&symbol.name), side.word()));
    copies.contains(&symbol.name) && copies.iter().any(|copy| other.get(copy).is_some())
}

fn removed(symbol: &Symbol, matching: &Matching) -> Option<Change> {
    let went_with_main =
        symbol.twin().is_some_and(|twin| matching.counterpart(Version::Old, &twin.of).is_none());
    (symbol.is_public() && !went_with_main).then(|| draft(ChangeKind::Removed))
}

fn added(symbol: &Symbol, matching: &Matching) -> Vec<Change> {
    let mut changes: Vec<_> =
        (symbol.is_public()).then(|| draft(ChangeKind::Added { required: false })).into_iter().collect();
    // A function that took nothing now has inputs, and calls that pass none may fail.
    let had_owner = symbol.owner().is_some_and(|owner| matching.counterpart(Version::New, owner).is_some());
    if had_owner && symbol.side == Side::Input {
        changes.extend(
            symbol.members().iter().filter(|m| m.required == Some(true)).map(|m| added_member(symbol, m)),
        );
    }
    changes
}

struct Placer<'a> {
    surfaces: Both<&'a Surface>,
    graphs: Both<&'a Graph<'a>>,
    paths: FxHashMap<(Version, usize), Paths>,
}

impl<'a> Placer<'a> {
    /// Ties a draft to the symbol `at`, which is at `new` in the new version if it is in both.
    fn place(&mut self, mut change: Change, at: (Version, usize), new: Option<usize>) -> Change {
        let (version, position) = at;
        let symbol = &self.surfaces.get(version).symbols[position];
        change.kind = symbol.kind();
        let own_name = display_name(&symbol.name);
        // A parameter or an inline type's property is told by the member that holds it.
        let inner = change.symbol.as_deref().and_then(|name| name.strip_prefix(own_name)?.strip_prefix('.'));
        let holder = inner
            .map(|inner| Name::from(inner.split('.').next().unwrap_or(inner)))
            .or_else(|| change.member.clone());
        let is_elsewhere = change.symbol.as_ref().is_some_and(|name| name != own_name)
            && !(symbol.kind().is_pulumi() || self.graphs.old.is_generated && symbol.kind() == Kind::Enum);
        change.symbol = Some(display_name(change.symbol.as_ref().unwrap_or(&symbol.name)).into());
        if change.member.is_none() {
            change.renamed_to = change.renamed_to.map(|name| display_name(&name).into());
        }
        if change.side == Side::None {
            (change.side, change.judged_as) = (symbol.side, self.graphs.get(version).side(position));
        }
        change.role = match (symbol.twin(), symbol.owner()) {
            (Some(_), _) => Role::Twin,
            (None, Some(_)) => Role::Part,
            (None, None) => Role::Principal,
        };
        let survivor =
            new.filter(|_| change.what != ChangeKind::Removed).map(|new| &self.surfaces.new.symbols[new]);
        let declared = survivor.map_or((version, &symbol.location), |new| (Version::New, &new.location));
        change.location.get_or_insert_with(|| (declared.0, declared.1.clone()));

        let member_of = |symbol: &'a Symbol| symbol.member(holder.as_ref()?);
        if let ChangeKind::Added { .. } = change.what {
            let symbol = survivor.unwrap_or(symbol);
            let docs = if change.member.is_none() {
                Some(&symbol.docs)
            } else {
                member_of(symbol).map(|member| &member.docs)
            };
            if let Some(docs) = docs.filter(|_| change.member_noun.is_none()) {
                change.summary = docs.summary().into();
            }
        } else if version == Version::Old {
            let owner = symbol.owner().and_then(|owner| self.surfaces.old.referent(owner));
            let notices = [
                member_of(symbol).map(|m| &m.deprecated),
                Some(&symbol.deprecated),
                owner.map(|o| &o.deprecated),
            ];
            change.was_deprecated =
                change.was_deprecated.take().or_else(|| notices.into_iter().flatten().find_map(Clone::clone));
        }

        let paths = self.paths(at, change.member.as_ref());
        let new_member = change.member.as_ref().map(|member| change.renamed_to.as_ref().unwrap_or(member));
        let (before, after) = if version == Version::Old {
            (Some(symbol), new.map(|new| &self.surfaces.new.symbols[new]))
        } else {
            (None, Some(symbol))
        };
        change.declarations = [
            (before, holder.as_ref()),
            (after, if holder == change.member { new_member } else { holder.as_ref() }),
        ]
        .map(|(symbol, member)| Some(declaration::write(symbol?, member.map(Name::as_str))));
        if is_elsewhere {
            (change.paths, change.home) = (vec![change.declared_name().into()], Some(own_name.into()));
            return change;
        }
        let new_paths = new.map(|new| self.paths((Version::New, new), new_member)).unwrap_or_default();
        if paths.listed.is_empty() {
            (change.paths, change.more_paths, change.home) =
                (new_paths.listed, new_paths.more, new_paths.home);
        } else {
            change.new_paths =
                new_paths.listed.into_iter().filter(|path| !paths.listed.contains(path)).collect();
            (change.paths, change.more_paths, change.home) = (paths.listed, paths.more, paths.home);
        }
        change
    }

    fn paths(&mut self, at: (Version, usize), member: Option<&Name>) -> Paths {
        let mut paths = self.paths.entry(at).or_insert_with(|| self.graphs.get(at.0).paths(at.1)).clone();
        // An enum's value is no step of a path.
        if let Some(member) = member.filter(|_| self.surfaces.get(at.0).symbols[at.1].side != Side::Enum) {
            paths.listed.iter_mut().for_each(|path| path.extend([".", member]));
        }
        paths
    }
}
