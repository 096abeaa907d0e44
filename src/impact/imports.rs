//! Follows imports: of the SDK, and among the program's own files.

use std::path::Path;

use super::report::Verdict;
use super::tracer::{Frame, Tracer};
use super::value::{Site, Sort, Value};
use crate::lang::program::EXPORTS;
use crate::model::Name;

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
        let own = self.modules.resolve(at.file, specifier).and_then(|module| {
            if !self.sdk.rules.modules.has_export_statements {
                return Some(Value::Module(module));
            }
            let scope = self.run_file(self.modules.file(&module)?);
            self.lookup_in(scope, EXPORTS, at)
        });
        own.unwrap_or_else(|| Value::Foreign(specifier.into()))
    }

    pub fn member_of_module(&mut self, module: &Path, name: &str, at: Site) -> Value {
        let scope = self.modules.file(module).map(|file| self.run_file(file));
        let declared = scope.and_then(|scope| self.lookup_in(scope, name, at));
        let submodule = || Some(module.join(name)).filter(|path| self.modules.exists(path));
        declared.or_else(|| submodule().map(Value::Module)).unwrap_or(Value::Unknown)
    }
}
