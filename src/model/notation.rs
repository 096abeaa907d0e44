//! Writes types for people, the same way for every language.
//!
//! `{}` gives the last segment of each name, and `{:#}` whole paths.

use std::fmt::{self, Display, Formatter};

use super::names::{display_name, last_segment};
use super::reference::Reference;
use super::types::{Field, Parameter, Passing, Primitive, SLOT, Signature, Type};

impl Primitive {
    fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Asset => "asset",
            Self::Archive => "archive",
            Self::Null => "null",
            Self::Undefined => "undefined",
            Self::Void => "void",
            Self::Bytes => "bytes",
            Self::BigInt => "bigint",
            Self::Symbol => "symbol",
            Self::Object => "object",
            Self::Never => "never",
            Self::Unknown => "unknown",
        }
    }
}

fn write_list(
    out: &mut Formatter<'_>,
    [open, between, close]: [&str; 3],
    items: &[impl Display],
) -> fmt::Result {
    out.write_str(open)?;
    for (index, item) in items.iter().enumerate() {
        out.write_str(if index == 0 { "" } else { between })?;
        item.fmt(out)?;
    }
    out.write_str(close)
}

/// A type among others, in parentheses where it would run into them.
struct Operand<'a>(&'a Type);

impl Display for Operand<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Type::Function(_) | Type::Union(_) => write_list(out, ["(", "", ")"], &[self.0]),
            ty => ty.fmt(out),
        }
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let operands = || self.parts().iter().map(Operand).collect::<Vec<_>>();
        match self {
            Self::Unstated => out.write_str("unstated"),
            Self::Any => out.write_str("any"),
            Self::Primitive(primitive) => out.write_str(primitive.name()),
            Self::Literal(_, text) | Self::Opaque(text) => out.write_str(text),
            Self::Named(Reference { name, .. }) => out.write_str(display_name(if out.alternate() {
                name
            } else {
                last_segment(name.strip_suffix(".default").unwrap_or(name))
            })),
            Self::List(inner) | Self::Map(inner) => {
                out.write_str(if matches!(self, Self::List(_)) { "list" } else { "map" })?;
                if **inner == Self::Unstated { Ok(()) } else { write_list(out, ["<", "", ">"], self.parts()) }
            }
            Self::Union(_) => write_list(out, ["", " | ", ""], &operands()),
            Self::Intersection(_) => write_list(out, ["", " & ", ""], &operands()),
            Self::Tuple(elements) => write_list(out, ["[", ", ", "]"], elements),
            Self::Function(overloads) => write_list(out, ["", "; ", ""], overloads),
            Self::Object(fields) if fields.is_empty() => out.write_str("{}"),
            Self::Object(fields) => write_list(out, ["{ ", "; ", " }"], fields),
            Self::Variable(variable) => out.write_str(&variable.name),
            Self::Applied(parts) => match &**parts {
                [Self::Opaque(text), slots @ ..] => {
                    text.split(SLOT).enumerate().try_for_each(|(index, piece)| {
                        out.write_str(piece)?;
                        slots.get(index).map_or(Ok(()), |slot| Operand(slot).fmt(out))
                    })
                }
                [head, arguments @ ..] => {
                    head.fmt(out).and_then(|()| write_list(out, ["<", ", ", ">"], arguments))
                }
                [] => Ok(()),
            },
        }
    }
}

fn write_typed(out: &mut Formatter<'_>, name: &str, is_optional: bool, ty: &Type) -> fmt::Result {
    write!(out, "{name}{}", if is_optional { "?" } else { "" })?;
    if *ty == Type::Unstated {
        return Ok(());
    }
    out.write_str(if name.is_empty() && !is_optional { "" } else { ": " })?;
    ty.fmt(out)
}

impl Display for Field {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write_typed(out, &self.name, !self.required, &self.ty)
    }
}

impl Display for Parameter {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let is_optional = !self.required && !matches!(self.passing, Passing::Rest | Passing::Keywords);
        write_typed(out, &self.name, is_optional, &self.ty)
    }
}

impl Display for Signature {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write_list(out, ["(", ", ", ")"], &self.parameters)?;
        if self.returns == Type::Unstated {
            return Ok(());
        }
        out.write_str(" => ")?;
        self.returns.fmt(out)
    }
}
