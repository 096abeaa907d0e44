//! Every rule has a pair in fixtures/rules/RULE/LANGUAGE/, named `old` and `new`.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{diff, findings, run};

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap().to_str().unwrap().to_owned()
}

/// Each pair's rule, language, old source and new source.
pub fn pairs() -> Vec<(String, String, PathBuf, PathBuf)> {
    let languages = children(Path::new("fixtures/rules")).into_iter().flat_map(|rule| children(&rule));
    let pair = |folder: PathBuf| {
        let [new, old] = children(&folder).try_into().unwrap();
        (file_name(folder.parent().unwrap()), file_name(&folder), old, new)
    };
    languages.map(pair).collect()
}

pub fn ids(command: &str) -> Vec<String> {
    let declared = run(&["explain", "--format=json"]).json();
    let own = declared.as_array().unwrap().iter().filter(|rule| rule["command"] == command);
    own.map(|rule| rule["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_rule_has_a_pair_and_every_pair_a_rule() {
    let paired: BTreeSet<_> = pairs().into_iter().map(|(rule, ..)| rule).collect();
    assert_eq!(ids("diff").into_iter().collect::<BTreeSet<_>>(), paired);
    let all = [ids("diff"), ids("audit")].concat();
    assert_eq!(all.len(), all.iter().collect::<BTreeSet<_>>().len(), "two rules share an id");
}

#[test]
fn every_rule_fires_on_its_pairs() {
    let mut listing = String::new();
    for (rule, language, old, new) in pairs() {
        let report = diff(&old, &new);
        assert!(
            findings(&report).iter().any(|finding| finding["rule"] == rule),
            "{rule} in {language}: {report:#}"
        );
        writeln!(listing, "{rule} ({language})").unwrap();
        for finding in findings(&report) {
            let [severity, rule, message] =
                ["severity", "rule", "message"].map(|key| finding[key].as_str().unwrap());
            writeln!(listing, "    {severity} {rule}: {message}").unwrap();
        }
    }
    insta::assert_snapshot!(listing);
}

#[test]
fn nothing_differs_from_itself() {
    let providers =
        [crate::support::PYTHON, crate::support::TYPESCRIPT].concat().into_iter().map(PathBuf::from);
    for source in pairs().into_iter().flat_map(|(_, _, old, new)| [old, new]).chain(providers) {
        let report = sdkdrift::diff(&source, &source, &sdkdrift::Options::default()).unwrap();
        assert!(report.findings().is_empty() && !report.has_gaps(), "{}: {report:?}", source.display());
    }
}
