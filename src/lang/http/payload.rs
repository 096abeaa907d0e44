//! Takes what a function sends as its body or query, and follows it back to the function's parameters.
//!
//! A call is taken to encode its first value, and to leave the fields as they are.

use super::code::{Body, bare, last_name, receiver, text_of};
use crate::lang::program::{Expr, Form, Item, Stmt};
use crate::model::Name;
use crate::model::http::Sent;

/// Variables may stand for each other along exponentially many ways.
const MOST_STEPS: usize = 5000;
const DEEPEST: usize = 24;

#[derive(Clone, PartialEq)]
enum Value {
    /// A parameter or a part of one, without these keys.
    Given(Vec<Name>, Vec<Name>),
    /// One key of an object, with the model that the object is checked by.
    Field(Name, Vec<Value>, Option<Name>),
    Unknown,
}

struct Follower<'a, 'b> {
    body: &'b Body<'a>,
    /// The variables that are being followed.
    open: Vec<&'a str>,
    steps: usize,
}

fn is_type(expr: &Expr) -> bool {
    match &expr.form {
        Form::Index { of, .. } => is_type(of),
        Form::Member { of, .. } if matches!(&of.form, Form::Name(name) if ["payload", "request"].contains(&name.as_str())) => {
            false
        }
        _ => last_name(expr).starts_with(char::is_uppercase),
    }
}

impl<'a> Follower<'a, '_> {
    fn all(&mut self, values: impl IntoIterator<Item = &'a Expr>) -> Vec<Value> {
        values.into_iter().flat_map(|value| self.value(value)).collect()
    }

    fn value(&mut self, expr: &'a Expr) -> Vec<Value> {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.open.len() > DEEPEST {
            return vec![Value::Unknown];
        }
        match &bare(expr).form {
            Form::Plain(_) => Vec::new(),
            Form::Name(name) => self.variable(name),
            Form::Member { of, name, .. } => self.member(of, name),
            Form::Index { of, keys } if let Some(name) = keys.first().and_then(text_of) => {
                self.member(of, &name)
            }
            Form::Without { of, keys } => self.without(of, keys),
            Form::Object(items) => self.fields(items, None),
            Form::List(none) if none.is_empty() => Vec::new(),
            Form::Either(arms) => self.all(arms),
            Form::Choice(all) => self.all(&all[1..]),
            Form::Fallback(both) => self.all(&both[..]),
            Form::Function(function)
                if let [Stmt::Return(result)] | [Stmt::Return(result), Stmt::Leave] = &function.body[..] =>
            {
                self.value(result)
            }
            Form::Call { callee, arguments } => self.call(callee, arguments),
            _ => vec![Value::Unknown],
        }
    }

    fn variable(&mut self, name: &'a str) -> Vec<Value> {
        // A program's own options may add anything, and are no part of what the method sends.
        if name.to_lowercase().ends_with("options") && !self.body.locals.contains_key(name) {
            return Vec::new();
        }
        let body = self.body;
        let Some(own) = body.locals.get(name).filter(|_| !self.open.contains(&name)) else {
            return vec![Value::Given(vec![name.into()], Vec::new())];
        };
        self.open.push(name);
        let mut values = self.all(own.iter().copied());
        for (key, value) in body.entries.get(name).into_iter().flatten() {
            values.push(Value::Field(key.clone(), self.value(value), None));
        }
        self.open.pop();
        values
    }

    fn member(&mut self, of: &'a Expr, name: &str) -> Vec<Value> {
        // A call that validates gives its result as `value`.
        let is_call = |value: &&Expr| matches!(bare(value).form, Form::Call { .. });
        if name == "value" && self.body.locals.get(last_name(of)).is_some_and(|own| own.iter().all(is_call)) {
            return self.value(of);
        }
        let holders = self.value(of);
        let is_wanted = |value: &Value| !matches!(value, Value::Field(key, ..) if key != name);
        if !holders.is_empty() && !holders.iter().any(is_wanted) {
            return vec![Value::Unknown];
        }
        let parts = holders.into_iter().filter(is_wanted).flat_map(|holder| match holder {
            Value::Given(path, _) => vec![Value::Given([path, vec![name.into()]].concat(), Vec::new())],
            Value::Field(_, values, _) => values,
            Value::Unknown => vec![Value::Unknown],
        });
        parts.collect()
    }

    fn without(&mut self, of: &'a Expr, keys: &[Name]) -> Vec<Value> {
        let mut values = self.value(of);
        values.retain_mut(|value| match value {
            Value::Given(_, without) => {
                without.extend_from_slice(keys);
                true
            }
            Value::Field(key, ..) => !keys.contains(key),
            Value::Unknown => true,
        });
        values
    }

    fn fields(&mut self, items: &'a [Item], model: Option<&str>) -> Vec<Value> {
        let field = |item: &'a Item| match item {
            Item::Named(key, _, value) => {
                vec![Value::Field(key.clone(), self.value(value), model.map(Name::from))]
            }
            Item::Entries(all) => self.value(all),
            _ => vec![Value::Unknown],
        };
        items.iter().flat_map(field).collect()
    }

    fn call(&mut self, callee: &'a Expr, arguments: &'a [Item]) -> Vec<Value> {
        let mut given = arguments.iter().map(Item::value);
        match (last_name(callee), arguments) {
            (model, _) if is_type(callee) => self.fields(arguments, Some(model)),
            ("assign", _) => self.all(given),
            ("__rest", [of, Item::Plain(Expr { form: Form::List(keys), .. })]) => self
                .without(of.value(), &keys.iter().filter_map(|key| text_of(key.value())).collect::<Vec<_>>()),
            (_, []) => receiver(callee).map_or(vec![Value::Unknown], |of| self.value(of)),
            _ => {
                let first = given.find(|value| !matches!(value.form, Form::Plain(_)) && !is_type(value));
                let model = given.find(|value| is_type(value)).map(last_name);
                let mut values = self.all(first);
                for value in &mut values {
                    if let Value::Field(_, _, own @ None) = value {
                        *own = model.map(Name::from);
                    }
                }
                values
            }
        }
    }
}

/// The one parameter, or part of one, that these values come from.
fn source(values: &[Value]) -> Vec<Name> {
    match values {
        [Value::Given(path, _), rest @ ..] if rest.iter().all(|other| *other == values[0]) => path.clone(),
        _ => Vec::new(),
    }
}

/// What is sent are these values, and these variables with all that is put into them.
pub(super) fn sent<'a>(
    body: &Body<'a>,
    payloads: impl Iterator<Item = &'a Expr>,
    variables: &[&'a str],
) -> Vec<Sent> {
    let mut follower = Follower { body, open: Vec::new(), steps: 0 };
    let mut values = follower.all(payloads);
    values.extend(variables.iter().flat_map(|name| follower.variable(name)));
    let each = values.iter().filter_map(|value| match value {
        // A model of the whole request holds the body under a key that is not sent.
        Value::Field(_, inner, Some(_)) if inner.first().is_some_and(|first| values.contains(first)) => None,
        Value::Field(key, inner, model) => {
            Some(Sent::Field { key: key.clone(), from: source(inner), model: model.clone() })
        }
        Value::Given(from, without) => Some(Sent::Whole { from: from.clone(), without: without.clone() }),
        Value::Unknown => Some(Sent::Unknown),
    });
    each.collect()
}
