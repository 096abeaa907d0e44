//! What one version refuses in a program, and which of that the other version did not refuse.

use std::collections::BTreeMap;

use super::value::Site;
use crate::model::{Name, Type};

#[derive(Clone, PartialEq)]
pub(super) enum Refusal {
    /// The package has no such module or name.
    Name,
    /// The module cannot be loaded in the way that the program loads it.
    Loading,
    /// The values of this type have no such member.
    Member(Type),
    /// Some of them have.
    MemberOfSome(Type),
    /// The value is used as if it were always there.
    Absence,
    /// There is no such parameter or key.
    Key,
    /// There is no parameter at this position.
    Position,
    LeftOut,
    /// A class of the program lacks a member of the type that it is passed as.
    Unmet,
    /// The value is not of this type.
    Value(Type),
    TypeArguments,
    /// The member is read-only.
    Assignment,
    /// A coroutine is made and dropped.
    Unawaited,
    /// The class may not be extended.
    Base,
    /// The method does not take the calls of the one that it overrides.
    Override,
    /// The parameter of a callback gets no type from where that is passed.
    Untyped,
    /// A function that declares a result can run to its end.
    End,
}

/// Refusals of one class are told apart only by their places and names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Missing,
    MissingInSome,
    Absence,
    Passing,
}

impl Refusal {
    fn class(&self) -> Class {
        match self {
            Self::Name | Self::Loading | Self::Member(_) => Class::Missing,
            Self::MemberOfSome(_) => Class::MissingInSome,
            Self::Absence | Self::Unawaited | Self::Untyped | Self::End => Class::Absence,
            Self::Key
            | Self::Position
            | Self::LeftOut
            | Self::Unmet
            | Self::Value(_)
            | Self::TypeArguments
            | Self::Assignment
            | Self::Base
            | Self::Override => Class::Passing,
        }
    }

    pub fn is_missing(&self) -> bool {
        self.class() == Class::Missing
    }

    /// Whether running the line fails, and not only checking its types.
    pub fn fails_at_run_time(&self) -> bool {
        self.is_missing() || matches!(self, Self::Key | Self::Position | Self::LeftOut | Self::Unawaited)
    }
}

#[derive(Clone)]
pub(super) struct Fault {
    pub at: Site,
    pub refusal: Refusal,
    /// Empty for the package itself, and for a type without a name.
    pub symbol: Name,
    pub member: Option<Name>,
    /// The findings that explain it.
    pub causes: Vec<usize>,
    /// Where the program passes the value, if it writes it elsewhere.
    pub passed_at: Option<Site>,
    /// The program's own class on which the member was sought. It may still get one of that name.
    pub heir: Option<usize>,
}

impl Fault {
    pub fn new(at: Site, refusal: Refusal, names: &[Name], member: Option<&str>, causes: Vec<usize>) -> Self {
        let (symbol, member) = (names.first().cloned().unwrap_or_default(), member.map(Name::from));
        Self { at, refusal, symbol, member, causes, passed_at: None, heir: None }
    }
}

#[derive(Default)]
pub(super) struct Faults(BTreeMap<(Site, Class, Option<Name>, Option<Site>), Fault>);

impl Faults {
    pub fn add(&mut self, fault: Fault) {
        let key = (fault.at, fault.refusal.class(), fault.member.clone(), fault.passed_at);
        self.0.entry(key).or_insert(fault);
    }

    pub fn retain(&mut self, is_kept: impl Fn(&Fault) -> bool) {
        self.0.retain(|_, fault| is_kept(fault));
    }

    /// What both versions refuse is the program's own affair, or is code that was not understood.
    pub fn without(self, earlier: &Self) -> Vec<Fault> {
        let mut in_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
        earlier.0.values().for_each(|fault| in_file.entry(fault.at.file).or_default().push(fault));
        let covers = |old: &Fault, new: &Fault| match (old.refusal.class(), new.refusal.class()) {
            _ if old.refusal == Refusal::LeftOut && new.refusal == Refusal::LeftOut => false,
            (Class::Passing, Class::Passing) => old.at.contains(new.at) || new.at.contains(old.at),
            (Class::Missing, Class::MissingInSome | Class::Absence) => old.at == new.at,
            (old_class, new_class) => old_class == new_class && old.at == new.at,
        };
        let fresh =
            self.0.into_iter().filter(|(key, _)| !earlier.0.contains_key(key)).map(|(_, fault)| fault);
        fresh
            .filter(|new| !in_file.get(&new.at.file).into_iter().flatten().any(|old| covers(old, new)))
            .collect()
    }
}
