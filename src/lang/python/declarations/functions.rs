//! Takes the definitions of a function or method, and gives a signature for each overload.

use super::annotation::{Annotations, absolute};
use super::reader::{Reader, deprecation, prose};
use super::stability::stability;
use crate::lang::python::syntax::{Expr, Function};
use crate::link::file_api::Target;
use crate::model::{
    Item, Name, Parameter, Passing, Primitive, Remark, Side, Signature, Symbol, Type, head_and_rest, join,
    last_segment,
};
use crate::types::{SELF, standard};

/// The definitions that programs see: the overloads if there are any, and else the last.
pub(super) fn visible<'f, 'a>(definitions: &[&'f Function<'a>]) -> Vec<&'f Function<'a>> {
    let overloads: Vec<_> =
        definitions.iter().copied().filter(|function| function.has_decorator("overload")).collect();
    if overloads.is_empty() { definitions.last().copied().into_iter().collect() } else { overloads }
}

pub(super) fn deprecation_of(definitions: &[&Function]) -> Option<Remark> {
    let of_all = visible(definitions)
        .iter()
        .map(|function| deprecation(&function.decorators))
        .collect::<Option<Vec<_>>>();
    of_all.and_then(|mut messages| messages.pop()).or_else(|| {
        deprecation(&definitions.last().filter(|last| !last.has_decorator("overload"))?.decorators)
    })
}

pub(super) fn literal_text(value: &Expr) -> Option<Name> {
    if *value == Expr::None {
        Some("None".into())
    } else {
        value.as_literal().map(|literal| literal.to_string().into())
    }
}

/// Starts a default that is given by name, until `pending` has found its value.
pub(super) const NAMED_DEFAULT: char = '=';

pub(super) fn default_text(value: &Expr, types: &Annotations) -> Option<Name> {
    let Some((head, rest)) = value.as_path().map(head_and_rest) else { return literal_text(value) };
    let declared_as = match types.module.get(head) {
        Some(Target::Imported { name, .. }) => name,
        Some(Target::Absolute(path)) => last_segment(path),
        _ => head,
    };
    Some(Name::from_iter([NAMED_DEFAULT]) + &join(declared_as, rest))
}

impl Annotations<'_> {
    pub fn function(&self, definitions: &[&Function], is_method: bool) -> Type {
        Type::Function(
            visible(definitions)
                .into_iter()
                .map(|function| self.clone().signature(function, is_method))
                .collect(),
        )
    }

    pub fn signature(mut self, function: &Function, is_method: bool) -> Signature {
        self.introduce(&function.type_parameters, true);
        let receiver = function
            .parameters
            .first()
            .filter(|first| is_method && !function.is_static() && first.passing.is_by_position());
        // `def copy(self: T) -> T` is the older way to write `Self`.
        let own = receiver.and_then(|receiver| match receiver.annotation.as_deref()? {
            Expr::Subscript(head, arguments) if matches!(head.last_name(), "type" | "Type") => {
                arguments.first()
            }
            own => Some(own),
        });
        self.local.extend(
            own.and_then(|own| own.as_path().or(own.as_str()))
                .map(|name| (name.into(), Type::Opaque(SELF.into()))),
        );
        // Operators are not called by keyword.
        let is_operator = is_method
            && function.name.starts_with("__")
            && !matches!(function.name.as_str(), "__init__" | "__new__" | "__call__");
        let parameters = function.parameters.iter().skip(receiver.iter().len()).map(|parameter| {
            let is_unnamed =
                is_operator || (parameter.name.starts_with("__") && !parameter.name.ends_with("__"));
            let passing = if is_unnamed && parameter.passing == Passing::Either {
                Passing::Position
            } else {
                parameter.passing
            };
            let mut ty = self.annotation(parameter.annotation.as_deref());
            // Programs could always pass the default, even where the annotation forgot it.
            if parameter.default.as_deref() == Some(&Expr::None) && !matches!(ty, Type::Unstated | Type::Any)
            {
                ty = Type::union([ty, Type::NULL]);
            }
            Parameter {
                default: parameter.default.as_deref().and_then(|value| default_text(value, &self)),
                ..Parameter::new(parameter.name.clone(), ty, passing, parameter.is_required())
            }
        });
        let is_private = |parameter: &Parameter| {
            parameter.name.starts_with('_') && parameter.passing == Passing::Keyword && !parameter.required
        };
        Signature::new(parameters.filter(|parameter| !is_private(parameter)).collect(), self.result(function))
    }

    fn result(&self, function: &Function) -> Type {
        let returns = match self.annotation(function.returns.as_deref()) {
            _ if matches!(function.name.as_str(), "__init__" | "__new__") => Type::Unstated,
            Type::NULL => Type::Primitive(Primitive::Void),
            returns => returns,
        };
        let (name, yielded) = returns
            .as_named()
            .map_or(("", None), |(name, arguments)| (last_segment(name), arguments.first().cloned()));
        if function.has_decorator("contextmanager") {
            absolute("contextlib.AbstractContextManager", yielded)
        } else if function.has_decorator("asynccontextmanager") {
            absolute("contextlib.AbstractAsyncContextManager", yielded)
        } else if function.is_async && !matches!(name, "AsyncIterator" | "AsyncGenerator" | "AsyncIterable") {
            match function.is_generator() {
                true if matches!(returns, Type::Named(_) | Type::Any) => returns,
                true => absolute(standard::ASYNC_GENERATOR, []),
                false => absolute(standard::COROUTINE, [returns]),
            }
        } else if returns == Type::Unstated && function.is_generator() {
            absolute(standard::GENERATOR, [])
        } else {
            returns
        }
    }
}

impl Reader {
    /// Declares a function as a symbol of its own. `class` is empty for one at the top of its module.
    pub fn function(&mut self, definitions: &[&Function], class: &str) {
        let Some(first) = definitions.first() else { return };
        let (name, is_method) = (&join(class, &first.name), !class.is_empty());
        let docs = definitions.iter().map(|function| function.docstring).find(|docs| !docs.is_empty());
        // These make something else of a function, which programs do not call with its parameters.
        let is_replaced = ["command", "group", "fixture"].iter().any(|name| first.has_decorator(name));
        let ty =
            if is_replaced { Type::Unstated } else { self.annotations().function(definitions, is_method) };
        self.api.declare(Symbol {
            deprecated: deprecation_of(definitions),
            docs: prose(docs.unwrap_or_default()),
            stability: stability(
                definitions.iter().flat_map(|function| &function.decorators),
                docs.unwrap_or_default(),
            ),
            ..self.symbol(name, Item::Function(ty), Side::Output, first.line)
        });
    }
}
