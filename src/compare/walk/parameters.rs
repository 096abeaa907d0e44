//! Takes two signatures of a function that programs call, and compares them parameter by parameter, and their results.

use rustc_hash::{FxHashMap, FxHashSet};

use super::state::Walk;
use crate::compare::change::{Caveat, Change, ChangeKind, Contrast, MemberKind};
use crate::compare::checks::call;
use crate::compare::matching::Evidence;
use crate::compare::positions::positions;
use crate::compare::relation::Retype;
use crate::compare::site::Site;
use crate::model::{Both, Docs, Name, Parameter, Passing, Primitive, Side, Signature, Type};
use crate::types::{is_demanding, standard};

/// An optional parameter often takes the place of one that was dropped, so there the names must be alike too.
fn may_be_renamed(Both { old, new }: Both<&Parameter>) -> bool {
    let (was, is) = (old.name.trim_matches('_'), new.name.trim_matches('_'));
    old.required
        || was.starts_with(is)
        || is.starts_with(was)
        || was.split('_').any(|word| is.split('_').any(|other| word == other))
}

/// Where parameters were taken out, or required ones put in, among others that kept their names and order, that edit
/// breaks every call and is the one change.
fn around_one_edit(
    Both { old, new }: Both<&Signature>,
    new_names: &FxHashMap<&Name, usize>,
) -> Option<Vec<Option<usize>>> {
    let is_plain = |own: &Parameter| matches!(own.passing, Passing::Position | Passing::Rest);
    // Those that a tuple gave have no names, and go by their order.
    let mut unnamed =
        new.parameters.iter().enumerate().filter(|(_, own)| own.name.is_empty()).map(|(at, _)| at);
    let place = |own: &Parameter| match own.name.is_empty() {
        true => unnamed.next(),
        false => new_names.get(&own.name).copied(),
    };
    let places: Vec<_> = old.parameters.iter().map(place).collect();
    let (kept, counts) = (places.iter().flatten().count(), Both { old, new }.map(|own| own.parameters.len()));
    let required = Both { old, new }.map(|own| own.parameters.iter().filter(|own| own.required).count());
    let is_one_edit = (kept == counts.new && counts.old > kept)
        || (kept == counts.old && required.new == required.old + counts.new - kept);
    (old.parameters.iter().chain(&new.parameters).all(is_plain)
        && old.catch_all(Passing::Rest).map(|rest| &rest.name)
            == new.catch_all(Passing::Rest).map(|rest| &rest.name)
        && places.iter().flatten().is_sorted()
        && is_one_edit)
        .then_some(places)
}

/// For each old parameter, the position of the new one that takes its arguments.
fn successors(Both { old, new }: Both<&Signature>) -> Vec<Option<usize>> {
    let names = Both { old, new }.map(|own| positions(own.parameters.iter().map(|own| &own.name)));
    if let Some(successors) = around_one_edit(Both { old, new }, &names.new) {
        return successors;
    }
    let is_named = |parameter: &Parameter| parameter.passing.is_by_name();
    let successor = |(at, parameter): (usize, &Parameter)| match parameter.passing {
        Passing::Rest | Passing::Keywords | Passing::Receiver => {
            new.parameters.iter().position(|new| new.passing == parameter.passing)
        }
        _ => {
            let by_name = names.new.get(&parameter.name).copied().filter(|_| is_named(parameter));
            let is_free = |new: &Parameter| {
                !is_named(parameter)
                    || (!names.old.contains_key(&new.name)
                        && (!is_named(new) || may_be_renamed(Both { old: parameter, new })))
            };
            let in_place = new.parameters.get(at).filter(|new| {
                parameter.passing.is_by_position() && new.passing.is_by_position() && is_free(new)
            });
            by_name.or(in_place.map(|_| at))
        }
    };
    old.parameters.iter().enumerate().map(successor).collect()
}

/// Where a new signature could take the argument of a parameter that it has lost.
struct Room<'s> {
    rest: Option<&'s Parameter>,
    keywords: Option<&'s Parameter>,
    positions: usize,
    has_new_ones: bool,
}

/// Nobody passes `_` by its name.
fn is_renamed(Both { old, new }: Both<&Parameter>) -> bool {
    old.passing.is_by_name() && new.passing.is_by_name() && old.name != new.name && old.name != "_"
}

fn absorbed(parameter: &Parameter, by: Option<&Parameter>) -> ChangeKind {
    ChangeKind::Absorbed { parameter: parameter.clone().into(), by: by.cloned().map(Box::new) }
}

fn parameter_site(site: &Site, parameter: &Parameter, position: usize) -> Site {
    let name = if parameter.name.is_empty() { format!("arg{position}") } else { parameter.name.to_string() };
    site.inner(&name, Some(MemberKind::Parameter)).on(Side::Input)
}

impl Walk<'_> {
    pub(super) fn signature(&mut self, site: &Site, signatures: Both<&Signature>) -> Vec<Change> {
        let mut changes = self.parameters(site, signatures);
        if signatures.old.positional().any(|parameter| parameter.passing == Passing::Either) {
            let names: Both<Vec<_>> =
                signatures.map(|signature| signature.positional().map(|p| p.name.clone()).collect());
            let shift = call::shifted(names.as_ref().map(Vec::as_slice), |name| name);
            changes.extend(shift.map(|(mut kind, _)| {
                let mut moved = signatures
                    .old
                    .positional()
                    .zip(signatures.new.positional())
                    .filter(|(old, new)| old.name != new.name);
                kind.note_refusal(moved.any(|(old, new)| self.refuses(Both { old: &old.ty, new: &new.ty })));
                site.clone().on(Side::Input).change(kind)
            }));
        }
        let passed =
            signatures.old.parameters.iter().filter(|own| own.required || own.passing == Passing::Rest);
        let passed: Vec<_> = passed.map(|own| &own.ty).collect();
        let variables = signatures.map(|signature| &signature.type_parameters[..]);
        changes.extend(self.type_parameters(site, variables, &passed));
        changes.extend(self.results(site, signatures.map(|signature| &signature.returns)));
        changes
    }

    /// Whether some argument of the old type is sure not to fit the new one.
    pub(super) fn refuses(&mut self, types: Both<&Type>) -> bool {
        *types.old != Type::Any && self.relate(types, Side::Input).is_sure_harm(Side::Input)
    }

    fn parameters(&mut self, site: &Site, signatures: Both<&Signature>) -> Vec<Change> {
        let (Both { old, new }, successors) = (signatures, successors(signatures));
        let taken: FxHashSet<_> = successors.iter().flatten().collect();
        let added = || new.parameters.iter().enumerate().filter(|(position, _)| !taken.contains(position));
        let room = Room {
            rest: new.catch_all(Passing::Rest),
            keywords: new.catch_all(Passing::Keywords),
            positions: new.positional().count(),
            has_new_ones: added().next().is_some(),
        };
        let was_wrapper = matches!(&old.parameters[..], [.., rest, keywords] if rest.passing == Passing::Rest && keywords.passing == Passing::Keywords);
        let mut changes = Vec::new();
        for (position, (parameter, successor)) in old.parameters.iter().zip(&successors).enumerate() {
            let site = parameter_site(site, parameter, position);
            changes.extend(match successor {
                // A call with the old name still binds.
                Some(successor)
                    if let (Some(keywords), in_place) = (room.keywords, &new.parameters[*successor])
                        && is_renamed(Both { old: parameter, new: in_place })
                        && !in_place.required =>
                {
                    vec![site.change(absorbed(parameter, Some(keywords)))]
                }
                Some(successor) => {
                    let mut found =
                        self.parameter(&site, Both { old: parameter, new: &new.parameters[*successor] });
                    // A library that phases out a position or a name keeps another parameter in that place.
                    let stand_in = new
                        .parameters
                        .get(position)
                        .filter(|own| {
                            !taken.contains(&position) && own.passing.is_by_position() && !own.required
                        })
                        .or(room.rest.filter(|_| position >= room.positions))
                        .filter(|own| !self.refuses(Both { old: &parameter.ty, new: &own.ty }));
                    let lost = found
                        .iter()
                        .position(|change| change.kind == ChangeKind::PassingLost { by_position: true });
                    if let Some((lost, stand_in)) = lost.zip(stand_in) {
                        found.remove(lost);
                        let is_itself = stand_in.name.strip_prefix('_') == Some(&parameter.name);
                        found.extend((!is_itself).then(|| site.change(absorbed(parameter, Some(stand_in)))));
                    }
                    // The first of its arguments now go to a new parameter before it.
                    let before = added()
                        .find(|(at, own)| *at >= position && own.passing.is_by_position() && !own.required);
                    if let Some((_, before)) =
                        before.filter(|_| parameter.passing == Passing::Rest && !was_wrapper)
                    {
                        found.extend(match self.rules.calls.have_keywords {
                            true => vec![site.change(absorbed(parameter, Some(before)))],
                            false => self.types(&site, Both { old: &parameter.ty, new: &before.ty }),
                        });
                    }
                    found
                }
                None => self.lost_parameter(&site, (position, parameter), &room),
            });
        }
        // An untyped wrapper may have needed a new parameter all along.
        let only_forwarded = site.subject.member.as_deref() == Some(self.rules.classes.constructor)
            && matches!(&old.parameters[..], [only] if only.passing == Passing::Keywords);
        let was_wrapper = (was_wrapper && room.rest.is_none()) || (only_forwarded && room.keywords.is_none());
        let caught_all = old.catch_all(Passing::Keywords).is_some();
        // A method is called on its object anyway.
        let is_plain_call = site.subject.member_kind.is_none();
        let is_noticed = |(_, own): &(usize, &Parameter)| {
            own.passing != Passing::Receiver || (is_plain_call && is_demanding(&own.ty))
        };
        changes.extend(added().filter(is_noticed).map(|(position, parameter)| {
            let (required, ty) = (
                (parameter.required || parameter.passing == Passing::Receiver) && !was_wrapper,
                parameter.ty.clone(),
            );
            let mut site = parameter_site(site, parameter, position);
            if !required && parameter.passing != Passing::Position && caught_all {
                site.subject.caveat = site.subject.caveat.or(Some(Caveat::CaughtAll));
            }
            site.change(ChangeKind::Added { required, ty, docs: Docs::default() })
        }));
        changes
    }

    fn parameter(&mut self, site: &Site, parameters: Both<&Parameter>) -> Vec<Change> {
        let Both { old, new } = parameters;
        if is_renamed(parameters) {
            let types = parameters.map(|parameter| parameter.ty.clone());
            return vec![site.change(ChangeKind::Renamed {
                to: new.name.clone(),
                evidence: Evidence::Position,
                types,
            })];
        }
        // What changed in the type of its own object is told there.
        if old.passing == Passing::Receiver && old.ty == new.ty {
            return Vec::new();
        }
        // An optional parameter takes `undefined` without saying so.
        let stated = if old.required && !new.required {
            old.ty.clone().without(&Type::UNDEFINED).0
        } else {
            old.ty.clone()
        };
        let is_optional = self.rules.types.optional_is_undefined && !new.required;
        let mut changes =
            self.types(&Site { is_optional, ..site.clone() }, Both { old: &stated, new: &new.ty });
        changes.extend(call::OF_EVERY_PARAMETER.iter().filter_map(|check| check(site, parameters)));
        changes
    }

    fn lost_parameter(
        &mut self,
        site: &Site,
        (position, parameter): (usize, &Parameter),
        room: &Room,
    ) -> Vec<Change> {
        let catch_all = match parameter.passing {
            Passing::Receiver => return Vec::new(),
            Passing::Position => room.rest,
            Passing::Keyword | Passing::Either => room.keywords,
            Passing::Rest | Passing::Keywords if room.has_new_ones => {
                return vec![site.change(absorbed(parameter, None))];
            }
            Passing::Rest | Passing::Keywords => None,
        };
        match catch_all {
            // Where all arguments go by position, `...rest: T[]` says all there is to know of each.
            Some(rest) if !self.rules.calls.have_keywords => {
                self.types(site, Both { old: &parameter.ty, new: &rest.ty })
            }
            Some(_)
                if parameter.passing == Passing::Either
                    && room.rest.is_none()
                    && position >= room.positions =>
            {
                vec![site.change(ChangeKind::PassingLost { by_position: true })]
            }
            Some(catch_all) => vec![site.change(absorbed(parameter, Some(catch_all)))],
            None => vec![site.change(ChangeKind::Removed(parameter.ty.clone()))],
        }
    }

    fn results(&mut self, site: &Site, returns: Both<&Type>) -> Vec<Change> {
        let is_async = returns.map(|ty| ty.as_named().is_some_and(|(name, _)| name == standard::COROUTINE));
        // A coroutine does nothing until it is awaited, so this counts even where nobody uses the result.
        let says_nothing =
            |ty: &Type| matches!(ty, Type::Unstated | Type::Any | Type::Primitive(Primitive::Void));
        // That a function yields says little of its type, but enough to tell which statement takes its result.
        let yields = returns.any(|ty| {
            matches!(ty, Type::Named(bare) if [standard::GENERATOR, standard::ASYNC_GENERATOR].contains(&bare.name.as_str()))
        });
        if is_async.old != is_async.new && (yields || returns.any(says_nothing)) {
            return vec![site.change(ChangeKind::Retyped {
                retype: Retype::UNRELATED,
                contrast: Contrast::IsAsync(is_async),
            })];
        }
        let takers = returns.map(|ty| standard::taken_by(ty.as_named()?.0));
        if yields && (takers.any(|taker| taker.is_none()) || takers.old == takers.new) {
            return Vec::new();
        } else if yields {
            let mut change = site.change(ChangeKind::retyped(Retype::UNRELATED, returns));
            change.subject.is_result = true;
            return vec![change];
        }
        let mut changes =
            self.types(&Site { depth: site.depth + 1, is_optional: false, ..site.clone() }, returns);
        changes
            .iter_mut()
            .for_each(|change| change.subject.is_result = change.subject.has_name_of(&site.subject));
        changes
    }
}
