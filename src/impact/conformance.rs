//! Holds the program's values against the types that it declares for its variables, members and containers.

use rustc_hash::FxHashMap;

use super::fault::{Fault, Refusal};
use super::tracer::Tracer;
use super::value::{Entry, Key, Site, Sort, Typed, Value};
use crate::model::{Type, last_segment};

/// Whether it brings the elements or keys of one of the package's values.
fn is_spread(part: &Entry) -> bool {
    matches!(part.key, Key::Elements | Key::Entries) && part.value.as_typed().is_some()
}

impl Tracer<'_> {
    /// What a variable holds once a value is bound to it under a type, of which `example` is a value.
    pub fn declared(&mut self, entry: &Entry, example: Value) -> Value {
        let given = entry.value.only(|arm| *arm != Value::Outside);
        match self.is_conforming(&Entry { value: given, ..entry.clone() }, &example) {
            true => self.under_type(&entry.value, example),
            false => self.under_type(&Value::Outside, example),
        }
    }

    /// The same for a variable or a member, whose type also holds for what is later put into its list or map.
    pub fn initialised(&mut self, entry: &Entry, example: Value) -> Value {
        let mut wanted = example.arms().iter().filter_map(Value::as_container);
        if let (Some(wanted), None, Some(own)) = (wanted.next(), wanted.next(), entry.value.as_container())
            && !self.containers[own].is_example
            && self.containers[own].sort == self.containers[wanted].sort
        {
            self.containers[own].declared_as.get_or_insert(wanted);
        }
        // Among the arms of a union, a variable has those that it is given.
        let is_plain_union =
            example.arms().len() > 1 && example.arms().iter().all(|arm| matches!(arm, Value::Plain(_)));
        if is_plain_union && entry.value.as_typed().is_some() {
            self.assigned(entry, &example)
        } else {
            self.declared(entry, example)
        }
    }

    fn is_conforming(&mut self, entry: &Entry, example: &Value) -> bool {
        let faults = self.holding(|tracer| tracer.conform(entry, example)).1;
        let is_conforming = faults.is_empty();
        faults.into_iter().for_each(|fault| self.refuse(fault));
        is_conforming
    }

    /// The same where the program vouches for the type, so that only the keys of a literal can be wrong.
    pub fn cast(&mut self, entry: &Entry, example: Value) -> Value {
        let built = entry.value.only(|arm| matches!(arm, Value::Container(_)));
        let built = Entry { value: built, ..entry.clone() };
        let (_, faults) = self.holding(|tracer| tracer.conform(&built, &example));
        faults.into_iter().filter(|fault| fault.refusal == Refusal::Key).for_each(|fault| self.refuse(fault));
        if example == Value::Plain(Type::Any) {
            return Value::Outside;
        } else if example.is_lost() {
            return example;
        }
        let is_vague = example.arms().iter().any(Value::is_unknown);
        if is_vague {
            Value::either([built.value, Value::Unknown])
        } else {
            self.under_type(&built.value, example)
        }
    }

    /// Only what the program builds says more than a type of its own does.
    fn under_type(&self, value: &Value, example: Value) -> Value {
        if example.is_lost() {
            return Value::lost();
        }
        let is_vague = example.arms().iter().any(Value::is_unknown);
        let example = if example == Value::Plain(Type::Any) { Value::Outside } else { example };
        let is_given = !value.arms().is_empty()
            && !value.arms().iter().any(Value::is_unknown)
            && self.present(value) == *value;
        let is_of_package = |arm: &Value| matches!(arm, Value::Typed(_));
        if !is_vague && example.arms().iter().any(is_of_package) {
            return if is_given { self.narrowed(&example) } else { example };
        }
        let is_kept = |arm: &&Value| {
            is_vague || !(arm.is_unknown() || matches!(arm, Value::Typed(_) | Value::Output(_)))
        };
        let kept: Vec<_> = value.arms().iter().filter(is_kept).cloned().collect();
        let is_empty = |arm: &Value| match arm {
            Value::Container(list) => self.containers[*list].entries.is_empty(),
            _ => arm.is_absent(),
        };
        let is_complete = kept.len() == value.arms().len() && !kept.iter().all(is_empty);
        let example = if is_given { self.narrowed(&example) } else { example };
        Value::either(kept.into_iter().chain((!is_complete).then_some(example)))
    }

    pub fn conform(&mut self, entry: &Entry, example: &Value) {
        let example = example.unlifted();
        if example.is_lost() {
            return self.lose_context(entry);
        } else if let Value::Function(given) = &entry.value
            && let Value::Function(wanted) = self.present(&example)
        {
            let is_written_here = entry.value_at.contains(self.closures[*given].at) && *given != wanted;
            if is_written_here {
                self.conform_function(entry, *given, wanted);
            }
            return;
        }
        let of_package = example.arms().iter().find_map(Value::as_typed);
        // The program's own values are its own affair, where its own types are wanted.
        let judged =
            entry.value.only(|arm| of_package.is_some() || matches!(arm, Value::Typed(_) | Value::Output(_)));
        if !judged.arms().is_empty() {
            self.conform_as_type(&Entry { value: judged, ..entry.clone() }, &example);
        }
        let mut containers = example.arms().iter().filter_map(Value::as_container);
        let (Some(wanted), None, None) = (containers.next(), containers.next(), of_package) else { return };
        for given in entry.value.arms().iter().filter_map(Value::as_container) {
            if self.containers[wanted].sort == Sort::Class && self.containers[given].sort == Sort::Object {
                for part in self.containers[given].entries.clone() {
                    self.slot(wanted, &part.key)
                        .into_iter()
                        .for_each(|slot| _ = self.deeper(|it| it.conform(&part, &slot)));
                }
            } else if given != wanted
                && self.containers[wanted].sort != Sort::Class
                && !self.open.contains(&wanted)
                && self.conformed.insert((given, wanted, entry.blamed()))
            {
                self.open.insert(wanted);
                self.conform_parts(entry, given, wanted);
                self.open.remove(&wanted);
                if self.open.is_empty() {
                    self.conformed.clear();
                }
            }
        }
    }

    /// Passes the entry where the type of the example is wanted, if that has one.
    fn conform_as_type(&mut self, entry: &Entry, example: &Value) {
        let is_ruled_out = |arm: &Value| {
            let class = arm.as_container().filter(|it| self.containers[*it].sort == Sort::Class);
            class.is_some_and(|class| {
                entry
                    .value
                    .arms()
                    .iter()
                    .all(|it| it.as_typed().is_some_and(|it| !self.may_be_own(it, class)))
            })
        };
        let left = example.only(|arm| !is_ruled_out(arm));
        let is_nothing_left = left.arms().is_empty() && !example.arms().is_empty();
        if let Some(ty) = self.type_of(&left).or(is_nothing_left.then_some(Type::NEVER)) {
            let is_partial =
                example.arms().iter().find_map(Value::as_typed).is_some_and(|typed| typed.is_partial);
            self.pass(entry, &Typed { is_partial, ..Typed::new(ty, Vec::new()) });
        }
    }

    /// Holds each part of a list or an object against its slot in the example.
    fn conform_parts(&mut self, whole: &Entry, given: usize, wanted: usize) {
        let (parts, slots) =
            (self.containers[given].entries.clone(), self.containers[wanted].entries.clone());
        // Checkers blame the part of a literal that stands right there. Otherwise the whole is blamed.
        let is_blamed_in_parts = self.sdk.is_generated || whole.value_at.contains(self.containers[given].at);
        let placed = |part: Entry| {
            if is_blamed_in_parts { part } else { Entry::new(part.key, part.value, whole.blamed()) }
        };
        let parts: Vec<_> = parts.into_iter().map(placed).collect();
        let is_tuple = slots.iter().filter(|slot| slot.key == Key::Position).count() > 1;
        let mut by_key: FxHashMap<_, Vec<_>> = FxHashMap::default();
        parts.iter().for_each(|part| by_key.entry(&part.key).or_default().push(part));
        let has_spreads = parts.iter().any(is_spread);
        for (position, slot) in slots.iter().enumerate() {
            let own: Vec<_> = match slot.key {
                Key::Position if is_tuple => parts.get(position).into_iter().collect(),
                Key::Computed => {
                    parts.iter().filter(|it| it.name().is_some() || it.key == Key::Computed).collect()
                }
                Key::Entries | Key::Elements => Vec::new(),
                _ => by_key.get(&slot.key).cloned().unwrap_or_default(),
            };
            for part in own {
                self.deeper(|it| it.conform(part, &slot.value));
            }
            if has_spreads {
                self.conform_spreads(whole, &parts, slot, is_tuple);
            }
            if slot.key == Key::Entries {
                // The other parts of the type may have the keys that this one lacks.
                let (_, faults) = self.holding(|tracer| tracer.deeper(|it| it.conform(whole, &slot.value)));
                let is_declared = |fault: &Fault| {
                    slots.iter().any(|it| it.name().is_some() && it.name() == fault.member.as_deref())
                };
                faults.into_iter().filter(|fault| !is_declared(fault)).for_each(|fault| self.refuse(fault));
            }
        }
    }

    /// The same for what the package's values that are spread among the parts bring to one slot.
    fn conform_spreads(&mut self, whole: &Entry, parts: &[Entry], slot: &Entry, is_tuple: bool) {
        for spread in parts.iter().filter(|it| is_spread(it)) {
            let value = match (slot.name(), &slot.key) {
                (Some(name), _) if parts.iter().all(|it| it.key != slot.key) => {
                    self.holding(|it| it.member(&spread.value, name, spread.value_at)).0
                }
                (_, Key::Position) if !is_tuple => {
                    self.holding(|it| it.element(&spread.value, spread.value_at)).0
                }
                _ => continue,
            };
            if parts.iter().filter(|it| it.key == Key::Entries).count() < 2 {
                self.deeper(|it| it.conform(&Entry::new(Key::Position, value, whole.blamed()), &slot.value));
            }
        }
    }

    /// What a place of this type holds once the entry is assigned to it.
    pub fn assigned(&mut self, entry: &Entry, example: &Value) -> Value {
        let is_conforming = self.is_conforming(entry, example);
        let is_known = is_conforming && !entry.value.arms().iter().any(Value::is_unknown);
        let is_stated = example.arms().iter().all(|arm| !arm.is_unknown() && *arm != Value::Plain(Type::Any));
        match is_known || !(is_stated || example.is_lost()) {
            true => entry.value.clone(),
            // A checker would know which arm the value has.
            false if is_conforming && !entry.value.is_lost() => Some(self.present(example))
                .filter(|it| it.arms().len() == 1)
                .map_or(Value::Unknown, |it| self.narrowed(&it)),
            false => example.clone(),
        }
    }

    /// The container itself if it is an example, or else the example of the type that it was declared with.
    fn type_of_container(&self, container: usize) -> Option<usize> {
        self.containers[container].declared_as.or(self.containers[container].is_example.then_some(container))
    }

    /// An example of what may be put into a container under this key.
    pub fn slot(&self, container: usize, key: &Key) -> Option<Value> {
        if let (Sort::Class, Key::Name(name)) = (self.containers[container].sort, key) {
            return self
                .lineage(container)
                .into_iter()
                .find_map(|it| self.containers[it].annotations.get(name).cloned());
        }
        let slots = &self.containers[self.type_of_container(container)?].entries;
        let any =
            || slots.first().filter(|it| slots.len() == 1 && matches!(it.key, Key::Position | Key::Computed));
        slots.iter().find(|it| it.name().is_some() && it.key == *key).or_else(any).map(|it| it.value.clone())
    }

    /// Puts an entry into a container, and gives what that place then holds.
    pub fn store(&mut self, container: usize, entry: Entry) -> Value {
        let Some(slot) = self.slot(container, &entry.key) else {
            self.extend(container, entry.clone());
            return entry.value;
        };
        let is_spread = matches!(entry.key, Key::Elements | Key::Entries);
        let given = if is_spread { self.element(&entry.value, entry.value_at) } else { entry.value.clone() };
        let value = self.assigned(&Entry { value: given, ..entry.clone() }, &slot);
        // A type that is stated in full is all that a later reader knows.
        if !slot.arms().iter().all(|arm| arm.as_typed().is_some() || arm.is_absent()) && value != slot {
            self.extend(container, entry);
        } else if !self.containers[container].is_example && self.containers[container].sort != Sort::Class {
            self.extend(
                container,
                Entry {
                    value: slot,
                    key: if is_spread { Key::Position } else { entry.key.clone() },
                    ..entry
                },
            );
        }
        value
    }

    pub fn conform_key(&mut self, map: usize, key: &Value, at: Site) {
        if let Some(keys) = self.type_of_container(map).and_then(|it| self.containers[it].keys.clone()) {
            self.conform(&Entry::new(Key::Position, key.clone(), at), &keys);
        }
    }

    /// Whether a value of the package may be of one of the program's own classes.
    fn may_be_own(&self, given: &Typed, class: usize) -> bool {
        let is_protocol = |base: &Value| {
            matches!(base, Value::Foreign(name) if matches!(last_segment(name), "Protocol" | "TypedDict"))
                || *base == Value::Unknown
        };
        let goes_by_structure =
            self.sdk.rules.types.is_structural || self.containers[class].bases.iter().any(is_protocol);
        self.sdk.open(&given.ty).0.iter().any(|arm| match (arm, self.sdk.shape(arm)) {
            (Type::Primitive(_) | Type::Literal(..), _) => false,
            (_, Some(shape)) => {
                goes_by_structure || shape.unknown_bases.iter().any(|base| self.sdk.is_third(base))
            }
            (_, None) => true,
        })
    }

    /// A function is called as its declared type says.
    fn conform_function(&mut self, entry: &Entry, given: usize, wanted: usize) {
        let (arguments, expected) = self.declared_signature(wanted);
        let result = self.run_closure(given, Some(&arguments));
        if let Some(expected) = expected {
            let (value, expected) = (self.awaited(&result), self.awaited(&expected));
            self.deeper(|tracer| tracer.conform(&Entry { value, ..entry.clone() }, &expected));
        }
    }
}
