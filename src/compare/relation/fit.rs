//! Takes a type of each version, and says whether every value of the one is a value of the other.

use rustc_hash::FxHashMap;

use crate::compare::matching::Matching;
use crate::model::{Kind, Primitive, Reference, Side, Surface, Symbol, Type, Version, last_segment};
use crate::types::standard;

/// A generic type may grow at each step, so that no question ever repeats.
const DEEPEST: usize = 40;
const MOST_QUESTIONS: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    No,
    Unknown,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

/// The least of these, without asking further after a no.
pub(super) fn all(fits: impl IntoIterator<Item = Fit>) -> Fit {
    let least = fits.into_iter().try_fold(Fit::Yes, |least, fit| (fit != Fit::No).then(|| least.min(fit)));
    least.unwrap_or(Fit::No)
}

pub(super) fn any(fits: impl IntoIterator<Item = Fit>) -> Fit {
    let best = fits.into_iter().try_fold(Fit::No, |best, fit| (fit != Fit::Yes).then(|| best.max(fit)));
    best.unwrap_or(Fit::Yes)
}

/// Asks whether types of the version `from` fit types of the version `to`.
pub(super) struct Assignability<'a> {
    from: Version,
    to: Version,
    pub side: Side,
    matching: &'a Matching<'a>,
    /// Questions about named types. One that is still open counts as a yes, so recursive types end.
    settled: FxHashMap<(Version, Side, Type, Type), Fit>,
    depth: usize,
}

impl<'a> Assignability<'a> {
    pub fn new(from: Version, to: Version, side: Side, matching: &'a Matching<'a>) -> Self {
        Self { from, to, side, matching, settled: FxHashMap::default(), depth: 0 }
    }

    pub fn is_generated(&self) -> bool {
        self.matching.is_generated()
    }

    pub fn source(&self) -> &'a Surface {
        self.matching.surfaces.get(self.from)
    }

    pub fn target(&self) -> &'a Surface {
        self.matching.surfaces.get(self.to)
    }

    /// Asks the other way round, as for the parameters of a function.
    pub fn is_fitted_by(&mut self, from: &Type, to: &Type) -> Fit {
        let forward = (self.from, self.to, self.side);
        (self.from, self.to, self.side) = (self.to, self.from, self.side.flipped());
        let fit = self.fits(to, from);
        (self.from, self.to, self.side) = forward;
        fit
    }

    pub fn fits(&mut self, from: &Type, to: &Type) -> Fit {
        if self.matching.is_unchanged(from, to) {
            return Fit::Yes;
        }
        if let Type::Union(arms) = from {
            return all(arms.iter().map(|arm| self.fits(arm, to)));
        }

        let has_both_booleans = || [true, false].map(Type::boolean_literal).iter().all(|arm| to.has_arm(arm));
        if to.arm_like(from).is_some_and(|arm| {
            self.matching.is_settled(from) || self.fits_by_name(from, arm) == Some(Fit::Yes)
        }) || (*from == Type::Primitive(Primitive::Boolean) && has_both_booleans())
        {
            return Fit::Yes;
        }
        let direct = match from {
            Type::Literal(..) => any(to.arms_but_literals().map(|arm| self.fits_arm(from, arm))),
            _ => any(to.arms().iter().map(|arm| self.fits_arm(from, arm))),
        };
        if direct == Fit::Yes {
            return direct;
        }
        let meaning = if let Type::Variable(variable) = from {
            Some(variable.usual().clone())
        } else {
            self.source().expand_once(from)
        };
        let is_other_variable = matches!((from, to), (Type::Variable(_), Type::Variable(_)));
        match meaning.filter(|_| !is_other_variable) {
            Some(meaning) => direct.max(self.once(from, to, |check| check.fits(&meaning, to))),
            None => direct,
        }
    }

    pub fn once(&mut self, from: &Type, to: &Type, decide: impl FnOnce(&mut Self) -> Fit) -> Fit {
        let question = (self.from, self.side, from.clone(), to.clone());
        if let Some(&fit) = self.settled.get(&question) {
            return fit;
        }
        if self.depth == DEEPEST || self.settled.len() > MOST_QUESTIONS {
            return Fit::Unknown;
        }
        self.settled.insert(question.clone(), Fit::Yes);
        self.depth += 1;
        let fit = decide(self);
        self.depth -= 1;
        self.settled.insert(question, fit);
        fit
    }

    fn fits_arm(&mut self, from: &Type, to: &Type) -> Fit {
        use Primitive::{Boolean, Integer, Never, Null, Number, Undefined, Unknown, Void};
        use Type::{Any, Literal, Map, Named, Unstated, Variable};
        let is_bare_dict = |ty: &Type| matches!(ty, Map(value) if **value == Unstated);
        match (from, to) {
            // What programs could use as anything, they can no longer use at all.
            (Type::Primitive(Unknown), Any) if (self.from, self.side) == (Version::New, Side::Output) => {
                Fit::No
            }
            (Unstated | Type::Primitive(Never), _) | (_, Unstated | Any) => Fit::Yes,
            (_, Type::Primitive(Unknown | Void))
            | (Type::Primitive(Void), Type::Primitive(Null | Undefined)) => Fit::Yes,
            // The oldest SDKs write `dict` for an object, a map and anything at all.
            (dict, Named(_)) | (Named(_) | Any, dict) if is_bare_dict(dict) && self.is_generated() => {
                Fit::Yes
            }
            (Type::Primitive(Boolean) | Literal(Boolean, _), Type::Primitive(Integer | Number)) => {
                (!self.is_generated() && self.source().rules.types.booleans_are_integers).into()
            }
            (Variable(from), Variable(to)) => from.is_same(to).into(),
            (Variable(_), _) => Fit::No,
            (_, Variable(variable)) => self.once(from, to, |check| check.fits(from, variable.usual())),
            (Type::Primitive(from) | Literal(from, _), Type::Primitive(to)) => {
                (from == to || (*from, *to) == (Integer, Number)).into()
            }
            (Type::Primitive(_) | Literal(..), Literal(..)) => (from == to).into(),
            _ => self.fits_by_name(from, to).unwrap_or_else(|| self.fits_by_meaning(from, to)),
        }
    }

    /// Whether a reference of `from` and one of `to` lead to one declaration, through renames and aliases.
    fn is_one_declaration(&self, from: &Reference, to: &Reference) -> bool {
        let declaration = |version, reference| {
            let (surface, symbol) = match self.from == self.to {
                true => (self.source(), self.source().referent(reference)),
                false => (self.matching.surfaces.new, self.matching.successor(version, reference)),
            };
            symbol.map(|symbol| surface.unaliased(symbol).id)
        };
        declaration(self.from, from).is_some_and(|id| Some(id) == declaration(self.to, to))
    }

    /// `None` unless they have one name or one text. A change to what they name has a row of its own.
    pub fn fits_by_name(&mut self, from: &Type, to: &Type) -> Option<Fit> {
        if let Some(((a, from_slots), (b, to_slots))) = from.as_opaque().zip(to.as_opaque()) {
            let squeezed = |text: &str| text.replace([' ', ';', ','], "").replace('\'', "\"");
            let is_same = squeezed(a) == squeezed(b)
                && from_slots
                    .iter()
                    .zip(to_slots)
                    .all(|(a, b)| self.fits(a, b) == Fit::Yes && self.is_fitted_by(a, b) == Fit::Yes);
            return is_same.then_some(Fit::Yes);
        }
        let ((a, given), (b, wanted)) = from.as_reference().zip(to.as_reference())?;
        let old = [(self.from, a), (self.to, b)].into_iter().find(|(version, _)| *version == Version::Old);
        // Its module still gives something by that name, and does not say what.
        if old
            .and_then(|(version, old)| self.matching.counterpart(version, old))
            .is_some_and(|new| !new.is_public() && new.value() == Some(&Type::Unstated))
        {
            return Some(Fit::Yes);
        }
        let symbols = (self.source().referent(a), self.target().referent(b));
        let is_same = if symbols.0.into_iter().chain(symbols.1).any(Symbol::is_inlined) {
            self.matching.is_unchanged(&Type::Named(a.clone()), &Type::Named(b.clone()))
        } else {
            // Where one version's file was not read, the path to its type is a guess.
            let is_unread = symbols.0.is_some() != symbols.1.is_some()
                && last_segment(&a.name) == last_segment(&b.name)
                && !(self.source().gaps.is_empty() && self.target().gaps.is_empty());
            a == b || is_unread || self.is_one_declaration(a, b)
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
        let fit = all((0..given.len().max(wanted.len())).map(|at| {
            let bound = symbols.0.and_then(|symbol| symbol.type_parameters().get(at)?.bound.clone());
            let (given, wanted) = (argument(symbols.0, at, given), argument(symbols.1, at, wanted));
            // Whatever `any` stands for here is within the bound.
            let given = bound.filter(|_| given == Type::Any).unwrap_or(given);
            match symbols.1 {
                Some(symbol) if self.target().only_takes(symbol, at) => self.is_fitted_by(&given, &wanted),
                None if !standard::is_standard(&a.name) => {
                    if self.fits(&given, &wanted).min(self.is_fitted_by(&given, &wanted)) == Fit::Yes {
                        Fit::Yes
                    } else {
                        Fit::Unknown
                    }
                }
                _ => self.fits(&given, &wanted),
            }
        }));
        // The arguments of an alias or of a utility type need not flow straight through it.
        let is_derived = symbols.1.map_or_else(
            || !standard::is_known(&a.name) && self.target().shape(to).is_some(),
            |s| s.kind() == Kind::Alias,
        );
        let is_settled = !is_derived
            || (fit == Fit::Yes
                && given.iter().zip(wanted).all(|(a, b)| self.is_fitted_by(a, b) == Fit::Yes));
        is_settled.then_some(fit)
    }

    fn fits_by_meaning(&mut self, from: &Type, to: &Type) -> Fit {
        let is_enum = self.source().declaration(from).is_some_and(|(symbol, _)| symbol.kind() == Kind::Enum);
        if !is_enum && self.source().expand_once(from).is_some() {
            return Fit::No;
        }
        // An enum is known by name, unless it is only TypeScript's constant with an alias of its values.
        let is_nominal = self.target().declaration(to).is_some_and(|(symbol, _)| {
            symbol.is_nominal_enum()
                || (symbol.kind() == Kind::Enum && !self.target().rules.types.enums_are_unions)
        });
        match self.target().expand_once(to).filter(|_| !is_nominal) {
            Some(meaning) => self.once(from, to, |check| check.fits(from, &meaning)),
            // Its values are tried next.
            None if is_enum && self.source().expand_once(from).is_some() => Fit::No,
            None => self.fits_by_structure(from, to),
        }
    }
}
