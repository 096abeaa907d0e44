//! Takes a repository's tags, and gives the last release of a package and the one that is being made.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use super::discovery::Group;
use crate::config::{TAG_NAME, TAG_VERSION};
use crate::error::Problem;
use crate::model::{VersionNumber, VersionScheme};
use crate::report::plain_name;
use crate::source::{Checkout, Folder, Tag};

/// `v1.2.3`, `name@1.2.3`, `name-v1.2.3`, `name/v1.2.3`, `name_1_2_3` and the like.
const USUAL: &str = r"^(?:(.*?)(?:@|==|[-/_]))??[vV]?(\d+\.\d+.*|\d+_\d+_\d+.*)$";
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
    /// Why `last` may not be the last release.
    pub doubt: Option<String>,
}

pub(super) struct Tags<'a> {
    pub checkout: &'a Checkout,
    all: &'a [Tag],
    /// By what stands before their version, in plain letters.
    by_prefix: BTreeMap<String, Vec<Release<'a>>>,
    /// How many packages answer to each name, in plain letters.
    bearers: BTreeMap<String, usize>,
    /// Whether the repository has just one package.
    is_alone: bool,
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
        groups: &[Group],
        base: Option<&str>,
        is_edited: bool,
    ) -> Result<Self, Problem> {
        let usual = Regex::new(USUAL).map_err(|error| Problem::new(error, "please report this"))?;
        let mut by_prefix: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (tag, parts) in all.iter().filter_map(|tag| Some((tag, usual.captures(&tag.name)?))) {
            let prefix = plain_name(parts.get(1).map_or("", |prefix| prefix.as_str()));
            let release = number(Some(&parts[2].replace('_', "."))).map(|version| Release {
                tag,
                version,
                is_own: false,
            });
            by_prefix.entry(prefix).or_default().extend(release);
        }
        let head = checkout.head()?;
        let (behind, ahead) = match base.or(head.as_deref()).filter(|_| !all.is_empty()) {
            Some(commit) => (checkout.tags_behind(commit)?, checkout.tags_ahead(commit)?),
            None => Default::default(),
        };
        let mut bearers = BTreeMap::new();
        for name in groups.iter().flat_map(|group| group.names().map(plain_name).collect::<BTreeSet<_>>()) {
            *bearers.entry(name).or_default() += 1;
        }
        let (is_alone, has_base) = (groups.len() == 1, base.is_some());
        Ok(Self { checkout, all, by_prefix, bearers, is_alone, behind, ahead, head, has_base, is_edited })
    }

    fn with_prefixes(&self, prefixes: impl Iterator<Item = String>, is_own: bool) -> Vec<Release<'a>> {
        let prefixes: BTreeSet<_> = prefixes.collect();
        let releases = prefixes.iter().filter_map(|prefix| self.by_prefix.get(prefix)).flatten();
        releases.map(|release| Release { is_own, ..release.clone() }).collect()
    }

    /// Whether the package's manifest has the tag's version at that tag.
    fn is_stated(&self, group: &Group, release: &Release) -> bool {
        is_same(&release.version, number(self.stated_at(group, release.tag).as_deref()))
    }

    fn own_prefixes(&self, group: &Group) -> Vec<String> {
        let names: Vec<_> = group.names().map(plain_name).collect();
        // A short name that two packages share is that of neither.
        let unshared = names.iter().filter(|name| self.bearers.get(*name) == Some(&1));
        // A prefix such as `release`, or a part of the name, counts if the manifest bears it out.
        let borne_out = self.by_prefix.iter().filter(|(prefix, releases)| {
            let past = releases.iter().filter(|release| self.behind.contains(&release.tag.name));
            !self.bearers.contains_key(*prefix)
                && !UNNAMED.contains(&prefix.as_str())
                && (self.is_alone || names.iter().any(|name| name.contains(*prefix)))
                && newest(past.cloned()).is_some_and(|release| self.is_stated(group, &release))
        });
        let others = unshared.chain(borne_out.map(|(prefix, _)| prefix));
        group.whole_names().map(plain_name).chain(others.cloned()).collect()
    }

    pub fn releases(&self, group: &Group) -> Releases<'a> {
        if let Some(pattern) = &group.tag {
            return self.choose(group, self.matching(pattern, group));
        }
        let mut own = self.with_prefixes(self.own_prefixes(group).into_iter(), true);
        let unnamed = UNNAMED.into_iter().filter(|prefix| !self.bearers.contains_key(*prefix));
        let unnamed = self.with_prefixes(unnamed.map(str::to_owned), self.is_alone);
        let Some(newest_own) = newest(own.iter().cloned()).filter(|_| !self.is_alone) else {
            return self.choose(group, [unnamed, own].concat());
        };
        // A repository may go over to one version for all its packages.
        if let Some(later) =
            newest(unnamed.iter().cloned()).filter(|it| it.version.order(&newest_own.version).is_gt())
            && self.is_stated(group, &later)
        {
            own.extend(unnamed);
        }
        self.choose(group, own)
    }

    fn matching(&self, pattern: &str, group: &Group) -> Vec<Release<'a>> {
        let named = pattern.replace(TAG_NAME, group.name().unwrap_or_default());
        let (before, after) = named.split_once(TAG_VERSION).unwrap_or_default();
        let release = |tag: &'a Tag| {
            let version = number(tag.name.strip_prefix(before)?.strip_suffix(after))?;
            Some(Release { tag, version, is_own: self.is_alone || named != pattern })
        };
        self.all.iter().filter_map(release).collect()
    }

    fn choose(&self, group: &Group, mut releases: Vec<Release<'a>>) -> Releases<'a> {
        let stated = number(group.stated_version());
        // A tag that is a date marks a deployment, unless the versions are dates too.
        let is_date = |version: &VersionNumber| version.release()[1] >= 1000;
        releases.retain(|release| !is_date(&release.version) || stated.as_ref().is_none_or(is_date));
        let at_head = releases.iter().filter(|release| Some(&release.tag.commit) == self.head.as_ref());
        let mut current = newest(at_head.cloned());
        if let Some(release) = current.as_ref().filter(|_| self.is_edited) {
            // A release build writes the tag's version into the manifest. Any other edit comes after the release.
            let is_stamped = is_same(&release.version, stated.clone()) && !self.is_stated(group, release);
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
        let last = newest(releases.iter().filter(|it| is_earlier(it)).cloned())
            .or_else(|| newest(releases.iter().cloned()));
        if let (None, Some(last)) = (&coming, &last) {
            let since =
                releases.iter().filter(|it| is_earlier(it) && it.version.order(&last.version).is_gt());
            coming = newest(since.cloned()).map(|release| release.version);
        }
        let doubt = last.as_ref().and_then(|last| {
            if self.checkout.is_shallow && !self.behind.contains(&last.tag.name) {
                return Some("this clone is shallow".to_owned());
            }
            let highest = newest(releases.into_iter()).filter(|_| limit.is_none())?;
            let is_higher = highest.version.order(&last.version).is_gt();
            is_higher.then(|| format!("another branch has {}", highest.tag.name))
        });
        Releases { last, coming, doubt }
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
