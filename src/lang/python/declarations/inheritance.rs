//! Takes a linked surface, and marks the classes that are a TypedDict or a record only through their bases.

use crate::model::{Class, Interface, Item, Kind, Primitive, Surface, Symbol, Type, last_segment};

/// Bases that give no members.
const MARKERS: [&str; 5] =
    ["typing.Generic", "typing.Protocol", "typing.TypedDict", "typing.NamedTuple", "abc.ABC"];
/// The classes of other packages whose subclasses are constructed from their fields.
const MODELS: [&str; 6] = ["BaseModel", "BaseSettings", "GenericModel", "RootModel", "SQLModel", "Struct"];
/// Bases may go round in a circle.
const DEEPEST: usize = 32;

pub(in crate::lang::python) fn classify_by_bases(surface: &mut Surface) {
    let is_marker = |base: &Type| {
        *base == Type::Primitive(Primitive::Unknown)
            || base.as_named().is_some_and(|(name, _)| MARKERS.contains(&name.as_str()))
    };
    for heritage in surface.symbols.iter_mut().filter_map(Symbol::heritage_mut) {
        heritage.bases = heritage.bases.iter().filter(|base| !is_marker(base)).cloned().collect();
    }
    for _ in 0..DEEPEST {
        let record_kind = |base: &Type| match surface.declaration(base) {
            Some((base, _)) => {
                Some(surface.unaliased(base)).filter(|base| base.is_record()).map(|base| base.kind())
            }
            None => {
                base.as_named().filter(|(name, _)| MODELS.contains(&last_segment(name))).map(|_| Kind::Class)
            }
        };
        let plain = surface
            .symbols
            .iter()
            .enumerate()
            .filter(|(_, symbol)| symbol.kind() == Kind::Class && !symbol.is_record());
        let found: Vec<_> = plain
            .filter_map(|(at, symbol)| Some((at, symbol.bases().iter().find_map(record_kind)?)))
            .collect();
        if found.is_empty() {
            return;
        }
        for (at, kind) in found {
            let item = &mut surface.symbols[at].item;
            let Item::Class(class) = item else { continue };
            class.record = Some(Vec::new());
            if kind == Kind::Interface {
                let Class { members, heritage, .. } = std::mem::take(class);
                *item = Item::Interface(Interface { members, heritage, is_record: true, owner: None });
            }
        }
    }
}
