//! The rules of `diff` and `check`, each declared once.

use super::rule::{Command, Rule, Severity};

rules! {
    Diff;

    // Symbols and modules
    SYMBOL_ADDED = "symbol-added", Compatible {
        summary: "A resource, class, function, constant or type is new.",
        explanation: "No existing program mentions it.",
        remedy: "Nothing to do.",
    }
    SYMBOL_REMOVED = "symbol-removed", Breaking {
        summary: "A resource, class, function, constant or type is gone.",
        explanation: "Programs that import or name it fail.",
        remedy: "Keep it and deprecate it, or release a major version.",
    }
    SYMBOL_RENAMED = "symbol-renamed", Breaking {
        summary: "A resource, class, function, constant or type has a new name.",
        explanation: "Programs that use the old name fail, even where an alias keeps their live resources. \
            The finding gives the evidence that the two names are one thing.",
        remedy: "Keep the old name as a deprecated copy, or release a major version.",
    }
    MODULE_ADDED = "module-added", Compatible {
        summary: "A module is new.",
        explanation: "No existing program imports it.",
        remedy: "Nothing to do.",
    }
    MODULE_REMOVED = "module-removed", Breaking {
        summary: "A module is gone.",
        explanation: "Programs that import it fail.",
        remedy: "Keep it and deprecate its contents, or release a major version.",
    }
    MODULE_RENAMED = "module-renamed", Breaking {
        summary: "Most of a module's contents moved to another module.",
        explanation: "Programs that import the old module fail.",
        remedy: "Keep the old module beside the new one, or release a major version.",
    }

    // Inputs
    INPUT_ADDED = "input-added", Compatible {
        summary: "An optional input is new.",
        explanation: "Programs that leave it out work as before.",
        remedy: "Nothing to do.",
    }
    REQUIRED_INPUT_ADDED = "required-input-added", Breaking {
        summary: "A required input is new.",
        explanation: "Every existing use leaves it out, and now fails.",
        remedy: "Make it optional with a default, or release a major version.",
    }
    INPUT_REMOVED = "input-removed", Breaking {
        summary: "An input is gone.",
        explanation: "Programs that pass it fail.",
        remedy: "Keep it and deprecate it, or release a major version.",
    }
    INPUT_RENAMED = "input-renamed", Breaking {
        summary: "An input has a new name.",
        explanation: "Programs that pass it by its old name fail. The finding also carries any change of \
            type.",
        remedy: "Accept both names for a while, or release a major version.",
    }
    INPUT_NOW_REQUIRED = "input-now-required", Breaking {
        summary: "An optional input is now required.",
        explanation: "Programs that leave it out fail.",
        remedy: "Keep it optional with a default, or release a major version.",
    }
    INPUT_NOW_OPTIONAL = "input-now-optional", Compatible {
        summary: "A required input is now optional.",
        explanation: "Programs that pass it work as before.",
        remedy: "Nothing to do.",
    }
    INPUT_WIDENED = "input-widened", Compatible {
        summary: "An input accepts more values.",
        explanation: "Every value that was accepted still is, as when `integer` becomes `number` or a \
            union gains an arm. A Python type checker may still refuse a variable that is declared as the old \
            `list`, `dict` or TypedDict, as it takes mutable containers only with exactly their type. Such programs \
            run as before, and literals pass.",
        remedy: "Nothing to do.",
    }
    INPUT_NARROWED = "input-narrowed", Breaking {
        summary: "An input accepts fewer values.",
        explanation: "Programs that pass one of the other values fail.",
        remedy: "Keep accepting the old type, or release a major version.",
    }
    INPUT_RETYPED = "input-retyped", Breaking {
        summary: "An input has an unrelated type.",
        explanation: "Values of the old type are rejected, as when an object becomes a list of objects.",
        remedy: "Add the new form under another name and deprecate this one, or release a major version.",
    }
    INPUT_NOW_PLAIN = "input-now-plain", Breaking {
        summary: "An input no longer accepts another resource's Output.",
        explanation: "Its type has lost the `Input` wrapper, so programs that pass a value that is not \
            known yet fail.",
        remedy: "Do not mark the property as plain, or release a major version.",
    }
    DICT_NO_LONGER_ACCEPTED = "dict-no-longer-accepted", Breaking {
        summary: "A Python input accepts an Args class but no longer a dict.",
        explanation: "Programs that write the value as a nested dict stop type-checking. One generator \
            change can do this to a whole package, so the table shows one entry for all of them.",
        remedy: "Generate the SDK with a generator that keeps dict forms, or release a major version.",
    }
    STATE_CHANGED = "state-changed", Risky {
        summary: "The state that `get()` takes changed in a way that would break an input.",
        explanation: "Only programs that look up an existing resource and pass this state are affected. \
            The same goes for a type that only state reaches.",
        remedy: "Mention it in the release notes.",
    }

    // Outputs
    OUTPUT_ADDED = "output-added", Compatible {
        summary: "An output is new.",
        explanation: "No existing program reads it.",
        remedy: "Nothing to do.",
    }
    OUTPUT_REMOVED = "output-removed", Breaking {
        summary: "An output is gone.",
        explanation: "Programs that read it fail.",
        remedy: "Keep it and deprecate it, or release a major version.",
    }
    OUTPUT_RENAMED = "output-renamed", Breaking {
        summary: "An output has a new name.",
        explanation: "Programs that read it by its old name fail. The finding also carries any change of \
            type.",
        remedy: "Offer both names for a while, or release a major version.",
    }
    OUTPUT_NOW_REQUIRED = "output-now-required", Compatible {
        summary: "An optional output is now always present.",
        explanation: "Programs that check for its absence work as before.",
        remedy: "Nothing to do.",
    }
    OUTPUT_NOW_OPTIONAL = "output-now-optional", Breaking {
        summary: "An output may now be absent.",
        explanation: "Programs that use it without a check stop type-checking, and may meet `None` or \
            `undefined`.",
        remedy: "Keep giving it a value, or release a major version.",
    }
    OUTPUT_WIDENED = "output-widened", Breaking {
        summary: "An output can hold more values.",
        explanation: "Programs that hand it on as the old type fail.",
        remedy: "Offer the wider value under another name, or release a major version.",
    }
    OUTPUT_KIND_ADDED = "output-kind-added", Risky {
        summary: "An output may now be of a further kind: an object with a new tag, or any value beside its literals.",
        explanation: "Only a program that handles every kind, and has the checker hold it to that, fails.",
        remedy: "Mention the new kind in the release notes.",
    }
    OUTPUT_WIDENED_TO_ANY = "output-widened-to-any", Risky {
        summary: "An output's type became `any`, in whole or in part.",
        explanation: "Programs still type-check, but nothing promises the old type any more.",
        remedy: "Keep the precise type if the values have not changed.",
    }
    OUTPUT_NARROWED = "output-narrowed", Compatible {
        summary: "An output can hold fewer values.",
        explanation: "Every value that it gives is one that programs already handle. A result that was `None` or \
            `void` counts as unused, so it may become anything. Python's mutable containers count as for \
            `input-widened`.",
        remedy: "Nothing to do.",
    }
    OUTPUT_NARROWED_FROM_ANY = "output-narrowed-from-any", Risky {
        summary: "An output that was `any` has a precise type.",
        explanation: "Programs that treated the value as some other type stop type-checking.",
        remedy: "Mention the new type in the release notes.",
    }
    OUTPUT_RETYPED = "output-retyped", Breaking {
        summary: "An output has an unrelated type.",
        explanation: "Programs that use it as the old type fail.",
        remedy: "Add the new form under another name and deprecate this one, or release a major version.",
    }

    // Types and enums
    TYPE_EQUIVALENT = "type-equivalent", Compatible {
        summary: "A type is declared differently but has the same values.",
        explanation: "For example, `string | Mode` became `string`, or one interface replaced another with \
            the same members.",
        remedy: "Nothing to do.",
    }
    TYPESCRIPT_REQUIREDNESS_CHANGED = "typescript-requiredness-changed", Breaking {
        summary: "A schema makes an input required, or an output optional, in TypeScript alone.",
        explanation: "The `requiredInputs` and `requiredOutputs` under `language.nodejs` replace \
            `required` for that SDK, so TypeScript programs stop compiling while others do not.",
        remedy: "Keep the property as it was, or release a major version.",
    }
    TYPE_UNKNOWN = "type-unknown", Risky {
        summary: "A type changed, and the two cannot be compared.",
        explanation: "One of them comes from another package, or is computed from a type parameter. The finding shows both.",
        remedy: "Compare the two by eye.",
    }
    ENUM_VALUE_ADDED = "enum-value-added", Compatible {
        summary: "An enum, or a union of literals, has a new value.",
        explanation: "Programs that use the other values work as before. A checker refuses only those that \
            spell out all the values, in a union or an exhaustive `switch`, and SDKs add values too often for that \
            to count.",
        remedy: "Nothing to do.",
    }
    ENUM_VALUE_REMOVED = "enum-value-removed", Breaking {
        summary: "An enum, or a union of literals, has lost a value.",
        explanation: "Programs that pass it or compare against it fail, so it breaks on either side.",
        remedy: "Keep it and deprecate it, or release a major version.",
    }
    ENUM_VALUE_RENAMED = "enum-value-renamed", Breaking {
        summary: "An enum member has a new name.",
        explanation: "Programs that use the old name fail.",
        remedy: "Keep the old name for the same value, or release a major version.",
    }
    ENUM_VALUE_CHANGED = "enum-value-changed", Breaking {
        summary: "An enum member has its name but another value.",
        explanation: "Programs send the provider a different value without any edit, and those that wrote \
            the old value as a literal fail.",
        remedy: "Add a new member for the new value, or release a major version.",
    }

    // What the provider sees
    WIRE_NAME_CHANGED = "wire-name-changed", Breaking {
        summary: "A property has its name in code but another name on the wire.",
        explanation: "Servers, stored state, `ignore_changes` lists and transforms use the wire name, so they \
            no longer match.",
        remedy: "Keep the old wire name, or release a major version.",
    }
    TOKEN_CHANGED = "token-changed", Breaking {
        summary: "A resource has a new token and no alias to the old one.",
        explanation: "Pulumi knows a live resource by its token, so it would delete each one and create it \
            again.",
        remedy: "Add the old token to the resource's aliases.",
    }
    TOKEN_ALIASED = "token-aliased", Compatible {
        summary: "A resource has a new token and an alias to the old one.",
        explanation: "The alias lets Pulumi keep live resources.",
        remedy: "Nothing to do.",
    }
    FUNCTION_TOKEN_CHANGED = "function-token-changed", Risky {
        summary: "A function or method has a new token.",
        explanation: "Calls work as before, but test mocks that answer by token no longer match.",
        remedy: "Mention it in the release notes.",
    }
    ALIAS_REMOVED = "alias-removed", Risky {
        summary: "No resource answers to an old token any more.",
        explanation: "A stack that was last updated under that token would have its resource replaced.",
        remedy: "Keep the alias, or tell users to update through a release that has it.",
    }
    DEFAULT_CHANGED = "default-changed", Risky {
        summary: "An input's default was added, removed or changed.",
        explanation: "Programs that leave the input out now send something else, which may update or \
            replace resources.",
        remedy: "Mention it in the release notes, with the value that keeps the old behaviour.",
    }
    SECRECY_CHANGED = "secrecy-changed", Risky {
        summary: "A property became secret, or stopped being so.",
        explanation: "A new secret hides the values derived from it, and a lost one puts the value in \
            state as plain text.",
        remedy: "Check that it is meant, and mention it in the release notes.",
    }
    REPLACE_ON_CHANGE_ADDED = "replace-on-change-added", Risky {
        summary: "Changing an input now replaces the resource.",
        explanation: "An edit that was an update in place now deletes the resource and creates it again.",
        remedy: "Mention it in the release notes.",
    }
    REPLACE_ON_CHANGE_REMOVED = "replace-on-change-removed", Compatible {
        summary: "An input is no longer marked as one whose change replaces the resource.",
        explanation: "The provider decides how to apply the edit.",
        remedy: "Nothing to do.",
    }
    RESOURCE_KIND_CHANGED = "resource-kind-changed", Breaking {
        summary: "A custom resource became a component, or the other way round.",
        explanation: "A component has no `id` and no `get`, and each kind takes its own options.",
        remedy: "Add the new kind under a new name, or release a major version.",
    }

    // What a schema does to the SDKs that are generated from it
    SDK_NAME_CHANGED = "sdk-name-changed", Breaking {
        summary: "One of a schema's SDKs has a new name for the package, a module or a declaration.",
        explanation: "Either the `language` section changed, or a new resource took a name in Go: beside a \
            resource `Kiln`, the function `GetKiln` becomes `LookupKiln`, and the type `Kiln` becomes `KilnType`.",
        remedy: "Restore the setting, give the new resource another name, or release a major version.",
    }
    SDK_TYPE_CHANGED = "sdk-type-changed", Risky {
        summary: "An output is now always present, which changes its type in Go, .NET or Java.",
        explanation: "`StringPtrOutput` becomes `StringOutput`, `int?` becomes `int`, and `Optional<T>` becomes \
            `T`. Programs that name the type or unwrap the value stop compiling.",
        remedy: "Mention it in the release notes, or keep the output optional.",
    }
    SDK_CALL_FAILS = "sdk-call-fails", Breaking {
        summary: "A function takes its arguments in another way in some of a schema's SDKs.",
        explanation: "Its first input puts a parameter before the options. In Go, a plain input that becomes \
            optional becomes a pointer.",
        remedy: "Add a new function, or release a major version.",
    }

    // Requests and responses
    BOUND_TIGHTENED = "bound-tightened", Breaking {
        summary: "A request must meet a tighter bound, such as a lower `maxLength` or a new `pattern`.",
        explanation: "Some requests that were valid are now refused.",
        remedy: "Keep accepting the old values, or release a major version.",
    }
    BOUND_CHANGED = "bound-changed", Risky {
        summary: "A response may go beyond its old bound, or a bound changed in a way that cannot be ordered.",
        explanation: "Clients that check or store the value may fail. Two patterns, or two formats, cannot be ordered.",
        remedy: "Check the change by hand.",
    }
    BOUND_EASED = "bound-eased", Compatible {
        summary: "A request has a looser bound, or a response a tighter one.",
        explanation: "Every request that was valid still is, and every response is one that clients could expect.",
        remedy: "Nothing to do.",
    }
    SECURITY_TIGHTENED = "security-tightened", Breaking {
        summary: "Credentials that were enough for an operation no longer are.",
        explanation: "It needs another scheme or a further scope, or no longer takes anonymous requests.",
        remedy: "Keep the old way beside the new one, or release a major version.",
    }
    SECURITY_EASED = "security-eased", Compatible {
        summary: "An operation takes further credentials, or needs fewer.",
        explanation: "Every client that was let in still is.",
        remedy: "Nothing to do.",
    }
    ROUTE_CHANGED = "route-changed", Risky {
        summary: "A method of an SDK sends its request with another verb, or to another path.",
        explanation: "Calls compile as before, but servers, proxies and recorded mocks see another operation.",
        remedy: "Check that the server answers on the new route, and say so in the release notes.",
    }
    ERROR_RESPONSE_REMOVED = "error-response-removed", Compatible {
        summary: "An operation no longer lists a response other than a success.",
        explanation: "The code that handles it is no longer reached.",
        remedy: "Nothing to do.",
    }

    // Calls
    PARAMETERS_SHIFTED = "parameters-shifted", Risky {
        summary: "A function's positional parameters are in a different order.",
        explanation: "A call that passes arguments by position now binds them to other parameters. Calls \
            by keyword are not affected.",
        remedy: "Mention it in the release notes, and advise keyword arguments.",
    }
    POSITIONAL_CALL_FAILS = "positional-call-fails", Breaking {
        summary: "A function's positional parameters moved, and an argument now lands on one of another type.",
        explanation: "A call that passes it by position stops type-checking. Calls by keyword are not affected.",
        remedy: "Put new parameters last, or release a major version.",
    }
    PARAMETER_PASSING_NARROWED = "parameter-passing-narrowed", Breaking {
        summary: "A Python parameter became keyword-only or positional-only.",
        explanation: "Calls that pass it the other way fail.",
        remedy: "Accept both ways for a while, or release a major version.",
    }
    PARAMETER_ABSORBED = "parameter-absorbed", Risky {
        summary: "A parameter gave way to `*args` or `**kwargs`, or one of those to named parameters.",
        explanation: "The signature no longer tells whether the calls that worked still do.",
        remedy: "Check what the function does with such arguments.",
    }
    OVERLOAD_ADDED = "overload-added", Compatible {
        summary: "A function or method has a further overload.",
        explanation: "Calls that match the others work as before.",
        remedy: "Nothing to do.",
    }
    RESULT_NO_LONGER_SYNCHRONOUS = "result-no-longer-synchronous", Breaking {
        summary: "A function's result can no longer be read without awaiting it.",
        explanation: "Its type went from `Promise<R> & R` to `Promise<R>`, so programs that read a \
            property at once stop compiling.",
        remedy: "Release a major version.",
    }

    // Classes and generics
    BASE_REMOVED = "base-removed", Breaking {
        summary: "A class no longer extends another.",
        explanation: "Programs that test for the base, catch it or use its members fail.",
        remedy: "Keep the base, or release a major version.",
    }
    STATIC_CHANGED = "static-changed", Breaking {
        summary: "A member moved between a class and its instances.",
        explanation: "Programs look for it where it was.",
        remedy: "Offer it in both places for a while, or release a major version.",
    }
    NOW_ABSTRACT = "now-abstract", Breaking {
        summary: "A class became abstract, or its constructor protected.",
        explanation: "Programs that construct it stop compiling.",
        remedy: "Keep it constructible, or release a major version.",
    }
    ABILITY_LOST = "ability-lost", Breaking {
        summary: "A Python class can no longer be subclassed, hashed, ordered, unpacked or used as its kind was.",
        explanation: "It became `@final`, lost `frozen`, `order` or `runtime_checkable`, or is another kind of record. \
            A NamedTuple with more fields, or with another order, is unpacked differently. A method that becomes `@final` \
            can no longer be overridden. It is only risky that a class stops being a dataclass or loses `__getattr__`.",
        remedy: "Keep what it could do, or release a major version.",
    }
    NOW_TYPE_ONLY = "now-type-only", Breaking {
        summary: "A class, enum or other value is now exported only as a type.",
        explanation: "Programs can no longer construct it, extend it or read it.",
        remedy: "Export it without `type`, or release a major version.",
    }
    NOW_VALUE_ONLY = "now-value-only", Breaking {
        summary: "A TypeScript name that was a type is now only a value.",
        explanation: "Programs that write it in an annotation stop compiling.",
        remedy: "Export a type of that name too, or release a major version.",
    }
    NOW_PROTECTED = "now-protected", Breaking {
        summary: "A public member of a class is now protected, or its constructor private.",
        explanation: "Only the class and its subclasses can still use what is protected.",
        remedy: "Keep it public, or release a major version.",
    }
    STABILITY_LOWERED = "stability-lowered", Breaking {
        summary: "Something stable is now marked as alpha, beta, experimental or internal.",
        explanation: "No program fails yet, but the next release could remove it unnoticed.",
        remedy: "Deprecate it instead, or release a major version.",
    }
    STABILITY_RAISED = "stability-raised", Compatible {
        summary: "Something is no longer marked as alpha, beta, experimental or internal.",
        explanation: "From this release on, changes to it are judged in full.",
        remedy: "Nothing to do.",
    }
    NOW_READ_ONLY = "now-read-only", Risky {
        summary: "A property of a class or of an input can no longer be assigned.",
        explanation: "Programs that only read it work as before, and those that set it fail.",
        remedy: "Keep a setter, or mention it in the release notes.",
    }
    TYPE_PARAMETERS_CHANGED = "type-parameters-changed", Breaking {
        summary: "A generic type takes fewer arguments, or needs more.",
        explanation: "Programs that write the type with its old arguments stop type-checking.",
        remedy: "Give each new type parameter a default and keep the old ones, or release a major version.",
    }

    // Deprecation
    DEPRECATED = "deprecated", Compatible {
        summary: "Something is now deprecated.",
        explanation: "It still works, with a warning.",
        remedy: "Say in the message what replaces it.",
    }
    UNDEPRECATED = "undeprecated", Compatible {
        summary: "Something is no longer deprecated.",
        explanation: "The warning is gone.",
        remedy: "Nothing to do.",
    }

    // The package
    PACKAGE_RENAMED = "package-renamed", Breaking {
        summary: "The package is imported under a new name.",
        explanation: "Every import of the old name fails.",
        remedy: "Check that both sources are versions of one SDK. If they are, release a major version.",
    }
    RUNTIME_FLOOR_RAISED = "runtime-floor-raised", Risky {
        summary: "The package needs a newer Python or Node.",
        explanation: "It no longer installs on the older ones.",
        remedy: "Mention it in the release notes.",
    }
    DEPENDENCY_FLOOR_RAISED = "dependency-floor-raised", Risky {
        summary: "The package needs a newer version of a dependency.",
        explanation: "Projects that pin the older version cannot install it.",
        remedy: "Mention it in the release notes.",
    }
    FLOOR_LOWERED = "floor-lowered", Compatible {
        summary: "The package accepts an older runtime or dependency.",
        explanation: "Every project that could install it still can.",
        remedy: "Nothing to do.",
    }
    DEPENDENCY_ADDED = "dependency-added", Compatible {
        summary: "The package has a new dependency.",
        explanation: "The installer fetches it.",
        remedy: "Nothing to do.",
    }
    DEPENDENCY_REMOVED = "dependency-removed", Compatible {
        summary: "The package has dropped a dependency.",
        explanation: "Programs that use that package should already depend on it themselves.",
        remedy: "Nothing to do.",
    }
    DEPENDENCY_UPDATED = "dependency-updated", Compatible {
        summary: "An npm package needs a newer version of an ordinary dependency.",
        explanation: "npm installs a copy for this package alone, so no project is held back.",
        remedy: "Nothing to do.",
    }
    RANGE_NARROWED = "range-narrowed", Risky {
        summary: "The package no longer allows some later versions of its runtime, a peer or a dependency.",
        explanation: "Projects on those versions cannot install it.",
        remedy: "Mention it in the release notes, or widen the range again.",
    }
    COMMAND_REMOVED = "command-removed", Breaking {
        summary: "A command that the package installed is gone.",
        explanation: "Scripts that call it fail. A `bin` whose file is not shipped counts as gone.",
        remedy: "Keep the command, or release a major version.",
    }
    PLUGIN_REMOVED = "plugin-removed", Breaking {
        summary: "An entry point that the package registered is gone.",
        explanation: "The program that looks it up no longer finds it.",
        remedy: "Keep the entry point, or release a major version.",
    }
    EXTRA_REMOVED = "extra-removed", Risky {
        summary: "An extra is gone.",
        explanation: "Requirements that name it no longer install its dependencies, and pip only warns.",
        remedy: "Keep the extra, even if it is empty.",
    }
    PY_TYPED_REMOVED = "py-typed-removed", Risky {
        summary: "A Python package has lost its `py.typed`.",
        explanation: "Type checkers then ignore its annotations.",
        remedy: "Add the file to the package's data.",
    }
    OFFER_ADDED = "offer-added", Compatible {
        summary: "The package has a new command, entry point or extra, or a first `py.typed`.",
        explanation: "No existing program relies on it.",
        remedy: "Nothing to do.",
    }
    ENTRY_POINT_LOST = "entry-point-lost", Breaking {
        summary: "The package or a subpath can no longer be imported, required or bundled.",
        explanation: "Its condition is gone from `exports`, its file is not shipped, or it became an ES module.",
        remedy: "Restore the condition or the file, or release a major version.",
    }
    TYPES_LOST = "types-lost", Breaking {
        summary: "The package or a subpath still loads, but TypeScript no longer finds declarations that fit.",
        explanation: "The file that `types` names is not shipped, `exports` hides it, or it is in the other module system.",
        remedy: "Point `types` or the `types` condition at a file that is shipped.",
    }
    EXPORT_ASSIGNMENT_LOST = "export-assignment-lost", Breaking {
        summary: "What `require` gives is no longer the function or class that it was.",
        explanation: "`export =` has become a default or named export.",
        remedy: "Keep `export =`, or release a major version.",
    }
    NAME_LOST_IN_ONE_FORMAT = "name-lost-in-one-format", Breaking {
        summary: "Of the declarations for `import` and for `require`, one set has lost a name.",
        explanation: "Programs in that module system that use it fail to compile.",
        remedy: "Build both sets of declarations from one source.",
    }
    DEEP_IMPORT_LOST = "deep-import-lost", Risky {
        summary: "A path that the manifest never named is gone or closed, or has lost a name.",
        explanation: "Without `exports`, programs can import any file, and some do.",
        remedy: "List the paths that are meant to be used in `exports`, and mention the rest in the release notes.",
    }
    LOAD_FAILS = "load-fails", Breaking {
        summary: "Something that the package needs in order to load or install is not there.",
        explanation: "It imports a module or name of its own that is gone, or a package while it has no dependencies.",
        remedy: "Ship what is missing, or correct the import.",
    }
    IMPORT_UNDECLARED = "import-undeclared", Risky {
        summary: "The package now imports another that it does not depend on.",
        explanation: "It loads only if one of its dependencies happens to bring that package.",
        remedy: "Declare the dependency, or guard the import.",
    }
    DOCS_CHANGED = "docs-changed", Note {
        summary: "Documentation changed.",
        explanation: "One note stands for all the docstrings and doc comments that differ.",
        remedy: "Nothing to do.",
    }
    GENERATOR_CHANGED = "generator-changed", Note {
        summary: "The SDK was written by another version of the generator.",
        explanation: "One note stands for all respellings, and for whatever the newer generator states \
            where the old SDK as a whole never did: integers, constants, secrets and deprecated outputs.",
        remedy: "Nothing to do.",
    }
}
