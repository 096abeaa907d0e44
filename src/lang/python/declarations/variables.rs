//! Takes an assignment at the top of a module, and declares a constant, an alias, a type variable, or a type that is
//! made by a call.

use super::functional::made_type;
use super::instances::made_by;
use super::reader::Reader;
use crate::lang::python::syntax::{Expr, Simple};
use crate::link::file_api::Target;
use crate::model::{Alias, Item, Kind, Side, Symbol, Type};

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
            Some(call) if let Some(item) = made_type(call, &types, name, line) => item,
            Some(value) if is_alias => Item::alias(types.convert(value)),
            _ => {
                // A class has a capital letter, and following every call would keep all private functions.
                let callee = value.and_then(Expr::as_call).map(|call| &call.callee);
                let class = callee.filter(|callee| {
                    callee.as_path().is_some()
                        && callee.last_name().trim_start_matches('_').starts_with(char::is_uppercase)
                });
                let ty = match types.annotation(annotation) {
                    Type::Unstated if let Some(class) = class => made_by(types.convert(class)),
                    Type::Unstated => value.and_then(Expr::as_literal).map_or(Type::Unstated, Type::widened),
                    ty => ty.widened(),
                };
                Item::Constant(ty)
            }
        };
        let side = match item.kind() {
            Kind::Constant => Side::Output,
            Kind::Enum => Side::Enum,
            _ => Side::Both,
        };
        let is_inferred = annotation.is_none() && value.and_then(Expr::as_literal).is_some();
        let symbol = Symbol { is_inferred, ..self.symbol(name, item, side, line) };
        // A type variable is no API, whatever its name.
        if matches!(symbol.value(), Some(Type::Variable(_)))
            && let Some(target) = self.api.exports.remove(name)
        {
            self.api.unlisted.insert(name.into(), target);
        }
        self.api.declare(symbol);
    }
}
