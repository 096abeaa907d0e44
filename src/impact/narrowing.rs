//! Takes a test in a program, and gives what is known where it holds and where it fails.
//!
//! Tests of presence and of a class are worked out. After any other, such as of a tag, any one arm of a union may be all that
//! is left, on both sides. That accepts more than a type checker does, and hardly ever less.

use super::facts::{Subject, Way};
use super::tracer::Tracer;
use super::value::{Sort, Typed, Value};
use crate::lang::program::{Expr, Form, Item};
use crate::model::{Name, Operator, Primitive, Type, join};
use crate::types::Fit;

/// The ways that lead on from a test.
#[derive(Clone, Copy)]
pub(super) struct Outcomes {
    pub holds: Way,
    pub fails: Way,
}

/// The name that an expression starts with, and the members and keys that follow.
pub(super) fn path_of(expr: &Expr) -> Option<(&Name, Name)> {
    let below = |of, step: &str| path_of(of).map(|(name, path)| (name, join(&path, step)));
    match &expr.form {
        Form::Name(name) => Some((name, Name::default())),
        Form::Member { of, name, .. } => below(of, name),
        Form::Index { of, keys } => match &keys.first()?.form {
            Form::Plain(Type::Literal(_, key)) | Form::Name(key) => below(of, key),
            _ => None,
        },
        Form::After(_, value) | Form::Probe(value) => path_of(value),
        Form::Fallback(both) if matches!(&both[1].form, Form::Either(none) if none.is_empty()) => {
            path_of(&both[0])
        }
        _ => None,
    }
}

fn is_stated(arm: &Value) -> bool {
    arm.stated_type().is_some_and(|ty| *ty != Type::Primitive(Primitive::Unknown))
}

impl<'a> Tracer<'a> {
    fn subject(&self, expr: &Expr) -> Option<Subject> {
        let (name, path) = path_of(expr)?;
        Some(Subject {
            scope: self.visible_scopes().find(|&it| self.scopes[it].names.contains_key(name)),
            name: name.clone(),
            path,
        })
    }

    /// What a test or an assignment has shown of this expression.
    pub fn shown(&self, expr: &Expr) -> Option<Value> {
        self.frame.way?;
        self.facts.get(self.frame.way, &self.subject(expr)?).cloned()
    }

    pub fn show_assigned(&mut self, expr: &Expr, value: Value) {
        if let Some(subject) = self.subject(expr) {
            self.frame.way = self.facts.add(self.frame.way, subject, Some(value), true);
        }
    }

    /// Adds what the expression is where a test holds, and where it fails.
    fn note(&mut self, known: Outcomes, expr: &Expr, [holds, fails]: [Value; 2]) -> Outcomes {
        let Some(subject) = self.subject(expr) else { return known };
        Outcomes {
            holds: self.facts.add(known.holds, subject.clone(), Some(holds), false),
            fails: self.facts.add(known.fails, subject, Some(fails), false),
        }
    }

    fn undecided(&self) -> Outcomes {
        Outcomes { holds: self.frame.way, fails: self.frame.way }
    }

    /// Evaluates a condition.
    pub fn test(&mut self, expr: &'a Expr) -> (Value, Outcomes) {
        let (start, truth) = (self.frame.way, Value::some(Primitive::Boolean));
        match &expr.form {
            Form::Not(inner) => {
                let Outcomes { holds, fails } = self.test(inner).1;
                (truth, Outcomes { holds: fails, fails: holds })
            }
            Form::And(both) => {
                let first = self.test(&both[0]).1;
                self.frame.way = first.holds;
                let (value, second) = self.test(&both[1]);
                (value, Outcomes { fails: self.facts.join(start, [first.fails, second.fails], 0), ..second })
            }
            Form::Fallback(both) if path_of(expr).is_none() => {
                let (preferred, first) = self.test(&both[0]);
                self.frame.way = first.fails;
                let (other, second) = self.test(&both[1]);
                let holds = self.facts.join(start, [first.holds, second.holds], 0);
                (Value::either([self.truthy(&preferred), other]), Outcomes { holds, ..second })
            }
            Form::After(steps, value) => {
                self.run(steps);
                self.test(value)
            }
            Form::Test(inner) => (truth, self.test_presence(inner).1),
            Form::Instance(both) => {
                let (value, example) = (self.evaluate(&both[0]), self.evaluate(&both[1]));
                let known = self.note_holders(self.undecided(), &both[0]);
                (truth, self.note(known, &both[0], self.split(&value, example)))
            }
            Form::Comparison(both) => {
                let (left, right) = (self.evaluate(&both[0]), self.evaluate(&both[1]));
                self.compare(&left, &right, self.site(both[1].span));
                self.compare(&right, &left, self.site(both[0].span));
                // Python lets a class give anything for `==`.
                let is_plain = self.sdk.rules.types.is_structural || self.sdk.is_generated;
                let (truth, sides) =
                    (if is_plain { truth } else { Value::Unknown }, both.iter().zip([left, right]));
                (
                    truth,
                    sides.fold(self.undecided(), |known, (side, value)| {
                        let known = self.note_inspected(known, side, &value, true);
                        self.note_holders(known, side)
                    }),
                )
            }
            _ => self.test_presence(expr),
        }
    }

    fn test_presence(&mut self, expr: &'a Expr) -> (Value, Outcomes) {
        let value = match &expr.form {
            Form::Probe(member) => return self.probe(member),
            Form::Fallback(both) if path_of(expr).is_some() => {
                let value = self.evaluate(&both[0]);
                self.truthy(&value)
            }
            _ => self.evaluate(expr),
        };
        let known = self.note_holders(self.undecided(), expr);
        let known = match &expr.form {
            Form::Call { arguments, .. } => self.note_guard(known, arguments, &value),
            Form::Instantiated(call, _) if let Form::Call { arguments, .. } = &call.form => {
                self.note_guard(known, arguments, &value)
            }
            _ if value.arms().iter().any(|arm| arm.stated_type().is_some()) => {
                self.note(known, expr, [self.truthy(&value), value.clone()])
            }
            _ => known,
        };
        (value, known)
    }

    /// Asks whether a value has a member, as programs do that are ready for several versions.
    pub fn probe(&mut self, member: &'a Expr) -> (Value, Outcomes) {
        let Form::Member { of, at, .. } = &member.form else { return self.test_presence(member) };
        let (value, faults) = self.holding(|tracer| tracer.evaluate(member));
        let (own, others): (Vec<_>, Vec<_>) = faults.into_iter().partition(|fault| fault.at.span == *at);
        others.into_iter().for_each(|fault| self.refuse(fault));
        let (is_missing, holder) =
            (own.iter().any(|fault| fault.refusal.is_missing()), self.again(of).unwrap_or(Value::Unknown));
        let value = if is_missing { Value::Unknown } else { value };
        let known = match is_missing {
            // Only a value of some further type has it.
            true => self.note(self.undecided(), of, [Value::Unknown, holder.clone()]),
            false => self.note_inspected(self.undecided(), of, &holder, true),
        };
        let mut known = self.note(known, member, [(); 2].map(|()| self.narrowed(&value)));
        // What a module or a class has is the same each time.
        match holder {
            Value::Path(_) if is_missing => known.holds = self.facts.rule_out(known.holds),
            Value::Path(_)
                if matches!(&value, Value::Path(_))
                    || matches!(value.stated_type(), Some(Type::Function(_))) =>
            {
                known.fails = self.facts.rule_out(known.fails)
            }
            _ => {}
        }
        (value, known)
    }

    fn again(&mut self, expr: &'a Expr) -> Option<Value> {
        path_of(expr).is_some().then(|| self.holding(|tracer| tracer.evaluate(expr)).0)
    }

    /// A call may test its arguments. One that declares so says for what.
    fn note_guard(&mut self, known: Outcomes, arguments: &'a [Item], result: &Value) -> Outcomes {
        let guard = result.stated_type().and_then(Type::as_operation);
        arguments.iter().map(Item::value).enumerate().fold(known, |known, (at, argument)| {
            match (self.again(argument), guard) {
                (Some(value), Some((Operator::Guard { position, .. }, [ty])))
                    if *position == Some(at) && *ty != Type::Any =>
                {
                    let example = self.output(Typed::new(ty.clone(), Vec::new()));
                    self.note(known, argument, self.split(&value, example))
                }
                (Some(value), _) if result.stated_type() != Some(&Type::Primitive(Primitive::Boolean)) => {
                    self.note(known, argument, [(); 2].map(|()| self.narrowed(&value)))
                }
                _ => known,
            }
        })
    }

    /// A test of a member may tell apart the arms of what holds it. Where it holds, `a?.b` has an `a`.
    fn note_holders(&mut self, known: Outcomes, expr: &'a Expr) -> Outcomes {
        let holder = |(expr, _): &(&'a Expr, bool)| match &expr.form {
            Form::Member { of, is_guarded, .. } => Some((&**of, *is_guarded)),
            Form::Index { of, .. } | Form::Call { callee: of, .. } | Form::Instantiated(of, _) => {
                Some((&**of, false))
            }
            Form::Await(of) => Some((&**of, false)),
            Form::Fallback(both) if path_of(expr).is_some() => Some((&both[0], true)),
            _ => None,
        };
        let holders = std::iter::successors(Some((expr, false)), holder).skip(1);
        holders.fold(known, |known, (holder, is_guarded)| match self.again(holder) {
            Some(value) => self.note_inspected(known, holder, &value, is_guarded),
            None => known,
        })
    }

    /// For a test that is not worked out. `shows_presence` if the value is there wherever it holds.
    fn note_inspected(
        &mut self,
        known: Outcomes,
        expr: &Expr,
        value: &Value,
        shows_presence: bool,
    ) -> Outcomes {
        let types = value.arms().iter().filter_map(Value::stated_type).flat_map(|ty| self.sdk.open(ty).0);
        let (absent, present): (Vec<_>, Vec<_>) = types.partition(Type::is_absence);
        let is_wide = |ty: &Type| {
            matches!(ty, Type::Primitive(Primitive::Unknown | Primitive::String | Primitive::Object))
                || self.sdk.declared(ty).is_some_and(|it| !it.has_members())
        };
        match () {
            () if present.len() > 1 || present.iter().any(is_wide) && absent.is_empty() => {
                self.note(known, expr, [(); 2].map(|()| self.narrowed(value)))
            }
            () if shows_presence && !absent.is_empty() => {
                self.note(known, expr, [self.narrowed(value), value.clone()])
            }
            () => known,
        }
    }

    /// What is of the example's type among the arms of a value, and what is not.
    fn split(&self, value: &Value, example: Value) -> [Value; 2] {
        let is_own_class =
            |arm: &Value| arm.as_container().is_some_and(|it| self.containers[it].sort == Sort::Class);
        if example.arms().iter().all(is_own_class) {
            return [
                example.clone(),
                Value::either(value.arms().iter().filter(|arm| !example.arms().contains(arm)).cloned()),
            ];
        }
        let Some(wanted) = self.type_of(&example) else { return [Value::Unknown, self.narrowed(value)] };
        let [mut inside, mut outside] = [Vec::new(), Vec::new()];
        let is_typed = example.arms().iter().any(|arm| arm.as_typed().is_some());
        for arm in value.arms() {
            let Some(ty) = arm.stated_type().filter(|_| is_stated(arm)) else {
                inside.push(if is_typed {
                    example.clone()
                } else if arm.as_container().is_some() {
                    arm.clone()
                } else {
                    Value::Unknown
                });
                outside.push(arm.clone());
                continue;
            };
            let typed = arm.as_typed().cloned().unwrap_or_else(|| Typed::new(Type::Any, Vec::new()));
            let (within, others): (Vec<_>, Vec<_>) =
                self.sdk.open(ty).0.into_iter().partition(|it| self.sdk.fits(it, &wanted) == Fit::Yes);
            let is_unsure = others.iter().any(|it| self.sdk.fits(it, &wanted) == Fit::Unknown);
            let is_base = |it: &Type| wanted.arms().iter().any(|class| self.sdk.fits(class, it) != Fit::No);
            inside.extend((is_unsure || others.iter().any(is_base)).then(|| example.clone()));
            for (arms, side) in [(within, &mut inside), (others, &mut outside)]
                .into_iter()
                .filter(|(arms, _)| !arms.is_empty())
            {
                side.push(Value::Typed(
                    Typed {
                        ty: Type::either(arms),
                        is_narrowed: typed.is_narrowed || is_unsure,
                        ..typed.clone()
                    }
                    .into(),
                ));
            }
        }
        // Only what extends both could be of two types that have nothing to do with each other.
        let inside = if inside.is_empty() {
            self.narrowed(&Value::either([value.clone(), example]))
        } else {
            Value::either(inside)
        };
        [
            if value.arms().iter().filter_map(Value::as_typed).any(|it| it.is_narrowed) {
                self.narrowed(&inside)
            } else {
                inside
            },
            Value::either(outside),
        ]
    }

    /// A test whose outcome is kept or passed on, and so may be asked anywhere further down.
    pub fn test_aside(&mut self, expr: &'a Expr) -> Value {
        let (start, (value, Outcomes { holds, fails })) = (self.frame.way, self.test(expr));
        self.frame.way = start;
        for (subject, arms) in self.facts.gained(start, [holds, fails]) {
            let either = self.narrowed(&Value::either(arms));
            self.frame.way = self.facts.add(self.frame.way, subject, Some(either), false);
        }
        value
    }

    /// A call that only returns if its arguments are in order is a test of them.
    pub fn note_assertion(&mut self, call: &'a Expr, result: &Value) {
        let Form::Call { callee, arguments } = &call.form else { return };
        let path = path_of(callee).map(|(name, path)| join(name, &path).to_lowercase()).unwrap_or_default();
        let is_guard =
            matches!(result.stated_type().and_then(Type::as_operation), Some((Operator::Guard { .. }, _)));
        if is_guard || path.contains("assert") || path == "invariant" {
            let known =
                arguments.iter().fold(self.undecided(), |known, it| self.note_holders(known, it.value()));
            self.frame.way =
                self.note_guard(known, arguments, if is_guard { result } else { &Value::Unknown }).holds;
        }
    }

    /// The value where a test of it holds.
    fn truthy(&self, value: &Value) -> Value {
        let Value::Typed(typed) = self.present(value) else { return self.narrowed(value) };
        let is_falsy = |arm: &Type| match arm {
            Type::Literal(_, text) => matches!(text.as_str(), "false" | "0" | "\"\""),
            _ => matches!(arm, Type::Primitive(Primitive::Void | Primitive::Unknown)),
        };
        if self.sdk.open(&typed.ty).0.iter().any(is_falsy) {
            self.narrowed(value)
        } else {
            Value::Typed(typed)
        }
    }

    /// The value where it is there, and where any one of its arms may be all that it is.
    pub fn narrowed(&self, value: &Value) -> Value {
        let present = self.present(value);
        let is_typed = |arm: &&Value| matches!(arm, Value::Typed(_) | Value::Plain(_));
        let (typed, others): (Vec<_>, Vec<_>) = present.arms().iter().partition(is_typed);
        let types = typed.iter().filter_map(|arm| arm.stated_type()).cloned();
        let first =
            typed.iter().find_map(|arm| if let Value::Typed(typed) = arm { Some(&**typed) } else { None });
        let merged = match Type::union(types) {
            Type::Primitive(Primitive::Unknown) => Value::Unknown,
            _ if typed.is_empty() || (typed.len() == 1 && first.is_none()) => return present.clone(),
            ty => {
                let first = first.cloned().unwrap_or_else(|| Typed::new(Type::Any, Vec::new()));
                Value::Typed(Typed { ty, is_narrowed: true, ..first }.into())
            }
        };
        Value::either(others.into_iter().cloned().chain([merged]))
    }

    /// The value where it is not absent. An Output is never absent itself.
    pub fn present(&self, value: &Value) -> Value {
        Value::either(value.arms().iter().filter(|arm| !arm.is_absent()).map(|arm| match arm {
            Value::Typed(typed)
                if let arms = self.sdk.open(&typed.ty).0
                    && arms.iter().any(Type::is_absence) =>
            {
                let ty = Type::either(arms.into_iter().filter(|arm| !arm.is_absence()));
                Value::Typed(Typed { ty, ..Typed::clone(typed) }.into())
            }
            other => other.clone(),
        }))
    }
}
