//! Takes a hand-written resource and the same class as the plain reader sees it, and joins the two.
//!
//! Pulumi sees only a resource's inputs and outputs. Programs can use the rest of a hand-written one as they would any
//! class, so it is compared as one.

use crate::model::{Class, Member, Name, PulumiItem, PulumiRole, Traits, last_segment, sort_members};

/// Call it while the member's type is still as it was written.
pub(crate) fn note_output(member: &mut Member) {
    let is_output = |(name, arguments): (&Name, &[_])| last_segment(name) == "Output" && arguments.len() == 1;
    let is_wrapped = member.ty.arms().iter().any(|arm| arm.as_named().is_some_and(is_output));
    member.traits.set(Traits::OUTPUT, is_wrapped);
}

/// `class` lacks Pulumi's own base. `has_symbol` says which of its methods are declared as symbols of their own.
pub(crate) fn add_class(item: &mut PulumiItem, mut class: Class, has_symbol: impl Fn(&str) -> bool) {
    sort_members(&mut item.members);
    let PulumiRole::Resource(role) = &mut item.role else { return };
    (role.is_whole_class, role.heritage) = (true, class.heritage);
    sort_members(&mut class.members);
    class.members.retain_mut(|member| {
        match item.members.binary_search_by(|output| output.name.cmp(&member.name)) {
            Ok(at) => {
                let output = &mut item.members[at];
                (output.traits, output.required) = (member.traits, output.required.or(member.required));
                false
            }
            Err(_) => {
                member.traits |= Traits::CLASS_ONLY;
                member.traits.set(Traits::OWN_SYMBOL, has_symbol(&member.name));
                true
            }
        }
    });
    item.members.append(&mut class.members);
    sort_members(&mut item.members);
}
