//! The script of the GitHub Action, with the variables that a runner would set.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::git::git;
use crate::support::*;

/// A shallow clone of a pull request that breaks the API, and the commit of its base.
fn pull_request() -> (Tree, String) {
    let mut tree = Tree::new().with("runner/summary", "");
    git(&tree, "init -q origin");
    for version in PYTHON {
        tree = tree.with_copy("origin/my sdk/", version);
        git(&tree, "-C origin add .");
        git(&tree, "-C origin commit -qm change");
    }
    git(&tree, &format!("clone -q --depth=1 file://{} clone", tree.path("origin").display()));
    let base = git(&tree, "-C origin rev-parse HEAD~").trim().to_owned();
    (tree, base)
}

/// `gh` is a stand-in that gives this build as the release's binary.
fn action(tree: &Tree, variables: &[(&str, &str)]) -> Run {
    let gh = format!(
        "#!/bin/bash\n[[ $* == 'release download v1 --repo acme/sdkdrift '*sdkdrift-Linux-X64.tar.gz* ]] || exit 1\n\
         ln -sf {} \"$RUNNER_TEMP/sdkdrift.link\"\ntar -czf \"${{@: -1}}\" -C \"$RUNNER_TEMP\" --transform 's/.link$//' sdkdrift.link",
        env!("CARGO_BIN_EXE_sdkdrift")
    );
    std::fs::write(tree.path("runner/gh"), gh).unwrap();
    std::fs::set_permissions(tree.path("runner/gh"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/action/run"));
    script
        .env_clear()
        .env("PATH", format!("{}:/usr/bin:/bin", tree.path("runner").display()))
        .envs(
            [
                ("RUNNER_TEMP", "runner"),
                ("GITHUB_OUTPUT", "runner/output"),
                ("GITHUB_STEP_SUMMARY", "runner/summary"),
            ]
            .map(|(name, path)| (name, tree.path(path))),
        )
        .envs([
            ("RUNNER_OS", "Linux"),
            ("RUNNER_ARCH", "X64"),
            ("ACTION_REF", "v1"),
            ("ACTION_REPOSITORY", "acme/sdkdrift"),
            ("INPUT_PATH", "my sdk"),
        ]);
    finish(script.envs(variables.iter().copied()).current_dir(tree.path("clone")))
}

#[test]
fn it_gates_a_pull_request_against_its_base() {
    let (tree, base) = pull_request();
    let failed = action(&tree, &[("BASE_COMMIT", &base), ("INPUT_NEW_VERSION", "")]);
    assert!(
        failed.code == 1 && failed.stdout.contains("::error file=my sdk/pulumi_acme/compute/server.py"),
        "{}{}",
        failed.stdout,
        failed.stderr
    );
    assert!(tree.read("runner/summary").contains("compute.Server.zone"));
    let reports = files_in(tree.read("runner/output").trim().strip_prefix("reports=").unwrap());
    assert_eq!(
        reports.iter().map(|(name, _)| name).collect::<Vec<_>>(),
        ["api.json", "api.sarif", "comment.md"]
    );

    action(&tree, &[("BASE_COMMIT", &base), ("INPUT_NEW_VERSION", "1.0.0")]).success();
    action(&tree, &[("BASE_COMMIT", &base), ("INPUT_OLD", "$(touch run)")]).refused(&["$(touch run)"]);
}
