//! Packages that are too large, too deep or circular. Each run has a cap on its memory and its CPU time.
#![cfg(unix)]

use std::ffi::OsStr;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::*;

const GIB: u64 = 1 << 30;

/// Most of the memory is address space for the stacks of a debug build.
fn capped(command: &str, old: impl AsRef<OsStr>, new: impl AsRef<OsStr>, flags: &[&str]) -> Run {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        "ulimit -v 4000000; ulimit -t 60; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_sdkdrift"),
        command,
    ]);
    finish(shell.arg(old).arg(new).args(flags).env("RAYON_NUM_THREADS", "1"))
}

/// A tarball whose first entry has this much of zeros.
fn bomb(name: &str, kind: tar::EntryType, size: u64) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.set_path(name).unwrap();
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    [gzip(header.as_bytes()), gzip(&vec![0; 1 << 22]).repeat((size >> 22) as usize + 1)].concat()
}

#[test]
fn what_is_too_large_is_refused_with_its_limit_and_flag() {
    let (small, zeros) = (wheel(PYTHON[0], "0.0.37"), vec![("a/b.py".to_owned(), vec![b'\n'; 3 << 20])]);
    let mut understated = zip(&zeros, "");
    let directory = memchr::memmem::rfind(&understated, b"PK\x01\x02").unwrap();
    understated[directory + 24..directory + 28].copy_from_slice(&9_u32.to_le_bytes());
    let long = vec![(format!("{}.py", "a/".repeat(600)), Vec::new())];
    let cases: [(Vec<u8>, &[&str], &str, &str); 10] = [
        (bomb("a/b.py", tar::EntryType::Regular, 5 * GIB), &[], "256 MiB", "--max-file-size"),
        (bomb("a/name", tar::EntryType::GNULongName, 5 * GIB), &[], "1024 bytes", "--max-name-length"),
        (bomb("a/pax", tar::EntryType::XHeader, 5 * GIB), &[], "1024 bytes", "--max-name-length"),
        (
            [sdist(PYTHON[0], "0.0.37"), gzip(&vec![0; 3 << 20])].concat(),
            &["--max-unpacked=2"],
            "2 MiB",
            "--max-unpacked",
        ),
        (zip(&zeros, ""), &["--max-unpacked=2"], "2 MiB", "--max-unpacked"),
        (understated, &["--max-file-size=2"], "b.py", "damaged"),
        (zip(&long, ""), &[], "1024 bytes", "--max-name-length"),
        (gzip(&tar(&long, "")), &[], "1024 bytes", "--max-name-length"),
        (small, &["--max-entries=5"], "5 entries", "--max-entries"),
        (sdist(PYTHON[0], "0.0.37"), &["--max-entries=5"], "5 entries", "--max-entries"),
    ];
    for (bytes, flags, limit, flag) in cases {
        let tree = Tree::new().with("large", bytes);
        for command in ["check", "files"] {
            capped(command, tree.path("large"), tree.path("large"), flags).refused(&["large", limit, flag]);
        }
    }
    let skipped = Tree::new().with("large", bomb("a/film.mp4", tar::EntryType::Regular, 5 * GIB));
    capped("check", skipped.path("large"), PYTHON[1], &[]).refused(&["4096 MiB", "--max-unpacked"]);
    capped("check", PYTHON[0], PYTHON[1], &["--max-entries=5"]).refused(&["5 entries"]);
    let json = Tree::new().with("a.json", format!("{{{}}}", " ".repeat(3 << 20)));
    capped("check", json.path("a.json"), PYTHON[1], &["--max-unpacked=2"])
        .refused(&["2 MiB", "--max-unpacked"]);
}

/// The file, what stands before the nesting, each level's start, the core, each level's end, and what follows.
const NESTINGS: [[&str; 6]; 22] = [
    ["a.py", "x: ", "list[", "int", "]", ""],
    ["a.py", "x: '", "list[", "int", "]", "'"],
    ["a.py", "x: ", "", "int", "|A", ""],
    ["a.py", "x = ", "-", "1", "", ""],
    ["a.py", "x = ", "", "a", "()", ""],
    ["a.py", "x = ", "", "a", ".b[c]", ""],
    ["a.py", "x: ", "", "a", ".b", ""],
    ["a.py", "x = ", "lambda a, b: ", "1", "", ""],
    ["a.py", "x = ", "a if b else ", "1", "", ""],
    ["a.py", "x = f'{", "", "a", "+a", "}'"],
    ["a.d.ts", "export type X = ", "{ a: ", "string", "}", ""],
    ["a.d.ts", "export interface X { a: ", "Array<", "string", ">", " }"],
    ["a.d.ts", "export interface X {\n  a: ", "", "string", "[]", ";\n}"],
    ["a.d.ts", "export type X = ", "() => ", "string", "", ""],
    ["a.d.ts", "export type X = ", "keyof ", "string", "", ""],
    ["a.d.ts", "export type X = ", "", "a", ".b", ""],
    ["a.d.ts", "export type X = ", "`${", "string", "}`", ""],
    ["a.d.ts", "export ", "namespace a { ", "const b: 1;", "}", ""],
    ["a.ts", "export const x = ", "", "a", "!", ""],
    ["a.ts", "export const x = ", "", "a", "<b, c>()", ""],
    ["a.ts", "export const x = ", "", "a", " as\nB<c, d>", ""],
    ["a.ts", "export const x = 1; ", "if (a) b, c; else ", "d", "", ""],
];

fn nested([file, before, open, core, close, after]: [&str; 6], levels: usize) -> Tree {
    let plain = if file == "a.py" { "y = 1\n" } else { "export declare const y: 1;\n" };
    let text = format!("{plain}{before}{}{core}{}{after}\n", open.repeat(levels), close.repeat(levels));
    Tree::new().with(&format!("old/{file}"), plain).with(&format!("new/{file}"), text)
}

fn check_nested(nesting: [&str; 6], levels: usize, flags: &[&str]) -> Run {
    let tree = nested(nesting, levels);
    capped(
        "check",
        tree.path(&format!("old/{}", nesting[0])),
        tree.path(&format!("new/{}", nesting[0])),
        flags,
    )
}

#[test]
fn what_nests_too_deep_is_refused_with_its_limit_and_flag() {
    for nesting in NESTINGS {
        for flags in [&[][..], &["--parse-all"]] {
            let run = check_nested(nesting, 200_000, flags);
            assert!(
                run.code == 2 && run.stderr.contains("limit of 500 that --max-depth sets"),
                "{nesting:?} {flags:?}: {}",
                run.stderr
            );
        }
    }
    assert_eq!(check_nested(NESTINGS[0], 600, &[]).code, 2);
    check_nested(NESTINGS[0], 600, &["--max-depth=700"]).success();
}

#[test]
fn nesting_near_the_limit_overflows_nothing() {
    for nesting in NESTINGS {
        check_nested(nesting, 400, &[]).success();
        for levels in [3_000, 10_000, 24_000] {
            let run = check_nested(nesting, levels, &[]);
            assert!(
                run.code == 0 || run.stderr.contains("--max-depth"),
                "{nesting:?} at {levels}: {}",
                run.stderr
            );
        }
    }
}

#[test]
fn a_parser_that_takes_too_long_is_stopped() {
    let text = format!("export type X = {}?{};", "[infer U extends ".repeat(40), " ? 1 : 0]".repeat(40));
    let tree = Tree::new().with("index.d.ts", text);
    capped("check", &tree, &tree, &["--max-parse-time=1"]).refused(&[
        "index.d.ts",
        "1 s",
        "--max-parse-time",
    ]);
}

#[test]
fn circles_end() {
    let python = |ty: &str| {
        Tree::of(&[
            ("lib/__init__.py", "from .a import *\nfrom .b import X as X"),
            (
                "lib/a.py",
                &format!(
                    "from .b import *\nfrom .b import Y as X\nP = list['Q']\nQ = P | {ty}\nclass A(B):\n    own: P"
                ),
            ),
            (
                "lib/b.py",
                "from .a import *\nfrom .a import X as Y\nclass B(A): ...\n_R = _S\n_S = _R\ndef f(r: _R): ...",
            ),
        ])
    };
    let typescript = |ty: &str| {
        Tree::of(&[
            ("index.d.ts", "export * from './a'; export * as again from './index'; export { X } from './b';"),
            (
                "a.d.ts",
                &format!(
                    "export * from './index'; export {{ X as Y }} from './b'; export type Q = Q[] | {ty}; type R = S; type S = R;"
                ),
            ),
            (
                "b.d.ts",
                "export { Y as X } from './a'; export interface A extends B {} interface B extends A { grows: G<A> } type G<T> = G<T[]>;",
            ),
        ])
    };
    for [old, new] in [[python("int"), python("str")], [typescript("number"), typescript("string")]] {
        assert!(
            rows(&capped("diff", &old, &new, &["--format=json"]).json())
                .iter()
                .any(|row| row.ends_with("-retyped Q"))
        );
    }
}

#[test]
fn a_private_type_is_told_once_however_many_of_its_methods_lead_back_to_it() {
    let library = |result: &str| {
        let methods: String = (0..40).map(|at| format!("step{at}(): Stage<{}>;", at % 2)).collect();
        let stage = format!("type Stage<T> = {{ {methods} size(): {result}; own: T }};");
        Tree::new().with("index.d.ts", format!("{stage} export function start(): Stage<0>; export {{}};"))
    };
    let [old, new] = ["number", "string"].map(library);
    let report = capped("diff", &old, &new, &["--format=json"]).json();
    assert_eq!(rows(&report), ["output-retyped start.size", "output-retyped start.step1.size"]);
}

#[test]
fn what_multiplies_or_never_ends_is_not_called_unchanged() {
    let generics = |ty: &str| {
        let levels: String =
            (0..60).map(|level| format!("type A{}<T> = A{level}<[T, T, T, T]>;", level + 1)).collect();
        Tree::new().with(
            "index.d.ts",
            format!("type A0<T> = [T, {ty}]; {levels} export function f(a: A60<1>): void; export {{}};"),
        )
    };
    let [old, new] = ["number", "string"].map(generics);
    let report = capped("diff", &old, &new, &["--format=json"]).json();
    assert!(matches!(&rows(&report)[..], [row] if row.ends_with(" f.a")), "{report}");

    let link =
        |tree: Tree, at: usize| tree.with(&format!("lib/_m{at}.py"), format!("from ._m{} import X", at + 1));
    let chain = (0..1100)
        .fold(Tree::new(), link)
        .with("lib/__init__.py", "from ._m0 import X\ny = 1")
        .with("lib/_m1100.py", "X = 1");
    let run = capped("check", &chain, &chain, &[]);
    assert!(run.code == 2 && run.stderr.contains("more than 1000 imports"), "{}", run.stderr);
}

#[test]
fn a_link_is_followed_within_a_source_and_is_otherwise_a_gap() {
    let outside = Tree::copy_of(PYTHON[0]);
    let linked = |target: &dyn AsRef<OsStr>| {
        let tree = Tree::copy_of(PYTHON[0]);
        std::fs::rename(tree.path("pulumi_acme/provider.py"), tree.path("kept.txt")).unwrap();
        symlink(target.as_ref(), tree.path("pulumi_acme/provider.py")).unwrap();
        symlink("..", tree.path("pulumi_acme/up")).unwrap();
        tree
    };
    assert_eq!(changes(&outside, &linked(&"../kept.txt")), NOTHING);
    let with_folder = Tree::copy_of(PYTHON[0]);
    std::fs::remove_dir_all(with_folder.path("pulumi_acme/compute")).unwrap();
    symlink(outside.path("pulumi_acme/compute"), with_folder.path("pulumi_acme/compute")).unwrap();

    let mut files = files_in(PYTHON[0]);
    files.retain(|(path, _)| !path.ends_with("provider.py"));
    let (mut header, plain) = (tar::Header::new_gnu(), tar(&files, "acme/"));
    header.set_entry_type(tar::EntryType::Symlink);
    header.set_size(0);
    let mut tarball = tar::Builder::new(plain[..plain.len() - 1024].to_vec());
    tarball
        .append_link(&mut header, "acme/pulumi_acme/provider.py", outside.path("pulumi_acme/provider.py"))
        .unwrap();
    let mut wheel = zip::ZipWriter::new_append(std::io::Cursor::new(zip(&files, ""))).unwrap();
    wheel
        .add_symlink("pulumi_acme/provider.py", "../a.py", zip::write::SimpleFileOptions::default())
        .unwrap();
    let archives = Tree::new()
        .with("a.tar", tarball.into_inner().unwrap())
        .with("a.whl", wheel.finish().unwrap().into_inner());

    let trees = [
        linked(&outside.path("pulumi_acme/provider.py")),
        linked(&"provider.py"),
        linked(&"missing"),
        with_folder,
    ];
    for source in
        trees.iter().map(|tree| tree.path("")).chain(["a.tar", "a.whl"].map(|name| archives.path(name)))
    {
        // The same link in both versions may still lead to different files.
        let run = capped("check", &source, &source, &[]);
        assert!(
            run.code == 2 && run.stderr.contains("it is a link that is not followed"),
            "{source:?}: {}",
            run.stderr
        );
    }
}

/// Forty modules that star-import one. With `apart`, each has a further star of its own, so that no two share theirs.
fn starring(apart: bool, common: &str, last: &str) -> Tree {
    let module = |tree: Tree, at: usize| {
        let own = if apart { format!("from ._own{at} import *\n") } else { String::new() };
        let text = if at == 49 { last } else { STARRING };
        tree.with(&format!("lib/m{at}.py"), own + text).with(&format!("lib/_own{at}.py"), "")
    };
    (10..50).fold(Tree::of(&[("lib/__init__.py", ""), ("lib/_common.py", common)]), module)
}

const STARRING: &str = "from ._common import *\ndef own(): ...\n";

#[test]
fn modules_that_share_their_stars_give_the_findings_of_those_that_do_not() {
    let common = "class Pot:\n    class Lid: ...\ndef fire(heat: int): ...\n";
    let edits = [
        (common, "def own(): ...\n", "symbol-removed m49.fire"),
        (common, "from ._common import *\ndef own(): ...\ndef fire(): ...\n", " m49.fire.heat"),
        (common, "from ._common import *\n", "symbol-removed m49.own"),
        ("class Pot:\n    class Lid: ...\n", STARRING, "symbol-removed m10.fire"),
        ("class Pot:\n    class Lid: ...\ndef fire(heat: str): ...\n", STARRING, " m10.fire.heat"),
    ];
    let original = starring(false, common, STARRING);
    let stored = run(&["snapshot", &original.path("").to_string_lossy()]);
    for (edited, last, expected) in edits {
        let [shared, apart] = [false, true]
            .map(|apart| rows(&diff(starring(apart, common, STARRING), starring(apart, edited, last))));
        assert!(shared.iter().any(|row| row.ends_with(expected)), "{shared:?}");
        assert_eq!(shared, apart);
        let snapshot = Tree::new().with("api.json", &stored.stdout);
        assert_eq!(rows(&diff(snapshot.path("api.json"), starring(false, edited, last))), shared);
    }
    assert!(stored.stdout.contains("m41.fire") && !stored.stdout.contains("m42.fire"));
}

#[test]
fn a_name_is_found_behind_any_of_many_stars() {
    let package = |ty: &str| {
        let stars: String = (0..30).map(|at| format!("export * from './m{at}';\n")).collect();
        let module =
            |tree: Tree, at: usize| tree.with(&format!("m{at}.d.ts"), format!("export class C{at} {{}}"));
        (0..30)
            .fold(Tree::new(), module)
            .with("index.d.ts", stars + "export * from './user';")
            .with("m7.d.ts", format!("export interface Heat {{ degrees: {ty} }}"))
            .with("user.d.ts", "import { Heat } from './index'; export function read(): Heat;")
    };
    let found = changes(&package("number | string"), &package("number"));
    assert!(matches!(&found[..], [row] if row.contains("output-")), "{found:?}");
}

#[test]
fn overloads_past_the_budget_are_not_called_unchanged() {
    let overloads = |ty: &str, last: &str| {
        let all: String =
            (0..600).map(|at| format!("export function f(a: {at}, b: {ty}): void;\n")).collect();
        Tree::new().with("index.d.ts", all + last)
    };
    let (old, new) = (overloads("1", "export function f(a: null): void;"), overloads("1 | 2", ""));
    let report = capped("diff", &old, &new, &["--format=json"]).json();
    assert!(findings(&report).iter().any(|finding| finding["severity"] == "risky"), "{report}");
}

#[test]
fn a_snapshot_that_is_written_can_be_read() {
    let function = |ty: &str| {
        let text = format!("export function f(a: {}{ty}{}): void;", "{ a: ".repeat(300), "}".repeat(300));
        Tree::new().with("index.d.ts", text)
    };
    let (old, new) = (function("number"), function("string"));
    let written = run(&["snapshot", &old.path("").to_string_lossy()]).success();
    let endless = format!("{}\"number\"{}", "{\"list\": ".repeat(6000), "}".repeat(6000));
    let stored =
        Tree::new().with("endless.json", written.replace("\"number\"", &endless)).with("api.json", written);
    assert_eq!(rows(&diff(stored.path("api.json"), &new)), rows(&diff(&old, &new)));
    assert_ne!(rows(&diff(&old, &new)), [""; 0]);
    run_diff(stored.path("endless.json"), &new, &[]).refused(&["endless.json", "5000 levels"]);
}

#[test]
fn a_change_to_a_base_too_far_up_is_not_called_unchanged() {
    let chain = |ty: &str| {
        let links: String =
            (0..60).map(|at| format!("declare class C{} extends C{at} {{ m{at}: 1 }}", at + 1)).collect();
        Tree::new().with(
            "index.d.ts",
            format!("declare class C0 {{ a: {ty} }} {links} export class P extends C60 {{}} export {{}};"),
        )
    };
    assert_eq!(changes(&chain("number"), &chain("number")), [""; 0]);
    assert!(matches!(&changes(&chain("number"), &chain("string"))[..], [row] if row.ends_with(" P")));
}
