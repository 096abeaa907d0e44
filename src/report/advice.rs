//! Tells the SDK's users what to change in their programs.

use super::entry::Entry;
use super::wording::Style;
use crate::compare::{Change, ChangeKind, Relation, Retype};
use crate::model::{Accepts, Kind, Side, Type};

/// Sentences for a breaking or risky entry.
pub(crate) fn advice(entry: &Entry, Style { code, prose }: Style) -> Vec<String> {
    let change = entry.change();
    let changes = || entry.findings.iter().map(|finding| &finding.change);
    let has = |side| changes().any(|other| other.member.is_some() && other.side == side);
    let (is_passed, is_read) = (
        has(Side::Input) || has(Side::Both) || change.side == Side::State,
        has(Side::Output) || has(Side::Both),
    );
    let value = |text: &Option<String>| text.as_deref().map(code).unwrap_or_default();

    let mut advice = vec![match change.what {
        ChangeKind::Removed => {
            match changes().filter_map(|c| c.was_deprecated.as_deref()).find(|notice| !notice.is_empty()) {
                Some(notice) if change.kind != Kind::Module => {
                    format!("Its deprecation notice said: {}.", prose(notice).trim_end_matches('.'))
                }
                _ => without(change, is_passed, is_read).to_owned(),
            }
        }
        ChangeKind::Renamed(_) if matches!(change.kind, Kind::Module | Kind::Package) => {
            "Update your imports.".to_owned()
        }
        ChangeKind::Renamed(_) => "Use the new name.".to_owned(),
        ChangeKind::Added { .. } | ChangeKind::NowRequired if change.member_noun == Some("method") => {
            "Implement it in your own classes and objects.".to_owned()
        }
        ChangeKind::Added { .. } | ChangeKind::NowRequired => "Set it wherever you leave it out.".to_owned(),
        ChangeKind::NowOptional => "Check that it has a value before you use it.".to_owned(),
        ChangeKind::Retyped(_) if change.kind == Kind::Enum => {
            "Check whatever stores or receives its value.".to_owned()
        }
        ChangeKind::Retyped(Retype { relation: Relation::Unknown, .. }) => {
            "Check your uses against the new type.".to_owned()
        }
        ChangeKind::Retyped(_) => String::new(),
        ChangeKind::FormLost(Accepts::DICT) => "Pass the Args class in place of a nested dict.".to_owned(),
        ChangeKind::FormLost(_) => "Pass a plain value.".to_owned(),
        ChangeKind::TypeScriptRequiredness => {
            "Let the TypeScript compiler show you the lines to change.".to_owned()
        }
        ChangeKind::WireName => "Update any `ignoreChanges` lists and transforms that name it.".to_owned(),
        ChangeKind::Token { .. } if change.kind != Kind::Resource => {
            "Update any test mocks that answer by token.".to_owned()
        }
        ChangeKind::AliasRemoved => {
            "If a stack still has resources of that type, add the alias yourself.".to_owned()
        }
        ChangeKind::Default if change.old.is_some() => {
            format!("To keep the old behaviour, set it to {}.", value(&change.old))
        }
        ChangeKind::Default | ChangeKind::Secrecy | ChangeKind::ReplacementAdded => {
            "Preview your stacks before you update them.".to_owned()
        }
        ChangeKind::ParametersShifted if change.member.is_some() => {
            "Pass its arguments by keyword.".to_owned()
        }
        ChangeKind::ParametersShifted => "Check calls that pass arguments by position.".to_owned(),
        ChangeKind::PassingLost { by_position: true } => "Pass it by keyword.".to_owned(),
        ChangeKind::PassingLost { by_position: false } => "Pass it by position.".to_owned(),
        ChangeKind::Absorbed => "Check that the arguments that you pass are still taken.".to_owned(),
        ChangeKind::BaseRemoved => {
            format!("Check where you catch it, test for it or use it as {}.", value(&change.old))
        }
        ChangeKind::TypeParameters => "Update its type arguments.".to_owned(),
        ChangeKind::NowAbstract => "Construct a subclass in its place.".to_owned(),
        ChangeKind::NowReadOnly => "Stop assigning to it.".to_owned(),
        ChangeKind::Binding => "Look it up in its new place.".to_owned(),
        ChangeKind::NoLongerSynchronous => "Add `await`, or use `.then()`.".to_owned(),
        ChangeKind::FloorRaised { .. } => format!("Upgrade {} first.", code(&change.declared_name())),
        ChangeKind::Token { .. }
        | ChangeKind::OverloadAdded
        | ChangeKind::ReplacementRemoved
        | ChangeKind::Deprecated
        | ChangeKind::Undeprecated
        | ChangeKind::FloorLowered
        | ChangeKind::Docs
        | ChangeKind::Generator => String::new(),
    }];
    let is_retyped = match change.what {
        ChangeKind::Retyped(_) => advice[0].is_empty(),
        ChangeKind::Renamed(_) => change.changes_outline(),
        _ => false,
    };
    advice.extend(is_retyped.then(|| for_new_type(change, is_passed, is_read).to_owned()));
    let retokened =
        changes().filter(|c| c.kind == Kind::Resource && c.what == ChangeKind::Token { aliased: false });
    advice.push(match retokened.collect::<Vec<_>>()[..] {
        [] => String::new(),
        [one] => format!("To keep live resources, give each an alias to the old token {}.", value(&one.old)),
        _ => "To keep live resources, give each an alias to its old token.".to_owned(),
    });
    advice.retain(|sentence| !sentence.is_empty());
    advice
}

fn without(change: &Change, is_passed: bool, is_read: bool) -> &'static str {
    match (change.kind, &change.member) {
        (Kind::Resource, None) if change.side == Side::Output => {
            "Before you upgrade, delete these resources or remove them from your stacks' state."
        }
        (Kind::Module, _) => {
            "Before you upgrade, remove its imports from your code, and any of its resources from your stacks."
        }
        (Kind::Enum, Some(_)) => "Choose another value.",
        (_, Some(_)) if change.member_noun == Some("method") => "Stop calling it.",
        (_, Some(_)) if change.member_noun == Some("parameter") => "Stop passing it.",
        (_, Some(_)) if is_passed && is_read => "Stop setting and reading it.",
        (_, Some(_)) if is_read => "Stop reading it.",
        (_, Some(_)) => "Stop setting it.",
        (_, None) => "Remove its uses from your code.",
    }
}

fn for_new_type(change: &Change, is_passed: bool, is_read: bool) -> &'static str {
    let is_list_of = |list: &Option<Type>, one: &Option<Type>| one.clone().map(Type::list) == *list;
    let [old, new] = &change.outline();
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
