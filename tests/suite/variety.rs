//! Files and archives as people and their tools save them give what clean ones give.

use std::io::{Cursor, Write};

use serde_json::Value;

use crate::support::*;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn saved_forms(text: &str) -> [Vec<u8>; 3] {
    [text.replace('\n', "\r\n").into_bytes(), format!("\u{feff}{text}").into_bytes(), utf16(text)]
}

/// All of a report but the places.
fn essence(mut report: Value) -> Value {
    report["findings"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|finding| finding["location"] = Value::Null);
    report
}

#[test]
fn line_ends_and_encodings() {
    for [old, new] in [PYTHON, TYPESCRIPT] {
        for form in 0..3 {
            let saved = files_in(new)
                .into_iter()
                .map(|(path, bytes)| (path, saved_forms(&String::from_utf8(bytes).unwrap())[form].clone()));
            assert_eq!(
                diff(old, saved.fold(Tree::new(), |tree, (path, bytes)| tree.with(&path, bytes))),
                diff(old, new),
                "{new} {form}"
            );
        }
    }
    let latin = Tree::new().with("lib/__init__.py", b"# -*- coding: latin-1 -*-\ndef caf\xe9(): ...");
    assert_eq!(
        changes(&latin, &Tree::new().with("lib/__init__.py", "def café(): ...\ndef 茶(): ...")),
        ["symbol-added 茶"]
    );
}

#[test]
fn configs_snapshots_and_schemas() {
    let config = "[[accept]]\nrule = \"input-removed\"\nsymbol = \"*\"\nreason = \"Ça va.\"\n";
    let with_config = |bytes: &[u8]| {
        let tree = Tree::new().with("a.toml", bytes);
        run_diff(PYTHON[0], PYTHON[1], &[&tree.flag("--config", "a.toml")]).success()
    };
    assert!(with_config(config.as_bytes()).contains("Ça va."));
    saved_forms(config)
        .iter()
        .for_each(|bytes| assert_eq!(with_config(bytes), with_config(config.as_bytes())));
    let stored = [
        (run(&["snapshot", PYTHON[0]]).success(), PYTHON),
        (std::fs::read_to_string(SCHEMA[0]).unwrap(), SCHEMA),
    ];
    for (text, [old, new]) in stored {
        for bytes in saved_forms(&text) {
            assert_eq!(rows(&diff(Tree::new().with("api", bytes).path("api"), new)), rows(&diff(old, new)));
        }
    }
}

#[test]
fn archives() {
    let files = built(PYTHON[1], "0.0.38", "PKG-INFO");
    let renamed = |rename: &dyn Fn(&str) -> String| {
        files.iter().map(|(path, bytes)| (rename(path), bytes.clone())).collect::<Files>()
    };
    let forks = |top: &'static str| {
        let fork = |path: &str| {
            format!(
                "{top}{}",
                path.rsplit_once('/')
                    .map_or(format!("._{path}"), |(folder, name)| format!("{folder}/._{name}"))
            )
        };
        renamed(&fork).into_iter().map(|(path, _)| (path, b"\0\x05\x16\x07\xff".to_vec())).collect::<Files>()
    };
    let within = renamed(&|path| format!("acme/{path}"));
    let mut zip64 = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip64.set_raw_zip64_extensible_data_sector(Box::default());
    for (path, bytes) in &files {
        zip64.start_file(path, zip::write::SimpleFileOptions::default().large_file(true)).unwrap();
        zip64.write_all(bytes).unwrap();
    }
    let forms = [
        ("zip64.whl", zip64.finish().unwrap().into_inner()),
        ("backslashes.zip", zip(&renamed(&|path| format!("acme/{path}").replace('/', "\\")), "")),
        ("dots.zip", zip(&files, "./")),
        ("finder.zip", zip(&[within.clone(), forks("__MACOSX/acme/")].concat(), "")),
        (
            "finder.tgz",
            gzip(&tar(&[forks("acme/"), vec![("._acme".to_owned(), vec![0])], within].concat(), "")),
        ),
        ("long.tgz", gzip(&tar(&files, &format!("{}/", "long".repeat(60))))),
        ("Größe 茶 (1).whl.download", zip(&files, "größe/")),
        ("really-a-tarball.whl", sdist(PYTHON[1], "0.0.38")),
    ];
    let clean = Tree::new().with("clean", sdist(PYTHON[1], "0.0.38"));
    for (name, bytes) in forms {
        let tree = Tree::new().with(name, bytes);
        assert_eq!(
            essence(diff(PYTHON[0], tree.path(name))),
            essence(diff(PYTHON[0], clean.path("clean"))),
            "{name}"
        );
    }
}

#[test]
fn a_working_directory() {
    let library =
        || Tree::of(&[("pyproject.toml", "[project]\nname = 'lib'"), ("lib/__init__.py", "def f(): ...")]);
    let copies = [
        "build/lib/lib",
        "dist/lib",
        "env/lib/python3/site-packages/other",
        ".tox/lib",
        "node_modules/gyp",
        "lib.egg-info",
    ];
    let used = copies.iter().fold(library().with("env/pyvenv.cfg", ""), |tree, folder| {
        tree.with(&format!("{folder}/__init__.py"), "def g(): ...")
    });
    assert_eq!(changes(&library(), &used), NOTHING);
    let provider = Tree::copy_of(PYTHON[1])
        .with_copy("build/lib/", PYTHON[0])
        .with("venv/pyvenv.cfg", "")
        .with_copy("venv/", PYTHON[0]);
    assert_eq!(diff(PYTHON[0], &provider), diff(PYTHON[0], PYTHON[1]));
}
