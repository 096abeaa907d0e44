//! Takes the reports on what is released together, and gives them their versions: from the manifests where those are
//! kept up, and else from the tags.

use super::tags::Releases;
use crate::load::Options;
use crate::model::{Both, VersionNumber, VersionScheme};
use crate::report::{Part, Report};

pub(super) struct Known<'a> {
    pub releases: &'a Releases<'a>,
    /// What the manifests stated at the last release.
    pub released_as: Option<String>,
    /// Whether the old version is that release, and not a given base.
    pub is_against_tag: bool,
}

fn number(text: &Option<String>) -> Option<VersionNumber> {
    VersionNumber::meaningful(text.as_deref(), VersionScheme::Pep440)
}

pub(super) fn settle(parts: &mut [Part], known: &Known, options: &Options) {
    // A schema states no version, and has that of its SDKs.
    let first = |stated: fn(&Report) -> &Option<String>| {
        let all = parts
            .iter()
            .map(|part| stated(&part.report))
            .filter(|version| version.as_deref().is_some_and(|it| !it.is_empty()));
        all.min_by_key(|version| number(version).is_none()).cloned().flatten()
    };
    let shared = Both { old: first(|report| &report.old.version), new: first(|report| &report.new.version) };
    let starts_major = parts.iter().any(|part| part.report.new.starts_major)
        || VersionNumber::starts_major(
            Both { old: known.released_as.as_deref(), new: shared.new.as_deref() },
            VersionScheme::Pep440,
        );
    let major = |version: &VersionNumber| (version.release()[0], version.release()[1]);
    let placeholder =
        shared.new.as_deref().and_then(|text| VersionNumber::parse(text, VersionScheme::Pep440));
    let is_tagged =
        known.releases.last.as_ref().zip(placeholder).is_some_and(|(last, next)| {
            !last.version.is_prerelease() && major(&last.version) >= major(&next)
        });
    for Report { old, new, is_first, .. } in parts.iter_mut().map(|part| &mut part.report) {
        let or_shared = |own: &Option<String>, shared: &Option<String>| number(own).or(number(shared));
        let stated =
            Both { old: or_shared(&old.version, &shared.old), new: or_shared(&new.version, &shared.new) };
        let Both { old: before, new: after } = resolved(stated, known).map(|it| it.map(|it| it.to_string()));
        let placeholder = |own: &Option<String>| own.clone().filter(|_| number(own).is_none());
        old.version =
            options.old_version.clone().or(before).or(placeholder(&old.version)).filter(|_| !*is_first);
        new.version = options.new_version.clone().or(after).or(placeholder(&shared.new));
        new.starts_major = starts_major && !is_tagged;
    }
}

fn resolved(Both { old, new }: Both<Option<VersionNumber>>, known: &Known) -> Both<Option<VersionNumber>> {
    let Releases { last, coming, .. } = known.releases;
    let is_same = |a: &VersionNumber, b: &VersionNumber| a.order(b).is_eq();
    // A version that stays while the package's own tags go on is a placeholder too.
    let is_frozen = known.is_against_tag
        && old.as_ref().zip(new.as_ref()).zip(last.as_ref()).is_some_and(|((old, new), last)| {
            last.is_own && is_same(old, new) && !is_same(old, &last.version)
        });
    let released = match known.is_against_tag {
        // The manifest may have been left behind at the tag.
        true => last.as_ref().filter(|last| last.is_own).map(|last| last.version.clone()).filter(|tagged| {
            old.as_ref()
                .zip(new.as_ref())
                .is_some_and(|(old, new)| old.order(tagged).is_lt() && tagged.order(new).is_le())
        }),
        // The base may have the coming version already.
        false => number(&known.released_as).filter(|released| {
            old.as_ref()
                .zip(new.as_ref())
                .is_some_and(|(old, new)| is_same(old, new) && released.order(old).is_lt())
        }),
    };
    Both {
        old: released.or(old.filter(|_| !is_frozen)).or(last.as_ref().map(|last| last.version.clone())),
        new: new.filter(|_| !is_frozen).or(coming.clone()),
    }
}
