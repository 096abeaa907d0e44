//! Takes two versions of a package, and gives the files that differ, with their changed lines.
//!
//! `pairing` decides which old file is which new one, `lines` diffs each pair, and `classify` says whether a change
//! touches the API, other code or only docs.

mod classify;
mod lines;
mod pairing;
mod settings;

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use crate::error::Error;
use crate::lang::{FILE_KINDS, FRONTENDS};
use crate::load::{Loader, spec};
use crate::source::{Files, Spec, every_file};
use crate::threads::on_all_cores;
use pairing::Pair;
pub(crate) use settings::Settings;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Added,
    Removed,
    Changed,
    Renamed,
    /// Only the version in its folder's name differs. A patch must move it, and a list leaves it out.
    Unchanged,
}

/// The most that a file's change can mean, from most to least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Class {
    Api,
    Code,
    Docs,
    Metadata,
}

#[derive(Serialize)]
pub(crate) struct FileChange {
    /// In the new version, unless it was removed.
    pub path: String,
    /// Where that differs.
    pub old_path: Option<String>,
    pub status: Status,
    pub class: Class,
    pub added: usize,
    pub removed: usize,
    pub binary: bool,
    /// The diff is still right, but may be longer than it need be.
    pub timed_out: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hunks: Option<String>,
}

pub(crate) struct FileReport {
    pub title: String,
    /// Sorted by path.
    pub files: Vec<FileChange>,
    /// How many files `hides_docs` left out.
    pub hidden: usize,
}

/// Without an old version, every file is new.
pub(crate) fn run(
    loader: &Loader,
    old: Option<&Path>,
    new: &Path,
    settings: &Settings,
) -> Result<FileReport, Error> {
    let (old, new) = (old.map(spec).transpose()?, spec(new)?);
    let read = |spec: &Spec| {
        every_file(spec, &loader.registries, FILE_KINDS, loader.options.limits)
            .map_err(|problem| problem.about(spec))
    };
    on_all_cores(loader.options.limits, || {
        let (before, after) = rayon::join(|| old.as_ref().map(read).transpose(), || read(&new));
        let title = old.iter().chain([&new]).map(Spec::label).collect::<Vec<_>>().join(" → ");
        Ok(compare(title, &before?.unwrap_or_default(), &after?, settings))
    })
}

fn compare(title: String, old: &Files, new: &Files, settings: &Settings) -> FileReport {
    let mut pairs = pairing::pairs(old, new);
    pairs.retain(|pair| pair.old.iter().chain(&pair.new).any(|path| (settings.wants)(path)));
    let mut files: Vec<_> = pairs.par_iter().map(|pair| describe(pair, old, new, settings)).collect();
    let hidden = files.extract_if(.., |file| settings.hides_docs && file.class == Class::Docs).count();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    FileReport { title, files, hidden }
}

fn describe(pair: &Pair, old: &Files, new: &Files, settings: &Settings) -> FileChange {
    let path = pair.new.or(pair.old).unwrap_or_default();
    let [before, after] = [(pair.old, old), (pair.new, new)]
        .map(|(path, files)| path.and_then(|path| files.get(path)).map_or(&[][..], Vec::as_slice));
    let text = |bytes| std::str::from_utf8(bytes).ok().filter(|text: &&str| !text.contains('\0'));
    let diff =
        text(before).zip(text(after)).map(|(before, after)| lines::diff(path, before, after, settings));
    let status = match (pair.old, pair.new) {
        (None, _) => Status::Added,
        (_, None) => Status::Removed,
        _ if pair.is_rename => Status::Renamed,
        _ if before == after => Status::Unchanged,
        _ => Status::Changed,
    };
    let class = if is_metadata(path) {
        Class::Metadata
    } else if is_prose(path)
        || (status == Status::Changed && diff.as_ref().is_some_and(|diff| diff.is_docs_only))
    {
        Class::Docs
    } else if classify::declares_the_same(path, before, after, settings.limits) {
        Class::Code
    } else {
        Class::Api
    };
    let binary = diff.is_none();
    let lines::Diff { added, removed, timed_out, hunks, .. } = diff.unwrap_or_default();
    let old_path = pair.old.filter(|old| *old != path).map(str::to_owned);
    FileChange { path: path.to_owned(), old_path, status, class, added, removed, binary, timed_out, hunks }
}

fn is_metadata(path: &str) -> bool {
    FILE_KINDS.is_manifest(path) || FRONTENDS.iter().any(|frontend| frontend.is_build_file(path))
}

fn is_prose(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_notice =
        ["README", "LICENSE", "LICENCE", "NOTICE", "CHANGELOG"].iter().any(|start| name.starts_with(start));
    name.ends_with(".md") || name.ends_with(".rst") || (is_notice && !FILE_KINDS.is_code(name))
}
