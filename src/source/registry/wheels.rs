//! Takes the names of a Python release's files, and says which is the best to read.
//!
//! The order does not depend on this machine, so that every run reads the same file.

use std::cmp::Reverse;

/// Best first.
const SYSTEMS: [&str; 5] = ["any", "manylinux", "linux", "macosx", "win"];
const PROCESSORS: [&str; 5] = ["x86_64", "amd64", "universal2", "aarch64", "arm64"];

/// What a wheel is built for, without the versions of its system. One that no list has comes last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Platform {
    is_python_2: bool,
    system: usize,
    processor: usize,
}

/// The tags of a wheel for its Python and for its platform.
fn tags(file: &str) -> Option<(&str, &str)> {
    let mut tags = file.strip_suffix(".whl")?.rsplit('-');
    let platform = tags.next()?;
    Some((tags.nth(1)?, platform))
}

/// `2` and `311` of `py2.cp311`.
fn python_versions(tag: &str) -> impl Iterator<Item = &str> {
    tag.split('.').map(|tag| tag.trim_start_matches(char::is_alphabetic))
}

pub(super) fn is_for_one_platform(file: &str) -> bool {
    tags(file).is_some_and(|(_, platform)| platform != SYSTEMS[0])
}

/// `None` for an sdist.
pub(super) fn platform(file: &str) -> Option<Platform> {
    let (python, tag) = tags(file)?;
    let system = SYSTEMS.iter().position(|system| tag.starts_with(system));
    let processor = PROCESSORS.iter().position(|processor| tag.ends_with(processor));
    let is_python_2 = python_versions(python).all(|version| version.starts_with('2'));
    Some(Platform {
        is_python_2,
        system: system.unwrap_or(usize::MAX),
        processor: processor.unwrap_or(usize::MAX),
    })
}

/// Lower for the better file. No build is ever run, so an sdist is only as good as the code that it holds.
pub(super) fn rank(file: &str) -> impl Ord + use<> {
    let python = tags(file).map_or("", |(python, _)| python);
    let newest = python_versions(python).filter_map(|version| version.parse::<u32>().ok()).max();
    let platform = platform(file);
    let is_python_2 = platform.as_ref().is_some_and(|platform| platform.is_python_2);
    (is_python_2, platform.is_none(), platform, python.starts_with("pp"), Reverse(newest))
}
