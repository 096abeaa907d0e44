//! Takes a conjunction of schemas, and gives what it asks of a value beside its type, the tightest of each kind.

use std::collections::{BTreeMap, BTreeSet};

use super::conjunction::{Conjunction, name_of};
use super::files::{Files, REFERENCE};
use super::json::Json;
use crate::model::{Field, Traits, Type};

const OF_STRINGS: &[&str] =
    &["minLength", "maxLength", "pattern", "format", "contentEncoding", "contentMediaType", "contentSchema"];
const OF_NUMBERS: &[&str] = &["minimum", "maximum", "multipleOf", "format"];
const OF_ARRAYS: &[&str] = &[
    "minItems",
    "maxItems",
    "uniqueItems",
    "contains",
    "minContains",
    "maxContains",
    "prefixItems",
    "unevaluatedItems",
];
const OF_OBJECTS: &[&str] = &[
    "minProperties",
    "maxProperties",
    "additionalProperties",
    "unevaluatedProperties",
    "patternProperties",
    "propertyNames",
    "dependentRequired",
    "dependentSchemas",
];
/// These are not modelled, so a change to their text is all that is seen.
const OF_ANY: &[&str] = &["not", "if", "then", "else"];

pub(super) type Bounds = BTreeMap<&'static str, Type>;

pub(super) fn bounded(ty: Type, bounds: Bounds) -> Type {
    let field =
        |(name, ty): (&str, Type)| Field { name: name.into(), ty, required: true, traits: Traits::empty() };
    if bounds.is_empty() {
        return ty;
    }
    Type::Intersection([ty, Type::Object(bounds.into_iter().map(field).collect())].into())
}

/// `kind` is the word of a schema's `type`, or `None` for any.
pub(super) fn of<'a>(all: &Conjunction<'a>, kind: Option<&str>, files: &'a Files) -> Bounds {
    let lists: &[&[&'static str]] = match kind {
        Some("string") => &[OF_STRINGS, OF_ANY],
        Some("integer" | "number") => &[OF_NUMBERS, OF_ANY],
        Some("array") => &[OF_ARRAYS, OF_ANY],
        Some("object") => &[OF_OBJECTS, OF_ANY],
        Some(_) => &[],
        None => &[OF_STRINGS, OF_NUMBERS, OF_ARRAYS, OF_ANY],
    };
    let keywords = lists.iter().copied().flatten();
    let mut bounds: Bounds =
        keywords.filter_map(|keyword| bound(all, keyword, kind == Some("integer"))).collect();
    bounds.extend(tag(all, files).filter(|_| kind == Some("object")).map(|tag| ("discriminator", tag)));
    bounds
}

fn bound(all: &Conjunction, keyword: &'static str, is_integer: bool) -> Option<(&'static str, Type)> {
    let numbers = || all.each(keyword).filter_map(|node| node.json.number());
    let value = match keyword {
        "minimum" => return limit(all, [keyword, "exclusiveMinimum"], 1.0, is_integer),
        "maximum" => return limit(all, [keyword, "exclusiveMaximum"], -1.0, is_integer),
        _ if keyword.starts_with("min") => {
            Type::number_literal(numbers().reduce(f64::max).filter(|&it| it > 0.0)?)
        }
        _ if keyword.starts_with("max") => Type::number_literal(numbers().reduce(f64::min)?),
        "multipleOf" => Type::number_literal(numbers().reduce(f64::max)?),
        "uniqueItems" => all.says(keyword).then(|| Type::boolean_literal(true))?,
        "additionalProperties" | "unevaluatedProperties" => {
            let is_closed = all.each(keyword).any(|node| matches!(node.json, Json::Boolean(false)));
            return is_closed.then(|| ("additionalProperties", Type::boolean_literal(false)));
        }
        _ if all.first(keyword)?.text().is_none() => {
            let schemas: BTreeSet<_> =
                all.each(keyword).map(|node| node.json.written().to_string()).collect();
            Type::Opaque(Vec::from_iter(schemas).join(" and ").into())
        }
        _ => {
            let texts = all.each(keyword).filter_map(|node| node.json.text());
            let mut texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
            texts.sort();
            texts.dedup();
            (!texts.is_empty()).then(|| Type::string_literal(&texts.join(" and ")))?
        }
    };
    Some((keyword, value))
}

/// 3.0 marks a limit as exclusive with a flag, and 3.1 gives the number under the other keyword. `sign` is that of the
/// direction in which it gets tighter.
fn limit(
    all: &Conjunction,
    [plain, exclusive]: [&'static str; 2],
    sign: f64,
    is_integer: bool,
) -> Option<(&'static str, Type)> {
    let limits = all.schemas.iter().flat_map(|schema| {
        let flag = schema.json.get(exclusive);
        [schema.json.get(plain).number().map(|at| (at, flag.is_true())), flag.number().map(|at| (at, true))]
    });
    let (at, is_exclusive) =
        limits.flatten().max_by(|a, b| (sign * a.0).total_cmp(&(sign * b.0)).then(a.1.cmp(&b.1)))?;
    Some(match is_exclusive {
        true if is_integer && at.fract() == 0.0 => (plain, Type::number_literal(at + sign)),
        true => (exclusive, Type::number_literal(at)),
        false => (plain, Type::number_literal(at)),
    })
}

/// `kind=cat`, for an arm that a discriminator picks by that value.
fn tag<'a>(all: &Conjunction<'a>, files: &'a Files) -> Option<Type> {
    let holder = all.schemas.iter().find(|schema| schema.json.entry("discriminator").is_some())?;
    let (discriminator, is_own) = (holder.get("discriminator"), |reference: &str| {
        let named = format!("#/components/schemas/{reference}");
        files
            .find(holder.file, reference)
            .or_else(|| files.find(holder.file, &named))
            .is_some_and(|it| all.has(it))
    });
    let mapping = discriminator.get("mapping").json.entries().iter();
    let mut values: Vec<_> =
        mapping.filter(|entry| entry.value.text().is_some_and(is_own)).map(|it| it.key.clone()).collect();
    if values.is_empty() {
        let arms = holder.get("oneOf").items().chain(holder.get("anyOf").items());
        values.extend(
            arms.filter_map(|arm| arm.json.get(REFERENCE).text()).filter(|it| is_own(it)).map(name_of),
        );
    }
    // A value that the arm fixes itself is compared as its property.
    let property = discriminator.json.get("propertyName").text()?;
    let own = Conjunction::of(
        files,
        all.each("properties").filter_map(|it| Some(it.with(&it.json.entry(property)?.value))),
    );
    let is_fixed = own.first("const").or(own.first("enum")).is_some();
    (!is_fixed).then(|| Type::string_literal(&format!("{property}={}", values.join("|"))))
}
