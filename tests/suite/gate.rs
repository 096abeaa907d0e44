//! `check`: the changes against the version numbers.

use crate::support::*;

fn check(rule: &str, old: &str, new: &str, flags: &[&str]) -> Run {
    let [before, after] = pair(rule);
    run_check(before, after, &[&["--old-version", old, "--new-version", new], flags].concat())
}

#[test]
fn a_break_needs_a_new_major_or_below_one_a_new_minor() {
    let cases = [
        ("1.4.2", "2.0.0", 0),
        ("1.4.2", "1.5.0", 1),
        ("1.4.2", "1.4.3", 1),
        ("1.4.2", "1.4.2", 1),
        ("1.4.2", "1.4.2.post1", 1),
        ("1.4", "1!1.0", 0),
        ("0.0.37", "0.0.38", 1),
        ("0.0.37", "0.1.0", 0),
        ("0.9.0", "0.9.1", 1),
        ("0.9.0", "1.0.0", 0),
        ("1.4.2", "2.0.0a1", 0),
        ("1.4.2", "v2.0.0-alpha.1", 0),
        ("1.4.2", "1.5.0rc1", 1),
        ("2.0.0a1", "2.0.0rc1", 0),
        ("2.0.0-beta.2", "2.0.0", 0),
        ("2.0.0a1", "2.0.0a1", 1),
        ("2.1.0a1", "2.1.0", 1),
        ("2.0.0.post1.dev3", "2.0.0.post1.dev4", 1),
        ("0.5.0a1", "0.5.0", 0),
        ("1.4.2", "0.0.0", 1),
        ("1.4.2", "4.0.0-alpha.0+dev", 1),
        ("0.0.0", "3.0.0", 1),
    ];
    for (old, new, code) in cases {
        let run = check("input-removed", old, new, &[]);
        assert_eq!(run.code, code, "{old} to {new}: {}{}", run.stdout, run.stderr);
        assert!(run.stdout.contains("Widget.zone"), "the break is listed either way");
    }
}

#[test]
fn a_failure_says_which_version_to_use() {
    let run = run_check(PYTHON[0], PYTHON[1], &[]);
    assert_eq!(run.code, 1);
    assert!(run.prose().contains("Release it as 0.1.0."), "{}", run.stdout);
    assert!(
        check("input-removed", "3.11.0", "3.12.0", &[])
            .prose()
            .contains("needs a major release, but 3.11.0 → 3.12.0 is a minor release. Release it as 4.0.0.")
    );
    let placeholder = Tree::copy_of(TYPESCRIPT[1]).edited("package.json", "0.0.38", "${VERSION}");
    assert!(run_check(TYPESCRIPT[0], &placeholder, &[]).prose().contains("--new-version 0.1.0"));
    assert_eq!(run_check(TYPESCRIPT[0], &placeholder, &["--new-version=0.1.0"]).code, 0);
    let [old, new] = pair("input-removed");
    assert_eq!(run_check(old, new, &[]).code, 1, "no version at all");
}

#[test]
fn a_version_that_goes_down_asks_about_the_arguments() {
    run_check(PYTHON[1], PYTHON[0], &[]).refused(&["0.0.38 to 0.0.37", "swapped"]);
    check("input-added", "2.0.0", "2.0.0rc1", &[]).refused(&["swapped"]);
}

#[test]
fn additions_in_a_patch_release_only_warn() {
    let patch = check("input-added", "1.0.0", "1.0.1", &[]);
    assert!(patch.code == 0 && patch.stderr.contains("1 addition in a patch release"), "{}", patch.stderr);
    assert_eq!(check("input-added", "1.0.0", "1.1.0", &[]).stderr, "");
}

#[test]
fn fail_on_lowers_what_counts_as_a_break() {
    let codes = |rule, new| {
        ["breaking", "risky", "any"].map(|level| check(rule, "1.0.0", new, &["--fail-on", level]).code)
    };
    assert_eq!(codes("default-changed", "1.1.0"), [0, 1, 1]);
    assert_eq!(codes("input-added", "1.1.0"), [0, 0, 1]);
    assert_eq!(codes("docs-changed", "1.0.1"), [0, 0, 0]);
    assert_eq!(codes("default-changed", "2.0.0"), [0, 0, 0]);
}

#[test]
fn filters_never_change_the_outcome() {
    assert_eq!(run_check(PYTHON[0], PYTHON[1], &["--symbol=nothing"]).code, 1);
    let run = check("input-added", "1.0.0", "1.1.0", &["--fail-on=any", "--severity=breaking"]);
    assert!(run.code == 1 && run.stdout.contains("COMPATIBLE"), "{}", run.stdout);
}

#[test]
fn a_gap_is_exit_2_unless_it_is_allowed() {
    let new = Tree::copy_of(PYTHON[0]).with("pulumi_acme/provider.py", "def (");
    let run = run_check(PYTHON[0], &new, &["--format=json"]);
    assert!(
        run.code == 2 && run.stderr.contains("provider.py") && run.stdout.contains("\"passed\": false"),
        "{}",
        run.stderr
    );
    assert!(run_check(PYTHON[0], &new, &["--allow-gaps"]).success().contains("NOT READ"));
    let config = Tree::new().with("c.toml", "allow-gaps = true");
    assert_eq!(run_check(PYTHON[0], &new, &[&config.flag("--config", "c.toml")]).code, 0);
}
