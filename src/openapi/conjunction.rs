//! Takes some schemas that a value must all meet, and gives every schema that they bring in by `$ref` and `allOf`.

use super::files::{Files, Node, REFERENCE};
use super::json::Json;
use crate::model::Name;

const CHOICES: [&str; 2] = ["oneOf", "anyOf"];
/// The keywords that say nothing of which values are valid, or that are read apart from those that do.
const ASIDE: [&str; 19] = [
    "$comment",
    "$defs",
    "$ref",
    "$schema",
    "allOf",
    "anyOf",
    "default",
    "deprecated",
    "description",
    "discriminator",
    "example",
    "examples",
    "externalDocs",
    "nullable",
    "oneOf",
    "readOnly",
    "title",
    "writeOnly",
    "xml",
];

#[derive(Clone, Default)]
pub(super) struct Conjunction<'a> {
    /// The outermost first.
    pub schemas: Vec<Node<'a>>,
    /// The last step of the first reference that was followed.
    pub name: Option<Name>,
    /// Whether one of them has 3.0's `nullable`.
    pub is_nullable: bool,
    /// The references that lead nowhere.
    pub broken: Vec<&'a str>,
}

/// `Pot` of `#/components/schemas/Pot`, and `pot` of `parts/pot.yaml`.
pub(super) fn name_of(reference: &str) -> Name {
    let last = reference.trim_end_matches('#').rsplit('/').next().unwrap_or(reference);
    let is_file = !reference.contains("#/");
    last.rsplit_once('.').filter(|_| is_file).map_or(last, |(stem, _)| stem).replace(['.', '#'], "-").into()
}

impl<'a> Conjunction<'a> {
    pub fn of(files: &'a Files, schemas: impl IntoIterator<Item = Node<'a>>) -> Self {
        schemas.into_iter().fold(Self::default(), |all, schema| all.and(files, schema))
    }

    pub fn and(mut self, files: &'a Files, schema: Node<'a>) -> Self {
        let mut pending = vec![schema];
        while let Some(node) = pending.pop() {
            if self.has(node) {
                continue;
            }
            self.schemas.push(node);
            self.is_nullable |= node.json.get("nullable").is_true();
            pending.extend(node.json.get("allOf").items().iter().rev().map(|item| node.with(item)));
            if let Some(reference) = node.json.get(REFERENCE).text() {
                self.name.get_or_insert_with(|| name_of(reference));
                match files.follow(node.file, reference) {
                    Some(target) => pending.push(target),
                    None => self.broken.push(reference),
                }
            }
        }
        self
    }

    pub fn has(&self, node: Node) -> bool {
        self.schemas.iter().any(|own| own.address() == node.address())
    }

    /// The value of a keyword in each schema that has it.
    pub fn each(&self, keyword: &'a str) -> impl Iterator<Item = Node<'a>> {
        self.schemas.iter().filter_map(move |schema| Some(schema.with(&schema.json.entry(keyword)?.value)))
    }

    pub fn first(&self, keyword: &'a str) -> Option<&'a Json> {
        self.each(keyword).next().map(|node| node.json)
    }

    pub fn says(&self, keyword: &'a str) -> bool {
        self.each(keyword).any(|node| node.json.is_true())
    }

    /// The `oneOf` and `anyOf` lists of which no arm is among the schemas yet.
    pub fn open_choices(&self, files: &'a Files) -> impl Iterator<Item = Node<'a>> {
        let is_taken = move |arm: Node<'a>| {
            let target = arm.json.get(REFERENCE).text().and_then(|reference| files.find(arm.file, reference));
            self.has(arm) || target.is_some_and(|target| self.has(target))
        };
        let lists = CHOICES.into_iter().flat_map(|keyword| self.each(keyword));
        lists.filter(move |list| list.items().next().is_some() && !list.items().any(is_taken))
    }

    /// The same for two conjunctions that have the same values, `null` aside.
    pub fn identity(&self, files: &'a Files) -> Vec<usize> {
        let constrains =
            |schema: &&Node| schema.entries().any(|(entry, _)| ASIDE.binary_search(&&*entry.key).is_err());
        let own = self.schemas.iter().filter(constrains).copied().chain(self.open_choices(files));
        let mut addresses: Vec<_> = own.map(Node::address).collect();
        addresses.sort_unstable();
        addresses
    }
}
