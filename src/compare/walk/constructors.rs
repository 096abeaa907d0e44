//! Takes two versions of a class, and gives the constructors to compare: its own, those that its fields imply, or what
//! is known of one that it inherits from another package.

use super::state::Walk;
use crate::compare::positions::positions;
use crate::model::{
    Both, Marks, Member, Parameter, Passing, Signature, Surface, Symbol, Traits, Type, Version,
};
use crate::types::{Shape, standard};

/// The calls that a class is sure to have taken with the constructor of these bases, as far as its `own` one refuses them.
fn inherited_calls(bases: &[Type], own: &Member, have_keywords: bool) -> Option<Signature> {
    let Type::Function(overloads) = &*own.ty else { return None };
    let demands = |test: fn(&[&Parameter]) -> bool| {
        overloads
            .iter()
            .all(|overload| test(&overload.parameters.iter().filter(|own| own.required).collect::<Vec<_>>()))
    };
    if bases.iter().all(standard::needs_no_arguments) && demands(|required| !required.is_empty()) {
        return Some(Signature::new(Vec::new(), Type::Unstated));
    }
    // Any other base commonly takes one message or value.
    let demands_more =
        demands(|required| required.len() > 1 || required.iter().any(|own| own.passing == Passing::Keyword));
    let mut inherited = Signature::taking_anything(Type::Unstated);
    if bases.iter().all(is_exception) {
        inherited.parameters.retain(|own| own.passing == Passing::Rest);
    }
    (have_keywords && demands_more).then_some(inherited)
}

fn is_exception(base: &Type) -> bool {
    base.as_named().is_some_and(|(name, _)| standard::is_kind_of(name, "BaseException"))
}

/// Whether a constructor may take what that of its bases does not. An exception passes its one message on.
fn has_own_parameters(constructor: &Member, bases: &[Type]) -> bool {
    let named = |overload: &Signature| {
        overload
            .parameters
            .iter()
            .filter(|own| !matches!(own.passing, Passing::Rest | Passing::Keywords))
            .count()
    };
    let passed_on = usize::from(bases.iter().all(is_exception));
    matches!(&*constructor.ty, Type::Function(overloads) if overloads.iter().any(|overload| named(overload) > passed_on))
}

/// The constructor that takes the fields of a record, and nothing for any other class.
fn from_fields(surface: &Surface, class: &Symbol, shape: &Shape) -> Type {
    let positional = surface.positional(class);
    let positional = positions(&positional);
    let fields =
        shape.members.iter().filter(|member| class.is_record() && member.traits.contains(Traits::FIELD));
    let mut fields: Vec<_> = fields.collect();
    fields.sort_by_key(|field| positional.get(&field.name).copied().unwrap_or(usize::MAX));
    let parameter = |field: &Member| {
        let passing = if positional.contains_key(&field.name) { Passing::Either } else { Passing::Keyword };
        Parameter::new(field.keyword().clone(), Type::clone(&field.ty), passing, field.required == Some(true))
    };
    Type::function(Signature::new(fields.into_iter().map(parameter).collect(), Type::Unstated))
}

impl Walk<'_> {
    /// The old and the new one. A lone old one is lost, or has given way to one that is not known.
    pub(super) fn constructors(
        &self,
        classes: Both<&Symbol>,
        shapes: Both<&Shape>,
        is_stated: impl Fn(&Member) -> bool,
    ) -> [Option<Member>; 2] {
        let name = self.surfaces.old.constructor_name();
        let is_from_fields =
            |version| classes.get(version).is_record() && shapes.get(version).member(name).is_none();
        let is_implied = is_from_fields(Version::Old) && is_from_fields(Version::New);
        let of = |version| {
            self.constructor(version, classes.get(version), shapes.get(version))
                .filter(|member| !is_implied && is_stated(member))
        };
        let foreign = shapes.map(|shape| &shape.unknown_bases[..]);
        match (of(Version::Old), of(Version::New)) {
            (old, _) if !classes.new.is_class() => {
                let old = old.filter(|_| !self.rules.classes.are_callable);
                let new = old.as_ref().and_then(|old| self.in_other_form(classes.new, old));
                [old, new]
            }
            (Some(old), Some(new)) => [Some(old), Some(new)],
            (None, Some(new))
                if !foreign.old.is_empty()
                    && let Some(inherited) =
                        inherited_calls(foreign.old, &new, self.rules.calls.have_keywords) =>
            {
                [Some(Member { ty: Type::function(inherited).into(), ..new.clone() }), Some(new)]
            }
            (Some(old), None)
                if !foreign.new.is_empty()
                    && shapes.old.member(name).is_some_and(|own| has_own_parameters(own, foreign.new)) =>
            {
                [Some(old), None]
            }
            _ => [None, None],
        }
    }

    /// `None` where it comes from a base that is not known.
    pub(super) fn constructor(&self, version: Version, class: &Symbol, shape: &Shape) -> Option<Member> {
        let name = self.surfaces.old.constructor_name();
        if let Some(own) = shape.member(name) {
            return Some(own.clone());
        }
        let surface = self.surfaces.get(version);
        let inherited = match &shape.unknown_bases[..] {
            [base] => surface.standard_constructor(base),
            _ => None,
        };
        let may_be_record = surface.has_mark(class, Marks::DECORATED)
            && shape.members.iter().any(|member| member.traits.contains(Traits::FIELD));
        let is_implied = class.is_record() || (shape.unknown_bases.is_empty() && !may_be_record);
        let ty = inherited.or_else(|| is_implied.then(|| from_fields(surface, class, shape)))?;
        Some(Member { traits: Traits::METHOD, ..Member::new(name, ty, 0) })
    }
}
