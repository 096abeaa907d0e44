//! `schema.json` as a source.

use serde_json::{Value, json};

use crate::support::*;

/// `rule side name` for each change from the provider's schema to an edit of it.
fn after(edit: impl FnOnce(&mut Value)) -> Vec<String> {
    between(|_| {}, edit)
}

fn between(old: impl FnOnce(&mut Value), new: impl FnOnce(&mut Value)) -> Vec<String> {
    let mut schemas: [Value; 2] =
        [(); 2].map(|()| serde_json::from_str(&std::fs::read_to_string(SCHEMA[0]).unwrap()).unwrap());
    old(&mut schemas[0]);
    new(&mut schemas[1]);
    let tree = Tree::new().with("old", schemas[0].to_string()).with("new", schemas[1].to_string());
    let report = diff(tree.path("old"), tree.path("new"));
    let listed = findings(&report).iter().filter(|finding| finding["severity"] != "note");
    listed
        .map(|f| format!("{} {} {}", f["rule"].as_str().unwrap(), f["side"].as_str().unwrap(), name_of(f)))
        .collect()
}

fn server(schema: &mut Value) -> &mut Value {
    &mut schema["resources"]["acme:compute/server:Server"]
}

fn disk(schema: &mut Value) -> &mut Value {
    &mut schema["types"]["acme:compute/ServerDisk:ServerDisk"]
}

#[test]
fn a_schema_diff_has_the_causes_of_its_sdks() {
    let report = diff(SCHEMA[0], SCHEMA[1]);
    for severity in ["breaking", "risky", "compatible"] {
        assert_eq!(
            report["summary"]["causes"][severity],
            diff(PYTHON[0], PYTHON[1])["summary"]["causes"][severity]
        );
    }
    let removed = findings(&report).iter().find(|finding| finding["rule"] == "input-removed").unwrap();
    assert_eq!(
        (name_of(removed), &removed["paths"]),
        ("compute.ServerDisk.legacyBus".to_owned(), &json!(["compute.Server.disks[].legacyBus"]))
    );
    let line = removed["location"]["line"].as_u64().unwrap() as usize;
    assert!(
        std::fs::read_to_string(SCHEMA[0]).unwrap().lines().nth(line - 1).unwrap().contains("\"legacyBus\"")
    );
    assert_eq!(run_check(SCHEMA[0], SCHEMA[1], &[]).code, 1);
    assert!(run(&["changelog", SCHEMA[0], SCHEMA[1]]).success().contains("New resource `compute.Snapshot`"));
}

#[test]
fn a_shared_type_is_judged_on_each_side_that_uses_it() {
    let require = |schema: &mut Value| disk(schema)["required"] = json!(["sizeGb", "legacyBus"]);
    let both = [
        "input-now-required input compute.ServerDisk.legacyBus",
        "output-now-required output compute.ServerDisk.legacyBus",
    ];
    assert_eq!(after(require), both);
    let only_read = |schema: &mut Value| {
        server(schema)["inputProperties"]["disks"] = json!({"type": "string"});
        server(schema)["stateInputs"]["properties"]["disks"] = json!({"type": "string"});
    };
    assert_eq!(
        between(only_read, |schema| [only_read, require].iter().for_each(|edit| edit(schema))),
        both[1..]
    );
    assert_eq!(
        after(only_read),
        ["input-retyped input compute.Server.disks", "state-changed state compute.Server.disks"]
    );
}

#[test]
fn enums_config_unions_and_flags_are_compared() {
    assert_eq!(
        after(|s| s["types"]["acme:compute/Size:Size"]["enum"] = json!([{"name": "Small", "value": "small"}])),
        ["enum-value-removed enum compute.Size.Large"]
    );
    assert_eq!(
        after(|s| s["config"]["defaults"] = json!(["endpoint"])),
        ["input-now-required input config.endpoint"]
    );
    let port = |key: &'static str, value: Value| {
        after(move |schema| server(schema)["inputProperties"]["port"][key] = value)
    };
    assert_eq!(
        port("oneOf", json!([{"type": "integer"}, {"type": "string"}])),
        ["input-widened input compute.Server.port"]
    );
    assert_eq!(port("$ref", json!("pulumi.json#/Any")), ["input-widened input compute.Server.port"]);
    assert_eq!(port("const", json!(22)), ["input-narrowed input compute.Server.port"]);
    assert_eq!(port("plain", json!(true)), ["input-now-plain input compute.Server.port"]);
    assert_eq!(port("default", json!(23)), ["default-changed input compute.Server.port"]);
    assert_eq!(port("secret", json!(true)), ["secrecy-changed input compute.Server.port"]);
    assert_eq!(
        port("willReplaceOnChanges", json!(true)),
        ["replace-on-change-added input compute.Server.port"]
    );
    assert_eq!(port("deprecationMessage", json!("Gone soon.")), ["deprecated input compute.Server.port"]);
}

#[test]
fn another_packages_version_is_no_part_of_a_type() {
    let role = |version: &'static str| {
        move |schema: &mut Value| {
            server(schema)["inputProperties"]["role"] =
                json!({"$ref": format!("/cloud/{version}/schema.json#/resources/cloud:iam%2Frole:Role")});
        }
    };
    assert_eq!(between(role("v5.0.0"), role("v6.1.0")), NOTHING);
}

#[test]
fn a_method_belongs_to_its_resource() {
    let method = |returns: &'static str| {
        move |schema: &mut Value| {
            server(schema)["methods"] = json!({"reboot": "acme:compute/server:Server/reboot"});
            let inputs = json!({"properties": {"__self__": {"type": "ref", "$ref": "#/resources/acme:compute/server:Server"}}});
            schema["functions"]["acme:compute/server:Server/reboot"] =
                json!({"inputs": inputs, "outputs": {"type": returns}});
        }
    };
    assert_eq!(between(method("string"), method("boolean")), ["output-retyped output compute.Server.reboot"]);
}

#[test]
fn a_malformed_schema_is_refused_with_its_line() {
    let text =
        std::fs::read_to_string(SCHEMA[0]).unwrap().replace("\"required\": [\"sizeGb\"]", "\"required\": 7");
    let line = text.lines().position(|line| line.contains("\"required\": 7")).unwrap() + 1;
    run_diff(SCHEMA[0], Tree::new().with("s.json", &text).path("s.json"), &[])
        .refused(&["s.json", &format!("line {line}:")]);
    run_diff(SCHEMA[0], Tree::new().with("s.json", &text[..900]).path("s.json"), &[])
        .refused(&["not valid JSON"]);
    run_diff(SCHEMA[0], PYTHON[1], &[]).refused(&["audit"]);
}
