//! What is public in an ordinary package, and what it is called.

use crate::support::*;

type Texts<'a> = &'a [(&'a str, &'a str)];

const WHEEL: (&str, &str) = ("lib-1.dist-info/METADATA", "Name: lib\nVersion: 1\n");
const OLD: &str = "def f(a: int, b: int): ...\n";

/// The rows for taking a parameter away wherever it is.
fn without_parameter(files: &[(&str, &str)]) -> Vec<String> {
    let parameter = if files.iter().any(|(path, _)| path.contains(".py")) { ", b: int" } else { ", b: 2" };
    changes(&Tree::of(files), &Tree::of(files).edited_everywhere(parameter, ""))
}

#[test]
fn python_names_are_the_shortest_public_ones() {
    let cases: [(Texts, &[&str]); 10] = [
        (&[WHEEL, ("lib/__init__.py", "from ._impl import f"), ("lib/_impl.py", OLD)], &["f"]),
        (&[WHEEL, ("lib/__init__.py", "from lib.core import *"), ("lib/core.py", OLD)], &["f"]),
        (
            &[
                WHEEL,
                ("lib/__init__.py", "if TYPE_CHECKING:\n from ._a import f as g\nelse:\n g = None"),
                ("lib/_a.py", OLD),
            ],
            &["g"],
        ),
        (
            &[
                WHEEL,
                ("lib/__init__.py", "from ._a import f\n__all__ = ['X']\nX = 1"),
                ("lib/_a.py", OLD),
                ("lib/tests/t.py", OLD),
            ],
            &[],
        ),
        (
            &[
                WHEEL,
                ("lib/__init__.py", "X = 1"),
                ("lib/a.py", "from ._b import f\ndef g(): ..."),
                ("lib/_b.py", OLD),
            ],
            &[],
        ),
        (&[WHEEL, ("lib/__init__.py", "def f(): ..."), ("lib/__init__.pyi", OLD)], &["f"]),
        (&[WHEEL, ("lib-stubs/__init__.pyi", OLD)], &["f"]),
        (
            &[WHEEL, ("lib.py", OLD), ("extra/__init__.py", OLD), ("_speed/__init__.py", OLD)],
            &["extra.f", "f"],
        ),
        (
            &[WHEEL, ("space/inner/__init__.py", "from space.inner._a import f"), ("space/inner/_a.py", OLD)],
            &["f"],
        ),
        (
            &[
                ("pyproject.toml", "[project]\nname = 'lib'"),
                ("src/lib/a.py", OLD),
                ("src/lib/__init__.py", ""),
                ("tests/__init__.py", OLD),
                ("tool.py", OLD),
            ],
            &["a.f"],
        ),
    ];
    for (files, symbols) in cases {
        assert_eq!(
            without_parameter(files),
            symbols.iter().map(|symbol| format!("input-removed {symbol}.b")).collect::<Vec<_>>(),
            "{files:?}"
        );
    }
}

#[test]
fn a_move_is_no_change_while_every_import_works() {
    let old = Tree::of(&[
        WHEEL,
        ("lib/__init__.py", "from .core import f"),
        ("lib/core.py", &format!("{OLD}def g(): ...")),
    ]);
    let moved = |core: &str| {
        Tree::of(&[
            WHEEL,
            ("lib/__init__.py", "from ._f import f"),
            ("lib/_f.py", OLD),
            ("lib/core.py", core),
        ])
    };
    assert_eq!(changes(&old, &moved("from ._f import f\ndef g(): ...")), NOTHING);
    assert_eq!(changes(&old, &moved("def g(): ...\ndef __getattr__(name):\n if name == 'f': ...")), NOTHING);
    assert_eq!(changes(&old, &moved("def g(): ...")), ["symbol-removed core.f"]);
}

#[test]
fn typescript_entry_points() {
    const F: &str = "export declare function f(a: 1, b: 2): void;";
    const AMBIENT: &str = "declare module 'lib' { namespace N { function f(a: 1, b: 2): void; } }";
    let cases: [(&str, Texts, &[&str]); 12] = [
        (
            r#""types": "t/main.d.ts""#,
            &[("t/main.d.ts", "export * from './a.js';"), ("t/a.d.ts", F), ("t/dead.d.ts", F)],
            &["f"],
        ),
        (r#""main": "./out/lib.js""#, &[("out/lib.d.ts", F)], &["f"]),
        (r#""types": "dist/index.d.ts""#, &[("src/index.ts", "export function f(a: 1, b: 2) {}")], &["f"]),
        (
            r#""exports": {".": {"import": "./i.mjs"}, "./x": {"types": "./x.d.cts"}}"#,
            &[("i.d.mts", "export { f as g } from './a.mjs';"), ("a.d.mts", F), ("x.d.cts", F)],
            &["g", "x.f"],
        ),
        (
            r#""types": "i.d.cts", "exports": {".": "./i.cjs", "./x": {"import": "./x.mjs", "require": "./x.cjs"}}"#,
            &[
                ("i.d.cts", "export {};"),
                ("x.d.cts", F),
                ("x.d.mts", "export { f } from './a.mjs';"),
                ("a.d.mts", "export function f(): void;"),
            ],
            &["x.f"],
        ),
        (
            r#""types": "i.d.ts""#,
            &[
                ("i.d.ts", "/// <reference path='a.d.ts' />\nexport = f;"),
                ("a.d.ts", "declare function f(a: 1, b: 2): void;"),
            ],
            &["f"],
        ),
        (
            r#""exports": {"./*": "./d/*.js", "./own/*": null}"#,
            &[("d/a/b.d.ts", F), ("d/own/c.d.ts", F)],
            &["a.b.f"],
        ),
        (
            r#""types": "i.d.ts", "typesVersions": {"<4": {"*": ["old/*"]}, ">=5": {"*": ["new/*"]}}"#,
            &[("i.d.ts", "export {};"), ("new/i.d.ts", F)],
            &["f"],
        ),
        (r#""types": "i.d.ts""#, &[("i.d.ts", "export default function (a: 1, b: 2): void;")], &["default"]),
        (
            r#""types": "i.d.ts""#,
            &[(
                "i.d.ts",
                "declare class L { m(a: 1, b: 2): void }\ndeclare namespace L { function f(a: 1, b: 2): void }\nexport = L;",
            )],
            &["L.m", "f"],
        ),
        (
            r#""types": "i.d.ts""#,
            &[("i.d.ts", "/// <reference path='./a.d.ts' />"), ("a.d.ts", AMBIENT)],
            &["N.f"],
        ),
        (
            r#""types": "i.d.ts""#,
            &[
                ("i.d.ts", "import './a';\nexport interface I {}\nexport declare const i: I;"),
                ("a.d.ts", "export {};\ndeclare module './i' { interface I { m(a: 1, b: 2): void } }"),
            ],
            &["I.m"],
        ),
    ];
    for (fields, files, symbols) in cases {
        let manifest = format!(r#"{{"name": "lib", {fields}}}"#);
        let expected: Vec<_> = symbols.iter().map(|symbol| format!("input-removed {symbol}.b")).collect();
        assert_eq!(
            without_parameter(&[files, &[("package.json", &manifest)]].concat()),
            expected,
            "{fields}"
        );
    }
}

#[test]
fn a_package_without_types_says_so() {
    let script = Tree::of(&[("package.json", r#"{"name": "@acme/lib"}"#), ("index.js", "exports.a = 1;")]);
    run_diff(&script, &script, &[]).refused(&["no type declarations", "npm:@types/acme__lib"]);
    let untyped = Tree::of(&[WHEEL, ("lib.py", "def f(a): ...")]);
    let run = run_diff(&untyped, &untyped, &[]);
    assert!(
        run.code == 0 && run.stderr.contains("no type annotations") && run.stderr.contains("types-lib"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_snapshot_stands_for_an_ordinary_package() {
    let python = "from typing import *\nT = TypeVar('T', bound=int)\nclass A(Generic[T]):\n def m(self, on: Callable[[T], None], *, b: tuple[int, str] = None) -> Self: ...";
    let typescript = "export class A<T extends { a: 1 } = never> { static m(on: (t: keyof T) => void, b: [1, bigint] & {}): this }";
    for (file, text) in [("lib/__init__.py", python), ("index.d.ts", typescript)] {
        let (old, new) =
            (Tree::new().with(file, text), Tree::new().with(file, text.replace(" b:", " c: int, b:")));
        let stored = Tree::new().with("api.json", finish(command().arg("snapshot").arg(&old)).success());
        assert_eq!(findings(&diff(stored.path("api.json"), &new)), findings(&diff(&old, &new)));
        assert_eq!(rows(&diff(stored.path("api.json"), &old)), NOTHING);
    }
}
