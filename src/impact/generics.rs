//! Takes a generic signature and the arguments of a call, and gives what its type parameters stand for in that call.

use super::sdk::Sdk;
use crate::model::{Signature, Type, Variable};
use crate::types::standard;

/// Into how many levels of types it looks for a type parameter.
const DEEPEST: usize = 6;

pub(super) struct Bindings {
    known: Vec<(Variable, Option<Type>)>,
    /// Whether the call says what they are.
    are_given: bool,
}

impl Bindings {
    pub fn new(signature: &Signature, given: &[Type], sdk: &Sdk) -> Self {
        let mut variables = signature.type_parameters.clone();
        // In some languages a function's type parameters are just those that it mentions.
        for ty in signature.types().filter(|_| !sdk.rules.calls.have_type_arguments) {
            ty.for_each_part(&mut |part| match part {
                Type::Variable(used) if !variables.iter().any(|own| own.is_same(used)) => {
                    variables.push((**used).clone())
                }
                _ => {}
            });
        }
        let stated = |position: usize, own: &Variable| {
            let is_inferred = given.is_empty() && signature.parameters.iter().any(|it| it.ty.mentions(own));
            given.get(position).or(own.default.as_ref().filter(|_| !is_inferred)).cloned()
        };
        let known =
            variables.into_iter().enumerate().map(|(position, own)| (own.clone(), stated(position, &own)));
        Self { known: known.collect(), are_given: !given.is_empty() }
    }

    pub fn are_open(&self) -> bool {
        self.known.iter().any(|(_, known)| known.is_none())
    }

    pub fn infer(&mut self, wanted: &Type, given: &Type, sdk: &Sdk) {
        self.infer_within(wanted, given, sdk, DEEPEST);
    }

    fn infer_within(&mut self, wanted: &Type, given: &Type, sdk: &Sdk, depth: usize) {
        if depth == 0 || !self.known.iter().any(|(own, known)| known.is_none() && wanted.mentions(own)) {
            return;
        }
        let mut present = wanted.arms().iter().filter(|arm| !arm.is_absence());
        // Which arm of a wider union an argument is meant for is not worked out.
        let (Some(wanted), None) = (present.next(), present.next()) else { return };
        if let Some((own, known)) = self.known.iter_mut().find(|(own, _)| wanted.is_variable(own)) {
            *known = Some(if own.bound.is_some() { given.clone() } else { without_literals(given) });
            return;
        }
        let ancestors = sdk.shape(given).map(|shape| shape.ancestors.clone()).unwrap_or_default();
        let Some((name, slots)) = standard::as_generic(wanted) else { return };
        let candidates = [given].into_iter().chain(&ancestors).filter_map(standard::as_generic);
        if let Some((_, arguments)) = candidates.into_iter().find(|(own, _)| standard::is_kind_of(own, name))
        {
            slots
                .iter()
                .zip(arguments.iter())
                .for_each(|(slot, it)| self.infer_within(slot, it, sdk, depth - 1));
        }
    }

    /// The type as what a callback gets.
    pub fn applied(&self, ty: &Type) -> Type {
        self.rewritten(ty, |_, known| known.cloned())
    }

    /// The type as a result. What is computed from a type that was not inferred is not known.
    pub fn result(&self, ty: &Type, sdk: &Sdk) -> Type {
        let is_open = self.known.iter().any(|(own, known)| known.is_none() && ty.mentions(own));
        let applied = self.applied(ty);
        let is_computed = ty.as_operation().is_some()
            || sdk.declared(ty).is_some_and(|it| it.value().is_some_and(|it| it.as_operation().is_some()));
        if is_open && is_computed { Type::Any } else { applied }
    }

    /// The type as what an argument must fit. What was inferred from the arguments is no demand on them, but bounds are.
    pub fn demanded(&self, ty: &Type) -> Type {
        let is_callback = |ty: &Type| ty.contains(&|part| matches!(part, Type::Function(_)));
        match self.known.iter().find(|(own, _)| ty.is_variable(own)) {
            _ if self.are_given => self.applied(ty),
            Some((own, _)) => {
                own.bound.as_ref().map_or(Type::Any, |bound| self.rewritten(bound, |_, _| None))
            }
            None if is_callback(ty) => self.applied(ty),
            None => self.rewritten(ty, |own, known| {
                known.filter(|it| own.bound.is_some() && matches!(it, Type::Literal(..))).cloned()
            }),
        }
    }

    fn rewritten(&self, ty: &Type, value: impl Fn(&Variable, Option<&Type>) -> Option<Type>) -> Type {
        let mut replace = |part: Type| match self.known.iter().find(|(own, _)| part.is_variable(own)) {
            Some((own, known)) => value(own, known.as_ref()).unwrap_or(Type::Any),
            None => part,
        };
        if self.known.is_empty() { ty.clone() } else { ty.clone().rewrite(&mut replace) }
    }
}

fn without_literals(ty: &Type) -> Type {
    match ty {
        Type::Primitive(_) | Type::Literal(..) | Type::List(_) | Type::Object(_) => {
            ty.clone().rewrite(&mut Type::widened)
        }
        _ => ty.clone(),
    }
}
