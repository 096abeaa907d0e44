//! Records what differs between paired symbols, and which symbols came or went.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::era::{Era, Statement};
use super::graph::{Graph, Paths};
use super::members::{self, MemberPairs};
use super::pairing::{Fate, Pairing};
use super::relation::{Relation, Retype, relate};
use super::renames::outline;
use super::{Both, Change, Evidence, Role, Version, What};
use crate::model::{Accepts, Kind, Location, Member, Name, Side, Surface, Symbol, Type};

/// How many names the note on docs gives.
const DOCS_EXAMPLES: usize = 3;

pub(super) struct Differ<'a> {
    surfaces: Both<&'a Surface>,
    graphs: Both<&'a Graph<'a>>,
    pairing: &'a Pairing<'a>,
    era: Era<'a>,
    /// Every token that a resource of the new version answers to.
    live_tokens: FxHashSet<&'a Name>,
    paths: FxHashMap<(Version, usize), Paths>,
    /// The symbols whose docs differ, by the name of their owner if they have one.
    redocumented: BTreeSet<&'a Name>,
}

/// A change that is not yet tied to its symbol.
fn draft(what: What) -> Change {
    Change::new(what, Kind::Type)
}

fn of_member(what: What, version: Version, symbol: &Symbol, member: &Member) -> Change {
    let location = Location { file: symbol.location.file.clone(), line: member.line };
    Change { member: Some(member.name.clone()), location: Some((version, location)), ..draft(what) }
}

fn with_types(change: Change, old: Option<&Type>, new: Option<&Type>) -> Change {
    let [old, new] = [old, new].map(|ty| ty.filter(|ty| **ty != Type::Unstated));
    let looks_unchanged = old != new && old.map(Type::to_string) == new.map(Type::to_string);
    let text = |ty: &Type| if looks_unchanged { format!("{ty:#}") } else { ty.to_string() };
    Change { outline: [old.map(outline), new.map(outline)], ..change }.between(old.map(text), new.map(text))
}

fn added_member(symbol: &Symbol, member: &Member) -> Change {
    let what = What::Added { required: member.required == Some(true) };
    with_types(of_member(what, Version::New, symbol, member), None, Some(&member.ty))
}

fn deprecation(old: Option<&str>, new: Option<&str>) -> Option<Change> {
    let what = if new.is_some() { What::Deprecated } else { What::Undeprecated };
    (old.is_some() != new.is_some()).then(|| draft(what).between(old, new))
}

impl<'a> Differ<'a> {
    pub fn new(surfaces: Both<&'a Surface>, graphs: Both<&'a Graph<'a>>, pairing: &'a Pairing<'a>) -> Self {
        let live_tokens =
            surfaces.new.symbols.iter().flat_map(|s| s.token.iter().chain(&s.aliases)).collect();
        let (paths, redocumented) = Default::default();
        Self { surfaces, graphs, pairing, era: Era::new(surfaces), live_tokens, paths, redocumented }
    }

    pub fn changes(&mut self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (old, symbol) in self.surfaces.old.symbols.iter().enumerate() {
            let (drafts, new) = match self.pairing.fate(Version::Old, old) {
                Fate::Paired(new, evidence) => (self.paired(Both { old, new }, evidence), Some(new)),
                Fate::Alone => (self.removed(symbol).into_iter().collect(), None),
                Fate::Unknown => continue,
            };
            changes.extend(drafts.into_iter().map(|draft| self.place(draft, (Version::Old, old), new)));
        }
        for (new, symbol) in self.surfaces.new.symbols.iter().enumerate() {
            if self.pairing.fate(Version::New, new) == Fate::Alone && symbol.twin.is_none() {
                changes
                    .extend(self.added(symbol).into_iter().map(|d| self.place(d, (Version::New, new), None)));
            }
        }
        changes
    }

    /// One note for the docs and one for the generator, however many properties they touched.
    pub fn into_notes(self) -> Vec<Change> {
        let listed = |names: Vec<&str>| (!names.is_empty()).then(|| names.join(", "));
        let mut documented =
            listed(self.redocumented.iter().take(DOCS_EXAMPLES).map(|name| name.as_str()).collect());
        if let (Some(names), more @ 1..) =
            (&mut documented, self.redocumented.len().saturating_sub(DOCS_EXAMPLES))
        {
            names.push_str(&format!(" and {more} more"));
        }
        let habits = self.era.habits().map(listed);
        let notes = [(What::Docs, None, documented), (What::Generator, habits.old, habits.new)].into_iter();
        notes
            .filter(|(_, old, new)| old.is_some() || new.is_some())
            .map(|(what, old, new)| Change::new(what, Kind::Package).between(old, new))
            .collect()
    }

    fn removed(&self, symbol: &Symbol) -> Option<Change> {
        let went_with_main = symbol
            .twin
            .as_ref()
            .is_some_and(|twin| self.pairing.counterpart(Version::Old, &twin.of).is_none());
        (!symbol.anonymous && !went_with_main).then(|| draft(What::Removed))
    }

    fn added(&self, symbol: &Symbol) -> Vec<Change> {
        let mut changes: Vec<_> =
            (!symbol.anonymous).then(|| draft(What::Added { required: false })).into_iter().collect();
        // A function that took nothing now has inputs, and calls that pass none may fail.
        let had_owner = symbol
            .owner
            .as_ref()
            .is_some_and(|owner| self.pairing.counterpart(Version::New, owner).is_some());
        if had_owner && symbol.side == Side::Input {
            changes.extend(
                symbol.members.iter().filter(|m| m.required == Some(true)).map(|m| added_member(symbol, m)),
            );
        }
        changes
    }

    /// Ties a draft to the symbol `at`, which is at `new` in the new version if it is in both.
    fn place(&mut self, mut change: Change, at: (Version, usize), new: Option<usize>) -> Change {
        let (version, position) = at;
        let symbol = &self.surfaces.get(version).symbols[position];
        change.kind = symbol.kind;
        change.symbol.get_or_insert_with(|| symbol.name.clone());
        if change.side == Side::None {
            (change.side, change.judged_as) = (symbol.side, self.graphs.get(version).side(position));
        }
        change.role = match (&symbol.twin, &symbol.owner) {
            (Some(_), _) => Role::Twin,
            (None, Some(_)) => Role::Part,
            (None, None) => Role::Principal,
        };
        let survivor =
            new.filter(|_| change.what != What::Removed).map(|new| &self.surfaces.new.symbols[new]);
        let declared = survivor.map_or((version, &symbol.location), |new| (Version::New, &new.location));
        change.location.get_or_insert_with(|| (declared.0, declared.1.clone()));

        let paths = self.paths(at, change.member.as_deref());
        let new_member =
            change.renamed_to.as_ref().filter(|_| change.member.is_some()).or(change.member.as_ref());
        let new_paths =
            new.map(|new| self.paths((Version::New, new), new_member.map(Name::as_str))).unwrap_or_default();
        if paths.listed.is_empty() {
            (change.paths, change.more_paths) = (new_paths.listed, new_paths.more);
        } else {
            change.new_paths =
                new_paths.listed.into_iter().filter(|path| !paths.listed.contains(path)).collect();
            (change.paths, change.more_paths) = (paths.listed, paths.more);
        }
        change
    }

    fn paths(&mut self, at: (Version, usize), member: Option<&str>) -> Paths {
        let mut paths = self.paths.entry(at).or_insert_with(|| self.graphs.get(at.0).paths(at.1)).clone();
        if let Some(member) = member {
            paths.listed.iter_mut().for_each(|path| path.extend([".", member]));
        }
        paths
    }

    fn paired(&mut self, at: Both<usize>, evidence: Evidence) -> Vec<Change> {
        let symbols =
            Both { old: &self.surfaces.old.symbols[at.old], new: &self.surfaces.new.symbols[at.new] };
        let main = symbols.old.twin.as_ref().and_then(|twin| {
            Some(Both {
                old: self.surfaces.old.get(&twin.of)?,
                new: self.pairing.counterpart(Version::Old, &twin.of)?,
            })
        });
        let main_members = main.map(|main| members::pair(main, self.surfaces, None));
        let members = members::pair(symbols, self.surfaces, main_members.as_ref());
        let mut changes = self.differences(symbols, &members, evidence);
        // A twin gets a row only where it changed differently from its main form.
        if let Some((main, main_members)) = main.zip(main_members).filter(|_| !changes.is_empty()) {
            let told = self.differences(main, &main_members, evidence);
            changes.retain(|change| !told.iter().any(|main| repeats(change, main)));
        }
        changes
    }

    fn differences(
        &mut self,
        symbols: Both<&'a Symbol>,
        members: &MemberPairs,
        evidence: Evidence,
    ) -> Vec<Change> {
        let Both { old, new } = symbols;
        let mut changes = names(symbols, evidence);
        if let Some((old_value, new_value)) = old.value.as_ref().zip(new.value.as_ref()) {
            let side = if old.kind == Kind::Alias { old.side } else { Side::Output };
            changes.extend(self.retype(Both { old: old_value, new: new_value }, side).map(|retype| {
                let change = Change { side, judged_as: side, ..draft(What::Retyped(retype)) };
                with_types(change, Some(old_value), Some(new_value))
            }));
        }
        changes.extend((old.synchronous && !new.synchronous).then(|| draft(What::NoLongerSynchronous)));
        changes.extend(shifted_parameters(symbols, members));
        if old.twin.is_none() {
            changes.extend(deprecation(old.deprecated.as_deref(), new.deprecated.as_deref()));
            changes.extend(self.identity(symbols));
            changes.extend(replacements(symbols));
            if old.docs != new.docs || members.paired.iter().any(|(pair, _)| pair.old.docs != pair.new.docs) {
                self.redocumented.insert(new.owner.as_ref().unwrap_or(&new.name));
            }
        }
        for member in &members.removed {
            changes.push(with_types(
                of_member(What::Removed, Version::Old, old, member),
                Some(&member.ty),
                None,
            ));
        }
        changes.extend(members.added.iter().map(|member| added_member(new, member)));
        for &(pair, evidence) in &members.paired {
            match evidence {
                Some(evidence) => {
                    let change = of_member(What::Renamed(evidence), Version::New, new, pair.new);
                    let change =
                        Change { member: Some(pair.old.name.clone()), renamed_to: change.member, ..change };
                    changes.push(with_types(change, Some(&pair.old.ty), Some(&pair.new.ty)));
                }
                None => changes.extend(self.member_differences(pair, old).into_iter().map(|change| {
                    let Change { member, location, .. } = of_member(change.what, Version::New, new, pair.new);
                    Change { member, location, ..change }
                })),
            }
        }
        changes
    }

    fn identity(&self, Both { old, new }: Both<&Symbol>) -> Vec<Change> {
        let Some((old_token, new_token)) = old.token.as_ref().zip(new.token.as_ref()) else {
            return Vec::new();
        };
        let mut changes = Vec::new();
        if old_token != new_token {
            let what = What::Token { aliased: new.aliases.contains(old_token) };
            changes.push(draft(what).between(Some(old_token), Some(new_token)));
        }
        // An alias that has moved to another resource still keeps old stacks whole.
        let dropped: Vec<_> =
            old.aliases.iter().filter(|alias| !self.live_tokens.contains(alias)).cloned().collect();
        if !dropped.is_empty() {
            changes.push(draft(What::AliasRemoved).between(Some(dropped.join(", ")), None::<&str>));
        }
        changes
    }

    fn member_differences(&mut self, Both { old, new }: Both<&Member>, symbol: &Symbol) -> Vec<Change> {
        let mut changes = Vec::new();
        let typed = |what| with_types(draft(what), Some(&old.ty), Some(&new.ty));
        let retype = self.retype(Both { old: &old.ty, new: &new.ty }, symbol.side);
        changes.extend(retype.map(|retype| typed(What::Retyped(retype))));
        match (old.required, new.required) {
            (Some(false), Some(true)) => changes.push(typed(What::NowRequired)),
            (Some(true), Some(false)) => changes.push(typed(What::NowOptional)),
            _ => {}
        }
        let takes_anything = new.ty.contains(&|part| matches!(part, Type::Any | Type::Unstated));
        if matches!(symbol.side, Side::Input | Side::State) && !takes_anything {
            // After a retype, the forms that go with the old type are gone as a matter of course.
            let comparable = if retype.is_some() { Accepts::OUTPUT } else { Accepts::all() };
            let lost = (old.accepts - new.accepts) & comparable;
            changes.extend(lost.iter().next().map(|form| typed(What::FormLost(form))));
        }
        if symbol.twin.is_some() {
            return changes;
        }
        if old.wire_name.as_ref().zip(new.wire_name.as_ref()).is_some_and(|(old, new)| old != new) {
            changes.push(draft(What::WireName).between(old.wire_name.as_ref(), new.wire_name.as_ref()));
        }
        // Only code states a default, so declarations that come without theirs say nothing.
        let knows_code = symbol.kind != Kind::Resource || (old.secret.is_some() && new.secret.is_some());
        if old.default != new.default && knows_code {
            changes.push(draft(What::Default).between(old.default.as_ref(), new.default.as_ref()));
        }
        let is_output = symbol.side == Side::Output;
        if let Some((was, is)) = old.secret.zip(new.secret).filter(|(was, is)| was != is)
            && !self.era.explains(if is_output { Statement::SecretOutputs } else { Statement::SecretInputs })
        {
            let word = |secret| Some(if secret { "secret" } else { "not secret" });
            changes.push(draft(What::Secrecy).between(word(was), word(is)));
        }
        let deprecation = deprecation(old.deprecated.as_deref(), new.deprecated.as_deref());
        changes
            .extend(deprecation.filter(|_| !(is_output && self.era.explains(Statement::DeprecatedOutputs))));
        changes
    }

    /// `None` where the type is the same but for its spelling, or a rename that has its own row.
    fn retype(&mut self, types: Both<&Type>, side: Side) -> Option<Retype> {
        if types.old == types.new {
            return None;
        }
        let types = types.map(|ty| if side == Side::Enum { ty.clone() } else { self.era.blur(ty) });
        let renamed = types.old.clone().rewrite(&mut |part| match part {
            Type::Named(name) => Type::Named(self.pairing.new_name(Version::Old, &name).into()),
            other => other,
        });
        if renamed == types.new {
            return None;
        }
        let retype = relate(Both { old: &types.old, new: &types.new }, side, self.surfaces, self.pairing);
        let is_vague = |version| {
            types.get(version).contains(&|part| match part {
                Type::Unstated => true,
                Type::Named(name) => {
                    self.surfaces.get(version).get(name).is_none_or(|symbol| symbol.anonymous)
                }
                _ => false,
            })
        };
        (retype.relation != Relation::Same || !(is_vague(Version::Old) || is_vague(Version::New)))
            .then_some(retype)
    }
}

/// Whether a twin's change is the one that its main form has.
fn repeats(twin: &Change, main: &Change) -> bool {
    let is_same = match (twin.what, main.what) {
        (What::Retyped(_), What::Retyped(_)) => twin.outline == main.outline,
        // An input that gains a requirement is no news where the main form gains it too.
        (What::Added { required }, What::Added { required: main }) => main || !required,
        (What::Renamed(_), What::Renamed(_)) | (What::FormLost(_), What::Retyped(_)) => true,
        (twin, main) => twin == main,
    };
    is_same && twin.member == main.member
}

fn names(Both { old, new }: Both<&Symbol>, evidence: Evidence) -> Vec<Change> {
    let is_kept = |name: &Name| !new.anonymous && new.names().any(|kept| kept == name);
    if old.anonymous {
        Vec::new()
    } else if new.anonymous || old.names().any(is_kept) {
        let lost = old.names().filter(|name| !is_kept(name));
        lost.map(|name| Change { symbol: Some(name.clone()), ..draft(What::Removed) }).collect()
    } else {
        vec![Change { renamed_to: Some(new.name.clone()), ..draft(What::Renamed(evidence)) }]
    }
}

/// A shift that only a removal causes is part of that removal.
fn shifted_parameters(Both { old, new }: Both<&Symbol>, members: &MemberPairs) -> Option<Change> {
    let position = |name: &Name| {
        let renamed =
            members.paired.iter().find(|(pair, _)| pair.old.name == name).map(|(pair, _)| &pair.new.name);
        new.positional.iter().position(|parameter| parameter == renamed.unwrap_or(name))
    };
    let kept = old.positional.iter().enumerate().filter_map(|(was, name)| Some((was, position(name)?)));
    let is_shifted = kept.enumerate().any(|(among_kept, (was, is))| is != was && is != among_kept);
    let listed = |symbol: &Symbol| Some(format!("({})", symbol.positional.join(", ")));
    is_shifted.then(|| draft(What::ParametersShifted).between(listed(old), listed(new)))
}

fn replacements(symbols: Both<&Symbol>) -> Vec<Change> {
    let Some((old, new)) =
        symbols.old.replace_on_changes.as_ref().zip(symbols.new.replace_on_changes.as_ref())
    else {
        return Vec::new();
    };
    let mut changes = Vec::new();
    // A member that came or went has its own row, and no program sets it in both versions.
    for member in symbols.new.members.iter().filter(|member| symbols.old.member(&member.name).is_some()) {
        let wire_name = member.wire_name.as_ref().unwrap_or(&member.name);
        let only = |own: &[Name], other: &[Name]| {
            let paths = own
                .iter()
                .filter(|path| path.split(['.', '[']).next() == Some(wire_name) && !other.contains(path));
            Some(paths.cloned().collect::<Vec<_>>().join(", ")).filter(|paths| !paths.is_empty())
        };
        let (dropped, gained) = (only(old, new), only(new, old));
        if dropped.is_some() || gained.is_some() {
            let what = if gained.is_some() { What::ReplacementAdded } else { What::ReplacementRemoved };
            changes.push(of_member(what, Version::New, symbols.new, member).between(dropped, gained));
        }
    }
    changes
}
