//! What the rest of sdkdrift needs to know of TypeScript, as tsc and Node judge it.

use crate::model::{
    CALL, CallRules, ClassRules, Language, LanguageRules, ModuleRules, PulumiRules, Requiredness, Type,
    TypeRules, VersionScheme,
};

pub(crate) const RULES: LanguageRules = LanguageRules {
    language: Language::TypeScript,
    runtime: "node",
    versions: VersionScheme::SemVer,
    spell: super::notation::spell,
    spell_value: Type::spell,
    is_wire: false,
    modules: ModuleRules {
        separator: '/',
        entry: "index",
        submodules_are_attributes: false,
        has_export_statements: true,
        are_named_after_packages: true,
        has_ambient_declarations: true,
    },
    types: TypeRules {
        is_structural: true,
        values_are_named_apart: true,
        optional_is_undefined: true,
        enums_are_unions: true,
        tuples_are_lists: true,
        booleans_are_integers: false,
        keys_are_members: true,
        generics_may_be_bare: false,
    },
    classes: ClassRules {
        constructor: "constructor",
        call: CALL,
        implicit_methods: &[],
        are_callable: false,
        instances_have_static_members: false,
        promise_protected_members: true,
        method_parameters_are_bivariant: true,
    },
    calls: CallRules {
        have_keywords: false,
        have_type_arguments: true,
        ignore_extra_arguments: true,
        ignore_void_results: true,
        split_unions: false,
    },
    pulumi: PulumiRules {
        is_schema: false,
        has_dict_twins: false,
        checks_lifted_members: true,
        has_integers: false,
        early_generators_were_vague: false,
        deprecates_every_input: true,
        config_is_text: false,
        requiredness: Requiredness::Overridable,
        package: "@pulumi/pulumi",
    },
};
