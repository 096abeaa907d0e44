//! Installs each invented package with pip, imports it, and holds `check` and `audit` to what Python did.

use std::process::Command;

use crate::python_loading::{CASES, kiln};
use crate::support::*;

/// A folder with the wheel of this version, which is installed in `site`.
fn installed(version: &str, package: Tree) -> (Tree, String) {
    let record = format!("kiln-{version}.dist-info");
    let package = package
        .with(&format!("{record}/WHEEL"), "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        .with(&format!("{record}/RECORD"), "");
    let name = format!("kiln-{version}-py3-none-any.whl");
    let folder = Tree::new().with(&name, zip(&files_in(&package), ""));
    let pip = ["-m", "pip", "install", "--no-index", "--no-compile", "--target=site", &name];
    finish(Command::new("python3").args(pip).current_dir(folder.path(""))).success();
    (folder, name)
}

/// With the standard library and nothing else.
fn loads(folder: &Tree) -> bool {
    let program = "import sys; sys.path.append('site'); import kiln, kiln.oven";
    finish(Command::new("python3").args(["-I", "-S", "-c", program]).current_dir(folder.path(""))).code == 0
}

#[test]
#[ignore = "needs python3 with pip"]
fn check_and_audit_agree_with_python() {
    let (old, old_wheel) = installed("1.0.0", kiln("1.0.0", &[], &[]));
    assert!(loads(&old));
    for case in CASES {
        let (new, wheel) = installed("1.1.0", kiln("1.1.0", case.files, &[]));
        let does_load = loads(&new);
        assert_eq!(does_load, case.fault.is_empty(), "{:?}", case.files);
        let audited = finish(command().arg("audit").arg(new.path(&wheel)).arg("--offline"));
        assert_eq!(audited.code, i32::from(!does_load), "{:?}: {}", case.files, audited.stdout);
        let checked = run_check(old.path(&old_wheel), new.path(&wheel), &[]);
        assert_eq!(checked.code == 0, does_load, "{:?}: {}", case.files, checked.stdout);
    }
}
