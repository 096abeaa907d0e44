//! Takes a file's logical lines, and gives its `syntax` while sending the parser as little as possible.
//!
//! The parser is a hundred times slower than unzipping, and generated code repeats itself. So indentation gives the
//! structure, function bodies keep only the statements that a reader needs, and each distinct annotation, decorator and
//! statement is parsed once on each thread.
//!
//! Invariant: the API read from a skeleton equals the API read from `parser::statements`. On any doubt this returns
//! `None`, and the caller parses the whole file.

use std::rc::Rc;

use super::lines::{self, Line};
use super::pieces::{Memory, Signature, class_arguments, is_identifier};
use super::syntax::{Class, Decorators, Expr, Function, RECEIVERS, Stmt};
use crate::lang::scan::{NAME, count_line_ends};

/// Python's own limit.
const DEEPEST_INDENTATION: usize = 100;

/// What a layer needs of a file beyond what the plain reader does, and what it can do without.
pub(super) trait Needs {
    /// Whether it reads this statement of a function's body.
    fn statement(&self, _text: &str) -> bool {
        false
    }

    /// Whether it reads every statement directly under this `if` of a function's body.
    fn branch(&self, _test: &str) -> bool {
        false
    }

    /// Whether anything reads the function or class of this name.
    fn definition(&self, _name: &str, _decorators: &[Line]) -> bool {
        true
    }

    fn parameters(&self, _method: &str) -> bool {
        true
    }

    /// Whether the body of this top-level class is wanted only later, if at all.
    fn defers(&self, _name: &str, _decorators: &[Rc<Expr>], _bases: &[Expr]) -> bool {
        false
    }
}

/// The needs of a file that no layer reads.
pub(super) struct Plain;

impl Needs for Plain {}

struct Cutter<'m> {
    memory: &'m mut Memory,
    needs: &'m dyn Needs,
}

pub(super) fn statements<'a>(lines: &'a [Line<'a>], needs: &dyn Needs) -> Option<Vec<Stmt<'a>>> {
    if lines.first().is_some_and(|first| first.indent > 0) {
        return None;
    }
    Memory::with(|memory| Cutter { memory, needs }.block(lines, Context::Module, 0))
}

/// A class with the body that was deferred. Taken one at a time, their syntax stays in the processor's cache.
pub(super) fn complete<'a>(class: &Class<'a>, needs: &dyn Needs) -> Option<Class<'a>> {
    let body = Memory::with(|memory| Cutter { memory, needs }.block(class.unread, Context::Class, 1))?;
    let (name, decorators, bases) = (class.name.clone(), class.decorators.clone(), class.bases.clone());
    let (type_parameters, keywords) = (class.type_parameters.clone(), class.keywords.clone());
    Some(Class { name, decorators, type_parameters, bases, keywords, body, unread: &[], line: class.line })
}

#[derive(Clone, Copy, PartialEq)]
enum Context {
    /// Here and in a class, every statement counts.
    Module,
    Class,
    Body,
    /// Directly under an `if` of a body whose every statement a layer reads.
    Branch,
}

/// Whether a statement in a method may give its instance or class an attribute.
fn may_set_attribute(statement: &str) -> bool {
    if statement.starts_with("return ") && !statement.contains(';') {
        return false;
    }
    let target = memchr::memrchr(b'=', statement.as_bytes()).map_or("", |equals| &statement[..equals]);
    RECEIVERS
        .iter()
        .any(|own| target.contains(own) || (statement.starts_with(own) && statement.contains(':')))
}

/// The word that opens a compound statement, the rest of its header, and what follows the colon.
pub(super) fn compound(text: &str) -> Option<(&str, &str, &str)> {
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
            let (nested, after) = rest.split_at(line.nested as usize);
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
        let is_declaration = !matches!(context, Context::Body | Context::Branch);
        if let Some(text) = line.docstring() {
            out.extend(is_declaration.then_some(Stmt::Docstring(text)));
            return Some(());
        }
        let is_needed = is_declaration || self.needs.statement(line.text);
        if is_needed
            || context == Context::Branch
            || may_set_attribute(line.text)
            || line.text.starts_with("yield")
        {
            let parsed = self
                .memory
                .statements(line.text, |simple| out.push(Stmt::Simple { line: line.number, simple }));
            // A statement that the parser refuses is no reason to give up on a file, unless it may hide API.
            return parsed.or((!is_needed).then_some(()));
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
                Context::Module | Context::Class => context,
                _ if is_test && self.needs.branch(header.text) => Context::Branch,
                _ => Context::Body,
            };
            let body = self.suite(body, context, depth).filter(|_| decorators.is_empty())?;
            if body.is_empty() {
                return Some(None);
            }
            let in_body = || {
                matches!(context, Context::Body | Context::Branch)
                    .then(|| Rc::new(Expr::Other(header.text.into())))
            };
            let test = match is_test {
                true => Some(self.memory.expression(header.text).or_else(in_body)?),
                false => (header.word == "except").then(|| Expr::raised().into()),
            };
            return Some(Some(Stmt::Block { test, body }));
        }
        let text = header.text.trim_ascii_start();
        let (name, signature) = text.split_at(text.bytes().take_while(|byte| !b"([".contains(byte)).count());
        let name = Some(name.trim_ascii_end()).filter(|name| is_identifier(name))?;
        if matches!(context, Context::Body | Context::Branch) || !self.needs.definition(name, decorators) {
            return Some(None);
        }
        let decorators: Decorators =
            decorators.iter().map(|line| self.memory.expression(&line.text[1..])).collect::<Option<_>>()?;
        if header.word == "class" {
            let (type_parameters, bases, keywords) = class_arguments(signature)?;
            let (body, unread) = match body {
                Suite::Indented(lines)
                    if context == Context::Module && self.needs.defers(name, &decorators, &bases) =>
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
                keywords,
                body,
                unread,
            }))));
        }
        let Signature { type_parameters, parameters, returns } = self.memory.signature(
            signature,
            header.line,
            context == Context::Module || self.needs.parameters(name),
        )?;
        let first = match &body {
            Suite::Indented(lines) => lines.first(),
            Suite::Inline(line) => Some(line),
        };
        let docstring = first.and_then(Line::docstring).unwrap_or_default();
        let body = self.suite(body, Context::Body, depth)?;
        Some(Some(Stmt::Function(Box::new(Function {
            name: name.into(),
            line: header.line,
            decorators,
            is_async: header.is_async,
            type_parameters,
            parameters,
            returns,
            docstring,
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
