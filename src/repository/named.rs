//! Takes the sources that the command line names, and compares them as one package or, if they are, as workspaces.

use std::collections::BTreeSet;
use std::path::Path;

use super::comparison::{Trees, former_path};
use super::discovery::{self, Found};
use super::members::{Member, declares_workspace};
use super::products::{finished, note_what_is_gone, product};
use super::tags::Releases;
use super::versions::Known;
use crate::config::Config;
use crate::diff;
use crate::error::{Error, Problem};
use crate::lang::FILE_KINDS;
use crate::load::{Loader, spec};
use crate::report::{Report, Review, Whole};
use crate::source::{Checkout, Folder, Spec};
use crate::threads::on_all_cores;

pub(crate) enum Compared {
    Package(Box<Report>),
    Repository(Box<Review>),
}

impl Compared {
    pub fn whole(&self) -> Whole<'_> {
        match self {
            Self::Package(report) => Whole::Package(report),
            Self::Repository(review) => Whole::Repository(review),
        }
    }

    pub fn apply(&mut self, config: &Config) {
        match self {
            Self::Package(report) => drop(config.mark(report)),
            Self::Repository(review) => {
                let parts = review.products.iter_mut().flat_map(|product| &mut product.parts);
                parts.for_each(|part| drop(config.mark(&mut part.report)));
            }
        }
    }
}

/// Compares the sources that the command line names. Without an old one, that is the published release before the new.
pub(crate) fn sources(loader: &Loader, old: Option<&Path>, new: &Path) -> Result<Compared, Error> {
    let (before, after) = (old.map(spec).transpose()?, spec(new)?);
    let is_in_git = before.iter().chain([&after]).any(|spec| matches!(spec, Spec::Git { .. }));
    let checkout = is_in_git.then(Checkout::find).and_then(Result::ok);
    let folders = (
        before.as_ref().and_then(|old| Folder::of(old, checkout.as_ref())),
        Folder::of(&after, checkout.as_ref()),
    );
    let about_new = |problem: Problem| problem.about(&after);
    if let Some(folder) = &folders.1
        && let Some(found) = workspace(loader, folder).map_err(about_new)?
    {
        // Against a published release, the package at the top is the one that is meant.
        let is_package = found.members().any(|member| member.path.is_empty());
        match (&folders.0, &before) {
            (Some(old), Some(label)) => {
                let review = of_workspaces(loader, found, old, folder, &label.label());
                let folder = after.folder(FILE_KINDS).unwrap_or_default();
                return review
                    .map(|review| Compared::Repository(Review { folder, ..review }.into()))
                    .map_err(about_new);
            }
            (None, Some(_)) if is_package => {}
            _ => {
                let help =
                    "run sdkdrift in it with no source to take all its packages, or name the folder of one";
                return Err(about_new(Problem::new("it is the top of a workspace", help)));
            }
        }
    }
    let report = match (old, before.as_ref().zip(checkout.as_ref())) {
        (_, Some((Spec::Git { revision, path }, checkout)))
            if let Some(report) = added(loader, checkout, revision, path, &after)? =>
        {
            report
        }
        (Some(old), _) => diff::run(loader, old, new)?,
        (None, _) => diff::run_with_previous(loader, new)?,
    };
    Ok(Compared::Package(report.into()))
}

/// The packages of a folder, if it is the top of a workspace that has a published member.
pub(super) fn workspace(loader: &Loader, folder: &Folder) -> Result<Option<Found>, Problem> {
    // The package's own reader has more to say of a manifest that is malformed.
    if !declares_workspace(folder)
        .or_else(|problem| Member::all_at(folder, "").map_or(Ok(false), |_| Err(problem)))?
    {
        return Ok(None);
    }
    let found = discovery::at(folder, "", &folder.files(FILE_KINDS, loader.options.limits)?)?;
    Ok(Some(found).filter(|found| found.members().any(|member| !member.path.is_empty())))
}

fn of_workspaces(
    loader: &Loader,
    mut found: Found,
    old: &Folder,
    new: &Folder,
    base: &str,
) -> Result<Review, Problem> {
    if !old.has("")? {
        return Err(Problem::new(
            format!("its old version {base} is not there"),
            "check that revision and path",
        ));
    }
    note_what_is_gone(loader, old, "", &mut found)?;
    let trees = Trees { old: Some(old.clone()), new, edited: &BTreeSet::new() };
    let known = Known { releases: &Releases::default(), released_as: None, is_against_tag: false };
    let mut products = Vec::new();
    for group in &found.groups {
        products.extend(product(loader, group, &trees, &known, Some(base), &mut found.skipped)?);
    }
    let reports = || products.iter().flat_map(|product| product.reports());
    if reports().next().is_some() && reports().all(|report| report.is_first) {
        return Err(Problem::new(
            format!("its old version {base} has none of its packages"),
            "check that revision and path",
        ));
    }
    finished(
        loader,
        Review {
            products,
            skipped: found.skipped,
            folder: String::new(),
            is_whole_release: false,
            gate: None,
        },
    )
}

/// The report on a package whose folder the revision does not have: it is new, or it has moved. `None` for any other, and
/// where the two paths differ, as one may be misspelt.
fn added(
    loader: &Loader,
    checkout: &Checkout,
    revision: &str,
    path: &str,
    new: &Spec,
) -> Result<Option<Report>, Error> {
    let about = |problem: Problem| problem.about(new);
    let (Some(own), old) =
        (new.directory().and_then(|folder| checkout.path_of(folder)), Folder::at(checkout, revision))
    else {
        return Ok(None);
    };
    let named = if path.starts_with('.') {
        checkout.path_of(path.as_ref())
    } else {
        Some(path.trim_end_matches('/').to_owned())
    };
    if named.as_ref() != Some(&own) || !old.has("").map_err(about)? || old.has(&own).map_err(about)? {
        return Ok(None);
    }
    let work_tree = Folder::WorkTree(checkout);
    // What git ignores, such as a build's output, is at no revision and is not new for that.
    if !work_tree
        .files(FILE_KINDS, loader.options.limits)
        .map_err(about)?
        .iter()
        .any(|file| file.starts_with(&own))
    {
        return Ok(None);
    }
    let members = Member::all_at(&work_tree, &own).map_err(about)?;
    let former = members
        .first()
        .map(|member| former_path(member, &old, &work_tree, loader))
        .transpose()
        .map_err(about)?;
    let former = former.flatten().map(|path| old.spec(&path));
    on_all_cores(loader.options.limits, || match former {
        Some(old) => loader.both(&old, new, |old, new| diff::report(old, new, loader.options)).map(Some),
        None => Ok(Some(Report::first(diff::release(&loader.one(new)?, loader.options.new_version.clone())))),
    })
}
