//! Takes the overloads of two versions of a function, and compares each old one with the new one that takes its calls best.

use super::generics::predecessors;
use super::state::{MOST_DESCENTS, Walk};
use crate::compare::change::{Change, ChangeKind, Contrast};
use crate::compare::relation::{Relation, Retype, Through};
use crate::compare::site::Site;
use crate::model::{Both, Parameter, Passing, Side, Signature, Surface, Type, Variable};
use crate::types::{Tolerance, standard};

/// Among more overloads than this, the first successor that harms nothing is taken, and no better one is sought.
const FEW_OVERLOADS: usize = 4;

/// Whether programs that worked go on working for certain.
pub(super) fn is_safe(Change { subject, kind }: &Change) -> bool {
    match kind {
        ChangeKind::Retyped { retype, .. } => {
            retype.is_safe(subject.judged_as) || retype.through == Through::Gained(Tolerance::Literals)
        }
        ChangeKind::Added { required, .. } => !required,
        ChangeKind::NowOptional(_) => subject.judged_as == Side::Input,
        ChangeKind::NowRequired(_) => subject.judged_as == Side::Output,
        ChangeKind::Default(_)
        | ChangeKind::Deprecated(_)
        | ChangeKind::Undeprecated(_)
        | ChangeKind::OverloadAdded(_) => true,
        ChangeKind::Removed(_)
        | ChangeKind::Renamed { .. }
        | ChangeKind::ParametersShifted { .. }
        | ChangeKind::PassingLost { .. }
        | ChangeKind::Absorbed { .. }
        | ChangeKind::BaseRemoved(_)
        | ChangeKind::TypeParameters(_)
        | ChangeKind::NowReadOnly(_)
        | ChangeKind::NowAbstract
        | ChangeKind::Restricted(_)
        | ChangeKind::AbilityLost(_)
        | ChangeKind::Stability(_)
        | ChangeKind::Binding { .. }
        | ChangeKind::FormLost { .. }
        | ChangeKind::TypeScriptRequiredness { .. }
        | ChangeKind::WireName(_)
        | ChangeKind::Token { .. }
        | ChangeKind::AliasRemoved(_)
        | ChangeKind::Secrecy { .. }
        | ChangeKind::Replacement { .. }
        | ChangeKind::NoLongerSynchronous
        | ChangeKind::ResourceKind { .. }
        | ChangeKind::InSdks(..)
        | ChangeKind::Wire(_)
        | ChangeKind::PackageRenamed(_)
        | ChangeKind::DependencyAdded(_)
        | ChangeKind::DependencyRemoved(_)
        | ChangeKind::FloorRaised { .. }
        | ChangeKind::FloorLowered(_)
        | ChangeKind::Packaging(_)
        | ChangeKind::Docs(_)
        | ChangeKind::Generator { .. } => false,
    }
}

fn is_sure_harm(change: &Change) -> bool {
    let is_unsure =
        |Retype { relation, through }| relation == Relation::Unknown || through == Through::Unknown;
    !is_safe(change) && !change.kind.retype().is_some_and(is_unsure)
}

/// Whether the new signature takes each number of arguments that the old one did.
fn takes_as_many(old: &Signature, new: &Signature) -> bool {
    let least = |own: &Signature| own.positional().filter(|parameter| parameter.required).count();
    let most =
        |own: &Signature| own.catch_all(Passing::Rest).map_or(own.positional().count(), |_| usize::MAX);
    least(new) <= least(old) && most(new) >= most(old)
}

/// Whether several overloads take as many arguments as the old signature did, so that their types tell them apart.
fn are_told_apart_by_type(new: &[Signature], old: &Signature) -> bool {
    new.iter().filter(|new| new.positional().count() >= old.positional().count()).count() > 1
}

/// Lower for the likelier successor. An overload that takes the same calls is likelier than one with the same result.
fn distance(changes: &[Change]) -> (usize, usize) {
    let harms = changes.iter().filter(|change| !is_safe(change));
    (harms.map(|change| if change.subject.side == Side::Output { 1 } else { 2 }).sum(), changes.len())
}

/// With the keys of `**kwargs: Unpack[Options]` as parameters.
fn unpacked(signature: &Signature, surface: &Surface) -> Signature {
    let expand = |parameter: &Parameter| {
        let options = match parameter.ty.as_named() {
            Some((name, [options])) if name == standard::UNPACK && parameter.passing == Passing::Keywords => {
                surface.shape(options)
            }
            _ => None,
        };
        let Some(options) = options else { return vec![parameter.clone()] };
        let keys = options.members.into_iter().map(|key| {
            Parameter::new(key.name, Type::clone(&key.ty), Passing::Keyword, key.required == Some(true))
        });
        keys.collect()
    };
    let parameters = surface.spread_out(signature).parameters.iter().flat_map(expand).collect();
    Signature {
        parameters,
        type_parameters: signature.type_parameters.clone(),
        returns: signature.returns.clone(),
    }
}

/// One signature that takes whatever any overload does, and how many of its parameters vary among them.
fn merged(overloads: &[Signature]) -> Option<(Signature, usize)> {
    let mut merged = overloads
        .iter()
        .max_by_key(|overload| (overload.parameters.len(), overload.positional().count()))?
        .clone();
    for keyword in overloads.iter().flat_map(|overload| &overload.parameters) {
        if keyword.passing == Passing::Keyword && merged.keyword(&keyword.name).is_none() {
            merged.parameters.push(keyword.clone());
        }
    }
    let mut varying = 0;
    for (at, parameter) in merged.parameters.iter_mut().enumerate() {
        let twin = |overload: &Signature| match parameter.passing.is_by_name() {
            true => overload.keyword(&parameter.name).cloned(),
            false => overload.parameters.get(at).cloned(),
        };
        let twins: Vec<_> = overloads.iter().map(twin).collect();
        varying +=
            usize::from(twins.iter().any(|twin| twin.as_ref().is_none_or(|twin| twin.ty != parameter.ty)));
        parameter.required = twins.iter().all(|twin| twin.as_ref().is_some_and(|twin| twin.required));
        parameter.ty = Type::union(twins.into_iter().flatten().map(|twin| twin.ty));
    }
    merged.returns = Type::union(overloads.iter().map(|overload| overload.returns.clone()));
    Some((merged, varying))
}

impl Walk<'_> {
    pub(super) fn overloads(&mut self, site: &Site, overloads: Both<&[Signature]>) -> Vec<Change> {
        let all_old: Vec<_> = overloads.old.iter().map(|old| unpacked(old, self.surfaces.old)).collect();
        let new: Vec<_> = overloads.new.iter().map(|new| unpacked(new, self.surfaces.new)).collect();
        let (mut changes, mut is_matched) = (Vec::<Change>::new(), vec![false; new.len()]);
        let merged = (new.len() > 1).then(|| merged(&new)).flatten();
        for (place, old) in all_old.iter().enumerate() {
            let Some((successor, mut found)) = self.successor(site, old, &new, place) else { continue };
            is_matched[successor] = true;
            let is_refused = |change: &Change| change.subject.side == Side::Input && is_sure_harm(change);
            // What is likest to it is only another old overload, so that its differences say nothing.
            if new.len() < all_old.len()
                && found.iter().any(is_refused)
                && new.iter().all(|new| all_old.iter().any(|old| old.parameters == new.parameters))
            {
                let contrast = Contrast::OverloadLost(Type::function(old.clone()));
                found =
                    vec![site.change_for(
                        Side::Input,
                        ChangeKind::Retyped { retype: Retype::UNRELATED, contrast },
                    )];
            }
            let unsure = || {
                let types =
                    Both { old: Type::function(old.clone()), new: Type::Function(overloads.new.into()) };
                site.change(ChangeKind::Retyped {
                    retype: Retype::UNKNOWN,
                    contrast: Contrast::Overloads(types),
                })
            };
            if let Some((merged, varying)) = merged.as_ref().filter(|_| distance(&found).0 > 0) {
                // What one signature took may now be spread over several, and then no parameter has lost anything.
                let of_all = self.attempt(site, old, merged);
                let is_harmed = |change: &Change| {
                    of_all.iter().any(|other| {
                        is_sure_harm(other)
                            && other.subject.has_name_of(&change.subject)
                            && (other.kind.retype().is_some() || change.kind.retype().is_none())
                    })
                };
                let is_spread = found.iter().any(|change| {
                    change.subject.side == Side::Input && !is_safe(change) && !is_harmed(change)
                });
                if is_spread {
                    found.retain(|change| change.subject.side == Side::Input && is_harmed(change));
                    let is_split = !self.rules.calls.split_unions && are_told_apart_by_type(&new, old);
                    found.extend((is_split || *varying > 1 || !of_all.iter().all(is_safe)).then(unsure));
                }
            } else if distance(&found).0 == 0
                && self.is_overtaken(site, old, Both { old: &all_old[..place], new: &new[..successor] })
            {
                found.push(unsure());
            }
            for change in found {
                let told = changes.iter_mut().find(|told| {
                    told.subject.has_name_of(&change.subject) && told.is(change.kind.category())
                });
                match told {
                    Some(told) if is_safe(told) && !is_safe(&change) => *told = change,
                    Some(_) => {}
                    None => changes.push(change),
                }
            }
        }
        let further: Vec<_> = overloads
            .new
            .iter()
            .zip(is_matched)
            .filter(|(_, is_matched)| !is_matched)
            .map(|(new, _)| new.clone())
            .collect();
        if !further.is_empty() && new.len() > all_old.len() {
            changes.push(site.change(ChangeKind::OverloadAdded(Type::Function(further.into()))));
        }
        changes
    }

    /// A call goes to the first overload that takes it. This asks whether one that is new among those `before` takes the
    /// calls of `old`, and gives something else.
    fn is_overtaken(&mut self, site: &Site, old: &Signature, before: Both<&[Signature]>) -> bool {
        let is_rival = |new: &&Signature| {
            new.type_parameters.is_empty()
                && new.catch_all(Passing::Receiver).is_none()
                && takes_as_many(old, new)
                && before.old.iter().all(|own| own.parameters != new.parameters)
        };
        before.new.iter().take(FEW_OVERLOADS).filter(is_rival).any(|rival| {
            let (of_result, of_call): (Vec<_>, Vec<_>) =
                self.attempt(site, old, rival).into_iter().partition(|change| change.subject.is_result);
            of_call.iter().all(is_safe) && of_result.iter().any(is_sure_harm)
        })
    }

    fn successor(
        &mut self,
        site: &Site,
        old: &Signature,
        new: &[Signature],
        place: usize,
    ) -> Option<(usize, Vec<Change>)> {
        let alike = || new.iter().position(|new| new.parameters == old.parameters);
        let likeliest = new.iter().position(|new| new == old).or_else(alike).unwrap_or(place);
        let mut best: Option<(usize, Vec<Change>)> = None;
        let others = (0..new.len()).filter(|&at| at != likeliest);
        let mut candidates: Vec<_> =
            [likeliest].into_iter().filter(|&at| at < new.len()).chain(others).collect();
        if candidates.iter().any(|&at| takes_as_many(old, &new[at])) && !self.rules.calls.have_keywords {
            candidates.retain(|&at| takes_as_many(old, &new[at]));
        }
        candidates.sort_by_key(|&at| {
            (
                at != likeliest || new[at].parameters.len() != old.parameters.len(),
                new[at].parameters.len().abs_diff(old.parameters.len()),
            )
        });
        for at in candidates {
            let found = self.attempt(site, old, &new[at]);
            let is_good_enough = new.len() > FEW_OVERLOADS && distance(&found).0 == 0;
            if found.is_empty()
                || is_good_enough
                || (self.within_symbol.descents > MOST_DESCENTS && best.is_none())
            {
                return Some((at, found));
            }
            if best.as_ref().is_none_or(|(_, best)| distance(&found) < distance(best)) {
                best = Some((at, found));
            }
        }
        best
    }

    /// Compares two signatures as if no other had been, as most attempts are thrown away.
    fn attempt(&mut self, site: &Site, old: &Signature, new: &Signature) -> Vec<Change> {
        let entered = self.within_symbol.entered.clone();
        let earlier = predecessors(Both { old: &old.type_parameters, new: &new.type_parameters });
        let is_kept = |own: &'_ Variable| earlier.iter().flatten().any(|kept| kept.is_same(own));
        let kept: Vec<_> = old.type_parameters.iter().map(|own| is_kept(own).then_some(own)).collect();
        // Programs relied on what a type parameter that is gone passed from an argument to the result.
        let at_call = Signature { returns: old.returns.clone(), ..old.with_variables(&kept) };
        let instance = self.instantiated(Both { old, new });
        let changes = self.signature(site, Both { old: &at_call, new: &instance });
        self.within_symbol.entered = entered;
        changes
    }
}
