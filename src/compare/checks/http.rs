//! Takes two versions of an SDK, and gives the changes to the routes of its methods and to the wire names in its tables.
//!
//! What either version does not state, as a method that computes its path does not, is no change.

use std::collections::{BTreeMap, BTreeSet};

use crate::compare::change::{Change, ChangeKind, MemberKind, WireChange};
use crate::compare::matching::Matching;
use crate::compare::site::Site;
use crate::model::http::Sent;
use crate::model::wire::route_key;
use crate::model::{Both, Member, Name, Side, Surface, Symbol, Version};

pub(in crate::compare) fn changes(matching: &Matching) -> Vec<Change> {
    if matching.surfaces.any(|surface| surface.http.requests.is_empty()) {
        return Vec::new();
    }
    let (routes, keys) = (matching.surfaces.map(routes), matching.surfaces.map(keys));
    let mut changes = Vec::new();
    for (at, old) in matching.surfaces.old.symbols.iter().enumerate() {
        let Some(new) = matching.counterpart(Version::Old, &old.reference()) else { continue };
        let site = |member: Option<&Name>, kind| {
            let site = Site::of_symbol(matching, Version::Old, at, Some(new));
            let Some(name) = member else { return site };
            let mut site = site.inner(name, Some(kind));
            site.locations.new.line = new.member(name).map_or(new.location.line, |member| member.line);
            site
        };
        for (member, before) in routes.old.get(&old.name).into_iter().flatten() {
            if let Some(after) = routes.new.get(&new.name).and_then(|own| own.get(member))
                && before.keys().any(|route| !after.contains_key(route))
            {
                let routes = Both { old: before, new: after }
                    .map(|routes| routes.values().copied().cloned().collect());
                changes.push(
                    site(*member, MemberKind::Method).change(ChangeKind::Wire(WireChange::Route(routes))),
                );
            }
        }
        for (place @ (method, from), before) in keys.old.get(&old.name).into_iter().flatten() {
            if let Some(after) = keys.new.get(&new.name).and_then(|own| own.get(place))
                && before.is_disjoint(after)
                && let Some((&old, &new)) = before.first().zip(after.first())
            {
                let at =
                    site(*method, MemberKind::Method).inner(&from.join("."), Some(MemberKind::Parameter));
                changes.push(
                    at.on(Side::Input).change(ChangeKind::WireName(Both { old, new }.map(Name::clone))),
                );
            }
        }
        for (member, names) in wire_names(matching.surfaces, Both { old, new }) {
            changes.push(site(Some(member), MemberKind::Property).change(ChangeKind::WireName(names)));
        }
    }
    changes
}

/// By symbol, method and key.
type Routes<'a> = BTreeMap<&'a Name, BTreeMap<Option<&'a Name>, BTreeMap<Name, &'a Name>>>;

fn routes(surface: &Surface) -> Routes<'_> {
    let mut routes = Routes::new();
    for request in &surface.http.requests {
        if let Some(route) = &request.route {
            let of_method =
                routes.entry(&request.symbol).or_default().entry(request.member.as_ref()).or_default();
            // A query in a path is sent as any other is, and generators move it from one place to the other.
            of_method.insert(route_key(route.split('?').next().unwrap_or(route)), route);
        }
    }
    routes
}

/// By symbol, and then by method and parameter.
type Keys<'a> = BTreeMap<&'a Name, BTreeMap<(Option<&'a Name>, &'a [Name]), BTreeSet<&'a Name>>>;

/// The keys under which methods send their parameters.
fn keys(surface: &Surface) -> Keys<'_> {
    let mut keys = Keys::new();
    for request in &surface.http.requests {
        for sent in &request.sent {
            if let Sent::Field { key, from, .. } = sent
                && !from.is_empty()
            {
                let of_symbol = keys.entry(&request.symbol).or_default();
                of_symbol.entry((request.member.as_ref(), from)).or_default().insert(key);
            }
        }
    }
    keys
}

/// The members that both versions have, under different wire names.
fn wire_names<'a>(surfaces: Both<&'a Surface>, symbols: Both<&Symbol>) -> Vec<(&'a Name, Both<Name>)> {
    let tables =
        Both::from_fn(|version| surfaces.get(version).http.wire_names.get(&symbols.get(version).name));
    // A version with no table at all may keep its names in a way that is not read.
    if tables.old == tables.new || surfaces.any(|surface| surface.http.wire_names.is_empty()) {
        return Vec::new();
    }
    let shapes = Both::from_fn(|version| surfaces.get(version).shape(&symbols.get(version).as_type()));
    let listed: BTreeSet<_> =
        [tables.old, tables.new].into_iter().flatten().flat_map(BTreeMap::keys).collect();
    let is_kept = |name: &&Name| {
        let member = |version| shapes.get(version).as_ref()?.member(name);
        // The walk tells of an alias that programs pass to a constructor.
        let is_told = |it: &Member| it.keyword() != *name && symbols.old.side != Side::Output;
        [Version::Old, Version::New].into_iter().all(|version| member(version).is_some_and(|it| !is_told(it)))
    };
    let named = |name: &'a Name| {
        (name, tables.map(|table| table.and_then(|table| table.get(name)).unwrap_or(name).clone()))
    };
    listed.into_iter().filter(is_kept).map(named).filter(|(_, names)| names.old != names.new).collect()
}
