//! Takes a file of the new version, and gives what can be copied from the old version instead of being read again.
//!
//! What a file declares depends only on its bytes and the end of its path, and a generated type only on its text
//! and its file's imports. References in both are still local text, so each version links its own copy, and a changed
//! import in another file has its full effect.

use std::collections::BTreeMap;

use highway::{HighwayHash, HighwayHasher};

use super::parsing::Parsing;
use crate::link::file_api::{FileApi, Fingerprint, Target};
use crate::model::{Spellings, Symbol};
use crate::source::secret_hasher;

/// Covers what a file imports from other packages, and those of its other names that hide a word which the reader of
/// types knows.
pub(crate) fn of_scope(api: &FileApi, is_known_word: impl Fn(&str) -> bool) -> Fingerprint {
    let meanings = api.scope.iter().filter_map(|(name, target)| match target {
        Target::Absolute(path) => Some([name.as_str(), "=", path, ";"]),
        Target::Imported { module, name: own } if is_known_word(own) => Some([name, module, own, ";"]),
        _ => is_known_word(name).then_some([name, "", "", ";"]),
    });
    let mut meanings: Vec<_> = meanings.collect();
    meanings.sort_unstable();
    secret_hasher().hash128(meanings.as_flattened().concat().as_bytes())
}

/// What the readers of two versions have in common.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sharing<'a> {
    /// The old version's files, by their paths below its root, once they are read.
    earlier: Option<&'a BTreeMap<String, Box<FileApi>>>,
}

impl<'a> Sharing<'a> {
    pub fn after(earlier: Option<&'a BTreeMap<String, Box<FileApi>>>) -> Self {
        Self { earlier }
    }

    /// Whether another version is still to be read, and may copy from this one.
    pub fn is_first(self) -> bool {
        self.earlier.is_none()
    }

    /// What can be had for one file. The root of its source may not be known yet.
    pub(crate) fn of_file(self, path: &str, parsing: Parsing) -> Reuse<'a> {
        let mut ends = [path].into_iter().chain(path.match_indices('/').map(|(slash, _)| &path[slash + 1..]));
        let earlier = ends.find_map(|end| self.earlier?.get(end)).map(Box::as_ref);
        // Without a fingerprint nothing is copied.
        let hasher = (parsing == Parsing::Skeleton).then(secret_hasher);
        Reuse { hasher, earlier }
    }
}

/// The default reuses nothing.
#[derive(Clone, Default)]
pub(crate) struct Reuse<'a> {
    hasher: Option<HighwayHasher>,
    earlier: Option<&'a FileApi>,
}

impl Reuse<'_> {
    pub fn fingerprint(&self, parts: &[&[u8]]) -> Option<Fingerprint> {
        let mut hasher = self.hasher.clone()?;
        for part in parts {
            hasher.append(&part.len().to_le_bytes());
            hasher.append(part);
        }
        Some(hasher.finalize128())
    }

    pub fn api(&self, fingerprint: Option<Fingerprint>) -> Option<Box<FileApi>> {
        self.earlier
            .filter(|earlier| fingerprint.is_some() && earlier.fingerprint == fingerprint)
            .cloned()
            .map(Box::new)
    }

    /// From here on, fingerprints also cover this one.
    pub fn bind_to(&mut self, scope: Fingerprint) {
        self.hasher.iter_mut().for_each(|hasher| hasher.append(scope.map(u64::to_le_bytes).as_flattened()));
    }

    /// The old version's symbol of this name, moved to `line`, if its text had this fingerprint.
    pub fn symbol(
        &self,
        name: &str,
        fingerprint: Option<Fingerprint>,
        line: u32,
    ) -> Option<(Symbol, Spellings)> {
        let earlier = self.earlier?;
        let symbol = earlier.find(name)?;
        let (_, spellings) =
            earlier.texts.get(&symbol.location.line).filter(|(text, _)| Some(*text) == fingerprint)?;
        let mut symbol = symbol.clone();
        let old_line = std::mem::replace(&mut symbol.location.line, line);
        symbol.members_mut().iter_mut().for_each(|member| member.line = member.line + line - old_line);
        Some((symbol, *spellings))
    }
}
