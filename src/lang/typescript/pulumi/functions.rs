//! Takes a function or method that calls the provider, and gives its item.
//!
//! The interfaces that hold its inputs and its result are noted as its parts.

use swc_ecma_ast::{Function, TsType, TsUnionOrIntersectionType as Combined};

use super::names::pulumi_name;
use super::parts::Parts;
use crate::lang::typescript::parser::entity_path;
use crate::lang::typescript::reader::Reader;
use crate::lang::typescript::signatures::Parameter;
use crate::model::{Invoke, Item, Kind, PulumiRole, Side, Type, join};

/// Every generated function has `InvokeOptions` or `InvokeOutputOptions` last.
pub(super) fn takes_invoke_options(reader: &Reader, function: &Function) -> bool {
    let last = function.params.last().and_then(|last| Parameter::of(&last.pat).type_name());
    last.and_then(|name| pulumi_name(&reader.api, &name)).is_some_and(|name| name.starts_with("Invoke"))
}

pub(super) fn provider_call(
    reader: &mut Reader,
    parts: &Parts,
    name: &str,
    is_method: bool,
    function: &Function,
) -> Item {
    let (mut invoke, mut members) = (Invoke { is_method, ..Invoke::default() }, Vec::new());
    let owner = (name, if is_method { Kind::Method } else { Kind::Invoke });
    let parameters = Parameter::of_function(function);
    parts.note_parameter(reader, owner, &parameters, "args", Side::Input);
    for parameter in &parameters {
        invoke.positional.push(parameter.name.into());
        if parameter.name != "opts" && (parameter.name != "args" || parameter.type_name().is_none()) {
            let mut member = reader.member(parameter.name, Some(name), parameter.annotation, parameter.span);
            member.required = Some(!parameter.optional);
            members.push(member);
        }
    }
    let mut returns = function.return_type.as_ref().map(|returns| &*returns.type_ann);
    // The oldest functions return `Promise<R> & R`.
    if let Some(TsType::TsUnionOrIntersectionType(Combined::TsIntersectionType(both))) = returns {
        (returns, invoke.is_synchronous) = (both.types.first().map(Box::as_ref), true);
    }
    if let Some(TsType::TsTypeRef(promise)) = returns
        && entity_path(&promise.type_name) == "Promise"
    {
        returns = promise.type_params.as_ref().and_then(|list| list.params.first()).map(Box::as_ref);
    }
    invoke.returns = returns.map(|returns| reader.type_at(returns, Some(&join(name, "result"))).0);
    if let Some(Type::Named(result)) = &invoke.returns {
        parts.note(reader, owner, result.name.clone(), Side::Output);
    }
    Item::pulumi(PulumiRole::Invoke(invoke.into()), members)
}
