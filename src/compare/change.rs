//! One difference between two versions: what it is about, and what happened to that.
//!
//! A change holds data and no text for people. `rules` judges it, and `report` puts it into words.

use serde::Serialize;

use super::matching::{Evidence, outline};
use super::relation::{Relation, Retype};
use crate::model::{
    Accepts, Both, Docs, FlawKind, Floor, Kind, Location, Member, Name, Offer, Parameter, Remark, Sdk, Side,
    Speller, Spelling, Stability, SymbolId, System, Type, Variable, Version, Ways, join,
};
use crate::pulumi::generator::GeneratorFeature;

#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub subject: Subject,
    pub kind: ChangeKind,
}

/// What changed.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    /// By its old name, if it had one. `None` for the package.
    pub symbol: Option<Name>,
    pub member: Option<Name>,
    /// `None` for what is known by its side: an input or output of a provider, or the value of an enum.
    pub member_kind: Option<MemberKind>,
    /// Whether the change is to what the function or method returns.
    pub is_result: bool,
    /// The declaration that holds it, in each version that has one. Modules and the package have none.
    pub declarations: Both<Option<SymbolId>>,
    /// Of that declaration.
    pub kind: Kind,
    pub role: Role,
    pub side: Side,
    /// As `side`, but `State` for an input type that only state reaches, and for `Both` the side that is harmed.
    pub judged_as: Side,
    pub location: Option<(Version, Location)>,
    /// The old version's deprecation message for it, or for what held it.
    pub was_deprecated: Option<Remark>,
    /// The least that the old version promised of it or of what holds it.
    pub stability: Stability,
    pub caveat: Option<Caveat>,
    /// Its path from the declaration in which it is written, where other subjects may share that.
    pub cause: Option<Name>,
    /// Writes the types of its language.
    pub spell: Speller,
    pub spell_value: Speller,
}

/// Why a change is at most risky, whatever its rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Caveat {
    Unstable,
    /// A dependency may still give the name.
    FromDependency,
    /// It harms only programs that write whole values of a type that the library makes, or takes only in parts.
    LibraryMade,
    /// The member may have been there all along: in a base of another package, or set where no reader sees it.
    Redeclared,
    /// A catch-all parameter may have taken it all along.
    CaughtAll,
    /// A `__getattr__` may still give the name.
    Dynamic,
    /// The settings of a record may still allow it.
    Settings,
    /// Programs could import it, though its module did not offer it.
    Unlisted,
    /// It harms only programs that reach a submodule without importing it.
    StillImportable,
    /// It harms only programs that read an attribute from the class itself.
    ReadFromClass,
    /// It holds only on a later version of Python, on which the old version may not have run.
    LaterRuntime,
    /// Python may turn to another method in its place.
    Fallback,
    /// It has left the stub, and the code still has it.
    OnlyFromStub,
    /// No program could import it, and only type checkers saw it.
    ForCheckers,
    /// It harms only programs that use a class in a way that few do.
    SeldomUsed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MemberKind {
    Property,
    Method,
    Parameter,
    TypeParameter,
}

/// How a changed symbol stands to the others that may have changed with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Principal,
    /// The inputs, state or result of a principal.
    Part,
    Twin,
}

/// What happened. A type that is `Unstated` stands for none, as that of a whole symbol does.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ChangeKind {
    Added {
        required: bool,
        ty: Type,
        docs: Docs,
    },
    Removed(Type),
    Renamed {
        to: Name,
        evidence: Evidence,
        types: Both<Type>,
    },
    Retyped {
        retype: Retype,
        contrast: Contrast,
    },
    NowRequired(Both<Type>),
    NowOptional(Both<Type>),
    Default(Both<Option<Remark>>),
    Deprecated(Remark),
    Undeprecated(Remark),

    /// The first `kept` positional parameters are where they were.
    ParametersShifted {
        names: Both<Vec<Name>>,
        kept: usize,
        /// Whether an argument now lands on a parameter that cannot take it.
        is_refused: bool,
    },
    /// A parameter can no longer be given by position, or no longer by name.
    PassingLost {
        by_position: bool,
    },
    /// A parameter gave way to a catch-all, or, without `by`, a catch-all to named parameters.
    Absorbed {
        parameter: Box<Parameter>,
        by: Option<Box<Parameter>>,
    },
    OverloadAdded(Type),

    BaseRemoved(Type),
    TypeParameters(Both<Vec<Variable>>),
    NowReadOnly(Both<Type>),
    NowAbstract,
    Restricted(Restriction),
    AbilityLost(Ability),
    Stability(Both<Stability>),
    /// A member moved between a class and its instances.
    Binding {
        is_static: bool,
    },

    /// An input has its type still, but can no longer be given in this form.
    FormLost {
        form: Accepts,
        types: Both<Type>,
    },
    TypeScriptRequiredness {
        is_required: bool,
    },
    WireName(Both<Name>),
    Token {
        tokens: Both<Name>,
        aliased: bool,
    },
    AliasRemoved(Vec<Name>),
    Secrecy {
        is_secret: bool,
    },
    /// The paths within an input whose change replaced the resource and no longer does, and the other way round.
    Replacement {
        lost: Vec<Name>,
        gained: Vec<Name>,
    },
    NoLongerSynchronous,
    /// A custom resource became a component, or the other way round.
    ResourceKind {
        is_component: bool,
    },
    /// What a change to a schema does to these of its SDKs.
    InSdks(Vec<Sdk>, SdkChange),
    Wire(WireChange),

    PackageRenamed(Both<Name>),
    DependencyAdded(Floor),
    DependencyRemoved(Floor),
    FloorRaised {
        floors: Both<Floor>,
        is_runtime: bool,
    },
    FloorLowered(Both<Floor>),
    Packaging(Packaging),
    /// The symbols whose docs differ, sorted.
    Docs(Vec<Name>),
    /// The spellings that only one version has, and what only the newer generator says.
    Generator {
        spellings: Both<Vec<Spelling>>,
        features: Vec<GeneratorFeature>,
    },
}

/// What happened to the way in which a package is installed or loaded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Packaging {
    /// An import no longer finds a file in these ways, and neither do `others`.
    WaysLost {
        lost: Ways,
        left: Ways,
        others: Vec<Name>,
    },
    /// What `require` gives is no longer the one value that it was.
    AssignmentLost,
    /// Of the declarations for `import` and for `require`, only one set has lost these names.
    NamesLostInOneFormat(Vec<Name>),
    /// Paths that the manifest never named, and that are gone.
    DeepPathsLost(Vec<Name>),
    /// A name that such a path gave.
    DeepNameLost,
    /// Loading it now runs into this flaw. `is_sure` is false where a dependency may bring what is missing.
    Fails {
        flaw: FlawKind,
        is_sure: bool,
    },
    OfferRemoved(Offer),
    OfferAdded(Offer),
    RangeNarrowed(Both<String>),
    /// The lowest version of a dependency of which the package gets a copy of its own.
    DependencyUpdated(Both<Floor>),
}

/// What happened to a request or a response, apart from its members and their types.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WireChange {
    /// `relation` is that of the new bound's values to the old one's.
    Bound {
        keyword: Name,
        values: Both<Option<Type>>,
        relation: Relation,
    },
    /// The ways to be let in. It is tighter if some old one is no longer enough.
    Security {
        ways: Both<Type>,
        is_tighter: bool,
    },
    ErrorResponseRemoved,
    /// The routes to which a method of an SDK sends.
    Route(Both<Vec<Name>>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SdkChange {
    Renamed(Both<Name>),
    /// An output is no longer a pointer, a nullable value or an `Optional`.
    Unwrapped,
    /// A plain input is now a pointer.
    Wrapped,
    /// A function that took only options now takes arguments before them.
    TakesArguments,
}

/// Where a name can still be used, now that it cannot be everywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Restriction {
    Types,
    Values,
    Subclasses,
    /// Within its own class.
    Itself,
    /// On other systems than this.
    OtherSystems(System),
    /// On other versions of Python than this one of Python 3.
    OtherRuntimes {
        minor: u32,
    },
    /// On only some systems or versions of Python.
    SomeSetups,
}

/// Something that programs can do with a class or its instances, apart from using a member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ability {
    Subclassing,
    Hashing,
    Ordering,
    Unpacking,
    /// Writing its values as dicts, and reading their keys.
    Keys,
    /// Reading the fields of its values as attributes.
    Attributes,
    InstanceCheck,
    /// Implementing it without inheriting from it.
    Conformance,
    /// Giving it to `dataclasses.asdict` and the like.
    FieldListing,
    /// Reading members that only its `__getattr__` gives.
    AnyMember,
    /// Overriding a method.
    Overriding,
}

/// Where two types differ. A type that is `Unstated` stands for a member or parameter that is not there.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    /// The members and parameters that lead to it.
    pub way: Name,
    /// False for an arm, an element or an argument too, which are no steps of the way.
    pub is_whole: bool,
    pub types: Both<Type>,
}

/// What differs, where something has another type.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Contrast {
    Types(Both<Type>),
    /// The types are large, or are written alike, and differ in this part.
    Within {
        whole: Both<Type>,
        part: Part,
    },
    /// It is another kind of declaration, as when a function became an interface.
    Kinds(Both<Kind>),
    /// It became a call to a provider, or stopped being one.
    CallsProvider(Both<bool>),
    IsAsync(Both<bool>),
    /// A property became a method, or a method a property.
    IsMethod(Both<bool>),
    /// The bases in other packages that only one version has.
    Bases(Both<Vec<Type>>),
    /// A member of this type is gone, and a base in another package may have one in its place.
    MayBeInherited(Type),
    /// One signature, and the overloads that its calls are now spread over.
    Overloads(Both<Type>),
    /// No overload takes the calls of this one any more.
    OverloadLost(Type),
}

/// The `change` field of a finding. Findings of one category at one path follow from one edit.
///
/// The order is that of their names, by which entries at one path are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Category {
    Absorbed,
    Abstract,
    Added,
    Alias,
    Base,
    Bound,
    Component,
    Default,
    Deprecated,
    Docs,
    Floor,
    Generator,
    Generics,
    Loading,
    NowAsync,
    NowOptional,
    NowPlain,
    NowRequired,
    Overload,
    Passing,
    ReadOnly,
    Removed,
    Renamed,
    Replacement,
    Restricted,
    Retyped,
    Route,
    Sdk,
    Secrecy,
    Security,
    Shifted,
    Stability,
    Static,
    Token,
    #[serde(rename = "typescript")]
    TypeScript,
    Undeprecated,
    WireName,
}

impl ChangeKind {
    /// For a whole symbol or a module, which has no type.
    pub(super) fn added(docs: Docs) -> Self {
        Self::Added { required: false, ty: Type::Unstated, docs }
    }

    pub(super) fn member_added(member: &Member, required: bool) -> Self {
        Self::Added { required, ty: Type::clone(&member.ty), docs: member.docs.clone() }
    }

    /// For a whole symbol or a module, which has no type.
    pub(super) fn renamed(to: &str, evidence: Evidence) -> Self {
        Self::Renamed { to: to.into(), evidence, types: Both::from_fn(|_| Type::Unstated) }
    }

    pub(super) fn retyped(retype: Retype, types: Both<&Type>) -> Self {
        Self::Retyped { retype, contrast: Contrast::Types(types.cloned()) }
    }

    pub(super) fn note_refusal(&mut self, refuses: bool) {
        if let Self::ParametersShifted { is_refused, .. } = self {
            *is_refused = refuses;
        }
    }

    pub fn category(&self) -> Category {
        match self {
            Self::Added { .. } | Self::DependencyAdded(_) => Category::Added,
            Self::Removed(_) | Self::DependencyRemoved(_) => Category::Removed,
            Self::Renamed { .. } | Self::PackageRenamed(_) => Category::Renamed,
            Self::Retyped { .. } | Self::FormLost { form: Accepts::DICT, .. } => Category::Retyped,
            Self::FormLost { .. } => Category::NowPlain,
            Self::NowRequired(_) => Category::NowRequired,
            Self::NowOptional(_) => Category::NowOptional,
            Self::Default(_) => Category::Default,
            Self::Deprecated(_) => Category::Deprecated,
            Self::Undeprecated(_) => Category::Undeprecated,
            Self::ParametersShifted { .. } => Category::Shifted,
            Self::PassingLost { .. } => Category::Passing,
            Self::Absorbed { .. } => Category::Absorbed,
            Self::OverloadAdded(_) => Category::Overload,
            Self::BaseRemoved(_) => Category::Base,
            Self::TypeParameters(_) => Category::Generics,
            Self::NowReadOnly(_) => Category::ReadOnly,
            Self::NowAbstract => Category::Abstract,
            Self::Restricted(_) | Self::AbilityLost(_) => Category::Restricted,
            Self::Stability(_) => Category::Stability,
            Self::Binding { .. } => Category::Static,
            Self::TypeScriptRequiredness { .. } => Category::TypeScript,
            Self::WireName(_) => Category::WireName,
            Self::Token { .. } => Category::Token,
            Self::AliasRemoved(_) => Category::Alias,
            Self::Secrecy { .. } => Category::Secrecy,
            Self::Replacement { .. } => Category::Replacement,
            Self::NoLongerSynchronous => Category::NowAsync,
            Self::ResourceKind { .. } => Category::Component,
            Self::InSdks(..) => Category::Sdk,
            Self::Wire(WireChange::Bound { .. }) => Category::Bound,
            Self::Wire(WireChange::Security { .. }) => Category::Security,
            Self::Wire(WireChange::Route(_)) => Category::Route,
            Self::Wire(WireChange::ErrorResponseRemoved) => Category::Removed,
            Self::FloorRaised { .. } | Self::FloorLowered(_) => Category::Floor,
            Self::Packaging(change) => match change {
                Packaging::OfferAdded(_) => Category::Added,
                Packaging::OfferRemoved(_) | Packaging::DeepNameLost => Category::Removed,
                Packaging::RangeNarrowed(_) | Packaging::DependencyUpdated(_) => Category::Floor,
                Packaging::WaysLost { .. }
                | Packaging::AssignmentLost
                | Packaging::NamesLostInOneFormat(_)
                | Packaging::DeepPathsLost(_)
                | Packaging::Fails { .. } => Category::Loading,
            },
            Self::Docs(_) => Category::Docs,
            Self::Generator { .. } => Category::Generator,
        }
    }

    /// The subject's type in each version that has it and states one.
    pub fn types(&self) -> Both<Option<&Type>> {
        let types = match self {
            Self::Added { ty, .. } => Both { old: None, new: Some(ty) },
            Self::Removed(ty) => Both { old: Some(ty), new: None },
            Self::Renamed { types, .. }
            | Self::Retyped {
                contrast: Contrast::Types(types) | Contrast::Within { whole: types, .. },
                ..
            }
            | Self::NowRequired(types)
            | Self::NowOptional(types)
            | Self::NowReadOnly(types)
            | Self::FormLost { types, .. } => types.as_ref().map(Some),
            Self::Retyped { .. }
            | Self::Default(_)
            | Self::Deprecated(_)
            | Self::Undeprecated(_)
            | Self::ParametersShifted { .. }
            | Self::PassingLost { .. }
            | Self::Absorbed { .. }
            | Self::OverloadAdded(_)
            | Self::BaseRemoved(_)
            | Self::TypeParameters(_)
            | Self::NowAbstract
            | Self::Restricted(_)
            | Self::AbilityLost(_)
            | Self::Stability(_)
            | Self::Binding { .. }
            | Self::TypeScriptRequiredness { .. }
            | Self::WireName(_)
            | Self::Token { .. }
            | Self::AliasRemoved(_)
            | Self::Secrecy { .. }
            | Self::Replacement { .. }
            | Self::NoLongerSynchronous
            | Self::ResourceKind { .. }
            | Self::InSdks(..)
            | Self::Wire(_)
            | Self::PackageRenamed(_)
            | Self::DependencyAdded(_)
            | Self::DependencyRemoved(_)
            | Self::FloorRaised { .. }
            | Self::FloorLowered(_)
            | Self::Packaging(_)
            | Self::Docs(_)
            | Self::Generator { .. } => Both::default(),
        };
        types.map(|ty| ty.filter(|ty| **ty != Type::Unstated))
    }

    /// Those types without their names, which is alike for a property's input and output.
    pub fn outlines(&self) -> Both<Option<Type>> {
        self.types().map(|ty| ty.map(outline))
    }

    pub fn changes_outline(&self) -> bool {
        let Both { old, new } = self.outlines();
        old != new
    }

    pub fn part(&self) -> Option<&Part> {
        if let Self::Retyped { contrast: Contrast::Within { part, .. }, .. } = self {
            Some(part)
        } else {
            None
        }
    }

    pub fn is_widening(&self) -> bool {
        self.retype().is_some_and(|retype| retype.relation == Relation::Wider)
    }

    pub fn retype(&self) -> Option<Retype> {
        if let Self::Retyped { retype, .. } = self { Some(*retype) } else { None }
    }

    /// The new name, and why it is taken for the same thing.
    pub fn rename(&self) -> Option<(&Name, Evidence)> {
        if let Self::PackageRenamed(names) = self {
            return Some((&names.new, Evidence::Owner));
        }
        if let Self::Renamed { to, evidence, .. } = self { Some((to, *evidence)) } else { None }
    }
}

impl Change {
    pub fn is(&self, category: Category) -> bool {
        self.kind.category() == category
    }
}

impl Subject {
    /// The package, a module, or the start of a subject within a declaration.
    pub(super) fn new(kind: Kind) -> Self {
        Self {
            symbol: None,
            member: None,
            member_kind: None,
            is_result: false,
            declarations: Both::default(),
            kind,
            role: Role::Principal,
            side: Side::None,
            judged_as: Side::None,
            location: None,
            was_deprecated: None,
            stability: Stability::Stable,
            caveat: None,
            cause: None,
            spell: Type::spell,
            spell_value: Type::spell,
        }
    }

    /// `compute.WidgetArgs.size`, a dependency's name, or `package`.
    pub fn name(&self) -> Name {
        match (&self.symbol, &self.member) {
            (Some(symbol), Some(member)) => join(symbol, member),
            (Some(name), None) | (None, Some(name)) => name.clone(),
            (None, None) => self.kind.noun().into(),
        }
    }

    pub(super) fn has_name_of(&self, other: &Self) -> bool {
        (&self.symbol, &self.member) == (&other.symbol, &other.member)
    }
}
