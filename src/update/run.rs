//! Takes a revision and the paths of a program, and gives the review of all that was bumped since.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::judge::{self, Dependents};
use super::plan::{self, Plan};
use super::report::{Bumped, Update};
use crate::error::{Error, Problem};
use crate::impact::{self, Program, Shelf};
use crate::lang::{FILE_KINDS, FRONTENDS};
use crate::load::Loader;
use crate::lock::{self, Lock};
use crate::model::{Both, Gap};
use crate::source::{Checkout, Folder, Spec};
use crate::threads::on_all_cores;

pub(crate) struct Request<'a> {
    pub base: &'a str,
    /// Empty for the whole repository.
    pub paths: &'a [PathBuf],
    /// Whether the locked packages count as programs too.
    pub with_dependents: bool,
}

pub(crate) fn run(loader: &Loader, request: &Request) -> Result<Update, Error> {
    let (top, locks, gaps) = changed_locks(loader, request).map_err(|problem| problem.about("--base"))?;
    let mut lock_files: Vec<_> =
        locks.iter().map(|it| &it.path).chain(gaps.iter().map(|it| &it.file)).cloned().collect();
    lock_files.sort();
    let mut update =
        Update { base: request.base.to_owned(), lock_files, bumps: Vec::new(), gaps, allows_gaps: false };
    let whole = [Path::new(".").join(&top)];
    let paths = if request.paths.is_empty() { &whole } else { request.paths };
    let top =
        whole[0].canonicalize().map_err(|error| Problem::new(error, "run it in a repository").about("."))?;
    on_all_cores(loader.options.limits, || {
        for &frontend in FRONTENDS.iter() {
            let locks: Vec<_> =
                locks.iter().filter(|it| it.index == frontend.index() && !it.bumps.is_empty()).collect();
            if locks.is_empty() {
                continue;
            }
            let files =
                paths.iter().map(|path| impact::files_of(loader, &crate::load::spec(path)?, frontend, &[]));
            let files = files.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
            let program = Program::read(files, frontend, loader.options.limits)?;
            update.gaps.extend(program.gaps());
            if request.with_dependents {
                update.gaps.extend(locks.iter().filter_map(|lock| lacks_needs(lock)));
            }
            review(loader, &plan::of(&locks, &top, &program, frontend), request.with_dependents, &mut update);
        }
        Ok(())
    })?;
    update.bumps.sort_by_cached_key(Bumped::rank);
    Ok(update)
}

/// Also gives the top of the repository.
fn changed_locks(loader: &Loader, request: &Request) -> Result<(PathBuf, Vec<Lock>, Vec<Gap>), Problem> {
    let checkout = Checkout::find()?;
    // What a branch has bumped since this one left it is no part of this update.
    let base = checkout.fork_from(request.base)?.map_or_else(|| checkout.commit(request.base), Ok)?;
    let (old, new) = (Folder::at(&checkout, &base), Folder::WorkTree(&checkout));
    let files = Both {
        old: old.files(FILE_KINDS, loader.options.limits)?,
        new: new.files(FILE_KINDS, loader.options.limits)?,
    };
    let paths: Option<Vec<_>> =
        request.paths.iter().map(|path| Some(checkout.path_of(path)? + "/")).collect();
    let is_meant = |folder: &str| {
        let is_near =
            |path: &String| path == "/" || path.starts_with(folder) || folder.starts_with(path.as_str());
        paths.as_ref().is_none_or(|paths| paths.is_empty() || paths.iter().any(is_near))
    };
    let (locks, gaps) = lock::changed(Both { old: (&old, &files.old), new: (&new, &files.new) }, is_meant)
        .ok_or_else(|| {
            Problem::new(
                "the repository has no lock file for this code",
                "commit one, or name two versions: impact OLD NEW PATH",
            )
        })?;
    Ok((checkout.top.clone(), locks, gaps))
}

fn lacks_needs(lock: &Lock) -> Option<Gap> {
    let is_silent =
        lock.packages.new.len() > 1 && lock.packages.new.iter().all(|package| package.needs.is_empty());
    let reason = "it does not say which package depends on which, as --dependencies needs".to_owned();
    is_silent.then(|| Gap { file: lock.path.clone(), reason, ..Gap::default() })
}

fn review(loader: &Loader, plans: &[Plan], with_dependents: bool, update: &mut Update) {
    let dependents =
        plans.iter().filter(|_| with_dependents).flat_map(|plan| plan.dependents().map(move |it| (it, plan)));
    let dependents: BTreeMap<_, _> =
        dependents.map(|(it, plan)| ((it.name.clone(), it.version.clone()), (it, plan))).collect();
    let is_needed =
        |plan: &&Plan| plan.is_imported || (with_dependents && plan.dependents().next().is_some());
    let bumped = plans
        .iter()
        .filter(is_needed)
        .flat_map(|plan| [&plan.bump().locked.old, &plan.bump().locked.new].map(|it| (it, plan)));
    let releases: Vec<Spec> = bumped
        .chain(dependents.values().copied())
        .filter_map(|(it, plan)| judge::release(plan, it).ok())
        .collect();
    loader.progress.expect_releases(releases.len() + plans.len());
    loader.registries.fetch_ahead(&releases);

    let read = |(key, &(locked, plan)): (&(String, String), &(_, &Plan))| {
        let program = judge::release(plan, locked).and_then(|release| {
            Program::read(
                impact::files_of(loader, &release, plan.frontend, &[])?,
                plan.frontend,
                loader.options.limits,
            )
        });
        (key.clone(), program)
    };
    let mut programs = Dependents::new();
    for ((name, version), program) in dependents.par_iter().map(read).collect::<Vec<_>>() {
        match program {
            Ok(program) => {
                update.gaps.extend(program.gaps().filter(|gap| impact::is_shipped(&gap.file)));
                programs.insert((name, version), program);
            }
            Err(error) => update.gaps.push(Gap {
                file: format!("{name} {version}"),
                reason: error.summary(),
                ..Gap::default()
            }),
        }
    }
    let shelf = Shelf::default();
    let bumped = |plan: &Plan| {
        let (state, locked) = (judge::state(loader, plan, &programs, &shelf), &plan.bump().locked);
        loader.progress.finish_release();
        Bumped {
            name: locked.new.name.clone(),
            versions: Both { old: locked.old.version.clone(), new: locked.new.version.clone() },
            lock_files: plan.places.iter().map(|place| place.lock.path.clone()).collect(),
            state,
        }
    };
    // A few at a time, so that few packages are in memory together.
    for batch in plans.chunks(rayon::current_num_threads()) {
        update.bumps.par_extend(batch.par_iter().map(bumped));
    }
}
