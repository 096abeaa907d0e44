//! `audit`, on the provider and on edits of it.

use std::collections::BTreeSet;
use std::ffi::OsStr;

use serde_json::Value;

use crate::npm_loading;
use crate::support::*;

const SERVER_PY: &str = "pulumi_acme/compute/server.py";

fn python() -> Tree {
    Tree::copy_of(PYTHON[0])
}

fn typescript() -> Tree {
    Tree::copy_of(TYPESCRIPT[0])
}

pub fn audit(sources: &[&dyn AsRef<OsStr>], flags: &[&str]) -> Run {
    finish(command().arg("audit").args(sources.iter().map(|source| source.as_ref())).args(flags))
}

/// `severity rule name` for each finding. The exit code must follow from them.
#[track_caller]
pub fn found(sources: &[&dyn AsRef<OsStr>]) -> Vec<String> {
    let run = audit(sources, &["--format=json"]);
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    crate::docs::assert_matches("docs/audit.schema.json", &report);
    assert_eq!(run.code, i32::from(findings(&report).iter().any(|finding| finding["severity"] == "error")));
    let row = |f: &Value| {
        format!("{} {} {}", f["severity"].as_str().unwrap(), f["rule"].as_str().unwrap(), name_of(f))
    };
    findings(&report).iter().map(|finding| row(finding).trim().to_owned()).collect()
}

#[test]
fn one_release_agrees_with_itself_in_any_combination() {
    for version in 0..2 {
        let (python, typescript, schema) = (&PYTHON[version], &TYPESCRIPT[version], &SCHEMA[version]);
        let combinations: [&[&dyn AsRef<OsStr>]; 7] = [
            &[python],
            &[typescript],
            &[schema],
            &[python, typescript],
            &[schema, python],
            &[typescript, schema],
            &[python, typescript, schema],
        ];
        combinations.iter().for_each(|sources| assert_eq!(found(sources), NOTHING));
    }
}

#[test]
fn every_rule_fires_on_its_edit() {
    let against_python = |edited: Tree| found(&[&python(), &edited]);
    let alone = |edited: Tree| found(&[&edited]);
    let (declared, script) = ("compute/server.d.ts", "compute/server.js");
    let cases = [
        (
            against_python(typescript().edited(
                "compute/index.d.ts",
                "const getImage",
                "const getImage: 1; const x",
            )),
            "error symbol-missing compute.get_image",
        ),
        (
            against_python(typescript().edited("types/output.d.ts", "legacyBus?: boolean;", "")),
            "error property-missing compute.Server.disks.legacyBus",
        ),
        (
            against_python(typescript().edited(
                "types/enums/compute/index.d.ts",
                "readonly Large: \"large\";",
                "",
            )),
            "error enum-value-missing compute.Size.large",
        ),
        (
            against_python(typescript().edited_everywhere("cidr: string", "cidr: string[]")),
            "error type-differs compute.Server.firewallRules.cidr",
        ),
        (
            against_python(typescript().edited(script, ":Server'", ":Machine'")),
            "error token-differs compute.Server",
        ),
        (
            against_python(typescript().edited_everywhere("sizeGb", "sizeGB")),
            "error wire-name-differs compute.Server.disks.sizeGb",
        ),
        (
            against_python(typescript().edited("compute/getImage.d.ts", "family: string", "family?: string")),
            "error requiredness-differs compute.get_image.family",
        ),
        (against_python(typescript().edited("package.json", "0.0.37", "0.0.36")), "warning version-differs"),
        (
            against_python(typescript().edited(declared, "A virtual machine.", "@deprecated Old.")),
            "warning deprecation-differs compute.Server",
        ),
        (
            against_python(typescript().edited(script, "[\"password\"] }", "[] }")),
            "warning secrecy-differs compute.Server.password",
        ),
        (
            against_python(typescript().edited(script, "?? 22", "?? 23")),
            "warning default-differs compute.Server.port",
        ),
        (
            against_python(typescript().edited("types/output.d.ts", "legacyBus?", "legacyBus")),
            "note by-design",
        ),
        (
            alone(python().edited(SERVER_PY, "from ._enums import *\n", "")),
            "error type-unresolved compute.Size",
        ),
        (
            alone(python().edited(
                SERVER_PY,
                "__all__ = [",
                "class GetImageResult: ...\n__all__ = ['GetImageResult',",
            )),
            "error name-shadowed compute.GetImageResult",
        ),
        (
            alone(python().edited("pulumi_acme/compute/__init__.py", "from .get_image import *", "")),
            "warning module-unused compute.get_image",
        ),
        (
            alone(python().edited(
                "pulumi_acme/compute/_inputs.py",
                "NotRequired[pulumi.Input[bool]]",
                "NotRequired[str]",
            )),
            "warning forms-disagree compute.ServerDiskArgs.legacy_bus",
        ),
        (
            alone(python().with("pulumi_acme/pulumi-plugin.json", r#"{"version": "${VERSION}"}"#)),
            "error plugin-placeholder package",
        ),
        (
            found(&[
                &python().with("pulumi_acme/pulumi-plugin.json", r#"{"server": "github://a/b"}"#),
                &SCHEMA[0],
            ]),
            "error plugin-differs plugin.server",
        ),
        (
            found(&[
                &crate::vendors::DOCUMENT,
                &crate::vendors::sdk("stripe/typescript").edited("index.d.ts", "\"gloss\"", "(string & {})"),
            ]),
            "warning enum-value-unlisted POST /pots.request.glaze[gloss]",
        ),
        (components("fuel?: string", ""), "error component-input-missing Batch.fuel"),
        (components("", "stop(): void"), "warning component-differs Batch.stop"),
        (
            alone(python().with("pulumi_acme/pulumi-plugin.json", "{\"version\": \"0.0.36\"}")),
            "warning plugin-version-differs package",
        ),
        (alone(python().without("pulumi_acme/py.typed")), "warning py-typed-missing package"),
        (alone(python().with("pulumi_acme/_utilities.py", "def (")), "error does-not-compile _utilities.py"),
        (
            alone(python().edited(SERVER_PY, "import pulumi\n", "import pulumi\nimport pulumi_acme._gone\n")),
            "error import-dangling pulumi_acme._gone",
        ),
        (
            alone(python().edited("pyproject.toml", "\"pulumi>=3.100.0\"", "")),
            "warning dependency-undeclared pulumi",
        ),
        (alone(npm_loading::kiln().without("cli.js")), "error file-missing cli.js"),
        (
            alone(npm_loading::kiln().with("lib/heat.mjs", "exports.heat = 1;")),
            "error format-wrong lib/heat.mjs",
        ),
        (alone(python().with("pulumi_acme/_fast.abi3.so", "")), "note not-checked compiled code"),
    ];
    for (findings, expected) in &cases {
        assert_eq!(findings, &[*expected]);
    }
    let mut fired: BTreeSet<_> =
        cases.iter().map(|(_, row)| row.split(' ').nth(1).unwrap().to_owned()).collect();
    // It needs an index, and so is tested in `update`.
    fired.insert("floor-too-low".to_owned());
    assert_eq!(fired, crate::rules::ids("audit").into_iter().collect());
}

#[test]
fn with_several_sources_a_flaw_only_warns() {
    let flawed =
        python().edited(SERVER_PY, "__all__ = [", "class GetImageResult: ...\n__all__ = ['GetImageResult',");
    assert_eq!(found(&[&flawed, &TYPESCRIPT[0]]), ["warning name-shadowed compute.GetImageResult"]);
}

#[test]
fn a_schema_makes_nested_requiredness_checkable() {
    let edited = typescript().edited("types/output.d.ts", "legacyBus?", "legacyBus");
    assert_eq!(found(&[&edited, &SCHEMA[0]]), ["error requiredness-differs compute.Server.disks.legacyBus"]);
    let overridden =
        r#""required": ["sizeGb"], "language": {"nodejs": {"requiredOutputs": ["sizeGb", "legacyBus"]}}"#;
    let schema = Tree::new().with(
        "s.json",
        std::fs::read_to_string(SCHEMA[0]).unwrap().replace("\"required\": [\"sizeGb\"]", overridden),
    );
    assert_eq!(found(&[&PYTHON[0], &edited, &schema.path("s.json")]), ["note by-design"]);
    assert_eq!(
        found(&[&TYPESCRIPT[0], &schema.path("s.json")]),
        ["error requiredness-differs compute.Server.disks.legacyBus"]
    );
}

#[test]
fn a_lone_file_is_compared_on_what_it_declares() {
    let lone = |version: usize, file: &str| format!("{}/{file}", TYPESCRIPT[version]);
    assert_eq!(found(&[&PYTHON[0], &lone(0, "compute/server.d.ts")]), NOTHING);
    assert!(
        found(&[&PYTHON[0], &lone(1, "compute/server.d.ts")])
            .contains(&"error property-missing compute.Server.firewallRule".to_owned())
    );
    assert_eq!(found(&[&PYTHON[0], &lone(0, "types/input.d.ts")]), NOTHING);
    assert!(found(&[&PYTHON[0], &lone(1, "types/input.d.ts")]).iter().any(|row| row.ends_with("legacyBus")));
    assert!(
        found(&[&PYTHON[0], &lone(1, "compute/snapshot.d.ts")])
            .contains(&"error symbol-missing Snapshot".to_owned())
    );
}

#[test]
fn hand_written_extras_are_listed_and_cyclic_types_end() {
    let extra = "export declare class Fleet extends pulumi.ComponentResource { size: pulumi.Output<number> }\nexport interface ServerState";
    let typescript = typescript()
        .edited("compute/server.d.ts", "export interface ServerState", extra)
        .edited("compute/index.d.ts", "export { ServerArgs,", "export { Fleet, ServerArgs,")
        .edited("types/output.d.ts", "legacyBus?: boolean", "legacyBus?: ServerDisk");
    let python =
        python().edited("pulumi_acme/compute/outputs.py", "Optional[bool]", "Optional['ServerDisk']");
    assert!(
        audit(&[&python, &typescript], &[])
            .success()
            .contains("Hand-written in TypeScript, and not compared: compute.Fleet.")
    );
}

#[test]
fn a_stale_sdk_in_every_format() {
    let output = |format| audit(&[&PYTHON[0], &TYPESCRIPT[1], &SCHEMA[1]], &["--format", format]).stdout;
    assert!(output("table").lines().all(|line| line.chars().count() <= 80));
    insta::assert_snapshot!("table", output("table"));
    insta::assert_snapshot!("markdown", output("markdown"));
    let errors = output("markdown")
        .split("### Errors (")
        .nth(1)
        .unwrap()
        .split(')')
        .next()
        .unwrap()
        .parse::<usize>()
        .unwrap();
    assert_eq!(output("github").matches("::error ").count(), errors + 1, "and one for the verdict");
    assert_eq!(
        roxmltree::Document::parse(&output("junit"))
            .unwrap()
            .descendants()
            .filter(|node| node.has_tag_name("failure"))
            .count(),
        errors + 1
    );
    let sarif: Value = serde_json::from_str(&output("sarif")).unwrap();
    assert_eq!(
        sarif["runs"][0]["results"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|result| result["level"] == "error")
            .count(),
        errors
    );
    crate::formats::assert_inert(
        &audit(&[&PYTHON[0], &crate::formats::hostile().0], &["--format=markdown"]).stdout,
    );
}

#[test]
fn findings_are_accepted_in_the_config_like_any_other() {
    let edited = typescript().edited("types/output.d.ts", "legacyBus?: boolean;", "");
    let with = |config: &str| {
        let tree = Tree::new().with("c.toml", config);
        let flag = tree.flag("--config", "c.toml");
        (audit(&[&PYTHON[0], &edited], &[&flag]), run_check(PYTHON[0], PYTHON[0], &[&flag]))
    };
    let (audited, checked) = with(
        "[[accept]]\nrule = \"property-missing\"\nsymbol = \"compute.Server.disks\"\nreason = \"Known.\"",
    );
    assert_eq!(
        (audited.stderr.as_str(), checked.stderr.as_str()),
        ("", ""),
        "neither command finds the entry idle"
    );
    assert!(audited.success().contains("ACCEPTED (1)"));
    assert!(with("[severity]\nproperty-missing = \"warning\"").0.success().contains("1 warning"));
    assert_eq!([with("ignore-modules = [\"compute\"]").0.code, with("").0.code], [0, 1]);
}

#[test]
fn what_cannot_be_audited_is_exit_2() {
    audit(&[&PYTHON[0], &PYTHON[1]], &[]).refused(&["second Python source", "sdkdrift diff"]);
    let own =
        Tree::new().with("fleet.d.ts", "export declare class Fleet extends pulumi.ComponentResource {}");
    audit(&[&PYTHON[0], &own.path("fleet.d.ts")], &[]).refused(&["fleet.d.ts", "in common"]);
    let broken = python().with(SERVER_PY, "def (");
    let run = audit(&[&broken, &TYPESCRIPT[0]], &[]);
    assert!(
        run.code == 2 && run.stderr.contains("server.py") && !run.stdout.contains("missing"),
        "{}",
        run.stdout
    );
    assert!(audit(&[&broken, &TYPESCRIPT[0]], &["--allow-gaps"]).success().contains("Not read in Python"));
}

/// Audits SDKs that both have a hand-written component, which in TypeScript has these further options and members.
fn components(option: &str, member: &str) -> Vec<String> {
    let in_python = "import pulumi\n__all__ = ['Batch']\nclass Batch(pulumi.ComponentResource):\n    \
        def __init__(self, name: str, max_heat: int = 0, opts: pulumi.ResourceOptions | None = None):\n        \
        super().__init__('acme:index:Batch', name, {}, opts)\n";
    let in_typescript = format!(
        "import * as pulumi from '@pulumi/pulumi';\nexport interface BatchOpts {{ maxHeat?: number; {option} }}\n\
         export declare class Batch extends pulumi.ComponentResource {{\n\
         constructor(name: string, config: BatchOpts, opts?: pulumi.ComponentResourceOptions);\n{member}\n}}"
    );
    let with = |tree: Tree, index: &str, export: &str| {
        let text = tree.read(index) + export;
        tree.with(index, text)
    };
    found(&[
        &with(python(), "pulumi_acme/__init__.py", "\nfrom .batch import *\n")
            .with("pulumi_acme/batch.py", in_python),
        &with(typescript(), "index.d.ts", "\nexport * from './batch';\n")
            .with("batch.d.ts", in_typescript)
            .with("batch.js", ""),
    ])
}

#[test]
fn options_in_one_language_are_parameters_in_another() {
    assert_eq!(components("", ""), NOTHING);
}

#[test]
fn a_parameterized_sdk_has_its_own_version_beside_that_of_its_base() {
    let plugin = r#"{"name": "bridge", "version": "9.0.0", "parameterization": {"version": "0.0.37"}}"#;
    assert_eq!(found(&[&python().with("pulumi_acme/pulumi-plugin.json", plugin)]), NOTHING);
}

#[test]
fn differences_by_design_are_listed_on_request() {
    let edited = typescript().edited("types/output.d.ts", "legacyBus?", "legacyBus");
    let names = |flags| {
        audit(&[&python(), &edited], flags).prose().contains("compute.Server.disks.legacyBus is one of")
    };
    assert_eq!([names(&[]), names(&["--by-design"])], [false, true]);
}
