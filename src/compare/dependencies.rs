//! Takes the changes to an API, and marks the names that seem gone and that an import may still find.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::change::{Category, Caveat, Change};
use super::matching::Matching;
use crate::model::{
    ANY_NAME, FOREIGN_STAR, Promise, Type, Version, ancestors, join, last_segment, parent_path,
};

pub(super) fn mark_what_may_be_passed_on(changes: &mut [Change], matching: &Matching) {
    let symbols = &matching.surfaces.new.symbols;
    let has_name_from = |prefix: &str| symbols.starting_with(prefix).next().is_some();
    let is_there =
        |name: &str| matching.reached_by(Version::New, name).is_some() || has_name_from(&format!("{name}."));
    // `export * from "a"` may have given way to a list of what it gave.
    let lists_foreign_names = || {
        let is_foreign = |value: &Type| value.as_reference().is_some_and(|(target, _)| target.id.is_none());
        symbols.iter().any(|symbol| {
            symbol.value().is_some_and(is_foreign)
                && matching.reached_by(Version::Old, &symbol.name).is_none()
        })
    };
    // What the package still declares has not moved to a dependency. It is only no longer exported.
    let kept = LazyCell::new(|| {
        let private =
            symbols.iter().filter(|symbol| !symbol.is_public() && symbol.value() != Some(&Type::Unstated));
        private.map(|symbol| (&symbol.location.file, last_segment(&symbol.name))).collect::<FxHashSet<_>>()
    });
    for Change { subject, .. } in
        changes.iter_mut().filter(|change| change.is(Category::Removed) || change.is(Category::Renamed))
    {
        let Some(name) = subject.symbol.as_deref().filter(|_| subject.member.is_none()) else { continue };
        let (path, is_star) =
            name.split_once(FOREIGN_STAR).map_or((name, false), |(module, _)| (module, true));
        let module = ancestors(path).rev().find(|outer| is_there(outer)).unwrap_or_default();
        let is_kept = || {
            let old = matching.reached_by(Version::Old, name);
            old.is_some_and(|old| kept.contains(&(&old.location.file, last_segment(name))))
        };
        if (has_name_from(&join(module, FOREIGN_STAR)) && !is_kept()) || (is_star && lists_foreign_names()) {
            subject.caveat = Some(Caveat::FromDependency);
        } else if matching.surfaces.new.bindings.contains_key(&join(parent_path(path), ANY_NAME)) {
            subject.caveat = Some(Caveat::Dynamic);
        } else if matching
            .surfaces
            .new
            .bindings
            .get(path)
            .is_some_and(|own| own.promise == Promise::Unstubbed)
        {
            subject.caveat = Some(Caveat::OnlyFromStub);
        }
    }
}
