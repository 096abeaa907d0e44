//! The script of the GitHub Action, with the variables that a runner would set.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::git::git;
use crate::server::{Reply, Server};
use crate::support::*;

/// A shallow clone of a pull request that breaks the API, and the commit of its base.
fn pull_request(folder: &str) -> (Tree, String) {
    let mut tree = Tree::new().with("runner/summary", "");
    git(&tree, "init -q origin");
    for version in PYTHON {
        tree = tree.with_copy(&format!("origin/{folder}/"), version);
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
    let (tree, base) = pull_request("my sdk");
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
    let absolute = tree.path("clone/my sdk").display().to_string();
    assert_eq!(action(&tree, &[("BASE_COMMIT", &base), ("INPUT_PATH", &absolute)]).code, 1);
    let tree = tree.with("clone/added/index.d.ts", "export const a: 1;");
    let added = action(&tree, &[("BASE_COMMIT", &base), ("INPUT_PATH", "added")]).success();
    assert!(added.contains("It is new"), "{added}");
    let tree = tree.with_copy("clone/added/", TYPESCRIPT[0]);
    action(&tree, &[("BASE_COMMIT", &base), ("INPUT_PATH", "added")]).success();
    action(&tree, &[("BASE_COMMIT", &base), ("INPUT_OLD", "$(touch run)")]).refused(&["$(touch run)"]);
}

#[test]
fn it_reviews_a_dependency_update() {
    let (tree, index) = (
        Tree::of(&[("runner/summary", ""), ("clone/a.py", "from kiln import cool")]),
        crate::update::index(),
    );
    let tree = tree.with("clone/requirements.txt", "kiln==1.0.0");
    ["init -q", "add .", "commit -qm before"]
        .iter()
        .for_each(|step| drop(git(&tree, &format!("-C clone {step}"))));
    let (tree, address) = (tree.with("clone/requirements.txt", "kiln==2.0.0"), index.url("/simple"));
    let home = tree.path("runner").display().to_string();
    let inputs = [("INPUT_MODE", "impact"), ("INPUT_PATH", ""), ("PIP_INDEX_URL", &address), ("HOME", &home)];
    let failed = action(&tree, &[&inputs[..], &[("BASE_COMMIT", "HEAD")]].concat());
    assert!(
        failed.code == 1 && failed.stdout.contains("::error file=a.py,line=1"),
        "{}{}",
        failed.stdout,
        failed.stderr
    );
    assert!(tree.read("runner/summary").contains("kiln 1.0.0 → 2.0.0"));
    assert_eq!(action(&tree, &inputs).code, 2);
}

#[test]
fn with_no_inputs_it_gates_the_repository_and_keeps_one_comment() {
    const COMMENTS: &str = "/repos/acme/sdk/issues/7/comments";
    let (tree, base) = pull_request("sdk/python");
    let (tree, github) = (tree.with("runner/event", r#"{"pull_request": {"number": 7}}"#), Server::start());
    let (event, api) = (tree.path("runner/event").display().to_string(), github.url(""));
    let run = |version| {
        let of_github =
            [("GITHUB_EVENT_PATH", &*event), ("GITHUB_API_URL", &api), ("GITHUB_REPOSITORY", "acme/sdk")];
        let own = [
            ("BASE_COMMIT", &*base),
            ("INPUT_PATH", ""),
            ("INPUT_TOKEN", "secret"),
            ("INPUT_NEW_VERSION", version),
        ];
        action(&tree, &[&of_github[..], &own].concat())
    };
    let list = |page: u8, comments: Value| {
        github.serve(&format!("{COMMENTS}?per_page=100&page={page}"), [Reply::ok(comments.to_string())])
    };
    list(1, json!([]));
    github.serve(COMMENTS, [Reply::new(201, "", b"{}")]);
    assert_eq!(run("").code, 1);
    assert_eq!(tree.read("runner/summary").matches("## API changes").count(), 1);
    assert!(github.requests().iter().all(|(_, token)| token.as_deref() == Some("Bearer secret")));
    let [(request, body)] = github.written().try_into().unwrap();
    let body = serde_json::from_str::<Value>(&body).unwrap()["body"].take();
    assert!(request == format!("POST {COMMENTS}") && body.as_str().unwrap().contains("compute.Server.zone"));

    // A person's copy of the comment is not the one to keep.
    list(1, vec![json!({"id": 1, "body": body, "user": {"type": "User", "login": "visitor"}}); 100].into());
    list(2, json!([{"id": 9, "body": body, "user": {"type": "Bot"}}]));
    github.serve("/repos/acme/sdk/issues/comments/9", [Reply::ok("{}"), Reply::new(403, "", b"{}")]);
    run("1.0.0").success();
    let [(request, body)] = github.written().try_into().unwrap();
    assert!(request == "PATCH /repos/acme/sdk/issues/comments/9" && body.contains("Passed"));

    let refused = run("1.0.0");
    assert!(refused.code == 0 && refused.stderr.contains("pull-requests: write"), "{}", refused.stderr);
}
