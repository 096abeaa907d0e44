//! The checks of a class or a generic type, and of what only the members of a class can be.

use super::pair::MemberPair;
use crate::compare::change::{Ability, Caveat, Change, ChangeKind, Contrast, Restriction};
use crate::compare::matching::Matching;
use crate::compare::relation::{Relation, Retype, Through};
use crate::compare::site::Site;
use crate::model::{
    Both, Item, Kind, LanguageRules, Marks, Member, Primitive, Side, Symbol, Traits, Type, Variable, Version,
};
use crate::types::{Shape, Versions};

fn gained(pair: &MemberPair, flag: Traits) -> bool {
    // Only a class that was read whole says what sort each member is.
    pair.holders.shapes.is_some() && (pair.members.new.traits - pair.members.old.traits).contains(flag)
}

/// Subclasses must now have a member of their own.
pub(super) fn member_now_abstract(pair: &MemberPair) -> Option<Change> {
    (gained(pair, Traits::ABSTRACT) && pair.holders.were_public())
        .then(|| pair.site.change_for(Side::Input, ChangeKind::NowRequired(pair.types())))
}

/// A property lost its setter.
pub(super) fn now_read_only(pair: &MemberPair) -> Option<Change> {
    let is_written = pair.holders.symbols?.old.is_class()
        || (pair.site.side() != Side::Output && pair.rules.types.is_structural);
    let was_settable = is_written && !pair.members.old.traits.contains(Traits::METHOD);
    (was_settable && gained(pair, Traits::READ_ONLY))
        .then(|| pair.site.change(ChangeKind::NowReadOnly(pair.types())))
}

/// A method became `@final`, in a class that programs could extend.
pub(super) fn now_final(pair: &MemberPair) -> Option<Change> {
    let is_open = pair.holders.symbols?.all(|class| !class.marks().contains(Marks::FINAL));
    (gained(pair, Traits::FINAL) && is_open && pair.holders.were_public())
        .then(|| pair.site.change(ChangeKind::AbilityLost(Ability::Overriding)))
}

/// A member moved under a test of the system or of Python's version.
pub(super) fn now_conditional(pair: &MemberPair) -> Option<Change> {
    let class = pair.holders.symbols.filter(|_| gained(pair, Traits::CONDITIONAL))?.new;
    let mut change = pair.site.change(ChangeKind::Restricted(Restriction::SomeSetups));
    change.subject.caveat = change.subject.caveat.or(class.bases().first().and(Some(Caveat::Fallback)));
    Some(change)
}

/// `int64` → `int32`, which refuses some of the numbers that it took.
pub(super) fn range_narrowed(pair: &MemberPair) -> Option<Change> {
    let Both { old, new } = pair.members.map(|member| {
        let bits = if member.traits.contains(Traits::SHORT) { 32 } else { 64 };
        (member.traits.contains(Traits::UNSIGNED), bits)
    });
    let highest = |(is_unsigned, bits): (bool, u32)| bits - u32::from(!is_unsigned);
    let is_narrower = (new.0 && !old.0) || highest(new) < highest(old);
    (is_narrower && pair.members.old.wire_name.is_some() && pair.members.old.ty == pair.members.new.ty).then(
        || {
            let names = Both { old, new }.map(|(is_unsigned, bits)| {
                Type::Opaque(format!("{}int{bits}", if is_unsigned { "u" } else { "" }).into())
            });
            let retype = Retype { relation: Relation::Narrower, through: Through::Other };
            pair.site.clone().on(Side::Input).change(ChangeKind::retyped(retype, names.as_ref()))
        },
    )
}

/// `run()` → `protected run()`.
pub(super) fn now_protected(pair: &MemberPair) -> Option<Change> {
    gained(pair, Traits::PROTECTED).then(|| pair.site.change(ChangeKind::Restricted(Restriction::Subclasses)))
}

/// `LIMIT = 5` in the body of a class → `self.LIMIT = 5` in a method.
pub(super) fn now_on_instances(pair: &MemberPair) -> Option<Change> {
    let old = pair.members.old;
    let had_value = old.required == Some(false) && !pair.holders.symbols?.old.is_record();
    (had_value && gained(pair, Traits::ON_INSTANCES)).then(|| {
        let mut change = pair.site.change(ChangeKind::Binding { is_static: false });
        change.subject.caveat = old.name.contains(char::is_lowercase).then_some(Caveat::ReadFromClass);
        change
    })
}

/// A member is still declared, though instances no longer have it.
pub(super) fn no_longer_there(pair: &MemberPair) -> Option<Change> {
    let is_gone = gained(pair, Traits::STUB_ONLY) || gained(pair, Traits::CONSTRUCTOR_ONLY);
    is_gone.then(|| pair.site.clone().on(Side::Output).change(ChangeKind::Removed(pair.types().old)))
}

/// `@property def size` → `def size()`, or the other way round. Where the property is annotated, its type tells.
/// `def size()` → `size = make()` may be such a switch.
pub(in crate::compare) fn method_or_property(site: &Site, members: Both<&Member>) -> Option<Change> {
    let is_method = members.map(|member| member.traits.contains(Traits::METHOD));
    let is_now_made = is_method.old && members.new.traits.contains(Traits::WRAPPED);
    let is_switch = is_method.old != is_method.new
        && (is_now_made || members.any(|member| member.traits.contains(Traits::PROPERTY)));
    let is_unsure = members.any(|member| member.traits.contains(Traits::WRAPPED));
    (is_switch && (is_unsure || members.any(|member| member.ty == Type::Unstated))).then(|| {
        let retype = if is_unsure { Retype::UNKNOWN } else { Retype::UNRELATED };
        site.change(ChangeKind::Retyped { retype, contrast: Contrast::IsMethod(is_method) })
    })
}

/// `static make()` → `make()`, or the other way round.
pub(super) fn binding(pair: &MemberPair) -> Option<Change> {
    let Both { old: was_static, new: is_static } =
        pair.members.map(|member| member.traits.contains(Traits::STATIC));
    let is_out_of_reach = match pair.rules.classes.instances_have_static_members {
        true => !is_static && pair.members.new.traits.contains(Traits::METHOD),
        false => true,
    };
    (was_static != is_static && is_out_of_reach && pair.holders.shapes.is_some())
        .then(|| pair.site.change(ChangeKind::Binding { is_static }))
}

/// `class A` → `abstract class A`, or `class A(Protocol)`.
pub(in crate::compare) fn now_abstract(site: &Site, Both { old, new }: Both<&Symbol>) -> Option<Change> {
    let is_now_protocol = old.kind() == Kind::Class
        && new.kind() == Kind::Interface
        && !new.is_record()
        && !old.members().iter().any(|member| member.traits.contains(Traits::ABSTRACT));
    ((new.is_abstract() || is_now_protocol) && !old.is_abstract() && old.is_public())
        .then(|| site.change(ChangeKind::NowAbstract))
}

/// `class A` → `const A: typeof B`.
pub(in crate::compare) fn now_value_only(
    site: &Site,
    symbols: Both<&Symbol>,
    matching: &Matching,
) -> Option<Change> {
    let is_type =
        |symbol: &Symbol| !symbol.is_value() && !matches!(&symbol.item, Item::Enum(own) if own.is_constant);
    let now = matching.reached_by(Version::New, &symbols.old.name)?;
    // What was passed on from another package may have been a value all along.
    let was_passed_on = matches!(symbols.old.value(), Some(Type::Named(foreign)) if foreign.id.is_none());
    (symbols.old.is_public()
        && !was_passed_on
        && is_type(symbols.old)
        && !is_type(now)
        && *now.value().unwrap_or(&Type::Any) != Type::Unstated)
        .then(|| site.change(ChangeKind::Restricted(Restriction::Values)))
}

/// A constant with the union of its values → an `enum`, which no longer takes the plain values.
pub(in crate::compare) fn now_nominal(
    site: &Site,
    Both { old, new }: Both<&Symbol>,
    matching: &Matching,
) -> Option<Change> {
    let was_union = matches!(&old.item, Item::Enum(own) if own.is_nominal == Some(false) && !own.is_constant);
    let is_text = |value: &Member| matches!(*value.ty, Type::Literal(Primitive::String, _));
    let is_used =
        || matching.graphs.old.position(&old.name).is_some_and(|at| matching.graphs.old.is_used(at));
    (was_union && new.is_nominal_enum() && old.members().iter().any(is_text) && is_used()).then(|| {
        let values = Type::union(old.members().iter().map(|value| Type::clone(&value.ty)));
        let mut site = site.clone().on(Side::Input);
        site.subject.kind = Kind::Alias;
        let retype = Retype { relation: Relation::Narrower, through: Through::Other };
        site.change(ChangeKind::retyped(retype, Both { old: &values, new: &Type::Named(new.reference()) }))
    })
}

/// The public classes of the package that it inherited from, at any distance, and no longer does.
pub(in crate::compare) fn lost_ancestors(
    site: &Site,
    class: &Symbol,
    shapes: Both<&Shape>,
    matching: &Matching,
) -> Vec<Change> {
    let Both { old, new } = matching.surfaces;
    let ancestors = shapes.old.ancestors.iter().filter_map(|ancestor| Some(old.declaration(ancestor)?.0));
    let public = ancestors.filter(|base| base.is_class() && base.is_public()).map(Symbol::reference);
    let is_lost = |base: &Symbol| base.is_public() && !shapes.new.inherits_from(base) && base.id != class.id;
    let lost = public.filter(|base| {
        let mut now = shapes.new.ancestors.iter().filter_map(Type::as_reference);
        matching.counterpart(Version::Old, base).is_some_and(|base| is_lost(new.unaliased(base)))
            && !now.any(|(new, _)| matching.share_a_name(Both { old: base, new }))
    });
    lost.map(|base| site.change(ChangeKind::BaseRemoved(Type::Named(base)))).collect()
}

/// `class Mode(str, Enum)` → `class Mode(Enum)`, whose members are no longer strings.
pub(in crate::compare) fn enum_mixin(
    site: &Site,
    Both { old, new }: Both<&Symbol>,
    rules: &LanguageRules,
) -> Option<Change> {
    let mixed_in = Type::clone(&old.members().first()?.ty).widened();
    let had_mixin = matches!(&old.item, Item::Enum(declared) if declared.is_nominal == Some(false));
    let is_lost = !rules.types.enums_are_unions && had_mixin && new.is_nominal_enum();
    is_lost.then(|| site.change(ChangeKind::BaseRemoved(mixed_in)))
}

/// A class of constants became an enum whose members are no longer those, or an enum became a plain class.
pub(in crate::compare) fn enum_or_class(
    site: &Site,
    symbols: Both<&Symbol>,
    rules: &LanguageRules,
) -> Option<Change> {
    let kinds = symbols.map(Symbol::kind);
    let is_switch = match (kinds.old, kinds.new) {
        (Kind::Class, Kind::Enum) => {
            symbols.old.is_public() && symbols.new.is_nominal_enum() && symbols.old.bases().is_empty()
        }
        (Kind::Enum, Kind::Class) => symbols.new.bases().is_empty(),
        _ => false,
    };
    (is_switch && !rules.types.enums_are_unions).then(|| {
        let mut site = site.clone().on(Side::Output);
        site.subject.kind = Kind::Class;
        site.change(ChangeKind::Retyped { retype: Retype::UNRELATED, contrast: Contrast::Kinds(kinds) })
    })
}

/// `Page<T>` → `Page` or `Page<T, U>`.
pub(in crate::compare) fn arity(
    site: &Site,
    parameters: Both<&[Variable]>,
    have_moved: bool,
    rules: &LanguageRules,
) -> Option<Change> {
    let may_be_bare = parameters.old.is_empty() && rules.types.generics_may_be_bare;
    // A call may always give none.
    let least = parameters.map(|all| {
        all.iter()
            .enumerate()
            .filter(|(at, own)| own.default.is_none() || (*at == 0 && own.of_function))
            .count()
    });
    (have_moved || parameters.new.len() < parameters.old.len() || (least.new > least.old && !may_be_bare))
        .then(|| site.change(ChangeKind::TypeParameters(parameters.map(<[Variable]>::to_vec))))
}
