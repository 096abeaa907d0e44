//! Takes an annotation, and gives its [`Type`], so that all spellings of one type are equal.

use rustc_hash::FxHashMap;

use crate::lang::python::parser;
use crate::lang::python::pieces::is_identifier;
use crate::lang::python::syntax::{Expr, TypeParameter};
use crate::link::file_api::{ABSOLUTE, Target};
use crate::model::{
    Name, Parameter, Passing, Primitive, Signature, Type, Variable, head_and_rest, join, last_segment,
};
use crate::types::{SELF, standard};

/// These mean the same through whatever module of compatibility they are imported.
const SPECIAL_FORMS: [&str; 25] = [
    "Annotated",
    "ClassVar",
    "Concatenate",
    "Final",
    "Generic",
    "Literal",
    "LiteralString",
    "NamedTuple",
    "Never",
    "NewType",
    "NoReturn",
    "NotRequired",
    "Optional",
    "ParamSpec",
    "Protocol",
    "ReadOnly",
    "Required",
    "Self",
    "TypeAlias",
    "TypeGuard",
    "TypeIs",
    "TypeVar",
    "TypedDict",
    "Union",
    "Unpack",
];
/// Names that a star import of `typing` may have bound.
const FROM_TYPING: [&str; 13] = [
    "Any",
    "Awaitable",
    "Callable",
    "Dict",
    "Iterable",
    "Iterator",
    "List",
    "Mapping",
    "Sequence",
    "Set",
    "Tuple",
    "Type",
    "TypeVarTuple",
];
const BUILTINS: [&str; 16] = [
    "bool",
    "bytearray",
    "bytes",
    "complex",
    "dict",
    "float",
    "frozenset",
    "int",
    "list",
    "memoryview",
    "object",
    "range",
    "set",
    "str",
    "tuple",
    "type",
];

/// What is in scope where an annotation stands.
#[derive(Clone)]
pub(in crate::lang::python) struct Annotations<'a> {
    pub module: &'a FxHashMap<Name, Target>,
    /// What the class and the function around it give other meanings to, the innermost last.
    pub local: Vec<(Name, Type)>,
    /// Whether a capitalised name that nothing binds is the package's own, even if `typing` has one like it.
    pub prefers_own_names: bool,
}

/// Whether a module that binds this name thereby changes how its annotations are read.
pub(in crate::lang::python) fn is_known_word(name: &str) -> bool {
    [&BUILTINS[..], &FROM_TYPING, &SPECIAL_FORMS, &["builtins", "typing"]]
        .iter()
        .any(|words| words.contains(&name))
}

pub(super) fn absolute(name: &str, arguments: impl IntoIterator<Item = Type>) -> Type {
    Type::generic(Name::from_iter([ABSOLUTE]) + name, arguments)
}

/// Whether a module that is imported under this name may give `typing`'s forms or the types of the standard library.
fn may_be_standard(module: &str) -> bool {
    matches!(module, "builtins" | "collections" | "dataclasses") || is_for_compatibility(module)
}

fn is_for_compatibility(module: &str) -> bool {
    let has = |word: &str| module.as_bytes().windows(word.len()).any(|part| part == word.as_bytes());
    has("typing") || has("types") || has("compat") || has("util")
}

fn is_name(text: &str) -> bool {
    text.split('.').all(is_identifier) && !matches!(text, "None" | "True" | "False")
}

fn is_ellipsis(expr: &Expr) -> bool {
    matches!(expr, Expr::Other(text) if &**text == "...")
}

impl<'a> Annotations<'a> {
    pub fn new(module: &'a FxHashMap<Name, Target>) -> Self {
        Self { module, local: Vec::new(), prefers_own_names: false }
    }

    /// The usual name of what a path means, if that is outside the package or is one of `typing`'s forms.
    pub fn standard_name(&self, path: &str) -> Option<Name> {
        let (head, rest) = head_and_rest(path);
        let full = match self.module.get(head) {
            Some(Target::Local(_)) => return None,
            // Most names are of another package that was imported whole, as `pulumi.Input` is.
            Some(Target::Absolute(full)) if full == head && !may_be_standard(head) => return None,
            Some(Target::Absolute(full)) => standard::canonical(join(full, rest)),
            Some(Target::Imported { name, .. }) => join(name, rest),
            Some(_) => path.into(),
            None if BUILTINS.contains(&path) => join("builtins", path),
            None if FROM_TYPING.contains(&path) => standard::canonical(join("typing", path)),
            None => path.into(),
        };
        match last_segment(&full) {
            form if SPECIAL_FORMS.contains(&form) && !self.is_own_class(head) => Some(join("typing", form)),
            _ => Some(full).filter(|full| {
                ["typing.", "builtins.", "dataclasses."].iter().any(|module| full.starts_with(module))
            }),
        }
    }

    /// A library may have a `Protocol` or a `Literal` of its own, but not in a module of compatibility.
    fn is_own_class(&self, head: &str) -> bool {
        let source = match self.module.get(head) {
            Some(Target::Absolute(path)) => path,
            Some(Target::Imported { module, .. }) => module,
            _ => return false,
        };
        !is_for_compatibility(source) && !is_for_compatibility(head)
    }

    /// The standard name of an expression's head, as `typing.Final` of both `Final` and `Final[int]`.
    pub fn head(&self, expr: &Expr) -> Name {
        let head = match expr {
            Expr::Subscript(head, _) => head,
            Expr::Call(call) => &call.callee,
            other => other,
        };
        head.as_path().and_then(|path| self.standard_name(path)).unwrap_or_default()
    }

    /// `Required`, `ClassVar` and the like, from the outside in.
    pub fn wrappers(&self, annotation: Option<&Expr>) -> Vec<Name> {
        match annotation {
            Some(Expr::Str(text)) if text.contains('[') => self.wrappers(parser::expression(text).as_ref()),
            Some(outer @ Expr::Subscript(_, inner)) => {
                [vec![self.head(outer)], self.wrappers(inner.first())].concat()
            }
            Some(bare) => vec![self.head(bare)],
            None => Vec::new(),
        }
    }

    /// What `Required` or `NotRequired` says of the key of a TypedDict.
    pub fn key_required(&self, annotation: &Expr) -> Option<bool> {
        match (self.head(annotation).as_str(), annotation) {
            ("typing.Required", _) => Some(true),
            ("typing.NotRequired", _) => Some(false),
            (_, Expr::Str(text)) if text.contains('[') => self.key_required(&parser::expression(text)?),
            ("typing.Annotated" | "typing.ReadOnly", Expr::Subscript(_, inner)) => {
                self.key_required(inner.first()?)
            }
            _ => None,
        }
    }

    /// Puts `[T: Bound]` in scope.
    pub fn introduce(&mut self, parameters: &[TypeParameter], of_function: bool) -> Vec<Variable> {
        let introduce = |(position, parameter): (usize, &TypeParameter)| {
            let [bound, default] = [&parameter.bound, &parameter.default].map(|ty| match ty.as_deref()? {
                Expr::Sequence(constraints) => Some(Type::union(self.all(constraints))),
                ty => Some(self.convert(ty)),
            });
            let is_constrained = matches!(parameter.bound.as_deref(), Some(Expr::Sequence(_)));
            let plain = Variable::new(parameter.name.clone(), position, of_function);
            let variable = Variable { bound, default, is_constrained, ..plain };
            self.local.push((parameter.name.clone(), Type::Variable(variable.clone().into())));
            variable
        };
        parameters.iter().enumerate().map(introduce).collect()
    }

    pub fn all(&self, exprs: &[Expr]) -> Vec<Type> {
        exprs.iter().map(|expr| self.convert(expr)).collect()
    }

    pub fn annotation(&self, annotation: Option<&Expr>) -> Type {
        annotation.map_or(Type::Unstated, |annotation| self.convert(annotation))
    }

    pub fn convert(&self, expr: &Expr) -> Type {
        match expr {
            Expr::None => Type::NULL,
            Expr::Path(path) => self.generic(path, &[]),
            // Most quoted annotations are only a name, which needs no parser.
            Expr::Str(text) if is_name(text) => self.generic(text, &[]),
            Expr::Str(text) => parser::expression(text)
                .map_or_else(|| Type::Opaque((**text).into()), |deferred| self.convert(&deferred)),
            Expr::BitOr(arms) => Type::union(self.all(arms)),
            Expr::Subscript(head, arguments) if let Some(path) = head.as_path() => {
                self.generic(path, arguments)
            }
            Expr::Sequence(elements) => Type::Tuple(self.all(elements).into()),
            _ => Type::Opaque(expr.to_string().into()),
        }
    }

    fn generic(&self, path: &str, arguments: &[Expr]) -> Type {
        let (head, rest) = head_and_rest(path);
        match self.local.iter().rfind(|(name, _)| name == head) {
            Some((_, Type::Named(outer))) => {
                return Type::generic(join(&outer.name, rest), self.all(arguments));
            }
            Some((_, local)) => return local.clone(),
            None => {}
        }
        let is_own = self.prefers_own_names
            && arguments.is_empty()
            && path.starts_with(char::is_uppercase)
            && !self.module.contains_key(head)
            && path != "Any";
        let Some(name) = self.standard_name(path).filter(|_| !is_own) else {
            // `P.args` and `P.kwargs` pass on whatever another function takes.
            let is_passed_on = matches!(rest, "args" | "kwargs");
            return if is_passed_on { Type::Unstated } else { Type::generic(path, self.all(arguments)) };
        };
        let primitive = Type::Primitive;
        match (last_segment(&name), arguments) {
            ("str" | "LiteralString", []) => primitive(Primitive::String),
            ("int", []) => primitive(Primitive::Integer),
            ("float", []) => primitive(Primitive::Number),
            ("bool" | "TypeGuard" | "TypeIs", _) => primitive(Primitive::Boolean),
            ("bytes", []) => primitive(Primitive::Bytes),
            ("object", []) => primitive(Primitive::Unknown),
            ("Never" | "NoReturn", []) => primitive(Primitive::Never),
            ("Any", []) => Type::Any,
            ("Self", []) => Type::Opaque(SELF.into()),
            ("Optional", [inner]) => Type::union([self.convert(inner), Type::NULL]),
            ("Union", [_, ..]) => Type::union(self.all(arguments)),
            ("Annotated" | "ClassVar" | "Final" | "InitVar" | "NotRequired" | "ReadOnly" | "Required", _) => {
                self.annotation(arguments.first())
            }
            ("Literal", [_, ..]) => Type::union(
                arguments.iter().map(|value| value.as_literal().unwrap_or_else(|| self.convert(value))),
            ),
            ("list", _) => Type::list(self.annotation(arguments.first())),
            ("dict", []) => Type::map(Type::Unstated),
            ("dict", [key, value]) if self.convert(key) == primitive(Primitive::String) => {
                Type::map(self.convert(value))
            }
            ("tuple", [element, more]) if is_ellipsis(more) => absolute(&name, [self.convert(element)]),
            ("tuple", [_, ..]) => Type::Tuple(self.all(arguments).into()),
            ("Coroutine", [.., result]) | ("Generator" | "AsyncGenerator", [result, ..]) => {
                absolute(&name, [self.convert(result)])
            }
            ("Callable", _) => self.callable(arguments),
            _ => absolute(&name, self.all(arguments)),
        }
    }

    fn callable(&self, arguments: &[Expr]) -> Type {
        let by_position = |types: &[Expr]| {
            self.all(types).into_iter().map(|ty| Parameter::new("", ty, Passing::Position, true)).collect()
        };
        let anything = Signature::taking_anything(Type::Unstated).parameters;
        let parameters: Vec<_> = match arguments.first() {
            Some(Expr::Sequence(types)) => by_position(types),
            Some(Expr::Subscript(_, types)) if let [first @ .., _] = &types[..] => {
                [by_position(first), anything].concat()
            }
            _ => anything,
        };
        Type::function(Signature::new(parameters, self.annotation(arguments.get(1))))
    }
}
