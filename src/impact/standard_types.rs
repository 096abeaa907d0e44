//! Takes a type that the program names and the package does not declare, and gives an example of it.

use super::tracer::Tracer;
use super::value::{Entry, Key, RESULT, Site, Sort, Typed, Value};
use crate::model::{Name, Primitive, Type, last_segment};
use crate::types::standard::{self, GLOBAL};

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
            "Record"
                if let Some(keys) = first.as_typed().filter(|it| {
                    self.sdk.surface.values(&it.ty).iter().all(|key| key.as_string().is_some())
                }) =>
            {
                let values = arguments.get(1).and_then(|it| self.type_of(it)).unwrap_or(Type::Any);
                Value::Typed(keys.part(&Type::generic(standard::RECORD, [keys.ty.clone(), values])).into())
            }
            "dict" | "Dict" | "Mapping" | "Record" | "Map" => {
                let values = arguments.last().map(|value| Entry::new(Key::Computed, value.clone(), at));
                let map = self.container(Sort::Object, values.into_iter().collect(), at);
                // An object takes a number for a string as its key.
                self.containers[built].keys = Some(first).filter(|_| last_segment(name) != "Record");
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
}
