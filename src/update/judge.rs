//! Takes one bump, downloads its two releases, and gives what it does to the program and to the packages that need it.

use std::collections::BTreeMap;

use super::plan::Plan;
use super::report::State;
use crate::error::{Error, Problem};
use crate::impact::{self, Program, Shelf, Supply, User};
use crate::lang::FILE_KINDS;
use crate::load::{Loaded, Loader};
use crate::lock::Locked;
use crate::model::{Both, Version, head_and_rest};
use crate::source::{Spec, every_file};

/// The code of each locked package that depends on a bumped one, by its name and version.
pub(super) type Dependents = BTreeMap<(String, String), Program>;

pub(super) fn release(plan: &Plan, locked: &Locked) -> Result<Spec, Error> {
    let foreign =
        || Problem::new("it comes from git, a file or an address, and not from an index", "judge it by hand");
    let name = locked.published_as.as_ref().ok_or_else(foreign);
    name.and_then(|name| Spec::release(plan.frontend.index(), name, &locked.version))
        .map_err(|it| it.about(&locked.name))
}

pub(super) fn state(loader: &Loader, plan: &Plan, dependents: &Dependents, shelf: &Shelf) -> State {
    let own = plan
        .dependents()
        .filter_map(|it| Some((it, dependents.get(&(it.name.clone(), it.version.clone()))?)));
    let own: BTreeMap<_, _> = own.map(|(it, program)| ((&it.name, &it.version), program)).collect();
    let state = || match plan.is_imported || !own.is_empty() || may_bring_an_import(loader, plan)? {
        true => judged(loader, plan, own.values().copied(), shelf),
        false => Ok(State::Unimported),
    };
    state().unwrap_or_else(|error| match error.is_lack_of_api() && !plan.is_imported && !own.is_empty() {
        true => State::Untyped,
        false => State::Unjudged(error.summary()),
    })
}

/// An import may have quite another name than its package, which only the package's files show.
fn may_bring_an_import(loader: &Loader, plan: &Plan) -> Result<bool, Error> {
    if plan.unexplained.is_empty() || !plan.frontend.file_names().folders_are_packages {
        return Ok(!plan.unexplained.is_empty());
    }
    let old = release(plan, &plan.bump().locked.old)?;
    let files = every_file(&old, &loader.registries, FILE_KINDS, loader.options.limits)
        .map_err(|it| it.about(&old))?;
    let tops = files.keys().flat_map(|path| path.split('/').take(2));
    Ok(tops
        .map(|name| head_and_rest(name).0.trim_end_matches("-stubs"))
        .any(|name| plan.unexplained.contains(name)))
}

fn judged<'p>(
    loader: &Loader,
    plan: &'p Plan,
    dependents: impl Iterator<Item = &'p Program>,
    shelf: &Shelf,
) -> Result<State, Error> {
    let (language, locked) = (plan.frontend.programs(), &plan.bump().locked);
    let own = User { program: plan.program, is_meant: &|file| plan.reaches(file), is_type_checked: true };
    let mut users = vec![own];
    dependents.for_each(|program| users.push(User::published(program)));
    let is_alias = locked.new.published_as.as_ref() != Some(&locked.new.name);
    let locked_beside = Both::from_fn(|version| {
        let all = plan.places.iter().flat_map(|place| place.lock.packages.get(version));
        let mut all: Vec<_> = all.filter(|it| it.published_as.as_ref() == Some(&it.name)).collect();
        all.sort_by_key(|it| it.seen_from.is_empty());
        all.into_iter().map(|it| (it.name.as_str(), it.version.as_str())).collect()
    });
    let supply = Supply { loader, shelf, locked: locked_beside };
    let judge = |old: &Loaded, new: &Loaded| {
        let impact = impact::judge(
            loader,
            old,
            new,
            is_alias.then(|| locked.new.name.clone()),
            &users,
            Some(&supply),
        )?;
        Ok(if impact.unimported.is_some() { State::Unimported } else { State::Judged(impact.into()) })
    };
    let releases = Both { old: release(plan, &locked.old)?, new: release(plan, &locked.new)? };
    let types = Both::from_fn(|version| {
        let mut all = plan.places.iter().flat_map(|place| place.lock.packages.get(version));
        all.find(|other| language.typed_package(&other.name).as_ref() == Some(&locked.new.name))
    });
    if types.all(|types| types.is_none()) {
        return loader.both(&releases.old, &releases.new, judge);
    }
    // Each version has its types itself, or else in the package that is locked beside it.
    let load = |version: Version| match (loader.even_without_api(releases.get(version)), types.get(version)) {
        (Ok(loaded), _) if loaded.surface.has_api() => Ok((loaded, false)),
        (Err(error), _) if !error.is_lack_of_api() => Err(error),
        (_, Some(types)) => Ok((loader.one(&release(plan, types)?)?, true)),
        (loaded, None) => Ok((loaded?.with_api()?, false)),
    };
    match (load(Version::Old)?, load(Version::New)?, types.new) {
        ((_, true), (_, true), Some(types)) => Ok(State::TypedBy(types.name.clone())),
        ((old, _), (mut new, _), _) => {
            new.surface.package.name.clone_from(&old.surface.package.name);
            new.surface.package.import_name.clone_from(&old.surface.package.import_name);
            judge(&old, &new)
        }
    }
}
