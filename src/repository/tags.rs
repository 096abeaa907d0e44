//! Takes a repository's tags, and gives the last release of a package and the one that is being made.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use super::discovery::Group;
use crate::config::{TAG_NAME, TAG_VERSION};
use crate::error::Problem;
use crate::model::{VersionNumber, VersionScheme};
use crate::report::plain_name;
use crate::source::{Checkout, Folder, Tag};

/// `v1.2.3`, `name@1.2.3`, `name-v1.2.3`, `name/v1.2.3` and the like.
const USUAL: &str = r"^(?:(.*?)(?:@|==|[-/_]))??v?(\d+\.\d+.*)$";
/// The prefixes of the tags that name no package. A provider tags its Go module as `sdk/v1.2.3`.
const UNNAMED: [&str; 2] = ["", "sdk"];

#[derive(Clone)]
pub(super) struct Release<'a> {
    pub tag: &'a Tag,
    pub version: VersionNumber,
    /// Whether the tag is known to be of this package, and not perhaps of another in the repository.
    pub is_own: bool,
}

#[derive(Default)]
pub(super) struct Releases<'a> {
    pub last: Option<Release<'a>>,
    /// The tag of the commit that is checked out, or else a pre-release since the last release.
    pub coming: Option<VersionNumber>,
}

pub(super) struct Tags<'a> {
    pub checkout: &'a Checkout,
    all: &'a [Tag],
    /// By what stands before their version, in plain letters.
    by_prefix: BTreeMap<String, Vec<Release<'a>>>,
    /// The names of those in the history of the baseline, and of those that come after it.
    behind: BTreeSet<String>,
    ahead: BTreeSet<String>,
    head: Option<String>,
    /// Whether the baseline is given, and is not the last release.
    has_base: bool,
    /// Whether a file that is read differs from that of HEAD.
    is_edited: bool,
}

fn number(text: Option<&str>) -> Option<VersionNumber> {
    VersionNumber::meaningful(text, VersionScheme::Pep440)
}

fn is_same(a: &VersionNumber, b: Option<VersionNumber>) -> bool {
    b.is_some_and(|b| a.order(&b).is_eq())
}

/// The highest, and a pre-release only if there is no other. Of equals, the first.
fn newest<'a>(releases: impl Iterator<Item = Release<'a>>) -> Option<Release<'a>> {
    releases.min_by(|a, b| {
        a.version.is_prerelease().cmp(&b.version.is_prerelease()).then(b.version.order(&a.version))
    })
}

impl<'a> Tags<'a> {
    pub fn new(
        checkout: &'a Checkout,
        all: &'a [Tag],
        base: Option<&str>,
        is_edited: bool,
    ) -> Result<Self, Problem> {
        let usual = Regex::new(USUAL).map_err(|error| Problem::new(error, "please report this"))?;
        let mut by_prefix: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (tag, parts) in all.iter().filter_map(|tag| Some((tag, usual.captures(&tag.name)?))) {
            let prefix = plain_name(parts.get(1).map_or("", |prefix| prefix.as_str()));
            let release = number(Some(&parts[2])).map(|version| Release { tag, version, is_own: false });
            by_prefix.entry(prefix).or_default().extend(release);
        }
        let head = checkout.head()?;
        let (behind, ahead) = match base.or(head.as_deref()).filter(|_| !all.is_empty()) {
            Some(commit) => (checkout.tags_behind(commit)?, checkout.tags_ahead(commit)?),
            None => Default::default(),
        };
        Ok(Self { checkout, all, by_prefix, behind, ahead, head, has_base: base.is_some(), is_edited })
    }

    fn with_prefixes(&self, prefixes: impl Iterator<Item = String>, is_own: bool) -> Vec<Release<'a>> {
        let prefixes: BTreeSet<_> = prefixes.collect();
        let releases = prefixes.iter().filter_map(|prefix| self.by_prefix.get(prefix)).flatten();
        releases.map(|release| Release { is_own, ..release.clone() }).collect()
    }

    /// `is_alone` says that the repository has no other package.
    pub fn releases(&self, group: &Group, is_alone: bool) -> Releases<'a> {
        if let Some(pattern) = &group.tag {
            return self.choose(group, self.matching(pattern, group, is_alone));
        }
        let mut own = self.with_prefixes(group.names().map(plain_name), true);
        let unnamed = self.with_prefixes(UNNAMED.into_iter().map(str::to_owned), is_alone);
        let Some(newest_own) = newest(own.iter().cloned()).filter(|_| !is_alone) else {
            return self.choose(group, [unnamed, own].concat());
        };
        // A repository may go over to one version for all its packages.
        if let Some(later) =
            newest(unnamed.iter().cloned()).filter(|it| it.version.order(&newest_own.version).is_gt())
            && is_same(&later.version, number(self.stated_at(group, later.tag).as_deref()))
        {
            own.extend(unnamed);
        }
        self.choose(group, own)
    }

    fn matching(&self, pattern: &str, group: &Group, is_alone: bool) -> Vec<Release<'a>> {
        let named = pattern.replace(TAG_NAME, group.name().unwrap_or_default());
        let (before, after) = named.split_once(TAG_VERSION).unwrap_or_default();
        let release = |tag: &'a Tag| {
            let version = number(tag.name.strip_prefix(before)?.strip_suffix(after))?;
            Some(Release { tag, version, is_own: is_alone || named != pattern })
        };
        self.all.iter().filter_map(release).collect()
    }

    fn choose(&self, group: &Group, mut releases: Vec<Release<'a>>) -> Releases<'a> {
        let stated = number(group.stated_version());
        let at_head = releases.iter().filter(|release| Some(&release.tag.commit) == self.head.as_ref());
        let mut current = newest(at_head.cloned());
        if let Some(Release { tag, version, .. }) = current.as_ref().filter(|_| self.is_edited) {
            // A release build writes the tag's version into the manifest. Any other edit comes after the release.
            let is_stamped = is_same(version, stated.clone())
                && !is_same(version, number(self.stated_at(group, tag).as_deref()));
            current = current.filter(|_| is_stamped);
        }
        current.take_if(|current| self.has_base && self.behind.contains(&current.tag.name));
        let mut coming = current.map(|current| current.version);
        releases.retain(|release| coming.as_ref().is_none_or(|coming| release.version.order(coming).is_lt()));
        releases.retain(|release| {
            self.behind.contains(&release.tag.name) || !self.ahead.contains(&release.tag.name)
        });
        // A release may be tagged on a branch of its own. One with a higher version is of a later line.
        let limit = coming.clone().or(stated);
        let is_earlier = |release: &Release| {
            let is_below = limit.as_ref().is_some_and(|limit| release.version.order(limit).is_le());
            self.behind.contains(&release.tag.name) || is_below
        };
        let last =
            newest(releases.iter().cloned().filter(is_earlier)).or_else(|| newest(releases.iter().cloned()));
        if let (None, Some(last)) = (&coming, &last) {
            let since =
                releases.iter().filter(|it| is_earlier(it) && it.version.order(&last.version).is_gt());
            coming = newest(since.cloned()).map(|release| release.version);
        }
        Releases { last, coming }
    }

    pub fn stated_at(&self, group: &Group, tag: &Tag) -> Option<String> {
        let folder = Folder::at(self.checkout, &tag.commit);
        let identities = group.members.iter().map(|member| member.identity_in(&folder));
        // An old manifest that cannot be read is told of when the package is compared.
        identities.filter_map(Result::ok).flatten().find_map(|identity| identity.version)
    }

    /// The newest tag that has a version and is of no known package.
    pub fn stray(&self, groups: &[Group]) -> Option<&'a Tag> {
        let named = groups.iter().filter(|group| group.tag.is_none()).flat_map(Group::names).map(plain_name);
        let known: BTreeSet<_> = named.collect();
        let others =
            self.by_prefix.iter().filter(|(prefix, _)| !known.contains(*prefix)).flat_map(|(_, all)| all);
        let is_past =
            |it: &&Release| self.behind.contains(&it.tag.name) && !self.ahead.contains(&it.tag.name);
        Some(newest(others.filter(is_past).cloned())?.tag)
    }
}
