//! Follows calls into the program's own functions, each time with the arguments of that call.

use std::collections::BTreeSet;

use super::facts::Remark;
use super::fault::{Fault, Refusal};
use super::tracer::{Closure, Frame, Tracer};
use super::value::{Entry, Key, RESULT, Site, Sort, Typed, Value, named, nth};
use crate::lang::program::{Expr, Form, Function, Parameter};
use crate::model::{Passing, Symbol, Type, join};

impl<'a> Tracer<'a> {
    /// `marks` are the type arguments and the `new` that stand around the call.
    pub fn call_expression(&mut self, call: &'a Expr, mut marks: Vec<Entry>) -> Value {
        let whole = self.site(call.span);
        let (callee, arguments) = match &call.form {
            Form::Call { callee, arguments } => (callee, arguments),
            Form::New(inner) => {
                return self.call_expression(inner, vec![Entry::new(Key::New, Value::either([]), whole)]);
            }
            Form::Instantiated(inner, types) => {
                marks.extend(types.iter().map(|ty| Entry::new(Key::Type, self.evaluate(ty), whole)));
                return self.call_expression(inner, marks);
            }
            _ => return self.evaluate(call),
        };
        let all_arguments = |tracer: &mut Self| [tracer.entries(arguments, whole), marks].concat();
        let (Form::Member { of, name, at, is_guarded }, None) = (&callee.form, self.shown(callee)) else {
            let (function, arguments) = (self.evaluate(callee), all_arguments(self));
            return self.call(&function, &arguments, self.site(callee.span));
        };
        let receiver = self.holder(of, *is_guarded);
        let (arguments, at) = (all_arguments(self), self.site(*at));
        Value::either(receiver.arms().iter().map(|arm| {
            self.standard_method(arm, name, &arguments, at).unwrap_or_else(|| {
                let is_constructor = name == self.sdk.surface.constructor_name();
                let method = match arm {
                    Value::Container(_) if is_constructor => arm.clone(),
                    _ => self.member(arm, name, at),
                };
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
            Value::Typed(typed) if typed.is_unseen => {
                let (result, faults) = self.holding(|tracer| tracer.call_typed(typed, arguments, at));
                faults.into_iter().filter(|it| it.refusal.fails_at_run_time()).for_each(|it| self.refuse(it));
                result
            }
            Value::Typed(typed) => self.call_typed(typed, arguments, at),
            _ if arm.is_lost() => {
                arguments.iter().for_each(|argument| self.lose_context(argument));
                Value::lost()
            }
            Value::Container(class) if self.containers[*class].sort == Sort::Class => {
                self.construct(*class, arguments, at)
            }
            Value::Foreign(name) if let Some(result) = self.standard_function(name, arguments, at) => result,
            _ if arm.is_absent() => Value::either([]),
            _ => {
                arguments.iter().for_each(|argument| self.escape(&argument.value, argument.value_at));
                let Value::Foreign(name) = arm else { return Value::Unknown };
                self.lack_if_given_own(name, arguments.iter().map(|argument| &argument.value));
                Value::Foreign(join(name, RESULT))
            }
        }));
        self.frame.passed_at = outer;
        results
    }

    /// A third package that gets a value or a type of the upgraded one may refuse it, or give it back.
    pub fn lack_if_given_own<'v>(&self, name: &str, given: impl IntoIterator<Item = &'v Value>) {
        let is_own = |arm: &Value| {
            self.type_of(arm).is_some_and(|ty| {
                self.sdk.is_of_upgrade(&Typed::new(
                    ty,
                    arm.as_typed().map(|it| it.names.clone()).unwrap_or_default(),
                ))
            })
        };
        if !self.sdk.is_generated && given.into_iter().flat_map(Value::arms).any(is_own) {
            self.sdk.lack(name);
        }
    }

    pub fn call_with(&mut self, callee: &Value, values: impl IntoIterator<Item = Value>, at: Site) -> Value {
        self.call(
            callee,
            &values.into_iter().map(|value| Entry::new(Key::Position, value, at)).collect::<Vec<_>>(),
            at,
        )
    }

    /// Leaves a call out. The function is run later with unknown arguments, and these may be used in any way.
    fn postpone(&mut self, closure: usize, arguments: &[Entry]) {
        let Closure { at, .. } = self.closures[closure];
        self.postponed.insert(at);
        for argument in arguments {
            self.escape(&argument.value, argument.value_at);
            argument
                .value
                .unlifted()
                .arms()
                .iter()
                .for_each(|arm| self.may_read_any_member(arm, argument.value_at));
        }
    }

    pub fn function(&mut self, function: &'a Function, at: Site) -> Value {
        self.closures.push(Closure { function, at, scope: self.frame.scope, way: self.frame.way });
        let own = Value::Function(self.closures.len() - 1);
        function.decorators.iter().rev().fold(own, |inner, decorator| {
            let (at, decorator) = (self.site(decorator.span), self.evaluate(decorator));
            let is_of_package =
                decorator.arms().iter().all(|arm| matches!(arm, Value::Typed(_) | Value::Path(_)));
            let made = is_of_package.then(|| self.call_with(&decorator, [inner.clone()], at));
            // Most decorators give a function that does much the same.
            let is_object = |made: &Value| {
                made.stated_type().and_then(|ty| self.sdk.declared(ty)).is_some_and(Symbol::is_class)
            };
            made.filter(is_object).unwrap_or(inner)
        })
    }

    /// Runs each function of these files once as a type checker reads it: with arguments of their declared types, and with
    /// all that the files declare at hand.
    pub fn run_every_function(&mut self, files: &BTreeSet<usize>) {
        let (mut next, mut done, mut classes) = (self.first_closure, BTreeSet::new(), BTreeSet::new());
        while next < self.closures.len() || !self.heirs.is_empty() {
            self.count_steps_anew();
            if let Some(&Closure { at, function, .. }) = self.closures.get(next) {
                if files.contains(&at.file) && !function.is_inline && done.insert(at) {
                    self.is_repeating = self.called.contains(&at) && !self.postponed.contains(&at);
                    self.run_closure(next, None);
                }
                next += 1;
            } else if let Some(class) =
                self.heirs.pop().filter(|&class| classes.insert(self.containers[class].at))
            {
                self.is_repeating = false;
                self.hold_against_bases(class);
            }
        }
    }

    /// Without `arguments`, they come from outside the program.
    pub fn run_closure(&mut self, closure: usize, arguments: Option<&[Entry]>) -> Value {
        let Closure { function, at, scope, way } = self.closures[closure];
        let is_recursive = self.running.contains(&at);
        let is_postponed = !is_recursive
            && arguments.is_some()
            && self.is_short_of_steps()
            && !function.is_inline
            && !(function.is_type && self.has_steps_for_types());
        if is_postponed {
            self.postpone(closure, arguments.unwrap_or_default());
        }
        // Where the body is left out, the declared types still tell what the call takes and gives.
        let skips_body = is_recursive || is_postponed;
        if skips_body && (function.is_type || self.is_within_signature) {
            return Value::Unknown;
        }
        let was_within_signature = std::mem::replace(&mut self.is_within_signature, skips_body);
        self.running.push(at);
        self.called.insert(at);
        let scope = self.new_scope(Some(scope));
        // An attempt around a call does not excuse the function's other callers.
        let held = (!function.is_type).then(|| std::mem::take(&mut self.held));
        let written_on =
            if function.is_inline { self.frame.written_on } else { way.filter(|_| self.demands_types(at)) };
        let outer = std::mem::replace(
            &mut self.frame,
            Frame { file: at.file, scope, base: scope, way, written_on, ..Frame::default() },
        );
        let result = self.deeper(|tracer| {
            tracer.run(&function.type_parameters);
            tracer.bind_parameters(function, arguments, at);
            tracer.run(if skips_body { &[] } else { &function.body });
            let results = std::mem::take(&mut tracer.frame.results);
            let all = Value::either(results.iter().map(|result| result.value.clone()));
            let Some(example) = function.returns.as_ref().map(|returns| tracer.evaluate(returns)) else {
                return all;
            };
            if let Some(returns) =
                function.returns.as_ref().filter(|_| !skips_body && !function.body.is_empty())
            {
                tracer.expect_no_end(&example, tracer.site(returns.span));
            }
            let is_guard = matches!(function.returns, Some(Expr { form: Form::Guard(..), .. }));
            for result in results.into_iter().filter(|_| !is_guard) {
                let value = tracer.awaited(&result.value);
                let wanted = tracer.awaited(&example);
                tracer.conform(&Entry { value, ..result }, &wanted);
            }
            let is_vague = example.arms().iter().any(Value::is_unknown) && !example.is_lost();
            let is_built = |arm: &&Value| is_vague || matches!(arm, Value::Function(_));
            Value::either(all.arms().iter().filter(is_built).cloned().chain([example]))
        });
        self.frame = outer;
        held.into_iter().for_each(|held| self.held = held);
        self.running.pop();
        self.is_within_signature = was_within_signature;
        result.filter(|result| !result.arms().is_empty()).unwrap_or(Value::Unknown)
    }

    /// A function that declares a result must not run to its end, as it does if it has not covered all cases.
    fn expect_no_end(&mut self, result: &Value, at: Site) {
        let may_be_nothing = |arm: &Value| {
            arm.is_unknown()
                || arm.is_absent()
                || *arm == Value::Plain(Type::Any)
                || self.present(arm) != *arm
        };
        let is_reached = !self.frame.has_left
            && [Remark::Impossible, Remark::Doubtful]
                .iter()
                .all(|it| !self.facts.has_remark(self.frame.way, *it));
        if is_reached && !result.arms().iter().any(may_be_nothing) {
            self.refuse(Fault::new(at, Refusal::End, &[], None, Vec::new()));
        }
    }

    /// Examples of the arguments and of the result that a function declares.
    pub fn declared_signature(&mut self, closure: usize) -> (Vec<Entry>, Option<Value>) {
        let Closure { function, at, scope, way } = self.closures[closure];
        let scope = self.new_scope(Some(scope));
        let outer = std::mem::replace(
            &mut self.frame,
            Frame { file: at.file, scope, base: scope, way, ..Frame::default() },
        );
        self.run(&function.type_parameters);
        let argument = |parameter: &'a Parameter| match &parameter.example {
            Some(example) if parameter.passing != Passing::Rest => {
                Entry::new(Key::Position, self.evaluate(example), at)
            }
            _ => Entry::new(Key::Elements, Value::Unknown, at),
        };
        let signature = (
            function.parameters.iter().map(argument).collect(),
            function.returns.as_ref().map(|it| self.evaluate(it)),
        );
        self.frame = outer;
        signature
    }

    fn bind_parameters(&mut self, function: &'a Function, arguments: Option<&[Entry]>, at: Site) {
        for (position, parameter) in function.parameters.iter().enumerate() {
            let given =
                arguments.map(|arguments| self.argument(&function.parameters, position, arguments, at));
            let default = parameter.default.as_ref();
            let default = default.map(|it| Entry::new(Key::Position, self.evaluate(it), self.site(it.span)));
            let example = parameter.example.as_ref().map(|example| self.evaluate(example));
            if let Some((default, example)) =
                default.as_ref().zip(example.as_ref()).filter(|_| !function.is_type)
            {
                self.conform(default, example);
            }
            let entry = match (given, default) {
                // A default stands in for an argument that is absent.
                (Some(Some(entry)), Some(default))
                    if self.sdk.rules.types.optional_is_undefined && !function.is_type =>
                {
                    Entry { value: Value::either([self.present(&entry.value), default.value]), ..entry }
                }
                (Some(Some(entry)), _) | (Some(None), Some(entry)) => entry,
                (Some(None), None) => Entry::new(Key::Position, Value::either([]), at),
                (None, _) if self.postponed.contains(&at) => Entry::new(Key::Position, Value::Unknown, at),
                (None, _) => Entry::new(Key::Position, Value::Outside, at),
            };
            let value = match example {
                Some(example) if function.is_type => {
                    if entry.value == Value::Outside || entry.value.arms().is_empty() {
                        example
                    } else {
                        entry.value
                    }
                }
                Some(example) => {
                    self.scopes[self.frame.scope].annotations.insert(parameter.name.clone(), example.clone());
                    self.declared(&entry, example)
                }
                None if entry.is_written && !self.sdk.is_generated => entry.value.unseen(),
                None => entry.value,
            };
            self.bind(self.frame.scope, &parameter.name, value);
        }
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
                        && !matches!(entry.key, Key::Type | Key::New)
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
}
