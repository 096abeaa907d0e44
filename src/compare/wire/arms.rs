//! Takes the arms of a union in two versions, and pairs those that stand for each other.

use crate::model::wire::{Arm, UNNAMED};
use crate::model::{Both, Member, Primitive, Side, Symbol, Type, display_name};

/// Which arms can be compared with each other.
#[derive(PartialEq)]
enum Sort {
    Object,
    List,
    Text,
    Number,
    Any,
    Other,
}

fn sort(arm: &Arm) -> Sort {
    match arm.ty {
        _ if arm.object.is_some() => Sort::Object,
        Type::List(_) => Sort::List,
        Type::Primitive(Primitive::String) => Sort::Text,
        Type::Primitive(Primitive::Integer | Primitive::Number) => Sort::Number,
        Type::Any => Sort::Any,
        _ => Sort::Other,
    }
}

pub(super) fn has_parts(arm: &Arm) -> bool {
    matches!(sort(arm), Sort::Object | Sort::List)
}

/// The properties that have one value, by which objects are told apart.
fn tags(object: &Symbol) -> impl Iterator<Item = &Member> {
    object.members().iter().filter(|member| matches!(*member.ty, Type::Literal(..)))
}

/// How much two arms of one sort are alike, the more the higher. `None` if they cannot be the same.
fn likeness(a: &Arm, b: &Arm) -> Option<(bool, bool, usize, bool)> {
    let Some((one, other)) = a.object.zip(b.object) else {
        let items = |arm: &Arm| arm.ty.parts().first().map(std::mem::discriminant);
        return Some((a.ty == b.ty, items(a) == items(b), 0, a.bounds == b.bounds));
    };
    let agreements: Vec<_> =
        tags(one).filter_map(|tag| Some(other.member(&tag.name)?.ty.has_arm(&tag.ty))).collect();
    let shared = one.members().iter().filter(|member| other.member(&member.name).is_some());
    let same = shared.map(|member| {
        1 + usize::from(other.member(&member.name).is_some_and(|it| it.required == member.required))
    });
    let share =
        (50 * same.sum::<usize>()).checked_div(one.members().len().max(other.members().len())).unwrap_or(100);
    let name = display_name(&one.name);
    let (is_tagged, is_named) =
        (agreements.contains(&true), name != UNNAMED && name == display_name(&other.name));
    let is_alike = is_named || (!agreements.contains(&false) && (is_tagged || share > 0));
    is_alike.then_some((is_tagged && !agreements.contains(&false), is_named, share, a.bounds == b.bounds))
}

/// Every value that was sent must still be taken, and every value that is now answered must have been expected. So each
/// old arm of an input, and each new arm of an output, gets the likeliest arm of the other version.
pub(super) fn pair(arms: Both<&[Arm]>, side: Side) -> Vec<Both<usize>> {
    let (own, others) = if side == Side::Output { (arms.new, arms.old) } else { (arms.old, arms.new) };
    let partner = |(at, arm): (usize, &Arm)| {
        let rivals = || {
            others
                .iter()
                .enumerate()
                .filter(|(_, other)| sort(other) == sort(arm) && sort(arm) != Sort::Other)
        };
        let is_alone = rivals().count() == 1 && own.iter().filter(|it| sort(it) == sort(arm)).count() == 1;
        let ranked = rivals().filter_map(|(other_at, other)| {
            Some((likeness(arm, other).or(is_alone.then(Default::default))?, other_at == at, other_at))
        });
        let (.., other) = ranked.max()?;
        Some(if side == Side::Output { Both { old: other, new: at } } else { Both { old: at, new: other } })
    };
    own.iter().enumerate().filter_map(partner).collect()
}
