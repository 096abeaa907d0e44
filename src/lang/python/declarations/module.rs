//! Takes the top-level statements of a module, and declares each.

use super::reader::{Reader, by_name};
use crate::lang::limiter;
use crate::lang::python::syntax::Stmt;
use crate::link::file_api::FileApi;
use crate::model::{ELSEWHERE, Symbol, copy_name};

impl Reader {
    /// `None` if the time for the file ran out.
    pub fn module(&mut self, statements: &[&Stmt]) -> Option<()> {
        for class in statements.iter().filter_map(|statement| statement.as_class()) {
            self.class(class, &class.name);
        }
        for overloads in by_name(statements.iter().copied()) {
            self.function(&overloads, "");
        }
        // These come last, as `f = decorated(f)` must not replace the function.
        for statement in statements {
            limiter::may_go_on().then_some(())?;
            if let Stmt::Simple { line, simple } = statement {
                self.variable(simple, *line);
            }
        }
        Some(())
    }

    /// Declares, under tagged names, the classes and functions that the module has elsewhere.
    pub fn alternatives(&mut self, statements: &[&Stmt]) {
        let mut other = Self { file: self.file.clone(), api: FileApi::default() };
        std::mem::swap(&mut other.api.scope, &mut self.api.scope);
        for class in statements.iter().filter_map(|statement| statement.as_class()) {
            other.class(class, &class.name);
        }
        by_name(statements.iter().copied()).iter().for_each(|overloads| other.function(overloads, ""));
        self.api.scope = other.api.scope;
        for symbol in other.api.symbols.into_iter().filter(|symbol| !symbol.name.contains('.')) {
            self.api.declare(Symbol { name: copy_name(&symbol.name, ELSEWHERE), ..*symbol });
        }
    }
}
