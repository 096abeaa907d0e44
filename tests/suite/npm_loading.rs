//! Whether an npm package loads, as `check` and `audit` tell it. `checkers/loads_npm.rs` holds `CASES` to Node and tsc.

use serde_json::{Value, json};

use crate::support::*;

const FIRE: &str = "export declare function fire(): void;\n";
const BAKE: &str = "export declare function bake(): void;\n";

/// A package for `import` and for `require`, with a subpath, a pattern and a command.
pub fn kiln() -> Tree {
    let manifest = json!({
        "name": "kiln", "version": "1.0.0", "bin": {"kiln": "cli.js"},
        "exports": {".": "MAIN", "./oven": "./lib/oven.js", "./tools/*": "./lib/tools/*.js"},
    });
    Tree::of(&[
        ("package.json", &manifest.to_string().replace("\"MAIN\"", MAIN)),
        ("cli.js", "#!/usr/bin/env node\nrequire('./lib/index.js');\n"),
        ("lib/index.js", "require('./heat');\nexports.fire = () => {};\n"),
        ("lib/index.d.ts", FIRE),
        ("lib/heat.js", "exports.heat = 1;\n"),
        ("lib/index.mjs", "import { heat } from './heat.mjs';\nexport function fire() {}\n"),
        ("lib/index.d.mts", FIRE),
        ("lib/heat.mjs", "export const heat = 1;\n"),
        ("lib/oven.js", "exports.bake = () => {};\n"),
        ("lib/oven.d.ts", BAKE),
        ("lib/tools/rake.js", "exports.pull = () => {};\n"),
        ("lib/tools/rake.d.ts", "export declare function pull(): void;\n"),
        ("lib/tools/tongs.js", "exports.grip = () => {};\n"),
        ("lib/tools/tongs.d.ts", "export declare function grip(): void;\n"),
    ])
}

/// The order of conditions matters, so they are text.
const MAIN: &str = r#"{"import":"./lib/index.mjs","require":"./lib/index.js"}"#;

fn with_main(package: Tree, conditions: &str) -> Tree {
    package.edited("package.json", MAIN, conditions)
}

fn with_field(package: Tree, field: &str) -> Tree {
    package.edited("package.json", "\"name\":", &format!("{field},\"name\":"))
}

fn with_subpath(package: Tree, entry: &str) -> Tree {
    package.edited("package.json", "\"./oven\":", &format!("{entry},\"./oven\":"))
}

/// The next release, with one edit.
pub struct Case {
    pub edit: fn(Tree) -> Tree,
    /// The one breaking finding of `diff`. Empty if all that worked still does.
    pub breaks: &'static str,
    /// The one error of `audit`. Empty if the release is sound by itself.
    pub error: &'static str,
}

const fn case(breaks: &'static str, error: &'static str, edit: fn(Tree) -> Tree) -> Case {
    Case { edit, breaks, error }
}

const fn loads(edit: fn(Tree) -> Tree) -> Case {
    case("", "", edit)
}

pub const CASES: &[Case] = &[
    case("entry-point-lost", "", |kiln| with_main(kiln, r#"{"import":"./lib/index.mjs"}"#)),
    case("entry-point-lost", "", |kiln| with_main(kiln, r#"{"require":"./lib/index.js"}"#)),
    case("entry-point-lost", "", |kiln| {
        with_main(kiln, r#"{"default":"./lib/index.mjs","require":"./lib/index.js"}"#)
    }),
    case("entry-point-lost", "file-missing", |kiln| kiln.without("lib/index.mjs")),
    case("entry-point-lost", "format-wrong", |kiln| kiln.with("lib/index.mjs", "exports.fire = () => {};")),
    case("module-removed", "", |kiln| kiln.edited("package.json", "\"./lib/oven.js\"", "null")),
    case("module-removed", "", |kiln| with_subpath(kiln, r#""./tools/tongs":null"#)),
    case("types-lost", "", |kiln| kiln.without("lib/index.d.mts")),
    case("name-lost-in-one-format", "", |kiln| kiln.with("lib/index.d.mts", "export {};")),
    case("command-removed", "file-missing", |kiln| kiln.without("cli.js")),
    case("load-fails", "file-missing", |kiln| {
        with_field(kiln, r#""scripts":{"postinstall":"node setup.js"}"#)
    }),
    case("load-fails", "import-dangling", |kiln| kiln.without("lib/heat.js")),
    case("load-fails", "import-dangling", |kiln| kiln.edited("lib/index.mjs", "./heat.mjs", "./heat")),
    case("load-fails", "import-dangling", |kiln| kiln.edited("lib/index.mjs", "./heat.mjs", "#heat")),
    case("load-fails", "import-dangling", |kiln| kiln.with("lib/heat.mjs", "export const cold = 1;")),
    case("load-fails", "format-wrong", |kiln| kiln.with("lib/heat.mjs", "exports.heat = 1;")),
    case("load-fails", "dependency-undeclared", |kiln| kiln.with("lib/heat.js", "require('glaze/colours');")),
    loads(|kiln| kiln),
    loads(|kiln| kiln.with("lib/heat.js", "require('.'); require('./');")),
    loads(|kiln| {
        with_field(kiln, r#""typesVersions":{"<4":{"*":["lib/tools/old.d.ts"]}}"#)
            .with("lib/tools/old.d.ts", "Too old!")
    }),
    loads(|kiln| with_main(kiln, r#""./lib/index.js""#)),
    loads(|kiln| with_main(kiln, &format!(r#"{{"worker":"./lib/oven.js","default":{MAIN}}}"#))),
    loads(|kiln| with_main(kiln, &format!(r#"{{"types@<4":"./lib/oven.d.ts","default":{MAIN}}}"#))),
    loads(|kiln| {
        with_subpath(kiln, r#""./tools/tongs":"./lib/tools/tongs.js","./tools/rake":"./lib/tools/rake.js""#)
            .edited("package.json", "tools/*.js", "gone/*.js")
    }),
    loads(|kiln| {
        with_field(kiln, r##""imports":{"#heat":"./lib/heat.mjs"}"##).edited(
            "lib/index.mjs",
            "./heat.mjs",
            "#heat",
        )
    }),
    loads(|kiln| kiln.without("lib/heat.js").with("lib/heat/index.js", "require('fs'); require('node:os');")),
    loads(|kiln| {
        kiln.with(
            "lib/heat.js",
            "try { require('glaze'); } catch {}\nexports.later = () => require('./gone');",
        )
    }),
    loads(|kiln| {
        kiln.with("lib/heat.js", "require('kiln/oven');").with("lib/unused.js", "require('./gone');")
    }),
    loads(|kiln| {
        kiln.with("lib/heat.mjs", "export * from './more.mjs';").with("lib/more.mjs", "export let heat;")
    }),
];

/// The folder holds `kiln.tgz`.
pub fn packed(package: Tree) -> Tree {
    Tree::new().with("kiln.tgz", npm_tarball(&package))
}

pub fn next_release(case: &Case) -> Tree {
    packed((case.edit)(kiln().edited("package.json", "1.0.0", "1.1.0")))
}

fn rules_with(report: &Value, severities: &[&str]) -> String {
    let grave =
        findings(report).iter().filter(|finding| severities.iter().any(|one| finding["severity"] == *one));
    // What a lost module held has rows of its own, which people see folded into it.
    let rules =
        grave.map(|finding| finding["rule"].as_str().unwrap()).filter(|rule| *rule != "symbol-removed");
    rules.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_fault_is_told_once() {
    let old = packed(kiln());
    let mut wrong = Vec::new();
    for (at, case) in CASES.iter().enumerate() {
        let new = next_release(case);
        let report = diff(old.path("kiln.tgz"), new.path("kiln.tgz"));
        let audit =
            finish(command().arg("audit").arg(new.path("kiln.tgz")).args(["--offline", "--format=json"]));
        let audit = serde_json::from_str(&audit.stdout).expect(&audit.stderr);
        let told = [rules_with(&report, &["breaking", "risky"]), rules_with(&audit, &["error", "warning"])];
        wrong.extend((told != [case.breaks, case.error]).then(|| format!("case {at}: {told:?}")));
    }
    assert_eq!(wrong, NOTHING);
}

#[test]
fn a_checkout_that_was_not_built_has_the_api_of_its_release() {
    let manifest = r#"{"name": "kiln", "exports": {".": "./dist/index.js", "./oven": "./dist/oven.js"}}"#;
    let release = packed(Tree::of(&[
        ("package.json", manifest),
        ("dist/index.js", "exports.fire = () => {};"),
        ("dist/index.d.ts", FIRE),
        ("dist/oven.js", "exports.bake = () => {};"),
        ("dist/oven.d.ts", BAKE),
    ]));
    let checkout = Tree::of(&[
        ("package.json", manifest),
        ("tsconfig.json", "{\"compilerOptions\": {\"paths\": {\"~/*\": [\"./src/*\"]}}} // aliases"),
        ("src/index.ts", "export * from '~/fire';"),
        ("src/fire.ts", "export function fire(): void {}"),
        ("src/oven.ts", "export function bake(): void {}"),
        ("test/setup.ts", "declare global { var probe: number }\nexport {};"),
    ]);
    assert_eq!(rows(&diff(release.path("kiln.tgz"), &checkout)), NOTHING);
    let edited = checkout.with("src/fire.ts", "export function fire(heat: number): void {}");
    assert_eq!(rows(&diff(release.path("kiln.tgz"), &edited)), ["required-input-added fire.heat"]);
}

#[test]
fn a_report_names_what_it_read_and_tells_projects_apart() {
    let other = kiln().edited("package.json", "\"name\":\"kiln\"", "\"name\":\"forge\"");
    let text = run_diff(kiln(), &other, &[]).prose();
    assert!(text.contains("lib/index.d.ts") && text.contains("different projects"), "{text}");
}

#[test]
fn a_snapshot_keeps_the_ways_to_load() {
    let package = kiln();
    let stored = Tree::new().with("api.json", finish(command().arg("snapshot").arg(&package)).success());
    assert_eq!(rows(&diff(stored.path("api.json"), kiln())), NOTHING);
    assert_eq!(rows(&diff(stored.path("api.json"), (CASES[0].edit)(kiln()))), ["entry-point-lost "]);
}
