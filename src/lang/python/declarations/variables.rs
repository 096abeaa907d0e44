//! Takes an assignment at the top of a module, and declares a constant, an alias, a type variable, or a type that is
//! made by a call.

use super::annotation::Annotations;
use super::classes::Fields;
use super::reader::Reader;
use crate::lang::python::syntax::{Call, Expr, Simple};
use crate::link::file_api::Target;
use crate::model::{Alias, Class, Heritage, Interface, Item, Kind, Side, Type, Variable};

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

impl Reader {
    pub fn variable(&mut self, statement: &Simple, line: u32) {
        match statement {
            Simple::Alias { name, parameters, value } => {
                let mut types = self.annotations();
                let type_parameters = types.introduce(parameters, false).into();
                let alias = Item::Alias(Alias { type_parameters, value: types.convert(value) });
                self.api.declare(self.symbol(name, alias, Side::Both, line));
            }
            Simple::Assign { target: Expr::Sequence(targets), .. } => {
                targets
                    .iter()
                    .filter_map(Expr::as_path)
                    .for_each(|name| self.assigned(name, None, None, line));
            }
            Simple::Assign { target: Expr::Path(name), annotation, value } => {
                self.assigned(name, annotation.as_deref(), value.as_ref(), line)
            }
            _ => {}
        }
    }

    fn assigned(&mut self, name: &str, annotation: Option<&Expr>, value: Option<&Expr>, line: u32) {
        let is_own = matches!(self.api.scope.get(name), Some(Target::Local(own)) if own == name);
        if !is_own || self.api.find(name).is_some() {
            return;
        }
        let types = self.annotations();
        let is_alias = annotation
            .map_or(value.is_some_and(is_type), |annotation| types.head(annotation) == "typing.TypeAlias");
        let item = match value {
            Some(call @ Expr::Call(made))
                if let Some(item) = made_type(&types.head(call), made, &types, name, line) =>
            {
                item
            }
            Some(value) if is_alias => Item::alias(types.convert(value)),
            _ => {
                let ty = match types.annotation(annotation) {
                    Type::Unstated => value.and_then(Expr::as_literal).map_or(Type::Unstated, Type::widened),
                    ty => ty.widened(),
                };
                Item::Constant(ty)
            }
        };
        let side = if item.kind() == Kind::Constant { Side::Output } else { Side::Both };
        let symbol = self.symbol(name, item, side, line);
        // A type variable is no API, whatever its name.
        if matches!(symbol.value(), Some(Type::Variable(_)))
            && let Some(target) = self.api.exports.remove(name)
        {
            self.api.unlisted.insert(name.into(), target);
        }
        self.api.declare(symbol);
    }
}

/// A type variable is an alias of itself until `generics` has put it in its places.
fn made_type(maker: &str, call: &Call, types: &Annotations, name: &str, line: u32) -> Option<Item> {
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
                ..Variable::new(name, 0, true)
            };
            return Some(Item::alias(Type::Variable(variable.into())));
        }
        ("typing.NewType", [base]) => {
            let heritage = Heritage { bases: [types.convert(base)].into(), ..Heritage::default() };
            return Some(Item::Class(Class { heritage, ..Class::default() }));
        }
        ("typing.TypeAliasType", [value]) => {
            return Some(Item::alias(types.convert(value)));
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
        .filter_map(|(name, ty)| Some(fields.field(name.as_str()?, Some(ty), None, line)))
        .collect();
    Some(match fields.by_position {
        true => Item::Class(Class { members, record: Some(fields.positional), ..Class::default() }),
        false => Item::Interface(Interface { members, is_record: true, ..Interface::default() }),
    })
}
