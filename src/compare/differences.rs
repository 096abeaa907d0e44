//! Finds what differs between the two versions of one symbol.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::change::{Change, ChangeKind, Evidence};
use super::drafts::{added_member, at_member, deprecation, draft, typed};
use super::matching::Matching;
use super::members::{self, MemberPairs};
use super::relation::{Relation, Retype, relate};
use super::{gaps, names, ordinary};
use crate::model::{
    Accepts, Both, Kind, Member, Name, PulumiRole, Reference, Side, Surface, Symbol, Type, Version,
    display_name,
};
use crate::pulumi::generator::{GeneratorFeature, GeneratorSupport};

/// How many names the note on docs gives.
const DOCS_EXAMPLES: usize = 3;
pub(super) struct Differences<'a> {
    pub surfaces: Both<&'a Surface>,
    pub matching: &'a Matching<'a>,
    generators: GeneratorSupport<'a>,
    /// Every token that a resource of the new version answers to.
    live_tokens: FxHashSet<&'a Name>,
    /// An unread index of the new version may still export a symbol under a name that seems lost.
    exports_are_unknown: bool,
    /// The symbols whose docs differ, by the name of their owner if they have one.
    redocumented: BTreeSet<&'a str>,
}

/// The names that `wanted` accepts, as one text.
fn some_of(names: &[Name], wanted: impl Fn(&Name) -> bool) -> Option<String> {
    let names: Vec<_> = names.iter().filter(|name| wanted(name)).map(Name::as_str).collect();
    (!names.is_empty()).then(|| names.join(", "))
}

impl<'a> Differences<'a> {
    pub fn new(surfaces: Both<&'a Surface>, matching: &'a Matching<'a>) -> Self {
        let live_tokens = surfaces
            .new
            .symbols
            .iter()
            .flat_map(|s| s.token().into_iter().chain(&s.registration.aliases))
            .collect();
        let exports_are_unknown = gaps::has_unread_index(surfaces.new);
        Self {
            surfaces,
            matching,
            generators: GeneratorSupport::new(surfaces),
            live_tokens,
            exports_are_unknown,
            redocumented: BTreeSet::new(),
        }
    }

    /// One note for the docs and one for the generator, however many properties they touched.
    pub fn into_notes(self) -> impl Iterator<Item = Change> {
        let listed = |names: Vec<&str>| (!names.is_empty()).then(|| names.join(", "));
        let mut documented = listed(self.redocumented.iter().take(DOCS_EXAMPLES).copied().collect());
        if let (Some(names), more @ 1..) =
            (&mut documented, self.redocumented.len().saturating_sub(DOCS_EXAMPLES))
        {
            names.push_str(&format!(" and {more} more"));
        }
        let habits = self.generators.habits().map(listed);
        [(ChangeKind::Docs, None, documented), (ChangeKind::Generator, habits.old, habits.new)]
            .into_iter()
            .filter(|(_, old, new)| old.is_some() || new.is_some())
            .map(|(what, old, new)| Change::new(what, Kind::Package).between(old, new))
    }

    fn both_versions_of(&self, old: &Reference) -> Option<Both<&'a Symbol>> {
        Some(Both {
            old: self.surfaces.old.referent(old)?,
            new: self.matching.counterpart(Version::Old, old)?,
        })
    }

    pub fn of_pair(&mut self, symbols: Both<&'a Symbol>, evidence: Evidence) -> Vec<Change> {
        let mut changes = names::changes(symbols, evidence, self.matching);
        changes.retain(|change| change.what != ChangeKind::Removed || !self.exports_are_unknown);
        self.with_declarations(changes, symbols, evidence)
    }

    /// Adds what differs apart from their names.
    pub fn with_declarations(
        &mut self,
        mut changes: Vec<Change>,
        symbols: Both<&'a Symbol>,
        evidence: Evidence,
    ) -> Vec<Change> {
        if symbols.old.kind().is_ordinary() && symbols.new.kind().is_ordinary() {
            self.note_docs(symbols);
            changes.extend(ordinary::changes(symbols, self.surfaces, self.matching));
            return changes;
        }
        if (symbols.old.kind() == Kind::Function) != (symbols.new.kind() == Kind::Function) {
            let sort = |symbol: &Symbol| {
                Some(if symbol.kind().is_pulumi() { "a call to the provider" } else { "ordinary code" })
            };
            changes.push(
                draft(ChangeKind::Retyped(Retype::UNKNOWN)).between(sort(symbols.old), sort(symbols.new)),
            );
            return changes;
        }
        // A declaration that became an alias of another is compared with that other.
        let symbols = match symbols.map(|symbol| symbol.kind() == Kind::Alias) {
            Both { old: true, new: true } => symbols,
            _ => Both {
                old: self.surfaces.old.unaliased(symbols.old),
                new: self.surfaces.new.unaliased(symbols.new),
            },
        };
        if (symbols.old.kind() == Kind::Alias) != (symbols.new.kind() == Kind::Alias) {
            let types = symbols.map(|symbol| {
                symbol
                    .value()
                    .cloned()
                    .filter(|_| symbol.kind() == Kind::Alias)
                    .unwrap_or_else(|| Type::Named(symbol.reference()))
            });
            changes.extend(self.value(Both { old: &types.old, new: &types.new }, symbols.old.side));
            return changes;
        }
        let main = |this: &Self| symbols.old.twin().and_then(|twin| this.both_versions_of(&twin.of));
        let owner = symbols.old.owner().filter(|_| symbols.old.side == Side::State);

        let leader = || main(self).or_else(|| self.both_versions_of(owner?));
        let led = (!members::have_same_names(symbols))
            .then(leader)
            .flatten()
            .map(|leader| members::pair(leader, self.surfaces, None));
        changes.extend(self.of_contents(symbols, &members::pair(symbols, self.surfaces, led.as_ref())));
        // A twin gets a row only where it changed differently from its main form.
        if !changes.is_empty()
            && let Some(main) = main(self)
        {
            let led = members::pair(main, self.surfaces, None);
            let told = [names::changes(main, evidence, self.matching), self.of_contents(main, &led)].concat();
            changes.retain(|change| !told.iter().any(|main| repeats(change, main)));
        }
        changes
    }

    fn of_contents(&mut self, symbols: Both<&'a Symbol>, members: &MemberPairs) -> Vec<Change> {
        let Both { old, new } = symbols;
        let mut changes = Vec::new();
        if let Some((old_value, new_value)) = old.value().zip(new.value()) {
            let side = if old.kind().is_entry_point() { Side::Output } else { old.side };
            changes.extend(self.value(Both { old: old_value, new: new_value }, side));
        }

        let is_synchronous = |symbol: &Symbol| matches!(symbol.role(), Some(PulumiRole::Invoke(invoke)) if invoke.is_synchronous);
        changes.extend(
            (is_synchronous(old) && !is_synchronous(new)).then(|| draft(ChangeKind::NoLongerSynchronous)),
        );
        if !self.surfaces.new.rules.types.enums_are_unions && new.is_nominal_enum() && !old.is_nominal_enum()
        {
            let mixed_in = old.members().first().map(|value| Type::clone(&value.ty).widened());
            changes.extend(
                mixed_in.map(|base| draft(ChangeKind::BaseRemoved).between(Some(base), None::<&str>)),
            );
        }
        changes.extend(shifted_parameters(symbols, members));
        if old.twin().is_none() {
            changes.extend(deprecation(old.deprecated.as_deref(), new.deprecated.as_deref()));
            changes.extend(self.identity(symbols));
            changes.extend(replacements(symbols));
            self.note_docs(symbols);
        }
        let is_inherited = |member: &Member| matches!(new.role(), Some(PulumiRole::Resource(resource)) if member.name == "urn" || (member.name == "id" && !resource.is_component));
        for member in members.removed.iter().filter(|member| !is_inherited(member)) {
            changes.push(at_member(
                typed(ChangeKind::Removed, Some(&member.ty), None),
                Version::Old,
                old,
                member,
            ));
        }
        changes.extend(members.added.iter().map(|member| added_member(new, member)));
        for &(pair, evidence) in &members.paired {
            if pair.old.declares_the_same(pair.new) && self.matching.is_settled(&pair.old.ty) {
                continue;
            }
            let at_new = |change| at_member(change, Version::New, new, pair.new);
            match evidence {
                Some(evidence) => {
                    let change =
                        at_new(typed(ChangeKind::Renamed(evidence), Some(&pair.old.ty), Some(&pair.new.ty)));
                    changes.push(Change {
                        member: Some(pair.old.name.clone()),
                        renamed_to: change.member,
                        ..change
                    });
                }
                None => changes.extend(self.of_member(pair, symbols).into_iter().map(at_new)),
            }
        }
        changes
    }

    fn note_docs(&mut self, Both { old, new }: Both<&'a Symbol>) {
        let is_redocumented = |(at, member): (usize, &Member)| {
            let in_place = new.members().get(at).filter(|other| other.name == member.name);
            in_place
                .or_else(|| new.member(&member.name))
                .is_some_and(|other| other.docs.digest != member.docs.digest)
        };
        if old.docs.digest != new.docs.digest || old.members().iter().enumerate().any(is_redocumented) {
            self.redocumented.insert(display_name(new.principal_name()));
        }
    }

    fn value(&mut self, types: Both<&Type>, side: Side) -> Option<Change> {
        let what = ChangeKind::Retyped(self.retype(types, side)?);
        Some(Change { side, judged_as: side, ..typed(what, Some(types.old), Some(types.new)) })
    }

    fn identity(&self, Both { old, new }: Both<&Symbol>) -> Vec<Change> {
        let Some((old_token, new_token)) = old.token().zip(new.token()) else {
            return Vec::new();
        };
        let mut changes = Vec::new();
        if old_token != new_token {
            let what = ChangeKind::Token { aliased: new.registration.aliases.contains(old_token) };
            changes.push(draft(what).between(Some(old_token), Some(new_token)));
        }
        // An alias that has moved to another resource still keeps old stacks whole.
        let dropped = some_of(&old.registration.aliases, |alias| !self.live_tokens.contains(alias));
        changes.extend(
            dropped.map(|dropped| draft(ChangeKind::AliasRemoved).between(Some(dropped), None::<&str>)),
        );
        changes
    }

    fn of_member(&mut self, Both { old, new }: Both<&Member>, symbols: Both<&Symbol>) -> Vec<Change> {
        let symbol = symbols.old;
        let mut changes = Vec::new();
        let typed = |what| typed(what, Some(&old.ty), Some(&new.ty));
        let retype = self.retype(Both { old: &old.ty, new: &new.ty }, symbol.side);
        changes.extend(retype.map(|retype| typed(ChangeKind::Retyped(retype))));
        match (old.required, new.required) {
            (Some(false), Some(true)) => changes.push(typed(ChangeKind::NowRequired)),
            (Some(true), Some(false)) => changes.push(typed(ChangeKind::NowOptional)),
            _ => changes.extend(typescript_requiredness(Both { old, new }, symbol.side)),
        }
        let takes_anything = new.ty.contains(&|part| matches!(part, Type::Any | Type::Unstated));
        if matches!(symbol.side, Side::Input | Side::State) && !takes_anything {
            let comparable = match (retype, !symbol.is_public()) {
                // The forms that go with the old type are gone as a matter of course.
                (Some(_), _) => Accepts::OUTPUT,
                // Inputs that had no Args class were the constructor's, which goes on taking dicts.
                (None, true) => !Accepts::DICT,
                (None, false) => Accepts::all(),
            };
            changes.extend(
                ((old.accepts - new.accepts) & comparable)
                    .iter()
                    .next()
                    .map(|form| typed(ChangeKind::FormLost(form))),
            );
        }
        if symbol.twin().is_some() {
            return changes;
        }
        if old.wire_name.as_ref().zip(new.wire_name.as_ref()).is_some_and(|(old, new)| old != new) {
            changes.push(draft(ChangeKind::WireName).between(old.wire_name.as_ref(), new.wire_name.as_ref()));
        }
        if old.default != new.default && symbols.old.states_defaults && symbols.new.states_defaults {
            changes.push(draft(ChangeKind::Default).between(old.default.as_ref(), new.default.as_ref()));
        }
        let is_output = symbol.side == Side::Output;
        if let Some((was, is)) = old.secret.zip(new.secret).filter(|(was, is)| was != is)
            && !self.generators.explains(if is_output {
                GeneratorFeature::SecretOutputs
            } else {
                GeneratorFeature::SecretInputs
            })
        {
            let word = |secret| Some(if secret { "secret" } else { "not secret" });
            changes.push(draft(ChangeKind::Secrecy).between(word(was), word(is)));
        }
        let deprecation = deprecation(old.deprecated.as_deref(), new.deprecated.as_deref());
        changes.extend(
            deprecation
                .filter(|_| !(is_output && self.generators.explains(GeneratorFeature::DeprecatedOutputs))),
        );
        changes
    }

    /// `None` where the type is the same but for its spelling, or a rename that has its own row.
    fn retype(&mut self, types: Both<&Type>, side: Side) -> Option<Retype> {
        if self.matching.is_unchanged(types.old, types.new) {
            return None;
        }
        let types = types
            .map(|ty| if side == Side::Enum { ty.clone() } else { self.generators.erase_unsupported(ty) });
        let renamed = types.old.clone().rewrite(&mut |part| match part {
            Type::Named(old) => {
                Type::Named(self.matching.successor(Version::Old, &old).map_or(old, Symbol::reference))
            }
            other => other,
        });
        if self.matching.is_unchanged(&renamed, &types.new) {
            return None;
        }
        let retype = relate(Both { old: &types.old, new: &types.new }, side, self.surfaces, self.matching);
        let is_vague = |version| {
            types.get(version).contains(&|part| match part {
                Type::Unstated => true,
                Type::Named(reference) => {
                    self.surfaces.get(version).referent(reference).is_none_or(|symbol| !symbol.is_public())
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
        (ChangeKind::Retyped(_), ChangeKind::Retyped(_)) => twin.outline() == main.outline(),
        (ChangeKind::Added { required }, ChangeKind::Added { required: main }) => main || !required,
        (ChangeKind::Renamed(_), ChangeKind::Renamed(_))
        | (ChangeKind::FormLost(_), ChangeKind::Retyped(_)) => true,
        (twin, main) => twin == main,
    };
    // A constructor writes `resource_name_` for a property that has the name of its own parameter.
    let [twin, main] =
        [twin, main].map(|change| change.member.as_ref().map(|name| name.trim_end_matches('_')));
    is_same && twin == main
}

/// A schema can make a property required, or not, in TypeScript alone. Only the harmful direction counts.
fn typescript_requiredness(members: Both<&Member>, side: Side) -> Option<Change> {
    let required = members.map(|member| member.required_in_typescript.or(member.required) == Some(true));
    let word = |required| Some(if required { "required" } else { "optional" });
    let is_stated =
        members.old.required_in_typescript.is_some() || members.new.required_in_typescript.is_some();
    let is_harmful = required.old != required.new && required.old == (side == Side::Output);
    (is_stated && is_harmful)
        .then(|| draft(ChangeKind::TypeScriptRequiredness).between(word(required.old), word(required.new)))
}

/// The change is to the new parameter that pushed the others along, if there is one. A shift that only
/// a removal causes is part of that removal.
fn shifted_parameters(Both { old, new }: Both<&Symbol>, members: &MemberPairs) -> Option<Change> {
    if old.positional() == new.positional() {
        return None;
    }
    let position = |name: &Name| {
        let renamed =
            members.paired.iter().find(|(pair, _)| pair.old.name == name).map(|(pair, _)| &pair.new.name);
        new.positional().iter().position(|parameter| parameter == renamed.unwrap_or(name))
    };
    let kept = old.positional().iter().enumerate().filter_map(|(was, name)| Some((was, position(name)?)));
    let (_, (positions_kept, moved_to)) =
        kept.enumerate().find(|&(among_kept, (was, is))| is != was && is != among_kept)?;
    let listed = |symbol: &Symbol| Some(format!("({})", symbol.positional().join(", ")));
    let change =
        Change { positions_kept, ..draft(ChangeKind::ParametersShifted) }.between(listed(old), listed(new));
    Some(match members.added.iter().find(|added| new.positional()[..moved_to].contains(&added.name)) {
        Some(cause) => at_member(change, Version::New, new, cause),
        None => change,
    })
}

fn replacements(symbols: Both<&Symbol>) -> Vec<Change> {
    let Some((old, new)) = symbols
        .old
        .pulumi()
        .and_then(|item| item.replace_on_changes.as_ref())
        .zip(symbols.new.pulumi().and_then(|item| item.replace_on_changes.as_ref()))
        .filter(|(old, new)| old != new)
    else {
        return Vec::new();
    };
    let mut changes = Vec::new();
    // A member that came or went has its own row, and no program sets it in both versions.
    for member in symbols.new.members().iter().filter(|member| symbols.old.member(&member.name).is_some()) {
        let wire_name = member.wire_name.as_ref().unwrap_or(&member.name);
        let only = |own, other: &[Name]| {
            some_of(own, |path| path.split(['.', '[']).next() == Some(wire_name) && !other.contains(path))
        };
        let (dropped, gained) = (only(old, new), only(new, old));
        if dropped.is_some() || gained.is_some() {
            let what =
                if gained.is_some() { ChangeKind::ReplacementAdded } else { ChangeKind::ReplacementRemoved };
            changes.push(at_member(draft(what).between(dropped, gained), Version::New, symbols.new, member));
        }
    }
    changes
}
