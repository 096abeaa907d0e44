//! Runs swc on one file, and answers questions about positions in it: lines, text and doc comments.

use std::ops::Range;
use std::sync::Arc;

use swc_common::comments::{CommentKind, Comments, SingleThreadedComments};
use swc_common::{BytePos, Span, Spanned};
use swc_ecma_ast::{EsVersion, Expr, Lit, MemberProp, Module, PropName, TsEntityName};
use swc_ecma_parser::error::{Error, SyntaxError};
use swc_ecma_parser::{EsSyntax, Lexer, Parser, StringInput, Syntax, TsSyntax};

use crate::extract::unit::LineIndex;
use crate::model::{Docs, Name, join};

/// swc keeps position 0 for nodes that have no source.
const START: u32 = 1;

pub(super) struct File<'a> {
    pub path: Arc<str>,
    pub module: Module,
    source: &'a str,
    lines: LineIndex,
    comments: SingleThreadedComments,
}

/// What a declaration's doc comment says.
#[derive(Default)]
pub(super) struct Comment {
    pub docs: Docs,
    pub deprecated: Option<Box<str>>,
    /// The compiler leaves these out of the published declarations.
    pub internal: bool,
}

pub(super) fn parse<'a>(path: &str, source: &'a str) -> Result<File<'a>, String> {
    let is_script = path.ends_with(".js");
    let syntax = syntax_of(path);
    let comments = SingleThreadedComments::default();
    let lines = LineIndex::new(source, 1);
    match parse_from(source, 0, syntax, (!is_script).then_some(&comments)) {
        Ok(module) => Ok(File { path: path.into(), module, source, lines, comments }),
        Err(error) => {
            // swc backs out of a faulty `export` and blames the next word. From there it finds the fault.
            let start = offset(error.span().lo);
            let is_blamed = source.get(..start).is_some_and(|before| before.trim_end().ends_with("export"));
            let error =
                is_blamed.then(|| parse_from(source, start, syntax, None).err()).flatten().unwrap_or(error);
            Err(format!("line {}: {}", lines.line(offset(error.span().lo)), error.kind().msg()))
        }
    }
}

fn syntax_of(path: &str) -> Syntax {
    match path.ends_with(".js") {
        true => Syntax::Es(EsSyntax::default()),
        false => Syntax::Typescript(TsSyntax {
            dts: path.ends_with(".d.ts"),
            decorators: true,
            ..TsSyntax::default()
        }),
    }
}

/// The offsets of the text between comments. `None` if the file does not parse.
pub(in crate::extract) fn code_spans(path: &str, source: &str) -> Option<Vec<Range<usize>>> {
    let comments = SingleThreadedComments::default();
    parse_from(source, 0, syntax_of(path), Some(&comments)).ok()?;
    let (leading, trailing) = comments.borrow_all();
    let all = leading.values().chain(trailing.values()).flatten();
    let mut gaps: Vec<_> = all.map(|comment| (offset(comment.span.lo), offset(comment.span.hi))).collect();
    gaps.sort_unstable();
    let starts = [0].into_iter().chain(gaps.iter().map(|gap| gap.1));
    Some(
        starts
            .zip(gaps.iter().map(|gap| gap.0).chain([source.len()]))
            .map(|(start, end)| start..end)
            .collect(),
    )
}

fn parse_from(
    source: &str,
    start: usize,
    syntax: Syntax,
    comments: Option<&dyn Comments>,
) -> Result<Module, Error> {
    let position = |offset: usize| BytePos(START + offset as u32);
    let input = StringInput::new(&source[start..], position(start), position(source.len()));
    let mut parser = Parser::new_from(Lexer::new(syntax, EsVersion::latest(), input, comments));
    let module = parser.parse_module()?;
    // After most errors that it recovers from, swc has the whole tree. After these it has guessed.
    parser.take_errors().into_iter().find(|error| is_malformed(error.kind())).map_or(Ok(module), Err)
}

fn is_malformed(error: &SyntaxError) -> bool {
    use SyntaxError as E;
    matches!(
        error,
        E::Eof
            | E::Expected(..)
            | E::Unexpected { .. }
            | E::UnexpectedChar { .. }
            | E::ExpectedSemiForExprStmt { .. }
            | E::UnterminatedBlockComment
            | E::UnterminatedStrLit
            | E::UnterminatedTpl
            | E::TS1003
            | E::TS1005
            | E::TS1109
            | E::TS1110
            | E::TS1185
    )
}

fn offset(position: BytePos) -> usize {
    position.0.saturating_sub(START) as usize
}

impl File<'_> {
    pub fn line(&self, span: Span) -> u32 {
        self.lines.line(offset(span.lo))
    }

    /// A node's source on one line, without comments.
    pub fn text(&self, span: Span) -> String {
        let mut rest = self.source.get(offset(span.lo)..offset(span.hi)).unwrap_or_default();
        let mut words = Vec::new();
        while let Some((code, comment)) = rest.split_once("/*") {
            words.extend(code.split_whitespace());
            rest = comment.split_once("*/").map_or("", |(_, after)| after);
        }
        words.extend(rest.split_whitespace());
        words.join(" ")
    }

    pub fn comment(&self, span: Span) -> Comment {
        self.comments.with_leading(span.lo, |comments| {
            let doc = comments.iter().rfind(|c| c.kind == CommentKind::Block && c.text.starts_with('*'));
            doc.map(|doc| read_comment(&doc.text)).unwrap_or_default()
        })
    }
}

fn read_comment(comment: &str) -> Comment {
    let mut prose = String::with_capacity(comment.len());
    let mut deprecated: Option<String> = None;
    let (mut tag, mut internal) = ("", false);
    for line in comment.lines().map(|line| line.trim_start().trim_start_matches('*').trim()) {
        let mut text = line;
        if line.starts_with('@') {
            let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
            if matches!(word, "@deprecated" | "@internal" | "@param") {
                (tag, text) = (word, rest);
            }
        }
        match tag {
            "" => prose.extend([text, "\n"]),
            "@deprecated" => deprecated.get_or_insert_default().extend([text, " "]),
            _ => internal |= tag == "@internal",
        }
    }
    Comment { docs: Docs::new(&prose), deprecated: deprecated.map(|text| text.trim().into()), internal }
}

pub(super) fn entity_path(name: &TsEntityName) -> Name {
    match name {
        TsEntityName::Ident(ident) => ident.sym.as_str().into(),
        TsEntityName::TsQualifiedName(name) => join(&entity_path(&name.left), &name.right.sym),
    }
}

/// `a.b.c`, where the expression is no more than that.
pub(super) fn expression_path(expr: &Expr) -> Option<Name> {
    match expr {
        Expr::Ident(ident) => Some(ident.sym.as_str().into()),
        Expr::Member(member) => match &member.prop {
            MemberProp::Ident(name) => Some(join(&expression_path(&member.obj)?, &name.sym)),
            _ => None,
        },
        _ => None,
    }
}

pub(super) fn string_of(expr: &Expr) -> Option<Name> {
    if let Expr::Lit(Lit::Str(text)) = expr { Some(text.value.to_string_lossy().into()) } else { None }
}

pub(super) fn property_name(key: &PropName) -> Option<Name> {
    match key {
        PropName::Ident(name) => Some(name.sym.as_str().into()),
        PropName::Str(text) => Some(text.value.to_string_lossy().into()),
        PropName::Num(number) => Some(number.value.to_string().into()),
        PropName::Computed(_) | PropName::BigInt(_) => None,
    }
}
