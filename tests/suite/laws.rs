//! What must hold for every input, checked on many.

use sdkdrift::{Options, Severity};

use crate::edits::{self, Case};
use crate::support::{PYTHON, TYPESCRIPT, Tree, files_in};

fn findings(old: &Tree, new: &Tree) -> Vec<(Severity, String)> {
    let report = sdkdrift::diff(old.path(""), new.path(""), &Options::default()).unwrap();
    let listed = report.findings().iter().filter(|finding| finding.severity() > Severity::Note);
    listed.map(|finding| (finding.severity(), finding.message())).collect()
}

fn cases_in(folder: &str) -> Vec<(String, Case)> {
    let of_file = |(path, bytes): (String, Vec<u8>)| {
        let cases = edits::cases(&String::from_utf8(bytes).unwrap()).unwrap();
        cases.into_iter().map(move |case| (format!("{folder}/{path}:{}", case.line), case))
    };
    let cases: Vec<_> = files_in(folder).into_iter().flat_map(of_file).collect();
    assert!(!cases.is_empty(), "{folder} has no case");
    cases
}

/// The comments would make the file Pulumi's if they were code.
fn with_comments(path: &str, text: &str) -> String {
    let (mark, code) = match path.ends_with(".py") {
        true => ("#", "import pulumi; class Rack(pulumi.CustomResource): ..."),
        false => {
            ("//", "import * as pulumi from '@pulumi/pulumi'; class Rack extends pulumi.CustomResource {}")
        }
    };
    format!("{mark} works with pulumi too\n{text}\n{mark} {code}\n")
}

#[test]
fn a_comment_changes_no_finding() {
    let check = |(place, case): &(String, Case)| {
        let [old, new] = case.sources.each_ref().map(|text| Tree::new().with(&case.file, text));
        let [commented_old, commented_new] =
            case.sources.each_ref().map(|text| Tree::new().with(&case.file, with_comments(&case.file, text)));
        let expected = findings(&old, &new);
        assert_eq!(findings(&commented_old, &new), expected, "{place}");
        assert_eq!(findings(&old, &commented_new), expected, "{place}");
    };
    // A rayon worker that waits for the library's pool would take on further cases, until its stack overflows.
    let cases = cases_in(edits::FOLDER);
    std::thread::scope(|scope| {
        for half in cases.chunks(cases.len().div_ceil(2)) {
            scope.spawn(move || half.iter().for_each(check));
        }
    });
}

#[test]
fn a_comment_changes_nothing_in_a_generated_sdk() {
    for [_, folder] in [PYTHON, TYPESCRIPT] {
        let code = files_in(folder)
            .into_iter()
            .filter(|(path, _)| [".py", ".ts", ".js"].iter().any(|ending| path.ends_with(ending)));
        let commented = code.fold(Tree::copy_of(folder), |tree, (path, bytes)| {
            tree.with(&path, with_comments(&path, &String::from_utf8(bytes).unwrap()))
        });
        assert_eq!(findings(&Tree::copy_of(folder), &commented), []);
    }
}

/// In `fixtures/laws/`, `BASE` stands for the base class, and the one row is the gravest severity.
#[test]
fn one_edit_has_one_verdict_in_a_plain_class_and_in_a_component() {
    let mut wrong = Vec::new();
    for (place, case) in cases_in("fixtures/laws") {
        let plain = if case.file.ends_with(".py") { "object" } else { "Frame" };
        for base in [plain, "pulumi.ComponentResource"] {
            let [old, new] =
                case.sources.each_ref().map(|text| Tree::new().with(&case.file, text.replace("BASE", base)));
            let found = findings(&old, &new);
            let gravest = found.iter().map(|(severity, _)| *severity).max();
            if Vec::from_iter(gravest.map(|severity| format!("{severity:?}").to_lowercase())) != case.rows {
                wrong.push(format!("{place}: on {base}, gives {found:?}, not {:?}", case.rows));
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
