//! Takes JSON, and gives a tree in which each key knows where it stands.

use std::fmt;

use jsonptr::Pointer;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::model::Name;

#[derive(Debug)]
pub(super) enum Json {
    Null,
    Boolean(bool),
    Number(f64),
    Text(Name),
    List(Box<[Json]>),
    /// Sorted by key.
    Map(Box<[Entry]>),
}

#[derive(Debug)]
pub(super) struct Entry {
    pub key: Name,
    /// Of the key in the text.
    pub offset: usize,
    pub value: Json,
}

impl Json {
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        let mut reader = serde_json::Deserializer::from_str(text);
        let tree = Seed(text).deserialize(&mut reader)?;
        reader.end().map(|()| tree)
    }

    pub fn entries(&self) -> &[Entry] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        let entries = self.entries();
        entries.binary_search_by(|entry| entry.key.as_str().cmp(key)).ok().map(|at| &entries[at])
    }

    /// Null for a key that is not there.
    pub fn get(&self, key: &str) -> &Self {
        self.entry(key).map_or(&Self::Null, |entry| &entry.value)
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Also one in quotes, as documents that people write have them.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => self.text()?.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Boolean(true)) || self.word(&["true"]) == Some("true")
    }

    /// Its text, or the one of these words that it spells in another letter case.
    pub fn word<'t>(&'t self, words: &[&'t str]) -> Option<&'t str> {
        let text = self.text()?.trim();
        Some(words.iter().copied().find(|word| word.eq_ignore_ascii_case(text)).unwrap_or(text))
    }

    pub fn at(&self, pointer: &Pointer) -> Option<&Self> {
        pointer.tokens().try_fold(self, |node, token| match node {
            Self::List(items) => items.get(token.decoded().parse::<usize>().ok()?),
            _ => node.entry(&token.decoded()).map(|entry| &entry.value),
        })
    }

    /// For a value that is kept as text.
    pub fn written(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Boolean(value) => (*value).into(),
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (*number as i64).into(),
            Self::Number(number) => (*number).into(),
            Self::Text(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::written).collect(),
            Self::Map(entries) => {
                entries.iter().map(|entry| (entry.key.as_str(), entry.value.written())).collect()
            }
        }
    }
}

/// Holds the whole text, as a key that borrows from it gives its offset by its address.
#[derive(Clone, Copy)]
struct Seed<'t>(&'t str);

struct KeySeed<'t>(&'t str);

impl<'t> DeserializeSeed<'t> for Seed<'t> {
    type Value = Json;

    fn deserialize<D: Deserializer<'t>>(self, reader: D) -> Result<Json, D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'t> Visitor<'t> for Seed<'t> {
    type Value = Json;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("JSON")
    }

    fn visit_unit<E: Error>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Json, E> {
        Ok(Json::Boolean(value))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Json, E> {
        Ok(Json::Number(value as f64))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Json, E> {
        Ok(Json::Number(value as f64))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Json, E> {
        Ok(Json::Number(value))
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Json, E> {
        Ok(Json::Text(value.into()))
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut list: A) -> Result<Json, A::Error> {
        let items = std::iter::from_fn(|| list.next_element_seed(self).transpose());
        items.collect::<Result<_, _>>().map(Json::List)
    }

    fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<Json, A::Error> {
        let mut entries: Vec<Entry> = Vec::new();
        while let Some((key, offset)) = map.next_key_seed(KeySeed(self.0))? {
            let offset = offset.or(entries.last().map(|last| last.offset)).unwrap_or(0);
            entries.push(Entry { key, offset, value: map.next_value_seed(self)? });
        }
        entries.sort_unstable_by(|a, b| a.key.cmp(&b.key));
        match entries.windows(2).find(|pair| pair[0].key == pair[1].key) {
            Some(pair) => Err(A::Error::custom(format!("the key {} is there twice", pair[0].key))),
            None => Ok(Json::Map(entries.into())),
        }
    }
}

impl<'t> DeserializeSeed<'t> for KeySeed<'t> {
    type Value = (Name, Option<usize>);

    fn deserialize<D: Deserializer<'t>>(self, reader: D) -> Result<Self::Value, D::Error> {
        reader.deserialize_str(self)
    }
}

impl<'t> Visitor<'t> for KeySeed<'t> {
    type Value = (Name, Option<usize>);

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a key")
    }

    fn visit_borrowed_str<E: Error>(self, key: &'t str) -> Result<Self::Value, E> {
        Ok((key.into(), (key.as_ptr() as usize).checked_sub(self.0.as_ptr() as usize)))
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<Self::Value, E> {
        Ok((key.into(), None))
    }
}
