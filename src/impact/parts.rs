//! Takes a value of any sort, and gives one of its members or elements.

use super::fault::{Fault, Refusal};
use super::tracer::Tracer;
use super::value::{Entry, Key, Site, Sort, Typed, Value, nth};
use crate::link::file_api::DEFAULT;
use crate::model::{Kind, Primitive, Type, join};

/// A class may inherit along exponentially many ways.
const MOST_BASES: usize = 64;

impl Tracer<'_> {
    pub fn member(&mut self, of: &Value, name: &str, at: Site) -> Value {
        Value::either(of.arms().iter().map(|arm| match arm {
            Value::Path(path) => self.step_into(path, name, at),
            Value::Typed(typed) => self.read(typed, name, at, false),
            Value::Output(inner) => self.within_output(inner, Some(name), at),
            Value::Module(module) => self.member_of_module(module, name, at),
            Value::Foreign(path)
                if self.sdk.rules.modules.submodules_are_attributes
                    && self.sdk.subpath(&join(path, name)).is_some() =>
            {
                self.import(&join(path, name), false, at)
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

    /// A container and the program's own classes that it inherits from, the nearest first.
    pub fn lineage(&self, container: usize) -> Vec<usize> {
        let (mut found, mut next) = (vec![container], 0);
        while let Some(&class) = found.get(next).filter(|_| next < MOST_BASES) {
            for base in self.containers[class].bases.iter().flat_map(Value::arms) {
                found.extend(base.as_container().filter(|base| !found.contains(base)));
            }
            next += 1;
        }
        found
    }

    /// The values that the program itself gives a member.
    pub fn own_members(&self, container: usize, name: &str) -> Vec<Value> {
        let named = |class: usize| {
            let entries = self.containers[class].entries.iter().filter(|entry| entry.name() == Some(name));
            Some(entries.map(|entry| entry.value.clone()).collect::<Vec<_>>()).filter(|own| !own.is_empty())
        };
        self.lineage(container).into_iter().find_map(named).unwrap_or_default()
    }

    fn member_of_container(&mut self, container: usize, name: &str, at: Site) -> Value {
        let own = self.own_members(container, name);
        let is_class = self.containers[container].sort == Sort::Class;
        let is_getter =
            |it: &Value| matches!(it, Value::Function(closure) if self.closures[*closure].function.is_getter);
        // An attribute that a class assigns keeps the type that its base declares for it.
        let is_settled = !is_class
            || self.containers[container].annotations.contains_key(name)
            || own.iter().any(|it| matches!(it, Value::Function(_) | Value::Typed(_) | Value::Container(_)));
        let is_enum = |class: usize| {
            self.containers[class]
                .bases
                .iter()
                .any(|base| matches!(base, Value::Foreign(name) if name.starts_with("enum.")))
        };
        if !own.iter().any(|it| matches!(it, Value::Function(_)))
            && self.lineage(container).into_iter().any(is_enum)
        {
            return Value::Unknown;
        } else if let Some(getter) = own.iter().find(|it| is_getter(it)) {
            return self.call(getter, &[], at);
        } else if !own.is_empty() && is_settled {
            return self.of_any_instance(container, name, Value::either(own));
        }
        let mut others = Vec::new();
        for class in self.lineage(container).into_iter().map(|class| &self.containers[class]) {
            let unlisted =
                class.entries.iter().filter(|entry| matches!(entry.key, Key::Entries | Key::Computed));
            others.extend(unlisted.map(|entry| (entry.key == Key::Computed, entry.value.clone())));
            let foreign =
                class.bases.iter().flat_map(Value::arms).filter(|base| base.as_container().is_none());
            others.extend(
                foreign.map(|base| (false, if base.is_unknown() { Value::Unknown } else { base.clone() })),
            );
        }
        let (mut found, mut faults) = (Vec::new(), Vec::new());
        for (is_the_value, other) in others {
            let (value, held) = self.holding(|it| {
                if is_the_value { other } else { it.search(container, |it| it.member(&other, name, at)) }
            });
            match held.into_iter().find(|fault| fault.refusal.is_missing()) {
                Some(fault) => faults.push(fault),
                None => found.push(value),
            }
        }
        if found.is_empty()
            && own.is_empty()
            && let Some(mut fault) = faults.into_iter().next()
        {
            fault.heir = Some(container);
            self.refuse(fault);
        }
        let inherited = found.iter().find(|value| is_class && !value.is_unknown()).cloned();
        let value = inherited.unwrap_or_else(|| {
            if own.is_empty() {
                Value::either(found)
            } else {
                self.of_any_instance(container, name, Value::either(own))
            }
        });
        if value.arms().is_empty() { Value::Unknown } else { value }
    }

    /// All instances of a class count as one here, and each may hold its own sort of value unless a type says which.
    fn of_any_instance(&self, container: usize, name: &str, all: Value) -> Value {
        let is_declared = self
            .lineage(container)
            .iter()
            .any(|it| self.containers[*it].annotations.get(name).is_some_and(|it| !it.is_unknown()));
        let is_mixed = self.containers[container].sort == Sort::Class && self.present(&all).arms().len() > 1;
        if is_mixed && !is_declared { self.narrowed(&all) } else { all }
    }

    /// An Output has the members and elements of its value, each as an Output.
    fn within_output(&mut self, inner: &Value, name: Option<&str>, at: Site) -> Value {
        let parts = inner.arms().iter().map(|arm| match (arm, name) {
            (Value::Typed(typed), Some(name)) => self.read(typed, name, at, true),
            (Value::Typed(typed), None) => self.typed_element(typed, at, true),
            (_, Some(name)) => self.member(arm, name, at),
            (_, None) => self.element(arm, at),
        });
        Value::either(parts).lifted()
    }

    pub fn element(&mut self, of: &Value, at: Site) -> Value {
        Value::either(of.arms().iter().map(|arm| match arm {
            Value::Typed(typed) => self.typed_element(typed, at, false),
            Value::Output(inner) => self.within_output(inner, None, at),
            Value::Container(container) if self.containers[*container].sort != Sort::Class => {
                Value::either(self.containers[*container].entries.clone().into_iter().map(|entry| {
                    match entry.key {
                        Key::Elements | Key::Entries => {
                            self.search(*container, |it| it.element(&entry.value, at))
                        }
                        _ => entry.value,
                    }
                }))
            }
            Value::Path(path) if self.type_at(path).is_some_and(|it| it.kind() == Kind::Enum) => {
                self.example(arm, at)
            }
            _ if arm.is_lost() => arm.clone(),
            _ if arm.is_absent() => Value::either([]),
            _ => Value::Unknown,
        }))
    }

    /// What a loop takes from a value. In a map that is a key, or a pair with one.
    pub fn looped(&mut self, of: &Value, at: Site) -> Value {
        let is_map = |arm: &Value| match arm {
            Value::Container(container) => self.containers[*container].sort == Sort::Object,
            Value::Typed(typed) => self.sdk.open(&typed.ty).0.iter().any(|arm| self.sdk.is_map(arm)),
            _ => false,
        };
        match of.arms().iter().any(is_map) {
            true if self.sdk.rules.types.keys_are_members => {
                let value = self.element(of, at);
                self.list([Value::Unknown, value], at)
            }
            true => Value::Unknown,
            false => self.element(of, at),
        }
    }

    pub fn index(&mut self, of: &Value, keys: &[Value], at: Site) -> Value {
        let position = |key: &Value| match key {
            Value::Plain(Type::Literal(Primitive::Integer, digits)) => digits.parse::<usize>().ok(),
            _ => None,
        };
        let (name, position) = (keys.first().and_then(Value::as_string), keys.first().and_then(position));
        of.arms()
            .iter()
            .filter_map(Value::as_container)
            .zip(keys.first())
            .for_each(|(map, key)| self.conform_key(map, key, at));
        let found = Value::either(of.arms().iter().map(|arm| match (arm, &name, position) {
            _ if arm.is_lost() => arm.clone(),
            (Value::Foreign(generic), ..) => self.generic(generic, keys, at),
            (Value::Path(path), ..) => match self.sdk.symbol(path) {
                Some(symbol) if symbol.kind() != Kind::Enum && !symbol.is_value() => {
                    let arguments: Vec<_> = keys.iter().map(|key| self.example(key, at)).collect();
                    self.instance(symbol, &arguments, at)
                }
                _ => name.as_ref().map_or(Value::Unknown, |name| self.member(arm, name, at)),
            },
            (Value::Typed(typed), ..) => self.typed_index(typed, keys, name.as_deref(), position, at),
            (Value::Container(class), ..) if self.containers[*class].sort == Sort::Class => {
                if self.containers[*class].is_example {
                    Value::Unknown
                } else {
                    arm.clone()
                }
            }
            (_, Some(name), _) => self.member(arm, name, at),
            (Value::Container(list), _, Some(position))
                if let Some(entry) = nth(&self.containers[*list].entries, position) =>
            {
                entry.value.clone()
            }
            (Value::Container(own), ..)
                if self.containers[*own].is_example
                    && self.containers[*own].entries.iter().any(|it| it.name().is_some()) =>
            {
                Value::Unknown
            }
            _ => {
                let element = self.element(arm, at);
                if element.arms().len() > 1 { self.narrowed(&element) } else { element }
            }
        }));
        let built =
            of.arms().iter().filter_map(Value::as_container).filter(|it| !self.containers[*it].is_example);
        if built.count() > 1 && !self.sdk.is_generated { found.unseen() } else { found }
    }

    fn typed_index(
        &mut self,
        of: &Typed,
        keys: &[Value],
        name: Option<&str>,
        position: Option<usize>,
        at: Site,
    ) -> Value {
        const GETTER: &str = "__getitem__";
        if self.declares(of, GETTER)
            || (!self.sdk.rules.types.keys_are_members && self.lacks_all(&of.ty, &[GETTER]))
        {
            let getter = self.read(of, GETTER, at, false);
            let keys: Vec<_> = keys.iter().map(|key| Entry::new(Key::Position, key.clone(), at)).collect();
            return self.call(&getter, &keys, at);
        }
        let arms = self.sdk.open(&of.ty).0;
        let has_keys = |arm: &Type| {
            self.sdk.declared(arm).is_some_and(|it| it.kind() == Kind::Interface || it.is_generated())
        };
        match (name, position, &arms[..]) {
            (Some(name), ..) if self.sdk.rules.types.keys_are_members || arms.iter().any(has_keys) => {
                self.read(of, name, at, false)
            }
            (_, Some(position), [only])
                if let Some(Type::Tuple(parts)) = self.sdk.surface.as_tuple(only).or_else(|| {
                    self.sdk.with_foreign_bases(only).into_iter().find(|it| matches!(it, Type::Tuple(_)))
                }) =>
            {
                let is_fixed = parts.iter().all(|part| part.as_operation().is_none());
                if position >= parts.len() && is_fixed && !of.is_narrowed {
                    self.refuse(Fault::new(
                        at,
                        Refusal::Member(only.clone()),
                        &of.names,
                        Some("[]"),
                        of.causes.clone(),
                    ));
                }
                parts
                    .get(position)
                    .filter(|_| is_fixed)
                    .map_or(Value::Unknown, |part| self.output(of.part(part)))
            }
            (None, None, _)
                if arms.iter().any(|arm| {
                    self.sdk.shape(arm).is_some()
                        && arm.element().or_else(|| self.sdk.under_any_key(arm)).is_none()
                }) =>
            {
                self.may_read_any_member(&Value::Typed(of.clone().into()), at);
                Value::Unknown
            }
            _ if arms
                .iter()
                .flat_map(|arm| self.sdk.with_foreign_bases(arm))
                .any(|it| matches!(it, Type::Tuple(_))) =>
            {
                Value::Unknown
            }
            _ => self.typed_element(of, at, false),
        }
    }
}
