//! Whether a Python package loads, as `check` and `audit` tell it. `checkers/loads_python.rs` holds `CASES` to Python.

use serde_json::{Value, json};

use crate::server::{Reply, Server};
use crate::support::*;

type Texts = &'static [(&'static str, &'static str)];

/// A package named `kiln` with these files, and without dependencies.
pub struct Case {
    /// Why `kiln` or `kiln.oven` cannot be imported, as the rule and name of `audit`'s finding. Empty if both can.
    pub fault: &'static str,
    pub files: Texts,
}

const INIT: &str = "kiln/__init__.py";
const OVEN: &str = "kiln/oven.py";
const HEAT: &str = "kiln/_heat.py";

const fn loads(files: Texts) -> Case {
    Case { fault: "", files }
}

const fn fails(fault: &'static str, files: Texts) -> Case {
    Case { fault, files }
}

pub const CASES: &[Case] = &[
    loads(&[]),
    fails("import-dangling kiln._heat", &[(INIT, "from ._heat import _a")]),
    fails("import-dangling kiln._heat", &[(OVEN, "import os, kiln._heat")]),
    fails("import-dangling kiln._heat", &[(INIT, "_a = 1; import kiln._heat")]),
    fails("import-dangling kiln._heat", &[(INIT, "import kiln._heat"), ("kiln/_heat.pyi", "")]),
    fails("import-dangling _heat", &[(INIT, "from . import _heat")]),
    fails("import-dangling _heat", &[(INIT, "from kiln import _heat")]),
    fails("import-dangling _heat", &[(INIT, "from . import _heat\nfrom .oven import *")]),
    fails("import-dangling _a", &[(OVEN, "from ._heat import _a"), (HEAT, "_b: _a = dict(_a=1)")]),
    fails(
        "import-dangling _a",
        &[(OVEN, "from ._heat import _a"), (HEAT, ""), ("kiln/_heat.pyi", "_a: int")],
    ),
    fails("import-dangling a", &[(OVEN, "from ._heat import a as _a"), (HEAT, "class B:\n    a = 1")]),
    fails(
        "import-dangling _a",
        &[(OVEN, "from ._heat import _a"), (HEAT, "import logging\nlogging.getLogger(__name__).setLevel(0)")],
    ),
    fails("import-dangling kiln._heat.a", &[(OVEN, "import kiln._heat.a"), (HEAT, "a = 1")]),
    fails("import-dangling kiln._data.b", &[(OVEN, "from ._data import b as _b"), ("kiln/_data/a.py", "")]),
    fails("import-dangling .._heat", &[(OVEN, "from .._heat import _a"), (HEAT, "_a = 1")]),
    fails(
        "import-dangling kiln._gone",
        &[(INIT, "import kiln._b.c"), ("kiln/_b/__init__.py", "import kiln._gone"), ("kiln/_b/c.py", "")],
    ),
    fails("dependency-undeclared glaze", &[(INIT, "from ._heat import *"), (HEAT, "import glaze.colours")]),
    fails("does-not-compile _heat.py", &[(INIT, "from . import _heat"), (HEAT, "def (")]),
    loads(&[(INIT, "from . import _heat\nfrom kiln import _heat, __doc__"), (HEAT, "")]),
    loads(&[(INIT, "try:\n    import glaze as _g\nexcept ImportError:\n    _g = None")]),
    loads(&[(
        INIT,
        "import typing\nif typing.TYPE_CHECKING: from ._heat import _a\ndef _f():\n    import glaze",
    )]),
    loads(&[(INIT, "import contextlib\nwith contextlib.suppress(ImportError):\n    import glaze as _g")]),
    loads(&[(INIT, "'''\nimport glaze\n'''"), (HEAT, "import glaze")]),
    loads(&[
        (OVEN, "from ._data import a as _a\nimport kiln._art"),
        ("kiln/_data/a.py", ""),
        ("kiln/_art/a.txt", ""),
    ]),
    loads(&[
        (OVEN, "from ._heat import _a, _b, _c, _d, _e, _f, _g, _h"),
        (
            HEAT,
            "for _a in [1]: _b = 2\n[_c, *_d] = _e = 1, 2\nif (_f := 1):\n    async def _g(): ...\n\
             def _set():\n    global _h\n    _h = 1\n_set()",
        ),
    ]),
    loads(&[(OVEN, "from ._heat import a as _a"), (HEAT, "from ._b import *"), ("kiln/_b.py", "a = 1")]),
    loads(&[
        (OVEN, "from ._heat import c as _c"),
        (HEAT, "from ._b import *"),
        ("kiln/_b/__init__.py", "from . import c"),
        ("kiln/_b/c.py", ""),
    ]),
    loads(&[(OVEN, "from ._heat import join as _join"), (HEAT, "from os.path import *")]),
    loads(&[(OVEN, "from ._heat import _a"), (HEAT, "def __getattr__(name): return 1")]),
    loads(&[(OVEN, "from ._heat import _a"), (HEAT, "def _fill():\n    globals()['_a'] = 1\n_fill()")]),
    loads(&[(OVEN, "from ._heat import _a"), (HEAT, "exec('_a = 1')")]),
    loads(&[(OVEN, "from ._heat import sep as _s"), (HEAT, "import os, sys\nsys.modules[__name__] = os")]),
    loads(&[
        (OVEN, "from ._heat.a import sep as _s"),
        (HEAT, "import os, sys\nsys.modules[__name__ + '.a'] = os"),
    ]),
    loads(&[
        (INIT, "import sys\nsys.path.append(__path__[0] + '/_vendor')\nimport glaze as _g"),
        ("kiln/_vendor/glaze.py", ""),
    ]),
];

fn record(name: &str, version: &str, requires: &[&str]) -> String {
    let requires: String = requires.iter().map(|line| format!("Requires-Dist: {line}\n")).collect();
    format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{requires}")
}

/// The files are added to the start of those that every version has.
fn code(files: Texts) -> Tree {
    let tree = Tree::of(&[(INIT, "def fire() -> None: ...\n"), (OVEN, "def bake() -> None: ...\n")]);
    files.iter().fold(tree.with("kiln/py.typed", ""), |tree, (path, text)| {
        let rest = std::fs::read_to_string(tree.path(path)).unwrap_or_default();
        tree.with(path, format!("{text}\n{rest}"))
    })
}

/// An unpacked wheel.
pub fn kiln(version: &str, files: Texts, requires: &[&str]) -> Tree {
    code(files).with(&format!("kiln-{version}.dist-info/METADATA"), record("kiln", version, requires))
}

fn audit(source: impl AsRef<std::ffi::OsStr>, flags: &[&str]) -> Run {
    let cache = Tree::new();
    let mut command = command();
    command.env_clear().env("HOME", &cache).env("PIP_CONFIG_FILE", "/dev/null");
    finish(command.arg("audit").arg(&source).arg(cache.flag("--cache-dir", "")).args(flags))
}

/// `severity rule name` for each finding that is no note.
fn found(source: impl AsRef<std::ffi::OsStr>, flags: &[&str]) -> Vec<String> {
    let run = audit(source, &[flags, &["--format=json"]].concat());
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let listed = findings(&report).iter().filter(|finding| finding["severity"] != "note");
    let row = |f: &Value| {
        format!("{} {} {}", f["severity"].as_str().unwrap(), f["rule"].as_str().unwrap(), name_of(f))
    };
    listed.map(row).collect()
}

#[test]
fn each_fault_is_one_error_and_fails_the_check() {
    let old = kiln("1.0.0", &[], &[]);
    for Case { fault, files } in CASES {
        let new = kiln("1.1.0", files, &[]);
        let errors: Vec<_> = found(&new, &[]).iter().map(|row| row.replace(" kiln/", " ")).collect();
        assert_eq!(
            errors,
            Vec::from_iter((!fault.is_empty()).then(|| format!("error {fault}"))),
            "{files:?}"
        );
        let report = diff(&old, &new);
        let is_told =
            rows(&report).iter().any(|row| row.starts_with("load-fails")) || report["gaps"] != json!([]);
        assert_eq!(is_told, !fault.is_empty(), "{files:?}: {report:#}");
    }
}

#[test]
fn what_was_not_built_raises_no_alarm_and_equals_its_wheel() {
    const IMPORTS: Texts =
        &[(INIT, "from .version import __version__\nfrom . import _fast\nfrom ._stamp import _a")];
    let wheel = kiln("1.0.0", IMPORTS, &[])
        .with("kiln/version.py", "__version__ = '1'")
        .with("kiln/_stamp.py", "_a = 1")
        .with("kiln/_fast.cpython-313-x86_64-linux-gnu.so", "");
    let settings =
        "[project]\nname = 'kiln'\nversion = '1.0.0'\ndependencies = []\n[tool.a]\nwrites = 'kiln/_stamp.py'";
    let checkout = code(IMPORTS).with("pyproject.toml", settings).with("native/fast.c", "");
    assert_eq!([changes(&wheel, &checkout), changes(&checkout, &wheel)], [NOTHING, NOTHING]);
    assert_eq!([found(&wheel, &[]), found(&checkout, &[])], [NOTHING, NOTHING]);
    for (source, mention) in [(&wheel, "kiln._fast"), (&checkout, "what a build would add")] {
        let text = audit(source, &[]).prose();
        assert!(text.contains(mention) && text.contains("as far as it could be checked"), "{text}");
    }
    let lacking = Tree::copy_of(&wheel).without("kiln/version.py");
    assert!(changes(&wheel, &lacking).contains(&"load-fails kiln.version".to_owned()));
}

#[test]
fn a_module_that_is_gone_is_told_once() {
    let old = kiln(
        "1.0.0",
        &[
            ("kiln/a/__init__.py", ""),
            ("kiln/a/b.py", "def f(): ..."),
            ("kiln/a/c.py", ""),
            ("kiln/d.py", ""),
        ],
        &[],
    );
    let modules: Vec<_> =
        changes(&old, &kiln("2.0.0", &[], &[])).into_iter().filter(|row| !row.ends_with(".f")).collect();
    assert!(
        modules.iter().any(|row| row.ends_with(" d")) && !modules.iter().any(|row| row.ends_with(" a.c")),
        "{modules:?}"
    );
}

#[test]
fn a_syntax_error_in_a_body_is_an_error_even_if_gaps_are_allowed() {
    let broken = kiln("1.0.0", &[(OVEN, "def _f():\n    return 1 +")], &[]);
    let run = audit(&broken, &["--allow-gaps"]);
    assert!(run.code == 1 && run.stdout.contains("does-not-compile, kiln/oven.py:2"), "{}", run.stdout);
}

#[test]
fn code_is_needed_and_an_api_is_not() {
    let empty = Tree::of(&[("kiln-1.dist-info/METADATA", &record("kiln", "1", &[])), ("README", "")]);
    audit(&empty, &[]).refused(&["no code"]);
    let text = audit(empty.with(INIT, "import os"), &[]).success();
    assert!(text.contains("nothing was found that stops it from loading"), "{text}");
}

#[test]
fn the_verdict_names_what_was_not_checked() {
    let lone = Tree::of(&[("a.py", "import glaze")]);
    for source in [lone.path("a.py"), SCHEMA[0].into()] {
        let text = audit(source, &[]).prose();
        assert!(text.contains("Not checked: whether") && text.contains("as far as it could"), "{text}");
    }
}

/// An index of wheels, each with its version, its one file and its requirements.
fn index(wheels: &[(&str, &str, &str, &[&str])]) -> Server {
    let server = Server::start();
    let file = |name: &str, version: &str| format!("/{}-{version}-py3-none-any.whl", name.replace('-', "_"));
    for &(name, version, module, requires) in wheels {
        let files = vec![
            (format!("{name}-{version}.dist-info/METADATA"), record(name, version, requires).into_bytes()),
            (module.to_owned(), Vec::new()),
        ];
        server.serve(&file(name, version), [Reply::ok(zip(&files, ""))]);
        let own = wheels.iter().filter(|wheel| wheel.0 == name);
        let links: String = own.map(|wheel| format!("<a href='{}'></a>", file(name, wheel.1))).collect();
        server.serve(&format!("/{name}/"), [Reply::ok(links)]);
    }
    server
}

#[test]
fn what_a_dependency_brings_is_no_error() {
    let server = index(&[
        ("clay", "1", "clay.py", &["enamel<2", "mould; extra == 'cast'"]),
        ("enamel", "1", "glaze/__init__.py", &["clay"]),
        ("enamel", "2", "enamel.py", &[]),
        ("mould", "1", "plaster.py", &[]),
    ]);
    let flag = format!("--index-url={}", server.url("/"));
    let with = |files, requires| found(kiln("1.0.0", files, requires), &[&flag]);
    assert_eq!(with(&[(INIT, "import clay")], &["clay"]), NOTHING);
    assert_eq!(with(&[(OVEN, "import glaze")], &["clay"]), ["warning dependency-undeclared glaze"]);
    run_check(kiln("1.0.0", &[], &["clay"]), kiln("1.0.1", &[(INIT, "import glaze")], &["clay"]), &[&flag]);
    assert_eq!(server.requests(), []);

    assert_eq!(with(&[(INIT, "import glaze")], &["mould", "clay"]), NOTHING);
    assert_eq!(with(&[(INIT, "import plaster")], &["clay"]), ["error dependency-undeclared plaster"]);
    assert_eq!(with(&[(INIT, "import plaster")], &["clay[cast]"]), NOTHING);
    assert_eq!(
        with(&[(INIT, "import plaster")], &["clay", "absent"]),
        ["warning dependency-undeclared plaster"]
    );
    let indirect = audit(kiln("1.0.0", &[(INIT, "import glaze")], &["clay"]), &[&flag]).prose();
    assert!(indirect.contains("only because a dependency needs enamel"), "{indirect}");
    assert!(
        !audit(kiln("1.0.0", &[(INIT, "import plaster")], &["mould"]), &[&flag])
            .success()
            .contains("plaster")
    );
    let offline = audit(kiln("1.0.0", &[(INIT, "import glaze")], &["clay"]), &[&flag, "--offline"]);
    assert!(offline.code == 0 && offline.prose().contains("--offline forbids"), "{}", offline.stdout);
}
