//! Takes the paths of a source's files, and gives the language and the [`Layout`] of the package among them.
//!
//! A provider checkout holds `sdk/python/pulumi_acme/`, `sdk/nodejs/`, built copies of both under `bin/`, and example
//! programs with manifests of their own. So the shallowest folder that looks generated is tried first, unless
//! its project's manifest names another package. Any other package is found from its manifest or, last, from where its code is.

use std::collections::{BTreeMap, BTreeSet};

use super::frontend::{FileNames, Frontend};
use super::frontends::{FILE_KINDS, FRONTENDS, frontend_of_declarations, frontend_of_file};
use super::layout::{FoundBy, Layout, more_than_one, split};
use crate::error::Problem;
use crate::model::Language;
use crate::source::{Listing, WHAT_IS_READ};

/// What settles a source that holds several languages.
#[derive(Clone, Copy, Default)]
pub(crate) struct LanguageChoice {
    /// The user asked for it, and no other will do.
    pub required: Option<Language>,
    /// The other source of the comparison is in it.
    pub preferred: Option<Language>,
}

impl LanguageChoice {
    fn allows(self, frontend: &dyn Frontend) -> bool {
        self.required.is_none_or(|required| required == frontend.language())
    }

    fn prefers(self, frontend: &dyn Frontend) -> bool {
        self.preferred == Some(frontend.language())
    }
}

/// A package's language and its place.
pub(crate) struct Found {
    pub(super) frontend: &'static dyn Frontend,
    pub(super) layout: Layout,
}

impl Found {
    pub(super) fn holds(&self, path: &str) -> bool {
        frontend_of_file(path).is_some_and(|frontend| frontend.language() == self.frontend.language())
            && self.layout.name_of(path).is_some()
    }

    pub(super) fn may_be_described_by(&self, path: &str) -> bool {
        let (layout, folder) = (&self.layout, split(path).0);
        if layout.named.contains(path) {
            return true;
        }
        FILE_KINDS.is_manifest(path)
            && (folder == layout.root
                || folder == layout.project
                || (layout.looks_above && layout.root.starts_with(folder))
                || FRONTENDS.iter().any(|frontend| frontend.is_manifest_apart(layout, path)))
    }
}

pub(super) fn locate(listing: &Listing, choice: LanguageChoice) -> Result<Found, Problem> {
    let paths = listing.paths;
    let folders = code_folders(listing, choice);
    let has_generated = folders.first().is_some_and(|best| best.likeness == Likeness::Generated);
    let (frontend, found_by) = if !has_generated && let Some(found) = by_manifest(paths, choice)? {
        found
    } else {
        by_code(folders, choice)?
    };
    Ok(Found { frontend, layout: frontend.layout(listing, found_by)? })
}

/// How much a folder looks like the top of an SDK; the least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Generated,
    HasEntryPoint,
    LooseFiles,
}

fn likeness(names: &BTreeSet<&str>, known: &FileNames) -> Likeness {
    let has = |wanted: &[&str]| wanted.iter().any(|name| names.contains(name));
    match has(known.entries) {
        true if !known.generated.is_empty() && known.generated.iter().copied().all(has) => {
            Likeness::Generated
        }
        true => Likeness::HasEntryPoint,
        false => Likeness::LooseFiles,
    }
}

/// A folder with declarations in one language.
#[derive(Clone, Copy)]
struct CodeFolder<'a> {
    likeness: Likeness,
    frontend: &'static dyn Frontend,
    path: &'a str,
}

fn depth(folder: &str) -> usize {
    folder.matches('/').count()
}

/// The best come first.
fn code_folders<'a>(listing: &Listing<'a>, choice: LanguageChoice) -> Vec<CodeFolder<'a>> {
    let mut names = BTreeMap::new();
    for (folder, name) in
        listing.paths.iter().copied().filter(|path| !FILE_KINDS.is_manifest(path)).map(split)
    {
        if let Some(frontend) = frontend_of_declarations(name).filter(|&frontend| choice.allows(frontend)) {
            names.entry((frontend.language(), folder)).or_insert((frontend, BTreeSet::new())).1.insert(name);
        }
    }
    let mut folders: Vec<_> = names
        .into_iter()
        .map(|((_, path), (frontend, names))| CodeFolder {
            likeness: match likeness(&names, frontend.file_names()) {
                Likeness::Generated if frontend.is_overruled(listing, path) => Likeness::HasEntryPoint,
                likeness => likeness,
            },
            frontend,
            path,
        })
        .collect();
    folders
        .sort_by_key(|folder| (folder.likeness, folder.frontend.language(), depth(folder.path), folder.path));
    folders
}

type Candidate<'a> = (&'static dyn Frontend, FoundBy<'a>);

fn by_code(mut folders: Vec<CodeFolder<'_>>, choice: LanguageChoice) -> Result<Candidate<'_>, Problem> {
    let likeliest = folders.first().map(|best| best.likeness);
    folders.retain(|folder| Some(folder.likeness) == likeliest);
    if folders.iter().any(|folder| choice.prefers(folder.frontend)) {
        folders.retain(|folder| choice.prefers(folder.frontend));
    }
    let Some((best, rivals)) = folders.split_first() else { return Err(no_code(choice)) };
    let is_generated = best.likeness == Likeness::Generated;
    let may_have_siblings = !is_generated && best.frontend.file_names().folders_are_packages;
    for rival in rivals {
        let (one, other) = (best.frontend, rival.frontend);
        if one.language() != other.language() {
            return Err(Problem::new(
                format!(
                    "it holds both {} (./{}) and {} (./{})",
                    one.language(),
                    best.path,
                    other.language(),
                    rival.path
                ),
                format!("choose one with --language {} or --language {}", one.name(), other.name()),
            ));
        }
        if depth(rival.path) == depth(best.path) && !may_have_siblings {
            return Err(more_than_one(best.path, rival.path));
        }
    }
    Ok((best.frontend, if is_generated { FoundBy::Generated(best.path) } else { FoundBy::Code(best.path) }))
}

fn no_code(choice: LanguageChoice) -> Problem {
    if let Some(language) = choice.required {
        return Problem::lack_of_api(format!("it holds no {language} code"), "check --language");
    }
    let sought: Vec<_> = FRONTENDS.iter().map(|frontend| frontend.hints().code).collect();
    Problem::lack_of_api(format!("it holds no {}", sought.join(" and no ")), WHAT_IS_READ)
}

/// `None` if there is no manifest, or one for each language and nothing to choose by.
fn by_manifest<'a>(paths: &[&'a str], choice: LanguageChoice) -> Result<Option<Candidate<'a>>, Problem> {
    FRONTENDS.iter().try_for_each(|frontend| frontend.check_single_package(paths))?;
    let mut projects = BTreeMap::new();
    for &frontend in FRONTENDS.iter().filter(|&&frontend| choice.allows(frontend)) {
        for project in paths.iter().filter_map(|path| frontend.project(path)) {
            let rank = (depth(project.folder), !project.is_built, !choice.prefers(frontend));
            projects.insert((rank, frontend.language(), project.folder), frontend);
        }
    }
    let Some(((rank, language, folder), frontend)) = projects.pop_first() else { return Ok(None) };
    // A Python package may hold a package.json among its data.
    let is_in_other_package = FRONTENDS.iter().any(|other| {
        other.language() != language
            && choice.allows(*other)
            && paths.iter().any(|path| other.file_names().marks_package(path))
    });
    match projects.into_keys().next().filter(|rival| rival.0 == rank) {
        None if !is_in_other_package => Ok(Some((frontend, FoundBy::Manifest(folder)))),
        Some((_, other_language, other)) if other_language == language => Err(more_than_one(folder, other)),
        _ => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHECKOUT: [&str; 13] = [
        "sdk/nodejs/bin/provider.d.ts",
        "sdk/nodejs/provider.ts",
        "sdk/python/bin/pulumi_acme/provider.py",
        "sdk/python/pulumi_acme/provider.py",
        "examples/simple/index.ts",
        "sdk/nodejs/bin/index.d.ts",
        "sdk/nodejs/bin/utilities.d.ts",
        "sdk/nodejs/index.ts",
        "sdk/nodejs/utilities.ts",
        "sdk/python/bin/pulumi_acme/__init__.py",
        "sdk/python/bin/pulumi_acme/_utilities.py",
        "sdk/python/pulumi_acme/__init__.py",
        "sdk/python/pulumi_acme/_utilities.py",
    ];

    #[test]
    fn a_checkout_gives_its_sources_not_its_built_copies_or_examples() {
        let listing = Listing { paths: &CHECKOUT, read: &|_| Ok(None), limits: Default::default() };
        let root = |language| {
            locate(&listing, LanguageChoice { required: None, preferred: Some(language) })
                .unwrap()
                .layout
                .root
        };
        assert_eq!(root(Language::Python), "sdk/python/pulumi_acme/");
        assert_eq!(root(Language::TypeScript), "sdk/nodejs/");
        assert!(locate(&listing, LanguageChoice::default()).is_err());
    }
}
