//! Puts a change into words: a whole sentence, and a short detail to stand beside its name.

use super::values::for_people;
use super::{packaging, wire};
use crate::compare::{
    Ability, Category, Caveat, Change, ChangeKind, Contrast, Evidence, MemberKind, Part, Restriction, Role,
    SdkChange,
};
use crate::model::{Accepts, Both, Kind, Sdk, Side};
use crate::words::listed;

/// Longer values, such as the signatures of an overloaded function, are cut for reading.
const LONGEST_VALUE: usize = 300;
/// How much is shown before a difference that lies further on.
const LEAD_IN: usize = 40;
/// A deprecation's advice often comes last, so it gets more room.
const LONGEST_ADVICE: usize = 1000;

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

/// Two values that would be alike after the cut start shortly before they differ.
fn shortened(values: Both<Option<&str>>) -> Both<Option<String>> {
    let pairs = values.old.unwrap_or_default().chars().zip(values.new.unwrap_or_default().chars());
    let shared = pairs.take_while(|(old, new)| old == new).count();
    let is_hidden = shared >= LONGEST_VALUE && values.old != values.new;
    let from_difference =
        |text: &str| "…".chars().chain(text.chars().skip(shared - LEAD_IN)).collect::<String>();
    values.map(|text| {
        Some(if is_hidden { cut(&from_difference(text?), LONGEST_VALUE) } else { cut(text?, LONGEST_VALUE) })
    })
}

fn cut(text: &str, length: usize) -> String {
    text.char_indices().nth(length).map_or_else(|| text.to_owned(), |(cut, _)| format!("{}…", &text[..cut]))
}

/// What sort of thing changed, in lower case.
pub(crate) fn noun(Change { subject, kind }: &Change) -> &'static str {
    if let ChangeKind::Packaging(change) = kind {
        return packaging::noun(change).unwrap_or(subject.kind.noun());
    }
    let is_type = subject.kind == Kind::Type || subject.role != Role::Principal;
    match (subject.member_kind, subject.kind, subject.member.is_some(), subject.side) {
        (Some(MemberKind::Property), ..) => "property",
        (Some(MemberKind::Method), ..) => "method",
        (Some(MemberKind::Parameter), ..) => "parameter",
        (Some(MemberKind::TypeParameter), ..) => "type parameter",
        (None, Kind::Package, true, _)
            if matches!(kind, ChangeKind::FloorRaised { is_runtime: true, .. }) =>
        {
            "runtime"
        }
        (None, Kind::Package, true, _) if matches!(kind, ChangeKind::InSdks(..)) => "SDK",
        (None, Kind::Package, true, _) => "dependency",
        (None, Kind::Config, true, _) => "config variable",
        (None, _, true, Side::Input) => "input",
        (None, _, true, Side::Output) => "output",
        (None, _, true, Side::State) => "state input",
        (None, _, true, Side::Enum) => "enum value",
        (None, _, true, Side::Both | Side::None) => "property",
        (None, Kind::Resource, false, Side::State) => "state",
        (None, Kind::Invoke | Kind::Method, false, _) if subject.role == Role::Twin => "output form",
        (None, _, false, Side::Input) if is_type => "input type",
        (None, _, false, Side::Output) if is_type => "output type",
        (None, kind, false, _) => kind.noun(),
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

pub(super) fn caveat(caveat: Caveat) -> &'static str {
    match caveat {
        Caveat::Unstable => "it was not stable",
        Caveat::FromDependency => "a dependency may still have it",
        Caveat::Redeclared => "its base may have had it already",
        Caveat::CaughtAll => "a catch-all may have taken it already",
        Caveat::Dynamic => "a `__getattr__` or the like may still give it",
        Caveat::Settings => "its settings may still allow the old name",
        Caveat::Unlisted => "its module did not list it",
        Caveat::StillImportable => "programs that import it by its full name still get it",
        Caveat::ReadFromClass => "most programs read it from an instance",
        Caveat::LaterRuntime => "the old version may not have run there",
        Caveat::OnlyFromStub => "the code still has it, and only the stub does not",
        Caveat::Fallback => "Python may turn to another method",
        Caveat::ForCheckers => "only type checkers saw it",
        Caveat::SeldomUsed => "few programs may count on that",
        Caveat::LibraryMade => "programs seldom write a whole value of this type",
    }
}

pub(super) fn message(change: &Change) -> String {
    sentence(change, &format!("The {} {}", noun(change), change.subject.name()), Style::PLAIN)
}

/// A sentence about `subject`, which is already styled.
pub(crate) fn sentence(change: &Change, subject: &str, style: Style) -> String {
    let Words { own_subject, predicate, .. } = words(change, style);
    format!("{}.", format!("{} {predicate}", own_subject.unwrap_or(subject)).trim_end_matches('.'))
}

pub(super) fn detail(change: &Change, style: Style) -> String {
    words(change, style).detail
}

struct Words {
    /// For a change to the package, whose sentence starts with no name.
    own_subject: Option<&'static str>,
    /// What follows the subject in a sentence.
    predicate: String,
    detail: String,
}

impl Words {
    fn of(self, subject: &'static str) -> Self {
        Self { own_subject: Some(subject), ..self }
    }
}

fn words(change @ Change { subject, kind }: &Change, style: Style) -> Words {
    let plain = for_people(change);
    let Both { old: had, new: has } =
        shortened(plain.as_ref().map(Option::as_deref)).map(|text| Some((style.code)(&text?)));
    let (old, new) = (had.as_deref().unwrap_or("none"), has.as_deref().unwrap_or("none"));
    let arrow = format!("{old} → {new}");
    let say = |predicate: &str, detail: &str| Words {
        own_subject: None,
        predicate: predicate.to_owned(),
        detail: detail.to_owned(),
    };
    let alike = |text: &str| say(text, text);
    let changed = |aspect: &str| say(&format!("changed its {aspect} from {old} to {new}"), &arrow);
    let is_output = subject.side == Side::Output;
    match kind {
        ChangeKind::Added { required: true, .. } if !is_output => {
            say("was added, and is required", &has.map_or("required".to_owned(), |ty| ty + ", required"))
        }
        ChangeKind::Added { .. } | ChangeKind::DependencyAdded(_) => {
            say("was added", &has.unwrap_or_default())
        }
        ChangeKind::Removed(_) if subject.caveat == Some(Caveat::StillImportable) => {
            alike("is no longer imported by its package")
        }
        ChangeKind::Removed(_) | ChangeKind::DependencyRemoved(_) => {
            say("was removed", &had.map(|old| format!("was {old}")).unwrap_or_default())
        }
        ChangeKind::Renamed { to, evidence, .. } => {
            let name = (style.code)(to);
            let renamed =
                say(&format!("was renamed to {name}"), &format!("now {name} ({})", because(*evidence)));
            match kind.changes_outline() && plain.old.is_some() && plain.new.is_some() {
                false => renamed,
                true => say(
                    &format!("{} and {}", renamed.predicate, changed("type").predicate),
                    &format!("{}; {arrow}", renamed.detail),
                ),
            }
        }
        ChangeKind::Retyped { contrast: Contrast::OverloadLost(_), .. } => {
            alike(&format!("lost the overload {old}"))
        }
        ChangeKind::Retyped { contrast: Contrast::IsMethod(_), .. } => {
            say(&format!("is now a {}", plain.new.unwrap_or_default()), &arrow)
        }
        ChangeKind::Retyped { contrast: Contrast::IsAsync(is_async), .. } => {
            say(if is_async.new { "is now async" } else { "is no longer async" }, &arrow)
        }
        ChangeKind::Retyped { .. } => match subject.kind {
            Kind::Enum => changed("value"),
            _ if let Some(Part { way, .. }) = kind.part().filter(|part| !part.way.is_empty()) => {
                let (way, whole) = ((style.code)(way), if subject.is_result { "its result's " } else { "" });
                let place = format!("{}{way}", if subject.is_result { "result " } else { "" });
                match (&had, &has) {
                    (None, _) => alike(&format!("gained {place}: {new}")),
                    (_, None) => alike(&format!("lost {place}: {old}")),
                    _ => say(
                        &format!("changed {whole}{way} from {old} to {new}"),
                        &format!("{place}: {arrow}"),
                    ),
                }
            }
            _ if kind.part().is_some_and(|part| !part.is_whole) => {
                let whole = if subject.is_result { "result" } else { "type" };
                say(
                    &format!("changed a part of its {whole} from {old} to {new}"),
                    &format!("within its {whole}: {arrow}"),
                )
            }
            _ if subject.is_result => say(&changed("result").predicate, &format!("result {arrow}")),
            Kind::Invoke | Kind::Method if subject.member.is_none() => changed("result"),
            _ => changed("type"),
        },
        // Programs only call it, and it is their subclasses that must give it.
        ChangeKind::NowRequired(_) if is_output && subject.judged_as == Side::Input => {
            say("is now abstract", "now abstract")
        }
        ChangeKind::NowRequired(_) if is_output => say("is now always present", "now always present"),
        ChangeKind::NowRequired(_) => say("is now required", "must now be set"),
        ChangeKind::NowOptional(_) if is_output => alike("may now be absent"),
        ChangeKind::NowOptional(_) => say("is now optional", "may now be left out"),
        ChangeKind::Default(Both { old: None, .. }) => say(&format!("now defaults to {new}"), &arrow),
        ChangeKind::Default(Both { new: None, .. }) => say(&format!("no longer defaults to {old}"), &arrow),
        ChangeKind::Default(_) => changed("default"),
        ChangeKind::Deprecated(message) => {
            match (style.prose)(&cut(&crate::model::without_spans(message), LONGEST_ADVICE)) {
                why if why.is_empty() => say("is deprecated", ""),
                why => say(&format!("is deprecated: {why}"), &why),
            }
        }
        ChangeKind::Undeprecated(_) => say("is no longer deprecated", ""),
        ChangeKind::ParametersShifted { .. } if subject.member.is_some() && subject.member_kind.is_none() => {
            say(
                &format!("is new, and shifts the positional parameters from {old} to {new}"),
                &format!("new, and not last: {arrow}"),
            )
        }
        ChangeKind::ParametersShifted { .. } => changed("positional parameters"),
        ChangeKind::PassingLost { by_position: true } => alike("can no longer be passed by position"),
        ChangeKind::PassingLost { by_position: false } => alike("can no longer be passed by name"),
        ChangeKind::Absorbed { .. } => say(&format!("gave way to {new}"), &arrow),
        ChangeKind::OverloadAdded(_) => say("has a new overload", new),
        ChangeKind::BaseRemoved(_) => alike(&format!("no longer extends {old}")),
        ChangeKind::TypeParameters(_) => changed("type parameters"),
        ChangeKind::NowReadOnly(_) => say("is now read-only", "can no longer be assigned"),
        ChangeKind::AbilityLost(ability) => alike(match ability {
            Ability::Subclassing => "can no longer be subclassed",
            Ability::Hashing => "can no longer be hashed",
            Ability::Ordering => "can no longer be ordered",
            Ability::Unpacking => "can no longer be unpacked as it was",
            Ability::Keys => "is no longer a dict",
            Ability::Attributes => "is now a dict, without attributes",
            Ability::InstanceCheck => "can no longer be used with isinstance",
            Ability::Conformance => "is no longer a protocol",
            Ability::FieldListing => "is no longer a dataclass",
            Ability::AnyMember => "no longer has a __getattr__",
            Ability::Overriding => "can no longer be overridden",
        }),
        ChangeKind::NowAbstract => alike("can only be constructed through a subclass"),
        ChangeKind::Restricted(Restriction::Types) => alike("is now exported only as a type"),
        ChangeKind::Restricted(Restriction::Values) => alike("can no longer be used as a type"),
        ChangeKind::Restricted(Restriction::Itself) => alike("is now private"),
        ChangeKind::Restricted(Restriction::Subclasses) => alike("is now protected"),
        ChangeKind::Restricted(Restriction::OtherSystems(system)) => {
            alike(&format!("is no longer defined on {}", system.name()))
        }
        ChangeKind::Restricted(Restriction::OtherRuntimes { minor }) => {
            alike(&format!("is no longer defined on Python 3.{minor}"))
        }
        ChangeKind::Restricted(Restriction::SomeSetups) => {
            alike("is no longer defined on every system and version of Python")
        }
        ChangeKind::Stability(_) => say(&format!("is now {}", plain.new.unwrap_or_default()), &arrow),
        ChangeKind::Binding { .. } => say(&format!("is now {new}"), &arrow),
        ChangeKind::FormLost { form: Accepts::DICT, .. } => alike("no longer accepts a dict"),
        ChangeKind::FormLost { form: Accepts::OUTPUT, .. } => alike("no longer accepts an Output"),
        ChangeKind::FormLost { .. } => alike("no longer accepts Outputs as elements"),
        ChangeKind::TypeScriptRequiredness { .. } => {
            alike(&format!("is now {} in TypeScript", plain.new.unwrap_or_default()))
        }
        ChangeKind::WireName(_) => changed("wire name"),
        ChangeKind::Token { aliased, .. } if subject.kind == Kind::Resource => {
            let alias =
                if *aliased { "with an alias" } else { "with no alias, so live resources would be replaced" };
            say(&format!("{}, {alias}", changed("token").predicate), &format!("{arrow}, {alias}"))
        }
        ChangeKind::Token { .. } => changed("token"),
        ChangeKind::AliasRemoved(_) => alike(&format!("no longer has the alias {old}")),
        ChangeKind::Secrecy { is_secret: true } => say("is now secret", "now secret"),
        ChangeKind::Secrecy { is_secret: false } => say("is no longer secret", "no longer secret"),
        ChangeKind::Replacement { gained, .. } if gained.is_empty() => {
            alike("is no longer marked as one whose change replaces the resource")
        }
        ChangeKind::Replacement { .. } => alike("now replaces the resource when it changes"),
        ChangeKind::NoLongerSynchronous => say("must now be awaited", "its result must now be awaited"),
        ChangeKind::ResourceKind { .. } => {
            say(&format!("is now a {}", plain.new.unwrap_or_default()), &arrow)
        }
        ChangeKind::InSdks(sdks, change) => {
            let sdks = listed(&sdks.iter().map(Sdk::to_string).collect::<Vec<_>>());
            let words = alike(&match change {
                SdkChange::Renamed(_) => format!("is now {new} in {sdks}, where it was {old}"),
                SdkChange::Unwrapped => format!("is now always present, which changes its type in {sdks}"),
                SdkChange::Wrapped => format!("is now optional, which makes it a pointer in {sdks}"),
                SdkChange::TakesArguments => {
                    format!("was added, so arguments now come before the options in {sdks}")
                }
            });
            if subject.symbol.is_none() { words.of("The package") } else { words }
        }
        ChangeKind::Wire(change) => match wire::aspect(change) {
            Some(aspect) => say(&changed(aspect).predicate, &format!("{aspect} {arrow}")),
            None => say("was removed", ""),
        },
        ChangeKind::PackageRenamed(_) => say(&format!("is now imported as {new}"), &arrow).of("The package"),
        ChangeKind::FloorRaised { floors, .. } | ChangeKind::FloorLowered(floors) => {
            let name = (style.code)(subject.member.as_deref().unwrap_or_default());
            let predicate = match (floors.old.rank(), floors.new.rank()) {
                (_, []) => format!("no longer states a lowest version of {name}, which was {old}"),
                ([], _) => format!("now needs {name} at version {new} or later"),
                _ => format!("now needs {name} at version {new} or later, where it needed {old}"),
            };
            say(&predicate, &format!("lowest version {arrow}")).of("The package")
        }
        ChangeKind::Packaging(change) => {
            let (predicate, is_of_package) = packaging::predicate(change, subject, style.code);
            // The name and the noun say all of what came or went.
            let is_presence = matches!(kind.category(), Category::Added | Category::Removed);
            let words = say(&predicate, if is_presence { "" } else { &predicate });
            if is_of_package { words.of("The package") } else { words }
        }
        ChangeKind::Docs(_) => say(&format!("of {new} changed"), new).of("The docs"),
        ChangeKind::Generator { .. } => {
            let habits = [("now with", plain.new), ("no more", plain.old)];
            let habits: Vec<_> =
                habits.into_iter().filter_map(|(lead, habits)| Some(format!("{lead} {}", habits?))).collect();
            say(&format!("changed: {}", habits.join("; ")), &habits.join("; ")).of("The generator")
        }
    }
}
