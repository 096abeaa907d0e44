//! Takes the types that Pulumi adds to annotations, and gives what they stand for: `Input<string>` is a string.

use swc_ecma_ast::{TsType, TsTypeLit};

use super::names::pulumi_name;
use crate::lang::typescript::reader::{Reader, TypeSite};
use crate::model::{Accepts, Interface, Item, Name, Primitive, Side, Spelling, Symbol, Type, Visibility};

/// `Input` and `Output` are erased in models only. In an ordinary signature they matter to the caller.
pub(super) fn reference(
    reader: &mut Reader,
    path: &str,
    arguments: &[Box<TsType>],
    site: &mut TypeSite,
) -> Option<Type> {
    let name = pulumi_name(&reader.api, path);
    Some(match (name.as_deref().or_else(|| reader.global_name(path))?, arguments) {
        ("asset.Asset", []) => Type::Primitive(Primitive::Asset),
        ("asset.Archive", []) => Type::Primitive(Primitive::Archive),
        _ if site.model_member.is_none() => return None,
        ("Input", [inner]) => {
            site.accepts |= if site.is_element { Accepts::OUTPUT_ELEMENTS } else { Accepts::OUTPUT };
            let ty = reader.convert(inner, site);
            if ty.arms().contains(&Type::UNDEFINED) {
                reader.api.spellings.insert(Spelling::OptionalInsideInput);
            }
            ty
        }
        ("Output", [inner]) => reader.convert(inner, site),
        _ => return None,
    })
}

/// Early generators wrote nested types inline. Each becomes a private symbol, so that it is compared like a named one.
pub(super) fn inline_object(reader: &mut Reader, path: &str, object: &TsTypeLit) -> Option<Type> {
    // A symbol of its own could not mention the type parameters around it.
    if !reader.variables.is_empty() {
        return None;
    }
    let mut name = Name::from(path);
    while reader.api.find(&name).is_some() {
        name.push('\'');
    }
    let members = reader.members(&object.members, Some(&name));
    let item = Item::Interface(Interface { members, ..Interface::default() });
    let symbol = reader.symbol(&name, item, Side::Both, object.span);
    reader.api.declare(Symbol { visibility: Visibility::Private, ..symbol });
    Some(Type::Named(name.into()))
}
