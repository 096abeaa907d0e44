//! Reads what a module assigns: constants, aliases, type variables, and types that are made by a call.

use super::classes::Fields;
use super::types::Types;
use crate::lang::python::declarations::Declarations;
use crate::lang::python::syntax::{Call, Expr, Simple};
use crate::link::file_api::Target;
use crate::model::{Kind, Side, Symbol, Type, Variable};

/// Whether a value that is assigned without an annotation is a type.
fn is_type(value: &Expr) -> bool {
    let is_constant = |name: &str| name.len() > 2 && !name.contains(char::is_lowercase);
    match value {
        Expr::Path(_) => true,
        Expr::Subscript(head, _) => {
            let name = head.last_name().trim_start_matches('_');
            matches!(name, "dict" | "frozenset" | "list" | "set" | "tuple" | "type")
                || (name.starts_with(char::is_uppercase) && !is_constant(name))
        }
        Expr::BitOr(arms) => arms.iter().all(|arm| {
            matches!(arm, Expr::None | Expr::Str(_)) || (is_type(arm) && !is_constant(arm.last_name()))
        }),
        _ => false,
    }
}

impl Declarations {
    pub fn variable(&mut self, statement: &Simple, line: u32) {
        match statement {
            Simple::Alias { name, parameters, value } => {
                let mut types = self.types();
                let type_parameters = types.introduce(parameters, false).into();
                let value = Some(types.convert(value));
                self.api.declare(Symbol {
                    value,
                    type_parameters,
                    ..self.symbol(name, Kind::Alias, Side::Both, line)
                });
            }
            Simple::Assign { target: Expr::Sequence(targets), .. } => {
                targets
                    .iter()
                    .filter_map(Expr::as_path)
                    .for_each(|name| self.assigned(name, None, None, line));
            }
            Simple::Assign { target: Expr::Path(name), annotation, value } => {
                self.assigned(name, annotation.as_ref(), value.as_ref(), line)
            }
            _ => {}
        }
    }

    fn assigned(&mut self, name: &str, annotation: Option<&Expr>, value: Option<&Expr>, line: u32) {
        let is_own = matches!(self.api.scope.get(name), Some(Target::Local(own)) if own == name);
        if !is_own || self.api.find(name).is_some() {
            return;
        }
        let types = self.types();
        let blank = self.symbol(name, Kind::Alias, Side::Both, line);
        let is_alias = annotation
            .map_or(value.is_some_and(is_type), |annotation| types.head(annotation) == "typing.TypeAlias");
        let symbol = match value {
            Some(call @ Expr::Call(made))
                if let Some(symbol) = made_type(&types.head(call), made, &types, &blank) =>
            {
                symbol
            }
            Some(value) if is_alias => Symbol { value: Some(types.convert(value)), ..blank },
            _ => {
                let ty = match types.annotation(annotation) {
                    Type::Unstated => value.and_then(Expr::as_literal).map_or(Type::Unstated, Type::widened),
                    ty => ty.widened(),
                };
                Symbol { kind: Kind::Constant, side: Side::Output, value: Some(ty), ..blank }
            }
        };
        // A type variable is no API, whatever its name.
        if matches!(symbol.value, Some(Type::Variable(_)))
            && let Some(target) = self.api.exports.remove(name)
        {
            self.api.unlisted.insert(name.into(), target);
        }
        self.api.declare(symbol);
    }
}

/// A type variable is an alias of itself until `generics` has put it in its places.
fn made_type(maker: &str, call: &Call, types: &Types, blank: &Symbol) -> Option<Symbol> {
    let given = call.arguments.get(1..)?;
    let mut fields = Fields {
        types,
        is_dict: true,
        total: call.keyword("total") != Some(&Expr::Bool(false)),
        by_position: maker == "typing.NamedTuple",
        positional: Vec::new(),
    };
    let pairs: Vec<_> = match (maker, given) {
        ("typing.TypeVar" | "typing.ParamSpec" | "typing.TypeVarTuple", constraints) => {
            let bound = call
                .keyword("bound")
                .map(|bound| types.convert(bound))
                .or((!constraints.is_empty()).then(|| Type::union(types.all(constraints))));
            let variable = Variable {
                bound,
                default: call.keyword("default").map(|ty| types.convert(ty)),
                ..Variable::new(blank.name.clone(), 0, true)
            };
            return Some(Symbol { value: Some(Type::Variable(variable.into())), ..blank.clone() });
        }
        ("typing.NewType", [base]) => {
            return Some(Symbol { kind: Kind::Class, bases: [types.convert(base)].into(), ..blank.clone() });
        }
        ("typing.TypeAliasType", [value]) => {
            return Some(Symbol { value: Some(types.convert(value)), ..blank.clone() });
        }
        ("typing.TypedDict", [Expr::Dict(keys)]) => keys.iter().map(|(name, ty)| (name, ty)).collect(),
        ("typing.NamedTuple", [Expr::Sequence(pairs)]) => pairs
            .iter()
            .filter_map(
                |pair| if let Expr::Sequence(pair) = pair { pair.first().zip(pair.get(1)) } else { None },
            )
            .collect(),
        _ => return None,
    };
    let members = pairs
        .into_iter()
        .filter_map(|(name, ty)| Some(fields.field(name.as_str()?, Some(ty), None, blank.location.line)))
        .collect();
    let kind = if fields.by_position { Kind::Class } else { Kind::Interface };
    Some(Symbol { kind, members, is_record: true, positional: fields.positional, ..blank.clone() })
}
