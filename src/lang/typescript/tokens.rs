//! Takes the tokens of swc's lexer, and hands them to its parser while they stay within the limits on depth and time.
//!
//! Past a limit the file seems to end, so that the parser stops before it overflows the stack.

use swc_atoms::Atom;
use swc_common::{BytePos, Span};
use swc_ecma_ast::EsVersion;
use swc_ecma_parser::error::Error;
use swc_ecma_parser::input::Tokens;
use swc_ecma_parser::unstable::{Token, TokenAndSpan, TokenFlags, TokenValue};
use swc_ecma_parser::{Context, SyntaxFlags};

use crate::lang::limiter::{DepthLimiter, Step};

#[derive(Clone, Default)]
pub(super) struct Position {
    limiter: DepthLimiter,
    previous: Option<Token>,
    /// The `<` that are open, or look it, among which a comma ends nothing.
    angles: usize,
}

impl Position {
    fn allows(&mut self, TokenAndSpan { token, had_line_break, .. }: TokenAndSpan) -> bool {
        use Token as T;
        let joins =
            |token| matches!(token, T::As | T::Satisfies | T::In | T::InstanceOf | T::Dot | T::OptionalChain);
        let may_end =
            |last: Token| last == T::RBrace || (had_line_break && !last.before_expr() && !joins(last));
        // A statement or a member may end without a semicolon.
        let starts_anew = token.is_word() && !joins(token) && self.previous.is_some_and(may_end);
        self.previous = Some(token);
        self.angles = match token {
            T::Lt => self.angles + 1,
            T::Gt => self.angles.saturating_sub(1),
            T::Semi => 0,
            _ if starts_anew => 0,
            _ => self.angles,
        };
        self.limiter.allows(match token {
            T::LParen | T::LBracket | T::LBrace | T::TemplateHead | T::TemplateMiddle => Step::Open,
            T::RParen | T::RBracket | T::RBrace => Step::Close,
            T::Else => Step::LastingLink,
            _ if starts_anew => Step::Separator,
            T::Semi | T::Comma if self.angles == 0 => Step::Separator,
            T::Pipe | T::Str | T::Num => Step::WORD,
            T::Dot => Step::DOT,
            _ if token.is_word() && !joins(token) => Step::WORD,
            _ => Step::OPERATOR,
        })
    }
}

#[derive(Clone)]
pub(super) struct Guarded<I> {
    lexer: I,
    position: Position,
}

impl<I> Guarded<I> {
    pub fn new(lexer: I) -> Self {
        Self { lexer, position: Position::default() }
    }
}

macro_rules! passed_on {
    ($(fn $name:ident(&self $(, $argument:ident: $ty:ty)*) -> $result:ty;)*) => {
        $(fn $name(&self $(, $argument: $ty)*) -> $result { self.lexer.$name($($argument),*) })*
    };
    ($(fn $name:ident(&mut self $(, $argument:ident: $ty:ty)*) $(-> $result:ty)?;)*) => {
        $(fn $name(&mut self $(, $argument: $ty)*) $(-> $result)? { self.lexer.$name($($argument),*) })*
    };
}

macro_rules! limited {
    ($(fn $name:ident($($argument:ident: $ty:ty),*);)*) => {
        $(fn $name(&mut self $(, $argument: $ty)*) -> TokenAndSpan {
            let next = self.lexer.$name($($argument),*);
            if self.position.allows(next) { next } else { TokenAndSpan { token: Token::Eof, ..next } }
        })*
    };
}

impl<I: Tokens> Tokens for Guarded<I> {
    type Checkpoint = (I::Checkpoint, Position);

    fn checkpoint_save(&self) -> Self::Checkpoint {
        (self.lexer.checkpoint_save(), self.position.clone())
    }

    fn checkpoint_load(&mut self, (checkpoint, position): Self::Checkpoint) {
        self.position = position;
        self.lexer.checkpoint_load(checkpoint);
    }

    fn try_load_lookahead(&mut self, (checkpoint, position): Self::Checkpoint) -> bool {
        let is_loaded = self.lexer.try_load_lookahead(checkpoint);
        if is_loaded {
            self.position = position;
        }
        is_loaded
    }

    limited! {
        fn first_token();
        fn next_token();
        fn scan_jsx_token();
        fn scan_jsx_open_el_terminal_token();
        fn rescan_jsx_open_el_terminal_token(reset: BytePos);
        fn rescan_jsx_token(reset: BytePos);
        fn scan_jsx_attribute_value();
        fn rescan_template_token(start: BytePos, start_with_back_tick: bool);
    }

    passed_on! {
        fn ctx(&self) -> Context;
        fn syntax(&self) -> SyntaxFlags;
        fn target(&self) -> EsVersion;
        fn read_string(&self, span: Span) -> &str;
        fn read_atom(&self, span: Span) -> Atom;
        fn start_pos(&self) -> BytePos;
        fn end_pos(&self) -> BytePos;
        fn has_errors(&self) -> bool;
        fn diagnostic_checkpoint_save(&self) -> (usize, usize);
        fn token_flags(&self) -> TokenFlags;
        fn clone_token_value(&self) -> Option<TokenValue>;
        fn get_token_value(&self) -> Option<&TokenValue>;
    }

    passed_on! {
        fn set_ctx(&mut self, ctx: Context);
        fn ctx_mut(&mut self) -> &mut Context;
        fn set_expr_allowed(&mut self, allow: bool);
        fn set_next_regexp(&mut self, start: Option<BytePos>);
        fn add_error(&mut self, error: Error);
        fn add_module_mode_error(&mut self, error: Error);
        fn take_errors(&mut self) -> Vec<Error>;
        fn diagnostic_checkpoint_load(&mut self, checkpoint: (usize, usize));
        fn take_script_module_errors(&mut self) -> Vec<Error>;
        fn set_defer_comments(&mut self, defer: bool);
        fn swap_defer_comments(&mut self, defer: bool) -> Option<bool>;
        fn finalize_comments(&mut self);
        fn update_token_flags(&mut self, update: impl FnOnce(&mut TokenFlags));
        fn take_token_value(&mut self) -> Option<TokenValue>;
        fn set_token_value(&mut self, value: Option<TokenValue>);
        fn rescan_type_gt(&mut self, span: Span) -> TokenAndSpan;
        fn scan_jsx_identifier(&mut self, start: BytePos) -> TokenAndSpan;
    }
}
