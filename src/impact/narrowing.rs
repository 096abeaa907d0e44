//! Takes the tests in a program, and notes what they show of a name or of a member below it.
//!
//! What a test shows holds from there to the end of its scope, whichever way the test goes. That accepts more than a type
//! checker does, and hardly ever less.

use super::tracer::Tracer;
use super::value::{Sort, Typed, Value};
use crate::lang::program::{Expr, Form, Item};
use crate::model::{Name, Operator, Primitive, Type, join};

/// The name that an expression starts with, and the members and keys that follow.
fn path_of(expr: &Expr) -> Option<(&Name, Name)> {
    let below = |of, step: &str| path_of(of).map(|(name, path)| (name, join(&path, step)));
    match &expr.form {
        Form::Name(name) => Some((name, Name::default())),
        Form::Member { of, name, .. } => below(of, name),
        Form::Index { of, keys } => match &keys.first()?.form {
            Form::Plain(Type::Literal(_, key)) | Form::Name(key) => below(of, key),
            _ => None,
        },
        Form::After(_, value) | Form::Probe(value) => path_of(value),
        _ => None,
    }
}

impl<'a> Tracer<'a> {
    /// What a test has shown of this expression.
    pub fn shown(&self, expr: &Expr) -> Option<Value> {
        if self.visible_scopes().all(|scope| self.scopes[scope].narrowed.is_empty()) {
            return None;
        }
        let (name, path) = path_of(expr)?;
        for scope in self.visible_scopes().map(|scope| &self.scopes[scope]) {
            let shown = scope.narrowed.get(name).and_then(|below| below.get(&path));
            if shown.is_some() || scope.names.contains_key(name) {
                return shown.cloned();
            }
        }
        None
    }

    pub fn show(&mut self, expr: &Expr, value: Value) {
        if let Some((name, path)) = path_of(expr) {
            self.scopes[self.frame.scope].narrowed.entry(name.clone()).or_default().insert(path, value);
        }
    }

    /// Drops what tests have shown of a name that gets another value, and gives that.
    pub fn forget(&mut self, name: &str) -> Option<Value> {
        let (mut next, mut shown) = (Some(self.frame.scope), None);
        while let Some(scope) = next.map(|scope| &mut self.scopes[scope]) {
            let own = scope.narrowed.remove(name).and_then(|mut below| below.remove(""));
            shown = shown.or(own);
            next = scope.outer.filter(|_| !scope.names.contains_key(name));
        }
        shown
    }

    /// Evaluates what a test looks at. That may tell apart the arms of the value, of what holds it, and of its arguments.
    pub fn test(&mut self, expr: &'a Expr) -> Value {
        let value = self.evaluate(expr);
        self.narrow_around(expr, &value);
        value
    }

    /// The same where it only asks whether the value is there, which leaves its other arms as they are.
    pub fn test_presence(&mut self, expr: &'a Expr) -> Value {
        let value = self.test(expr);
        if value.as_typed().is_some() && !matches!(expr.form, Form::Probe(_)) && self.shown(expr).is_some() {
            self.show(expr, self.truthy(&value));
        }
        value
    }

    pub fn truthy(&self, value: &Value) -> Value {
        let Value::Typed(typed) = self.present(value) else { return self.narrowed(value) };
        let is_falsy = |arm: &Type| {
            matches!(arm, Type::Literal(_, text) if matches!(text.as_str(), "false" | "0" | "\"\""))
                || *arm == Type::Primitive(Primitive::Void)
        };
        match self.sdk.open(&typed.ty).0 {
            arms if arms.iter().any(is_falsy) || arms.contains(&Type::Primitive(Primitive::Unknown)) => {
                self.narrowed(value)
            }
            _ => Value::Typed(typed),
        }
    }

    /// A call that only returns if its arguments are in order is a test of them.
    pub fn note_assertion(&mut self, call: &'a Expr, result: &Value) {
        let Form::Call { callee, .. } = &call.form else { return };
        let path = path_of(callee).map(|(name, path)| join(name, &path).to_lowercase()).unwrap_or_default();
        let is_guard =
            matches!(result.stated_type().and_then(Type::as_operation), Some((Operator::Guard { .. }, _)));
        if is_guard || path.contains("assert") || path == "invariant" {
            self.narrow_around(call, result);
        }
    }

    fn narrow_around(&mut self, expr: &'a Expr, value: &Value) {
        self.narrow(expr, value);
        if let Some((Operator::Guard { position: Some(position), .. }, [ty])) =
            value.stated_type().and_then(Type::as_operation)
            && let Form::Call { arguments, .. } = &expr.form
            && let Some(subject) =
                arguments.get(*position).map(Item::value).filter(|it| path_of(it).is_some())
        {
            let (before, example) =
                (self.holding(|it| it.evaluate(subject)).0, self.output(Typed::new(ty.clone(), Vec::new())));
            if !example.is_unknown() {
                self.show_instance(subject, &before, example);
            }
        }
        let inner = if let Form::Probe(inner) = &expr.form { inner } else { expr };
        let mut related: Vec<&Expr> = match &inner.form {
            Form::Call { arguments, .. } => arguments.iter().map(Item::value).collect(),
            _ => Vec::new(),
        };
        let holder = |expr: &&'a Expr| match &expr.form {
            Form::Member { of, .. } | Form::Index { of, .. } | Form::Call { callee: of, .. } => Some(&**of),
            _ => None,
        };
        related.extend(std::iter::successors(holder(&inner), holder));
        for other in related.into_iter().filter(|other| path_of(other).is_some()) {
            let (value, _) = self.holding(|tracer| tracer.evaluate(other));
            self.narrow(other, &value);
        }
    }

    /// A test of its type may as well rule that type out, so the value may still be what it was.
    pub fn show_instance(&mut self, expr: &Expr, value: &Value, example: Value) {
        let is_stated =
            |arm: &Value| arm.stated_type().is_some_and(|ty| *ty != Type::Primitive(Primitive::Unknown));
        let known: Vec<_> = value.arms().iter().filter(|arm| is_stated(arm)).cloned().collect();
        let is_own_class =
            |arm: &Value| arm.as_container().is_some_and(|it| self.containers[it].sort == Sort::Class);
        let shown = match example.arms() {
            arms if arms.iter().all(is_own_class) => example,
            arms if arms.iter().all(is_stated)
                && (!known.is_empty() || arms.iter().any(|it| matches!(it, Value::Typed(_)))) =>
            {
                self.narrowed(&Value::either(known.into_iter().chain([example])))
            }
            _ => Value::Unknown,
        };
        self.show(expr, shown);
    }

    fn narrow(&mut self, expr: &Expr, value: &Value) {
        let is_function =
            |arm: &Value| matches!(arm, Value::Typed(typed) if matches!(typed.ty, Type::Function(_)));
        let is_typed = |arm: &Value| matches!(arm, Value::Typed(_) | Value::Plain(_)) && !is_function(arm);
        if value.arms().iter().any(is_typed) || matches!(expr.form, Form::Probe(_)) {
            self.show(expr, self.narrowed(value));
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
