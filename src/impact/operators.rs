//! Takes a value of the package and what the language's own syntax asks of it, and finds where it cannot give that.

use super::fault::{Fault, Refusal};
use super::members::Lookup;
use super::tracer::Tracer;
use super::value::{Site, Typed, Value};
use crate::lang::program::Need;
use crate::model::{Kind, Type};
use crate::types::standard;

impl Tracer<'_> {
    pub fn meet(&mut self, need: Need, value: &Value, at: Site) {
        for typed in value.arms().iter().filter_map(Value::as_typed).filter(|typed| !typed.is_narrowed) {
            let (arms, causes) = self.present_arms(typed, at, true);
            let (lacking, what) = match need {
                Need::Present => continue,
                Need::Operand => (
                    arms.iter().find(|arm| self.is_promise(arm) || matches!(arm, Type::Function(_))),
                    "operators",
                ),
                Need::Method(name) => (arms.iter().find(|arm| self.lacks_all(arm, &[name])), name),
                Need::Iterable => (arms.iter().find(|arm| self.is_not_iterable(arm)), "[]"),
                Need::Awaitable => (arms.iter().find(|arm| self.is_not_awaitable(arm)), "__await__"),
                Need::Length(count) => {
                    let has_other_length =
                        |arm: &&Type| match self.sdk.surface.as_tuple(arm).as_ref().unwrap_or(arm) {
                            Type::Tuple(parts) => {
                                parts.len() != count
                                    && parts
                                        .iter()
                                        .all(|it| it.as_named().is_none_or(|it| it.0 != standard::UNPACK))
                            }
                            _ => false,
                        };
                    (arms.iter().find(has_other_length), "[]")
                }
            };
            if let Some(arm) = lacking {
                self.refuse(Fault::new(at, Refusal::Member(arm.clone()), &typed.names, Some(what), causes));
            }
        }
    }

    /// Whether it is a class of the package or of the language, and has none of these.
    pub fn lacks_all(&self, arm: &Type, names: &[&str]) -> bool {
        let is_class = match self.sdk.declared(arm) {
            Some(own) => matches!(own.kind(), Kind::Class | Kind::Interface) && !own.is_record(),
            None => arm.as_named().is_some() && !self.sdk.rules.types.is_structural,
        };
        is_class && names.iter().all(|name| matches!(self.sdk.look_up(arm, name), Lookup::Missing))
    }

    fn is_promise(&self, arm: &Type) -> bool {
        arm.as_named().is_some_and(|(name, _)| standard::is_known(name)) && self.sdk.awaited(arm) != *arm
    }

    fn is_not_iterable(&self, arm: &Type) -> bool {
        let is_awaited = |name: &str| {
            ["typing.AsyncIterable", "globalThis.AsyncIterable"]
                .iter()
                .any(|kind| standard::is_kind_of(name, kind))
        };
        arm.as_named().is_some_and(|(name, _)| is_awaited(name))
            || self.is_promise(arm)
            || self.lacks_all(arm, &["__iter__", "__getitem__", "[Symbol.iterator]"])
    }

    fn is_not_awaitable(&self, arm: &Type) -> bool {
        matches!(arm, Type::Primitive(_) | Type::Literal(..) | Type::List(_) | Type::Map(_) | Type::Tuple(_))
            || self.lacks_all(arm, &["__await__"])
    }

    /// A statement whose value is dropped. A coroutine then never runs.
    pub fn discard(&mut self, value: &Value, at: Site) {
        let is_coroutine =
            |typed: &&Typed| typed.ty.as_named().is_some_and(|(name, _)| name == standard::COROUTINE);
        if let Some(typed) = value.as_typed().filter(is_coroutine) {
            self.refuse(Fault::new(at, Refusal::Unawaited, &typed.names, None, typed.causes.clone()));
        }
    }
}
