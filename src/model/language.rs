//! The languages, and the ways in which they differ.
//!
//! Code outside `lang` never asks which language it has. It asks the [`LanguageRules`] of a surface, which each
//! language fills in.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::notation::Speller;
use super::version::VersionScheme;

/// The language an SDK is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// Wheels, sdists and `.py` files.
    Python,
    /// npm packages, `.d.ts` and `.ts` files.
    TypeScript,
    /// A provider's `schema.json`, from which its SDKs are generated.
    Schema,
    /// An OpenAPI document, which describes the requests that an SDK sends.
    OpenApi,
}

pub(crate) struct LanguageRules {
    pub language: Language,
    /// What a package's lowest supported version is a version of.
    pub runtime: &'static str,
    pub versions: VersionScheme,
    /// Writes a type as the language does, for people.
    pub spell: Speller,
    /// The same for the value that a literal type has.
    pub spell_value: Speller,
    /// Whether its symbols are HTTP operations, and not code.
    pub is_wire: bool,
    pub modules: ModuleRules,
    pub types: TypeRules,
    pub classes: ClassRules,
    pub calls: CallRules,
    pub pulumi: PulumiRules,
}

pub(crate) struct ModuleRules {
    /// What stands between the steps of an import's path.
    pub separator: char,
    /// The module that stands for its folder.
    pub entry: &'static str,
    /// Whether `import a` lets a program write `a.b` for the module `b` below it.
    pub submodules_are_attributes: bool,
    /// Whether a module gives only what it puts on its exports, which may include a default and all of another
    /// package's. Otherwise it gives its top-level names.
    pub has_export_statements: bool,
    /// Whether a package is imported by the name under which it is installed.
    pub are_named_after_packages: bool,
    /// Whether a file can add to another module, or to the global names that need no import.
    pub has_ambient_declarations: bool,
}

pub(crate) struct TypeRules {
    /// Whether any value with the right members is of a type. Otherwise it must inherit from it.
    pub is_structural: bool,
    /// Whether a type and a value may share a name, so that a type cannot be used as a value.
    pub values_are_named_apart: bool,
    /// Whether what is optional holds `undefined` when it is left out. Otherwise it holds its default.
    pub optional_is_undefined: bool,
    /// Whether an enum is the union of its members, each of which is a type.
    pub enums_are_unions: bool,
    pub tuples_are_lists: bool,
    pub booleans_are_integers: bool,
    /// Whether the keys of a map are read as its members, as in `map.key`.
    pub keys_are_members: bool,
    /// Whether a generic type may be written without its arguments.
    pub generics_may_be_bare: bool,
}

pub(crate) struct ClassRules {
    pub constructor: &'static str,
    /// The member that makes a value callable.
    pub call: &'static str,
    /// The methods that only the language calls, and always with the same arguments.
    pub implicit_methods: &'static [&'static str],
    /// Whether a class is constructed by a plain call, so that it can stand in for a function.
    pub are_callable: bool,
    pub instances_have_static_members: bool,
    /// Whether subclasses may count on a protected member. Otherwise it only matters to them if they must implement it.
    pub promise_protected_members: bool,
    /// Whether a method may take less than the one that it implements.
    pub method_parameters_are_bivariant: bool,
}

pub(crate) struct CallRules {
    pub have_keywords: bool,
    pub have_type_arguments: bool,
    /// Whether a function ignores the arguments that it does not name.
    pub ignore_extra_arguments: bool,
    /// Whether a function that returns something may stand for one that returns `void`.
    pub ignore_void_results: bool,
    /// Whether an argument of a union type may go to a different overload for each arm.
    pub split_unions: bool,
}

/// How Pulumi writes a provider's API in the language.
pub(crate) struct PulumiRules {
    /// True for the schema, which the SDKs are generated from, and which could always say everything.
    pub is_schema: bool,
    /// Whether an input type is a class with a twin for dicts.
    pub has_dict_twins: bool,
    /// Whether a type checker sees into `output.member`.
    pub checks_lifted_members: bool,
    /// Whether integers have a type apart from other numbers.
    pub has_integers: bool,
    /// Whether early generators left out integers, constants and the deprecations of outputs.
    pub early_generators_were_vague: bool,
    /// Whether the arguments of functions, state and config can be marked as deprecated.
    pub deprecates_every_input: bool,
    /// Whether config that is a list or an object is given as a string.
    pub config_is_text: bool,
    pub requiredness: Requiredness,
    /// Pulumi's own package, which every program that uses a provider has.
    pub package: &'static str,
}

/// How a source follows the schema's list of required properties.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Requiredness {
    AsListed,
    /// A required input may be left out where it has a default.
    UnlessDefaulted,
    /// The schema may give this language a list of its own.
    Overridable,
}

impl fmt::Display for Language {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Python => "Python",
            Self::TypeScript => "TypeScript",
            Self::Schema => "schema",
            Self::OpenApi => "OpenAPI",
        })
    }
}
