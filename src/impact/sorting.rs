//! Takes a value and what a test asks of it, and gives the part of it for which that holds and the part for which it fails.

use super::members::Lookup;
use super::tracer::Tracer;
use super::value::{Sort, Typed, Value};
use crate::model::{Kind, Primitive, Type, join};
use crate::types::Fit;

pub(super) enum Question {
    Truth,
    Presence,
    /// Whether it is this literal, or this value of an enum.
    Equality(Type),
}

/// Where a test holds, and where it fails.
pub(super) type Sides<T> = [T; 2];

fn is_falsy(ty: &Type) -> bool {
    ty.is_absence()
        || *ty == Type::Primitive(Primitive::Void)
        || matches!(ty, Type::Literal(_, text) if matches!(text.as_str(), "false" | "0" | "\"\""))
}

impl Tracer<'_> {
    /// Whether a resolved type has just one value.
    fn is_single(&self, ty: &Type) -> bool {
        ty.is_absence()
            || matches!(ty, Type::Literal(..))
            || ty.as_named().is_some_and(|(name, _)| self.sdk.surface.enum_around(name).is_some())
    }

    /// The one literal or value of an enum that a value is.
    pub fn literal_of(&self, value: &Value) -> Option<Type> {
        let is_single = |ty: &&Type| self.is_single(&self.sdk.surface.resolved(ty));
        let mut arms = value
            .stated_type()?
            .arms()
            .iter()
            .filter(|arm| self.sdk.declared(arm).is_none_or(|it| it.kind() != Kind::Enum));
        arms.next().filter(is_single).filter(|_| arms.next().is_none()).cloned()
    }

    /// The arms of a type, with each value of an enum or a boolean by itself.
    fn cases(&self, ty: &Type) -> Vec<Type> {
        let of_arm = |arm: Type| match self.sdk.declared(&arm).filter(|it| it.kind() == Kind::Enum) {
            Some(values) if values.is_nominal_enum() => {
                values.members().iter().map(|it| Type::Named(join(&values.name, &it.name).into())).collect()
            }
            _ if arm == Type::Primitive(Primitive::Boolean) => {
                [false, true].map(Type::boolean_literal).into()
            }
            _ => vec![arm],
        };
        self.sdk.open(ty).0.into_iter().flat_map(of_arm).collect()
    }

    /// What is left of one case on each side.
    fn answer(&self, question: &Question, case: &Type) -> Sides<Option<Type>> {
        let keep = |sides: Sides<bool>| sides.map(|is_kept| is_kept.then(|| case.clone()));
        let (surface, is_void) = (self.sdk.surface, *case == Type::Primitive(Primitive::Void));
        match question {
            Question::Presence if case.is_absence() || is_void => keep([false, true]),
            Question::Presence => keep([
                true,
                matches!(
                    case,
                    Type::Any | Type::Unstated | Type::Variable(_) | Type::Primitive(Primitive::Unknown)
                ),
            ]),
            Question::Truth if is_falsy(case) => keep([false, true]),
            Question::Truth => keep([
                true,
                !matches!(case, Type::Literal(..))
                    && (self.sdk.shape(case).is_none() || !self.sdk.rules.types.is_structural),
            ]),
            Question::Equality(wanted) => match (surface.resolved(case), surface.resolved(wanted)) {
                (own, literal) if own == literal || (is_void && literal == Type::UNDEFINED) => {
                    keep([true, false])
                }
                (own, _) if self.is_single(&own) => keep([false, true]),
                (own, literal) if own == literal.clone().widened() => {
                    [Some(wanted.clone()), Some(case.clone())]
                }
                (own @ Type::Primitive(_), literal)
                    if matches!(own, Type::Primitive(Primitive::String))
                        || literal.as_string().is_some() && own != Type::Primitive(Primitive::Unknown) =>
                {
                    keep([false, true])
                }
                (own, literal) => keep([
                    !literal.is_absence()
                        || !matches!(own, Type::Primitive(_)) && self.sdk.shape(&own).is_none(),
                    true,
                ]),
            },
        }
    }

    /// Sorts the types among the arms of a value. What has no stated type is on both sides.
    fn sorted(
        &self,
        value: &Value,
        arms_of: impl Fn(&Type) -> Vec<Type>,
        sort: impl Fn(&Type) -> Sides<Option<Type>>,
    ) -> Sides<Value> {
        let of_arm = |arm: &Value| {
            let Some(ty) = arm.stated_type() else { return [arm.clone(), arm.clone()] };
            let all = arms_of(ty);
            let sorted: Vec<_> = all.iter().map(&sort).collect();
            [0, 1].map(|side| {
                match (sorted.iter().filter_map(|it| it[side].clone()).collect::<Vec<_>>(), arm) {
                    (kept, _) if kept.is_empty() => Value::either([]),
                    (kept, _) if kept == all => arm.clone(),
                    (kept, Value::Typed(typed)) => {
                        Value::Typed(Typed { ty: Type::either(kept), ..Typed::clone(typed) }.into())
                    }
                    (kept, _) => Value::either(kept.into_iter().map(Value::Plain)),
                }
            })
        };
        let arms: Vec<_> = value.arms().iter().map(of_arm).collect();
        [0, 1].map(|side| Value::either(arms.iter().map(|it| it[side].clone())))
    }

    pub fn ask(&self, value: &Value, question: &Question) -> Sides<Value> {
        let arms_of = |ty: &Type| match question {
            Question::Equality(literal) if !literal.is_absence() => self.cases(ty),
            _ => self.sdk.open(ty).0,
        };
        let [holds, fails] = self.sorted(value, arms_of, |case| self.answer(question, case));
        // Of `unknown`, anything may be left.
        let is_open = |arm: &Value| arm.stated_type() == Some(&Type::Primitive(Primitive::Unknown));
        [if holds.arms().iter().any(is_open) { Value::Unknown } else { holds }, fails]
    }

    /// The same where the test asks about a member, which tells apart the arms of a tagged union.
    pub fn ask_member(&self, holder: &Value, name: &str, question: &Question) -> Sides<Value> {
        self.sorted(
            holder,
            |ty| self.sdk.open(ty).0,
            |arm| {
                let cases = match (self.sdk.look_up(arm, name), self.sdk.shape(arm)) {
                    _ if arm.is_absence() => vec![Type::UNDEFINED],
                    (Lookup::Found(member), Some(shape)) => {
                        self.cases(&self.sdk.type_of_member(&shape, &member).0)
                    }
                    _ => vec![Type::Any],
                };
                [0, 1].map(|side| {
                    cases.iter().any(|case| self.answer(question, case)[side].is_some()).then(|| arm.clone())
                })
            },
        )
    }

    /// The arms that may have a member, and those that may lack it.
    pub fn ask_for_member(&self, holder: &Value, name: &str) -> Sides<Value> {
        self.sorted(
            holder,
            |ty| self.sdk.open(ty).0,
            |arm| {
                let sides = match self.sdk.look_up(arm, name) {
                    _ if arm.is_absence() => [false, true],
                    Lookup::Found(member) => [true, member.required == Some(false) || member.name != name],
                    Lookup::Missing => [false, true],
                    Lookup::Unknown => [true, true],
                };
                sides.map(|is_kept| is_kept.then(|| arm.clone()))
            },
        )
    }

    /// What is of the example's type among the arms of a value, and what is not.
    pub fn ask_for_type(&self, value: &Value, example: Value) -> Sides<Value> {
        if example.arms().iter().all(|arm| self.is_of_sort(arm, Sort::Class)) {
            return [example.clone(), value.only(|arm| !example.arms().contains(arm))];
        }
        let Some(wanted) = self.type_of(&example) else { return [Value::Unknown, self.narrowed(value)] };
        let [mut inside, mut outside] = [Vec::new(), Vec::new()];
        let is_typed = example.arms().iter().any(|arm| arm.as_typed().is_some());
        for arm in value.arms() {
            let Some(ty) = arm.stated_type().filter(|ty| **ty != Type::Primitive(Primitive::Unknown)) else {
                inside.push(if is_typed {
                    example.clone()
                } else if arm.as_container().is_some() {
                    arm.clone()
                } else {
                    Value::Unknown
                });
                outside.extend(
                    self.type_of(arm)
                        .is_none_or(|ty| self.sdk.fits(&ty, &wanted) != Fit::Yes)
                        .then(|| arm.clone()),
                );
                continue;
            };
            let typed = arm.as_typed().cloned().unwrap_or_else(|| Typed::new(Type::Any, Vec::new()));
            let (within, others): (Vec<_>, Vec<_>) =
                self.sdk.open(ty).0.into_iter().partition(|it| self.sdk.fits(it, &wanted) == Fit::Yes);
            let is_unsure = others.iter().any(|it| self.sdk.fits(it, &wanted) == Fit::Unknown);
            let is_base = |it: &Type| wanted.arms().iter().any(|class| self.sdk.fits(class, it) != Fit::No);
            inside.extend((is_unsure || others.iter().any(is_base)).then(|| example.clone()));
            for (arms, side) in [(within, &mut inside), (others, &mut outside)]
                .into_iter()
                .filter(|(arms, _)| !arms.is_empty())
            {
                side.push(Value::Typed(
                    Typed {
                        ty: Type::either(arms),
                        is_narrowed: typed.is_narrowed || is_unsure,
                        ..typed.clone()
                    }
                    .into(),
                ));
            }
        }
        // Only what extends both could be of two types that have nothing to do with each other.
        let inside = if inside.is_empty() {
            self.narrowed(&Value::either([value.clone(), example]))
        } else {
            Value::either(inside)
        };
        [
            if value.arms().iter().filter_map(Value::as_typed).any(|it| it.is_narrowed) {
                self.narrowed(&inside)
            } else {
                inside
            },
            Value::either(outside),
        ]
    }

    /// The value where it is there, and where any one of its arms may be all that it is.
    pub fn narrowed(&self, value: &Value) -> Value {
        let present = self.present(value);
        let is_typed = |arm: &&Value| matches!(arm, Value::Typed(_) | Value::Plain(_));
        let (typed, others): (Vec<_>, Vec<_>) = present.arms().iter().partition(is_typed);
        let types = typed.iter().filter_map(|arm| arm.stated_type()).cloned();
        let first = typed.iter().find_map(|arm| arm.as_typed());
        let merged = match Type::union(types) {
            Type::Primitive(Primitive::Unknown) => Value::Unknown,
            _ if typed.is_empty() || (typed.len() == 1 && first.is_none()) => return present.clone(),
            ty => {
                let first = first.cloned().unwrap_or_else(|| Typed::new(Type::Any, Vec::new()));
                Value::Typed(Typed { ty, is_narrowed: true, ..first }.into())
            }
        };
        Value::either(others.into_iter().cloned().chain([merged]))
    }

    /// The value where it is not absent. An Output is never absent itself.
    pub fn present(&self, value: &Value) -> Value {
        Value::either(value.arms().iter().filter(|arm| !arm.is_absent()).map(|arm| match arm {
            Value::Typed(typed)
                if let arms = self.sdk.open(&typed.ty).0
                    && arms.iter().any(Type::is_absence) =>
            {
                let ty = Type::either(arms.into_iter().filter(|arm| !arm.is_absence()));
                Value::Typed(Typed { ty, ..Typed::clone(typed) }.into())
            }
            other => other.clone(),
        }))
    }
}
