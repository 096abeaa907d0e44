//! An OpenAPI document as a source.

use crate::support::*;

const MAIN: &str = "openapi.yaml";

fn pots() -> Tree {
    Tree::copy_of("fixtures/pots")
}

/// `severity rule name` for each finding but the notes.
fn between(old: &Tree, new: &Tree) -> Vec<String> {
    let report = diff(old.path(MAIN), new.path(MAIN));
    let listed = findings(&report).iter().filter(|finding| finding["severity"] != "note");
    listed
        .map(|f| {
            format!("{} {} {}", f["severity"].as_str().unwrap(), f["rule"].as_str().unwrap(), name_of(f))
        })
        .collect()
}

fn after(from: &str, to: &str) -> Vec<String> {
    between(&pots(), &pots().edited(MAIN, from, to))
}

#[test]
fn each_edit_is_judged_by_its_direction() {
    let edits = [
        ("    delete:", "    put:"),
        ("in: query,", "in: header,"),
        ("in: query,", "in: query, required: true,"),
        ("maximum: 100", "maximum: 50"),
        ("[id, max_litres]", "[id, max_litres, glaze]"),
        ("[id, max_litres]", "[max_litres]"),
        ("[matt, gloss]", "[matt]"),
        ("[matt, gloss]", "[matt, gloss, raw]"),
        ("max_litres: {type: integer}", "max_litres: {type: number}"),
        (", nullable: true", ""),
        ("knob: {type: boolean}", "knob: {type: boolean, nullable: true}"),
        ("knob: {type: boolean}", "knob: {type: boolean, deprecated: true}"),
        ("knob: {type: boolean}", "knob: {type: boolean, writeOnly: true}"),
        ("        201:", "        200:"),
        (
            "required: true\n        content:\n          application/json",
            "required: true\n        content:\n          text/xml",
        ),
        (
            "lid: {$ref: \"#/components/schemas/Lid\"}",
            "lid: {oneOf: [{$ref: \"#/components/schemas/Lid\"}, {type: string}]}",
        ),
    ];
    let listing =
        edits.map(|(from, to)| format!("{from:?} → {to:?}\n    {}\n", after(from, to).join("\n    ")));
    insta::assert_snapshot!(listing.concat());
}

#[test]
fn respelling_is_no_change() {
    let new = pots()
        .edited(MAIN, "3.0.3", "3.1.0")
        .edited(MAIN, "{type: string, nullable: true}", "{type: [string, 'null']}")
        .edited(MAIN, "{id}", "{pot}")
        .edited(MAIN, "name: id", "name: pot")
        .edited(MAIN, "max_litres: {type: integer}", "max_litres: {allOf: [{type: number}, {type: integer}]}")
        .edited(MAIN, "lid: {$ref: \"#/components/schemas/Lid\"}", "lid: {$ref: parts/cover.json}")
        .with(
            "parts/cover.json",
            r#"{"properties": {"knob": {"type": "boolean"}, "fits": {"$ref": "../openapi.yaml#/components/schemas/Pot"}}}"#,
        );
    assert_eq!(between(&pots(), &new), [""; 0]);
    let typed = pots()
        .edited(
            MAIN,
            "in: query, schema: {type: integer, maximum: 100}",
            "in: Query, schema: {type: Integer, maximum: '100'}",
        )
        .edited(MAIN, "required: true", "required: 'True'");
    assert_eq!([between(&pots(), &typed), between(&typed, &pots())], [[""; 0]; 2]);
    let saved = format!("\u{feff}# Pots\n\n{}", pots().read(MAIN)).replace('\n', "\r\n");
    assert_eq!(between(&pots(), &pots().with(MAIN, saved)), [""; 0]);
    assert_eq!(
        between(&new, &Tree::copy_of(new.path("")).edited("parts/cover.json", "boolean", "string")).len(),
        2
    );
}

#[test]
fn a_webhook_has_the_other_direction() {
    let hook = |required: &str| {
        let schema = format!("{{required: [{required}], properties: {{heat: {{type: number}}}}}}");
        let operation =
            format!("{{post: {{requestBody: {{content: {{application/json: {{schema: {schema}}}}}}}}}}}");
        pots().edited(MAIN, "components:", &format!("webhooks:\n  fired: {operation}\ncomponents:"))
    };
    assert_eq!(
        between(&hook("heat"), &hook("")),
        ["breaking output-now-optional webhook POST fired.body.heat"]
    );
    assert!(between(&hook(""), &hook("heat")).iter().all(|row| row.starts_with("compatible")));
}

#[test]
fn what_cannot_be_read_never_passes() {
    for reference in ["https://pots.invalid/lid.json", "../lid.json", "#/components/schemas/Top"] {
        let new = pots().edited(MAIN, "#/components/schemas/Lid", reference);
        let result = run_check(pots().path(MAIN), new.path(MAIN), &[]);
        assert!(result.code == 2 && result.prose().contains(reference), "{}", result.prose());
    }
    let swagger = pots().edited(MAIN, "openapi: 3.0.3", "swagger: '2.0'");
    run_diff(swagger.path(MAIN), pots().path(MAIN), &[]).refused(&["Swagger 2.0", "swagger2openapi"]);
    let doubling: String = (1..40).map(|at| format!("x-{at}: &a{at} [*a{0}, *a{0}]\n", at - 1)).collect();
    let bomb = pots().edited(MAIN, "paths:", &format!("x-0: &a0 [1]\n{doubling}paths:"));
    run_diff(bomb.path(MAIN), pots().path(MAIN), &[]).refused(&["aliases"]);
}

#[test]
fn the_gate_takes_the_versions_from_the_documents_and_their_snapshots() {
    let (old, new) = (pots(), pots().edited(MAIN, "    delete:", "    put:"));
    run(&["snapshot", old.path(MAIN).to_str().unwrap(), &old.flag("--output", "api.json")]).success();
    for (version, code) in [("1.1.0", 1), ("2.0.0", 0)] {
        let new = Tree::copy_of(new.path("")).edited(MAIN, "1.0.0", version);
        for old in [old.path(MAIN), old.path("api.json")] {
            assert_eq!(run_check(old, new.path(MAIN), &[]).code, code);
        }
    }
    assert_eq!(rows(&diff(old.path("api.json"), old.path(MAIN))), [""; 0]);
}
