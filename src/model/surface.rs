//! The whole public API of one version of one SDK.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::language::LanguageRules;
use super::names::{Name, display_name};
use super::package::Package;
use super::symbol::{Location, Member, Symbol};

#[derive(Clone)]
pub(crate) struct Surface {
    pub rules: &'static LanguageRules,
    pub package: Package,
    /// The folder of the API within its source, empty or ending in `/`. Every location starts with it.
    pub root: String,
    pub spellings: BTreeSet<Spelling>,
    pub gaps: Vec<Gap>,
    pub flaws: Vec<Flaw>,
    /// True for a lone file, which is only a part of its SDK.
    pub is_partial: bool,
    /// Sorted by name, each name once.
    pub symbols: Vec<Symbol>,
}

impl Surface {
    pub fn new(rules: &'static LanguageRules, package: Package, root: String) -> Self {
        let (spellings, gaps, flaws, symbols) = Default::default();
        Self { rules, package, root, spellings, gaps, flaws, is_partial: false, symbols }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.symbols.binary_search_by(|symbol| symbol.name.as_str().cmp(name)).ok()
    }

    pub fn get(&self, name: &str) -> Option<&Symbol> {
        self.position(name).map(|position| &self.symbols[position])
    }

    /// Whether it is a Pulumi provider's, and not an ordinary library.
    pub fn is_generated(&self) -> bool {
        self.symbols.iter().any(Symbol::is_generated)
    }

    pub fn constructor_name(&self) -> &'static str {
        self.rules.classes.constructor
    }

    pub fn members(&self) -> impl Iterator<Item = (&Symbol, &Member)> {
        self.symbols.iter().flat_map(|symbol| symbol.members.iter().map(move |member| (symbol, member)))
    }

    /// A file's path in a form that is the same for a wheel, an sdist and a checkout.
    pub fn within_root<'a>(&self, file: &'a str) -> &'a str {
        file.strip_prefix(&self.root).unwrap_or(file)
    }
}

/// A file of the API that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Gap {
    pub file: String,
    pub reason: String,
    /// A hash of the file, to tell whether both versions hold the same one. Empty if its bytes were not seen.
    pub digest: String,
}

/// Something wrong with a package by itself, which was seen while reading it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Flaw {
    pub kind: FlawKind,
    pub name: Name,
    pub cause: String,
    pub place: Option<(String, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FlawKind {
    Unresolved,
    Shadowed,
    DeadModule,
    PluginVersion,
    Untyped,
}

impl Flaw {
    pub fn new(kind: FlawKind, name: &str, cause: String, at: Option<&Location>) -> Self {
        Self {
            kind,
            name: display_name(name).into(),
            cause,
            place: at.map(|at| (at.file.to_string(), at.line)),
        }
    }
}

/// A habit of one generator era. It changes the text of an SDK and leaves its API alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Spelling {
    UnannotatedInputs,
    ArgsClasses,
    QualifiedBuiltins,
    OptionalInsideInput,
    DictTwins,
    OutputTwins,
    OutputTypesAsInputs,
    ReadonlyInputs,
}

impl Spelling {
    pub fn describe(self) -> &'static str {
        match self {
            Self::UnannotatedInputs => "inputs without annotations",
            Self::ArgsClasses => "Args classes",
            Self::QualifiedBuiltins => "qualified builtins",
            Self::OptionalInsideInput => "optionality inside Input",
            Self::DictTwins => "dict forms of input types",
            Self::OutputTwins => "output forms of functions",
            Self::OutputTypesAsInputs => "output types accepted as inputs",
            Self::ReadonlyInputs => "readonly inputs",
        }
    }
}
