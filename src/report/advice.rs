//! Takes an entry, and gives the sentence that tells the SDK's users what to change in their programs.

use super::entry::{Entry, lost_token};
use super::values::for_people;
use super::wording::Style;
use super::{packaging, wire};
use crate::compare::{Change, ChangeKind, MemberKind, Relation, Restriction, SdkChange, Subject};
use crate::model::{Accepts, Both, Kind, Side, Type};

/// Sentences for a breaking or risky entry.
pub(crate) fn advice(entry: &Entry, style: Style) -> Vec<String> {
    let (change, subject) = (entry.change(), entry.lead().subject());
    let has = |side| {
        entry.findings.iter().any(|finding| finding.member().is_some() && finding.subject().side == side)
    };
    let is_passed = has(Side::Input) || has(Side::Both) || subject.side == Side::State;
    let is_read = has(Side::Output) || has(Side::Both);
    let old_value = || for_people(entry.change()).old.as_deref().map(style.code).unwrap_or_default();
    let mut notices = entry.findings.iter().filter_map(|finding| finding.subject().was_deprecated.as_deref());
    let notice = notices.find(|notice| !notice.is_empty() && subject.kind != Kind::Module);

    let own: &str = match &change.kind {
        ChangeKind::Removed(_) | ChangeKind::DependencyRemoved(_) => match notice {
            Some(notice) => {
                &format!("Its deprecation notice said: {}.", (style.prose)(notice).trim_end_matches('.'))
            }
            None => without(subject, is_passed, is_read),
        },
        ChangeKind::Renamed { .. } if change.kind.changes_outline() => {
            &format!("Use the new name. {}", for_new_type(change, is_passed, is_read))
        }
        ChangeKind::Renamed { .. } if subject.kind != Kind::Module => "Use the new name.",
        ChangeKind::Renamed { .. } | ChangeKind::PackageRenamed(_) => "Update your imports.",
        ChangeKind::Added { .. } | ChangeKind::NowRequired(_)
            if subject.member_kind == Some(MemberKind::Method) =>
        {
            "Implement it in your own classes and objects."
        }
        ChangeKind::Added { .. } | ChangeKind::NowRequired(_) | ChangeKind::DependencyAdded(_) => {
            "Set it wherever you leave it out."
        }
        ChangeKind::NowOptional(_) => "Check that it has a value before you use it.",
        ChangeKind::Retyped { .. } if subject.kind == Kind::Enum => {
            "Check whatever stores or receives its value."
        }
        ChangeKind::Retyped { retype, .. } if retype.relation == Relation::Unknown => {
            "Check your uses against the new type."
        }
        ChangeKind::Retyped { .. } => for_new_type(change, is_passed, is_read),
        ChangeKind::FormLost { form: Accepts::DICT, .. } => "Pass the Args class in place of a nested dict.",
        ChangeKind::FormLost { .. } => "Pass a plain value.",
        ChangeKind::TypeScriptRequiredness { .. } => {
            "Let the TypeScript compiler show you the lines to change."
        }
        ChangeKind::WireName(_) if !subject.kind.is_pulumi() => {
            "Update any mocks and stored data that use the old name."
        }
        ChangeKind::WireName(_) => "Update any `ignoreChanges` lists and transforms that name it.",
        ChangeKind::Token { .. } if subject.kind != Kind::Resource => {
            "Update any test mocks that answer by token."
        }
        ChangeKind::AliasRemoved(_) => "If a stack still has resources of that type, add the alias yourself.",
        ChangeKind::Default(defaults) if defaults.old.is_some() => {
            &format!("To keep the old behaviour, set it to {}.", old_value())
        }
        ChangeKind::Replacement { gained, .. } if gained.is_empty() => "",
        ChangeKind::Default(_) if !subject.kind.is_pulumi() => "Check the calls that leave it out.",
        ChangeKind::Default(_) | ChangeKind::Secrecy { .. } | ChangeKind::Replacement { .. } => {
            "Preview your stacks before you update them."
        }
        ChangeKind::ParametersShifted { is_refused: true, .. } if subject.kind.is_pulumi() => {
            "Put the arguments of its calls in the new order."
        }
        ChangeKind::ParametersShifted { .. } if subject.member.is_some() => "Pass its arguments by keyword.",
        ChangeKind::ParametersShifted { .. } => "Check calls that pass arguments by position.",
        ChangeKind::PassingLost { by_position: true } => "Pass it by keyword.",
        ChangeKind::PassingLost { by_position: false } => "Pass it by position.",
        ChangeKind::Absorbed { .. } => "Check that the arguments that you pass are still taken.",
        ChangeKind::BaseRemoved(_) => {
            &format!("Check where you catch it, test for it or use it as {}.", old_value())
        }
        ChangeKind::TypeParameters(_) => "Update its type arguments.",
        ChangeKind::AbilityLost(_) => "Check where you use it in that way.",
        ChangeKind::NowAbstract => "Construct a subclass in its place.",
        ChangeKind::Restricted(Restriction::Types) => "Use it only in types.",
        ChangeKind::Restricted(Restriction::Values) => "Write the type of its values in its place.",
        ChangeKind::Restricted(
            Restriction::OtherSystems(_) | Restriction::OtherRuntimes { .. } | Restriction::SomeSetups,
        ) => "Use it only where it is still defined.",
        ChangeKind::Restricted(Restriction::Itself) => "Get its instances in another way.",
        ChangeKind::Restricted(Restriction::Subclasses) => "Use it only in a subclass.",
        ChangeKind::Stability(marks) if marks.new > marks.old => "Expect it to change or go in any release.",
        ChangeKind::NowReadOnly(_) => "Stop assigning to it.",
        ChangeKind::Binding { .. } => "Look it up in its new place.",
        ChangeKind::NoLongerSynchronous => "Add `await`, or use `.then()`.",
        ChangeKind::ResourceKind { is_component: true } => "Stop using its `id` and its `get`.",
        ChangeKind::ResourceKind { is_component: false } => "Pass it the options of a custom resource.",
        ChangeKind::InSdks(_, SdkChange::Renamed(_)) => "There, use the new name.",
        ChangeKind::InSdks(_, SdkChange::Unwrapped) => "There, use the value without unwrapping it.",
        ChangeKind::InSdks(_, SdkChange::Wrapped) => "There, pass a pointer to the value.",
        ChangeKind::InSdks(_, SdkChange::TakesArguments) => "There, pass empty arguments first.",
        ChangeKind::Wire(change) => wire::advice(change, is_passed),
        ChangeKind::Packaging(change) => packaging::advice(change),
        ChangeKind::FloorRaised { .. } => &format!("Upgrade {} first.", (style.code)(&subject.name())),
        ChangeKind::Token { .. }
        | ChangeKind::Stability(_)
        | ChangeKind::OverloadAdded(_)
        | ChangeKind::Deprecated(_)
        | ChangeKind::Undeprecated(_)
        | ChangeKind::FloorLowered(_)
        | ChangeKind::Docs(_)
        | ChangeKind::Generator { .. } => "",
    };
    let aliases = match entry
        .own_findings()
        .iter()
        .filter_map(|finding| lost_token(&finding.change))
        .collect::<Vec<_>>()[..]
    {
        [] => "",
        [token] => {
            &format!("To keep live resources, give each an alias to the old token {}.", (style.code)(token))
        }
        _ => "To keep live resources, give each an alias to its old token.",
    };
    [own, aliases].into_iter().filter(|sentence| !sentence.is_empty()).map(str::to_owned).collect()
}

fn without(subject: &Subject, is_passed: bool, is_read: bool) -> &'static str {
    match (subject.kind, &subject.member) {
        (Kind::Resource, None) if subject.side == Side::Output => {
            "Before you upgrade, delete these resources or remove them from your stacks' state."
        }
        (Kind::Operation, None) => "Stop using it.",
        (Kind::Module, _) => {
            "Before you upgrade, remove its imports from your code, and any of its resources from your stacks."
        }
        (Kind::Enum, Some(_)) => "Choose another value.",
        (_, Some(_)) if subject.member_kind == Some(MemberKind::Method) => "Stop calling it.",
        (_, Some(_)) if subject.member_kind == Some(MemberKind::Parameter) => "Stop passing it.",
        (_, Some(_)) if is_passed && is_read => "Stop setting and reading it.",
        (_, Some(_)) if is_read => "Stop reading it.",
        (_, Some(_)) => "Stop setting it.",
        (_, None) => "Remove its uses from your code.",
    }
}

fn for_new_type(change: &Change, is_passed: bool, is_read: bool) -> &'static str {
    let is_list_of = |list: &Option<Type>, one: &Option<Type>| one.clone().map(Type::list) == *list;
    let Both { old, new } = &change.kind.outlines();
    let choose = |both, passed, read| {
        if is_passed && is_read {
            both
        } else if is_passed {
            passed
        } else {
            read
        }
    };
    if is_list_of(new, old) {
        choose(
            "Wrap the value in a list, and read its first element.",
            "Wrap the value in a list.",
            "Read its first element.",
        )
    } else if is_list_of(old, new) {
        choose(
            "Pass and read one value in place of a list.",
            "Pass one value in place of a list.",
            "Read it as one value.",
        )
    } else {
        choose(
            "Pass and read values of the new type.",
            "Pass a value of the new type.",
            "Check the code that reads it.",
        )
    }
}
