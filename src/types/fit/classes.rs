//! Takes a class, and says what it is a kind of beyond what its own version declares: a standard protocol, or a base that
//! it has gained.

use super::answers::{Fit, all};
use super::assignability::Assignability;
use crate::model::{Kind, Surface, Symbol, Type, Version};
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

    /// Programs that named an old class now make what that name leads to, which may have gained a base.
    pub(super) fn descends_now(&self, from: &Type, to: &Type) -> bool {
        let Some(((class, given), (base, wanted))) = from.as_reference().zip(self.target().declaration(to))
        else {
            return false;
        };
        let has_base = |class: &Symbol| self.target().lineage(class).iter().any(|own| own.id == base.id);
        (self.from, self.to) == (Version::Old, Version::New)
            && (wanted == given || wanted.iter().all(|argument| *argument == Type::Any))
            && self
                .versions
                .successor(Version::Old, class)
                .is_some_and(|class| class.is_class() && has_base(class))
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
