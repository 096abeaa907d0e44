//! Follows statements. Every branch is taken, and every loop once.

use super::tracer::Tracer;
use super::value::{Entry, Key, Value};
use crate::lang::program::{EXPORTS, Node, Stmt};
use crate::model::Name;

impl<'a> Tracer<'a> {
    pub fn run(&mut self, body: &'a [Stmt]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    pub fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Declare(name, value) => self.declare(name, value),
            Stmt::Assign(target, value) => self.assign(target, value),
            Stmt::Evaluate(expr) => {
                let value = self.evaluate(expr);
                self.discard(&value, self.site(expr.span));
                self.note_assertion(expr, &value);
                self.note_final_call(expr, &value);
            }
            Stmt::Augments(_) => {}
            Stmt::Return(value) => {
                let result = Entry::new(Key::Position, self.evaluate(value), self.site(value.span));
                self.frame.results.push(result);
            }
            Stmt::Leave => self.frame.has_left = true,
            Stmt::If(test, [first, second]) => {
                _ = self.choose(test, |tracer, holds| tracer.run(if holds { first } else { second }))
            }
            Stmt::Block(exit, body) => self.block(*exit, body),
            Stmt::Exit(exit) => self.exit(*exit),
            Stmt::Branch(body) => self.branch(body),
            Stmt::Versioned(span) => _ = self.trace.versioned.insert(self.site(*span)),
            Stmt::Attempt(body, fallback) => self.attempt(body, fallback),
            Stmt::Scope(body) => {
                let outer = self.frame.scope;
                self.frame.scope = self.new_scope(Some(outer));
                self.run(body);
                self.frame.scope = outer;
            }
            Stmt::Star(module) => {
                let (value, at) = (self.evaluate(module), self.site(module.span));
                match self.lookup(EXPORTS, at) {
                    Value::Container(exports) if self.sdk.rules.modules.has_export_statements => {
                        self.extend(exports, Entry::new(Key::Entries, value, at))
                    }
                    _ => self.scopes[self.frame.scope].stars.push(value),
                }
            }
        }
    }

    /// A name that is missing from the body only sends the program to the fallback.
    fn attempt(&mut self, body: &'a [Stmt], fallback: &'a [Stmt]) {
        let (_, faults) = self.holding(|tracer| tracer.run(body));
        let (caught, others): (Vec<_>, _) = faults.into_iter().partition(|fault| fault.refusal.is_missing());
        others.into_iter().for_each(|fault| self.refuse(fault));
        if caught.is_empty() {
            // It may still run for another reason, so its values count.
            let (_, faults) = self.holding(|tracer| tracer.branch(fallback));
            // Whether another package has what the body wants is not known.
            let modules: Vec<_> = Node::imports(body).into_iter().map(|(module, _)| module).collect();
            let is_third = |module: &&Name| {
                self.sdk.subpath(module).is_none() && !self.sdk.frontend.programs().is_standard_module(module)
            };
            let may_run = !modules.is_empty() && modules.iter().all(is_third);
            for fault in faults.into_iter().filter(|fault| may_run || !fault.refusal.fails_at_run_time()) {
                self.trace.versioned.extend(fault.refusal.fails_at_run_time().then_some(fault.at));
                self.refuse(fault);
            }
        } else {
            self.run(fallback);
        }
    }
}
