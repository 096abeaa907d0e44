//! Takes a dotted name as one file writes it, and follows it through imports and re-exports to its declaration.
//!
//! Modules are known by their path below the root, without an ending: `compute/widget`.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use super::file_api::{ABSOLUTE, DEFAULT, FileApi, Target};
use super::paths::{below, locate};
use crate::model::{ModuleRules, Name, Stability, ancestors, head_and_rest, join, last_segment};

/// Imports may lead to one module along exponentially many ways.
const MOST_STEPS: usize = 100_000;
/// A file with more stars than this gets an index of the names behind them.
const FEW_STARS: usize = 16;
pub(crate) const LONGEST_CHAIN: usize = 1000;

/// Where a name leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// A name within the file of this index.
    Declared(usize, Name),
    /// A module, or a name that its module does not have.
    Path(Name),
    /// Something in another package.
    Foreign(Name),
    /// A name that its file neither declares nor imports.
    Unbound(Name),
}

/// The lookups under way, so that a cycle of imports ends.
#[derive(Default)]
pub(crate) struct Trail {
    open: Vec<(usize, Name)>,
    steps: usize,
}

/// The stars that bring names into a file, or those that pass names on.
#[derive(Clone, Copy)]
enum Stars {
    Imports,
    Exports,
}

impl Stars {
    fn of(self, file: &FileApi) -> &[Name] {
        match self {
            Self::Imports => &file.star_imports,
            Self::Exports => &file.star_exports,
        }
    }
}

/// For each name, the positions of the stars that lead to it.
type StarIndex = FxHashMap<Name, Vec<usize>>;

pub(crate) struct Exports<'a> {
    pub places: Vec<(&'a str, Place)>,
    /// The other packages whose exports are all passed on.
    pub foreign_stars: Vec<&'a str>,
    pub marks: FxHashMap<&'a str, Stability>,
}

/// How a package is entered.
#[derive(Default)]
pub(crate) struct LinkPlan {
    /// The module that stands for its folder: `__init__` or `index`.
    pub entry: &'static str,
    /// Each public module, after the prefix of the names that it exports.
    pub roots: Vec<(Name, Name)>,
    /// The same for every module, public or not. It is empty unless all that can be imported is to be kept.
    pub all_modules: Vec<(Name, Name)>,
    /// The modules of this package by the names under which others import them.
    pub own: FxHashMap<Name, Name>,
    /// The module that holds the global names of a package that declares them.
    pub globals: Option<Name>,
    /// The module that holds what a package's modules add to the global names.
    pub added_globals: Option<Name>,
    /// In a language without export statements, the other packages whose star imports pass their names on.
    pub foreign_stars: FxHashSet<Name>,
    /// Further modules that belong to the API, so that a fault in one is a gap.
    pub also_read: Vec<Name>,
    /// The folder whose name is left out of private names.
    pub home: Name,
    pub is_generated: bool,
    /// Whether to link as the first release did, because the surface is compared with a snapshot of that.
    pub is_early: bool,
}

pub(crate) struct Resolver<'a> {
    pub files: &'a [(Name, Box<FileApi>)],
    by_path: FxHashMap<&'a str, usize>,
    pub plan: &'a LinkPlan,
    pub rules: &'a ModuleRules,
    /// Which files a lookup has entered. A broken file that none enters is dead, and no gap.
    entered: Vec<AtomicBool>,
    /// By file and by `Stars`.
    star_indexes: Vec<[OnceLock<StarIndex>; 2]>,
    /// Whether some name passes through too many imports and aliases to be followed.
    gave_up: AtomicBool,
}

impl<'a> Resolver<'a> {
    pub fn new(files: &'a [(Name, Box<FileApi>)], plan: &'a LinkPlan, rules: &'a ModuleRules) -> Self {
        let by_path = files.iter().enumerate().map(|(index, (path, _))| (path.as_str(), index)).collect();
        Self {
            files,
            by_path,
            plan,
            rules,
            star_indexes: files.iter().map(|_| Default::default()).collect(),
            gave_up: false.into(),
            entered: files.iter().map(|_| AtomicBool::new(false)).collect(),
        }
    }

    pub fn gave_up(&self) -> bool {
        self.gave_up.load(Ordering::Relaxed)
    }

    /// `None` if this lookup is already under way.
    fn look_up<T>(
        &self,
        trail: &mut Trail,
        file_id: usize,
        name: &str,
        find: impl FnOnce(&mut Trail) -> T,
    ) -> Option<T> {
        trail.steps += 1;
        if trail.open.len() == LONGEST_CHAIN || self.gave_up() {
            self.gave_up.store(true, Ordering::Relaxed);
            return None;
        }
        if trail.steps > MOST_STEPS || trail.open.iter().any(|open| open.0 == file_id && open.1 == name) {
            return None;
        }
        trail.open.push((file_id, name.into()));
        let found = find(trail);
        trail.open.pop();
        Some(found)
    }

    pub fn was_entered(&self, file_id: usize) -> bool {
        self.entered[file_id].load(Ordering::Relaxed)
    }

    pub fn find(&self, module: &str) -> Option<usize> {
        let module = match module.strip_prefix(ABSOLUTE) {
            Some(name) => self.plan.own.get(name)?,
            None => module,
        };
        self.by_path
            .get(module)
            .or_else(|| self.by_path.get(below(module, self.plan.entry).as_str()))
            .copied()
    }

    pub fn enter(&self, module: &str) -> Option<usize> {
        let index = self.find(module)?;
        // Threads that only read do not take the cache line from each other.
        if !self.was_entered(index) {
            self.entered[index].store(true, Ordering::Relaxed);
        }
        Some(index)
    }

    /// Resolves a reference that the symbol `within` of a file makes.
    pub fn reference(&self, file_id: usize, within: &str, path: &str) -> Place {
        match self.within(file_id, within, path, &mut Trail::default()) {
            // A module that is used as a type is what it assigns to its exports.
            Place::Path(module) => self
                .enter(&module)
                .and_then(|file_id| self.assigned(file_id, &mut Trail::default()))
                .unwrap_or(Place::Path(module)),
            place => place,
        }
    }

    fn within(&self, file_id: usize, within: &str, path: &str, trail: &mut Trail) -> Place {
        let (module, file) = &self.files[file_id];
        let (head, rest) = head_and_rest(path);
        let is_in_module = !rest.is_empty() && matches!(file.scope.get(head), Some(Target::Module(_)));
        for outer in ancestors(within).rev().filter(|_| !is_in_module) {
            let sibling = join(outer, path);
            if file.positions.contains_key(&sibling) {
                return Place::Declared(file_id, sibling);
            }
            let sibling = join(outer, head);
            // `export { A as A }` in a namespace names what is outside it.
            let is_alias =
                file.nested_exports.get(&sibling).is_some_and(|target| *target != Target::Alias(head.into()));
            if sibling != within
                && (is_alias || (!rest.is_empty() && self.is_enum_like(file_id, &sibling, rest)))
            {
                return self.descend(Place::Declared(file_id, outer.into()), path, trail);
            }
        }
        let start = self.in_scope(file_id, head, trail).unwrap_or_else(|| {
            match file.star_imports.is_empty() || !self.plan.is_generated {
                true => Place::Unbound(head.into()),
                false => Place::Path(locate(module, head)),
            }
        });
        // A bare name may be the language's own, to which the package only adds.
        if matches!(start, Place::Unbound(_))
            && !rest.is_empty()
            && let Some(globals) = self.plan.added_globals.as_ref().and_then(|module| self.enter(module))
            && self.files[globals].1.positions.contains_key(path)
        {
            return Place::Declared(globals, path.into());
        }
        self.descend(start, rest, trail)
    }

    /// Whether `rest` can only be a member of this symbol, as the value of an enum is.
    fn is_enum_like(&self, file_id: usize, name: &str, rest: &str) -> bool {
        let file = &self.files[file_id].1;
        file.positions.contains_key(name)
            && !rest.contains('.')
            && !file.scope.contains_key(last_segment(name))
    }

    pub fn assigned(&self, file_id: usize, trail: &mut Trail) -> Option<Place> {
        let target = self.files[file_id].1.assigned.as_ref()?;
        self.look_up(trail, file_id, "=", |trail| self.follow(file_id, target, trail))
    }

    /// Where a namespace's export of this name leads, if it is from elsewhere.
    pub fn nested_export(&self, file_id: usize, name: &str, trail: &mut Trail) -> Option<Place> {
        match self.files[file_id].1.nested_exports.get(name)? {
            Target::Alias(path) => {
                self.look_up(trail, file_id, name, |trail| self.within(file_id, name, path, trail))
            }
            target => self.look_up(trail, file_id, name, |trail| self.follow(file_id, target, trail)),
        }
    }

    fn descend(&self, start: Place, path: &str, trail: &mut Trail) -> Place {
        let (mut place, mut rest) = (start, path);
        while !rest.is_empty() {
            let (name, after) = head_and_rest(rest);
            place = match place {
                Place::Declared(file_id, outer) if self.files[file_id].1.nested_exports.is_empty() => {
                    return Place::Declared(file_id, join(&outer, rest));
                }
                Place::Declared(file_id, outer) => {
                    let inner = join(&outer, name);
                    self.nested_export(file_id, &inner, trail).unwrap_or(Place::Declared(file_id, inner))
                }
                Place::Foreign(outer) => return Place::Foreign(join(&outer, rest)),
                Place::Unbound(outer) => return Place::Unbound(join(&outer, rest)),
                Place::Path(module) => (self.enter(&module))
                    .and_then(|file_id| {
                        self.exported(file_id, name, trail).or_else(|| self.unexported(file_id, name, trail))
                    })
                    .unwrap_or_else(|| Place::Path(below(&module, name))),
            };
            rest = after;
        }
        place
    }

    /// Python lets a program import what `__all__` leaves out, and TypeScript what is inside an `export =`.
    fn unexported(&self, file_id: usize, name: &str, trail: &mut Trail) -> Option<Place> {
        let file = &self.files[file_id].1;
        if let Some(assigned) = self.assigned(file_id, trail) {
            // A default import is the value itself, unless that has a `default` of its own.
            let has_default =
                matches!(&assigned, Place::Declared(holder, own) if self.has_default(*holder, own));
            let is_itself = (name == DEFAULT && !has_default)
                || matches!(&assigned, Place::Declared(_, own) if own == name);
            return if is_itself {
                Some(assigned)
            } else {
                self.look_up(trail, file_id, name, |trail| self.descend(assigned, name, trail))
            };
        }
        match file.unlisted.get(name) {
            Some(target) => self.look_up(trail, file_id, name, |trail| self.follow(file_id, target, trail)),
            None if file.positions.contains_key(name) => Some(Place::Declared(file_id, name.into())),
            None if file.star_imports.is_empty() || self.plan.is_generated => None,
            None => self.look_up(trail, file_id, name, |trail| {
                self.through_stars(file_id, Stars::Imports, name, trail)
            })?,
        }
    }

    /// Whether a value that its file assigns to its exports has a `default` of its own.
    pub fn has_default(&self, file_id: usize, value: &str) -> bool {
        !self.plan.is_early && self.files[file_id].1.nested_exports.contains_key(&join(value, DEFAULT))
    }

    fn in_scope(&self, file_id: usize, name: &str, trail: &mut Trail) -> Option<Place> {
        let file = &self.files[file_id].1;
        match file.scope.get(name) {
            Some(target) => Some(self.follow(file_id, target, trail)),
            // What another file added to this module.
            None if self.rules.has_ambient_declarations && file.positions.contains_key(name) => {
                Some(Place::Declared(file_id, name.into()))
            }
            None => self
                .through_stars(file_id, Stars::Imports, name, trail)
                .or_else(|| self.exported(self.enter(self.plan.globals.as_ref()?)?, name, trail)),
        }
    }

    fn exported(&self, file_id: usize, name: &str, trail: &mut Trail) -> Option<Place> {
        let file = &self.files[file_id].1;
        match file.exports.get(name) {
            Some(Target::Local(name)) => Some(Place::Declared(file_id, name.clone())),
            Some(target) => self.look_up(trail, file_id, name, |trail| self.follow(file_id, target, trail)),
            None if file.star_exports.is_empty() || self.stops_at_stars(name) => None,
            None => self.look_up(trail, file_id, name, |trail| {
                self.through_stars(file_id, Stars::Exports, name, trail)
            })?,
        }
    }

    /// Whether a name that a file exports can be used as a value, if it is one.
    pub fn passes_value(&self, file_id: usize, name: &str, trail: &mut Trail) -> bool {
        let file = &self.files[file_id].1;
        let through = |trail: &mut Trail| match file.exports.get(name) {
            _ if file.type_only.exports.contains(name) => false,
            Some(Target::Imported { module, name }) => {
                self.enter(module).is_none_or(|other| self.passes_value(other, name, trail))
            }
            Some(_) => true,
            None => {
                let stars = self.stars_to(file_id, Stars::Exports, name).into_iter();
                let stars = stars.filter_map(|at| Some((at, self.enter(&file.star_exports[at])?)));
                let mut givers = stars
                    .filter(|(_, other)| self.exported(*other, name, &mut Trail::default()).is_some())
                    .peekable();
                givers.peek().is_none()
                    || givers.any(|(at, other)| {
                        !file.type_only.stars.contains(&at) && self.passes_value(other, name, trail)
                    })
            }
        };
        self.look_up(trail, file_id, name, through).unwrap_or(false)
    }

    pub fn stops_at_stars(&self, name: &str) -> bool {
        name == DEFAULT && self.rules.has_export_statements
    }

    /// The last star that gives a name wins. Each module is asked once, however many ways lead to it.
    fn through_stars(&self, file_id: usize, stars: Stars, name: &str, trail: &mut Trail) -> Option<Place> {
        let behind = |file_id: usize, stars: Stars| {
            let modules = stars.of(&self.files[file_id].1);
            self.stars_to(file_id, stars, name).into_iter().map(move |at| &modules[at])
        };
        let (mut pending, mut seen): (Vec<_>, _) = (behind(file_id, stars).collect(), FxHashSet::default());
        while let Some(module) = pending.pop() {
            let Some(other) = self.enter(module).filter(|other| seen.insert(*other)) else { continue };
            if !self.files[other].1.exports.contains_key(name) {
                pending.extend(behind(other, Stars::Exports).filter(|_| !self.stops_at_stars(name)));
            } else if let Some(place) = self.exported(other, name, trail) {
                return Some(place);
            }
        }
        None
    }

    /// The positions of the stars of a file that may give a name, in order.
    fn stars_to(&self, file_id: usize, stars: Stars, name: &str) -> Vec<usize> {
        let count = stars.of(&self.files[file_id].1).len();
        if count <= FEW_STARS {
            return (0..count).collect();
        }
        let index =
            self.star_indexes[file_id][stars as usize].get_or_init(|| self.index_stars(file_id, stars));
        index.get(name).into_iter().flatten().rev().copied().collect()
    }

    /// A module that several stars lead to counts for the last of them, and for the last that passes on values.
    fn index_stars(&self, file_id: usize, stars: Stars) -> StarIndex {
        let (file, mut index, mut seen) =
            (&self.files[file_id].1, StarIndex::default(), FxHashSet::default());
        for (at, star) in stars.of(file).iter().enumerate().rev() {
            let mut pending = vec![(star, file.type_only.stars.contains(&at))];
            while let Some((module, for_types)) = pending.pop() {
                let other =
                    self.enter(module).filter(|&other| other != file_id && seen.insert((other, for_types)));
                let Some((_, other)) = other.map(|other| &self.files[other]) else { continue };
                other.exports.keys().for_each(|name| index.entry(name.clone()).or_default().push(at));
                let further = other.star_exports.iter().enumerate();
                pending.extend(
                    further.map(|(at, star)| (star, for_types || other.type_only.stars.contains(&at))),
                );
            }
        }
        index
    }

    pub fn follow(&self, file_id: usize, target: &Target, trail: &mut Trail) -> Place {
        match target {
            Target::Local(name) => Place::Declared(file_id, name.clone()),
            Target::Module(module) => Place::Path(module.clone()),
            Target::Imported { module, name } => self.descend(Place::Path(module.clone()), name, trail),
            Target::Absolute(path) => match self.own_module(path) {
                Some((module, rest)) => self.descend(Place::Path(module.clone()), rest, trail),
                None => Place::Foreign(path.clone()),
            },
            Target::Alias(path) => {
                match self
                    .look_up(trail, file_id, &join("=", path), |trail| self.within(file_id, "", path, trail))
                {
                    // The `__all__` of a package may list its submodules.
                    Some(Place::Unbound(name)) if self.rules.submodules_are_attributes => {
                        Place::Path(locate(&self.files[file_id].0, &name))
                    }
                    place => place.unwrap_or_else(|| Place::Unbound(path.clone())),
                }
            }
        }
    }

    /// The module of this package in which an absolute name is looked up, and the rest of that name.
    fn own_module<'p>(&self, path: &'p str) -> Option<(&Name, &'p str)> {
        let mut prefixes = ancestors(path).rev().chain([path]);
        prefixes.find_map(|prefix| {
            Some((self.plan.own.get(prefix)?, path[prefix.len()..].trim_start_matches('.')))
        })
    }

    /// Everything that a module exports, its star exports included, by name. Where two stars give one
    /// name, the place that programs get is first.
    pub fn exports(&self, module: usize) -> Exports<'a> {
        self.exports_with(module, true)
    }

    pub fn exports_with(&self, module: usize, follows_stars: bool) -> Exports<'a> {
        let (mut places, mut foreign_stars) = (Vec::new(), Vec::new());
        let (mut seen, mut marks) = (FxHashSet::default(), FxHashMap::default());
        // Taken from the end, so that a file's own names come first and then its stars, last to first.
        let mut pending = vec![module];
        while let Some(file_id) = pending.pop() {
            if !seen.insert(file_id) {
                continue;
            }
            let file = &self.files[file_id].1;
            let is_passed_on = |name: &Name| {
                file_id == module
                    || !(self.files[module].1.exports.contains_key(name) || self.stops_at_stars(name))
            };
            for (name, target) in file.exports.iter().filter(|(name, _)| is_passed_on(name)) {
                places.push((name.as_str(), self.follow(file_id, target, &mut Trail::default())));
            }
            marks.extend(
                file.marked_exports
                    .iter()
                    .filter(|(name, _)| is_passed_on(name))
                    .map(|(name, mark)| (name.as_str(), *mark)),
            );
            for star in file.star_exports.iter().filter(|_| follows_stars) {
                match self.enter(star) {
                    Some(file_id) => pending.push(file_id),
                    None => foreign_stars.extend(star.strip_prefix(ABSOLUTE)),
                }
            }
        }
        places.sort_by_key(|(name, _)| *name);
        places.dedup();
        Exports { places, foreign_stars, marks }
    }

    /// What the star imports of a Python module bind. A module without `__all__` also gives what it has imported.
    pub fn starred(&self, module: usize) -> Vec<(&'a Name, Place)> {
        let (mut places, mut seen) = (Vec::new(), FxHashSet::from_iter([module]));
        let mut pending: Vec<_> = self.files[module].1.star_imports.iter().collect();
        while let Some(star) = pending.pop() {
            let Some(file_id) = self.enter(star).filter(|other| seen.insert(*other)) else { continue };
            let file = &self.files[file_id].1;
            let imported = file.unlisted.iter().filter(|(name, _)| !file.type_only.exports.contains(*name));
            let given = file.exports.iter().chain(imported.filter(|_| !file.lists_exports));
            places.extend(
                given.map(|(name, target)| (name, self.follow(file_id, target, &mut Trail::default()))),
            );
            pending.extend(file.star_imports.iter().filter(|_| !file.lists_exports));
        }
        places
    }

    /// The name that a module or a missing declaration would have if it were exported as usual.
    pub fn likely_name(&self, path: &str) -> Name {
        let parts =
            path.split('/').filter(|part| *part != self.plan.entry && !matches!(*part, "_inputs" | "_enums"));
        parts.fold(Name::default(), |outer, part| join(&outer, part))
    }
}
