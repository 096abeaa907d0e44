//! Folds findings into one entry for one cause, for formats that people read.
//!
//! Removing one property gives rows for its input, output and state, and for each nested type that
//! went with it. They all have the path `Widget.spec` or one below it, and that is how they are joined.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::filter::plain_path;
use super::{Finding, counted, listed, wording};
use crate::compare::{Change, Role, What};
use crate::model::{Accepts, Kind, Side, ancestors};
use crate::rules::Severity;

/// The same change to a member of this many symbols is taken to have one cause, unless it breaks.
const WIDESPREAD: usize = 10;

pub(crate) struct Entry<'a> {
    pub severity: Severity,
    /// The finding that speaks for the entry comes first.
    pub findings: Vec<&'a Finding>,
    /// How many entries were folded into this one for being the same change elsewhere.
    pub repeats: usize,
}

impl<'a> Entry<'a> {
    pub fn lead(&self) -> &'a Finding {
        self.findings[0]
    }

    fn change(&self) -> &'a Change {
        &self.lead().change
    }

    fn absorb(&mut self, finding: &'a Finding) {
        self.severity = self.severity.max(finding.severity());
        self.findings.push(finding);
    }

    /// A property by the path that reaches it, and anything else by its name.
    pub fn subject(&self) -> String {
        let change = self.change();
        match (&change.member, change.paths.first()) {
            (Some(_), Some(path)) if change.kind != Kind::Enum && change.role != Role::Twin => path.clone(),
            (None, _) if change.symbol.is_none() => "the package".to_owned(),
            _ => change.declared_name().into(),
        }
    }

    pub fn detail(&self) -> String {
        wording::detail(self.change())
    }

    /// What sort of thing it is, and what else the entry stands for: `input and output, with 3 types`.
    pub fn scope(&self) -> String {
        let lead = self.change();
        let is_property = lead.member.is_some()
            && matches!(lead.kind, Kind::Resource | Kind::Function | Kind::Type | Kind::Config);
        let mut parts = vec![if is_property {
            let members =
                self.findings.iter().map(|finding| &finding.change).filter(|change| change.member.is_some());
            let sides: BTreeSet<_> =
                members.map(|change| (change.kind == Kind::Config, change.side)).collect();
            let word = |(is_config, side): (bool, Side)| if is_config { "config" } else { side.word() };
            listed(&sides.into_iter().map(word).collect::<Vec<_>>())
        } else {
            wording::noun(lead).to_owned()
        }];
        let others = self.findings[1..].iter().map(|finding| &finding.change);
        let mut contents: BTreeMap<_, usize> = BTreeMap::new();
        for change in others.clone().filter(|change| is_presence(change) && change.role == Role::Principal) {
            *contents.entry((change.what.word(), change.kind)).or_default() += 1;
        }
        for word in ["removed", "renamed", "added"] {
            let of_word = contents.iter().filter(|((found, _), _)| *found == word);
            let counts: Vec<_> = of_word.map(|((_, kind), count)| counted(*count, kind.noun())).collect();
            match counts.is_empty() {
                true => {}
                false if word == lead.what.word() => parts.push(format!("with {}", listed(&counts))),
                false => parts.push(format!("{} {word}", listed(&counts))),
            }
        }
        let retokened =
            others.filter(|c| c.kind == Kind::Resource && c.what == What::Token { aliased: false }).count();
        if retokened > 0 {
            parts.push(format!(
                "{} changed with no alias, so live resources would be replaced",
                counted(retokened, "token")
            ));
        }
        let is_reached = lead.kind == Kind::Enum || (lead.kind == Kind::Type && lead.member.is_none());
        parts.extend(lead.paths.first().filter(|_| is_reached).map(|path| format!("at {path}")));
        match self.repeats.max((lead.paths.len() + lead.more_paths).saturating_sub(1)) {
            0 => {}
            elsewhere => parts.push(format!("also in {}", counted(elsewhere, "other place"))),
        }
        parts.join(", ")
    }
}

/// Whether a whole symbol or module came, went or was renamed.
fn is_presence(change: &Change) -> bool {
    change.member.is_none()
        && change.symbol.is_some()
        && matches!(change.what, What::Added { .. } | What::Removed | What::Renamed(_))
}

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
            What::Token { .. } => 3,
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
    let mut folder = Folder::default();
    findings.into_iter().for_each(|finding| folder.add(finding));
    let mut entries = fold_widespread(folder.entries);
    entries.sort_by_cached_key(|entry| {
        let change = entry.change();
        (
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
        let follows = is_presence(&finding.change) || matches!(finding.change.what, What::Token { .. });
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
        (What::Added { .. }, What::ParametersShifted) | (What::ParametersShifted, What::Added { .. })
    ) {
        return a.member == b.member;
    }
    let is_same_text = match a.what {
        What::Retyped(_) => a.outline == b.outline,
        What::FormLost(_) => a.what == b.what,
        What::Default | What::WireName | What::Secrecy => (&a.old, &a.new) == (&b.old, &b.new),
        _ => a.renamed_to == b.renamed_to,
    };
    a.what.word() == b.what.word() && a.member == b.member && is_same_text
}

/// Whether a symbol came, went or changed its name or token because of an entry at or above its path.
fn follows_from(finding: &Finding, entry: &Entry) -> bool {
    let (change, cause) = (&finding.change, entry.change());
    let is_explained = match (cause.what, change.what) {
        (What::Renamed(_), What::Token { .. }) => is_presence(cause),
        _ if is_presence(cause) => cause.what.word() == change.what.word(),
        (
            What::Added { .. }
            | What::ParametersShifted
            | What::Removed
            | What::Renamed(_)
            | What::Retyped(_),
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
            What::FormLost(Accepts::DICT) => groups.entry((1, entry.severity, None)).or_default().push(entry),
            what if entry.severity < Severity::Breaking
                && (change.member.is_some() || what == What::ParametersShifted) =>
            {
                // Each function has other parameters for the same new one to shift.
                let detail =
                    (what != What::ParametersShifted || change.member.is_none()).then(|| entry.detail());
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
