//! Takes a provider's schema or an OpenAPI document as JSON, and gives its surface.
//!
//! No program is written against either, so they have rules and no frontend.

use super::python;
use crate::error::Problem;
use crate::model::{
    Language, LanguageRules, PulumiRules, Requiredness, Surface, Type, TypeRules, VersionScheme,
};

/// Its types are told apart by name, as in the strictest of its SDKs.
pub(super) const RULES: LanguageRules = LanguageRules {
    language: Language::Schema,
    runtime: "pulumi",
    versions: VersionScheme::SemVer,
    spell: Type::spell,
    spell_value: Type::spell,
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

pub(super) const OPENAPI_RULES: LanguageRules = LanguageRules {
    language: Language::OpenApi,
    is_wire: true,
    pulumi: PulumiRules { is_schema: false, ..RULES.pulumi },
    ..RULES
};

/// `None` for JSON that is no OpenAPI document. `beside` gives the other files of its folder.
pub(crate) fn read_openapi(
    file: &str,
    text: &str,
    beside: &dyn Fn(&str) -> Result<Option<String>, Problem>,
) -> Result<Option<Surface>, Problem> {
    crate::openapi::read(file, text, beside, &OPENAPI_RULES)
}

pub(crate) fn read(file: &str, text: &str) -> Result<Surface, Problem> {
    crate::pulumi::schema::read(file, text, &RULES)
}

/// Those of a document that has this name, and has not been read.
pub(crate) fn likely_rules(path: &str) -> &'static LanguageRules {
    if path.rsplit('/').next().is_some_and(|name| name.starts_with("schema.")) {
        &RULES
    } else {
        &OPENAPI_RULES
    }
}
