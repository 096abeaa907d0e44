//! Takes a class that extends one of `enum`'s, and gives its values and methods.

use crate::lang::python::syntax::{Class, Expr, Simple, Stmt, docstring};
use crate::link::file_api::FileApi;
use crate::model::{Docs, Enum, Item, Kind, Location, Member, Primitive, Side, Symbol, Traits, Type, join};

pub(in crate::lang::python) fn is_standard_enum(name: &str) -> bool {
    matches!(name, "Enum" | "StrEnum" | "IntEnum" | "Flag" | "IntFlag")
}

/// `None` for any other class.
pub(super) fn read(class: &Class) -> Option<Enum> {
    let is_enum = class.has_base(is_standard_enum);
    let is_plain = || class.bases.iter().all(|base| matches!(base.last_name(), "Enum" | "Flag"));
    is_enum.then(|| Enum { values: values(class), is_nominal: Some(is_plain()), is_constant: false })
}

pub(super) fn values(class: &Class) -> Vec<Member> {
    let (mut values, has_maker) = (Vec::new(), class.functions().any(|function| function.name == "__new__"));
    for (index, statement) in class.body.iter().enumerate() {
        if let Stmt::Simple { line, simple } = statement
            && let Simple::Assign { target: Expr::Path(name), value: Some(value), .. } = &**simple
            && !(name.starts_with('_') && name.ends_with('_'))
            && !name.starts_with("__")
        {
            // A `__new__` usually keeps the first of several arguments as the value.
            let value = match value {
                Expr::Sequence(arguments) if has_maker => arguments.first().unwrap_or(value),
                _ => value,
            };
            let known = if value.last_name() == "auto" {
                automatic(class.bases.last().map_or("", Expr::last_name), name, &values)
            } else {
                evaluated(value, &values)
            };
            let ty = known.unwrap_or_else(|| Type::Opaque(value.to_string().into()));
            let docs = Docs::new(docstring(&class.body[index + 1..]));
            values.push(Member { docs, ..Member::new(name.clone(), ty, *line) });
        }
    }
    values
}

/// An enum has only values, so its methods and properties are symbols of their own.
pub(super) fn method(holder: &Symbol, member: Member) -> Option<Symbol> {
    let is_public =
        member.traits.intersects(Traits::METHOD | Traits::PROPERTY) && !member.name.starts_with('_');
    let (ty, is_called) = (Type::clone(&member.ty), member.traits.contains(Traits::METHOD));
    let item = if is_called { Item::Function(ty) } else { Item::Constant(ty) };
    let location = Location { line: member.line, ..holder.location.clone() };
    is_public.then(|| Symbol {
        docs: member.docs,
        deprecated: member.deprecated,
        stability: member.traits.into(),
        states_defaults: true,
        ..Symbol::new(join(&holder.name, &member.name), item, Side::Output, location)
    })
}

/// Makes an enum of a class, once it is known that one of its bases is one.
pub(super) fn convert(api: &mut FileApi, name: &str, values: Vec<Member>, is_nominal: Option<bool>) {
    let Some(class) = api.find_mut(name).filter(|class| class.kind() == Kind::Class) else { return };
    let methods: Vec<_> = class.members().iter().filter_map(|member| method(class, member.clone())).collect();
    (class.item, class.side) = (Item::Enum(Enum { values, is_nominal, is_constant: false }), Side::Enum);
    class.sort_members();
    methods.into_iter().for_each(|method| api.declare(method));
}

fn integer(ty: &Type) -> Option<u32> {
    if let Type::Literal(Primitive::Integer, text) = ty { text.parse().ok() } else { None }
}

/// What `auto()` gives, where members are also strings or numbers. In any other enum it says that values do not matter.
pub(super) fn automatic(base: &str, name: &str, earlier: &[Member]) -> Option<Type> {
    let last = earlier.last().map_or(Some(0), |last| integer(&last.ty));
    let number = match base {
        "StrEnum" => return Some(Type::string_literal(&name.to_lowercase())),
        "IntEnum" => last?.checked_add(1),
        "IntFlag" => last?.checked_add(1)?.checked_next_power_of_two(),
        _ => None,
    };
    Some(Type::number_literal(number?.into()))
}

/// A literal, a tuple, an earlier member, `1 << 3` or `READ | WRITE`.
fn evaluated(value: &Expr, earlier: &[Member]) -> Option<Type> {
    let number = match value {
        Expr::Path(name) => return Some(Type::clone(&earlier.iter().rfind(|own| own.name == *name)?.ty)),
        Expr::Sequence(items) => {
            return items.iter().map(|item| evaluated(item, earlier)).collect::<Option<_>>().map(Type::Tuple);
        }
        Expr::BitOr(flags) => {
            flags.iter().try_fold(0, |all, flag| Some(all | integer(&evaluated(flag, earlier)?)?))
        }
        Expr::Other(text) => {
            let (_, shift) = text.split_once("<<").filter(|(one, _)| one.trim() == "1")?;
            1_u32.checked_shl(shift.trim().parse().ok()?)
        }
        literal => return literal.as_literal(),
    };
    Some(Type::number_literal(number?.into()))
}
