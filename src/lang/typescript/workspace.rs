//! Takes the manifests of one folder, and says which npm package is in it and which pnpm, npm or yarn workspace it
//! declares.

use serde_json::Value;

use crate::error::Problem;
use crate::lang::frontend::{Identity, ReadManifest};
use crate::lang::manifests::{data, texts};
use crate::source::yaml_as_json;

fn package_json(read: ReadManifest) -> Result<Value, Problem> {
    data(read, "package.json", |text| serde_json::from_str(text))
}

pub(super) fn identify(read: ReadManifest) -> Result<Option<Identity>, Problem> {
    let file = package_json(read)?;
    let stated = |key| file[key].as_str().map(str::to_owned);
    let is_private = file["private"] == true || file["private"] == "true";
    Ok(stated("name").map(|name| Identity { name: Some(name), version: stated("version"), is_private }))
}

pub(super) fn members(read: ReadManifest) -> Result<Vec<String>, Problem> {
    let pnpm = data(read, "pnpm-workspace.yaml", |text| {
        let json = yaml_as_json(text).map_err(Problem::into_cause)?;
        serde_json::from_str(&json).map_err(|error| error.to_string())
    })?;
    // pnpm reads only its own list, and yarn may have its list within a table.
    let workspaces = &package_json(read)?["workspaces"];
    let lists = [&pnpm["packages"], workspaces, &workspaces["packages"]];
    Ok(lists
        .into_iter()
        .find(|list| list.is_array())
        .into_iter()
        .flat_map(texts)
        .map(str::to_owned)
        .collect())
}
