//! `impact`. In each program, a comment marks the lines to be listed: `!` breaks, `~` is risky, `?` is to be checked,
//! and `-` is deprecated.

use std::collections::BTreeSet;

use crate::support::*;

const EXAMPLE: &str = "fixtures/programs/acme/main.py";

fn impact([old, new]: [&str; 2], program: &Tree, flags: &[&str]) -> Run {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    finish(
        command()
            .arg("impact")
            .args([root.join(old), root.join(new)])
            .arg(".")
            .args(flags)
            .current_dir(program.path("")),
    )
}

#[track_caller]
fn check(versions: [&str; 2], files: &[(&str, &str)]) {
    let marks = [("breaks", '!'), ("risky", '~'), ("check", '?'), ("deprecated", '-')];
    let run = impact(
        versions,
        &Tree::of(files),
        &["--format=json", "--import-name=sdk"][..if versions[0].contains("acme") { 1 } else { 2 }],
    );
    let report: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    crate::docs::assert_matches("docs/impact.schema.json", &report);
    assert_eq!(report["gaps"], serde_json::json!([]));
    let uses: Vec<_> =
        findings(&report).iter().flat_map(|finding| finding["uses"].as_array().unwrap()).collect();
    let mut wrong = Vec::new();
    for (file, text) in files {
        for (line, text) in (1..).zip(text.lines()) {
            let has = |verdict| {
                uses.iter().any(|at| at["file"] == *file && at["line"] == line && at["verdict"] == verdict)
            };
            let found = marks.iter().find(|(verdict, _)| has(*verdict));
            let expected = marks.iter().find(|(_, mark)| {
                text.ends_with(&format!("# {mark}")) || text.ends_with(&format!("// {mark}"))
            });
            wrong.extend((found != expected).then(|| format!("{file}:{line} is {found:?}: {text}")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!(run.code, i32::from(uses.iter().any(|at| at["verdict"] == "breaks")));
}

#[track_caller]
fn check_library(main: &str, [old, new]: [&str; 2], program: (&str, &str)) {
    let [old, new] = [old, new].map(|text| Tree::new().with(main, text));
    check([old.path("").to_str().unwrap(), new.path("").to_str().unwrap()], &[program]);
}

#[test]
fn python_inputs() {
    let program = r#"
import json, pulumi_acme.compute as c
import pulumi_acme
from pulumi_acme.compute.server import Server as Machine
from pulumi_acme.compute import *
ok = dict(name="a", zone="b", port=1)
c.Server("a", **ok)
c.Server("a", name="a", zone="b")  # ~
c.Server("a", name="a", port=1)  # !
c.Server("a", name="a", zone=None, port=1)  # !
pulumi_acme.compute.Server("a", **ok, firewall_rules=[])  # !
Machine("a", ServerArgs(**ok))
Machine("a", args=ServerArgs(name="a", port=1))  # !
Machine("a", **ok, disks=[c.ServerDiskArgs(size_gb=1, legacy_bus=True)])  # !
Machine("a", **ok, disks=[{"sizeGb": 1, "legacyBus": True}])  # !
Machine(
    "a",
    disks=[{"size_gb": size,
            "legacy_bus": True} for size in (1, 2)],  # !
    **ok)
unrelated = {"legacy_bus": True, "firewall_rules": []}
print(unrelated["legacy_bus"], json.firewall_rules)
disk = {"size_gb": 1}
disk["legacy_bus"] = True  # !
more = []
more.append(disk)
Machine("a", **ok, disks=more)  # !
for each in range(2):
    spec = {"legacy_bus": True}
    spec = {"size_gb": 1}
    Machine("a", **ok, disks=[spec])
Machine("a", **ok, disks=json.loads("[]"))  # ?
Machine("a", **json.loads("{}"))  # ?
Machine("a", **ok, image=json.loads("1"))  # -
def forward(**inputs):
    return Machine("a", name="a", port=1, **inputs)  # ?
def made(**inputs):
    return Machine("a", **ok, **inputs)  # !
made(firewall_rules=[])  # !
def shadowed(Machine):
    Machine("a", firewall_rules=[])
class Special(Machine):
    def __init__(self):
        super().__init__("a", name="a", port=1)  # !
Machine.get("a", "id", firewall_rules=[])  # !
Machine.get("a", "id")
import functools
functools.partial(Machine, firewall_rules=[])  # !
isinstance(ok, Machine)
"#;
    check(PYTHON, &[("main.py", program)]);
}

#[test]
fn python_outputs_and_files() {
    let network = r#"
import pulumi_acme
def make():
    return pulumi_acme.compute.Server("a", name="a", zone="b", port=1)
server = make()
class Group:
    def __init__(self):
        self.first = make()
    @property
    def leader(self):
        return self.first
"#;
    let program = r#"
import pulumi
from infra.network import server, Group
from infra import network
from pulumi_acme import compute
server.address
server.firewall_rules  # !
network.make().disks[0].legacy_bus  # !
Group().leader.firewall_rules  # !
server.disks.apply(lambda disks: [disk.size_gb for disk in disks])
server.disks.apply(lambda disks: [disk["legacy_bus"] for disk in disks])  # !
pulumi.Output.all(server.name, server.disks).apply(lambda all: all[1][0].legacy_bus)  # !
pulumi.Output.all(a=server.name, b=server.disks).apply(lambda all: all["a"].legacy_bus)
def each():
    yield server
sorted(each(), key=lambda one: one.firewall_rules)  # !
some = [server]
list(map(lambda one: one.firewall_rules, some + some))  # !
def typed(disk: "compute.outputs.ServerDisk | None", others: list[compute.Server], anything):
    print(f"{disk.legacy_bus} {ok["key"]}")  # !
    anything.legacy_bus
    for other in others:
        getattr(other, anything)
        other.firewall_rules  # !
"#;
    check(PYTHON, &[("main.py", program), ("infra/network.py", network), ("infra/__init__.py", "")]);
}

#[test]
fn typescript_and_javascript() {
    let program = r#"
import * as acme from "@acme/acme";
import { Server as Machine } from "@acme/acme/compute/server";
import sdk = require("@acme/acme");
import { server, make } from "./lib/index.js";
const ok = { name: "a", zone: "b", port: 1 };
new acme.compute.Server("a", ok);
new sdk.compute.Server("a", { name: "a", port: 1 }); // !
new Machine("a", { ...ok, disks: [1, 2].map((sizeGb) => ({ sizeGb, legacyBus: true })) }); // !
new Machine("a", { ...ok, ...JSON.parse("{}") }); // ?
new Machine("a", { ...ok, [process.argv[2]]: 1 }); // ?
const unrelated = { legacyBus: true, firewallRules: [] };
console.log(unrelated.firewallRules);
const disk: acme.types.input.compute.ServerDisk = { sizeGb: 1, legacyBus: true }; // !
const partial: Partial<acme.compute.ServerArgs> = { name: "a" };
interface Options { main: Machine; args: acme.compute.ServerArgs }
export function build({ main, args }: Options, extra: Partial<acme.compute.ServerArgs>) {
    new Machine("a", args);
    new Machine("a", { ...args, name: "b" });
    new Machine("a", { name: "b", ...extra }); // ?
    return main.firewallRules; // !
}
const { address, disks } = server;
disks.apply((all) => all?.map((each) => each.sizeGb));
disks.apply((all) => all?.map((each) => each.legacyBus)); // !
make().firewallRules; // !
interface Early { late: Late }
interface Late { one: Machine }
const read = <T extends Early>(early: T) => early.late.one.firewallRules; // !
type Some = Pick<acme.compute.ServerArgs, "name" | "firewallRules">; // !
const filled: Machine[] = [];
filled.push(JSON.parse("{}"));
filled[0].firewallRules; // !
const byName = new Map();
byName.set("a", require("@/lib").server);
byName.get("a").firewallRules; // !
[server].reduce((count, one) => count + one.firewallRules, 0); // !
{ const server = unrelated; server.firewallRules; }
"#;
    let script = r#"
const { compute } = require("@acme/acme");
function make() { return new compute.Server("a", { name: "a", zone: "b", port: 1 }); }
module.exports = { make, server: make() };
const view = <b>{make().firewallRules}</b>; // !
"#;
    check(TYPESCRIPT, &[("index.ts", program), ("lib/index.js", script)]);
}

#[test]
fn a_changed_type_breaks_only_the_uses_that_it_does_not_fit() {
    let api = |wait, owner, name, mode| {
        format!(
            "export interface Owner {{ id: string }}\nexport interface Job {{ owner: {owner}; name{name}: string }}\n\
             export type Mode = {mode};\nexport function run(options: {{ wait?: {wait}; mode?: Mode }}): Promise<Job>;\n\
             export function label(name: string): void;"
        )
    };
    let program = r#"
import { run, label } from "sdk";
run({ wait: 1, mode: "fast" });
run({ wait: "1s" }); // !
run({ wait: process.env.WAIT });
run({ mode: "slow" }); // !
async function main() {
    const job = await run({});
    job.owner.id; // !
    console.log(job.owner);
    label(job.name ?? "none");
    label(job.name); // !
    const name = job.name;
    name.trim(); // !
}
run({}).then((job) => { if (job.name) label(job.name); });
"#;
    let versions = [
        api("number | string", "Owner", "", "'fast' | 'slow'"),
        api("number", "Owner[]", "?", "'fast' | 'safe' | 'x'"),
    ];
    check_library("index.d.ts", [&versions[0], &versions[1]], ("main.ts", program));
}

#[test]
fn ordinary_classes() {
    let old = "import abc, dataclasses\nclass Base:\n    def get(self, url: str, verify: bool = True, *, proxy: str = '') -> 'Reply': ...\n\
        class Client(Base):\n    def __init__(self, key: str = ''): ...\n@dataclasses.dataclass\nclass Reply:\n    text: str\n    raw: bytes\n\
        class Hook(abc.ABC): ...\n";
    let new = old
        .replace(", verify: bool = True, *, proxy: str = ''", ", *, verify: bool = True")
        .replace("key: str = ''", "key: str")
        .replace("    raw: bytes\n", "")
        .replace("ABC): ...", "ABC):\n    @abc.abstractmethod\n    def close(self): ...");
    let program = r#"
import sdk
sdk.Client()  # !
with sdk.Client("key") as client:
    client.get("url", verify=False).text
    client.get("url", False)  # !
    client.get("url", proxy="p")  # !
    client.get("url").raw  # !
class Idle(sdk.Hook): ...  # ?
Idle()  # !
class Ready(sdk.Hook):
    def close(self): ...
"#;
    check_library("sdk/__init__.py", [old, &new], ("main.py", program));
}

#[test]
fn programs_that_never_end_are_followed_to_an_end() {
    let program = "from other import *\nfrom pulumi_acme import compute\ndef again(x): return again([x])\nagain(1)\n\
        loop = {}\nloop['disks'] = [loop]\ncompute.Server('a', name='a', zone='b', port=1, **loop)\nmissing";
    check(PYTHON, &[("main.py", program), ("other.py", "from main import *")]);
    let doubling: String =
        (0..40).map(|level| format!("def f{level}(**a): f{0}(**a); f{0}(**a)\n", level + 1)).collect();
    let last = "import pulumi_acme\ndef f40(**all): pulumi_acme.compute.Server('a', **all)  # ?\nf0(name='a', zone='b', port=1)";
    check(PYTHON, &[("main.py", &(doubling + last))]);
}

/// Each file of fixtures/programs/cases/ has two versions and a program, whose broken lines hold the word BREAKS.
#[test]
fn each_case_breaks_just_its_marked_lines() {
    let heading = regex::Regex::new("(?m)^-- (.*) --\n").unwrap();
    for (name, bytes) in files_in("fixtures/programs/cases") {
        let text = String::from_utf8(bytes).unwrap();
        let paths = heading.captures_iter(&text).map(|found| found.get(1).unwrap().as_str());
        let files: Vec<_> = paths.zip(heading.split(&text).skip(1)).collect();
        let lines =
            files.iter().flat_map(|(path, text)| (1..).zip(text.lines()).map(move |line| (*path, line)));
        let marked: BTreeSet<_> = lines
            .filter(|(_, (_, text))| text.contains("BREAKS"))
            .map(|(path, (line, _))| (path, line))
            .collect();
        let tree = Tree::of(&files);
        let run = finish(
            command().args(["impact", "old", "new", "app", "--format=json"]).current_dir(tree.path("")),
        );
        let report: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
        crate::docs::assert_matches("docs/impact.schema.json", &report);
        let uses = findings(&report).iter().flat_map(|finding| finding["uses"].as_array().unwrap());
        let broken = uses
            .filter(|at| at["verdict"] == "breaks")
            .map(|at| (at["file"].as_str().unwrap(), at["line"].as_u64().unwrap()));
        assert_eq!((run.code, &broken.collect()), (i32::from(!marked.is_empty()), &marked), "{name}");
    }
}

#[test]
fn a_fallback_that_runs_where_another_package_is_missing_is_to_be_checked() {
    let attempt = |first| {
        format!("try:\n    from {first} import loads\nexcept ImportError:\n    from sdk import loads")
    };
    let program = format!("{}  # ?\n{}\n", attempt("quick"), attempt("json"));
    check_library("sdk/__init__.py", ["def loads(): ...\n", "def load(): ...\n"], ("main.py", &program));
}

#[test]
fn a_newly_deprecated_use_is_listed_and_passes() {
    let old = "from warnings import deprecated\ndef dump(): ...\n@deprecated('long ago')\ndef load(): ...\n";
    let new = old.replace("def dump", "@deprecated('use export')\ndef dump");
    check_library("sdk/__init__.py", [old, &new], ("main.py", "import sdk\nsdk.dump()  # -\nsdk.load()\n"));
}

#[test]
fn a_value_that_is_only_near_a_change_is_counted() {
    let program = "import pulumi_acme\ndef show(server: pulumi_acme.compute.Server, name):\n    getattr(server, name)\n";
    let told = impact(PYTHON, &Tree::new().with("main.py", program), &[]).prose();
    assert!(told.contains("On 1 further line") && !told.contains("main.py"), "{told}");
}

#[test]
fn an_archive_is_a_program_too() {
    let archive = zip(&vec![("app/main.py".to_owned(), BROKEN.into())], "");
    let run = impact(PYTHON, &Tree::new().with("main.py", "").with("app.whl", archive), &["app.whl"]);
    assert!(run.code == 1 && run.stdout.contains("main.py:2: breaks"), "{}", run.stdout);
}

const BROKEN: &str = "import pulumi_acme\npulumi_acme.compute.Server('a')";

#[test]
fn only_the_program_s_own_files_are_read() {
    let files = [
        ("env/pyvenv.cfg", ""),
        ("env/lib/a.py", BROKEN),
        ("node_modules/a.py", BROKEN),
        ("out/a.py", BROKEN),
        (".gitignore", "out/"),
    ];
    let program = Tree::of(&files).with("main.py", "import pulumi_acme");
    assert!(
        impact(PYTHON, &program, &[])
            .prose()
            .ends_with("3 breaking changes, and none was found in use in 1 file.")
    );
    assert_eq!(impact(PYTHON, &program, &["out/a.py"]).code, 1);
}

#[test]
fn nothing_passes_in_silence() {
    let unread = Tree::new().with("main.py", "import pulumi_acme").with("bad.py", "def (");
    let run = impact(PYTHON, &unread, &[]);
    assert!(run.code == 2 && run.stderr.contains("bad.py: it was not read: line 1"), "{}", run.stderr);
    assert!(impact(PYTHON, &unread, &["--allow-gaps"]).success().contains("Not read (program): bad.py"));
    let run = impact(PYTHON, &Tree::new().with("main.py", "import other"), &[]);
    assert!(run.code == 0 && run.stderr.contains("nothing imports pulumi_acme"), "{}", run.stderr);
    impact(TYPESCRIPT, &unread, &[]).refused(&["no TypeScript code"]);
    impact(PYTHON, &unread, &["missing"]).refused(&["missing"]);
    impact(SCHEMA, &unread, &[]).refused(&["it is a schema"]);
    crate::support::run(&["impact", PYTHON[0], PYTHON[1]]).refused(&["two versions and a program"]);
}

#[test]
fn formats() {
    let example = |format: &str| run(&["impact", PYTHON[0], PYTHON[1], EXAMPLE, "--format", format]).stdout;
    assert!(
        std::fs::read_to_string("docs/impact.md").unwrap().contains(&example("table")),
        "docs/impact.md should show:\n{}",
        example("table")
    );
    insta::assert_snapshot!([example("markdown"), example("github")].join("\n"));
    let sarif: serde_json::Value = serde_json::from_str(&example("sarif")).unwrap();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        (&place["artifactLocation"]["uri"], &place["region"]["startLine"]),
        (&EXAMPLE.into(), &6.into())
    );
}

#[test]
fn a_rename_is_a_breaking_change_of_the_upgrade() {
    let [old, new] = ["HTTPClient", "HttpClient"]
        .map(|name| Tree::new().with("kiln/__init__.py", format!("from typing import *\nclass {name}: ...")));
    let program = Tree::new().with("main.py", "import kiln\nkiln.HTTPClient()");
    let run = finish(command().arg("impact").args([&old, &new, &program]));
    assert!(run.code == 1 && run.prose().contains("renamed to HttpClient"), "{}", run.stdout);
}

#[test]
fn a_result_is_held_against_the_standard_library_and_against_annotations() {
    let versions = [
        "export function all(): string[]; export function at(): number; export function name(): string;",
        "export function all(): Set<string>; export function at(): Date; export function name(): string | undefined;",
    ];
    let program = "import { all, at, name } from 'sdk';
all().length; // !
all().forEach(() => {});
at().toFixed(); // !
at().toString();
parseInt(name()); // !
let known: string = '';
known = name(); // !
let maybe: string | undefined = '';
maybe = name();
";
    check_library("index.d.ts", versions, ("main.ts", program));
    let versions = ["def name() -> str: ...", "def name() -> str | None: ..."];
    let program = "import sdk
open(sdk.name()) # !
print(sdk.name())
known: str = ''
known = sdk.name() # !
";
    check_library("__init__.py", versions, ("main.py", program));
}

#[test]
fn a_type_is_looked_up_by_the_members_of_an_enum() {
    let versions = [
        "export interface Pot { weigh(): number } export type AnyPot = Pot;",
        "export enum Sort { Tall = 1 } export interface Pot {} export interface Pots { [Sort.Tall]: Pot }
         export type AnyPot = Pots[Sort];",
    ];
    let program = "import type { AnyPot } from 'sdk';
export const weight = (pot: AnyPot) => pot.weigh(); // !
";
    check_library("index.d.ts", versions, ("main.ts", program));
}

#[test]
fn a_primitive_does_not_fit_the_third_package_s_type_that_it_replaces() {
    let versions = [
        "import { Big } from 'numbers'; export function grams(): Big; export function name(): string;",
        "export function grams(): bigint; export function name(): string;",
    ];
    let program = "import { grams, name } from 'sdk';
import { Big, Label } from 'numbers';
const weight: Big = grams(); // !
const either: Big | bigint = grams();
const label: Label = name();
";
    check_library("index.d.ts", versions, ("main.ts", program));
}
