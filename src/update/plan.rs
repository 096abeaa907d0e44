//! Takes the lock files that differ and the program, and says of each bump whether anything may import it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::impact::Program;
use crate::lang::Frontend;
use crate::lock::{Bump, Lock, Locked};
use crate::model::{Name, head_and_rest};
use crate::source::ProgramFile;

/// One change of a version, in however many lock files.
pub(super) struct Plan<'a> {
    pub frontend: &'static dyn Frontend,
    pub program: &'a Program,
    pub places: Vec<Place<'a>>,
    /// Whether the program imports one of the names that the package is likely to have.
    pub is_imported: bool,
    /// The imports that no locked package is likely to have, which this one may bring.
    pub unexplained: BTreeSet<&'a str>,
}

pub(super) struct Place<'a> {
    pub lock: &'a Lock,
    pub bump: &'a Bump,
    /// The lock file's folder on disk.
    folder: PathBuf,
}

impl Plan<'_> {
    pub fn bump(&self) -> &Bump {
        self.places[0].bump
    }

    /// Whether this file of the program gets the bump. One that is not on disk gets them all.
    pub fn reaches(&self, file: &ProgramFile) -> bool {
        let below = |place: &Place| {
            Some(file.place.strip_prefix(&place.folder).ok()?.to_string_lossy().replace('\\', "/"))
        };
        !file.is_on_disk
            || self.places.iter().any(|place| below(place).is_some_and(|path| place.bump.reaches(&path)))
    }

    /// The locked packages that get the bump as their dependency.
    pub fn dependents(&self) -> impl Iterator<Item = &Locked> {
        let Locked { name, version, .. } = &self.bump().locked.new;
        let is_it = move |(needed, own): &(String, Option<String>)| {
            needed == name && own.as_ref().is_none_or(|it| it == version)
        };
        self.places
            .iter()
            .flat_map(|place| &place.lock.packages.new)
            .filter(move |it| it.needs.iter().any(is_it))
    }
}

/// The names of a module and of those above it, in lower case.
fn steps(import: &str, separator: char) -> impl Iterator<Item = String> {
    let ends = import.match_indices(separator).map(|(at, _)| at).chain([import.len()]);
    ends.map(|end| import[..end].to_lowercase())
}

pub(super) fn of<'a>(
    locks: &[&'a Lock],
    top: &Path,
    program: &'a Program,
    frontend: &'static dyn Frontend,
) -> Vec<Plan<'a>> {
    let (language, modules) = (frontend.programs(), &frontend.rules().modules);
    let mut plans = BTreeMap::new();
    for lock in locks {
        // A lock file in a folder without code is for the code around it.
        let own = top.join(&lock.folder);
        let is_in_top = |folder: &&Path| {
            folder.starts_with(top) && lock.packages.new.iter().all(|it| it.seen_from == [""])
        };
        let folder = own.ancestors().take_while(is_in_top).find(|it| program.has_module(it)).unwrap_or(&own);
        for bump in &lock.bumps {
            let key = (&bump.locked.new.name, &bump.locked.old.version, &bump.locked.new.version);
            let (places, unexplained) = Default::default();
            let plan = plans.entry(key).or_insert(Plan {
                frontend,
                program,
                places,
                is_imported: false,
                unexplained,
            });
            plan.places.push(Place { lock, bump, folder: folder.to_owned() });
        }
    }
    let all = || locks.iter().flat_map(|lock| &lock.packages.new);
    let names: BTreeSet<_> = all().map(|package| package.name.as_str()).collect();
    let likely: BTreeSet<_> = names.iter().flat_map(|name| language.likely_imports(name)).collect();
    let importers = program.importers_by_module();
    let mut by_step: BTreeMap<_, Vec<&ProgramFile>> = BTreeMap::new();
    for (import, files) in &importers {
        steps(import, modules.separator).for_each(|step| by_step.entry(step).or_default().extend(files));
    }
    let is_explained = |import: &&&Name| {
        language.is_standard_module(import)
            || steps(import, modules.separator).any(|step| likely.contains(&step))
    };
    let unexplained: Vec<_> = importers.keys().filter(|import| !is_explained(import)).collect();
    for plan in plans.values_mut() {
        let name = &plan.bump().locked.new.name;
        let mut files = language
            .likely_imports(name)
            .into_iter()
            .filter_map(|it| by_step.get(&it.to_lowercase()))
            .flatten();
        let is_imported = files.any(|file| plan.reaches(file));
        // A package of types may declare any modules, unless they are those of another package here.
        let may_have_any = !modules.are_named_after_packages
            || language.typed_package(name).is_some_and(|it| !names.contains(it.as_str()));
        let reached = unexplained
            .iter()
            .filter(|import| may_have_any && importers[**import].iter().any(|file| plan.reaches(file)));
        (plan.unexplained, plan.is_imported) =
            (reached.map(|import| head_and_rest(import).0).collect(), is_imported);
    }
    plans.into_values().collect()
}
