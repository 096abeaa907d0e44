//! Takes a call that makes a type, such as `namedtuple("Pair", "a b")`, and gives what it declares.

use super::annotation::Annotations;
use super::enums::{automatic, is_standard_enum};
use super::records::{Fields, listed_names};
use crate::lang::python::syntax::{Call, Expr};
use crate::model::{Class, Enum, Heritage, Interface, Item, Marks, Member, Traits, Type, Variable};

/// `None` for any other call. A type variable is an alias of itself until `generics` has put it in its places.
pub(super) fn made_type(made: &Expr, types: &Annotations, name: &str, line: u32) -> Option<Item> {
    let call = made.as_call()?;
    let given = call.arguments.get(1..)?;
    match (types.head(made).as_str(), call.name(), given) {
        ("typing.TypeVar" | "typing.ParamSpec" | "typing.TypeVarTuple", _, constraints) => {
            let is_constrained = !constraints.is_empty();
            let bound = call
                .keyword("bound")
                .map(|bound| types.convert(bound))
                .or(is_constrained.then(|| Type::union(types.all(constraints))));
            let default = call.keyword("default").map(|ty| types.convert(ty));
            Some(Item::alias(Type::Variable(
                Variable { bound, default, is_constrained, ..Variable::new(name, 0, true) }.into(),
            )))
        }
        ("typing.NewType", _, [base]) => {
            let heritage = Heritage { bases: [types.convert(base)].into(), ..Heritage::default() };
            Some(Item::Class(Class { heritage, ..Class::default() }))
        }
        ("typing.TypeAliasType", _, [value]) => Some(Item::alias(types.convert(value))),
        ("typing.TypedDict", ..) => {
            let total = call.keyword("total") != Some(&Expr::Bool(false));
            let mut fields = Fields { types, total, by_position: false, positional: Vec::new() };
            let keys = entries(call)?.into_iter().filter(|(name, _)| !given.is_empty() || *name != "total");
            let members = keys.map(|(name, ty)| fields.field(name, ty, None, line)).collect();
            Some(Item::Interface(Interface { members, is_record: true, ..Interface::default() }))
        }
        ("typing.NamedTuple", ..) | (_, "namedtuple", _) => named_tuple(call, types, line).map(Item::Class),
        (_, maker, [_]) if is_standard_enum(maker) => {
            let mut values = Vec::new();
            for (name, value) in entries(call)? {
                let counted = || automatic(maker, name, &values).filter(|_| call.keyword("start").is_none());
                let known = value.map_or_else(counted, Expr::as_literal);
                values.push(Member::new(name, known.unwrap_or(Type::Opaque("auto()".into())), line));
            }
            let is_nominal = matches!(maker, "Enum" | "Flag") && call.keyword("type").is_none();
            Some(Item::Enum(Enum { values, is_nominal: Some(is_nominal), is_constant: false }))
        }
        _ => None,
    }
}

/// Each name, with its type or value. `None` where only running the call would tell.
fn entries(call: &Call) -> Option<Vec<(&str, Option<&Expr>)>> {
    fn pair(item: &Expr) -> Option<(&str, Option<&Expr>)> {
        match item {
            Expr::Sequence(pair) => Some((pair.first()?.as_str()?, pair.get(1))),
            name => Some((name.as_str()?, None)),
        }
    }
    match call.arguments.get(1).or(call.keyword("field_names")) {
        None => Some(call.keywords.iter().map(|(name, ty)| (name.as_str(), Some(ty))).collect()),
        Some(Expr::Dict(all)) => {
            all.iter().map(|(name, value)| Some((name.as_str()?, Some(value)))).collect()
        }
        Some(Expr::Sequence(all)) => all.iter().map(pair).collect(),
        Some(names @ Expr::Str(_)) => {
            Some(listed_names(names).into_iter().map(|name| (name, None)).collect())
        }
        Some(_) => None,
    }
}

fn named_tuple(call: &Call, types: &Annotations, line: u32) -> Option<Class> {
    let entries = entries(call)?;
    let with_default = match call.keyword("defaults") {
        None | Some(Expr::None) => 0,
        Some(Expr::Sequence(defaults)) => defaults.len(),
        Some(_) => entries.len(),
    };
    let field = |(at, (name, ty)): (usize, &(&str, Option<&Expr>))| Member {
        traits: Traits::FIELD | Traits::READ_ONLY,
        required: Some(at + with_default < entries.len()),
        ..Member::new(*name, types.annotation(*ty), line)
    };
    Some(Class {
        members: entries.iter().enumerate().map(field).collect(),
        heritage: Heritage { marks: Marks::TUPLE, ..Heritage::default() },
        record: Some(entries.iter().map(|(name, _)| (*name).into()).collect()),
        ..Class::default()
    })
}
