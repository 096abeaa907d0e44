//! What the rest of sdkdrift needs to know of Python, as pyright and the interpreter judge it.

use crate::model::{
    CallRules, ClassRules, Language, LanguageRules, ModuleRules, PulumiRules, Requiredness, TypeRules,
    VersionScheme,
};

pub(crate) const RULES: LanguageRules = LanguageRules {
    language: Language::Python,
    runtime: "python",
    versions: VersionScheme::Pep440,
    spell: super::notation::spell,
    spell_value: super::notation::spell_value,
    is_wire: false,
    modules: ModuleRules {
        separator: '.',
        entry: "__init__",
        submodules_are_attributes: true,
        has_export_statements: false,
        are_named_after_packages: false,
        has_ambient_declarations: false,
    },
    types: TypeRules {
        is_structural: false,
        values_are_named_apart: false,
        optional_is_undefined: false,
        enums_are_unions: false,
        tuples_are_lists: false,
        booleans_are_integers: true,
        keys_are_members: false,
        generics_may_be_bare: true,
    },
    classes: ClassRules {
        constructor: "__init__",
        call: "__call__",
        implicit_methods: &["__exit__", "__aexit__"],
        are_callable: true,
        instances_have_static_members: true,
        promise_protected_members: false,
        method_parameters_are_bivariant: false,
    },
    calls: CallRules {
        have_keywords: true,
        have_type_arguments: false,
        ignore_extra_arguments: false,
        ignore_void_results: false,
        split_unions: true,
    },
    pulumi: PulumiRules {
        is_schema: false,
        has_dict_twins: true,
        checks_lifted_members: false,
        has_integers: true,
        early_generators_were_vague: true,
        deprecates_every_input: false,
        config_is_text: true,
        requiredness: Requiredness::UnlessDefaulted,
        package: "pulumi",
    },
};
