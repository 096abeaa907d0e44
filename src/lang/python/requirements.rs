//! Takes Python's requirements and version specifiers, and gives the lowest version that each allows.

use std::collections::BTreeMap;
use std::str::FromStr;

use pep440_rs::{Operator, Version, VersionSpecifier, VersionSpecifiers};
use pep508_rs::{Requirement, VersionOrUrl};

use crate::model::{Both, Floor};

/// A section `[extra]` is optional, and `[:marker]` is required on some platforms.
pub(super) fn read_requires_txt(text: &str) -> BTreeMap<String, Floor> {
    let mut required = true;
    python_dependencies(text.lines().filter(|line| {
        if line.starts_with('[') {
            required = line.starts_with("[:");
        }
        required
    }))
}

pub(super) fn python_floor(bounds: &str) -> Option<Floor> {
    VersionSpecifiers::from_str(bounds).ok().map(|bounds| lowest_allowed(&bounds))
}

/// Whether the new specifiers have a lower upper bound. A release that is excluded by name is no such bound.
pub(super) fn narrows(ranges: Both<&str>) -> bool {
    let ceilings =
        ranges.map(|range| VersionSpecifiers::from_str(range).ok()?.iter().filter_map(ceiling).min());
    ceilings.new.is_some_and(|new| ceilings.old.is_none_or(|old| new < old))
}

/// The version at which a specifier stops, and whether it still allows that one.
fn ceiling(bound: &VersionSpecifier) -> Option<(Version, bool)> {
    let after = |prefix: &[u64]| {
        let (last, rest) = prefix.split_last()?;
        Some((Version::new(rest.iter().copied().chain([last.saturating_add(1)])), false))
    };
    let release = bound.version().release();
    match bound.operator() {
        Operator::LessThan => Some((bound.version().only_release(), false)),
        Operator::LessThanEqual | Operator::Equal | Operator::ExactEqual => {
            Some((bound.version().clone(), true))
        }
        Operator::EqualStar => after(release),
        Operator::TildeEqual => after(release.split_last()?.1),
        Operator::NotEqual | Operator::NotEqualStar | Operator::GreaterThan | Operator::GreaterThanEqual => {
            None
        }
    }
}

fn lowest_allowed(bounds: &VersionSpecifiers) -> Floor {
    use Operator::{LessThan, LessThanEqual, NotEqual, NotEqualStar};
    let lower =
        bounds.iter().filter(|b| !matches!(b.operator(), LessThan | LessThanEqual | NotEqual | NotEqualStar));
    lower
        .map(|bound| bound.version())
        .max()
        .map(|version| Floor(version.release().to_vec()))
        .unwrap_or_default()
}

/// The floor of each PEP 508 requirement that is installed without an extra.
pub(super) fn python_dependencies<'a>(lines: impl Iterator<Item = &'a str>) -> BTreeMap<String, Floor> {
    let mut floors = BTreeMap::new();
    for line in lines {
        let (requirement, marker) = line.split_once(';').unwrap_or((line, ""));
        let Ok(requirement) = <Requirement>::from_str(requirement) else { continue };
        if marker.contains("extra") {
            continue;
        }
        let floor = match &requirement.version_or_url {
            Some(VersionOrUrl::VersionSpecifier(bounds)) => lowest_allowed(bounds),
            _ => Floor::default(),
        };
        // Where platforms differ, the highest floor is the one that can stop an install.
        let known: &mut Floor = floors.entry(requirement.name.to_string()).or_default();
        if floor.rank() >= known.rank() {
            *known = floor;
        }
    }
    floors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_floors_ignore_spelling_and_extras() {
        let floors = python_dependencies(
            [
                "Core_Lib <4.0.0,>=3.2.0",
                "old (>=1.1)",
                "free",
                "dev>=9; extra == 'dev'",
                "x~=2.5; os_name == 'nt'",
            ]
            .into_iter(),
        );
        let shown: Vec<_> = floors.iter().map(|(name, floor)| format!("{name} {floor}")).collect();
        assert_eq!(shown, ["core-lib 3.2.0", "free any version", "old 1.1", "x 2.5"]);
    }

    #[test]
    fn requires_txt_keeps_platform_sections_only() {
        let floors = read_requires_txt("a>=1\n\n[dev]\nb>=2\n\n[:python_version < \"3.11\"]\nc>=3\n");
        assert_eq!(floors.keys().collect::<Vec<_>>(), ["a", "c"]);
    }
}
