//! As much of Python's syntax as an API needs. Both `parser` and `skeleton` produce it.

use std::fmt;
use std::rc::Rc;

use smallvec::SmallVec;

use super::lines::Line;
use crate::model::{Name, Passing, Type};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr {
    /// A name, or names joined by dots.
    Path(Name),
    Str(Name),
    /// `text` is as it is written.
    Bytes {
        text: Box<str>,
        value: Box<[u8]>,
    },
    Number(f64),
    Bool(bool),
    None,
    Subscript(Box<Expr>, Vec<Expr>),
    /// A list or a tuple.
    Sequence(Vec<Expr>),
    Dict(Vec<(Expr, Expr)>),
    Call(Box<Call>),
    Attribute(Box<Expr>, Name),
    BitOr(Vec<Expr>),
    Or(Vec<Expr>),
    And(Vec<Expr>),
    IsNone(Name),
    IsNotNone(Name),
    /// The two values of `a if test else b`.
    Either(Vec<Expr>),
    /// The text of anything else.
    Other(Box<str>),
}

/// How the attributes start that a method gives its instance and its class.
pub(super) const RECEIVERS: [&str; 2] = ["self.", "cls."];

pub(super) type Keywords = Vec<(Name, Expr)>;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Call {
    pub callee: Expr,
    pub arguments: Vec<Expr>,
    pub keywords: Keywords,
}

impl Call {
    /// `warn` of `warnings.warn(...)`. What another call gives has no name.
    pub fn name(&self) -> &str {
        if self.callee.as_call().is_some() { "" } else { self.callee.last_name() }
    }

    pub fn keyword(&self, wanted: &str) -> Option<&Expr> {
        self.keywords.iter().find(|(name, _)| name == wanted).map(|(_, value)| value)
    }

    pub fn first_string(&self) -> Option<&str> {
        self.arguments.first()?.as_str()
    }
}

impl Expr {
    /// Stands for the test of an `except`.
    pub fn raised() -> Self {
        Self::IsNotNone("except".into())
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    pub fn as_path(&self) -> Option<&str> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }

    pub fn as_call(&self) -> Option<&Call> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }

    pub fn as_literal(&self) -> Option<Type> {
        match self {
            Self::Str(text) => Some(Type::string_literal(text)),
            Self::Number(number) => Some(Type::number_literal(*number)),
            Self::Bool(value) => Some(Type::boolean_literal(*value)),
            _ => None,
        }
    }

    /// The strings of a list or tuple.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        let items = if let Self::Sequence(items) = self { items.as_slice() } else { &[] };
        items.iter().filter_map(Self::as_str)
    }

    /// `getter` of both `pulumi.getter` and `pulumi.getter(name="x")`.
    pub fn last_name(&self) -> &str {
        match self {
            Self::Path(path) => crate::model::last_segment(path),
            Self::Attribute(_, name) => name,
            Self::Call(call) => call.name(),
            _ => "",
        }
    }

    pub fn for_each_call<'a>(&'a self, visit: &mut impl FnMut(&'a Call)) {
        match self {
            Self::Call(call) => {
                visit(call);
                let values = call.arguments.iter().chain(call.keywords.iter().map(|(_, value)| value));
                std::iter::once(&call.callee).chain(values).for_each(|part| part.for_each_call(visit));
            }
            Self::Attribute(inner, _) => inner.for_each_call(visit),
            Self::Sequence(parts) | Self::Or(parts) | Self::And(parts) | Self::Either(parts) => {
                parts.iter().for_each(|part| part.for_each_call(visit));
            }
            _ => {}
        }
    }
}

/// Enough to tell two annotations apart. Quotes are left out, as they only defer a name.
impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined =
            |parts: &[Self], between| parts.iter().map(Self::to_string).collect::<Vec<_>>().join(between);
        match self {
            Self::Path(text) | Self::Str(text) => out.write_str(text),
            Self::Other(text) | Self::Bytes { text, .. } => out.write_str(text),
            Self::Number(number) => write!(out, "{number}"),
            Self::Bool(value) => out.write_str(if *value { "True" } else { "False" }),
            Self::None => out.write_str("None"),
            Self::Subscript(head, arguments) => write!(out, "{head}[{}]", joined(arguments, ", ")),
            Self::Sequence(items) => write!(out, "[{}]", joined(items, ", ")),
            Self::BitOr(arms) => out.write_str(&joined(arms, " | ")),
            Self::Attribute(inner, name) => write!(out, "{inner}.{name}"),
            Self::Call(call) => write!(out, "{}({})", call.callee, joined(&call.arguments, ", ")),
            _ => out.write_str("..."),
        }
    }
}

/// A statement that holds no others.
#[derive(Debug, PartialEq)]
pub(super) enum Simple {
    Import {
        module: Name,
        alias: Option<Name>,
    },
    /// `level` counts the leading dots, and `name` may be `*`.
    From {
        level: usize,
        module: Name,
        name: Name,
        alias: Option<Name>,
    },
    Assign {
        target: Expr,
        annotation: Option<Rc<Expr>>,
        value: Option<Expr>,
    },
    /// An expression alone, or after `return` or `raise`.
    Evaluate(Expr),
    /// `type Name[T] = value`.
    Alias {
        name: Name,
        parameters: Vec<TypeParameter>,
        value: Rc<Expr>,
    },
    Delete(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct TypeParameter {
    pub name: Name,
    pub bound: Option<Rc<Expr>>,
    pub default: Option<Rc<Expr>>,
}

#[derive(Debug)]
pub(super) enum Stmt<'a> {
    Simple {
        line: u32,
        simple: Rc<Simple>,
    },
    /// A string alone, as it stands between its quotes.
    Docstring(&'a str),
    /// One branch of an `if`, `try`, `with` or loop. Only `if`, `elif` and `except` have a test.
    Block {
        test: Option<Rc<Expr>>,
        body: Vec<Stmt<'a>>,
    },
    Function(Box<Function<'a>>),
    Class(Box<Class<'a>>),
}

/// A generated getter has two or three.
pub(super) type Decorators = SmallVec<[Rc<Expr>; 3]>;

#[derive(Debug)]
pub(super) struct Function<'a> {
    pub name: Name,
    pub line: u32,
    pub decorators: Decorators,
    pub is_async: bool,
    pub type_parameters: Vec<TypeParameter>,
    pub parameters: Vec<Parameter>,
    pub returns: Option<Rc<Expr>>,
    /// Empty if it has none. It need not be in `body`.
    pub docstring: &'a str,
    pub body: Vec<Stmt<'a>>,
}

#[derive(Debug)]
pub(super) struct Parameter {
    /// With its stars, for `*args` and `**kwargs`.
    pub name: Name,
    pub line: u32,
    pub annotation: Option<Rc<Expr>>,
    pub default: Option<Rc<Expr>>,
    pub passing: Passing,
}

impl Parameter {
    pub fn is_required(&self) -> bool {
        self.default.is_none() && !matches!(self.passing, Passing::Rest | Passing::Keywords)
    }
}

#[derive(Debug)]
pub(super) struct Class<'a> {
    pub name: Name,
    pub line: u32,
    pub decorators: Decorators,
    pub type_parameters: Vec<TypeParameter>,
    pub bases: Vec<Expr>,
    pub keywords: Keywords,
    pub body: Vec<Stmt<'a>>,
    /// The lines of a body that the skeleton was told to leave for later, in place of `body`.
    pub unread: &'a [Line<'a>],
}

pub(super) fn decorator<'a>(decorators: &'a [Rc<Expr>], name: &str) -> Option<&'a Expr> {
    let is_named = |decorator: &&Expr| {
        let Expr::Path(path) = decorator.as_call().map_or(*decorator, |call| &call.callee) else {
            return false;
        };
        path.strip_suffix(name).is_some_and(|module| module.is_empty() || module.ends_with('.'))
    };
    decorators.iter().map(Rc::as_ref).find(is_named)
}

/// Takes these statements out of a body and its blocks.
pub(super) fn drop_statements(body: &mut Vec<Stmt>, is_dropped: &dyn Fn(&Stmt) -> bool) {
    body.retain(|statement| !is_dropped(statement));
    for statement in body {
        if let Stmt::Block { body, .. } = statement {
            drop_statements(body, is_dropped);
        }
    }
}

/// The docstring that opens these statements, or "".
pub(super) fn docstring<'a>(statements: &[Stmt<'a>]) -> &'a str {
    if let Some(Stmt::Docstring(text)) = statements.first() { text } else { "" }
}

impl<'a> Stmt<'a> {
    pub fn is_yield(&self) -> bool {
        matches!(self, Self::Simple { simple, .. }
            if matches!(&**simple, Simple::Evaluate(Expr::Other(text)) if text.split([' ', '(']).next() == Some("yield")))
    }

    pub fn as_class(&self) -> Option<&Class<'a>> {
        if let Self::Class(class) = self { Some(class) } else { None }
    }
}

impl Function<'_> {
    pub fn is_static(&self) -> bool {
        self.has_decorator("staticmethod") || self.has_decorator("abstractstaticmethod")
    }

    /// Only a `yield` that is a statement of its own is seen.
    pub fn is_generator(&self) -> bool {
        fn yields(statement: &Stmt) -> bool {
            match statement {
                Stmt::Block { body, .. } => body.iter().any(yields),
                other => other.is_yield(),
            }
        }
        self.body.iter().any(yields)
    }

    pub fn has_decorator(&self, name: &str) -> bool {
        decorator(&self.decorators, name).is_some()
    }
}

impl<'a> Class<'a> {
    pub fn functions(&self) -> impl DoubleEndedIterator<Item = &Function<'a>> {
        self.body
            .iter()
            .filter_map(|statement| if let Stmt::Function(f) = statement { Some(&**f) } else { None })
    }

    pub fn keyword(&self, wanted: &str) -> Option<&Expr> {
        self.keywords.iter().find(|(name, _)| name == wanted).map(|(_, value)| value)
    }

    /// For a TypedDict, whether its keys are required unless they say otherwise.
    pub fn is_total(&self) -> bool {
        self.keyword("total") != Some(&Expr::Bool(false))
    }

    pub fn has_base(&self, test: impl Fn(&str) -> bool) -> bool {
        self.bases.iter().any(|base| test(base.last_name()))
    }
}
