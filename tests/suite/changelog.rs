//! `changelog`, and putting its notes into an existing file.

use crate::support::*;

fn notes([old, new]: [&str; 2], flags: &[&str]) -> Run {
    run(&[&["changelog", old, new], flags].concat())
}

/// The file after `--prepend`, which a second run must leave alone.
fn prepended(before: Option<&[u8]>) -> Vec<u8> {
    let tree = before.into_iter().fold(Tree::new(), |tree, bytes| tree.with("CHANGELOG.md", bytes));
    let [first, second] = [(); 2].map(|()| {
        let run = notes(PYTHON, &[&tree.flag("--prepend", "CHANGELOG.md")]);
        assert_eq!((run.code, run.stdout.as_str(), run.stderr.as_str()), (0, "", ""));
        std::fs::read(tree.path("CHANGELOG.md")).unwrap()
    });
    assert_eq!(first, second);
    first
}

#[test]
fn the_notes_of_the_provider() {
    insta::assert_snapshot!(notes(PYTHON, &["--date=2026-03-01"]).success());
}

#[test]
fn the_notes_of_every_rule() {
    let pairs = crate::rules::pairs()
        .into_iter()
        .filter(|(rule, language, ..)| language != "typescript" || rule.starts_with("result"));
    let all = pairs.map(|(rule, _, old, new)| {
        let text = notes([old.to_str().unwrap(), new.to_str().unwrap()], &[]).success();
        text.lines().skip(1).filter(|line| !line.is_empty()).fold(rule, |all, line| all + "\n    " + line)
    });
    insta::assert_snapshot!(all.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_packages_text_stays_text() {
    let (old, new) = crate::formats::hostile();
    crate::formats::assert_inert(&finish(command().arg("changelog").arg(&old).arg(&new)).success());
}

#[test]
fn an_accepted_break_is_announced_with_its_reason() {
    let config = Tree::new()
        .with("c.toml", "[[accept]]\nrule = \"input-removed\"\nsymbol = \"*\"\nreason = \"Internal.\"");
    let expected = notes(PYTHON, &[]).success().replacen("reading it.", "reading it. Internal.", 1);
    assert_eq!(notes(PYTHON, &[&config.flag("--config", "c.toml")]).success(), expected);
}

#[test]
fn prepend_goes_above_the_newest_release_and_keeps_every_other_byte() {
    let section = notes(PYTHON, &[]).success();
    let head = "# Changelog\n\n```\n## [0.0.38] in an example\n```\n\n## [Unreleased]\n\n- Soon.\n\n";
    let tail = "## [0.0.37] - 2026-01-01\n\n- Older, and 0.0.38 will follow.  \n\n[0.0.37]: link";
    assert_eq!(
        prepended(Some([head, tail].concat().as_bytes())),
        format!("{head}{section}\n{tail}").as_bytes()
    );

    let windows = |text: &str| [b"\xef\xbb\xbf", text.replace('\n', "\r\n").as_bytes(), b" caf\xe9"].concat();
    assert_eq!(prepended(Some(&windows(tail))), windows(&format!("{section}\n{tail}")));

    assert_eq!(prepended(None), format!("# Changelog\n\n{section}").as_bytes());
    assert_eq!(prepended(Some(b"# Notes")), format!("# Notes\n\n{section}").as_bytes());
    assert_eq!(
        prepended(Some(format!("## [0.0.38]\n\n{tail}").as_bytes())),
        format!("{section}\n{tail}").as_bytes()
    );
}

#[test]
fn notes_that_someone_wrote_are_never_replaced() {
    let written = "# Changelog\n\n## v0.0.38 (March)\n\n- By hand.\n";
    let tree = Tree::new().with("CHANGELOG.md", written);
    let run = notes(PYTHON, &[&tree.flag("--prepend", "CHANGELOG.md")]);
    assert!(run.code == 0 && run.stderr.contains("has other notes for 0.0.38"), "{}", run.stderr);
    assert_eq!(tree.read("CHANGELOG.md"), written);
}

#[test]
fn a_size_leaves_out_the_mildest_changes_and_says_so() {
    let notes = |size: usize| run(&["changelog", PYTHON[0], PYTHON[1], &format!("--max-size={size}")]);
    let whole = notes(1_000_000).success();
    assert_eq!(notes(whole.len()).success(), whole);
    let breaking = &whole[..whole.find("\n### Added").unwrap()];
    let short = notes(breaking.len() + 80).success();
    assert!(short.starts_with(breaking) && short.len() <= breaking.len() + 80, "{short}");
    assert!(short.contains("Left out for length:") && short.ends_with(" compatible changes.\n"), "{short}");
    notes(10).refused(&["--max-size", "allow"]);
}

#[test]
fn what_a_catch_all_may_have_taken_is_not_called_new() {
    let tree = Tree::of(&[
        ("old.py", "class Oven:\n    def fire(self, **options): ...\n"),
        (
            "new.py",
            "class Oven:\n    def fire(self, *, heat=1, **options): ...\nclass Tray:\n    'For an :class:`~Oven`.'",
        ),
    ]);
    let notes =
        finish(command().arg("changelog").arg(tree.path("old.py")).arg(tree.path("new.py"))).success();
    assert!(notes.contains("The parameter `heat` of `fire` is now declared."), "{notes}");
    assert!(notes.contains("New class `Tray`: For an `Oven`."), "{notes}");
}

#[test]
fn notes_say_no_more_than_the_code_does() {
    let span = format!(r#"<span pulumi-lang-go="{}">`heat`</span>"#, "Heat".repeat(300));
    let new = format!(
        "from typing import Literal, overload\nfrom warnings import deprecated\n\
         class Oven:\n    heat: int\n    trays: int = 1\n\
         @deprecated('Use {span} now.')\ndef cool(): ...\n\
         @overload\ndef find(*, all: Literal[False] = ...) -> int: ...\n\
         @overload\ndef find(*, all: Literal[True]) -> list[int]: ...\n"
    );
    let old = "class Oven: ...\ndef cool(): ...\ndef find(all: bool = False) -> int | list[int]: ...\n";
    let tree = Tree::of(&[
        ("old/pyproject.toml", "[project]\nname = 'kiln'\ndependencies = ['clay>=2']"),
        ("new/pyproject.toml", "[project]\nname = 'kiln'\ndependencies = ['clay']"),
        ("old/kiln/__init__.py", old),
        ("new/kiln/__init__.py", &new),
    ]);
    let notes = finish(command().arg("changelog").arg(tree.path("old")).arg(tree.path("new"))).success();
    let expected = [
        "The property `heat` is now declared.",
        "New property `trays`.",
        "is deprecated: Use `heat` now.",
        "no longer states a lowest version of `clay`",
        "can no longer be passed by position",
    ];
    assert!(expected.iter().all(|line| notes.contains(line)), "{notes}");
    assert!(!notes.contains("from `bool`"), "{notes}");
}
