//! `check`, `changelog` and `audit` with no source.

use serde_json::Value;

use crate::git::git;
use crate::support::*;

const BOTH: &str = "def fire() -> None: ...\ndef cool() -> None: ...\n";
const ONE: &str = "def fire() -> None: ...\n";
const CORE: &str = "packages/core/src/core/__init__.py";
const GLAZE: &str = "packages/glaze/src/glaze/__init__.py";
const SCHEMA_FILE: &str = "provider/cmd/pulumi-resource-acme/schema.json";

fn manifest(name: &str, version: &str) -> String {
    format!("[project]\nname = \"{name}\"\nversion = \"{version}\"\n")
}

fn committed(tree: Tree, tags: &[&str]) -> Tree {
    ["init -q", "add .", "commit -qm change --allow-empty"].iter().for_each(|step| drop(git(&tree, step)));
    tags.iter().for_each(|tag| drop(git(&tree, &format!("tag -a -m release {tag}"))));
    tree
}

fn workspace() -> Tree {
    let private = manifest("tools", "1.0.0") + "classifiers = ['Private :: Do Not Upload']\n";
    Tree::of(&[
        ("pyproject.toml", "[tool.uv.workspace]\nmembers = ['packages/*']\nexclude = ['packages/old']\n"),
        ("packages/core/pyproject.toml", &manifest("core", "1.0.0")),
        ("packages/glaze/pyproject.toml", &manifest("glaze", "2.3.0")),
        ("packages/old/pyproject.toml", &manifest("old", "1.0.0")),
        ("packages/tools/pyproject.toml", &private),
        (CORE, BOTH),
        (GLAZE, BOTH),
    ])
}

fn released() -> Tree {
    committed(workspace(), &["core-v1.0.0", "glaze@2.3.0"])
}

fn package(version: &str, code: &str) -> Tree {
    Tree::of(&[("pyproject.toml", &manifest("kiln", version)), ("kiln/__init__.py", code)])
}

/// One version of the provider, with this placeholder in its manifests.
fn provider(tree: Tree, version: usize, major: u8) -> Tree {
    let placeholder = format!("{major}.0.0-alpha.0+dev");
    let filled =
        |source: &str| Tree::copy_of(source).edited_everywhere(["0.0.37", "0.0.38"][version], &placeholder);
    tree.with_copy("sdk/python/", filled(PYTHON[version]))
        .with_copy("sdk/nodejs/", filled(TYPESCRIPT[version]))
        .with(
            SCHEMA_FILE,
            std::fs::read_to_string(SCHEMA[version]).unwrap().replace("0.0.37", "").replace("0.0.38", ""),
        )
}

fn run_in(tree: &Tree, folder: &str, arguments: &[&str]) -> Run {
    finish(command().args(arguments).current_dir(tree.path(folder)))
}

fn check(tree: &Tree, flags: &[&str]) -> Run {
    run_in(tree, "", &[&["check"], flags].concat())
}

/// `path status base old → new passed` for each package. The exit code must follow from the one gate.
#[track_caller]
fn packages(tree: &Tree, folder: &str, flags: &[&str]) -> Vec<String> {
    let run = run_in(tree, folder, &[&["check", "--format=json"], flags].concat());
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    crate::docs::assert_matches("docs/report.schema.json", &report);
    assert_eq!(run.code == 0, report["gate"]["passed"] == true);
    let row = |it: &Value| {
        let parts = [&it["path"], &it["status"], &it["base"], &it["old"]["version"], &it["new"]["version"]];
        let [path, status, base, old, new] = parts.map(|part| part.as_str().unwrap_or("-"));
        format!("{path} {status} {base} {old} → {new} {}", it["gate"]["passed"])
    };
    report["packages"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn each_member_is_held_to_its_own_tag_from_any_folder() {
    let tree = released().with(CORE, ONE).edited("packages/core/pyproject.toml", "1.0.0", "1.1.0");
    let expected = [
        "packages/core compared core-v1.0.0 1.0.0 → 1.1.0 false",
        "packages/glaze unchanged glaze@2.3.0 2.3.0 → 2.3.0 true",
    ];
    assert_eq!(packages(&tree, "", &[]), expected);
    assert_eq!(packages(&tree, "packages/glaze/src", &[]), expected);
    assert_eq!(packages(&tree, "", &["--package=glaze"]), expected[1..]);
    check(&tree, &["--package=clay"]).refused(&["no package clay", "core, glaze"]);
    insta::assert_snapshot!(check(&tree, &[]).stdout);
    assert!(
        run_in(&tree, "packages", &["check", "-f=github"]).stdout.contains(&format!("It was at {CORE}:2"))
    );
}

#[test]
fn npm_workspaces_are_found_in_each_form_and_build_output_is_not_read() {
    let lists = [
        ("pnpm-workspace.yaml", "# Members\npackages:\n  - 'libs/**'\n  - '!**/demo'\n"),
        ("package.json", r#"{"name": "top", "private": true, "workspaces": ["./libs/*", "!libs/demo"]}"#),
        ("package.json", r#"{"workspaces": {"packages": ["libs/till/"]}}"#),
    ];
    for list in lists {
        let tree = Tree::of(&[
            list,
            (".gitignore", "dist\n"),
            ("libs/demo/package.json", r#"{"name": "demo"}"#),
            (
                "libs/till/package.json",
                r#"{"name": "@shop/till", "version": "1.0.0", "types": "dist/index.d.ts"}"#,
            ),
            ("libs/till/src/index.ts", "export function add(): void {}\nexport function empty(): void {}"),
        ]);
        let tree = committed(tree, &["@shop/till@1.0.0"])
            .with("libs/till/dist/index.d.ts", "export function add(): void;\nexport function empty(): void;")
            .with("libs/till/src/index.ts", "export function add(): void {}");
        assert_eq!(packages(&tree, "", &[]), ["libs/till compared @shop/till@1.0.0 1.0.0 → 1.0.0 false"]);
    }
}

#[test]
fn tags_give_the_versions_where_manifests_do_not() {
    for stated in ["0.0.0", "0.1.0"] {
        let tree = committed(package(stated, BOTH), &["v1.4.0"]);
        let tree = committed(tree.with("kiln/__init__.py", ONE), &[]);
        assert!(packages(&tree, "", &[])[0].ends_with("false"));
        git(&tree, "tag v2.0.0");
        assert_eq!(packages(&tree, "", &[]), [". compared v1.4.0 1.4.0 → 2.0.0 true"]);
        // The release build writes the version, and a note is no edit of the package.
        let tree = tree.edited("pyproject.toml", stated, "2.0.0").with("NOTES.md", "");
        assert!(packages(&tree, "", &[])[0].starts_with(". compared v1.4.0"));
    }
}

#[test]
fn a_maintenance_branch_is_held_to_its_own_line() {
    let tree = committed(package("1.4.0", BOTH), &["v1.4.0"]);
    let tree = committed(tree.edited("pyproject.toml", "1.4.0", "2.0.0"), &["v2.0.0"]);
    git(&tree, "checkout -q v1.4.0");
    let tree = committed(tree.edited("pyproject.toml", "1.4.0", "1.4.1"), &[]);
    assert_eq!(packages(&tree, "", &[]), [". compared v1.4.0 1.4.0 → 1.4.1 true"]);
}

#[test]
fn a_missing_tag_is_a_first_release_only_where_nothing_else_explains_it() {
    let tree = committed(package("1.0.0", BOTH), &[]);
    assert_eq!(packages(&tree, "", &[]), [". new - - → 1.0.0 true"]);
    assert!(check(&tree, &[]).stderr.contains("kiln has no earlier release tag"));

    git(&tree, "tag stable_0.9.0");
    let tree = committed(tree.with("kiln/__init__.py", ONE), &[]);
    check(&tree, &[]).refused(&["stable_0.9.0", "tag = "]);
    let tree = tree.with("sdkdrift.toml", "tag = 'stable_{version}'");
    assert_eq!(packages(&tree, "", &[]), [". compared stable_0.9.0 0.9.0 → - false"]);

    git(&tree, &format!("clone -q --depth=1 --no-tags file://{} shallow", tree.path("").display()));
    run_in(&tree, "shallow", &["check"]).refused(&["shallow", "git fetch --unshallow --tags"]);
    run_in(&Tree::new(), "", &["check"]).refused(&["git repository"]);
}

#[test]
fn a_package_may_be_new_moved_gone_or_unreadable() {
    let tree = released()
        .with("packages/clay/pyproject.toml", manifest("clay", "0.1.0"))
        .with("packages/clay/clay.py", ONE);
    assert_eq!(packages(&tree, "", &["--base=HEAD"])[0], "packages/clay new HEAD - → 0.1.0 true");
    assert!(check(&tree, &["git:HEAD:packages/clay", "packages/clay"]).success().contains("Passed"));
    check(&tree, &["git:HEAD:packages/caly", "packages/clay"]).refused(&["HEAD has no packages/caly"]);

    git(&tree, "mv packages/core packages/heart");
    git(&tree, "rm -rq packages/glaze");
    let tree = tree.with("packages/heart/src/core/__init__.py", ONE).with("packages/clay/clay.py", "def (");
    let expected =
        ["packages/clay unread HEAD 0.1.0 → 0.1.0 false", "packages/heart compared HEAD 1.0.0 → 1.0.0 false"];
    assert_eq!(packages(&tree, "", &["--base=HEAD"]), expected);
    let run = check(&tree, &["--base=HEAD"]);
    assert!(run.code == 2 && run.prose().contains("gone or private: packages/glaze"), "{}", run.stdout);
    assert_eq!(check(&tree, &["git:HEAD:packages/heart", "packages/heart"]).code, 1);
}

#[test]
fn the_config_lists_the_packages() {
    let tree = committed(released().with(GLAZE, ONE), &[])
        .with("sdkdrift.toml", "[[package]]\npath = './packages/core/'\n");
    assert_eq!(packages(&tree, "packages", &[]), ["packages/core unchanged core-v1.0.0 1.0.0 → 1.0.0 true"]);
    check(&tree.edited("sdkdrift.toml", "core", "croe"), &[]).refused(&["line 1", "packages/croe"]);
}

#[test]
fn the_package_at_the_top_does_not_take_the_code_of_its_members() {
    let top = workspace().read("pyproject.toml") + &manifest("kiln", "1.0.0");
    let tree = committed(workspace().with("pyproject.toml", top), &["v1.0.0"]).with(CORE, ONE);
    assert!(packages(&tree, "", &[]).iter().all(|row| row.starts_with("packages/")));
    assert!(check(&tree, &[]).stderr.contains("no API was found in ."));
}

#[test]
fn the_top_of_a_workspace_is_never_passed_unread() {
    let (old, new) = (workspace(), released().with(CORE, ONE));
    assert_eq!(run_check(&old, &new, &[]).code, 1);
    assert_eq!(check(&new, &["git:HEAD:.", "."]).code, 1);
    check(&new, &["."]).refused(&["top of a workspace"]);
}

#[test]
fn a_provider_has_one_entry_for_one_cause_and_accepts_it_once() {
    let config = "\u{feff}# Ask first.\r\nfail-on = 'breaking' # The usual.\r\n\r\n# The end.\r\n";
    let tree =
        provider(committed(provider(Tree::new(), 0, 4).with("sdkdrift.toml", config), &["v4.2.0"]), 1, 4);
    let report: Value = serde_json::from_str(&check(&tree, &["--format=json"]).stdout).unwrap();
    let causes = &diff(SCHEMA[0], SCHEMA[1])["summary"]["causes"]["breaking"];
    assert_eq!(&report["summary"]["causes"]["breaking"], causes);
    insta::assert_snapshot!(check(&tree, &["--severity=risky"]).stdout);

    check(&tree, &["--accept", "It \"never\" worked."]).success();
    let written = tree.read("sdkdrift.toml");
    assert!(written.starts_with(config) && !written.replace("\r\n", "").contains('\n'), "{written}");
    assert_eq!(written.matches("[[accept]]").count(), causes.as_u64().unwrap() as usize);
    assert_eq!(check(&tree, &[]).stderr, "");
    for path in [SCHEMA_FILE, "sdk/python", "sdk/nodejs"] {
        check(&tree, &[&format!("git:HEAD:{path}"), path]).success();
    }
    insta::assert_snapshot!(run_in(&tree, "", &["changelog", "--new-version=4.3.0"]).success());
}

#[test]
fn what_one_language_accepts_holds_in_the_others() {
    for accepting in [SCHEMA, PYTHON, TYPESCRIPT] {
        let tree = Tree::new().with("sdkdrift.toml", "");
        let config = tree.flag("--config", "sdkdrift.toml");
        run_check(accepting[0], accepting[1], &[&config, "--accept=Why."]).success();
        [SCHEMA, PYTHON, TYPESCRIPT]
            .iter()
            .for_each(|[old, new]| drop(run_check(old, new, &[&config]).success()));
    }
}

#[test]
fn a_placeholder_starts_a_major_release_that_lasts_until_its_tag() {
    let tree = provider(committed(provider(Tree::new(), 0, 4), &["v4.2.0", "sdk/v4.2.0"]), 1, 5);
    assert!(
        check(&tree, &["--base=HEAD"]).prose().contains("Passed: 5.0.0-alpha.0+dev starts a major release")
    );
    let tree = provider(committed(provider(tree, 0, 5), &[]), 1, 5);
    assert_eq!([check(&tree, &["--base=HEAD"]).code, check(&tree, &[]).code], [0, 0]);
    git(&tree, "tag v5.0.0");
    assert_eq!([check(&tree, &["--base=HEAD"]).code, check(&tree, &[]).code], [1, 1]);
    let left_behind = provider(committed(provider(Tree::new(), 0, 4), &["v5.0.0"]), 1, 5);
    assert_eq!(check(&left_behind, &[]).code, 1);
}

#[test]
fn an_entry_is_for_its_package_and_is_kept_while_the_release_needs_it() {
    let tree = released().with(CORE, ONE);
    check(&tree, &["--accept=Unused."]).success();
    let tree = committed(tree, &[]);
    assert_eq!([check(&tree, &["--base=HEAD"]).stderr, check(&tree, &[]).stderr], ["", ""]);
    let tree = tree.with(GLAZE, ONE);
    assert_eq!(check(&tree, &[]).code, 1);
    let tree = tree.with(GLAZE, BOTH).with(CORE, BOTH);
    assert!(
        check(&tree, &[]).stderr.contains("sdkdrift.toml:1: this [[accept]] entry matches no change since")
    );
}

#[test]
fn notes_have_a_section_for_each_version() {
    let tree = released().with(CORE, ONE).with(GLAZE, ONE);
    let headings = |tree: &Tree| -> Vec<_> {
        let notes = run_in(tree, "", &["changelog"]).success();
        notes
            .lines()
            .filter(|line| line.starts_with('#') && !line.contains("Breaking"))
            .map(str::to_owned)
            .collect()
    };
    assert_eq!(headings(&tree), ["## [Unreleased]", "### `core`", "### `glaze`"]);
    let tree = tree.edited("packages/core/pyproject.toml", "1.0.0", "2.0.0");
    assert_eq!(headings(&tree), ["## `core` [2.0.0]", "## `glaze` [Unreleased]"]);
    run_in(&tree, "", &["changelog", "--prepend=NEWS.md"]).refused(&["--package"]);
}

#[test]
fn every_package_is_audited_in_every_format() {
    let tree = committed(provider(Tree::new(), 0, 4), &[]);
    assert!(run_in(&tree, "sdk", &["audit"]).success().contains("Passed: they agree."));
    let tree = workspace().with(GLAZE, "from .gone import dip\n");
    for format in ["table", "json", "markdown", "github", "sarif", "junit", "html"] {
        let run = run_in(&tree, "", &["audit", "--format", format]);
        assert!(
            run.code == 1 && run.stdout.contains("import-dangling"),
            "{format}: {}{}",
            run.stdout,
            run.stderr
        );
    }
    let report = serde_json::from_str(&run_in(&tree, "", &["audit", ".", "--format=json"]).stdout).unwrap();
    crate::docs::assert_matches("docs/audit.schema.json", &report);
}

#[test]
fn a_repository_is_written_in_every_format() {
    let tree = released().with(CORE, ONE).with(GLAZE, ONE);
    for format in ["markdown", "github", "sarif", "junit", "html"] {
        let run = check(&tree, &["--format", format]);
        assert!(
            run.code == 1 && ["in core", "in glaze"].iter().all(|it| run.stdout.contains(it)),
            "{}",
            run.stdout
        );
    }
}

fn npm(tree: Tree, folder: &str, name: &str, version: &str, functions: &[&str]) -> Tree {
    let code: String =
        functions.iter().map(|name| format!("export declare function {name}(): void;\n")).collect();
    tree.with(&format!("{folder}/package.json"), format!(r#"{{"name": "{name}", "version": "{version}"}}"#))
        .with(&format!("{folder}/index.d.ts"), code)
}

fn next(tree: Tree, version: &str, code: &str) -> Tree {
    tree.with("pyproject.toml", manifest("kiln", version)).with("kiln/__init__.py", code)
}

#[test]
fn a_tag_is_of_the_package_that_it_names_best() {
    let tree = Tree::of(&[("package.json", r#"{"private": true, "workspaces": ["libs/*"]}"#)]);
    let tree = npm(tree, "libs/core", "@kiln/core", "1.0.0", &["fire", "cool"]);
    let tree = npm(tree, "libs/web", "@kiln/web-client", "2.0.0", &["fire", "cool"]);
    let tree =
        committed(npm(tree, "libs/old", "core", "3.0.0", &["fire"]), &["@kiln/core@1.0.0", "client-v2.0.0"]);
    let tree = committed(npm(tree, "libs/core", "@kiln/core", "1.1.0", &["fire"]), &["core@3.0.0"]);
    let tree = npm(tree, "libs/web", "@kiln/web-client", "2.0.1", &["fire"]);
    let expected = [
        "libs/core compared @kiln/core@1.0.0 1.0.0 → 1.1.0 false",
        "libs/old unchanged core@3.0.0 3.0.0 → 3.0.0 true",
        "libs/web compared client-v2.0.0 2.0.0 → 2.0.1 false",
    ];
    assert_eq!(packages(&tree, "", &[]), expected);
    assert_eq!(packages(&tree, "", &["--package=core"]), expected[1..2]);
    check(&tree, &["--new-version=9.0.0"]).refused(&["versions of their own", "--package"]);
}

#[test]
fn the_last_release_is_found_however_it_was_tagged() {
    for (stated, tag) in
        [("2.0.0", "V2.0.0"), ("2.0.0", "release-2.0.0"), ("2.0.0", "rel_2_0_0"), ("1.0.0", "v2.0.0")]
    {
        let tree = committed(next(committed(package("1.0.0", ONE), &["v1.0.0"]), stated, BOTH), &[tag]);
        let tree = committed(next(tree, "2.0.1", ONE), &["2026.05.01", "deploy-2.3"]);
        assert_eq!(packages(&tree, "", &[]), [format!(". compared {tag} 2.0.0 → 2.0.1 false")]);
    }
}

#[test]
fn a_pull_request_is_judged_by_what_it_changes_in_the_coming_release() {
    let tree = committed(next(committed(package("1.0.0", BOTH), &["v1.0.0"]), "2.0.0", BOTH), &[]);
    git(&tree, "branch topic");
    let tree = committed(next(tree, "2.0.0", &format!("{BOTH}def glaze() -> None: ...\n")), &[]);
    ["branch target", "checkout -q topic"].iter().for_each(|step| drop(git(&tree, step)));
    let run = check(&next(tree, "2.0.0", ONE), &["--base=target", "--format=markdown"]);
    assert!(run.code == 0 && run.stdout.contains("cool") && !run.stdout.contains("glaze"), "{}", run.stdout);
}

#[test]
fn a_schema_is_followed_when_it_moves_and_each_provider_is_judged() {
    let schema = |name: &str, resources: &str| {
        format!(r#"{{"name": "{name}", "resources": {{"{name}:index:Oven": {{}}{resources}}}}}"#)
    };
    let second = "provider/cmd/pulumi-resource-clay/schema.json";
    let tree = Tree::of(&[("schema.json", &schema("acme", r#", "acme:index:Tray": {}"#))]);
    let tree = committed(tree, &["v1.0.0"]);
    git(&tree, "rm -q schema.json");
    let tree = tree.with(SCHEMA_FILE, schema("acme", ""));
    assert_eq!(packages(&tree, "", &[]), [format!("{SCHEMA_FILE} compared v1.0.0 1.0.0 → - false")]);
    let tree = committed(tree.with(second, schema("clay", r#", "clay:index:Tray": {}"#)), &["v2.0.0"]);
    assert_eq!(
        packages(&tree.with(second, schema("clay", "")), "", &[])[1],
        format!("{second} compared v2.0.0 2.0.0 → - false")
    );
}

#[test]
fn an_sdk_folder_makes_no_provider_and_an_unlisted_package_is_named() {
    let tree = npm(
        npm(package("1.0.0", BOTH), "sdk/nodejs", "kiln-js", "1.0.0", &["fire"]),
        "web",
        "web",
        "1.0.0",
        &["fire"],
    );
    let tree = next(committed(tree, &["v1.0.0"]), "1.0.1", ONE);
    assert_eq!(packages(&tree, "", &[])[0], ". compared v1.0.0 1.0.0 → 1.0.1 false");
    assert!(check(&tree, &[]).stdout.contains("no workspace or [[package]] lists them: web"));
}

#[test]
fn an_inline_list_of_entries_keeps_its_comments() {
    let config = "# Kept\naccept = [\n  # Why\n  { rule = 'symbol-removed', symbol = 'kiln.other', reason = 'Old.' },\n]\n";
    let tree =
        next(committed(package("1.0.0", BOTH), &["v1.0.0"]), "1.0.1", ONE).with("sdkdrift.toml", config);
    check(&tree, &["--accept=Unused."]);
    let written = std::fs::read_to_string(tree.path("sdkdrift.toml")).unwrap();
    assert!(written.starts_with(config.trim_end_matches("\n]\n")), "{written}");
    assert_eq!(check(&tree, &[]).code, 0);
}
