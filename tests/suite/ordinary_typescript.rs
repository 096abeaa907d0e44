//! TypeScript that no Pulumi generator wrote.

use crate::support::*;

#[test]
fn types_that_grow_or_go_round_end() {
    let text = |leaf: &str| {
        format!(
            "type G<T> = {{ next: G<T[]>; leaf: {leaf} }};\ntype L = M;\ntype M = L | {leaf};\nexport interface A extends B {{ g: G<1>; l: L }}\nexport interface B extends A {{}}"
        )
    };
    let chain = |last: &str| {
        let overloads: String = (0..6).map(|n| format!("(a: {n}, b: {last}): C; ")).collect();
        Tree::new()
            .with("index.d.ts", format!("type C = {{ {overloads} }};\nexport const c: C;\nexport {{}};"))
    };
    assert_eq!(changes(&chain("string"), &chain("number")), ["input-retyped c.b"]);
    let [old, new] =
        ["string", "number"].map(|leaf| Tree::new().with("index.d.ts", text(leaf) + "\nexport {};"));
    assert!(changes(&old, &new).iter().any(|row| row.ends_with("A.g.leaf")));
}

fn library(text: &str) -> Tree {
    Tree::new().with("index.d.ts", format!("import {{ Base }} from 'tray';\n{text}\nexport {{}};"))
}

#[test]
fn what_may_not_break_is_only_risky() {
    let handle = "export function open(): Cursor;\nexport function close(cursor: Cursor): void;";
    for (old, new, severity) in [
        (
            "/** @beta */\nexport namespace lab { function a(): 1; function b(): 1 }",
            "/** @beta */\nexport namespace lab { function a(): 1 }",
            "risky",
        ),
        ("export class A {\n/** @experimental */ m(): 1 }", "export class A {}", "risky"),
        ("export class A extends Base { m(): 1 }", "export class A extends Base {}", "risky"),
        (
            "export interface Options { flush?: number }",
            "import * as zlib from 'zlib';\nexport interface Options extends zlib.ZlibOptions {}",
            "risky",
        ),
        (
            "export interface State { a: 1 }\nexport function start(state: Partial<State>): State;",
            "export interface State { a: 1; b: 1 }\nexport function start(state: Partial<State>): State;",
            "risky",
        ),
        (
            "export interface State { a: 1 }\nexport function start(some: Partial<State>, all: State): void;",
            "export interface State { a: 1; b: 1 }\nexport function start(some: Partial<State>, all: State): void;",
            "breaking",
        ),
        ("export class A extends Error { m(): 1 }", "export class A extends Error {}", "breaking"),
        ("export const a: 1, b: 1;", "export * from 'tray';\nexport const a: 1;", "risky"),
        ("export * from 'tray';\nexport const a: 1;", "export const a: 1;", "breaking"),
        (
            "export interface B { b: 1 }\nexport const a: B;",
            "export * from 'tray';\ninterface B { b: 1 }\nexport const a: B;",
            "breaking",
        ),
        (
            &*format!("export interface Cursor {{ a(): 1 }}\n{handle}"),
            &*format!("export interface Cursor {{ a(): 1; b(): 1 }}\n{handle}"),
            "risky",
        ),
        (
            "export interface Store { a(): 1 }\nexport function use(store: Store): void;",
            "export interface Store { a(): 1; b(): 1 }\nexport function use(store: Store): void;",
            "breaking",
        ),
    ] {
        assert_eq!(findings(&diff(library(old), library(new)))[0]["severity"], severity, "{old} → {new}");
    }
}

#[test]
fn a_finding_shows_the_part_that_differs() {
    let text = |leaf| {
        format!(
            "type Options = {{ retry: {{ limit: {leaf} }} }};\nexport function run(on: (options: Options) => void): void;"
        )
    };
    let report = diff(library(&text("number")), library(&text("string")));
    let [finding] = findings(&report) else { panic!("{report:#}") };
    assert_eq!(
        ["within", "old", "new"].map(|key| &finding[key]),
        ["options.retry.limit", "number", "string"]
    );
}

#[test]
fn a_part_that_only_one_version_has_is_gained_or_lost() {
    let [fewer, more] = ["", "limit: number"].map(|key| {
        library(&format!("type Options = {{ name: string; {key} }};\nexport function run(on: (options: Options) => void): void;"))
    });
    let message = |old, new| findings(&diff(old, new))[0]["message"].clone();
    assert_eq!(message(&more, &fewer), "The parameter run.on lost options.limit: number.");
    assert_eq!(message(&fewer, &more), "The parameter run.on gained options.limit: number.");
}

#[test]
fn one_private_type_is_one_cause() {
    for (count, rows) in [(2, 2), (8, 1)] {
        let functions: String =
            (0..count).map(|at| format!("export function f{at}(size: Size): void;\n")).collect();
        let [old, new] =
            ["number | string", "number"].map(|size| library(&format!("type Size = {size};\n{functions}")));
        let summary = &diff(&old, &new)["summary"];
        assert_eq!([&summary["breaking"], &summary["causes"]["breaking"]], [rows, 1]);
    }
}

#[test]
fn a_generic_type_that_gives_way_to_another_is_one_cause_beside_its_loss() {
    let [old, new] = [("Later", "get"), ("Soon", "take")].map(|(name, method)| {
        library(&format!(
            "export interface {name}<T> {{ {method}(): T }}\nexport function a(): {name}<string>;\nexport function b(): {name}<number>;"
        ))
    });
    let summary = &diff(&old, &new)["summary"];
    assert_eq!([&summary["breaking"], &summary["causes"]["breaking"]], [3, 2]);
}

#[test]
fn a_class_that_is_now_a_type_under_each_of_its_names_is_one_cause() {
    let [old, new] = ["", "type"]
        .map(|mark| library(&format!("declare class Pot {{}}\nexport {mark} {{ Pot, Pot as Jar }};")));
    let summary = &diff(&old, &new)["summary"];
    assert_eq!([&summary["breaking"], &summary["causes"]["breaking"]], [2, 1]);
}

#[test]
fn sources_that_a_pattern_for_built_files_matches_are_no_api() {
    let built = || {
        Tree::new()
            .with(
                "package.json",
                r#"{"name": "kiln", "exports": {"./*": {"types": "./*.d.ts", "default": "./*.js"}}}"#,
            )
            .with("oven.d.ts", "export declare function fire(): void;")
            .with("oven.js", "exports.fire = () => {};")
    };
    let old = built().with("src/oven.ts", "export function fire(): void {}");
    assert_eq!(changes(&old, &built()), NOTHING);
}

#[test]
fn code_in_a_comment_hides_no_reference_below_it() {
    let with = |comment: &str| {
        Tree::new()
            .with(
                "index.d.ts",
                format!("{comment}/// <reference path=\"heat.d.ts\" />\ndeclare const kiln: string;"),
            )
            .with("heat.d.ts", "declare const heat: number;")
    };
    assert_eq!(changes(&with(""), &with("/* Usage:\nexport default kiln\n*/\n")), NOTHING);
}

fn only_message(old: &str, new: &str) -> String {
    let report = diff(library(old), library(new));
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report:#}") };
    finding["message"].as_str().unwrap().to_owned()
}

#[test]
fn a_finding_never_shows_two_equal_texts() {
    let [old, new] = ["glaze", "clay"].map(|from| format!("import {{ Job }} from '{from}';\nexport interface Run extends Job {{}}\nexport interface Run {{ at: 1 }}"));
    assert!(only_message(&old, &new).contains("from extends glaze.Job to extends clay.Job"));

    let branches: String = (0..30).map(|at| format!("T extends {at} ? 'step {at}' : ")).collect();
    let [old, new] = ["Base<T, 'last'>", "Base<T, 'final'>"]
        .map(|last| format!("export type Step<T> = Base<{branches}{last}>;"));
    let message = only_message(&old, &new);
    assert!(message.contains("last") && message.contains("final"), "{message}");
}

#[test]
fn a_standard_type_is_written_with_the_names_of_the_package() {
    let [old, new] =
        ["NonNullable<T>", "T"].map(|result| format!("export function f<T>(value: T): {result};"));
    assert!(only_message(&old, &new).contains("? never : T to T"));
}

#[test]
fn a_file_that_a_bundler_renamed_is_no_change() {
    let bundle = |name: &str| {
        let index =
            format!("import {{ Shape }} from './{name}';\nexport function f<T>(shape: Shape<T>): void;");
        Tree::new()
            .with("package.json", r#"{"name": "kiln", "exports": {"types": "./index.d.ts"}}"#)
            .with("index.d.ts", index)
            .with(&format!("{name}.d.ts"), "export type Shape<T> = T extends 1 ? Shape<[T]> : T;")
    };
    assert_eq!(changes(&bundle("types-a1"), &bundle("types-b2")), NOTHING);
}

#[test]
fn declarations_that_a_bundler_numbered_anew_are_no_change() {
    let bundle = |name: &str, [clock, printer]: [&str; 2]| {
        let users = |ty| (1..5).map(move |n| format!("export function use{ty}{n}(config: {ty}): void;\n"));
        let index = format!("import {{ Clock, Printer }} from './{name}';\n");
        Tree::new()
            .with("package.json", r#"{"name": "kiln", "exports": {"types": "./index.d.ts"}}"#)
            .with("index.d.ts", index + &users("Clock").chain(users("Printer")).collect::<String>())
            .with(
                &format!("{name}.d.ts"),
                format!(
                    "type {clock} = {{ now?: number }};\ninterface {printer} {{ width: number }}\n\
                     export {{ {clock} as Clock, {printer} as Printer }};"
                ),
            )
    };
    assert_eq!(
        changes(&bundle("a1", ["Config$1", "Config"]), &bundle("b2", ["Config", "Config$1"])),
        NOTHING
    );
}

#[test]
fn a_redirect_of_the_main_declarations_for_old_compilers_is_no_subpath() {
    let package = |more: &str| {
        Tree::new()
            .with("package.json", format!(r#"{{"name": "kiln", "types": "./types/latest/kiln.d.ts"{more}}}"#))
            .with("types/latest/kiln.d.ts", "export function fire(): void;")
            .with("types/3.1/kiln.d.ts", "export function fire(): void;")
    };
    let redirect = r#", "typesVersions": {"<3.6": {"types/latest/*": ["types/3.1/*"]}}"#;
    assert_eq!(changes(&package(redirect), &package("")), NOTHING);
}

#[test]
fn subpaths_that_share_a_script_keep_their_own_names() {
    let package = |more| {
        let blocks = format!(
            "declare module 'kiln' {{ const a: 1 }}\ndeclare module 'kiln/lab' {{ const b: 1; {more} }}"
        );
        Tree::new()
            .with("package.json", r#"{"name": "kiln", "version": "1.0.0", "types": "all.d.ts"}"#)
            .with("lab/package.json", r#"{"types": "../all.d.ts"}"#)
            .with("all.d.ts", blocks)
    };
    assert_eq!(changes(&package("const a: 1"), &package("")), ["symbol-removed lab.a"]);
}
