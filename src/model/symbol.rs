//! One declared name and its members.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::docs::Docs;
use super::names::Name;
use super::signature::Variable;
use super::types::Type;

/// The members that stand for TypeScript's call, construct and index signatures.
pub(crate) const CALL: &str = "()";
pub(crate) const CONSTRUCT: &str = "new()";
pub(crate) const STRING_INDEX: &str = "[string]";

/// What a symbol belongs to. `WidgetArgs` and `WidgetState` are of the kind `Resource`, like `Widget`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Resource,
    Function,
    Method,
    Type,
    Enum,
    Config,
    Class,
    /// A type that values have by their members: an interface, a TypedDict or a Protocol.
    Interface,
    /// A function or method that is ordinary code, not a call to a provider.
    Callable,
    Alias,
    Constant,
    Module,
    Package,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::Function | Self::Callable => "function",
            Self::Method => "method",
            Self::Type => "type",
            Self::Enum => "enum",
            Self::Config => "config",
            Self::Class => "class",
            Self::Interface => "interface",
            Self::Alias => "type alias",
            Self::Constant => "constant",
            Self::Module => "module",
            Self::Package => "package",
        }
    }

    /// True for what the generator writes from a schema.
    pub fn is_pulumi(self) -> bool {
        matches!(self, Self::Resource | Self::Function | Self::Method | Self::Type | Self::Config)
    }

    /// True for what any library may declare. An enum is the same in generated code, and is neither.
    pub fn is_ordinary(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::Callable | Self::Alias | Self::Constant)
    }

    /// True for what programs use directly, false for the types that they reach through those.
    pub fn is_entry_point(self) -> bool {
        !matches!(self, Self::Type | Self::Enum | Self::Interface | Self::Alias)
    }
}

/// Which way a symbol's members flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    /// Programs pass them.
    Input,
    /// Programs read them.
    Output,
    /// Programs pass them to look up a resource that exists.
    State,
    Enum,
    Both,
    /// Modules and the package have no members.
    None,
}

impl Side {
    pub fn word(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::State => "state",
            Self::Enum => "enum",
            Self::Both => "both",
            Self::None => "none",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Location {
    pub file: Arc<str>,
    pub line: u32,
}

/// Marks a symbol as a second way to write another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Twin {
    pub form: TwinForm,
    pub of: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TwinForm {
    /// `WidgetSpecArgsDict`.
    Dict,
    /// The keyword parameters of a resource that also has an Args class.
    Constructor,
    /// `get_widget_output` and its argument types, which take Outputs.
    Lifted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symbol {
    /// What a user types after the package's name.
    pub name: Name,
    /// Further paths under which the same declaration is exported.
    pub other_names: Vec<Name>,
    /// Paths that reach it without being API, as where a module imports it for its own use. Their loss is no change.
    pub incidental_names: Box<[Name]>,
    /// True where no program can write `name`: an inline or unexported type, or the inputs of a
    /// resource that has no Args class. Only its members are API.
    pub anonymous: bool,
    /// For a resource or function that no generator wrote, which each language has in its own way.
    pub hand_written: bool,
    pub kind: Kind,
    pub side: Side,
    /// The resource or function whose inputs, state or result this is.
    pub owner: Option<Name>,
    pub twin: Option<Twin>,
    pub token: Option<Name>,
    /// Earlier tokens of a resource, sorted.
    pub aliases: Vec<Name>,
    /// The wire paths of the inputs whose change replaces the resource, sorted; `None` if not stated.
    pub replace_on_changes: Option<Vec<Name>>,
    pub deprecated: Option<Box<str>>,
    pub docs: Docs,
    pub location: Location,
    /// The parameters that calls may pass by position, in order.
    pub positional: Vec<Name>,
    /// What a provider's function returns or an alias stands for, or the type of a constant or ordinary function.
    pub value: Option<Type>,
    pub bases: Box<[Type]>,
    pub type_parameters: Box<[Variable]>,
    /// A class that is constructed from its fields: a dataclass, an attrs or pydantic class, or a NamedTuple.
    pub is_record: bool,
    /// A TypeScript class that only its subclasses can construct.
    pub is_abstract: bool,
    /// A resource that only groups others, and so inherits no `id`.
    pub is_component: bool,
    /// A private interface that is used in so many places that its changes are told once, under its private name.
    pub is_shared: bool,
    /// Whether the code that applies defaults was read, so that a member without one has none.
    pub states_defaults: bool,
    /// A function whose result can also be read without awaiting it.
    pub synchronous: bool,
    /// Sorted by name once the surface is complete.
    pub members: Vec<Member>,
}

impl Symbol {
    pub fn new(name: impl Into<Name>, kind: Kind, side: Side, location: Location) -> Self {
        Self {
            name: name.into(),
            other_names: Vec::new(),
            anonymous: false,
            hand_written: false,
            kind,
            side,
            owner: None,
            twin: None,
            token: None,
            aliases: Vec::new(),
            replace_on_changes: None,
            deprecated: None,
            docs: Docs::default(),
            location,
            positional: Vec::new(),
            value: None,
            bases: Box::default(),
            type_parameters: Box::default(),
            is_record: false,
            is_abstract: false,
            is_component: false,
            is_shared: false,
            incidental_names: Box::default(),
            states_defaults: false,
            synchronous: false,
            members: Vec::new(),
        }
    }

    /// Needs the members in order, as `sort_members` leaves them.
    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members
            .binary_search_by(|member| member.name.as_str().cmp(name))
            .ok()
            .map(|at| &self.members[at])
    }

    /// Of two members with one name, the later is the one that programs get, unless both are overloads.
    pub fn sort_members(&mut self) {
        if !self.members.is_sorted_by(|a, b| a.name < b.name) {
            self.members.sort_by(|a, b| a.name.cmp(&b.name));
            self.members.dedup_by(|later, earlier| {
                let is_repeated = later.name == earlier.name;
                if is_repeated && !earlier.add_overloads(later) {
                    std::mem::swap(later, earlier);
                }
                is_repeated
            });
        }
        self.members.shrink_to_fit();
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        std::iter::once(&self.name).chain(&self.other_names)
    }

    /// Whether a Pulumi generator wrote it.
    pub fn is_generated(&self) -> bool {
        self.kind.is_pulumi() && !self.hand_written
    }

    /// True for ordinary code that programs cannot name.
    pub fn is_private(&self) -> bool {
        self.anonymous && self.kind.is_ordinary()
    }

    /// True for a resource or function itself, false for its inputs, state, result and twins.
    pub fn is_principal(&self) -> bool {
        self.owner.is_none() && self.twin.is_none()
    }

    pub fn types(&self) -> impl Iterator<Item = &Type> {
        let bounds = self.type_parameters.iter().flat_map(Variable::types);
        self.members.iter().map(|member| &member.ty).chain(&self.value).chain(&self.bases).chain(bounds)
    }

    pub fn types_mut(&mut self) -> impl Iterator<Item = &mut Type> {
        let bounds = self.type_parameters.iter_mut().flat_map(Variable::types_mut);
        self.members
            .iter_mut()
            .map(|member| &mut member.ty)
            .chain(&mut self.value)
            .chain(&mut self.bases)
            .chain(bounds)
    }

    /// True for a TypeScript `enum`, for which no literal can stand in, and for a Python one that mixes in no `str` or
    /// `int`, which cannot stand in for a literal either.
    pub fn is_apart_from_values(&self) -> bool {
        self.kind == Kind::Enum
            && self.members.first().is_some_and(|value| value.traits.contains(Traits::STATIC))
    }

    /// False for what only stands for a type or has one.
    pub fn has_members(&self) -> bool {
        !matches!(self.kind, Kind::Alias | Kind::Constant | Kind::Callable | Kind::Enum)
    }

    /// True for a private alias, interface or value, which is compared wherever it is used and not by itself.
    pub fn is_transparent(&self) -> bool {
        self.is_private() && self.kind != Kind::Class && self.owner.is_none() && !self.is_shared
    }

    /// For ordinary symbols: whether they differ in nothing but their names, docs, place and use.
    pub fn declares_the_same(&self, other: &Self) -> bool {
        (self.kind, self.is_record, &self.value, &self.bases, &self.type_parameters)
            == (other.kind, other.is_record, &other.value, &other.bases, &other.type_parameters)
            && (&self.positional, self.is_abstract) == (&other.positional, other.is_abstract)
            && self.members.len() == other.members.len()
            && self.members.iter().zip(&other.members).all(|(own, other)| own.declares_the_same(other))
    }
}

bitflags::bitflags! {
    /// The ways in which an input may be given, beyond what its type says.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub(crate) struct Accepts: u8 {
        /// Another resource's Output in place of the value.
        const OUTPUT = 1;
        /// Outputs as the elements of a list or map.
        const OUTPUT_ELEMENTS = 2;
        /// A dict in place of an Args class.
        const DICT = 4;
    }
}

bitflags::bitflags! {
    /// What sort of member of ordinary code this is.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
    pub(crate) struct Traits: u8 {
        const METHOD = 1;
        /// Also marks the values of an enum that stands apart from them: see [`Symbol::is_apart_from_values`].
        const STATIC = 2;
        const READ_ONLY = 4;
        const ABSTRACT = 8;
        /// It is marked as overriding, so a base has it too.
        const OVERRIDE = 16;
        /// In a record, its constructor takes it.
        const FIELD = 32;
    }
}

/// A property, a method, a parameter or an enum value. In `wire_name`, `required` and `secret`,
/// `None` means that the source does not say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub name: Name,
    pub wire_name: Option<Name>,
    /// Without the absence that `required` allows, though Python's `None` is a value in ordinary code. An enum value has its literal here.
    pub ty: Type,
    pub required: Option<bool>,
    /// Where a schema gives TypeScript a list of required names of its own.
    pub required_in_typescript: Option<bool>,
    pub accepts: Accepts,
    pub traits: Traits,
    pub secret: Option<bool>,
    pub default: Option<Box<str>>,
    pub deprecated: Option<Box<str>>,
    pub docs: Docs,
    /// In the file of its symbol.
    pub line: u32,
}

impl Member {
    fn add_overloads(&mut self, later: &Self) -> bool {
        let are_overloads =
            (self.traits & later.traits).contains(Traits::METHOD) && self.ty.add_overloads(&later.ty);
        self.deprecated.take_if(|_| are_overloads && later.deprecated.is_none());
        are_overloads
    }

    /// Whether they differ in nothing but their docs and place.
    pub fn declares_the_same(&self, other: &Self) -> bool {
        let Self {
            name,
            wire_name,
            ty,
            required,
            required_in_typescript,
            accepts,
            traits,
            secret,
            default,
            deprecated,
            docs: _,
            line: _,
        } = self;
        (traits, required, required_in_typescript, accepts, secret)
            == (&other.traits, &other.required, &other.required_in_typescript, &other.accepts, &other.secret)
            && (name, wire_name, ty, default, deprecated)
                == (&other.name, &other.wire_name, &other.ty, &other.default, &other.deprecated)
    }

    pub fn new(name: impl Into<Name>, ty: Type, line: u32) -> Self {
        Self {
            name: name.into(),
            wire_name: None,
            ty,
            required: None,
            required_in_typescript: None,
            accepts: Accepts::empty(),
            traits: Traits::empty(),
            secret: None,
            default: None,
            deprecated: None,
            docs: Docs::default(),
            line,
        }
    }
}
