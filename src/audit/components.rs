//! Lines up the resources that are written by hand in an SDK, and compares what each takes and gives.
//!
//! One language takes an object of options where another takes parameters, so inputs are compared as a flat list of
//! names. Types are not compared, as each author chooses those that suit the language.

use std::collections::BTreeMap;

use super::agreement::{Checker, Subject};
use super::grouping::{Group, group, present, requiredness};
use crate::model::{
    Kind, Name, Parameter, Passing, Side, Surface, Symbol, Traits, Type, last_segment, loose,
};
use crate::rules::audit as rules;

/// By loose name: the name as it is written, and whether it must be given.
type Names = BTreeMap<Name, (Name, bool)>;

/// Whether any was found in two SDKs.
pub(super) fn compare(checker: &mut Checker) -> bool {
    let surfaces = checker.surfaces;
    let is_resource = |symbol: &&Symbol| {
        let is_registered = symbol.kind() == Kind::Class && symbol.token().is_some();
        symbol.is_public() && symbol.is_principal() && (symbol.kind() == Kind::Resource || is_registered)
    };
    let resources = surfaces.iter().map(|surface| {
        surface.symbols.iter().filter(is_resource).filter(|_| !surface.rules.pulumi.is_schema).collect()
    });
    let mut groups = group(
        resources.collect(),
        &[&|symbol: &Symbol| Some(loose(&symbol.name)), &|symbol| symbol.token().cloned()],
    );
    groups.retain(|symbols| {
        present(symbols).count() > 1 && present(symbols).any(|(_, symbol)| !symbol.is_generated())
    });
    for symbols in &groups {
        checker.not_compared.retain(|(source, name)| symbols[*source].is_none_or(|own| own.name != *name));
        compare_one(checker, symbols);
    }
    !groups.is_empty()
}

fn compare_one(checker: &mut Checker, symbols: &Group<Symbol>) {
    let Some((source, first)) = present(symbols).next() else { return };
    let surfaces = checker.surfaces;
    let each = |names: fn(&Surface, &Symbol) -> Option<Names>| -> Vec<_> {
        symbols.iter().zip(surfaces).map(|(symbol, surface)| names(surface, (*symbol)?)).collect()
    };
    let aspects = [
        (each(inputs), Side::Input, rules::COMPONENT_INPUT_MISSING, "The input "),
        (each(members), Side::Output, rules::COMPONENT_DIFFERS, "The member "),
    ];
    for (lists, side, rule, noun) in aspects {
        let all: BTreeMap<_, _> =
            lists.iter().flatten().flatten().map(|(key, (name, _))| (key, name)).collect();
        for (key, name) in all {
            let location = Some((source, first.location.clone()));
            let subject =
                Subject { symbol: Some(&first.name), member: Some(name), side: Some(side), location };
            let found = || lists.iter().map(|names| Some(names.as_ref()?.get(key)));
            let presence =
                found().map(|own| Some(if own?.is_some() { "present" } else { "missing" }.to_owned()));
            checker.expect_same(rule, &subject, noun, presence.collect());
            let required = found().map(|own| Some(requiredness(own??.1))).collect();
            checker.expect_same(rules::COMPONENT_DIFFERS, &subject, noun, required);
        }
    }
}

fn entry(name: &str, is_required: bool) -> (Name, (Name, bool)) {
    (loose(name), (name.into(), is_required))
}

/// Its outputs and methods.
fn members(surface: &Surface, resource: &Symbol) -> Option<Names> {
    let shape = surface.shape(&resource.as_type()).filter(|_| resource.is_class())?;
    // Python's SDKs override these for Pulumi's own use.
    let is_hook = |name: &str| name.starts_with("translate_") || name.starts_with('_');
    let offered =
        shape.members.iter().filter(|member| surface.is_of_values(member) && !is_hook(&member.name));
    Some(offered.map(|member| entry(&member.name, false)).collect())
}

/// `None` where they cannot be told, as behind `**kwargs`.
fn inputs(surface: &Surface, resource: &Symbol) -> Option<Names> {
    if resource.is_generated() {
        let is_args = |symbol: &&Symbol| {
            let is_own = symbol.owner().is_some_and(|owner| owner.id == Some(resource.id));
            is_own && symbol.side == Side::Input && symbol.twin().is_none()
        };
        let given = surface.symbols.iter().find(is_args)?.members().iter();
        return Some(given.map(|input| entry(&input.name, input.required == Some(true))).collect());
    }
    let mut parameters = constructor(surface, &resource.as_type())?;
    let is_options = |parameter: &Parameter| {
        let mut named = parameter.ty.references().into_iter();
        parameter.name == "opts" || named.any(|used| last_segment(&used.name).ends_with("ResourceOptions"))
    };
    // The first is the resource's own name.
    parameters.drain(..1.min(parameters.len()));
    parameters.retain(|parameter| !is_options(parameter));
    match &parameters[..] {
        [only] if let Some(fields) = fields(surface, &only.ty) => Some(fields),
        [only] if !surface.rules.calls.have_keywords || only.name == "args" => None,
        _ => Some(parameters.iter().map(|own| entry(&own.name, own.required)).collect()),
    }
}

fn constructor(surface: &Surface, class: &Type) -> Option<Vec<Parameter>> {
    let shape = surface.shape(class)?;
    let Type::Function(overloads) = &*shape.member(surface.constructor_name())?.ty else { return None };
    let [signature] = &overloads[..] else { return None };
    let is_open = |parameter: &Parameter| matches!(parameter.passing, Passing::Rest | Passing::Keywords);
    (!signature.parameters.iter().any(is_open)).then(|| signature.parameters.to_vec())
}

/// What a value of an object type, or of any arm of a union of those, is made from.
fn fields(surface: &Surface, ty: &Type) -> Option<Names> {
    let arms: Vec<_> =
        ty.arms().iter().filter(|arm| ![&Type::NULL, &Type::UNDEFINED].contains(arm)).collect();
    let mut names = Names::new();
    for arm in &arms {
        match constructor(surface, arm) {
            Some(parameters) => names.extend(parameters.iter().map(|own| entry(&own.name, own.required))),
            None => {
                let shape = surface.shape(arm).filter(|_| matches!(arm, Type::Named(_) | Type::Object(_)))?;
                let properties =
                    shape.members.iter().filter(|member| !member.traits.contains(Traits::METHOD));
                names.extend(properties.map(|own| entry(&own.name, own.required == Some(true))));
            }
        }
    }
    Some(names).filter(|names| !names.is_empty())
}
