//! What the checks of a member are given.

use crate::compare::site::Site;
use crate::model::{Both, Kind, LanguageRules, Member, Side, Surface, Symbol, Type};
use crate::pulumi::generator::GeneratorSupport;
use crate::types::Shape;

/// The two versions of something that has members.
#[derive(Clone, Copy)]
pub(in crate::compare) struct Holders<'h, 'a> {
    /// `None` for types that have no public name.
    pub symbols: Option<Both<&'a Symbol>>,
    /// Their members with all that they inherit. `None` for enums and generated items, which have only their own.
    pub shapes: Option<Both<&'h Shape<'a>>>,
    /// Whether a Pulumi generator wrote either.
    pub are_generated: bool,
}

impl Holders<'_, '_> {
    pub fn were_public(&self) -> bool {
        self.symbols.is_some_and(|symbols| symbols.old.is_public())
    }

    pub fn are_pulumi(&self) -> bool {
        self.symbols.is_some_and(|symbols| symbols.any(|symbol| symbol.kind().is_pulumi()))
    }
}

/// A member that both versions have under one name.
pub(in crate::compare) struct MemberPair<'p> {
    pub site: &'p Site,
    pub members: Both<&'p Member>,
    pub holders: Holders<'p, 'p>,
    pub rules: &'static LanguageRules,
    pub surfaces: Both<&'p Surface>,
    pub generators: &'p GeneratorSupport,
    pub is_retyped: bool,
}

impl MemberPair<'_> {
    pub fn types(&self) -> Both<Type> {
        compared_types(self.site, self.members)
    }

    /// Whether it is an attribute of a class, which is always there, and is optional only in having a default.
    pub fn is_attribute(&self) -> bool {
        let is_of_class =
            self.holders.symbols.is_some_and(|holders| holders.any(|holder| holder.kind() == Kind::Class));
        is_of_class && !self.holders.are_pulumi() && !self.rules.types.optional_is_undefined
    }

    /// Whether programs give it to the constructor of a record.
    pub fn is_given_to_record(&self) -> bool {
        self.site.side() != Side::Output
            && self.holders.symbols.is_some_and(|holders| holders.all(Symbol::is_record))
    }
}

pub(super) fn may_be_undefined(member: &Member) -> bool {
    member.required == Some(false) || member.ty.has_arm(&Type::UNDEFINED)
}

/// Whether a member is read, and may be `undefined` in both versions. A class says so in the member's type, and an
/// interface there or with `?`.
pub(in crate::compare) fn was_and_is_maybe_undefined(site: &Site, members: Both<&Member>) -> bool {
    site.side() == Side::Output && members.all(may_be_undefined)
}

/// Its types without the `undefined` that only says whether it is required.
pub(in crate::compare) fn compared_types(site: &Site, members: Both<&Member>) -> Both<Type> {
    let is_told_apart =
        was_and_is_maybe_undefined(site, members) || members.old.required != members.new.required;
    members.map(|member| {
        let ty = Type::clone(&member.ty);
        if is_told_apart { ty.without(&Type::UNDEFINED).0 } else { ty }
    })
}
