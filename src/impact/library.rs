//! Takes a call of the standard library or of Pulumi's core, such as `map` or `apply`, and gives the value that comes out.

use super::tracer::Tracer;
use super::value::{Container, Entry, Key, Site, Sort, Value, named, nth};
use crate::model::{Primitive, Type, last_segment, parent_path};

fn is_pulumi(name: &str) -> bool {
    name.starts_with("pulumi.") || name.starts_with("@pulumi/pulumi.")
}

impl Tracer<'_> {
    pub fn builtin_type(&mut self, name: &str, at: Site) -> Value {
        match name {
            "str" => Value::some(Primitive::String),
            "int" => Value::some(Primitive::Integer),
            "float" => Value::some(Primitive::Number),
            "bool" => Value::some(Primitive::Boolean),
            "list" => self.list([Value::Unknown], at),
            _ => Value::Unknown,
        }
    }

    /// An example of a generic type.
    pub fn generic(&mut self, name: &str, arguments: &[Value], at: Site) -> Value {
        let arguments: Vec<_> = arguments.iter().map(|argument| self.example(argument, at)).collect();
        let first = arguments.first().cloned().unwrap_or(Value::Unknown);
        match last_segment(name) {
            "Optional" => Value::either([first, Value::Plain(Type::NULL)]),
            "Union" => Value::either(arguments),
            "Output" => first.lifted(),
            "Input" | "InputType" | "Promise" | "Awaitable" | "Annotated" | "Final" | "ClassVar"
            | "Readonly" | "Required" | "NotRequired" | "NonNullable" => first,
            kind @ ("Partial" | "Pick" | "Omit") => {
                let keys = arguments.get(1).filter(|_| kind == "Pick").into_iter().flat_map(Value::arms);
                keys.filter_map(Value::as_string).for_each(|key| drop(self.member(&first, &key, at)));
                first.with_typed(&mut |typed| typed.is_partial = true)
            }
            "list" | "List" | "Sequence" | "Iterable" | "set" | "Set" | "Array" | "ReadonlyArray" => {
                self.list([first], at)
            }
            "tuple" | "Tuple" => self.list(arguments, at),
            "dict" | "Dict" | "Mapping" | "Record" | "Map" => {
                let values = arguments.last().map(|value| Entry::new(Key::Computed, value.clone(), at));
                self.container(Sort::Object, values.into_iter().collect(), at)
            }
            _ => Value::Unknown,
        }
    }

    pub fn merged(&mut self, sort: Sort, entries: impl IntoIterator<Item = Entry>, at: Site) -> Value {
        let mut all = Container { sort, entries: Vec::new(), at };
        entries.into_iter().for_each(|entry| self.add(&mut all, entry));
        self.container(sort, all.entries, at)
    }

    /// `None` for a function that is not known.
    pub fn standard_function(&mut self, name: &str, arguments: &[Entry], at: Site) -> Option<Value> {
        let argument = |position| nth(arguments, position).map(|entry| entry.value.clone());
        if is_pulumi(name) {
            return match last_segment(name) {
                "output" | "from_input" | "secret" | "unsecret" => Some(argument(0)?.lifted()),
                "all" => Some(self.all(arguments, at).lifted()),
                // What a stack's config holds is not known, but its type is.
                method if parent_path(name).ends_with("Config") => {
                    match method.to_lowercase().replace('_', "").as_str() {
                        "get" | "require" => Some(Value::some(Primitive::String)),
                        "getint" | "requireint" => Some(Value::some(Primitive::Integer)),
                        "getnumber" | "requirenumber" | "getfloat" | "requirefloat" => {
                            Some(Value::some(Primitive::Number))
                        }
                        "getbool" | "requirebool" | "getboolean" | "requireboolean" => {
                            Some(Value::some(Primitive::Boolean))
                        }
                        "getsecret" | "requiresecret" => Some(Value::some(Primitive::String).lifted()),
                        _ => None,
                    }
                }
                "Config" => Some(Value::Foreign(name.into())),
                _ => None,
            };
        }
        let spread = |entry: &Entry| Entry {
            key: if entry.key == Key::Position { Key::Entries } else { entry.key.clone() },
            ..entry.clone()
        };
        Some(match name {
            "dict" | "Object.assign" => self.merged(Sort::Object, arguments.iter().map(spread), at),
            "copy.copy" | "copy.deepcopy" | "structuredClone" | "Object.freeze" | "Promise.resolve" => {
                argument(0)?
            }
            "typing.cast" => argument(1)?,
            "Promise.all" => self.awaited(&argument(0)?),
            "Map" | "Set" | "list" | "set" if arguments.is_empty() => self.list([], at),
            "list" | "tuple" | "set" | "Set" | "sorted" | "reversed" | "iter" | "Array.from"
            | "Object.values" | "next" | "min" | "max" => {
                let element = self.element(&argument(0)?, at);
                named(arguments, "key")
                    .into_iter()
                    .for_each(|key| drop(self.call_with(&key.value, [element.clone()], at)));
                if matches!(name, "next" | "min" | "max") { element } else { self.list([element], at) }
            }
            "map" | "filter" => {
                let element = self.element(&argument(1)?, at);
                let result = self.call_with(&argument(0)?, [element.clone()], at);
                self.list([if name == "map" { result } else { element }], at)
            }
            "Map" | "Object.fromEntries" => {
                let pair = self.element(&argument(0)?, at);
                let value = self.index(&pair, &[Value::Plain(Type::number_literal(1.0))], at);
                self.container(Sort::Object, vec![Entry::new(Key::Computed, value, at)], at)
            }
            // Its later calls may add anything.
            "functools.partial" => {
                let given = [arguments.get(1..)?, &[Entry::new(Key::Entries, Value::Unknown, at)]].concat();
                self.call(&argument(0)?, &given, at);
                Value::Unknown
            }
            "isinstance" | "issubclass" => {
                self.example(&argument(1)?, at);
                Value::some(Primitive::Boolean)
            }
            "len" => {
                self.element(&argument(0)?, at);
                Value::some(Primitive::Integer)
            }
            "enumerate" | "Object.entries" => self.pairs(&argument(0)?, at),
            "zip" => {
                let elements: Vec<_> = arguments.iter().map(|each| self.element(&each.value, at)).collect();
                let tuple = self.list(elements, at);
                self.list([tuple], at)
            }
            "getattr" if arguments.len() == 2 => {
                self.index(&argument(0)?, &[argument(1)?], arguments[1].value_at)
            }
            "str" | "String" | "json.dumps" | "JSON.stringify" => Value::some(Primitive::String),
            "int" => Value::some(Primitive::Integer),
            _ => return None,
        })
    }

    /// What `pulumi.all` gives its callback. TypeScript passes one list or object, and Python the values themselves.
    fn all(&mut self, arguments: &[Entry], at: Site) -> Value {
        let (sort, entries) = match nth(arguments, 0).map(|first| &first.value) {
            Some(Value::Container(given)) if !self.sdk.rules.calls.have_keywords => {
                (self.containers[*given].sort, self.containers[*given].entries.clone())
            }
            Some(given) if !self.sdk.rules.calls.have_keywords => return given.unlifted(),
            _ => (
                if arguments.iter().any(|entry| entry.name().is_some()) { Sort::Object } else { Sort::List },
                arguments.to_vec(),
            ),
        };
        self.container(
            sort,
            entries.into_iter().map(|entry| Entry { value: entry.value.unlifted(), ..entry }).collect(),
            at,
        )
    }

    fn pairs(&mut self, of: &Value, at: Site) -> Value {
        let element = self.element(of, at);
        let pair = self.list([Value::Unknown, element], at);
        self.list([pair], at)
    }

    /// `None` if the receiver has a member of this name of its own, or the method is not known.
    pub fn standard_method(
        &mut self,
        receiver: &Value,
        name: &str,
        arguments: &[Entry],
        at: Site,
    ) -> Option<Value> {
        let is_own = match receiver {
            Value::Typed(typed) => self.declares(typed, name),
            Value::Container(container) => {
                let Container { sort, entries, .. } = &self.containers[*container];
                *sort == Sort::Class
                    || (self.sdk.rules.types.keys_are_members && named(entries, name).is_some())
            }
            Value::Output(_) => name != "apply",
            _ => true,
        };
        if is_own {
            return None;
        }
        let first = nth(arguments, 0);
        let call_back = |tracer: &mut Self, value| Some(tracer.call_with(&first?.value, [value], at));
        Some(match (name, receiver) {
            ("apply", _) => call_back(self, receiver.unlifted())?.lifted(),
            ("then", _) => {
                let value = self.awaited(receiver);
                call_back(self, value)?
            }
            ("map" | "flatMap" | "forEach" | "some" | "every" | "filter" | "find", _) => {
                let element = self.element(receiver, at);
                let result = call_back(self, element.clone())?;
                match name {
                    "map" => self.list([result], at),
                    "flatMap" => result,
                    "filter" => self.list([element], at),
                    "find" => element,
                    _ => Value::Unknown,
                }
            }
            ("reduce", _) => {
                let element = self.element(receiver, at);
                self.call_with(&first?.value, [Value::Unknown, element], at)
            }
            ("get" | "at", _) => self.index(receiver, &[first?.value.clone()], first?.value_at),
            ("values" | "slice", _) => {
                let element = self.element(receiver, at);
                self.list([element], at)
            }
            ("items" | "entries", _) => self.pairs(receiver, at),
            ("copy", Value::Container(container)) => {
                let Container { sort, entries, at } = self.containers[*container].clone();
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
                    ("setdefault" | "set", [key, value]) => {
                        vec![Entry {
                            key: key.value.as_string().map_or(Key::Computed, Key::Name),
                            key_at: key.value_at,
                            ..value.clone()
                        }]
                    }
                    _ => return None,
                };
                added.into_iter().for_each(|entry| self.extend(*container, entry));
                Value::Unknown
            }
            _ => return None,
        })
    }
}
