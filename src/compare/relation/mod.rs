//! Takes an old type and a new one, and says whether the new one is the same, wider, narrower or unrelated.
//!
//! Every verdict on a retype comes from this and the side of what has the type.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::matching::Matching;
use crate::model::{Both, Primitive, Side, Surface, Type, Version};
use crate::types::{Answers, Assignability, Fit, Shapes, Tolerance, standard};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Same,
    /// The new type has every value of the old one, and more.
    Wider,
    Narrower,
    Unrelated,
    Unknown,
}

/// What makes one type wider than another, where that bears on the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Through {
    Any,
    /// Both are unions of literals, which is an enum without a name.
    Literals,
    /// An arm that is not modelled, and may or may not add values.
    Unknown,
    /// Somewhere within what programs read, there is more of what this tolerates, and nothing else harms them.
    Gained(Tolerance),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Retype {
    pub relation: Relation,
    pub through: Through,
}

impl Retype {
    pub(super) const UNKNOWN: Self = Self { relation: Relation::Unknown, through: Through::Other };
    pub(super) const UNRELATED: Self = Self { relation: Relation::Unrelated, through: Through::Other };

    /// Whether programs that pass such a value, or those that read one, go on working for certain.
    pub(crate) fn is_safe(self, side: Side) -> bool {
        match self.relation {
            Relation::Same => true,
            Relation::Wider => side == Side::Input,
            Relation::Narrower => side == Side::Output,
            Relation::Unrelated | Relation::Unknown => false,
        }
    }

    /// Whether some ordinary program that passes such a value, or reads one, fails.
    pub(crate) fn is_sure_harm(self, side: Side) -> bool {
        !self.is_safe(side)
            && self.relation != Relation::Unknown
            && !matches!(self.through, Through::Unknown | Through::Gained(_))
    }
}

/// Whether all that met the old bound of a type parameter meets the new one. It may have keys that the bound does not name.
pub(super) fn meets_bound(matching: &Matching, Both { old, new }: Both<&Type>, known: &mut Answers) -> bool {
    let check = Assignability::new(Version::Old, Version::New, Side::Input, matching).plainly();
    *old != Type::Any && check.ask(old, new, None, known) == Fit::Yes
}

/// What earlier questions found out about the types on their way, as many members lead to the same ones.
#[derive(Default)]
pub(super) struct Known<'a> {
    answers: FxHashMap<Option<Tolerance>, Answers>,
    pub shapes: Rc<Shapes<'a>>,
}

pub(super) fn relate<'a>(
    types: Both<&Type>,
    side: Side,
    matching: &'a Matching,
    known: &mut Known<'a>,
) -> Retype {
    let mut fit = |from: Version, tolerance: Option<Tolerance>| {
        let check = Assignability::new(from, from.other(), side, matching).with_shapes(&known.shapes);
        check.ask(
            types.get(from),
            types.get(from.other()),
            tolerance,
            known.answers.entry(tolerance).or_default(),
        )
    };
    let fits = (fit(Version::Old, None), fit(Version::New, None));
    let relation = match fits {
        (Fit::Yes, Fit::Yes) => return Retype { relation: Relation::Same, through: Through::Other },
        (Fit::Yes, _) => Relation::Wider,
        (_, Fit::Yes) => Relation::Narrower,
        (Fit::No, Fit::No) => Relation::Unrelated,
        (Fit::Unknown, _) | (_, Fit::Unknown) => Relation::Unknown,
    };
    let mut parts = DifferingParts {
        surfaces: matching.surfaces,
        has_any: Both { old: false, new: false },
        only_literals: None,
    };
    if relation != Relation::Unknown {
        parts.collect(types, DEEPEST_PARTS);
    }
    let wider = if relation == Relation::Narrower { Version::Old } else { Version::New };
    // A generic type of another package may be the `any` that it is given.
    let may_be_any =
        fits.0.min(fits.1) == Fit::Unknown && types.get(wider.other()).parts().contains(&Type::Any);
    let through = if *parts.has_any.get(wider) && !parts.has_any.get(wider.other()) && !may_be_any {
        Through::Any
    } else if fits.0.min(fits.1) == Fit::Unknown {
        Through::Unknown
    } else if parts.only_literals == Some(true) {
        Through::Literals
    } else {
        Through::Other
    };
    let retype = Retype { relation, through };
    let is_told = relation == Relation::Wider && matches!(through, Through::Any | Through::Literals);
    if retype.is_safe(side)
        || is_told
        || !matches!(side, Side::Input | Side::Output)
        || matching.is_generated()
    {
        return retype;
    }
    let from = if side == Side::Input { Version::Old } else { Version::New };
    let passes = |tolerance: &Tolerance| fit(from, Some(*tolerance)) == Fit::Yes;
    // Most harm passes none, which the most tolerant shows at once.
    let least = [Tolerance::Any, Tolerance::Kinds, Tolerance::Literals].into_iter().take_while(passes).last();
    let is_unsure = if side == Side::Input { fits.0 } else { fits.1 } == Fit::Unknown;
    match least {
        Some(tolerance) => Retype { relation, through: Through::Gained(tolerance) },
        None if is_unsure || relation != Relation::Unknown => retype,
        // The question that matters to this side has its answer.
        None => Retype::UNRELATED,
    }
}

const DEEPEST_PARTS: usize = 6;

/// What is found in the parts of two types that differ.
struct DifferingParts<'a> {
    surfaces: Both<&'a Surface>,
    has_any: Both<bool>,
    only_literals: Option<bool>,
}

impl DifferingParts<'_> {
    fn collect(&mut self, types: Both<&Type>, depth: usize) {
        let types =
            Both { old: self.surfaces.old.resolved(types.old), new: self.surfaces.new.resolved(types.new) };
        let types = Both { old: &types.old, new: &types.new };
        let own = own_arms(types);
        if let ([old], [new], Some(depth)) = (&own.old[..], &own.new[..], depth.checked_sub(1))
            && let Some(parts) = aligned_parts(Both { old, new })
        {
            return parts
                .into_iter()
                .filter(|parts| parts.old != parts.new)
                .for_each(|parts| self.collect(parts, depth));
        }
        let is_literal = |ty: &Type| matches!(ty, Type::Literal(..));
        let has = |arms: &[&Type], wanted: Type| arms.contains(&&wanted);
        let is_bare =
            has(&own.old, Type::Any) || has(&own.new, Type::Any) || own.old.is_empty() || own.new.is_empty();
        let has_any = |arms: &[&Type]| {
            if is_bare {
                has(arms, Type::Any)
            } else {
                arms.iter().any(|arm| arm.contains(&|part| *part == Type::Any))
            }
        };
        if !has(&own.new, Type::Primitive(Primitive::Unknown)) {
            self.has_any = Both {
                old: self.has_any.old || has_any(&own.old),
                new: self.has_any.new || has_any(&own.new),
            };
        }
        let are_literals = types.old != types.new
            && own.old.iter().chain(&own.new).all(|arm| is_literal(arm))
            && [types.old, types.new].iter().all(|ty| ty.arms().iter().any(is_literal));
        self.only_literals = Some(are_literals && self.only_literals != Some(false));
    }
}

/// The arms of each type that the other lacks.
pub(super) fn own_arms(types: Both<&Type>) -> Both<Vec<&Type>> {
    let own = |version: Version| {
        types.get(version).arms().iter().filter(|arm| !types.get(version.other()).has_arm(arm)).collect()
    };
    Both { old: own(Version::Old), new: own(Version::New) }
}

/// The parts of two containers or functions of one build, side by side.
fn aligned_parts(Both { old, new }: Both<&Type>) -> Option<Vec<Both<&Type>>> {
    let (old, new): (Vec<_>, Vec<_>) = match (old, new) {
        (Type::Function(old), Type::Function(new)) => (
            old.iter().flat_map(|overload| overload.types()).collect(),
            new.iter().flat_map(|overload| overload.types()).collect(),
        ),
        (Type::Object(old), Type::Object(new))
            if old.iter().map(|f| (&f.name, f.required)).eq(new.iter().map(|f| (&f.name, f.required))) =>
        {
            (old.iter().map(|field| &field.ty).collect(), new.iter().map(|field| &field.ty).collect())
        }
        _ if old.as_named().is_some_and(|(name, _)| standard::selects_keys(name)) => return None,
        _ if std::mem::discriminant(old) == std::mem::discriminant(new) => {
            (old.parts().iter().collect(), new.parts().iter().collect())
        }
        _ => return None,
    };
    (!old.is_empty() && old.len() == new.len())
        .then(|| old.into_iter().zip(new).map(|(old, new)| Both { old, new }).collect())
}

#[cfg(test)]
mod tests;
