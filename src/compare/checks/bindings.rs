//! Finds the names that imported and no longer do, among those that no public symbol stands for.

use rustc_hash::FxHashSet;

use crate::compare::change::{Category, Caveat, Change, ChangeKind, Subject};
use crate::compare::matching::Matching;
use crate::model::{
    Binding, Both, Kind, Location, Name, Promise, Type, Version, Ways, ancestors, parent_path,
};

pub(in crate::compare) fn lost(matching: &Matching, told: &[Change]) -> Vec<Change> {
    let Both { old, new } = matching.surfaces;
    if !new.gaps.is_empty() || new.is_generated() || new.is_early {
        return Vec::new();
    }
    let gone = told.iter().filter(|change| change.is(Category::Removed) || change.is(Category::Renamed));
    let gone: FxHashSet<_> = gone
        .filter(|change| change.subject.member.is_none())
        .filter_map(|change| change.subject.symbol.as_deref())
        .collect();
    let is_module = |name: &str| {
        name.is_empty() || new.installed.iter().any(|installed| installed.imports.contains_key(name))
    };
    // What a build would write is not there to be read.
    let is_unwritten = |module: &str| {
        let is_expected = |ways: &Ways| ways.contains(Ways::DEEP);
        new.installed.iter().any(|all| all.is_unbuilt && all.imports.get(module).is_some_and(is_expected))
    };
    let change = |(name, Binding { promise, place }): (&Name, &Binding)| {
        let (file, line) = place.clone()?;
        // A submodule that is gone is a change of its own, and so is a module with all that it bound.
        let is_told = !is_module(parent_path(name))
            || ancestors(name).chain([name.as_str()]).any(|outer| gone.contains(outer));
        let is_kept = new.bindings.contains_key(name)
            || is_unwritten(parent_path(name))
            || matching.reached_by(Version::New, name).is_some()
            || is_module(name) != (*promise == Promise::Submodule);
        let (kind, caveat) = match promise {
            Promise::Listed => (Kind::Module, None),
            Promise::Compiled => (Kind::Constant, None),
            Promise::Submodule => (Kind::Module, Some(Caveat::StillImportable)),
            Promise::Unlisted | Promise::Unstubbed | Promise::None => (
                matching.reached_by(Version::Old, name).map_or(Kind::Constant, |symbol| symbol.kind()),
                Some(Caveat::Unlisted),
            ),
        };
        let location = Some((Version::Old, Location { file, line }));
        let subject = Subject { symbol: Some(name.clone()), location, caveat, ..Subject::new(kind) };
        (!is_told && !is_kept).then_some(Change { subject, kind: ChangeKind::Removed(Type::Unstated) })
    };
    old.bindings.iter().filter_map(change).collect()
}
