//! The programs of fixtures/programs/ against real upgrades: `impact` must name what the checkers newly reject.
//!
//! A line that no checker rejects, and that breaks all the same, says why in a comment.

use std::io::{Cursor, Read};

use super::*;

const AT_RUN_TIME: &str = "at run time:";

/// The files of a release that was downloaded into `cache`, without a tarball's top folder.
fn unpacked(cache: &Tree, version: &str) -> Files {
    let (_, archive) =
        files_in(cache).into_iter().find(|(path, _)| path.contains(&format!("/v{version}_"))).unwrap();
    let bytes = |mut entry: Box<dyn Read + '_>| {
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        bytes
    };
    if let Ok(mut wheel) = zip::ZipArchive::new(Cursor::new(&archive)) {
        let file = |index| {
            let entry = wheel.by_index(index).unwrap();
            entry.is_file().then(|| (entry.name().unwrap().to_string(), bytes(Box::new(entry))))
        };
        return (0..zip::ZipArchive::new(Cursor::new(&archive)).unwrap().len()).filter_map(file).collect();
    }
    let mut tarball = tar::Archive::new(flate2::read::GzDecoder::new(&archive[..]));
    let files =
        tarball.entries().unwrap().map(Result::unwrap).filter(|entry| entry.header().entry_type().is_file());
    let path =
        |entry: &tar::Entry<_>| entry.path().unwrap().to_str().unwrap().split_once('/').unwrap().1.to_owned();
    files.map(|entry| (path(&entry), bytes(Box::new(entry)))).collect()
}

/// A checker may blame the first line of a call for an argument further down, so lines count as their call's first.
fn call_of(program: &str, line: u64) -> u64 {
    let lines: Vec<_> = program.lines().take(line as usize).collect();
    let is_argument = |text: &str| text.starts_with(' ') && text.ends_with(',');
    line - lines.iter().rev().take_while(|text| is_argument(text)).count() as u64
}

fn check(language: Language, provider: &str, versions: [&str; 2]) {
    let file = format!("fixtures/programs/{provider}/{}", language.program());
    let (program, cache) = (std::fs::read_to_string(&file).unwrap(), Tree::new());
    let sources = versions
        .map(|version| format!("{}{provider}@{version}", language.pick("pypi:pulumi-", "npm:@pulumi/")));
    let impact =
        run(&["impact", &sources[0], &sources[1], &file, "--format=json", &cache.flag("--cache-dir", "")]);
    assert_eq!(impact.code, 1, "{}", impact.stderr);

    let mut tree = Tree::new();
    for version in versions {
        let folder = format!(
            "{version}/{}{}",
            language.packages(),
            language.pick(String::new(), format!("@pulumi/{provider}/"))
        );
        tree = unpacked(&cache, version)
            .iter()
            .fold(tree, |tree, (path, bytes)| tree.with(&format!("{folder}{path}"), bytes));
        tree = tree.with(&format!("{version}/{}", language.program()), &program);
    }
    let rejected = language.rejected(tree, &versions.map(String::from));
    assert_eq!(rejected[0], BTreeSet::new(), "{file} must pass on the old version");
    let explained =
        (1..).zip(program.lines()).filter(|(_, text)| text.contains(AT_RUN_TIME)).map(|(line, _)| line);
    let calls =
        |lines: BTreeSet<u64>| lines.into_iter().map(|line| call_of(&program, line)).collect::<BTreeSet<_>>();
    let (expected, broken) =
        (calls(rejected[1].iter().copied().chain(explained).collect()), calls(listed(&impact, &["breaks"])));
    assert!(
        broken == expected,
        "{file}: missed {:?}, and wrongly named {:?}",
        &expected - &broken,
        &broken - &expected
    );
    assert_eq!(
        &calls(listed(&impact, &["check"])) - &broken,
        BTreeSet::new(),
        "{file}: left to check by hand"
    );
}

#[test]
#[ignore = "needs the checkers, and downloads packages"]
fn a_small_provider() {
    Language::BOTH.into_iter().for_each(|language| check(language, "docker", ["3.6.1", "4.2.4"]));
}

#[test]
#[ignore = "needs the checkers, and downloads packages"]
fn a_large_provider() {
    Language::BOTH.into_iter().for_each(|language| check(language, "aws", ["6.83.4", "7.48.0"]));
}
