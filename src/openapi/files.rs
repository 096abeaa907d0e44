//! Takes the main file of a document, reads the others that it refers to, and follows references among them.
//!
//! Invariant: only files within the main one's folder are read. Any other reference is a gap, and is never fetched.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jsonptr::Pointer;
use percent_encoding::percent_decode_str;

use super::json::{Entry, Json};
use crate::error::Problem;
use crate::line_index::LineIndex;
use crate::model::{Gap, Location};

pub(super) const REFERENCE: &str = "$ref";
/// How many references may lead to each other.
const MOST_HOPS: usize = 100;

/// Takes a path below the main file's folder, and gives that file as JSON. `None` if it is not there.
pub(crate) type ReadFile<'a> = &'a dyn Fn(&str) -> Result<Option<String>, Problem>;

pub(super) struct File {
    pub path: Arc<str>,
    root: Json,
    lines: LineIndex,
}

pub(super) struct Files {
    main: String,
    all: BTreeMap<String, File>,
    /// The references that lead nowhere, each with its file.
    broken: RefCell<BTreeSet<(Arc<str>, String)>>,
}

/// A value, and the file from which its references start.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub file: &'a File,
    pub json: &'a Json,
}

impl<'a> Node<'a> {
    pub fn with(self, json: &'a Json) -> Self {
        Self { json, ..self }
    }

    pub fn get(self, key: &str) -> Self {
        self.with(self.json.get(key))
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.json.items().iter().map(move |item| self.with(item))
    }

    /// Without its extensions.
    pub fn entries(self) -> impl Iterator<Item = (&'a Entry, Self)> {
        let own = self.json.entries().iter().filter(|entry| !entry.key.starts_with("x-"));
        own.map(move |entry| (entry, self.with(&entry.value)))
    }

    /// Tells it from every other value of the document.
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.json) as usize
    }

    pub fn line(self, entry: &Entry) -> u32 {
        self.file.lines.line(entry.offset)
    }

    /// That of its first key.
    pub fn location(self) -> Location {
        let first = self.json.entries().iter().min_by_key(|entry| entry.offset);
        Location { file: self.file.path.clone(), line: first.map_or(1, |entry| self.line(entry)) }
    }
}

impl File {
    pub fn new(path: &str, text: &str) -> serde_json::Result<Self> {
        Ok(Self { path: path.into(), root: Json::parse(text)?, lines: LineIndex::new(text, 1) })
    }

    pub fn root(&self) -> Node<'_> {
        Node { file: self, json: &self.root }
    }
}

/// The file that a reference names, from the main one's folder. `None` for a URL, and for what is outside that folder.
fn target(from: &str, reference: &str) -> Option<String> {
    let relative = percent_decode_str(reference.split('#').next()?).decode_utf8_lossy();
    if relative.is_empty() {
        return Some(from.to_owned());
    } else if relative.starts_with('/') || relative.contains([':', '\\']) {
        return None;
    }
    let mut steps: Vec<_> = from.split('/').collect();
    steps.pop();
    for step in relative.split('/').filter(|step| !matches!(*step, "" | ".")) {
        if step == ".." { steps.pop().map(drop)? } else { steps.push(step) }
    }
    Some(steps.join("/"))
}

/// The references to other files, apart from those of examples and extensions, which may be of any kind.
fn outward<'j>(json: &'j Json, are_names: bool, found: &mut Vec<&'j str>) {
    found.extend(json.get(REFERENCE).text().filter(|reference| !reference.starts_with('#')));
    json.items().iter().for_each(|item| outward(item, false, found));
    for Entry { key, value, .. } in json.entries() {
        if are_names || !(key.starts_with("x-") || key.starts_with("example")) {
            outward(value, !are_names && matches!(key.as_str(), "properties" | "headers" | "schemas"), found);
        }
    }
}

impl Files {
    pub fn read(main: File, read: ReadFile) -> Result<Self, Problem> {
        let name = main.path.to_string();
        let (mut all, mut pending, mut seen) = (BTreeMap::new(), vec![main], BTreeSet::from([name.clone()]));
        while let Some(file) = pending.pop() {
            let mut references = Vec::new();
            outward(&file.root, false, &mut references);
            for path in references.iter().filter_map(|reference| target(&file.path, reference)) {
                let text = if seen.insert(path.clone()) { read(&path)? } else { None };
                let malformed =
                    |error| Problem::new(format!("{path} is not valid JSON: {error}"), "correct it");
                pending.extend(text.map(|text| File::new(&path, &text)).transpose().map_err(malformed)?);
            }
            all.insert(file.path.to_string(), file);
        }
        Ok(Self { main: name, all, broken: RefCell::default() })
    }

    pub fn main(&self) -> Node<'_> {
        self.all[&self.main].root()
    }

    pub fn find<'a>(&'a self, from: &'a File, reference: &str) -> Option<Node<'a>> {
        let file =
            if reference.starts_with('#') { from } else { self.all.get(&target(&from.path, reference)?)? };
        let pointer = percent_decode_str(reference.split_once('#').map_or("", |(_, pointer)| pointer))
            .decode_utf8_lossy();
        Some(Node { file, json: file.root.at(Pointer::parse(&*pointer).ok()?)? })
    }

    /// Where one reference leads. One that leads nowhere is noted as a gap.
    pub fn follow<'a>(&'a self, from: &'a File, reference: &str) -> Option<Node<'a>> {
        let found = self.find(from, reference);
        self.broken.borrow_mut().extend(found.is_none().then(|| (from.path.clone(), reference.to_owned())));
        found
    }

    /// What a value stands for that may be a reference. `None` if that leads nowhere.
    pub fn resolve<'a>(&'a self, mut node: Node<'a>) -> Option<Node<'a>> {
        for _ in 0..MOST_HOPS {
            let Some(reference) = node.json.get(REFERENCE).text() else { return Some(node) };
            node = self.follow(node.file, reference)?;
        }
        self.broken
            .borrow_mut()
            .insert((node.file.path.clone(), node.json.get(REFERENCE).text()?.to_owned()));
        None
    }

    pub fn gaps(&self) -> Vec<Gap> {
        let gap = |(file, reference): &(Arc<str>, String)| {
            let fault = match target(file, reference) {
                Some(_) => "leads nowhere",
                None => "is outside the document's folder, and is never fetched",
            };
            Gap { file: file.to_string(), reason: format!("its $ref {reference} {fault}"), ..Gap::default() }
        };
        self.broken.borrow().iter().map(gap).collect()
    }
}
