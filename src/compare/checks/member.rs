//! The checks that hold for a member of anything: a class, an interface, an enum or one of Pulumi's types.

use super::pair::{MemberPair, may_be_undefined, was_and_is_maybe_undefined};
use crate::compare::change::{Change, ChangeKind};
use crate::compare::site::Site;
use crate::model::{Both, Primitive, Remark, Side, Type};
use crate::pulumi::generator::GeneratorFeature;

/// `size?: number` → `size: number`, or the other way round.
pub(super) fn requiredness(pair: &MemberPair) -> Option<Change> {
    let Both { old, new } = pair.members;
    let is_required = new.required.filter(|&is| old.required == Some(!is))?;
    if was_and_is_maybe_undefined(pair.site, pair.members)
        || (pair.is_attribute() && !pair.is_given_to_record())
    {
        return None;
    }
    let kind = if is_required {
        ChangeKind::NowRequired(pair.types())
    } else {
        ChangeKind::NowOptional(pair.types())
    };
    // Readers find an attribute either way, and were ready for the `undefined` in `size: number | undefined` or `size: any`.
    let has_anything = pair.rules.types.optional_is_undefined
        && (new.ty == Type::Any || matches!(*old.ty, Type::Any | Type::Primitive(Primitive::Unknown)));
    let concerns_only_writers =
        pair.is_attribute() || (!is_required && (may_be_undefined(old) || has_anything));
    Some(if concerns_only_writers { pair.site.change_for(Side::Input, kind) } else { pair.site.change(kind) })
}

/// `size: int = 1` → `size: int = 2`. Only Pulumi's code says that a member has no default at all.
pub(super) fn default(pair: &MemberPair) -> Option<Change> {
    let defaults = pair.members.map(|member| &member.default);
    let are_stated = match pair.holders.are_pulumi() {
        true => defaults.all(Option::is_some) || pair.holders.symbols?.all(|holder| holder.states_defaults),
        false => defaults.all(Option::is_some) && pair.is_given_to_record(),
    };
    (are_stated && defaults.old != defaults.new)
        .then(|| pair.site.change(ChangeKind::Default(defaults.cloned())))
}

pub(super) fn deprecation(pair: &MemberPair) -> Option<Change> {
    let change = deprecated(pair.site, pair.members.map(|member| &member.deprecated))?;
    let is_generated_output = pair.holders.are_generated && pair.site.side() == Side::Output;
    (!(is_generated_output && pair.generators.explains(GeneratorFeature::DeprecatedOutputs)))
        .then_some(change)
}

/// A deprecation came or went, on a member or on a whole symbol. A new message is no change.
pub(in crate::compare) fn deprecated(site: &Site, messages: Both<&Option<Remark>>) -> Option<Change> {
    match (messages.old, messages.new) {
        (None, Some(message)) => Some(site.change(ChangeKind::Deprecated(message.clone()))),
        (Some(message), None) => Some(site.change(ChangeKind::Undeprecated(message.clone()))),
        (None, None) | (Some(_), Some(_)) => None,
    }
}
