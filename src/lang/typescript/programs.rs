//! What `impact` needs to know of programs in TypeScript and JavaScript.

use std::path::Path;

use super::{component_files, parser, program, project_config};
use crate::lang::program::{Alias, ImportPath, Programs, Stmt};
use crate::model::{Primitive, Type, declared_package};
use crate::types::standard::GLOBAL;

/// The names on the prototypes of ECMAScript 2025, apart from those for HTML.
const OF_STRINGS: &str = "at charAt charCodeAt codePointAt concat endsWith includes indexOf isWellFormed lastIndexOf \
    length localeCompare match matchAll normalize padEnd padStart repeat replace replaceAll search slice split \
    startsWith substr substring toLocaleLowerCase toLocaleUpperCase toLowerCase toUpperCase toWellFormed trim trimEnd \
    trimLeft trimRight trimStart";
const OF_ARRAYS: &str = "at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat \
    flatMap forEach includes indexOf join keys lastIndexOf length map pop push reduce reduceRight reverse shift slice \
    some sort splice toReversed toSorted toSpliced unshift values with";
const CHANGING: [&str; 9] =
    ["copyWithin", "fill", "pop", "push", "reverse", "shift", "sort", "splice", "unshift"];
const OF_NUMBERS: &str = "toExponential toFixed toPrecision";
const OF_FUNCTIONS: &str = "apply bind call length name prototype";
const OF_MAPS: &str = "clear delete entries forEach get has keys set size values";
const OF_SETS: &str = "add clear delete difference entries forEach has intersection isDisjointFrom isSubsetOf \
    isSupersetOf keys size symmetricDifference union values";
const OF_BYTES: &str = "BYTES_PER_ELEMENT at buffer byteLength byteOffset copyWithin entries every fill filter find \
    findIndex findLast findLastIndex forEach includes indexOf join keys lastIndexOf length map reduce reduceRight reverse \
    set setFromBase64 setFromHex slice some sort subarray toBase64 toHex toReversed toSorted values with";
const OF_URLS: &str =
    "hash host hostname href origin password pathname port protocol search searchParams toJSON username";
const OF_OBJECTS: &str =
    "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf";

pub(super) struct TypeScript;

impl Programs for TypeScript {
    fn lower(&self, path: &str, text: &str) -> Result<Vec<Stmt>, String> {
        Ok(match component_files::scripts(path, text) {
            Some((path, scripts)) => program::of(&parser::parse(&path, &scripts)?),
            None => program::of(&parser::parse(path, text)?),
        })
    }

    fn import_path(&self, specifier: &str) -> Option<ImportPath> {
        if specifier.starts_with('.') {
            return Some(ImportPath::Relative(specifier.into()));
        }
        // Bundlers and frameworks set these up without a word in the tsconfig.
        let below = specifier.strip_prefix("@/").or_else(|| specifier.strip_prefix("~/"))?;
        Some(ImportPath::InProject(below.into()))
    }

    fn aliases(&self, folder: &Path) -> Option<Vec<Alias>> {
        project_config::aliases_in(folder)
    }

    fn requirements(&self, folder: &Path) -> Vec<(String, String)> {
        project_config::requirements(folder)
    }

    fn has_member(&self, ty: &Type, member: &str) -> Option<bool> {
        let own = match ty.clone().widened() {
            Type::Primitive(Primitive::Unknown | Primitive::Void) => return Some(false),
            Type::Primitive(Primitive::String) => OF_STRINGS,
            Type::Primitive(Primitive::Number | Primitive::Integer) => OF_NUMBERS,
            Type::Primitive(_) | Type::Object(_) => "",
            Type::List(_) | Type::Tuple(_) => OF_ARRAYS,
            Type::Function(_) => OF_FUNCTIONS,
            other => match other.as_named()?.0.strip_prefix(GLOBAL)? {
                "ReadonlyArray" if CHANGING.contains(&member) => "",
                "ReadonlyArray" => OF_ARRAYS,
                "Map" | "ReadonlyMap" => OF_MAPS,
                "Set" | "ReadonlySet" => OF_SETS,
                "Uint8Array" => OF_BYTES,
                "URL" => OF_URLS,
                // A date has many members, and all of them start so.
                "Date"
                    if ["get", "set", "to"].iter().any(|start| member.starts_with(start))
                        && !OF_NUMBERS.contains(member) =>
                {
                    return None;
                }
                "Date" => "",
                _ => return None,
            },
        };
        Some([own, OF_OBJECTS].iter().flat_map(|names| names.split_whitespace()).any(|name| name == member))
    }

    fn is_unchecked(&self, before: &str, _line: &str) -> bool {
        before.contains("@ts-ignore") || before.contains("@ts-expect-error")
    }

    fn demands_types(&self, path: &str) -> bool {
        super::paths::is_source(path)
    }

    fn is_for_tools(&self, path: &str) -> bool {
        super::paths::is_declarations(path)
    }

    /// The types of Node's own modules are in a package.
    fn is_standard_module(&self, _specifier: &str) -> bool {
        false
    }

    fn likely_imports(&self, package: &str) -> Vec<String> {
        vec![self.typed_package(package).unwrap_or_else(|| package.to_owned())]
    }

    fn typed_package(&self, package: &str) -> Option<String> {
        declared_package(package)
    }
}
