//! A file that does not parse is a gap, never a list of removals.

use crate::support::*;

#[test]
fn any_broken_file_is_one_gap_and_no_finding() {
    for fixture in [PYTHON[0], TYPESCRIPT[0]] {
        let is_api = |path: &String| {
            !path.contains("utilities") && [".py", ".ts", ".js"].iter().any(|end| path.ends_with(end))
        };
        for path in files_in(fixture).into_iter().map(|(path, _)| path).filter(is_api) {
            let whole = Tree::copy_of(fixture);
            let broken = Tree::copy_of(fixture).with(&path, whole.read(&path) + "\nclass ( oops\n");
            for (report, version) in [(diff(&whole, &broken), "new"), (diff(&broken, &whole), "old")] {
                assert_eq!(rows(&report), NOTHING, "{path}");
                let gaps: Vec<_> =
                    report["gaps"].as_array().unwrap().iter().map(|g| [&g["version"], &g["file"]]).collect();
                assert_eq!(gaps, [[version, path.as_str()]]);
            }
        }
    }
}

#[test]
fn a_gap_does_not_hide_changes_in_other_files() {
    let new = Tree::copy_of(PYTHON[0]).with("pulumi_acme/compute/server.py", "def (").edited(
        "pulumi_acme/compute/__init__.py",
        "from .get_image import *",
        "",
    );
    let expected = ["symbol-removed compute.GetImageResult", "symbol-removed compute.get_image"];
    assert_eq!(rows(&diff(PYTHON[0], &new)), expected);
    let text = run_diff(PYTHON[0], &new, &[]).success();
    assert!(
        text.contains("NOT READ") && text.contains("compute/server.py") && text.contains("line 1"),
        "{text}"
    );
}

#[test]
fn a_gap_is_never_called_no_changes() {
    let new = Tree::copy_of(PYTHON[0]).with("pulumi_acme/provider.py", b"name = '\xff'");
    assert!(run_diff(PYTHON[0], &new, &[]).success().contains("No API changes in the files that were read."));
}

#[test]
fn a_broken_file_that_is_dead_or_unchanged_is_no_gap() {
    let broken = || Tree::copy_of(PYTHON[0]).with("pulumi_acme/provider.py", "def (");
    assert_eq!(changes(&broken(), &broken().with("pulumi_acme/leftover.py", "class (")), NOTHING);
}

#[test]
fn new_syntax_inside_a_body_is_no_gap() {
    let call = "__self__._internal_init(resource_name, *args, **kwargs)";
    let new = Tree::copy_of(PYTHON[0]).edited_everywhere(call, r#"print(f"{kwargs["name"]}", t"{args}")"#);
    let report = run_diff(PYTHON[0], &new, &["--format=json"]).json();
    assert_eq!((report["gaps"].as_array().unwrap().len(), rows(&report).len()), (0, 0));
}
