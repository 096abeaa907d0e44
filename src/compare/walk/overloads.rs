//! Takes the overloads of two versions of a function, and compares each old one with the new one that takes its calls best.

use rustc_hash::FxHashMap;

use super::generics::{drop_guesses, predecessors};
use super::state::{MOST_DESCENTS, Walk};
use crate::compare::change::{Change, ChangeKind, Contrast};
use crate::compare::positions::positions;
use crate::compare::relation::{Relation, Retype, Through};
use crate::compare::site::Site;
use crate::model::{Both, Parameter, Passing, Side, Signature, Surface, Type, Variable};
use crate::types::{Tolerance, standard};

/// Among more overloads than this, the first successor that harms nothing is taken, and no better one is sought.
const FEW_OVERLOADS: usize = 4;
/// Each changed overload may have to be held against every new one. Past this many such pairs, the rest cannot be told.
const MOST_PAIRS: usize = 250_000;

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
        let calls =
            Both { old: &all_old, new: &new }.map(|all| positions(all.iter().map(|it| &it.parameters)));
        let (same, mut told, mut pairs) = (positions(&new), FxHashMap::default(), 0);
        let are_all_old = calls.new.keys().all(|call| calls.old.contains_key(call));
        for (place, old) in all_old.iter().enumerate() {
            let unsure = || {
                let types =
                    Both { old: Type::function(old.clone()), new: Type::Function(overloads.new.into()) };
                site.change(ChangeKind::Retyped {
                    retype: Retype::UNKNOWN,
                    contrast: Contrast::Overloads(types),
                })
            };
            if pairs > MOST_PAIRS {
                changes.push(unsure());
                return changes;
            }
            let alike = same.get(old).or(calls.new.get(&old.parameters)).copied();
            let chosen = match (&all_old[..], &new[..]) {
                ([_], [only]) => Some((0, self.against(site, old, only))),
                _ => self.successor(site, old, &new, alike, place),
            };
            let Some((successor, mut found)) = chosen else { continue };
            if alike != Some(successor) || !found.is_empty() {
                pairs += new.len();
            }
            is_matched[successor] = true;
            let is_refused = |change: &Change| change.subject.side == Side::Input && is_sure_harm(change);
            // What is likest to it is only another old overload, so that its differences say nothing.
            if new.len() < all_old.len() && found.iter().any(is_refused) && are_all_old {
                let contrast = Contrast::OverloadLost(Type::function(old.clone()));
                found =
                    vec![site.change_for(
                        Side::Input,
                        ChangeKind::Retyped { retype: Retype::UNRELATED, contrast },
                    )];
            }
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
                && self.is_overtaken(site, old, &new[..successor], |rival| {
                    calls.old.get(&rival.parameters).is_none_or(|&was| was >= place)
                })
            {
                pairs += new.len();
                found.push(unsure());
            }
            drop_guesses(&mut found, Both { old, new: &new[successor] }.map(|own| &own.type_parameters[..]));
            for change in found {
                let key =
                    (change.subject.symbol.clone(), change.subject.member.clone(), change.kind.category());
                let at = *told.entry(key).or_insert(changes.len());
                match changes.get_mut(at) {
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
    fn is_overtaken(
        &mut self,
        site: &Site,
        old: &Signature,
        before: &[Signature],
        is_new: impl Fn(&Signature) -> bool,
    ) -> bool {
        let is_rival = |new: &&Signature| {
            new.type_parameters.is_empty()
                && new.catch_all(Passing::Receiver).is_none()
                && takes_as_many(old, new)
                && is_new(new)
        };
        before.iter().take(FEW_OVERLOADS).filter(is_rival).any(|rival| {
            let (of_result, of_call): (Vec<_>, Vec<_>) =
                self.attempt(site, old, rival).into_iter().partition(|change| change.subject.is_result);
            of_call.iter().all(is_safe) && of_result.iter().any(is_sure_harm)
        })
    }

    /// `alike` is the new overload that has the parameters of the old one, and `place` the position of the old one.
    fn successor(
        &mut self,
        site: &Site,
        old: &Signature,
        new: &[Signature],
        alike: Option<usize>,
        place: usize,
    ) -> Option<(usize, Vec<Change>)> {
        let have_keywords = self.rules.calls.have_keywords;
        let others = || {
            let mut others: Vec<_> = (0..new.len()).collect();
            if others.iter().any(|&at| takes_as_many(old, &new[at])) && !have_keywords {
                others.retain(|&at| takes_as_many(old, &new[at]));
            }
            others.retain(|&at| Some(at) != alike);
            let likeliest = alike.unwrap_or(place);
            others.sort_by_key(|&at| {
                (new[at].parameters.len().abs_diff(old.parameters.len()), at != likeliest)
            });
            others
        };
        let mut best: Option<(usize, Vec<Change>)> = None;
        for at in alike.into_iter().chain(std::iter::once_with(others).flatten()) {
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
        let changes = self.against(site, old, new);
        self.within_symbol.entered = entered;
        changes
    }

    fn against(&mut self, site: &Site, old: &Signature, new: &Signature) -> Vec<Change> {
        let solved = self.solved(Both { old, new });
        let new = solved.as_ref().unwrap_or(new);
        let earlier = predecessors(Both { old: &old.type_parameters, new: &new.type_parameters });
        let is_kept = |own: &'_ Variable| earlier.iter().flatten().any(|kept| kept.is_same(own));
        let kept: Vec<_> = old.type_parameters.iter().map(|own| is_kept(own).then_some(own)).collect();
        // Programs relied on what a type parameter that is gone passed from an argument to the result.
        let at_call = Signature { returns: old.returns.clone(), ..old.with_variables(&kept) };
        let instance = self.instantiated(Both { old, new });
        self.signature(site, Both { old: &at_call, new: &instance })
    }
}
