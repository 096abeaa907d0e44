//! How an old type stands to a new one. Every verdict on a retype comes from this and the member's side.

use rustc_hash::FxHashMap;

use super::pairing::Pairing;
use super::{Both, Version};
use crate::model::{Kind, Language, Primitive, Side, Surface, Symbol, Type, last_segment};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Same,
    /// The new type has every value of the old one, and more.
    Wider,
    Narrower,
    Unrelated,
    Unknown,
}

/// What makes one type wider than another, where that bears on the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Through {
    Any,
    /// Both are unions of literals, which is an enum without a name.
    Literals,
    /// An arm that is not modelled, and may or may not add values.
    Unknown,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Retype {
    pub relation: Relation,
    pub through: Through,
}

/// Whether every value of one type is a value of another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    No,
    Unknown,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

pub(super) fn relate(types: Both<&Type>, side: Side, surfaces: Both<&Surface>, pairing: &Pairing) -> Retype {
    let fit = |from: Version| {
        let mut check = Check { from, side, surfaces, pairing, settled: FxHashMap::default() };
        check.fits(types.get(from), types.get(from.other()))
    };
    let fits = (fit(Version::Old), fit(Version::New));
    let relation = match fits {
        (Fit::Yes, Fit::Yes) => Relation::Same,
        (Fit::Yes, _) => Relation::Wider,
        (_, Fit::Yes) => Relation::Narrower,
        (Fit::No, Fit::No) => Relation::Unrelated,
        (Fit::Unknown, _) | (_, Fit::Unknown) => Relation::Unknown,
    };
    let has_any = types.map(|ty| ty.contains(&|part| *part == Type::Any));
    let has_others = |ty: &Type| {
        ty.contains(&|part| {
            !matches!(part, Type::Literal(..) | Type::Union(_) | Type::List(_) | Type::Map(_))
        })
    };
    let through = if has_any.old != has_any.new {
        Through::Any
    } else if fits.0.min(fits.1) == Fit::Unknown {
        Through::Unknown
    } else if has_others(types.old) || has_others(types.new) {
        Through::Other
    } else {
        Through::Literals
    };
    Retype { relation, through }
}

/// Asks whether types of the version `from` fit types of the other.
struct Check<'a> {
    from: Version,
    side: Side,
    surfaces: Both<&'a Surface>,
    pairing: &'a Pairing<'a>,
    /// Questions about named types. One that is still open counts as a yes, so recursive types end.
    settled: FxHashMap<(Type, Type), Fit>,
}

impl<'a> Check<'a> {
    fn fits(&mut self, from: &Type, to: &Type) -> Fit {
        match from {
            Type::Union(arms) => arms.iter().map(|arm| self.fits(arm, to)).min().unwrap_or(Fit::Yes),
            _ => {
                let direct = to.arms().iter().map(|arm| self.fits_arm(from, arm)).max().unwrap_or(Fit::No);
                match self.meaning(self.from, from).filter(|_| direct != Fit::Yes) {
                    Some(meaning) => direct.max(self.once(from, to, |check| check.fits(&meaning, to))),
                    None => direct,
                }
            }
        }
    }

    fn once(&mut self, from: &Type, to: &Type, decide: impl FnOnce(&mut Self) -> Fit) -> Fit {
        let question = (from.clone(), to.clone());
        if let Some(&fit) = self.settled.get(&question) {
            return fit;
        }
        self.settled.insert(question.clone(), Fit::Yes);
        let fit = decide(self);
        self.settled.insert(question, fit);
        fit
    }

    fn symbol(&self, version: Version, ty: &Type) -> Option<&'a Symbol> {
        if let Type::Named(name) = ty { self.surfaces.get(version).get(name) } else { None }
    }

    /// The declaration in the new version that a name leads to.
    fn identity<'n>(&self, version: Version, name: &'n str) -> &'n str
    where
        'a: 'n,
    {
        let name = self.pairing.new_name(version, name);
        self.surfaces.new.get(name).map_or(name, |symbol| &self.surfaces.new.unaliased(symbol).name)
    }

    /// What an alias or an enum stands for.
    fn meaning(&self, version: Version, ty: &Type) -> Option<Type> {
        let symbol = self.symbol(version, ty)?;
        match symbol.kind {
            Kind::Alias => symbol.value.clone(),
            Kind::Enum => Some(Type::union(symbol.members.iter().map(|value| value.ty.clone()))),
            _ => None,
        }
    }

    /// TypeScript tells types apart by structure. Python does so by name, and so must a schema.
    fn is_structural(&self) -> bool {
        self.surfaces.old.package.language == Language::TypeScript
    }

    fn fits_arm(&mut self, from: &Type, to: &Type) -> Fit {
        use Type::{Any, List, Literal, Map, Named, Opaque, Unstated};
        let is_bare_dict = |ty: &Type| matches!(ty, Map(value) if **value == Unstated);
        match (from, to) {
            (Unstated, _) | (_, Unstated | Any) => Fit::Yes,
            // The oldest SDKs write `dict` for an object, a map and anything at all.
            (dict, Named(_)) | (Named(_) | Any, dict) if is_bare_dict(dict) => Fit::Yes,
            (Named(_), _) | (_, Named(_)) => self.fits_named(from, to),
            (Opaque(from), Opaque(to)) if from == to => Fit::Yes,
            (Opaque(_), _) | (_, Opaque(_)) => Fit::Unknown,
            (List(from), List(to)) | (Map(from), Map(to)) => self.fits(from, to),
            (Type::Primitive(from) | Literal(from, _), Type::Primitive(to)) => {
                (from == to || (*from, *to) == (Primitive::Integer, Primitive::Number)).into()
            }
            (Literal(..), Literal(..)) => (from == to).into(),
            (Any | Type::Primitive(_) | Literal(..) | List(_) | Map(_) | Type::Union(_), _) => Fit::No,
        }
    }

    fn fits_named(&mut self, from: &Type, to: &Type) -> Fit {
        let target = self.from.other();
        let symbols = (self.symbol(self.from, from), self.symbol(target, to));
        if let (Type::Named(a), Type::Named(b)) = (from, to) {
            let is_same = a == b || self.identity(self.from, a) == self.identity(target, b);
            // Where one version's file was not read, the path to its type is a guess.
            let is_unread = symbols.0.is_some() != symbols.1.is_some() && last_segment(a) == last_segment(b);
            if is_same
                || (is_unread && !(self.surfaces.old.gaps.is_empty() && self.surfaces.new.gaps.is_empty()))
            {
                return Fit::Yes;
            }
        }
        let is_foreign =
            |ty: &Type, symbol: Option<&Symbol>| matches!(ty, Type::Named(_)) && symbol.is_none();
        let is_container = |ty: &Type| matches!(ty, Type::List(_) | Type::Map(_) | Type::Any);
        if is_container(from) && is_foreign(to, symbols.1) || is_container(to) && is_foreign(from, symbols.0)
        {
            return Fit::No;
        }
        if self.meaning(self.from, from).is_some() {
            return Fit::No;
        }
        if let Some(meaning) = self.meaning(target, to).filter(|_| self.is_structural()) {
            return self.once(from, to, |check| check.fits(from, &meaning));
        }
        let is_unknown = |ty: &Type, symbol| is_foreign(ty, symbol) || matches!(ty, Type::Opaque(_));
        match symbols {
            _ if is_unknown(from, symbols.0) || is_unknown(to, symbols.1) => Fit::Unknown,
            (Some(a), Some(b))
                if self.is_structural() && !a.kind.is_entry_point() && !b.kind.is_entry_point() =>
            {
                self.once(from, to, |check| check.fits_members(a, b))
            }
            _ => Fit::No,
        }
    }

    /// An object literal may not have an unknown key, and a reader may not lose one.
    fn fits_members(&mut self, from: &Symbol, to: &Symbol) -> Fit {
        let is_read = self.side != Side::Input && self.side != Side::State;
        let is_passed = self.side != Side::Output;
        if is_passed && from.members.iter().any(|member| to.member(&member.name).is_none()) {
            return Fit::No;
        }
        let each = to.members.iter().map(|wanted| match from.member(&wanted.name) {
            None => (!is_read && wanted.required != Some(true)).into(),
            Some(given) if wanted.required == Some(true) && given.required == Some(false) => Fit::No,
            Some(given) if !wanted.accepts.contains(given.accepts) => Fit::No,
            Some(given) => self.fits(&given.ty, &wanted.ty),
        });
        each.min().unwrap_or(Fit::Yes)
    }
}

#[cfg(test)]
mod tests;
