//! Takes a value of any sort, and gives one of its members or elements.

use super::tracer::Tracer;
use super::value::{Key, Site, Value, nth};
use crate::link::file_api::DEFAULT;
use crate::model::{Primitive, Type, join};

impl Tracer<'_> {
    pub fn member(&mut self, of: &Value, name: &str, at: Site) -> Value {
        Value::either(of.arms().iter().map(|arm| match arm {
            Value::Path(path) => self.step_into(path, name, at),
            Value::Typed(typed) => self.read(typed, Some(name), at, false),
            Value::Output(inner) => self.within_output(inner, Some(name), at),
            Value::Module(module) => self.member_of_module(module, name, at),
            Value::Foreign(path)
                if self.sdk.rules.modules.submodules_are_attributes
                    && self.sdk.steps_to(&join(path, name)).is_some() =>
            {
                self.import(&join(path, name), at)
            }
            Value::Foreign(path) => Value::Foreign(join(path, name)),
            Value::Container(container) => match self.member_of_container(*container, name, at) {
                // A CommonJS module is its own default export.
                Value::Unknown if name == DEFAULT => arm.clone(),
                found => found,
            },
            _ if arm.is_absent() => Value::either([]),
            _ => Value::Unknown,
        }))
    }

    fn member_of_container(&mut self, container: usize, name: &str, at: Site) -> Value {
        let entries = self.containers[container].entries.iter();
        let own: Vec<_> = entries
            .clone()
            .filter(|entry| entry.name() == Some(name))
            .map(|entry| entry.value.clone())
            .collect();
        if !own.is_empty() {
            return Value::either(own.into_iter().map(|value| match value {
                Value::Function(closure) if self.closures[closure].function.is_getter => {
                    self.call(&value, &[], at)
                }
                _ => value,
            }));
        }
        let others: Vec<_> =
            entries.filter(|entry| matches!(entry.key, Key::Entries | Key::Computed)).cloned().collect();
        let found = others.iter().map(|entry| match entry.key {
            Key::Computed => entry.value.clone(),
            _ => self.member(&entry.value, name, at),
        });
        Some(Value::either(found)).filter(|found| !found.arms().is_empty()).unwrap_or(Value::Unknown)
    }

    /// An Output has the members and elements of its value, each as an Output.
    fn within_output(&mut self, inner: &Value, name: Option<&str>, at: Site) -> Value {
        let parts = inner.arms().iter().map(|arm| match (arm, name) {
            (Value::Typed(typed), _) => self.read(typed, name, at, true),
            (_, Some(name)) => self.member(arm, name, at),
            (_, None) => self.element(arm, at),
        });
        Value::either(parts).lifted()
    }

    pub fn element(&mut self, of: &Value, at: Site) -> Value {
        Value::either(of.arms().iter().map(|arm| match arm {
            Value::Typed(typed) => self.read(typed, None, at, false),
            Value::Output(inner) => self.within_output(inner, None, at),
            Value::Container(container) => {
                Value::either(self.containers[*container].entries.clone().into_iter().map(|entry| {
                    match entry.key {
                        Key::Elements | Key::Entries => self.element(&entry.value, at),
                        _ => entry.value,
                    }
                }))
            }
            Value::Path(path) if self.sdk.symbol(path).is_some() => self.example(arm, at),
            _ if arm.is_absent() => Value::either([]),
            _ => Value::Unknown,
        }))
    }

    pub fn index(&mut self, of: &Value, keys: &[Value], at: Site) -> Value {
        let position = |key: &Value| match key {
            Value::Plain(Type::Literal(Primitive::Integer, digits)) => digits.parse::<usize>().ok(),
            _ => None,
        };
        let (name, position) = (keys.first().and_then(Value::as_string), keys.first().and_then(position));
        Value::either(of.arms().iter().map(|arm| match (arm, &name, position) {
            (Value::Foreign(generic), ..) => self.generic(generic, keys, at),
            (Value::Path(_), None, _) => arm.clone(),
            (_, Some(name), _) => self.member(arm, name, at),
            (Value::Container(list), _, Some(position))
                if let Some(entry) = nth(&self.containers[*list].entries, position) =>
            {
                entry.value.clone()
            }
            (Value::Typed(typed), _, Some(position))
                if let Type::Tuple(parts) = &typed.ty
                    && let Some(part) = parts.get(position) =>
            {
                self.output(typed.part(part), at)
            }
            (_, _, Some(_)) => self.element(arm, at),
            (_, _, None) => {
                self.may_read_any_member(arm, at);
                self.element(arm, at)
            }
        }))
    }
}
