//! Takes the text of a declaration file, and gives a shorter one for the parser, without comments and plain properties.
//!
//! Nearly all of a generated `.d.ts` is lines such as `size?: pulumi.Input<inputs.Size>;` with a comment
//! above each. They are cut out and listed, and the parser gets what is left. Their types differ in
//! little but a name, so each is parsed once on each thread with a hole for that name, and then converted
//! by the same code as any other type. Of an interface in a namespace, often only an empty statement is left.
//!
//! Invariant: the API read from a skeleton equals the API read from the whole file. On any doubt, here or
//! later, the caller parses the whole file.

use std::cell::RefCell;
use std::rc::Rc;

use swc_ecma_ast::{
    TsFnParam, TsKeywordTypeKind as Keyword, TsType, TsTypeElement, TsUnionOrIntersectionType,
};

use super::lines::{Line, code_lines};
use super::parser::{self, CutBody, Cuts, HOLE, Property, is_string};
use crate::lang::remembered::Remembered;
use crate::lang::scan::{ByteSet, NAME};

const PATH: ByteSet = NAME.and(b".");
const PLAIN_HEADER: ByteSet = PATH.and(b" ,");
const LONGEST_TYPE: usize = 400;

/// `None` for a type that the parser has to see in its place.
type Templates = Remembered<Option<Rc<TsType>>>;

thread_local! {
    static TEMPLATES: RefCell<Templates> = RefCell::default();
}

/// What is left for the parser, and what was cut from it.
pub(super) fn of(source: &str) -> Option<(String, Cuts<'_>)> {
    let lines = code_lines(source)?;
    let (mut text, mut holed, mut cuts) = (String::new(), String::new(), Cuts::default());
    // The first line of the interface or class that is open, and its properties so far.
    let mut open: Option<(&Line, Vec<Property>)> = None;
    let (mut rest, mut starts_member) = (&lines[..], false);
    while let Some(line) = rest.first() {
        if let Some((header, properties)) = open.as_mut().filter(|_| starts_member)
            && let Some((property, length)) = property(source, rest, header.depth, &mut holed)
        {
            properties.push(property);
            rest = &rest[length..];
            continue;
        }
        let closed = open.take_if(|(header, _)| line.least_depth < header.depth);
        if let Some(start) = closed.as_ref().and_then(|(header, _)| start_of_emptied(&text, header)) {
            text.replace_range(start.., ";");
        } else {
            cuts.docs.extend(line.doc.map(|doc| (text.len(), doc)));
            cuts.line_numbers.push(line.number);
            text.push_str(line.text);
        }
        if let Some((header, properties)) = closed {
            (line.text == "}").then_some(())?;
            let body = CutBody { text: &source[header.start..line.end()], line: header.number, properties };
            cuts.bodies.push((text.len(), body));
        }
        text.push('\n');
        starts_member = match &open {
            Some((header, _)) => line.depth == header.depth && line.text.ends_with(';'),
            None => {
                open = opens_body(line.text).then(|| (line, Vec::new()));
                open.is_some()
            }
        };
        rest = &rest[1..];
    }
    Some((text, cuts))
}

/// Where the header of an interface starts, if nothing else is left of it and an empty statement can take its place.
fn start_of_emptied(text: &str, header: &Line) -> Option<usize> {
    let before = text.strip_suffix('\n')?.strip_suffix(header.text)?;
    let is_statement = before.ends_with(";\n") || before.ends_with("{\n");
    (is_statement && header.depth > 1 && parser::bare_interface(header.text).is_some())
        .then_some(before.len())
}

fn opens_body(line: &str) -> bool {
    let Some(header) = line.strip_suffix(" {") else { return false };
    let header = header.strip_prefix("export ").unwrap_or(header);
    let header = header.strip_prefix("declare ").unwrap_or(header);
    (header.starts_with("interface ") || header.starts_with("class ")) && PLAIN_HEADER.holds_all(header)
}

/// The plain property that starts these lines, and how many of them it takes.
fn property<'a>(
    source: &'a str,
    lines: &[Line<'a>],
    depth: usize,
    holed: &mut String,
) -> Option<(Property<'a>, usize)> {
    let first = lines.first()?;
    let declaration = first.text.strip_prefix("readonly ").unwrap_or(first.text);
    let (name, rest) = declaration.split_at(NAME.span(declaration));
    let annotation = rest.strip_prefix('?').unwrap_or(rest).strip_prefix(": ")?;
    let last = lines.iter().position(|line| line.depth <= depth)?;
    let ty = source[first.end() - annotation.len()..lines[last].end()].strip_suffix(';')?;
    if !name.starts_with(|first: char| !first.is_ascii_digit())
        || name == "constructor"
        || ty.len() > LONGEST_TYPE
    {
        return None;
    }
    let (template, filling) = template(ty, holed)?;
    let (optional, readonly) = (rest.starts_with('?'), declaration.len() < first.text.len());
    Some((
        Property { name, optional, readonly, template, filling, line: first.number, doc: first.doc },
        last + 1,
    ))
}

/// Whether a path starts with one of the names under which generated code imports its nested types. They only decide how
/// many types share a template.
fn is_nested_type(path: &str) -> bool {
    path.starts_with("inputs.") || path.starts_with("outputs.") || path.starts_with("enums.")
}

/// A type with a hole for the first nested type that it names, and that name. `holed` is room for its text.
fn template<'a>(ty: &'a str, holed: &mut String) -> Option<(Rc<TsType>, &'a str)> {
    let (mut start, mut end) = (0, 0);
    while end < ty.len() && !is_nested_type(&ty[start..end]) {
        start = PATH.next(ty.as_bytes(), end);
        end = start + PATH.span(&ty[start..]);
    }
    let filling = Some(&ty[start..end]).filter(|path| is_nested_type(path)).unwrap_or_default();
    let is_name =
        |step: &[u8]| step.first().is_some_and(|first| *first == b'_' || first.is_ascii_alphabetic());
    let text = match filling {
        "" => ty,
        _ if !filling.as_bytes().split(|&byte| byte == b'.').all(is_name) => return None,
        _ => {
            holed.clear();
            holed.extend([&ty[..start], HOLE, &ty[end..]]);
            holed
        }
    };
    if memchr::memchr(HOLE.as_bytes()[0], ty.as_bytes()).is_some() {
        return None;
    }
    let template = TEMPLATES.with_borrow_mut(|known| {
        known.get(text, || Some(parser::lone_type(text).filter(is_plain).map(Rc::new)))
    })?;
    Some((template?, filling))
}

/// Whether a type can be converted without looking at its text or its place.
fn is_plain(ty: &TsType) -> bool {
    match ty {
        TsType::TsKeywordType(keyword) => matches!(
            keyword.kind,
            Keyword::TsStringKeyword
                | Keyword::TsNumberKeyword
                | Keyword::TsBooleanKeyword
                | Keyword::TsUndefinedKeyword
                | Keyword::TsAnyKeyword
                | Keyword::TsNullKeyword
        ),
        TsType::TsParenthesizedType(inner) => is_plain(&inner.type_ann),
        TsType::TsArrayType(array) => is_plain(&array.elem_type),
        TsType::TsUnionOrIntersectionType(TsUnionOrIntersectionType::TsUnionType(union)) => {
            union.types.iter().all(|arm| is_plain(arm))
        }
        TsType::TsTypeLit(object) => matches!(&object.members[..],
            [TsTypeElement::TsIndexSignature(index)] if matches!(&index.params[..], [TsFnParam::Ident(key)] if key.type_ann.as_ref().is_some_and(|key| is_string(&key.type_ann))) && index.type_ann.as_ref().is_some_and(|value| is_plain(&value.type_ann))),
        TsType::TsTypeRef(reference) => match reference.type_params.as_ref().map(|list| &list.params[..]) {
            None => parser::entity_path(&reference.type_name)
                .split_once(HOLE)
                .is_none_or(|around| around == ("", "")),
            Some([inner]) => {
                // A name without a dot may be `Array` or the like, which a declaration of the file can hide.
                let wrapper = parser::entity_path(&reference.type_name);
                wrapper.contains('.') && !wrapper.contains(HOLE) && is_plain(inner)
            }
            Some(_) => false,
        },
        _ => false,
    }
}
