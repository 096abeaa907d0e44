//! Every way of storing a package gives the same findings, and every bad one a clear refusal.

use crate::support::*;

#[test]
fn a_python_package_reads_the_same_in_every_form() {
    let expected = rows(&diff(PYTHON[0], PYTHON[1]));
    let record = "pulumi_acme-0.0.38.dist-info/METADATA";
    let plain = tar(&built(PYTHON[1], "0.0.38", "PKG-INFO"), "./pulumi_acme-0.0.38/");
    let (first, second) = plain.split_at(3000);
    let installed =
        built(PYTHON[1], "0.0.38", record).into_iter().fold(Tree::new(), |tree, (path, bytes)| {
            let crlf = String::from_utf8(bytes).unwrap().replace('\n', "\r\n");
            tree.with(&format!("site-packages/{path}"), format!("\u{feff}{crlf}"))
        });
    let tree = installed
        .with("site-packages/other/__init__.py", "")
        .with("site-packages/other-9.dist-info/METADATA", "Name: other\nVersion: 9\n")
        .with("old.tar.gz", sdist(PYTHON[0], "0.0.37"))
        .with("new.whl", wheel(PYTHON[1], "0.0.38"))
        .with("no-ending", wheel(PYTHON[1], "0.0.38"))
        .with("sdist.zip", zip(&built(PYTHON[1], "0.0.38", "PKG-INFO"), "pulumi_acme-0.0.38/"))
        .with("members.tgz", [gzip(first), gzip(second), vec![0; 100]].concat())
        .with("plain.tar", &plain);
    for new in [
        "new.whl",
        "no-ending",
        "sdist.zip",
        "members.tgz",
        "plain.tar",
        "site-packages",
        "site-packages/pulumi_acme",
    ] {
        let report = diff(tree.path("old.tar.gz"), tree.path(new));
        assert_eq!(rows(&report), expected, "{new}");
        assert_eq!(report["new"]["version"], "0.0.38", "{new}");
    }
}

#[test]
fn an_npm_tarball_reads_as_its_directory() {
    let tree = Tree::new().with("new.tgz", npm_tarball(TYPESCRIPT[1]));
    assert_eq!(diff(TYPESCRIPT[0], tree.path("new.tgz")), diff(TYPESCRIPT[0], TYPESCRIPT[1]));
}

#[test]
fn a_checkout_needs_a_language_and_its_built_copies_are_ignored() {
    let checkout =
        Tree::of(&[("examples/web/index.ts", "export const url = 1;"), (".venv/lib/x/__init__.py", "")])
            .with_copy("sdk/python/", PYTHON[1])
            .with_copy("sdk/python/bin/", PYTHON[0])
            .with_copy("sdk/nodejs/", TYPESCRIPT[1])
            .with_copy("sdk/nodejs/bin/", TYPESCRIPT[0])
            .with_copy("node_modules/@acme/acme/", TYPESCRIPT[0]);
    run_diff(PYTHON[1], &checkout, &[]).refused(&["both Python", "--language"]);
    for (same, language) in [(PYTHON[1], "--language=python"), (TYPESCRIPT[1], "--language=typescript")] {
        assert_eq!(rows(&run_diff(same, &checkout, &[language, "--format=json"]).json()), NOTHING);
    }
}

#[test]
fn setup_py_gives_the_version_and_floors() {
    let script = "VERSION = '0.0.1'\nsetup(name='pulumi_acme', version=VERSION, python_requires='>=3.8', \
                  install_requires=['pulumi>=3.100.0,<4'])";
    let old = Tree::copy_of(PYTHON[0]).without("pyproject.toml").with("setup.py", script);
    let report = diff(&old, PYTHON[0]);
    assert_eq!(report["old"]["version"], "0.0.1");
    assert_eq!(rows(&report), ["runtime-floor-raised python"]);
}

#[test]
fn two_languages_are_refused_with_a_pointer_to_audit() {
    run_diff(PYTHON[0], TYPESCRIPT[1], &[]).refused(&["Python", "TypeScript", "sdkdrift audit"]);
}
