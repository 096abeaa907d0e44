//! What a user sees: the table, the JSON, the filters, and where they go.

use serde_json::json;

use crate::support::*;

fn table(flags: &[&str]) -> String {
    run_diff(PYTHON[0], PYTHON[1], flags).success()
}

#[test]
fn the_table_of_each_language() {
    insta::assert_snapshot!("python_table", table(&[]));
    insta::assert_snapshot!("typescript_table", run_diff(TYPESCRIPT[0], TYPESCRIPT[1], &[]).success());
}

#[test]
fn a_finding_has_its_place_and_the_path_that_reaches_it() {
    let report = diff(PYTHON[0], PYTHON[1]);
    let finding =
        findings(&report).iter().find(|f| name_of(f) == "compute.ServerDiskArgs.legacy_bus").unwrap();
    assert_eq!(
        *finding,
        json!({
            "change": "removed", "rule": "input-removed", "severity": "breaking", "kind": "type",
            "symbol": "compute.ServerDiskArgs", "member": "legacy_bus", "side": "input",
            "old": "boolean", "new": null, "renamed_to": null, "evidence": null,
            "paths": ["compute.Server.disks[].legacy_bus"], "more_paths": 0,
            "location": {"version": "old", "file": "pulumi_acme/compute/_inputs.py", "line": 22},
            "message": "The input compute.ServerDiskArgs.legacy_bus was removed.",
            "fingerprint": "3e0bb61a58eba733", "accepted": null,
        })
    );
    let file = std::fs::read_to_string(format!("{}/pulumi_acme/compute/_inputs.py", PYTHON[0])).unwrap();
    assert!(file.lines().nth(21).unwrap().trim().starts_with("legacy_bus:"));
    assert_eq!(
        report["new"],
        json!({"name": "pulumi_acme", "version": "0.0.38", "language": "python", "roots": ["pulumi_acme/"]})
    );
    assert_eq!(report["summary"]["required_bump"], "major");
}

#[test]
fn long_names_and_control_characters_stay_inside_80_columns() {
    let long = format!("{}\u{1b}[2J", "veryLong".repeat(30));
    let new = Tree::copy_of(TYPESCRIPT[0]).edited("types/input.d.ts", "legacyBus?", &format!("\"{long}\"?"));
    let text = run_diff(TYPESCRIPT[0], &new, &[]).success();
    assert!(text.contains("veryLong") && !text.contains('\u{1b}'), "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
}

#[test]
fn a_release_of_docs_alone_is_one_line() {
    let new = Tree::copy_of(PYTHON[0]).edited_everywhere("The disks to attach.", "Disks.");
    assert_eq!(
        run_diff(PYTHON[0], &new, &[]).success(),
        "pulumi_acme 0.0.37 → 0.0.37 (Python): No API changes, only docs. Read from pulumi_acme/.\n"
    );
    assert!(run_diff(PYTHON[0], &new, &["--severity", "note"]).success().contains("compute.Server"));
    assert_eq!(diff(PYTHON[0], &new)["summary"]["required_bump"], "patch");
}

#[test]
fn filters_hide_findings_but_not_the_verdict() {
    let filtered =
        |flags: &[&str]| run_diff(PYTHON[0], PYTHON[1], &[flags, &["--format=json"]].concat()).json();
    assert!(
        findings(&filtered(&["--severity=risky"]))
            .iter()
            .all(|f| f["severity"] == "breaking" || f["severity"] == "risky")
    );
    assert_eq!(
        rows(&filtered(&["--symbol=compute.Server.disks[].legacy*", "--symbol=*.port"])),
        [
            "default-changed compute.ServerArgs.port",
            "input-removed compute.ServerDiskArgs.legacy_bus",
            "output-removed compute.outputs.ServerDisk.legacy_bus"
        ]
    );
    assert_eq!(filtered(&["--symbol=compute.Serv"])["findings"], json!([]));
    assert_eq!(filtered(&["--symbol=nothing"])["summary"], filtered(&[])["summary"]);
    let text = table(&["--symbol=nothing"]);
    assert!(text.contains("No change matches") && text.contains("3 breaking"), "{text}");
}

#[test]
fn colour_is_for_terminals_and_no_color_wins() {
    let coloured = |variables: &[&str], flags: &[&str]| {
        let mut command = command();
        command.arg("diff").args(PYTHON).args(flags).envs(variables.iter().map(|name| (name, "1")));
        finish(&mut command).success().contains('\u{1b}')
    };
    assert!(!coloured(&[], &[]));
    assert!(coloured(&["CLICOLOR_FORCE"], &[]));
    assert!(!coloured(&["CLICOLOR_FORCE", "NO_COLOR"], &[]));
    assert!(coloured(&[], &["--color=always"]));
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let on = |threads| {
        finish(command().arg("diff").args(PYTHON).arg("--format=json").env("RAYON_NUM_THREADS", threads))
            .success()
    };
    assert_eq!(on("1"), on("7"));
}

#[test]
fn output_goes_to_a_file_but_never_over_an_input() {
    let tree = Tree::new().with("old.whl", wheel(PYTHON[0], "0.0.37"));
    let to = |file: &str| {
        run_diff(tree.path("old.whl"), PYTHON[1], &["--output", tree.path(file).to_str().unwrap()])
    };
    assert_eq!(to("report.txt").success(), "");
    assert!(tree.read("report.txt").contains("BREAKING"));
    to("old.whl").refused(&["old.whl", "one of the inputs"]);
    to("missing/report.txt").refused(&["report.txt", "cannot be written"]);
}

#[test]
fn output_spares_the_code_in_a_directory_and_an_earlier_report() {
    let tree = Tree::copy_of(PYTHON[1]).with("report.txt", "earlier");
    run_diff(PYTHON[0], &tree, &[&tree.flag("--output", "pulumi_acme/provider.py")])
        .refused(&["one of the inputs"]);
    run_diff("missing", &tree, &[&tree.flag("--output", "report.txt")]).refused(&["missing"]);
    assert_eq!(tree.read("report.txt"), "earlier");
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_an_error() {
    let to = |out: std::process::Stdio| {
        finish(
            command()
                .args(["check", PYTHON[0], PYTHON[1], "--old-version=1.0.0", "--new-version=1.1.0"])
                .stdout(out),
        )
    };
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let closed = to(writer.into());
    assert_eq!((closed.code, closed.stderr.as_str()), (1, ""), "the gate still fails");
    to(std::fs::File::create("/dev/full").unwrap().into()).refused(&["standard output", "No space left"]);
    run_diff(PYTHON[0], PYTHON[1], &["--output=/dev/full"]).refused(&["/dev/full", "No space left"]);

    // The shell's limit on a file's size stands for a disk that fills up halfway.
    let tree = Tree::new().with("report.json", "earlier");
    let mut shell = std::process::Command::new("sh");
    shell.args([
        "-c",
        "trap '' XFSZ; ulimit -f 1; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_sdkdrift"),
        "diff",
        PYTHON[0],
        PYTHON[1],
    ]);
    finish(shell.args(["--format=json", &tree.flag("--output", "report.json")]))
        .refused(&["report.json", "cannot be written"]);
    assert_eq!(files_in(&tree), [("report.json".to_owned(), b"earlier".to_vec())]);
}

#[test]
fn explain_lists_rules_and_corrects_a_misspelt_one() {
    let list = run(&["explain"]).success();
    assert!(list.contains("input-now-required") && list.lines().all(|line| line.chars().count() <= 80));
    assert!(run(&["explain", "token-changed"]).success().contains("What to do: Add the old token"));
    run(&["explain", "token-change"]).refused(&["did you mean token-changed?"]);
}

#[test]
fn wrong_usage_is_exit_2() {
    assert_eq!(run(&["diff", PYTHON[0]]).code, 2);
    assert_eq!(run(&[]).code, 2);
    assert_eq!(run(&["--help"]).code, 0);
}

#[test]
fn each_command_has_an_example_a_man_page_and_completions() {
    let pages = Tree::new();
    run(&["man", pages.path("man1").to_str().unwrap()]).success();
    let (help, completions) = (run(&["--help"]).success(), run(&["completions", "bash"]).success());
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.split(' ').nth(2))
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.contains(&"impact") && completions.contains("--max-depth"));
    for name in commands {
        let example = format!("  sdkdrift {name} ");
        assert!(run(&[name, "--help"]).success().contains(&example), "{name}");
        assert!(pages.read(&format!("man1/sdkdrift-{name}.1")).contains(&example), "{name}");
        assert!(completions.contains(&format!("sdkdrift,{name})")), "{name}");
    }
}
