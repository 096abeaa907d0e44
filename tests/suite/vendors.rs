//! Routes and wire names in the SDKs of fixtures/vendors/, which all stand for one small API.

use std::ffi::OsStr;

use serde_json::json;

use crate::audit::{audit, found};
use crate::support::*;

pub const DOCUMENT: &str = "fixtures/vendors/openapi.yaml";
const GENERATORS: [&str; 5] = ["fern", "openapi-generator", "speakeasy", "stainless", "stripe"];
const CODE: &str = "pots/__init__.py";

pub fn sdk(name: &str) -> Tree {
    Tree::copy_of(format!("fixtures/vendors/{name}"))
}

fn sdks() -> impl Iterator<Item = (String, Tree)> {
    let names = GENERATORS.iter().flat_map(|name| [format!("{name}/python"), format!("{name}/typescript")]);
    names.map(|name| (name.clone(), sdk(&name)))
}

fn disagreements(sources: &[&dyn AsRef<OsStr>]) -> Vec<String> {
    found(sources).into_iter().filter(|row| !row.starts_with("note")).collect()
}

/// The rows for an SDK against the document with one edit.
fn against(from: &str, to: &str, sdk: &Tree) -> Vec<String> {
    let document =
        Tree::new().with("api.yaml", std::fs::read(DOCUMENT).unwrap()).edited("api.yaml", from, to);
    disagreements(&[&document.path("api.yaml"), sdk])
}

#[test]
fn every_generator_agrees_with_the_document_and_with_its_other_language() {
    for name in GENERATORS {
        let (python, typescript) = (sdk(&format!("{name}/python")), sdk(&format!("{name}/typescript")));
        assert_eq!(disagreements(&[&DOCUMENT, &python, &typescript]), NOTHING, "{name}");
        let report = audit(&[&python, &typescript], &["--format=json"]).json();
        assert_eq!(
            (&report["operations"]["joined"], &report["not_compared"]),
            (&json!(2), &json!([])),
            "{name}"
        );
    }
}

#[test]
fn each_kind_of_disagreement_is_found_for_every_generator() {
    let cases = [
        ("paths:", "paths:\n  /lids: { delete: {} }", "error symbol-missing DELETE /lids"),
        ("glaze:", "label: {}\n                glaze:", "error property-missing POST /pots.request.label"),
        (
            "- { name: with_lid",
            "- { name: page, in: query }\n        - { name: with_lid",
            "error property-missing GET /pots/{id}.request.page",
        ),
        ("{ type: integer }", "{ type: boolean }", "error type-differs POST /pots.request.max_litres"),
        ("required: [max_litres]", "", "error requiredness-differs POST /pots.request.max_litres"),
        ("[matt, gloss]", "[matt, gloss, salt]", "error enum-value-missing POST /pots.request.glaze[salt]"),
        (
            "from: { type: string }",
            "from: { type: number }",
            "error type-differs GET /pots/{id}.response.lid.from",
        ),
        ("required: [from]", "", "error requiredness-differs GET /pots/{id}.response.lid.from"),
    ];
    for (name, sdk) in sdks() {
        for (from, to, expected) in cases {
            assert_eq!(against(from, to, &sdk), [expected], "{name}");
        }
    }
}

#[test]
fn a_changed_route_is_risky_and_a_renamed_path_parameter_is_no_change() {
    for (name, old) in sdks() {
        let moved = diff(&old, sdk(&name).edited_everywhere("pots/", "jars/"));
        let [finding] = findings(&moved) else { panic!("{name}: {moved:#}") };
        assert_eq!(
            (&finding["rule"], &finding["severity"]),
            (&json!("route-changed"), &json!("risky")),
            "{name}"
        );
        assert!(finding["message"].as_str().unwrap().contains("GET /jars/{"), "{finding:#}");
    }
    let python = || sdk("stainless/python");
    assert_eq!(changes(&python(), &python().edited(CODE, "{pot_id}\", pot_id", "{id}\", id")), NOTHING);
    assert_eq!(changes(&python(), &python().edited(CODE, "\"/pots\"", "self.home")), NOTHING);
}

#[test]
fn a_changed_wire_name_is_breaking() {
    for (name, member) in [
        ("stripe/python", "Pot.Lid"),
        ("speakeasy/python", "Lid"),
        ("speakeasy/typescript", "Lid"),
        ("fern/typescript", "Lid"),
    ] {
        let new = sdk(name).edited_everywhere("\"from\"", "\"source\"");
        assert_eq!(changes(&sdk(name), &new), [format!("wire-name-changed {member}.origin")], "{name}");
    }
    let python = || sdk("stainless/python");
    assert_eq!(
        changes(&python(), &python().edited(CODE, "\"max_litres\":", "\"litres\":")),
        ["wire-name-changed Pots.create.max_litres"]
    );
    let misspelled = sdk("stainless/typescript").edited_everywhere("max_litres", "maxLitres");
    assert_eq!(
        disagreements(&[&DOCUMENT, &misspelled]),
        ["error wire-name-differs POST /pots.request.max_litres"]
    );
}

#[test]
fn fields_that_only_a_table_declares_have_the_direction_of_their_route() {
    let old = || sdk("openapi-generator/python");
    let edited = |from, to| changes(&old(), &old().edited(CODE, from, to));
    assert_eq!(edited(", \"lid\": (Lid,)", ""), ["output-removed Pot.lid"]);
    let dynamic = || old().edited(CODE, "class Pot:", "class Pot:\n    def __getattr__(self, name): ...");
    let lost = diff(dynamic(), dynamic().edited(CODE, ", \"lid\": (Lid,)", ""));
    assert_eq!(findings(&lost)[0]["severity"], "breaking");
    assert_eq!(edited(", \"glaze\": (Glaze,)", ""), ["input-removed NewPot.glaze"]);
    assert_eq!(edited("\"size\": (int,)", "\"size\": (int, none_type)"), ["input-widened NewPot.size"]);
    assert_eq!(edited("\"id\": (str,), \"lid", "\"id\": (str, none_type), \"lid"), ["output-widened Pot.id"]);
}

#[test]
fn a_snapshot_keeps_routes_and_wire_names() {
    for (name, sdk) in sdks() {
        let stored = Tree::new().with("api.json", finish(command().arg("snapshot").arg(&sdk)).success());
        assert_eq!(rows(&diff(stored.path("api.json"), &sdk)), NOTHING, "{name}");
        assert_eq!(disagreements(&[&DOCUMENT, &stored.path("api.json")]), NOTHING, "{name}");
        let moved = diff(stored.path("api.json"), sdk.edited_everywhere("pots/", "jars/"));
        assert_eq!(findings(&moved)[0]["rule"], "route-changed", "{name}");
    }
}

#[test]
fn the_variants_of_a_union_are_paired_by_their_tag() {
    let with = |lid: &str| sdk("stainless/typescript").edited("index.d.ts", "lid?: Lid", lid);
    let variants = "oneOf: [{ properties: { kind: { const: cork }, size: { type: number } } }, { properties: { kind: { const: tin } } }]";
    let lid = "type: object\n                required: [from]\n                properties:\n                  from: { type: string }";
    let rows = |own| against(lid, variants, &with(own));
    assert_eq!(rows("lid?: { kind: 'tin' } | { kind: 'cork'; size?: number }"), NOTHING);
    assert_eq!(
        rows("lid?: { kind: 'cork'; size?: number }"),
        ["error enum-value-missing GET /pots/{id}.response.lid[tin]"]
    );
    assert_eq!(
        rows("lid?: { kind: 'tin'; size?: number } | { kind: 'cork' }"),
        [
            "error property-missing GET /pots/{id}.response.lid[cork].size",
            "error property-missing GET /pots/{id}.response.lid[tin].size"
        ]
    );
    assert_eq!(rows("lid?: Record<string, object>"), ["error type-differs GET /pots/{id}.response.lid"]);
}

#[test]
fn an_audit_says_what_it_joined_and_what_it_could_not_read() {
    let computed = sdk("stainless/python").edited(CODE, "\"/pots\"", "self.home");
    insta::assert_snapshot!(audit(&[&DOCUMENT, &computed, &sdk("stainless/typescript")], &[]).stdout);
    audit(&[&DOCUMENT, &sdk("stripe/typescript").with("index.js", "")], &[])
        .refused(&["no route can be read in the TypeScript"]);
    let other = sdk("stripe/typescript").edited_everywhere("/pots", "/jars");
    audit(&[&DOCUMENT, &other], &[]).refused(&["no operation in common"]);
    assert!(audit(&[&DOCUMENT], &[]).success().contains("as far as it could be checked"));
}

#[test]
fn an_operation_that_only_private_code_sends_is_not_missing() {
    let hidden = sdk("stainless/python").edited(CODE, "def create", "def _create");
    assert!(found(&[&DOCUMENT, &hidden]).contains(&"note not-checked POST /pots".to_owned()));
    assert_eq!(disagreements(&[&DOCUMENT, &hidden]), NOTHING);
}

#[test]
fn a_base_path_may_be_in_one_source_alone() {
    let below = |name, base: &str| sdk(name).edited_everywhere("/pots", &format!("{base}/pots"));
    let python = below("stripe/python", "/api/v1");
    assert_eq!(disagreements(&[&DOCUMENT, &python]), NOTHING);
    assert_eq!(disagreements(&[&DOCUMENT, &python, &sdk("stripe/typescript")]), NOTHING);
    audit(&[&python, &below("stripe/typescript", "/api/v2")], &[]).refused(&["no operation in common"]);
}
