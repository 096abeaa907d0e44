//! Compares two signatures of a function that programs call, parameter by parameter.

use super::{Comparer, Spot};
use crate::compare::change::{Change, ChangeKind, Evidence};
use crate::compare::drafts::{draft, typed};
use crate::compare::relation::Retype;
use crate::model::{Both, Name, Parameter, Passing, Side, Signature, Type};
use crate::types::standard;

/// A shift that only a removal causes is part of that removal.
pub(super) fn shifted(names: Both<Vec<&Name>>) -> Option<Change> {
    let kept = names
        .old
        .iter()
        .enumerate()
        .filter_map(|(was, name)| Some((was, names.new.iter().position(|new| new == name)?)));
    let (_, (positions_kept, _)) =
        kept.enumerate().find(|&(among_kept, (was, is))| is != was && is != among_kept)?;
    let listed = |names: &[&Name]| {
        Some(format!("({})", names.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(", ")))
    };
    Some(
        Change { positions_kept, ..draft(ChangeKind::ParametersShifted) }
            .between(listed(&names.old), listed(&names.new)),
    )
}

/// An optional parameter often takes the place of one that was dropped, so there the names must be alike too.
fn may_be_renamed(Both { old, new }: Both<&Parameter>) -> bool {
    let (was, is) = (old.name.trim_matches('_'), new.name.trim_matches('_'));
    old.required
        || was.starts_with(is)
        || is.starts_with(was)
        || was.split('_').any(|word| is.split('_').any(|other| word == other))
}

/// For each old parameter, the position of the new one that takes its arguments.
fn successors(Both { old, new }: Both<&Signature>) -> Vec<Option<usize>> {
    let is_named = |parameter: &Parameter| parameter.passing.is_by_name();
    let successor = |(at, parameter): (usize, &Parameter)| match parameter.passing {
        Passing::Rest | Passing::Keywords => {
            new.parameters.iter().position(|new| new.passing == parameter.passing)
        }
        _ => {
            let by_name = || {
                new.parameters
                    .iter()
                    .position(|new| new.name == parameter.name)
                    .filter(|_| is_named(parameter))
            };
            let is_free = |new: &Parameter| {
                !is_named(parameter)
                    || (old.parameters.iter().all(|old| old.name != new.name)
                        && (!is_named(new) || may_be_renamed(Both { old: parameter, new })))
            };
            let in_place = new.parameters.get(at).filter(|new| {
                parameter.passing.is_by_position() && new.passing.is_by_position() && is_free(new)
            });
            by_name().or(in_place.map(|_| at))
        }
    };
    old.parameters.iter().enumerate().map(successor).collect()
}

impl Comparer<'_> {
    pub fn signature(&mut self, spot: &Spot, signatures: Both<&Signature>) -> Vec<Change> {
        let Both { old, new } = signatures;
        let at = |parameter: &Parameter, position: usize| {
            let name =
                if parameter.name.is_empty() { format!("arg{position}") } else { parameter.name.to_string() };
            spot.inner(&name, "parameter", Side::Input)
        };
        let successors = successors(signatures);
        let added = || {
            new.parameters.iter().enumerate().filter(|(position, _)| !successors.contains(&Some(*position)))
        };
        let mut changes = Vec::new();
        for (position, (parameter, successor)) in old.parameters.iter().zip(&successors).enumerate() {
            let spot = at(parameter, position);
            changes.extend(match successor {
                Some(successor) => {
                    self.parameter(&spot, Both { old: parameter, new: &new.parameters[*successor] })
                }
                None => self.lost_parameter(&spot, parameter, new, added().next().is_some()),
            });
        }
        for (position, parameter) in added() {
            // An untyped wrapper may have needed it all along.
            let is_wrapper = matches!(&old.parameters[..], [.., rest, keywords] if rest.passing == Passing::Rest && keywords.passing == Passing::Keywords)
                && new.catch_all(Passing::Rest).is_none();
            let required = parameter.required && !is_wrapper;
            changes.push(at(parameter, position).tie(typed(
                ChangeKind::Added { required },
                None,
                Some(&parameter.ty),
            )));
        }
        let by_either = |signature: &Signature| {
            signature.positional().any(|parameter| parameter.passing == Passing::Either)
        };
        if by_either(old) {
            changes.extend(
                shifted(signatures.map(|s| s.positional().map(|p| &p.name).collect()))
                    .map(|change| spot.on(Side::Input).tie(change)),
            );
        }
        changes.extend(
            self.bounds(spot, Side::Input, signatures.map(|signature| &signature.type_parameters[..]))
                .into_iter()
                .filter(|_| old.type_parameters.len() == new.type_parameters.len()),
        );
        // Only TypeScript's calls can give type arguments.
        if self.surfaces.old.rules.calls.have_type_arguments && !old.type_parameters.is_empty() {
            changes.extend(self.arity(spot, signatures.map(|signature| &signature.type_parameters[..])));
        }
        let returns = signatures.map(|signature| &signature.returns);
        let is_async = returns.map(|ty| ty.as_named().is_some_and(|(name, _)| name == standard::COROUTINE));
        // Even without annotations, a result that must be awaited is another thing.
        if is_async.old != is_async.new && (*returns.old == Type::Unstated || *returns.new == Type::Unstated)
        {
            let sort = |is_async| Some(if is_async { "async" } else { "not async" });
            changes.push(spot.tie(
                draft(ChangeKind::Retyped(Retype::UNRELATED)).between(sort(is_async.old), sort(is_async.new)),
            ));
        } else {
            let found =
                self.types(&Spot { depth: spot.depth + 1, is_optional: false, ..spot.clone() }, returns);
            let own_member = spot.member.as_ref().map(|(member, _)| member);
            let is_own = |change: &Change| {
                change.symbol.as_ref() == Some(&spot.symbol) && change.member.as_ref() == own_member
            };
            changes
                .extend(found.into_iter().map(|change| Change { is_of_result: is_own(&change), ..change }));
        }
        changes
    }

    fn parameter(&mut self, spot: &Spot, parameters: Both<&Parameter>) -> Vec<Change> {
        let Both { old, new } = parameters;
        let types = parameters.map(|parameter| &parameter.ty);
        if old.passing.is_by_name() && new.passing.is_by_name() && old.name != new.name {
            return vec![Change {
                renamed_to: Some(new.name.clone()),
                ..spot.typed(ChangeKind::Renamed(Evidence::Position), types)
            }];
        }
        // TypeScript's optional parameters take `undefined` without saying so.
        let stated = if old.required && !new.required {
            old.ty.clone().without(&Type::UNDEFINED).0
        } else {
            old.ty.clone()
        };
        let is_optional =
            self.surfaces.old.rules.types.optional_is_undefined && !old.required && !new.required;
        let mut changes =
            self.types(&Spot { is_optional, ..spot.clone() }, Both { old: &stated, new: types.new });
        if old.required != new.required {
            changes.push(
                spot.typed(
                    if new.required { ChangeKind::NowRequired } else { ChangeKind::NowOptional },
                    types,
                ),
            );
        }
        let lost_position = old.passing.is_by_position() && !new.passing.is_by_position();
        if lost_position || (old.passing.is_by_name() && !new.passing.is_by_name()) {
            changes.push(spot.tie(draft(ChangeKind::PassingLost { by_position: lost_position })));
        }
        if let Some((was, is)) = old.default.as_ref().zip(new.default.as_ref()).filter(|(was, is)| was != is)
        {
            changes.push(spot.tie(draft(ChangeKind::Default).between(Some(was), Some(is))));
        }
        changes
    }

    fn lost_parameter(
        &mut self,
        spot: &Spot,
        parameter: &Parameter,
        new: &Signature,
        has_new_ones: bool,
    ) -> Vec<Change> {
        let takers = match parameter.passing {
            Passing::Position => vec![new.catch_all(Passing::Rest)],
            Passing::Keyword | Passing::Either => vec![new.catch_all(Passing::Keywords)],
            Passing::Rest | Passing::Keywords => Vec::new(),
        };
        match takers[..] {
            [Some(rest)] if !self.surfaces.new.rules.calls.have_keywords => {
                self.types(spot, Both { old: &parameter.ty, new: &rest.ty })
            }
            [Some(catch_all)] => {
                vec![spot.tie(draft(ChangeKind::Absorbed).between(Some(parameter), Some(catch_all)))]
            }
            [] if has_new_ones => {
                vec![spot.tie(draft(ChangeKind::Absorbed).between(Some(parameter), Some("named parameters")))]
            }
            _ => vec![spot.tie(typed(ChangeKind::Removed, Some(&parameter.ty), None))],
        }
    }
}
