//! The rules of `audit`. An error is declared as `Breaking`, and a warning as `Risky`.

use super::rule::{Command, Rule, Severity};

rules! {
    Audit;

    SYMBOL_MISSING = "symbol-missing", Breaking {
        summary: "A resource, function or operation is in one source and not in another.",
        explanation: "The sources were generated from different schemas.",
        remedy: "Generate every SDK again from one schema.",
    }
    PROPERTY_MISSING = "property-missing", Breaking {
        summary: "A property is in one source and not in another.",
        explanation: "Properties are paired by their wire names, along the path that reaches them.",
        remedy: "Generate every SDK again from one schema.",
    }
    ENUM_VALUE_MISSING = "enum-value-missing", Breaking {
        summary: "An enum has a value in one source and not in another.",
        explanation: "Values are compared, as each language names the members in its own way.",
        remedy: "Generate every SDK again from one schema.",
    }
    ENUM_VALUE_UNLISTED = "enum-value-unlisted", Risky {
        summary: "One source does not list a value or a variant that another does, but takes any.",
        explanation: "The value can be sent and read, and editors and type checkers do not know of it.",
        remedy: "Generate every SDK again from one schema.",
    }
    FLOOR_TOO_LOW = "floor-too-low", Breaking {
        summary: "The package uses something that the lowest allowed version of a dependency lacks.",
        explanation: "An installer may pick that version, or keep it where it is installed. Only `--floors` checks this.",
        remedy: "Raise the lower bound to the version that the finding names.",
    }
    TYPE_DIFFERS = "type-differs", Breaking {
        summary: "A property has different types.",
        explanation: "What one language cannot say, such as an integer in TypeScript, does not count.",
        remedy: "Generate every SDK again. If it persists, report it to the generator's makers or accept \
            it.",
    }
    TOKEN_DIFFERS = "token-differs", Breaking {
        summary: "One resource or function has different tokens.",
        explanation: "The provider would take them for different things.",
        remedy: "Generate every SDK again from one schema.",
    }
    WIRE_NAME_DIFFERS = "wire-name-differs", Breaking {
        summary: "One property has different wire names.",
        explanation: "The provider or server understands at most one of them.",
        remedy: "Generate every SDK again from one schema.",
    }
    REQUIREDNESS_DIFFERS = "requiredness-differs", Breaking {
        summary: "A property is required in one source and optional in another.",
        explanation: "For a provider's nested types this is checked only against a schema, which can give TypeScript a \
            list of its own.",
        remedy: "Generate every SDK again from one schema.",
    }
    PLUGIN_DIFFERS = "plugin-differs", Breaking {
        summary: "The sources name different plugins, or different servers to download the plugin from.",
        explanation: "Programs in one language would get another provider, or none.",
        remedy: "Set `pluginDownloadURL` in the schema, and generate every SDK again.",
    }
    COMPONENT_INPUT_MISSING = "component-input-missing", Breaking {
        summary: "A hand-written resource takes an input in one SDK and not in another.",
        explanation: "Inputs are paired by name, whatever their letter case and underscores.",
        remedy: "Add the input, or accept the difference.",
    }
    COMPONENT_DIFFERS = "component-differs", Risky {
        summary: "A hand-written resource has an output or a method, or needs an input, in one SDK and not in another.",
        explanation: "A program cannot be ported line by line.",
        remedy: "Bring the SDKs into line, or accept the difference.",
    }
    VERSION_DIFFERS = "version-differs", Risky {
        summary: "The sources state different versions.",
        explanation: "They are probably not of one release, which would explain any errors.",
        remedy: "Audit the sources of one release.",
    }
    DEPRECATION_DIFFERS = "deprecation-differs", Risky {
        summary: "Something is deprecated in one source and not in another.",
        explanation: "Some users get no warning before it is removed.",
        remedy: "Generate every SDK again from one schema.",
    }
    SECRECY_DIFFERS = "secrecy-differs", Risky {
        summary: "A property is secret in one source and not in another.",
        explanation: "Programs in one language would store it as plain text.",
        remedy: "Generate every SDK again from one schema.",
    }
    DEFAULT_DIFFERS = "default-differs", Risky {
        summary: "An input has different defaults.",
        explanation: "The same program would send different values in each language.",
        remedy: "Generate every SDK again from one schema.",
    }
    BY_DESIGN = "by-design", Note {
        summary: "The languages differ in a way that the generator intends.",
        explanation: "One note counts all the differences of one kind. `--by-design` lists each of them.",
        remedy: "Nothing to do.",
    }
    TYPE_UNRESOLVED = "type-unresolved", Breaking {
        summary: "Generated code names a type that nothing declares or exports.",
        explanation: "Type checkers reject the package, and Python can fail when it resolves the \
            annotation. With several sources this is a warning.",
        remedy: "Check that the type's module is generated, has its `__init__.py` or index, and is \
            packaged.",
    }
    DOES_NOT_COMPILE = "does-not-compile", Breaking {
        summary: "A file of the package has a syntax error.",
        explanation: "Importing it fails. With several sources it is a gap.",
        remedy: "Correct the file.",
    }
    IMPORT_DANGLING = "import-dangling", Breaking {
        summary: "The package imports a module or name of its own that is not there.",
        explanation: "The import is unconditional, so loading or compiling that file fails.",
        remedy: "Ship what is missing, or correct the import.",
    }
    FILE_MISSING = "file-missing", Breaking {
        summary: "The manifest names an entry point, a command or an install script that is not there.",
        explanation: "Importing, running or installing it fails.",
        remedy: "Ship the file, or correct the manifest.",
    }
    FORMAT_WRONG = "format-wrong", Breaking {
        summary: "A file is loaded as an ES module and written as CommonJS, or the other way round.",
        explanation: "Node fails on its first `import`, `export` or `require`.",
        remedy: "Correct `type` in package.json, or the file's ending.",
    }
    DEPENDENCY_UNDECLARED = "dependency-undeclared", Breaking {
        summary: "The package imports another that it does not depend on, and that no dependency brings.",
        explanation: "It fails to load after a clean install. In a module that only some programs import, this is a warning.",
        remedy: "Declare the dependency, or guard the import.",
    }
    NOT_CHECKED = "not-checked", Note {
        summary: "It could not be told whether some part of the package loads, or whether it has an operation.",
        explanation: "A checkout has no build output, and compiled code is not read.",
        remedy: "Audit the built package.",
    }
    NAME_SHADOWED = "name-shadowed", Breaking {
        summary: "Two declarations are exported under one name.",
        explanation: "Programs can reach only one of them. With several sources this is a warning.",
        remedy: "Rename one in the schema, or upgrade the generator.",
    }
    MODULE_UNUSED = "module-unused", Risky {
        summary: "A generated file is shipped, and nothing imports it.",
        explanation: "It is left from an earlier build, or its import is missing.",
        remedy: "Delete the SDK's folder before generating it.",
    }
    FORMS_DISAGREE = "forms-disagree", Risky {
        summary: "An Args class disagrees with its dict twin or with its resource's constructor.",
        explanation: "One way of writing an input accepts what another does not.",
        remedy: "Generate the SDK again, and do not edit it.",
    }
    PLUGIN_VERSION_DIFFERS = "plugin-version-differs", Risky {
        summary: "The package's version is not that of the provider it asks for.",
        explanation: "Users get another provider than the one that the SDK was made for.",
        remedy: "Set both versions in the release build.",
    }
    PLUGIN_PLACEHOLDER = "plugin-placeholder", Breaking {
        summary: "A released SDK has a placeholder in its provider's version or server.",
        explanation: "Pulumi cannot download a version that is a placeholder. It fills `${VERSION}` in a server's \
            address, but some of its releases did not, and their users get no provider.",
        remedy: "Fill it in the release build, or name the server as `github://`.",
    }
    PY_TYPED_MISSING = "py-typed-missing", Risky {
        summary: "A Python package has no `py.typed`.",
        explanation: "Type checkers ignore its annotations.",
        remedy: "Add the file to the package's data.",
    }
}
