//! Holds sdkdrift against pyright and tsc. These tests need `tests/checkers/install`, and `cargo test -- --ignored`.

mod loads_npm;
mod loads_python;
mod proofs;
mod relation;
mod upgrades;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Language {
    Python,
    TypeScript,
}

impl Language {
    const BOTH: [Self; 2] = [Self::Python, Self::TypeScript];

    fn pick<T>(self, python: T, typescript: T) -> T {
        if self == Self::Python { python } else { typescript }
    }

    fn program(self) -> &'static str {
        self.pick("main.py", "index.ts")
    }

    /// Where a project has its packages.
    fn packages(self) -> &'static str {
        self.pick("packages/", "node_modules/")
    }

    /// For each project, a folder of the tree, the lines of its program that the checker rejects.
    fn rejected(self, tree: Tree, projects: &[String]) -> Vec<BTreeSet<u64>> {
        let programs: Vec<_> =
            projects.iter().map(|project| format!("{project}/{}", self.program())).collect();
        let errors = self.pick(pyright as fn(_, _, _) -> _, tsc)(tree, projects, &programs);
        let lines = |program: &String| {
            errors.iter().filter(|(file, _)| file.ends_with(program)).map(|(_, line)| *line).collect()
        };
        programs.iter().map(lines).collect()
    }
}

fn installed(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checkers").join(path);
    assert!(path.exists(), "no {}; run tests/checkers/install", path.display());
    path
}

fn pyright(tree: Tree, projects: &[String], programs: &[String]) -> Vec<(PathBuf, u64)> {
    let environment =
        |root| json!({"root": root, "extraPaths": [format!("{root}/packages"), installed("python")]});
    let config = json!({
        "include": programs, "pythonVersion": "3.13",
        "executionEnvironments": projects.iter().map(environment).collect::<Value>(),
    });
    let tree = tree.with("pyrightconfig.json", config.to_string());
    let run = finish(
        Command::new(installed("node_modules/.bin/pyright")).arg("--outputjson").current_dir(tree.path("")),
    );
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    assert_eq!(report["summary"]["filesAnalyzed"], programs.len());
    let errors =
        report["generalDiagnostics"].as_array().unwrap().iter().filter(|found| found["severity"] == "error");
    errors
        .map(|error| {
            (error["file"].as_str().unwrap().into(), error["range"]["start"]["line"].as_u64().unwrap() + 1)
        })
        .collect()
}

fn tsc(tree: Tree, _: &[String], programs: &[String]) -> Vec<(PathBuf, u64)> {
    let options = json!({
        "strict": true, "noEmit": true, "skipLibCheck": true, "target": "es2022", "module": "commonjs", "types": [],
        "paths": {"@pulumi/pulumi": [installed("node_modules/@pulumi/pulumi")]},
    });
    let tree = tree.with("tsconfig.json", json!({"compilerOptions": options, "files": programs}).to_string());
    let run = finish(
        Command::new(installed("node_modules/.bin/tsc"))
            .args(["--pretty", "false"])
            .current_dir(tree.path("")),
    );
    let errors: Vec<_> = run
        .stdout
        .lines()
        .filter(|line| !line.starts_with(' '))
        .map(|line| {
            let (file, place) = line.split_once('(').expect(line);
            (file.into(), place.split(',').next().unwrap().parse().expect(line))
        })
        .collect();
    assert_eq!(run.code == 0, errors.is_empty(), "{}", run.stderr);
    errors
}

/// The lines that `impact` lists with one of these verdicts.
fn listed(run: &Run, verdicts: &[&str]) -> BTreeSet<u64> {
    let report = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let uses = findings(&report).iter().flat_map(|finding| finding["uses"].as_array().unwrap());
    uses.filter(|at| verdicts.contains(&at["verdict"].as_str().unwrap()))
        .map(|at| at["line"].as_u64().unwrap())
        .collect()
}
