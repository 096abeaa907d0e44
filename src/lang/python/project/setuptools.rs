//! Takes `setup.cfg`, `setup.py` and `[tool.setuptools]`, and gives what they state together.
//!
//! All three are brought into one table of `setup()`'s arguments. There a value that is computed is null, and one that
//! is not given is absent, and so has its default.

use serde_json::{Map, Value};

use super::setup_py::MORE;
use super::stated::{EntryPoint, Extras, Stated};
use super::tree::Tree;
use super::values::{items, lines, pairs, sections, strings, text};
use super::{setup_cfg, setup_py, setuptools_files, version};
use crate::error::Problem;
use crate::lang::layout::split;
use crate::lang::manifests::malformed;

/// The keys of `[tool.setuptools]` and of its table `dynamic`, with the arguments that they stand for.
const SETTINGS: [(&str, &str); 11] = [
    ("packages", "packages"),
    ("py-modules", "py_modules"),
    ("package-dir", "package_dir"),
    ("package-data", "package_data"),
    ("include-package-data", "include_package_data"),
    ("script-files", "scripts"),
    ("ext-modules", "ext_modules"),
    ("version", "version"),
    ("dependencies", "install_requires"),
    ("optional-dependencies", "extras_require"),
    ("entry-points", "entry_points"),
];

type Sections = Vec<(String, Vec<String>)>;

pub(super) fn read(tree: &Tree, pyproject: &Value) -> Result<Stated, Problem> {
    let (arguments, manifest) = arguments(tree, pyproject)?;
    if manifest.is_none() && pyproject["project"].is_null() && pyproject["tool"]["setuptools"].is_null() {
        return Ok(Stated::default());
    }
    // pbr fills in the arguments from files of its own.
    let is_complete = !arguments.contains_key(MORE) && !arguments.contains_key("pbr");
    let nothing = Value::from("");
    let given = |key| arguments.get(key).unwrap_or(if is_complete { &nothing } else { &Value::Null });
    let contents = setuptools_files::contents(tree, &arguments, is_complete);
    let version = match (given("version")["attr"].as_str(), &contents) {
        (Some(attribute), Some(contents)) => version::of_attribute(tree, contents, attribute)?,
        _ => lines_of(tree, given("version"))?.and_then(|lines| lines.into_iter().next()),
    };
    let (extras, conditional) = sections_of(tree, given("extras_require"))?.map(Extras::of).unzip();
    let required = lines_of(tree, given("install_requires"))?;
    let scripts = lines_of(tree, given("scripts"))?;
    Ok(Stated {
        manifest: manifest.map(|path| tree.whole(path)),
        name: arguments.get("name").and_then(text),
        version,
        python: text(given("python_requires")),
        required: required.map(|lines| [lines, conditional.unwrap_or_default()].concat()),
        extras,
        entry_points: sections_of(tree, given("entry_points"))?.map(EntryPoint::of),
        scripts: scripts.map(|paths| paths.iter().map(|path| split(path).1.to_owned()).collect()),
        contents,
        built_marker: None,
    })
}

/// Also gives the file that describes the project, unless that is pyproject.toml.
fn arguments(tree: &Tree, pyproject: &Value) -> Result<(Map<String, Value>, Option<&'static str>), Problem> {
    let text = tree.text("setup.cfg")?.unwrap_or_default();
    let mut arguments =
        setup_cfg::arguments(&text).map_err(|cause| malformed(&tree.whole("setup.cfg"), cause))?;
    let mut manifest = arguments.contains_key("name").then_some("setup.cfg");
    match tree.script("setup.py", setup_py::arguments)? {
        Some(given) => {
            manifest = manifest.or(Some("setup.py"));
            arguments.extend(given);
        }
        None if tree.has("setup.py") => drop(arguments.insert(MORE.to_owned(), Value::Null)),
        None => {}
    }
    if !pyproject["project"].is_null() {
        arguments.entry("include_package_data").or_insert(Value::Bool(true));
    }
    if strings(&pyproject["build-system"]["requires"]).iter().any(|line| line.contains("scm")) {
        arguments.insert("use_scm_version".to_owned(), Value::Bool(true));
    }
    let tool = &pyproject["tool"]["setuptools"];
    for (key, argument) in SETTINGS {
        arguments.extend(
            tool.get(key).or(tool["dynamic"].get(key)).map(|value| (argument.to_owned(), value.clone())),
        );
    }
    Ok((arguments, manifest))
}

/// Takes a text, a list of texts, or a table that names files. `None` if it is computed, or a file is not at hand.
fn lines_of(tree: &Tree, value: &Value) -> Result<Option<Vec<String>>, Problem> {
    let texts: Option<Vec<_>> = match value.get("file") {
        Some(files) => strings(files).into_iter().map(|path| tree.text(path)).collect::<Result<_, _>>()?,
        None if value.is_null() => None,
        None => items(value).iter().map(text).collect(),
    };
    Ok(texts.map(|texts| texts.iter().flat_map(|text| lines(text)).collect()))
}

/// Takes a table of such values, or one whose lines are in sections.
fn sections_of(tree: &Tree, value: &Value) -> Result<Option<Sections>, Problem> {
    if !value.is_object() || value.as_object().is_some_and(|table| table.keys().eq(["file"])) {
        return Ok(lines_of(tree, value)?.map(|lines| sections(&lines.join("\n"))));
    }
    pairs(value)
        .map(|(name, value)| Ok(lines_of(tree, value)?.map(|lines| (name.to_owned(), lines))))
        .collect()
}
