//! Builds a file's syntax while sending the parser as little as possible.
//!
//! The parser is a hundred times slower than unzipping, and generated code repeats itself. So
//! indentation gives the structure, function bodies keep only the statements that `body` reads,
//! and each distinct annotation, decorator and statement is parsed once on each thread.
//!
//! Invariant: the API read from a skeleton equals the API read from `parser::statements`.
//! On any doubt this returns `None`, and the caller parses the whole file.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lines::{self, Line};
use super::syntax::{Class, Expr, Function, Parameter, Simple, Stmt};
use super::{body, parser, plain};
use crate::extract::scan::{NAME, count_line_ends};

/// Longer texts rarely repeat.
const LONGEST_REMEMBERED: usize = 200;
const MOST_REMEMBERED: usize = 1024;
/// Python's own limit.
const DEEPEST_INDENTATION: usize = 100;

#[derive(Default)]
struct Memory {
    expressions: FxHashMap<Box<str>, Rc<Expr>>,
    statements: FxHashMap<Box<str>, Rc<[Rc<Simple>]>>,
}

thread_local! {
    static MEMORY: RefCell<Memory> = RefCell::default();
}

pub(super) fn statements<'a>(lines: &'a [Line<'a>]) -> Option<Vec<Stmt<'a>>> {
    if lines.first().is_some_and(|first| first.indent > 0) {
        return None;
    }
    MEMORY.with_borrow_mut(|memory| memory.block(lines, Context::Module, 0))
}

/// A class with the body that was left unread. Taken one at a time, their syntax stays in the cache.
pub(super) fn complete<'a>(class: &Class<'a>) -> Option<Class<'a>> {
    let is_output = class.decorators.first().is_some_and(|decorator| decorator.last_name() == "output_type");
    let context = if is_output { Context::Outputs } else { Context::Class };
    let body = MEMORY.with_borrow_mut(|memory| memory.block(class.unread, context, 1))?;
    let (name, decorators, bases) = (class.name.clone(), class.decorators.clone(), class.bases.clone());
    Some(Class { name, decorators, bases, body, unread: &[], ..*class })
}

#[derive(Clone, Copy, PartialEq)]
enum Context {
    /// Here and in a class, every statement counts.
    Module,
    Class,
    /// A generated output class, whose API is in its properties.
    Outputs,
    Body,
    /// Directly under `if name is None:` in a body, where a default is assigned.
    Fallback,
}

fn remembered<T: Clone>(
    known: &mut FxHashMap<Box<str>, T>,
    text: &str,
    parse: impl FnOnce() -> Option<T>,
) -> Option<T> {
    if let Some(parsed) = known.get(text) {
        return Some(parsed.clone());
    }
    let parsed = parse()?;
    if text.len() <= LONGEST_REMEMBERED {
        if known.len() == MOST_REMEMBERED {
            known.clear();
        }
        known.insert(text.into(), parsed.clone());
    }
    Some(parsed)
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && (NAME.holds_all(text) || text.chars().all(|c| c == '_' || c.is_alphanumeric()))
}

/// The word that opens a compound statement, the rest of its header, and what follows the colon.
fn compound(text: &str) -> Option<(&str, &str, &str)> {
    let text = text.strip_prefix("async ").unwrap_or(text);
    let (word, rest) = text.split_at(NAME.span(text));
    let colon = match word {
        "def" | "class" | "if" | "elif" | "else" | "try" | "except" | "finally" | "with" | "for"
        | "while" => {
            if rest.ends_with(':') {
                rest.len() - 1
            } else {
                lines::find_outermost(rest, b":")?
            }
        }
        // These two are names unless they open a block.
        "match" | "case" => rest.strip_suffix(':')?.len(),
        _ => return None,
    };
    (!rest.starts_with(char::is_alphanumeric)).then(|| (word, &rest[..colon], &rest[colon + 1..]))
}

impl Memory {
    fn expression(&mut self, text: &str) -> Option<Rc<Expr>> {
        let text = Some(text.trim_ascii()).filter(|text| !text.is_empty())?;
        remembered(&mut self.expressions, text, || {
            plain::expression(text).or_else(|| parser::expression(text)).map(Rc::new)
        })
    }

    /// Reads lines that belong to one block, the first of which sets its indentation.
    fn block<'a>(
        &mut self,
        mut lines: &'a [Line<'a>],
        context: Context,
        depth: usize,
    ) -> Option<Vec<Stmt<'a>>> {
        let indent = lines.first().map_or(0, |first| first.indent);
        let (mut statements, mut decorators) = (Vec::new(), &lines[..0]);
        let all = lines;
        while let Some((line, rest)) = lines.split_first() {
            let (nested, after) = rest.split_at(rest.iter().take_while(|next| next.indent > indent).count());
            lines = after;
            let opens_block = line.text.ends_with(':');
            if line.indent != indent || opens_block == nested.is_empty() || depth > DEEPEST_INDENTATION {
                return None;
            }
            match compound(line.text) {
                // `if x: y` has its body on the same line.
                Some((word, text, inline)) => {
                    let body = match inline.trim_ascii() {
                        "" => Suite::Indented(nested),
                        inline => {
                            let number = line.number + count_line_ends(text.as_bytes());
                            Suite::Inline(Line { text: inline, number, is_string: false, ..*line })
                        }
                    };
                    let header = Header { word, text, line: line.number, depth };
                    statements.extend(self.compound(
                        &header,
                        std::mem::take(&mut decorators),
                        body,
                        context,
                    )?);
                }
                None if opens_block => return None,
                None if line.text.starts_with('@') => {
                    let end = all.len() - lines.len();
                    decorators = &all[end - decorators.len() - 1..end];
                }
                None if !decorators.is_empty() => return None,
                // What stands before it may have been dropped, and it would pass for the function's docstring.
                None if context == Context::Body
                    && lines.len() + 1 < all.len()
                    && line.docstring().is_some() => {}
                None => self.simple(line, context, &mut statements)?,
            }
        }
        decorators.is_empty().then_some(statements)
    }

    fn suite<'a>(&mut self, suite: Suite<'a>, context: Context, depth: usize) -> Option<Vec<Stmt<'a>>> {
        match suite {
            Suite::Indented(lines) => self.block(lines, context, depth),
            Suite::Inline(line) => {
                let mut statements = Vec::new();
                self.simple(&line, context, &mut statements).map(|()| statements)
            }
        }
    }

    fn simple<'a>(&mut self, line: &Line<'a>, context: Context, out: &mut Vec<Stmt<'a>>) -> Option<()> {
        if let Some(text) = line.docstring() {
            out.push(Stmt::Docstring(text));
        } else if context != Context::Body || body::may_matter(line.text) {
            let parsed = remembered(&mut self.statements, line.text, || {
                if let Some(simple) = plain::statement(line.text) {
                    return Some([Rc::new(simple)].into());
                }
                let simple =
                    |statement| if let Stmt::Simple { simple, .. } = statement { Some(simple) } else { None };
                Some(parser::statements(line.text, 1).ok()?.into_iter().filter_map(simple).collect())
            });
            match parsed {
                Some(parsed) => {
                    out.extend(
                        parsed
                            .iter()
                            .map(|simple| Stmt::Simple { line: line.number, simple: simple.clone() }),
                    );
                }
                // Syntax newer than the parser is no reason to give up on a file, unless it may hide API.
                None if context == Context::Fallback && !body::may_matter(line.text) => {}
                None => return None,
            }
        }
        Some(())
    }

    /// The inner `None` is a statement that says nothing of the API.
    fn compound<'a>(
        &mut self,
        header: &Header,
        decorators: &[Line],
        body: Suite<'a>,
        context: Context,
    ) -> Option<Option<Stmt<'a>>> {
        let depth = header.depth + 1;
        if !matches!(header.word, "def" | "class") {
            let is_test = matches!(header.word, "if" | "elif");
            let context = match context {
                Context::Module | Context::Class | Context::Outputs => context,
                _ if is_test && header.text.ends_with(" is None") => Context::Fallback,
                _ => Context::Body,
            };
            let body = self.suite(body, context, depth).filter(|_| decorators.is_empty())?;
            if body.is_empty() {
                return Some(None);
            }
            let test = if is_test { Some(self.expression(header.text)?) } else { None };
            return Some(Some(Stmt::Block { test, body }));
        }
        let text = header.text.trim_ascii_start();
        let (name, signature) = text.split_at(text.bytes().take_while(|&byte| byte != b'(').count());
        let name = Some(name.trim_ascii_end()).filter(|name| is_identifier(name))?;
        // A setter repeats its getter, and a private state class repeats `get()`.
        let is_repetition = decorators.iter().any(|line| line.text.ends_with(".setter"))
            || (header.word == "class" && name.starts_with('_') && name.ends_with("State"));
        let is_plumbing =
            context == Context::Outputs && decorators.iter().all(|line| line.text == "@staticmethod");
        if is_repetition || is_plumbing || matches!(context, Context::Body | Context::Fallback) {
            return Some(None);
        }
        let decorators: Vec<_> =
            decorators.iter().map(|line| self.expression(&line.text[1..])).collect::<Option<_>>()?;
        if header.word == "class" {
            let (bases, total) = class_arguments(signature)?;
            let is_generated_type = match (&decorators[..], &bases[..]) {
                ([decorator], _) => matches!(decorator.last_name(), "input_type" | "output_type"),
                ([], [base]) => base.last_name() == "TypedDict" && name.ends_with("ArgsDict"),
                _ => false,
            };
            let (body, unread) = match body {
                Suite::Indented(lines) if is_generated_type && context == Context::Module => {
                    (Vec::new(), lines)
                }
                _ => (self.suite(body, Context::Class, depth)?, &[][..]),
            };
            return Some(Some(Stmt::Class(Box::new(Class {
                name: name.into(),
                line: header.line,
                decorators,
                bases,
                total,
                body,
                unread,
            }))));
        }
        // Its parameters repeat the constructor's.
        let (parameters, returns) = if name == "_internal_init" {
            (Vec::new(), None)
        } else {
            self.signature(signature, header.line)?
        };
        let body = self.suite(body, Context::Body, depth)?;
        Some(Some(Stmt::Function(Box::new(Function {
            name: name.into(),
            line: header.line,
            decorators,
            parameters,
            returns,
            body,
        }))))
    }

    /// Reads `(a: A = 1, *, b) -> R`.
    fn signature(&mut self, text: &str, mut line: u32) -> Option<(Vec<Parameter>, Option<Rc<Expr>>)> {
        if memchr::memchr2(b'#', b'\\', text.as_bytes()).is_some()
            || (text.contains("lambda") && (text.contains("lambda ") || text.contains("lambda:")))
        {
            let source = format!("def f{text}: ...");
            let Stmt::Function(function) = parser::statements(&source, line).ok()?.pop()? else {
                return None;
            };
            return Some((function.parameters, function.returns));
        }
        let mut rest = text.strip_prefix('(')?;
        let mut parameters = Vec::with_capacity(1);
        let mut positional = true;
        loop {
            let (piece, after) = rest.split_at(lines::find_outermost(rest, b",)")?);
            let declaration = piece.trim_ascii_start();
            let start = line + count_line_ends(&piece.as_bytes()[..piece.len() - declaration.len()]);
            line = start + count_line_ends(declaration.as_bytes());
            positional &= !declaration.starts_with('*');
            match declaration.trim_ascii_end() {
                "" if after.starts_with(')') => {}
                "*" | "/" => {}
                declaration => parameters.push(self.parameter(declaration, start, positional)?),
            }
            rest = &after[1..];
            if after.starts_with(')') {
                break;
            }
        }
        match rest.trim_ascii() {
            "" => Some((parameters, None)),
            returns => Some((parameters, Some(self.expression(returns.strip_prefix("->")?)?))),
        }
    }

    fn parameter(&mut self, text: &str, line: u32, positional: bool) -> Option<Parameter> {
        let (declaration, has_default) = match text.strip_suffix(" = None") {
            Some(declaration) if memchr::memchr(b'=', declaration.as_bytes()).is_none() => {
                (declaration, true)
            }
            _ => match lines::find_outermost(text, b"=") {
                Some(equals) => (&text[..equals], self.expression(&text[equals + 1..]).map(|_| true)?),
                None => (text, false),
            },
        };
        let (name, annotation) = match declaration.bytes().position(|byte| byte == b':') {
            Some(colon) => {
                (declaration[..colon].trim_ascii_end(), Some(self.expression(&declaration[colon + 1..])?))
            }
            None => (declaration.trim_ascii_end(), None),
        };
        let has_default = has_default || name.starts_with('*');
        is_identifier(name.trim_start_matches('*')).then(|| Parameter {
            name: name.into(),
            line,
            annotation,
            has_default,
            positional,
        })
    }
}

/// What follows the colon of a compound statement.
#[derive(Clone, Copy)]
enum Suite<'a> {
    Indented(&'a [Line<'a>]),
    Inline(Line<'a>),
}

struct Header<'a> {
    word: &'a str,
    /// Between the word and the colon.
    text: &'a str,
    line: u32,
    depth: usize,
}

/// The bases in `(Base, total=False)`, and whether the class is total.
fn class_arguments(text: &str) -> Option<(Vec<Expr>, bool)> {
    let inside = text.trim_ascii().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match inside {
        None if text.trim_ascii().is_empty() => Some((Vec::new(), true)),
        Some(base) if base.split('.').all(is_identifier) => Some((vec![Expr::Path(base.into())], true)),
        _ => match parser::statements(&format!("class C{text}: ..."), 1).ok()?.pop()? {
            Stmt::Class(class) => Some((class.bases, class.total)),
            _ => None,
        },
    }
}
