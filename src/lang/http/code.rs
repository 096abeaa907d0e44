//! Looks through what only wraps a value in a `program`, and notes what the body of a function does.

use rustc_hash::FxHashMap;

use crate::lang::program::{Expr, Form, Item, Node, Stmt, is_temporary};
use crate::model::Name;

/// Without `await`, `yield`, casts, and the `(0, f)` that compilers write.
pub(super) fn bare(expr: &Expr) -> &Expr {
    match &expr.form {
        Form::Await(inner)
        | Form::Entered(inner)
        | Form::Needed(_, inner)
        | Form::New(inner)
        | Form::Sure(inner)
        | Form::Chain(inner)
        | Form::Instantiated(inner, _) => bare(inner),
        Form::Declared(both) | Form::Cast(both) => bare(&both[0]),
        Form::And(both) => bare(&both[1]),
        Form::After(steps, value) => match (steps.last(), &value.form) {
            // As `satisfies` is written.
            (Some(Stmt::Evaluate(Expr { form: Form::Declared(_), .. })), Form::Name(_))
                if let [Stmt::Declare(_, checked), _] = &steps[..] =>
            {
                bare(checked)
            }
            (Some(Stmt::Evaluate(Expr { form: Form::Other(last), .. })), Form::Other(none))
                if let ([last], []) = (&last[..], &none[..]) =>
            {
                bare(last)
            }
            _ => bare(value),
        },
        _ => expr,
    }
}

/// `post` of `this.client.post`, and "" of what has no name.
pub(super) fn last_name(expr: &Expr) -> &str {
    match &bare(expr).form {
        Form::Name(name) | Form::Member { name, .. } => name,
        _ => "",
    }
}

pub(super) fn receiver(callee: &Expr) -> Option<&Expr> {
    if let Form::Member { of, .. } = &bare(callee).form { Some(of) } else { None }
}

pub(crate) fn text_of(expr: &Expr) -> Option<Name> {
    if let Form::Plain(literal) = &bare(expr).form { literal.as_string() } else { None }
}

/// The names and members that these statements give a value, each with that.
pub(crate) fn assignments(body: &[Stmt]) -> Vec<(&str, &Expr)> {
    let (mut found, mut temporaries) = (Vec::new(), FxHashMap::default());
    for statement in body {
        let (name, value) = match statement {
            Stmt::Declare(name, value) => (name.as_str(), value),
            Stmt::Assign(target, value) => (last_name(target), value),
            Stmt::Evaluate(Expr { form: Form::After(steps, _), .. }) => {
                found.extend(assignments(steps));
                continue;
            }
            _ => continue,
        };
        match &value.form {
            _ if is_temporary(name) => drop(temporaries.insert(name, value)),
            Form::Name(other) => {
                found.push((name, temporaries.get(other.as_str()).copied().unwrap_or(value)))
            }
            _ => found.push((name, value)),
        }
    }
    found
}

/// What the body of one function does, whatever the order of its statements.
#[derive(Default)]
pub(super) struct Body<'a> {
    /// Each value of each of its variables. A parameter has only those that it is given later.
    pub locals: FxHashMap<&'a str, Vec<&'a Expr>>,
    /// The keys that are put into a variable after it is made, each with its value.
    pub entries: FxHashMap<&'a str, Vec<(Name, &'a Expr)>>,
    /// Each value of a variable or of a member, under that name.
    pub assigned: Vec<(&'a str, &'a Expr)>,
    /// The outer ones first.
    pub calls: Vec<(&'a Expr, &'a [Item])>,
}

impl<'a> Body<'a> {
    pub fn note(&mut self, node: Node<'a>) {
        match node {
            Node::Stmt(
                Stmt::Declare(name, value) | Stmt::Assign(Expr { form: Form::Name(name), .. }, value),
            ) => {
                if is_argument(value) {
                    return;
                }
                self.locals.entry(name).or_default().push(value);
                self.assigned.push((name, value));
            }
            Node::Stmt(Stmt::Assign(target, value)) => match &target.form {
                Form::Index { of, keys } => self.put(of, keys.first(), value),
                _ => self.assigned.push((last_name(target), value)),
            },
            Node::Expr(Expr { form: Form::Call { callee, arguments }, .. }) => {
                self.calls.push((callee, arguments));
                if last_name(callee).starts_with("append") || last_name(callee) == "set" {
                    self.note_appended(callee, arguments);
                }
            }
            _ => {}
        }
    }

    /// `form.append("key", value)`, `appendForm(form, "key", value)` or `pairs.append(("key", value))`.
    fn note_appended(&mut self, callee: &'a Expr, arguments: &'a [Item]) {
        let arguments = match arguments {
            [Item::Plain(Expr { form: Form::List(pair), .. })] => pair,
            all => all,
        };
        let operands: Vec<_> =
            receiver(callee).into_iter().chain(arguments.iter().map(Item::value)).collect();
        if let Some([holder, key, value]) = operands.windows(3).find(|three| text_of(three[1]).is_some()) {
            self.put(holder, Some(key), value);
        }
    }

    fn put(&mut self, holder: &'a Expr, key: Option<&Expr>, value: &'a Expr) {
        if let (Form::Name(name), Some(key)) = (&holder.form, key.and_then(text_of)) {
            self.entries.entry(name).or_default().push((key, value));
        }
    }
}

/// Whether it is what a call gives for a parameter of JavaScript, which the function's body starts by naming.
fn is_argument(value: &Expr) -> bool {
    match &value.form {
        Form::Name(name) => is_temporary(name) && name.ends_with("()"),
        Form::Fallback(both) | Form::Declared(both) => is_argument(&both[0]),
        _ => false,
    }
}
