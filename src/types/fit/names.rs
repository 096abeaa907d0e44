//! Takes two types that have names, and says whether they are one declaration with arguments that fit.

use super::answers::{Fit, all};
use super::assignability::Assignability;
use crate::model::{Both, Kind, Reference, Side, Symbol, Type, Version, last_segment};
use crate::types::standard;

impl Assignability<'_> {
    /// Whether a reference of `from` and one of `to` lead to one declaration, through renames and aliases.
    fn is_one_declaration(&self, from: &Reference, to: &Reference) -> bool {
        let declaration = |version, reference| {
            let (surface, symbol) = match self.from == self.to {
                true => (self.source(), self.source().referent(reference)),
                false => (self.versions.surface(Version::New), self.versions.successor(version, reference)),
            };
            symbol.map(|symbol| surface.unaliased(symbol).id)
        };
        let (old, new) = if self.from == Version::Old { (from, to) } else { (to, from) };
        declaration(self.from, from).is_some_and(|id| Some(id) == declaration(self.to, to))
            || (self.from != self.to && self.versions.share_a_name(Both { old, new }))
    }

    /// Whether the name of the old type now stands for the new one, as when a subclass of `Page<Pot>` became an alias of that.
    fn is_now_alias_of(&self, from: &Type, to: &Type) -> bool {
        let (Type::Named(old), new @ Type::Applied(_)) =
            (if self.from == Version::Old { (from, to) } else { (to, from) })
        else {
            return false;
        };
        let successor =
            (self.from != self.to).then(|| self.versions.counterpart(Version::Old, old)).flatten();
        successor.is_some_and(|own| own.is_public() && own.kind() == Kind::Alias && own.value() == Some(new))
    }

    /// For one private generic type with the same arguments in both versions: how its declarations fit. That is asked
    /// once for all its uses. `None` where the arguments may say more.
    pub(super) fn fits_as_declared(&mut self, from: &Type, to: &Type) -> Option<Fit> {
        let ((own, given), (other, wanted)) =
            self.source().declaration(from).zip(self.target().declaration(to))?;
        let is_one = own.is_inlined() && other.is_inlined() && own.name == other.name && self.from != self.to;
        let counts = [given.len(), own.type_parameters().len(), other.type_parameters().len()];
        (is_one && !given.is_empty() && counts == [wanted.len(); 3] && *from != own.as_type())
            .then_some(())?;
        given.iter().zip(wanted).all(|(given, wanted)| self.are_same(given, wanted)).then_some(())?;
        let fit = self.fits(&own.as_type(), &other.as_type());
        let is_open =
            given.iter().any(|argument| argument.contains(&|part| matches!(part, Type::Variable(_))));
        (fit == Fit::Yes || (fit == Fit::Unknown && is_open)).then_some(fit)
    }

    /// `None` unless they have one name or one form. A change to what they name has a row of its own.
    pub(super) fn fits_by_name(&mut self, from: &Type, to: &Type) -> Option<Fit> {
        let Some(((a, given), (b, wanted))) = from.as_reference().zip(to.as_reference()) else {
            return self.has_same_form(from, to).then_some(Fit::Yes);
        };
        let old = [(self.from, a), (self.to, b)].into_iter().find(|(version, _)| *version == Version::Old);
        // Its module still gives something by that name, and does not say what.
        if old
            .and_then(|(version, old)| self.versions.counterpart(version, old))
            .is_some_and(|new| !new.is_public() && new.value() == Some(&Type::Unstated))
        {
            return Some(Fit::Yes);
        }
        if self.is_now_alias_of(from, to) {
            return Some(Fit::Yes);
        }
        let symbols = (self.source().referent(a), self.target().referent(b));
        let is_same = if symbols.0.into_iter().chain(symbols.1).any(Symbol::is_inlined) {
            a == b && self.versions.is_settled(&Type::Named(a.clone()))
        } else {
            // Where one version's file was not read, the path to its type is a guess.
            let is_unread = symbols.0.is_some() != symbols.1.is_some()
                && last_segment(&a.name) == last_segment(&b.name)
                && !(self.source().gaps.is_empty() && self.target().gaps.is_empty());
            let is_published = symbols.0.zip(symbols.1).is_some_and(|(own, other)| {
                own.is_public() != other.is_public()
                    && (own.kind(), other.kind(), self.from == self.to) == (Kind::Enum, Kind::Enum, false)
                    && last_segment(&a.name) == last_segment(&b.name)
                    && own.declares_the_same(other)
            });
            a == b || is_unread || is_published || self.is_one_declaration(a, b)
        };
        if !is_same {
            return None;
        }
        let argument = |symbol: Option<&Symbol>, at, arguments: &[Type]| {
            symbol.map_or_else(
                || arguments.get(at).unwrap_or(&Type::Unstated).clone(),
                |symbol| symbol.argument(at, arguments),
            )
        };
        // A parameter that only one version has, or that both leave to its default, changed with the declaration.
        let declared = symbols
            .0
            .zip(symbols.1)
            .map_or(usize::MAX, |(a, b)| a.type_parameters().len().min(b.type_parameters().len()));
        let fit = all((0..given.len().max(wanted.len()).min(declared)).map(|at| {
            let bound = symbols.0.and_then(|symbol| symbol.type_parameters().get(at)?.bound.clone());
            let (given, wanted) = (argument(symbols.0, at, given), argument(symbols.1, at, wanted));
            // Whatever `any` stands for here is within the bound.
            let given = bound
                .filter(|_| given == Type::Any && wanted != Type::Any && !self.is_plain)
                .unwrap_or(given);
            match symbols.1 {
                Some(symbol) if self.target().variance(symbol, at).side == Side::Input => {
                    self.is_fitted_by(&given, &wanted)
                }
                // The type that they are the keys of may not need the others.
                None if at == 1 && a.name == standard::OMIT => self.fits(&given, &wanted).max(Fit::Unknown),
                None if !standard::is_standard(&a.name) => {
                    Fit::from(self.are_same(&given, &wanted)).max(Fit::Unknown)
                }
                _ => self.fits(&given, &wanted),
            }
        }));
        // The arguments of an alias or of a utility type need not flow straight through it.
        let is_derived = match symbols.1.or_else(|| Some(self.target().builtin(to)?.0)) {
            Some(symbol) => symbol.kind() == Kind::Alias,
            None => !standard::is_known(&a.name) && self.shape(self.to, to).is_some(),
        };
        let is_settled = !is_derived
            || (fit == Fit::Yes
                && (a.name != standard::RECORD || self.versions.is_settled(from))
                && given.iter().zip(wanted).all(|(a, b)| self.is_fitted_by(a, b) == Fit::Yes));
        is_settled.then_some(fit)
    }
}
