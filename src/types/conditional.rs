//! Takes `Checked extends Pattern ? Then : Otherwise`, and gives the branch that applies, with what was inferred in it.

use super::budget;
use super::fit::{Assignability, Fit};
use super::standard::{as_generic, is_kind_of};
use super::templates::split_by_template;
use crate::model::{CALL, Name, Operator, Passing, Primitive, STRING_INDEX, Signature, Surface, Type};

/// How far aliases and members are opened in search of what an `infer` stands for.
const DEEPEST: usize = 6;

impl Surface {
    /// `each` is the name under which the branches see one arm of what is checked, if it is taken arm by arm.
    pub(super) fn conditional(&self, each: Option<&Name>, [checked, rest @ ..]: &[Type; 4]) -> Option<Type> {
        let Some(each) = each else { return self.branch(checked, rest.clone(), true) };
        let size = rest.iter().map(|operand| operand.size()).sum();
        let of_case = |case: &Type| {
            budget::spend(size).then(|| {
                self.branch(
                    case,
                    rest.each_ref().map(|operand| operand.filled(each, case)),
                    !matches!(case, Type::Variable(_))
                        || !rest[1].mentions_bound(each) && rest[0].inferred_names().is_empty(),
                )
            })?
        };
        Some(Type::either(self.cases(checked).iter().map(of_case).collect::<Option<Vec<_>>>()?))
    }

    /// `is_whole` is false for a type parameter whose arms would each go their own way.
    fn branch(
        &self,
        checked: &Type,
        [mut pattern, mut then, otherwise]: [Type; 3],
        is_whole: bool,
    ) -> Option<Type> {
        let resolved = self.resolved(checked);
        let is_sure = is_whole && takes_anything(&pattern, checked);
        if !is_sure
            && (is_generic(&resolved)
                || (pattern.inferred_names().is_empty() && is_generic(&self.resolved(&pattern))))
        {
            return None;
        }
        let mut inference = Inference { surface: self, found: Vec::new() };
        inference.from(checked, &pattern, false, DEEPEST);
        for name in pattern.inferred_names() {
            let value = inference.value_of(&name).unwrap_or(if resolved == Type::Any {
                Type::Any
            } else {
                Type::Primitive(Primitive::Unknown)
            });
            let mut bounds = Vec::new();
            pattern.rewrite_outside_in(&mut |part| match part.as_operation() {
                Some((Operator::Infer(own), bound)) if *own == name => {
                    bounds.extend(bound.first().cloned());
                    *part = value.clone();
                    true
                }
                _ => false,
            });
            for bound in bounds {
                if !self.extends(&value, &bound)? {
                    return Some(otherwise);
                }
            }
            then.fill(&name, &value);
        }
        if is_sure {
            return Some(then);
        } else if resolved == Type::Any {
            return Some(Type::either([then, otherwise]));
        }
        Some(if self.extends(checked, &pattern)? { then } else { otherwise })
    }

    fn extends(&self, checked: &Type, pattern: &Type) -> Option<bool> {
        let fit = Assignability::within(self).fits(checked, pattern);
        (fit != Fit::Unknown).then_some(fit == Fit::Yes)
    }
}

/// Libraries write `[T] extends [unknown]` and `T extends infer U` only to steer the compiler.
fn takes_anything(pattern: &Type, checked: &Type) -> bool {
    match (pattern, checked) {
        (Type::Tuple(patterns), Type::Tuple(all)) => {
            patterns.len() == all.len()
                && patterns.iter().zip(all).all(|(pattern, one)| takes_anything(pattern, one))
        }
        _ => {
            matches!(pattern, Type::Any | Type::Primitive(Primitive::Unknown))
                || matches!(pattern.as_operation(), Some((Operator::Infer(_), [])))
        }
    }
}

/// Whether what it is depends on a type parameter, or on something that could not be evaluated.
fn is_generic(ty: &Type) -> bool {
    match ty {
        Type::Union(parts) | Type::Intersection(parts) | Type::Tuple(parts) => parts.iter().any(is_generic),
        Type::Variable(_) | Type::Unstated => true,
        _ => match ty.as_operation() {
            Some((Operator::Template(_) | Operator::Optional | Operator::Spread, operands)) => {
                operands.iter().any(is_generic)
            }
            other => other.is_some(),
        },
    }
}

struct Inference<'a> {
    surface: &'a Surface,
    /// Each with whether it stood among parameters.
    found: Vec<(Name, Type, bool)>,
}

impl Inference<'_> {
    fn value_of(&self, name: &Name) -> Option<Type> {
        let candidates = |wanted| -> Vec<_> {
            let own = self.found.iter().filter(|(own, _, is_taken)| own == name && *is_taken == wanted);
            own.map(|(_, ty, _)| ty.clone()).collect()
        };
        let (given, taken) = (candidates(false), candidates(true));
        (!given.is_empty())
            .then(|| Type::either(given))
            .or((!taken.is_empty()).then(|| Type::intersection(taken)))
    }

    fn from(&mut self, source: &Type, pattern: &Type, is_taken: bool, depth: usize) -> Option<()> {
        let depth =
            depth.checked_sub(1).filter(|_| budget::spend(1) && !pattern.inferred_names().is_empty())?;
        let surface = self.surface;
        let mut pairwise = |sources: &[Type], patterns: &[Type]| {
            sources
                .iter()
                .zip(patterns)
                .for_each(|(source, pattern)| _ = self.from(source, pattern, is_taken, depth + 1));
            Some(())
        };
        if let Some(((given, sources), (wanted, patterns))) = as_generic(source).zip(as_generic(pattern))
            && is_kind_of(given, wanted)
            && !matches!(pattern, Type::Tuple(_))
        {
            return pairwise(&sources, &patterns);
        }
        match (source, pattern, pattern.as_operation()) {
            (.., Some((Operator::Infer(name), _))) => {
                self.found.push((name.clone(), source.clone(), is_taken))
            }
            (_, Type::Union(patterns), _) => {
                let rest =
                    Type::either(surface.cases(source).into_iter().filter(|case| !patterns.contains(case)));
                patterns.iter().for_each(|pattern| _ = self.from(&rest, pattern, is_taken, depth));
            }
            (_, Type::Intersection(patterns), _) => {
                patterns.iter().for_each(|pattern| _ = self.from(source, pattern, is_taken, depth))
            }
            (Type::Union(sources), ..) => {
                sources.iter().for_each(|source| _ = self.from(source, pattern, is_taken, depth))
            }
            (Type::Literal(..), _, Some((Operator::Template(texts), holes))) => {
                let pieces: Vec<_> = split_by_template(&source.as_string()?, texts)?
                    .into_iter()
                    .map(Type::string_literal)
                    .collect();
                pairwise(&pieces, holes)?;
            }
            (Type::Tuple(sources), Type::Tuple(patterns), _) => {
                let spread =
                    patterns.iter().position(|pattern| pattern.operand_of(&Operator::Spread).is_some());
                let Some(at) = spread else { return pairwise(sources, patterns) };
                let end = (sources.len() + at + 1).checked_sub(patterns.len())?;
                pairwise(sources, &patterns[..at]);
                pairwise(&sources[end..], &patterns[at + 1..]);
                pairwise(&[Type::Tuple(sources.get(at..end)?.into())], &patterns[at].parts()[1..]);
            }
            (Type::Function(sources), Type::Function(patterns), _) => {
                self.signature(sources.last()?, patterns.last()?, is_taken, depth)
            }
            (.., Some((Operator::Guard { .. }, patterns))) => pairwise(source.as_operation()?.1, patterns)?,
            _ if let Some(meaning) = surface.expand_once(source) => {
                self.from(&meaning, pattern, is_taken, depth)?
            }
            _ if let Some(meaning) = surface.expand_once(pattern) => {
                self.from(source, &meaning, is_taken, depth)?
            }
            _ => self.members(source, pattern, is_taken, depth)?,
        }
        Some(())
    }

    fn members(&mut self, source: &Type, pattern: &Type, is_taken: bool, depth: usize) -> Option<()> {
        let name = |ty: &Type| ty.as_named().map(|(name, _)| name.clone());
        let declared = self.surface.shape(source).unwrap_or_default();
        let mut bases = declared.ancestors.iter().chain(&declared.unknown_bases);
        if let Some(base) = bases.find(|base| name(pattern).is_some() && name(base) == name(pattern)) {
            return self.from(base, pattern, is_taken, depth);
        }
        let (given, wanted) = (self.surface.whole_shape(source)?, self.surface.whole_shape(pattern)?);
        for wanted in &wanted.members {
            let is_source =
                |name: &Name| *name == wanted.name || (wanted.name == STRING_INDEX && name != CALL);
            for given in given.members.iter().filter(|given| is_source(&given.name)) {
                let is_absent = given.required == Some(false) && wanted.required == Some(true);
                let ty = Type::union(
                    [Type::clone(&given.ty)].into_iter().chain(is_absent.then_some(Type::UNDEFINED)),
                );
                self.from(&ty, &wanted.ty, is_taken, depth.min(DEEPEST / 2));
            }
        }
        Some(())
    }

    fn signature(&mut self, source: &Signature, pattern: &Signature, is_taken: bool, depth: usize) {
        let source = self.surface.spread_out(&source.at_bounds());
        let mut sources = source.parameters.iter().filter(|parameter| parameter.passing != Passing::Receiver);
        for wanted in &pattern.parameters {
            let (source, pattern) = match (wanted.passing, wanted.ty.operand_of(&Operator::Index)) {
                (Passing::Receiver, _) => {
                    (source.catch_all(Passing::Receiver).map(|this| this.ty.clone()), &wanted.ty)
                }
                (Passing::Rest, Some(all)) => {
                    (Some(Type::Tuple(sources.by_ref().map(|own| own.as_element()).collect())), all)
                }
                _ => (sources.next().map(|parameter| parameter.ty.clone()), &wanted.ty),
            };
            source.and_then(|source| self.from(&source, pattern, !is_taken, depth));
        }
        self.from(&source.returns, &pattern.returns, is_taken, depth);
    }
}
