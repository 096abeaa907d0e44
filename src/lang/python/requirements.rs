//! Takes Python's requirements and version specifiers, and gives the range of each, and where it starts and ends.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use pep440_rs::{Operator, Version, VersionSpecifier, VersionSpecifiers};
use pep508_rs::{Requirement, VersionOrUrl};

use crate::model::{Both, Floor};
use crate::source::parse_requirement;

/// The name of a project or an extra, as installers compare it.
pub(super) fn normalised(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

pub(super) fn needs_extra(requirement: &str) -> bool {
    requirement.split_once(';').is_some_and(|(_, marker)| marker.contains("extra"))
}

pub(super) fn floor(bounds: &str) -> Option<Floor> {
    VersionSpecifiers::from_str(bounds.trim()).ok().map(|bounds| lowest_allowed(&bounds))
}

/// The range from the lowest floor of these to their highest ceiling.
pub(super) fn hull(ranges: &[String]) -> String {
    let floors = ranges.iter().map(|range| floor(range).unwrap_or_default());
    let lowest = floors.min_by(|a, b| a.rank().cmp(b.rank())).filter(|floor| !floor.0.is_empty());
    let ceilings: Option<Vec<_>> = ranges.iter().map(|range| lowest_ceiling(range)).collect();
    let highest = ceilings.into_iter().flatten().max();
    let below =
        highest.map(|(version, is_allowed)| format!("<{}{version}", if is_allowed { "=" } else { "" }));
    lowest.map(|floor| format!(">={floor}")).into_iter().chain(below).collect::<Vec<_>>().join(",")
}

fn lowest_ceiling(range: &str) -> Option<(Version, bool)> {
    VersionSpecifiers::from_str(range).ok()?.iter().filter_map(ceiling).min()
}

/// Whether it allows no release of this major version or a later one.
pub(super) fn ends_before(range: &str, major: u64) -> bool {
    lowest_ceiling(range).is_some_and(|ceiling| ceiling <= (Version::new([major]), false))
}

/// Whether the new specifiers have a lower upper bound. A release that is excluded by name is no such bound.
pub(super) fn narrows(ranges: Both<&str>) -> bool {
    let ceilings = ranges.map(lowest_ceiling);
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

/// Those of these PEP 508 lines that parse, without their markers.
fn parsed(lines: &[String]) -> impl Iterator<Item = Requirement> {
    lines.iter().filter_map(|line| parse_requirement(line.split(';').next()?))
}

/// The extras that these lines ask of each requirement.
pub(super) fn asked_extras(lines: &[String]) -> BTreeMap<String, BTreeSet<String>> {
    let mut asked: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for Requirement { name, extras, .. } in parsed(lines).filter(|line| !line.extras.is_empty()) {
        asked.entry(name.to_string()).or_default().extend(extras.iter().map(ToString::to_string));
    }
    asked
}

/// The specifiers of each requirement, by its normalised name.
pub(super) fn ranges(lines: &[String]) -> BTreeMap<String, String> {
    let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for requirement in parsed(lines) {
        let range = match &requirement.version_or_url {
            Some(VersionOrUrl::VersionSpecifier(bounds)) => bounds.iter().map(ToString::to_string).collect(),
            _ => Vec::new(),
        };
        all.entry(requirement.name.to_string()).or_default().push(range.join(","));
    }
    // Where platforms differ, the highest floor is the one that can stop an install. The rest only settles a tie.
    let rank = |range: &String| {
        let ceiling = lowest_ceiling(range);
        (floor(range).unwrap_or_default().rank().to_vec(), ceiling.is_none(), ceiling)
    };
    all.into_iter().filter_map(|(name, ranges)| Some((name, ranges.into_iter().max_by_key(rank)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_ignore_spelling_and_order() {
        let lines =
            ["Core_Lib <4.0.0,>=3.2.0", "old (>=1.1)", "free", "x; os_name == 'nt'", "x<2; os_name != 'nt'"];
        let shown: Vec<_> =
            ranges(&lines.map(String::from)).iter().map(|(name, range)| format!("{name}{range}")).collect();
        assert_eq!(shown, ["core-lib>=3.2.0,<4.0.0", "free", "old>=1.1", "x"]);
    }
}
