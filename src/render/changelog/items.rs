//! Takes an entry, and gives the section that it belongs in and the sentences that tell it to the package's users.

use crate::compare::{Category, Caveat, Change, ChangeKind, MemberKind, Packaging, Role};
use crate::model::{Kind, Side};
use crate::render::markup::{MARKDOWN, code, prose};
use crate::report::{Entry, noun, sentence};
use crate::rules::Severity;
use crate::words::{counted, listed};

/// How many of the places that share a change are named.
const EXAMPLES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Section {
    Breaking,
    Added,
    Changed,
    Deprecated,
    Removed,
}

impl Section {
    pub fn of(entry: &Entry) -> Self {
        if entry.severity == Severity::Breaking {
            return Self::Breaking;
        }
        match entry.change().kind {
            ChangeKind::Added { .. } | ChangeKind::Packaging(Packaging::OfferAdded(_)) => Self::Added,
            ChangeKind::Deprecated(_) => Self::Deprecated,
            ChangeKind::Removed(_)
            | ChangeKind::DependencyRemoved(_)
            | ChangeKind::Packaging(Packaging::OfferRemoved(_)) => Self::Removed,
            ChangeKind::Renamed { .. }
            | ChangeKind::Retyped { .. }
            | ChangeKind::NowRequired(_)
            | ChangeKind::NowOptional(_)
            | ChangeKind::Default(_)
            | ChangeKind::Undeprecated(_)
            | ChangeKind::ParametersShifted { .. }
            | ChangeKind::PassingLost { .. }
            | ChangeKind::Absorbed { .. }
            | ChangeKind::OverloadAdded(_)
            | ChangeKind::BaseRemoved(_)
            | ChangeKind::TypeParameters(_)
            | ChangeKind::NowReadOnly(_)
            | ChangeKind::NowAbstract
            | ChangeKind::Restricted(_)
            | ChangeKind::AbilityLost(_)
            | ChangeKind::Stability(_)
            | ChangeKind::Binding { .. }
            | ChangeKind::FormLost { .. }
            | ChangeKind::TypeScriptRequiredness { .. }
            | ChangeKind::WireName(_)
            | ChangeKind::Token { .. }
            | ChangeKind::AliasRemoved(_)
            | ChangeKind::Secrecy { .. }
            | ChangeKind::Replacement { .. }
            | ChangeKind::NoLongerSynchronous
            | ChangeKind::ResourceKind { .. }
            | ChangeKind::InSdks(..)
            | ChangeKind::Wire(_)
            | ChangeKind::PackageRenamed(_)
            | ChangeKind::DependencyAdded(_)
            | ChangeKind::FloorRaised { .. }
            | ChangeKind::FloorLowered(_)
            | ChangeKind::Packaging(_)
            | ChangeKind::Docs(_)
            | ChangeKind::Generator { .. } => Self::Changed,
        }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Breaking => "Breaking changes",
            Self::Added => "Added",
            Self::Changed => "Changed",
            Self::Deprecated => "Deprecated",
            Self::Removed => "Removed",
        }
    }
}

/// The resource, function or enum under which a member is listed.
pub(super) fn group_of<'a>(entry: &Entry<'a>) -> Option<&'a str> {
    let (lead, subject) = (entry.lead(), entry.lead().subject());
    let holder = if subject.kind == Kind::Enum || subject.role == Role::Twin { None } else { lead.home() };
    holder.or(lead.symbol()).filter(|_| lead.member().is_some() && entry.repeats == 0)
}

pub(super) fn items(entry: &Entry, group: Option<&str>) -> Vec<String> {
    let change = entry.change();
    let is_module = change.subject.kind == Kind::Module;
    let changes = || entry.own_findings().iter().map(|finding| &finding.change);
    let contents = || {
        changes().filter(|c| {
            c.subject.role == Role::Principal && matches!(c.subject.kind, Kind::Resource | Kind::Invoke)
        })
    };
    if is_module && change.is(Category::Added) && contents().next().is_some() {
        return contents().map(|new| announce(noun(new), &code(&new.subject.name()), [new])).collect();
    }
    let subject = entry.subject();
    let name = group.and_then(|group| subject.strip_prefix(group)?.strip_prefix('.')).unwrap_or(&subject);
    let name =
        match name.rsplit_once('.').filter(|_| change.subject.member_kind == Some(MemberKind::Parameter)) {
            Some((function, parameter)) => format!("{} of {}", code(parameter), code(function)),
            None => code(name),
        };
    let may_be_old = matches!(change.subject.caveat, Some(Caveat::CaughtAll | Caveat::Redeclared));
    let mut item = if Section::of(entry) == Section::Added && may_be_old {
        format!("The {} {name} is now declared.", role(entry))
    } else if Section::of(entry) == Section::Added {
        announce(role(entry), &name, changes().filter(|c| c.subject.member == change.subject.member))
    } else {
        sentence(change, &format!("The {} {name}", role(entry)), MARKDOWN)
    };
    if is_module && change.is(Category::Removed) && contents().next().is_some() {
        item += &format!(
            " It held {}.",
            listed(&contents().map(|gone| code(&gone.subject.name())).collect::<Vec<_>>())
        );
    }
    item += &elsewhere(entry);
    if entry.severity >= Severity::Risky {
        item.extend(crate::report::advice(entry, MARKDOWN).iter().flat_map(|advice| [" ", advice]));
    }
    if let Some(reason) = entry.findings.iter().find_map(|finding| finding.accepted()) {
        let reason = prose(reason);
        item += &format!(" {reason}{}", if reason.ends_with(['.', '!', '?']) { "" } else { "." });
    }
    vec![item]
}

/// `property` for what is both an input and an output.
fn role(entry: &Entry) -> &'static str {
    let change = entry.change();
    let has = |side| {
        entry
            .findings
            .iter()
            .any(|f| f.member().is_some() && f.subject().side == side && f.subject().kind != Kind::Config)
    };
    let is_side_specific = change.is(Category::NowRequired) || change.is(Category::NowOptional);
    if has(Side::Input) && has(Side::Output) && !is_side_specific { "property" } else { noun(change) }
}

fn announce<'a>(noun: &str, name: &str, changes: impl IntoIterator<Item = &'a Change>) -> String {
    let summary = |change: &Change| {
        if let ChangeKind::Added { docs, .. } = &change.kind { Some(prose(docs.summary())) } else { None }
    };
    let summary = changes.into_iter().filter_map(summary).find(|summary| !summary.is_empty());
    match summary {
        Some(summary) if summary.ends_with(['.', '…', '!', '?']) => format!("New {noun} {name}: {summary}"),
        Some(summary) => format!("New {noun} {name}: {}.", summary.trim_end_matches([':', ',', ';'])),
        None => format!("New {noun} {name}."),
    }
}

/// The other resources and functions that have the same change.
fn elsewhere(entry: &Entry) -> String {
    let lead = entry.lead();
    let mut others: Vec<&str> = match entry.repeats {
        0 if lead.member().is_none() || lead.subject().kind == Kind::Enum => return String::new(),
        0 => lead.paths().iter().skip(1).map(String::as_str).collect(),
        _ => entry
            .own_findings()
            .iter()
            .filter_map(|f| f.home())
            .filter(|home| Some(*home) != lead.home())
            .collect(),
    };
    others.sort_unstable();
    others.dedup();
    let unnamed =
        others.len().saturating_sub(EXAMPLES) + if entry.repeats == 0 { lead.more_paths() } else { 0 };
    let mut named: Vec<_> = others.into_iter().take(EXAMPLES).map(code).collect();
    named.extend((unnamed > 0).then(|| counted(unnamed, "other")));
    if named.is_empty() { String::new() } else { format!(" The same goes for {}.", listed(&named)) }
}
