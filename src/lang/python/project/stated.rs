//! The one form into which every manifest is read. It takes their lines of requirements and entry points.

use std::collections::BTreeSet;

use super::tree::Contents;
use crate::lang::python::requirements::normalised;

/// In each optional field, `None` means that the project computes it, or that no manifest says.
#[derive(Default)]
pub(in crate::lang::python) struct Stated {
    /// The file that names the project, from the top of the source.
    pub manifest: Option<String>,
    pub name: Option<String>,
    pub version: Option<String>,
    /// Version specifiers. Empty allows any.
    pub python: Option<String>,
    /// PEP 508 lines, without those of extras.
    pub required: Option<Vec<String>>,
    pub extras: Option<Extras>,
    pub entry_points: Option<Vec<EntryPoint>>,
    /// The names of the commands that are shipped as files.
    pub scripts: Option<Vec<String>>,
    pub contents: Option<Contents>,
    /// A `py.typed` that only the build writes, by its installed path.
    pub built_marker: Option<String>,
}

impl Stated {
    /// Fills what this does not state from a weaker manifest.
    pub fn or(self, other: Self) -> Self {
        Self {
            manifest: self.manifest.or(other.manifest),
            name: self.name.or(other.name),
            version: self.version.or(other.version),
            python: self.python.or(other.python),
            required: self.required.or(other.required),
            extras: self.extras.or(other.extras),
            entry_points: self.entry_points.or(other.entry_points),
            scripts: self.scripts.or(other.scripts),
            contents: self.contents.or(other.contents),
            built_marker: self.built_marker.or(other.built_marker),
        }
    }
}

#[derive(Default, PartialEq)]
pub(in crate::lang::python) struct Extras {
    /// Normalised.
    pub names: BTreeSet<String>,
    /// The PEP 508 lines of all of them.
    pub required: Vec<String>,
}

impl Extras {
    /// Takes lines of requirements under `extra`, `extra:marker` or `:marker`. Also gives those that need no extra.
    pub(super) fn of(
        sections: impl IntoIterator<Item = (impl AsRef<str>, Vec<String>)>,
    ) -> (Self, Vec<String>) {
        let (mut extras, mut always) = (Self::default(), Vec::new());
        for (section, lines) in sections {
            match section.as_ref().split(':').next().unwrap_or_default() {
                "" => always.extend(lines),
                name => {
                    extras.names.insert(normalised(name));
                    extras.required.extend(lines);
                }
            }
        }
        (extras, always)
    }
}

pub(super) const CONSOLE: &str = "console_scripts";
pub(super) const GUI: &str = "gui_scripts";

#[derive(PartialEq)]
pub(in crate::lang::python) struct EntryPoint {
    pub group: String,
    name: String,
    pub module: String,
    pub attribute: Option<String>,
}

impl EntryPoint {
    /// `target` is `module:attribute [extras]`, of which only the module must be there.
    pub(super) fn new(group: &str, name: &str, target: &str) -> Self {
        let mut parts =
            target.split('[').next().unwrap_or_default().split(':').map(|part| part.trim().to_owned());
        let (module, attribute) = (parts.next().unwrap_or_default(), parts.next());
        Self { group: group.to_owned(), name: name.trim().to_owned(), module, attribute }
    }

    /// Takes lines of `name = target` under the names of their groups.
    pub(super) fn of(groups: impl IntoIterator<Item = (impl AsRef<str>, Vec<String>)>) -> Vec<Self> {
        let mut all = Vec::new();
        for (group, lines) in groups {
            let pairs = lines.iter().filter_map(|line| line.split_once('='));
            all.extend(pairs.map(|(name, target)| Self::new(group.as_ref(), name, target)));
        }
        all
    }

    pub fn is_command(&self) -> bool {
        [CONSOLE, GUI].contains(&self.group.as_str())
    }

    /// A command's name, or `group:name`.
    pub fn label(&self) -> String {
        if self.is_command() { self.name.clone() } else { format!("{}:{}", self.group, self.name) }
    }
}
