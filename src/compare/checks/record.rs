//! The checks of the constructor that a record gets from its fields.

use super::call;
use super::pair::MemberPair;
use crate::compare::change::{Caveat, Change, ChangeKind, MemberKind};
use crate::compare::matching::Evidence;
use crate::compare::positions::positions;
use crate::compare::site::Site;
use crate::model::{Both, Marks, Member, Name, Side, Surface, Symbol, Traits, Type, Version};
use crate::types::Shape;

/// The fields of a record moved, or can now be given only by name. `refuses` says whether a new field cannot take what
/// an old one did.
pub(in crate::compare) fn field_order(
    site: &Site,
    order: Both<&[Name]>,
    shapes: Both<&Shape>,
    mut refuses: impl FnMut(Both<&Type>) -> bool,
) -> Vec<Change> {
    let shift = call::shifted(order, |name| name).map(|(mut kind, _)| {
        let in_place = order.old.iter().zip(order.new).filter(|(old, new)| old != new);
        let mut fields = in_place.filter_map(|(old, new)| shapes.old.member(old).zip(shapes.new.member(new)));
        kind.note_refusal(fields.any(|(old, new)| refuses(Both { old: &old.ty, new: &new.ty })));
        site.change(kind)
    });
    let by_position = positions(order.new);
    let is_keyword_only = |name: &&Name| {
        !by_position.contains_key(name)
            && shapes.new.member(name).is_some_and(|field| field.traits.contains(Traits::FIELD))
    };
    let keyword_only = order.old.iter().filter(is_keyword_only).map(|name| {
        site.inner(name, Some(MemberKind::Property))
            .on(Side::Input)
            .change(ChangeKind::PassingLost { by_position: true })
    });
    shift.into_iter().chain(keyword_only).collect()
}

/// The keywords by which a record's constructor takes a field, the usual one first.
fn keywords<'m>(surface: &Surface, record: &Symbol, field: &'m Member) -> Vec<&'m Name> {
    let takes_name = || *field.keyword() != field.name && surface.has_mark(record, Marks::TAKES_NAMES);
    let all = [field.keyword()].into_iter().chain(takes_name().then_some(&field.name));
    all.filter(|_| field.traits.contains(Traits::FIELD)).collect()
}

/// `size: int` → `size: int = field(init=False)`, or a new alias.
pub(super) fn keyword_lost(pair: &MemberPair) -> Option<Change> {
    let (records, constructor) = (pair.holders.symbols?, pair.rules.classes.constructor);
    let is_implied = pair.holders.shapes?.all(|shape| shape.member(constructor).is_none());
    (is_implied && pair.is_given_to_record() && records.all(Symbol::is_class)).then_some(())?;
    let Both { old, new } = Both::from_fn(|version: Version| {
        keywords(pair.surfaces.get(version), records.get(version), pair.members.get(version))
    });
    let lost = old.into_iter().find(|keyword| !new.contains(keyword))?;
    let mut site = pair.site.clone();
    site.subject.member = Some(constructor.into());
    let is_open = Both::from_fn(|version| {
        pair.surfaces.get(version).has_mark(records.get(version), Marks::OPEN_SETTINGS)
    });
    if is_open.new && !new.is_empty() && !(is_open.old && pair.members.new.wire_name.is_some()) {
        site.subject.caveat = Some(Caveat::Settings);
    }
    let site = site.inner(lost, Some(MemberKind::Parameter)).on(Side::Input);
    Some(site.change(match new.first() {
        Some(&to) => ChangeKind::Renamed { to: to.clone(), evidence: Evidence::Owner, types: pair.types() },
        None => ChangeKind::Removed(pair.types().old),
    }))
}
