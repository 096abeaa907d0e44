//! Follows imports: of the SDK, and among the program's own files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::File;
use super::report::Verdict;
use super::tracer::{Frame, Tracer};
use super::value::{Site, Sort, Value};
use crate::lang::program::EXPORTS;
use crate::model::Name;

const SCRIPT_ENDINGS: [&str; 8] = [".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"];

pub(super) struct Modules<'a> {
    /// Each file by its path without an ending, and each folder above one, with its index file if it has one.
    by_path: BTreeMap<PathBuf, Option<usize>>,
    files: &'a [File],
    /// The scope of each file that has started.
    scopes: Vec<Option<usize>>,
}

impl<'a> Modules<'a> {
    pub fn new(files: &'a [File]) -> Self {
        let mut by_path = BTreeMap::new();
        for (index, file) in files.iter().enumerate() {
            let module = file.found.place.with_extension("");
            module
                .ancestors()
                .skip(1)
                .for_each(|folder| _ = by_path.entry(folder.to_owned()).or_insert(None));
            let is_index = module.ends_with("__init__") || module.ends_with("index");
            by_path
                .extend(module.parent().filter(|_| is_index).map(|folder| (folder.to_owned(), Some(index))));
            by_path.insert(module, Some(index));
        }
        Self { by_path, files, scopes: vec![None; files.len()] }
    }

    fn folder(&self, file: usize) -> &'a Path {
        self.files[file].found.place.parent().unwrap_or(Path::new(""))
    }

    fn script(&self, from: usize, specifier: &str) -> Option<usize> {
        let bare =
            SCRIPT_ENDINGS.iter().find_map(|ending| specifier.strip_suffix(ending)).unwrap_or(specifier);
        if !specifier.starts_with('.') {
            let below = bare.strip_prefix("@/").or_else(|| bare.strip_prefix("~/"))?;
            return self.by_path[&self.in_project(from, Path::new(below))?];
        }
        let mut path = self.folder(from).to_owned();
        for step in bare.split('/').filter(|step| !matches!(*step, "" | ".")) {
            if step == ".." { _ = path.pop() } else { path.push(step) }
        }
        self.by_path.get(&path).copied().flatten()
    }

    fn python(&self, from: usize, specifier: &str) -> Option<PathBuf> {
        let name = specifier.trim_start_matches('.');
        let below = PathBuf::from_iter(name.split('.').filter(|step| !step.is_empty()));
        match specifier.len() - name.len() {
            0 => self.in_project(from, &below),
            dots => Some(self.folder(from).ancestors().nth(dots - 1)?.join(below))
                .filter(|module| self.by_path.contains_key(module)),
        }
    }

    /// Where the project starts is not known, so the folders above the file are tried, and their `src`.
    fn in_project(&self, from: usize, below: &Path) -> Option<PathBuf> {
        let mut candidates = self
            .folder(from)
            .ancestors()
            .flat_map(|folder| [folder.join(below), folder.join("src").join(below)]);
        candidates.find(|module| self.by_path.contains_key(module))
    }
}

impl Tracer<'_> {
    /// Runs a file unless it has started, and gives its scope.
    pub fn run_file(&mut self, file: usize) -> usize {
        if let Some(scope) = self.modules.scopes[file] {
            return scope;
        }
        let scope = self.new_scope(None);
        self.modules.scopes[file] = Some(scope);
        let outer =
            std::mem::replace(&mut self.frame, Frame { file, scope, base: scope, ..Frame::default() });
        let (steps, tested) = (self.steps, std::mem::take(&mut self.tested));
        if self.sdk.rules.modules.has_export_statements {
            let exports = self.container(Sort::Object, Vec::new(), Site { file, ..Site::default() });
            self.bind(scope, EXPORTS, exports);
        }
        for statement in &self.files[file].body {
            self.count_steps_anew();
            self.statement(statement);
        }
        (self.frame, self.steps, self.tested) = (outer, steps, tested);
        scope
    }

    pub fn import(&mut self, specifier: &str, at: Site) -> Value {
        if let Some(steps) = self.sdk.steps_to(specifier) {
            self.trace.is_imported = true;
            let of_package = self.sdk.rows_of(&[Name::default()], None);
            self.hit_each(at, &of_package, |effects| effects.is_gone.then_some(Verdict::Breaks));
            return steps.fold(Value::Path(Name::default()), |module, step| self.member(&module, step, at));
        }
        let own = match self.sdk.rules.modules.has_export_statements {
            true => self.modules.script(at.file, specifier).and_then(|file| {
                let scope = self.run_file(file);
                self.lookup_in(scope, EXPORTS, at)
            }),
            false => self.modules.python(at.file, specifier).map(Value::Module),
        };
        own.unwrap_or_else(|| Value::Foreign(specifier.into()))
    }

    pub fn member_of_module(&mut self, module: &Path, name: &str, at: Site) -> Value {
        let scope = self.modules.by_path.get(module).copied().flatten().map(|file| self.run_file(file));
        let declared = scope.and_then(|scope| self.lookup_in(scope, name, at));
        let submodule = || Some(module.join(name)).filter(|path| self.modules.by_path.contains_key(path));
        declared.or_else(|| submodule().map(Value::Module)).unwrap_or(Value::Unknown)
    }
}
