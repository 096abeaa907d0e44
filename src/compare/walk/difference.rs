//! Takes two types that differ somewhere inside, and finds the part that does, and the way to it.

use super::state::Walk;
use crate::compare::change::{Change, ChangeKind, Contrast, Part};
use crate::compare::relation::{Relation, own_arms};
use crate::model::{Both, Kind, Member, Name, Parameter, Side, Signature, Symbol, Type, Version, join};
use crate::types::{tags, without_names};

const DEEPEST: usize = 16;
/// In parts. A type this small is clearer when it is shown whole.
const SMALL: usize = 4;

/// A pair of types within another. `Unstated` stands for a part that one version lacks.
struct Inner {
    /// Empty for an arm or an element.
    step: Name,
    types: Both<Type>,
    is_flipped: bool,
}

impl Inner {
    fn unnamed((old, new): (&Type, &Type)) -> Self {
        Self { step: Name::default(), types: Both { old, new }.cloned(), is_flipped: false }
    }
}

impl Walk<'_> {
    /// Makes a retype show only what differs.
    pub fn narrow_down(&mut self, Change { subject, kind }: &mut Change) {
        let ChangeKind::Retyped { contrast, retype } = kind else { return };
        let Contrast::Types(whole) = contrast else { return };
        let is_plain = |ty: &Type| ty.size() <= SMALL && self.matching.is_settled(ty);
        if subject.kind.is_pulumi()
            || subject.kind == Kind::Enum
            || retype.relation == Relation::Same
            || whole.as_ref().all(is_plain)
        {
            return;
        }
        let mut part = Part { way: Name::default(), types: whole.clone(), is_whole: true };
        let (mut seen, mut side) = (Vec::new(), subject.judged_as);
        while seen.len() < DEEPEST {
            subject.cause = self.cause_in(&part.types.old).or(subject.cause.take());
            let opened = self.opened(part.types.as_ref());
            let mut inner = self.inner_pairs(opened.as_ref(), side);
            seen.push(opened.clone());
            inner.retain(|inner| !seen.contains(&inner.types));
            // A container that is small says more than what it holds.
            let next = self
                .gravest(inner, side)
                .filter(|next| !next.step.is_empty() || !opened.as_ref().all(is_plain));
            let Some(next) = next else {
                let is_short = |ty: &Type| ty.arms().iter().all(|arm| arm.size() <= SMALL);
                if part.types.old == part.types.new || opened.as_ref().all(is_short) {
                    part.types = opened;
                }
                break;
            };
            subject.cause = subject.cause.take().map(|cause| join(&cause, &next.step));
            side = if next.is_flipped { side.flipped() } else { side };
            part = Part { way: join(&part.way, &next.step), types: next.types, is_whole: false };
        }
        *contrast = Contrast::Within { whole: whole.clone(), part };
    }

    /// The first pair that harms programs for certain, or else may, or else differs.
    fn gravest(&mut self, pairs: Vec<Inner>, side: Side) -> Option<Inner> {
        let mut gravest: Option<(u8, Inner)> = None;
        for inner in
            pairs.into_iter().filter(|inner| !self.matching.is_unchanged(&inner.types.old, &inner.types.new))
        {
            let side = if inner.is_flipped { side.flipped() } else { side };
            let gravity = match inner.types.as_ref().map(|ty| *ty == Type::Unstated) {
                Both { new: true, .. } => 4,
                Both { old: true, .. } => {
                    if side == Side::Input && !inner.types.new.has_arm(&Type::UNDEFINED) { 4 } else { 1 }
                }
                _ => match self.relate(inner.types.as_ref(), side) {
                    retype if retype.relation == Relation::Same => continue,
                    retype if retype.is_safe(side) => 1,
                    retype => {
                        if retype.is_sure_harm(side) {
                            4
                        } else {
                            2
                        }
                    }
                },
            };
            if gravity == 4 {
                return Some(inner);
            } else if gravest.as_ref().is_none_or(|(most, _)| gravity > *most) {
                gravest = Some((gravity, inner));
            }
        }
        gravest.map(|(_, inner)| inner)
    }

    /// Nothing where they differ as wholes.
    fn inner_pairs(&mut self, types: Both<&Type>, side: Side) -> Vec<Inner> {
        let Both { old, new } = types;
        let pairwise = |old: &[Type], new: &[Type]| {
            Vec::from_iter(old.iter().zip(new).filter(|_| old.len() == new.len()).map(Inner::unnamed))
        };
        let is_one_name = old.as_named().zip(new.as_named()).is_some_and(|(old, new)| {
            old.0 == new.0 && !old.1.is_empty() && self.cause_in(types.old).is_none()
        });
        match (old, new) {
            (Type::Union(_), _) | (_, Type::Union(_)) => self.paired_arms(types, side),
            (Type::Function(old), Type::Function(new)) if old.len() == new.len() => {
                old.iter().zip(new).flat_map(|(old, new)| self.signature_pairs(Both { old, new })).collect()
            }
            (Type::List(_), Type::List(_))
            | (Type::Map(_), Type::Map(_))
            | (Type::Tuple(_), Type::Tuple(_)) => pairwise(old.parts(), new.parts()),
            _ if is_one_name => pairwise(old.parts(), new.parts()),
            _ if let Some((old, new)) = old.as_operation().zip(new.as_operation()) => {
                let (old, new) = (without_names(old.0, old.1, 0), without_names(new.0, new.1, 0));
                if old.0 == new.0 { pairwise(&old.1, &new.1) } else { Vec::new() }
            }
            _ => self.member_pairs(types).unwrap_or_else(|| match (old, new) {
                (Type::Intersection(old), Type::Intersection(new)) => pairwise(old, new),
                _ => Vec::new(),
            }),
        }
    }

    /// Arms are paired by their spelling, or else by the tags and members that they share. If one that harms this side is
    /// left over, the unions differ as wholes.
    fn paired_arms(&self, types: Both<&Type>, side: Side) -> Vec<Inner> {
        let Both { old: mut lost, new: gained } = own_arms(types);
        let mut pairs: Vec<_> =
            types.old.arms().iter().filter_map(|old| Some((old, types.new.arm_like(old)?))).collect();
        let features = |version: Version, arm: &Type| {
            let surface = self.surfaces.get(version);
            let shape = self.shape(version, arm).unwrap_or_default();
            let form = arm
                .as_named()
                .map_or(matches!(arm, Type::List(_)).then(|| "[]".into()), |(name, _)| Some(name.clone()));
            (
                tags(surface, arm),
                shape.members.iter().map(|member| member.name.clone()).chain(form).collect::<Vec<_>>(),
            )
        };
        let mut gained: Vec<_> = gained.into_iter().map(|new| (new, features(Version::New, new))).collect();
        lost.retain(|old| {
            let (tags, names) = features(Version::Old, old);
            let likeness = |at: &usize| {
                let (other_tags, other_names) = &gained[*at].1;
                let shared = names.iter().filter(|name| other_names.contains(name)).count();
                (tags.iter().any(|tag| other_tags.contains(tag)), 2 * shared > names.len(), shared)
            };
            let found = (0..gained.len()).max_by_key(likeness).filter(|at| likeness(at).0 || likeness(at).1);
            pairs.extend(found.map(|at| (*old, gained.remove(at).0)));
            found.is_none()
        });
        let is_left_over = if side == Side::Input { !lost.is_empty() } else { !gained.is_empty() };
        pairs.into_iter().filter(|_| !is_left_over).map(Inner::unnamed).collect()
    }

    fn signature_pairs(&self, signatures: Both<&Signature>) -> Vec<Inner> {
        let Both { old, new } =
            Both::from_fn(|version| self.surfaces.get(version).spread_out(signatures.get(version)));
        let stated = |parameter: Option<&Parameter>| {
            parameter.map_or(Type::Unstated, |own| {
                own.ty.or_undefined(
                    !own.required && self.rules.types.optional_is_undefined && own.passing.is_by_position(),
                )
            })
        };
        let parameters = (0..old.parameters.len().max(new.parameters.len())).map(|at| {
            let both = Both { old: old.parameters.get(at), new: new.parameters.get(at) };
            let name = both.old.or(both.new).map(|own| own.name.clone()).filter(|name| !name.is_empty());
            Inner {
                step: name.unwrap_or_else(|| format!("arg{at}").into()),
                types: both.map(stated),
                is_flipped: true,
            }
        });
        parameters
            .chain([Inner { step: "result".into(), ..Inner::unnamed((&old.returns, &new.returns)) }])
            .collect()
    }

    /// Two public types are known by their names, and in a language that goes by names, one is enough.
    fn member_pairs(&self, types: Both<&Type>) -> Option<Vec<Inner>> {
        let is_public = |version: Version| {
            self.surfaces
                .get(version)
                .declaration(types.get(version))
                .is_some_and(|(symbol, _)| Symbol::is_public(symbol))
        };
        let (old, new) = (self.shape(Version::Old, types.old)?, self.shape(Version::New, types.new)?);
        let stated = |member: Option<&Member>| {
            member.map_or(Type::Unstated, |own| {
                own.ty.or_undefined(own.required == Some(false) && self.rules.types.optional_is_undefined)
            })
        };
        let added = new.members.iter().filter(|member| old.member(&member.name).is_none());
        let pairs =
            old.members.iter().chain(added).filter(|member| self.surfaces.old.is_of_values(member)).map(
                |Member { name, .. }| Inner {
                    step: name.clone(),
                    types: Both { old: old.member(name), new: new.member(name) }.map(stated),
                    is_flipped: false,
                },
            );
        let are_alike = old.members.iter().any(|member| new.member(&member.name).is_some());
        let is_public = Both::from_fn(is_public);
        let is_named = is_public.new && (is_public.old || !self.rules.types.is_structural);
        (are_alike && !is_named).then(|| pairs.collect())
    }
}
