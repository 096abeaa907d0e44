//! Takes two types that are not evaluated, and says whether they are built alike, whatever they call what they bind.

use super::answers::{Fit, all};
use super::assignability::Assignability;
use crate::model::{Name, Operator, Primitive, Type, Variable};
use crate::types::templates::split_by_template;

/// No function has this many type parameters, so the variables that stand for bound names start here.
const FIRST_FRESH: usize = 1 << 16;

/// The operator without names, and its operands with a variable for each name that it binds.
pub(crate) fn without_names(operator: &Operator, operands: &[Type], first: usize) -> (Operator, Vec<Type>) {
    let (mut operands, mut positions) = (operands.to_vec(), FIRST_FRESH + first..);
    let mut fresh = |name: &Name| {
        Type::Variable(Variable::new(name.clone(), positions.next().unwrap_or_default(), true).into())
    };
    let plain = match (operator, &mut operands[..]) {
        (Operator::Mapped { key, optional, read_only }, [_, new_key, value, source]) => {
            let variable = fresh(key);
            [new_key, value].into_iter().for_each(|operand| operand.fill(key, &variable));
            *source = Type::Unstated;
            Operator::Mapped { key: Name::default(), optional: *optional, read_only: *read_only }
        }
        (Operator::Conditional { each }, [checked, pattern, then, otherwise]) => {
            for name in pattern.inferred_names() {
                let variable = fresh(&name);
                then.fill(&name, &variable);
                pattern.rewrite_outside_in(&mut |part| match part.as_operation() {
                    Some((Operator::Infer(own), bound)) if *own == name => {
                        *part = Type::intersection(bound.iter().cloned().chain([variable.clone()]));
                        true
                    }
                    _ => false,
                });
            }
            each.iter()
                .cycle()
                .zip([pattern, then, otherwise])
                .for_each(|(name, operand)| operand.fill(name, checked));
            Operator::Conditional { each: each.as_ref().map(|_| Name::default()) }
        }
        (Operator::Guard { position, asserts, .. }, _) => {
            Operator::Guard { subject: Name::default(), position: *position, asserts: *asserts }
        }
        _ => operator.clone(),
    };
    (plain, operands)
}

impl Assignability<'_> {
    pub(super) fn are_same(&mut self, from: &Type, to: &Type) -> bool {
        self.fits(from, to) == Fit::Yes && self.is_fitted_by(from, to) == Fit::Yes
    }

    /// Whether they are one text or one operation, with parts that are the same or, for a result, that fit.
    pub(super) fn has_same_form(&mut self, from: &Type, to: &Type) -> bool {
        if let Some(((a, given), (b, wanted))) = from.as_opaque().zip(to.as_opaque()) {
            let squeezed = |text: &str| text.replace([' ', ';', ','], "").replace('\'', "\"");
            return squeezed(a) == squeezed(b) && given.iter().zip(wanted).all(|(a, b)| self.are_same(a, b));
        }
        let Some((from, to)) = from.as_operation().zip(to.as_operation()) else { return false };
        let first = from
            .1
            .iter()
            .chain(to.1)
            .map(Type::function_variables)
            .max()
            .unwrap_or(0)
            .saturating_sub(FIRST_FRESH);
        let ((operator, given), (other, wanted)) =
            (without_names(from.0, from.1, first), without_names(to.0, to.1, first));
        let is_result = |at: usize| match operator {
            Operator::Conditional { .. } | Operator::Mapped { .. } => at >= 2,
            Operator::Index | Operator::Accessor => at == 0,
            Operator::Guard { asserts, .. } => asserts,
            Operator::Template(_) | Operator::Optional | Operator::Spread => true,
            Operator::TypeOf | Operator::KeyOf | Operator::Infer(_) | Operator::Bound(_) => false,
        };
        let mut operands = given.iter().zip(&wanted).enumerate();
        // Two values of one type may still differ, so `typeof` goes by its name alone.
        let is_named_apart = operator == Operator::TypeOf
            && given != wanted
            && self.source().expand_once(&Type::operation(operator.clone(), given.clone())).is_some();
        operator == other
            && given.len() == wanted.len()
            && !is_named_apart
            && operands.all(
                |(at, (a, b))| if is_result(at) { self.fits(a, b) == Fit::Yes } else { self.are_same(a, b) },
            )
    }

    /// `None` unless `to` is an operation that some other types fit, and others are sure not to.
    pub(super) fn fits_operation(&mut self, from: &Type, to: &Type) -> Option<Fit> {
        match (from, to.as_operation()?) {
            (_, (Operator::Guard { position, asserts, .. }, wanted)) => {
                Some(match (from.as_operation(), wanted) {
                    (Some((Operator::Guard { position: own, asserts: does, .. }, [given])), [wanted])
                        if (own, does) == (position, asserts) =>
                    {
                        // Where it says no, programs rely on what that rules out.
                        self.fits(given, wanted).min(if self.is_plain { Fit::Yes } else { Fit::Unknown })
                    }
                    _ => Fit::No,
                })
            }
            // A type fits a copy of itself that requires no more.
            (
                Type::Variable(own),
                (Operator::Mapped { key, optional: None | Some(true), .. }, [_, new_key, value, source]),
            ) if source.is_variable(own) && *new_key == Type::operation(Operator::Bound(key.clone()), []) => {
                let (Operator::Index, [object, at]) = value.as_operation()? else { return None };
                (object.is_variable(own) && at == new_key).then_some(Fit::Yes)
            }
            (Type::Literal(Primitive::String, _), (Operator::Template(texts), holes)) => {
                let text = from.as_string()?;
                let Some(pieces) = split_by_template(&text, texts) else { return Some(Fit::No) };
                Some(all(pieces.into_iter().zip(holes).map(|(piece, hole)| match hole {
                    Type::Primitive(Primitive::Number | Primitive::BigInt) => {
                        piece.parse::<f64>().is_ok().into()
                    }
                    _ => self.fits(&Type::string_literal(piece), hole),
                })))
            }
            (Type::Primitive(Primitive::String), (Operator::Template(texts), [hole]))
                if texts.iter().all(Name::is_empty) =>
            {
                Some(self.fits(from, hole))
            }
            (Type::Primitive(_) | Type::Literal(..), (Operator::Template(_), _)) => Some(Fit::No),
            (_, (Operator::Template(texts), holes))
                if let Some((Operator::Template(given), _)) = from.as_operation() =>
            {
                // A hole that takes any text takes whatever the other's holes hold.
                let takes_any = holes.iter().all(|hole| *hole == Type::Primitive(Primitive::String));
                let is_matched = takes_any && split_by_template(&given.join("\0"), texts).is_some();
                Some(if is_matched { Fit::Yes } else { Fit::Unknown })
            }
            _ => None,
        }
    }
}
