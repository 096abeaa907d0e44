//! `snapshot`: it stands for its source, and old ones keep opening.

use std::ffi::OsStr;

use crate::support::*;

fn snapshot(source: impl AsRef<OsStr>) -> String {
    finish(command().arg("snapshot").arg(&source)).success()
}

#[test]
fn a_snapshot_gives_the_report_of_its_source() {
    let gap = Tree::copy_of(PYTHON[1]).with("pulumi_acme/provider.py", "def (");
    let providers = [PYTHON, TYPESCRIPT, SCHEMA].map(|[old, new]| (old.into(), new.into()));
    let pairs = crate::rules::pairs().into_iter().map(|(_, _, old, new)| (old, new));
    for (old, new) in pairs.chain(providers).chain([(PYTHON[0].into(), gap.path(""))]) {
        let tree = Tree::new().with("old", snapshot(&old)).with("new", snapshot(&new));
        let report = |old, new| run_diff(old, new, &["--format=json", "--severity=note"]).success();
        let expected = report(old.clone(), new.clone());
        assert_eq!(report(tree.path("old"), new), expected);
        assert_eq!(report(old, tree.path("new")), expected);
    }
}

/// These files were written by a release. Never regenerate them: add new ones for a new format.
#[test]
fn stored_snapshots_open_whole() {
    for (stored, source) in [
        ("fixtures/snapshots/v1-python.json", PYTHON[0]),
        ("fixtures/snapshots/v1-typescript.json", TYPESCRIPT[0]),
        ("fixtures/snapshots/v1-schema.json", SCHEMA[0]),
    ] {
        assert_eq!(snapshot(stored), std::fs::read_to_string(stored).unwrap());
        assert_eq!(diff(stored, source)["findings"], serde_json::json!([]));
    }
}

#[test]
fn a_change_of_docs_or_lines_leaves_the_api_part_alone() {
    let api = |text: String| text.split_once("\"sources\"").unwrap().0.to_owned();
    let edited =
        Tree::copy_of(PYTHON[0]).edited_everywhere("The disks to attach.", "Disks.\n\n        More.");
    assert_eq!(api(snapshot(&edited)), api(snapshot(PYTHON[0])));
    let retyped = snapshot(Tree::copy_of(PYTHON[0]).edited(
        "pulumi_acme/compute/outputs.py",
        "Optional[bool]",
        "Optional[str]",
    ));
    assert_eq!(retyped.lines().zip(snapshot(PYTHON[0]).lines()).filter(|(a, b)| a != b).count(), 1);
}

#[test]
fn a_snapshot_that_powershell_saved_opens() {
    let utf16: Vec<_> = format!("\u{feff}{}", snapshot(PYTHON[0]).replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(diff(Tree::new().with("api", utf16).path("api"), PYTHON[1]), diff(PYTHON[0], PYTHON[1]));
}

#[test]
fn a_newer_or_damaged_snapshot_is_refused() {
    let sound = snapshot(PYTHON[0]);
    let cases = [
        (sound.replace("\"format_version\": 1", "\"format_version\": 2, \"later\": 1"), "upgrade sdkdrift"),
        (sound[..sound.len() / 2].to_owned(), "not a sound snapshot"),
        (sound.replace("\"members\"", "\"membres\""), "membres"),
        ("{\"name\": \"acme\"}".to_owned(), "not a snapshot"),
    ];
    for (text, cause) in cases {
        run_diff(Tree::new().with("api.json", text).path("api.json"), PYTHON[0], &[])
            .refused(&["api.json", cause]);
    }
}

/// The first release stored only a component's outputs, and fewer of its types.
#[test]
fn what_a_stored_snapshot_lacks_of_a_component_is_no_change() {
    for (language, file, from, to) in [
        ("python", "racks/__init__.py", "labels: Set[str]", "labels: Set[int]"),
        ("typescript", "index.d.ts", "Output<string>", "Output<number>"),
    ] {
        let stored = format!("fixtures/snapshots/v1-components-{language}.json");
        let source = format!("fixtures/components/{language}");
        assert_eq!(rows(&diff(&stored, &source)), NOTHING);
        assert_eq!(rows(&diff(&source, &stored)), NOTHING);
        let edited = Tree::copy_of(&source).edited(file, from, to);
        assert_eq!(rows(&diff(&stored, &edited)), rows(&diff(&source, &edited)));
        assert_eq!(rows(&diff(&stored, &edited)).len(), 1);
    }
}

/// The first release kept conditional and mapped types as text, and had no guards, setters or protected members.
#[test]
fn what_a_stored_snapshot_lacks_of_a_library_is_no_change() {
    let (stored, source) = ("fixtures/snapshots/v1-later-facts-python.json", "fixtures/later-facts-python");
    assert_eq!([rows(&diff(stored, source)), rows(&diff(source, stored))], [NOTHING, NOTHING]);
    let edited = Tree::copy_of(source).edited("kiln/__init__.py", "port: str", "port: int");
    assert_eq!(rows(&diff(stored, &edited)), ["input-retyped connect.port"]);

    let (stored, source) = ("fixtures/snapshots/v1-later-facts.json", "fixtures/later-facts");
    assert_eq!([rows(&diff(stored, source)), rows(&diff(source, stored))], [NOTHING, NOTHING]);
    let renamed = Tree::copy_of(source).edited("index.d.ts", "infer V> ? V", "infer W> ? W");
    assert_eq!(rows(&diff(stored, &renamed)), NOTHING);
    let edited = Tree::copy_of(source).edited("index.d.ts", "to?: number", "to: number");
    assert_eq!(rows(&diff(stored, &edited)), ["input-narrowed Span"]);
    let again = Tree::new().with("api.json", snapshot(source));
    assert_eq!(diff(again.path("api.json"), &edited)["findings"], diff(source, &edited)["findings"]);
}

/// The first release took other files for some subpaths, and listed paths that no program can write.
#[test]
fn a_library_is_entered_where_its_stored_snapshot_was() {
    let (stored, source) = ("fixtures/snapshots/v1-early-entries.json", "fixtures/early-entries");
    assert_eq!(rows(&diff(stored, source)), NOTHING);
    let edited = Tree::copy_of(source).edited("lib/fuel.d.ts", "export interface", "export {};\ninterface");
    assert_eq!(rows(&diff(stored, &edited)), ["symbol-removed fuel.Fuel"]);
    let edited = Tree::copy_of(source).edited("lib/index.d.ts", "export interface Plan", "interface Plan");
    assert_eq!(rows(&diff(stored, &edited)), ["symbol-removed fire.Plan"]);
}

/// The first release bound some names to other declarations, and lost parts of those that are declared twice.
#[test]
fn a_library_is_linked_as_its_stored_snapshot_was() {
    let (stored, source) = ("fixtures/snapshots/v1-early-links.json", "fixtures/early-links");
    assert_eq!([rows(&diff(stored, source)), rows(&diff(source, stored))], [NOTHING, NOTHING]);
    let edited = Tree::copy_of(source).edited("door.d.ts", "open(): void", "");
    assert_eq!(rows(&diff(stored, &edited)), ["output-removed Door.default.open"]);
}

/// The first release spelled some types in other ways, read the first branch of every `if`, and chose other files.
#[test]
fn a_library_is_read_as_its_stored_snapshot_was() {
    let edits = [
        ("python", "kiln/__init__.py", "PORT: str = \"COM1\"", "PORT: bytes = b\"\"", "output-retyped PORT"),
        (
            "python",
            "kiln/__init__.py",
            "class _Post:",
            "class _Post:\n    def sand(self) -> None: ...",
            "output-added __init__._Post.sand",
        ),
        (
            "typescript",
            "cjs/index.d.ts",
            "[key: string | number]: string",
            "",
            "input-removed Labels.[string]",
        ),
    ];
    for (language, file, old, new, row) in edits {
        let stored = format!("fixtures/snapshots/v1-early-readings-{language}.json");
        let source = format!("fixtures/early-readings/{language}");
        assert_eq!([rows(&diff(&stored, &source)), rows(&diff(&source, &stored))], [NOTHING, NOTHING]);
        assert_eq!(rows(&diff(&stored, Tree::copy_of(&source).edited(file, old, new))), [row]);
    }
}
