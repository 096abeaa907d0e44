//! Turns a schema's tokens into names, and its type expressions into types.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use regex::Regex;
use serde_json::Value;

use super::document::Property;
use crate::model::{Accepts, Name, Primitive, Side, Type, copy_name, join};

pub(super) const PROVIDER: &str = "Provider";

pub(super) struct Types {
    /// Takes the module out of a token's middle part.
    pub module_format: Option<Regex>,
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

impl Types {
    /// `compute.Widget` of `acme:compute/widget:Widget`.
    pub fn name(&self, token: &str) -> Name {
        let mut parts = token.splitn(3, ':').skip(1);
        let (Some(middle), Some(name)) = (parts.next(), parts.next()) else { return token.into() };
        let formatted = self.module_format.as_ref().and_then(|format| format.captures(middle)?.get(1));
        let module = formatted.map_or(middle, |module| module.as_str());
        join(
            &if module == "index" {
                String::new()
            } else {
                module.trim_start_matches("index/").replace('/', ".")
            },
            name,
        )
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
        let mut inner = |spec: &Option<Box<Property>>, otherwise| match spec {
            Some(spec) => self.convert(spec, side, Accepts::OUTPUT_ELEMENTS, accepts),
            None => otherwise,
        };
        match spec.primitive.as_str() {
            _ if spec.reference.is_some() => {
                self.reference(spec.reference.as_deref().unwrap_or_default(), side)
            }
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

    fn reference(&mut self, reference: &str, side: Side) -> Type {
        let reference = percent_decode_str(reference).decode_utf8_lossy();
        let Some((document, pointer)) = reference.split_once("#/") else {
            return Type::Opaque(reference.into());
        };
        match (document, pointer.split_once('/').unwrap_or((pointer, ""))) {
            ("pulumi.json", ("Any" | "Json", _)) => Type::Any,
            ("pulumi.json", ("Asset", _)) => Type::Primitive(Primitive::Asset),
            ("pulumi.json", ("Archive", _)) => Type::Primitive(Primitive::Archive),
            ("", ("types", token)) => Type::Named(self.copy(token, side).into()),
            ("", ("resources", token)) => Type::Named(self.name(token).into()),
            ("", _) => Type::Named(PROVIDER.into()),
            // The other package's version is left out, or each new one would be a change of type.
            (_, (_, "")) => {
                Type::Named(join(document.rsplit('/').nth(2).unwrap_or(document), PROVIDER).into())
            }
            (_, (_, token)) => Type::Named(token.replace(':', ".").into()),
        }
    }
}
