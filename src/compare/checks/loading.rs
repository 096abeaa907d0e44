//! Takes two packages, and finds what loaded in the old one and no longer does.
//!
//! Each break is told once, at its cause: a package that turns into an ES module is one change, however many subpaths
//! it has.

use std::collections::{BTreeMap, BTreeSet};

use super::package::change;
use crate::compare::change::{Category, Change, ChangeKind, Packaging, Subject};
use crate::model::{
    ANY_NAME, Both, Flaw, FlawKind, Installed, Kind, Location, Name, Surface, Type, Version, Ways, ancestors,
    join, last_segment,
};

/// This many imports that lose the same ways are taken to have one cause.
const WIDESPREAD: usize = 10;
const SCRIPT_ENDINGS: [&str; 3] = [".js", ".mjs", ".cjs"];

/// `told` are the changes to the API, which are not repeated here.
pub(in crate::compare) fn changes(surfaces: Both<&Surface>, told: &[Change]) -> Vec<Change> {
    let Both { old: Some(old), new: Some(new) } = surfaces.map(|surface| surface.installed.as_ref()) else {
        return Vec::new();
    };
    let gone = told.iter().filter(|change| change.is(Category::Removed) || change.is(Category::Renamed));
    let gone = gone
        .filter(|change| change.subject.member.is_none())
        .filter_map(|change| change.subject.symbol.as_deref());
    let check = Check { surfaces, old, new, gone: gone.collect() };
    [check.named_imports(), check.deep_paths(), check.exports(), check.new_flaws()].concat()
}

/// `oven` of `oven.js` and of `oven/index.js`.
fn stem(import: &str) -> &str {
    let import = SCRIPT_ENDINGS.iter().find_map(|ending| import.strip_suffix(ending)).unwrap_or(import);
    import.strip_suffix("/index").unwrap_or(import)
}

/// What the surface calls the module of an import.
fn module(import: &str) -> Name {
    stem(import).replace('/', ".").into()
}

fn matches(pattern: &str, import: &str) -> bool {
    pattern
        .split_once('*')
        .is_some_and(|(before, after)| import.starts_with(before) && import.ends_with(after))
}

struct Check<'a> {
    surfaces: Both<&'a Surface>,
    old: &'a Installed,
    new: &'a Installed,
    /// The symbols and modules whose loss is a change of the API already.
    gone: BTreeSet<&'a str>,
}

impl Check<'_> {
    fn at(&self, import: &str, kind: ChangeKind) -> Change {
        let mut change = change(self.surfaces, None, kind);
        if !import.is_empty() {
            change.subject = Subject { symbol: Some(module(import)), kind: Kind::Module, ..change.subject };
        }
        change
    }

    /// How an import of the old version loads in the new one.
    fn ways_now(&self, import: &str, before: Ways) -> Ways {
        let imports = &self.new.imports;
        // A pattern may have given way to a wider one or to a list, and a listed file may now be reached by its path.
        let of_pattern = || {
            let covered = imports.iter().filter(|(other, _)| matches(import, other));
            covered.map(|(_, ways)| *ways).collect()
        };
        let by_path = || {
            imports
                .get(stem(import))
                .filter(|ways| ways.contains(Ways::DEEP) && stem(import) != import)
                .map(|_| before)
        };
        imports
            .get(import)
            .copied()
            .filter(|ways| !ways.is_empty())
            .or_else(by_path)
            .unwrap_or_else(|| if import.contains('*') { of_pattern() } else { Ways::empty() })
    }

    /// The package itself, and the subpaths that its manifest names.
    fn named_imports(&self) -> Vec<Change> {
        let (mut changes, mut by_loss) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (import, &before) in self.old.imports.iter().filter(|(_, ways)| !ways.contains(Ways::DEEP)) {
            let mut now = self.ways_now(import, before);
            // A loose folder of declarations does not say that its code is gone.
            if self.surfaces.new.package.manifest.is_none() && now.intersects(Ways::TYPES) {
                now |= before & Ways::CODE;
            }
            let (lost, left) = ((before - now) - Ways::ASSIGNED, now & (Ways::CODE | Ways::TYPES));
            let module = module(import);
            let is_made = now.is_empty() && self.surfaces.new.bindings.contains_key(&join(&module, ANY_NAME));
            if is_made || ancestors(&module).chain([module.as_str()]).any(|name| self.gone.contains(name)) {
                continue;
            } else if left.is_empty() && !lost.is_empty() && !import.is_empty() {
                changes.push(self.at(import, ChangeKind::Removed(Type::Unstated)));
            } else if !lost.is_empty() {
                by_loss.entry(lost).or_default().push((import, left));
            } else if (before - now).contains(Ways::ASSIGNED) {
                changes.push(self.at(import, ChangeKind::Packaging(Packaging::AssignmentLost)));
            }
        }
        for (lost, imports) in by_loss {
            let has_one_cause = imports[0].0.is_empty() || imports.len() >= WIDESPREAD;
            for group in imports.chunks(if has_one_cause { imports.len() } else { 1 }) {
                let (others, left) =
                    (group[1..].iter().map(|(import, _)| (*import).clone()).collect(), group[0].1);
                changes.push(
                    self.at(group[0].0, ChangeKind::Packaging(Packaging::WaysLost { lost, left, others })),
                );
            }
        }
        changes
    }

    /// A file without declarations was hardly meant to be imported, and is left out.
    fn deep_paths(&self) -> Vec<Change> {
        let kept: BTreeSet<_> = self
            .new
            .imports
            .iter()
            .filter(|(_, ways)| !ways.is_empty())
            .map(|(import, _)| stem(import))
            .collect();
        let is_lost = |(import, ways): &(&Name, &Ways)| {
            ways.contains(Ways::DEEP)
                && ways.intersects(Ways::TYPES)
                && !kept.contains(stem(import))
                && !self.gone.contains(module(import).as_str())
        };
        let mut lost: Vec<_> =
            self.old.imports.iter().filter(is_lost).map(|(import, _)| import.clone()).collect();
        lost.sort_by_key(|import| import.matches('/').count());
        let kind = (!lost.is_empty() && !self.new.lacks_deep_paths)
            .then(|| ChangeKind::Packaging(Packaging::DeepPathsLost(lost)));
        kind.map(|kind| self.at("", kind)).into_iter().collect()
    }

    fn exports(&self) -> Vec<Change> {
        let told: BTreeSet<_> = self.gone.iter().map(|symbol| last_segment(symbol)).collect();
        let of_import = |(import, before): (&Name, &BTreeSet<Name>)| {
            let lost =
                before.difference(self.new.exports.get(import)?).filter(|name| !told.contains(name.as_str()));
            let lost = Some(lost.cloned().collect::<Vec<_>>()).filter(|lost| !lost.is_empty())?;
            let is_deep = self.old.imports.get(import)?.contains(Ways::DEEP);
            let of_name = |name: &Name| {
                let mut change = change(self.surfaces, None, ChangeKind::Packaging(Packaging::DeepNameLost));
                change.subject.symbol = Some(join(&module(import), name));
                change.subject.cause = Some(module(import));
                change
            };
            Some(match is_deep {
                true => lost.iter().map(of_name).collect(),
                false => vec![self.at(import, ChangeKind::Packaging(Packaging::NamesLostInOneFormat(lost)))],
            })
        };
        self.old.exports.iter().filter_map(of_import).flatten().collect()
    }

    /// A flaw that both versions have is for `audit`, and so is one that only a new module runs into.
    fn new_flaws(&self) -> Vec<Change> {
        let known: BTreeSet<_> = self.surfaces.old.flaws.iter().map(|flaw| &flaw.name).collect();
        let is_new = |flaw: &&Flaw| {
            !known.contains(&flaw.name)
                && flaw.blocks.iter().any(|import| self.old.imports.contains_key(import))
        };
        let failure = |flaw: &Flaw| {
            let kind = Packaging::Fails { flaw: flaw.kind, is_sure: self.is_sure(flaw)? };
            let mut change = change(self.surfaces, Some(&flaw.name), ChangeKind::Packaging(kind));
            let place = flaw
                .place
                .as_ref()
                .map(|(file, line)| (Version::New, Location { file: file.as_str().into(), line: *line }));
            change.subject.location = place.or(change.subject.location);
            Some(change)
        };
        self.surfaces.new.flaws.iter().filter(is_new).filter_map(failure).collect()
    }

    /// Whether loading must fail on this flaw. `None` if it probably does not.
    fn is_sure(&self, flaw: &Flaw) -> Option<bool> {
        match flaw.kind {
            FlawKind::MissingModule
            | FlawKind::MissingName
            | FlawKind::MissingFile
            | FlawKind::WrongFormat => Some(true),
            FlawKind::Undeclared | FlawKind::UndeclaredAside => {
                let Both { old, new } = self.surfaces.map(|surface| surface.package.dependencies.as_ref());
                let has_new_dependency =
                    new?.keys().any(|name| old.is_none_or(|old| !old.contains_key(name)));
                let may_be_that_one =
                    has_new_dependency && !self.surfaces.new.rules.modules.are_named_after_packages;
                (!may_be_that_one).then_some(new?.is_empty() && flaw.kind == FlawKind::Undeclared)
            }
            FlawKind::Unresolved
            | FlawKind::Shadowed
            | FlawKind::DeadModule
            | FlawKind::PluginVersion
            | FlawKind::PluginPlaceholder
            | FlawKind::Untyped
            | FlawKind::Unchecked => None,
        }
    }
}
