//! A package's releases, in one form for PyPI and npm, and the choice among them.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::checksum::{Checksum, is_whole_archive};
use crate::error::Problem;
use crate::model::VersionNumber;
use crate::source::index::Index;
use crate::source::spec::{LATEST, Published};

/// How many versions on each side of an unknown one are suggested.
const NEIGHBOURS: usize = 3;

#[derive(Default, Serialize, Deserialize)]
pub(in crate::source) struct Listing {
    /// Where a version has several files, the best comes first.
    pub releases: Vec<Release>,
    pub tags: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::source) struct Release {
    pub version: String,
    pub file: String,
    /// Without credentials.
    pub url: String,
    pub(super) checksum: Option<Checksum>,
    pub yanked: bool,
    /// The range of each package that is installed with it, where the index lists them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dependencies: Option<BTreeMap<String, String>>,
}

/// Which releases a range has beside the usual ones.
#[derive(Clone, Copy)]
pub(crate) struct Inclusion {
    pub prereleases: bool,
    pub yanked: bool,
}

impl Release {
    /// Without a checksum, it must at least be a whole archive, and no web page or broken download.
    pub fn is_intact(&self, bytes: &[u8]) -> bool {
        self.checksum.as_ref().map_or_else(|| is_whole_archive(bytes), |checksum| checksum.matches(bytes))
    }
}

impl Listing {
    pub fn merge(&mut self, later: Self) {
        self.releases.extend(later.releases);
        self.tags.extend(later.tags);
    }

    fn numbered(&self, index: Index) -> impl Iterator<Item = (VersionNumber, &Release)> {
        self.releases.iter().filter_map(move |release| {
            Some((VersionNumber::parse(&release.version, index.versions())?, release))
        })
    }

    pub fn find(&self, wanted: &Published) -> Option<&Release> {
        if let Some(file) = &wanted.file {
            return self.releases.iter().find(|release| release.file == *file);
        }
        let is_range = !self.tags.contains_key(&wanted.version) && !wanted.is_exact();
        match nodejs_semver::Range::parse(&wanted.version) {
            // As npm does, this prefers the latest release to a stray higher one.
            Ok(range) if is_range && wanted.index == Index::Npm => {
                let allows = |version: &str| version.parse().is_ok_and(|number| range.satisfies(&number));
                let latest = self.named(wanted.index, LATEST).filter(|latest| allows(&latest.version));
                latest.or_else(|| self.newest(wanted.index, |number| allows(&number.to_string())))
            }
            _ => self.named(wanted.index, &wanted.version),
        }
    }

    /// The best file of a version or a tag.
    fn named(&self, index: Index, name: &str) -> Option<&Release> {
        let version = self.tags.get(name).map_or(name, String::as_str);
        if version == LATEST {
            return self.newest(index, |_| true);
        }
        let number = VersionNumber::parse(version, index.versions())?;
        self.numbered(index).find(|(listed, _)| listed.order(&number).is_eq()).map(|(_, release)| release)
    }

    /// The names of all the files of a release, the best first.
    pub fn files(&self, wanted: &Published) -> Vec<String> {
        let version = self.find(wanted).map(|release| &release.version);
        self.releases
            .iter()
            .filter(|release| Some(&release.version) == version)
            .map(|it| it.file.clone())
            .collect()
    }

    /// Never a yanked release, and a pre-release only where there is no other.
    pub fn newest(&self, index: Index, wanted: impl Fn(&VersionNumber) -> bool) -> Option<&Release> {
        let candidates = self.numbered(index).filter(|(number, release)| !release.yanked && wanted(number));
        let best = candidates
            .min_by(|(a, _), (b, _)| a.is_prerelease().cmp(&b.is_prerelease()).then_with(|| b.order(a)));
        best.map(|(_, release)| release)
    }

    /// The versions from one end to the other, oldest first. An end that is named is always included.
    /// Left out, the first is the oldest release and the second the latest.
    pub fn between(
        &self,
        package: &Published,
        ends: (&str, &str),
        inclusion: Inclusion,
    ) -> Result<Vec<String>, Problem> {
        let end = |version: &str| {
            let wanted = Published { version: version.to_owned(), ..package.clone() };
            let found = self
                .named(package.index, version)
                .and_then(|release| VersionNumber::parse(&release.version, package.index.versions()));
            found.ok_or_else(|| self.unknown(&wanted))
        };
        let first = Some(ends.0).filter(|first| !first.is_empty()).map(end).transpose()?;
        let last = end(if ends.1.is_empty() { LATEST } else { ends.1 })?;
        let is_wanted = |(number, release): &(VersionNumber, &Release)| {
            let (after_first, before_last) =
                (first.as_ref().map_or(Ordering::Less, |first| first.order(number)), number.order(&last));
            let is_usual =
                (inclusion.prereleases || !number.is_prerelease()) && (inclusion.yanked || !release.yanked);
            after_first.is_le()
                && before_last.is_le()
                && (is_usual || after_first.is_eq() || before_last.is_eq())
        };
        let mut releases: Vec<_> = self.numbered(package.index).filter(is_wanted).collect();
        releases.sort_by(|(a, _), (b, _)| a.order(b));
        releases.dedup_by(|(a, _), (b, _)| a.order(b).is_eq());
        Ok(releases.into_iter().map(|(_, release)| release.version.clone()).collect())
    }

    pub fn unknown(&self, wanted: &Published) -> Problem {
        let number = VersionNumber::parse(&wanted.version, wanted.index.versions());
        let mut listed: Vec<_> = self.numbered(wanted.index).map(|(listed, _)| listed).collect();
        if listed.iter().any(|listed| !listed.is_prerelease())
            && !number.as_ref().is_some_and(VersionNumber::is_prerelease)
        {
            listed.retain(|listed| !listed.is_prerelease());
        }
        listed.sort_by_key(|listed| (listed.release(), !listed.is_prerelease(), listed.to_string()));
        listed.dedup_by(|a, b| a.order(b).is_eq());
        let at = listed
            .iter()
            .take_while(|listed| number.as_ref().is_none_or(|number| listed.order(number).is_lt()))
            .count();
        let nearest = &listed[at.saturating_sub(NEIGHBOURS)..listed.len().min(at + NEIGHBOURS)];
        let help = match nearest {
            [] => "the index lists no release of it at all; check the name".to_owned(),
            _ => format!(
                "the nearest are {}",
                nearest.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
            ),
        };
        Problem::new(format!("{} has no version {}", wanted.name, wanted.version), help)
    }
}
