//! Puts a change into words: a whole sentence, and a short detail to stand beside its name.

use crate::compare::{Change, Evidence, Role, What};
use crate::model::{Accepts, Kind, Side};

/// `1 type`, `2 types`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed(items: &[impl AsRef<str>]) -> String {
    let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// What sort of thing changed, in lower case.
pub(super) fn noun(change: &Change) -> &'static str {
    match (change.kind, &change.member, change.side) {
        (Kind::Package, Some(_), _) if change.what == (What::FloorRaised { runtime: true }) => "runtime",
        (Kind::Package, Some(_), _) => "dependency",
        (Kind::Config, Some(_), _) => "config variable",
        (_, Some(_), Side::Input) => "input",
        (_, Some(_), Side::Output) => "output",
        (_, Some(_), Side::State) => "state input",
        (_, Some(_), Side::Enum) => "enum value",
        (_, Some(_), Side::Both | Side::None) => "property",
        (Kind::Resource, None, Side::State) => "state",
        (Kind::Function | Kind::Method, None, _) if change.role == Role::Twin => "output form",
        (_, None, Side::Input) if change.kind == Kind::Type || change.role != Role::Principal => "input type",
        (_, None, Side::Output) if change.kind == Kind::Type || change.role != Role::Principal => {
            "output type"
        }
        (kind, None, _) => kind.noun(),
    }
}

fn because(evidence: Evidence) -> &'static str {
    match evidence {
        Evidence::Token => "same token",
        Evidence::Alias => "it has an alias to the old token",
        Evidence::WireName => "same wire name",
        Evidence::Value => "same value",
        Evidence::LetterCase => "only letter case differs",
        Evidence::Plural => "singular and plural",
        Evidence::Shape => "same shape",
        Evidence::Owner => "same role",
    }
}

pub(super) fn message(change: &Change) -> String {
    let (old, new) = (change.old.as_deref().unwrap_or("none"), change.new.as_deref().unwrap_or("none"));
    match (change.what, change.kind) {
        (What::Docs, _) => format!("The docs of {new} changed."),
        (What::Generator, _) => format!("The generator changed: {}.", words(change).1),
        (What::Renamed(_), Kind::Package) => format!("The package is now imported as {new}, not {old}."),
        _ => format!(
            "The {} {} {}.",
            noun(change),
            change.declared_name(),
            words(change).0.trim_end_matches('.')
        ),
    }
}

pub(super) fn detail(change: &Change) -> String {
    words(change).1
}

/// What follows the name in a sentence, and the detail.
fn words(change: &Change) -> (String, String) {
    let (old, new) = (change.old.as_deref().unwrap_or("none"), change.new.as_deref().unwrap_or("none"));
    let arrow = format!("{old} → {new}");
    let fixed = |predicate: &str, detail: &str| (predicate.to_owned(), detail.to_owned());
    let changed = |aspect: &str| (format!("changed its {aspect} from {old} to {new}"), arrow.clone());
    match change.what {
        What::Added { required } => {
            let is_demanded = required && matches!(change.side, Side::Input | Side::State | Side::Both);
            match (is_demanded, change.new.as_deref()) {
                (true, Some(ty)) => fixed("was added, and is required", &format!("{ty}, required")),
                (true, None) => fixed("was added, and is required", "required"),
                (false, ty) => fixed("was added", ty.unwrap_or_default()),
            }
        }
        What::Removed => {
            fixed("was removed", &change.old.as_ref().map(|old| format!("was {old}")).unwrap_or_default())
        }
        What::Renamed(_) if change.kind == Kind::Package => changed("import name"),
        What::Renamed(evidence) => {
            let name = change.renamed_to.as_deref().unwrap_or_default();
            let (predicate, detail) =
                (format!("was renamed to {name}"), format!("now {name} ({})", because(evidence)));
            match change.outline[0] == change.outline[1] {
                true => (predicate, detail),
                false => (format!("{predicate} and {}", changed("type").0), format!("{detail}; {arrow}")),
            }
        }
        What::Retyped(_) if change.kind == Kind::Enum => changed("value"),
        What::Retyped(_)
            if matches!(change.kind, Kind::Function | Kind::Method) && change.member.is_none() =>
        {
            changed("result")
        }
        What::Retyped(_) if change.old.is_none() => {
            fixed("has a new overload", &format!("new overload {new}"))
        }
        What::Retyped(_) => changed("type"),
        What::NowRequired if change.side == Side::Output => {
            fixed("is now always present", "now always present")
        }
        What::NowRequired => fixed("is now required", ""),
        What::NowOptional if change.side == Side::Output => fixed("may now be absent", "may now be absent"),
        What::NowOptional => fixed("is now optional", ""),
        What::FormLost(form) => {
            let lost = match form {
                Accepts::DICT => "a dict",

                Accepts::OUTPUT_ELEMENTS => "Outputs as elements",
                _ => "an Output",
            };
            fixed(&format!("no longer accepts {lost}"), &format!("no longer accepts {lost}"))
        }
        What::WireName => changed("wire name"),
        What::Token { aliased } if change.kind == Kind::Resource => {
            let alias =
                if aliased { "with an alias" } else { "with no alias, so live resources would be replaced" };
            (format!("{}, {alias}", changed("token").0), format!("{arrow}, {alias}"))
        }
        What::Token { .. } => changed("token"),
        What::AliasRemoved => {
            (format!("no longer has the alias {old}"), format!("no longer answers to {old}"))
        }
        What::Default => changed("default"),
        What::Secrecy => (format!("is now {new}"), format!("now {new}")),
        What::ReplacementAdded => {
            fixed("now replaces the resource when it changes", "a change now replaces the resource")
        }
        What::ReplacementRemoved => fixed(
            "no longer replaces the resource when it changes",
            "a change no longer replaces the resource",
        ),
        What::Deprecated if new.is_empty() => fixed("is deprecated", ""),
        What::Deprecated => fixed(&format!("is deprecated: {new}"), new),
        What::Undeprecated => fixed("is no longer deprecated", ""),
        What::ParametersShifted if change.member.is_some() => (
            format!("is new and shifts the positional parameters from {old} to {new}"),
            format!("new, and not last: {arrow}"),
        ),
        What::ParametersShifted => changed("positional parameters"),
        What::NoLongerSynchronous => fixed("must now be awaited", "its result must now be awaited"),
        What::FloorRaised { .. } | What::FloorLowered => changed("lowest supported version"),
        What::Docs => fixed("", new),
        What::Generator => {
            let habits = [("now with", &change.new), ("no more", &change.old)];
            let habits =
                habits.iter().filter_map(|(lead, habits)| Some(format!("{lead} {}", habits.as_ref()?)));
            fixed("", &habits.collect::<Vec<_>>().join("; "))
        }
    }
}
