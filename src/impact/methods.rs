//! Takes a call of a method of a string, a list, a map, a promise or an Output, and gives the value that comes out.

use super::members::Lookup;
use super::tracer::Tracer;
use super::value::{Container, Entry, Key, Site, Sort, Typed, Value, named, nth};
use crate::model::{Primitive, Type, join};

/// The methods of a string that give another.
const STRING_MAKERS: [&str; 9] =
    ["format", "join", "lower", "replace", "strip", "toLowerCase", "toUpperCase", "trim", "upper"];

impl Tracer<'_> {
    /// `None` if the receiver has a member of this name of its own, or the method is not known.
    pub fn standard_method(
        &mut self,
        receiver: &Value,
        name: &str,
        arguments: &[Entry],
        at: Site,
    ) -> Option<Value> {
        let text = Value::some(Primitive::String);
        if STRING_MAKERS.contains(&name) && (*receiver == text || receiver.as_string().is_some()) {
            return Some(text);
        }
        let is_own = match receiver {
            // Only what is sure to be a list, a map or a promise has these methods.
            Value::Typed(typed) => {
                let arms = self.sdk.open(&typed.ty).0;
                let has =
                    |arm: &Type| !matches!(self.sdk.look_up(arm, name), Lookup::Missing) && !arm.is_absence();
                let is_standard = |arm: &Type| {
                    has(arm)
                        && self
                            .sdk
                            .with_foreign_bases(arm)
                            .iter()
                            .any(|it| it.element().is_some() || self.sdk.awaited(it) != *it)
                };
                let is_settled = name == "then" && self.sdk.is_generated;
                self.declares(typed, name) || !(is_settled || arms.iter().all(is_standard))
            }
            Value::Container(container) => {
                let Container { sort, entries, .. } = &self.containers[*container];
                *sort == Sort::Class
                    || (self.sdk.rules.types.keys_are_members && named(entries, name).is_some())
            }
            Value::Output(_) => name != "apply",
            // What `import()` gives.
            Value::Path(path) => {
                name != "then"
                    || self.sdk.symbol(path).is_some()
                    || self.sdk.symbol(&join(path, name)).is_some()
            }
            _ => true,
        };
        if is_own {
            return None;
        }
        let first = nth(arguments, 0);
        let call_back = |tracer: &mut Self, value| Some(tracer.call_with(&first?.value, [value], at));
        Some(match (name, receiver) {
            ("apply", _) => call_back(self, receiver.unlifted())?.lifted(),
            ("catch" | "finally", _) => receiver.clone(),
            ("then", _) => {
                let value = self.awaited(receiver);
                call_back(self, value)?
            }
            ("map" | "flatMap" | "forEach" | "some" | "every" | "filter" | "find", _) => {
                let element = self.element(receiver, at);
                let result = call_back(self, element.clone())?;
                let kept = self
                    .guarded(&element, 0, &result)
                    .map_or_else(|| self.narrowed(&element), |[kept, _]| kept);
                match name {
                    "map" => self.list([result], at),
                    "flatMap" => result,
                    "filter" => self.list([kept], at),
                    "find" => kept,
                    _ => Value::Unknown,
                }
            }
            ("reduce", _) => {
                let element = self.element(receiver, at);
                self.call_with(&first?.value, [Value::Unknown, element], at)
            }
            ("get" | "at", _) => {
                let (key, at) = (first?.value.clone(), first?.value_at);
                receiver.as_container().into_iter().for_each(|map| self.conform_key(map, &key, at));
                let found = self.holding(|tracer| tracer.index(receiver, &[key], at)).0;
                let nothing =
                    if self.sdk.rules.types.optional_is_undefined { Type::UNDEFINED } else { Type::NULL };
                let may_miss =
                    receiver.as_typed().is_some() && arguments.len() == 1 && !self.sdk.is_generated;
                match found.as_typed().filter(|_| may_miss) {
                    Some(typed) => {
                        self.output(Typed { ty: Type::union([typed.ty.clone(), nothing]), ..typed.clone() })
                    }
                    None => found,
                }
            }
            ("shift", _) | ("pop", Value::Typed(_)) => {
                let element = self.element(receiver, at);
                self.narrowed(&element)
            }
            ("sort" | "toSorted", _) => {
                let element = self.element(receiver, at);
                first.into_iter().for_each(|order| {
                    drop(self.call_with(&order.value, [element.clone(), element.clone()], at))
                });
                receiver.clone()
            }
            ("append" | "push" | "unshift" | "add", Value::Typed(list))
                if let [only] = &self.sdk.open(&list.ty).0[..]
                    && let Some(element) = only.element() =>
            {
                self.read(list, name, at, false);
                arguments
                    .iter()
                    .filter(|it| it.key == Key::Position)
                    .for_each(|it| self.pass(it, &list.part(&element)));
                Value::Unknown
            }
            ("reverse" | "toReversed", _) => receiver.clone(),
            ("values" | "slice", _) => {
                let element = self.element(receiver, at);
                self.list([element], at)
            }
            ("items" | "entries", _) => self.pairs(receiver, at),
            ("copy", Value::Container(container)) => {
                let Container { sort, entries, at, .. } = self.containers[*container].clone();
                self.container(sort, entries, at)
            }
            ("concat", _) => {
                let parts = [Entry::new(Key::Position, receiver.clone(), at)]
                    .into_iter()
                    .chain(arguments.iter().cloned());
                self.merged(Sort::List, parts.map(|part| Entry { key: Key::Elements, ..part }), at)
            }
            ("pop", Value::Container(container)) => {
                let key = first.and_then(|key| key.value.as_string());
                key.iter().for_each(|key| self.containers[*container].remove(key));
                if key.is_some() { Value::Unknown } else { self.element(receiver, at) }
            }
            (_, Value::Container(container)) => {
                let added: Vec<_> = match (name, arguments) {
                    ("append" | "push" | "unshift" | "add", _) | ("insert", [_, ..]) => {
                        arguments[usize::from(name == "insert")..].to_vec()
                    }
                    ("extend" | "update", _) => {
                        let spread = if name == "extend" { Key::Elements } else { Key::Entries };
                        let key = |entry: &Entry| {
                            if entry.key == Key::Position { spread.clone() } else { entry.key.clone() }
                        };
                        arguments.iter().map(|entry| Entry { key: key(entry), ..entry.clone() }).collect()
                    }
                    ("has" | "delete", [key]) => {
                        self.conform_key(*container, &key.value, key.value_at);
                        Vec::new()
                    }
                    ("setdefault" | "set", [key, value]) => {
                        self.conform_key(*container, &key.value, key.value_at);
                        vec![Entry {
                            key: key.value.as_string().map_or(Key::Computed, Key::Name),
                            key_at: key.value_at,
                            ..value.clone()
                        }]
                    }
                    _ => return None,
                };
                added.into_iter().for_each(|entry| drop(self.store(*container, entry)));
                Value::Unknown
            }
            _ => return None,
        })
    }
}
