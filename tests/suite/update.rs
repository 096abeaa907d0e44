//! `impact --base` and `audit --floors`, against indexes on the loopback address.

use serde_json::{Value, json};

use crate::git::git;
use crate::server::{Reply, Server};
use crate::support::*;

/// Each release is its name, its version and one file. Version 2 of each has lost `cool`.
pub fn index() -> Server {
    let (both, one) = ("def fire(): ...\ndef cool(): ...\n", "def fire(): ...\n");
    let wheels = [
        ("kiln", "1.0.0", "kiln/__init__.py", both),
        ("kiln", "2.0.0", "kiln/__init__.py", one),
        ("clay", "1.0.0", "earth/__init__.py", both),
        ("clay", "2.0.0", "earth/__init__.py", one),
        ("shop", "1.0.0", "shop/__init__.py", "import kiln\ndef close():\n    kiln.cool()\n"),
        ("wheel", "1.0.0", "wheel/__init__.py", one),
        ("wheel", "1.1.0", "wheel/__init__.py", one),
        ("wheel", "1.2.0", "wheel/__init__.py", both),
        ("wheel", "1.3.0", "wheel/__init__.py", both),
    ];
    let (both, one) =
        ("export function fire(): void;\nexport function cool(): void;", "export function fire(): void;");
    let tarballs = [
        ("kiln", "1.0.0", "index.d.ts", both),
        ("kiln", "2.0.0", "index.d.ts", one),
        ("plain", "1.0.0", "index.js", ""),
        ("plain", "2.0.0", "index.js", ""),
        ("plain", "3.0.0", "index.d.ts", one),
        ("@types/plain", "1.0.0", "index.d.ts", both),
        ("@types/plain", "2.0.0", "index.d.ts", one),
    ];
    index_of(&wheels, &tarballs)
}

/// Its name, its version, and the path and text of one file. Its requirements may follow the version: `1.0.0 clay>=1` for a
/// wheel, and `1.0.0 clay@^1` for npm, where a `?` before the name marks a peer.
type Release<'a> = (&'a str, &'a str, &'a str, &'a str);

pub fn index_of(wheels: &[Release], tarballs: &[Release]) -> Server {
    let server = Server::start();
    let files =
        |all: [(&str, &str); 2]| all.map(|(path, text)| (path.to_owned(), text.as_bytes().to_vec())).to_vec();
    for releases in wheels.chunk_by(|a, b| a.0 == b.0) {
        let listed = releases.iter().map(|(name, version, path, code)| {
            let mut words = version.split(' ');
            let version = words.next().unwrap();
            let needs: String = words.map(|requirement| format!("Requires-Dist: {requirement}\n")).collect();
            let (file, record) = (
                format!("{name}-{version}-py3-none-any.whl"),
                format!("{name}-{version}.dist-info/METADATA"),
            );
            let stated = format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}");
            server
                .serve(&format!("/{file}"), [Reply::ok(zip(&files([(path, code), (&record, &stated)]), ""))]);
            json!({"filename": file, "url": format!("/{file}"), "hashes": {}})
        });
        let page = json!({"files": listed.collect::<Value>()}).to_string();
        server.serve(&format!("/simple/{}/", releases[0].0), [Reply::ok(page)]);
    }
    for releases in tarballs.chunk_by(|a, b| a.0 == b.0) {
        let listed = releases.iter().map(|(name, version, path, code)| {
            let mut words = version.split(' ');
            let version = words.next().unwrap();
            let mut stated = json!({"name": name, "version": version});
            for (name, range) in words.filter_map(|requirement| requirement.rsplit_once('@')) {
                let list = if name.starts_with('?') { "peerDependencies" } else { "dependencies" };
                stated[list][name.trim_start_matches('?')] = range.into();
            }
            let (file, manifest) = (format!("/{name}-{version}.tgz"), stated.to_string());
            server.serve(
                &file,
                [Reply::ok(gzip(&tar(&files([(path, code), ("package.json", &manifest)]), "package/")))],
            );
            stated["dist"] = json!({"tarball": server.url(&file)});
            (version.to_string(), stated)
        });
        let page = json!({"versions": listed.collect::<serde_json::Map<_, _>>()}).to_string();
        server.serve(&format!("/npm/{}", releases[0].0.replace('/', "%2f")), [Reply::ok(page)]);
    }
    server
}

/// `FROM>TO` in a file stands for the one before the update and the other after it.
pub fn updated(files: &[(&str, &str)]) -> Tree {
    let change = regex::Regex::new(r"([\d.]+)>([\d.]+)").unwrap();
    let side = |tree: Tree, which| {
        files.iter().fold(tree, |tree, (path, text)| tree.with(path, &*change.replace_all(text, which)))
    };
    let tree = side(Tree::new(), "$1");
    ["init -q", "add .", "commit -qm before"].iter().for_each(|step| drop(git(&tree, step)));
    side(tree, "$2")
}

pub fn run_in(tree: &Tree, server: &Server, arguments: &[&str]) -> Run {
    let cache = Tree::new();
    let indexes =
        [format!("--index-url={}", server.url("/simple")), format!("--registry={}", server.url("/npm"))];
    finish(
        command().args(arguments).args(indexes).arg(cache.flag("--cache-dir", "")).current_dir(tree.path("")),
    )
}

/// The exit code, `name status` for each bump, and then each line that breaks.
#[track_caller]
pub fn review(tree: &Tree, server: &Server, flags: &[&str]) -> (i32, Vec<String>) {
    let run = run_in(tree, server, &[&["impact", "--base=HEAD", "--format=json"], flags].concat());
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    crate::docs::assert_matches("docs/update.schema.json", &report);
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let bumps = report["packages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| text(&it["name"]) + " " + &text(&it["status"]));
    let uses = findings(&report).iter().flat_map(|finding| finding["uses"].as_array().unwrap());
    (run.code, bumps.chain(uses.map(|at| format!("{}:{}", text(&at["file"]), at["line"]))).collect())
}

pub fn rows_of(code: i32, rows: &[&str]) -> (i32, Vec<String>) {
    (code, rows.iter().map(|row| row.to_string()).collect())
}

const IN_PYTHON: (&str, &str) = ("main.py", "import os, kiln\nkiln.fire()\nkiln.cool()\n");
const IN_TYPESCRIPT: &str = "import { fire } from 'kiln';\nimport { cool } from 'kiln';\n";

#[test]
fn every_lock_file_of_python_gives_its_bumps_however_it_is_saved() {
    let table = |key: &str, source: &str| {
        let package = |name| format!("[[{key}]]\nname = \"{name}\"\nversion = \"1.0.0>2.0.0\"\n{source}\n");
        package("Kiln") + &package("never_published")
    };
    let locks = [
        ("uv.lock", table("package", "source = { registry = \"https://index.example.invalid\" }")),
        ("poetry.lock", table("package", "[package.source]\ntype = \"legacy\"\nreference = \"own\"")),
        ("pylock.dev.toml", table("packages", "")),
        ("requirements/base.txt", "# pins\n-r more.txt\nKiln[x] == 1.0.0>2.0.0 ; os_name != 'x' \\\n  --hash=sha256:00\nnever.published==1.0.0>2.0.0\n".into()),
    ];
    for (path, lock) in locks {
        for text in [format!("\u{feff}{}", lock.replace('\n', "\r\n")), lock] {
            let server = index();
            let found = review(&updated(&[(path, &text), IN_PYTHON]), &server, &[]);
            assert_eq!(
                found,
                rows_of(1, &["kiln breaks", "never-published not-imported", "main.py:3"]),
                "{path}"
            );
            assert!(server.requests().iter().all(|(path, _)| path.contains("kiln")), "{path}");
        }
    }
}

#[test]
fn each_member_of_a_workspace_gets_its_own_version() {
    let npm = json!({"packages": {"node_modules/kiln": {"version": "1.0.0"}, "new/node_modules/kiln": {"version": "1.0.0>2.0.0"}}});
    let pnpm = |old: &str, new: &str| {
        format!(
            "importers:\n  old:\n    dependencies:\n      kiln: {old}\n  new:\n    devDependencies:\n      kiln: {new}\n"
        )
    };
    let bun = r#"{"workspaces": {"new": {"name": "@app/new"},}, "packages": {"kiln": ["kiln@1.0.0", "", {}], "@app/new/kiln": ["kiln@1.0.0>2.0.0", "", {}],}}"#;
    let locks = [
        ("package-lock.json", npm.to_string()),
        ("pnpm-lock.yaml", pnpm("{version: 1.0.0}", "{version: 1.0.0>2.0.0(peer@1.0.0)}")),
        ("pnpm-lock.yaml", pnpm("1.0.0", "1.0.0>2.0.0_peer@1.0.0")),
        ("yarn.lock", "# v1\n\nkiln@^1.0.0, kiln@~1.0.0:\n  version \"1.0.0\"\n\nkiln@*:\n  version \"1.0.0>2.0.0\"\n".into()),
        ("yarn.lock", "__metadata:\n  version: 8\n\n\"kiln@npm:~1.0.0, kiln@npm:^1.0.0\":\n  version: 1.0.0\n\n\"kiln@npm:*\":\n  version: 1.0.0>2.0.0\n".into()),
        ("bun.lock", bun.into()),
    ];
    let server = index();
    for (path, lock) in locks {
        let tree = updated(&[
            (path, &lock),
            ("old/package.json", r#"{"dependencies": {"kiln": "^1.0.0"}}"#),
            ("new/package.json", r#"{"dependencies": {"kiln": "*"}}"#),
            ("old/a.ts", IN_TYPESCRIPT),
            ("new/a.ts", IN_TYPESCRIPT),
        ]);
        assert_eq!(review(&tree, &server, &[]), rows_of(1, &["kiln breaks", "new/a.ts:2"]), "{lock}");
        assert_eq!(review(&tree, &server, &["old"]), rows_of(0, &["kiln not-imported"]), "{lock}");
    }
}

#[test]
fn an_import_may_have_another_name_and_types_another_package() {
    let server = index();
    let python = updated(&[
        ("requirements.txt", "clay==1.0.0>2.0.0\nkiln==1.0.0>2.0.0\n"),
        ("a.py", "from earth import cool"),
    ]);
    assert_eq!(review(&python, &server, &[]), rows_of(1, &["clay breaks", "kiln not-imported", "a.py:1"]));
    let npm = |packages: Value| {
        let lock = json!({"lockfileVersion": 1, "dependencies": packages}).to_string();
        review(
            &updated(&[("package-lock.json", &lock), ("a.ts", "import { cool } from 'plain';")]),
            &server,
            &[],
        )
    };
    let bump = json!({"version": "1.0.0>2.0.0"});
    assert_eq!(
        npm(json!({"plain": bump, "@types/plain": bump})),
        rows_of(1, &["@types/plain breaks", "plain typed-elsewhere", "a.ts:1"])
    );
    let own_types = json!({"plain": {"version": "1.0.0>3.0.0"}, "@types/plain": {"version": "1.0.0"}});
    assert_eq!(npm(own_types), rows_of(1, &["plain breaks", "a.ts:1"]));
    assert_eq!(
        npm(json!({"plain": {"version": "npm:kiln@1.0.0>2.0.0"}})),
        rows_of(1, &["plain breaks", "a.ts:1"])
    );
    assert_eq!(npm(json!({"plain": bump})), rows_of(2, &["plain not-judged"]));
}

#[test]
fn a_dependency_is_a_program_too_on_request() {
    let lock = "kiln==1.0.0>2.0.0\n    # via\n    #   other\n    #   shop\nshop==1.0.0\n";
    let (server, tree) = (index(), updated(&[("requirements.txt", lock), ("a.py", "import shop")]));
    assert_eq!(review(&tree, &server, &[]), rows_of(0, &["kiln not-imported"]));
    assert_eq!(
        review(&tree, &server, &["--dependencies"]),
        rows_of(1, &["kiln breaks", "pypi:shop@1.0.0/shop/__init__.py:3"])
    );
    let silent = updated(&[("requirements.txt", "kiln==1.0.0>2.0.0\nshop==1.0.0\n")]);
    assert_eq!(review(&silent, &server, &["--dependencies"]).0, 2);
}

#[test]
fn what_cannot_be_read_is_a_gap_and_hides_nothing() {
    let server = index();
    let lock = "[[package]]\nname = 'kiln'\nversion = '1.0.0>2.0.0'\n[[package]]\nname = 'absent'\nversion = '1>2'\n\
        [[package]]\nname = 'forked'\nversion = '1'\nsource = { git = 'https://git.example.invalid/forked#1>2' }\n";
    let tree = updated(&[("uv.lock", lock), IN_PYTHON, ("b.py", "import absent, forked")]);
    let rows = ["kiln breaks", "absent not-judged", "forked not-judged", "main.py:3"];
    assert_eq!(review(&tree, &server, &[]), rows_of(2, &rows));
    assert_eq!(review(&tree, &server, &["--allow-gaps"]), rows_of(1, &rows));
    let each = ["table", "markdown", "github"]
        .map(|format| run_in(&tree, &server, &["impact", "--base=HEAD", "-f", format]).stdout);
    insta::assert_snapshot!(each.join("\n").replace(&server.url(""), "INDEX"));
    for format in ["sarif", "junit", "html"] {
        assert!(
            run_in(&tree, &server, &["impact", "--base=HEAD", "-f", format]).stdout.contains("cool"),
            "{format}"
        );
    }

    let emptied = Tree::copy_of(tree.path("")).with("uv.lock", "\n");
    let run = run_in(&emptied, &server, &["impact", "--base=HEAD"]);
    assert!(run.code == 2 && run.stderr.contains("it is empty"), "{}", run.stderr);
    let conflicted = tree.with("uv.lock", "<<<<<<< ours\n");
    assert!(run_in(&conflicted, &server, &["impact", "--base=HEAD"]).stderr.contains("merge conflict"));
    run_in(&updated(&[IN_PYTHON]), &server, &["impact", "--base=HEAD"]).refused(&["no lock file"]);
    run_in(&conflicted, &server, &["impact", "--base=nowhere"]).refused(&["nowhere"]);
    let same = updated(&[("uv.lock", ""), IN_PYTHON]);
    assert!(run_in(&same, &server, &["impact", "--base=HEAD"]).success().contains("no lock file differs"));
}

#[test]
fn a_floor_that_is_too_low_is_named_with_the_one_that_would_do() {
    let server = index();
    let audit = |floor: &str| {
        let manifest =
            format!("[project]\nname = 'pot'\nversion = '1'\ndependencies = ['wheel>={floor}', 'kiln']\n");
        let tree =
            Tree::of(&[("pyproject.toml", &manifest), ("pot/__init__.py", "import wheel\nwheel.cool()\n")]);
        run_in(&tree, &server, &["audit", ".", "--floors"])
    };
    let low = audit("1.0");
    assert!(
        low.code == 1
            && low.prose().contains("fails with 1.0.0, which the package allows, and works from 1.2.0"),
        "{}",
        low.stdout
    );
    assert!(
        low.stdout.contains("wheel.cool") && low.stdout.contains("floor-too-low, pot/__init__.py:2"),
        "{}",
        low.stdout
    );
    assert!(audit("1.2").success().contains("lowest versions"));
}

#[test]
fn a_bump_is_found_where_a_version_forks_or_a_lock_file_moves() {
    let (server, broken) = (index(), rows_of(1, &["kiln breaks", "main.py:3"]));
    let before = || updated(&[("requirements.txt", "kiln==1.0.0\n"), IN_PYTHON]);
    let forked =
        before().with("requirements.txt", "kiln==1.0.0 ; os_name == 'a'\nkiln==2.0.0 ; os_name != 'a'\n");
    assert_eq!(review(&forked, &server, &[]), broken);
    let moved = before().without("requirements.txt").with("docker/requirements.txt", "kiln==2.0.0\n");
    assert_eq!(review(&moved, &server, &[]), broken);
}
