//! The statements and expressions of a program.
//!
//! They keep how values flow, and drop what is computed. A type is an expression too, which gives an example of its
//! values: `string[]` is a list with one string.

use std::ops::Range;

use crate::model::{Name, Passing, Primitive, Type};

/// What a method calls its instance and its base, and what a JavaScript module exports, in either language.
pub(crate) const THIS: &str = "this";
pub(crate) const SUPER: &str = "super";
pub(crate) const EXPORTS: &str = "exports";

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
    Module {
        specifier: Name,
        is_required: bool,
    },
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
    /// A generic type and examples of its arguments, where that is written otherwise than `a[b]`.
    Applied(Box<Expr>, Vec<Expr>),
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
    /// A call, and examples of the type arguments that it gives.
    Instantiated(Box<Expr>, Vec<Expr>),
    /// A value that an operator, a loop or a pattern asks this of.
    Needed(Need, Box<Expr>),
    /// A call with `new`.
    New(Box<Expr>),
    /// An element of JSX: its component, and an object of its attributes.
    Markup(Box<[Expr; 2]>),
    /// What `with` makes of a value.
    Entered(Box<Expr>),
    List(Vec<Item>),
    Object(Vec<Item>),
    Either(Vec<Expr>),
    /// The first value, unless it is absent.
    Fallback(Box<[Expr; 2]>),
    /// The second value, where a test of the first holds.
    And(Box<[Expr; 2]>),
    /// A test, the value where it holds, and the one where it fails.
    Choice(Box<[Expr; 3]>),
    Not(Box<Expr>),
    /// The value where it is not absent, as the program vouches.
    Sure(Box<Expr>),
    /// Members and calls with a `?.` among them, which may stop short.
    Chain(Box<Expr>),
    /// Asks whether a value is there.
    Test(Box<Expr>),
    /// Asks whether a value is of the type of this example.
    Instance(Box<[Expr; 2]>),
    /// A value that names a type, as one does after `extends` and `instanceof`.
    Constructor(Box<Expr>),
    /// An example of the result of a function that tells whether the argument at this position is of a type.
    Guard(usize, Box<Expr>),
    /// Reads a member, and makes do without it.
    Probe(Box<Expr>),
    /// Asks whether two values are equal.
    Comparison(Box<[Expr; 2]>),
    Await(Box<Expr>),
    /// A value of the type that this expression names.
    Example(Box<Expr>),
    /// A value, and an example of the type that it is declared to have.
    Declared(Box<[Expr; 2]>),
    /// The same, where the program vouches for the type.
    Cast(Box<[Expr; 2]>),
    Function(Box<Function>),
    /// The class or namespace that this scope has under the name, or else a new object.
    Namespace(Name),
    /// The body gives `this` its members.
    Class {
        bases: Vec<Expr>,
        interfaces: Vec<Expr>,
        body: Vec<Stmt>,
    },
    After(Vec<Stmt>, Box<Expr>),
    /// Anything else, with its operands.
    Other(Vec<Expr>),
}

#[derive(Clone, Copy)]
pub(crate) enum Need {
    Present,
    /// Present, and no promise.
    Operand,
    /// Without awaiting each element.
    Iterable,
    Awaitable,
    /// The method that a statement calls on it.
    Method(&'static str),
    /// Just so many elements.
    Length(usize),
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

#[derive(Default)]
pub(crate) struct Function {
    /// Whether reading it as a member calls it.
    pub is_getter: bool,
    /// Whether it says that a base has it too.
    pub is_override: bool,
    /// Whether it takes an instance before its parameters.
    pub is_method: bool,
    /// Whether it is called where it is written and nowhere else, as a comprehension is.
    pub is_inline: bool,
    /// Whether it is a generic type, which takes examples of its arguments and gives one of its own.
    pub is_type: bool,
    /// The outermost first.
    pub decorators: Vec<Expr>,
    /// They declare each as an example of its bound.
    pub type_parameters: Vec<Stmt>,
    pub parameters: Vec<Parameter>,
    /// An example of its result.
    pub returns: Option<Expr>,
    pub body: Vec<Stmt>,
}

pub(crate) struct Parameter {
    pub name: Name,
    pub at: Span,
    pub passing: Passing,
    pub is_required: bool,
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
    /// Ends this way through the function, as `return` and an exception do.
    Leave,
    /// Statements that this exit leaves.
    Block(Exit, Vec<Stmt>),
    Exit(Exit),
    /// A test, what runs where it holds, and what runs where it fails.
    If(Expr, [Vec<Stmt>; 2]),
    /// Statements that may not run.
    Branch(Vec<Stmt>),
    Scope(Vec<Stmt>),
    /// Statements, and those that run if a name in them is not there.
    Attempt(Vec<Stmt>, Vec<Stmt>),
    /// The program adds a member of this name to some type of another package.
    Augments(Name),
    /// Marks code that runs only with some versions of a package.
    Versioned(Span),
    /// Takes in all that the module exports: into the scope in Python, and into the exports otherwise.
    Star(Expr),
}

impl Stmt {
    /// Goes on only where the test holds.
    pub(in crate::lang) fn assertion(test: Expr) -> Self {
        Self::If(test, [Vec::new(), vec![Self::Leave]])
    }

    /// A loop ends by `break`, or else with `otherwise` once its test fails.
    pub(in crate::lang) fn repeated(test: impl Fn() -> Expr, body: Vec<Self>, otherwise: Vec<Self>) -> Self {
        let turn = vec![Self::Block(Exit::Continue, body), Self::assertion(test().wrapped(Form::Not))];
        Self::Block(
            Exit::Break,
            [Self::If(test(), [turn, Vec::new()])].into_iter().chain(otherwise).collect(),
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Exit {
    Break,
    Continue,
    /// At the end of a `case` that `break` does not belong to.
    Case,
}

impl Item {
    pub fn value(&self) -> &Expr {
        let (Self::Plain(value)
        | Self::Named(_, _, value)
        | Self::Elements(value)
        | Self::Entries(value)
        | Self::Computed(_, value)) = self;
        value
    }
}

impl Form {
    pub(in crate::lang) fn at(self, span: Span) -> Expr {
        Expr { span, form: self }
    }

    pub(in crate::lang) fn import(specifier: impl Into<Name>) -> Self {
        Self::Module { specifier: specifier.into(), is_required: false }
    }

    pub(in crate::lang) fn some(primitive: Primitive) -> Self {
        Self::Plain(Type::Primitive(primitive))
    }
}

impl Expr {
    pub(in crate::lang) fn name(name: &str, span: Span) -> Self {
        Form::Name(name.into()).at(span)
    }

    pub(in crate::lang) fn unknown(span: Span) -> Self {
        Form::Other(Vec::new()).at(span)
    }

    pub(in crate::lang) fn member(self, name: &str, at: Span) -> Self {
        let span = Span { start: self.span.start.min(at.start), end: at.end };
        Form::Member { of: self.into(), name: name.into(), at, is_guarded: false }.at(span)
    }

    pub(in crate::lang) fn nth(self, position: usize, at: Span) -> Self {
        let keys = vec![Form::Plain(Type::number_literal(position as f64)).at(at)];
        Form::Index { of: self.into(), keys }.at(at)
    }

    pub(in crate::lang) fn wrapped(self, form: fn(Box<Self>) -> Form) -> Self {
        let span = self.span;
        form(self.into()).at(span)
    }

    pub(in crate::lang) fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { self.wrapped(Form::Not) } else { self }
    }

    /// A test that may tell apart any of its arms.
    pub(in crate::lang) fn inspected(self) -> Self {
        let span = self.span;
        Form::Comparison([self, Self::unknown(span)].into()).at(span)
    }

    pub(in crate::lang) fn needed(self, need: Need) -> Self {
        let span = self.span;
        Form::Needed(need, self.into()).at(span)
    }

    /// What a declaration binds, which may have a type, a value, both or neither.
    pub(in crate::lang) fn declared(value: Option<Self>, example: Option<Self>, at: Span) -> Self {
        match (value, example) {
            (value, Some(example)) => {
                let value = value.unwrap_or_else(|| Form::Either(Vec::new()).at(example.span));
                let span = value.span;
                Form::Declared([value, example].into()).at(span)
            }
            (value, None) => value.unwrap_or_else(|| Form::Either(Vec::new()).at(at)),
        }
    }
}

/// A name that no program can write, for a value that is taken apart.
pub(in crate::lang) fn temporary(span: Span) -> Name {
    Name::from(format!("%{}", span.start))
}

pub(crate) fn is_temporary(name: &str) -> bool {
    name.starts_with('%')
}
