//! Installs each invented package with npm, loads it with Node and tsc, and holds `check` and `audit` to what they did.

use super::*;
use crate::npm_loading::{CASES, next_release};

const PROGRAM: &str = "import { fire } from 'kiln';\nimport { bake } from 'kiln/oven';\nimport { grip } from 'kiln/tools/tongs';\nfire(); bake(); grip();\n";

/// Whether it installs, and then runs as a command and in both module systems.
fn runs(project: &Tree, folder: &str) -> bool {
    let passes = |program: &str, arguments: &[&str]| {
        finish(Command::new(program).args(arguments).current_dir(project.path(folder))).code == 0
    };
    // Older releases of Node cannot require an ES module, and programs still run on them.
    let node = |file| passes("node", &["--no-experimental-require-module", file]);
    passes(
        "npm",
        &["install", "--offline", "--no-audit", "--ignore-scripts=false", "--cache=cache", "./kiln.tgz"],
    ) && ["main.mjs", "main.cjs", "node_modules/.bin/kiln"].into_iter().all(node)
}

#[test]
#[ignore = "needs the checkers"]
fn check_and_audit_agree_with_node_and_tsc() {
    let required = "require('kiln').fire(); require('kiln/oven').bake(); require('kiln/tools/tongs').grip();";
    let options = json!({"strict": true, "noEmit": true, "module": "node16", "types": [], "lib": ["es5"]});
    let mut all = Tree::new().with("tsconfig.json", json!({"compilerOptions": options}).to_string());
    for (at, case) in CASES.iter().enumerate() {
        all = all.with_copy(&format!("{at}/"), next_release(case));
        for (file, text) in [
            ("package.json", "{}"),
            ("main.cjs", required),
            ("main.mjs", PROGRAM),
            ("typed.mts", PROGRAM),
            ("typed.cts", PROGRAM),
        ] {
            all = all.with(&format!("{at}/{file}"), text);
        }
    }
    let ran: Vec<_> = (0..CASES.len()).map(|at| runs(&all, &at.to_string())).collect();
    // tsc reads a file only once for each name and version of a package.
    for at in 0..CASES.len() {
        let manifest = all.path(&format!("{at}/node_modules/kiln/package.json"));
        if let Ok(text) = std::fs::read_to_string(&manifest) {
            std::fs::write(manifest, text.replace("1.1.0", &format!("1.1.{at}"))).unwrap();
        }
    }
    let mut compiler = Command::new(installed("node_modules/.bin/tsc"));
    let errors = finish(compiler.args(["--pretty", "false"]).current_dir(all.path(""))).stdout;
    let old = crate::npm_loading::packed(crate::npm_loading::kiln());
    let mut wrong = Vec::new();
    for (at, does_run) in ran.into_iter().enumerate() {
        let compiles = !errors.lines().any(|line| line.starts_with(&format!("{at}/")));
        let new = all.path(&format!("{at}/kiln.tgz"));
        let checked = run_check(old.path("kiln.tgz"), &new, &[]);
        if (checked.code == 0) != (does_run && compiles) {
            wrong.push(format!("case {at} runs: {does_run}, compiles: {compiles}\n{}", checked.stdout));
        }
        // A release that drops a way to load on purpose is sound by itself.
        let audited = finish(command().arg("audit").arg(&new).arg("--offline"));
        if audited.code != 0 && does_run {
            wrong.push(format!("case {at} runs\n{}", audited.stdout));
        }
    }
    assert!(wrong.is_empty(), "{}{errors}", wrong.concat());
}
