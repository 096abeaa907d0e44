//! The shortcuts may not cost a finding: after seeded random edits, they give what `--parse-all` gives.

use std::process::Command;

use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::*;

/// Imports, tokens inside bodies, defaults, decorators, types and layout.
const PYTHON_EDITS: &[(&str, &str)] = &[
    ("from . import outputs", "from .. import outputs"),
    ("from ._inputs import *", "from ._enums import *"),
    ("import pulumi\n", "import other as pulumi\n"),
    ("from typing import", "from other import"),
    (" import *", " import outputs as _shown"),
    (".__init__(", ".__init__('acme:index:Moved', "),
    ("runtime.invoke(", "runtime.invoke('acme:index:moved', "),
    ("__args__['", "__args__['moved"),
    ("Output.secret(", "Output.unsecret("),
    ("additional_secret_outputs=[", "additional_secret_outputs=['name', "),
    (" = 2222", " = _utilities.get_env('PORT') or 22"),
    (" is None:", " is not None:"),
    (" = None,", " = (1, ')'),"),
    (" = None,", ","),
    ("@pulumi.getter\n", "@pulumi.getter(name='moved')\n"),
    ("@pulumi.getter\n", "@pulumi.getter\n    @_utilities.deprecated('''Gone.''')\n"),
    ("@pulumi.input_type", "@pulumi.output_type"),
    ("@pulumi.output_type", "@dataclass"),
    ("    @property\n", ""),
    ("Optional[", "Sequence["),
    ("Input[", "Input[  # ]\n"),
    (":\n        return ", ": return "),
    ("\n        \"\"\"\n", "\n        \"\"\"  # \"\"\"\n"),
];

const PYTHON_DECOYS: &[&str] = &[
    "# class Decoy(pulumi.CustomResource): '",
    "'''\n@pulumi.input_type\nclass DecoyArgs:\n    def __init__(__self__, a: int): ...\n'''",
    "note = \"super().__init__('acme:index:Decoy') # (\"",
    "if name is None: name = 'if size is None:'",
    "warnings.warn('Gone \\' (.', DeprecationWarning); other = 1",
    "size: int = \\\n1",
];

const TYPESCRIPT_EDITS: &[(&str, &str)] = &[
    ("\"../types/input\"", "\"../types/output\""),
    ("* as pulumi from \"@pulumi/pulumi\"", "* as pulumi from \"other\""),
    ("* as inputs from", "* as outputs from"),
    ("export { ", "export { missing as "),
    ("__pulumiType = '", "__pulumiType='moved"),
    ("super(", "super('acme:index:Moved', "),
    ("runtime.invoke(\"", "runtime.invoke(\"moved"),
    ("pulumi.secret(", "pulumi.output("),
    (
        "additionalSecretOutputs: [",
        "aliases: [{ type: 'acme:index:Old' }],\nadditionalSecretOutputs: ['name', ",
    ),
    ("\"] = ", "\"] = (a ??\n1) || "),
    ("\"] = ", "\"] = utilities.getEnv('A') && "),
    ("let resourceInputs = {};", "if (a) {\nresourceInputs['zone'] = a / 2 || 'z';\n}\nelse {\n}"),
    ("    /**\n", "    /**\n     * @deprecated Gone.\n"),
    ("    /**\n", "    /**\n     * @internal\n"),
    ("    /**\n", "    /*\n"),
    ("*/\n", "*/ "),
    ("?: ", ": "),
    ("readonly ", "private "),
    ("readonly ", "static "),
    ("<string>", "<string | null>"),
    ("<string>", "<{\n    a: inputs.compute.ServerDisk;\n    }>"),
    ("<string>", "<{\n    [key: string]: outputs.A | outputs.B;\n    }>"),
    (">;\n", ">\n    | number;\n"),
    (">;\n", ">; // }\n"),
    (">;\n", ">; extra: string;\n"),
];

const TYPESCRIPT_DECOYS: &[&str] = &[
    "// decoy: string; '",
    "/*\ndecoy: string;\n}\nexport interface Decoy {\n*/",
    "/**\n * Decoy.__pulumiType = 'acme:index:Decoy';\n */",
    "decoy: \"/* a: string; }\";",
    "name: number;",
    "export declare namespace pulumi {\n}",
    "const note = `super('acme:index:Decoy') ${a} {`;",
];

fn pick<T: Copy>(random: &mut impl Rng, items: &[T]) -> Option<T> {
    (!items.is_empty()).then(|| items[random.random_range(0..items.len())])
}

/// Makes one of the edits somewhere, or puts a decoy above some line.
fn edit(files: &mut Files, edits: &[(&str, &str)], decoys: &[&str], random: &mut impl Rng) {
    let is_decoy = random.random_ratio(1, 3);
    let (from, to) =
        if is_decoy { ("\n", pick(random, decoys).unwrap()) } else { pick(random, edits).unwrap() };
    let code = files
        .iter()
        .enumerate()
        .filter(|(_, (path, _))| [".py", ".ts", ".js"].iter().any(|e| path.ends_with(e)));
    let places: Vec<_> = code
        .flat_map(|(file, (_, bytes))| memchr::memmem::find_iter(bytes, from).map(move |at| (file, at)))
        .collect();
    let Some((file, at)) = pick(random, &places) else { return };
    let bytes = &mut files[file].1;
    let indent = " ".repeat(bytes[at + 1..].iter().take_while(|&&byte| byte == b' ').count());
    let to = if is_decoy { format!("\n{indent}{to}\n") } else { to.to_owned() };
    bytes.splice(at..at + from.len(), to.into_bytes());
}

#[track_caller]
fn assert_same(quick: &str, plain: &str, original: &Files, edited: &Files) {
    let lines = |old: &str, new: &str| similar::TextDiff::from_lines(old, new).unified_diff().to_string();
    let edits = || -> String {
        original
            .iter()
            .zip(edited)
            .map(|(a, b)| lines(&String::from_utf8_lossy(&a.1), &String::from_utf8_lossy(&b.1)))
            .collect()
    };
    assert!(quick == plain, "after the edits\n{}the shortcuts give\n{}", edits(), lines(plain, quick));
}

fn holds_after_edits(original: &Files, edits: &[(&str, &str)], decoys: &[&str], rounds: u8) {
    let tree = Tree::new().with("old.zip", zip(original, ""));
    let (old, new) = (tree.path("old.zip"), tree.path("new.zip"));
    let (mut valid, mut with_findings) = (0, 0);
    for seed in 0..rounds {
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
        let mut files = original.clone();
        (0..3).for_each(|_| edit(&mut files, edits, decoys, &mut random));
        std::fs::write(&new, zip(&files, "")).unwrap();
        let report = |flags: &[&str]| {
            run_diff(&old, &new, &[&["--format=json", "--severity=note"], flags].concat()).json()
        };
        let plain = report(&["--parse-all"]);
        // A skeleton may read past a syntax error in code that says nothing of the API.
        if plain["gaps"] == serde_json::json!([]) {
            assert_same(&format!("{:#}", report(&[])), &format!("{plain:#}"), original, &files);
            let snapshot = |flags: &[&str]| finish(command().arg("snapshot").arg(&new).args(flags)).success();
            assert_same(&snapshot(&[]), &snapshot(&["--parse-all"]), original, &files);
            valid += 1;
            with_findings += u8::from(!rows(&plain).is_empty());
        }
    }
    assert!(
        valid >= rounds / 3 && with_findings >= valid / 2,
        "{valid} valid, {with_findings} with findings"
    );
}

#[test]
fn edited_python() {
    holds_after_edits(&files_in(PYTHON[1]), PYTHON_EDITS, PYTHON_DECOYS, 120);
}

#[test]
fn edited_typescript() {
    holds_after_edits(&files_in(TYPESCRIPT[1]), TYPESCRIPT_EDITS, TYPESCRIPT_DECOYS, 120);
}

#[test]
fn an_unchanged_file_follows_a_changed_import() {
    let package = |source: &str| {
        Tree::copy_of(TYPESCRIPT[1])
            .with(
                "types/enums/index.d.ts",
                format!("import * as compute from './{source}';\nexport {{ compute }};"),
            )
            .with("types/enums/other.d.ts", "export type Size = number;")
    };
    assert!(changes(&package("compute"), &package("other")).iter().any(|row| row.contains("Size")));
}

#[test]
#[ignore = "downloads packages"]
fn edited_real_packages() {
    let tree = Tree::new();
    for command in [
        "npm pack --silent --ignore-scripts @pulumi/tls@5.0.1",
        "pip3 download --no-deps --only-binary=:all: pulumi-tls==5.2.0",
    ] {
        let mut words = command.split(' ');
        finish(Command::new(words.next().unwrap()).args(words).current_dir(tree.path(""))).success();
    }
    let open = |name| std::fs::File::open(tree.path(name)).unwrap();
    tar::Archive::new(flate2::read::GzDecoder::new(open("pulumi-tls-5.0.1.tgz")))
        .unpack(tree.path("npm"))
        .unwrap();
    zip::ZipArchive::new(open("pulumi_tls-5.2.0-py3-none-any.whl"))
        .unwrap()
        .extract(tree.path("wheel"))
        .unwrap();
    holds_after_edits(&files_in(tree.path("wheel")), PYTHON_EDITS, PYTHON_DECOYS, 30);
    holds_after_edits(&files_in(tree.path("npm/package")), TYPESCRIPT_EDITS, TYPESCRIPT_DECOYS, 30);
}

#[test]
#[ignore = "downloads packages"]
fn the_benchmark_s_neighbours() {
    assert_ne!(rows(&diff("pypi:pulumi-gcp@7.7.0", "pypi:pulumi-gcp@7.8.0")), NOTHING);
    assert_ne!(rows(&diff("npm:@pulumi/gcp@7.9.0", "npm:@pulumi/gcp@7.11.0")), NOTHING);
}
