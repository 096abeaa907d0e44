//! Takes the packages that were found, and compares each group of them.

use super::comparison::{Trees, compare};
use super::discovery::{self, Found, Group};
use super::members::Member;
use super::versions::{Known, settle};
use crate::error::Problem;
use crate::lang::FILE_KINDS;
use crate::load::Loader;
use crate::report::{Product, Review, SkipReason, Skipped, State};
use crate::source::Folder;
use crate::words::examples;

/// Nothing of a package that is gone is released, so it is listed and not judged.
pub(super) fn note_what_is_gone(
    loader: &Loader,
    old: &Folder,
    here: &str,
    found: &mut Found,
) -> Result<(), Problem> {
    let before =
        discovery::around(old, here, &old.files(FILE_KINDS, loader.options.limits)?).unwrap_or_default();
    let is_gone = |old: &&Member| {
        !found.members().any(|new| {
            new.path == old.path
                || (new.language(), &new.identity.name) == (old.language(), &old.identity.name)
        })
    };
    let gone: Vec<_> = before.members().filter(is_gone).map(Member::shown_path).collect();
    if !gone.is_empty() {
        loader.progress.warn(format!("{} will no longer be published", examples(&gone)));
    }
    found.skipped.retain(|skipped| !gone.contains(&skipped.path));
    found.skipped.extend(gone.into_iter().map(|path| Skipped { path, reason: SkipReason::Gone }));
    Ok(())
}

pub(super) fn product(
    loader: &Loader,
    group: &Group,
    trees: &Trees,
    known: &Known,
    base: Option<&str>,
    skipped: &mut Vec<Skipped>,
) -> Result<Option<Product>, Problem> {
    let mut parts = Vec::new();
    for member in &group.members {
        match compare(loader, member, trees)? {
            Some(part) => parts.push(part),
            None => skipped.push(Skipped { path: member.shown_path(), reason: SkipReason::NoApi }),
        }
    }
    settle(&mut parts, known, loader.options);
    let provider = parts.iter().find_map(|part| part.report.new.provider.clone());
    let stated = parts.iter().find_map(|part| part.report.new.name.clone());
    let name = provider.clone().or(group.name().map(str::to_owned)).or(stated);
    let name = name.or_else(|| Some(parts.first()?.path.clone()));
    for part in parts.iter_mut().filter(|part| part.state != State::Compared && group.members.len() > 1) {
        part.report.new.provider = name.clone();
    }
    Ok(name.filter(|_| !parts.is_empty()).map(|name| Product {
        name,
        base: base.map(str::to_owned),
        parts,
        gate: None,
    }))
}

pub(super) fn finished(loader: &Loader, review: Review) -> Result<Review, Problem> {
    let unread: Vec<_> = review
        .skipped
        .iter()
        .filter(|it| it.reason == SkipReason::NoApi)
        .map(|it| it.path.as_str())
        .collect();
    let cause = format!("no API was found in {}", examples(&unread));
    if review.products.is_empty() {
        return Err(Problem::new(cause, "build the package, and give it as a source"));
    } else if !unread.is_empty() {
        loader.progress.warn(cause);
    }
    Ok(review)
}
