//! The way down for Pulumi's items, and for enums, which like generated items have only their own members.
//!
//! It adds three things to the walk: the checks of what Pulumi's engine sees, twins that only repeat their main form,
//! and generators that differ in what they can say. What is hand-written goes back to the way of any class.

use super::state::Walk;
use crate::compare::change::{Category, Change, ChangeKind};
use crate::compare::checks::{Holders, call, class, member, names, pulumi};
use crate::compare::matching::{Evidence, MemberPairs, have_same_names, match_members};
use crate::compare::relation::Relation;
use crate::compare::site::Site;
use crate::model::{Both, Kind, Member, Reference, Side, Symbol, Type, Version};
use crate::pulumi::generator::GeneratorFeature;
use crate::types::Versions;

impl<'a> Walk<'a> {
    pub(super) fn provider_symbols(
        &mut self,
        site: &Site,
        symbols: Both<&'a Symbol>,
        evidence: Evidence,
        mut changes: Vec<Change>,
    ) -> Vec<Change> {
        let main = symbols.old.twin().and_then(|twin| self.both_versions_of(&twin.of));
        // A twin says less than its main form, and state less than its resource, so they follow the renames found there.
        let owner =
            || self.both_versions_of(symbols.old.owner().filter(|_| symbols.old.side == Side::State)?);
        let leader = (!have_same_names(symbols)).then(|| main.or_else(owner)).flatten();
        let led = leader.map(|leader| match_members(leader, self.surfaces, None));
        changes.extend(self.contents(site, symbols, &match_members(symbols, self.surfaces, led.as_ref())));
        // A twin is told of only where it changed differently from its main form.
        if let Some(main) = main.filter(|_| !changes.is_empty()) {
            let mut told = names::changes(site, main, evidence, self.matching);
            told.extend(self.contents(site, main, &match_members(main, self.surfaces, None)));
            changes.retain(|change| !told.iter().any(|main| repeats(change, main)));
        }
        changes
    }

    fn both_versions_of(&self, old: &Reference) -> Option<Both<&'a Symbol>> {
        Some(Both {
            old: self.surfaces.old.referent(old)?,
            new: self.matching.counterpart(Version::Old, old)?,
        })
    }

    fn contents(&mut self, site: &Site, symbols: Both<&'a Symbol>, pairs: &MemberPairs) -> Vec<Change> {
        let mut changes = Vec::new();
        if let Some((old, new)) = symbols.old.value().zip(symbols.new.value()) {
            let side = if symbols.old.kind().is_entry_point() { Side::Output } else { symbols.old.side };
            changes.extend(self.retype_generated(&site.clone().on(side), Both { old, new }));
        }
        changes.extend(pulumi::synchronous_result(site, symbols));
        changes.extend(class::enum_mixin(site, symbols, self.rules));
        changes.extend(shifted_inputs(site, symbols, pairs, self.rules.calls.have_keywords));
        if symbols.old.twin().is_none() {
            changes.extend(member::deprecated(site, symbols.map(|symbol| &symbol.deprecated)));
            changes.extend(pulumi::token(site, symbols));
            changes.extend(pulumi::aliases(site, symbols, &self.live_tokens));
            changes.extend(
                pulumi::resource_kind(site, symbols).filter(|_| !self.surfaces.any(|it| it.is_early)),
            );
            let replacements = pulumi::replacements(symbols).into_iter();
            let replacements =
                replacements.filter(|_| !self.generators.explains(GeneratorFeature::Replacements));
            changes.extend(
                replacements.map(|(input, kind)| site.at_own_member(symbols.new, input).change(kind)),
            );
            self.note_docs(symbols);
        }
        changes.extend(match self.are_hand_written(symbols) {
            true => self.whole_classes(site, symbols),
            false => self.own_members(site, symbols, pairs),
        });
        changes
    }

    /// Whether both are classes, or one has become an interface with bases, and no generator wrote the other.
    fn are_hand_written(&self, symbols: Both<&Symbol>) -> bool {
        let is_hand_written = |version| !self.surfaces.get(version).generator_wrote(symbols.get(version));
        symbols.all(Symbol::is_class)
            || (symbols.any(|symbol| symbol.kind() == Kind::Interface)
                && Both::from_fn(is_hand_written).all(|is| is))
    }

    fn own_members(&mut self, site: &Site, symbols: Both<&'a Symbol>, pairs: &MemberPairs) -> Vec<Change> {
        let is_whole = Both::from_fn(|version| {
            let symbol = *symbols.get(version);
            symbol
                .owner()
                .and_then(|owner| self.surfaces.get(version).referent(owner))
                .unwrap_or(symbol)
                .is_whole_class()
        });
        // An early snapshot has a hand-written resource only as a generator would have written it.
        let are_generated = is_whole.old != is_whole.new
            || Both::from_fn(|version| self.surfaces.get(version).generator_wrote(symbols.get(version)))
                .any(|is| is);
        let pairs = MemberPairs {
            paired: pairs.paired.clone(),
            removed: known_to_pulumi(&pairs.removed),
            added: known_to_pulumi(&pairs.added),
        };
        self.members(site, Holders { symbols: Some(symbols), shapes: None, are_generated }, &pairs)
    }

    /// These are compared as any two classes are, with all that they inherit.
    fn whole_classes(&mut self, site: &Site, symbols: Both<&'a Symbol>) -> Vec<Change> {
        let shapes = Both::from_fn(|version| {
            self.surfaces.get(version).shape(&symbols.get(version).as_type()).unwrap_or_default()
        });
        let mut changes = self.type_parameters(site, symbols.map(Symbol::type_parameters), &[]);
        changes.extend(self.shapes(site, shapes.as_ref(), Some(symbols)));
        // Without an Args class, the constructor's parameters are also the inputs, where their changes are told.
        let inputs = self.surfaces.old.implied_inputs(symbols.old).filter(|_| !changes.is_empty());
        if let Some(inputs) = inputs.and_then(|inputs| self.both_versions_of(&inputs.reference())) {
            let told = self.own_members(
                &site.clone().on(Side::Input),
                inputs,
                &match_members(inputs, self.surfaces, None),
            );
            let is_told = |change: &Change| {
                let is_same =
                    |input: &Change| input.is(change.kind.category()) || change.is(Category::Absorbed);
                change.subject.symbol != site.subject.symbol
                    && told
                        .iter()
                        .any(|input| input.subject.member == change.subject.member && is_same(input))
            };
            changes.retain(|change| !is_told(change));
        }
        changes
    }

    /// Compares two types as wholes, as the vaguer of the two generators would have written them. `None` where they
    /// differ only in spelling, or by a rename that is a change of its own.
    pub(super) fn retype_generated(&mut self, site: &Site, stated: Both<&Type>) -> Option<Change> {
        if self.matching.is_unchanged(stated.old, stated.new) {
            return None;
        }
        let types = stated.map(|ty| {
            if site.side() == Side::Enum { ty.clone() } else { self.generators.erase_unsupported(ty) }
        });
        let mut renamed = types.old.clone();
        renamed.update_references(|old| {
            if let Some(new) = self.matching.successor(Version::Old, old) {
                *old = new.reference();
            }
        });
        if self.matching.is_unchanged(&renamed, &types.new) {
            return None;
        }
        let retype = self.relate(types.as_ref(), site.side());
        let is_vague = Both::from_fn(|version| {
            types.get(version).contains(&|part| match part {
                Type::Named(used) => {
                    self.surfaces.get(version).referent(used).is_none_or(|symbol| !symbol.is_public())
                }
                other => *other == Type::Unstated,
            })
        });
        // That two types have the same values is worth telling only where both are known in full.
        (retype.relation != Relation::Same || !(is_vague.old || is_vague.new))
            .then(|| site.change(ChangeKind::retyped(retype, stated)))
    }
}

fn known_to_pulumi<'m>(members: &[&'m Member]) -> Vec<&'m Member> {
    members.iter().copied().filter(|member| member.is_known_to_pulumi()).collect()
}

/// The change is to the new input that pushed the others along, if there is one.
fn shifted_inputs(
    site: &Site,
    symbols: Both<&Symbol>,
    pairs: &MemberPairs,
    have_keywords: bool,
) -> Option<Change> {
    let order = Some(symbols.map(Symbol::positional)).filter(|order| order.old != order.new)?;
    let renamed = |name| {
        let pair = pairs.paired.iter().find(|(pair, _)| &pair.old.name == name);
        pair.map_or(name, |(pair, _)| &pair.new.name)
    };
    let (mut kind, moved_to) = call::shifted(order, renamed)?;
    // Without keywords, a call that passes options has no other way to do so.
    kind.note_refusal(!have_keywords);
    Some(match pairs.added.iter().find(|added| order.new[..moved_to].contains(&added.name)) {
        Some(cause) => site.at_own_member(symbols.new, cause).change(kind),
        None => site.change(kind),
    })
}

/// Whether a twin's change is the one that its main form has.
fn repeats(twin: &Change, main: &Change) -> bool {
    let is_retyped = main.kind.retype().is_some();
    let is_same = match &twin.kind {
        ChangeKind::Retyped { .. } => is_retyped && twin.kind.outlines() == main.kind.outlines(),
        ChangeKind::Added { required, .. } => {
            matches!(main.kind, ChangeKind::Added { required: in_main, .. } if in_main || !required)
        }
        ChangeKind::FormLost { form, .. } => {
            is_retyped || matches!(main.kind, ChangeKind::FormLost { form: of_main, .. } if of_main == *form)
        }
        ChangeKind::Removed(_)
        | ChangeKind::Renamed { .. }
        | ChangeKind::NowRequired(_)
        | ChangeKind::NowOptional(_)
        | ChangeKind::Default(_)
        | ChangeKind::Deprecated(_)
        | ChangeKind::Undeprecated(_)
        | ChangeKind::ParametersShifted { .. }
        | ChangeKind::PassingLost { .. }
        | ChangeKind::Absorbed { .. }
        | ChangeKind::OverloadAdded(_)
        | ChangeKind::BaseRemoved(_)
        | ChangeKind::TypeParameters(_)
        | ChangeKind::NowReadOnly(_)
        | ChangeKind::NowAbstract
        | ChangeKind::Restricted(_)
        | ChangeKind::AbilityLost(_)
        | ChangeKind::Stability(_)
        | ChangeKind::Binding { .. }
        | ChangeKind::TypeScriptRequiredness { .. }
        | ChangeKind::WireName(_)
        | ChangeKind::Token { .. }
        | ChangeKind::AliasRemoved(_)
        | ChangeKind::Secrecy { .. }
        | ChangeKind::Replacement { .. }
        | ChangeKind::NoLongerSynchronous
        | ChangeKind::ResourceKind { .. }
        | ChangeKind::InSdks(..)
        | ChangeKind::Wire(_)
        | ChangeKind::PackageRenamed(_)
        | ChangeKind::DependencyAdded(_)
        | ChangeKind::DependencyRemoved(_)
        | ChangeKind::FloorRaised { .. }
        | ChangeKind::FloorLowered(_)
        | ChangeKind::Packaging(_)
        | ChangeKind::Docs(_)
        | ChangeKind::Generator { .. } => main.is(twin.kind.category()),
    };
    // A constructor writes `resource_name_` for a property that has the name of its own parameter.
    let [twin, main] =
        [twin, main].map(|change| change.subject.member.as_ref().map(|name| name.trim_end_matches('_')));
    is_same && twin == main
}
