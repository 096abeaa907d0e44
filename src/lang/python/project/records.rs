//! Takes what a build recorded, in a `.dist-info` or `.egg-info` folder or an sdist's PKG-INFO, and gives what it states.

use std::fs;
use std::path::Path;

use super::core_metadata::Fields;
use super::stated::{EntryPoint, Extras, Stated};
use super::tree::{Contents, Tree};
use super::values::{lines, sections};
use crate::error::Problem;
use crate::lang::layout::split;
use crate::lang::manifests::{is_named_after, malformed};
use crate::lang::python::requirements::{needs_extra, normalised};
use crate::limits::Limits;
use crate::source::Listing;

const ENTRY_POINTS: &str = "entry_points.txt";

/// Leaves unstated each field that is not there, as an sdist may keep it elsewhere.
pub(super) fn core(tree: &Tree, path: &str) -> Result<Stated, Problem> {
    let Some(text) = tree.text(path)? else { return Ok(Stated::default()) };
    let fields = Fields::parse(&text).map_err(|cause| malformed(&tree.whole(path), cause))?;
    let first = |name| fields.values(name).next().map(str::to_owned);
    let (optional, required): (Vec<_>, Vec<_>) =
        fields.values("Requires-Dist").map(str::to_owned).partition(|line| needs_extra(line));
    let has_requirements = first("Requires-Dist").is_some();
    let extras =
        Extras { names: fields.values("Provides-Extra").map(normalised).collect(), required: optional };
    Ok(Stated {
        manifest: Some(tree.whole(path)),
        name: first("Name"),
        version: first("Version"),
        python: first("Requires-Python"),
        required: has_requirements.then_some(required),
        extras: (has_requirements || !extras.names.is_empty()).then_some(extras),
        ..Stated::default()
    })
}

fn entry_points(tree: &Tree, record: &str) -> Result<Option<Vec<EntryPoint>>, Problem> {
    let text = tree.text(&format!("{record}{ENTRY_POINTS}"))?.unwrap_or_default();
    Ok(Some(EntryPoint::of(sections(&text))))
}

/// `metadata` is the path of its METADATA. A wheel states everything, so what it leaves out is empty.
pub(super) fn wheel(tree: &Tree, metadata: &str) -> Result<Stated, Problem> {
    let record = split(metadata).0;
    // An installer has moved the scripts out, to `bin/` or beyond the source.
    let is_installed = tree.has(&format!("{record}INSTALLER"));
    let in_data = |path: &'_ str, scheme| {
        let (top, rest) = path.split_once('/')?;
        rest.strip_prefix(scheme).filter(|_| top.ends_with(".data")).map(str::to_owned)
    };
    let installed = |path: &str| match path.split_once('/').map(|(top, _)| top) {
        Some(top) if top.ends_with(".data") => {
            in_data(path, "purelib/").or_else(|| in_data(path, "platlib/"))
        }
        Some(top) if top.ends_with("-info") || (is_installed && top == "bin") => None,
        _ => Some(path.to_owned()),
    };
    let files = tree.within("").into_iter().filter_map(|(path, _)| Some((installed(path)?, path.to_owned())));
    let scripts = tree.paths.iter().filter_map(|path| in_data(path, "scripts/"));
    Ok(core(tree, metadata)?.or(Stated {
        python: Some(String::new()),
        required: Some(Vec::new()),
        extras: Some(Extras::default()),
        entry_points: entry_points(tree, record)?,
        scripts: (!is_installed).then(|| scripts.collect()),
        contents: Some(files.collect()),
        ..Stated::default()
    }))
}

/// `record` is the path of an `.egg-info` folder, in which setuptools writes no file that would be empty.
pub(super) fn egg(tree: &Tree, record: &str) -> Result<Stated, Problem> {
    let requires = tree.text(&format!("{record}requires.txt"))?;
    let is_whole = tree.has(&format!("{record}SOURCES.txt"));
    let (extras, required) =
        requires.or(is_whole.then(String::new)).map(|text| Extras::of(sections(&text))).unzip();
    let has_entry_points = is_whole || tree.has(&format!("{record}{ENTRY_POINTS}"));
    let entry_points = entry_points(tree, record)?.filter(|_| has_entry_points);
    let rest = Stated { required, extras, entry_points, ..Stated::default() };
    // Older releases of setuptools name the extras in PKG-INFO, and only here what they require.
    Ok(rest.or(core(tree, &format!("{record}PKG-INFO"))?))
}

/// The packages and modules that an `.egg-info` folder lists. They lie beside it.
pub(super) fn top_level(tree: &Tree, record: &str) -> Result<Option<Contents>, Problem> {
    let folder = split(record.trim_end_matches('/')).0;
    let text = tree.text(&format!("{record}top_level.txt"))?.unwrap_or_default();
    let contents: Contents = lines(&text).flat_map(|name| tree.module(folder, &name)).collect();
    Ok(Some(contents).filter(|contents| !contents.is_empty()))
}

/// An installed package is described beside its folder, in `NAME-VERSION.dist-info`. Also gives the folder's name.
pub(in crate::lang::python) fn installed_beside(
    folder: &Path,
    limits: Limits,
) -> Result<Option<(String, Stated)>, Problem> {
    let Ok(folder) = folder.canonicalize() else { return Ok(None) };
    let (Some(parent), Some(name)) = (folder.parent(), folder.file_name().and_then(|name| name.to_str()))
    else {
        return Ok(None);
    };
    let siblings = fs::read_dir(parent).into_iter().flatten().flatten();
    let records: Vec<_> = siblings
        .map(|sibling| format!("../{}/METADATA", sibling.file_name().to_string_lossy()))
        .filter(|path| is_named_after(path, name) && folder.join(path).is_file())
        .collect();
    let [metadata] = &records[..] else { return Ok(None) };
    let paths = [metadata.as_str(), &format!("{}{ENTRY_POINTS}", split(metadata).0)];
    let listing = Listing { paths: &paths, read: &|path| Ok(fs::read(folder.join(path)).ok()), limits };
    let stated = wheel(&Tree::new(&listing, ""), metadata)?;
    Ok(Some((name.to_owned(), Stated { scripts: None, contents: None, ..stated })))
}
