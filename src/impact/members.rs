//! Takes one arm of a type, and says whether its values have a member, and what their elements are.

use super::sdk::Sdk;
use crate::model::{
    Item, Kind, Marks, Member, Primitive, PulumiRole, STRING_INDEX, Symbol, Traits, Type, join,
};
use crate::types::{Fit, Shape, standard};

pub(super) enum Lookup<T> {
    Found(T),
    Missing,
    /// It may be there, with a type that is not known.
    Unknown,
}

/// What Pulumi's own class gives each resource.
const OF_RESOURCES: [&str; 4] = ["id", "urn", "getProvider", "get_provider"];

/// What a promise or a coroutine gives.
fn promised(ty: &Type) -> Option<&Type> {
    let (name, [.., result]) = ty.as_named()? else { return None };
    let kinds = ["globalThis.PromiseLike", "typing.Awaitable"];
    kinds.iter().any(|kind| standard::is_kind_of(name, kind)).then_some(result)
}

impl<'a> Sdk<'a> {
    pub fn declared(&self, ty: &Type) -> Option<&'a Symbol> {
        self.surface.declaration(ty).map(|(symbol, _)| symbol)
    }

    pub fn is_map(&self, ty: &Type) -> bool {
        let kinds = ["typing.Mapping", "globalThis.ReadonlyMap"];
        standard::as_generic(ty)
            .is_some_and(|(name, _)| kinds.iter().any(|kind| standard::is_kind_of(name, kind)))
    }

    pub fn look_up(&self, arm: &Type, name: &str) -> Lookup<Member> {
        self.look_up_in(arm, name, true)
    }

    /// Whether it is a TypedDict, which has the methods of a dict.
    fn is_keyed_record(&self, ty: &Type) -> bool {
        !self.rules.types.keys_are_members
            && self.declared(ty).is_some_and(|it| it.kind() == Kind::Interface && it.is_record())
    }

    pub fn is_closed_but_for_instances(&self, class: &Symbol, name: &str) -> bool {
        self.surface.has_mark(class, Marks::OPEN)
            && !self.surface.has_mark(class, Marks::DECORATED)
            && matches!(self.look_up_in(&Type::Named(class.reference()), name, false), Lookup::Missing)
    }

    fn look_up_in(&self, arm: &Type, name: &str, may_be_open: bool) -> Lookup<Member> {
        let is_standard = |ty: &Type| self.frontend.programs().has_member(ty, name);
        let Some(shape) = self.shape(arm) else {
            return if is_standard(arm) == Some(false) { Lookup::Missing } else { Lookup::Unknown };
        };
        if let Some(member) = self.member(&shape.members, name).or_else(|| shape.member(STRING_INDEX)) {
            return Lookup::Found(member.clone());
        }
        let role = self.declared(arm).and_then(Symbol::role);
        if name == "id" && matches!(role, Some(PulumiRole::Resource(resource)) if resource.is_component) {
            return Lookup::Missing;
        }
        let is_callable = shape.members.iter().any(|member| member.name.ends_with("()"));
        let plain = if is_callable { Type::Function([].into()) } else { Type::Primitive(Primitive::Object) };
        let is_open = |symbol: &Symbol| {
            (may_be_open && self.surface.has_mark(symbol, Marks::OPEN))
                || (symbol.kind() == Kind::Resource && OF_RESOURCES.contains(&name))
        };
        let may_have_privately = |class: &&Symbol| match &class.item {
            Item::Class(class) => {
                class.other_names.as_ref().is_none_or(|names| names.iter().any(|own| own == name))
            }
            _ => true,
        };
        let is_unlisted = name.starts_with('_') && !self.rules.types.is_structural;
        // A class within a class is a symbol of its own, and is inherited like any attribute.
        let has_inner_class = |class: &Symbol| {
            !self.rules.types.is_structural
                && self
                    .surface
                    .lineage(class)
                    .iter()
                    .flat_map(|it| it.names())
                    .any(|it| self.symbol(&join(it, name)).is_some())
        };
        let may_have = (is_unlisted
            && self.declared(arm).is_none_or(|it| self.surface.lineage(it).iter().any(may_have_privately)))
            || shape.unknown_bases.iter().chain([&plain]).any(|base| is_standard(base) != Some(false))
            || self.declared(arm).is_some_and(|it| is_open(it) || has_inner_class(it))
            || (self.is_keyed_record(arm) && is_standard(&Type::map(Type::Any)) == Some(true))
            || shape.members.iter().any(|member| member.name.starts_with("[`"));
        if may_have { Lookup::Unknown } else { Lookup::Missing }
    }

    /// Whether a list or a function may do for a type that goes by its members. Where that requires none, it must have one.
    pub fn may_stand_for(&self, standard: &Type, wanted: &Shape) -> Fit {
        let has = |member: &Member| {
            member.name.starts_with('[')
                || self.frontend.programs().has_member(standard, &member.name) != Some(false)
        };
        let is_met = wanted.members.iter().all(|it| has(it) || it.required == Some(false))
            && (wanted.members.is_empty()
                || !wanted.unknown_bases.is_empty()
                || wanted.members.iter().any(has));
        if is_met { Fit::Unknown } else { Fit::No }
    }

    /// No string is the value of a declared enum, even where the two are equal.
    pub fn takes_only_enum_values(&self, ty: &Type) -> bool {
        let is_value = |arm: &Type| {
            arm.as_named()
                .and_then(|(name, _)| self.surface.enum_around(name))
                .is_some_and(Symbol::is_nominal_enum)
        };
        ty.arms().iter().any(is_value) && ty.arms().iter().all(|arm| is_value(arm) || arm.is_absence())
    }

    /// What an index signature gives.
    pub fn under_any_key(&self, arm: &Type) -> Option<Type> {
        Some(Type::clone(&self.shape(arm)?.member(STRING_INDEX)?.ty))
    }

    /// The type of what reading a member gives, and whether that is only a guess.
    pub fn type_of_member(&self, shape: &Shape, member: &Member) -> (Type, bool) {
        // An attribute without an annotation is nearly always the constructor's parameter of its name.
        if *member.ty == Type::Unstated
            && member.traits.contains(Traits::ON_INSTANCES)
            && let Some(Type::Function(overloads)) =
                shape.member(self.surface.constructor_name()).map(|it| &*it.ty)
            && let Some(parameter) = overloads.iter().find_map(|overload| overload.keyword(&member.name))
        {
            return (parameter.ty.clone(), true);
        }
        let may_be_absent = member.required == Some(false)
            && member.name != STRING_INDEX
            && (self.rules.types.optional_is_undefined || self.is_generated);
        (
            Type::union(
                [Type::clone(&member.ty)].into_iter().chain(may_be_absent.then_some(Type::UNDEFINED)),
            ),
            false,
        )
    }

    /// The type itself, and those of other packages that it extends.
    pub fn with_foreign_bases(&self, arm: &Type) -> Vec<Type> {
        let bases = self.declared(arm).and(self.surface.shape(arm)).map(|shape| shape.unknown_bases);
        [arm.clone()].into_iter().chain(bases.into_iter().flatten()).collect()
    }

    /// What awaiting a value gives, which is the value itself unless it is a promise.
    pub fn awaited(&self, ty: &Type) -> Type {
        let arms = self.open(ty).0;
        let result = |arm: &Type| self.with_foreign_bases(arm).iter().find_map(promised).cloned();
        let is_awaitable = |arm: &Type| {
            self.shape(arm)
                .is_some_and(|shape| ["then", "__await__"].iter().any(|name| shape.member(name).is_some()))
        };
        let results: Vec<_> =
            arms.iter().map(|arm| result(arm).or_else(|| is_awaitable(arm).then_some(Type::Any))).collect();
        if results.iter().all(Option::is_none) {
            return ty.clone();
        }
        Type::union(arms.into_iter().zip(results).map(|(arm, result)| result.unwrap_or(arm)))
    }
}
