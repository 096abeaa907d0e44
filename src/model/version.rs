//! Version numbers, in PEP 440 or in SemVer.

use std::cmp::Ordering;
use std::fmt;

use super::versions::Both;

/// The standard by which a version is read where it is valid in both, and they disagree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum VersionScheme {
    Pep440,
    SemVer,
}

#[derive(Clone, Debug)]
pub(crate) struct VersionNumber {
    text: String,
    /// The epoch, then the major, minor and patch numbers.
    release: [u64; 4],
    pep440: Option<pep440_rs::Version>,
    semver: Option<semver::Version>,
    /// `1.0.0-1` is a pre-release on npm and a post-release on PyPI.
    prefers_semver: bool,
}

impl VersionNumber {
    pub fn parse(text: &str, scheme: VersionScheme) -> Option<Self> {
        let text = text.trim().trim_start_matches(['v', 'V']);
        let pep440 = text.parse::<pep440_rs::Version>().ok();
        let semver = semver::Version::parse(text).ok();
        let release = match (&pep440, &semver) {
            (_, Some(version)) => [0, version.major, version.minor, version.patch],
            (Some(version), None) => {
                let number = |index| version.release().get(index).copied().unwrap_or(0);
                [version.epoch(), number(0), number(1), number(2)]
            }
            (None, None) => return None,
        };
        let prefers_semver = semver.is_some() && (scheme == VersionScheme::SemVer || pep440.is_none());
        Some(Self { text: text.to_owned(), release, pep440, semver, prefers_semver })
    }

    /// A version that says which release this is. A checkout has `${VERSION}`, `0.0.0` or `4.0.0-alpha.0+dev`.
    pub fn meaningful(text: Option<&str>, scheme: VersionScheme) -> Option<Self> {
        Self::parse(text?, scheme)
            .filter(|version| version.release != [0; 4] && !version.text.ends_with("+dev"))
    }

    /// The epoch, then the major, minor and patch numbers.
    pub fn release(&self) -> [u64; 4] {
        self.release
    }

    pub fn is_before_one(&self) -> bool {
        self.release[..2] == [0, 0]
    }

    pub fn is_prerelease(&self) -> bool {
        match (&self.semver, &self.pep440) {
            (Some(version), _) if self.prefers_semver => !version.pre.is_empty(),
            (_, version) => version.as_ref().is_some_and(pep440_rs::Version::any_prerelease),
        }
    }

    /// Whether the release of its numbers is still to come. That of `2.0.0.post1.dev3` is past.
    pub fn is_before_its_release(&self) -> bool {
        let is_after = |version: &pep440_rs::Version| version.is_post() && !version.is_pre();
        self.is_prerelease() && (self.prefers_semver || !self.pep440.as_ref().is_some_and(is_after))
    }

    /// Whether both are placeholders that name their major version, as `4.0.0a0+dev` does, and the new one names a later.
    pub fn starts_major(texts: Both<Option<&str>>, scheme: VersionScheme) -> bool {
        let major = |text: Option<&str>| {
            Some(Self::parse(text.filter(|text| text.ends_with("+dev"))?, scheme)?.release[1])
        };
        major(texts.old).zip(major(texts.new)).is_some_and(|(old, new)| 0 < old && old < new)
    }

    pub fn order(&self, other: &Self) -> Ordering {
        let by_semver = self.semver.as_ref().zip(other.semver.as_ref()).map(|(a, b)| a.cmp_precedence(b));
        let by_pep440 = self.pep440.as_ref().zip(other.pep440.as_ref()).map(|(a, b)| a.cmp(b));
        let known = if self.prefers_semver { by_semver.or(by_pep440) } else { by_pep440.or(by_semver) };
        known.unwrap_or_else(|| {
            (self.release, !self.is_prerelease()).cmp(&(other.release, !other.is_prerelease()))
        })
    }
}

impl fmt::Display for VersionNumber {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_ascending(scheme: VersionScheme, texts: &[&str]) {
        let versions: Vec<_> = texts.iter().map(|text| VersionNumber::parse(text, scheme).unwrap()).collect();
        for pair in versions.windows(2) {
            assert_eq!(pair[0].order(&pair[1]), Ordering::Less, "{} before {}", pair[0], pair[1]);
        }
    }

    #[test]
    fn each_scheme_has_its_own_order() {
        assert_ascending(
            VersionScheme::Pep440,
            &["0.9", "1.0.dev1", "1.0a2", "1.0.0-alpha.10", "1.0rc1", "1.0.0", "1.0.0-1", "1.10", "1!0.1"],
        );
        assert_ascending(
            VersionScheme::SemVer,
            &["v0.9.0", "1.0.0-1", "1.0.0-alpha.2", "1.0.0-alpha.10", "1.0.0-next.x", "1.0.0", "1.10.0"],
        );
    }

    #[test]
    fn placeholders_mean_nothing() {
        for text in ["${VERSION}", "", "0.0.0", "0.0.0a0+dev", "4.0.0-alpha.0+dev"] {
            assert!(VersionNumber::meaningful(Some(text), VersionScheme::Pep440).is_none(), "{text}");
        }
        assert!(VersionNumber::meaningful(Some("0.0.1"), VersionScheme::Pep440).is_some());
    }
}
