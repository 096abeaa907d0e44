//! Follows statements and expressions. Every branch is taken, and every loop once.

use super::fault::Fault;
use super::tracer::Tracer;
use super::value::{Container, Entry, Key, Site, Sort, Value};
use crate::lang::program::{EXPORTS, Expr, Form, Item, Node, Stmt};
use crate::model::{Name, Operator, Type, join};

const SETTER: &str = "__setitem__";

impl<'a> Tracer<'a> {
    pub fn run(&mut self, body: &'a [Stmt]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    pub fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Declare(name, value) if let Form::Declared(both) = &value.form => {
                let (given, example) = (self.evaluate(&both[0]), self.evaluate(&both[1]));
                self.scopes[self.frame.scope].annotations.insert(name.clone(), example.clone());
                let value = self.initialised(&self.initial(given, &both[0], value), example);
                self.bind(self.frame.scope, name, value);
            }
            Stmt::Declare(name, value) => {
                let entry = Entry::new(Key::Position, self.evaluate(value), self.site(value.span));
                self.rebind(self.frame.scope, name, entry);
            }
            Stmt::Assign(target @ Expr { form: Form::Member { of, name, .. }, .. }, value)
                if let Form::Declared(both) = &value.form =>
            {
                let (given, example, at) =
                    (self.evaluate(&both[0]), self.evaluate(&both[1]), self.site(value.span));
                let (class, value) = (
                    self.evaluate(of).as_container(),
                    self.initialised(&self.initial(given, &both[0], value), example.clone()),
                );
                class.into_iter().for_each(|class| drop(self.containers[class].annotations.remove(name)));
                self.assign(target, Entry::new(Key::Computed, value, at));
                class.into_iter().for_each(|class| {
                    drop(self.containers[class].annotations.insert(name.clone(), example.clone()))
                });
            }
            Stmt::Assign(target, value) => {
                let entry = Entry::new(Key::Computed, self.evaluate(value), self.site(value.span));
                self.assign(target, entry);
            }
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
            faults
                .into_iter()
                .filter(|fault| may_run || !fault.refusal.fails_at_run_time())
                .for_each(|fault| self.refuse(fault));
        } else {
            self.run(fallback);
        }
    }

    /// The value that `written` gives a declaration, which is blamed for it.
    fn initial(&self, value: Value, written: &Expr, declaration: &Expr) -> Entry {
        let through = self.site(
            (declaration.span.start.min(written.span.start)..written.span.end.max(declaration.span.end))
                .into(),
        );
        Entry {
            key_at: self.site(declaration.span),
            is_blamed_at_key: true,
            through,
            ..Entry::new(Key::Position, value, self.site(written.span))
        }
    }

    /// A name keeps the type that it was declared with.
    fn rebind(&mut self, scope: usize, name: &Name, entry: Entry) {
        let example = self.scopes[scope].annotations.get(name).cloned();
        let value = example.map_or_else(|| entry.value.clone(), |example| self.assigned(&entry, &example));
        self.bind(scope, name, value);
    }

    fn assign(&mut self, target: &'a Expr, entry: Entry) {
        let (of, key, key_at) = match &target.form {
            Form::Name(name) => {
                let scope = self.visible_scopes().find(|&scope| self.scopes[scope].names.contains_key(name));
                return self.rebind(scope.unwrap_or(self.frame.base), name, entry);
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
            let (value, _) = self.holding(|tracer| tracer.evaluate(target));
            self.show_assigned(target, self.narrowed(&value));
        } else if self.shown(target).is_some() || (held.as_typed().is_some() && !is_declaration) {
            self.show_assigned(target, held);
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

    pub fn lookup(&mut self, name: &str, at: Site) -> Value {
        let scopes: Vec<_> = self.visible_scopes().collect();
        let found = scopes.into_iter().find_map(|scope| self.lookup_in(scope, name, at));
        found.unwrap_or_else(|| Value::Foreign(name.into()))
    }

    pub fn entries(&mut self, items: &'a [Item], at: Site) -> Vec<Entry> {
        let mut all = Container::new(Sort::Object, Vec::new(), at);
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
                is_written: true,
                is_blamed_at_key: matches!(value.form, Form::Function(_) | Form::Object(_) | Form::List(_))
                    || self.program.files[at.file]
                        .text
                        .get(key_span.start..value.span.start)
                        .is_some_and(|it| it.contains('\n')),
            };
            self.add(&mut all, entry);
        }
        all.entries
    }

    pub fn evaluate(&mut self, expr: &'a Expr) -> Value {
        let at = self.site(expr.span);
        self.steps += 1;
        match &expr.form {
            Form::Name(_) | Form::Member { .. } | Form::Index { .. }
                if let Some(shown) = self.shown(expr) =>
            {
                // Its uses still count, and so does its absence, unless the program has asked for it.
                let (_, faults) = self.holding(|tracer| tracer.access(expr, at));
                let is_excused = |fault: &Fault| shown.is_unknown() && fault.refusal.is_missing();
                faults.into_iter().filter(|fault| !is_excused(fault)).for_each(|fault| self.refuse(fault));
                shown
            }
            Form::Name(_) | Form::Member { .. } | Form::Index { .. } => self.access(expr, at),
            Form::Module { specifier, is_required } => self.import(specifier, *is_required, at),
            Form::Plain(ty) => Value::Plain(ty.clone()),
            Form::Probe(member) => self.probe(member).0,
            Form::Constructor(class) => {
                let class = self.evaluate(class);
                self.as_checked_value(class, at)
            }
            Form::Guard(position, example) => {
                let example = self.evaluate(example);
                let guard =
                    Operator::Guard { subject: Name::default(), position: Some(*position), asserts: false };
                Value::Plain(Type::operation(guard, [example.stated_type().cloned().unwrap_or(Type::Any)]))
            }
            Form::Element(of) => {
                let of = self.evaluate(of);
                self.looped(&of, at)
            }
            Form::Needed(need, value) => {
                let value = self.evaluate(value);
                self.meet(*need, &value, at);
                value
            }
            Form::Entered(value) => {
                let value = self.evaluate(value);
                self.entered(&value, at)
            }
            Form::Call { .. } | Form::Instantiated(..) | Form::New(_) => {
                self.call_expression(expr, Vec::new())
            }
            Form::Markup(both) => {
                let (component, at) = (self.evaluate(&both[0]), self.site(both[0].span));
                let attributes = Entry::new(Key::Position, self.evaluate(&both[1]), at);
                self.markup(&component, &Entry { through: self.site(expr.span), ..attributes }, at);
                Value::Unknown
            }
            Form::List(items) | Form::Object(items) => {
                let entries = self.entries(items, at);
                self.container(
                    if matches!(expr.form, Form::List(_)) { Sort::List } else { Sort::Object },
                    entries,
                    at,
                )
            }
            Form::Either(arms) => Value::either(arms.iter().map(|arm| self.evaluate(arm))),
            Form::Fallback(_) | Form::And(_) => self.short_circuit(expr),
            Form::Choice(all) => Value::either(
                self.choose(&all[0], |tracer, holds| tracer.evaluate(&all[if holds { 1 } else { 2 }])),
            ),
            Form::Test(_) | Form::Not(_) | Form::Instance(_) | Form::Comparison(_) => self.test_aside(expr),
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
            Form::Cast(both) => {
                let (value, example) = (self.evaluate(&both[0]), self.evaluate(&both[1]));
                self.cast(&Entry::new(Key::Position, value, at), example)
            }
            Form::Applied(generic, arguments) => {
                let (generic, arguments) = (
                    self.evaluate(generic),
                    arguments.iter().map(|it| self.evaluate(it)).collect::<Vec<_>>(),
                );
                self.applied(&generic, &arguments, at)
            }
            Form::Function(function) => self.function(function, at),
            Form::Namespace(name) => match self.scopes[self.frame.scope].names.get(name) {
                Some(earlier @ Value::Container(_)) => earlier.clone(),
                _ => self.container(Sort::Object, Vec::new(), at),
            },
            Form::Class { bases, interfaces, body } => self.class(bases, interfaces, body, at),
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
                values.iter().for_each(|value| self.escape(value, at));
                Value::Unknown
            }
        }
    }

    /// A name, a member or an element, whatever tests have shown of it.
    fn access(&mut self, expr: &'a Expr, whole: Site) -> Value {
        match &expr.form {
            Form::Name(name) => {
                let value = self.lookup(name, whole);
                if let Value::Path(path) = &value
                    && !name.starts_with('%')
                {
                    self.mention(path, whole);
                }
                value
            }
            Form::Member { of, name, at, is_guarded } => {
                let is_taken_apart = matches!(&of.form, Form::Name(whole) if whole.starts_with('%'));
                let of = self.evaluate(of);
                let of = if *is_guarded { self.present(&of) } else { of };
                let member = self.member(&of, name, self.site(*at));
                // A test of one part of a union tells of the others.
                let is_union = || of.stated_type().is_some_and(|ty| self.sdk.open(ty).0.len() > 1);
                match is_taken_apart {
                    true if is_union() => self.narrowed(&member),
                    true => self.as_checked_value(member, self.site(*at)),
                    false => member,
                }
            }
            Form::Index { of, keys } => {
                let (of, values) =
                    (self.evaluate(of), keys.iter().map(|key| self.evaluate(key)).collect::<Vec<_>>());
                self.index(&of, &values, keys.first().map_or(whole, |key| self.site(key.span)))
            }
            _ => self.evaluate(expr),
        }
    }

    /// Looks a name up in one scope, and in its star imports.
    pub fn lookup_in(&mut self, scope: usize, name: &str, at: Site) -> Option<Value> {
        if let Some(value) = self.scopes[scope].names.get(name) {
            return Some(value.clone());
        }
        // Taken out meanwhile, as star imports may go round in a circle.
        let stars = std::mem::take(&mut self.scopes[scope].stars);
        let found = stars.iter().rev().find_map(|module| {
            let is_there = |path: &Name| self.sdk.is_starred(&join(path, name));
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
