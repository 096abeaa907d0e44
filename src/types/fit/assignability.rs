//! The question whether one type fits another: what it depends on, and its first steps.

use std::rc::Rc;

use super::answers::{Answers, Fit, all, any};
use super::shapes::Shapes;
use crate::model::{Both, Kind, Name, Operator, Primitive, Reference, Side, Surface, Symbol, Type, Version};
use crate::types::budget;
use crate::types::shape::Shape;

/// A generic type may grow at each step, so that no question ever repeats.
const DEEPEST: usize = 40;
/// Two declarations that are met within themselves this often are taken to fit from there on, as tsc takes them.
const MOST_NESTINGS: usize = 2;
/// For one question, as `budget` counts them.
const MOST_STEPS: usize = 600_000;
/// Each question that runs out leaves fewer steps to the next, down to these, as its neighbours are likely to be as hard.
const FEWEST_STEPS: usize = 10_000;

/// What the relation needs to know of the versions that its types come from. One surface may stand for both.
pub(crate) trait Versions {
    fn surface(&self, version: Version) -> &Surface;

    /// Whether either is a Pulumi provider's.
    fn is_generated(&self) -> bool {
        false
    }

    /// Whether a type mentions no private declaration that changed, so that its spelling says all.
    fn is_settled(&self, _ty: &Type) -> bool {
        true
    }

    /// What the declaration that a reference of this version leads to is in the other.
    fn counterpart(&self, _version: Version, _reference: &Reference) -> Option<&Symbol> {
        None
    }

    /// `None` for a class that the standard library does not have.
    fn has_standard_member(&self, _class: &Type, _member: &str) -> Option<bool> {
        None
    }

    /// Whether some public name of an old declaration now leads to this new one. Its shortest may lead to another.
    fn share_a_name(&self, _declarations: Both<&Reference>) -> bool {
        false
    }

    /// The declaration of the new version that a reference of either version comes to.
    fn successor(&self, _version: Version, _reference: &Reference) -> Option<&Symbol> {
        None
    }
}

impl Versions for Surface {
    fn surface(&self, _: Version) -> &Surface {
        self
    }
}

/// What an output may have gained without counting against it. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Tolerance {
    /// A literal beside others.
    Literals,
    /// An object with a new tag, or the primitive of its literals.
    Kinds,
    Any,
}

/// Asks whether types of the version `from` fit types of the version `to`.
pub(crate) struct Assignability<'a> {
    pub(super) from: Version,
    pub(super) to: Version,
    pub(super) side: Side,
    /// Whether it asks only what the compiler would. Otherwise it also asks what programs on that side have relied on.
    pub(super) is_plain: bool,
    pub(super) tolerance: Option<Tolerance>,
    pub(super) versions: &'a dyn Versions,
    answers: Answers,
    /// The names of the types in each open question.
    open: Vec<Option<(Name, Name)>>,
    shapes: Rc<Shapes<'a>>,
}

impl<'a> Assignability<'a> {
    pub fn new(from: Version, to: Version, side: Side, versions: &'a dyn Versions) -> Self {
        let (answers, open, shapes) = Default::default();
        Self { from, to, side, is_plain: false, tolerance: None, versions, answers, open, shapes }
    }

    /// As the `extends` of a conditional type asks.
    pub(in crate::types) fn within(surface: &'a Surface) -> Self {
        Self::new(Version::New, Version::New, Side::None, surface).plainly()
    }

    /// Asks only what the compiler would of a value that is no literal.
    pub fn plainly(self) -> Self {
        Self { is_plain: true, ..self }
    }

    /// `shapes` are those of earlier questions about the same versions.
    pub fn with_shapes(self, shapes: &Rc<Shapes<'a>>) -> Self {
        shapes.make_room();
        Self { shapes: shapes.clone(), ..self }
    }

    /// `known` has the answers that were found with the same tolerance, between the same versions.
    pub fn ask(mut self, from: &Type, to: &Type, tolerance: Option<Tolerance>, known: &mut Answers) -> Fit {
        (self.tolerance, self.answers) = (tolerance, std::mem::take(known));
        let steps = FEWEST_STEPS.max(MOST_STEPS / (1 + self.answers.run_out).saturating_pow(2));
        let fit = budget::asking(steps, || self.fits(from, to));
        self.answers.run_out += usize::from(fit.is_none());
        *known = self.answers;
        fit.unwrap_or(Fit::Unknown)
    }

    pub(super) fn is_generated(&self) -> bool {
        self.versions.is_generated()
    }

    pub(super) fn source(&self) -> &'a Surface {
        self.versions.surface(self.from)
    }

    pub(super) fn target(&self) -> &'a Surface {
        self.versions.surface(self.to)
    }

    pub(super) fn shape(&self, version: Version, ty: &Type) -> Option<Rc<Shape<'a>>> {
        self.shapes.get(self.versions.surface(version), version, ty)
    }

    /// With the members of the language's own types, which are among the unknown bases of the plain shape.
    pub(super) fn whole_shape(&self, version: Version, ty: &Type) -> Option<Rc<Shape<'a>>> {
        let plain = self.shape(version, ty).filter(|shape| shape.unknown_bases.is_empty());
        plain.or_else(|| self.versions.surface(version).whole_shape(ty).map(Rc::new))
    }

    /// Asks the other way round, as for the parameters of a function.
    pub(super) fn is_fitted_by(&mut self, from: &Type, to: &Type) -> Fit {
        let forward = (self.from, self.to, self.side);
        (self.from, self.to, self.side) = (self.to, self.from, self.side.flipped());
        let fit = self.fits(to, from);
        (self.from, self.to, self.side) = forward;
        fit
    }

    pub(in crate::types) fn fits(&mut self, from: &Type, to: &Type) -> Fit {
        if from == to && self.versions.is_settled(from) {
            return Fit::Yes;
        } else if !budget::spend(1 + from.parts().len()) {
            return Fit::Unknown;
        }
        let fit = all(from.arms().iter().map(|arm| self.fits_some_arm(arm, to)));
        match (fit != Fit::Yes).then(|| self.without_tolerated(from, to)).flatten() {
            Some(rest) => fit.max(all(rest.arms().iter().map(|arm| self.fits_some_arm(arm, to)))),
            None => fit,
        }
    }

    fn fits_some_arm(&mut self, from: &Type, to: &Type) -> Fit {
        let has_both_booleans = || [true, false].map(Type::boolean_literal).iter().all(|arm| to.has_arm(arm));
        if to.arm_like(from).is_some_and(|arm| {
            self.versions.is_settled(from) || self.fits_by_name(from, arm) == Some(Fit::Yes)
        }) || (*from == Type::Primitive(Primitive::Boolean) && has_both_booleans())
        {
            return Fit::Yes;
        }
        if let Some(fit) = self.fits_as_declared(from, to) {
            return fit;
        } else if self.merges_kinds(from, to) {
            return Fit::No;
        }
        let direct = match from {
            Type::Literal(..) => any(to.arms_but_literals().map(|arm| self.fits_arm(from, arm))),
            _ => any(to.arms().iter().map(|arm| self.fits_arm(from, arm))),
        };
        if direct == Fit::Yes {
            return direct;
        }
        let (meaning, is_exact) = match from {
            Type::Variable(_) if matches!(to, Type::Variable(_)) && !self.has_rigid_variables() => {
                (None, true)
            }
            Type::Variable(variable) if self.has_rigid_variables() => {
                (variable.bound.clone(), !self.is_plain)
            }
            Type::Variable(variable) => (Some(variable.usual().clone()), true),
            Type::Primitive(Primitive::Boolean) if matches!(to, Type::Union(_)) => {
                (Some(Type::union([true, false].map(Type::boolean_literal))), true)
            }
            _ => (self.source().expand_once(from), true),
        };
        if meaning.is_none()
            && self.source().upper_bound(from).is_some_and(|bound| self.fits(&bound, to) == Fit::Yes)
        {
            return Fit::Yes;
        }
        match meaning.map(|meaning| self.once(from, to, |check| check.fits(&meaning, to))) {
            Some(fit) if is_exact || fit == Fit::Yes => direct.max(fit),
            _ => direct,
        }
    }

    /// Whether a type parameter is whatever the program chose. Where calls give no type arguments, much is left implicit.
    fn has_rigid_variables(&self) -> bool {
        self.source().rules.calls.have_type_arguments
    }

    pub(super) fn once(&mut self, from: &Type, to: &Type, decide: impl FnOnce(&mut Self) -> Fit) -> Fit {
        if !budget::spend(from.size() + to.size()) {
            return Fit::Unknown;
        }
        let question = Rc::new((self.from, self.side, from.clone(), to.clone()));
        if let Some(fit) = self.answers.get(&question) {
            return fit;
        }
        let generic = |surface: &Surface, ty| {
            let (symbol, _) = surface.declaration(ty).filter(|(_, given)| !given.is_empty())?;
            // A conditional type that calls itself is a loop, whose result is known only at its end.
            let operator = symbol.value().and_then(Type::as_operation).map(|(operator, _)| operator);
            (!matches!(operator, Some(Operator::Conditional { .. }))).then(|| symbol.name.clone())
        };
        let names = generic(self.source(), from).zip(generic(self.target(), to));
        if names.is_some() && self.open.iter().filter(|open| **open == names).count() > MOST_NESTINGS {
            return Fit::Yes;
        } else if self.open.len() == DEEPEST {
            return Fit::Unknown;
        }
        self.answers.open(question.clone());
        self.open.push(names);
        let fit = Some(decide(self)).filter(|_| budget::spend(0)).unwrap_or(Fit::Unknown);
        self.open.pop();
        self.answers.close(question, fit);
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
            (Any, _) if self.is_plain => (*to != Type::NEVER).into(),
            (Type::Primitive(_) | Literal(..), Type::Primitive(Void)) if self.is_plain => {
                matches!(from, Type::Primitive(Undefined | Void)).into()
            }
            (_, Type::Primitive(Unknown | Void))
            | (Type::Primitive(Void), Type::Primitive(Null | Undefined)) => Fit::Yes,
            // The oldest SDKs write `dict` for an object, a map and anything at all.
            (dict, Named(_)) | (Named(_) | Any, dict) if is_bare_dict(dict) && self.is_generated() => {
                Fit::Yes
            }
            (Type::Primitive(Boolean) | Literal(Boolean, _), Type::Primitive(Integer | Number)) => {
                (!self.is_generated() && self.source().rules.types.booleans_are_integers).into()
            }
            (Variable(from), Variable(to)) if from.is_same(to) => Fit::Yes,
            (Variable(_), _) | (_, Variable(_)) if self.is_plain => Fit::Unknown,
            (Variable(_), Variable(_)) => Fit::No,
            (Variable(_), _) if !self.has_rigid_variables() => Fit::No,
            (_, Variable(_)) if self.has_rigid_variables() => self.fits_by_meaning(from, to),
            (Any, Variable(variable)) if variable.bound.is_none() => Fit::Yes,
            (_, Variable(variable)) => self.once(from, to, |check| check.fits(from, variable.usual())),
            (Type::Primitive(from) | Literal(from, _), Type::Primitive(to)) => {
                (from == to || (*from, *to) == (Integer, Number)).into()
            }
            (Type::Primitive(_) | Literal(..), Literal(..)) => (from == to).into(),
            _ if self.fits_as_its_enum(from, to) => Fit::Yes,
            _ => match self.fits_by_name(from, to).unwrap_or_else(|| self.fits_by_meaning(from, to)) {
                Fit::No if self.side == Side::Input && self.is_gone_unnamed(from) => Fit::Unknown,
                Fit::No if self.is_one_a_descriptor(from, to) => Fit::Unknown,
                fit => fit,
            },
        }
    }

    fn fits_by_meaning(&mut self, from: &Type, to: &Type) -> Fit {
        let is_enum = self.source().declaration(from).is_some_and(|(symbol, _)| symbol.kind() == Kind::Enum);
        let are_guards =
            [from, to].iter().all(|ty| matches!(ty.as_operation(), Some((Operator::Guard { .. }, _))));
        if !is_enum && !are_guards && self.source().expand_once(from).is_some() {
            return Fit::No;
        }
        let (own, wanted) = (self.source().written_out(from), self.target().written_out(to));
        if (own.is_some() || wanted.is_some())
            && self.fits(own.as_ref().unwrap_or(from), wanted.as_ref().unwrap_or(to)) == Fit::Yes
        {
            return Fit::Yes;
        }
        if let Some(fit) = self.fits_operation(from, to).or_else(|| self.fits_as_value(from, to)) {
            return fit;
        }
        // tsc takes any number for an enum of numbers, though no other literal.
        let is_of_numbers = |symbol: &Symbol| {
            symbol.is_nominal_enum()
                && symbol
                    .members()
                    .iter()
                    .all(|value| !matches!(*value.ty, Type::Literal(Primitive::String, _)))
        };
        if *from == Type::Primitive(Primitive::Number)
            && self.side == Side::Output
            && self.target().rules.types.enums_are_unions
            && self.target().declaration(to).is_some_and(|(symbol, _)| is_of_numbers(symbol))
        {
            return Fit::Yes;
        }
        // An enum is known by name, unless it is only TypeScript's constant with an alias of its values.
        let is_nominal = self.target().declaration(to).is_some_and(|(symbol, _)| {
            symbol.is_nominal_enum()
                || (symbol.kind() == Kind::Enum && !self.target().rules.types.enums_are_unions)
        });
        // Nor is a literal the value of an enum that equals it.
        let is_value_of_enum = !self.target().rules.types.enums_are_unions
            && !self.is_generated()
            && matches!(to, Type::Named(value) if self.target().enum_around(&value.name).is_some());
        match self.target().expand_once(to).filter(|_| !is_nominal && !is_value_of_enum) {
            Some(meaning) => self.once(from, to, |check| check.fits(from, &meaning)),
            // Its values are tried next.
            None if is_enum && self.source().expand_once(from).is_some() => Fit::No,
            None => self.fits_by_structure(from, to),
        }
    }
}
