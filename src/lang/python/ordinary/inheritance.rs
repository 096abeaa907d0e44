//! Settles what a class is through its bases: a TypedDict, a record, or neither.

use crate::model::{Kind, Primitive, Surface, Type, last_segment};

/// Bases that give no members.
const MARKERS: [&str; 5] =
    ["typing.Generic", "typing.Protocol", "typing.TypedDict", "typing.NamedTuple", "abc.ABC"];
/// The classes of other packages whose subclasses are constructed from their fields.
const MODELS: [&str; 6] = ["BaseModel", "BaseSettings", "GenericModel", "RootModel", "SQLModel", "Struct"];
/// Bases may go round in a circle.
const DEEPEST: usize = 32;

pub(super) fn classify_by_bases(surface: &mut Surface) {
    let is_marker = |base: &Type| {
        *base == Type::Primitive(Primitive::Unknown)
            || base.as_named().is_some_and(|(name, _)| MARKERS.contains(&name.as_str()))
    };
    for symbol in surface.symbols.iter_mut().filter(|symbol| symbol.bases.iter().any(is_marker)) {
        symbol.bases = symbol.bases.iter().filter(|base| !is_marker(base)).cloned().collect();
    }
    for _ in 0..DEEPEST {
        let record_kind = |base: &Type| match surface.declaration(base) {
            Some((base, _)) => {
                Some(surface.unaliased(base)).filter(|base| base.is_record).map(|base| base.kind)
            }
            None => {
                base.as_named().filter(|(name, _)| MODELS.contains(&last_segment(name))).map(|_| Kind::Class)
            }
        };
        let plain = surface
            .symbols
            .iter()
            .enumerate()
            .filter(|(_, symbol)| symbol.kind == Kind::Class && !symbol.is_record);
        let found: Vec<_> =
            plain.filter_map(|(at, symbol)| Some((at, symbol.bases.iter().find_map(record_kind)?))).collect();
        if found.is_empty() {
            return;
        }
        for (at, kind) in found {
            (surface.symbols[at].kind, surface.symbols[at].is_record) = (kind, true);
        }
    }
}
