//! Takes the lines of a file, and gives a short module with only its requests and its tables, to be parsed in its place.

use std::sync::LazyLock;

use regex::Regex;

use crate::lang::python::lines::{Line, find_outermost};
use crate::lang::scan::NAME;
use crate::model::wire::VERBS;

fn pattern(text: &str) -> Regex {
    Regex::new(&text.replace("VERB", &VERBS.join("|"))).expect("the pattern is valid")
}

const REQUEST: &str =
    r#"(self\._|client\.)(VERB)(_api_list)?\(|(method['"]?[=:] ?|request(_\w+)?\(\s*)['"](?i:VERB)['"]"#;
const TABLE: &str =
    "alias=|_field_remappings|attribute_map|openapi_types|allowed_values|_composed_schemas|_nullable = True";
static SENDS: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?-u){REQUEST}")));
static IS_TABLE: LazyLock<Regex> = LazyLock::new(|| pattern(TABLE));

#[derive(Default)]
pub(super) struct Excerpt {
    pub text: String,
    /// The offset of each statement, and its line in the file.
    starts: Vec<(usize, u32)>,
    /// Whether the file has any request.
    sends: bool,
}

pub(super) fn of(source: &str, lines: &[Line]) -> Option<Excerpt> {
    let mut excerpt = Excerpt { sends: SENDS.is_match(source), ..Excerpt::default() };
    if excerpt.sends || IS_TABLE.is_match(source) {
        excerpt.block(lines, 0);
    }
    Some(excerpt).filter(|excerpt| !excerpt.text.is_empty())
}

fn declared<'a>(line: &Line<'a>, keyword: &str) -> Option<&'a str> {
    let rest = line.text.trim_start_matches("async ").strip_prefix(keyword)?;
    Some(&rest[..NAME.span(rest)])
}

/// The statement that a line of a body holds, if it has one that may bear on a request.
fn statement<'a>(line: &Line<'a>) -> Option<&'a str> {
    match line.text.trim_start_matches("async ").strip_prefix("with ") {
        Some(opened) => {
            Some(opened.rsplit_once(" as ").map_or(opened.trim_end_matches(':'), |(value, _)| value))
        }
        None if line.text.ends_with(':') || line.text.starts_with("raise ") || line.docstring().is_some() => {
            None
        }
        None => Some(line.text),
    }
}

impl Excerpt {
    pub fn line_at(&self, offset: usize) -> u32 {
        let before = self.starts.partition_point(|(start, _)| *start <= offset);
        let Some(&(start, line)) = self.starts[..before].last() else { return 0 };
        line + self.text.get(start..offset).unwrap_or_default().matches('\n').count() as u32
    }

    fn write(&mut self, depth: usize, line: &Line, pieces: &[&str]) {
        self.starts.push((self.text.len(), line.number));
        self.text.extend(std::iter::repeat_n(" ", depth).chain(pieces.iter().copied()).chain(["\n"]));
    }

    /// Writes a header and what `fill` puts below it, or nothing if that is nothing.
    fn under(&mut self, depth: usize, line: &Line, header: &[&str], fill: impl FnOnce(&mut Self)) {
        let (length, statements) = (self.text.len(), self.starts.len());
        self.write(depth, line, header);
        fill(self);
        if self.starts.len() == statements + 1 {
            self.text.truncate(length);
            self.starts.pop();
        }
    }

    /// The lines of a module or a class.
    fn block(&mut self, mut lines: &[Line], depth: usize) {
        while let [line, rest @ ..] = lines {
            let (body, after) = rest.split_at(line.nested as usize);
            lines = after;
            if let Some(name) = declared(line, "class ") {
                self.under(depth, line, &["class ", name, ":"], |it| it.block(body, depth + 1));
            } else if let Some(name) = declared(line, "def ") {
                self.function(name, line, body, depth);
            } else if line.text.ends_with(':') {
                lines = rest;
            } else if depth > 0 && IS_TABLE.is_match(line.text) && line.docstring().is_none() {
                self.write(depth, line, &[line.text]);
            }
        }
    }

    fn function(&mut self, name: &str, header: &Line, body: &[Line], depth: usize) {
        let is_table = IS_TABLE.is_match(name);
        if !self.sends && !is_table {
            return;
        }
        let statements: Vec<_> = body.iter().filter_map(|line| Some((line, statement(line)?))).collect();
        let kept: Vec<_> = match statements.iter().rposition(|(_, text)| SENDS.is_match(text)) {
            Some(_) if name == "__init__" => {
                return statements.iter().for_each(|(line, _)| self.endpoint(line, depth));
            }
            Some(last) => statements[..=last].iter().collect(),
            None if is_table => statements.iter().collect(),
            None => {
                let helpers = [format!("self.{name}_"), format!("self._{}_", name.trim_start_matches('_'))];
                statements
                    .iter()
                    .filter(|(_, text)| helpers.iter().any(|helper| text.contains(helper)))
                    .collect()
            }
        };
        self.under(depth, header, &["def ", name, "(self):"], |it| {
            kept.iter().for_each(|(line, text)| it.write(depth + 1, line, &[text]))
        });
    }

    /// An object that a constructor makes for each route counts as a method that sends there.
    fn endpoint(&mut self, line: &Line, depth: usize) {
        if let Some(assignment) = line.text.strip_prefix("self.").filter(|text| SENDS.is_match(text))
            && let Some(equals) = find_outermost(assignment, b"=")
        {
            let name = &assignment[..NAME.span(assignment)];
            self.write(depth, line, &["def ", name, "(self): return ", &assignment[equals + 1..]]);
        }
    }
}
