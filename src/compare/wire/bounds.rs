//! Takes the bounds that two versions set on one value, and says of each whether it lets more values through or fewer.

use std::collections::BTreeSet;

use crate::compare::change::{ChangeKind, WireChange};
use crate::compare::relation::Relation;
use crate::model::{Both, Field, Side, Type};

/// Pairs of a format and one that has all its values.
const WIDER_FORMATS: [(&str, &str); 2] = [("int32", "int64"), ("float", "double")];

fn number(value: &Type) -> Option<f64> {
    if let Type::Literal(_, text) = value { text.parse().ok() } else { None }
}

/// `minimum` of `exclusiveMinimum`, as both are one limit.
fn kind(keyword: &str) -> String {
    keyword.strip_prefix("exclusive").map_or(keyword.to_owned(), str::to_lowercase)
}

pub(super) fn changes(bounds: Both<&[Field]>, side: Side) -> Vec<ChangeKind> {
    let kinds: BTreeSet<_> = bounds.old.iter().chain(bounds.new).map(|bound| kind(&bound.name)).collect();
    let change = |keyword: String| {
        let own = bounds.map(|all| all.iter().find(|bound| kind(&bound.name) == keyword));
        // A client ignores the keys that it does not know.
        if own.old == own.new || (keyword == "additionalProperties" && side == Side::Output) {
            return None;
        }
        let shown = |bound: &Field| match bound.name == keyword {
            true => bound.ty.clone(),
            false => Type::Opaque(format!("{} (exclusive)", bound.ty).into()),
        };
        let (relation, values) = (relation(&keyword, own), own.map(|bound| bound.map(shown)));
        Some(ChangeKind::Wire(WireChange::Bound { keyword: keyword.into(), values, relation }))
    };
    if bounds.old == bounds.new { Vec::new() } else { kinds.into_iter().filter_map(change).collect() }
}

fn relation(keyword: &str, bounds: Both<Option<&Field>>) -> Relation {
    let by = |is_narrower| if is_narrower { Relation::Narrower } else { Relation::Wider };
    let (old, new) = match (bounds.old, bounds.new) {
        (Some(old), Some(new)) => (old, new),
        // Most servers do not check a format or a content, and a discriminator often only states what was so.
        (None, _)
            if ["format", "discriminator", "if"].contains(&keyword) || keyword.starts_with("content") =>
        {
            return if keyword == "discriminator" { Relation::Same } else { Relation::Unknown };
        }
        (old, _) => return by(old.is_none()),
    };
    let is_within = |a: &Field, b: &Field| {
        WIDER_FORMATS.iter().any(|(narrow, wide)| {
            (&a.ty, &b.ty) == (&Type::string_literal(narrow), &Type::string_literal(wide))
        })
    };
    match number(&old.ty).zip(number(&new.ty)) {
        Some((was, is)) if keyword == "multipleOf" => {
            match ((is / was).fract() == 0.0, (was / is).fract() == 0.0) {
                (false, false) => Relation::Unrelated,
                (is_multiple, _) => by(is_multiple),
            }
        }
        Some((was, is)) if was == is => by(new.name != keyword),
        Some((was, is)) => by((is > was) == keyword.starts_with("min")),
        None if is_within(old, new) || is_within(new, old) => by(is_within(new, old)),
        None if keyword == "discriminator" && old.ty.as_string().is_some_and(|tag| !tag.ends_with('=')) => {
            Relation::Unrelated
        }
        None => Relation::Unknown,
    }
}
