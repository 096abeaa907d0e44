//! Turns a schema's tokens into names, and its type expressions into types.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use regex::Regex;
use serde_json::Value;

use super::document::Property;
use crate::model::{Accepts, Name, Primitive, Side, Type, copy_name, join};

pub(super) const PROVIDER: &str = "Provider";
/// What stands before the package's name in the token of its provider.
pub(super) const PROVIDER_TOKEN: &str = "pulumi:providers:";

pub(super) struct Types {
    /// The name of the schema's own package.
    pub package: String,
    /// Takes the module out of a token's middle part.
    pub module_format: Option<Regex>,
    /// The tokens of all its types, and of those that are enums.
    pub declared: BTreeSet<String>,
    pub enums: BTreeSet<String>,
    /// Each object type that has been referred to, with the side it was used on.
    pub used: BTreeSet<(String, Side)>,
    /// Those of `used` that have not been declared yet.
    pub pending: Vec<(String, Side)>,
}

pub(super) fn literal(value: &Value) -> Option<Type> {
    match value {
        Value::String(text) => Some(Type::string_literal(text)),
        Value::Number(number) => number.as_f64().map(Type::number_literal),
        Value::Bool(value) => Some(Type::boolean_literal(*value)),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

pub(super) fn dotted(module: &str) -> String {
    module.trim_start_matches("index/").replace('/', ".")
}

impl Types {
    /// `compute.Widget` of `acme:compute/widget:Widget`.
    pub fn name(&self, token: &str) -> Name {
        let Some((module, name)) = self.module_and_name(token) else { return token.into() };
        join(&dotted(module), name)
    }

    /// The module as the schema's `language` section writes it. It is empty for the top.
    pub fn module_and_name<'t>(&self, token: &'t str) -> Option<(&'t str, &'t str)> {
        let (middle, name) = token.split_once(':')?.1.split_once(':')?;
        let formatted = self.module_format.as_ref().and_then(|format| format.captures(middle)?.get(1));
        let module = formatted.map_or(middle, |module| module.as_str());
        Some((if module == "index" { "" } else { module }, name))
    }

    /// The name of a type's copy for one side, which is then sure to be declared.
    pub fn copy(&mut self, token: &str, side: Side) -> Name {
        let side = match side {
            _ if self.enums.contains(token) => Side::Enum,
            Side::State => Side::Input,
            other => other,
        };
        if self.used.insert((token.to_owned(), side)) {
            self.pending.push((token.to_owned(), side));
        }
        copy_name(&self.name(token), side.word())
    }

    /// `level` is what an input accepts here unless it is plain.
    pub fn convert(&mut self, spec: &Property, side: Side, level: Accepts, accepts: &mut Accepts) -> Type {
        if side != Side::Output && !spec.plain {
            *accepts |= level;
        }
        if let Some(ty) = self.reference(spec, side) {
            return ty;
        }
        let mut inner = |spec: &Option<Box<Property>>, otherwise| match spec {
            Some(spec) => self.convert(spec, side, Accepts::OUTPUT_ELEMENTS, accepts),
            None => otherwise,
        };
        match spec.primitive.as_str() {
            _ if !spec.one_of.is_empty() => {
                Type::union(spec.one_of.iter().map(|arm| self.convert(arm, side, Accepts::empty(), accepts)))
            }
            "array" => Type::list(inner(&spec.items, Type::Any)),
            "object" => Type::map(inner(&spec.additional_properties, Type::Primitive(Primitive::String))),
            primitive => literal(&spec.constant).unwrap_or_else(|| match primitive {
                "string" => Type::Primitive(Primitive::String),
                "integer" => Type::Primitive(Primitive::Integer),
                "number" => Type::Primitive(Primitive::Number),
                "boolean" => Type::Primitive(Primitive::Boolean),
                "" => Type::Unstated,
                other => Type::Opaque(other.into()),
            }),
        }
    }

    /// `None` if it has no reference, or one to a token that only names its primitive.
    fn reference(&mut self, spec: &Property, side: Side) -> Option<Type> {
        let reference = percent_decode_str(spec.reference.as_ref()?).decode_utf8_lossy();
        let Some((document, pointer)) = reference.split_once("#/") else {
            return Some(Type::Opaque(reference.into()));
        };
        let (section, token) = pointer.split_once('/').unwrap_or((pointer, ""));
        // The version is left out, or each new one would be a change of type.
        let package = document.rsplit('/').nth(2).unwrap_or(document);
        let is_own = document.is_empty();
        let is_primitive = ["string", "integer", "number", "boolean"].contains(&spec.primitive.as_str());
        Some(match (document, section) {
            ("pulumi.json", "Any" | "Json") => Type::Any,
            ("pulumi.json", "Asset") => Type::Primitive(Primitive::Asset),
            ("pulumi.json", "Archive") => Type::Primitive(Primitive::Archive),
            _ if token.is_empty() || token.starts_with(PROVIDER_TOKEN) => {
                Type::Named(join(if package == self.package { "" } else { package }, PROVIDER).into())
            }
            (_, "types") if is_own && is_primitive && !self.declared.contains(token) => return None,
            (_, "types") if is_own => Type::Named(self.copy(token, side).into()),
            _ if is_own => Type::Named(self.name(token).into()),
            _ => Type::Named(token.replace(':', ".").into()),
        })
    }
}
