//! Takes a change to how a package is installed or loaded, and gives the words for it.

use crate::compare::{Packaging, Subject};
use crate::model::{Both, FlawKind, Name, Offer, Ways};
use crate::words::{examples, listed};

/// What the subject's name stands for. `None` where it is the package or one of its modules.
pub(super) fn noun(change: &Packaging) -> Option<&'static str> {
    match change {
        Packaging::OfferRemoved(offer) | Packaging::OfferAdded(offer) => Some(match offer {
            Offer::Command => "command",
            Offer::Plugin => "entry point",
            Offer::Extra => "extra",
            Offer::TypeMarker => "type marker",
        }),
        Packaging::Fails { .. } => Some("package"),
        Packaging::DeepNameLost => Some("name"),
        Packaging::RangeNarrowed(_) | Packaging::DependencyUpdated(_) => Some("dependency"),
        Packaging::WaysLost { .. }
        | Packaging::AssignmentLost
        | Packaging::NamesLostInOneFormat(_)
        | Packaging::DeepPathsLost(_) => None,
    }
}

pub(super) fn values(change: &Packaging) -> Both<Option<String>> {
    let only_old = |names: &[Name]| Both { old: Some(names.join(", ")), new: None };
    match change {
        Packaging::NamesLostInOneFormat(names) | Packaging::DeepPathsLost(names) => only_old(names),
        Packaging::RangeNarrowed(ranges) => ranges
            .as_ref()
            .map(|range| Some(if range.is_empty() { "any version".to_owned() } else { range.clone() })),
        Packaging::DependencyUpdated(floors) => floors.as_ref().map(|floor| Some(floor.to_string())),
        Packaging::WaysLost { .. }
        | Packaging::AssignmentLost
        | Packaging::DeepNameLost
        | Packaging::Fails { .. }
        | Packaging::OfferRemoved(_)
        | Packaging::OfferAdded(_) => Both::default(),
    }
}

/// What follows the subject in a sentence, and whether that subject is the package, whatever the change's own is.
pub(super) fn predicate(change: &Packaging, subject: &Subject, code: fn(&str) -> String) -> (String, bool) {
    let some = |names: &[Name]| examples(&names.iter().map(|name| code(name)).collect::<Vec<_>>());
    let name = code(subject.member.as_deref().unwrap_or_default());
    let Both { old, new } = values(change).map(|value| code(&value.unwrap_or_default()));
    let own = |predicate: String| (predicate, subject.symbol.is_none() && subject.member.is_none());
    let of_package = |predicate: String| (predicate, true);
    match change {
        Packaging::WaysLost { lost, left, others } if others.is_empty() => own(ways_lost(*lost, *left)),
        Packaging::WaysLost { lost, left, others } => {
            own(format!("{}, and the same holds for {}", ways_lost(*lost, *left), some(others)))
        }
        Packaging::AssignmentLost => {
            own("no longer has `export =`, so `require` gives another value".to_owned())
        }
        Packaging::NamesLostInOneFormat(names) => {
            own(format!("now declares {} for only one of `import` and `require`", some(names)))
        }
        Packaging::DeepPathsLost(paths) => {
            own(format!("can no longer be imported by the path {}", some(paths)))
        }
        Packaging::DeepNameLost => own("can no longer be imported by that path".to_owned()),
        Packaging::Fails { flaw: FlawKind::Undeclared | FlawKind::UndeclaredAside, .. } => {
            of_package(format!("now imports {name}, and does not depend on it"))
        }
        Packaging::Fails { flaw: FlawKind::MissingFile, .. } => {
            of_package(format!("no longer installs, as it runs {name}, which is not there"))
        }
        Packaging::Fails { flaw: FlawKind::WrongFormat, .. } => {
            of_package(format!("no longer loads, as {name} is in the wrong module system"))
        }
        Packaging::Fails { .. } => {
            of_package(format!("no longer loads, as it imports {name}, which is not there"))
        }
        Packaging::OfferRemoved(_) => own("was removed".to_owned()),
        Packaging::OfferAdded(_) => own("was added".to_owned()),
        Packaging::RangeNarrowed(_) => {
            of_package(format!("now needs {name} at {new}, where it allowed {old}"))
        }
        Packaging::DependencyUpdated(_) => {
            of_package(format!("now installs {name} at version {new} or later, where it took {old}"))
        }
    }
}

fn ways_lost(lost: Ways, left: Ways) -> String {
    let words = |ways: &[(Ways, &'static str)]| -> Vec<_> {
        ways.iter().filter(|(way, _)| lost.contains(*way)).map(|(_, word)| *word).collect()
    };
    if lost.intersects(Ways::CODE) && !left.intersects(Ways::CODE) {
        "can no longer be loaded at all".to_owned()
    } else if lost.intersects(Ways::CODE) {
        let ways = [
            (Ways::IMPORT, "with `import`"),
            (Ways::REQUIRE, "with `require`"),
            (Ways::BUNDLE, "by a bundler for browsers"),
        ];
        format!("can no longer be loaded {}", words(&ways).join(" or "))
    } else {
        let ways = [(Ways::IMPORT_TYPES, "`import`"), (Ways::REQUIRE_TYPES, "`require`")];
        format!("no longer has declarations for {}", listed(&words(&ways)))
    }
}

/// What the package's users can do about it.
pub(super) fn advice(change: &Packaging) -> &'static str {
    match change {
        Packaging::WaysLost { lost, left, .. }
            if lost.contains(Ways::REQUIRE) && left.contains(Ways::IMPORT) =>
        {
            "Load it with `import`."
        }
        Packaging::AssignmentLost => "Import what it now exports by name.",
        Packaging::DeepPathsLost(_) | Packaging::DeepNameLost => {
            "Import from the package's entry points instead."
        }
        Packaging::OfferRemoved(Offer::Command) => "Remove it from your scripts.",
        Packaging::OfferRemoved(Offer::Extra) => "Depend on its packages yourself.",
        Packaging::RangeNarrowed(_) => "Check that your version is still allowed.",
        Packaging::WaysLost { .. }
        | Packaging::NamesLostInOneFormat(_)
        | Packaging::Fails { .. }
        | Packaging::OfferRemoved(Offer::Plugin | Offer::TypeMarker)
        | Packaging::OfferAdded(_)
        | Packaging::DependencyUpdated(_) => "",
    }
}
