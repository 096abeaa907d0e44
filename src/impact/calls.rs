//! Follows calls into the program's own functions and classes, each time with the arguments of that call.

use super::tracer::{Closure, Frame, Tracer};
use super::value::{Entry, Key, Site, Sort, Value, named, nth};
use crate::lang::program::{Expr, Form, Item, Parameter, SUPER, Stmt, THIS};
use crate::model::{Passing, Type};

impl<'a> Tracer<'a> {
    pub fn call_expression(&mut self, callee: &'a Expr, arguments: &'a [Item], whole: Site) -> Value {
        let Form::Member { of, name, at, is_guarded } = &callee.form else {
            let (function, arguments) = (self.evaluate(callee), self.entries(arguments, whole));
            return self.call(&function, &arguments, self.site(callee.span));
        };
        let receiver = self.evaluate(of);
        let receiver = if *is_guarded { self.present(&receiver) } else { receiver };
        let (arguments, at) = (self.entries(arguments, whole), self.site(*at));
        Value::either(receiver.arms().iter().map(|arm| {
            self.standard_method(arm, name, &arguments, at).unwrap_or_else(|| {
                let method = self.member(arm, name, at);
                self.call(&method, &arguments, at)
            })
        }))
    }

    /// `at` is the name of what is called.
    pub fn call(&mut self, callee: &Value, arguments: &[Entry], at: Site) -> Value {
        let outer = self.frame.passed_at.take();
        let results = Value::either(callee.arms().iter().map(|arm| match arm {
            Value::Function(closure) => self.run_closure(*closure, Some(arguments)),
            Value::Path(path) => self.invoke(path, arguments, at),
            Value::Typed(typed) => self.call_typed(typed, arguments, at),
            Value::Container(class) if self.containers[*class].sort == Sort::Class => {
                self.construct(*class, arguments, at)
            }
            Value::Foreign(name) if let Some(result) = self.standard_function(name, arguments, at) => result,
            _ => {
                for argument in arguments {
                    self.escape(&argument.value);
                    // Whoever gets a class or function of the SDK may call it with anything.
                    if matches!(&argument.value, Value::Path(path) if self.sdk.symbol(path).is_some()) {
                        self.call(
                            &argument.value,
                            &[Entry::new(Key::Entries, Value::Unknown, argument.value_at)],
                            argument.value_at,
                        );
                    }
                }
                Value::Unknown
            }
        }));
        self.frame.passed_at = outer;
        results
    }

    pub fn call_with(&mut self, callee: &Value, values: impl IntoIterator<Item = Value>, at: Site) -> Value {
        self.call(
            callee,
            &values.into_iter().map(|value| Entry::new(Key::Position, value, at)).collect::<Vec<_>>(),
            at,
        )
    }

    /// Leaves a call out. The function is run later with unknown arguments, and these may be used in any way.
    fn postpone(&mut self, closure: usize, arguments: &[Entry]) -> Value {
        let Closure { at, .. } = self.closures[closure];
        if self.postponed.insert(at) {
            self.called.remove(&at);
            self.closures.push(self.closures[closure]);
        }
        for argument in arguments {
            self.escape(&argument.value);
            argument
                .value
                .unlifted()
                .arms()
                .iter()
                .for_each(|arm| self.may_read_any_member(arm, argument.value_at));
        }
        Value::Unknown
    }

    /// Runs each function that nothing in the program was seen to call.
    pub fn run_uncalled(&mut self) {
        let mut next = 0;
        while let Some(closure) = self.closures.get(next) {
            if !self.called.contains(&closure.at) {
                self.count_steps_anew();
                self.run_closure(next, None);
            }
            next += 1;
        }
    }

    /// Without `arguments`, they come from outside the program.
    fn run_closure(&mut self, closure: usize, arguments: Option<&[Entry]>) -> Value {
        let Closure { function, at, scope } = self.closures[closure];
        if self.running.contains(&at) {
            return Value::Unknown;
        }
        if let Some(arguments) = arguments.filter(|_| self.is_short_of_steps()) {
            return self.postpone(closure, arguments);
        }
        self.running.push(at);
        if arguments.is_none() || !self.postponed.contains(&at) {
            self.called.insert(at);
        }
        let (scope, tested) = (self.new_scope(Some(scope)), self.tested.len());
        let outer = std::mem::replace(
            &mut self.frame,
            Frame { file: at.file, scope, base: scope, ..Frame::default() },
        );
        let result = self.deeper(|tracer| {
            for (position, parameter) in function.parameters.iter().enumerate() {
                let given =
                    arguments.map(|arguments| tracer.argument(&function.parameters, position, arguments, at));
                let default = parameter.default.as_ref().map(|default| tracer.evaluate(default));
                let entry = match given {
                    Some(Some(entry)) => entry,
                    Some(None) => {
                        Entry::new(Key::Position, default.unwrap_or(Value::Plain(Type::UNDEFINED)), at)
                    }
                    None if tracer.postponed.contains(&at) => Entry::new(Key::Position, Value::Unknown, at),
                    None => Entry::new(Key::Position, Value::Outside, at),
                };
                let value = tracer.with_annotation(entry, parameter.example.as_ref());
                tracer.bind(scope, &parameter.name, value);
            }
            tracer.run(&function.body);
            let result = Value::either(std::mem::take(&mut tracer.frame.results));
            let returns = function.returns.as_ref();
            tracer.with_annotation(
                Entry::new(Key::Position, result, returns.map_or(at, |ty| tracer.site(ty.span))),
                returns,
            )
        });
        self.frame = outer;
        self.tested.truncate(tested);
        self.running.pop();
        result.filter(|result| !result.arms().is_empty()).unwrap_or(Value::Unknown)
    }

    fn with_annotation(&mut self, entry: Entry, annotation: Option<&'a Expr>) -> Value {
        let Some(annotation) = annotation else { return entry.value };
        let example = self.evaluate(annotation);
        self.declared(&entry, example)
    }

    /// `None` if the call leaves it out.
    fn argument(
        &mut self,
        parameters: &[Parameter],
        position: usize,
        arguments: &[Entry],
        at: Site,
    ) -> Option<Entry> {
        let Parameter { name, passing, .. } = &parameters[position];
        let is_by_position = |entry: &&Entry| matches!(entry.key, Key::Position | Key::Elements);
        let (sort, rest): (_, Vec<_>) = match passing {
            Passing::Rest => {
                (Sort::List, arguments.iter().filter(is_by_position).skip(position).cloned().collect())
            }
            Passing::Keywords => {
                let is_left = |entry: &&Entry| {
                    !is_by_position(entry)
                        && parameters.iter().all(|own| Some(own.name.as_str()) != entry.name())
                };
                (Sort::Object, arguments.iter().filter(is_left).cloned().collect())
            }
            _ => {
                let given = nth(arguments, position)
                    .filter(|_| passing.is_by_position())
                    .or_else(|| named(arguments, name));
                let spread = arguments.iter().find(|entry| matches!(entry.key, Key::Elements | Key::Entries));
                return given
                    .cloned()
                    .or_else(|| spread.map(|spread| Entry { value: Value::Unknown, ..spread.clone() }));
            }
        };
        Some(Entry::new(Key::Position, self.container(sort, rest, at), at))
    }

    pub fn class(&mut self, bases: &'a [Expr], body: &'a [Stmt], at: Site) -> Value {
        let bases: Vec<_> = bases.iter().map(|base| self.evaluate(base)).collect();
        let class = self.container(Sort::Class, Vec::new(), at);
        let (index, outer) = (self.containers.len() - 1, self.frame.scope);
        self.frame.scope = self.new_scope(Some(outer));
        let first_base = bases.first().cloned().unwrap_or(Value::Unknown);
        self.scopes[self.frame.scope]
            .names
            .extend([(THIS.into(), class.clone()), (SUPER.into(), first_base.clone())]);
        self.run(body);
        self.frame.scope = outer;
        self.containers[index].push(Entry::new(Key::Name(SUPER.into()), first_base, at));
        for base in bases {
            let base = self.example(&base, at);
            if let Value::Typed(base) = &base {
                self.inherit(base, &self.containers[index].entries.clone(), at);
            }
            let own = self.containers[index].entries.clone();
            self.extend(index, Entry::new(Key::Entries, base, at));
            let mut inherited = self.containers[index].entries.split_off(own.len());
            inherited.retain(|entry| entry.name().is_none_or(|name| named(&own, name).is_none()));
            self.containers[index].entries.extend(inherited);
        }
        class
    }

    fn construct(&mut self, class: usize, arguments: &[Entry], at: Site) -> Value {
        let entries = &self.containers[class].entries;
        match named(entries, self.sdk.old().constructor_name())
            .or_else(|| named(entries, SUPER))
            .map(|entry| entry.value.clone())
        {
            Some(constructor @ (Value::Function(_) | Value::Path(_))) => {
                drop(self.call(&constructor, arguments, at))
            }
            // As a dataclass does.
            _ => arguments
                .iter()
                .filter(|entry| entry.name().is_some())
                .for_each(|entry| self.extend(class, entry.clone())),
        }
        Value::Container(class)
    }
}
