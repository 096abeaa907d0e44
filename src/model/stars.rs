//! Stands for the paths that many modules get from the same star imports, which grow as modules times names.
//!
//! A comparison needs such a path only where the two versions differ in it, and spells out just those.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::flaw::Gap;
use super::names::{Name, ancestors, display_name};

/// The paths of one version that may be spelled out.
pub(crate) const MOST_PATHS: usize = 5_000_000;

/// What stands for the paths past that limit.
pub(crate) fn too_many_paths(file: &str) -> Gap {
    let reason = format!("its package exports its names by more than {MOST_PATHS} paths, which is the limit");
    Gap { file: file.to_owned(), reason, ..Gap::default() }
}

/// Each of `modules` has each of `names`, just as the module `like` has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SharedStars {
    pub like: Name,
    pub names: BTreeSet<Name>,
    pub modules: Vec<Name>,
}

/// The paths to spell out: for a module and one of its names, the other modules that have that name.
pub(crate) struct Unshared<'a>(FxHashMap<(&'a str, &'a str), Vec<&'a Name>>);

impl<'a> Unshared<'a> {
    /// Those that `own` stands for, and `other` does not. `None` if they are too many.
    pub fn between(own: &'a [SharedStars], other: &[SharedStars]) -> Option<Self> {
        let groups = other.iter().enumerate();
        let group_of: FxHashMap<_, _> =
            groups.flat_map(|(at, group)| group.modules.iter().map(move |module| (module, at))).collect();
        let (mut unshared, mut room) = (FxHashMap::<_, Vec<_>>::default(), MOST_PATHS);
        for SharedStars { like, names, modules } in own {
            let mut lacking: FxHashMap<Option<usize>, Vec<&Name>> = FxHashMap::default();
            for module in modules {
                let group = group_of.get(module).copied();
                let is_lacking = |name: &&Name| group.is_none_or(|at| !other[at].names.contains(*name));
                for name in lacking.entry(group).or_insert_with(|| names.iter().filter(is_lacking).collect())
                {
                    room = room.checked_sub(1)?;
                    unshared.entry((like.as_str(), name.as_str())).or_default().push(module);
                }
            }
        }
        Some(Self(unshared))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The paths that are like this one.
    pub fn like(&self, path: &str) -> Vec<Name> {
        let in_module = |module: &str| {
            let rest = &path[module.len()..];
            let name = display_name(rest).split('.').nth(1)?;
            Some(self.0.get(&(module, name))?.iter().map(|&other| other.clone() + rest).collect::<Vec<_>>())
        };
        ancestors(path).filter_map(in_module).flatten().collect()
    }
}
