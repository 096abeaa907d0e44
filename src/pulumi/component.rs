//! Takes a hand-written resource and the same class as the plain reader sees it, and joins the two.
//!
//! Pulumi sees only a resource's inputs and outputs. Programs can use the rest of a hand-written one as they would any
//! class, so it is compared as one.

use crate::model::{Class, Member, Name, PulumiItem, PulumiRole, Traits, Type, sort_members};

/// Call it while the member's type is still as it was written. `pulumi_name` says what Pulumi calls a path of the file.
pub(crate) fn note_output(member: &mut Member, pulumi_name: impl Fn(&str) -> Option<Name>) {
    let is_output = |(path, _): (&Name, _)| pulumi_name(path).is_some_and(|name| name == "Output");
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
                // Only the plain reader knows the type parameters of the class.
                let is_generic =
                    |member: &Member| member.ty.contains(&|part| matches!(part, Type::Variable(_)));
                if is_generic(member) && !is_generic(output) {
                    output.ty = member.ty.clone();
                }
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
