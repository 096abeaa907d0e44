//! Takes a change, and writes what it was and what it is: the `old` and `new` of a finding.

use super::{packaging, wire};
use crate::compare::{Change, ChangeKind, Contrast, SdkChange};
use crate::model::{Both, Kind, Parameter, Signature, Speller, Spelling, Type, Variable};
use crate::pulumi::generator::GeneratorFeature;
use crate::words::{examples, json_word};

/// Beyond this many, the arms that two unions share are left out of their text.
const MOST_SHARED_ARMS: usize = 4;

type Values = Both<Option<String>>;

fn both(values: Both<impl ToString>) -> Values {
    values.map(|value| Some(value.to_string()))
}

fn only_old(value: impl ToString) -> Values {
    Both { old: Some(value.to_string()), new: None }
}

fn only_new(value: impl ToString) -> Values {
    Both { old: None, new: Some(value.to_string()) }
}

/// For what became true or false.
fn flipped(is: bool, [yes, no]: [&str; 2]) -> Values {
    both(if is { Both { old: no, new: yes } } else { Both { old: yes, new: no } })
}

/// `None` for no items.
fn joined(items: impl IntoIterator<Item = impl ToString>) -> Option<String> {
    let texts: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    (!texts.is_empty()).then(|| texts.join(", "))
}

/// As the language of the change writes them. The values of an enum are no types.
pub(super) fn for_people(Change { subject, kind }: &Change) -> Values {
    let is_value = subject.kind == Kind::Enum && subject.member.is_some();
    let written = values(kind, if is_value { subject.spell_value } else { subject.spell });
    let as_value = |text: String| match text.parse() {
        Ok(flag) if matches!(kind, ChangeKind::Default(_)) => {
            (subject.spell_value)(&Type::boolean_literal(flag), false)
        }
        Ok(_) | Err(_) => text,
    };
    written.map(|text| text.map(as_value))
}

pub(super) fn values(kind: &ChangeKind, spell: Speller) -> Values {
    let (text, types) = (|ty: &Type| spell(ty, false), |stated| types(stated, spell));
    match kind {
        ChangeKind::Added { .. }
        | ChangeKind::Removed(_)
        | ChangeKind::Renamed { .. }
        | ChangeKind::NowRequired(_)
        | ChangeKind::NowOptional(_)
        | ChangeKind::NowReadOnly(_)
        | ChangeKind::FormLost { .. } => types(kind.types()),
        ChangeKind::Retyped { contrast, .. } => match contrast {
            Contrast::Types(_) => told_apart(types(kind.types())),
            Contrast::Within { part, .. } => {
                told_apart(types(part.types.as_ref().map(|ty| Some(ty).filter(|ty| **ty != Type::Unstated))))
            }
            Contrast::Kinds(kinds) => both(kinds.map(|kind| kind.noun())),
            Contrast::CallsProvider(calls) => {
                both(calls.map(|calls| if calls { "a call to the provider" } else { "ordinary code" }))
            }
            Contrast::IsAsync(is_async) => flipped(is_async.new, ["async", "not async"]),
            Contrast::IsMethod(is_method) => flipped(is_method.new, ["method", "property"]),
            Contrast::Bases(bases) => {
                let written = |whole_paths| {
                    bases.as_ref().map(|bases| joined(bases.iter().map(|base| spell(base, whole_paths))))
                };
                let short = written(false);
                told_apart(written(short.old == short.new)).map(|bases| Some(format!("extends {}", bases?)))
            }
            Contrast::MayBeInherited(ty) => {
                Both { new: Some("whatever its base gives".to_owned()), ..only_old(text(ty)) }
            }
            Contrast::OverloadLost(overload) => only_old(text(overload)),
            Contrast::Overloads(overloads) => told_apart(both(overloads.as_ref().map(text))),
        },
        ChangeKind::Default(defaults) => {
            defaults.as_ref().map(|default| default.as_deref().map(str::to_owned))
        }
        ChangeKind::Deprecated(message) => only_new(message),
        ChangeKind::Undeprecated(message) => only_old(message),
        ChangeKind::ParametersShifted { names, .. } => {
            both(names.as_ref().map(|names| format!("({})", names.join(", "))))
        }
        ChangeKind::Absorbed { parameter, by } => {
            let written = |parameter: &Parameter| {
                let alone = text(&Type::function(Signature::new(vec![parameter.clone()], Type::Unstated)));
                alone[1..alone.len() - 1].to_owned()
            };
            both(Both {
                old: written(parameter),
                new: by.as_deref().map_or("named parameters".to_owned(), written),
            })
        }
        ChangeKind::OverloadAdded(overloads) => only_new(text(overloads)),
        ChangeKind::BaseRemoved(base) => only_old(text(base)),
        ChangeKind::TypeParameters(parameters) => {
            let written = |variable: &Variable| {
                variable.name.clone() + if variable.default.is_some() { "?" } else { "" }
            };
            parameters.as_ref().map(|all| Some(format!("<{}>", joined(all.iter().map(written))?)))
        }
        ChangeKind::Binding { is_static } => flipped(*is_static, ["static", "on instances"]),
        ChangeKind::TypeScriptRequiredness { is_required } => flipped(*is_required, ["required", "optional"]),
        ChangeKind::WireName(names)
        | ChangeKind::Token { tokens: names, .. }
        | ChangeKind::InSdks(_, SdkChange::Renamed(names))
        | ChangeKind::PackageRenamed(names) => both(names.as_ref()),
        ChangeKind::AliasRemoved(aliases) => Both { old: joined(aliases), new: None },
        ChangeKind::Secrecy { is_secret } => flipped(*is_secret, ["secret", "not secret"]),
        ChangeKind::ResourceKind { is_component } => flipped(*is_component, ["component", "custom resource"]),
        ChangeKind::Replacement { lost, gained } => Both { old: joined(lost), new: joined(gained) },
        ChangeKind::DependencyAdded(floor) => only_new(floor),
        ChangeKind::DependencyRemoved(floor) => only_old(floor),
        ChangeKind::FloorRaised { floors, .. } | ChangeKind::FloorLowered(floors) => both(floors.as_ref()),
        ChangeKind::Wire(change) => wire::values(change),
        ChangeKind::Packaging(change) => packaging::values(change),
        ChangeKind::Docs(symbols) => only_new(examples(symbols)),
        ChangeKind::Generator { spellings, features } => {
            let habits =
                spellings.as_ref().map(|spellings| spellings.iter().map(|&spelling| habit(spelling)));
            Both {
                old: joined(habits.old),
                new: joined(habits.new.chain(features.iter().map(|&each| feature(each)))),
            }
        }
        ChangeKind::Stability(marks) => both(marks.map(json_word)),
        ChangeKind::PassingLost { .. }
        | ChangeKind::NowAbstract
        | ChangeKind::Restricted(_)
        | ChangeKind::AbilityLost(_)
        | ChangeKind::InSdks(..)
        | ChangeKind::NoLongerSynchronous => Both::default(),
    }
}

/// Two types that differ may still be written alike, as two type parameters of one name are.
fn told_apart(Both { old, new }: Values) -> Values {
    Both { new: new.map(|new| if old.as_ref() == Some(&new) { format!("another {new}") } else { new }), old }
}

/// With whole paths where the last parts of their names would not tell them apart.
fn types(types: Both<Option<&Type>>, spell: Speller) -> Values {
    let differ = types.old != types.new;
    let short = types.map(|ty| ty.map(|ty| spell(ty, false)));
    let spell = |ty: &Type| spell(ty, differ && short.old == short.new);
    let is_shared = |arm: &&Type| differ && types.all(|ty| ty.is_some_and(|ty| ty.has_arm(arm)));
    let text = |ty: &Type| match ty.arms().iter().filter(is_shared).count() {
        0..=MOST_SHARED_ARMS => spell(ty),
        _ => ty
            .arms()
            .iter()
            .filter(|arm| !is_shared(arm))
            .fold("…".to_owned(), |text, arm| text + " | " + &spell(arm)),
    };
    types.map(|ty| ty.map(text))
}

fn habit(spelling: Spelling) -> &'static str {
    match spelling {
        Spelling::UnannotatedInputs => "inputs without annotations",
        Spelling::ArgsClasses => "Args classes",
        Spelling::QualifiedBuiltins => "qualified builtins",
        Spelling::OptionalInsideInput => "optionality inside Input",
        Spelling::DictTwins => "dict forms of input types",
        Spelling::OutputTwins => "output forms of functions",
        Spelling::OutputTypesAsInputs => "output types accepted as inputs",
        Spelling::ReadonlyInputs => "readonly inputs",
    }
}

fn feature(feature: GeneratorFeature) -> &'static str {
    match feature {
        GeneratorFeature::Integers => "integer types",
        GeneratorFeature::Constants => "literal types for constants",
        GeneratorFeature::SecretInputs => "secret inputs",
        GeneratorFeature::SecretOutputs => "secret outputs",
        GeneratorFeature::DeprecatedOutputs => "deprecations on outputs",
        GeneratorFeature::Replacements => "no marks on what replaces a resource",
    }
}
