//! Folds findings into one entry for one cause, for formats that people read.
//!
//! Removing one property gives rows for its input, output and state, and for each nested type that
//! went with it. They all have the path `Widget.spec` or one below it, and that is how they are joined.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::entry::{Entry, PRESENCE, is_presence};
use super::filter::plain_path;
use super::finding::Finding;
use super::wording::Style;
use crate::compare::{Category, Change, ChangeKind, Role, SdkChange};
use crate::model::{Accepts, Both, Kind, ancestors};
use crate::rules::Severity;

/// The same change to a member of this many symbols is taken to have one cause, unless it breaks.
const WIDESPREAD: usize = 10;

/// Every path to a change, or else its name.
pub(super) fn places(finding: &Finding) -> Vec<String> {
    let (mut places, subject): (Vec<_>, _) =
        (finding.all_paths().map(|path| plain_path(path)).collect(), finding.subject());
    if places.is_empty() || (subject.kind == Kind::Enum && subject.member.is_some()) {
        return vec![subject.name().into()];
    }
    // Each config variable is an input of the provider too.
    if let Some(variable) = places[0].strip_prefix("config.") {
        places.insert(0, format!("Provider.{variable}"));
    }
    places
}

/// The order in which findings are folded, so that a cause comes before what follows from it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Member,
    Module,
    Symbol,
    Token,
}

fn stage(change: &Change) -> Stage {
    match (is_presence(change), change.subject.kind) {
        (false, _) if change.is(Category::Token) => Stage::Token,
        (false, _) => Stage::Member,
        (true, Kind::Module) => Stage::Module,
        (true, _) => Stage::Symbol,
    }
}

/// Where the findings go that the config accepts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Accepted {
    Apart,
    /// For those who read release notes, an accepted break is a break like any other.
    Among,
}

pub(super) fn fold(mut findings: Vec<&Finding>, accepted: Accepted) -> Vec<Entry<'_>> {
    findings.sort_by_cached_key(|finding| {
        let (stage, subject) = (stage(&finding.change), finding.subject());
        // Symbols go from the outside in.
        let nesting = (stage != Stage::Member)
            .then(|| (places(finding)[0].matches('.').count(), subject.role != Role::Principal));
        (stage, nesting, Reverse(finding.severity()), subject.role == Role::Twin, subject.side)
    });
    let mut folders = [Folder::default(), Folder::default()];
    let is_apart = |finding: &Finding| accepted == Accepted::Apart && finding.accepted.is_some();
    findings.into_iter().for_each(|finding| folders[usize::from(is_apart(finding))].add(finding));
    let mut entries: Vec<_> =
        folders.into_iter().flat_map(|folder| fold_widespread(folder.entries)).collect();
    entries.sort_by_cached_key(|entry| {
        let change = entry.change();
        (
            is_apart(entry.lead()),
            Reverse(entry.severity),
            change.subject.kind == Kind::Package,
            places(entry.lead()).swap_remove(0),
            change.kind.category(),
        )
    });
    entries
}

#[derive(Default)]
struct Folder<'a> {
    entries: Vec<Entry<'a>>,
    /// The entries at each path.
    at: FxHashMap<String, Vec<usize>>,
}

impl<'a> Folder<'a> {
    fn add(&mut self, finding: &'a Finding) {
        let places = places(finding);
        let follows = stage(&finding.change) != Stage::Member;
        let found = places.iter().take(if follows { usize::MAX } else { 1 }).find_map(|place| {
            let outer = ancestors(place).filter(|_| follows).chain([place.as_str()]);
            let mut candidates = outer.filter_map(|path| self.at.get(path)).flatten().copied();
            candidates.find(|&index| match follows {
                true => follows_from(finding, &self.entries[index]),
                false => {
                    let (change, lead) = (&finding.change, self.entries[index].change());
                    is_same_change(change, lead) || (lead.is(Category::Sdk) && is_same_change(lead, change))
                }
            })
        });
        let index = found.unwrap_or(self.entries.len());
        match self.entries.get_mut(index) {
            Some(entry) => entry.absorb(finding),
            None => self.entries.push(Entry::of(finding)),
        }
        if found.is_none() || !follows {
            for place in places {
                let known = self.at.entry(place).or_default();
                known.extend((!known.contains(&index)).then_some(index));
            }
        }
    }
}

/// Whether two findings at one path are the input, output or state of one edit.
fn is_same_change(a: &Change, b: &Change) -> bool {
    let is_of_one_category = a.is(b.kind.category());
    let is_same = match &a.kind {
        // A new parameter shifts the others.
        ChangeKind::Added { .. } | ChangeKind::ParametersShifted { .. } => {
            b.is(Category::Added) || b.is(Category::Shifted)
        }
        ChangeKind::InSdks(_, SdkChange::Unwrapped) => b.is(Category::NowRequired),
        ChangeKind::InSdks(_, SdkChange::Wrapped) => b.is(Category::NowOptional),
        ChangeKind::InSdks(_, SdkChange::TakesArguments) => b.is(Category::Added),
        ChangeKind::InSdks(_, SdkChange::Renamed(_)) => a.kind == b.kind,
        ChangeKind::Retyped { .. } => is_of_one_category && a.kind.outlines() == b.kind.outlines(),
        ChangeKind::Renamed { to, .. } => b.kind.rename().is_some_and(|(other, _)| other == to),
        ChangeKind::FormLost { form, .. } => {
            matches!(b.kind, ChangeKind::FormLost { form: other, .. } if other == *form)
        }
        ChangeKind::Default(_)
        | ChangeKind::WireName(_)
        | ChangeKind::Secrecy { .. }
        | ChangeKind::Wire(_)
        | ChangeKind::Packaging(_) => a.kind == b.kind,
        ChangeKind::Removed(_)
        | ChangeKind::NowRequired(_)
        | ChangeKind::NowOptional(_)
        | ChangeKind::Deprecated(_)
        | ChangeKind::Undeprecated(_)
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
        | ChangeKind::TypeScriptRequiredness { .. }
        | ChangeKind::Token { .. }
        | ChangeKind::AliasRemoved(_)
        | ChangeKind::Replacement { .. }
        | ChangeKind::NoLongerSynchronous
        | ChangeKind::ResourceKind { .. }
        | ChangeKind::PackageRenamed(_)
        | ChangeKind::DependencyAdded(_)
        | ChangeKind::DependencyRemoved(_)
        | ChangeKind::FloorRaised { .. }
        | ChangeKind::FloorLowered(_)
        | ChangeKind::Docs(_)
        | ChangeKind::Generator { .. } => is_of_one_category,
    };
    is_same && a.subject.member == b.subject.member
}

fn is_type(kind: Kind) -> bool {
    matches!(kind, Kind::Type | Kind::Enum | Kind::Interface | Kind::Alias | Kind::Class)
}

/// Whether a symbol came, went or changed its name or token because of an entry at or above its path.
fn follows_from(finding: &Finding, entry: &Entry) -> bool {
    let (change, cause) = (&finding.change, entry.change());
    let is_explained = if is_presence(cause) {
        // A type has the paths of the functions that take it, but those are not part of it.
        let is_apart = change.subject.role == Role::Principal
            && !is_type(change.subject.kind)
            && is_type(cause.subject.kind)
            && !ancestors(&change.subject.name()).any(|outer| Some(outer) == cause.subject.symbol.as_deref())
            && change.subject.symbol != cause.subject.symbol;
        !is_apart
            && (cause.is(change.kind.category())
                || (cause.is(Category::Renamed) && change.is(Category::Token)))
    } else {
        // A nested type comes and goes with the member that uses it.
        let uses_other_types = PRESENCE.contains(&cause.kind.category())
            || cause.is(Category::Shifted)
            || cause.kind.retype().is_some();
        uses_other_types
            && change.subject.kind != Kind::Function
            && cause.subject.member.is_some()
            && cause.subject.kind != Kind::Enum
            && !change.subject.kind.is_entry_point()
    };
    is_explained && entry.severity >= finding.severity()
}

/// Joins what a generator or a provider did to a whole package at once, and what one private or lost declaration did to
/// all that use it.
fn fold_widespread(entries: Vec<Entry<'_>>) -> Vec<Entry<'_>> {
    let mut groups: BTreeMap<_, Vec<Entry>> = BTreeMap::new();
    let (mut by_cause, mut folded): (BTreeMap<_, Vec<Entry>>, _) = (BTreeMap::new(), Vec::new());
    for entry in entries {
        let Change { subject, kind } = entry.change();
        let is_shift = kind.category() == Category::Shifted;
        if matches!(kind, ChangeKind::FormLost { form: Accepts::DICT, .. }) {
            groups.entry((1, entry.severity, None)).or_default().push(entry);
        } else if let Some(cause) = &subject.cause {
            // A generic type that gives way to another does so whatever its arguments are.
            let heads = kind.types().map(|ty| Some(ty?.as_named()?.0.to_string()));
            let is_replaced =
                heads.old.as_deref() == Some(cause) && heads.new.is_some() && heads.new != heads.old;
            let (Both { old, new }, rule) =
                (if is_replaced { heads } else { entry.lead().values() }, entry.lead().rule.id);
            by_cause.entry((cause, entry.severity, rule, old, new)).or_default().push(entry);
        } else if entry.severity < Severity::Breaking && (subject.member.is_some() || is_shift) {
            // Entries that would read the same are shown once. Each function has other parameters for one new one to shift.
            let detail = (!is_shift || subject.member.is_none()).then(|| entry.detail(Style::PLAIN));
            let same = (kind.category(), subject.kind, &subject.member, detail);
            groups.entry((WIDESPREAD, entry.severity, Some(same))).or_default().push(entry);
        } else {
            folded.push(entry);
        }
    }
    let groups = groups.into_iter().map(|((least, ..), group)| (least, group));
    for (least, mut group) in groups.chain(by_cause.into_values().map(|group| (1, group))) {
        if group.len() < least {
            folded.append(&mut group);
            continue;
        }
        let mut first = group.remove(0);
        first.repeats = group.len();
        group.into_iter().flat_map(|entry| entry.findings).for_each(|finding| first.absorb(finding));
        folded.push(first);
    }
    folded
}
