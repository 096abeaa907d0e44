//! The formats for CI, each read back by a parser of its own.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::Value;

use crate::support::*;

const HOSTILE: &str =
    "<img src=x> [a](http://b.example) @team #12 `x` | </details> ]]> %0A ::error::a,b \u{1b}[2J *c*";

/// A release that deprecates with, and removes a property named by, text that is markup in every format.
pub fn hostile() -> (Tree, Tree) {
    let old =
        Tree::copy_of(TYPESCRIPT[0]).edited("types/input.d.ts", "legacyBus?", &format!("\"{HOSTILE}\"?"));
    (
        old,
        Tree::copy_of(TYPESCRIPT[1])
            .edited_everywhere("Set the image on the first disk.", HOSTILE)
            .edited_everywhere("When to take", HOSTILE),
    )
}

/// Checks that no tag, link, emphasis or mention in the Markdown comes from a package.
pub fn assert_inert(markdown: &str) {
    assert!(markdown.contains("team") && !markdown.contains('\u{1b}'), "{markdown}");
    let mut in_block = false;
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(pulldown_cmark::TagEnd::CodeBlock) => {
                in_block = !in_block
            }
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis) | Event::InlineHtml(_) => {
                panic!("{event:?} in {markdown}")
            }
            Event::Html(html) => {
                assert!(html.starts_with("<details><summary>") || html.trim() == "</details>", "{html}")
            }
            Event::Text(text) if !in_block => {
                assert!(!text.contains("@team") && !text.contains("#12") && !text.contains("://"), "{text}")
            }
            _ => {}
        }
    }
}

#[test]
fn markdown_and_annotations_of_a_failed_gate() {
    insta::assert_snapshot!("markdown", run_check(PYTHON[0], PYTHON[1], &["--format=markdown"]).stdout);
    insta::assert_snapshot!("github", run_check(PYTHON[0], PYTHON[1], &["--format=github"]).stdout);
}

#[test]
fn a_packages_text_stays_text() {
    let (old, new) = hostile();
    let output = |format| run_check(&old, &new, &["--format", format]).stdout;
    assert_inert(&output("markdown"));
    let commands = output("github");
    assert!(commands.contains("%250A") && !commands.contains('\u{1b}'), "{commands}");
    assert_eq!(
        commands
            .lines()
            .filter(|line| !line.starts_with("::error ") && !line.starts_with("::warning "))
            .count(),
        0
    );
    let xml = output("junit");
    let document = roxmltree::Document::parse(&xml).unwrap();
    assert!(
        document
            .descendants()
            .any(|node| node.attribute("name").is_some_and(|name| name.contains("<img src=x>")))
    );
    assert!(!document.descendants().any(|node| node.has_tag_name("img")));
    assert!(output("sarif").contains(r"\\[a\\](http"));
}

#[test]
fn a_long_comment_is_cut_below_githubs_limit_and_says_what_is_missing() {
    let members =
        |prefix: &str| (0..1500).map(|n| format!("{prefix}Property{n}?: string;\n")).collect::<String>();
    let with = |prefix| {
        Tree::copy_of(TYPESCRIPT[0]).edited(
            "types/input.d.ts",
            "interface ServerDisk {",
            &format!("interface ServerDisk {{{}", members(prefix)),
        )
    };
    let comment = run_check(with("old"), with("new"), &["--format=markdown"]).stdout;
    assert!((60_000..65_536).contains(&comment.len()), "{}", comment.len());
    let shown = comment.matches("- **removed**").count();
    assert!(
        comment.contains(&format!("{} breaking changes and 1500 compatible changes", 1500 - shown)),
        "{}",
        &comment[50_000..]
    );
    assert_eq!(comment.matches("<details>").count(), comment.matches("</details>").count());
}

#[test]
fn several_formats_in_one_run_agree() {
    let tree = Tree::new().with("summary.md", "Earlier.\n");
    let formats = [("sarif", "a.sarif"), ("junit", "a.xml"), ("json", "a.json")]
        .map(|(name, file)| tree.flag(&format!("--format={name}"), file));
    let mut command = command();
    command.arg("check").args(PYTHON).args(formats).args(["-f", "table", "-f", "github"]);
    let run = finish(command.env("GITHUB_STEP_SUMMARY", tree.path("summary.md")));
    assert!(run.code == 1 && run.stdout.contains("BREAKING") && run.stdout.contains("\n::error "));
    assert!(tree.read("summary.md").starts_with("Earlier.\n## API changes"));

    let json: Value = serde_json::from_str(&tree.read("a.json")).unwrap();
    assert_eq!(
        (&json["summary"]["causes"]["breaking"], &json["gate"]["next_version"]),
        (&3.into(), &"0.1.0".into())
    );

    let sarif: Value = serde_json::from_str(&tree.read("a.sarif")).unwrap();
    let (results, rules) =
        (sarif["runs"][0]["results"].as_array().unwrap(), &sarif["runs"][0]["tool"]["driver"]["rules"]);
    assert_eq!(results.iter().filter(|result| result["level"] == "error").count(), 3);
    for result in results {
        assert_eq!(rules[result["ruleIndex"].as_u64().unwrap() as usize]["id"], result["ruleId"]);
        let uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap();
        assert!(std::path::Path::new(uri).is_file(), "{uri}");
    }

    let xml = tree.read("a.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let count = |tag| document.descendants().filter(|node| node.has_tag_name(tag)).count().to_string();
    assert_eq!(document.root_element().attribute("tests"), Some(count("testcase").as_str()));
    assert_eq!(
        (document.root_element().attribute("failures"), count("failure").as_str()),
        (Some("4"), "4"),
        "three breaks and the gate"
    );
}

#[test]
fn a_break_that_the_version_allows_is_no_error_in_any_format() {
    let output =
        |format| run_check(PYTHON[0], PYTHON[1], &["--new-version=1.0.0", "--format", format]).success();
    assert!(!output("github").contains("::error") && !output("junit").contains("<failure"));
    let sarif: Value = serde_json::from_str(&output("sarif")).unwrap();
    assert_eq!(sarif["runs"][0]["results"][0]["level"], "warning");
}

#[test]
fn every_format_shows_a_gap() {
    let new = Tree::copy_of(PYTHON[0]).with("pulumi_acme/provider.py", "def (");
    for format in ["table", "json", "markdown", "github", "sarif", "junit"] {
        assert!(
            run_diff(PYTHON[0], &new, &["--format", format]).success().contains("pulumi_acme/provider.py"),
            "{format}"
        );
    }
}

#[test]
fn two_formats_may_not_share_a_place() {
    run_diff(PYTHON[0], PYTHON[1], &["-f", "json", "-f", "sarif"])
        .refused(&["standard output", "sarif=api.sarif"]);
    assert!(run_diff(PYTHON[0], PYTHON[1], &["-f", "yaml"]).stderr.contains("the formats are table, json"));
}

#[test]
fn no_command_lets_a_control_character_through() {
    let (old, new) = hostile();
    let new = new.with("\u{1b}[2J.js", "\u{1b}[2J").edited("package.json", "0.0.38", "0.0.38\\u001b[2J");
    let program = Tree::new().with(
        "\u{1b}[2J.ts",
        format!("import * as sdk from '@acme/acme';\nnew sdk.compute.Server('a', {{}}); // {HOSTILE}"),
    );
    let [old, new, program] = [&old, &new, &program].map(|tree| tree.path("").display().to_string());
    let commands: [&[&str]; 8] = [
        &["diff", &old, &new],
        &["check", &old, &new],
        &["changelog", &old, &new],
        &["history", &old, &new],
        &["files", &old, &new],
        &["audit", &old, PYTHON[0]],
        &["impact", &old, &new, &program],
        &["impact", &old, &new, &program, "--format=markdown"],
    ];
    for arguments in commands {
        let run = run(arguments);
        assert!(
            !run.stdout.is_empty() && !(run.stdout.clone() + &run.stderr).contains('\u{1b}'),
            "{arguments:?}: {}{}",
            run.stdout,
            run.stderr
        );
    }
    assert_inert(&run(commands[7]).stdout);
}

/// A repository whose package, in `sdk/`, has lost one function, retyped one and gained one since `old/`.
fn edited_in_a_subfolder() -> Tree {
    Tree::of(&[
        (".git/HEAD", ""),
        ("old/kiln/__init__.py", "def fire(heat: int): ...\ndef cool(): ...\n"),
        ("sdk/pyproject.toml", "[project]\nname = 'kiln'\nversion = '1.0.0'\n"),
        ("sdk/kiln/__init__.py", "def fire(heat: str): ...\ndef glaze(a, b): ...\n"),
    ])
}

fn sarif_results(tree: &Tree, arguments: &[&str]) -> Vec<String> {
    let run = finish(command().current_dir(tree.path("sdk")).args(arguments).arg("--format=sarif"));
    let sarif: Value = serde_json::from_str(&run.stdout).unwrap();
    let row = |result: &Value| {
        let file = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
        format!("{} {}", result["ruleId"].as_str().unwrap(), file.as_str().unwrap())
    };
    let mut rows: Vec<_> = sarif["runs"][0]["results"].as_array().unwrap().iter().map(row).collect();
    rows.sort();
    rows
}

#[test]
fn code_scanning_gets_what_needs_attention_at_paths_from_the_top() {
    let tree = edited_in_a_subfolder();
    let [retyped, removed, added] = ["input-retyped", "symbol-removed", "symbol-added"]
        .map(|rule| format!("{rule} sdk/kiln/__init__.py"));
    let elsewhere = Tree::copy_of(tree.path("old"));
    let old = elsewhere.path("").display().to_string();
    assert_eq!(sarif_results(&tree, &["diff", &old, "."]), [retyped.clone(), removed]);
    assert!(sarif_results(&tree, &["diff", "../old", ".", "--severity=compatible"]).contains(&added));
    assert!(sarif_results(&tree, &["audit", "."]).iter().all(|row| row.contains(" sdk/")));
    let annotations =
        finish(command().current_dir(tree.path("sdk")).args(["diff", "../old", ".", "-f", "github"]));
    assert!(annotations.stdout.contains("file=sdk/kiln/__init__.py,"), "{}", annotations.stdout);
    let tree = tree.with(
        "sdk/sdkdrift.toml",
        "[[accept]]\nrule = 'symbol-removed'\nsymbol = 'cool'\nreason = 'Unused.'",
    );
    assert_eq!(sarif_results(&tree, &["check", "../old", "."]), [retyped]);
}

#[cfg(unix)]
#[test]
fn two_spellings_of_one_file_are_refused_and_a_log_keeps_its_lines() {
    let tree = edited_in_a_subfolder().with("log", "earlier\n");
    std::os::unix::fs::symlink("log", tree.path("link")).unwrap();
    let diff = || {
        let mut diff = command();
        diff.current_dir(tree.path("")).args(["diff", "old", "sdk"]);
        diff
    };
    for formats in [["json=a", "sarif=sdk/../a"], ["json=log", "sarif=link"], ["json", "sarif=/dev/stdout"]] {
        finish(diff().args(formats.map(|format| format!("--format={format}")))).refused(&["two formats"]);
    }
    let log = std::fs::File::options().append(true).open(tree.path("log")).unwrap();
    assert!(diff().arg("--output=/dev/stdout").stdout(log).status().unwrap().success());
    assert!(tree.read("log").starts_with("earlier\n") && tree.read("log").contains("cool"));
}

#[cfg(unix)]
#[test]
fn a_file_name_cannot_plant_a_workflow_command_in_an_error() {
    let tree = Tree::new()
        .with("old/index.d.ts", "export function fire(): void;")
        .with("sdk/index.d.ts", r#"export function fire(): void; export * from "./a\n::notice::##[error]b";"#)
        .with("sdk/a\n::notice::##[error]b.d.ts", "export (");
    let run = run_check(tree.path("old"), tree.path("sdk"), &["--format=github", "--format=table"]);
    let all = run.stdout + &run.stderr;
    assert!(
        run.code == 2 && all.contains("b.d.ts") && !all.contains("##[") && !all.contains("\n::notice::"),
        "{all}"
    );
}

#[test]
fn a_workspace_below_the_top_has_paths_from_the_top_and_needs_an_old_version() {
    let workspace = |tree: Tree, top: &str, ty: &str| {
        tree.with(&format!("{top}/package.json"), r#"{"private": true, "workspaces": ["kiln"]}"#)
            .with(&format!("{top}/kiln/package.json"), r#"{"name": "kiln", "version": "1.0.0"}"#)
            .with(&format!("{top}/kiln/index.d.ts"), format!("export function fire(heat: {ty}): void;"))
    };
    let tree = Tree::of(&[(".git/HEAD", ""), ("docs/index.md", "")]);
    let tree = workspace(workspace(tree, "old", "number"), "sdk", "string");
    assert_eq!(sarif_results(&tree, &["check", "../old", "."]), ["input-retyped sdk/kiln/index.d.ts"]);
    run_check(tree.path("docs"), tree.path("sdk"), &[]).refused(&["has none of its packages"]);
}
