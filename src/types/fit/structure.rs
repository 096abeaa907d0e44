//! Takes two types of different names, and says whether one fits the other: as a subtype, or by its elements, members or
//! signatures.

use super::answers::{Fit, all, any};
use super::assignability::Assignability;
use crate::model::{
    CALL, CONSTRUCT, Kind, Member, Operator, Primitive, STRING_INDEX, Side, Surface, Traits, Type, Version,
};
use crate::types::shape::Shape;
use crate::types::standard;

/// Whether a type may be an alias of anything at all.
fn is_unknown(surface: &Surface, ty: &Type) -> bool {
    let is_foreign = |name: &str| surface.declaration(ty).is_none() && !standard::is_known(name);
    ty.as_opaque().is_some()
        || matches!(ty, Type::Intersection(parts) if parts.iter().any(|part| is_unknown(surface, part)))
        || ty.as_operation().is_some_and(|(operator, _)| !matches!(operator, Operator::Template(_)))
        || ty.as_named().is_some_and(|(name, _)| is_foreign(name) && surface.whole_shape(ty).is_none())
}

fn is_data(surface: &Surface, shape: &Shape) -> bool {
    let is_code =
        |member: &Member| member.traits.contains(Traits::METHOD) || member.name == surface.rules.classes.call;
    !shape.members.iter().any(is_code)
}

fn is_callable(shape: &Shape) -> bool {
    shape.member(CALL).or(shape.member(CONSTRUCT)).is_some()
}

impl Assignability<'_> {
    pub(super) fn fits_by_structure(&mut self, from: &Type, to: &Type) -> Fit {
        use Type::{Function, Intersection, List, Map, Tuple};
        let is_plain = |ty: &Type| matches!(ty, Type::Primitive(_) | Type::Literal(..) | Type::Any);
        let is_passed =
            (self.from, self.side) == (Version::Old, Side::Input) && self.source().rules.types.is_structural;
        match (from, to) {
            _ if from.is_absence() && to.as_opaque().is_none() && to.as_operation().is_none() => Fit::No,
            (Type::Primitive(Primitive::Unknown), Type::Object(_)) => Fit::No,
            // `{}` takes neither `null` nor `undefined`.
            (Type::Any, Type::Object(_)) if is_passed => Fit::No,
            (_, Type::Named(name)) if name.name == standard::OBJECT => Fit::Yes,
            (_, Type::Named(name))
                if name.name == standard::FUNCTION
                    && self.shape(self.from, from).is_some_and(|shape| is_callable(&shape)) =>
            {
                Fit::Yes
            }
            // tsc lets a value of an interface pass for a map of `any`, and for no other map.
            (Map(from), Map(to))
                if is_passed && **from == Type::Any && **to == Type::Primitive(Primitive::Unknown) =>
            {
                Fit::Unknown
            }
            // `{}` takes primitives too.
            (Type::Object(fields), Type::Primitive(Primitive::Object)) if is_passed && fields.is_empty() => {
                Fit::No
            }
            (List(from), List(to)) | (Map(from), Map(to)) => self.fits(from, to),
            // tsc lets every object pass for a `Record<string, any>`, but not be read as one.
            (Type::Primitive(Primitive::Object) | Type::Object(_), Map(value))
                if **value == Type::Any && self.side != Side::Output =>
            {
                Fit::Yes
            }
            (Tuple(_) | List(_), Tuple(_)) => self.fits_tuple(from, to),
            _ if self.target().declaration(to).is_none()
                && let Some(tuple) = self.source().as_tuple(from) =>
            {
                self.fits(&tuple, to)
            }
            (Tuple(elements), List(to)) if self.source().rules.types.tuples_are_lists => {
                all(elements.iter().map(|element| self.fits(element, to)))
            }
            (Function(from), Function(to)) => {
                all(to.iter().map(|wanted| any(from.iter().map(|given| self.fits_signature(given, wanted)))))
            }
            (_, Type::Object(fields)) if fields.is_empty() => Fit::Yes,
            // A change to a type that both name has a row of its own.
            (Intersection(parts), _) if self.names_each_part(parts, to) => Fit::Yes,
            (Type::Primitive(Primitive::Object), Type::Named(_))
                if self
                    .whole_shape(self.to, to)
                    .is_some_and(|shape| shape.members.is_empty() && shape.unknown_bases.is_empty()) =>
            {
                Fit::Yes
            }
            (_, Type::Primitive(Primitive::Object)) if !is_unknown(self.source(), from) => {
                (!is_plain(from) && !matches!(from, Type::Variable(_))).into()
            }
            _ => {
                let fit = self.once(from, to, |check| check.fits_by_members(from, to));
                let by_parts = match (from, to) {
                    _ if fit == Fit::Yes => return fit,
                    (_, Intersection(parts))
                        if self.shape(self.to, to).is_none_or(|shape| shape.members.is_empty()) =>
                    {
                        all(parts.iter().map(|part| self.fits(from, part)))
                    }
                    (Intersection(parts), _) if self.shape(self.to, to).is_none() => {
                        any(parts.iter().map(|part| self.fits(part, to)))
                    }
                    _ => self.fits_as_standard(from, to),
                };
                fit.max(by_parts)
            }
        }
    }

    /// Whether `to`, or each of its parts if it is an intersection, is by its name among these.
    fn names_each_part(&mut self, parts: &[Type], to: &Type) -> bool {
        let wanted = if let Type::Intersection(wanted) = to { &wanted[..] } else { std::slice::from_ref(to) };
        let is_passed = self.side == Side::Input && !self.is_plain;
        (!is_passed || wanted.len() == parts.len())
            && wanted
                .iter()
                .all(|wanted| parts.iter().any(|part| self.fits_by_name(part, wanted) == Some(Fit::Yes)))
    }

    fn fits_as_standard(&mut self, from: &Type, to: &Type) -> Fit {
        let is_closed = |ty: &Type| matches!(ty, Type::Primitive(_) | Type::Literal(..) | Type::Tuple(_));
        if let Some(((given, arguments), (wanted, parameters))) =
            standard::as_generic(from).zip(standard::as_generic(to))
            && !is_closed(to)
            && self.target().declaration(to).is_none()
            && standard::is_known(wanted)
            && standard::is_kind_of(given, wanted)
        {
            return all(arguments.iter().zip(&*parameters).map(|(given, wanted)| self.fits(given, wanted)));
        }
        // A name of another package is taken to be no list or map.
        let is_container = |ty: &Type| matches!(ty, Type::List(_) | Type::Map(_) | Type::Any);
        let is_name = |ty: &Type| matches!(ty, Type::Named(_));
        let differ_in_kind = (is_container(from) && is_name(to))
            || (is_container(to) && is_name(from))
            || to.is_absence() && is_name(from);
        // Few of the language's own classes are known member by member.
        let is_protocol = self
            .target()
            .declaration(to)
            .is_some_and(|(own, _)| own.kind() == Kind::Interface && !own.is_record());
        let is_class = match self.source().rules.types.is_structural {
            true => from
                .as_named()
                .is_some_and(|(name, _)| standard::is_known(name) && self.source().builtin(from).is_none()),
            false => {
                is_protocol
                    && !is_closed(from)
                    && standard::as_generic(from).is_some_and(|(name, _)| standard::is_known(name))
            }
        };
        let may_have_members = is_class
            && self
                .shape(self.to, to)
                .is_some_and(|shape| !shape.members.is_empty() && shape.member(STRING_INDEX).is_none());
        let is_open = is_unknown(self.source(), from) || is_unknown(self.target(), to) || may_have_members;
        if is_open && !(differ_in_kind && (self.is_generated() || to.is_absence() || *from == Type::Any)) {
            Fit::Unknown
        } else {
            Fit::No
        }
    }

    fn fits_by_members(&mut self, from: &Type, to: &Type) -> Fit {
        let Some(whole) = self.whole_shape(self.from, from) else { return Fit::No };
        let given = self.shape(self.from, from).unwrap_or_default();
        let inherited = given
            .ancestors
            .iter()
            .filter(|_| !given.is_derived)
            .filter_map(|ancestor| self.fits_by_name(ancestor, to))
            .max()
            .max(self.fits_as_it_is_now(from, to).then_some(Fit::Yes));
        let wanted = self.shape(self.to, to);
        let is_standard_wanted = wanted.is_none() || matches!(to, Type::Map(_));
        let foreign =
            any(given.unknown_bases.iter().filter(|_| is_standard_wanted).map(|base| self.fits(base, to)));
        let by_descent =
            inherited.unwrap_or(Fit::No).max(foreign).max(self.fits_protocol(&given, to).unwrap_or(Fit::No));
        let symbols =
            (self.source().declaration(from).map(|(s, _)| s), self.target().declaration(to).map(|(s, _)| s));
        // TypeScript tells types apart by structure. Python does so by name, but for these, and so must a schema.
        let is_structural = match self.source().rules.types.is_structural {
            // A private class may have moved, and is then hard to tell from another.
            true if symbols.1.is_some_and(|to| to.is_sealed() && to.is_public())
                && symbols.0.is_none_or(|from| from.is_public() || !from.is_sealed()) =>
            {
                false
            }
            true => symbols
                .0
                .into_iter()
                .chain(symbols.1)
                .all(|symbol| symbol.kind().is_ordinary() || !symbol.kind().is_entry_point()),
            false => match symbols {
                (_, None) => matches!(to, Type::Function(_)),
                (_, Some(to)) if to.kind() != Kind::Class => to.kind() == Kind::Interface,
                // Programs know a private class only by its members.
                (Some(own), Some(to)) if !to.is_public() => !own.is_public() || self.to == Version::Old,
                (own, Some(_)) => own.is_some() && self.is_gone_unnamed(from),
            },
        };
        let values = standard::as_generic(to)
            .filter(|(name, _)| matches!(to, Type::Map(_)) || *name == "typing.Mapping");
        by_descent.max(match (self.whole_shape(self.to, to), values) {
            _ if by_descent == Fit::Yes => Fit::Yes,
            (_, Some((_, arguments))) if self.is_keyed(symbols.0.map(|symbol| symbol.kind()), &whole) => {
                let value = arguments.get(1).unwrap_or(&Type::Unstated);
                // Programs may have read any key.
                let has_lost_keys = (self.from, self.side) == (Version::New, Side::Output)
                    && self.source().rules.types.keys_are_members
                    && *value != Type::Any
                    && whole.member(STRING_INDEX).is_none();
                let keys = if has_lost_keys { Fit::Unknown } else { Fit::Yes };
                all(whole.members.iter().map(|member| self.fits(&member.ty, value))).min(keys)
            }
            // TypeScript lets any object stand for a map of `any`.
            _ if is_structural && *to == Type::map(Type::Any) => Fit::Yes,
            (Some(wanted), _) if is_structural => self.fits_shape(&whole, &wanted),
            _ => Fit::No,
        })
    }

    /// Whether values of an ordinary type are plain dicts or objects.
    fn is_keyed(&self, kind: Option<Kind>, shape: &Shape) -> bool {
        matches!(kind, None | Some(Kind::Interface)) && is_data(self.source(), shape)
    }

    /// An object literal may not have an unknown key, and a reader may not lose one.
    fn fits_shape(&mut self, given: &Shape, wanted: &Shape) -> Fit {
        let is_read = !self.is_plain && self.side != Side::Input && self.side != Side::State;
        let is_passed = !self.is_plain && self.side != Side::Output;
        let surface = self.source();
        let is_of_instances = |member: &&Member| surface.is_of_values(member);
        let is_literal = is_data(surface, given);
        // TypeScript refuses an instance or a function that has none of the keys of a type which requires nothing.
        let is_stranger = |member: &Member| {
            member.required == Some(false) && given.member(&member.name).is_none() && member.ty != Type::Any
        };
        if !is_literal
            && given.unknown_bases.is_empty()
            && !wanted.members.is_empty()
            && wanted.members.iter().all(is_stranger)
        {
            return Fit::No;
        }
        let if_missing = |other: &Shape| if other.unknown_bases.is_empty() { Fit::No } else { Fit::Unknown };
        let (mut presence, mut pairs) = (Fit::Yes, Vec::new());
        let keys = given
            .members
            .iter()
            .filter(|member| is_passed && is_literal && wanted.member(&member.name).is_none());
        for key in keys.filter(is_of_instances) {
            match wanted.member(STRING_INDEX) {
                Some(index) => pairs.push((key, index, false)),
                None => presence = presence.min(if_missing(wanted)),
            }
        }
        for wanted in wanted.members.iter().filter(is_of_instances) {
            let own = given.member(&wanted.name).filter(is_of_instances);
            match own.or_else(|| surface.member_of_object(&wanted.name)) {
                None if !is_read && wanted.required != Some(true) => {}
                None => presence = presence.min(if_missing(given)),
                Some(given)
                    if wanted.required == Some(true)
                        && given.required == Some(false)
                        && !(is_read && wanted.ty.has_arm(&Type::UNDEFINED)) =>
                {
                    return Fit::No;
                }
                Some(given) if !wanted.accepts.contains(given.accepts) => return Fit::No,
                Some(given) => pairs.push((
                    given,
                    wanted,
                    wanted.required == Some(false) && surface.rules.types.optional_is_undefined,
                )),
            }
        }
        // Which members there are often settles it, and their types are far more work.
        if presence == Fit::No {
            return presence;
        }
        let bases = all(wanted.unknown_bases.iter().map(|wanted| {
            any(given.unknown_bases.iter().map(|base| self.fits(base, wanted))).max(Fit::Unknown)
        }));
        let members = all(pairs.into_iter().map(|(given, wanted, is_optional)| match is_optional {
            true => self.fits(&given.ty, &wanted.ty.or_undefined(true)),
            false => self.fits(&given.ty, &wanted.ty),
        }));
        presence.min(bases).min(members)
    }
}
