//! Writes a surface as one JSON file, to commit as a baseline, and reads it back.
//!
//! The API comes first, sorted, with one line for each member, so that a diff of two snapshots can be
//! reviewed. Line numbers and docs change with every release and are kept apart, at the end.
//!
//! Invariant: a snapshot that a release wrote opens whole in every later one. `format` is the stored
//! shape; a change to it that old readers would misread needs a new `FORMAT_VERSION` and a migration.

mod format;
mod header;
mod layout;
mod types;
mod writer;

use serde::Deserialize;

use crate::error::Problem;
use crate::model::Surface;
use format::Snapshot;
use header::{FORMAT, FORMAT_VERSION};
pub(crate) use writer::write;

#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    format: serde_json::Value,
    #[serde(default)]
    format_version: serde_json::Value,
}

/// `None` for JSON that does not claim to be a snapshot.
pub(crate) fn read(text: &str) -> Result<Option<Surface>, Problem> {
    let damaged = |cause: String| {
        Problem::new(
            format!("it is not a sound snapshot: {cause}"),
            "write it again with `sdkdrift snapshot`",
        )
    };
    let header: Header = serde_json::from_str(text).map_err(|error| match text.contains(FORMAT) {
        true => damaged(error.to_string()),
        false => Problem::new(format!("it is not valid JSON: {error}"), "correct it, or download it again"),
    })?;
    if header.format != FORMAT {
        return Ok(None);
    }
    match header.format_version.as_u64() {
        Some(FORMAT_VERSION) => {
            let mut json = serde_json::Deserializer::from_str(text);
            // Only types nest without end, and they have a limit of their own.
            json.disable_recursion_limit();
            let snapshot = Snapshot::deserialize(&mut json).map_err(|error| damaged(error.to_string()))?;
            snapshot.try_into().map(Some).map_err(damaged)
        }
        Some(newer @ FORMAT_VERSION..) => Err(Problem::new(
            format!(
                "this snapshot has format version {newer}, and this sdkdrift reads up to {FORMAT_VERSION}"
            ),
            "upgrade sdkdrift, or write the snapshot again with this version",
        )),
        _ => Err(damaged("it has no format version".to_owned())),
    }
}
