//! A program that uses an SDK, or the code of an SDK, in one small form for Python, TypeScript and JavaScript.
//!
//! It keeps how values flow, and drops what is computed. A type is an expression too, which gives an example of its
//! values: `string[]` is a list with one string.

use std::ops::Range;
use std::path::PathBuf;

use crate::model::{Name, Passing, Primitive, Type};

/// What a method calls its instance and its base, and what a JavaScript module exports, in either language.
pub(crate) const THIS: &str = "this";
pub(crate) const SUPER: &str = "super";
pub(crate) const EXPORTS: &str = "exports";

/// Where an import may lead among the program's own files. The paths have no ending.
pub(crate) enum ImportPath {
    /// From the folder of the file that imports.
    Relative(PathBuf),
    /// From the top of the project.
    InProject(PathBuf),
}

/// Byte offsets in the file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl From<Range<usize>> for Span {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}

pub(crate) struct Expr {
    pub span: Span,
    pub form: Form,
}

pub(crate) enum Form {
    Name(Name),
    /// As an import writes it.
    Module(Name),
    /// A literal, or some value of a primitive.
    Plain(Type),
    /// `is_guarded` for `a?.b`.
    Member {
        of: Box<Expr>,
        name: Name,
        at: Span,
        is_guarded: bool,
    },
    /// `a[b]`, and a generic type with its arguments.
    Index {
        of: Box<Expr>,
        keys: Vec<Expr>,
    },
    /// What is left of an object once these keys are taken from it.
    Without {
        of: Box<Expr>,
        keys: Vec<Name>,
    },
    /// Any one element, as a loop gives it.
    Element(Box<Expr>),
    Call {
        callee: Box<Expr>,
        arguments: Vec<Item>,
    },
    List(Vec<Item>),
    Object(Vec<Item>),
    Either(Vec<Expr>),
    /// The first value, unless it is absent.
    Fallback(Box<[Expr; 2]>),
    /// A value that is only asked whether it is there.
    Test(Box<Expr>),
    Comparison(Box<[Expr; 2]>),
    Await(Box<Expr>),
    /// A value of the type that this expression names.
    Example(Box<Expr>),
    /// A value, and an example of the type that it is declared to have.
    Declared(Box<[Expr; 2]>),
    Function(Box<Function>),
    /// The body gives `this` its members.
    Class {
        bases: Vec<Expr>,
        body: Vec<Stmt>,
    },
    After(Vec<Stmt>, Box<Expr>),
    /// Anything else, with its operands.
    Other(Vec<Expr>),
}

/// An argument, an element or a property.
pub(crate) enum Item {
    Plain(Expr),
    Named(Name, Span, Expr),
    /// `*values`, or `...values` in a list or a call.
    Elements(Expr),
    /// `**values`, or `...values` in an object.
    Entries(Expr),
    /// A key that is not known, and its value.
    Computed(Expr, Expr),
}

pub(crate) struct Function {
    /// Whether reading it as a member calls it.
    pub is_getter: bool,
    pub parameters: Vec<Parameter>,
    /// An example of its result.
    pub returns: Option<Expr>,
    pub body: Vec<Stmt>,
}

pub(crate) struct Parameter {
    pub name: Name,
    pub passing: Passing,
    pub example: Option<Expr>,
    pub default: Option<Expr>,
}

pub(crate) enum Stmt {
    /// Binds a name in the nearest scope.
    Declare(Name, Expr),
    /// To a name of any scope, a member or an element.
    Assign(Expr, Expr),
    Evaluate(Expr),
    Return(Expr),
    /// Statements that may not run.
    Branch(Vec<Stmt>),
    Scope(Vec<Stmt>),
    /// Takes in all that the module exports: into the scope in Python, and into the exports otherwise.
    Star(Expr),
}

impl Item {
    pub(super) fn value(&self) -> &Expr {
        let (Self::Plain(value)
        | Self::Named(_, _, value)
        | Self::Elements(value)
        | Self::Entries(value)
        | Self::Computed(_, value)) = self;
        value
    }
}

impl Form {
    pub(super) fn at(self, span: Span) -> Expr {
        Expr { span, form: self }
    }

    pub(super) fn some(primitive: Primitive) -> Self {
        Self::Plain(Type::Primitive(primitive))
    }
}

impl Expr {
    pub(super) fn name(name: &str, span: Span) -> Self {
        Form::Name(name.into()).at(span)
    }

    pub(super) fn unknown(span: Span) -> Self {
        Form::Other(Vec::new()).at(span)
    }

    pub(super) fn member(self, name: &str, at: Span) -> Self {
        let span = Span { start: self.span.start.min(at.start), end: at.end };
        Form::Member { of: self.into(), name: name.into(), at, is_guarded: false }.at(span)
    }

    pub(super) fn nth(self, position: usize, at: Span) -> Self {
        let keys = vec![Form::Plain(Type::number_literal(position as f64)).at(at)];
        Form::Index { of: self.into(), keys }.at(at)
    }

    pub(super) fn wrapped(self, form: fn(Box<Self>) -> Form) -> Self {
        let span = self.span;
        form(self.into()).at(span)
    }

    /// What a declaration binds, which may have a type, a value, both or neither.
    pub(super) fn declared(value: Option<Self>, example: Option<Self>, at: Span) -> Self {
        match (value, example) {
            (Some(value), Some(example)) => {
                let span = value.span;
                Form::Declared([value, example].into()).at(span)
            }
            (value, example) => value.or(example).unwrap_or_else(|| Form::Either(Vec::new()).at(at)),
        }
    }
}

/// A name that no program can write, for a value that is taken apart.
pub(super) fn temporary(span: Span) -> Name {
    compact_str::format_compact!("%{}", span.start)
}

pub(super) fn is_temporary(name: &str) -> bool {
    name.starts_with('%')
}
