//! Takes YAML, and gives the same data as JSON in which each key stands on the line that it had.
//!
//! So one reader serves both forms of a document, and its locations are right for either.

use std::fmt;

use serde::Serialize;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Budget, Options, Spanned};

use crate::error::Problem;
use crate::limits::MIB;

/// As deep as serde_json reads.
const MOST_LEVELS: usize = 120;
/// How many values, and how many bytes, all the aliases of a file may repeat.
const MOST_REPEATED_VALUES: usize = 1_000_000;
const MOST_REPEATED_BYTES: usize = 64 * MIB as usize;

pub(crate) fn is_yaml(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ["yaml", "yml"].contains(&&*ending.to_lowercase()))
}

pub(crate) fn yaml_as_json(text: &str) -> Result<String, Problem> {
    // An escape makes at most six bytes of one.
    let mut json = Json { text: Vec::new(), line: 1, most_bytes: 6 * text.len() + MOST_REPEATED_BYTES };
    serde_saphyr::with_deserializer_from_str_with_options(text, options(), |yaml| {
        Value { json: &mut json, is_item: false }.deserialize(yaml)
    })
    .map_err(|error| {
        let help = format!(
            "correct it, or give it as JSON; YAML may nest {MOST_LEVELS} deep, and its aliases may repeat {MOST_REPEATED_VALUES} values"
        );
        Problem::new(format!("it is not YAML that can be read: {error}"), help)
    })?;
    Ok(String::from_utf8_lossy(&json.text).into_owned())
}

/// The size of a file has its own limit, so only depth and aliases are bounded here.
fn options() -> Options {
    let mut budget = Budget::default();
    (budget.max_events, budget.max_nodes, budget.max_total_scalar_bytes) =
        (usize::MAX, usize::MAX, usize::MAX);
    (budget.max_aliases, budget.max_merge_keys) = (MOST_REPEATED_VALUES, MOST_REPEATED_VALUES);
    (budget.max_depth, budget.enforce_alias_anchor_ratio) = (MOST_LEVELS, false);
    let mut options = Options::default();
    options.alias_limits.max_total_replayed_events = MOST_REPEATED_VALUES;
    // YAML 1.2 has no `yes`, `no` or `on`.
    (options.budget, options.strict_booleans, options.with_snippet) = (Some(budget), true, false);
    options
}

struct Json {
    text: Vec<u8>,
    line: u64,
    most_bytes: usize,
}

impl Json {
    fn write<E: Error>(&mut self, scalar: impl Serialize) -> Result<(), E> {
        serde_json::to_writer(&mut self.text, &scalar).map_err(E::custom)?;
        if self.text.len() > self.most_bytes {
            return Err(E::custom("its aliases repeat too much"));
        }
        Ok(())
    }

    fn go_to(&mut self, line: u64) {
        self.text.extend((self.line..line).map(|_| b'\n'));
        self.line = self.line.max(line);
    }

    fn close(&mut self, bracket: u8) {
        self.text.pop_if(|last| *last == b',');
        self.text.push(bracket);
    }
}

/// Writes the next value of the YAML.
struct Value<'a> {
    json: &'a mut Json,
    /// An item of a list has no key, and so starts where its own first key does.
    is_item: bool,
}

impl<'de> DeserializeSeed<'de> for Value<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, yaml: D) -> Result<(), D::Error> {
        yaml.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value that JSON can hold")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.json.write(())
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.json.write(())
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.json.write(value)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.json.write(value)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.json.write(value)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        self.json.write(value)
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<(), E> {
        self.json.write(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.json.text.push(b'[');
        while items.next_element_seed(Value { json: self.json, is_item: true })?.is_some() {
            self.json.text.push(b',');
        }
        self.json.close(b']');
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut next = entries.next_key::<Spanned<String>>()?;
        if let Some(first) = next.as_ref().filter(|_| self.is_item) {
            self.json.go_to(first.referenced.line());
        }
        self.json.text.push(b'{');
        while let Some(key) = next {
            self.json.go_to(key.referenced.line());
            self.json.write(key.value)?;
            self.json.text.push(b':');
            entries.next_value_seed(Value { json: self.json, is_item: false })?;
            self.json.text.push(b',');
            next = entries.next_key()?;
        }
        self.json.close(b'}');
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_their_lines() {
        let yaml =
            "# A comment.\nbase: &base {on: no}\n\n200:\n  <<: *base\n  list:\n    - size: 1.5\n    - ~\n";
        let json =
            "{\n\"base\":{\"on\":\"no\"},\n\n\"200\":{\n\n\"list\":[\n{\"size\":1.5},null],\"on\":\"no\"}}";
        assert_eq!(yaml_as_json(yaml).unwrap(), json);
    }

    #[test]
    fn aliases_cannot_multiply_without_end() {
        let levels = (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1));
        assert!(yaml_as_json(&format!("a0: &a0 x\n{}", levels.collect::<String>())).is_err());
    }
}
