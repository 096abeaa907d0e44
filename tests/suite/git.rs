//! `git:REV:PATH`.

use std::process::Command;

use crate::support::*;

pub fn git(tree: &Tree, arguments: &str) -> String {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]);
    finish(command.args(arguments.split(' ')).current_dir(tree.path(""))).success()
}

fn diff_in(tree: &Tree, folder: &str, old: &str, new: &str) -> Run {
    finish(
        command().args(["diff", old, new, "--format=json", "--severity=note"]).current_dir(tree.path(folder)),
    )
}

#[test]
fn a_revision_is_read_without_touching_the_work_tree() {
    let tree = Tree::new().with_copy("sdk/python/", PYTHON[0]).with("old.whl", wheel(PYTHON[0], "0.0.37"));
    for step in ["init -q", "add .", "commit -qm first", "tag v0.0.37"] {
        git(&tree, step);
    }
    let tree = tree.with_copy("sdk/python/", PYTHON[1]);
    let status = git(&tree, "status --porcelain");
    let expected = diff(PYTHON[0], PYTHON[1]);
    assert_eq!(diff_in(&tree, "", "git:v0.0.37:sdk/python", "sdk/python").json(), expected);
    assert_eq!(diff_in(&tree, "sdk", "git:HEAD:./python", "python").json(), expected);
    assert_eq!(diff_in(&tree, "sdk/python", "git:HEAD:.", ".").json(), expected);
    assert_eq!(rows(&diff_in(&tree, "", "git:HEAD:old.whl", "sdk/python").json()), rows(&expected));
    assert_eq!(git(&tree, "status --porcelain"), status);

    diff_in(&tree, "", "git:v9:sdk/python", "sdk/python").refused(&["no revision v9", "fetch"]);
    diff_in(&tree, "", "git:--help:sdk/python", "sdk/python").refused(&["no revision --help"]);
    diff_in(&tree, "", "git:HEAD:sdk/go", "sdk/python").refused(&["HEAD has no sdk/go"]);
    diff_in(&tree, "", "git:HEAD", "sdk/python").refused(&["git:REV:PATH"]);
}
