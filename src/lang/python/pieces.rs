//! Reads the pieces into which the skeleton cuts a file: expressions, simple statements and headers.
//!
//! Each distinct text is read once on each thread, by `plain` if it can and else by the parser.

use std::cell::RefCell;
use std::rc::Rc;

use super::lines::find_outermost;
use super::syntax::{Expr, Function, Keywords, Parameter, Simple, Stmt, TypeParameter};
use super::{parser, plain};
use crate::lang::remembered::Remembered;
use crate::lang::scan::{NAME, count_line_ends};
use crate::model::Passing;

#[derive(Default)]
pub(super) struct Memory {
    expressions: Remembered<Rc<Expr>>,
    statements: Remembered<Rc<[Rc<Simple>]>>,
}

/// What follows the name of a function.
#[derive(Default)]
pub(super) struct Signature {
    pub type_parameters: Vec<TypeParameter>,
    pub parameters: Vec<Parameter>,
    pub returns: Option<Rc<Expr>>,
}

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && (NAME.holds_all(text) || text.chars().all(|c| c == '_' || c.is_alphanumeric()))
}

pub(super) fn expression(text: &str) -> Option<Expr> {
    plain::expression(text).or_else(|| parser::expression(text))
}

fn simple_statements(text: &str) -> Option<Rc<[Rc<Simple>]>> {
    let simple = |statement| if let Stmt::Simple { simple, .. } = statement { Some(simple) } else { None };
    let parsed = || Some(parser::statements(text, 1).ok()?.into_iter().filter_map(simple).collect());
    plain::statement(text).map(|simple| [simple.into()].into()).or_else(parsed)
}

impl Memory {
    pub fn with<T>(read: impl FnOnce(&mut Self) -> T) -> T {
        thread_local! {
            static MEMORY: RefCell<Memory> = RefCell::default();
        }
        MEMORY.with_borrow_mut(read)
    }

    pub fn expression(&mut self, text: &str) -> Option<Rc<Expr>> {
        let text = Some(text.trim_ascii()).filter(|text| !text.is_empty())?;
        self.expressions.get(text, || expression(text).map(Rc::new))
    }

    /// Passes on each statement of a line.
    pub fn statements(&mut self, text: &str, mut take: impl FnMut(Rc<Simple>)) -> Option<()> {
        // Any other plain statement is seldom repeated, and is read as quickly as it would be stored.
        let is_repeated = text.starts_with("import ") || (text.starts_with("from ") && !text.ends_with('*'));
        let plain = (!is_repeated).then(|| self.attribute(text).or_else(|| plain::statement(text)));
        match plain.flatten() {
            Some(simple) => take(simple.into()),
            None => self.statements.get(text, || simple_statements(text))?.iter().cloned().for_each(take),
        }
        Some(())
    }

    /// Reads `name: Type`, whose annotation is often repeated.
    fn attribute(&mut self, text: &str) -> Option<Simple> {
        let (name, rest) = text.split_at(NAME.span(text));
        let annotation =
            rest.strip_prefix(": ").filter(|rest| rest.ends_with(']') && plain::is_name(name))?;
        let read = || plain::expression(annotation).map(Rc::new);
        let annotation = Some(self.expressions.get(annotation, read)?);
        Some(Simple::Assign { target: Expr::Path(name.into()), annotation, value: None })
    }

    /// Reads `[T](a: A = 1, *, b) -> R`. Parameters that are not needed may be left out.
    pub fn signature(&mut self, text: &str, mut line: u32, needs_parameters: bool) -> Option<Signature> {
        if !needs_parameters && let Some(returns) = text.strip_prefix("(self) ->") {
            return Some(Signature { returns: Some(self.expression(returns)?), ..Signature::default() });
        } else if !needs_parameters && !text.contains("->") {
            return Some(Signature::default());
        }
        if text.starts_with('[')
            || memchr::memchr2(b'#', b'\\', text.as_bytes()).is_some()
            || (text.contains("lambda") && (text.contains("lambda ") || text.contains("lambda:")))
        {
            let source = format!("def f{text}: ...");
            let Stmt::Function(function) = parser::statements(&source, line).ok()?.pop()? else {
                return None;
            };
            let Function { type_parameters, parameters, returns, .. } = *function;
            return Some(Signature { type_parameters, parameters, returns });
        }
        let mut rest = text.strip_prefix('(')?;
        let mut parameters: Vec<Parameter> =
            Vec::with_capacity(1 + count_line_ends(rest.as_bytes()) as usize);
        let mut passing = Passing::Either;
        loop {
            let (piece, after) = rest.split_at(find_outermost(rest, b",)")?);
            let declaration = piece.trim_ascii_start();
            let start = line + count_line_ends(&piece.as_bytes()[..piece.len() - declaration.len()]);
            line = start + count_line_ends(declaration.as_bytes());
            match declaration.trim_ascii_end() {
                "" if after.starts_with(')') => {}
                "*" => {}
                "/" => parameters.iter_mut().for_each(|earlier| earlier.passing = Passing::Position),
                declaration => parameters.push(self.parameter(declaration, start, passing)?),
            }
            if declaration.starts_with('*') {
                passing = Passing::Keyword;
            }
            rest = &after[1..];
            if after.starts_with(')') {
                break;
            }
        }
        let returns = match rest.trim_ascii() {
            "" => None,
            returns => Some(self.expression(returns.strip_prefix("->")?)?),
        };
        Some(Signature { type_parameters: Vec::new(), parameters, returns })
    }

    fn parameter(&mut self, text: &str, line: u32, passing: Passing) -> Option<Parameter> {
        let is_plain = |declaration: &&str| memchr::memchr(b'=', declaration.as_bytes()).is_none();
        let equals =
            text.strip_suffix("= None").filter(is_plain).map(str::len).or_else(|| find_outermost(text, b"="));
        let (declaration, default) = match equals {
            Some(equals) => (&text[..equals], Some(self.expression(&text[equals + 1..])?)),
            None => (text, None),
        };
        let (name, annotation) = match declaration.bytes().position(|byte| byte == b':') {
            Some(colon) => {
                (declaration[..colon].trim_ascii_end(), Some(self.expression(&declaration[colon + 1..])?))
            }
            None => (declaration.trim_ascii_end(), None),
        };
        let passing = match name.as_bytes() {
            [b'*', b'*', ..] => Passing::Keywords,
            [b'*', ..] => Passing::Rest,
            _ => passing,
        };
        is_identifier(name.trim_start_matches('*')).then(|| Parameter {
            name: name.into(),
            line,
            annotation,
            default,
            passing,
        })
    }
}

/// The type parameters and bases in `[T](Base, total=False)`, and whether the class is total.
pub(super) fn class_arguments(text: &str) -> Option<(Vec<TypeParameter>, Vec<Expr>, Keywords)> {
    let is_plain_name = |word| NAME.holds_all(word) && plain::is_name(word);
    let inside = text.trim_ascii().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match inside {
        None if text.trim_ascii().is_empty() => Some((Vec::new(), Vec::new(), Vec::new())),
        Some(bases) if bases.split(", ").flat_map(|base| base.split('.')).all(is_plain_name) => {
            Some((Vec::new(), bases.split(", ").map(|base| Expr::Path(base.into())).collect(), Vec::new()))
        }
        _ => match parser::statements(&format!("class C{text}: ..."), 1).ok()?.pop()? {
            Stmt::Class(class) => Some((class.type_parameters, class.bases, class.keywords)),
            _ => None,
        },
    }
}
