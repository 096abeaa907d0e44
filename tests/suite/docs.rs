//! Holds the docs to what the binary does.

use std::fs::read_to_string;

use crate::support::*;

#[test]
fn the_rule_reference_is_current() {
    let help = "run: cargo run -- explain --format markdown --output docs/rules.md";
    assert!(
        read_to_string("docs/rules.md").unwrap() == run(&["explain", "--format=markdown"]).success(),
        "{help}"
    );
}

#[test]
fn the_readme_shows_real_output() {
    let output = run_diff(PYTHON[0], PYTHON[1], &["--severity=risky"]).success();
    assert!(read_to_string("README.md").unwrap().contains(&output), "the README should show:\n{output}");
}

fn assert_matches_schema(report: &serde_json::Value) {
    assert_matches("docs/report.schema.json", report);
}

pub fn assert_matches(schema: &str, report: &serde_json::Value) {
    assert_eq!(validate(&read_to_string(schema).unwrap(), report), Ok(()));
}

pub fn validate(schema: &str, report: &serde_json::Value) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:schema", serde_json::from_str(schema).unwrap()).unwrap();
    let root = compiler.compile("urn:schema", &mut schemas).unwrap();
    schemas.validate(report, root).map_err(|error| format!("{error:#}"))
}

#[test]
fn reports_match_the_json_schema() {
    let broken = Tree::copy_of(PYTHON[1]).with("pulumi_acme/provider.py", "class (");
    assert_matches_schema(&diff(PYTHON[0], &broken));
    assert_matches_schema(
        &serde_json::from_str(&run_check(PYTHON[0], PYTHON[1], &["--format=json"]).stdout).unwrap(),
    );
    for (_, _, old, new) in crate::rules::pairs() {
        assert_matches_schema(&run_diff(old, new, &["--format=json", "--severity=note"]).json());
    }
}
