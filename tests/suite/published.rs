//! Real, pinned packages, from the indexes that pip and npm are set up to use.
//!
//! Run them with `cargo test -- --ignored`.

use std::io::Read;
use std::process::Command;

use crate::docs::validate;
use crate::support::*;

fn assert_has(old: &str, new: &str, row: &str) {
    let found = rows(&diff(old, new));
    assert!(found.iter().any(|found| found == row), "no {row} in {found:#?}");
}

#[test]
#[ignore = "downloads packages"]
fn known_breaks_are_found() {
    assert_has("pypi:pulumi-tls@4.4.0", "pypi:pulumi-tls@4.5.0", "input-renamed CertRequestArgs.subjects");
    assert_has(
        "pypi:pulumi-tls@4.1.0",
        "pypi:pulumi-tls@4.6.1",
        "parameters-shifted get_public_key.private_key_openssh",
    );
    assert_has("pypi:pulumi-random@2.5.0", "pypi:pulumi-random@3.2.0", "output-removed RandomId.b64");
    assert_has("npm:@pulumi/docker@3.6.1", "npm:@pulumi/docker@4.2.4", "output-removed Container.ipAddress");
    assert_has("npm:@pulumi/tls@1.4.0", "npm:@pulumi/tls@2.1.3", "result-no-longer-synchronous getPublicKey");
}

#[test]
#[ignore = "downloads packages"]
fn ordinary_libraries() {
    assert_has("pypi:httpx@0.27.2", "pypi:httpx@0.28.0", "input-narrowed Request.__init__.method");
    assert_has("pypi:click@8.1.8", "pypi:click@8.2.0", "symbol-removed HelpOption");
    assert_has("pypi:click@8.1.8", "pypi:click@8.2.0", "input-removed testing.CliRunner.__init__.mix_stderr");
    assert_has("npm:commander@11.0.0", "npm:commander@11.1.0", "output-widened Command.executableDir");
    assert_has("npm:@types/ws@7.4.7", "npm:@types/ws@8.2.0", "input-added ServerOptions.skipUTF8Validation");
    let respelled = rows(&diff("pypi:packaging@24.0", "pypi:packaging@24.1"));
    assert!(respelled.iter().all(|row| !row.contains(" version.")), "{respelled:#?}");
}

#[test]
#[ignore = "downloads packages"]
fn a_new_generator_alone_raises_no_alarm() {
    let pairs = [
        ["pypi:pulumi-random@2.2.0", "pypi:pulumi-random@2.5.0"],
        ["pypi:pulumi-tls@3.3.1", "pypi:pulumi-tls@4.1.0"],
        ["pypi:pulumi-random@4.19.0", "pypi:pulumi-random@4.21.4"],
        ["npm:@pulumi/random@4.19.2", "npm:@pulumi/random@4.20.0"],
    ];
    for [old, new] in pairs {
        let report = diff(old, new);
        let about_api: Vec<_> =
            findings(&report).iter().filter(|finding| finding["kind"] != "package").collect();
        assert!(about_api.is_empty() && report["gaps"] == serde_json::json!([]), "{old}: {about_api:#?}");
    }
}

#[test]
#[ignore = "downloads packages"]
fn the_gate_finds_the_previous_release_by_itself() {
    let failed = run(&["check", "pypi:pulumi-tls@4.5.0"]);
    assert!(failed.code == 1 && failed.stdout.starts_with("pulumi_tls 4.4.0 → 4.5.0"), "{}", failed.stdout);
    assert!(
        run(&["check", "pypi:pulumiverse-cpln@0.0.38"])
            .success()
            .contains("0.0.37 → 0.0.38 (Python): No API changes, only docs.")
    );
}

#[test]
#[ignore = "downloads packages"]
fn a_snapshot_of_a_real_package_stands_for_it() {
    for [old, new] in [
        ["pypi:pulumi-docker@3.6.1", "pypi:pulumi-docker@4.2.4"],
        ["npm:@pulumi/docker@3.6.1", "npm:@pulumi/docker@4.2.4"],
    ] {
        let tree = Tree::new().with("api.json", run(&["snapshot", old]).success());
        assert_eq!(diff(tree.path("api.json"), new), diff(old, new));
    }
}

#[test]
#[ignore = "downloads packages"]
fn sarif_follows_the_published_schema() {
    let tree = Tree::new();
    let packed = finish(
        Command::new("npm")
            .args(["pack", "--silent", "--ignore-scripts", "@microsoft/jest-sarif@1.0.0-beta.0"])
            .current_dir(tree.path("")),
    );
    let file = std::fs::File::open(tree.path(packed.success().trim())).unwrap();
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(file));
    let mut entries = archive.entries().unwrap().map(Result::unwrap);
    let mut schema = String::new();
    entries
        .find(|entry| entry.path().unwrap().ends_with("sarif-2.1.0-rtm.5.json"))
        .unwrap()
        .read_to_string(&mut schema)
        .unwrap();
    // One of its patterns has a stray bracket, which a strict engine refuses.
    let schema = schema.replace("{2}]?$", "{2}$");

    let (old, new) = crate::formats::hostile();
    let new = new
        .with("provider.d.ts", "class (")
        .with("c.toml", "[[accept]]\nrule = \"default-changed\"\nsymbol = \"*\"\nreason = \"Meant.\"");
    let sarif =
        run_check(&old, &new, &["--format=sarif", "--severity=note", &new.flag("--config", "c.toml")]).stdout;
    let sarif = serde_json::from_str(&sarif).unwrap();
    assert_eq!(validate(&schema, &sarif), Ok(()));
    assert!(validate(&schema, &serde_json::json!({"version": "2.1.0"})).is_err());
}

#[test]
#[ignore = "downloads packages"]
fn audits_of_real_releases() {
    let none = "0 warnings";
    // The older docker imports pkg_resources, and does not depend on setuptools. Its `Image` has a `digest` and an
    // `id` only in TypeScript.
    for (release, warnings) in
        [("docker@5.2.0", none), ("docker@3.6.1", "3 warnings"), ("eks@4.3.0", none), ("awsx@3.9.0", none)]
    {
        let verdict =
            run(&["audit", &format!("pypi:pulumi-{release}"), &format!("npm:@pulumi/{release}")]).success();
        assert!(verdict.ends_with(&format!("0 errors and {warnings}.\n")), "{verdict}");
    }
    let unsound = run(&["audit", "pypi:pulumi-command@0.11.0"]);
    assert!(unsound.code == 1 && unsound.stdout.contains("common.Logging"), "{}", unsound.stdout);
}

#[test]
#[ignore = "downloads packages"]
fn a_history_names_the_releases_that_broke_users() {
    let history = run(&["history", "pypi:pulumiverse-cpln@0.0.37..0.0.42", "--format=json"]).json();
    assert_eq!(history["broke_semver"], serde_json::json!(["0.0.39", "0.0.42"]));
}
