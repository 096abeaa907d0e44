//! Takes the `[project]` table of pyproject.toml and what the backend's own settings state, and gives both together.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::stated::{CONSOLE, EntryPoint, Extras, GUI, Stated};

type Targets = BTreeMap<String, String>;

fn field<'a, T: Deserialize<'a>>(table: &'a Value, key: &str) -> Result<Option<T>, String> {
    table.get(key).map(T::deserialize).transpose().map_err(|error| format!("project.{key}: {error}"))
}

/// A field that the table neither has nor lists as dynamic is empty, though some backends still fill it.
fn left_to_backend<T: Default + PartialEq>(is_dynamic: bool, backend: Option<T>) -> Option<T> {
    backend.filter(|value| *value != T::default()).or_else(|| (!is_dynamic).then(T::default))
}

/// The error says which field has the wrong type.
pub(super) fn read(table: &Value, manifest: String, backend: Stated) -> Result<Stated, String> {
    let dynamic: Vec<String> = field(table, "dynamic")?.unwrap_or_default();
    let is_dynamic = |key: &str| dynamic.iter().any(|listed| listed == key);
    let mut groups: BTreeMap<String, Targets> = field(table, "entry-points")?.unwrap_or_default();
    for (group, key) in [(CONSOLE, "scripts"), (GUI, "gui-scripts")] {
        groups.entry(group.to_owned()).or_default().extend(field::<Targets>(table, key)?.unwrap_or_default());
    }
    let given = groups.iter().flat_map(|(group, targets)| {
        targets.iter().map(|(name, target)| EntryPoint::new(group, name, target))
    });
    let are_dynamic = ["scripts", "gui-scripts", "entry-points"].into_iter().any(is_dynamic);
    let extras: Option<BTreeMap<String, Vec<String>>> = field(table, "optional-dependencies")?;
    Ok(Stated {
        manifest: Some(manifest),
        name: field(table, "name")?.or(backend.name),
        version: field(table, "version")?.or(backend.version),
        python: field(table, "requires-python")?
            .or(left_to_backend(is_dynamic("requires-python"), backend.python)),
        required: field(table, "dependencies")?
            .or(left_to_backend(is_dynamic("dependencies"), backend.required)),
        extras: extras
            .map(|extras| Extras::of(extras).0)
            .or(left_to_backend(is_dynamic("optional-dependencies"), backend.extras)),
        entry_points: left_to_backend(are_dynamic, backend.entry_points)
            .map(|rest| given.chain(rest).collect()),
        ..backend
    })
}
