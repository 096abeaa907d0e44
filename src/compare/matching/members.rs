//! Takes two versions of a symbol, and decides which old member is which new one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::renames::{Evidence, distinctive_shape, initials, unique_matches, without_case, without_plurals};
use crate::model::{Both, Member, Side, Surface, Symbol, Version};

#[derive(Default)]
pub(crate) struct MemberPairs<'a> {
    /// With the evidence, where the names differ.
    pub paired: Vec<(Both<&'a Member>, Option<Evidence>)>,
    pub removed: Vec<&'a Member>,
    pub added: Vec<&'a Member>,
}

/// A twin says less than its main form, and state less than its outputs, so they follow the renames
/// found there, which are `known`.
pub(crate) fn match_members<'a>(
    symbols: Both<&'a Symbol>,
    surfaces: Both<&Surface>,
    known: Option<&MemberPairs>,
) -> MemberPairs<'a> {
    let members = symbols.map(|symbol| symbol.members());
    if have_same_names(symbols) {
        let paired =
            members.old.iter().zip(members.new).map(|(old, new)| (Both { old, new }, None)).collect();
        return MemberPairs { paired, ..MemberPairs::default() };
    }
    let mut open =
        Open { members, taken: members.map(|members| vec![false; members.len()]), paired: Vec::new() };
    let new_names: FxHashMap<_, _> =
        members.new.iter().enumerate().map(|(at, m)| (m.name.as_str(), at)).collect();
    let renames =
        known.into_iter().flat_map(|known| &known.paired).filter(|(_, evidence)| evidence.is_some());
    let renames: FxHashMap<_, _> =
        renames.map(|(pair, evidence)| (&pair.old.name, (&pair.new.name, *evidence))).collect();
    for (old, member) in members.old.iter().enumerate() {
        let (name, evidence) = renames.get(&member.name).copied().unwrap_or((&member.name, None));
        if let Some(&new) = new_names.get(name.as_str()) {
            open.take(old, new, evidence);
        }
    }
    if symbols.old.twin().is_none() && open.taken.as_ref().all(|taken| taken.contains(&false)) {
        // Surer evidence goes first, as each pass takes its pairs from the rest.
        let is_enum = symbols.old.side == Side::Enum;
        open.rename(Evidence::WireName, |_, member| member.wire_name.clone());
        open.rename(Evidence::Value, |_, member| is_enum.then(|| member.ty.clone()));
        open.rename(Evidence::LetterCase, |_, member| Some(without_case(&member.name)));
        let [old, new] = [Version::Old, Version::New].map(|version| {
            open.left(version)
                .into_iter()
                .map(|at| initials(&members.get(version)[at].name))
                .collect::<FxHashSet<_>>()
        });
        let is_generated = symbols.old.kind().is_pulumi();
        if is_generated && !old.is_disjoint(&new) {
            open.rename(Evidence::Plural, |_, member| Some(without_plurals(&member.name)));
        }
        open.rename(Evidence::Shape, |version, member| {
            distinctive_shape(&member.ty, surfaces.get(version)).filter(|_| is_generated)
        });
        // One string is much like another, so a plain type is only evidence together with its docs.
        open.rename(Evidence::Shape, |_, member| {
            (!member.docs.is_empty() && !is_enum)
                .then(|| (member.ty.clone(), member.required, member.docs.digest()))
        });
    }
    let left = |version| open.left(version).into_iter().map(|at| &members.get(version)[at]).collect();
    MemberPairs { removed: left(Version::Old), added: left(Version::New), paired: open.paired }
}

pub(crate) fn have_same_names(Both { old, new }: Both<&Symbol>) -> bool {
    old.members().iter().map(|m| &m.name).eq(new.members().iter().map(|m| &m.name))
}

struct Open<'a> {
    members: Both<&'a [Member]>,
    taken: Both<Vec<bool>>,
    paired: Vec<(Both<&'a Member>, Option<Evidence>)>,
}

impl Open<'_> {
    fn take(&mut self, old: usize, new: usize, evidence: Option<Evidence>) {
        if !self.taken.old[old] && !self.taken.new[new] {
            (self.taken.old[old], self.taken.new[new]) = (true, true);
            self.paired.push((Both { old: &self.members.old[old], new: &self.members.new[new] }, evidence));
        }
    }

    fn left(&self, version: Version) -> Vec<usize> {
        let taken = self.taken.get(version);
        (0..taken.len()).filter(|&at| !taken[at]).collect()
    }

    fn rename<K: Eq + std::hash::Hash>(
        &mut self,
        evidence: Evidence,
        key: impl Fn(Version, &Member) -> Option<K>,
    ) {
        let candidates = Both { old: &self.left(Version::Old)[..], new: &self.left(Version::New)[..] };
        let members = self.members;
        for (old, new) in unique_matches(candidates, |version, at| key(version, &members.get(version)[at])) {
            self.take(old, new, Some(evidence));
        }
    }
}
