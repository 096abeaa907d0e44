//! Takes a class that extends one of `enum`'s, and gives its values.

use crate::lang::python::syntax::{Class, Expr, Simple, Stmt, docstring};
use crate::model::{Docs, Enum, Member, Type};

/// `None` for any other class.
pub(super) fn read(class: &Class) -> Option<Enum> {
    let is_enum = class.has_base(|base| matches!(base, "Enum" | "StrEnum" | "IntEnum" | "Flag" | "IntFlag"));
    let is_plain = || class.bases.iter().all(|base| matches!(base.last_name(), "Enum" | "Flag"));
    is_enum.then(|| Enum { values: values(class), is_nominal: Some(is_plain()), is_constant: false })
}

fn values(class: &Class) -> Vec<Member> {
    let value = |(index, statement): (usize, &Stmt)| {
        let Stmt::Simple { line, simple } = statement else { return None };
        let Simple::Assign { target: Expr::Path(name), value: Some(value), .. } = &**simple else {
            return None;
        };
        let ty = value.as_literal().unwrap_or_else(|| Type::Opaque(value.to_string().into()));
        let docs = Docs::new(docstring(&class.body[index + 1..]));
        let is_reserved = (name.starts_with('_') && name.ends_with('_')) || name.starts_with("__");
        (!is_reserved).then(|| Member { docs, ..Member::new(name.clone(), ty, *line) })
    };
    class.body.iter().enumerate().filter_map(value).collect()
}
