//! Takes the files of a package and the ways into it, and gives what would stop it from loading.
//!
//! It follows each unconditional import from each start. A language says where an import leads, and the rest is the
//! same for all. Each cause is one flaw, however many files run into it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::frontend::FileApis;
use crate::link::file_api::Import;
use crate::model::{Flaw, FlawKind, Gap, Location, Name};

/// How many of the imports that a flaw blocks are kept with it.
const MOST_BLOCKED: usize = 20;

/// Where an import leads. One import may run several files, as `a.b` runs `a` first.
pub(super) enum Step<'a> {
    /// The module itself, which must have the import's names.
    Module(&'a str),
    /// A file that is run on the way.
    Through(&'a str),
    /// Something that is there and is not read: a dependency, the standard library, data or compiled code.
    Outside,
    /// What is wrong, and the name of what is missing or at fault.
    Fault(FlawKind, Name),
}

/// A way into the package.
pub(super) struct Start<'a> {
    /// As `Installed` names it.
    pub import: Name,
    pub file: &'a str,
    /// Whether every installation should be able to load it. Other modules may need more to be installed.
    pub is_promised: bool,
}

#[derive(Default)]
pub(super) struct Loading<'a> {
    pub flaws: Vec<Flaw>,
    /// The files that are loaded and could not be read.
    pub gaps: Vec<Gap>,
    pub reached: BTreeSet<&'a str>,
}

type Steps<'a> = FxHashMap<&'a str, Vec<(&'a Import, Step<'a>)>>;

/// Paths are those of `files`, below `root`.
pub(super) fn check<'a>(
    files: &'a FileApis,
    root: &str,
    starts: &[Start<'a>],
    resolve: impl Fn(&'a str, &'a Import) -> Vec<Step<'a>>,
) -> Loading<'a> {
    let (mut steps, mut pending) =
        (Steps::default(), starts.iter().map(|start| start.file).collect::<Vec<_>>());
    while let Some(file) = pending.pop() {
        if let Some(api) = files.get(file).filter(|_| !steps.contains_key(file)) {
            let of_import = |import| resolve(file, import).into_iter().map(move |step| (import, step));
            let own: Vec<_> = api.linkage.imports.iter().flat_map(of_import).collect();
            pending.extend(own.iter().filter_map(|(_, step)| step.file()));
            steps.insert(file, own);
        }
    }
    let graph = Graph::new(files, &steps, starts);
    let reached: BTreeSet<_> = steps.keys().copied().collect();
    let needed: Vec<_> = reached.iter().copied().filter(|file| graph.needed.contains(file)).collect();
    let mut causes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &file in &needed {
        for (import, step) in steps[file].iter().filter(|(import, _)| !import.is_optional) {
            for cause in graph.faults(import, step) {
                causes.entry(cause).or_default().push((file, *import));
            }
        }
    }
    let gap =
        |file: &&str| Some(Gap { file: format!("{root}{file}"), ..files[*file].fault.as_ref()?.gap.clone() });
    Loading {
        flaws: causes
            .into_iter()
            .map(|((kind, name), users)| graph.flaw(kind, &name, &users, root))
            .collect(),
        gaps: needed.iter().filter_map(gap).collect(),
        reached,
    }
}

impl<'a> Step<'a> {
    pub fn file(&self) -> Option<&'a str> {
        if let Self::Module(file) | Self::Through(file) = self { Some(file) } else { None }
    }
}

struct Graph<'g, 'a> {
    files: &'a FileApis,
    steps: &'g Steps<'a>,
    /// For each file, those that cannot load without it.
    importers: FxHashMap<&'a str, Vec<&'a str>>,
    starts: FxHashMap<&'a str, Vec<&'g Start<'a>>>,
    /// The files without which some start does not load.
    needed: FxHashSet<&'a str>,
}

/// These files, and all that `next` leads to from them.
fn closure<'a, I: IntoIterator<Item = &'a str>>(
    first: impl IntoIterator<Item = &'a str>,
    next: impl Fn(&'a str) -> I,
) -> FxHashSet<&'a str> {
    let (mut found, mut pending) = (FxHashSet::default(), Vec::from_iter(first));
    while let Some(file) = pending.pop() {
        if found.insert(file) {
            pending.extend(next(file));
        }
    }
    found
}

impl<'g, 'a> Graph<'g, 'a> {
    fn new(files: &'a FileApis, steps: &'g Steps<'a>, all_starts: &'g [Start<'a>]) -> Self {
        let imported = |file: &str| {
            let own = steps.get(file).into_iter().flatten();
            own.filter(|(import, _)| !import.is_optional).filter_map(|(_, step)| step.file())
        };
        let (mut importers, mut starts): (FxHashMap<_, Vec<_>>, FxHashMap<_, Vec<_>>) = Default::default();
        for &file in steps.keys() {
            imported(file).for_each(|other| importers.entry(other).or_default().push(file));
        }
        all_starts.iter().for_each(|start| starts.entry(start.file).or_default().push(start));
        let needed = closure(starts.keys().copied(), |file| imported(file).collect::<Vec<_>>());
        Self { files, steps, importers, starts, needed }
    }

    fn faults(&self, import: &Import, step: &Step<'a>) -> Vec<(FlawKind, Name)> {
        match step {
            Step::Fault(kind, name) => vec![(*kind, name.clone())],
            Step::Module(file) => {
                let missing = import.names.iter().filter(|name| !self.may_have(file, name));
                missing.map(|name| (FlawKind::MissingName, name.clone())).collect()
            }
            Step::Through(_) | Step::Outside => Vec::new(),
        }
    }

    /// False only where the file and all that it passes on are known in full.
    fn may_have(&self, file: &'a str, name: &Name) -> bool {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![file]);
        while let Some(file) = pending.pop() {
            if !seen.insert(file) {
                continue;
            }
            let names = self.files.get(file).and_then(|api| api.linkage.names.as_ref());
            if names.is_none_or(|names| names.binary_search(name).is_ok()) {
                return true;
            }
            for (_, step) in self.steps[file].iter().filter(|(import, _)| import.passes_all) {
                match step {
                    Step::Module(other) => pending.push(other),
                    Step::Through(_) => {}
                    Step::Outside | Step::Fault(..) => return true,
                }
            }
        }
        false
    }

    /// `users` are the imports that run into it, and there is at least one.
    fn flaw(&self, kind: FlawKind, name: &str, users: &[(&'a str, &Import)], root: &str) -> Flaw {
        let above = closure(users.iter().map(|(file, _)| *file), |file| {
            self.importers.get(file).cloned().unwrap_or_default()
        });
        let mut blocked: Vec<_> = above.iter().filter_map(|file| self.starts.get(file)).flatten().collect();
        blocked.sort_by_key(|start| (start.import.len(), &start.import));
        let is_aside = kind == FlawKind::Undeclared && !blocked.iter().any(|start| start.is_promised);
        let mut blocks: Vec<_> = blocked.iter().map(|start| start.import.clone()).collect();
        blocks.dedup();
        blocks.truncate(MOST_BLOCKED);

        let (file, Import { specifier, line, .. }) = users[0];
        let cause = match kind {
            FlawKind::MissingName => {
                format!("{file} imports {name} from {specifier}, which does not have it")
            }
            FlawKind::Undeclared => {
                format!("{file} imports {specifier}, and the package does not depend on it")
            }
            FlawKind::WrongFormat => {
                format!("{file} imports {specifier}, whose text is in the other module system")
            }
            FlawKind::Unchecked => format!("{file} imports {specifier}, which could not be followed"),
            _ => format!("{file} imports {specifier}, which is not in the package"),
        };
        let at = Location { file: format!("{root}{file}").into(), line: *line };
        let kind = if is_aside { FlawKind::UndeclaredAside } else { kind };
        Flaw { name: name.into(), blocks, ..Flaw::new(kind, "", cause, Some(&at)) }
    }
}
