//! Takes the statements of generated functions, and gives the facts in them: tokens, wire names, required checks,
//! defaults, secrets, aliases and deprecation warnings.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::lang::python::syntax::{Call, Expr, Simple, Stmt};
use crate::model::{Name, Remark};
use crate::pulumi::behaviour::{Behaviour, from_environment};

const MISSING: &str = "Missing required property";
const EXPECTED: &str = "Expected argument";

/// Text that is in every statement read below, apart from a default under `if name is None:`.
/// The skeleton drops the other statements of a body, so a new fact needs its marker here.
const MARKERS: [&str; 12] = [
    MISSING,
    EXPECTED,
    "warn(",
    "__args__[",
    "__config__",
    "runtime.",
    "super(",
    ".secret(",
    "Alias(",
    "additional_secret_outputs",
    "replace_on_changes",
    ".__init__(",
];

pub(super) fn may_matter(statement: &str) -> bool {
    static SEARCH: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| AhoCorasick::new(MARKERS).ok());
    // Most statements only hand a value on, and are told by their start and a look for a second call.
    let plumbing = ["pulumi.set(", "return pulumi.get(", "__props__.__dict__["]
        .iter()
        .find_map(|start| statement.strip_prefix(start));
    plumbing.is_none_or(|rest| memchr::memchr2(b'(', b'[', rest.as_bytes()).is_some())
        && SEARCH.as_ref().is_none_or(|search| search.is_match(statement))
}

#[derive(Default)]
pub(super) struct Body {
    pub behaviour: Behaviour,
    /// From each parameter to its wire name.
    pub wire_names: Vec<(Name, Name)>,
    pub required: Vec<Name>,
    /// The warning for each deprecated parameter.
    pub deprecated: Vec<(Name, Remark)>,
    /// A warning that is given whatever the arguments.
    pub warning: Option<Remark>,
    /// From each parameter to the name of the builtin type that it is checked against.
    pub checked_types: Vec<(Name, Name)>,
    /// The wire name of the config variable that is read, and its fallbacks.
    pub config: Option<(Name, Vec<String>)>,
}

impl Body {
    pub fn of<'a>(blocks: impl IntoIterator<Item = &'a Vec<Stmt<'a>>>) -> Self {
        let mut body = Self::default();
        blocks.into_iter().for_each(|statements| body.read(statements, None));
        body
    }

    fn read(&mut self, statements: &[Stmt], guard: Option<&Expr>) {
        for statement in statements {
            match statement {
                Stmt::Block { test, body } => self.read(body, Some(test.as_deref().unwrap_or(&Expr::None))),
                Stmt::Simple { simple, .. } => match &**simple {
                    Simple::Assign { target, value: Some(value), .. } => {
                        self.assignment(target, value, guard);
                        self.expression(value, guard);
                    }
                    Simple::Evaluate(value) => self.expression(value, guard),
                    _ => {}
                },
                Stmt::Docstring(_) | Stmt::Function(_) | Stmt::Class(_) => {}
            }
        }
    }

    fn assignment(&mut self, target: &Expr, value: &Expr, guard: Option<&Expr>) {
        match (target, value, guard) {
            (Expr::Subscript(table, keys), Expr::Path(parameter), _)
                if table.as_path() == Some("__args__") =>
            {
                let wire_name = keys.first().and_then(Expr::as_str);
                self.wire_names.extend(wire_name.map(|wire_name| (parameter.clone(), wire_name.into())));
            }
            (Expr::Path(name), _, Some(Expr::IsNone(tested))) if name == tested => {
                self.behaviour.add_default(name, &fallbacks(value));
            }
            _ => {}
        }
    }

    pub fn expression(&mut self, value: &Expr, guard: Option<&Expr>) {
        value.for_each_call(&mut |call| {
            if call.callee.as_path().is_some_and(|callee| callee.starts_with("__config__.")) {
                self.config = call.first_string().map(|wire_name| (wire_name.into(), fallbacks(value)));
            }
            self.call(call, guard);
        });
    }

    fn call(&mut self, call: &Call, guard: Option<&Expr>) {
        let behaviour = &mut self.behaviour;
        let listed = |keyword| call.keyword(keyword).into_iter().flat_map(Expr::strings).map(Name::from);
        behaviour.secret_outputs.extend(listed("additional_secret_outputs"));
        behaviour.replace_on_changes.extend(listed("replace_on_changes"));
        let is_runtime = call.callee.as_path().is_some_and(|callee| callee.contains("runtime."));
        let condition = match guard {
            Some(Expr::And(conditions)) => conditions.first(),
            single => single,
        };
        match (call.name(), call.first_string(), condition) {
            ("__init__", Some(token), _) => behaviour.token = Some(token.into()),
            (name, Some(token), _) if is_runtime && (name == "call" || name.starts_with("invoke")) => {
                behaviour.token = Some(token.into());
            }
            ("Alias", ..) => {
                behaviour.aliases.extend(call.keyword("type_").and_then(Expr::as_str).map(Name::from))
            }
            ("secret", ..) => {
                behaviour.secret_inputs.extend(call.arguments.first().and_then(Expr::as_path).map(Name::from))
            }
            ("warn", Some(message), Some(Expr::IsNotNone(name))) => {
                self.deprecated.push((name.clone(), deprecation(message)));
            }
            ("warn", Some(message), None) if self.warning.is_none() => {
                self.warning = Some(deprecation(message))
            }
            (_, Some(message), Some(Expr::IsNone(name))) if message.starts_with(MISSING) => {
                self.required.push(name.clone());
            }
            (_, Some(message), _) if message.starts_with(MISSING) || message.starts_with(EXPECTED) => {
                self.check(message);
            }
            _ => {}
        }
    }

    /// Reads "Missing required property 'size'" or "Expected argument 'size' to be a float".
    fn check(&mut self, message: &str) {
        let mut words = message.split(' ').map(|word| Name::from(word.trim_matches('\'')));
        if message.starts_with(MISSING) {
            self.required.extend(words.next_back());
        } else {
            self.checked_types.extend(words.nth(2).zip(words.next_back()));
        }
    }
}

/// A log line repeats the name before the message: "get_widget is deprecated: Use get_gadget."
fn deprecation(message: &str) -> Remark {
    let repeated = message.split_once(" is deprecated: ").filter(|(name, _)| !name.contains(' '));
    repeated.map_or(message, |(_, rest)| rest).trim().into()
}

/// The literals and environment variables in `get_env('A', 'B') or 22`.
fn fallbacks(value: &Expr) -> Vec<String> {
    match value {
        Expr::Or(alternatives) => alternatives.iter().flat_map(fallbacks).collect(),
        Expr::Call(call) if call.name().starts_with("get_env") => {
            call.arguments.iter().filter_map(Expr::as_str).map(from_environment).collect()
        }
        Expr::Call(call) if call.name() == "require_with_default" => {
            call.arguments.iter().skip(1).flat_map(fallbacks).collect()
        }
        other => other.as_literal().iter().map(ToString::to_string).collect(),
    }
}
