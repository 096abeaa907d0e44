//! `history`, and `changelog` over a series.

use crate::support::*;

/// 0.0.38 breaks in a patch release, the next is damaged, and 0.1.0 may undo it all.
fn series() -> Tree {
    let releases =
        [("a.whl", PYTHON[0], "0.0.37"), ("b.whl", PYTHON[1], "0.0.38"), ("d.whl", PYTHON[0], "0.1.0")];
    releases.iter().fold(Tree::new().with("c.whl", "PK\x03\x04"), |tree, (file, fixture, version)| {
        tree.with(file, wheel(fixture, version))
    })
}

pub fn over_series(command_name: &str, flags: &[&str]) -> Run {
    let tree = series();
    finish(
        command()
            .args([command_name, "a.whl", "b.whl", "c.whl", "d.whl"])
            .args(flags)
            .current_dir(tree.path("")),
    )
}

#[test]
fn a_row_for_each_release_and_a_damaged_one_does_not_stop_the_rest() {
    insta::assert_snapshot!(over_series("history", &[]).success());
    let history = over_series("history", &["--format=json"]).json();
    assert_eq!(history["broke_semver"], serde_json::json!(["0.0.38"]));
    let last = &history["releases"][3];
    assert_eq!([&last["previous"], &last["required_bump"], &last["made_bump"]], ["0.0.38", "major", "minor"]);
    run(&["history", "no/such.whl", PYTHON[0]]).refused(&["no/such.whl"]);
}

#[test]
fn a_symbol_is_followed_through_its_life() {
    let life = |symbol| {
        let history = over_series("history", &["--format=json", "--symbol", symbol]).json();
        let events = |row: &serde_json::Value| {
            let changes = row["changes"].as_array().unwrap().iter().map(|change| &change["change"]);
            [&row["presence"]].into_iter().chain(changes).filter_map(|word| word.as_str()).collect::<String>()
        };
        history["releases"].as_array().unwrap().iter().map(events).collect::<Vec<_>>()
    };
    assert_eq!(life("compute.Server.disks[].legacy_bus"), ["present", "removed", "", "added"]);
    assert_eq!(life("compute.Server.image"), ["present", "deprecated", "", "undeprecated"]);
    assert_eq!(life("compute.Snapshot.taken_at"), ["", "appeared", "", "gone"]);
    assert!(over_series("history", &["--symbol=Nothing"]).success().contains("No release has Nothing."));
}

#[test]
fn a_changelog_has_a_section_for_each_release_in_order() {
    let headings =
        |text: &str| text.lines().filter(|line| line.starts_with("## ")).collect::<Vec<_>>().join(" ");
    assert_eq!(headings(&over_series("changelog", &[]).success()), "## [0.1.0] ## [c.whl] ## [0.0.38]");
    let tree = series().with("CHANGELOG.md", "## [0.2.0]\n\n- Later.\n\n## [0.0.37]\n\n- Earlier.\n");
    finish(
        command()
            .args(["changelog", "a.whl", "b.whl", "d.whl", "--prepend=CHANGELOG.md"])
            .current_dir(tree.path("")),
    )
    .success();
    assert_eq!(headings(&tree.read("CHANGELOG.md")), "## [0.2.0] ## [0.1.0] ## [0.0.38] ## [0.0.37]");
}
