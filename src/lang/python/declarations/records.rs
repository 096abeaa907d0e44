//! Takes the body and decorators of a class, and gives its fields and what its record library makes of them.

use super::annotation::Annotations;
use super::functions::default_text;
use crate::lang::python::syntax::{Call, Class, Expr, Simple, Stmt, decorator};
use crate::model::{Marks, Member, Name, Traits, Type};

const DATACLASS: &str = "dataclass";
/// The others are those of attrs.
const DECORATORS: [&str; 6] = [DATACLASS, "define", "frozen", "mutable", "s", "attrs"];
const FIELD_FUNCTIONS: [&str; 5] = ["field", "Field", "FieldInfo", "ib", "attrib"];
/// What pydantic 2 and pydantic 1 call a model's settings.
pub(super) const SETTINGS: [&str; 2] = ["model_config", "Config"];
const TAKES_NAMES: [&str; 3] = ["populate_by_name", "validate_by_name", "allow_population_by_field_name"];

/// The decorator that makes a class a record.
#[derive(Clone, Copy)]
pub(super) struct Maker<'a>(&'a Expr);

impl<'a> Maker<'a> {
    pub fn of(class: &'a Class) -> Option<Self> {
        DECORATORS.iter().find_map(|name| decorator(&class.decorators, name)).map(Self)
    }

    pub fn option(self, name: &str) -> Option<bool> {
        if let Expr::Bool(value) = self.0.as_call()?.keyword(name)? { Some(*value) } else { None }
    }

    pub fn is_frozen(self) -> bool {
        self.option("frozen").unwrap_or(self.0.last_name() == "frozen")
    }

    /// attrs takes the underscore off a private field's parameter.
    pub fn is_attrs(self) -> bool {
        self.0.last_name() != DATACLASS
    }

    pub fn marks(self) -> Marks {
        let compares = self.option("eq").or(self.option("cmp")).unwrap_or(true);
        let is_hashed =
            self.option("unsafe_hash").or(self.option("hash")).unwrap_or(compares && self.is_frozen());
        let is_classic = matches!(self.0.last_name(), "s" | "attrs");
        let mut marks = Marks::empty();
        marks.set(Marks::DATACLASS, !self.is_attrs());
        marks.set(Marks::HASHED, is_hashed);
        marks.set(Marks::UNHASHABLE, compares && !is_hashed);
        marks.set(Marks::ORDERED, self.option("order").unwrap_or(is_classic && compares));
        marks
    }
}

/// What the settings of a model say, in any spelling.
pub(super) fn marks_of_settings(class: &Class, body: &[&Stmt]) -> Marks {
    let mut settings: Vec<_> = class.keywords.iter().map(|(name, value)| (name.as_str(), value)).collect();
    for statement in body {
        match (statement, assignment(statement).filter(|(name, _)| SETTINGS.contains(name))) {
            (Stmt::Class(inner), _) if SETTINGS.contains(&inner.name.as_str()) => {
                settings.extend(inner.body.iter().filter_map(assignment));
            }
            (_, Some((_, Expr::Call(call)))) => {
                settings.extend(call.keywords.iter().map(|(name, value)| (name.as_str(), value)));
            }
            (_, Some((_, Expr::Dict(entries)))) => {
                settings.extend(entries.iter().filter_map(|(key, value)| Some((key.as_str()?, value))));
            }
            _ => {}
        }
    }
    let is_on = |wanted: &[&str]| {
        settings.iter().any(|(name, value)| wanted.contains(name) && **value == Expr::Bool(true))
    };
    let mut marks = Marks::empty();
    marks.set(Marks::TAKES_NAMES, is_on(&TAKES_NAMES));
    marks.set(Marks::HASHED, is_on(&["frozen"]));
    let is_out_of_sight = body.iter().any(|statement| match (statement, assignment(statement)) {
        (Stmt::Class(inner), _) => SETTINGS.contains(&inner.name.as_str()) && !inner.bases.is_empty(),
        (_, value) => matches!(value, Some((name, Expr::Path(_))) if SETTINGS.contains(&name)),
    });
    marks.set(
        Marks::OPEN_SETTINGS,
        is_out_of_sight || settings.iter().any(|(name, _)| *name == "alias_generator"),
    );
    marks
}

pub(super) fn assignment<'s>(statement: &'s Stmt) -> Option<(&'s str, &'s Expr)> {
    let Stmt::Simple { simple, .. } = statement else { return None };
    let Simple::Assign { target, value, .. } = &**simple else { return None };
    target.as_path().zip(value.as_ref())
}

/// Reads what is assigned or annotated in the body of a class.
pub(super) struct Fields<'a> {
    pub types: &'a Annotations<'a>,
    pub total: bool,
    pub by_position: bool,
    pub positional: Vec<Name>,
}

impl Fields<'_> {
    pub fn field(
        &mut self,
        name: &str,
        annotation: Option<&Expr>,
        value: Option<&Expr>,
        line: u32,
    ) -> Member {
        let wrappers = self.types.wrappers(annotation);
        let is_wrapped = |wanted: &str| wrappers.iter().any(|wrapper| wrapper == wanted);
        let call = field_call(annotation, value);
        let option = |name| call.and_then(|call| call.keyword(name));
        let default = match call {
            Some(call) => {
                let given =
                    option("default").or(call.arguments.first()).filter(|value| value.to_string() != "...");
                given.or(value.filter(|value| value.as_call() != Some(call)))
            }
            None => value,
        };
        let has_default = default.or(option("default_factory")).or(option("factory")).is_some();
        let is_field = (annotation.is_some() || call.is_some())
            && !is_wrapped("typing.ClassVar")
            && option("init") != Some(&Expr::Bool(false));
        if is_field && self.by_position && option("kw_only") != Some(&Expr::Bool(true)) {
            self.positional.push(name.into());
        }
        let ty = match self.types.annotation(annotation) {
            Type::Unstated => value.and_then(Expr::as_literal).map_or(Type::Unstated, Type::widened),
            ty => ty,
        };
        let alias = option("validation_alias").or(option("alias")).and_then(Expr::as_str);
        let mut traits = if is_field { Traits::FIELD } else { Traits::empty() };
        traits.set(Traits::READ_ONLY, is_wrapped("typing.Final") || is_wrapped("typing.ReadOnly"));
        traits.set(Traits::CONSTRUCTOR_ONLY, is_wrapped("dataclasses.InitVar"));
        traits.set(Traits::INFERRED, annotation.is_none() && ty != Type::Unstated);
        traits.set(Traits::ALIASED, alias.is_some());
        let required = annotation
            .and_then(|annotation| self.types.key_required(annotation))
            .unwrap_or(self.total && !has_default);
        let default =
            default.filter(|_| is_field).and_then(|value| default_text(value, self.types)).map(Into::into);
        Member {
            required: Some(required),
            traits,
            default,
            wire_name: alias.map(Name::from),
            ..Member::new(name, ty, line)
        }
    }
}

/// pydantic also takes a field's settings from `Annotated`.
fn field_call<'e>(annotation: Option<&'e Expr>, value: Option<&'e Expr>) -> Option<&'e Call> {
    let annotated = if let Some(Expr::Subscript(_, parts)) = annotation { &parts[..] } else { &[] };
    value
        .into_iter()
        .chain(annotated)
        .filter_map(Expr::as_call)
        .find(|call| FIELD_FUNCTIONS.contains(&call.name()))
}

/// The names in the first argument of a functional form: `"a b"`, `"a, b"` or `["a", "b"]`.
pub(super) fn listed_names(names: &Expr) -> Vec<&str> {
    let words = names.as_str().into_iter().flat_map(|text| text.split([' ', ',', '\n']));
    words.filter(|word| !word.is_empty()).chain(names.strings()).collect()
}
