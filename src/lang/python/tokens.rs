//! Feeds rustpython-parser its tokens through the guard.

use rustpython_parser::lexer::{self, LexicalError, LexicalErrorType};
use rustpython_parser::text_size::TextSize;
use rustpython_parser::{Mode, ParseError, Tok, ast};

use crate::lang::limiter::{DepthLimiter, Step};

fn step(token: &Tok) -> Step {
    match token {
        Tok::Lpar | Tok::Lsqb | Tok::Lbrace | Tok::Indent => Step::Open,
        Tok::Rpar | Tok::Rsqb | Tok::Rbrace | Tok::Dedent => Step::Close,
        Tok::Comma | Tok::Semi | Tok::Newline => Step::Separator,
        Tok::Elif | Tok::Lambda => Step::LastingLink,
        // Its fields are parsed apart, where no gauge sees them.
        Tok::String { value, kind, .. } if kind.is_any_fstring() => Step::Link(2 * value.len() as u64),
        Tok::Name { .. } | Tok::String { .. } | Tok::Int { .. } | Tok::Float { .. } | Tok::Vbar => Step::WORD,
        Tok::Dot => Step::DOT,
        _ => Step::OPERATOR,
    }
}

/// `start` is the offset of `source` in its file.
pub(super) fn parse(source: &str, mode: Mode, start: TextSize) -> Result<ast::Mod, ParseError> {
    let mut limiter = DepthLimiter::default();
    let tokens = lexer::lex_starts_at(source, mode, start).map(|lexed| match lexed {
        Ok((token, range)) if !limiter.allows(step(&token)) => {
            Err(LexicalError::new(LexicalErrorType::NestingError, range.start()))
        }
        other => other,
    });
    rustpython_parser::parse_tokens(tokens, mode, "")
}
