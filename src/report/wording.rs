//! Puts a change into words: a whole sentence, and a short detail to stand beside its name.

use crate::compare::{Change, ChangeKind, Evidence, Role};
use crate::model::{Accepts, Kind, Side};

/// Longer values, such as the signatures of an overloaded function, are cut for reading.
const LONGEST_VALUE: usize = 300;

/// How a format shows the two kinds of text that come from a package.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// Names, types and values.
    pub code: fn(&str) -> String,
    /// Docs and deprecation messages.
    pub prose: fn(&str) -> String,
}

impl Style {
    pub const PLAIN: Self = Self { code: str::to_owned, prose: str::to_owned };
}

fn shortened(text: &str) -> String {
    text.char_indices()
        .nth(LONGEST_VALUE)
        .map_or_else(|| text.to_owned(), |(cut, _)| format!("{}…", &text[..cut]))
}

/// What sort of thing changed, in lower case.
pub(crate) fn noun(change: &Change) -> &'static str {
    if let Some(noun) = change.member_noun {
        return noun;
    }
    match (change.kind, &change.member, change.side) {
        (Kind::Package, Some(_), _) if change.what == (ChangeKind::FloorRaised { runtime: true }) => {
            "runtime"
        }
        (Kind::Package, Some(_), _) => "dependency",
        (Kind::Config, Some(_), _) => "config variable",
        (_, Some(_), Side::Input) => "input",
        (_, Some(_), Side::Output) => "output",
        (_, Some(_), Side::State) => "state input",
        (_, Some(_), Side::Enum) => "enum value",
        (_, Some(_), Side::Both | Side::None) => "property",
        (Kind::Resource, None, Side::State) => "state",
        (Kind::Invoke | Kind::Method, None, _) if change.role == Role::Twin => "output form",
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
        Evidence::Position => "same position",
        Evidence::Owner => "same role",
    }
}

pub(super) fn message(change: &Change) -> String {
    sentence(change, &format!("The {} {}", noun(change), change.declared_name()), Style::PLAIN)
}

/// A sentence about `subject`, which is already styled. A change to the package needs none.
pub(crate) fn sentence(change: &Change, subject: &str, style: Style) -> String {
    let Words { predicate, detail } = words(change, style);
    let text = match (change.what, change.kind) {
        (ChangeKind::Docs, _) => format!("The docs of {detail} changed"),
        (ChangeKind::Generator, _) => format!("The generator changed: {detail}"),
        (
            ChangeKind::Renamed(_) | ChangeKind::FloorRaised { .. } | ChangeKind::FloorLowered,
            Kind::Package,
        ) => {
            format!("The package {predicate}")
        }
        _ => format!("{subject} {predicate}"),
    };
    format!("{}.", text.trim_end_matches('.'))
}

pub(super) fn detail(change: &Change, style: Style) -> String {
    words(change, style).detail
}

struct Words {
    /// What follows the name in a sentence.
    predicate: String,
    detail: String,
}

fn words(change: &Change, style: Style) -> Words {
    let value = |text: &Option<String>| text.as_deref().map(|text| (style.code)(&shortened(text)));
    let (had, has) = (value(&change.old), value(&change.new));
    let (old, new) = (had.as_deref().unwrap_or("none"), has.as_deref().unwrap_or("none"));
    let arrow = format!("{old} → {new}");
    let say =
        |predicate: &str, detail: &str| Words { predicate: predicate.to_owned(), detail: detail.to_owned() };
    let alike = |text: &str| say(text, text);
    let changed = |aspect: &str| say(&format!("changed its {aspect} from {old} to {new}"), &arrow);
    match change.what {
        ChangeKind::Added { required: true } if change.side != Side::Output => {
            say("was added, and is required", &has.map_or("required".to_owned(), |ty| ty + ", required"))
        }
        ChangeKind::Added { .. } => say("was added", &has.unwrap_or_default()),
        ChangeKind::Removed => say("was removed", &had.map(|old| format!("was {old}")).unwrap_or_default()),
        ChangeKind::Renamed(_) if change.kind == Kind::Package => {
            say(&format!("is now imported as {new}"), &arrow)
        }
        ChangeKind::Renamed(evidence) => {
            let name = (style.code)(change.renamed_to.as_deref().unwrap_or_default());
            let renamed =
                say(&format!("was renamed to {name}"), &format!("now {name} ({})", because(evidence)));
            match change.changes_outline() {
                false => renamed,
                true => say(
                    &format!("{} and {}", renamed.predicate, changed("type").predicate),
                    &format!("{}; {arrow}", renamed.detail),
                ),
            }
        }
        ChangeKind::Retyped(_) if change.kind == Kind::Enum => changed("value"),
        ChangeKind::OverloadAdded => say("has a new overload", new),
        ChangeKind::Retyped(_) if change.is_of_result => {
            say(&changed("result").predicate, &format!("result {arrow}"))
        }
        ChangeKind::PassingLost { by_position: true } => alike("can no longer be passed by position"),
        ChangeKind::PassingLost { by_position: false } => alike("can no longer be passed by name"),
        ChangeKind::Absorbed => say(&format!("gave way to {new}"), &arrow),
        ChangeKind::BaseRemoved => alike(&format!("no longer extends {old}")),
        ChangeKind::TypeParameters => changed("type parameters"),
        ChangeKind::NowAbstract => alike("can only be constructed through a subclass"),
        ChangeKind::NowReadOnly => say("is now read-only", "can no longer be assigned"),
        ChangeKind::Binding => say(&format!("is now {new}"), &arrow),
        ChangeKind::Retyped(_)
            if matches!(change.kind, Kind::Invoke | Kind::Method) && change.member.is_none() =>
        {
            changed("result")
        }
        ChangeKind::Retyped(_) => changed("type"),
        ChangeKind::NowRequired if change.side == Side::Output => {
            say("is now always present", "now always present")
        }
        ChangeKind::NowRequired => say("is now required", "must now be set"),
        ChangeKind::NowOptional if change.side == Side::Output => alike("may now be absent"),
        ChangeKind::NowOptional => say("is now optional", "may now be left out"),
        ChangeKind::FormLost(Accepts::DICT) => alike("no longer accepts a dict"),
        ChangeKind::FormLost(Accepts::OUTPUT) => alike("no longer accepts an Output"),
        ChangeKind::FormLost(_) => alike("no longer accepts Outputs as elements"),
        ChangeKind::TypeScriptRequiredness => {
            alike(&format!("is now {} in TypeScript", change.new.as_deref().unwrap_or_default()))
        }
        ChangeKind::WireName => changed("wire name"),
        ChangeKind::Token { aliased } if change.kind == Kind::Resource => {
            let alias =
                if aliased { "with an alias" } else { "with no alias, so live resources would be replaced" };
            say(&format!("{}, {alias}", changed("token").predicate), &format!("{arrow}, {alias}"))
        }
        ChangeKind::Token { .. } => changed("token"),
        ChangeKind::AliasRemoved => alike(&format!("no longer has the alias {old}")),
        ChangeKind::Default if had.is_none() => say(&format!("now defaults to {new}"), &arrow),
        ChangeKind::Default if has.is_none() => say(&format!("no longer defaults to {old}"), &arrow),
        ChangeKind::Default => changed("default"),
        ChangeKind::Secrecy if change.new.as_deref() == Some("secret") => say("is now secret", "now secret"),
        ChangeKind::Secrecy => say("is no longer secret", "no longer secret"),
        ChangeKind::ReplacementAdded => alike("now replaces the resource when it changes"),
        ChangeKind::ReplacementRemoved => alike("no longer replaces the resource when it changes"),
        ChangeKind::Deprecated => {
            match (style.prose)(&shortened(change.new.as_deref().unwrap_or_default())) {
                why if why.is_empty() => say("is deprecated", ""),
                why => say(&format!("is deprecated: {why}"), &why),
            }
        }
        ChangeKind::Undeprecated => say("is no longer deprecated", ""),
        ChangeKind::ParametersShifted if change.member.is_some() => say(
            &format!("is new, and shifts the positional parameters from {old} to {new}"),
            &format!("new, and not last: {arrow}"),
        ),
        ChangeKind::ParametersShifted => changed("positional parameters"),
        ChangeKind::NoLongerSynchronous => say("must now be awaited", "its result must now be awaited"),
        ChangeKind::FloorRaised { .. } | ChangeKind::FloorLowered => {
            let name = (style.code)(change.member.as_deref().unwrap_or_default());
            say(
                &format!("now needs {name} at version {new} or later, where it needed {old}"),
                &format!("lowest version {arrow}"),
            )
        }
        ChangeKind::Docs => say("", new),
        ChangeKind::Generator => {
            let habits = [("now with", &change.new), ("no more", &change.old)];
            let habits =
                habits.iter().filter_map(|(lead, habits)| Some(format!("{lead} {}", habits.as_ref()?)));
            say("", &habits.collect::<Vec<_>>().join("; "))
        }
    }
}
