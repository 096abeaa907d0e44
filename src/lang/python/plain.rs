//! Reads the plainest expressions and statements, of which generated code is made, without the parser.
//!
//! It knows names, simple strings, lists, calls, subscripts, `is None`, `not` and `and`. Anything else
//! gives `None`, and goes to the parser, which takes fifty times as long.
//!
//! Invariant: what it does read equals what `parser` gives for the same text.

use super::syntax::{Call, Expr, Simple};
use crate::lang::scan::NAME;
use crate::model::{Name, join};

const DEEPEST: usize = 40;

pub(super) fn expression(text: &str) -> Option<Expr> {
    let mut cursor = Cursor { rest: text, depth: 0 };
    cursor.expression().filter(|_| cursor.is_done())
}

pub(super) fn statement(text: &str) -> Option<Simple> {
    let mut cursor = Cursor { rest: text, depth: 0 };
    cursor.statement().filter(|_| cursor.is_done())
}

/// For a word of ASCII letters, digits and underscores.
pub(super) fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit()) && !is_keyword(word)
}

fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "False"
            | "None"
            | "True"
            | "and"
            | "as"
            | "assert"
            | "async"
            | "await"
            | "break"
            | "class"
            | "continue"
            | "def"
            | "del"
            | "elif"
            | "else"
            | "except"
            | "finally"
            | "for"
            | "from"
            | "global"
            | "if"
            | "import"
            | "in"
            | "is"
            | "lambda"
            | "nonlocal"
            | "not"
            | "or"
            | "pass"
            | "raise"
            | "return"
            | "try"
            | "while"
            | "with"
            | "yield"
    )
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Cursor<'a> {
    fn is_done(&self) -> bool {
        self.rest.trim_ascii_start().is_empty()
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn peek(&mut self) -> Option<u8> {
        self.rest = self.rest.trim_ascii_start();
        self.rest.bytes().next()
    }

    fn eat(&mut self, sign: u8) -> bool {
        let is_next = self.peek() == Some(sign);
        self.advance(usize::from(is_next));
        is_next
    }

    fn word(&mut self) -> Option<&'a str> {
        self.peek().filter(|first| first.is_ascii_alphabetic() || *first == b'_')?;
        Some(self.advance(NAME.span(self.rest)))
    }

    fn eat_word(&mut self, wanted: &str) -> bool {
        self.peek();
        let after = self.rest.strip_prefix(wanted);
        let after = after.filter(|after| !after.starts_with(|c: char| c.is_alphanumeric() || c == '_'));
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn name(&mut self) -> Option<&'a str> {
        self.word().filter(|word| !is_keyword(word))
    }

    fn statement(&mut self) -> Option<Simple> {
        if self.eat_word("from") {
            return self.import();
        }
        if self.eat_word("return") || self.eat_word("raise") {
            return self.expression().map(Simple::Evaluate);
        }
        let target = match self.primary()? {
            call @ Expr::Call(_) => return Some(Simple::Evaluate(call)),
            target @ (Expr::Path(_) | Expr::Subscript(..)) => target,
            _ => return None,
        };
        let annotation = if self.eat(b':') { Some(self.expression()?.into()) } else { None };
        let value = if self.eat(b'=') { Some(self.expression()?) } else { None };
        (annotation.is_some() || value.is_some()).then_some(Simple::Assign { target, annotation, value })
    }

    fn import(&mut self) -> Option<Simple> {
        let level = std::iter::from_fn(|| self.eat(b'.').then_some(())).count();
        let mut module = Name::default();
        while !self.eat_word("import") {
            (module.is_empty() || self.eat(b'.')).then_some(())?;
            module = join(&module, self.name()?);
        }
        let name = if self.eat(b'*') { "*" } else { self.name()? };
        let alias = if name != "*" && self.eat_word("as") { Some(self.name()?.into()) } else { None };
        (level > 0 || !module.is_empty()).then(|| Simple::From { level, module, name: name.into(), alias })
    }

    fn expression(&mut self) -> Option<Expr> {
        let first = self.condition()?;
        if !self.eat_word("and") {
            return Some(first);
        }
        Some(Expr::And(vec![first, self.condition()?]))
    }

    fn condition(&mut self) -> Option<Expr> {
        if let Some(negated) = self.rest.trim_ascii_start().strip_prefix("not ") {
            self.rest = negated;
            let Expr::Path(path) = self.primary()? else { return None };
            return negated.starts_with(path.as_str()).then(|| Expr::Other(format!("not {path}").into()));
        }
        let operand = self.primary()?;
        if !self.eat_word("is") {
            return Some(operand);
        }
        let Expr::Path(name) = operand else { return None };
        let test = if self.eat_word("not") { Expr::IsNotNone(name) } else { Expr::IsNone(name) };
        self.eat_word("None").then_some(test)
    }

    fn primary(&mut self) -> Option<Expr> {
        let mut value = self.atom()?;
        for _ in 0..DEEPEST {
            value = if self.eat(b'.') {
                match value {
                    Expr::Path(path) => Expr::Path(path + "." + self.name()?),
                    other => Expr::Attribute(Box::new(other), self.name()?.into()),
                }
            } else if self.eat(b'(') {
                Expr::Call(Box::new(self.call(value)?))
            } else if self.eat(b'[') {
                Expr::Subscript(Box::new(value), self.items().filter(|items| !items.is_empty())?)
            } else {
                return Some(value);
            };
        }
        None
    }

    fn atom(&mut self) -> Option<Expr> {
        if self.eat(b'[') {
            return self.items().map(Expr::Sequence);
        }
        if let quote @ (b'\'' | b'"') = self.peek()? {
            return self.string(quote);
        }
        let start = self.rest;
        match self.word()? {
            "None" => Some(Expr::None),
            word @ ("True" | "False") => Some(Expr::Bool(word == "True")),
            word if is_keyword(word) => None,
            _ => {
                for _ in 0..DEEPEST {
                    if self.rest.strip_prefix('.').is_none_or(|rest| NAME.span(rest) == 0) {
                        break;
                    }
                    self.advance(1);
                    self.name()?;
                }
                Some(Expr::Path(start[..start.len() - self.rest.len()].into()))
            }
        }
    }

    fn string(&mut self, quote: u8) -> Option<Expr> {
        let is_triple = self.rest.as_bytes().starts_with(&[quote; 3]);
        let quotes = self.advance(if is_triple { 3 } else { 1 });
        let length = match is_triple {
            true => self.rest.find(quotes)?,
            false => memchr::memchr2(quote, b'\n', self.rest.as_bytes())?,
        };
        let text = self.advance(length);
        self.rest = self.rest.strip_prefix(quotes)?;
        (memchr::memchr(b'\\', text.as_bytes()).is_none()).then(|| Expr::Str(text.into()))
    }

    /// Reads with `item` up to `closing`, past the commas.
    fn listed(&mut self, closing: u8, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth < DEEPEST)?;
        while !self.eat(closing) {
            item(self)?;
            (self.eat(b',') || self.peek() == Some(closing)).then_some(())?;
        }
        self.depth -= 1;
        Some(())
    }

    fn items(&mut self) -> Option<Vec<Expr>> {
        let mut items = Vec::with_capacity(1);
        self.listed(b']', |cursor| cursor.expression().map(|item| items.push(item)))?;
        Some(items)
    }

    fn call(&mut self, callee: Expr) -> Option<Call> {
        let mut call = Call { callee, arguments: Vec::new(), keywords: Vec::new() };
        self.listed(b')', |cursor| {
            let mut ahead = *cursor;
            match ahead.name().filter(|_| ahead.eat(b'=')) {
                Some(keyword) if call.keyword(keyword).is_none() => {
                    *cursor = ahead;
                    call.keywords.push((keyword.into(), cursor.expression()?));
                }
                None if call.keywords.is_empty() => call.arguments.push(cursor.expression()?),
                _ => return None,
            }
            Some(())
        })?;
        Some(call)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::parser;
    use super::super::syntax::Stmt;
    use super::*;

    const TOKENS: [&str; 27] = [
        "a", "b.c", "isx", "None", "True", "'s'", "\"\"", "'''t'''", "'\\n'", "(", ")", "()", "[", "]",
        "[a]", ",", ".", "=", ":", "*", " ", " is ", " not ", " and ", "return ", "from ", " import ",
    ];

    fn agrees_with_parser(text: &str) -> bool {
        let parsed = parser::statements(text, 1).unwrap_or_default();
        let is_parsed = |plain| matches!(&parsed[..], [Stmt::Simple { simple, .. }] if **simple == plain);
        statement(text).is_none_or(is_parsed)
            && expression(text).is_none_or(|plain| parser::expression(text) == Some(plain))
    }

    #[test]
    fn generated_statements_need_no_parser() {
        for text in [
            "__args__['maxSize'] = max_size",
            "size: NotRequired[pulumi.Input[Union['A', 'B']]]",
            "super(Widget, __self__).__init__(\n 'acme:index:Widget',\n opts=[],\n)",
            "return size is None and not opts.urn",
            "from ..a.b import c as _d",
        ] {
            assert!(statement(text).is_some() && agrees_with_parser(text), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 30_000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_read_as_the_parser_reads_it(tokens in proptest::collection::vec(proptest::sample::select(&TOKENS[..]), 1..7)) {
            prop_assert!(agrees_with_parser(tokens.concat().trim()));
        }
    }
}
