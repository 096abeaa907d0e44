//! What a package says of itself: its name, version and requirements.

use super::language::Language;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The lowest version that a requirement allows, as its release numbers. Empty allows any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Floor(pub Vec<u64>);

impl From<Floor> for String {
    fn from(floor: Floor) -> Self {
        floor.0.iter().map(u64::to_string).collect::<Vec<_>>().join(".")
    }
}

impl TryFrom<String> for Floor {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.split_terminator('.').map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

impl Floor {
    /// Orders floors, with `3.9` equal to `3.9.0`.
    pub fn rank(&self) -> &[u64] {
        let significant = self.0.iter().rposition(|&number| number != 0).map_or(0, |last| last + 1);
        &self.0[..significant]
    }
}

impl fmt::Display for Floor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return out.write_str("any version");
        }
        out.write_str(&String::from(self.clone()))
    }
}

/// In each optional field, `None` means that the source does not say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Package {
    pub language: Language,
    pub name: Option<String>,
    pub version: Option<String>,
    /// What programs write in their import statements.
    pub import_name: Option<String>,
    pub runtime: Option<Floor>,
    pub dependencies: Option<BTreeMap<String, Floor>>,
    /// The file that states the above.
    pub manifest: Option<String>,
}

/// The package that one of `@types` declares: `@a/b` of `@types/a__b`.
pub(crate) fn declared_package(name: &str) -> Option<String> {
    let declared = name.strip_prefix("@types/")?;
    Some(if declared.contains("__") {
        format!("@{}", declared.replace("__", "/"))
    } else {
        declared.to_owned()
    })
}

impl Package {
    /// What programs import it by.
    pub fn imported_as(&self) -> Option<String> {
        let name = self.import_name.as_deref()?;
        declared_package(name).or_else(|| Some(name.to_owned()))
    }

    pub fn unnamed(language: Language) -> Self {
        Self {
            language,
            name: None,
            version: None,
            import_name: None,
            runtime: None,
            dependencies: None,
            manifest: None,
        }
    }
}
