//! Follows a value into a name, a member or an element.

use super::tracer::Tracer;
use super::value::{Container, Entry, Key, Sort, Value};
use crate::lang::program::{Expr, Form, is_temporary};
use crate::model::{Name, Primitive, Type};

const SETTER: &str = "__setitem__";

impl<'a> Tracer<'a> {
    pub fn declare(&mut self, name: &Name, expr: &'a Expr) {
        let (scope, start, at) = (self.frame.scope, self.frame.way, self.site(expr.span));
        let is_kept = matches!(&expr.form, Form::Name(other) if self.scope_of(other).is_some_and(|it| self.scopes[it].tests.contains_key(other)));
        if is_kept
            || matches!(
                expr.form,
                Form::And(_)
                    | Form::Fallback(_)
                    | Form::Not(_)
                    | Form::Test(_)
                    | Form::Instance(_)
                    | Form::Comparison(_)
                    | Form::Call { .. }
            )
        {
            let (value, outcomes) = self.test_as_value(expr);
            self.rebind(scope, name, Entry::new(Key::Position, value, at));
            self.scopes[scope].tests.insert(name.clone(), (start, outcomes));
            return;
        }
        let (entry, example) = self.initial(expr);
        let Some(example) = example else {
            let taken_apart = self.subject(expr).filter(|_| is_temporary(name));
            self.rebind(scope, name, entry);
            self.frame.way = taken_apart
                .map_or(self.frame.way, |whole| self.facts.alias(self.frame.way, &whole, scope, name));
            return;
        };
        self.scopes[scope].annotations.insert(name.clone(), example);
        self.bind(scope, name, entry.value);
    }

    pub fn assign(&mut self, target: &'a Expr, expr: &'a Expr) {
        let (entry, example) = self.initial(expr);
        let (Some(example), Form::Member { of, name, .. }) = (example, &target.form) else {
            return self.assign_entry(target, entry);
        };
        let Some(class) = self.evaluate(of).as_container() else { return self.assign_entry(target, entry) };
        // Its first value is held against the type already.
        self.containers[class].annotations.remove(name);
        self.assign_entry(target, entry);
        self.containers[class].annotations.insert(name.clone(), example);
    }

    /// The value that is bound, and an example of the type that is declared with it.
    fn initial(&mut self, expr: &'a Expr) -> (Entry, Option<Value>) {
        let at = self.site(expr.span);
        if let Form::Plain(literal @ Type::Literal(..)) = &expr.form
            && self.demands_types(at)
        {
            let ty = if matches!(literal, Type::Literal(Primitive::Integer, _)) {
                Type::Primitive(Primitive::Number)
            } else {
                literal.clone().widened()
            };
            return (Entry::new(Key::Position, Value::Plain(literal.clone()), at), Some(Value::Plain(ty)));
        }
        let Form::Declared(both) = &expr.form else {
            return (Entry::new(Key::Position, self.evaluate(expr), at), None);
        };
        let (given, example, written) = (self.evaluate(&both[0]), self.evaluate(&both[1]), both[0].span);
        // The declaration is blamed for the value as a whole.
        let through = self.site((at.span.start.min(written.start)..at.span.end.max(written.end)).into());
        let entry = Entry {
            key_at: at,
            is_blamed_at_key: true,
            through,
            ..Entry::new(Key::Position, given, self.site(written))
        };
        (Entry::new(Key::Position, self.initialised(&entry, example.clone()), at), Some(example))
    }

    /// A name keeps the type that it was declared with.
    fn rebind(&mut self, scope: usize, name: &Name, entry: Entry) {
        let example = self.scopes[scope].annotations.get(name).cloned();
        let value = example.map_or_else(|| entry.value.clone(), |example| self.assigned(&entry, &example));
        self.bind(scope, name, value);
    }

    fn assign_entry(&mut self, target: &'a Expr, entry: Entry) {
        let (of, key, key_at) = match &target.form {
            Form::Name(name) => {
                return self.rebind(self.scope_of(name).unwrap_or(self.frame.base), name, entry);
            }
            Form::Member { of, name, at, .. } => {
                (self.evaluate(of), Value::Plain(Type::string_literal(name)), *at)
            }
            Form::Index { of, keys } if let [key] = &keys[..] => {
                (self.evaluate(of), self.evaluate(key), key.span)
            }
            _ => return drop(self.evaluate(target)),
        };
        let is_member = matches!(target.form, Form::Member { .. });
        let entry = Entry {
            key: key.as_string().map_or(Key::Computed, Key::Name),
            key_at: self.site(key_at),
            ..entry
        };
        let is_declaration = of
            .as_container()
            .is_some_and(|it| self.containers[it].sort == Sort::Class && self.containers[it].body.is_none());
        let mut held = entry.value.clone();
        for arm in of.arms() {
            match arm {
                // An item of an instance is none of its members, unless it is a TypedDict.
                Value::Container(class)
                    if self.containers[*class].sort == Sort::Class
                        && !is_member
                        && !self.sdk.rules.types.keys_are_members
                        && self.slot(*class, &entry.key).is_none() =>
                {
                    self.escape(&entry.value, entry.value_at)
                }
                Value::Container(container) => {
                    self.set_inherited(*container, &entry);
                    if !is_member {
                        self.conform_key(*container, &key, entry.key_at);
                    }
                    held = self.store(*container, entry.clone());
                }
                Value::Typed(typed) if !is_member && self.declares(typed, SETTER) => {
                    let setter = self.read(typed, SETTER, entry.key_at, false);
                    let key = Entry::new(Key::Position, key.clone(), entry.key_at);
                    self.call(&setter, &[key, Entry { key: Key::Position, ..entry.clone() }], entry.key_at);
                }
                Value::Typed(typed) => self.set(typed, &entry),
                // What the package no longer has, it no longer reads.
                Value::Path(path) if let Some(name) = entry.name() => {
                    drop(self.step_into(path, name, entry.key_at))
                }
                _ => self.escape(&entry.value, entry.value_at),
            }
        }
        // The member now holds this value, whatever its type allows.
        if of.arms().iter().any(|arm| matches!(arm, Value::Typed(_))) {
            let (value, _) = self.holding(|tracer| tracer.access(target, entry.key_at));
            self.show(target, self.narrowed(&value), true);
        } else if self.shown(target).is_some() || (held.as_typed().is_some() && !is_declaration) {
            self.show(target, held, true);
        }
    }

    /// Only a statement that is sure to run replaces what a container held under the same key.
    pub fn extend(&mut self, container: usize, entry: Entry) {
        let Container { sort, at, .. } = self.containers[container];
        let mut added = Container::new(sort, Vec::new(), at);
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
}
