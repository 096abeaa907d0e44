//! Takes a call of the standard library or of Pulumi's core, such as `map` or `apply`, and gives the value that comes out.

use super::members::Lookup;
use super::tracer::Tracer;
use super::value::{Container, Entry, Key, RESULT, Site, Sort, Typed, Value, named, nth};
use crate::lang::program::Need;
use crate::model::{Name, Primitive, Type, join, last_segment, parent_path};
use crate::types::standard::{self, GLOBAL};

fn is_pulumi(name: &str) -> bool {
    name.starts_with("pulumi.") || name.starts_with("@pulumi/pulumi.")
}

/// The position of the argument that a standard function refuses if it is absent.
fn needs_present(function: &str) -> Option<usize> {
    match (parent_path(function), last_segment(function)) {
        ("", "getattr" | "hasattr" | "setattr") => Some(1),
        ("", "abs" | "float" | "int" | "len" | "open" | "range" | "round")
        | ("", "URL" | "decodeURIComponent" | "encodeURIComponent" | "parseFloat" | "parseInt")
        | ("json", "loads")
        | ("JSON", "parse")
        | ("Object", "entries" | "keys" | "values")
        | ("pathlib", "Path")
        | ("Math" | "math" | "os.path", _) => Some(0),
        _ => None,
    }
}

impl Tracer<'_> {
    pub fn builtin_type(&mut self, name: &str, at: Site) -> Value {
        match name {
            _ if Value::Foreign(name.into()).is_lost() => Value::lost(),
            "str" => Value::some(Primitive::String),
            "int" => Value::some(Primitive::Integer),
            "float" => Value::some(Primitive::Number),
            "bool" => Value::some(Primitive::Boolean),
            "bytes" => Value::some(Primitive::Bytes),
            "list" => self.list([Value::Unknown], at),
            "typing.NoReturn" | "typing.Never" => Value::Plain(Type::NEVER),
            "typing.Any" => Value::Plain(Type::Any),
            _ if let Some(known) = self.standard_name(name) => Value::Plain(Type::Named(known.into())),
            // Of a third package's type, only the name is known.
            _ if name.contains('.') && !name.contains(RESULT) && !standard::is_standard(name) => {
                Value::Plain(Type::Named(standard::canonical(name.into()).into()))
            }
            _ => Value::Unknown,
        }
    }

    /// The name by which surfaces know a type of the language's own.
    fn standard_name(&self, name: &str) -> Option<Name> {
        let prefix = if self.sdk.rules.modules.has_ambient_declarations { GLOBAL } else { "builtins." };
        [standard::canonical(name.into()), Name::from(prefix) + name]
            .into_iter()
            .find(|name| standard::is_known(name))
    }

    /// An example of a generic type.
    pub fn generic(&mut self, name: &str, arguments: &[Value], at: Site) -> Value {
        let arguments: Vec<_> =
            arguments
                .iter()
                .map(|argument| {
                    if argument.as_typed().is_some() { argument.clone() } else { self.example(argument, at) }
                })
                .collect();
        let first = arguments.first().cloned().unwrap_or(Value::Unknown);
        let built = self.containers.len();
        let example = match last_segment(name) {
            _ if first.is_lost()
                && matches!(last_segment(name), "Partial" | "Required" | "Pick" | "Omit" | "ReturnType") =>
            {
                first
            }
            "Optional" => Value::either([first, Value::Plain(Type::NULL)]),
            "Union" => Value::either(arguments),
            "Output" => first.lifted(),
            "Input" | "InputType" | "Promise" | "Awaitable" | "Annotated" | "Final" | "ClassVar"
            | "Readonly" | "NotRequired" => first,
            "Awaited" => self.awaited(&first),
            kind @ ("ReturnType" | "Parameters" | "InstanceType") if let Some(typed) = first.as_typed() => {
                self.output(Typed::new(
                    Type::generic(format!("{GLOBAL}{kind}"), [typed.ty.clone()]),
                    Vec::new(),
                ))
            }
            "NonNullable" => self.present(&first),
            kind @ ("Partial" | "Required" | "Pick" | "Omit") => {
                let keys = arguments.get(1).filter(|_| kind == "Pick").into_iter().flat_map(Value::arms);
                keys.filter_map(Value::as_string).for_each(|key| drop(self.member(&first, &key, at)));
                let ty = self
                    .type_of(&first)
                    .zip(arguments.get(1..).map(|keys| keys.iter().map(|it| self.type_of(it))));
                let all =
                    ty.and_then(|(ty, keys)| [Some(ty)].into_iter().chain(keys).collect::<Option<Vec<_>>>());
                match (&first, all) {
                    (Value::Typed(typed), Some(all)) => {
                        let ty = Type::generic(format!("{GLOBAL}{kind}"), all);
                        Value::Typed(
                            Typed { ty, is_partial: kind != "Required", ..Typed::clone(typed) }.into(),
                        )
                    }
                    _ => Value::Unknown,
                }
            }
            "list" | "List" | "Sequence" | "Iterable" | "Iterator" | "Generator" | "AsyncIterable"
            | "AsyncIterator" | "Collection" | "FrozenSet" | "frozenset" | "set" | "Set" | "Array"
            | "ReadonlyArray" => self.list([first], at),
            "tuple" | "Tuple" => self.list(arguments, at),
            "dict" | "Dict" | "Mapping" | "Record" | "Map" => {
                let values = arguments.last().map(|value| Entry::new(Key::Computed, value.clone(), at));
                let map = self.container(Sort::Object, values.into_iter().collect(), at);
                self.containers[built].keys = Some(first);
                map
            }
            _ => {
                self.lack_if_given_own(name, &arguments);
                Value::Unknown
            }
        };
        if let Some(own) = example.as_container().filter(|own| *own >= built) {
            self.containers[own].kind = self.standard_name(name);
        }
        self.example(&example, at)
    }

    pub fn merged(&mut self, sort: Sort, entries: impl IntoIterator<Item = Entry>, at: Site) -> Value {
        let mut all = Container::new(sort, Vec::new(), at);
        entries.into_iter().for_each(|entry| self.add(&mut all, entry));
        self.container(sort, all.entries, at)
    }

    /// `None` for a function that is not known.
    pub fn standard_function(&mut self, name: &str, arguments: &[Entry], at: Site) -> Option<Value> {
        let arguments =
            &arguments[..arguments.partition_point(|entry| !matches!(entry.key, Key::Type | Key::New))];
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
        if let Some(entry) = needs_present(name).and_then(|position| nth(arguments, position)) {
            self.meet(Need::Present, &entry.value, entry.value_at);
        }
        let spread = |entry: &Entry| Entry {
            key: if entry.key == Key::Position { Key::Entries } else { entry.key.clone() },
            ..entry.clone()
        };
        Some(match name {
            "dict" | "Object.assign" => self.merged(Sort::Object, arguments.iter().map(spread), at),
            "dataclasses.replace"
            | "copy.copy"
            | "copy.deepcopy"
            | "structuredClone"
            | "Object.freeze"
            | "Promise.resolve" => argument(0)?,
            "asyncio.run"
            | "asyncio.wait_for"
            | "asyncio.create_task"
            | "asyncio.ensure_future"
            | "asyncio.shield" => self.awaited(&argument(0)?),
            "Promise.all" | "asyncio.gather" => {
                let all = match name {
                    "Promise.all" => vec![Entry::new(Key::Elements, argument(0)?, at)],
                    _ => arguments.iter().filter(|it| it.name().is_none()).cloned().collect(),
                };
                let mut list = Container::new(Sort::List, Vec::new(), at);
                all.into_iter().for_each(|entry| self.add(&mut list, entry));
                for entry in &mut list.entries {
                    let value = if entry.key == Key::Elements {
                        self.element(&entry.value, at)
                    } else {
                        entry.value.clone()
                    };
                    (entry.key, entry.value) = (Key::Position, self.awaited(&value));
                }
                self.container(Sort::List, list.entries, at)
            }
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
                self.list([if name == "map" { result } else { self.narrowed(&element) }], at)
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
            "issubclass" => {
                self.example(&argument(1)?, at);
                Value::some(Primitive::Boolean)
            }
            "len" => {
                let value = argument(0)?;
                if let Some(typed) = value.as_typed().filter(|typed| self.lacks_all(&typed.ty, &["__len__"]))
                {
                    self.read(typed, "__len__", at, false);
                }
                Value::some(Primitive::Integer)
            }
            "range" | "abs" | "round" | "float" => Value::Unknown,
            "int" => Value::some(Primitive::Integer),
            "enumerate" | "Object.entries" => self.pairs(&argument(0)?, at),
            "zip" => {
                let elements: Vec<_> = arguments.iter().map(|each| self.element(&each.value, at)).collect();
                let tuple = self.list(elements, at);
                self.list([tuple], at)
            }
            "getattr" if arguments.len() == 2 => {
                argument(0)?.arms().iter().for_each(|arm| self.may_read_any_member(arm, at));
                Value::Unknown
            }
            "str" | "String" | "json.dumps" | "JSON.stringify" => Value::some(Primitive::String),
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
                match name {
                    "map" => self.list([result], at),
                    "flatMap" => result,
                    "filter" => self.list([self.narrowed(&element)], at),
                    "find" => self.narrowed(&element),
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
                self.holding(|tracer| tracer.index(receiver, &[key], at)).0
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
