//! What `impact` needs to know of programs in Python.

use super::{program, standard_classes, standard_library};
use crate::lang::program::{ImportPath, Programs, Stmt};
use crate::model::{Primitive, Type, head_and_rest};

/// The special members of `object` and of `type`.
const OF_EVERY_CLASS: &str = "annotations bases call class class_getitem delattr dict dir doc eq format ge getattribute \
    getstate gt hash init init_subclass le lt module mro name ne new qualname reduce reduce_ex repr setattr sizeof slots str \
    subclasses subclasshook weakref";

pub(super) struct Python;

impl Programs for Python {
    fn lower(&self, _path: &str, text: &str) -> Result<Vec<Stmt>, String> {
        program::read(text)
    }

    fn import_path(&self, specifier: &str) -> Option<ImportPath> {
        let name = specifier.trim_start_matches('.');
        let below = name.split('.').filter(|step| !step.is_empty());
        Some(match specifier.len() - name.len() {
            0 => ImportPath::InProject(below.collect()),
            dots => ImportPath::Relative(std::iter::repeat_n("..", dots - 1).chain(below).collect()),
        })
    }

    fn has_member(&self, ty: &Type, member: &str) -> Option<bool> {
        let class = match ty.clone().widened() {
            _ if OF_EVERY_CLASS
                .split(' ')
                .any(|own| member.strip_prefix("__").and_then(|it| it.strip_suffix("__")) == Some(own)) =>
            {
                return Some(true);
            }
            // The table has no private members, of which only the classes of `typing` are sure to have none.
            class
                if member.starts_with('_')
                    && !member.ends_with("__")
                    && class.as_named().is_some_and(|(name, _)| !name.starts_with("typing.")) =>
            {
                return None;
            }
            Type::Primitive(Primitive::Integer | Primitive::Boolean) => "int",
            Type::Primitive(Primitive::Number) => "float",
            Type::Primitive(Primitive::Bytes) => "bytes",
            Type::Primitive(Primitive::Unknown | Primitive::Object) | Type::Function(_) => "object",
            // A list stands for any sequence, and a map for any mapping.
            _ => return standard_classes::has_member(ty, member),
        };
        standard_classes::has_member(&Type::Named(class.into()), member)
    }

    fn is_unchecked(&self, _before: &str, line: &str) -> bool {
        line.contains("type: ignore") || line.contains("pyright: ignore")
    }

    fn is_for_tools(&self, path: &str) -> bool {
        path.rsplit('/').next() == Some("conftest.py")
    }

    fn is_standard_module(&self, specifier: &str) -> bool {
        standard_library::has(head_and_rest(specifier).0)
    }

    fn likely_imports(&self, package: &str) -> Vec<String> {
        let name = self.typed_package(package).unwrap_or_else(|| package.to_owned());
        let without_affix = [
            name.strip_prefix("python-"),
            name.strip_prefix("py"),
            name.strip_suffix("-python"),
            name.strip_suffix("-py"),
        ];
        let names = without_affix.into_iter().flatten().chain([name.as_str()]);
        names.flat_map(|name| ["_", "."].map(|separator| name.replace('-', separator))).collect()
    }

    fn typed_package(&self, package: &str) -> Option<String> {
        package.strip_prefix("types-").or(package.strip_suffix("-stubs")).map(str::to_owned)
    }
}
