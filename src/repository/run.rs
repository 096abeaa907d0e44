//! Compares the work tree of the repository that holds the current folder with a base, or with its last releases.

use std::collections::BTreeSet;

use super::comparison::{Trees, former_path};
use super::discovery::{self, Group};
use super::members::Member;
use super::products::{finished, note_what_is_gone, product};
use super::tags::{Releases, Tags};
use super::versions::Known;
use crate::config::Config;
use crate::error::{Error, Problem};
use crate::lang::FILE_KINDS;
use crate::load::Loader;
use crate::report::Review;
use crate::source::{Checkout, Folder, is_read};

pub(super) const REPOSITORY: &str = "the repository";

pub(crate) struct Request<'a> {
    /// The revision to compare with, in place of each package's last release.
    pub base: Option<&'a str>,
    /// The names or paths of the packages. Empty for all.
    pub only: &'a [String],
}

pub(crate) fn review(loader: &Loader, config: &Config, request: &Request) -> Result<Review, Error> {
    let checkout = Checkout::find().map_err(|problem| {
        Problem::new(problem.into_cause(), "run it in a git repository, or name the sources")
            .about(REPOSITORY)
    })?;
    of_checkout(loader, config, request, &checkout).map_err(|problem| problem.about(REPOSITORY))
}

fn of_checkout(
    loader: &Loader,
    config: &Config,
    request: &Request,
    checkout: &Checkout,
) -> Result<Review, Problem> {
    let mut found = discovery::in_checkout(checkout, config, loader.options.limits)?;
    let all_tags = checkout.tags()?;
    let fork = request.base.filter(|base| all_tags.iter().all(|tag| tag.name != *base));
    // What a branch has gained since this one left it was never removed here.
    let fork = fork.map(|branch| checkout.fork_from(branch)).transpose()?.flatten();
    let base_name = fork.as_deref().or(request.base);
    let base = base_name.map(|base| checkout.commit(base)).transpose()?;
    let edited: BTreeSet<_> = checkout.edited()?.into_iter().collect();
    let is_edited = edited.iter().any(|file| {
        let is_of = |member: &Member| {
            file.starts_with(&member.folder())
                && if member.frontend.is_some() {
                    is_read(file.as_ref(), FILE_KINDS)
                } else {
                    Member::document(file).is_some()
                }
        };
        found.members().any(is_of)
    });
    let tags = Tags::new(checkout, &all_tags, &found.groups, base.as_deref(), is_edited)?;
    let new = Folder::WorkTree(checkout);
    // Where some tags are understood, the others are of packages that are private or gone.
    let is_untagged = |group| matches!(tags.releases(group), Releases { last: None, coming: None, .. });
    let stray = tags.stray(&found.groups).filter(|_| found.groups.iter().all(is_untagged));
    if let Some(base) = base.as_deref().filter(|_| config.packages.is_empty() && request.only.is_empty()) {
        note_what_is_gone(loader, &Folder::at(checkout, base), &checkout.here, &mut found)?;
    }
    found.select(request.only)?;
    let mut products = Vec::new();
    let all_releases: Vec<_> = found.groups.iter().map(|group| tags.releases(group)).collect();
    let tagged_apart = all_releases.iter().filter(|it| it.last.as_ref().is_some_and(|last| last.is_own));
    if loader.options.new_version.is_some() && tagged_apart.count() > 1 {
        return Err(Problem::new(
            "its packages have versions of their own, and --new-version would be that of all",
            "add --package NAME",
        ));
    }
    for (group, releases) in found.groups.iter().zip(all_releases) {
        let last = releases.last.as_ref().map(|last| last.tag);
        let revision = base_name.or(last.map(|tag| tag.name.as_str()));
        if let (Some(tag), Some(doubt), None) = (last, &releases.doubt, &base) {
            loader.progress.warn(format!(
                "{} is taken as the last release, but {doubt}; if it is not the last, give --base REV",
                tag.name
            ));
        }
        if revision.is_none() {
            confirm_unreleased(loader, group, checkout, stray.map(|tag| tag.name.as_str()))?;
        }
        let trees =
            Trees { old: revision.map(|name| Folder::at(checkout, name)), new: &new, edited: &edited };
        let released_as = last.and_then(|tag| tags.stated_at(group, tag));
        let known = Known { releases: &releases, released_as, is_against_tag: base.is_none() };
        products.extend(product(loader, group, &trees, &known, revision, &mut found.skipped)?);
    }
    let is_whole_release = base.is_none() && request.only.is_empty();
    finished(
        loader,
        Review { products, skipped: found.skipped, folder: String::new(), is_whole_release, gate: None },
    )
}

/// A package without a tag passes as new, so there must be no other reason for the lack of one.
fn confirm_unreleased(
    loader: &Loader,
    group: &Group,
    checkout: &Checkout,
    stray: Option<&str>,
) -> Result<(), Problem> {
    let name = group.name().unwrap_or("its package");
    if checkout.is_shallow {
        return Err(Problem::new(
            format!("this clone is shallow, and has no release tag of {name}"),
            "run `git fetch --unshallow --tags`, or set `fetch-depth: 0` in GitHub Actions, or give --base REV",
        ));
    }
    for (tag, member) in
        stray.into_iter().flat_map(|tag| group.members.iter().map(move |member| (tag, member)))
    {
        let then = Folder::at(checkout, tag);
        if former_path(member, &then, &Folder::WorkTree(checkout), loader)?.is_some() {
            return Err(Problem::new(
                format!("no tag names a release of {name}, though it was there at {tag}"),
                "give the pattern of its tags in sdkdrift.toml, as in tag = \"release-{version}\", or give --base REV",
            ));
        }
    }
    loader.progress.warn(format!(
        "{name} has no earlier release tag, so it is taken as new; if it is not, fetch its tags, \
         or give their pattern as `tag` in sdkdrift.toml"
    ));
    Ok(())
}
