//! Takes the source of Python up to 3.14, and gives tokens that rustpython-parser knows, at their true offsets.
//!
//! | Written | The parser sees | Read back by |
//! |---|---|---|
//! | `f"a{x!r:{y}}"` | `f""((x), (y),)` | [`template`] |
//! | `t"a{x}"` | `...((x),)` | [`template`] |
//! | `class A[T = int]` | `class A[T, =: int]`, where `=` is a name | [`type_parameters`] |
//! | `except A, B:` | `except (A, B):` | |
//! | `if a: type B = int` | the same, with `type` as a keyword | |
//! | `lazy import a` | `import a` | |
//!
//! Old f-strings take the same way as new ones, so that the limits on depth see the code in every field.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::iter::Peekable;

use rustpython_parser::lexer::{self, LexResult, LexicalErrorType};
use rustpython_parser::text_size::{TextRange, TextSize};
use rustpython_parser::{Mode, ParseError, ParseErrorType, StringKind, Tok, ast};

use super::lines::{self, Flaw};

/// The name of the type parameter that stands for the default of the one before it.
const DEFAULT: &str = "=";

/// An f-string or a t-string, with any strings that are joined to it.
pub(super) struct Template<'a> {
    pub fields: &'a [ast::Expr],
    /// False for a t-string, whose value is no `str`.
    pub is_string: bool,
}

pub(super) fn template(call: &ast::ExprCall) -> Option<Template<'_>> {
    let is_string = call.func.is_joined_str_expr();
    let is_ellipsis = call.func.as_constant_expr().is_some_and(|constant| constant.value.is_ellipsis());
    (is_string || is_ellipsis).then_some(Template { fields: &call.args, is_string })
}

/// The name, the bound and the default of each type parameter.
pub(super) fn type_parameters(
    parsed: &[ast::TypeParam],
) -> impl Iterator<Item = (&str, Option<&ast::Expr>, Option<&ast::Expr>)> {
    let parts = parsed.iter().map(|parameter| match parameter {
        ast::TypeParam::TypeVar(variable) => (variable.name.as_str(), variable.bound.as_deref()),
        ast::TypeParam::ParamSpec(variable) => (variable.name.as_str(), None),
        ast::TypeParam::TypeVarTuple(variable) => (variable.name.as_str(), None),
    });
    let mut parts = parts.peekable();
    std::iter::from_fn(move || {
        let (name, bound) = parts.next()?;
        Some((name, bound, parts.next_if(|(name, _)| *name == DEFAULT).and_then(|(_, default)| default)))
    })
}

/// A source, and a copy of the same length that the lexer can read.
pub(super) struct Source<'a> {
    written: &'a str,
    masked: Cow<'a, str>,
    /// The offset of the source in its file.
    start: TextSize,
    flaw: Option<Flaw>,
}

impl<'a> Source<'a> {
    /// In the copy, `f"a{x}b"` is `[  (x) ]`. A malformed template stays as it is, for the parser to refuse.
    pub fn new(written: &'a str, start: TextSize) -> Self {
        let (texts, flaw) = lines::template_texts(written);
        let mut masked = String::new();
        for text in texts {
            masked.push_str(&written[masked.len()..text.start]);
            let text = &written[text];
            masked.push(if text.starts_with(char::is_alphabetic) { '[' } else { ')' });
            masked.extend(std::iter::repeat_n(' ', text.len().saturating_sub(2)));
            masked.push(if text.ends_with('{') { '(' } else { ']' });
        }
        let rest = &written[masked.len()..];
        let masked = if masked.is_empty() { rest.into() } else { (masked + rest).into() };
        Self { written, masked, start, flaw }
    }

    /// The parser may stumble over what is only new in a malformed template, so the true flaw replaces its error.
    pub fn corrected(&self, error: ParseError) -> ParseError {
        let in_file = |offset| self.start + TextSize::try_from(offset).unwrap_or_default();
        let Some(flaw) = self.flaw.filter(|flaw| error.offset >= in_file(flaw.template)) else {
            return error;
        };
        let reason = LexicalErrorType::OtherError(format!("f-string: {}", flaw.reason));
        ParseError { error: ParseErrorType::Lexical(reason), offset: in_file(flaw.at), ..error }
    }

    pub fn tokens(&self, mode: Mode) -> impl Iterator<Item = LexResult> {
        Rewriter {
            lexed: lexer::lex_starts_at(&self.masked, mode, self.start).peekable(),
            written: self.written.as_bytes(),
            start: self.start,
            ready: VecDeque::new(),
            open: Vec::new(),
            place: Place::StatementStart,
        }
    }
}

/// What has begun and not yet ended.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Bracket,
    /// Its commas, equals signs and colon are not those of the statement around it.
    LambdaParameters,
    Template {
        is_string: bool,
    },
    TypeParameters {
        has_default: bool,
    },
    /// What stands between `except` and its colon.
    Exceptions {
        has_comma: bool,
    },
}

/// What the last tokens say of the next one.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    StatementStart,
    /// After `def`, `class` or `type`.
    BeforeName,
    AfterName,
    Elsewhere,
}

struct Rewriter<'a, Lexed: Iterator> {
    lexed: Peekable<Lexed>,
    written: &'a [u8],
    start: TextSize,
    ready: VecDeque<(Tok, TextRange)>,
    open: Vec<Open>,
    place: Place,
}

impl<Lexed: Iterator<Item = LexResult>> Iterator for Rewriter<'_, Lexed> {
    type Item = LexResult;

    fn next(&mut self) -> Option<LexResult> {
        while self.ready.is_empty() {
            match self.lexed.next()? {
                Ok((token, range)) => self.rewrite(token, range),
                error => return Some(error),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

impl<Lexed: Iterator<Item = LexResult>> Rewriter<'_, Lexed> {
    fn emit<const N: usize>(&mut self, tokens: [Tok; N], range: TextRange) {
        self.ready.extend(tokens.map(|token| (token, range)));
    }

    fn peek(&mut self) -> Option<&Tok> {
        Some(&self.lexed.peek()?.as_ref().ok()?.0)
    }

    fn take_if(&mut self, wanted: impl Fn(&Tok) -> bool) -> Option<(Tok, TextRange)> {
        self.lexed.next_if(|next| next.as_ref().is_ok_and(|(token, _)| wanted(token)))?.ok()
    }

    /// The text from this token on, which tells the brackets of the mask from real ones.
    fn written_at(&self, range: TextRange) -> &[u8] {
        self.written.get((range.start() - self.start).to_usize()..).unwrap_or_default()
    }

    fn template_at(&self, range: TextRange) -> Option<Open> {
        match self.written_at(range) {
            [b'f' | b'F', ..] | [b'r' | b'R', b'f' | b'F', ..] => Some(Open::Template { is_string: true }),
            [b't' | b'T', ..] | [b'r' | b'R', b't' | b'T', ..] => Some(Open::Template { is_string: false }),
            _ => None,
        }
    }

    fn replace_innermost(&mut self, open: Open) {
        self.open.pop();
        self.open.push(open);
    }

    /// A token that is out of place passes unchanged, for the parser to refuse.
    fn rewrite(&mut self, mut token: Tok, range: TextRange) {
        let place = std::mem::replace(&mut self.place, Place::Elsewhere);
        match (&token, self.open.last().copied()) {
            (Tok::Lsqb, _) if let Some(template) = self.template_at(range) => {
                return self.open_template(template, range);
            }
            (Tok::Rsqb, Some(template @ Open::Template { .. })) => {
                return self.close_template(template, range);
            }
            (Tok::Lsqb, _) if place == Place::AfterName => {
                self.open.push(Open::TypeParameters { has_default: false });
            }
            (Tok::Lpar | Tok::Lsqb | Tok::Lbrace, _) => self.open.push(Open::Bracket),
            (Tok::Lambda, _) => self.open.push(Open::LambdaParameters),
            (Tok::Rpar | Tok::Rsqb | Tok::Rbrace, _) | (Tok::Colon, Some(Open::LambdaParameters)) => {
                self.open.pop();
                if let Some(Open::Template { .. }) = self.open.last() {
                    return self.emit([token, Tok::Comma], range);
                }
            }

            (Tok::Equal, Some(Open::TypeParameters { has_default: false })) => {
                return self.open_default(range);
            }
            (Tok::Comma, Some(Open::TypeParameters { .. })) => {
                self.replace_innermost(Open::TypeParameters { has_default: false });
            }

            (Tok::Except, None) => return self.open_exceptions(range),
            (Tok::Comma, Some(Open::Exceptions { .. })) => {
                self.replace_innermost(Open::Exceptions { has_comma: true });
            }
            // Before `as`, several exceptions still need brackets of their own.
            (Tok::Colon, Some(Open::Exceptions { .. }))
            | (Tok::As, Some(Open::Exceptions { has_comma: false })) => {
                self.open.pop();
                self.emit([Tok::Rpar], TextRange::empty(range.start()));
                return self.rewrite(token, range);
            }

            (Tok::Newline | Tok::Indent | Tok::Dedent | Tok::Semi | Tok::Colon, None) => {
                self.place = Place::StatementStart;
            }
            (Tok::Def | Tok::Class | Tok::Type, _) => self.place = Place::BeforeName,
            (Tok::Name { .. }, _) if place == Place::BeforeName => self.place = Place::AfterName,
            (Tok::Name { name }, _) if place == Place::StatementStart => match (name.as_str(), self.peek()) {
                ("type", Some(Tok::Name { .. })) => (token, self.place) = (Tok::Type, Place::BeforeName),
                ("lazy", Some(Tok::Import | Tok::From)) => return,
                _ => {}
            },
            _ => {}
        }
        self.ready.push_back((token, range));
    }

    fn open_template(&mut self, template: Open, range: TextRange) {
        let callee = match template {
            Open::Template { is_string: false } => Tok::Ellipsis,
            _ => Tok::String { value: String::new(), kind: StringKind::FString, triple_quoted: false },
        };
        self.open.push(template);
        self.emit([callee, Tok::Lpar], range);
    }

    /// The strings and templates that follow are joined to this one, so they go into the same call.
    fn close_template(&mut self, template: Open, mut end: TextRange) {
        let joins = |token: &Tok| {
            template == Open::Template { is_string: true }
                && matches!(token, Tok::String { kind, .. } if !kind.is_any_bytes())
        };
        while let Some((string, range)) = self.take_if(joins) {
            self.emit([string, Tok::Comma], range);
            end = range;
        }
        if let Some(&Ok((Tok::Lsqb, next))) = self.lexed.peek()
            && self.template_at(next) == Some(template)
        {
            self.lexed.next();
        } else {
            self.open.pop();
            self.emit([Tok::Rpar], end);
        }
    }

    fn open_default(&mut self, range: TextRange) {
        self.replace_innermost(Open::TypeParameters { has_default: true });
        self.emit([Tok::Comma, Tok::Name { name: DEFAULT.into() }, Tok::Colon], range);
        // A bound cannot be starred. Any other unary operator leaves the same text and the same operand.
        if let Some((_, star)) = self.take_if(|token| *token == Tok::Star) {
            self.emit([Tok::Tilde], star);
        }
    }

    fn open_exceptions(&mut self, range: TextRange) {
        self.emit([Tok::Except], range);
        let star = self.take_if(|token| *token == Tok::Star);
        self.ready.extend(star);
        // Brackets around nothing would be a tuple.
        if let Some(&Ok((ref token, first))) = self.lexed.peek()
            && !matches!(token, Tok::Colon | Tok::As)
        {
            self.open.push(Open::Exceptions { has_comma: false });
            self.emit([Tok::Lpar], TextRange::empty(first.start()));
        }
    }
}
