//! The two words by which reports and snapshots sort a symbol: its kind and its side.

use serde::{Deserialize, Serialize};

/// What a symbol belongs to. `WidgetArgs` and `WidgetState` are of the kind `Resource`, like `Widget`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Resource,
    /// A function that calls a provider.
    #[serde(rename = "function")]
    Invoke,
    /// A method of a resource that calls its provider.
    Method,
    Type,
    Enum,
    Config,
    Class,
    /// A type that values have by their members: an interface, a TypedDict or a Protocol.
    Interface,
    /// A function or method that is ordinary code, not a call to a provider.
    #[serde(rename = "callable")]
    Function,
    Alias,
    Constant,
    /// A verb and a path of an HTTP API.
    Operation,
    Module,
    Package,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::Invoke | Self::Function => "function",
            Self::Method => "method",
            Self::Type => "type",
            Self::Enum => "enum",
            Self::Config => "config",
            Self::Class => "class",
            Self::Interface => "interface",
            Self::Alias => "type alias",
            Self::Constant => "constant",
            Self::Operation => "operation",
            Self::Module => "module",
            Self::Package => "package",
        }
    }

    /// True for what the generator writes from a schema.
    pub fn is_pulumi(self) -> bool {
        matches!(self, Self::Resource | Self::Invoke | Self::Method | Self::Type | Self::Config)
    }

    /// True for what any library may declare. An enum is the same in generated code, and is neither.
    pub fn is_ordinary(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::Function | Self::Alias | Self::Constant)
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
