//! Takes schemas, and gives their types.
//!
//! An object, and whatever a reference names, becomes a symbol that is filled in later. So nothing here recurses
//! through a reference, and a cycle needs no care.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::bounds::{self, bounded};
use super::conjunction::Conjunction;
use super::files::{Files, Node};
use super::json::Json;
use crate::error::Problem;
use crate::model::wire::UNNAMED;
use crate::model::{
    Docs, Interface, Item, Location, Member, Name, Primitive, STRING_INDEX, Side, Symbol, Traits, Type,
    Visibility, copy_name, join, sort_members,
};

/// `oneOf` lists that stand side by side multiply.
const MOST_SCHEMAS: usize = 2_000_000;
const MOST_CHOICES_IN_A_ROW: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Object,
    Alias,
}

pub(super) struct Schemas<'a> {
    pub files: &'a Files,
    pub symbols: Vec<Symbol>,
    known: FxHashMap<(Form, Vec<usize>), Name>,
    names: FxHashSet<Name>,
    pending: Vec<(Form, Name, Conjunction<'a>)>,
    steps: usize,
    depth: usize,
}

fn literal(json: &Json) -> Type {
    match json {
        Json::Null => Type::NULL,
        Json::Boolean(value) => Type::boolean_literal(*value),
        Json::Number(number) => Type::number_literal(*number),
        Json::Text(text) => Type::string_literal(text),
        Json::List(_) | Json::Map(_) => Type::Opaque(json.written().to_string().into()),
    }
}

/// What all the sets have. `None` if there are none.
fn common<T: Ord>(sets: impl Iterator<Item = BTreeSet<T>>) -> Option<BTreeSet<T>> {
    sets.reduce(|mut all, next| {
        all.retain(|value| next.contains(value));
        all
    })
}

const KINDS: [&str; 7] = ["string", "integer", "number", "boolean", "null", "array", "object"];

/// The words of `type`, or what the other keywords imply.
fn kinds<'a>(all: &Conjunction<'a>) -> Option<BTreeSet<&'a str>> {
    let stated = all.each("type").map(|node| {
        let mut words: BTreeSet<_> =
            node.json.items().iter().chain([node.json]).filter_map(|word| word.word(&KINDS)).collect();
        words.extend(words.contains("number").then_some("integer"));
        words
    });
    let implied = [
        ("properties", "object"),
        ("additionalProperties", "object"),
        ("required", "object"),
        ("items", "array"),
    ];
    let implied = || {
        implied.into_iter().find(|(keyword, _)| all.first(keyword).is_some()).map(|(_, kind)| [kind].into())
    };
    let mut kinds = common(stated).or_else(implied)?;
    if kinds.contains("number") {
        kinds.remove("integer");
    }
    Some(kinds)
}

impl<'a> Schemas<'a> {
    pub fn new(files: &'a Files) -> Self {
        let (symbols, known, names, pending, steps, depth) = Default::default();
        Self { files, symbols, known, names, pending, steps, depth }
    }

    /// A member of the type that all these schemas give. `place` makes the names of the objects within it unique.
    pub fn member(
        &mut self,
        name: &str,
        schemas: impl IntoIterator<Item = Node<'a>>,
        place: &str,
        line: u32,
    ) -> Member {
        let all = Conjunction::of(self.files, schemas);
        let mut member = Member::new(name, self.type_of(&all, &join(place, name)), line);
        member.traits.set(Traits::READ_ONLY, all.says("readOnly"));
        member.traits.set(Traits::WRITE_ONLY, all.says("writeOnly"));
        member.deprecated = all.says("deprecated").then(|| "".into());
        member.default = all.first("default").map(|default| default.written().to_string().into());
        member.docs = Docs::new(all.first("description").and_then(Json::text).unwrap_or_default());
        member.required = Some(false);
        member
    }

    /// Declares an interface that no schema stands for, such as that of a body's media types.
    pub fn holder(&mut self, place: &str, members: Vec<Member>, location: Location) -> Type {
        let name = self.unique(UNNAMED, place);
        self.declare(name.clone(), interface(members), location);
        Type::Named(name.into())
    }

    /// Fills in all that has been named.
    pub fn finish(&mut self) -> Result<(), Problem> {
        while let Some((form, name, all)) = self.pending.pop() {
            let place =
                name.rsplit('#').next().filter(|tag| tag.parse::<u32>().is_err()).unwrap_or(&name).to_owned();
            let item = match form {
                Form::Object => interface(self.properties(&all, &place)),
                Form::Alias => Item::alias(self.spelled_out(&all, &place)),
            };
            let at = all
                .schemas
                .iter()
                .find(|schema| schema.json.entry("properties").is_some())
                .or(all.schemas.last());
            self.declare(name, item, at.copied().unwrap_or(self.files.main()).location());
        }
        let help = "its oneOf and anyOf lists multiply; give each variant as one schema";
        (self.steps <= MOST_SCHEMAS)
            .then_some(())
            .ok_or_else(|| Problem::new(format!("it stands for more than {MOST_SCHEMAS} schemas"), help))
    }

    fn declare(&mut self, name: Name, item: Item, location: Location) {
        let symbol = Symbol::new(name, item, Side::Both, location);
        self.symbols.push(Symbol { visibility: Visibility::Private, states_defaults: true, ..symbol });
    }

    fn unique(&mut self, shown: &str, place: &str) -> Name {
        let first = if shown == UNNAMED { copy_name(shown, place) } else { shown.into() };
        let name = if self.names.contains(&first) {
            copy_name(&first, &self.names.len().to_string())
        } else {
            first
        };
        self.names.insert(name.clone());
        name
    }

    fn named(&mut self, form: Form, all: &Conjunction<'a>, place: &str) -> Type {
        let key = (form, all.identity(self.files));
        if let Some(name) = self.known.get(&key) {
            return Type::Named(name.clone().into());
        }
        let name = self.unique(all.name.as_deref().unwrap_or(UNNAMED), place);
        self.known.insert(key, name.clone());
        self.pending.push((form, name.clone(), all.clone()));
        Type::Named(name.into())
    }

    fn type_of(&mut self, all: &Conjunction<'a>, place: &str) -> Type {
        self.steps += all.schemas.len();
        if self.steps > MOST_SCHEMAS || self.depth > MOST_CHOICES_IN_A_ROW {
            self.steps += MOST_SCHEMAS;
            return Type::Any;
        } else if !all.broken.is_empty() {
            return Type::Opaque(all.broken.join(" and ").into());
        }
        let may_recur = all.name.is_some()
            && (all.first("items").is_some() || all.open_choices(self.files).next().is_some());
        self.depth += 1;
        let ty = if may_recur { self.named(Form::Alias, all, place) } else { self.spelled_out(all, place) };
        self.depth -= 1;
        if all.is_nullable { Type::union([ty, Type::NULL]) } else { ty }
    }

    fn spelled_out(&mut self, all: &Conjunction<'a>, place: &str) -> Type {
        let (files, kinds) = (self.files, kinds(all));
        if let Some(choice) = all.open_choices(files).next() {
            // What stands beside the list holds for each arm. Whether it may be null is added by each user of an alias.
            let shared = Conjunction { name: None, is_nullable: false, ..all.clone() };
            let arms: Vec<_> =
                choice.items().map(|arm| self.type_of(&shared.clone().and(files, arm), place)).collect();
            return Type::union(arms.into_iter().filter(|arm| *arm != Type::Primitive(Primitive::Never)));
        }
        let listed = all.each("enum").map(|list| list.json.items().iter().map(literal).collect());
        if let Some(values) =
            common(listed.chain(all.each("const").map(|value| [literal(value.json)].into())))
        {
            let allows_null = kinds.as_ref().is_none_or(|kinds| kinds.contains("null"));
            return Type::union(values.into_iter().filter(|value| allows_null || *value != Type::NULL));
        }
        if all.schemas.iter().any(|schema| matches!(schema.json, Json::Boolean(false))) {
            return Type::Primitive(Primitive::Never);
        }
        let Some(kinds) = kinds else { return bounded(Type::Any, bounds::of(all, None, files)) };
        let arms: Vec<_> = kinds
            .into_iter()
            .map(|kind| bounded(self.of_kind(kind, all, place), bounds::of(all, Some(kind), files)))
            .collect();
        if arms.is_empty() { Type::Primitive(Primitive::Never) } else { Type::union(arms) }
    }

    fn of_kind(&mut self, kind: &str, all: &Conjunction<'a>, place: &str) -> Type {
        match kind {
            "string" => Type::Primitive(Primitive::String),
            "integer" => Type::Primitive(Primitive::Integer),
            "number" => Type::Primitive(Primitive::Number),
            "boolean" => Type::Primitive(Primitive::Boolean),
            "null" => Type::NULL,
            "array" => Type::list(self.type_of(&Conjunction::of(self.files, all.each("items")), place)),
            "object" => self.named(Form::Object, all, place),
            other => Type::Opaque(other.into()),
        }
    }

    fn properties(&mut self, all: &Conjunction<'a>, place: &str) -> Vec<Member> {
        let required: BTreeSet<_> =
            all.each("required").flat_map(|list| list.json.items()).filter_map(Json::text).collect();
        let mut declared: BTreeMap<_, (u32, Vec<_>)> = BTreeMap::new();
        for list in all.each("properties") {
            for entry in list.json.entries() {
                declared
                    .entry(entry.key.as_str())
                    .or_insert((list.line(entry), Vec::new()))
                    .1
                    .push(list.with(&entry.value));
            }
        }
        let line = all.schemas.last().map_or(1, |schema| schema.location().line);
        required.iter().for_each(|name| _ = declared.entry(name).or_insert((line, Vec::new())));
        let further: Vec<_> = ["additionalProperties", "unevaluatedProperties"]
            .into_iter()
            .flat_map(|keyword| all.each(keyword))
            .filter(|it| !it.json.entries().is_empty())
            .collect();
        declared.extend((!further.is_empty()).then_some((STRING_INDEX, (line, further))));
        let member = |(name, (line, schemas))| Member {
            required: Some(required.contains(name)),
            ..self.member(name, schemas, place, line)
        };
        declared.into_iter().map(member).collect()
    }
}

pub(super) fn interface(mut members: Vec<Member>) -> Item {
    sort_members(&mut members);
    Item::Interface(Interface { members, ..Interface::default() })
}
