//! Takes the files of a package and the ways into it, and gives what would stop it from loading.
//!
//! It follows each unconditional import from each start. A language says where an import leads, and the rest is the
//! same for all. Each cause is one flaw, however many files run into it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::frontend::FileApis;
use crate::link::file_api::{FileApi, Import};
use crate::model::{Flaw, FlawKind, Gap, Location, Name};

/// How many of the imports that a flaw blocks are kept with it.
const MOST_BLOCKED: usize = 20;

/// Where an import leads. One import may run several files, as `a.b` runs `a` first.
#[derive(Clone)]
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
    files: Files<'a>,
    steps: Steps<'a>,
}

type Files<'a> = FxHashMap<&'a str, &'a FileApi>;
type Steps<'a> = FxHashMap<&'a str, Box<[(&'a Import, Step<'a>)]>>;

/// Paths are those of `files`, below `root`.
pub(super) fn check<'a>(
    files: &'a FileApis,
    root: &str,
    starts: &[Start<'a>],
    resolve: impl Fn(&'a str, &'a Import) -> Vec<Step<'a>>,
) -> Loading<'a> {
    let files: Files = files.iter().map(|(path, api)| (path.as_str(), &**api)).collect();
    let (mut steps, mut pending) =
        (Steps::default(), starts.iter().map(|start| start.file).collect::<Vec<_>>());
    while let Some(file) = pending.pop() {
        if let Some(api) = files.get(file).filter(|_| !steps.contains_key(file)) {
            let of_import = |import| resolve(file, import).into_iter().map(move |step| (import, step));
            let own: Box<[_]> = api.linkage.imports.iter().flat_map(of_import).collect();
            pending.extend(own.iter().filter_map(|(_, step)| step.file()));
            steps.insert(file, own);
        }
    }
    let reached: BTreeSet<_> = steps.keys().copied().collect();
    let missing = missing_names(&files, &steps);
    let is_sound = |file: &&str| {
        files[file].fault.is_none()
            && steps[file].iter().all(|(import, step)| faults(&missing, import, step).is_empty())
    };
    if steps.keys().all(is_sound) {
        return Loading { reached, files, steps, ..Loading::default() };
    }
    let graph = Graph::new(&steps, starts);
    let needed: Vec<_> = reached.iter().copied().filter(|file| graph.needed_by.contains_key(file)).collect();
    let mut causes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &file in &needed {
        for (import, step) in &steps[file] {
            for cause in faults(&missing, import, step) {
                causes.entry(cause).or_default().push((file, *import));
            }
        }
    }
    let gap =
        |file: &&str| Some(Gap { file: format!("{root}{file}"), ..files[*file].fault.as_ref()?.gap.clone() });
    let flaws =
        causes.into_iter().map(|((kind, name), users)| graph.flaw(kind, &name, &users, root)).collect();
    Loading { flaws, gaps: needed.iter().filter_map(gap).collect(), reached, files, steps }
}

/// For each module, the names that are imported from it and that it does not have.
type Missing<'a> = FxHashMap<&'a str, FxHashSet<&'a Name>>;

fn missing_names<'a>(files: &Files, steps: &Steps<'a>) -> Missing<'a> {
    let mut wanted = Missing::default();
    for (import, step) in steps.values().flatten().filter(|(import, _)| !import.names.is_empty()) {
        if let Step::Module(file) = step {
            wanted.entry(file).or_default().extend(&import.names);
        }
    }
    wanted.into_iter().map(|(file, names)| (file, lacking(files, steps, file, names))).collect()
}

fn faults(missing: &Missing, import: &Import, step: &Step) -> Vec<(FlawKind, Name)> {
    match step {
        _ if import.is_optional => Vec::new(),
        Step::Fault(kind, name) => vec![(*kind, name.clone())],
        Step::Module(file) => {
            let missing = import.names.iter().filter(|name| missing[file].contains(name));
            missing.map(|name| (FlawKind::MissingName, name.clone())).collect()
        }
        Step::Through(_) | Step::Outside => Vec::new(),
    }
}

impl<'a> Loading<'a> {
    /// Whether a file that was reached may have a name that a manifest asks of it.
    pub fn may_have(&self, file: &'a str, name: &Name) -> bool {
        lacking(&self.files, &self.steps, file, FxHashSet::from_iter([name])).is_empty()
    }
}

/// Those of the names that a file does not have. There are none unless it and all that it passes on are known in full.
fn lacking<'a, 'n>(
    files: &Files,
    steps: &Steps<'a>,
    file: &'a str,
    mut wanted: FxHashSet<&'n Name>,
) -> FxHashSet<&'n Name> {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![file]);
    while let Some(file) = pending.pop().filter(|_| !wanted.is_empty()) {
        if !seen.insert(file) {
            continue;
        }
        match files.get(file).and_then(|api| api.linkage.names.as_ref()) {
            None => wanted.clear(),
            Some(names) if names.len() < wanted.len() => {
                names.iter().for_each(|name| _ = wanted.remove(name))
            }
            Some(names) => wanted.retain(|name| names.binary_search(name).is_err()),
        }
        for (_, step) in steps.get(file).into_iter().flatten().filter(|(import, _)| import.passes_all) {
            match step {
                Step::Module(other) => pending.push(other),
                Step::Through(_) => {}
                Step::Outside | Step::Fault(..) => wanted.clear(),
            }
        }
    }
    wanted
}

impl<'a> Step<'a> {
    pub fn file(&self) -> Option<&'a str> {
        if let Self::Module(file) | Self::Through(file) = self { Some(file) } else { None }
    }
}

struct Graph<'g, 'a> {
    /// The files without which some start does not load, each with the shortest few of those starts' imports.
    needed_by: FxHashMap<&'a str, Vec<&'g Name>>,
    /// The files without which a promised start does not load.
    promised: FxHashSet<&'a str>,
}

fn shortest_first(import: &Name) -> (usize, &Name) {
    (import.len(), import)
}

impl<'g, 'a> Graph<'g, 'a> {
    fn new(steps: &Steps<'a>, starts: &'g [Start<'a>]) -> Self {
        // Goes on from each file that `enter` accepts.
        let walk = |first: &'a str, enter: &mut dyn FnMut(&'a str) -> bool| {
            let mut pending = vec![first];
            while let Some(file) = pending.pop() {
                let own = enter(file).then(|| steps.get(file)).flatten().into_iter().flatten();
                pending.extend(
                    own.filter(|(import, _)| !import.is_optional).filter_map(|(_, step)| step.file()),
                );
            }
        };
        let (mut needed_by, mut promised): (FxHashMap<_, Vec<_>>, FxHashSet<_>) = Default::default();
        let mut starts: Vec<_> = starts.iter().collect();
        starts.sort_by_key(|start| shortest_first(&start.import));
        for start in starts {
            // All that a full file leads to is full too, so no file is entered more than `MOST_BLOCKED` times.
            walk(start.file, &mut |file| {
                let imports = needed_by.entry(file).or_default();
                let has_room = imports.len() < MOST_BLOCKED && imports.last() != Some(&&start.import);
                imports.extend(has_room.then_some(&start.import));
                has_room
            });
            walk(start.file, &mut |file| start.is_promised && promised.insert(file));
        }
        Self { needed_by, promised }
    }

    /// `users` are the imports that run into it, and there is at least one.
    fn flaw(&self, kind: FlawKind, name: &str, users: &[(&'a str, &Import)], root: &str) -> Flaw {
        let mut blocks: Vec<_> = users.iter().flat_map(|(file, _)| &self.needed_by[file]).copied().collect();
        blocks.sort_by_key(|import| shortest_first(import));
        blocks.dedup();
        let blocks = blocks.into_iter().take(MOST_BLOCKED).cloned().collect();
        let promised = users.iter().find(|(file, _)| self.promised.contains(file));
        let is_aside = kind == FlawKind::Undeclared && promised.is_none();

        let (file, Import { specifier, line, .. }) = *promised.unwrap_or(&users[0]);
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
