//! Takes the path of a file, and reads it if it is a lock file.

use serde_json::Value;

use super::locked::Locked;
use super::{npm, pnpm, python, yarn};
use crate::source::Index;

/// Gives each `package.json` in and below the lock file's folder, after its own folder.
pub(super) type Manifests<'a> = &'a dyn Fn() -> Vec<(String, Value)>;

pub(crate) struct Format<'p> {
    pub index: Index,
    /// Of the code that it is for, empty or ending in `/`.
    pub folder: &'p str,
    reader: fn(&str, Manifests) -> Result<Vec<Locked>, String>,
}

impl<'p> Format<'p> {
    pub fn of(path: &'p str) -> Option<Self> {
        let (mut folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let name = name.to_lowercase();
        let above = format!("/{folder}").rfind("/requirements/").map(|end| &folder[..end]);
        let is_listing = above.is_some() || name.contains("requirements") || name.contains("constraints");
        let (index, reader): (_, fn(&str, Manifests) -> _) = match name.as_str() {
            "uv.lock" | "poetry.lock" | "pdm.lock" => (Index::PyPi, |text, _| python::read_toml(text)),
            _ if name.starts_with("pylock.") && name.ends_with(".toml") => {
                (Index::PyPi, |text, _| python::read_toml(text))
            }
            _ if is_listing && (name.ends_with(".txt") || name.ends_with(".lock")) => {
                folder = above.unwrap_or(folder);
                (Index::PyPi, |text, _| Ok(python::read_requirements(text)))
            }
            "package-lock.json" | "npm-shrinkwrap.json" => (Index::Npm, |text, _| npm::read(text)),
            "bun.lock" => (Index::Npm, |text, _| npm::read_bun(text)),
            "bun.lockb" => (Index::Npm, |_, _| {
                Err("it is binary; `bun install --save-text-lockfile` writes it as text".into())
            }),
            "pnpm-lock.yaml" => (Index::Npm, |text, _| pnpm::read(text)),
            "yarn.lock" => (Index::Npm, yarn::read),
            _ => return None,
        };
        Some(Self { index, folder, reader })
    }

    /// The error says why it cannot be read.
    pub fn read(&self, text: &str, manifests: Manifests) -> Result<Vec<Locked>, String> {
        if text.lines().any(|line| line.starts_with("<<<<<<<")) {
            return Err("it has a merge conflict".to_owned());
        }
        (self.reader)(&text.replace("\r\n", "\n"), manifests)
    }
}
