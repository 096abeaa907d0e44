//! Builds a file's syntax while sending the parser as little as possible.
//!
//! The parser is a hundred times slower than unzipping, and generated code repeats itself. So
//! indentation gives the structure, function bodies keep only the statements that `body` reads,
//! and each distinct annotation, decorator and statement is parsed once on each thread.
//!
//! Invariant: the API read from a skeleton equals the API read from `parser::statements`.
//! On any doubt this returns `None`, and the caller parses the whole file.

use std::rc::Rc;

use super::body;
use super::lines::{self, Line};
use super::pieces::{Memory, Signature, class_arguments, is_identifier};
use super::syntax::{Class, Expr, Function, Stmt};
use crate::lang::scan::{NAME, count_line_ends};

/// Python's own limit.
const DEEPEST_INDENTATION: usize = 100;

struct Cutter<'m> {
    memory: &'m mut Memory,
    /// Whether the file may hold generated code, whose bodies say something of the API.
    is_pulumi: bool,
}

pub(super) fn statements<'a>(lines: &'a [Line<'a>], is_pulumi: bool) -> Option<Vec<Stmt<'a>>> {
    if lines.first().is_some_and(|first| first.indent > 0) {
        return None;
    }
    Memory::with(|memory| Cutter { memory, is_pulumi }.block(lines, Context::Module, 0))
}

/// A class with the body that was left unread. Taken one at a time, their syntax stays in the cache.
pub(super) fn complete<'a>(class: &Class<'a>) -> Option<Class<'a>> {
    let is_output = class.decorators.first().is_some_and(|decorator| decorator.last_name() == "output_type");
    let context = if is_output { Context::Outputs } else { Context::Inputs };
    let body = Memory::with(|memory| Cutter { memory, is_pulumi: true }.block(class.unread, context, 1))?;
    let (name, decorators, bases) = (class.name.clone(), class.decorators.clone(), class.bases.clone());
    let type_parameters = class.type_parameters.clone();
    Some(Class { name, decorators, type_parameters, bases, body, unread: &[], ..*class })
}

#[derive(Clone, Copy, PartialEq)]
enum Context {
    /// Here and in a class, every statement counts.
    Module,
    Class,
    /// A generated input class, whose setters repeat its getters.
    Inputs,
    /// A generated output class, whose API is in its properties.
    Outputs,
    Body,
    /// Directly under `if name is None:` in a body, where a default is assigned.
    Fallback,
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

impl Cutter<'_> {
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
                    let header = Header {
                        word,
                        text,
                        is_async: line.text.starts_with("async "),
                        line: line.number,
                        depth,
                    };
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
            return Some(());
        }
        let is_declaration = !matches!(context, Context::Body | Context::Fallback);
        let is_needed = is_declaration || (self.is_pulumi && body::may_matter(line.text));
        if is_needed || context == Context::Fallback || body::may_set_attribute(line.text) {
            match self.memory.statements(line.text) {
                Some(parsed) => out.extend(
                    parsed.iter().map(|simple| Stmt::Simple { line: line.number, simple: simple.clone() }),
                ),
                // A statement that the parser refuses is no reason to give up on a file, unless it may hide API.
                None if is_needed => return None,
                None => {}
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
                Context::Module | Context::Class | Context::Inputs | Context::Outputs => context,
                _ if self.is_pulumi && is_test && header.text.ends_with(" is None") => Context::Fallback,
                _ => Context::Body,
            };
            let body = self.suite(body, context, depth).filter(|_| decorators.is_empty())?;
            if body.is_empty() {
                return Some(None);
            }
            let in_body = || {
                matches!(context, Context::Body | Context::Fallback)
                    .then(|| Rc::new(Expr::Other(header.text.into())))
            };
            let test =
                if is_test { Some(self.memory.expression(header.text).or_else(in_body)?) } else { None };
            return Some(Some(Stmt::Block { test, body }));
        }
        let text = header.text.trim_ascii_start();
        let (name, signature) = text.split_at(text.bytes().take_while(|byte| !b"([".contains(byte)).count());
        let name = Some(name.trim_ascii_end()).filter(|name| is_identifier(name))?;
        let is_decorated = |ending: &str| decorators.iter().any(|line| line.text.ends_with(ending));
        let is_skipped = match context {
            Context::Body | Context::Fallback => true,
            Context::Inputs => is_decorated(".setter"),
            Context::Outputs => decorators.iter().all(|line| line.text == "@staticmethod"),
            // A private state class repeats `get()`.
            Context::Module | Context::Class => {
                name.starts_with('_') && name.ends_with("State") && is_decorated("pulumi.input_type")
            }
        };
        if is_skipped {
            return Some(None);
        }
        let decorators: Vec<_> =
            decorators.iter().map(|line| self.memory.expression(&line.text[1..])).collect::<Option<_>>()?;
        if header.word == "class" {
            let (type_parameters, bases, total) = class_arguments(signature)?;
            let is_generated_type = match (&decorators[..], &bases[..]) {
                ([decorator], _) => matches!(decorator.last_name(), "input_type" | "output_type"),
                ([], [base]) => base.last_name() == "TypedDict" && name.ends_with("ArgsDict"),
                _ => false,
            };
            let (body, unread) = match body {
                Suite::Indented(lines)
                    if is_generated_type && self.is_pulumi && context == Context::Module =>
                {
                    (Vec::new(), lines)
                }
                _ => (self.suite(body, Context::Class, depth)?, &[][..]),
            };
            return Some(Some(Stmt::Class(Box::new(Class {
                name: name.into(),
                line: header.line,
                decorators,
                type_parameters,
                bases,
                total,
                body,
                unread,
            }))));
        }
        // Its parameters repeat the constructor's.
        let Signature { type_parameters, parameters, returns } = if name == "_internal_init" && self.is_pulumi
        {
            Signature::default()
        } else {
            self.memory.signature(signature, header.line)?
        };
        let body = self.suite(body, Context::Body, depth)?;
        Some(Some(Stmt::Function(Box::new(Function {
            name: name.into(),
            line: header.line,
            decorators,
            is_async: header.is_async,
            type_parameters,
            parameters,
            returns,
            body,
        }))))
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
    is_async: bool,
    line: u32,
    depth: usize,
}
