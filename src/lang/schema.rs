//! Takes the text of a provider's `schema.json`, and gives its surface.
//!
//! No program is written against a schema, so it has rules and no frontend.

use super::python;
use crate::error::Problem;
use crate::model::{
    Language, LanguageRules, PulumiRules, Requiredness, Surface, Type, TypeRules, VersionScheme,
};

/// Its types are told apart by name, as in the strictest of its SDKs.
pub(crate) const RULES: LanguageRules = LanguageRules {
    language: Language::Schema,
    runtime: "pulumi",
    versions: VersionScheme::SemVer,
    spell: Type::spell,
    types: TypeRules { booleans_are_integers: false, ..python::RULES.types },
    pulumi: PulumiRules {
        is_schema: true,
        has_dict_twins: false,
        checks_lifted_members: false,
        has_integers: true,
        early_generators_were_vague: false,
        deprecates_every_input: true,
        config_is_text: false,
        requiredness: Requiredness::AsListed,
        package: "",
    },
    ..python::RULES
};

pub(crate) fn read(file: &str, text: &str) -> Result<Surface, Problem> {
    crate::pulumi::schema::read(file, text, &RULES)
}
