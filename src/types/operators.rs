//! Takes an operator and its operands, and gives the type that they compute, as TypeScript does.
//!
//! There is none while an operand is a type parameter, or comes from another package.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::budget;
use super::standard::as_generic;
use crate::model::{
    Field, Member, Name, Operator, Primitive, STRING_INDEX, Surface, Traits, Type, last_segment, sort_members,
};

const STRING: Type = Type::Primitive(Primitive::String);
const NUMBER: Type = Type::Primitive(Primitive::Number);
const NUMBER_INDEX: &str = "[number]";
/// How many literals a template may stand for.
const MOST_LITERALS: usize = 2000;

/// The type of a member's key. `None` for a signature, or a key that is a symbol.
fn key_type(member: &Member) -> Option<Type> {
    match member.name.as_str() {
        STRING_INDEX => Some(STRING),
        NUMBER_INDEX => Some(NUMBER),
        name => (!name.contains(['[', '('])).then(|| Type::string_literal(name)),
    }
}

/// The name of the member that has keys of this type.
pub(super) fn key_name(key: &Type) -> Option<Name> {
    match key {
        Type::Literal(Primitive::String, _) => key.as_string(),
        Type::Literal(_, text) => Some(text.clone()),
        &STRING => Some(STRING_INDEX.into()),
        &NUMBER => Some(NUMBER_INDEX.into()),
        _ => None,
    }
}

impl Surface {
    pub(super) fn evaluated(&self, operator: &Operator, operands: &[Type]) -> Option<Type> {
        match (operator, operands) {
            (Operator::TypeOf, [Type::Named(named)]) => self.value_of(named),
            (Operator::TypeOf, [_, literal]) => Some(literal.clone()),
            (Operator::KeyOf, [object]) => self.keys(object),
            (Operator::Index, [object, keys]) => {
                let (objects, keys) = (self.cases(object), self.values(keys));
                let each = objects.iter().flat_map(|object| self.indexed(object, &keys));
                Some(Type::either(each.collect::<Option<Vec<_>>>()?))
            }
            (Operator::Conditional { each }, operands) => {
                self.conditional(each.as_ref(), operands.try_into().ok()?)
            }
            (Operator::Mapped { .. }, operands) => self.mapped(operator, operands.try_into().ok()?),
            (Operator::Template(texts), holes) => self.template(texts, holes),
            (Operator::Guard { asserts, .. }, _) => {
                Some(Type::Primitive(if *asserts { Primitive::Void } else { Primitive::Boolean }))
            }
            (Operator::Optional, [element]) => Some(Type::union([element.clone(), Type::UNDEFINED])),
            (Operator::Spread, [list]) => Some(Type::element_of(list.clone())),
            (Operator::Accessor, [read, _]) => Some(read.clone()),
            _ => None,
        }
    }

    /// The arms of a type, with an enum's values in place of its name.
    pub fn values(&self, ty: &Type) -> Vec<Type> {
        let resolved = self.resolved(ty);
        let opened = resolved.arms().iter().map(|arm| self.expand_once(arm).unwrap_or_else(|| arm.clone()));
        Type::either(opened).arms().iter().filter(|arm| **arm != Type::NEVER).cloned().collect()
    }

    /// What `User["id"]` stands for, if that is only primitives and literals. Such a use says nothing of `User` as a whole.
    pub fn plain_lookup(&self, ty: &Type) -> Option<Type> {
        let (Operator::Index, [Type::Named(_), Type::Literal(..)]) = ty.as_operation()? else { return None };
        let is_plain = |arm: &Type| matches!(arm, Type::Primitive(_) | Type::Literal(..));
        Some(self.resolved(ty)).filter(|meaning| meaning.arms().iter().all(is_plain))
    }

    /// What a program can read on a value of this type. `None` unless all of it is known.
    fn open_members(&self, object: &Type) -> Option<Vec<Member>> {
        let mut members = self.whole_shape(object).filter(|shape| shape.unknown_bases.is_empty())?.members;
        members.retain(|member| self.is_of_values(member));
        Some(members)
    }

    fn keys(&self, object: &Type) -> Option<Type> {
        if *object == Type::Any {
            return Some(Type::union([STRING, NUMBER, Type::Primitive(Primitive::Symbol)]));
        }
        let of_case = |case: &Type| Some(Type::either(self.open_members(case)?.iter().filter_map(key_type)));
        let all = self.cases(object).iter().map(of_case).collect::<Option<Vec<_>>>()?;
        let shared = all.first()?.arms().iter().filter(|key| all.iter().all(|keys| keys.has_arm(key)));
        Some(Type::either(shared.cloned()))
    }

    /// The value that names a member such as `[Mode.Fast]`.
    fn enum_key(&self, member: &Member) -> Option<&Type> {
        let path = member.name.strip_prefix('[')?.strip_suffix(']')?;
        Some(&self.enum_around(path)?.member(last_segment(path))?.ty)
    }

    /// For each key.
    fn indexed(&self, object: &Type, keys: &[Type]) -> Vec<Option<Type>> {
        let (resolved, shape) = (self.resolved(object), self.whole_shape(object));
        let by_enum = LazyCell::new(|| {
            let members = shape.iter().flat_map(|shape| &shape.members).rev();
            members.filter_map(|member| Some((self.enum_key(member)?, member))).collect::<FxHashMap<_, _>>()
        });
        let of_key = |key: &Type| match (&resolved, key, &shape) {
            (Type::Any, ..) => Some(Type::Any),
            (Type::Tuple(elements), Type::Literal(Primitive::Integer, at), _) => {
                let at = at.parse::<usize>().ok()?;
                elements
                    .get(..=at)?
                    .iter()
                    .all(|element| element.operand_of(&Operator::Spread).is_none())
                    .then(|| elements[at].clone())
            }
            (list, &NUMBER | Type::Literal(Primitive::Integer, _), None) => {
                as_generic(list).and(list.element())
            }
            (_, _, shape) => {
                let shape = shape.as_ref()?;
                let other_keys = || shape.member(STRING_INDEX).filter(|_| shape.unknown_bases.is_empty());
                let member = shape
                    .member(&key_name(key)?)
                    .or_else(|| by_enum.get(key).copied())
                    .or_else(other_keys)?;
                let is_optional = member.required == Some(false) && !member.name.starts_with('[');
                Some(Type::union(
                    [Type::clone(&member.ty)].into_iter().chain(is_optional.then_some(Type::UNDEFINED)),
                ))
            }
        };
        keys.iter().map(of_key).collect()
    }

    fn mapped(&self, operator: &Operator, [keys, new_key, value, source]: &[Type; 4]) -> Option<Type> {
        let Operator::Mapped { key: name, optional, read_only } = operator else { return None };
        let with_source = |case: &Type| {
            let each = [keys, new_key, value, source].map(|operand| {
                let mut operand = operand.clone();
                operand
                    .rewrite_outside_in(&mut |part| (part == source).then(|| *part = case.clone()).is_some());
                operand
            });
            Type::operation(operator.clone(), each)
        };
        // One that goes over all keys of a type keeps its form: a union, a list or a primitive stays one.
        if keys.operand_of(&Operator::KeyOf).is_some() {
            match self.resolved(source) {
                Type::Union(_) => return Some(Type::union(self.cases(source).iter().map(with_source))),
                plain @ (Type::Primitive(_) | Type::Literal(..) | Type::Any) => return Some(plain),
                Type::List(_) => return Some(Type::list(value.filled(name, &NUMBER))),
                Type::Tuple(elements) => {
                    let at = (0_u32..).map(|at| Type::number_literal(at.into())).take(elements.len());
                    return Some(Type::Tuple(at.map(|at| value.filled(name, &at)).collect()));
                }
                _ => {}
            }
        }
        let (shape, size) = (self.whole_shape(source), value.size());
        let mut members = Vec::new();
        for key in self.values(keys) {
            budget::spend(size).then_some(())?;
            let earlier = shape.as_ref().zip(key_name(&key)).and_then(|(shape, key)| shape.member(&key));
            let is_optional =
                optional.unwrap_or(earlier.is_some_and(|member| member.required == Some(false)));
            let is_read_only =
                read_only.unwrap_or(earlier.is_some_and(|member| member.traits.contains(Traits::READ_ONLY)));
            let mut ty = value.filled(name, &key);
            if let Some((Operator::Index, _)) = ty.as_operation() {
                ty = self.expand_once(&ty).unwrap_or(ty);
            }
            if is_optional || *optional == Some(false) {
                ty = ty.without(&Type::UNDEFINED).0;
            }
            for key in self.values(&new_key.filled(name, &key)) {
                let name = key_name(&key)?;
                let mut traits = earlier.map_or(Traits::empty(), |member| member.traits);
                traits.set(Traits::READ_ONLY, is_read_only);
                let required = Some(!is_optional && !name.starts_with('['));
                members.push(Member { required, traits, ..Member::new(name, ty.clone(), 0) });
            }
        }
        sort_members(&mut members);
        Some(match &members[..] {
            [only] if only.name == STRING_INDEX => Type::map(Type::clone(&only.ty)),
            _ => Type::Object(members.into_iter().map(Field::from).collect()),
        })
    }

    /// Every text that it stands for, if each hole has only literals.
    fn template(&self, texts: &[Name], holes: &[Type]) -> Option<Type> {
        let mut all = vec![texts.first()?.clone()];
        for (hole, after) in holes.iter().zip(&texts[1..]) {
            let values = self.values(hole);
            let fillings =
                values.iter().map(|value| matches!(value, Type::Literal(..)).then(|| key_name(value))?);
            let fillings = fillings
                .collect::<Option<Vec<_>>>()
                .filter(|found| found.len() * all.len() <= MOST_LITERALS)?;
            all = all
                .iter()
                .flat_map(|start| fillings.iter().map(move |filling| start.clone() + filling + after))
                .collect();
        }
        Some(Type::either(all.iter().map(|text| Type::string_literal(text))))
    }

    /// What every value of an operation that cannot be evaluated still is.
    pub(super) fn upper_bound(&self, ty: &Type) -> Option<Type> {
        let at_bound = |operand: &Type| match operand {
            Type::Variable(variable) => variable.bound.clone().filter(|bound| *bound != Type::Unstated),
            _ => self.upper_bound(operand),
        };
        match ty.as_operation()? {
            (Operator::Template(_), _) => Some(STRING),
            (Operator::KeyOf, _) => self.keys(&Type::Any),
            (Operator::Index, [object, key]) => {
                let bounds = [object, key].map(at_bound);
                let operands = bounds
                    .iter()
                    .zip([object, key])
                    .map(|(bound, own)| bound.as_ref().unwrap_or(own).clone());
                bounds.iter().any(Option::is_some).then(|| Type::operation(Operator::Index, operands))
            }
            (Operator::Conditional { each }, [checked, _, then, otherwise]) => {
                let branches = Type::either([then.clone(), otherwise.clone()]);
                Some(each.as_ref().map_or_else(|| branches.clone(), |name| branches.filled(name, checked)))
            }
            _ => None,
        }
    }
}
