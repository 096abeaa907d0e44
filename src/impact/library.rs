//! Takes a call of a function of the standard library or of Pulumi's core, such as `sorted` or `all`, and gives the value that comes out.

use std::ops::Range;

use super::tracer::Tracer;
use super::value::{Container, Entry, Key, Site, Sort, Value, named, nth};
use crate::lang::program::Need;
use crate::model::{Primitive, Type, last_segment, parent_path};

fn is_pulumi(name: &str) -> bool {
    name.starts_with("pulumi.") || name.starts_with("@pulumi/pulumi.")
}

/// The positions of the arguments that a standard function refuses if they are absent.
fn needs_present(function: &str) -> Range<usize> {
    match (parent_path(function), last_segment(function)) {
        ("", "getattr" | "hasattr" | "setattr") => 1..2,
        ("", "abs" | "float" | "int" | "len" | "open" | "round")
        | ("", "URL" | "decodeURIComponent" | "encodeURIComponent" | "parseFloat" | "parseInt")
        | ("json", "loads")
        | ("JSON", "parse")
        | ("Object", "entries" | "keys" | "values") => 0..1,
        ("", "max" | "min" | "range") | ("pathlib", "Path") | ("Math" | "math" | "os.path" | "re", _) => {
            0..usize::MAX
        }
        _ => 0..0,
    }
}

impl Tracer<'_> {
    pub fn merged(&mut self, sort: Sort, entries: impl IntoIterator<Item = Entry>, at: Site) -> Value {
        let mut all = Container::new(sort, Vec::new(), at);
        entries.into_iter().for_each(|entry| self.add(&mut all, entry));
        self.container(sort, all.entries, at)
    }

    /// `None` for a function that is not known.
    pub fn standard_function(&mut self, name: &str, arguments: &[Entry], at: Site) -> Option<Value> {
        let types: Vec<_> =
            arguments.iter().filter(|it| it.key == Key::Type).map(|it| it.value.clone()).collect();
        if matches!(name, "Map" | "Set" | "Array") && !types.is_empty() && nth(arguments, 0).is_none() {
            return Some(self.generic(name, &types, at));
        }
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
        for entry in needs_present(name).map_while(|position| nth(arguments, position)) {
            self.meet(Need::Present, &entry.value, entry.value_at);
        }
        let spread = |entry: &Entry| Entry {
            key: if entry.key == Key::Position { Key::Entries } else { entry.key.clone() },
            ..entry.clone()
        };
        let is_list = |arm: &Value| self.is_of_sort(arm, Sort::List);
        let takes_pairs = name == "dict" && argument(0).is_some_and(|it| it.arms().iter().any(is_list));
        Some(match name {
            "dict" | "Object.assign" if !takes_pairs => {
                self.merged(Sort::Object, arguments.iter().map(spread), at)
            }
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
            "Map" | "Object.fromEntries" | "dict" => {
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
            "typing.assert_never" | "typing_extensions.assert_never" => {
                self.conform(nth(arguments, 0)?, &Value::Plain(Type::NEVER));
                Value::Plain(Type::NEVER)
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

    pub fn pairs(&mut self, of: &Value, at: Site) -> Value {
        let element = self.element(of, at);
        let pair = self.list([Value::Unknown, element], at);
        self.list([pair], at)
    }
}
