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

/// The messages of the changes between two small schemas in YAML, each of which is given without its name.
fn told(old: &str, new: &str) -> Vec<String> {
    let tree = Tree::new()
        .with("old.yaml", format!("name: kiln\n{old}"))
        .with("new.YML", format!("name: kiln\n{new}"));
    let report = diff(tree.path("old.yaml"), tree.path("new.YML"));
    let listed = findings(&report).iter().filter(|finding| finding["severity"] != "note");
    listed
        .map(|f| format!("{}: {}", f["severity"].as_str().unwrap(), f["message"].as_str().unwrap()))
        .collect()
}

fn oven(input: &str) -> String {
    format!("resources:\n  kiln:index:Oven:\n    inputProperties:\n      door: {input}\n")
}

#[test]
fn yaml_is_read_with_its_own_lines() {
    let old = "\u{feff}name: kiln\r\n# Comment.\r\nresources:\r\n  kiln:index:Oven:\r\n    inputProperties:\r\n      \
        heat: &text {type: string}\r\n\r\n      on: *text\r\n";
    let tree = Tree::of(&[
        ("old.yaml", old),
        ("new.yaml", &old.replace("      on: *text\r\n", "")),
        ("bad.yaml", "a: ["),
    ]);
    let report = diff(tree.path("old.yaml"), tree.path("new.yaml"));
    assert_eq!(rows(&report), ["input-removed Oven.on"]);
    assert_eq!(findings(&report)[0]["location"]["line"], 8);
    run_diff(tree.path("old.yaml"), tree.path("bad.yaml"), &[]).refused(&["bad.yaml", "not YAML", "line 1"]);
}

#[test]
fn what_the_binder_takes_for_one_thing_is_no_change() {
    let own_provider = "{$ref: '#/resources/pulumi:providers:kiln'}";
    let foreign = |pointer: &str| format!("{{$ref: '/clay/v1.0.0/schema.json#/{pointer}'}}");
    for (old, new) in [
        ("{$ref: '#/provider'}".to_owned(), own_provider.to_owned()),
        (foreign("provider"), foreign("resources/pulumi:providers:clay")),
        ("{type: string, $ref: '#/types/kiln:index:Label'}".to_owned(), "{type: string}".to_owned()),
        ("{type: string, willReplaceOnChanges: true}".to_owned(), "{type: string}".to_owned()),
    ] {
        assert_eq!(told(&oven(&old), &oven(&new)), NOTHING, "{old}");
    }
    let hue =
        |name: &str| format!("types:\n  kiln:index:Hue: {{type: string, enum: [{{value: red{name}}}]}}");
    assert_eq!(told(&hue(""), &hue(", name: Red")), NOTHING);
    assert_eq!(told(&hue(""), &hue(", name: Ruby")).len(), 1);
    let provider =
        |outputs: &str| format!("provider: {{properties: {{{outputs}}}}}\n{}", oven("{type: string}"));
    assert_eq!(told(&provider("retries: {type: integer}"), &provider("")), NOTHING);
    let result = |outputs: &str| {
        format!("functions:\n  kiln:index:getOven: {{outputs: {{properties: {{{outputs}}}}}}}")
    };
    assert!(
        told(&result(""), &result("size: {type: integer}")).iter().all(|it| it.starts_with("compatible"))
    );
}

#[test]
fn each_sdk_keeps_its_names() {
    let with = |language: &str| format!("language: {{{language}}}\nresources:\n  kiln:fire:Oven: {{}}\n");
    for (old, new, expected) in [
        ("", "python: {packageName: pulumi_kiln}, csharp: {namespaces: {fire: Fire, kiln: Kiln}}", ""),
        ("", "python: {packageName: clay}", "The package is now clay in Python, where it was pulumi_kiln."),
        (
            "go: {importBasePath: a/b}",
            "go: {importBasePath: a/c}",
            "The package is now a/c in Go, where it was a/b.",
        ),
        (
            "java: {}",
            "java: {basePackage: org.clay}",
            "The package is now org.clay.kiln in Java, where it was com.pulumi.kiln.",
        ),
        (
            "csharp: {}",
            "csharp: {namespaces: {fire: FIRE}}",
            "The module fire is now FIRE in .NET, where it was Fire.",
        ),
    ] {
        assert_eq!(told(&with(old), &with(new)).concat().trim_start_matches("breaking: "), expected);
    }
    let named =
        |name: &str| format!("language: {{csharp: {{}}}}\n{}", oven(&format!("{{type: string{name}}}")));
    assert_eq!(told(&named(""), &named(", language: {csharp: {name: Door}}")), NOTHING);
    assert_eq!(
        told(&named(""), &named(", language: {csharp: {name: Hatch}}")),
        ["breaking: The input Oven.door is now Hatch in .NET, where it was Door."]
    );
}

#[test]
fn a_new_resource_takes_the_name_of_a_type_only_in_go() {
    let types = "types:\n  kiln:index:OvenDoor: {properties: {size: {type: integer}}}\n";
    let old = format!("{types}{}", oven("{$ref: '#/types/kiln:index:OvenDoor'}"));
    let new = format!("{old}  kiln:index:OvenDoor: {{}}\n");
    let breaks = |language: &str| {
        let all = told(&format!("{language}{old}"), &format!("{language}{new}"));
        all.into_iter().filter(|message| message.starts_with("breaking")).collect::<Vec<_>>()
    };
    assert_eq!(breaks("language: {csharp: {}}\n"), NOTHING);
    assert_eq!(
        breaks("language: {go: {}}\n"),
        ["breaking: The input type OvenDoor is now OvenDoorType in Go, where it was OvenDoor."]
    );
}

#[test]
fn only_a_plain_input_becomes_a_pointer_in_go() {
    let schema = |required: &str| {
        let inputs = "{heat: {type: string}, tags: {type: array, items: {type: string}}}";
        format!(
            "language: {{go: {{}}}}\nresources:\n  kiln:index:Tray: {{inputProperties: {inputs}, requiredInputs: {required}}}\n\
             functions:\n  kiln:index:getOven: {{inputs: {{properties: {inputs}, required: {required}}}}}\n"
        )
    };
    let all = told(&schema("[heat, tags]"), &schema("[]"));
    assert_eq!(
        all.iter().filter(|message| !message.starts_with("compatible")).collect::<Vec<_>>(),
        ["breaking: The input getOven.heat is now optional, which makes it a pointer in Go."]
    );
}

#[test]
fn every_schema_has_a_provider() {
    let (without, with) =
        (oven("{}"), |inputs: &str| format!("provider: {{inputProperties: {{{inputs}}}}}\n{}", oven("{}")));
    assert_eq!([told(&with(""), &without), told(&without, &with(""))], [NOTHING; 2]);
    assert_eq!(
        told(&with("zone: {type: string}"), &without),
        ["breaking: The input Provider.zone was removed."]
    );
}
