//! One difference between two versions, before it is judged.

use serde::Serialize;

use super::relation::Retype;
use super::renames::outline;
use crate::model::{Accepts, Kind, Location, Name, Side, Type, Version};

/// Why two names are taken for one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Evidence {
    Token,
    Alias,
    WireName,
    /// Two enum members have one value.
    Value,
    LetterCase,
    Plural,
    Shape,
    /// Two parameters stand in one place.
    Position,
    /// Both are the same part of one resource or function.
    Owner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChangeKind {
    Added {
        required: bool,
    },
    Removed,
    Renamed(Evidence),
    Retyped(Retype),
    NowRequired,
    NowOptional,
    TypeScriptRequiredness,
    /// An input has its type still, but can no longer be given in this form.
    FormLost(Accepts),
    WireName,
    Token {
        aliased: bool,
    },
    AliasRemoved,
    Default,
    Secrecy,
    ReplacementAdded,
    ReplacementRemoved,
    Deprecated,
    Undeprecated,
    ParametersShifted,
    /// A parameter can no longer be given by position, or no longer by name.
    PassingLost {
        by_position: bool,
    },
    /// A parameter and a catch-all have taken each other's place.
    Absorbed,
    OverloadAdded,
    BaseRemoved,
    TypeParameters,
    NowReadOnly,
    NowAbstract,
    /// A member moved between a class and its instances.
    Binding,
    NoLongerSynchronous,
    FloorRaised {
        runtime: bool,
    },
    FloorLowered,
    Docs,
    Generator,
}

impl ChangeKind {
    /// The `change` field of a finding.
    pub fn word(self) -> &'static str {
        match self {
            Self::Added { .. } => "added",
            Self::Removed => "removed",
            Self::Renamed(_) => "renamed",
            Self::Retyped(_) => "retyped",
            Self::FormLost(Accepts::DICT) => "retyped",
            Self::FormLost(_) => "now-plain",
            Self::NowRequired => "now-required",
            Self::NowOptional => "now-optional",
            Self::TypeScriptRequiredness => "typescript",
            Self::WireName => "wire-name",
            Self::Token { .. } => "token",
            Self::AliasRemoved => "alias",
            Self::Default => "default",
            Self::Secrecy => "secrecy",
            Self::ReplacementAdded | Self::ReplacementRemoved => "replacement",
            Self::Deprecated => "deprecated",
            Self::Undeprecated => "undeprecated",
            Self::ParametersShifted => "shifted",
            Self::PassingLost { .. } => "passing",
            Self::Absorbed => "absorbed",
            Self::OverloadAdded => "overload",
            Self::BaseRemoved => "base",
            Self::TypeParameters => "generics",
            Self::NowAbstract => "abstract",
            Self::NowReadOnly => "read-only",
            Self::Binding => "static",
            Self::NoLongerSynchronous => "now-async",
            Self::FloorRaised { .. } | Self::FloorLowered => "floor",
            Self::Docs => "docs",
            Self::Generator => "generator",
        }
    }
}

/// How a changed symbol stands to the others that may have changed with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Principal,
    /// The inputs, state or result of a principal.
    Part,
    Twin,
}

#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub what: ChangeKind,
    pub kind: Kind,
    pub side: Side,
    /// As `side`, but `State` for an input type that only state reaches.
    pub judged_as: Side,
    pub role: Role,
    /// What its member is, in ordinary code: a parameter, a method or a property.
    pub member_noun: Option<&'static str>,
    /// Whether it is about what an ordinary function or method returns.
    pub is_of_result: bool,
    /// By its old name, if it had one. `None` for the package.
    pub symbol: Option<Name>,
    pub member: Option<Name>,
    pub renamed_to: Option<Name>,
    /// The type, or whatever else changed, as text.
    pub old: Option<String>,
    pub new: Option<String>,
    /// The old and new type, where those are what `old` and `new` show.
    pub types: [Option<Type>; 2],
    /// How many positional parameters are where they were, if the others shifted.
    pub positions_kept: usize,
    pub location: Option<(Version, Location)>,
    /// The shortest ways from a resource or function to the change.
    pub paths: Vec<String>,
    pub more_paths: usize,
    /// The same in the new version, where a rename makes them differ.
    pub new_paths: Vec<String>,
    /// The resource or function at which the first path starts.
    pub home: Option<Name>,
    /// What was declared in the old version, and in the new.
    pub declarations: [Option<String>; 2],
    /// The first sentence of the docs of what was added.
    pub summary: Box<str>,
    /// The old version's deprecation message for it, or for what held it.
    pub was_deprecated: Option<Box<str>>,
}

impl Change {
    pub(super) fn new(what: ChangeKind, kind: Kind) -> Self {
        Self {
            what,
            kind,
            side: Side::None,
            judged_as: Side::None,
            role: Role::Principal,
            member_noun: None,
            is_of_result: false,
            symbol: None,
            member: None,
            renamed_to: None,
            old: None,
            new: None,
            types: [None, None],
            positions_kept: 0,
            location: None,
            paths: Vec::new(),
            more_paths: 0,
            new_paths: Vec::new(),
            home: None,
            declarations: [None, None],
            summary: Box::default(),
            was_deprecated: None,
        }
    }

    pub(super) fn between(self, old: Option<impl ToString>, new: Option<impl ToString>) -> Self {
        Self { old: old.map(|old| old.to_string()), new: new.map(|new| new.to_string()), ..self }
    }

    /// The old and new type without their names, which is alike for a property's input and output.
    pub fn outline(&self) -> [Option<Type>; 2] {
        self.types.each_ref().map(|ty| ty.as_ref().map(outline))
    }

    pub fn changes_outline(&self) -> bool {
        let [old, new] = self.outline();
        old != new
    }

    /// `compute.WidgetArgs.size`, a dependency's name, or `package`.
    pub fn declared_name(&self) -> Name {
        match (&self.symbol, &self.member) {
            (Some(symbol), Some(member)) => crate::model::join(symbol, member),
            (Some(name), None) | (None, Some(name)) => name.clone(),
            (None, None) => self.kind.noun().into(),
        }
    }
}
