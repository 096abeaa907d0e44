//! Takes source text, and gives rustpython-parser's tree. Every call of the parser passes here, so that its
//! tokens always come through `newer_syntax` and the limits on depth and time.

use rustpython_parser::lexer::{LexicalError, LexicalErrorType};
use rustpython_parser::text_size::TextSize;
use rustpython_parser::{Mode, ParseError, Tok, ast};

use super::newer_syntax::Source;
use crate::lang::limiter::{DepthLimiter, Step};

fn step(token: &Tok) -> Step {
    match token {
        Tok::Lpar | Tok::Lsqb | Tok::Lbrace | Tok::Indent => Step::Open,
        Tok::Rpar | Tok::Rsqb | Tok::Rbrace | Tok::Dedent => Step::Close,
        Tok::Comma | Tok::Semi | Tok::Newline => Step::Separator,
        Tok::Elif | Tok::Lambda => Step::LastingLink,
        // Only a malformed f-string still has its fields, and they are parsed where no limiter sees them.
        Tok::String { value, kind, .. } if kind.is_any_fstring() => Step::Link(2 * value.len() as u64),
        Tok::Name { .. } | Tok::String { .. } | Tok::Int { .. } | Tok::Float { .. } | Tok::Vbar => Step::WORD,
        Tok::Dot => Step::DOT,
        _ => Step::OPERATOR,
    }
}

/// `start` is the offset of `source` in its file.
pub(super) fn parse(source: &str, mode: Mode, start: TextSize) -> Result<ast::Mod, ParseError> {
    let mut limiter = DepthLimiter::default();
    let source = Source::new(source, start);
    let tokens = source.tokens(mode).map(|lexed| match lexed {
        Ok((token, range)) if !limiter.allows(step(&token)) => {
            Err(LexicalError::new(LexicalErrorType::NestingError, range.start()))
        }
        other => other,
    });
    rustpython_parser::parse_tokens(tokens, mode, "").map_err(|error| source.corrected(error))
}
