//! Folds findings into one entry for one cause, for formats that people read.
//!
//! Removing one property gives rows for its input, output and state, and for each nested type that
//! went with it. They all have the path `Widget.spec` or one below it, and that is how they are joined.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::entry::{Entry, is_presence};
use super::filter::plain_path;
use super::finding::Finding;
use super::wording::Style;
use crate::compare::{Change, ChangeKind, Role};
use crate::model::{Accepts, Kind, ancestors};
use crate::rules::Severity;

/// The same change to a member of this many symbols is taken to have one cause, unless it breaks.
const WIDESPREAD: usize = 10;

/// Every path to a change, or else its name.
fn places(change: &Change) -> Vec<String> {
    let mut places: Vec<_> =
        change.paths.iter().chain(&change.new_paths).map(|path| plain_path(path)).collect();
    if places.is_empty() || (change.kind == Kind::Enum && change.member.is_some()) {
        return vec![change.declared_name().into()];
    }
    // Each config variable is an input of the provider too.
    if let Some(variable) = places[0].strip_prefix("config.") {
        places.insert(0, format!("Provider.{variable}"));
    }
    places
}

pub(super) fn fold(mut findings: Vec<&Finding>) -> Vec<Entry<'_>> {
    // A cause comes before what follows from it: members, then modules, then symbols from the outside in.
    findings.sort_by_cached_key(|finding| {
        let change = &finding.change;
        let stage = match change.what {
            ChangeKind::Token { .. } => 3,
            _ if !is_presence(change) => 0,
            _ if change.kind == Kind::Module => 1,
            _ => 2,
        };
        let depth = if stage == 0 { 0 } else { places(change)[0].matches('.').count() };
        (
            stage,
            depth,
            stage != 0 && change.role != Role::Principal,
            Reverse(finding.severity()),
            change.role == Role::Twin,
            change.side,
        )
    });
    let mut folders = [Folder::default(), Folder::default()];
    findings.into_iter().for_each(|finding| folders[usize::from(finding.accepted.is_some())].add(finding));
    let mut entries: Vec<_> =
        folders.into_iter().flat_map(|folder| fold_widespread(folder.entries)).collect();
    entries.sort_by_cached_key(|entry| {
        let change = entry.change();
        (
            entry.accepted().is_some(),
            Reverse(entry.severity),
            change.kind == Kind::Package,
            places(change).swap_remove(0),
            change.what.word(),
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
        let places = places(&finding.change);
        let follows = is_presence(&finding.change) || matches!(finding.change.what, ChangeKind::Token { .. });
        let found = places.iter().take(if follows { usize::MAX } else { 1 }).find_map(|place| {
            let outer = ancestors(place).filter(|_| follows).chain([place.as_str()]);
            let mut candidates = outer.filter_map(|path| self.at.get(path)).flatten().copied();
            candidates.find(|&index| match follows {
                true => follows_from(finding, &self.entries[index]),
                false => is_same_change(&finding.change, self.entries[index].change()),
            })
        });
        let index = found.unwrap_or(self.entries.len());
        match self.entries.get_mut(index) {
            Some(entry) => entry.absorb(finding),
            None => {
                self.entries.push(Entry { severity: finding.severity(), findings: vec![finding], repeats: 0 })
            }
        }
        if found.is_none() || !follows {
            for place in places {
                let known = self.at.entry(place).or_default();
                known.extend((!known.contains(&index)).then_some(index));
            }
        }
    }
}

/// Whether two rows at one path are the input, output or state of one edit.
fn is_same_change(a: &Change, b: &Change) -> bool {
    if matches!(
        (a.what, b.what),
        (ChangeKind::Added { .. }, ChangeKind::ParametersShifted)
            | (ChangeKind::ParametersShifted, ChangeKind::Added { .. })
    ) {
        return a.member == b.member;
    }
    let is_same_text = match a.what {
        ChangeKind::Retyped(_) => a.outline() == b.outline(),
        ChangeKind::FormLost(_) => a.what == b.what,
        ChangeKind::Default | ChangeKind::WireName | ChangeKind::Secrecy => {
            (&a.old, &a.new) == (&b.old, &b.new)
        }
        _ => a.renamed_to == b.renamed_to,
    };
    a.what.word() == b.what.word() && a.member == b.member && is_same_text
}

/// Whether a symbol came, went or changed its name or token because of an entry at or above its path.
fn follows_from(finding: &Finding, entry: &Entry) -> bool {
    let (change, cause) = (&finding.change, entry.change());
    let is_explained = match (cause.what, change.what) {
        (ChangeKind::Renamed(_), ChangeKind::Token { .. }) => is_presence(cause),
        _ if is_presence(cause) => cause.what.word() == change.what.word(),
        (
            ChangeKind::Added { .. }
            | ChangeKind::ParametersShifted
            | ChangeKind::Removed
            | ChangeKind::Renamed(_)
            | ChangeKind::Retyped(_),
            _,
        ) => cause.member.is_some() && cause.kind != Kind::Enum && !change.kind.is_entry_point(),
        _ => false,
    };
    is_explained && entry.severity >= finding.severity()
}

/// Joins what a generator or a provider did to a whole package at once.
fn fold_widespread(entries: Vec<Entry<'_>>) -> Vec<Entry<'_>> {
    let mut groups: BTreeMap<_, Vec<Entry>> = BTreeMap::new();
    let mut folded = Vec::new();
    for entry in entries {
        let change = entry.change();
        match change.what {
            ChangeKind::FormLost(Accepts::DICT) => {
                groups.entry((1, entry.severity, None)).or_default().push(entry)
            }
            what if entry.severity < Severity::Breaking
                && (change.member.is_some() || what == ChangeKind::ParametersShifted) =>
            {
                // Each function has other parameters for the same new one to shift.
                let detail = (what != ChangeKind::ParametersShifted || change.member.is_none())
                    .then(|| entry.detail(Style::PLAIN));
                let same = (what.word(), change.kind, &change.member, detail);
                groups.entry((WIDESPREAD, entry.severity, Some(same))).or_default().push(entry);
            }
            _ => folded.push(entry),
        }
    }
    for ((least, ..), mut group) in groups {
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
