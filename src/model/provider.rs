//! What a provider's schema or SDK says beside its API: where the plugin comes from, and what each SDK calls things.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::names::Name;
use super::types::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Provider {
    /// The plugin that Pulumi downloads. For a parameterized package, this is its base provider.
    pub plugin: Option<String>,
    /// `None` for Pulumi's own server.
    pub server: Option<String>,
    /// Only a schema has these, and then for every SDK.
    #[serde(skip_serializing_if = "is_default")]
    pub sdks: BTreeMap<Sdk, SdkNames>,
}

/// An SDK that Pulumi generates from a schema. Each is stored under its key in the schema's `language`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Sdk {
    Python,
    NodeJs,
    Go,
    CSharp,
    Java,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SdkNames {
    /// Whether the schema has a section for it.
    pub is_declared: bool,
    /// What programs import. `None` where the build decides that.
    pub package: Option<Name>,
    /// For each module of the schema.
    #[serde(skip_serializing_if = "is_default")]
    pub modules: BTreeMap<Name, Name>,
    /// The symbols and members that are not simply called by their name with a capital.
    #[serde(skip_serializing_if = "is_default")]
    pub renamed: BTreeMap<Name, Name>,
}

impl Sdk {
    pub const ALL: [Self; 5] = [Self::Python, Self::NodeJs, Self::Go, Self::CSharp, Self::Java];
}

impl fmt::Display for Sdk {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Python => "Python",
            Self::NodeJs => "TypeScript",
            Self::Go => "Go",
            Self::CSharp => ".NET",
            Self::Java => "Java",
        })
    }
}
