//! Follows a dotted name through imports and re-exports to its declaration.
//!
//! Modules are known by their path below the root, without an ending: `compute/widget`.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use super::unit::{Target, Unit, below, head_and_rest, locate};
use crate::model::{Name, ancestors, join};

/// Where a name leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// A name within the unit of this index.
    Declared(usize, Name),
    /// A module, or a name that its module does not have.
    Path(Name),
    /// Something in another package.
    Foreign(Name),
    /// A name that its file neither declares nor imports.
    Unbound(Name),
}

/// The lookups under way, so that a cycle of imports ends.
type Trail = FxHashSet<(usize, Name)>;

pub(super) struct Resolver<'a> {
    pub units: &'a [(Name, Unit)],
    by_path: FxHashMap<&'a str, usize>,
    /// The module that stands for its folder: `__init__` or `index`.
    entry: &'a str,
    import_name: Option<&'a str>,
    /// Which units a lookup has entered. A broken file that none enters is dead, and no gap.
    entered: Vec<AtomicBool>,
}

impl<'a> Resolver<'a> {
    pub fn new(units: &'a [(Name, Unit)], entry: &'a str, import_name: Option<&'a str>) -> Self {
        let by_path = units.iter().enumerate().map(|(index, (path, _))| (path.as_str(), index)).collect();
        Self {
            units,
            by_path,
            entry,
            import_name,
            entered: units.iter().map(|_| AtomicBool::new(false)).collect(),
        }
    }

    pub fn was_entered(&self, unit: usize) -> bool {
        self.entered[unit].load(Ordering::Relaxed)
    }

    pub fn enter(&self, module: &str) -> Option<usize> {
        let index =
            *self.by_path.get(module).or_else(|| self.by_path.get(below(module, self.entry).as_str()))?;
        // Threads that only read do not take the cache line from each other.
        if !self.was_entered(index) {
            self.entered[index].store(true, Ordering::Relaxed);
        }
        Some(index)
    }

    /// Resolves a reference that the symbol `within` of a unit makes.
    pub fn reference(&self, unit: usize, within: &str, path: &str) -> Place {
        let (module, file) = &self.units[unit];
        let (head, rest) = head_and_rest(path);
        let is_in_module = !rest.is_empty() && matches!(file.scope.get(head), Some(Target::Module(_)));
        let mut nested = ancestors(within).rev().filter(|_| !is_in_module).map(|outer| join(outer, path));
        if let Some(sibling) = nested.find(|name| file.positions.contains_key(name)) {
            return Place::Declared(unit, sibling);
        }
        let start = self.in_scope(unit, head, &mut Trail::default()).unwrap_or_else(|| {
            if file.star_imports.is_empty() {
                Place::Unbound(head.into())
            } else {
                Place::Path(locate(module, head))
            }
        });
        self.descend(start, rest, &mut Trail::default())
    }

    fn descend(&self, start: Place, path: &str, trail: &mut Trail) -> Place {
        let (mut place, mut rest) = (start, path);
        while !rest.is_empty() {
            let (name, after) = head_and_rest(rest);
            place = match place {
                Place::Declared(unit, outer) => return Place::Declared(unit, join(&outer, rest)),
                Place::Foreign(outer) => return Place::Foreign(join(&outer, rest)),
                Place::Unbound(outer) => return Place::Unbound(join(&outer, rest)),
                Place::Path(module) => (self.enter(&module))
                    .and_then(|unit| self.exported(unit, name, trail).or_else(|| self.declared(unit, name)))
                    .unwrap_or_else(|| Place::Path(below(&module, name))),
            };
            rest = after;
        }
        place
    }

    /// Python lets a program import what `__all__` leaves out.
    fn declared(&self, unit: usize, name: &str) -> Option<Place> {
        self.units[unit].1.positions.contains_key(name).then(|| Place::Declared(unit, name.into()))
    }

    fn in_scope(&self, unit: usize, name: &str, trail: &mut Trail) -> Option<Place> {
        let file = &self.units[unit].1;
        match file.scope.get(name) {
            Some(target) => Some(self.follow(unit, target, trail)),
            None => self.through_stars(&file.star_imports, name, trail),
        }
    }

    fn exported(&self, unit: usize, name: &str, trail: &mut Trail) -> Option<Place> {
        let file = &self.units[unit].1;
        let target = file.exports.get(name);
        if let Some(Target::Local(name)) = target {
            return Some(Place::Declared(unit, name.clone()));
        }
        if (target.is_none() && file.star_exports.is_empty()) || !trail.insert((unit, name.into())) {
            return None;
        }
        match target {
            Some(target) => Some(self.follow(unit, target, trail)),
            None => self.through_stars(&file.star_exports, name, trail),
        }
    }

    fn through_stars(&self, stars: &[Name], name: &str, trail: &mut Trail) -> Option<Place> {
        stars.iter().rev().find_map(|star| self.exported(self.enter(star)?, name, trail))
    }

    fn follow(&self, unit: usize, target: &Target, trail: &mut Trail) -> Place {
        match target {
            Target::Local(name) => Place::Declared(unit, name.clone()),
            Target::Module(module) => Place::Path(module.clone()),
            Target::Imported { module, name } => self.descend(Place::Path(module.clone()), name, trail),
            Target::Absolute(path) => match head_and_rest(path) {
                (package, rest) if Some(package) == self.import_name => {
                    self.descend(Place::Path(Name::default()), rest, trail)
                }
                _ => Place::Foreign(path.clone()),
            },
        }
    }

    /// Everything that a module exports, its star exports included. Where two stars give one name,
    /// the place that programs get is first.
    pub fn exports(&self, module: usize) -> BTreeMap<&'a str, Vec<Place>> {
        let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut seen = FxHashSet::default();
        // Taken from the end, so that a unit's own names come first and then its stars, last to first.
        let mut pending = vec![module];
        while let Some(unit) = pending.pop() {
            if !seen.insert(unit) {
                continue;
            }
            let file = &self.units[unit].1;
            for (name, target) in &file.exports {
                let (place, places) = (
                    self.follow(unit, target, &mut Trail::default()),
                    found.entry(name.as_str()).or_default(),
                );
                if places.is_empty()
                    || !(places.contains(&place) || self.units[module].1.exports.contains_key(name))
                {
                    places.reserve_exact(1);
                    places.push(place);
                }
            }
            pending.extend(file.star_exports.iter().filter_map(|star| self.enter(star)));
        }
        found
    }

    /// The name that a module or a missing declaration would have if it were exported as usual.
    pub fn likely_name(&self, path: &str) -> Name {
        let parts =
            path.split('/').filter(|part| *part != self.entry && !matches!(*part, "_inputs" | "_enums"));
        parts.fold(Name::default(), |outer, part| join(&outer, part))
    }
}
