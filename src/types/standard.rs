//! The types of each language's standard library that sdkdrift knows, and which is a kind of which.

use std::borrow::Cow;

use crate::model::{Name, Primitive, Type};

/// Where TypeScript's global names are kept apart from a package's own.
pub(crate) const GLOBAL: &str = "globalThis.";
pub(crate) const OBJECT: &str = "globalThis.Object";
pub(crate) const FUNCTION: &str = "globalThis.Function";
pub(crate) const COROUTINE: &str = "typing.Coroutine";
/// Without arguments, it is what a function gives that yields and has no annotation.
pub(crate) const GENERATOR: &str = "typing.Generator";
pub(crate) const ASYNC_GENERATOR: &str = "typing.AsyncGenerator";
pub(crate) const RECORD: &str = "globalThis.Record";
pub(crate) const PARTIAL: &str = "globalThis.Partial";
pub(crate) const OMIT: &str = "globalThis.Omit";
pub(crate) const READONLY: &str = "globalThis.Readonly";
pub(crate) const READONLY_ARRAY: &str = "globalThis.ReadonlyArray";
pub(crate) const TUPLE: &str = "builtins.tuple";
pub(crate) const CLASS_OBJECT: &str = "builtins.type";
pub(crate) const UNPACK: &str = "typing.Unpack";
const EMITTER: &str = "events.EventEmitter";
const LIST: &str = "builtins.list";
const DICT: &str = "builtins.dict";
const TEXT: &str = "builtins.str";
const FILE: &str = "typing.IO";
const CONTEXT_MANAGER: &str = "contextlib.AbstractContextManager";
const ASYNC_CONTEXT_MANAGER: &str = "contextlib.AbstractAsyncContextManager";

/// Each type with those directly above it, which take as many of its arguments as they need.
const KINDS_OF: &[(&str, &[&str])] = &[
    (LIST, &["typing.MutableSequence", READONLY_ARRAY]),
    (TUPLE, &["typing.Sequence", READONLY_ARRAY]),
    (TEXT, &["typing.Sequence", "globalThis.Iterable"]),
    (DICT, &["typing.MutableMapping"]),
    (CLASS_OBJECT, &[]),
    ("builtins.set", &["typing.MutableSet"]),
    ("builtins.frozenset", &["typing.AbstractSet"]),
    ("collections.deque", &["typing.MutableSequence"]),
    ("collections.defaultdict", &[DICT]),
    ("collections.OrderedDict", &[DICT]),
    ("typing.MutableSequence", &["typing.Sequence"]),
    ("typing.Sequence", &["typing.Collection", "typing.Reversible"]),
    ("typing.MutableSet", &["typing.AbstractSet"]),
    ("typing.AbstractSet", &["typing.Collection"]),
    ("typing.MutableMapping", &["typing.Mapping"]),
    ("typing.Mapping", &["typing.Collection"]),
    ("typing.Collection", &["typing.Iterable", "typing.Container", "typing.Sized"]),
    (GENERATOR, &["typing.Iterator"]),
    ("typing.Iterator", &["typing.Iterable"]),
    (ASYNC_GENERATOR, &["typing.AsyncIterator"]),
    ("typing.AsyncIterator", &["typing.AsyncIterable"]),
    (COROUTINE, &["typing.Awaitable"]),
    (FILE, &["typing.Iterator"]),
    (CONTEXT_MANAGER, &[]),
    (ASYNC_CONTEXT_MANAGER, &[]),
    ("KeyError", &["LookupError"]),
    ("IndexError", &["LookupError"]),
    ("NotImplementedError", &["RuntimeError"]),
    ("TimeoutError", &["OSError"]),
    ("ConnectionError", &["OSError"]),
    ("FileNotFoundError", &["OSError"]),
    ("Exception", &["BaseException"]),
    ("ModuleNotFoundError", &["ImportError"]),
    ("datetime.datetime", &["datetime.date"]),
    ("pathlib.Path", &["pathlib.PurePath", "os.PathLike"]),
    (READONLY_ARRAY, &["globalThis.Iterable", "globalThis.ArrayLike"]),
    ("globalThis.Promise", &["globalThis.PromiseLike"]),
    ("globalThis.Map", &["globalThis.ReadonlyMap"]),
    ("globalThis.Set", &["globalThis.ReadonlySet"]),
    ("globalThis.ReadonlySet", &["globalThis.Iterable"]),
    ("globalThis.ReadonlyMap", &[]),
    ("globalThis.Generator", &["globalThis.IterableIterator"]),
    ("globalThis.IterableIterator", &["globalThis.Iterable", "globalThis.Iterator"]),
    ("globalThis.AsyncGenerator", &["globalThis.AsyncIterableIterator"]),
    ("globalThis.AsyncIterableIterator", &["globalThis.AsyncIterable", "globalThis.AsyncIterator"]),
    ("globalThis.Buffer", &["globalThis.Uint8Array"]),
    ("globalThis.Uint8Array", &["globalThis.ArrayBufferView"]),
    ("globalThis.File", &["globalThis.Blob"]),
    ("globalThis.TypeError", &["globalThis.Error"]),
    ("globalThis.RangeError", &["globalThis.Error"]),
    ("globalThis.SyntaxError", &["globalThis.Error"]),
    ("globalThis.AggregateError", &["globalThis.Error"]),
    ("globalThis.DOMException", &["globalThis.Error"]),
];

/// Classes that are no kind of any other known type.
const OTHER_CLASSES: &[&str] = &[
    "builtins.bytearray",
    "builtins.memoryview",
    "datetime.timedelta",
    "datetime.time",
    "decimal.Decimal",
    "uuid.UUID",
    "re.Pattern",
    "globalThis.Date",
    "globalThis.RegExp",
    "globalThis.URL",
    FUNCTION,
    "globalThis.AbortSignal",
    "globalThis.ArrayBuffer",
    "globalThis.FormData",
    "globalThis.Headers",
    "globalThis.ReadableStream",
    "globalThis.Request",
    "globalThis.Response",
    "globalThis.URLSearchParams",
    "globalThis.WritableStream",
];

/// Python's built-in exceptions, which are known by their bare names. Each is a kind of `Exception`.
const EXCEPTIONS: [&str; 14] = [
    "AttributeError",
    "ConnectionError",
    "FileNotFoundError",
    "ImportError",
    "IndexError",
    "KeyError",
    "LookupError",
    "ModuleNotFoundError",
    "NotImplementedError",
    "OSError",
    "RuntimeError",
    "TimeoutError",
    "TypeError",
    "ValueError",
];

/// Python's standard protocols. Each has the methods that it needs, and the type that the first of them gives its argument in.
const PROTOCOLS: [(&str, &[&str], Option<&str>); 8] = [
    ("typing.Iterator", &["__next__", "__iter__"], None),
    ("typing.Iterable", &["__iter__"], Some("typing.Iterator")),
    ("typing.AsyncIterator", &["__anext__", "__aiter__"], Some("typing.Awaitable")),
    ("typing.AsyncIterable", &["__aiter__"], Some("typing.AsyncIterator")),
    ("typing.Sized", &["__len__"], None),
    ("os.PathLike", &["__fspath__"], None),
    (CONTEXT_MANAGER, &["__enter__", "__exit__"], None),
    (ASYNC_CONTEXT_MANAGER, &["__aenter__", "__aexit__"], Some("typing.Awaitable")),
];

/// The methods that a class needs to be of a standard protocol, and the result of the first.
pub(crate) fn protocol(ty: &Type) -> Option<(&'static [&'static str], Type)> {
    let (name, arguments) = ty.as_named()?;
    let (_, methods, holder) = PROTOCOLS.iter().find(|(protocol, ..)| protocol == name)?;
    let argument = arguments.first().cloned().unwrap_or(Type::Unstated);
    Some((methods, holder.map_or(argument.clone(), |holder| Type::generic(holder, [argument]))))
}

/// The other names under which Python offers a type.
const ALIASES: [(&str, &str); 14] = [
    ("typing.List", LIST),
    ("typing.Dict", DICT),
    ("typing.Text", TEXT),
    ("typing.Tuple", TUPLE),
    ("typing.Type", CLASS_OBJECT),
    ("typing.Set", "builtins.set"),
    ("typing.FrozenSet", "builtins.frozenset"),
    ("typing.Deque", "collections.deque"),
    ("typing.DefaultDict", "collections.defaultdict"),
    ("typing.OrderedDict", "collections.OrderedDict"),
    ("typing.Pattern", "re.Pattern"),
    ("typing.Match", "re.Match"),
    ("typing.ContextManager", CONTEXT_MANAGER),
    ("typing.AsyncContextManager", ASYNC_CONTEXT_MANAGER),
];

/// What one of Python's own names stands for, if that is another type.
pub(super) fn meaning(name: &str, arguments: &[Type]) -> Option<Type> {
    let [text, bytes] = [Primitive::String, Primitive::Bytes].map(Type::Primitive);
    Some(match (name, arguments) {
        ("IOError" | "EnvironmentError" | "socket.error", []) => Type::Named("OSError".into()),
        // Node's module is that class too.
        ("events" | "events.default", _) => Type::generic(EMITTER, arguments.iter().cloned()),
        ("socket.timeout", []) => Type::Named("TimeoutError".into()),
        ("typing.TextIO", []) => Type::generic(FILE, [text]),
        ("typing.BinaryIO", []) => Type::generic(FILE, [bytes]),
        ("typing.AnyStr", []) => Type::union([text, bytes]),
        // Stubs write the first for what nobody has annotated, and the second takes whatever a callback does.
        ("_typeshed.Incomplete", []) | (UNPACK, [Type::Unstated | Type::Variable(_)]) => Type::Unstated,
        (CLASS_OBJECT, [Type::Union(classes)]) => {
            Type::union(classes.iter().map(|class| Type::generic(name, [class.clone()])))
        }
        _ => return None,
    })
}

/// One name for all spellings of a name of another package.
pub(crate) fn canonical(name: Name) -> Name {
    let abstracted =
        ["typing_extensions.", "collections.abc."].iter().find_map(|module| name.strip_prefix(module));
    let name = match abstracted {
        Some("Set") if name.starts_with("collections") => return "typing.AbstractSet".into(),
        Some(short) => Name::from("typing.") + short,
        None if name.starts_with("typing.") => name,
        None if !name.starts_with("node:") && !name.split('.').any(|step| step == "default") => name,
        None => name.strip_prefix("node:").unwrap_or(&name).replace(".default.", ".").into(),
    };
    ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, usual)| (*usual).into())
}

/// The standard classes that are often extended, and that can be made without arguments.
const MADE_OF_NOTHING: [&str; 20] = [
    "collections.deque",
    "collections.UserDict",
    "collections.UserList",
    "json.JSONEncoder",
    "logging.Handler",
    "threading.Thread",
    LIST,
    DICT,
    "builtins.set",
    "globalThis.Map",
    "globalThis.Set",
    "globalThis.EventTarget",
    EMITTER,
    "events",
    "events.default",
    "stream.Readable",
    "stream.Writable",
    "stream.Duplex",
    "stream.Transform",
    "stream.PassThrough",
];

pub(crate) fn needs_no_arguments(class: &Type) -> bool {
    as_generic(class).is_some_and(|(name, _)| MADE_OF_NOTHING.iter().any(|own| is_kind_of(name, own)))
}

/// Whether it is one of Python's containers that compare by their contents, and so have no hash.
pub(crate) fn is_unhashable(class: &Type) -> bool {
    let kinds = ["typing.Mapping", "typing.MutableSet", LIST];
    as_generic(class).is_some_and(|(name, _)| kinds.iter().any(|kind| is_kind_of(name, kind)))
}

/// Whether it is sure to be no alias of a primitive or of another known type.
pub(crate) fn is_known(name: &str) -> bool {
    OTHER_CLASSES.contains(&name)
        || EXCEPTIONS.contains(&name)
        || KINDS_OF.iter().any(|(kind, above)| *kind == name || above.contains(&name))
}

pub(crate) fn is_kind_of(name: &str, wanted: &str) -> bool {
    let above = KINDS_OF.iter().filter(|(kind, _)| *kind == name).flat_map(|(_, above)| *above);
    name == wanted
        || above
            .copied()
            .chain(EXCEPTIONS.contains(&name).then_some("Exception"))
            .any(|above| is_kind_of(above, wanted))
}

/// A container under its standard name, with its arguments.
pub(crate) fn as_generic(ty: &Type) -> Option<(&str, Cow<'_, [Type]>)> {
    const STRING: Type = Type::Primitive(Primitive::String);
    Some(match ty {
        Type::List(_) => (LIST, ty.parts().into()),
        // A bare `dict` says no more of its keys than of its values.
        Type::Map(value) if **value == Type::Unstated => (DICT, vec![Type::Unstated; 2].into()),
        Type::Map(value) => (DICT, vec![STRING, (**value).clone()].into()),
        Type::Tuple(elements) if elements.is_empty() => (TUPLE, ty.parts().into()),
        Type::Tuple(elements) => (TUPLE, vec![Type::union(elements.iter().cloned())].into()),
        Type::Primitive(Primitive::String) | Type::Literal(Primitive::String, _) => {
            (TEXT, vec![STRING].into())
        }
        Type::Primitive(Primitive::Bytes) => {
            ("typing.Sequence", vec![Type::Primitive(Primitive::Integer)].into())
        }
        _ => return ty.as_named().map(|(name, arguments)| (name.as_str(), arguments.into())),
    })
}

/// Whether it is the name of what [`Type::List`] or [`Type::Map`] stands for.
pub(crate) fn is_plain(name: &str) -> bool {
    [LIST, DICT].contains(&name)
}

/// Whether it is a container or wrapper whose arguments flow the same way as it does.
pub(crate) fn is_standard(name: &str) -> bool {
    ["typing.", "builtins.", "collections.", "contextlib.", "pulumi.", "@pulumi/pulumi.", GLOBAL]
        .iter()
        .any(|module| name.starts_with(module))
}

/// Whether programs use its values in a `with` statement.
pub(crate) fn is_context_manager(name: &str) -> bool {
    name.starts_with("contextlib.") && name.ends_with("ContextManager")
}

/// Whether its second argument lists keys, and no values.
pub(crate) fn selects_keys(name: &str) -> bool {
    matches!(name.strip_prefix(GLOBAL), Some("Omit" | "Pick"))
}

/// Whether it makes a tuple of the parameters of the function that it is given.
pub(crate) fn gives_parameters(name: &str) -> bool {
    matches!(name.strip_prefix(GLOBAL), Some("Parameters" | "ConstructorParameters"))
}

impl Type {
    /// What a list, a map or another standard container holds.
    pub fn element(&self) -> Option<Self> {
        let (name, arguments) =
            as_generic(self).filter(|_| !matches!(self, Self::Primitive(_) | Self::Literal(..)))?;
        let is = |kinds: &[&str]| kinds.iter().any(|kind| is_kind_of(name, kind));
        match &*arguments {
            [_, value] if is(&["typing.Mapping", "globalThis.ReadonlyMap"]) => Some(value.clone()),
            [element, ..]
                if is(&[
                    "typing.Iterable",
                    "typing.AsyncIterable",
                    "globalThis.Iterable",
                    "globalThis.AsyncIterable",
                ]) =>
            {
                Some(element.clone())
            }
            _ => None,
        }
    }
}

/// The Python statement that takes what a function that yields may be declared or decorated to give.
pub(crate) fn taken_by(name: &str) -> Option<&'static str> {
    match name {
        GENERATOR | "typing.Iterator" | "typing.Iterable" => Some("for"),
        ASYNC_GENERATOR | "typing.AsyncIterator" | "typing.AsyncIterable" => Some("async for"),
        CONTEXT_MANAGER | ASYNC_CONTEXT_MANAGER => Some("with"),
        _ => None,
    }
}
