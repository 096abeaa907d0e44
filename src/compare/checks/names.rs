//! Finds the names that a symbol of both versions has lost or changed.

use crate::compare::change::{Change, ChangeKind, Restriction};
use crate::compare::matching::{Evidence, Matching};
use crate::compare::site::Site;
use crate::model::{Both, Item, Name, Symbol, Type, Version, display_name, join, last_segment};

pub(in crate::compare) fn changes(
    site: &Site,
    Both { old, new }: Both<&Symbol>,
    evidence: Evidence,
    matching: &Matching,
) -> Vec<Change> {
    // Generated code has many symbols, and no name in it is only for types or for reading.
    if matching.is_generated() && new.is_public() && old.kind().is_pulumi() && old.names().eq(new.names()) {
        return Vec::new();
    }
    // A value has a tag in its name only while a type shares that name.
    let is_own = |name: &Name| {
        new.is_public()
            && new
                .names()
                .any(|kept| kept == name || (old.is_value() && display_name(kept) == display_name(name)))
    };
    let is_reached = |name: &Name| {
        old.incidental_names.contains(name)
            || matching.reached_by(Version::New, name).is_some()
            || matching.surfaces.new.binds_value(name)
    };
    // The name of what `export =` assigns is only for reading, and no program can import it.
    let is_for_reading = |name: &Name| {
        matching.surfaces.new.rules.modules.has_export_statements
            && new.incidental_names.contains(name)
            && !old.incidental_names.contains(name)
            && matching.value_at(Version::New, &join(name, last_segment(name))).is_none()
    };
    // A function or constant that is exported as a type is of no use.
    let is_idle = |name: &Name| old.is_value() && matching.surfaces.old.is_type_only(name);
    let is_kept = |name: &Name| {
        (is_own(name) || (!old.kind().is_pulumi() && is_reached(name))) && !is_for_reading(name)
    };
    if !old.is_public() || old.is_for_elsewhere() {
        Vec::new()
    } else if !new.is_public() || old.names().any(is_kept) {
        let lost = old.names().filter(|name| !is_kept(name) && !is_idle(name));
        let is_type_only = |name: &Name| matching.surfaces.map(|surface| surface.is_type_only(name));
        // Where the alias is of an object type, the walk finds that the constructor is gone.
        let is_mere_alias = |name: &Name| {
            matching.surfaces.new.rules.types.values_are_named_apart
                && !matching.is_generated()
                && !old.is_value()
                && matches!(&new.item, Item::Alias(alias) if !matches!(alias.value, Type::Object(_)))
                && matching.value_at(Version::New, name).is_none()
                && new.value().is_some_and(|value| value.references().iter().all(|used| used.id.is_some()))
        };
        let is_restricted = |name: &&Name| {
            let is_type_only = is_type_only(name);
            (old.gives_value() || !matching.surfaces.old.rules.types.values_are_named_apart)
                && is_kept(name)
                && !is_type_only.old
                && (is_type_only.new || is_mere_alias(name))
        };
        let change = |name, kind| site.clone().named(name).change(kind);
        // A module may be its own default export, which repeats each name below it.
        let repeats = |name: &&Name| {
            let shorter = format!(".{name}").replacen(".default.", ".", 1);
            old.names().any(|other| other != *name && *other == shorter[1..] && is_restricted(&other))
        };
        let restricted = old.names().filter(|name| is_restricted(name) && !repeats(name)).map(|name| {
            let mut change = change(name, ChangeKind::Restricted(Restriction::Types));
            change.subject.cause = Some(old.name.clone());
            change
        });
        lost.map(|name| change(name, ChangeKind::Removed(Type::Unstated))).chain(restricted).collect()
    } else {
        vec![site.change(ChangeKind::renamed(display_name(&new.name), evidence))]
    }
}
