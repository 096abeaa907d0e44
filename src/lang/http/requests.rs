//! Takes the body of a function, and gives the verb and path of each request that it sends.
//!
//! The verb is a method's name (`client.post(path)`), an argument (`request("POST", path)`) or has a label
//! (`method: "POST"`). The path stands beside it, or has a label too.

use heck::ToSnakeCase;

use super::code::{Body, bare, last_name, receiver, text_of};
use super::payload;
use crate::lang::program::{Expr, Form, Item, Node, Stmt, THIS};
use crate::model::Name;
use crate::model::http::Sent;
use crate::model::wire::VERBS;

/// Variables may stand for each other along exponentially many ways.
const MOST_STEPS: usize = 500;

/// A route, where it can be read, and what is sent there.
pub(super) type Found = (Option<Name>, Vec<Sent>);

/// What a keyword, a property or a variable holds.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    Verb,
    Path,
    Payload,
    /// Headers, and what else is sent beside the payload.
    Aside,
}

fn label(name: &str) -> Option<Label> {
    let name = name.to_snake_case();
    let words: Vec<_> = name.split('_').collect();
    match words[..] {
        [.., "method"] => Some(Label::Verb),
        [.., "path"] | ["url"] => Some(Label::Path),
        _ if words.iter().any(|word| ["extra", "header", "headers", "path", "cookie"].contains(word)) => {
            Some(Label::Aside)
        }
        [
            ..,
            "body" | "json" | "data" | "files" | "query" | "params" | "parameter" | "parameters" | "request",
        ] => Some(Label::Payload),
        _ => None,
    }
}

fn verb(word: &str) -> Option<String> {
    VERBS.iter().find(|verb| verb.eq_ignore_ascii_case(word)).map(|verb| verb.to_uppercase())
}

/// The verb of `self._post`, `this._client.post` and `getAPIList`.
fn verb_called(callee: &Expr) -> Option<String> {
    let (name, on) = (last_name(callee), last_name(receiver(callee)?));
    let is_client = on.to_lowercase().ends_with("client")
        || (name.starts_with('_') && !name.starts_with("__") && ["self", THIS].contains(&on));
    verb(name.to_snake_case().trim_end_matches("_api_list")).filter(|_| is_client)
}

/// The text of a template, with the last name of each field between its braces.
fn template(written: &str) -> Option<String> {
    let is_template = written.ends_with('`') || written.starts_with("f\"") || written.starts_with("f'");
    let quote = written.chars().next_back().filter(|_| is_template)?;
    let (mut text, mut field, mut depth) = (String::new(), String::new(), 0_usize);
    for letter in written.split_once(quote)?.1.strip_suffix(quote)?.replace("${", "{").chars() {
        depth += usize::from(letter == '{');
        if depth > 0 { &mut field } else { &mut text }.push(letter);
        depth = depth.saturating_sub(usize::from(letter == '}'));
        if depth == 0 && !field.is_empty() {
            let mut words = field.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            text.extend(["{", words.rfind(|word| !word.is_empty()).unwrap_or_default(), "}"]);
            field.clear();
        }
    }
    Some(text)
}

struct Reader<'a, 'b> {
    body: &'b Body<'a>,
    source: &'a str,
    steps: usize,
}

impl<'a> Reader<'a, '_> {
    fn may_go_on(&mut self) -> bool {
        self.steps += 1;
        self.steps < MOST_STEPS
    }

    fn values(&self, name: &str) -> Vec<&'a Expr> {
        self.body.locals.get(name).cloned().unwrap_or_default()
    }

    /// Looks through the calls that fill in a path or join it to an address.
    fn path(&mut self, expr: &'a Expr) -> Option<String> {
        let written = self.source.get(expr.span.start..expr.span.end).filter(|_| self.may_go_on())?;
        let text = match (&expr.form, &bare(expr).form) {
            (Form::After(..), _) if let Some(text) = template(written) => text,
            (_, Form::Name(name)) => return self.values(name).into_iter().find_map(|value| self.path(value)),
            (_, Form::Call { callee, arguments }) => {
                let is_method = ["format", "replace"].contains(&last_name(callee));
                let first = receiver(callee).filter(|_| is_method).unwrap_or(callee);
                let taken = if last_name(callee) == "join" { arguments.last() } else { arguments.first() };
                let plain =
                    taken.filter(|item| !is_method && matches!(item, Item::Plain(_))).map(Item::value);
                return self.path(first).or_else(|| self.path(plain?));
            }
            _ => text_of(expr)?.into(),
        };
        let is_path = text.starts_with(|first: char| first == '/' || first.is_alphanumeric() || first == '.');
        Some(text).filter(|text| is_path && !text.contains("://") && !text.contains(char::is_whitespace))
    }

    /// Adds what has a label among these items, and within the options that they hold.
    fn labelled(&mut self, items: &'a [Item], found: &mut Vec<(Label, &'a Expr)>) {
        for item in items {
            let own = match item {
                Item::Named(name, ..) => label(name),
                Item::Plain(Expr { form: Form::Name(name), .. })
                    if name != "request" || self.values(name).is_empty() =>
                {
                    label(name)
                }
                _ => None,
            };
            match own {
                Some(own) => found.push((own, item.value())),
                None if matches!(item, Item::Named(name, ..) if !["options", "settings"].contains(&name.as_str())) =>
                    {}
                None => self.labelled_within(item.value(), found),
            }
        }
    }

    fn labelled_within(&mut self, expr: &'a Expr, found: &mut Vec<(Label, &'a Expr)>) {
        Node::Expr(expr).walk(&mut |node| match node {
            _ if !self.may_go_on() => false,
            Node::Expr(Expr { form: Form::Object(items) | Form::Call { arguments: items, .. }, .. }) => {
                self.labelled(items, found);
                false
            }
            Node::Expr(Expr { form: Form::Name(name), .. }) => {
                let objects = self
                    .values(name)
                    .into_iter()
                    .filter(|value| !matches!(bare(value).form, Form::Member { .. }));
                objects.for_each(|value| self.labelled_within(value, found));
                false
            }
            // What is only tested is not sent.
            Node::Expr(Expr { form: Form::Choice(all), .. }) => {
                all[1..].iter().for_each(|value| self.labelled_within(value, found));
                false
            }
            Node::Expr(Expr { form: Form::And(both), .. }) => {
                self.labelled_within(&both[1], found);
                false
            }
            Node::Expr(Expr { form: Form::Test(_) | Form::Not(_) | Form::Member { .. }, .. })
            | Node::Stmt(Stmt::Declare(..)) => false,
            _ => true,
        });
    }

    fn labelled_path(&mut self, labelled: &[(Label, &'a Expr)]) -> Option<String> {
        self.steps = 0;
        of_label(labelled, Label::Path).find_map(|value| self.path(value))
    }

    fn of_call(&mut self, callee: &'a Expr, arguments: &'a [Item]) -> Option<Found> {
        let plain: Vec<_> =
            arguments.iter().filter(|item| matches!(item, Item::Plain(_))).map(Item::value).collect();
        let given = || {
            verb(&text_of(plain.first()?)?).filter(|_| last_name(callee).to_lowercase().contains("request"))
        };
        let stated =
            verb_called(callee).map(|verb| (verb, plain.first())).or_else(|| Some((given()?, plain.get(1))));
        if stated.is_none() && labelled_verb(arguments).is_none() {
            return None;
        }
        let mut labelled = Vec::new();
        self.steps = 0;
        self.labelled(arguments, &mut labelled);
        let path = self.labelled_path(&labelled);
        let (verb, path) =
            match (stated, of_label(&labelled, Label::Verb).find_map(|value| verb(&text_of(value)?))) {
                (Some((verb, beside)), other) => {
                    let path =
                        beside.and_then(|path| self.path(path)).or(path).filter(|path| path.starts_with('/'));
                    (other.unwrap_or(verb), path)
                }
                (None, verb) => (verb?, path.or_else(|| self.path(plain.first()?))),
            };
        Some(found(&verb, path, || payload::sent(self.body, of_label(&labelled, Label::Payload), &[])))
    }

    /// Where the verb and the path meet in no call, the labels are the names of variables.
    fn of_variables(&mut self) -> Option<Found> {
        let values = || self.body.assigned.iter().map(|(_, value)| bare(value));
        let objects = values()
            .filter_map(|value| if let Form::Object(items) = &value.form { Some(&items[..]) } else { None });
        let verb =
            self.body.calls.iter().map(|(_, arguments)| *arguments).chain(objects).find_map(labelled_verb)?;
        let labelled: Vec<_> =
            self.body.assigned.iter().filter_map(|(name, value)| Some((label(name)?, *value))).collect();
        let path = self.labelled_path(&labelled).filter(|path| path.starts_with('/'))?;
        let names = self.body.entries.keys().copied().filter(|name| label(name) == Some(Label::Payload));
        let filled: Vec<_> = names.collect();
        Some(found(&verb, Some(path), || {
            payload::sent(self.body, of_label(&labelled, Label::Payload), &filled)
        }))
    }
}

fn found(verb: &str, path: Option<String>, sent: impl FnOnce() -> Vec<Sent>) -> Found {
    path.map_or((None, Vec::new()), |path| {
        (Some(format!("{verb} /{}", path.trim_start_matches('/')).into()), sent())
    })
}

fn of_label<'a>(labelled: &[(Label, &'a Expr)], wanted: Label) -> impl Iterator<Item = &'a Expr> {
    labelled.iter().filter(move |(own, _)| *own == wanted).map(|(_, value)| *value)
}

/// Among these items, or in an object that is one of them.
fn labelled_verb(items: &[Item]) -> Option<String> {
    items.iter().find_map(|item| match (item, &item.value().form) {
        (Item::Named(name, ..), Form::Object(_)) if label(name).is_some() => None,
        (_, Form::Object(inner)) => labelled_verb(inner),
        (Item::Named(name, _, value), _) => {
            verb(&text_of(value)?).filter(|_| label(name) == Some(Label::Verb))
        }
        _ => None,
    })
}

pub(super) fn of(body: &Body, source: &str) -> Vec<Found> {
    let mut reader = Reader { body, source, steps: 0 };
    let (read, unread): (Vec<_>, Vec<_>) = body
        .calls
        .iter()
        .filter_map(|(callee, arguments)| reader.of_call(callee, arguments))
        .partition(|(route, _)| route.is_some());
    if read.is_empty() { reader.of_variables().map_or(unread, |found| vec![found]) } else { read }
}
