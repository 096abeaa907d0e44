//! Takes two signatures or two tuples, and says whether the one can stand in for the other.

use super::answers::{Fit, all};
use super::assignability::{Assignability, Tolerance};
use crate::model::{Operator, Parameter, Passing, Primitive, Side, Signature, Surface, Type};

impl Surface {
    /// With one parameter for each element of a tuple that stands for the rest of them.
    pub fn spread_out(&self, signature: &Signature) -> Signature {
        let spread = |parameter: &Parameter| {
            let all =
                parameter.ty.operand_of(&Operator::Index).filter(|_| parameter.passing == Passing::Rest);
            all.and_then(|all| self.elements(all, 0)).unwrap_or_else(|| vec![parameter.clone()])
        };
        let parameters = signature.parameters.iter().flat_map(spread).collect();
        Signature {
            parameters,
            type_parameters: signature.type_parameters.clone(),
            returns: signature.returns.clone(),
        }
    }

    /// A tuple or a list as the parameters that it stands for. `None` if a rest is not its last.
    fn elements(&self, ty: &Type, depth: usize) -> Option<Vec<Parameter>> {
        const DEEPEST: usize = 8;
        let rest = |each| Some(vec![Parameter::new("...", each, Passing::Rest, false)]);
        let elements = match self.resolved(ty) {
            Type::Tuple(elements) if depth < DEEPEST => elements,
            Type::Any => return rest(Type::Any),
            other if depth > 0 => return rest(other.element().unwrap_or_else(|| Type::element_of(other))),
            other => return rest(other.element()?),
        };
        let of_element = |element: &Type| match element.as_operation() {
            Some((Operator::Spread, [inner])) => self.elements(inner, depth + 1),
            Some((Operator::Optional, [inner])) => {
                Some(vec![Parameter::new("", inner.clone(), Passing::Position, false)])
            }
            _ => Some(vec![Parameter::new("", element.clone(), Passing::Position, true)]),
        };
        let all = elements.iter().map(of_element).collect::<Option<Vec<_>>>()?.concat();
        all.iter().rev().skip(1).all(|earlier| earlier.passing != Passing::Rest).then_some(all)
    }
}

impl Assignability<'_> {
    pub(super) fn fits_tuple(&mut self, from: &Type, to: &Type) -> Fit {
        let Some((given, wanted)) = self.source().elements(from, 0).zip(self.target().elements(to, 0)) else {
            let is_alike = from.parts().len() == to.parts().len()
                && from.parts().iter().zip(to.parts()).all(|(a, b)| self.fits(a, b) == Fit::Yes);
            return Fit::from(is_alike).max(Fit::Unknown);
        };
        let rest = wanted.last().filter(|last| last.passing == Passing::Rest);
        let is_given = |(at, element): (usize, &Parameter)| {
            !element.required || given.get(at).is_some_and(|own| own.required)
        };
        // Where a tuple is a list, programs take the elements that they know. Elsewhere they unpack all.
        let may_be_longer = Fit::from(
            self.source().rules.types.tuples_are_lists
                && self.tolerates(Tolerance::Kinds)
                && from.parts().len() > to.parts().len(),
        );
        Fit::from(wanted.iter().enumerate().all(is_given)).min(all(given.iter().enumerate().map(
            |(at, element)| {
                let place = if element.passing == Passing::Rest { rest } else { wanted.get(at).or(rest) };
                place.map_or(may_be_longer, |place| self.fits(&element.ty, &place.ty))
            },
        )))
    }

    /// Whether `given` takes every call that `wanted` does, and returns what that promises.
    pub(super) fn fits_signature(&mut self, given: &Signature, wanted: &Signature) -> Fit {
        let rules = &self.source().rules.calls;
        if !rules.have_type_arguments {
            return self.takes_calls(given, wanted);
        }
        // Its own type parameters are whatever the call makes them.
        let places: Vec<_> =
            (0..given.type_parameters.len()).map(|at| wanted.type_parameters.get(at)).collect();
        let given = self.source().spread_out(&given.with_variables(&places));
        self.takes_calls(&given, &self.target().spread_out(wanted))
    }

    fn takes_calls(&mut self, given: &Signature, wanted: &Signature) -> Fit {
        let if_untaken = Fit::from(self.source().rules.calls.ignore_extra_arguments);
        let mut by_position = given.positional();
        let (mut taken, mut is_renamed) = (Vec::new(), false);
        let parameters = all(wanted.parameters.iter().map(|passed| {
            let taker = match passed.passing {
                Passing::Position | Passing::Either => by_position.next().or(given.catch_all(Passing::Rest)),
                Passing::Keyword => given.keyword(&passed.name).or(given.catch_all(Passing::Keywords)),
                Passing::Rest | Passing::Keywords | Passing::Receiver => given.catch_all(passed.passing),
            };
            let Some(taker) = taker else {
                let may_be_none =
                    passed.ty == Type::NEVER || (passed.ty == Type::Unstated && !passed.required);
                return if may_be_none { Fit::Yes } else { if_untaken };
            };
            taken.push(taker);
            // Checkers hold a protocol's names against those of its implementations, though few calls use them.
            is_renamed |=
                [passed, taker].iter().all(|own| own.passing == Passing::Either) && passed.name != taker.name;
            if taker.required && !passed.required && !passed.ty.has_arm(&Type::Any) {
                self.is_fitted_by(&taker.ty, &Type::union([passed.ty.clone(), Type::UNDEFINED]))
                    .min(if_untaken)
            } else {
                let may_be_left_out =
                    if_untaken == Fit::Yes && !taker.required && taker.passing == Passing::Position;
                self.is_fitted_by(
                    &Type::union(
                        [taker.ty.clone()].into_iter().chain(may_be_left_out.then_some(Type::UNDEFINED)),
                    ),
                    &passed.ty,
                )
            }
        }));
        let others =
            given.parameters.iter().filter(|own| !taken.iter().any(|taker| std::ptr::eq(*taker, *own)));
        let others = all(others.map(|own| match (own.passing, wanted.catch_all(Passing::Rest)) {
            // A program's callback may have read it.
            (Passing::Receiver, _) => Fit::from(self.side != Side::Input || !is_demanding(&own.ty)),
            (_, Some(rest)) => self.is_fitted_by(&own.ty, &rest.ty),
            (_, None) => Fit::from(!own.required),
        }));
        // Where `void` is asked for, a program's callback may return anything.
        let loses_void = self.side == Side::Input
            && self.source().rules.calls.ignore_void_results
            && given.returns == Type::Primitive(Primitive::Void)
            && !takes_any_result(&self.target().resolved(&wanted.returns));
        let fit = parameters.min(others).min(if loses_void || is_renamed { Fit::Unknown } else { Fit::Yes });
        if fit == Fit::No { fit } else { fit.min(self.fits(&given.returns, &wanted.returns)) }
    }
}

fn takes_any_result(returns: &Type) -> bool {
    let is_top = |arm: &Type| matches!(arm, Type::Any | Type::Unstated | Type::Primitive(Primitive::Unknown));
    *returns == Type::Primitive(Primitive::Void) || returns.arms().iter().any(is_top)
}

/// Whether a `this` of this type is anything in particular.
pub(crate) fn is_demanding(receiver: &Type) -> bool {
    match receiver {
        Type::Variable(variable) => variable.bound.as_ref().is_some_and(is_demanding),
        Type::Any | Type::Unstated | Type::Primitive(Primitive::Unknown) => false,
        _ => !receiver.is_absence(),
    }
}
