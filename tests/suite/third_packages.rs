//! `impact` where the types lead into other packages, against indexes on the loopback address.

use serde_json::Value;

use crate::server::Server;
use crate::support::*;
use crate::update::{index_of, review, rows_of, run_in, updated};

/// Upgrades kiln from 1.0.0 to 2.0.0, and holds the lines that break against those that hold the word BREAKS.
#[track_caller]
fn check(server: &Server, index: &str, files: &[(&str, &str)]) -> Run {
    let [old, new] = ["1.0.0", "2.0.0"].map(|version| format!("{index}:kiln@{version}"));
    let run = run_in(&Tree::of(files), server, &["impact", &old, &new, ".", "--format=json"]);
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let uses = findings(&report).iter().flat_map(|finding| finding["uses"].as_array().unwrap());
    let mut broken: Vec<_> =
        uses.filter(|at| at["verdict"] == "breaks").map(|at| at["line"].as_u64().unwrap()).collect();
    broken.sort_unstable();
    broken.dedup();
    let marked = (1..).zip(files[0].1.lines()).filter(|(_, text)| text.contains("BREAKS"));
    assert_eq!(broken, marked.map(|(line, _)| line).collect::<Vec<u64>>(), "{}", run.stdout);
    run
}

const DECLARATIONS: &str = "index.d.ts";

#[test]
fn a_star_passes_on_just_what_the_other_packages_have() {
    let tarballs = [
        (
            "kiln",
            "1.0.0",
            DECLARATIONS,
            "export function fire(): void; export function cool(): void; export class Pot {}",
        ),
        ("kiln", "2.0.0 heat@1.0.0 unused@^1", DECLARATIONS, "export * from 'heat';"),
        (
            "heat",
            "1.0.0 clay@^1",
            DECLARATIONS,
            "export * from 'clay'; export function fire(level: number): void;",
        ),
        ("heat", "1.1.0", DECLARATIONS, "export function cool(): void;"),
        ("clay", "1.0.0", DECLARATIONS, "export class Pot {}"),
    ];
    let program = "import { cool } from 'kiln'; // BREAKS\nimport { fire, Pot } from 'kiln';\nnew Pot();\nfire(); // BREAKS\n";
    let run = check(&index_of(&[], &tarballs), "npm", &[("main.ts", program)]);
    assert!(run.stdout.contains("heat.fire needs level") && !run.stderr.contains("unused"), "{}", run.stderr);
}

#[test]
fn a_package_that_cannot_be_read_is_named_and_leaves_a_check() {
    let tarballs = [
        ("kiln", "1.0.0", DECLARATIONS, "export function cool(): void;"),
        ("kiln", "2.0.0 heat@^1", DECLARATIONS, "export * from 'heat';"),
    ];
    let run = check(&index_of(&[], &tarballs), "npm", &[("main.ts", "import { cool } from 'kiln';\n")]);
    assert!(run.stderr.contains("the types of heat count as unknown"), "{}", run.stderr);
    assert!(run.stdout.contains("\"check\""), "{}", run.stdout);
}

#[test]
fn a_value_is_followed_through_the_packages_that_the_manifest_names() {
    let tarballs = [
        ("kiln", "1.0.0", DECLARATIONS, "export interface Pot { size: number; glaze: string }"),
        ("kiln", "2.0.0", DECLARATIONS, "export interface Pot { size: bigint }"),
        (
            "@types/hooks",
            "1.0.0",
            DECLARATIONS,
            "export function keep<T>(value: T): { current: T }; export function show(size: number): void;",
        ),
        ("@types/hooks", "2.0.0", DECLARATIONS, "export function other(): void;"),
    ];
    let program = "import { Pot } from 'kiln';\nimport { keep, show } from 'hooks';\nexport function use(pot: Pot) {\n\
        keep(pot).current.glaze; // BREAKS\nkeep(pot).current.size;\nshow(pot.size); // BREAKS\n}\n";
    let manifest = r#"{"dependencies": {"hooks": "^1"}, "devDependencies": {"@types/hooks": "^1"}}"#;
    check(&index_of(&[], &tarballs), "npm", &[("main.ts", program), ("package.json", manifest)]);
}

#[test]
fn a_peer_gets_the_new_release_and_another_dependent_keeps_its_own() {
    let fire = "import { Pot } from 'kiln'; export function fire(pot: Pot): void;";
    let tarballs = [
        ("kiln", "1.0.0", DECLARATIONS, "export class Pot { size: number }"),
        ("kiln", "2.0.0", DECLARATIONS, "export class Pot { width: number }"),
        ("plugin", "1.0.0 ?kiln@^1", DECLARATIONS, fire),
        ("tool", "1.0.0 kiln@^1", DECLARATIONS, fire),
    ];
    let program = "import { Pot } from 'kiln';\nimport * as plugin from 'plugin';\nimport * as tool from 'tool';\n\
        plugin.fire(new Pot());\ntool.fire(new Pot()); // BREAKS\n";
    let manifest = r#"{"dependencies": {"kiln": "^1", "plugin": "^1", "tool": "^1"}}"#;
    check(&index_of(&[], &tarballs), "npm", &[("main.ts", program), ("package.json", manifest)]);
}

fn wheels() -> Server {
    let kiln = "import clay\nclass Pot(clay.Lump): ...\n";
    let wheels = [
        ("kiln", "1.0.0 clay<2", "kiln/__init__.py", kiln),
        ("kiln", "2.0.0 clay>=2", "kiln/__init__.py", kiln),
        ("clay", "1.0.0", "clay/__init__.py", "class Lump:\n    wet: bool\n    dry: bool\ndef dig(): ...\n"),
        ("clay", "2.0.0", "clay/__init__.py", "class Lump:\n    dry: bool\n"),
        ("clay", "3.0.0", "clay/__init__.py", "class Lump: ...\n"),
    ];
    index_of(&wheels, &[])
}

#[test]
fn a_dependency_that_must_move_with_the_upgrade_breaks_its_own_users_too() {
    let program = "import clay, kiln\nkiln.Pot().wet  # BREAKS\nclay.dig()  # BREAKS\nclay.Lump()\n";
    check(&wheels(), "pypi", &[("main.py", program)]);
}

#[test]
fn the_lock_file_says_which_release_and_each_bump_keeps_its_own_lines() {
    let pins = ("requirements.txt", "kiln==1.0.0>2.0.0\nclay==1.0.0>2.0.0\n");
    let program = ("main.py", "import clay, kiln\nkiln.Pot().wet\nkiln.Pot().dry\nclay.dig()\n");
    let (code, mut rows) = review(&updated(&[pins, program]), &wheels(), &[]);
    rows.sort();
    assert_eq!((code, rows), rows_of(1, &["clay breaks", "kiln breaks", "main.py:2", "main.py:4"]));
}
