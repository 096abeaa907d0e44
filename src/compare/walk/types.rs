//! Takes two versions of a type. Where they differ in a function or in an object without a public name, it goes into
//! that, so that the change is told at the parameter or key. Otherwise it relates them as wholes.

use std::sync::LazyLock;

use regex::Regex;

use super::overloads::is_safe;
use super::state::{MOST_DESCENTS, Walk};
use crate::compare::change::{Change, ChangeKind, MemberKind};
use crate::compare::matching::unpacks;
use crate::compare::relation::{Relation, Through, own_arms};
use crate::compare::site::Site;
use crate::model::{Both, Kind, Name, Operator, Primitive, Side, Signature, Surface, Symbol, Type, Version};
use crate::types::{Shape, standard};

/// How far inline and private types are followed before they are compared as wholes.
const DEEPEST: usize = 8;

fn takes_any_object(ty: &Type) -> bool {
    let is_top = |ty: &Type| matches!(ty, Type::Any | Type::Primitive(Primitive::Unknown));
    matches!(ty, Type::Map(value) if is_top(value)) || *ty == Type::Primitive(Primitive::Object)
}

/// Whether they are two texts that differ only in a version number, as `"kiln/1.2.0"` and `"kiln/1.3.0"` do.
fn are_version_stamps(types: Both<&Type>) -> bool {
    static VERSION: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.]+)?").ok());
    let around = types.map(|ty| {
        let Type::Literal(Primitive::String, text) = ty else { return None };
        let version = VERSION.as_ref()?.find(text)?;
        Some((&text[..version.start()], &text[version.end()..]))
    });
    around.old.is_some() && around.old == around.new
}

impl<'a> Walk<'a> {
    pub(super) fn types(&mut self, site: &Site, types: Both<&Type>) -> Vec<Change> {
        if self.matching.is_unchanged(types.old, types.new) && !unpacks(types.old) {
            return Vec::new();
        }
        let opened = self.opened(types);
        if (self.matching.is_unchanged(&opened.old, &opened.new) && !unpacks(&opened.old))
            || (site.side() != Side::Input && are_version_stamps(opened.as_ref()))
        {
            return Vec::new();
        }
        let mut site = site.clone();
        site.subject.cause = self.cause_in(types.old).or(site.subject.cause);
        let site = &site;
        let part = self.differing_part(opened.clone());
        self.within_symbol.descents += 1;
        if site.depth < DEEPEST && self.within_symbol.descents < MOST_DESCENTS {
            if let (Type::Function(old), Type::Function(new)) = (&part.old, &part.new)
                && matches!(site.side(), Side::Output | Side::Both)
            {
                // A private function type may return itself.
                let is_first = part.old == *types.old || self.enter(&part, site);
                return if is_first {
                    self.functions(site, Both { old, new }, opened.as_ref())
                } else {
                    Vec::new()
                };
            }
            if let (Some((old, is_flipped)), Some((new, _))) =
                (part.old.component_argument(), part.new.component_argument())
                && let ([head, _, others @ ..], [new_head, _, new_others @ ..]) =
                    (part.old.parts(), part.new.parts())
                && (head, others) == (new_head, new_others)
                && self.rules.types.is_structural
            {
                let side = if is_flipped { site.side().flipped() } else { site.side() };
                return self.types(&Site { is_optional: false, ..site.clone().on(side) }, Both { old, new });
            }
            if let Some(shapes) = self.inline_shapes(part.as_ref()) {
                return if self.enter(&part, site) {
                    self.shapes(site, shapes.as_ref(), None)
                } else {
                    Vec::new()
                };
            }
        }
        let change = self.retype(site, opened.as_ref());
        change.filter(|change| !self.is_harmless_doubt(change, types)).into_iter().collect()
    }

    /// An optional member that a public type gains harms nothing, whatever is computed from that type. The same holds
    /// for a private one where the computation cannot be followed.
    pub(super) fn is_harmless_doubt(&self, change: &Change, written: Both<&Type>) -> bool {
        change
            .kind
            .retype()
            .is_some_and(|retype| retype.relation == Relation::Unknown || retype.through == Through::Unknown)
            && self.matching.only_gained_options(written)
    }

    /// The name of the one declaration among the arms of an old type whose changes are told at each use, as it is
    /// private or gone.
    pub(super) fn cause_in(&self, old: &Type) -> Option<Name> {
        let is_gone = |symbol: &Symbol| {
            !self.matching.is_generated()
                && self.matching.counterpart(Version::Old, &symbol.reference()).is_none()
        };
        let mut causes = old
            .arms()
            .iter()
            .filter_map(|arm| self.surfaces.old.declaration(arm))
            .filter(|(symbol, _)| symbol.is_inlined() || is_gone(symbol));
        causes.next().filter(|_| causes.next().is_none()).map(|(symbol, _)| symbol.name.clone())
    }

    /// False if these types were entered before, for the member at hand.
    fn enter(&mut self, types: &Both<Type>, site: &Site) -> bool {
        self.within_symbol.entered.insert((types.clone(), site.side(), site.subject.stability))
    }

    /// Programs call these, and where the site flows both ways they may also write them. `whole` are the types that
    /// hold them.
    fn functions(&mut self, site: &Site, overloads: Both<&[Signature]>, whole: Both<&Type>) -> Vec<Change> {
        let mut changes = self.overloads(&site.clone().on(Side::Output), overloads);
        if let ([old], [new]) = (overloads.old, overloads.new)
            && site.side() == Side::Both
            && changes.iter().all(is_safe)
        {
            let mut written = site.clone().on(Side::Input);
            written.subject.is_result = self.rules.classes.method_parameters_are_bivariant
                && site.subject.member_kind == Some(MemberKind::Method);
            let types =
                if written.subject.is_result { Both { old: &old.returns, new: &new.returns } } else { whole };
            if let Some(harm) = self.retype(&written, types).filter(|change| !is_safe(change)) {
                changes.retain(|change| !change.subject.has_name_of(&harm.subject));
                changes.push(harm);
            }
        }
        changes
    }

    /// With what private aliases stand for in their place.
    pub(super) fn opened(&self, types: Both<&Type>) -> Both<Type> {
        fn open(surface: &Surface, ty: &Type, depth: usize) -> Type {
            Type::either(ty.arms().iter().map(|arm| {
                let is_computed = || {
                    surface.builtin(arm).is_some()
                        || arm
                            .as_operation()
                            .is_some_and(|(operator, _)| !matches!(operator, Operator::Guard { .. }))
                };
                let is_private =
                    surface.declaration(arm).map_or_else(is_computed, |(symbol, _)| symbol.is_inlined());
                let meaning = (is_private && depth > 0).then(|| surface.expand_once(arm)).flatten();
                meaning.map_or_else(|| arm.clone(), |meaning| open(surface, &meaning, depth - 1))
            }))
        }
        Both {
            old: open(self.surfaces.old, types.old, DEEPEST / 2),
            new: open(self.surfaces.new, types.new, DEEPEST / 2),
        }
    }

    /// The one part in which two types differ, below the arms and containers that they share.
    fn differing_part(&self, mut types: Both<Type>) -> Both<Type> {
        for _ in 0..DEEPEST {
            let mut own = own_arms(types.as_ref());
            for old in types.old.arms().iter().filter(|arm| !self.matching.is_settled(arm)) {
                if let Some(new) = types.new.arm_like(old) {
                    own.old.push(old);
                    own.new.push(new);
                }
            }
            let ([old], [new]) = (&own.old[..], &own.new[..]) else { break };
            // An arm that takes any object covers whatever happens to the others.
            if types.new.arms().iter().any(|arm| arm != *new && takes_any_object(arm)) {
                break;
            }
            let is_container =
                |(name, arguments): (&Name, &[Type])| standard::is_known(name) && arguments.len() == 1;
            let inner = match (old, new) {
                (Type::List(old), Type::List(new)) | (Type::Map(old), Type::Map(new)) => {
                    Both { old: &**old, new: &**new }
                }
                _ => match (old.parts(), new.parts()) {
                    ([a, inner_old], [b, inner_new])
                        if a == b && old.as_named().is_some_and(is_container) =>
                    {
                        Both { old: inner_old, new: inner_new }
                    }
                    _ => return Both { old: (*old).clone(), new: (*new).clone() },
                },
            };
            types = self.opened(inner);
        }
        types
    }

    /// The shapes of two object types, if one of them has no name under which its changes are told.
    fn inline_shapes(&self, types: Both<&Type>) -> Option<Both<Shape<'a>>> {
        let declared =
            |version| self.surfaces.get(version).declaration(types.get(version)).map(|(symbol, _)| symbol);
        let declared = [Version::Old, Version::New].map(declared);
        let is_object = |ty: &Type| !matches!(ty, Type::Function(_) | Type::Map(_));
        let joins_public_types = |version: Version| {
            let is_public = |part| {
                self.surfaces.get(version).declaration(part).is_some_and(|(symbol, _)| symbol.is_public())
            };
            matches!(types.get(version), Type::Intersection(parts) if parts.iter().all(is_public))
        };
        let is_inline = !Both::from_fn(joins_public_types).all(|is| is)
            && declared.iter().any(|symbol| symbol.is_none_or(Symbol::is_inlined))
            && declared.iter().flatten().all(|symbol| matches!(symbol.kind(), Kind::Interface | Kind::Alias))
            && is_object(types.old)
            && is_object(types.new);
        let shape = |version| {
            self.surfaces.get(version).shape(types.get(version)).filter(|shape| !shape.members.is_empty())
        };
        let shapes =
            is_inline.then(|| Some(Both { old: shape(Version::Old)?, new: shape(Version::New)? }))??;
        (shapes.old.unknown_bases.len() == shapes.new.unknown_bases.len()).then_some(shapes)
    }

    /// A type that flows both ways is judged for each, and the way that it harms is the one that is told.
    pub(super) fn retype(&mut self, site: &Site, types: Both<&Type>) -> Option<Change> {
        let whole = types.map(|ty| ty.or_undefined(site.is_optional));
        let sides = if site.side() == Side::Both {
            &[Side::Output, Side::Input][..]
        } else {
            &[site.subject.judged_as]
        };
        let (judged_as, retype) = (sides.iter().map(|&side| (side, self.relate(whole.as_ref(), side))))
            .filter(|(_, retype)| retype.relation != Relation::Same)
            .max_by_key(|(side, retype)| {
                (!retype.is_safe(*side), retype.is_sure_harm(*side), retype.relation != Relation::Unknown)
            })?;
        Some(site.change_for(judged_as, ChangeKind::retyped(retype, types)))
    }
}
