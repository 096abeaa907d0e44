//! Takes a type that is made from others, such as a conditional or mapped one, and gives it as an operation.

use swc_ecma_ast::{
    Pat, TruePlusMinus, TsLit, TsThisTypeOrIdent, TsTplLitType, TsTupleElement, TsType, TsTypeOperatorOp,
};

use crate::model::{Operator, Type};

/// `slots` are the types directly inside it, in the order of their text. They are given back if it is no operation.
pub(super) fn operation(ty: &TsType, mut slots: Vec<Type>) -> Result<Type, Vec<Type>> {
    let operator = match ty {
        TsType::TsConditionalType(_) => return slots.try_into().map(Type::conditional),
        TsType::TsTupleType(tuple) => {
            return Ok(Type::Tuple(
                tuple.elem_types.iter().zip(slots).map(|(element, ty)| labelled(element, ty)).collect(),
            ));
        }
        TsType::TsTypeQuery(query) if query.type_args.is_none() => Operator::TypeOf,
        TsType::TsTypeOperator(operator) if operator.op == TsTypeOperatorOp::KeyOf => Operator::KeyOf,
        TsType::TsIndexedAccessType(_) => Operator::Index,
        TsType::TsInferType(infer) => Operator::Infer(infer.type_param.name.sym.as_str().into()),
        TsType::TsOptionalType(_) => Operator::Optional,
        TsType::TsRestType(_) => Operator::Spread,
        TsType::TsLitType(literal) if let TsLit::Tpl(template) = &literal.lit => template_operator(template),
        TsType::TsTypePredicate(guard) => {
            let subject = match &guard.param_name {
                TsThisTypeOrIdent::Ident(parameter) => parameter.sym.as_str(),
                TsThisTypeOrIdent::TsThisType(_) => "this",
            };
            Operator::Guard { subject: subject.into(), position: None, asserts: guard.asserts }
        }
        TsType::TsMappedType(mapped) if !slots.is_empty() => {
            let key = mapped.type_param.name.sym.as_str().into();
            if mapped.name_type.is_none() {
                slots.insert(1, Type::Named(mapped.type_param.name.sym.as_str().into()));
            }
            slots.resize(3, Type::Any);
            slots[1..].iter_mut().for_each(|operand| operand.bind(&key));
            // `[Key in Some]` keeps the modifiers too, where `Some extends keyof Source`.
            let all_keys =
                if let Type::Variable(some) = &slots[0] { some.bound.as_ref() } else { slots.first() };
            let source = all_keys.and_then(|keys| keys.operand_of(&Operator::KeyOf)).cloned();
            slots.push(source.unwrap_or(Type::Unstated));
            let [optional, read_only] =
                [mapped.optional, mapped.readonly].map(|mark| Some(mark? != TruePlusMinus::Minus));
            Operator::Mapped { key, optional, read_only }
        }
        _ => return Err(slots),
    };
    Ok(Type::operation(operator, slots))
}

/// A label may carry the `?` or the dots of its element.
fn labelled(element: &TsTupleElement, ty: Type) -> Type {
    match &element.label {
        Some(Pat::Ident(name)) if name.optional => Type::operation(Operator::Optional, [ty]),
        Some(Pat::Rest(_)) => Type::operation(Operator::Spread, [ty]),
        _ => ty,
    }
}

fn template_operator(template: &TsTplLitType) -> Operator {
    let texts = template.quasis.iter().map(|text| {
        text.cooked.as_ref().map_or(text.raw.as_str().into(), |cooked| cooked.to_string_lossy().into())
    });
    Operator::Template(texts.collect())
}
