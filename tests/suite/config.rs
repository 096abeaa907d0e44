//! `sdkdrift.toml`.

use std::ffi::OsStr;

use serde_json::Value;

use crate::support::*;

fn check_with(
    config: impl AsRef<[u8]>,
    old: impl AsRef<OsStr>,
    new: impl AsRef<OsStr>,
    flags: &[&str],
) -> Run {
    let tree = Tree::new().with("sdkdrift.toml", config);
    run_check(old, new, &[&[tree.flag("--config", "sdkdrift.toml").as_str()], flags].concat())
}

fn check_pair(config: &str, rule: &str, new_version: &str) -> Run {
    let [old, new] = pair(rule);
    check_with(config, old, new, &["--old-version=1.0.0", "--new-version", new_version])
}

fn accept(rule: &str, symbol: &str, rest: &str) -> String {
    format!("[[accept]]\nrule = \"{rule}\"\nsymbol = \"{symbol}\"\nreason = \"It never worked.\"\n{rest}")
}

#[test]
fn the_lines_that_a_failure_prints_make_it_pass() {
    let providers = [PYTHON, TYPESCRIPT].map(|[old, new]| (old.into(), new.into()));
    for (old, new) in crate::rules::pairs().into_iter().map(|(_, _, old, new)| (old, new)).chain(providers) {
        let first = check_with("fail-on = \"any\"", &old, &new, &[]);
        let Some(start) = first.stdout.find("[[accept]]") else {
            assert!(first.success().contains("No API changes"));
            continue;
        };
        let second = check_with(format!("fail-on = \"any\"\n{}", &first.stdout[start..]), &old, &new, &[]);
        assert!(!second.stderr.contains("[[accept]]"), "{}", second.stderr);
        assert!(second.success().contains("ACCEPTED"), "{}", old.display());
    }
}

#[test]
fn an_accepted_change_stays_visible_with_its_reason() {
    let [old, new] = pair("input-removed");
    let config = accept("input-removed", "Widget*.zone", "");
    assert!(check_with(&config, &old, &new, &[]).prose().contains("breaking, accepted: It never worked."));
    let report = check_with(&config, &old, &new, &["--format=json"]).json();
    let first = &findings(&report)[0];
    assert_eq!((&first["severity"], &first["accepted"]), (&"breaking".into(), &"It never worked.".into()));
    let summary = &report["summary"];
    assert_eq!(
        [&summary["breaking"], &summary["accepted"], &summary["required_bump"]],
        [&Value::from(0), &1.into(), &"minor".into()]
    );
}

#[test]
fn an_entry_that_matches_nothing_or_has_ended_warns() {
    for (rule, symbol) in [("output-removed", "Widget.zone"), ("input-removed", "Widget.zo")] {
        let run = check_pair(&format!("\n{}", accept(rule, symbol, "")), "input-removed", "1.1.0");
        assert!(
            run.code == 1 && run.stderr.contains("sdkdrift.toml:2: this [[accept]] entry matches no change"),
            "{}",
            run.stderr
        );
    }
    let config = accept("input-removed", "Widget", "until = \"1.1.0\"");
    assert_eq!(
        ["1.1.0rc1", "1.1.0", "0.0.0", "1.1.1"].map(|new| check_pair(&config, "input-removed", new).code),
        [0, 0, 0, 1]
    );
    assert!(check_pair(&config, "input-removed", "1.1.1").stderr.contains("ended with 1.1.0"));
}

#[test]
fn accepting_a_shared_type_for_one_resource_does_not_accept_it_for_another() {
    let with = |members: &str| {
        let resource = |name| {
            format!(
                "export declare class {name} extends pulumi.CustomResource {{ tag: pulumi.Output<Tag> }}\n"
            )
        };
        Tree::new().with(
            "index.d.ts",
            format!("{}{}export interface Tag {{ key: string; {members} }}", resource("A"), resource("B")),
        )
    };
    let code =
        |symbol| check_with(accept("output-removed", symbol, ""), with("value: string"), with(""), &[]).code;
    assert_eq!(["A", "*.tag.value", "Tag.value"].map(code), [1, 0, 0]);
}

#[test]
fn a_rule_may_have_another_severity() {
    assert_eq!(check_pair("[severity]\ndefault-changed = \"breaking\"", "default-changed", "1.1.0").code, 1);
    assert_eq!(check_pair("[severity]\ninput-removed = \"risky\"", "input-removed", "1.1.0").code, 0);
}

#[test]
fn modules_may_be_ignored_and_zero_may_break() {
    for [old, new] in [PYTHON, TYPESCRIPT] {
        assert!(
            check_with("ignore-modules = [\"compute\"]", old, new, &[])
                .success()
                .contains("outside the ignored modules")
        );
        assert_eq!(check_with("ignore-modules = [\"comp\"]", old, new, &[]).code, 1);
        assert_eq!(check_with("zero-may-break = true", old, new, &[]).code, 0);
    }
    assert_eq!(check_with("zero-may-break = true", PYTHON[0], PYTHON[1], &["--new-version=0.0.37"]).code, 1);
    assert_eq!(check_pair("zero-may-break = true", "input-removed", "1.1.0").code, 1);
}

#[test]
fn a_removal_may_need_a_deprecation_even_in_a_major_release() {
    let config = "require-deprecation = true";
    for rule in ["output-removed", "symbol-removed", "input-renamed"] {
        let run = check_pair(config, rule, "2.0.0");
        assert!(run.code == 1 && run.prose().contains("never deprecated"), "{rule}: {}", run.stdout);
    }
    assert_eq!(check_pair(config, "input-retyped", "2.0.0").code, 0);
    // The provider deprecates `image` on its input and output, but not on its state.
    let removed = Tree::copy_of(PYTHON[1])
        .edited("pulumi_acme/compute/server.py", "image", "picture")
        .edited_everywhere("The picture to", "A");
    assert_eq!(check_with(config, PYTHON[1], removed, &["--new-version=1.0.0"]).code, 0);
}

#[test]
fn a_mistake_is_an_error_with_its_line_and_the_nearest_name() {
    let cases = [
        ("\nzero-may-brake = true".to_owned(), ":2", "did you mean zero-may-break?"),
        ("allow_gaps = true".to_owned(), ":1", "did you mean allow-gaps?"),
        ("fail-on = \"risk\"".to_owned(), ":1", "did you mean risky?"),
        ("[severity]\n\ninput-remove = \"note\"".to_owned(), ":3", "did you mean input-removed?"),
        ("[severity]\ninput-removed = \"braking\"".to_owned(), ":2", "did you mean breaking?"),
        (accept("output-remved", "A", ""), ":2", "did you mean output-removed?"),
        (accept("output-removed", "A", "untill = \"1\""), ":5", "did you mean until?"),
        (accept("output-removed", "A", "until = \"soon\""), ":5", "not a version"),
        ("[[accept]]\nrule = \"deprecated\"\nsymbol = \"A\"".to_owned(), ":1", "has no reason"),
        (accept("deprecated", "A", "").replace("It never worked.", " "), ":4", "reason is empty"),
        ("\n\nallow-gaps = ".to_owned(), ":3", "TOML"),
    ];
    for (config, line, help) in cases {
        check_with(config, PYTHON[0], PYTHON[1], &[]).refused(&[&format!("sdkdrift.toml{line}:"), help]);
    }
    run_check(PYTHON[0], PYTHON[1], &["--config=absent.toml"]).refused(&["absent.toml"]);
}

#[test]
fn the_file_is_found_upward_as_windows_saves_it() {
    let [old, new] = pair("input-removed");
    let text = format!("\u{feff}{}", accept("input-removed", "Widget", "").replace('\n', "\r\n"));
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let tree = Tree::new().with("sdkdrift.toml", bytes).with("sdk/python/x", "");
        let code = |flags: &[&str]| {
            finish(command().args(["check", &old, &new]).args(flags).current_dir(tree.path("sdk/python")))
                .code
        };
        assert_eq!((code(&[]), code(&["--no-config"])), (0, 1));
    }
}

#[test]
fn a_change_to_what_is_unstable_is_at_most_risky() {
    let run =
        check_pair("unstable = ['*']\n[severity]\ninput-removed = 'breaking'", "input-removed", "1.1.0");
    assert!(run.code == 0 && run.prose().contains("it was not stable"), "{}", run.stdout);
    assert_eq!(check_pair("unstable = ['elsewhere']", "input-removed", "1.1.0").code, 1);
}

#[test]
fn an_ignored_module_hides_no_break_of_a_path_outside_it() {
    let code = |stable: &str, beta: &str| {
        let tree = |field: &str| {
            Tree::of(&[
                ("pyproject.toml", "[project]\nname = 'kiln'\nversion = '1.0.0'"),
                ("kiln/__init__.py", ""),
                ("kiln/stable.py", &stable.replace("FIELD", field)),
                ("kiln/beta.py", &beta.replace("FIELD", field)),
            ])
        };
        check_with("ignore-modules = ['beta']", tree("heat: int = 0"), tree("pass"), &[]).code
    };
    let oven = "class Oven:\n    FIELD\n";
    assert_eq!(code("class Kiln: ...", oven), 0);
    assert_eq!(code(oven, "from .stable import Oven as Oven"), 1);
    assert_eq!(code("from . import beta\ndef light() -> beta.Oven: ...", oven), 1);
    assert_eq!(code("from .beta import Oven\nclass Client:\n    beta: Oven", oven), 0);
}
