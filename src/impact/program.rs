//! Takes the files of a program, reads each once, and finds the one that an import leads to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;

use crate::error::Error;
use crate::lang::Frontend;
use crate::lang::limiter::{Refusal, guarded};
use crate::lang::program::{Alias, ImportPath, Node, Stmt};
use crate::limits::Limits;
use crate::model::{Gap, Name, join};
use crate::source::{self, ProgramFile};

pub(super) struct File {
    pub found: ProgramFile,
    pub text: String,
    pub body: Vec<Stmt>,
    /// Why it could not be read.
    pub fault: Option<String>,
    /// Its imports of what is not the program's own.
    pub foreign: BTreeSet<Name>,
}

pub(crate) struct Program {
    pub(super) files: Vec<File>,
    pub(super) frontend: &'static dyn Frontend,
    /// Each file by its path without an ending, and each folder above one, with its entry file if it has one.
    by_path: BTreeMap<PathBuf, Option<usize>>,
    /// By the folders that have a config.
    aliases: BTreeMap<PathBuf, Vec<Alias>>,
    /// The range that its manifests ask for of each package. The deepest manifest has the last word.
    pub(super) requirements: BTreeMap<String, String>,
    /// The names of the members that it adds to the types of other packages.
    pub(super) augmented: BTreeSet<Name>,
    /// For each file, those that import it.
    importers: Vec<Vec<usize>>,
}

impl File {
    fn read(mut found: ProgramFile, frontend: &dyn Frontend, limits: Limits) -> Result<Self, Error> {
        let bytes = std::mem::take(&mut found.bytes);
        let read = guarded(&found.path, limits, || {
            let text = source::decode(&bytes)?;
            Ok((frontend.programs().lower(&found.path, &text)?, text.into_owned()))
        });
        let ((body, text), fault) = match read {
            Ok(read) => (read, None),
            Err(Refusal::Unreadable(reason)) => (Default::default(), Some(reason)),
            Err(Refusal::OutOfTime(problem)) => return Err(problem.about(found.path)),
        };
        Ok(Self { found, text, body, fault, foreign: BTreeSet::new() })
    }
}

/// Without `.` and `..`.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for step in path.components().filter(|step| *step != Component::CurDir) {
        if step == Component::ParentDir { _ = tidied.pop() } else { tidied.push(step) }
    }
    tidied
}

impl Program {
    pub fn read(
        mut found: Vec<ProgramFile>,
        frontend: &'static dyn Frontend,
        limits: Limits,
    ) -> Result<Self, Error> {
        found.sort_by(|a, b| a.place.cmp(&b.place));
        found.dedup_by(|a, b| a.place == b.place);
        let files: Vec<_> =
            found.into_par_iter().map(|it| File::read(it, frontend, limits)).collect::<Result<_, _>>()?;
        let (mut by_path, mut folders) = (BTreeMap::new(), BTreeSet::new());
        for (index, file) in files.iter().enumerate() {
            let module = file.found.place.with_extension("");
            for folder in module.ancestors().skip(1) {
                by_path.entry(folder.to_owned()).or_insert(None);
                folders.extend(file.found.is_on_disk.then(|| folder.to_owned()));
            }
            let is_entry = module.ends_with(frontend.rules().modules.entry);
            by_path
                .extend(module.parent().filter(|_| is_entry).map(|folder| (folder.to_owned(), Some(index))));
            by_path.insert(module, Some(index));
        }
        let requirements = folders.iter().flat_map(|it| frontend.programs().requirements(it)).collect();
        let aliases = folders
            .into_iter()
            .filter_map(|it| Some((it.clone(), frontend.programs().aliases(&it)?)))
            .collect();
        let added =
            |statement: &Stmt| if let Stmt::Augments(name) = statement { Some(name.clone()) } else { None };
        let augmented = files.iter().flat_map(|file| &file.body).filter_map(added).collect();
        let mut program = Self {
            importers: vec![Vec::new(); files.len()],
            files,
            frontend,
            by_path,
            aliases,
            requirements,
            augmented,
        };
        let imports: Vec<_> =
            (0..program.files.len()).into_par_iter().map(|file| program.imports(file)).collect();
        for (file, (own, foreign)) in imports.into_iter().enumerate() {
            own.into_iter().for_each(|imported| program.importers[imported].push(file));
            program.files[file].foreign = foreign;
        }
        Ok(program)
    }

    fn imports(&self, file: usize) -> (BTreeSet<usize>, BTreeSet<Name>) {
        let (mut own, mut foreign) = (BTreeSet::new(), BTreeSet::new());
        let takes_submodules = self.frontend.rules().modules.submodules_are_attributes;
        for (specifier, name) in Node::imports(&self.files[file].body) {
            let name = name.filter(|_| takes_submodules);
            match self.resolve(file, specifier) {
                Some(module) => {
                    let below = name.map(|name| module.join(name));
                    own.extend([module].into_iter().chain(below).filter_map(|module| self.file(&module)));
                }
                None if specifier.starts_with('.') => {}
                None => _ = foreign.insert(join(specifier, name.map_or("", Name::as_str))),
            }
        }
        (own, foreign)
    }

    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        let gap = |file: &File| {
            Some(Gap { file: file.found.path.clone(), reason: file.fault.clone()?, ..Gap::default() })
        };
        self.files.iter().filter_map(gap)
    }

    /// What it imports from elsewhere, each with the files that do.
    pub fn importers_by_module(&self) -> BTreeMap<&Name, Vec<&ProgramFile>> {
        let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for file in &self.files {
            file.foreign.iter().for_each(|module| found.entry(module).or_default().push(&file.found));
        }
        found
    }

    /// These files, and all that import one at any distance.
    pub(super) fn with_importers(&self, mut pending: Vec<usize>) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        while let Some(file) = pending.pop() {
            if found.insert(file) {
                pending.extend(&self.importers[file]);
            }
        }
        found
    }

    pub fn has_module(&self, module: &Path) -> bool {
        self.by_path.contains_key(module)
    }

    /// `None` for a folder without an entry file.
    pub(super) fn file(&self, module: &Path) -> Option<usize> {
        *self.by_path.get(module)?
    }

    /// The module that the file `from` imports by this specifier, if it is one of the program's own.
    pub(super) fn resolve(&self, from: usize, specifier: &str) -> Option<PathBuf> {
        let folder = self.files[from].found.place.parent()?;
        let existing = |path: PathBuf| {
            let has_ending = self.frontend.file_names().is_program(&path.to_string_lossy());
            Some(tidy(&if has_ending { path.with_extension("") } else { path }))
                .filter(|it| self.has_module(it))
        };
        let aliased = |Alias { pattern, target }: &Alias| {
            let star = match pattern.split_once('*') {
                Some((before, after)) => specifier.strip_prefix(before)?.strip_suffix(after)?,
                None => (pattern == specifier).then_some("")?,
            };
            existing(target.to_string_lossy().replacen('*', star, 1).into())
                .filter(|it| self.file(it).is_some())
        };
        let by_alias =
            || folder.ancestors().find_map(|above| self.aliases.get(above))?.iter().find_map(aliased);
        match self.frontend.programs().import_path(specifier) {
            Some(ImportPath::Relative(path)) => existing(folder.join(path)),
            // Where the project starts is not known, so the folders above the file are tried, and their `src`.
            Some(ImportPath::InProject(below)) => by_alias().or_else(|| {
                let folders_are_packages = self.frontend.file_names().folders_are_packages;
                let is_package = |top: &Path| {
                    folders_are_packages && self.has_module(&top.join(self.frontend.rules().modules.entry))
                };
                let tops = folder.ancestors().filter(|top| !is_package(top));
                tops.flat_map(|top| [top.join(&below), top.join("src").join(&below)]).find_map(existing)
            }),
            None => by_alias(),
        }
    }
}
