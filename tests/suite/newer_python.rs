//! Python that is newer than the parser, in packages and in programs.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn new_syntax_in_a_body_is_no_gap() {
    let package = |parameter: &str| {
        let body = "\t\tself.x = f\"{d[\"(\"]!r:'^{w}} {\n a # '\n}\"\n\t\ttry: warn(t'{a}')\n\t\texcept A, B: pass\n\t\tif f\"{\"}\"}\":\n\t\t\tself.y = 1";
        Tree::new().with("lib/__init__.py", format!("lazy import json\nNAME = f\"{{\"a\"}}\"\nclass A[T = int]:\n\tdef m(self, {parameter}):\n{body}\n"))
    };
    assert_eq!(changes(&package("a"), &package("a, b")), ["required-input-added A.m.b"]);
}

fn library(source: &str) -> Tree {
    Tree::new().with("lib/__init__.py", source)
}

/// The same by the skeleton and by `--parse-all`.
fn snapshot(source: &str) -> String {
    let tree = library(source);
    let take = |flags: &[&str]| {
        let run = finish(command().arg("snapshot").arg(&tree).args(flags));
        assert_eq!(run.stderr, "", "{source}");
        run.success()
    };
    let text = take(&[]);
    assert_eq!(text, take(&["--parse-all"]), "{source}");
    text
}

/// What the removal of `lib.ping` does to a program whose first line imports `lib`.
fn impact(program: &str) -> Value {
    let old = library("def ping(): ...\ndef keep(): ...");
    let new = library("def keep(): ...");
    let program = Tree::new().with("main.py", format!("import lib\n{program}\n"));
    let run = finish(command().arg("impact").args([&old, &new, &program]).arg("--format=json"));
    serde_json::from_str(&run.stdout).expect(&run.stderr)
}

#[test]
fn the_default_of_a_type_parameter_is_recorded() {
    for declaration in [
        "class Box[T = DEFAULT]: ...",
        "class Box[K: (str, bytes), T: object = DEFAULT,](dict[K, T]): ...",
        "class Box[\n    T = DEFAULT,  # it's (1)\n    *Ts = *tuple[int, ...],\n    **P = [int, str],\n]: ...",
        "async def first[T = DEFAULT, **P = ...](items: list[T] = []) -> T: ...",
        "type Pair[T = DEFAULT] = tuple[T, T]",
        "size = 1; type Pair[T = DEFAULT] = tuple[T, T]",
        "if size: type Pair[T = DEFAULT] = tuple[T, T]",
    ] {
        let with = |default| snapshot(&declaration.replace("DEFAULT", default));
        assert_ne!(with("int"), with("float"), "{declaration}");
    }
}

#[test]
fn soft_keywords_are_still_names() {
    let source = "from lazy import a\nlazy = type(1)\ntype: int = 2\ndef f(t, rf): raise lazy from t";
    let without = source.replace("lazy = ", "_ = ");
    assert_eq!(changes(&library(source), &library(&without)), ["symbol-removed lazy"]);
}

#[test]
fn a_use_is_found_at_its_line_and_column() {
    for program in [
        r#"f"{lib.ping()}""#,
        r#"f"é{names["é"]} {lib.ping("}")!r:>9}""#,
        r#"f"{f"{f"{lib.ping()}"}"}""#,
        r#"f"{"\n".join(lib.ping())}""#,
        r#"f"\N{DIGIT ONE}{{{1:{width}.{lib.ping()}}}}""#,
        r#"rf"\N{lib.ping() = }""#,
        r#"f"{a != b}{(lambda x=1: x)(lib.ping())=!s:#x}".upper()"#,
        "f'{ # a comment with ' and }\n    lib.ping()\n}'",
        "('a' f'{a}'\n 'b' f'''\n{lib.ping()}''' 'c')",
        r#"t"{a}" Rt"\{lib.ping()}""#,
        "match f'{a['b']}':\n    case 1: lib.ping()",
        "try: pass\nexcept KeyError, lib.ping: pass",
        "try: pass\nexcept* KeyError, OSError,: type A = lib.ping",
        "class Box[T = lib.ping]: ...",
        "def f[T: lib.ping = int](): ...",
        "type Row[*Ts = *tuple[lib.ping, ...]] = tuple[*Ts]",
        "if a: lazy import lib as later; later.ping()",
    ] {
        let before: Vec<_> = program[..program.find("ping").unwrap()].split('\n').collect();
        let expected = json!([before.len() + 1, before.last().unwrap().chars().count() + 1]);
        let report = impact(program);
        assert_eq!(report["gaps"], json!([]), "{program}");
        let uses = findings(&report)[0]["uses"].as_array().unwrap();
        let found: Vec<_> = uses.iter().map(|at| json!([at["line"], at["column"]])).collect();
        assert_eq!(found, [expected], "{program}");
    }
}

#[test]
fn a_syntax_error_is_a_gap_at_its_line() {
    // Each error is on the last line of its text.
    for program in [
        "a = f'{b['c']}'\nd = = 1",
        "a = f'{b['c']} {\n1 +}'",
        "a = f'''{b['''c''']}\n{}'''",
        "a = t'''{b}\n}'''",
        "a = t'''{b}\n{c!z}'''",
        "a = t'''{b}\n\\x4'''",
        "a = f'{b:'}'",
        "a = t'{b}' 'c'",
        "a = f'{b}' t'{c}'",
        "a = f'{b}' b'c'",
        "class A[T = int,\n U = ]: ...",
        "class A[T = int = str]: ...",
        "try: pass\nexcept A, B as error: pass",
        "try: pass\nexcept*: pass",
        "try: pass\nexcept as error: pass",
        "a = 1; type B",
        "lazy def f(): ...",
    ] {
        let report = impact(&format!("{program}\nafter = 1"));
        let reason = report["gaps"][0]["reason"].as_str().unwrap_or_default();
        assert!(reason.starts_with(&format!("line {}:", program.lines().count() + 1)), "{program}: {reason}");
    }
}

#[test]
fn a_long_template_is_read_and_a_deep_one_is_a_gap() {
    let long = format!("f'{}' {} f'{{lib.ping()}}'", "{a['b']} ".repeat(30_000), "f'{a}' ".repeat(30_000));
    let report = impact(&long);
    assert_eq!((&report["gaps"], &report["summary"]["lines"]["breaks"]), (&json!([]), &json!(1)));

    let nested =
        |open: &str, close: &str, levels| format!("{}a{}", open.repeat(levels), close.repeat(levels));
    assert_eq!(impact(&nested("f'{", "}'", 149))["gaps"], json!([]));
    for deep in [nested("f'{", "}'", 100_000), format!("t'{}'", nested("{a:", "}", 100_000))] {
        assert_eq!(impact(&deep)["gaps"][0]["in"], "program");
    }
    let report = impact(&format!("t'{{{}}}'", nested("(", ")", 100_000)));
    assert!(report["gaps"][0]["reason"].as_str().unwrap().contains("--max-depth"), "{}", report["gaps"]);
}
