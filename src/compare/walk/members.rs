//! The one walk over members, for classes, interfaces, object types, enums and Pulumi's items alike.
//!
//! It takes the members as they were matched, and gives a change for each that went, came or was renamed. For each that
//! stayed, it goes down its types, and then asks the checks.

use super::inheritance::is_usually_inherited;
use super::state::Walk;
use crate::compare::change::{Change, ChangeKind, Contrast, MemberKind};
use crate::compare::checks::{self, Holders, MemberPair, compared_types, was_and_is_maybe_undefined};
use crate::compare::matching::{MemberPairs, unpacks};
use crate::compare::relation::Retype;
use crate::compare::site::Site;
use crate::model::{Both, Kind, Location, Member, Side, Traits, Type, Version};

impl<'a> Walk<'a> {
    pub(super) fn members(
        &mut self,
        site: &Site,
        holders: Holders<'_, 'a>,
        pairs: &MemberPairs,
    ) -> Vec<Change> {
        let mut changes = Vec::new();
        // A method with a symbol of its own comes, goes and is renamed as that symbol. Only its class says that it is abstract.
        for member in pairs.removed.iter().filter(|member| !member.has_own_symbol()) {
            changes.extend(self.removed(site, holders, member));
        }
        for member in pairs
            .added
            .iter()
            .filter(|member| !member.has_own_symbol() || member.traits.contains(Traits::ABSTRACT))
        {
            changes.extend(self.added(site, holders, member));
        }
        for &(members, evidence) in &pairs.paired {
            let Both { old, new } = members;
            let is_same =
                old.declares_the_same(new) && self.matching.is_settled(&old.ty) && !unpacks(&old.ty);
            if is_same || (evidence.is_none() && self.is_told_elsewhere(old, holders)) {
                continue;
            }
            let site = member_site(site, holders, members.map(Some));
            match evidence {
                Some(_) if members.all(Member::has_own_symbol) => {}
                Some(evidence) => {
                    let types = members.map(|member| Type::clone(&member.ty));
                    changes.push(site.change(ChangeKind::Renamed { to: new.name.clone(), evidence, types }));
                }
                None => changes.extend(self.kept(&site, holders, members)),
            }
        }
        changes
    }

    fn is_told_elsewhere(&mut self, member: &Member, holders: Holders<'_, 'a>) -> bool {
        holders.shapes.is_some_and(|shapes| self.is_told_by_base(&member.name, shapes))
    }

    fn removed(&mut self, site: &Site, holders: Holders<'_, 'a>, member: &Member) -> Option<Change> {
        let foreign_bases =
            holders.shapes.map(|shapes| shapes.map(|shape| &shape.unknown_bases[..])).unwrap_or_default();
        let is_inherited = (!foreign_bases.new.is_empty() && is_usually_inherited(member))
            || holders.symbols.is_some_and(|symbols| checks::pulumi::is_inherited(symbols.new, member));
        if is_inherited || self.is_told_elsewhere(member, holders) {
            return None;
        }
        let ty = Type::clone(&member.ty);
        let kind = match foreign_bases.new.iter().any(|base| !foreign_bases.old.contains(base)) {
            true => ChangeKind::Retyped { retype: Retype::UNKNOWN, contrast: Contrast::MayBeInherited(ty) },
            false => ChangeKind::Removed(ty),
        };
        Some(member_site(site, holders, Both { old: Some(member), new: None }).change(kind))
    }

    fn added(&mut self, site: &Site, holders: Holders<'_, 'a>, member: &Member) -> Option<Change> {
        if self.is_told_elsewhere(member, holders) {
            return None;
        }
        let site = member_site(site, holders, Both { old: None, new: Some(member) });
        let is_owed_by_subclasses = member.traits.contains(Traits::ABSTRACT) && holders.were_public();
        let site = if is_owed_by_subclasses { site.on(Side::Input) } else { site };
        let required =
            is_owed_by_subclasses || (member.required == Some(true) && site.side() != Side::Output);
        Some(site.change(ChangeKind::member_added(member, required)))
    }

    fn kept(&mut self, site: &Site, holders: Holders<'_, 'a>, members: Both<&Member>) -> Vec<Change> {
        // Each member of a named type tells of a private type once.
        if holders.symbols.is_some() {
            self.within_symbol.entered.clear();
        }
        let is_maybe_undefined = was_and_is_maybe_undefined(site, members);
        let is_optional = self.rules.types.optional_is_undefined
            && (is_maybe_undefined || members.all(|member| member.required == Some(false)));
        let (types, are_symbols) = (compared_types(site, members), members.all(Member::has_own_symbol));
        let mut changes = match holders.are_generated {
            _ if are_symbols => Vec::new(),
            true => Vec::from_iter(self.retype_generated(site, types.as_ref())),
            false => self.types(&Site { is_optional, ..site.clone() }, types.as_ref()),
        };
        let (rules, generators, is_retyped) = (self.rules, &self.generators, !changes.is_empty());
        let pair = MemberPair { site, members, holders, rules, generators, is_retyped };
        let is_twin = holders.symbols.is_some_and(|symbols| symbols.old.twin().is_some());
        let checks = checks::OF_EVERY_MEMBER
            .iter()
            .chain(checks::OF_MAIN_FORMS.iter().filter(|_| !is_twin && !are_symbols));
        changes.extend(checks.filter_map(|check| check(&pair)));
        changes
    }
}

/// The site of a member that one version has, or both. The old one gives it its name.
fn member_site(site: &Site, holders: Holders, members: Both<Option<&Member>>) -> Site {
    let version = if members.old.is_some() { Version::Old } else { Version::New };
    let Some(member) = members.get(version) else { return site.clone() };
    let holder = holders.symbols.map(|symbols| *symbols.get(version));
    let kind = if member.traits.contains(Traits::METHOD) { MemberKind::Method } else { MemberKind::Property };
    // A member of one of Pulumi's items is known by its side, as an input or an output.
    let has_kind = holders.shapes.is_some() && !(holders.are_pulumi() && member.is_known_to_pulumi());
    let mut inner = site.inner(&member.name, has_kind.then_some(kind));
    // Programs only read or call what a class has, apart from the fields that they give a record.
    if holder.is_some_and(|class| {
        class.kind() == Kind::Class && !(class.is_record() && member.traits.contains(Traits::FIELD))
    }) {
        inner = inner.on(Side::Output);
    }
    inner.locations = Both::from_fn(|version| {
        let declared = members.get(version).and_then(|member| match holders.shapes {
            Some(shapes) => shapes.get(version).location(member),
            None => Some(Location {
                file: holders.symbols?.get(version).location.file.clone(),
                line: member.line,
            }),
        });
        declared.filter(|at| at.line > 0).unwrap_or_else(|| site.locations.get(version).clone())
    });
    if let Some(message) = members.old.and_then(|old| old.deprecated.clone()) {
        inner.subject.was_deprecated = Some(message);
    }
    inner
}
