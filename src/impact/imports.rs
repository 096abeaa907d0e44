//! Follows imports: of the package, and among the program's own files.

use std::collections::BTreeSet;
use std::path::Path;

use super::effects::causes;
use super::fault::{Fault, Refusal};
use super::report::Verdict;
use super::sdk::Sdk;
use super::tracer::{Frame, Tracer};
use super::value::{Site, Sort, Value};
use crate::lang::program::EXPORTS;
use crate::model::{Name, Symbol, Ways, deep_path, head_and_rest};

impl Sdk<'_> {
    /// What an import writes after the package's name, if it is of the package.
    pub fn subpath<'s>(&self, specifier: &'s str) -> Option<&'s str> {
        let separator = self.rules.modules.separator;
        let own = specifier
            .strip_prefix(self.import_name)
            .filter(|rest| rest.is_empty() || rest.starts_with(separator));
        let own = own.map(|rest| rest.trim_start_matches(separator));
        own.or_else(|| self.is_further_module(specifier).then_some(specifier))
    }

    /// Whether either version has this module beside its main one: as a further package of a wheel, or in a
    /// `declare module` block.
    fn is_further_module(&self, specifier: &str) -> bool {
        let modules = &self.rules.modules;
        let (name, prefix) = (head_and_rest(specifier).0, format!("{}.", head_and_rest(specifier).0));
        [self.surface, self.other_surface()].iter().any(|surface| {
            if modules.has_ambient_declarations {
                return surface.importable.contains_key(&deep_path(&format!("({specifier})")));
            }
            let first = surface.symbols.starting_with(&prefix).next();
            let is_at_top = |symbol: &Symbol, top: &str| {
                surface.within_root(&symbol.location.file).split(['/', '.']).next() == top.split('.').next()
            };
            first.is_some_and(|first| is_at_top(first, name))
                && surface.symbols.iter().any(|it| is_at_top(it, self.import_name))
        })
    }

    /// How a file can be loaded by this subpath. `None` if the package does not say.
    fn ways_to_load(&self, subpath: &str) -> Option<Ways> {
        let installed = self.surface.installed.as_ref().filter(|installed| !installed.imports.is_empty())?;
        let bare = without_ending(subpath);
        let matches = |key: &Name| {
            key.split_once('*')
                .is_some_and(|(before, after)| subpath.starts_with(before) && subpath.ends_with(after))
        };
        let listed = [subpath, bare, bare.trim_end_matches("/index")]
            .into_iter()
            .find_map(|key| installed.imports.get(key));
        let listed =
            listed.or_else(|| installed.imports.iter().find(|(key, _)| matches(key)).map(|(_, ways)| ways));
        let is_complete = !installed.lacks_deep_paths && !self.is_generated && !installed.is_unbuilt;
        listed.copied().or(is_complete.then(Ways::empty))
    }
}

fn without_ending(subpath: &str) -> &str {
    subpath.strip_suffix(".js").unwrap_or(subpath)
}

impl Tracer<'_> {
    /// Runs these files. One in a circle of imports meets another that is only half done, so then all run once more, with
    /// what the first turn left.
    pub fn run_files(&mut self, files: &BTreeSet<usize>) {
        files.iter().for_each(|&file| _ = self.run_file(file));
        if self.files.have_circle {
            self.files.earlier = std::mem::take(&mut self.files.scopes);
            self.start_again();
            files.iter().for_each(|&file| _ = self.run_file(file));
        }
    }

    /// Runs a file unless it has started, and gives its scope.
    fn run_file(&mut self, file: usize) -> usize {
        if let Some(&scope) = self.files.scopes.get(&file) {
            let is_running = self.files.running.contains(&file) && file != self.frame.file;
            self.files.have_circle |= is_running;
            return self.files.earlier.get(&file).copied().filter(|_| is_running).unwrap_or(scope);
        }
        let scope = self.new_scope(None);
        self.files.scopes.insert(file, scope);
        self.files.running.insert(file);
        let outer =
            std::mem::replace(&mut self.frame, Frame { file, scope, base: scope, ..Frame::default() });
        let (steps, held) = (self.steps, std::mem::take(&mut self.held));
        if self.sdk.rules.modules.has_export_statements {
            let exports = self.container(Sort::Object, Vec::new(), Site { file, ..Site::default() });
            self.bind(scope, EXPORTS, exports);
        }
        for statement in &self.program.files[file].body {
            self.count_steps_anew();
            self.statement(statement);
        }
        (self.frame, self.steps, self.held) = (outer, steps, held);
        self.files.running.remove(&file);
        scope
    }

    pub fn import(&mut self, specifier: &str, is_required: bool, at: Site) -> Value {
        if let Some(subpath) = self.sdk.subpath(specifier) {
            let mut of_package = self.sdk.changes.rows_of(&[Name::default()], None);
            of_package.retain(|_| {
                self.sdk.other_surface().package.imported_as().as_deref() != Some(self.sdk.import_name)
            });
            self.hit_each(at, &of_package, |effects| effects.is_gone.then_some(Verdict::Breaks));
            return match self.sdk.rules.modules.has_export_statements {
                true => self.load(subpath, is_required, subpath != specifier, at),
                false => self.descend(subpath, at),
            };
        }
        let own = self.program.resolve(at.file, specifier).and_then(|module| {
            if !self.sdk.rules.modules.has_export_statements {
                return Some(Value::Module(module));
            }
            let scope = self.run_file(self.program.file(&module)?);
            self.lookup_in(scope, EXPORTS, at)
        });
        let third = || self.sdk.third_module(specifier).map(Value::Path);
        own.or_else(third).unwrap_or_else(|| Value::Foreign(specifier.into()))
    }

    /// Each step of an import is a module, whatever else its package has of that name.
    fn descend(&mut self, subpath: &str, at: Site) -> Value {
        let sdk = self.sdk;
        if sdk.surface.importable.get(subpath).is_some_and(|module| module.as_deref() == Some(subpath)) {
            return Value::Path(subpath.into());
        }
        let steps = subpath
            .split(sdk.rules.modules.separator)
            .filter(|it| !it.is_empty() && *it != sdk.rules.modules.entry);
        let (module, faults) = self.holding(|tracer| {
            steps.fold(Value::Path(Name::default()), |module, step| tracer.member(&module, step, at))
        });
        for fault in faults {
            self.lost_modules.entry((at.file, fault.symbol.clone())).or_insert(at);
            self.refuse(fault);
        }
        module
    }

    fn load(&mut self, subpath: &str, is_required: bool, is_by_package: bool, at: Site) -> Value {
        let sdk = self.sdk;
        let ways = sdk.ways_to_load(subpath).filter(|_| is_by_package);
        let wanted = if is_required { Ways::REQUIRE } else { Ways::IMPORT | Ways::BUNDLE | Ways::DEEP };
        let refusal = match ways {
            Some(ways) if ways.is_empty() && !subpath.is_empty() => Some(Refusal::Name),
            Some(ways) if ways.intersects(Ways::CODE) && !ways.intersects(wanted) => Some(Refusal::Loading),
            _ => (!sdk.surface.has_api()).then_some(Refusal::Loading),
        };
        let (bare, dotted) = (without_ending(subpath), Name::from(without_ending(subpath).replace('/', ".")));
        if let Some(refusal) = refusal {
            let rows = sdk.changes.rows_of(std::slice::from_ref(&dotted), None);
            self.refuse(Fault::new(at, refusal, &[subpath.into()], None, causes(&rows)));
            return Value::lost();
        }
        let files = [deep_path(bare), deep_path(&format!("{bare}/{}", sdk.rules.modules.entry))];
        let file = files.into_iter().find(|file| sdk.surface.importable.contains_key(file));
        match (file, ways) {
            _ if sdk.is_generated => self.descend(bare, at),
            (Some(file), Some(ways)) if ways.contains(Ways::DEEP) => Value::Path(file),
            _ if sdk.holds_names(&dotted) => Value::Path(dotted),
            (file, _) => file.map_or(Value::Unknown, Value::Path),
        }
    }

    pub fn member_of_module(&mut self, module: &Path, name: &str, at: Site) -> Value {
        let scope = self.program.file(module).map(|file| self.run_file(file));
        let declared = scope.and_then(|scope| self.lookup_in(scope, name, at));
        let submodule = || Some(module.join(name)).filter(|path| self.program.has_module(path));
        declared.or_else(|| submodule().map(Value::Module)).unwrap_or(Value::Unknown)
    }
}
