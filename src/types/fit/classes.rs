//! Takes a class, and says what it is a kind of beyond what its own version declares: a standard protocol, or a base that
//! it has gained.

use super::answers::{Fit, all};
use super::assignability::Assignability;
use crate::model::{Kind, Member, Signature, Surface, Symbol, Traits, Type, Version};
use crate::types::shape::Shape;
use crate::types::standard;

impl Assignability<'_> {
    /// An attribute whose type has a `__get__` is read as whatever that gives.
    pub(super) fn is_one_a_descriptor(&self, from: &Type, to: &Type) -> bool {
        let is_descriptor = |surface: &Surface, ty| {
            surface.declaration(ty).is_some_and(|(class, _)| class.member("__get__").is_some())
        };
        is_descriptor(self.source(), from) != is_descriptor(self.target(), to)
    }

    /// `None` unless `to` is a standard protocol whose methods the class has.
    pub(super) fn fits_protocol(&mut self, class: &Shape, to: &Type) -> Option<Fit> {
        let (methods, result) = standard::protocol(to)?;
        let methods: Vec<_> = methods.iter().map(|name| class.member(name)).collect::<Option<_>>()?;
        let Type::Function(overloads) = &*methods.first()?.ty else { return Some(Fit::Unknown) };
        Some(all(overloads.iter().map(|overload| self.fits(&overload.returns, &result))))
    }

    /// For what is of a type without declaring so: a value of a standard class or of an enum, or a class itself. `None`
    /// for anything else, and where types go by structure anyway.
    pub(super) fn fits_as_value(&mut self, from: &Type, to: &Type) -> Option<Fit> {
        (!self.source().rules.types.is_structural && !self.is_generated()).then_some(())?;
        if let (Some((name, [instance])), Type::Function(calls)) = (from.as_named(), to)
            && name == standard::CLASS_OBJECT
        {
            let takes_anything = |call: &Signature| call.parameters.iter().all(|own| !own.required);
            let by_parameters = if calls.iter().all(takes_anything) { Fit::Yes } else { Fit::Unknown };
            return Some(all(calls.iter().map(|call| self.fits(instance, &call.returns))).min(by_parameters));
        }
        let (wanted, _) = self.target().declaration(to)?;
        (wanted.kind() == Kind::Interface
            && !wanted.is_record()
            && self.source().declaration(from).is_none())
        .then_some(())?;
        let protocol = self.shape(self.to, to)?;
        // The table of standard classes has only names, and not those that instances set.
        let fit = |member: &Member| {
            let has = self.versions.has_standard_member(from, &member.name)?;
            Some(if has || !member.traits.contains(Traits::METHOD) { Fit::Unknown } else { Fit::No })
        };
        let by_members = all(protocol.members.iter().map(fit).collect::<Option<Vec<_>>>()?);
        Some(all(protocol.unknown_bases.iter().map(|base| self.fits(from, base))).min(by_members))
    }

    /// `Literal[Mode.FAST]` is a `Mode`.
    pub(super) fn fits_as_its_enum(&mut self, from: &Type, to: &Type) -> bool {
        let Type::Named(value) = from else { return false };
        let holder = self.source().enum_around(&value.name).filter(|_| value.id.is_none());
        holder.is_some_and(|holder| self.fits_by_name(&holder.as_type(), to) == Some(Fit::Yes))
    }

    /// Programs that named an old class now make what that name leads to. It may have gained a base, or the members that
    /// a protocol asks for.
    pub(super) fn fits_as_it_is_now(&self, from: &Type, to: &Type) -> bool {
        let Some(((class, given), (base, wanted))) = from.as_reference().zip(self.target().declaration(to))
        else {
            return false;
        };
        let has_base = |class: &Symbol| {
            (wanted == given || wanted.iter().all(|argument| *argument == Type::Any))
                && self.target().lineage(class).iter().any(|own| own.id == base.id)
        };
        let conforms = |class: &Symbol| {
            base.kind() == Kind::Interface
                && !base.is_record()
                && !self.target().rules.types.is_structural
                && class.type_parameters().is_empty()
                && Assignability::within(self.target()).fits(&class.as_type(), to) == Fit::Yes
        };
        (self.from, self.to) == (Version::Old, Version::New)
            && self
                .versions
                .successor(Version::Old, class)
                .is_some_and(|class| class.is_class() && (has_base(class) || conforms(class)))
    }

    /// Whether it is a private class or enum that only the old version has. No program can still have a value of it.
    pub(super) fn is_gone_unnamed(&self, from: &Type) -> bool {
        (self.from, self.to) == (Version::Old, Version::New)
            && !self.source().rules.types.is_structural
            && self.source().declaration(from).is_some_and(|(symbol, _)| {
                !symbol.is_public()
                    && matches!(symbol.kind(), Kind::Class | Kind::Enum)
                    && self.versions.counterpart(Version::Old, &symbol.reference()).is_none()
            })
    }
}
