//! Takes an expression, and gives its value.

use super::fault::Fault;
use super::tracer::Tracer;
use super::value::{Container, Entry, Key, Site, Sort, Typed, Value};
use crate::lang::program::{Expr, Form, Item, is_temporary};
use crate::model::{Name, Operator, Type, join};
use crate::types::standard;

impl<'a> Tracer<'a> {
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
                    let computed = self.evaluate(key);
                    let name =
                        self.literal_of(&computed).and_then(|it| self.sdk.surface.resolved(&it).as_string());
                    (name.map_or(Key::Computed, Key::Name), key.span, value)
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
            Form::Sure(value) => {
                let value = self.evaluate(value);
                self.present(&value)
            }
            Form::Chain(links) => self.chain(links),
            Form::Choice(all) => Value::either(
                self.choose(&all[0], |tracer, holds| tracer.evaluate(&all[if holds { 1 } else { 2 }])),
            ),
            Form::Fallback(_)
            | Form::And(_)
            | Form::Test(_)
            | Form::Not(_)
            | Form::Instance(_)
            | Form::Comparison(_) => self.test_as_value(expr).0,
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
            Form::Without { of, keys } => self.without(of, keys, at),
            Form::After(steps, value) => {
                self.run(steps);
                self.evaluate(value)
            }
            Form::Other(operands) => {
                let values: Vec<_> = operands.iter().map(|operand| self.evaluate(operand)).collect();
                let is_list = |value: &Value| self.is_of_sort(value, Sort::List);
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

    /// What a member is taken from. After `?.`, it is there for the rest of the chain.
    pub fn holder(&mut self, of: &'a Expr, is_guarded: bool) -> Value {
        let value = self.evaluate(of);
        let present = if is_guarded { self.present(&value) } else { return value };
        if let Some(typed) = value
            .arms()
            .iter()
            .filter_map(Value::as_typed)
            .find(|it| !it.is_narrowed)
            .filter(|_| present != value)
        {
            self.frame.cut_short = Some(typed.causes.clone());
            self.show(of, present.clone(), false);
        }
        present
    }

    fn chain(&mut self, links: &'a Expr) -> Value {
        let (way, outer) = (self.frame.way, self.frame.cut_short.take());
        let value = self.evaluate(links);
        self.frame.way = way;
        let is_shown = self.shown(links).is_some();
        let causes = std::mem::replace(&mut self.frame.cut_short, outer)
            .filter(|_| !is_shown && !self.sdk.is_generated);
        let absent = causes
            .map(|causes| Value::Typed(Typed { causes, ..Typed::new(Type::UNDEFINED, Vec::new()) }.into()));
        Value::either([value].into_iter().chain(absent))
    }

    /// What is left of an object once these keys are taken from it. That is worked out only for a type of the package.
    fn without(&mut self, of: &'a Expr, keys: &[Name], at: Site) -> Value {
        match self.evaluate(of) {
            Value::Typed(whole) if self.sdk.shape(&whole.ty).is_some() && !self.sdk.is_generated => {
                let keys = Type::union(
                    keys.iter().map(|key| Type::string_literal(key)).chain([Type::string_literal("")]),
                );
                Value::Typed(
                    Typed {
                        ty: Type::generic(standard::OMIT, [whole.ty.clone(), keys]),
                        ..Typed::clone(&whole)
                    }
                    .into(),
                )
            }
            _ => self.merged(Sort::Object, [Entry::new(Key::Entries, Value::Unknown, at)], at),
        }
    }

    /// A name, a member or an element, whatever tests have shown of it.
    pub fn access(&mut self, expr: &'a Expr, whole: Site) -> Value {
        match &expr.form {
            Form::Name(name) => {
                let value = self.lookup(name, whole);
                if let Value::Path(path) = &value
                    && !is_temporary(name)
                {
                    self.mention(path, whole);
                }
                value
            }
            Form::Member { of, name, at, is_guarded } => {
                let is_taken_apart = matches!(&of.form, Form::Name(whole) if is_temporary(whole));
                let of = self.holder(of, *is_guarded);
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
                Value::Foreign(module) if module == "typing" && name.starts_with(char::is_uppercase) => {
                    Some(Value::Foreign(join(module, name)))
                }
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
