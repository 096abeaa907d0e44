//! Writes types in the common notation, which is the same for every language. JSON and audits use it.
//!
//! `{}` gives the last segment of each name, and `{:#}` whole paths.

use std::fmt::{self, Display, Formatter};

use super::names::{display_name, last_segment};
use super::reference::Reference;
use super::types::{Field, Operator, Parameter, Passing, Primitive, SLOT, Signature, Type};

/// Writes a type, with the whole path of each name if asked.
pub(crate) type Speller = fn(&Type, bool) -> String;

impl Type {
    pub fn spell(&self, whole_paths: bool) -> String {
        if whole_paths { format!("{self:#}") } else { self.to_string() }
    }
}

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
            ty if let Some((Operator::Conditional { .. }, _)) = ty.as_operation() => {
                write_list(out, ["(", "", ")"], &[ty])
            }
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
            Self::Operator(operator) => write_operation(out, operator, &[]),
            Self::Applied(parts) => match &**parts {
                [Self::Operator(operator), operands @ ..] => write_operation(out, operator, operands),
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

fn write_operation(out: &mut Formatter<'_>, operator: &Operator, operands: &[Type]) -> fmt::Result {
    let mark = |change: &Option<bool>, word: &str| {
        change.map_or(String::new(), |adds| [if adds { "" } else { "-" }, word].concat())
    };
    let around = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect::<Vec<_>>();
    // What stands before each operand that is shown, and after the last.
    let (texts, shown) = match (operator, operands) {
        (Operator::TypeOf, [_, _]) => (around(&["", ""]), &operands[1..]),
        (Operator::TypeOf, _) => (around(&["typeof ", ""]), operands),
        (Operator::KeyOf, _) => (around(&["keyof ", ""]), operands),
        (Operator::Index, _) => (around(&["", "[", "]"]), operands),
        // What stands for each arm of the checked type is named after a parameter that may have had its argument.
        (Operator::Conditional { each: Some(name) }, [checked, ..]) => {
            let mut operands = operands.to_vec();
            let is_each =
                |part: &Type| matches!(part.as_operation(), Some((Operator::Bound(own), _)) if own == name);
            if checked.parts().is_empty() {
                operands[1..].iter_mut().for_each(|operand| {
                    operand.rewrite_in_place(&mut |part| if is_each(&part) { checked.clone() } else { part })
                });
            }
            return write_operation(out, &Operator::Conditional { each: None }, &operands);
        }
        (Operator::Conditional { .. }, _) => (around(&["", " extends ", " ? ", " : ", ""]), operands),
        (Operator::Infer(name), []) => (vec![format!("infer {name}")], operands),
        (Operator::Infer(name), _) => (around(&[&format!("infer {name} extends "), ""]), operands),
        (Operator::Bound(name), _) => (around(&[name]), operands),
        (Operator::Mapped { key, optional, read_only }, [keys, new_key, value, _]) => {
            let (start, colon) = (
                format!("{{ {}[{key} in ", mark(read_only, "readonly ")),
                format!("]{}: ", mark(optional, "?")),
            );
            match new_key.as_operation() {
                Some((Operator::Bound(_), _)) => {
                    (around(&[&start, &colon, " }"]), &[keys.clone(), value.clone()][..])
                }
                _ => (around(&[&start, " as ", &colon, " }"]), &operands[..3]),
            }
        }
        (Operator::Template(texts), _) => {
            let text = |(at, text)| {
                format!(
                    "{}{text}{}",
                    if at == 0 { "`" } else { "}" },
                    if at == operands.len() { "`" } else { "${" }
                )
            };
            (texts.iter().enumerate().map(text).collect(), operands)
        }
        (Operator::Guard { subject, asserts, .. }, _) => {
            let start = [
                if *asserts { "asserts " } else { "" },
                subject,
                if operands.is_empty() { "" } else { " is " },
            ]
            .concat();
            (vec![start], operands)
        }
        (Operator::Optional, _) => (around(&["", "?"]), operands),
        (Operator::Spread, _) => (around(&["..."]), operands),
        (Operator::Accessor, [read, ..]) => return read.fmt(out),
        (Operator::Mapped { .. } | Operator::Accessor, _) => (around(&["…"]), operands),
    };
    texts.iter().enumerate().try_for_each(|(at, text)| {
        out.write_str(text)?;
        shown.get(at).map_or(Ok(()), |operand| Operand(operand).fmt(out))
    })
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
        let is_optional =
            !self.required && !matches!(self.passing, Passing::Rest | Passing::Keywords | Passing::Receiver);
        write_typed(out, &self.name, is_optional, &self.ty)
    }
}

impl Display for Signature {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut parameters: Vec<_> = self.parameters.iter().collect();
        parameters.sort_by_key(|parameter| parameter.passing != Passing::Receiver);
        write_list(out, ["(", ", ", ")"], &parameters)?;
        if self.returns == Type::Unstated {
            return Ok(());
        }
        out.write_str(" => ")?;
        self.returns.fmt(out)
    }
}
