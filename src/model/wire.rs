//! How a surface holds an HTTP API.
//!
//! An operation is a public interface that is named by its route, as in `POST /pots/{id}`. Its members are its
//! parameters (`query.limit`), its `body`, its responses (`response.200`) and its `security`. A body or a response has a
//! member for each media type, such as `(application/json)`. Each object schema is a private interface. A type with
//! bounds is its intersection with an object of those, and a parameter in an unusual style is that style applied to its type.

use rustc_hash::FxHashSet;

use super::item::Item;
use super::member::{Member, STRING_INDEX};
use super::names::{Name, display_name};
use super::surface::Surface;
use super::symbol::Symbol;
use super::types::{Field, Type};

pub(crate) const VERBS: [&str; 8] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];
pub(crate) const BODY: &str = "body";
pub(crate) const RESPONSE: &str = "response";
pub(crate) const SECURITY: &str = "security";
/// The member for the media type that goes without saying.
pub(crate) const JSON: &str = "(application/json)";
/// What a schema is called that has no name of its own.
pub(crate) const UNNAMED: &str = "object";

/// `POST /pots/{}` of `POST /pots/{id}`, as a path parameter's name is not sent.
pub(crate) fn route_key(route: &str) -> Name {
    let mut pieces = route.split('{');
    let mut key = Name::from(pieces.next().unwrap_or_default());
    pieces.for_each(|piece| key.extend(["{}", piece.split_once('}').map_or("", |(_, rest)| rest)]));
    key
}

/// One of the things that a value may be.
#[derive(Clone, Copy)]
pub(crate) struct Arm<'a> {
    pub ty: &'a Type,
    /// Sorted by their keywords.
    pub bounds: &'a [Field],
    /// If it is an object.
    pub object: Option<&'a Symbol>,
}

impl Surface {
    /// The arms of a type, through its aliases.
    pub fn wire_arms<'a>(&'a self, ty: &'a Type) -> Vec<Arm<'a>> {
        let (mut arms, mut pending, mut seen) = (Vec::new(), vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            let (ty, bounds) = match (ty, ty.parts()) {
                (Type::Intersection(_), [ty, Type::Object(bounds)]) => (ty, &bounds[..]),
                _ => (ty, &[][..]),
            };
            let symbol = ty.as_reference().and_then(|(reference, _)| self.referent(reference));
            match (ty, symbol) {
                (Type::Applied(_), _) => pending.extend(ty.parts().last()),
                (Type::Union(all), _) => pending.extend(all.iter().rev()),
                (_, Some(Symbol { id, item: Item::Alias(alias), .. })) => {
                    pending.extend(seen.insert(*id).then_some(&alias.value))
                }
                _ => arms.push(Arm { ty, bounds, object: symbol }),
            }
        }
        arms
    }

    /// A type as a report shows it: without bounds, and with its aliases spelled out for a few levels.
    pub fn wire_outline(&self, ty: &Type, levels: usize) -> Type {
        let inner =
            |ty: &Type| levels.checked_sub(1).map_or(Type::Any, |levels| self.wire_outline(ty, levels));
        Type::union(self.wire_arms(ty).iter().map(|arm| match (arm.ty, arm.object.map(Symbol::members)) {
            (Type::List(item), _) => Type::list(inner(item)),
            (_, Some([Member { name, ty, .. }])) if name == STRING_INDEX => Type::map(inner(ty)),
            (_, Some([Member { name, ty, .. }])) if name == JSON => inner(ty),
            (Type::Named(reference), _) => Type::Opaque(display_name(&reference.name).into()),
            (other, _) => other.clone(),
        }))
    }
}
