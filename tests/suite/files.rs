//! `files`: the list, the classes and the patch.

use std::ffi::OsStr;
use std::process::Command;

use crate::support::*;

fn files(old: impl AsRef<OsStr>, new: impl AsRef<OsStr>, flags: &[&str]) -> Run {
    finish(command().arg("files").arg(&old).arg(&new).args(flags))
}

/// `status class path +added -removed` for each file.
fn listed(old: impl AsRef<OsStr>, new: impl AsRef<OsStr>, flags: &[&str]) -> Vec<String> {
    let report = files(old, new, &[flags, &["--format=json"]].concat()).json();
    let row = |f: &serde_json::Value| {
        format!("{} {} {} +{} -{}", f["status"], f["class"], f["path"], f["added"], f["removed"])
            .replace('"', "")
    };
    report["files"].as_array().unwrap().iter().map(row).collect()
}

fn patched(old: &Tree, patch: &str) -> Files {
    let copy = Tree::copy_of(old).with("change.patch", patch);
    finish(Command::new("git").args(["apply", "change.patch"]).current_dir(copy.path(""))).success();
    files_in(copy.without("change.patch"))
}

#[test]
fn the_table_of_two_wheels() {
    let tree =
        Tree::new().with("old.whl", wheel(PYTHON[0], "0.0.37")).with("new.whl", wheel(PYTHON[1], "0.0.38"));
    insta::assert_snapshot!(files(tree.path("old.whl"), tree.path("new.whl"), &[]).success());
}

#[test]
fn each_file_has_a_status_and_a_class() {
    let body = "one\ntwo\nthree\nfour\nfive\n";
    let old = Tree::copy_of(PYTHON[0])
        .with("data/a.txt", body)
        .with("logo.png", [0, 1])
        .with("gone.py", "_x = 1\n");
    let new = Tree::copy_of(PYTHON[0])
        .with("data/b.txt", format!("{body}six\n"))
        .with("logo.png", [0, 2])
        .with("README.md", "Hello\n")
        .edited("pyproject.toml", "0.0.37", "0.0.38")
        .edited(
            "pulumi_acme/compute/outputs.py",
            "The ports to open.",
            "Ports.\n\n        class Example: ...",
        )
        .edited("pulumi_acme/compute/get_image.py", "__args__ = dict()", "__args__ = {}")
        .edited("pulumi_acme/compute/_enums.py", "\"large\"", "\"big\"");
    let expected = [
        "added docs README.md +1 -0",
        "renamed code data/b.txt +1 -0",
        "removed api gone.py +0 -1",
        "changed code logo.png +0 -0",
        "changed api pulumi_acme/compute/_enums.py +1 -1",
        "changed code pulumi_acme/compute/get_image.py +2 -2",
        "changed docs pulumi_acme/compute/outputs.py +3 -1",
        "changed metadata pyproject.toml +1 -1",
    ];
    assert_eq!(listed(&old, &new, &[]), expected);
    assert_eq!(listed(&old, &new, &["--path=pulumi_acme/compute/", "--path=*.toml"]), expected[4..]);
    assert!(files(&old, &new, &[]).success().contains("logo.png (binary)"));
}

#[test]
fn with_one_source_every_file_is_new() {
    let tree = Tree::new().with("new.tgz", npm_tarball(TYPESCRIPT[0]));
    let report = finish(command().arg("files").arg(tree.path("new.tgz")).arg("--format=json")).json();
    let paths: Vec<_> = report["files"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|f| f["status"] == "added")
        .map(|f| &f["path"])
        .collect();
    assert_eq!(paths, files_in(TYPESCRIPT[0]).iter().map(|(path, _)| path).collect::<Vec<_>>());
    files("no/such.whl", PYTHON[0], &[]).refused(&["no such file"]);
    files(PYTHON[0], "LICENSE-MIT", &[]).refused(&["not a package"]);
}

#[test]
fn the_patch_turns_the_old_files_into_the_new() {
    let old = Tree::copy_of(PYTHON[0])
        .with("acme-1.0.dist-info/WHEEL", "same\n")
        .with("acme-1.0.dist-info/METADATA", "Version: 1.0")
        .with("naïve \"file\".txt", "a\r\nb\rc\r\n")
        .with("emptied.txt", "")
        .with("was.txt", "moved\n");
    let new = Tree::copy_of(PYTHON[1])
        .with("acme-1.1.dist-info/WHEEL", "same\n")
        .with("acme-1.1.dist-info/METADATA", "Version: 1.1")
        .with("naïve \"file\".txt", "a\r\nb\rd\r\n")
        .with("new and empty", "")
        .with("is.txt", "moved\n");
    assert_eq!(
        listed(&old, &new, &["--path=acme-*"]),
        ["changed metadata acme-1.1.dist-info/METADATA +1 -1"]
    );
    for limit in ["--time-limit=10", "--time-limit=0"] {
        let patch = files(&old, &new, &["--patch", limit]).success();
        assert_eq!(patched(&old, &patch), files_in(&new));
        assert_eq!(patch.contains("reached the time limit"), limit.ends_with("=0"));
    }
}

#[test]
fn hiding_docs_keeps_the_other_edits_and_the_patch_still_applies() {
    for (fixture, from, to) in [(PYTHON[0], "LARGE", "BIG"), (TYPESCRIPT[0], "legacyBus?", "oldBus?")] {
        let code_only = Tree::copy_of(fixture).edited_everywhere(from, to).edited_everywhere("cidr", "range");
        let new = Tree::copy_of(&code_only)
            .edited_everywhere("The size in gigabytes.", "Size.")
            .edited_everywhere("The public address.", "Address.");
        assert_eq!(listed(fixture, &new, &["--hide-docs"]), listed(fixture, &code_only, &[]));
        let patch = files(fixture, &new, &["--patch", "--hide-docs"]).success();
        assert_eq!(patched(&Tree::copy_of(fixture), &patch), files_in(&code_only));
    }
}
