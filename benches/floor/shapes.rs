//! Measures invented packages whose cost could grow faster than their size, each also at ten times that size.

use std::fs;
use std::path::Path;
use std::process::Command;

use comfy_table::Table;

use crate::Outcome;
use crate::measure::Cost;

/// What tells the old version from the new one.
struct Side {
    stem: &'static str,
    ty: &'static str,
}

/// Takes a size, and gives each file of one version.
type Shape = fn(usize, &Side) -> Vec<(String, String)>;

const SIDES: [Side; 2] = [Side { stem: "old", ty: "number" }, Side { stem: "new", ty: "string" }];
const SHAPES: [(&str, usize, Shape); 10] = [
    ("renamed fields of a dataclass", 8000, |size, Side { stem, .. }| {
        let fields = each(size, |at| format!("    {stem}{at}: int = 0"));
        python(format!("from dataclasses import dataclass\n@dataclass\nclass Row:\n{fields}"))
    }),
    ("modules that star-import twice as many classes", 1000, |size, _| {
        let common = ("kiln/common.py".to_owned(), each(2 * size, |at| format!("class C{at}:\n    a: int")));
        let module =
            |at| (format!("kiln/m{at}.py"), format!("from .common import *\ndef f(a: C{at}): ...\n"));
        (0..size).map(module).chain([common]).chain(python(String::new())).collect()
    }),
    ("modules behind one `export *` each", 1000, |size, _| {
        let module = |at| {
            (
                format!("m{at}.d.ts"),
                format!("import {{ C{at} as Own }} from './index'; export class C{at} {{ a: Own }}"),
            )
        };
        (0..size)
            .map(module)
            .chain(typescript(each(size, |at| format!("export * from './m{at}';"))))
            .collect()
    }),
    ("changed overloads", 3000, |size, Side { ty, .. }| {
        typescript(each(size, |at| format!("export function f(a: {at}, b: {ty}): void;")))
    }),
    ("private aliases in a chain", 1000, |size, Side { ty, .. }| {
        let link = |at| format!("type A{} = A{at}; export function f{at}(a: A{at}): void;", at + 1);
        typescript(format!("type A0 = {ty};\n{}", each(size, link)))
    }),
    ("generic aliases within each other", 100, |size, Side { ty, .. }| {
        let levels = each(size, |at| format!("type A{}<T> = A{at}<[T, T]>;", at + 1));
        typescript(format!("type A0<T> = [T, {ty}];\n{levels}export function f(a: A{size}<1>): void;"))
    }),
    ("users of a private union of as many arms", 1000, |size, Side { stem, .. }| {
        let users = each(size, |at| format!("export function f{at}(a: U): U;"));
        typescript(format!("type U = {} | '{stem}';\n{users}", each(size, |at| format!("| {at}"))))
    }),
    ("constants of a namespace, all renamed", 3000, |size, Side { stem, .. }| {
        let constants = each(size, |at| format!("const {stem}{at}: number;"));
        typescript(format!("export namespace models {{\n{constants}}}"))
    }),
    ("accepted removals", 3000, |size, Side { stem, .. }| {
        let entry =
            |at| format!("[[accept]]\nrule = 'symbol-removed'\nsymbol = 'old{at}'\nreason = 'Unused.'");
        let functions = python(each(size, |at| format!("def {stem}{at}(): ...")));
        [functions, vec![("../sdkdrift.toml".to_owned(), each(size, entry))]].concat()
    }),
    ("calls on one line, for `impact`", 20_000, |size, Side { stem, .. }| {
        let bundle = (
            "../app/bundle.js".to_owned(),
            format!("const k = require('kiln');{}", "k.oldWay();".repeat(size)),
        );
        [typescript(format!("export function {stem}Way(): void;")), vec![bundle]].concat()
    }),
];

fn each(size: usize, line: impl Fn(usize) -> String) -> String {
    (0..size).map(|at| line(at) + "\n").collect()
}

fn python(code: String) -> Vec<(String, String)> {
    vec![("kiln/__init__.py".to_owned(), code)]
}

fn typescript(code: String) -> Vec<(String, String)> {
    let manifest = r#"{"name": "kiln", "version": "1.0.0"}"#;
    vec![("index.d.ts".to_owned(), code + "\nexport {};"), ("package.json".to_owned(), manifest.to_owned())]
}

fn cost(shape: Shape, size: usize, folder: &Path) -> Outcome<String> {
    let top = folder.join("shape");
    _ = fs::remove_dir_all(&top);
    for side in &SIDES {
        for (path, text) in shape(size, side) {
            let file = top.join(side.stem).join(path);
            fs::create_dir_all(file.parent().unwrap_or(&top))?;
            fs::write(file, text)?;
        }
    }
    let job = if top.join("app").exists() { "impact old new app" } else { "diff old new" };
    let mut command = Command::new(env!("CARGO_BIN_EXE_sdkdrift"));
    let cost = Cost::of(command.args(job.split(' ')).arg("--format=json").current_dir(&top), folder)?;
    Ok(format!("{:.2} s, {:.0} MiB", cost.cpu, cost.mebibytes))
}

pub fn table(folder: &Path) -> Outcome<Table> {
    let mut table = crate::table(&["Input", "Cost", "At ten times the size"]);
    for (title, size, shape) in SHAPES {
        eprintln!("{title}");
        table.add_row([
            format!("{size} {title}"),
            cost(shape, size, folder)?,
            cost(shape, 10 * size, folder)?,
        ]);
    }
    Ok(table)
}
