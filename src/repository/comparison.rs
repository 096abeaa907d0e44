//! Takes one package of a repository and the folder of its old version, and gives the report on it.

use std::collections::BTreeSet;

use super::members::{Member, project_folders};
use crate::diff;
use crate::error::{Error, Problem};
use crate::lang::{self, FILE_KINDS, Identity};
use crate::load::{Loader, Options};
use crate::model::{Gap, Version};
use crate::report::{Part, Release, Report, State, plain_name};
use crate::source::{Folder, Spec};
use crate::threads::on_all_cores;

pub(super) struct Trees<'a> {
    /// `None` for a package that was never released.
    pub old: Option<Folder<'a>>,
    pub new: &'a Folder<'a>,
    /// The files of a work tree that differ from those of HEAD.
    pub edited: &'a BTreeSet<String>,
}

/// `None` for a package that has no API in either version.
pub(super) fn compare(loader: &Loader, member: &Member, trees: &Trees) -> Result<Option<Part>, Problem> {
    let former = trees.old.as_ref().map(|old| former_path(member, old, loader)).transpose()?.flatten();
    let old = trees.old.as_ref().zip(former).map(|(old, path)| old.spec(&path));
    let glanced = || Report::empty(glance(member, &member.identity), glance(member, &member.identity));
    let (state, mut report) = if is_unchanged(member, trees)? {
        (State::Unchanged, glanced())
    } else {
        match read(loader, member, old.as_ref(), &trees.new.spec(&member.path)) {
            Ok(None) => return Ok(None),
            Ok(Some(report)) => (if report.is_first { State::New } else { State::Compared }, report),
            // It must not hide what the others have to tell.
            Err(error) => {
                let mut report = glanced();
                report.gaps.push((Version::New, Gap { reason: error.summary(), ..Gap::default() }));
                (State::Unread, report)
            }
        }
    };
    let is_file = member.frontend.is_none();
    let folder = if is_file { member.path.rsplit_once('/').unwrap_or_default().0 } else { &member.path };
    let folder = Some(if folder.is_empty() { String::new() } else { format!("{folder}/") });
    (report.old.folder, report.new.folder) = (folder.clone(), folder);
    let name = member.path.rsplit('/').next().filter(|_| is_file).unwrap_or_default();
    report
        .gaps
        .iter_mut()
        .filter(|(_, gap)| gap.file.is_empty())
        .for_each(|(_, gap)| gap.file = name.to_owned());
    Ok(Some(Part { path: member.shown_path(), state, report }))
}

/// Where the package was in the old version. It may have moved since, and is then known by its name.
pub(super) fn former_path(member: &Member, old: &Folder, loader: &Loader) -> Result<Option<String>, Problem> {
    let named = member.frontend.zip(member.identity.name.as_deref().map(plain_name));
    let was_there = match (&named, member.identity_in(old)) {
        (Some(_), Ok(None)) => false,
        _ => old.has(&member.path)?,
    };
    if was_there {
        return Ok(Some(member.path.clone()));
    }
    let files = old.files(FILE_KINDS, loader.options.limits)?;
    let Some((frontend, name)) = named else {
        // A schema may go from one format to the other.
        let stem = |path: &str| path.rsplit_once('.').map(|(stem, _)| stem.to_owned());
        let is_same = |path: &String| Member::document(path).is_some() && stem(path) == stem(&member.path);
        return Ok(files.into_iter().find(is_same));
    };
    let others = project_folders(&files, frontend)
        .into_iter()
        .filter_map(|path| Member::at(old, path, frontend).ok()?);
    let mut same =
        others.filter(|other| other.identity.name.as_deref().map(plain_name).as_ref() == Some(&name));
    // Its folder may have had code before it had a manifest.
    let had_code =
        || files.iter().any(|file| file.starts_with(&member.path) && frontend.file_names().is_program(file));
    Ok(same.next().map(|other| other.path).or_else(|| had_code().then(|| member.path.clone())))
}

fn is_unchanged(member: &Member, trees: &Trees) -> Result<bool, Problem> {
    let (Some(Folder::Revision { checkout, revision, .. }), Folder::WorkTree(_)) = (&trees.old, trees.new)
    else {
        return Ok(false);
    };
    let is_within = |file: &String| {
        member.path.is_empty() || *file == member.path || file.starts_with(&format!("{}/", member.path))
    };
    if trees.edited.iter().any(is_within) {
        return Ok(false);
    }
    let old = checkout.id(revision, &member.path)?;
    Ok(old.is_some() && old == checkout.id("HEAD", &member.path)?)
}

/// A package that is not read, as its manifest names it.
fn glance(member: &Member, Identity { name, version, .. }: &Identity) -> Release {
    let rules = member.frontend.map_or(&lang::schema::RULES, |frontend| frontend.rules());
    Release {
        name: name.clone(),
        version: version.clone(),
        language: rules.language,
        roots: Vec::new(),
        scheme: rules.versions,
        label: member.shown_path(),
        folder: None,
        provider: None,
        starts_major: false,
    }
}

fn read(loader: &Loader, member: &Member, old: Option<&Spec>, new: &Spec) -> Result<Option<Report>, Error> {
    // The versions are settled later, and a finished package must make room for the next.
    let (old_version, new_version, exits_afterwards) = Default::default();
    let options = Options {
        language: member.language(),
        other_packages: member.others.clone(),
        old_version,
        new_version,
        exits_afterwards,
        ..loader.options.clone()
    };
    let loader = Loader::new(&options, loader.progress);
    on_all_cores(options.limits, || {
        if let Some(old) = old {
            match loader.both(old, new, |old, new| diff::report(old, new, &options)) {
                Err(error)
                    if error.is_lack_of_api() && loader.one(old).is_err_and(|it| it.is_lack_of_api()) => {}
                compared => return compared.map(Some),
            }
        }
        match loader.one(new) {
            Err(error) if error.is_lack_of_api() => Ok(None),
            loaded => Ok(Some(Report::first(diff::release(&loaded?, None)))),
        }
    })
}
