//! The crate as a Rust program uses it.

use sdkdrift::{Config, Finding, Options, Outcome};
use serde_json::{Value, json};

use crate::support::{PYTHON, TYPESCRIPT, Tree, findings, run_check};

fn row(finding: &Finding) -> Value {
    let mut row = json!({
        "change": finding.change(),
        "rule": finding.rule_id(),
        "severity": finding.severity(),
        "kind": finding.kind(),
        "symbol": finding.symbol(),
        "member": finding.member(),
        "side": finding.side(),
        "old": finding.old_value(),
        "new": finding.new_value(),
        "renamed_to": finding.renamed_to(),
        "evidence": finding.evidence(),
        "paths": finding.paths(),
        "more_paths": finding.more_paths(),
        "location": finding.location(),
        "message": finding.message(),
        "fingerprint": finding.fingerprint(),
        "accepted": finding.accepted(),
    });
    if let Some(way) = finding.within() {
        row["within"] = json!(way);
    }
    if let Some(objection) = finding.fails_gate() {
        row["fails_gate"] = json!(objection);
    }
    row
}

#[test]
fn findings_and_the_gate_give_all_that_the_json_has() {
    let text = "[[accept]]\nrule = 'input-removed'\nsymbol = '*'\nreason = 'retired'\n";
    let folder = Tree::of(&[("sdkdrift.toml", text)]);
    let config = Config::read(folder.path("sdkdrift.toml")).unwrap();
    for [old, new] in [PYTHON, TYPESCRIPT] {
        let flags = ["--format=json", "--severity=note", &folder.flag("--config", "sdkdrift.toml")];
        let printed: Value = serde_json::from_str(&run_check(old, new, &flags).stdout).unwrap();
        let report = sdkdrift::check(old, new, &Options::default(), &config).unwrap();
        assert_eq!(report.findings().iter().map(row).collect::<Vec<_>>(), findings(&printed));
        assert!(report.findings().iter().any(|finding| finding.accepted() == Some("retired")));

        let gate = report.gate().unwrap();
        let expected = json!({
            "passed": gate.outcome() == Outcome::Passed,
            "reason": gate.reason(),
            "next_version": gate.next_version(),
            "accept": gate.accept(),
            "warnings": gate.warnings(),
        });
        assert_eq!(printed["gate"], expected);
    }
}

#[test]
fn stated_versions_decide_the_gate() {
    let outcome = |new_version: &str| {
        let mut options = Options::default();
        options.old_version = Some("1.0.0".to_owned());
        options.new_version = Some(new_version.to_owned());
        let report = sdkdrift::check(PYTHON[0], PYTHON[1], &options, &Config::default());
        report.map(|report| report.gate().unwrap().outcome()).ok()
    };
    assert_eq!(
        ["2.0.0", "1.1.0", "0.9.0"].map(outcome),
        [Some(Outcome::Passed), Some(Outcome::Failed), None]
    );
}

#[test]
fn a_mistake_in_a_config_text_names_its_line() {
    let error = "allow-gaps = true\nfail-on = 'sometimes'\n".parse::<Config>().unwrap_err().to_string();
    assert!(error.contains("line 2") && error.contains("sometimes"), "{error}");
}
