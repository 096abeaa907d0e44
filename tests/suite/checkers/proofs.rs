//! Runs the programs that `explain` shows.

use super::*;

/// These are about what the provider or the installer sees, or about docs.
const UNSEEN: [&str; 18] = [
    "alias-removed",
    "dependency-added",
    "dependency-floor-raised",
    "dependency-removed",
    "docs-changed",
    "floor-lowered",
    "function-token-changed",
    "generator-changed",
    "replace-on-change-added",
    "replace-on-change-removed",
    "runtime-floor-raised",
    "secrecy-changed",
    "stability-lowered",
    "stability-raised",
    "token-aliased",
    "token-changed",
    "typescript-requiredness-changed",
    "wire-name-changed",
];
/// These are about how a package is installed and found. `loads_npm.rs` and `loads_python.rs` try that.
const PACKAGING: [&str; 14] = [
    "command-removed",
    "deep-import-lost",
    "dependency-updated",
    "entry-point-lost",
    "export-assignment-lost",
    "extra-removed",
    "import-undeclared",
    "load-fails",
    "name-lost-in-one-format",
    "offer-added",
    "plugin-removed",
    "py-typed-removed",
    "range-narrowed",
    "types-lost",
];
/// These are about requests, or about SDKs that are not read, such as that for Go.
const OF_SCHEMAS: [&str; 10] = [
    "bound-changed",
    "bound-eased",
    "bound-tightened",
    "error-response-removed",
    "route-changed",
    "sdk-call-fails",
    "sdk-name-changed",
    "sdk-type-changed",
    "security-eased",
    "security-tightened",
];
/// The other language cannot declare these, or has no proof without Pulumi's own classes.
const ONE_LANGUAGE: [&str; 12] = [
    "ability-lost",
    "default-changed",
    "dict-no-longer-accepted",
    "now-abstract",
    "now-protected",
    "now-type-only",
    "now-value-only",
    "parameter-absorbed",
    "parameter-passing-narrowed",
    "parameters-shifted",
    "resource-kind-changed",
    "result-no-longer-synchronous",
];

fn rules() -> Vec<Value> {
    let all = run(&["explain", "--format=json"]).json();
    all.as_array().unwrap().iter().filter(|rule| rule["command"] == "diff").cloned().collect()
}

#[test]
fn every_rule_that_a_checker_can_see_has_programs() {
    for rule in rules() {
        let id = rule["id"].as_str().unwrap();
        let expected = if UNSEEN.contains(&id) || PACKAGING.contains(&id) || OF_SCHEMAS.contains(&id) {
            0
        } else {
            2 - usize::from(ONE_LANGUAGE.contains(&id))
        };
        assert_eq!(rule["programs"].as_object().unwrap().len(), expected, "{id}");
    }
    insta::assert_snapshot!(run(&["explain", "input-now-required"]).success());
}

/// With the imports that the text needs.
fn complete(language: Language, text: &str) -> String {
    let usual = language
        .pick("from enum import Enum; from typing import *; from typing_extensions import deprecated", "");
    let pulumi = language.pick("; import pulumi", "import * as pulumi from \"@pulumi/pulumi\";");
    let sdk = language.pick("; import sdk", "import * as sdk from \"sdk\";");
    let wanted = |import, name| if text.contains(name) && !text.contains("from sdk") { import } else { "" };
    format!("{usual}{}{}\n{text}\n", wanted(pulumi, "pulumi."), wanted(sdk, "sdk."))
}

fn package(language: Language, version: &Value) -> Tree {
    let files = match version {
        Value::Object(files) => files.clone(),
        main => {
            [(language.pick("sdk/__init__.py", "index.d.ts").to_owned(), main.clone())].into_iter().collect()
        }
    };
    files.iter().fold(Tree::new(), |tree, (path, text)| {
        let text = text.as_str().unwrap();
        tree.with(
            path,
            if path.ends_with(".py") || path.ends_with(".ts") {
                complete(language, text)
            } else {
                text.to_owned()
            },
        )
    })
}

#[test]
#[ignore = "needs the checkers"]
fn the_checkers_agree_with_each_rule_and_with_impact() {
    let mut wrong = Vec::new();
    for language in Language::BOTH {
        let (mut tree, mut projects, mut expected) = (Tree::new(), Vec::new(), Vec::new());
        for rule in rules() {
            let (id, proof) = (
                rule["id"].as_str().unwrap().to_owned(),
                &rule["programs"][language.pick("python", "typescript")],
            );
            let Some(program) = proof["program"].as_str() else { continue };
            let [old, new] = ["old", "new"].map(|version| package(language, &proof[version]));
            let report = diff(&old, &new);
            if !findings(&report).iter().any(|finding| finding["rule"] == id) {
                wrong.push(format!("{id} in {language:?}: the pair gives {:?}", rows(&report)));
            }
            for (version, package) in [("old", &old), ("new", &new)] {
                let manifest = proof[version]["package.json"]
                    .as_str()
                    .map(|text| serde_json::from_str::<Value>(text).unwrap());
                let name = manifest.as_ref().map_or("sdk", |manifest| manifest["name"].as_str().unwrap());
                let project = format!("{id}-{version}");
                tree = tree
                    .with_copy(
                        &format!(
                            "{project}/{}{}",
                            language.packages(),
                            language.pick(String::new(), format!("{name}/"))
                        ),
                        package,
                    )
                    .with(&format!("{project}/{}", language.program()), complete(language, program));
                projects.push(project);
            }
            let program = tree.path(&format!("{id}-old/{}", language.program()));
            let impact = finish(
                command()
                    .arg("impact")
                    .arg(&old)
                    .arg(&new)
                    .arg(program)
                    .args(["--import-name=sdk", "--format=json"]),
            );
            expected.push((
                id,
                proof["fails"] == true,
                listed(&impact, &["breaks"]),
                listed(&impact, &["breaks", "risky", "check"]),
            ));
        }
        for ((id, fails, broken, touched), rejected) in
            expected.into_iter().zip(language.rejected(tree, &projects).chunks(2))
        {
            let (on_old, on_new) = (&rejected[0], &rejected[1]);
            // Its program passes a value of a third package, which `impact` does not read.
            let is_unfollowed = id == "type-unknown" && touched.is_empty();
            if !on_old.is_empty()
                || on_new.is_empty() == fails
                || !(on_new.is_subset(&touched) || is_unfollowed)
                || !broken.is_subset(on_new)
            {
                wrong.push(format!("{id} in {language:?}: rejected {on_old:?}, then {on_new:?}; impact lists {touched:?}, and {broken:?} as broken"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
