//! A package's releases, in one form for PyPI and npm, and the choice among them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::checksum::Checksum;
use crate::error::Problem;
use crate::model::{Language, VersionNumber};
use crate::source::spec::{LATEST, Published};

/// How many versions on each side of an unknown one are suggested.
const NEIGHBOURS: usize = 3;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Listing {
    /// Where a version has several files, the best comes first.
    pub releases: Vec<Release>,
    pub tags: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Release {
    pub version: String,
    pub file: String,
    /// Without credentials.
    pub url: String,
    pub checksum: Option<Checksum>,
    pub yanked: bool,
}

impl Release {
    pub fn is_intact(&self, bytes: &[u8]) -> bool {
        self.checksum.as_ref().is_none_or(|checksum| checksum.matches(bytes))
    }
}

impl Listing {
    pub fn merge(&mut self, later: Self) {
        self.releases.extend(later.releases);
        self.tags.extend(later.tags);
    }

    fn numbered(&self, language: Language) -> impl Iterator<Item = (VersionNumber, &Release)> {
        self.releases
            .iter()
            .filter_map(move |release| Some((VersionNumber::parse(&release.version, language)?, release)))
    }

    pub fn find(&self, wanted: &Published) -> Option<&Release> {
        let version = self.tags.get(&wanted.version).unwrap_or(&wanted.version);
        if version == LATEST {
            return self.newest(wanted.language, |_| true);
        }
        let number = VersionNumber::parse(version, wanted.language)?;
        self.numbered(wanted.language)
            .find(|(listed, _)| listed.order(&number).is_eq())
            .map(|(_, release)| release)
    }

    /// Never a yanked release, and a pre-release only where there is no other.
    pub fn newest(&self, language: Language, wanted: impl Fn(&VersionNumber) -> bool) -> Option<&Release> {
        let candidates =
            self.numbered(language).filter(|(number, release)| !release.yanked && wanted(number));
        let best = candidates
            .min_by(|(a, _), (b, _)| a.is_prerelease().cmp(&b.is_prerelease()).then_with(|| b.order(a)));
        best.map(|(_, release)| release)
    }

    pub fn unknown(&self, wanted: &Published) -> Problem {
        let number = VersionNumber::parse(&wanted.version, wanted.language);
        let mut listed: Vec<_> = self.numbered(wanted.language).map(|(listed, _)| listed).collect();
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
