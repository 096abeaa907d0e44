//! The one walk over members, for classes, interfaces, object types, enums and Pulumi's items alike.
//!
//! It takes the members as they were matched, and gives a change for each that went, came or was renamed. For each that
//! stayed, it goes down its types, and then asks the checks.

use rustc_hash::FxHashSet;

use super::inheritance::is_usually_inherited;
use super::overloads::is_safe;
use super::state::Walk;
use crate::compare::change::{Caveat, Change, ChangeKind, Contrast, MemberKind, Restriction};
use crate::compare::checks::{self, Holders, MemberPair, compared_types, was_and_is_maybe_undefined};
use crate::compare::matching::{MemberPairs, unpacks};
use crate::compare::relation::Retype;
use crate::compare::site::Site;
use crate::lang;
use crate::model::{
    Both, Kind, Location, Marks, Member, Operator, Primitive, Side, Stability, Symbol, Traits, Type, Version,
    join,
};
use crate::types::standard;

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
        let has_same_keywords = holders.symbols.is_none_or(|symbols| self.matching.take_names_alike(symbols));
        for &(members, evidence) in &pairs.paired {
            let Both { old, new } = members;
            let is_same = old.declares_the_same(new)
                && self.matching.is_settled(&old.ty)
                && !unpacks(&old.ty)
                && has_same_keywords;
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
        !holders.symbols.is_some_and(|symbols| self.is_lost_with_class(symbols, member))
            && holders.shapes.is_some_and(|shapes| self.is_told_by_base(&member.name, shapes))
    }

    fn removed(&mut self, site: &Site, holders: Holders<'_, 'a>, member: &Member) -> Option<Change> {
        let foreign_bases =
            holders.shapes.map(|shapes| shapes.map(|shape| &shape.unknown_bases[..])).unwrap_or_default();
        let is_of_objects = self.surfaces.new.member_of_object(&member.name).is_some();
        let frontend = lang::frontend(self.rules.language);
        let has_it = |base: &Type| match self
            .surfaces
            .new
            .builtin(base)
            .and_then(|_| self.surfaces.new.whole_shape(base))
        {
            Some(known) if known.unknown_bases.is_empty() && !member.traits.contains(Traits::STATIC) => {
                Some(is_of_objects || known.member(&member.name).is_some())
            }
            // Programs choose what it stands for.
            _ if matches!(base, Type::Variable(_)) => Some(is_of_objects),
            _ => frontend?.inherits(base, &member.name),
        };
        let is_constructor = member.name == self.rules.classes.constructor
            && holders.symbols.is_some_and(|symbols| symbols.new.is_class());
        let is_inherited = foreign_bases.new.iter().any(|base| {
            !is_constructor && has_it(base).unwrap_or_else(|| is_usually_inherited(member) || is_of_objects)
        }) || holders.symbols.is_some_and(|symbols| {
            checks::pulumi::is_inherited(symbols.new, member)
                || checks::abilities::is_generated_for(self.surfaces.new, symbols.new, &member.name)
        });
        // A protocol without a public name now asks less of what programs pass.
        let is_no_longer_asked = !self.rules.types.is_structural
            && holders.symbols.is_none()
            && site.side() == Side::Input
            && member.traits.intersects(Traits::METHOD | Traits::PROPERTY);
        if is_inherited || is_no_longer_asked || self.is_told_elsewhere(member, holders) {
            return None;
        }
        let ty = Type::clone(&member.ty);
        let kind = match foreign_bases
            .new
            .iter()
            .any(|base| is_constructor || (!foreign_bases.old.contains(base) && has_it(base).is_none()))
        {
            true => ChangeKind::Retyped { retype: Retype::UNKNOWN, contrast: Contrast::MayBeInherited(ty) },
            false => ChangeKind::Removed(ty),
        };
        let mut change = member_site(site, holders, Both { old: Some(member), new: None }).change(kind);
        // A class seldom repeats a member of a standard base, but an interface may have had to before it had that base.
        let is_interface =
            self.rules.types.is_structural && holders.symbols.is_some_and(|symbols| !symbols.new.is_class());
        let is_from_dependency = |base: &Type| {
            let is_foreign = |name: &str| {
                frontend.is_some_and(|frontend| frontend.is_from_dependency(name))
                    || (is_interface && !standard::is_standard(name))
            };
            base.references().iter().any(|used| used.id.is_none() && is_foreign(&used.name))
        };
        let is_open =
            holders.symbols.is_some_and(|symbols| self.surfaces.new.has_mark(symbols.new, Marks::OPEN));
        // Neither gives a record's constructor its parameters.
        let is_field = holders
            .symbols
            .is_some_and(|symbols| symbols.old.is_record() && member.traits.contains(Traits::FIELD));
        change.subject.caveat = match foreign_bases.new.iter().any(is_from_dependency) {
            // The `__getattr__` of a class with a table gives only what that lists.
            _ if is_field || member.traits.contains(Traits::TABLED) => None,
            true => Some(Caveat::FromDependency),
            false if is_open => Some(Caveat::Dynamic),
            false => holders
                .shapes
                .filter(|shapes| {
                    !self.rules.types.is_structural
                        && checks::abilities::has_fallback(shapes.new, &member.name)
                })
                .and(Some(Caveat::Fallback)),
        };
        Some(change)
    }

    fn added(&mut self, site: &Site, holders: Holders<'_, 'a>, member: &Member) -> Option<Change> {
        let was_in_other_form = || {
            member.traits.contains(Traits::STATIC)
                && holders.symbols.is_some_and(|symbols| {
                    self.matching
                        .value_at(Version::Old, &join(&symbols.old.name, member.plain_name()))
                        .is_some()
                })
        };
        if was_in_other_form() || self.is_told_elsewhere(member, holders) {
            return None;
        }
        let mut site = member_site(site, holders, Both { old: None, new: Some(member) });
        let is_required = member.required == Some(true);
        let is_owed_by_subclasses = member.traits.contains(Traits::ABSTRACT) && holders.were_public();
        if is_owed_by_subclasses {
            site = site.on(Side::Input);
        } else if is_required
            && holders.symbols.is_some_and(|symbols| self.is_left_to_library(symbols, member))
        {
            site = site.on(Side::Input);
            site.subject.caveat = Some(Caveat::LibraryMade);
        } else if member.traits.contains(Traits::METHOD)
            && self.rules.types.is_structural
            && holders.shapes.is_some_and(|shapes| !shapes.old.unknown_bases.is_empty())
        {
            site.subject.caveat = Some(Caveat::Redeclared);
        }
        let required = is_owed_by_subclasses || (is_required && site.side() != Side::Output);
        let is_of_plain_class =
            holders.symbols.is_some_and(|it| it.new.kind() == Kind::Class && !it.new.is_record());
        if !required && is_of_plain_class && member.traits.contains(Traits::UNASSIGNED) {
            site.subject.caveat = site.subject.caveat.or(Some(Caveat::Redeclared));
        }
        let is_api = required || Stability::from(member.traits) != Stability::Internal;
        is_api.then(|| site.change(ChangeKind::member_added(member, required)))
    }

    /// Whether programs only pass a type back or give parts of it, of which this new member is none.
    fn is_left_to_library(&self, Both { old, new }: Both<&Symbol>, member: &Member) -> bool {
        if !old.is_passed_back || old.side == Side::Output {
            return old.is_passed_back;
        }
        let (surface, mut seen) = (self.surfaces.new, FxHashSet::default());
        let mut holders = Vec::from_iter(surface.position_by_id(new.id));
        while let Some(holder) = holders.pop() {
            for &at in self.matching.graphs.new.users[holder].iter().filter(|&&at| seen.insert(at)) {
                let user = &surface.symbols[at];
                if user.types().any(|ty| surface.selects_member(ty, new, &member.name)) {
                    return false;
                }
                // It may pass the member on.
                holders.extend((user.kind() == Kind::Alias || !user.bases().is_empty()).then_some(at));
            }
        }
        true
    }

    fn kept(&mut self, site: &Site, holders: Holders<'_, 'a>, members: Both<&Member>) -> Vec<Change> {
        // Each member of a named type tells of a private type once.
        if holders.symbols.is_some() {
            self.within_symbol.entered.clear();
        }
        if members.new.name == self.rules.classes.constructor
            && members.new.ty == Type::Primitive(Primitive::Unknown)
        {
            return vec![site.change(ChangeKind::Restricted(Restriction::Itself))];
        }
        if let Some(switch) = checks::class::method_or_property(site, members) {
            return vec![switch];
        }
        // An alias may have allowed `undefined` all along.
        let was_undefined = members.old.required != members.new.required
            && self.surfaces.old.resolved(&members.old.ty).has_arm(&Type::UNDEFINED);
        let spelled_out = was_undefined.then(|| Member {
            ty: Type::union([Type::clone(&members.old.ty), Type::UNDEFINED]).into(),
            ..members.old.clone()
        });
        let members = Both { old: spelled_out.as_ref().unwrap_or(members.old), ..members };
        let is_maybe_undefined = was_and_is_maybe_undefined(site, members);
        let is_optional = self.rules.types.optional_is_undefined
            && (is_maybe_undefined || members.all(|member| member.required == Some(false)));
        // An optional callback marks a type of options. Programs supply its callbacks, and seldom call them where the
        // library hands the options back.
        let is_callback = |Member { traits, ty, .. }: &Member| {
            !traits.contains(Traits::METHOD) && matches!(self.surfaces.old.resolved(ty), Type::Function(_))
        };
        let is_among_options = || {
            let mut all = holders.shapes.iter().flat_map(|shapes| &shapes.old.members);
            all.any(|member| member.required == Some(false) && is_callback(member))
        };
        let is_supplied =
            site.side() == Side::Both && self.rules.types.is_structural && is_callback(members.old);
        let is_handler = !holders.are_generated && self.surfaces.old.is_handler(members.old);
        let supplied =
            (is_handler || (is_supplied && is_among_options())).then(|| site.clone().on(Side::Input));
        let site = supplied.as_ref().unwrap_or(site);
        let (types, are_symbols) = (compared_types(site, members), members.all(Member::has_own_symbol));
        let mut changes = match holders.are_generated {
            _ if are_symbols => Vec::new(),
            true => Vec::from_iter(self.retype_generated(site, types.as_ref())),
            false => self.types(&Site { is_optional, ..site.clone() }, types.as_ref()),
        };
        if self.rules.classes.implicit_methods.contains(&members.old.name.as_str()) {
            changes.retain(|change| {
                change.subject.member_kind != Some(MemberKind::Parameter) && !change.subject.is_result
            });
        }
        // A first annotation may allow more than the value, which is still there.
        let keeps_value = members.new.default.as_deref().is_some_and(|value| value != "None");
        if (members.old.traits - members.new.traits).contains(Traits::INFERRED)
            && (keeps_value || !types.new.has_arm(&Type::NULL))
        {
            changes.retain(|change| !change.kind.is_widening());
        }
        if let Some(harm) = self.setter(site, members).filter(|_| changes.iter().all(is_safe)) {
            changes = vec![harm];
        }
        let (rules, generators, is_retyped) = (self.rules, &self.generators, !changes.is_empty());
        let pair =
            MemberPair { site, members, holders, rules, surfaces: self.surfaces, generators, is_retyped };
        let is_twin = holders.symbols.is_some_and(|symbols| symbols.old.twin().is_some());
        let checks = checks::OF_EVERY_MEMBER
            .iter()
            .chain(checks::OF_MAIN_FORMS.iter().filter(|_| !is_twin && !are_symbols));
        changes.extend(checks.filter_map(|check| check(&pair)));
        changes
    }

    /// A setter shows that programs are meant to assign to a property, so it must go on taking what it took.
    fn setter(&mut self, site: &Site, members: Both<&Member>) -> Option<Change> {
        let written = |member: &Member| match member.ty.as_operation() {
            Some((Operator::Accessor, [_, written])) => Some(written.clone()),
            _ => None,
        };
        // Each assignment decides what a type parameter of the setter stands for.
        let is_open = |part: &Type| matches!(part, Type::Variable(own) if own.of_function);
        let Member { ty, required, traits, .. } = members.new;
        let plain = || ty.or_undefined(*required == Some(false) && self.rules.types.optional_is_undefined);
        let (old, new) = (
            written(members.old)
                .filter(|ty| !traits.contains(Traits::READ_ONLY) && !ty.contains(&is_open))?,
            written(members.new).unwrap_or_else(plain),
        );
        self.retype(&site.clone().on(Side::Input), Both { old: &old, new: &new })
            .filter(|change| !is_safe(change))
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
    // Programs only read or call what a class has, apart from the fields that they give it and what subclasses owe it.
    if holder.is_some_and(|class| class.kind() == Kind::Class && !class.is_given(member)) {
        let is_owed = members.all(|own| own.is_some_and(|own| own.traits.contains(Traits::ABSTRACT)))
            && holders.were_public();
        inner = inner.on(match (is_owed, member.traits.contains(Traits::PROTECTED)) {
            (true, true) => Side::Input,
            (true, false) => Side::Both,
            (false, _) => Side::Output,
        });
    }
    inner.subject.stability =
        inner.subject.stability.max(members.old.map(|old| old.traits.into()).unwrap_or_default());
    let declared_in = holders.shapes.and_then(|shapes| shapes.get(version).origin(&member.name).declared_in);
    if let Some(private) = declared_in.filter(|symbol| symbol.is_private()) {
        inner.subject.cause = Some(join(&private.name, &member.name));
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
