//! Finds what programs could do with a class or its instances, and no longer can.

use crate::compare::change::{Ability, Caveat, Change, ChangeKind};
use crate::compare::site::Site;
use crate::model::{Both, Kind, Marks, Side, Surface, Symbol, Version};
use crate::types::{Shape, standard};

/// Each stands two places from its mirror image.
const COMPARISONS: [&str; 4] = ["__lt__", "__le__", "__gt__", "__ge__"];

/// Whether a decorator gives the class this method.
pub(in crate::compare) fn is_generated_for(surface: &Surface, class: &Symbol, method: &str) -> bool {
    COMPARISONS.contains(&method) && surface.has_mark(class, Marks::ORDERED)
}

/// Whether Python does the work of this operator's method with another that the class has.
pub(in crate::compare) fn has_fallback(shape: &Shape, method: &str) -> bool {
    let has = |name: &str| shape.member(name).is_some();
    match method {
        "__bool__" => true,
        "__contains__" => has("__iter__"),
        "__reversed__" => has("__len__") && has("__getitem__"),
        _ if let Some(at) = COMPARISONS.iter().position(|own| *own == method) => has(COMPARISONS[at ^ 2]),
        // `a += b` becomes `a = a + b`.
        _ => method.strip_prefix("__i").is_some_and(|operator| has(&format!("__{operator}"))),
    }
}

/// `None` where a base in another package may decide it.
fn is_hashable(surface: &Surface, class: &Symbol, shape: &Shape) -> Option<bool> {
    let mut marks = surface.lineage(class).into_iter().map(Symbol::marks);
    match marks.find(|marks| marks.intersects(Marks::HASHED | Marks::UNHASHABLE)) {
        Some(marks) => Some(marks.contains(Marks::HASHED)),
        None if surface.has_mark(class, Marks::OPEN_SETTINGS) => None,
        None if shape.unknown_bases.iter().any(standard::is_unhashable) => Some(false),
        // A model compares by its fields, and has no hash unless it is frozen.
        None if !shape.unknown_bases.is_empty() => class.is_record().then_some(false),
        None => Some(true),
    }
}

pub(in crate::compare) fn lost(
    site: &Site,
    symbols: Both<&Symbol>,
    shapes: Both<&Shape>,
    surfaces: Both<&Surface>,
) -> Vec<Change> {
    if surfaces.old.rules.types.is_structural {
        return Vec::new();
    }
    let of_both = |test: &dyn Fn(&Surface, &Symbol, &Shape) -> Option<bool>| {
        Both::from_fn(|version: Version| {
            test(surfaces.get(version), symbols.get(version), shapes.get(version))
        })
    };
    let has = |mark| of_both(&|surface, class, _| Some(surface.has_mark(class, mark)));
    let is = |kind, is_record| of_both(&|_, own, _| Some(own.kind() == kind && own.is_record() == is_record));
    let is_lost = |able: Both<Option<bool>>| able == Both { old: Some(true), new: Some(false) };
    let (is_dict, is_protocol) = (is(Kind::Interface, true), is(Kind::Interface, false));
    let is_class = symbols.map(|symbol| symbol.kind() == Kind::Class);
    let fields = Both::from_fn(|version| surfaces.get(version).positional(symbols.get(version)));
    // A field that was removed or renamed is a change of its own.
    let has_moved_fields =
        fields.old != fields.new && fields.old.iter().all(|name| fields.new.contains(name));
    let is_tuple = has(Marks::TUPLE);
    let is_open = symbols.map(|symbol| Some(symbol.is_public() && !symbol.marks().contains(Marks::FINAL)));
    let is_all_in_sight = is_class.all(|is| is)
        && shapes.new.unknown_bases.iter().all(|base| shapes.old.unknown_bases.contains(base))
        && (symbols.new.is_record() || !surfaces.new.has_mark(symbols.new, Marks::DECORATED));
    let abilities = [
        (Ability::Subclassing, is_lost(is_open) && symbols.new.is_public()),
        (Ability::Hashing, is_class.all(|is| is) && is_lost(of_both(&is_hashable))),
        (
            Ability::Ordering,
            is_lost(has(Marks::ORDERED)) && COMPARISONS.iter().any(|name| shapes.new.member(name).is_none()),
        ),
        (
            Ability::Unpacking,
            is_tuple.old == Some(true)
                && site.side() != Side::Input
                && match is_tuple.new {
                    Some(true) => has_moved_fields,
                    _ => shapes.new.member("__iter__").is_none() && shapes.new.unknown_bases.is_empty(),
                },
        ),
        // A base in another package may be a TypedDict.
        (
            Ability::Keys,
            is_lost(is_dict)
                && is_class.new
                && (symbols.new.is_record() || shapes.new.unknown_bases.is_empty()),
        ),
        (Ability::Attributes, is_class.old && is_dict.new == Some(true)),
        (
            Ability::InstanceCheck,
            is_protocol.new == Some(true)
                && !symbols.new.marks().contains(Marks::RUNTIME_CHECKED)
                && symbols.old.marks().contains(Marks::RUNTIME_CHECKED),
        ),
        (Ability::Conformance, is_lost(is_protocol) && is_class.new && site.side() != Side::Output),
        (Ability::FieldListing, is_lost(has(Marks::DATACLASS)) && is_all_in_sight),
        (Ability::AnyMember, is_lost(has(Marks::OPEN)) && is_all_in_sight),
    ];
    let are_stated = |ability: &Ability| {
        surfaces.all(|surface| !surface.is_early)
            || matches!(ability, Ability::Keys | Ability::Attributes | Ability::Conformance)
    };
    let lost = abilities.into_iter().filter(|(ability, is_lost)| *is_lost && are_stated(ability));
    let change = |(ability, _)| {
        let mut change = site.change(ChangeKind::AbilityLost(ability));
        let is_seldom_used = matches!(ability, Ability::FieldListing | Ability::AnyMember);
        change.subject.caveat = change.subject.caveat.or(is_seldom_used.then_some(Caveat::SeldomUsed));
        change
    };
    lost.map(change).collect()
}
