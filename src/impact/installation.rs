//! Takes one version of a package and the names of third packages that a program met, and gives the releases that an
//! installer would put beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::program::Program;
use crate::error::Error;
use crate::lang::FILE_KINDS;
use crate::load::Loader;
use crate::model::{Both, FOREIGN_STAR, Name, Surface, Version};
use crate::source::{DependencySearch, Spec};

/// Beside each version of one upgraded package.
const MOST_COPIES: usize = 100;

/// The range of versions that is allowed of each package.
pub(super) type Ranges = BTreeMap<String, String>;

/// The third packages that a run has read, by name and version. `None` for one that has no types to give.
#[derive(Default)]
pub(crate) struct Shelf(Mutex<BTreeMap<String, Option<Arc<Surface>>>>);

/// Where third packages come from.
pub(crate) struct Supply<'a> {
    pub loader: &'a Loader<'a>,
    pub shelf: &'a Shelf,
    /// The name and version of each package in the lock files, if there are any.
    pub locked: Both<Vec<(&'a str, &'a str)>>,
}

/// What the program or one package depends on.
#[derive(Default)]
pub(super) struct Needs {
    ranges: Ranges,
    /// The packages of which it gets whichever copy is there: its peers, or all in Python.
    shared: BTreeSet<String>,
    /// The copy that it gets for each import that was sought.
    pub copies: BTreeMap<String, Option<usize>>,
}

pub(super) struct Copy {
    name: String,
    pub version: String,
    /// `None` for the upgraded package.
    surface: Option<Arc<Surface>>,
    pub needs: Needs,
}

pub(super) struct Installation<'a> {
    supply: &'a Supply<'a>,
    program: &'a Program,
    version: Version,
    upgraded: &'a Surface,
    /// The upgraded package is the first.
    pub copies: Vec<Copy>,
    pub of_program: Needs,
}

/// What a dotted name has after this import name.
pub(super) fn after<'n>(name: &'n str, import: &str) -> Option<&'n str> {
    let rest = name
        .get(..import.len())
        .filter(|start| start.eq_ignore_ascii_case(import))
        .and(name.get(import.len()..))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(['.', '/']) }
}

/// The module of a symbol that stands for all that is passed on from another package, and that package's specifier.
pub(super) fn star(name: &str) -> Option<(&str, &str)> {
    name.split_once(FOREIGN_STAR).map(|(module, specifier)| (module.trim_end_matches('.'), specifier))
}

impl<'a> Installation<'a> {
    pub fn new(
        supply: &'a Supply<'a>,
        program: &'a Program,
        version: Version,
        upgraded: &'a Surface,
    ) -> Self {
        let mut all =
            Self { supply, program, version, upgraded, copies: Vec::new(), of_program: Needs::default() };
        let [name, version] =
            [&upgraded.package.name, &upgraded.package.version].map(|it| it.clone().unwrap_or_default());
        all.push(name, version, None);
        // A program also gets what it does not ask for itself, if something else has brought that.
        let unasked = all.copies[0]
            .needs
            .ranges
            .keys()
            .map(String::as_str)
            .chain(supply.locked.new.iter().map(|it| it.0));
        all.of_program.ranges = unasked
            .map(|name| (name.to_owned(), String::new()))
            .chain(program.requirements.clone())
            .collect();
        all
    }

    pub fn surface(&self, copy: usize) -> &Surface {
        self.copies[copy].surface.as_deref().unwrap_or(self.upgraded)
    }

    fn search(&self) -> DependencySearch<'a> {
        let Loader { registries, options, .. } = self.supply.loader;
        DependencySearch {
            registries,
            index: self.program.frontend.index(),
            kinds: FILE_KINDS,
            limits: options.limits,
        }
    }

    fn push(&mut self, name: String, version: String, surface: Option<Arc<Surface>>) {
        let own = surface.as_deref().unwrap_or(self.upgraded);
        let shared: BTreeSet<_> =
            own.installed.iter().flat_map(|it| it.shared.iter().flatten()).map(|it| it.0.clone()).collect();
        let mut ranges = self.search().ranges(own);
        for (name, range) in &self.program.requirements {
            if shared.contains(name) || !ranges.contains_key(name) {
                ranges.insert(name.clone(), range.clone());
            }
        }
        self.copies.push(Copy {
            name,
            version,
            surface,
            needs: Needs { ranges, shared, ..Needs::default() },
        });
    }

    /// The imports of the program that this upgrade may take to another release, as the package needs that.
    pub fn may_move(&self, other: &Self) -> BTreeSet<Name> {
        let (own, others) = (&self.copies[0].needs.ranges, &other.copies[0].needs.ranges);
        let moved = own.iter().filter(|(name, range)| others.get(*name).is_some_and(|it| it != *range));
        let imports: Vec<_> =
            moved.flat_map(|(name, _)| self.program.frontend.programs().likely_imports(name)).collect();
        let is_moved = |name: &&Name| {
            self.supply.locked.new.is_empty() && imports.iter().any(|it| after(name, it).is_some())
        };
        self.program.importers_by_module().into_keys().filter(is_moved).cloned().collect()
    }

    /// Installs what declares these names, and says whether that was anything new. `before` is the installation of the old
    /// version, whose releases stay where they may.
    pub fn extend(&mut self, lacked: &BTreeSet<Name>, before: Option<&Self>) -> bool {
        let (count, mut next) = (self.copies.len(), 0);
        for is_programs_turn in [true, false] {
            while next < self.copies.len() {
                let stars =
                    self.surface(next).symbols.iter().filter(|_| next > 0).filter_map(|it| star(&it.name));
                let sought =
                    stars.map(|(_, specifier)| specifier.into()).chain(lacked.iter().cloned()).collect();
                self.serve(Some(next), &sought, before);
                next += 1;
            }
            if is_programs_turn {
                self.serve(None, lacked, before);
            }
        }
        self.copies.len() > count
    }

    /// Gives one copy, or with `None` the program, those of its dependencies that declare these names.
    fn serve(&mut self, user: Option<usize>, sought: &BTreeSet<Name>, before: Option<&Self>) {
        let (language, needs) =
            (self.program.frontend.programs(), user.map_or(&self.of_program, |it| &self.copies[it].needs));
        let mut candidates: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for name in needs.ranges.keys() {
            let is_sought = |import: &String| sought.iter().any(|it| after(it, import).is_some());
            if let Some(import) = language
                .likely_imports(name)
                .into_iter()
                .find(is_sought)
                .filter(|it| !needs.copies.contains_key(it))
            {
                candidates.entry(import).or_default().push(name);
            }
        }
        let found = candidates.into_par_iter().map(|(import, mut names)| {
            names.sort_by_key(|name| language.typed_package(name).is_none());
            (import, names.into_iter().find_map(|name| self.release(name, needs, user.is_none(), before)))
        });
        for (import, release) in found.collect::<Vec<_>>() {
            let copy = release.and_then(|(name, version, surface)| self.install(name, version, surface));
            user.map_or(&mut self.of_program, |it| &mut self.copies[it].needs).copies.insert(import, copy);
        }
    }

    fn install(&mut self, name: String, version: String, surface: Option<Arc<Surface>>) -> Option<usize> {
        if let Some(known) = self.copies.iter().position(|it| (&it.name, &it.version) == (&name, &version)) {
            return Some(known);
        } else if self.copies.len() > MOST_COPIES {
            self.supply.loader.progress.warn(format!("only {MOST_COPIES} third packages are read for one upgrade, so the types of the others count as unknown"));
            return None;
        }
        self.push(name, version, surface);
        Some(self.copies.len() - 1)
    }

    /// As installers do, it keeps a release that is there or is locked, and otherwise takes the newest that is allowed.
    fn release(
        &self,
        name: &str,
        needs: &Needs,
        is_for_program: bool,
        before: Option<&Self>,
    ) -> Option<(String, String, Option<Arc<Surface>>)> {
        let (search, range, locked) = (self.search(), needs.ranges.get(name)?, &self.supply.locked);
        let is_it = |other: &str| search.key(other) == search.key(name);
        let is_kept = |copy: &&Copy| {
            is_it(&copy.name) && (needs.shared.contains(name) || search.allows(range, &copy.version))
        };
        // The program's other bumps are judged by themselves, so here it has those on both sides.
        let is_pinned = is_for_program && locked.new.iter().any(|(other, _)| is_it(other));
        let upgraded = self.copies.first().filter(|it| is_for_program && is_it(&it.name));
        if let Some(Copy { name, version, surface, .. }) =
            upgraded.or(self.copies.iter().find(is_kept).filter(|_| !is_pinned))
        {
            return Some((name.clone(), version.clone(), surface.clone()));
        }
        let earlier =
            before.into_iter().flat_map(|it| &it.copies).map(|it| (it.name.as_str(), it.version.as_str()));
        let mut known =
            locked.get(if is_pinned { Version::New } else { self.version }).iter().copied().chain(earlier);
        let version = match known.find(|(other, version)| is_it(other) && search.allows(range, version)) {
            Some((_, version)) => version.to_owned(),
            None if is_for_program && !self.program.requirements.contains_key(name) => return None,
            None => search.newest(name, range).map_err(|cause| self.supply.warn(name, &cause)).ok()??,
        };
        let surface = self.supply.read(&Spec::release(search.index, name, &version).ok()?)?;
        Some((name.to_owned(), version, Some(surface)))
    }
}

impl Supply<'_> {
    fn warn(&self, package: &str, cause: &str) {
        self.loader
            .progress
            .warn(format!("the types of {package} count as unknown, as it could not be read: {cause}"));
    }

    fn read(&self, release: &Spec) -> Option<Arc<Surface>> {
        let shelf = || self.shelf.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = shelf().get(&release.to_string()) {
            return known.clone();
        }
        let tell =
            |error: Error| (!error.is_lack_of_api()).then(|| self.warn(&release.label(), &error.summary()));
        let surface = self.loader.unremarked(release).map_err(tell).ok();
        // A provider's SDK is followed by rules of its own, which hold for a whole surface.
        let surface = surface.filter(|it| it.has_api() && !it.is_generated()).map(Arc::new);
        shelf().entry(release.to_string()).or_insert(surface).clone()
    }
}
