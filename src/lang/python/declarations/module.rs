//! Takes the top-level statements of a module, and declares each.

use super::reader::{Reader, by_name};
use crate::lang::limiter;
use crate::lang::python::syntax::Stmt;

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
}
