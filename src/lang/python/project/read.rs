//! Takes a project's files, chooses the manifests that speak for it, and gives what they state together.

use serde_json::Value;

use super::stated::Stated;
use super::tree::Tree;
use super::{flit, hatch, maturin, pdm, pep621, poetry, records, setuptools, uv};
use crate::error::Problem;
use crate::lang::layout::split;
use crate::lang::manifests::{is_named_after, malformed};
use crate::lang::python::file_names::is_wheel_record;
use crate::lang::python::requirements::normalised;

#[derive(Clone, Copy, PartialEq)]
enum Backend {
    Setuptools,
    Poetry,
    Hatch,
    Flit,
    Pdm,
    Uv,
    Maturin,
}

/// Each with how its `build-backend` starts, and the tables below `tool` that only a project which it builds has.
const BACKENDS: [(Backend, &str, &[&str]); 7] = [
    (Backend::Maturin, "maturin", &["/maturin"]),
    (Backend::Setuptools, "setuptools", &["/setuptools"]),
    (Backend::Hatch, "hatchling", &["/hatch/build", "/hatch/version"]),
    (Backend::Flit, "flit", &["/flit"]),
    (Backend::Pdm, "pdm", &["/pdm/build", "/pdm/version"]),
    (Backend::Uv, "uv", &["/uv/build-backend"]),
    (Backend::Poetry, "poetry", &["/poetry/name", "/poetry/packages"]),
];

/// `import_name` picks the package's own record in a folder where several are installed.
pub(in crate::lang::python) fn read(tree: &Tree, import_name: &str) -> Result<Stated, Problem> {
    let wheels: Vec<_> = tree.paths.iter().copied().filter(|path| is_wheel_record(path)).collect();
    if let Some(metadata) = wheels.iter().find(|path| wheels.len() == 1 || is_named_after(path, import_name))
    {
        return records::wheel(tree, metadata);
    }
    let pyproject = tree.toml("pyproject.toml")?;
    let backend = backend(tree, &pyproject);
    let (sdist, mut written) = (records::core(tree, "PKG-INFO")?, written(tree, &pyproject, backend)?);
    let is_sdist = sdist.manifest.is_some();
    // In a checkout an egg-info folder may be left from an old build, so it only serves where nothing else does.
    let trusts_egg = if is_sdist { backend == Some(Backend::Setuptools) } else { written.name.is_none() };
    let mut egg = Stated::default();
    if let Some(record) = egg_record(tree, sdist.name.as_deref(), import_name).filter(|_| trusts_egg) {
        egg = records::egg(tree, record)?;
        if written.contents.is_none() {
            written.contents = records::top_level(tree, record)?;
        }
    }
    if !is_sdist {
        return Ok(egg.or(written));
    }
    let extras = egg.extras.take();
    let stated = Stated { extras, ..Stated::default() }.or(sdist).or(egg).or(written);
    Ok(stated.or(Stated { python: Some(String::new()), ..Stated::default() }))
}

/// `None` for one whose settings are not known here.
fn backend(tree: &Tree, pyproject: &Value) -> Option<Backend> {
    let declared = pyproject["build-system"]["build-backend"].as_str();
    let by_name = BACKENDS.iter().find(|(_, start, _)| declared.is_some_and(|name| name.starts_with(start)));
    // A project's own backend is mostly a wrapper around one of these.
    let may_be_any = declared.is_none() || !pyproject["build-system"]["backend-path"].is_null();
    let has_table = |table: &&str| may_be_any && pyproject["tool"].pointer(table).is_some();
    let known = by_name.or_else(|| BACKENDS.iter().find(|(.., tables)| tables.iter().any(has_table)));
    let usual = (declared.is_none() || tree.has("setup.py")).then_some(Backend::Setuptools);
    known.map(|(backend, ..)| *backend).or(usual)
}

/// What the manifests that people write state.
fn written(tree: &Tree, pyproject: &Value, backend: Option<Backend>) -> Result<Stated, Problem> {
    let tool = &pyproject["tool"];
    let name = pyproject["project"]["name"].as_str().or(tool["poetry"]["name"].as_str()).unwrap_or_default();
    let spellings = [name.replace(['-', '.'], "_"), normalised(name).replace('-', "_")];
    let is_there = |module: &&String| tree.usual_module(module).is_some();
    let module = spellings.iter().find(is_there).unwrap_or(&spellings[1]);
    let own = match backend {
        Some(Backend::Setuptools) => setuptools::read(tree, pyproject)?,
        Some(Backend::Flit) => flit::read(tree, &tool["flit"], name)?,
        // The others build nothing without a name.
        _ if module.is_empty() => Stated::default(),
        Some(Backend::Poetry) => poetry::read(tree, &tool["poetry"], module),
        Some(Backend::Hatch) => hatch::read(tree, &tool["hatch"], module)?,
        Some(Backend::Pdm) => pdm::read(tree, &tool["pdm"])?,
        Some(Backend::Uv) => uv::read(tree, &tool["uv"]["build-backend"], module),
        Some(Backend::Maturin) => maturin::read(tree, &tool["maturin"], module)?,
        None => Stated::default(),
    };
    let Some(table) = pyproject.get("project") else { return Ok(own) };
    let path = tree.whole("pyproject.toml");
    pep621::read(table, path.clone(), own).map_err(|cause| malformed(&path, cause))
}

/// The project's own `.egg-info` folder, among those of its tests and of other packages.
fn egg_record<'a>(tree: &Tree<'a>, name: Option<&str>, import_name: &str) -> Option<&'a str> {
    let mut records: Vec<_> =
        tree.paths.iter().map(|path| split(path).0).filter(|folder| folder.ends_with(".egg-info/")).collect();
    records.dedup();
    records.sort_by_key(|folder| folder.len());
    let Some(name) = name else {
        records.retain(|folder| folder.trim_start_matches("src/").matches('/').count() == 1);
        return records
            .iter()
            .copied()
            .find(|folder| records.len() == 1 || is_named_after(folder, import_name));
    };
    let own = format!("{}-egg-info", normalised(name));
    records.into_iter().find(|folder| normalised(split(folder.trim_end_matches('/')).1) == own)
}
