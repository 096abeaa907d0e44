//! Runs the binary, and builds packages for it to read.

use std::ffi::OsStr;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const PYTHON: [&str; 2] = ["fixtures/acme/python/0.0.37", "fixtures/acme/python/0.0.38"];
pub const TYPESCRIPT: [&str; 2] = ["fixtures/acme/typescript/0.0.37", "fixtures/acme/typescript/0.0.38"];
pub const SCHEMA: [&str; 2] = ["fixtures/acme/schema/0.0.37.json", "fixtures/acme/schema/0.0.38.json"];
pub const NOTHING: [&str; 0] = [];

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sdkdrift"));
    for variable in ["NO_COLOR", "CLICOLOR_FORCE", "GITHUB_STEP_SUMMARY"] {
        command.env_remove(variable);
    }
    command
}

pub fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        code: output.status.code().expect("no signal"),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

pub fn run(arguments: &[&str]) -> Run {
    finish(command().args(arguments))
}

pub fn run_diff(old: impl AsRef<OsStr>, new: impl AsRef<OsStr>, flags: &[&str]) -> Run {
    finish(command().arg("diff").arg(&old).arg(&new).args(flags))
}

pub fn run_check(old: impl AsRef<OsStr>, new: impl AsRef<OsStr>, flags: &[&str]) -> Run {
    finish(command().arg("check").arg(&old).arg(&new).args(flags))
}

/// The old and new source of a rule's Python pair.
pub fn pair(rule: &str) -> [String; 2] {
    ["old", "new"]
        .map(|version| format!("{}/fixtures/rules/{rule}/python/{version}.py", env!("CARGO_MANIFEST_DIR")))
}

impl Run {
    /// Standard output with its line breaks undone.
    pub fn prose(&self) -> String {
        self.stdout.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.success()).unwrap()
    }

    /// Checks for exit 2, no report, and a message with a remedy and each of these texts.
    #[track_caller]
    pub fn refused(&self, mentions: &[&str]) {
        assert_eq!((self.code, self.stdout.as_str()), (2, ""), "{}", self.stderr);
        for text in mentions.iter().chain(&["help: "]) {
            assert!(self.stderr.contains(text), "no {text:?} in: {}", self.stderr);
        }
    }
}

/// The JSON report, notes included. Every test that calls this also checks the skeleton against the parser.
#[track_caller]
pub fn diff(old: impl AsRef<OsStr>, new: impl AsRef<OsStr>) -> Value {
    let report = run_diff(&old, &new, &["--format=json", "--severity=note"]).json();
    assert_eq!(report, run_diff(&old, &new, &["--format=json", "--severity=note", "--parse-all"]).json());
    report
}

pub fn findings(report: &Value) -> &[Value] {
    report["findings"].as_array().unwrap()
}

pub fn name_of(finding: &Value) -> String {
    [&finding["symbol"], &finding["member"]]
        .iter()
        .filter_map(|part| part.as_str())
        .collect::<Vec<_>>()
        .join(".")
}

/// `rule symbol.member` for each finding that is not a note, sorted.
pub fn rows(report: &Value) -> Vec<String> {
    let listed = findings(report).iter().filter(|finding| finding["severity"] != "note");
    let mut rows: Vec<_> =
        listed.map(|f| format!("{} {}", f["rule"].as_str().unwrap(), name_of(f))).collect();
    rows.sort();
    rows
}

/// The rows of a comparison that has no gaps.
#[track_caller]
pub fn changes(old: &Tree, new: &Tree) -> Vec<String> {
    let report = diff(old, new);
    assert_eq!(report["gaps"], serde_json::json!([]));
    rows(&report)
}

/// A temporary directory of files.
pub struct Tree {
    folder: TempDir,
}

impl AsRef<OsStr> for Tree {
    fn as_ref(&self) -> &OsStr {
        self.folder.path().as_os_str()
    }
}

impl Tree {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    pub fn of(files: &[(&str, &str)]) -> Self {
        files.iter().fold(Self::new(), |tree, (path, text)| tree.with(path, text))
    }

    pub fn copy_of(folder: impl AsRef<OsStr>) -> Self {
        Self::new().with_copy("", folder)
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    /// `--flag=PATH` for a file in the tree.
    pub fn flag(&self, flag: &str, path: &str) -> String {
        format!("{flag}={}", self.path(path).display())
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn with(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
        self
    }

    pub fn with_copy(self, prefix: &str, folder: impl AsRef<OsStr>) -> Self {
        files_in(folder).iter().fold(self, |tree, (path, bytes)| tree.with(&format!("{prefix}{path}"), bytes))
    }

    pub fn without(self, path: &str) -> Self {
        fs::remove_file(self.path(path)).unwrap();
        self
    }

    #[track_caller]
    pub fn edited(self, path: &str, from: &str, to: &str) -> Self {
        let text = self.read(path);
        assert!(text.contains(from), "no {from:?} in {path}");
        self.with(path, text.replace(from, to))
    }

    /// Replaces the text in every file that has it.
    #[track_caller]
    pub fn edited_everywhere(self, from: &str, to: &str) -> Self {
        let paths: Vec<_> = files_in(&self)
            .into_iter()
            .map(|(path, _)| path)
            .filter(|p| self.read(p).contains(from))
            .collect();
        assert!(!paths.is_empty(), "no {from:?} anywhere");
        paths.iter().fold(self, |tree, path| tree.edited(path, from, to))
    }
}

pub type Files = Vec<(String, Vec<u8>)>;

pub fn files_in(folder: impl AsRef<OsStr>) -> Files {
    let folder = Path::new(&folder);
    let entries = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let named = |path: PathBuf| {
        (path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/"), fs::read(&path).unwrap())
    };
    let mut files: Files = entries.filter(|path| path.is_file()).map(named).collect();
    files.sort();
    files
}

pub fn zip(files: &Files, top: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        archive.start_file(format!("{top}{path}"), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn tar(files: &Files, top: &str) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, format!("{top}{path}"), &bytes[..]).unwrap();
    }
    archive.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The files of the Python fixture as a build would package them, with its metadata at `record`.
pub fn built(fixture: &str, version: &str, record: &str) -> Files {
    let mut files = files_in(fixture);
    files.retain(|(path, _)| path != "pyproject.toml");
    let metadata = format!(
        "Metadata-Version: 2.1\nName: pulumi-acme\nVersion: {version}\nRequires-Python: >=3.9\n\
         Requires-Dist: pulumi <4.0.0,>=3.100.0\n\nVersion: this is the description\n"
    );
    files.push((record.to_owned(), metadata.into_bytes()));
    files
}

pub fn wheel(fixture: &str, version: &str) -> Vec<u8> {
    zip(&built(fixture, version, &format!("pulumi_acme-{version}.dist-info/METADATA")), "")
}

pub fn sdist(fixture: &str, version: &str) -> Vec<u8> {
    gzip(&tar(&built(fixture, version, "PKG-INFO"), &format!("pulumi_acme-{version}/")))
}

pub fn npm_tarball(fixture: impl AsRef<OsStr>) -> Vec<u8> {
    gzip(&tar(&files_in(fixture), "package/"))
}
