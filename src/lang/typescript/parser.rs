//! Takes the text of one file, and gives swc's syntax tree for it, with the line, text and doc comment of any node.

use std::ops::Range;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};
use swc_common::comments::{CommentKind, Comments, SingleThreadedComments};
use swc_common::{BytePos, Span, Spanned};
use swc_ecma_ast::{
    EsVersion, Expr, Lit, MemberProp, Module, PropName, TsEntityName, TsKeywordTypeKind, TsType,
};
use swc_ecma_parser::error::{Error, SyntaxError};
use swc_ecma_parser::{EsSyntax, Lexer, Parser, StringInput, Syntax, TsSyntax};

use super::comment::Comment;
use super::paths::is_declarations;
use super::tokens::Guarded;
use crate::lang::parsing::Unparsed;
use crate::lang::scan::NAME;
use crate::line_index::LineIndex;
use crate::model::{Name, SLOT, Stability, join};

/// swc keeps position 0 for nodes that have no source.
const START: u32 = 1;

pub(super) struct File<'a> {
    pub path: Arc<str>,
    pub module: Module,
    pub source: &'a str,
    lines: LineIndex,
    comments: SingleThreadedComments,
    /// Empty unless `source` is a skeleton.
    cuts: Cuts<'a>,
}

/// What was taken out of a file to make its skeleton. Offsets are in the skeleton, and ascend.
#[derive(Default)]
pub(super) struct Cuts<'a> {
    /// For each line that is left, its number in the file.
    pub line_numbers: Vec<u32>,
    /// By the start of what they describe.
    pub docs: Vec<(usize, &'a str)>,
    /// By the end of their interface or class.
    pub bodies: Vec<(usize, CutBody<'a>)>,
}

pub(super) struct CutBody<'a> {
    /// The whole declaration as it is in the file, and its first line.
    pub text: &'a str,
    pub line: u32,
    pub properties: Vec<Property<'a>>,
}

/// The name of the interface that a text starts with, if that has no modifier, type parameter or base.
pub(super) fn bare_interface(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("interface ")?;
    let (name, body) = rest.split_at(NAME.span(rest));
    (name.starts_with(|first: char| first.is_ascii_uppercase()) && body.starts_with(" {")).then_some(name)
}

/// Stands for a name in the template of a type.
pub(super) const HOLE: &str = "$";

pub(super) struct Property<'a> {
    pub name: &'a str,
    pub optional: bool,
    pub readonly: bool,
    pub template: Rc<TsType>,
    /// The name that belongs in the template's hole, or "".
    pub filling: &'a str,
    pub line: u32,
    pub doc: Option<&'a str>,
}

pub(super) fn parse<'a>(path: &str, source: &'a str) -> Result<File<'a>, Unparsed> {
    let syntax = syntax_of(path);
    let comments = SingleThreadedComments::default();
    let lines = LineIndex::new(source, 1);
    match parse_from(source, 0, syntax, syntax.typescript().then_some(&comments)) {
        Ok(module) => Ok(File { path: path.into(), module, source, lines, comments, cuts: Cuts::default() }),
        Err(error) => {
            // swc backs out of a faulty `export` and blames the next word. From there it finds the fault.
            let start = offset(error.span().lo);
            let is_blamed = source.get(..start).is_some_and(|before| before.trim_end().ends_with("export"));
            let error =
                is_blamed.then(|| parse_from(source, start, syntax, None).err()).flatten().unwrap_or(error);
            Err(Unparsed { line: lines.line(offset(error.span().lo)), cause: error.kind().msg().into() })
        }
    }
}

pub(super) fn parse_skeleton<'a>(path: &str, source: &'a str, cuts: Cuts<'a>) -> Option<File<'a>> {
    let module = parse_from(source, 0, syntax_of(path), None).ok()?;
    let (lines, comments) = (LineIndex::new(source, 0), SingleThreadedComments::default());
    Some(File { path: path.into(), module, source, lines, comments, cuts })
}

pub(super) fn lone_type(text: &str) -> Option<TsType> {
    let source = format!("type T = [{text}];");
    let module = parse_from(&source, 0, syntax_of(".d.ts"), None).ok()?;
    let [statement] = &module.body[..] else { return None };
    let tuple = statement.as_stmt()?.as_decl()?.as_ts_type_alias()?.type_ann.as_ts_tuple_type()?;
    let ty = &tuple.elem_types.first()?.ty;
    (source.get(offset(ty.span().lo)..offset(ty.span().hi)) == Some(text)).then(|| (**ty).clone())
}

fn syntax_of(path: &str) -> Syntax {
    match path.ends_with("js") || path.ends_with(".jsx") {
        true => Syntax::Es(EsSyntax { jsx: true, decorators: true, ..EsSyntax::default() }),
        false => Syntax::Typescript(TsSyntax {
            dts: is_declarations(path),
            tsx: path.ends_with(".tsx"),
            decorators: true,
            ..TsSyntax::default()
        }),
    }
}

/// The offsets of the text between comments. `None` if the file does not parse.
pub(crate) fn code_spans(path: &str, source: &str) -> Option<Vec<Range<usize>>> {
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
    let mut parser = Parser::new_from(Guarded::new(Lexer::new(syntax, EsVersion::latest(), input, comments)));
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

pub(super) fn offset(position: BytePos) -> usize {
    position.0.saturating_sub(START) as usize
}

impl<'a> File<'a> {
    pub fn line(&self, span: Span) -> u32 {
        let line = self.lines.line(offset(span.lo));
        self.cuts.line_numbers.get(line as usize).copied().unwrap_or(line)
    }

    /// A node's source on one line, without comments, and with a slot in place of each of these parts.
    pub fn text(&self, span: Span, slots: &[Span]) -> String {
        static COMMENT_OR_STRING: LazyLock<Option<Regex>> = LazyLock::new(|| {
            Regex::new(r#"(?s)/\*.*?\*/|//[^\n]*|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`)"#)
                .ok()
        });
        let starts = [span.lo].into_iter().chain(slots.iter().map(|slot| slot.hi));
        let pieces = starts.zip(slots.iter().map(|slot| slot.lo).chain([span.hi]));
        let pieces = pieces.map(|(start, end)| {
            self.source.get(offset(start)..offset(end)).unwrap_or_default().replace(SLOT, "?")
        });
        let mut code = pieces.collect::<Vec<_>>().join(&SLOT.to_string());
        if (code.contains("/*") || code.contains("//"))
            && let Some(pattern) = &*COMMENT_OR_STRING
        {
            let keep_strings =
                |found: &Captures| found.get(1).map_or(" ", |string| string.as_str()).to_owned();
            code = pattern.replace_all(&code, keep_strings).into_owned();
        }
        code.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn with_doc<T>(&self, span: Span, read: impl FnOnce(Option<&str>) -> T) -> T {
        if !self.cuts.line_numbers.is_empty() {
            return read(found_at(&self.cuts.docs, span.lo).copied());
        }
        self.comments.with_leading(span.lo, |comments| {
            let doc = comments.iter().rfind(|c| c.kind == CommentKind::Block && c.text.starts_with('*'));
            read(doc.map(|doc| doc.text.as_str()))
        })
    }

    pub fn comment(&self, span: Span) -> Comment {
        self.with_doc(span, Comment::of)
    }

    pub fn is_internal(&self, span: Span) -> bool {
        self.with_doc(span, |doc| {
            Comment::of(doc.filter(|doc| doc.contains("@internal"))).stability == Stability::Internal
        })
    }

    pub fn cut_bodies(&self) -> usize {
        self.cuts.bodies.len()
    }

    /// What was cut from the body of this interface or class.
    pub fn cut_body(&self, body: Span) -> Option<&CutBody<'a>> {
        found_at(&self.cuts.bodies, body.hi)
    }
}

fn found_at<T>(cuts: &[(usize, T)], position: BytePos) -> Option<&T> {
    cuts.binary_search_by_key(&offset(position), |(offset, _)| *offset).ok().map(|index| &cuts[index].1)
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

pub(super) fn is_string(ty: &TsType) -> bool {
    ty.as_ts_keyword_type().is_some_and(|keyword| keyword.kind == TsKeywordTypeKind::TsStringKeyword)
}
