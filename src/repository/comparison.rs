//! Takes one package of a repository and the folder of its old version, and gives the report on it.

use std::collections::BTreeSet;
use std::path::Path;

use super::discovery;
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
    let former =
        trees.old.as_ref().map(|old| former_path(member, old, trees.new, loader)).transpose()?.flatten();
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
    (report.old.folder, report.new.folder) = (Some(member.folder()), Some(member.folder()));
    let name = member.path.strip_prefix(&member.folder()).unwrap_or_default();
    report
        .gaps
        .iter_mut()
        .filter(|(_, gap)| gap.file.is_empty())
        .for_each(|(_, gap)| gap.file = name.to_owned());
    Ok(Some(Part { path: member.shown_path(), state, report }))
}

/// Where the package was in the old version. It may have moved since, and is then known by its name.
pub(super) fn former_path(
    member: &Member,
    old: &Folder,
    new: &Folder,
    loader: &Loader,
) -> Result<Option<String>, Problem> {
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
        // A schema may go from one format to the other, or from one of its usual places to another.
        let (path, usual) = (Path::new(&member.path), discovery::at(old, "", &files).unwrap_or_default());
        let is_same = |other: &&String| {
            let is_usual = usual.members().any(|member| member.path == **other);
            Member::document(other).is_some()
                && Path::new(other).file_stem() == path.file_stem()
                && (is_usual || Path::new(other).parent() == path.parent())
                && !new.has(other).unwrap_or(true)
        };
        return Ok(files.iter().find(is_same).cloned());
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
    let folder = member.folder();
    if trees.edited.iter().any(|file| file.starts_with(&folder)) {
        return Ok(false);
    }
    let old = checkout.id(revision, folder.trim_end_matches('/'))?;
    Ok(old.is_some() && old == checkout.id("HEAD", folder.trim_end_matches('/'))?)
}

/// A package that is not read, as its manifest names it.
fn glance(member: &Member, Identity { name, version, .. }: &Identity) -> Release {
    let rules = member.frontend.map_or(lang::schema::likely_rules(&member.path), |frontend| frontend.rules());
    Release {
        manifest: None,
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
