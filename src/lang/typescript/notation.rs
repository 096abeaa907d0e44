//! Takes a type, and writes it as TypeScript does. That is the common notation, apart from lists, maps and integers.

use crate::model::{Operator, Passing, Primitive, SLOT, Type};
use crate::types::standard;

pub(super) fn spell(ty: &Type, whole_paths: bool) -> String {
    ty.clone().rewrite(&mut respelled).spell(whole_paths)
}

fn array_of(element: Type) -> Type {
    let element = if element == Type::Unstated { Type::Any } else { element };
    Type::applied(Type::Opaque(format!("{SLOT}[]").into()), [element])
}

fn respelled(mut part: Type) -> Type {
    for rest in part.parameters_mut().filter(|parameter| parameter.passing == Passing::Rest) {
        rest.ty = rest.ty.operand_of(&Operator::Index).cloned().unwrap_or_else(|| array_of(rest.ty.clone()));
    }
    match part {
        Type::List(element) => array_of(*element),
        Type::Map(value) => Type::generic(standard::RECORD, [Type::Primitive(Primitive::String), *value]),
        Type::Primitive(Primitive::Integer) => Type::Primitive(Primitive::Number),
        Type::Primitive(Primitive::Asset) => Type::Opaque("Asset".into()),
        Type::Primitive(Primitive::Archive) => Type::Opaque("Archive".into()),
        other => other,
    }
}
