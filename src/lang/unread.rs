//! Takes the files of a package, and says what lies behind those that were not read.
//!
//! A broken file that is the same in both versions hides no change of its own. It may still pass on what another file
//! declares, and that may have changed.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::frontend::FileApis;
use crate::link::file_api::{ABSOLUTE, Target};
use crate::model::Gap;

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-')).filter(|word| !word.is_empty())
}

/// Gives each unread file a checksum of all that it may lead to: the files whose names occur in it, and what those import.
pub(super) fn note_what_is_behind(files: &mut FileApis, entry: &str) {
    let faults = || files.iter().filter_map(|(path, api)| Some((path, api.fault.as_ref()?)));
    let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
    if faults().next().is_none() {
        return;
    }
    for path in files.keys() {
        let mut steps = path.rsplit('/').filter_map(|step| words(step).next());
        by_name.entry(steps.find(|step| *step != entry).unwrap_or_default()).or_default().push(path);
    }
    let behind = |own: &String, mut pending: Vec<_>| {
        let (mut seen, mut found) = (BTreeSet::new(), BTreeSet::new());
        while let Some(word) = pending.pop() {
            for &path in seen.insert(word).then(|| by_name.get(word)).flatten().into_iter().flatten() {
                found.extend((path != own).then_some(path));
                pending
                    .extend(files[path].linkage.imports.iter().flat_map(|import| words(&import.specifier)));
            }
        }
        let checksums: Vec<_> = found.iter().flat_map(|path| files[*path].checksum.to_le_bytes()).collect();
        (!found.is_empty()).then(|| crc32fast::hash(&checksums))
    };
    let checksums: Vec<_> = faults()
        .map(|(path, fault)| behind(path, fault.words.iter().map(|word| word.as_str()).collect()))
        .collect();
    for (fault, behind) in files.values_mut().filter_map(|api| api.fault.as_mut()).zip(checksums) {
        fault.gap.behind = behind;
    }
}

/// For a lone file, a gap for each module beside it whose names it passes on.
pub(super) fn beside_lone_file(files: &FileApis) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for (path, api) in files {
        let named = api.exports.values().filter_map(|target| match target {
            Target::Imported { module, .. } | Target::Module(module) => Some(module),
            Target::Local(_) | Target::Absolute(_) | Target::Alias(_) => None,
        });
        let modules: BTreeSet<_> =
            named.chain(&api.star_exports).filter(|module| !module.starts_with(ABSOLUTE)).collect();
        gaps.extend(modules.into_iter().filter(|_| !api.is_generated()).map(|module| Gap {
            file: module.to_string(),
            reason: format!("{path} passes on its names, and was given alone; give its folder instead"),
            ..Gap::default()
        }));
    }
    gaps
}
