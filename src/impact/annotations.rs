//! Takes a value and the type that the program declares for it, and finds the changes that make the two disagree.

use super::tracer::Tracer;
use super::value::{Entry, Key, Sort, Typed, Value};
use crate::model::Type;

/// Examples are small, unless a type holds itself.
const DEEPEST_EXAMPLE: usize = 4;

impl Tracer<'_> {
    /// What a variable holds once a value is bound to it under a type, of which `example` is a value.
    pub fn declared(&mut self, entry: &Entry, example: Value) -> Value {
        let given = entry.value.arms().iter().filter(|arm| **arm != Value::Outside);
        self.conform(&Entry { value: Value::either(given.cloned()), ..entry.clone() }, &example);
        // Only what the program builds says more than its type does.
        let is_kept = |arm: &&Value| {
            matches!(
                arm,
                Value::Plain(_)
                    | Value::Container(_)
                    | Value::Function(_)
                    | Value::Path(_)
                    | Value::Module(_)
            )
        };
        let is_vague = example.arms().iter().any(Value::is_unknown);
        let kept: Vec<_> =
            entry.value.arms().iter().filter(|arm| is_vague || is_kept(arm)).cloned().collect();
        let is_empty = |arm: &Value| match arm {
            Value::Container(list) => {
                self.containers[*list].sort == Sort::List && self.containers[*list].entries.is_empty()
            }
            _ => arm.is_absent(),
        };
        let is_complete = kept.len() == entry.value.arms().len() && !kept.iter().all(is_empty);
        Value::either(kept.into_iter().chain((!is_complete).then_some(example)))
    }

    fn conform(&mut self, entry: &Entry, example: &Value) {
        let example = example.unlifted();
        let mut typed = example
            .arms()
            .iter()
            .filter_map(|arm| if let Value::Typed(typed) = arm { Some(typed) } else { None })
            .peekable();
        match (self.type_of(&example), typed.peek()) {
            (ty, Some(first)) => {
                let is_partial = first.is_partial;
                let ty = ty.unwrap_or_else(|| Type::union(typed.map(|typed| typed.ty.clone())));
                self.pass(entry, &Typed { is_partial, ..Typed::new(ty, Vec::new()) });
            }
            (Some(ty), None) => self.check_pending_read(&entry.value, &ty, entry.value_at),
            (None, None) => {}
        }
        let containers = |value: &Value| -> Vec<usize> {
            value
                .arms()
                .iter()
                .filter_map(|arm| if let Value::Container(index) = arm { Some(*index) } else { None })
                .collect()
        };
        for (given, wanted) in containers(&entry.value)
            .into_iter()
            .flat_map(|given| containers(&example).into_iter().map(move |wanted| (given, wanted)))
        {
            if given != wanted && self.containers[wanted].sort != Sort::Class && self.open.insert(wanted) {
                let parts = self.containers[given].entries.clone();
                for slot in self.containers[wanted].entries.clone() {
                    let is_whole = slot.key == Key::Entries;
                    let parts = parts.iter().filter(|part| {
                        !is_whole
                            && (part.key == slot.key || (slot.key == Key::Computed && part.name().is_some()))
                    });
                    for part in parts.chain(is_whole.then_some(entry)) {
                        self.deeper(|tracer| tracer.conform(part, &slot.value));
                    }
                }
                self.open.remove(&wanted);
            }
        }
    }

    /// The old type that an example stands for, if it can be written as one.
    fn type_of(&self, example: &Value) -> Option<Type> {
        self.type_within(example, DEEPEST_EXAMPLE)
    }

    fn type_within(&self, example: &Value, depth: usize) -> Option<Type> {
        let example = example.unlifted();
        let arms = example.arms().iter().map(|arm| match arm {
            Value::Plain(ty) => Some(ty.clone()),
            Value::Typed(typed) => Some(typed.ty.clone()),
            Value::Container(container) if let [only] = &self.containers[*container].entries[..] => {
                let inner = self.type_within(&only.value, depth.checked_sub(1)?)?;
                match only.key {
                    Key::Position => Some(Type::list(inner)),
                    Key::Computed => Some(Type::map(inner)),
                    _ => None,
                }
            }
            _ => None,
        });
        arms.collect::<Option<Vec<_>>>().filter(|arms| !arms.is_empty()).map(Type::union)
    }
}
