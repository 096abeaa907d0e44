//! Follows statements and expressions. Every branch is taken, and every loop once.

use super::tracer::{Closure, Tracer};
use super::value::{Container, Entry, Key, Site, Sort, Typed, Value};
use crate::lang::program::{EXPORTS, Expr, Form, Item, Stmt};
use crate::model::{Name, Primitive, join};

impl<'a> Tracer<'a> {
    pub fn run(&mut self, body: &'a [Stmt]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    pub fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Declare(name, value) => {
                let value = self.evaluate(value);
                self.bind(self.frame.scope, name, value);
            }
            Stmt::Assign(target, value) => {
                let entry = Entry::new(Key::Computed, self.evaluate(value), self.site(value.span));
                self.assign(target, entry);
            }
            Stmt::Evaluate(value) => drop(self.evaluate(value)),
            Stmt::Return(value) => {
                let value = self.evaluate(value);
                self.frame.results.push(value);
            }
            Stmt::Branch(body) => {
                let start = self.frame.overwritten.len();
                self.frame.branches += 1;
                self.run(body);
                self.frame.branches -= 1;
                // The branch may not have run, so each name may still have the value from before it.
                let mut before = self.frame.overwritten.split_off(start);
                before.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
                before.dedup_by(|a, b| (a.0, &a.1) == (b.0, &b.1));
                for (scope, name, earlier) in before {
                    let later = self.scopes[scope].names.insert(name.clone(), earlier.clone());
                    self.bind(scope, &name, Value::either([earlier].into_iter().chain(later)));
                }
            }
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

    fn assign(&mut self, target: &'a Expr, entry: Entry) {
        let (of, name, key_at) = match &target.form {
            Form::Name(name) => {
                let scope = self.visible_scopes().find(|&scope| self.scopes[scope].names.contains_key(name));
                return self.bind(scope.unwrap_or(self.frame.base), name, entry.value);
            }
            Form::Member { of, name, at, .. } => (self.evaluate(of), Some(name.clone()), *at),
            Form::Index { of, keys } => {
                let of = self.evaluate(of);
                (
                    of,
                    keys.first().and_then(|key| self.evaluate(key).as_string()),
                    keys.first().map_or(target.span, |key| key.span),
                )
            }
            _ => return drop(self.evaluate(target)),
        };
        let entry = Entry { key: name.map_or(Key::Computed, Key::Name), key_at: self.site(key_at), ..entry };
        for arm in of.arms() {
            match arm {
                Value::Container(container) => self.extend(*container, entry.clone()),
                Value::Typed(typed) => self.set(typed, &entry),
                _ => self.escape(&entry.value),
            }
        }
    }

    /// Only a statement that is sure to run replaces what a container held under the same key.
    pub fn extend(&mut self, container: usize, entry: Entry) {
        let Container { sort, at, .. } = self.containers[container];
        let mut added = Container { sort, entries: Vec::new(), at };
        self.add(&mut added, entry);
        let is_sure = self.frame.branches == 0 && sort == Sort::Object;
        for entry in added.entries {
            entry
                .name()
                .filter(|_| is_sure)
                .into_iter()
                .for_each(|name| self.containers[container].remove(name));
            self.containers[container].push(entry);
        }
    }

    pub fn lookup(&mut self, name: &str, at: Site) -> Value {
        let scopes: Vec<_> = self.visible_scopes().collect();
        let found = scopes.into_iter().find_map(|scope| self.lookup_in(scope, name, at));
        found.unwrap_or_else(|| Value::Foreign(name.into()))
    }

    pub fn entries(&mut self, items: &'a [Item], at: Site) -> Vec<Entry> {
        let mut all = Container { sort: Sort::Object, entries: Vec::new(), at };
        for item in items {
            let (key, key_span, value) = match item {
                Item::Plain(value) => (Key::Position, value.span, value),
                Item::Named(name, span, value) => (Key::Name(name.clone()), *span, value),
                Item::Elements(value) => (Key::Elements, value.span, value),
                Item::Entries(value) => (Key::Entries, value.span, value),
                Item::Computed(key, value) => {
                    (self.evaluate(key).as_string().map_or(Key::Computed, Key::Name), key.span, value)
                }
            };
            let through = self.site((key_span.start..value.span.end.max(key_span.end)).into());
            let entry = Entry {
                key,
                value: self.evaluate(value),
                key_at: self.site(key_span),
                value_at: self.site(value.span),
                through,
            };
            self.add(&mut all, entry);
        }
        all.entries
    }

    pub fn evaluate(&mut self, expr: &'a Expr) -> Value {
        let at = self.site(expr.span);
        self.steps += 1;
        match &expr.form {
            Form::Name(name) => {
                let value = self.lookup(name, at);
                if let Value::Path(path) = &value
                    && self.sdk.symbol(path).is_some()
                    && !name.starts_with('%')
                {
                    self.mention(path, at);
                }
                value
            }
            Form::Module(specifier) => self.import(specifier, at),
            Form::Plain(ty) => Value::Plain(ty.clone()),
            Form::Member { of, name, at, is_guarded } => {
                let of = self.evaluate(of);
                let of = if *is_guarded { self.present(&of) } else { of };
                self.member(&of, name, self.site(*at))
            }
            Form::Index { of, keys } => {
                let (of, values) =
                    (self.evaluate(of), keys.iter().map(|key| self.evaluate(key)).collect::<Vec<_>>());
                self.index(&of, &values, keys.first().map_or(at, |key| self.site(key.span)))
            }
            Form::Element(of) => {
                let of = self.evaluate(of);
                self.element(&of, at)
            }
            Form::Call { callee, arguments } => self.call_expression(callee, arguments, at),
            Form::List(items) | Form::Object(items) => {
                let entries = self.entries(items, at);
                self.container(
                    if matches!(expr.form, Form::List(_)) { Sort::List } else { Sort::Object },
                    entries,
                    at,
                )
            }
            Form::Either(arms) => Value::either(arms.iter().map(|arm| self.evaluate(arm))),
            Form::Fallback(both) => {
                let first = self.evaluate(&both[0]);
                Value::either([self.present(&first), self.evaluate(&both[1])])
            }
            Form::Test(value) => {
                let value = self.evaluate(value);
                self.test(&value);
                Value::some(Primitive::Boolean)
            }
            Form::Comparison(both) => {
                let (left, right) = (self.evaluate(&both[0]), self.evaluate(&both[1]));
                self.compare(&left, &right, self.site(both[1].span));
                self.compare(&right, &left, self.site(both[0].span));
                Value::some(Primitive::Boolean)
            }
            Form::Await(value) => {
                let value = self.evaluate(value);
                self.awaited(&value)
            }
            Form::Example(ty) => {
                let ty = self.evaluate(ty);
                self.example(&ty, at)
            }
            Form::Declared(both) => {
                let (value, example) = (self.evaluate(&both[0]), self.evaluate(&both[1]));
                self.declared(&Entry::new(Key::Position, value, at), example)
            }
            Form::Function(function) => {
                self.closures.push(Closure { function, at, scope: self.frame.scope });
                Value::Function(self.closures.len() - 1)
            }
            Form::Class { bases, body } => self.class(bases, body, at),
            // Which keys are left is not worked out.
            Form::Without { .. } => {
                self.merged(Sort::Object, [Entry::new(Key::Entries, Value::Unknown, at)], at)
            }
            Form::After(steps, value) => {
                self.run(steps);
                self.evaluate(value)
            }
            Form::Other(operands) => {
                let values: Vec<_> = operands.iter().map(|operand| self.evaluate(operand)).collect();
                let is_list = |value: &Value| matches!(value, Value::Container(list) if self.containers[*list].sort == Sort::List);
                // The one thing to do with two lists is to join them.
                if values.len() == 2 && values.iter().all(is_list) {
                    return self.merged(
                        Sort::List,
                        values.into_iter().map(|list| Entry::new(Key::Elements, list, at)),
                        at,
                    );
                }
                values.iter().for_each(|value| self.escape(value));
                Value::Unknown
            }
        }
    }

    /// A value of the type that `ty` names.
    pub fn example(&mut self, ty: &Value, at: Site) -> Value {
        Value::either(ty.arms().iter().map(|arm| match arm {
            Value::Path(path) => match self.sdk.symbol(path) {
                Some(symbol) => {
                    self.mention_as_base(symbol, at);
                    Value::Typed(Typed::instance(symbol).into())
                }
                None => Value::Unknown,
            },
            Value::Foreign(name) => self.builtin_type(name, at),
            other => other.clone(),
        }))
    }

    /// Looks a name up in one scope, and in its star imports.
    pub fn lookup_in(&mut self, scope: usize, name: &str, at: Site) -> Option<Value> {
        if let Some(value) = self.scopes[scope].names.get(name) {
            return Some(value.clone());
        }
        // Taken out meanwhile, as star imports may go round in a circle.
        let stars = std::mem::take(&mut self.scopes[scope].stars);
        let found = stars.iter().rev().find_map(|module| {
            let is_there = |path: &Name| {
                self.sdk.symbol(&join(path, name)).is_some() || self.sdk.is_module(&join(path, name))
            };
            match module {
                Value::Path(path) if is_there(path) => Some(self.step_into(path, name, at)),
                Value::Module(module) => {
                    Some(self.member_of_module(module, name, at)).filter(|found| *found != Value::Unknown)
                }
                _ => None,
            }
        });
        self.scopes[scope].stars = stars;
        found
    }
}
