//! Takes a type, and writes it as Python does.

use crate::model::{Operator, Parameter, Passing, Primitive, Signature, Type};
use crate::types::standard;

pub(super) fn spell(ty: &Type, whole_paths: bool) -> String {
    let one = |ty: &Type| spell(ty, whole_paths);
    let all = |types: &[Type]| types.iter().map(one).collect::<Vec<_>>().join(", ");
    match ty {
        Type::Unstated => "Unknown".to_owned(),
        Type::Any => "Any".to_owned(),
        Type::Primitive(primitive) => primitive_name(*primitive).to_owned(),
        Type::Literal(..) | Type::Union(_) => union(ty.arms(), whole_paths),
        Type::List(inner) if **inner == Type::Unstated => "list".to_owned(),
        Type::Map(inner) if **inner == Type::Unstated => "dict".to_owned(),
        Type::List(element) => format!("list[{}]", one(element)),
        Type::Map(value) => format!("dict[str, {}]", one(value)),
        Type::Tuple(elements) => format!("tuple[{}]", all(elements)),
        Type::Function(overloads)
            if let [only] = &overloads[..]
                && let Some(taken) = unnamed(only, all) =>
        {
            format!("Callable[{taken}, {}]", one(&only.returns))
        }
        Type::Function(overloads) => {
            overloads.iter().map(|overload| signature(overload, whole_paths)).collect::<Vec<_>>().join("; ")
        }
        Type::Applied(parts) if let [head @ Type::Named(name), arguments @ ..] = &parts[..] => {
            match name.name.as_str() {
                standard::TUPLE => format!("tuple[{}, ...]", all(arguments)),
                standard::COROUTINE => format!("Coroutine[Any, Any, {}]", all(arguments)),
                _ => format!("{}[{}]", one(head), all(arguments)),
            }
        }
        _ if let Some((Operator::Accessor, [read, _])) = ty.as_operation() => one(read),
        _ => ty.spell(whole_paths),
    }
}

pub(super) fn spell_value(ty: &Type, whole_paths: bool) -> String {
    let all = |parts: &[Type]| parts.iter().map(|part| spell_value(part, whole_paths)).collect::<Vec<_>>();
    match ty {
        Type::Tuple(parts) => {
            format!("({}{})", all(parts).join(", "), if parts.len() == 1 { "," } else { "" })
        }
        _ => value(&ty.spell(whole_paths)).to_owned(),
    }
}

pub(super) fn primitive_name(primitive: Primitive) -> &'static str {
    match primitive {
        Primitive::String | Primitive::Symbol => "str",
        Primitive::Integer | Primitive::BigInt => "int",
        Primitive::Number => "float",
        Primitive::Boolean => "bool",
        Primitive::Asset => "Asset",
        Primitive::Archive => "Archive",
        Primitive::Null | Primitive::Undefined | Primitive::Void => "None",
        Primitive::Bytes => "bytes",
        Primitive::Object | Primitive::Unknown => "object",
        Primitive::Never => "Never",
    }
}

/// The literals share one `Literal`, and `None` comes last.
fn union(arms: &[Type], whole_paths: bool) -> String {
    let (literals, others): (Vec<_>, Vec<_>) = arms.iter().partition(|arm| matches!(arm, Type::Literal(..)));
    let (absent, present): (Vec<_>, Vec<_>) = others.into_iter().partition(|arm| arm.is_absence());
    let values: Vec<_> = literals.iter().map(|literal| value(&literal.to_string()).to_owned()).collect();
    let literal = (!values.is_empty()).then(|| format!("Literal[{}]", values.join(", ")));
    let written = |arms: Vec<&Type>| arms.into_iter().map(|arm| spell(arm, whole_paths)).collect::<Vec<_>>();
    [written(present), Vec::from_iter(literal), written(absent.into_iter().take(1).collect())]
        .concat()
        .join(" | ")
}

/// The parameters as `Callable` has them, if it can.
fn unnamed(signature: &Signature, all: impl Fn(&[Type]) -> String) -> Option<String> {
    let parameters = &signature.parameters;
    if signature.returns == Type::Unstated {
        return None;
    } else if *parameters == Signature::taking_anything(Type::Unstated).parameters {
        return Some("...".to_owned());
    }
    let types: Option<Vec<_>> =
        parameters.iter().map(|own| own.name.is_empty().then(|| own.ty.clone())).collect();
    Some(format!("[{}]", all(&types?)))
}

fn value(json: &str) -> &str {
    match json {
        "true" => "True",
        "false" => "False",
        other => other,
    }
}

fn signature(Signature { parameters, returns, .. }: &Signature, whole_paths: bool) -> String {
    let parameter = |Parameter { name, ty, required, default, passing }: &Parameter| {
        let ty = (*ty != Type::Unstated || name.is_empty()).then(|| spell(ty, whole_paths));
        let declared = [name.as_str()].into_iter().filter(|name| !name.is_empty()).chain(ty.as_deref());
        let has_default = !required && !matches!(passing, Passing::Rest | Passing::Keywords);
        let default = has_default.then(|| format!(" = {}", default.as_deref().map_or("...", value)));
        declared.collect::<Vec<_>>().join(": ") + &default.unwrap_or_default()
    };
    let result = (*returns != Type::Unstated).then(|| format!(" -> {}", spell(returns, whole_paths)));
    format!(
        "({}){}",
        parameters.iter().map(parameter).collect::<Vec<_>>().join(", "),
        result.unwrap_or_default()
    )
}
