//! Python that no Pulumi generator wrote.

use crate::support::*;

#[test]
fn new_syntax_in_a_body_is_no_gap() {
    let package = |parameter: &str| {
        let body = "\tself.x = f\"{d[\"(\"]!r:'^{w}} {\n a # '\n}\"\n\ttry: warn(t'{a}')\n\texcept A, B: pass\n\tif f\"{\"}\"}\":\n\t\tself.y = 1";
        Tree::new().with("lib/__init__.py", format!("lazy import json\nNAME = f\"{{\"a\"}}\"\nclass A[T = int]:\n def m(self, {parameter}):\n{body}\n"))
    };
    let report = run_diff(package("a"), package("a, b"), &["--format=json"]).json();
    assert_eq!(
        (rows(&report), &report["gaps"]),
        (vec!["required-input-added A.m.b".to_owned()], &serde_json::json!([]))
    );
}
