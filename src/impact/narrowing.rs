//! Takes a test in a program, and gives what is known where it holds and where it fails.
//!
//! Tests of presence, of a literal, of a tag and of a class are worked out. After any other, any one arm of a union may be all
//! that is left, on both sides. That accepts more than a type checker does, and hardly ever less.

use super::facts::{Outcomes, Remark, Subject};
use super::sorting::{Question, Sides};
use super::tracer::Tracer;
use super::value::{Typed, Value};
use crate::lang::program::{Expr, Form, Item};
use crate::model::{Name, Operator, Primitive, Type, join};

/// The name that an expression starts with, and the members and keys that follow.
fn path_of(expr: &Expr) -> Option<(&Name, Name)> {
    let below = |of, step: &str| path_of(of).map(|(name, path)| (name, join(&path, step)));
    match &expr.form {
        Form::Name(name) => Some((name, Name::default())),
        Form::Member { of, name, .. } => below(of, name),
        Form::Index { of, keys } => match &keys.first()?.form {
            Form::Plain(literal @ Type::Literal(_, text)) => {
                below(of, &literal.as_string().unwrap_or_else(|| text.clone()))
            }
            _ => {
                path_of(keys.first()?).and_then(|(name, path)| below(of, &format!("[{}]", join(name, &path))))
            }
        },
        Form::After(_, value)
        | Form::Probe(value)
        | Form::Chain(value)
        | Form::Sure(value)
        | Form::Needed(_, value) => path_of(value),
        _ => None,
    }
}

/// The dotted name of what a call calls, in lower case. It is empty for anything else.
pub(super) fn called_name(call: &Expr) -> Name {
    let Form::Call { callee, .. } = &call.form else { return Name::default() };
    path_of(callee).map(|(name, path)| join(name, &path).to_lowercase()).unwrap_or_default()
}

/// The type that a result says an argument is of, with the position of that.
fn guard_of(result: &Value) -> Option<(usize, &Type)> {
    let (Operator::Guard { position, .. }, given) = result.stated_type()?.as_operation()? else {
        return None;
    };
    Some(((*position)?, given.first().unwrap_or(&Type::Any)))
}

impl<'a> Tracer<'a> {
    pub fn subject(&self, expr: &Expr) -> Option<Subject> {
        let (name, path) = path_of(expr)?;
        Some(Subject { scope: self.scope_of(name), name: name.clone(), path })
    }

    /// What a test or an assignment has shown of this expression.
    pub fn shown(&self, expr: &Expr) -> Option<Value> {
        self.frame.way?;
        let subject = self.subject(expr)?;
        // A member may have changed by the time that a closure runs.
        let since = self.frame.written_on.filter(|_| !subject.path.is_empty());
        self.facts.get_since(since, self.frame.way, &subject).cloned()
    }

    pub fn show(&mut self, expr: &Expr, value: Value, is_assigned: bool) {
        if let Some(subject) = self.subject(expr) {
            self.frame.way = self.facts.add(self.frame.way, subject, Some(value), is_assigned);
        }
    }

    /// Adds what the expression is on each side.
    fn note(&mut self, known: Outcomes, expr: &Expr, [holds, fails]: Sides<Value>) -> Outcomes {
        let Some(subject) = self.subject(expr) else { return known };
        Outcomes {
            holds: self.facts.add(known.holds, subject.clone(), Some(holds), false),
            fails: self.facts.add(known.fails, subject, Some(fails), false),
        }
    }

    /// The same for a value that was sorted. If nothing of it is left where the test fails, the program has covered all cases.
    fn note_sorted(&mut self, known: Outcomes, expr: &Expr, value: &Value, sides: Sides<Value>) -> Outcomes {
        let is_exact = |arm: &Value| {
            arm.as_typed().is_some_and(|it| {
                !it.is_narrowed && !self.sdk.open(&it.ty).0.iter().any(|arm| self.sdk.is_vague(arm))
            })
        };
        let remark = match value.arms().iter().all(is_exact) {
            true => sides[1].arms().is_empty().then_some(Remark::Impossible),
            false => Some(Remark::Doubtful),
        };
        let is_stated = value.has_stated_type();
        let known = if is_stated || sides[0] != *value { self.note(known, expr, sides) } else { known };
        Outcomes {
            fails: remark.map_or(known.fails, |remark| self.facts.remark(known.fails, remark)),
            ..known
        }
    }

    fn undecided(&self) -> Outcomes {
        Outcomes { holds: self.frame.way, fails: self.frame.way }
    }

    /// Evaluates a condition.
    pub fn test(&mut self, expr: &'a Expr) -> (Value, Outcomes) {
        let (start, truth) = (self.frame.way, Value::some(Primitive::Boolean));
        match &expr.form {
            Form::Not(inner) => (truth, self.test(inner).1.swapped()),
            Form::Plain(literal @ Type::Literal(Primitive::Boolean | Primitive::Integer, text)) => {
                let known = Outcomes { holds: start, fails: self.facts.remark(start, Remark::Impossible) };
                (
                    Value::Plain(literal.clone()),
                    if matches!(text.as_str(), "false" | "0") { known.swapped() } else { known },
                )
            }
            Form::And(both) => {
                let first = self.test(&both[0]).1;
                self.frame.way = first.holds;
                let (value, second) = self.test(&both[1]);
                (value, Outcomes { fails: self.facts.join(start, &[first.fails, second.fails], 0), ..second })
            }
            Form::Fallback(both) => {
                let (preferred, first) = self.test(&both[0]);
                self.frame.way = first.fails;
                let (other, second) = self.test(&both[1]);
                let (holds, [preferred, _]) = (
                    self.facts.join(start, &[first.holds, second.holds], 0),
                    self.ask(&preferred, &Question::Truth),
                );
                (Value::either([preferred, other]), Outcomes { holds, ..second })
            }
            Form::After(steps, value) => {
                self.run(steps);
                self.test(value)
            }
            Form::Name(name)
                if let Some((before, kept)) =
                    self.scope_of(name).and_then(|it| self.scopes[it].tests.get(name)).copied() =>
            {
                let (value, known) = self.test_value(expr, &Question::Truth);
                (value, self.facts.replay(known, before, kept))
            }
            Form::Test(inner) => (truth, self.test_value(inner, &Question::Presence).1),
            Form::Instance(both) => {
                let (value, example) = (self.evaluate(&both[0]), self.evaluate(&both[1]));
                let known = self.note_holders(self.undecided(), &both[0], None);
                (truth, self.note_sorted(known, &both[0], &value, self.ask_for_type(&value, example)))
            }
            // Python lets a class give anything for `==`.
            Form::Comparison(both) if !self.sdk.rules.types.is_structural && !self.sdk.is_generated => {
                (Value::Unknown, self.test_equality(both))
            }
            Form::Comparison(both) => (truth, self.test_equality(both)),
            _ => self.test_value(expr, &Question::Truth),
        }
    }

    fn test_equality(&mut self, both: &'a [Expr; 2]) -> Outcomes {
        let values = both.each_ref().map(|side| self.evaluate(side));
        [(0, 1), (1, 0)].into_iter().fold(self.undecided(), |known, (own, other)| {
            self.compare(&values[own], &values[other], self.site(both[other].span));
            match self.literal_of(&values[other]).map(Question::Equality) {
                Some(question) => {
                    let known = self.note_holders(known, &both[own], Some(&question));
                    self.note_sorted(known, &both[own], &values[own], self.ask(&values[own], &question))
                }
                None if self.literal_of(&values[own]).is_some() => known,
                None => {
                    let known = self.note_inspected(known, &both[own], &values[own]);
                    let known = self.note_holders(known, &both[own], None);
                    Outcomes { fails: self.facts.remark(known.fails, Remark::Doubtful), ..known }
                }
            }
        })
    }

    fn test_value(&mut self, expr: &'a Expr, question: &Question) -> (Value, Outcomes) {
        let call = match &expr.form {
            Form::Probe(member) => return self.probe(member),
            Form::Instantiated(call, _) | Form::Chain(call) => call,
            _ => expr,
        };
        let value = self.evaluate(expr);
        let known = self.note_holders(self.undecided(), expr, Some(question));
        let known = match &call.form {
            // Which elements a list is then known to have is not worked out.
            Form::Call { callee, .. }
                if let Form::Member { of, name, .. } = &callee.form
                    && name == "every"
                    && let Some(list) = self.again(of) =>
            {
                self.note(known, of, [Value::Unknown, list])
            }
            Form::Call { callee, arguments } => self.note_guard(known, callee, arguments, &value),
            _ if value.has_stated_type() => self.note(known, expr, self.ask(&value, question)),
            _ => known,
        };
        (value, known)
    }

    /// Asks whether a value has a member, as programs do that are ready for several versions.
    pub fn probe(&mut self, member: &'a Expr) -> (Value, Outcomes) {
        let Form::Member { of, name, at, .. } = &member.form else { return self.test(member) };
        let (value, faults) = self.holding(|tracer| tracer.evaluate(member));
        let (own, others): (Vec<_>, Vec<_>) = faults.into_iter().partition(|fault| fault.at.span == *at);
        others.into_iter().for_each(|fault| self.refuse(fault));
        let (is_missing, holder) =
            (own.iter().any(|fault| fault.refusal.is_missing()), self.again(of).unwrap_or(Value::Unknown));
        let value = if value.is_lost() { Value::Unknown } else { value };
        let [having, lacking] = self.ask_for_member(&holder, name);
        // Only a value of some further type has it.
        let having = if is_missing && having.arms().is_empty() { Value::Unknown } else { having };
        let known = self.note(self.undecided(), of, [having, lacking]);
        let mut known = self.note(known, member, [(); 2].map(|()| self.narrowed(&value)));
        // What a module or a class has is the same each time.
        let is_there =
            matches!(&value, Value::Path(_)) || matches!(value.stated_type(), Some(Type::Function(_)));
        match holder {
            Value::Path(_) if is_missing => {
                known.holds = self.facts.remark(known.holds, Remark::OtherVersion)
            }
            Value::Path(_) if is_there => known.fails = self.facts.remark(known.fails, Remark::OtherVersion),
            _ => {}
        }
        (value, known)
    }

    fn again(&mut self, expr: &'a Expr) -> Option<Value> {
        path_of(expr).is_some().then(|| self.holding(|tracer| tracer.evaluate(expr)).0)
    }

    /// What is left of a value on each side of a call that gave this result, if that is a guard for it.
    pub fn guarded(&mut self, value: &Value, position: usize, result: &Value) -> Option<Sides<Value>> {
        let (_, ty) = guard_of(result).filter(|(own, _)| *own == position)?;
        let example = self.output(Typed::new(ty.clone(), Vec::new()));
        Some(self.ask_for_type(value, example))
    }

    /// A call may test its arguments. One that declares so says for what.
    fn note_guard(
        &mut self,
        known: Outcomes,
        callee: &Expr,
        arguments: &'a [Item],
        result: &Value,
    ) -> Outcomes {
        let is_reflection = path_of(callee)
            .is_some_and(|(name, _)| matches!(name.as_str(), "asyncio" | "callable" | "inspect"));
        // A guard in a Python package is read as giving a plain boolean.
        let is_no_guard =
            self.sdk.rules.types.is_structural && result.as_typed().is_some() && guard_of(result).is_none();
        arguments.iter().map(Item::value).enumerate().filter(|_| !is_no_guard).fold(
            known,
            |known, (at, argument)| {
                let Some(value) = self.again(argument) else { return known };
                let known = self.note_holders(known, argument, None);
                match self.guarded(&value, at, result) {
                    Some(sides) => self.note_sorted(known, argument, &value, sides),
                    None if is_reflection => self.note(known, argument, [Value::Unknown, Value::Unknown]),
                    None if value.has_stated_type() => {
                        self.note(known, argument, [(); 2].map(|()| self.narrowed(&value)))
                    }
                    None => known,
                }
            },
        )
    }

    /// A test of a member may tell apart the arms of what holds it. Where it holds, `a?.b` has an `a`.
    fn note_holders(
        &mut self,
        mut known: Outcomes,
        mut expr: &'a Expr,
        mut question: Option<&Question>,
    ) -> Outcomes {
        let is_reversed = matches!(question, Some(Question::Equality(ty)) if ty.is_absence());
        loop {
            let (holder, member, is_guarded) = match &expr.form {
                Form::Member { of, name, is_guarded, .. } => (of, Some(name.clone()), *is_guarded),
                Form::Index { of, keys } => (
                    of,
                    if let [Expr { form: Form::Plain(key), .. }] = &keys[..] {
                        key.as_string()
                    } else {
                        None
                    },
                    matches!(of.form, Form::Sure(_)),
                ),
                Form::Call { callee: of, .. } | Form::Instantiated(of, _) | Form::Await(of) => {
                    (of, None, false)
                }
                Form::Chain(inner) | Form::Sure(inner) => {
                    expr = inner;
                    continue;
                }
                _ => return known,
            };
            let inner = if let Form::Sure(inner) = &holder.form { inner } else { holder };
            if let Some(value) = self
                .again(inner)
                .filter(|it| it.arms().iter().any(|arm| arm.as_typed().is_some() || arm.is_absent()))
            {
                let is_union = self
                    .present(&value)
                    .arms()
                    .iter()
                    .filter_map(Value::stated_type)
                    .flat_map(|ty| self.sdk.open(ty).0)
                    .count()
                    > 1;
                known = match member.zip(question) {
                    Some((name, question))
                        if is_union || (matches!(question, Question::Equality(_)) && !is_guarded) =>
                    {
                        self.note_sorted(known, holder, &value, self.ask_member(&value, &name, question))
                    }
                    _ if is_union => self.note_inspected(known, holder, &value),
                    _ if is_guarded && is_reversed => {
                        self.note(known, holder, [value.clone(), self.present(&value)])
                    }
                    _ if is_guarded => self.note(known, holder, [self.present(&value), value.clone()]),
                    _ => known,
                };
            }
            (expr, question) = (holder, None);
        }
    }

    /// For a test that is not worked out. Where it holds, the value is there.
    fn note_inspected(&mut self, known: Outcomes, expr: &Expr, value: &Value) -> Outcomes {
        let types = value.arms().iter().filter_map(Value::stated_type).flat_map(|ty| self.sdk.open(ty).0);
        let (absent, present): (Vec<_>, Vec<_>) = types.partition(Type::is_absence);
        match (present.len(), absent.len()) {
            (0, 0) => known,
            (1, 1..) => self.note(known, expr, [self.narrowed(value), value.clone()]),
            _ => self.note(known, expr, [(); 2].map(|()| self.narrowed(value))),
        }
    }

    /// A call that only returns if its arguments are in order is a test of them.
    pub fn note_assertion(&mut self, call: &'a Expr, result: &Value) {
        let Form::Call { callee, arguments } = &call.form else { return };
        let path = called_name(call);
        let stated = guard_of(result).map(|(_, ty)| ty);
        if stated.is_none() && !path.contains("assert") && path != "invariant" {
            return;
        }
        let is_of_truth = stated
            .map_or(["assert", "ok", "true", "invariant"].iter().any(|end| path.ends_with(end)), |ty| {
                *ty == Type::Any
            });
        if let Some(first) = arguments.first().filter(|_| is_of_truth) {
            self.frame.way = self.holding(|tracer| tracer.test(first.value()).1).0.holds;
        }
        self.frame.way = self
            .note_guard(
                self.undecided(),
                callee,
                arguments,
                if stated.is_some() { result } else { &Value::Unknown },
            )
            .holds;
    }
}
