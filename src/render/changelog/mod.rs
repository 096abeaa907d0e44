//! Takes a report, and writes release notes in the form of Keep a Changelog, with the breaking changes first.

mod prepend;

use std::collections::BTreeMap;
use std::fmt::Write;

use super::markup::{MARKDOWN, code, plain, prose};
use crate::compare::{Category, Change, ChangeKind, Packaging, Role};
use crate::model::{Kind, Side};
use crate::report::{Entry, Report, noun, sentence};
use crate::rules::Severity;
use crate::words::{counted, listed};
use prepend::UNRELEASED;
pub(crate) use prepend::{Insertion, insert};

/// How many of the places that share a change are named.
const EXAMPLES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Breaking,
    Added,
    Changed,
    Deprecated,
    Removed,
}

impl Section {
    fn of(entry: &Entry) -> Self {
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
            | ChangeKind::PackageRenamed(_)
            | ChangeKind::DependencyAdded(_)
            | ChangeKind::FloorRaised { .. }
            | ChangeKind::FloorLowered(_)
            | ChangeKind::Packaging(_)
            | ChangeKind::Docs(_)
            | ChangeKind::Generator { .. } => Self::Changed,
        }
    }

    fn heading(self) -> &'static str {
        match self {
            Self::Breaking => "Breaking changes",
            Self::Added => "Added",
            Self::Changed => "Changed",
            Self::Deprecated => "Deprecated",
            Self::Removed => "Removed",
        }
    }
}

/// The new version, unless it is unknown or is still the old one.
pub(crate) fn release_name(report: &Report) -> String {
    let is_new = |new: &_| report.old.number().is_none_or(|old| old.order(new).is_ne());
    report.new.number().filter(is_new).map_or(UNRELEASED.to_owned(), |number| number.to_string())
}

pub(crate) fn unread_section(version: &str) -> String {
    format!(
        "## [{}]\n\nThis release could not be read. Its changes are listed under the next one.\n",
        plain(version)
    )
}

/// One release's section, from its `##` heading on.
pub(crate) fn section(report: &Report, date: Option<&str>) -> String {
    let name = release_name(report);
    let date = date.filter(|_| name != UNRELEASED).map(|date| format!(" - {date}")).unwrap_or_default();
    let mut text = format!("## [{name}]{date}\n");
    let entries = report.entries();
    // A whole symbol has no group, and so comes before the groups of members.
    let mut sections: BTreeMap<Section, BTreeMap<Option<&str>, Vec<String>>> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| entry.severity > Severity::Note) {
        let group = group_of(entry);
        sections.entry(Section::of(entry)).or_default().entry(group).or_default().extend(items(entry, group));
    }
    if sections.is_empty() && !report.has_gaps() {
        let has_docs = entries.iter().any(|entry| entry.change().is(Category::Docs));
        text += if has_docs {
            "\nDocumentation only. The API is unchanged.\n"
        } else {
            "\nThe API is unchanged.\n"
        };
    }
    if report.has_gaps() {
        let files: Vec<_> = report.gaps.iter().map(|(_, gap)| code(&gap.file)).collect();
        text += &format!("\nThese notes may be incomplete: {} could not be read.\n", listed(&files));
    }
    for (section, groups) in sections {
        // Writing to a string cannot fail.
        let _ = writeln!(text, "\n### {}\n", section.heading());
        for (group, items) in groups {
            let indent = group.map_or("", |group| {
                let _ = writeln!(text, "- {}", code(group));
                "  "
            });
            items.iter().for_each(|item| text.extend([indent, "- ", item, "\n"]));
        }
    }
    text
}

/// The resource, function or enum under which a member is listed.
fn group_of<'a>(entry: &Entry<'a>) -> Option<&'a str> {
    let (lead, subject) = (entry.lead(), entry.lead().subject());
    let holder = if subject.kind == Kind::Enum || subject.role == Role::Twin { None } else { lead.home() };
    holder.or(lead.symbol()).filter(|_| lead.member().is_some() && entry.repeats == 0)
}

fn items(entry: &Entry, group: Option<&str>) -> Vec<String> {
    let change = entry.change();
    let is_module = change.subject.kind == Kind::Module;
    let changes = || entry.findings.iter().map(|finding| &finding.change);
    let contents = || {
        changes().filter(|c| {
            c.subject.role == Role::Principal && matches!(c.subject.kind, Kind::Resource | Kind::Invoke)
        })
    };
    if is_module && change.is(Category::Added) {
        return contents().map(|new| announce(noun(new), &code(&new.subject.name()), [new])).collect();
    }
    let subject = entry.subject();
    let name =
        code(group.and_then(|group| subject.strip_prefix(group)?.strip_prefix('.')).unwrap_or(&subject));
    let mut item = if Section::of(entry) == Section::Added {
        announce(role(entry), &name, changes().filter(|c| c.subject.member == change.subject.member))
    } else {
        sentence(change, &format!("The {} {name}", role(entry)), MARKDOWN)
    };
    if is_module && change.is(Category::Removed) {
        item += &format!(
            " It held {}.",
            listed(&contents().map(|gone| code(&gone.subject.name())).collect::<Vec<_>>())
        );
    }
    item += &elsewhere(entry);
    if entry.severity >= Severity::Risky {
        item.extend(crate::report::advice(entry, MARKDOWN).iter().flat_map(|advice| [" ", advice]));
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
        _ => {
            entry.findings.iter().filter_map(|f| f.home()).filter(|home| Some(*home) != lead.home()).collect()
        }
    };
    others.sort_unstable();
    others.dedup();
    let unnamed =
        others.len().saturating_sub(EXAMPLES) + if entry.repeats == 0 { lead.more_paths() } else { 0 };
    let mut named: Vec<_> = others.into_iter().take(EXAMPLES).map(code).collect();
    named.extend((unnamed > 0).then(|| counted(unnamed, "other")));
    if named.is_empty() { String::new() } else { format!(" The same goes for {}.", listed(&named)) }
}
