//! Takes an alias, a `typeof`, a `keyof` or an indexed type, and gives the type that it stands for.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::standard::GLOBAL;
use crate::model::{
    Alias, Item, Kind, Primitive, SLOT, Surface, Symbol, Type, VALUE, copy_name, last_segment, parent_path,
};

pub(crate) const TYPE_OF: &str = "typeof §";
const KEY_OF: &str = "keyof §";
pub(crate) const INDEXED: &str = "§[§]";
/// Aliases may go round in a circle.
const LONGEST_CHAIN: usize = 16;
/// In parts. A generic type may multiply its arguments at each step.
const LARGEST_INSTANCE: usize = 100_000;

impl Symbol {
    /// One of its types with these arguments in place of its type parameters.
    pub fn instance(&self, ty: &Type, arguments: &[Type]) -> Type {
        if self.type_parameters().is_empty() {
            return ty.clone();
        }
        let uses = ty.count(&|part| matches!(part, Type::Variable(_)));
        if uses * arguments.iter().map(|argument| argument.count(&|_| true)).sum::<usize>() > LARGEST_INSTANCE
        {
            // It equals another only if it has the same arguments, and its declaration has not changed.
            let text = compact_str::format_compact!("{SLOT}<{:x}>", FxBuildHasher.hash_one((ty, arguments)));
            return Type::applied(Type::Opaque(text), [Type::Named(self.reference())]);
        }
        ty.clone().rewrite(&mut |part| match part {
            Type::Variable(variable) if !variable.of_function => self.argument(variable.position, arguments),
            other => other,
        })
    }

    /// The argument at this position, or what it is when it is left out.
    pub fn argument(&self, position: usize, arguments: &[Type]) -> Type {
        let default = || {
            let default = self.type_parameters().get(position)?.default.clone()?;
            Some(default.rewrite(&mut |part| match part {
                Type::Variable(earlier) if !earlier.of_function => {
                    arguments.get(earlier.position).unwrap_or(&Type::Unstated).clone()
                }
                other => other,
            }))
        };
        arguments.get(position).cloned().or_else(default).unwrap_or(Type::Unstated)
    }

    /// The type that it declares, with its own type parameters as arguments.
    pub fn as_type(&self) -> Type {
        Type::generic(
            self.reference(),
            self.type_parameters().iter().map(|own| Type::Variable(own.clone().into())),
        )
    }
}

impl Surface {
    /// The symbol that a named type is, and its arguments.
    pub fn declaration<'t>(&self, ty: &'t Type) -> Option<(&Symbol, &'t [Type])> {
        ty.as_reference().and_then(|(reference, arguments)| Some((self.referent(reference)?, arguments)))
    }

    /// One step towards what a type stands for. `None` if it stands for itself, or for something unknown.
    pub fn expand_once(&self, ty: &Type) -> Option<Type> {
        self.expand_within(ty, LONGEST_CHAIN)
    }

    /// The type that remains when no alias is left at its top, or among its arms.
    pub fn resolved(&self, ty: &Type) -> Type {
        self.resolved_within(ty, &mut (LONGEST_CHAIN * LONGEST_CHAIN))
    }

    fn resolved_within(&self, ty: &Type, steps: &mut usize) -> Type {
        Type::union(ty.arms().iter().map(|arm| {
            let is_enum = self.declaration(arm).is_some_and(|(symbol, _)| symbol.kind() == Kind::Enum);
            match (*steps > 0 && !is_enum).then(|| self.expand_once(arm)).flatten() {
                Some(meaning) => {
                    *steps -= 1;
                    self.resolved_within(&meaning, steps)
                }
                None => arm.clone(),
            }
        }))
    }

    pub(crate) fn expand_within(&self, ty: &Type, depth: usize) -> Option<Type> {
        if let Some((text, slots)) = ty.as_opaque() {
            return self.evaluated(text, slots, depth.checked_sub(1)?);
        }
        if let Type::Intersection(parts) = ty {
            return distributed(parts);
        }
        let (reference, arguments) = ty.as_reference()?;
        let Some(symbol) = self.referent(reference) else {
            return self.undeclared(&reference.name, arguments);
        };
        match &symbol.item {
            Item::Alias(Alias { value, .. }) | Item::Constant(value) | Item::Function(value) => {
                Some(symbol.instance(value, arguments))
            }
            Item::Interface(_)
                if let ([], [base]) = (symbol.members(), symbol.bases())
                    && self.rules.types.is_structural =>
            {
                Some(symbol.instance(base, arguments))
            }
            Item::Enum(declared) if self.rules.types.enums_are_unions || !symbol.is_nominal_enum() => {
                Some(Type::union(declared.values.iter().map(|value| Type::clone(&value.ty))))
            }
            Item::Interface(_) | Item::Enum(_) | Item::Class(_) | Item::Pulumi(_) => None,
        }
    }

    fn undeclared(&self, name: &str, arguments: &[Type]) -> Option<Type> {
        match (name.strip_prefix(GLOBAL).unwrap_or(name), arguments) {
            ("pulumi.Input" | "@pulumi/pulumi.Input", [value]) => Some(Type::union([
                value.clone(),
                Type::generic(name.replace("Input", "Output"), [value.clone()]),
            ])),
            ("NoInfer", [value]) => Some(value.clone()),
            ("NonNullable", [value @ Type::Union(_)]) => {
                Some(value.clone().without(&Type::NULL).0.without(&Type::UNDEFINED).0)
            }
            ("PropertyKey", []) => Some(Type::union(
                [Primitive::String, Primitive::Number, Primitive::Symbol].map(Type::Primitive),
            )),
            _ => {
                let value = self
                    .get(parent_path(name))
                    .filter(|outer| outer.kind() == Kind::Enum)?
                    .member(last_segment(name))?;
                Some(Type::clone(&value.ty)).filter(|ty| matches!(ty, Type::Literal(..)))
            }
        }
    }

    fn evaluated(&self, text: &str, slots: &[Type], depth: usize) -> Option<Type> {
        let whole = |ty| self.shape_within(ty, depth).filter(|shape| shape.unknown_bases.is_empty());
        match (text, slots) {
            (TYPE_OF, [Type::Named(named)]) => {
                let symbol = self.get(&copy_name(&named.name, VALUE)).or_else(|| self.referent(named))?;
                symbol.value().filter(|_| symbol.is_value()).cloned()
            }
            (KEY_OF, [object]) => {
                let members = whole(object)?.members;
                let is_plain =
                    !members.is_empty() && members.iter().all(|member| !member.name.contains(['[', '(']));
                is_plain.then(|| Type::union(members.iter().map(|member| Type::string_literal(&member.name))))
            }
            (INDEXED, [Type::List(element), Type::Primitive(Primitive::Number)]) => Some((**element).clone()),
            (INDEXED, [object, key]) => {
                let key = key.as_string()?;
                let member = self
                    .shape_within(object, depth)?
                    .members
                    .into_iter()
                    .find(|member| member.name == key)?;
                let absent = (member.required == Some(false)).then_some(Type::UNDEFINED);
                Some(Type::union([Type::clone(&member.ty)].into_iter().chain(absent)))
            }
            _ => None,
        }
    }
}

/// `(A | B) & C` is `A & C | B & C`.
fn distributed(parts: &[Type]) -> Option<Type> {
    let is_union = |part: &&Type| matches!(part, Type::Union(_));
    let [union] = parts.iter().filter(is_union).collect::<Vec<_>>()[..] else { return None };
    let with_others =
        |arm: &Type| Type::intersection(parts.iter().filter(|part| !is_union(part)).chain([arm]).cloned());
    Some(Type::union(union.arms().iter().map(with_others)))
}

impl Surface {
    /// What `type A = B` stands for, if `B` is declared in this package. Any other symbol is itself.
    pub fn unaliased<'a>(&'a self, symbol: &'a Symbol) -> &'a Symbol {
        let target = |symbol: &&'a Symbol| match &symbol.item {
            Item::Alias(Alias { value: Type::Named(target), .. }) => self.referent(target),
            // `const A: typeof B`, where `B` is a class.
            Item::Constant(value)
                if let Some((text, [Type::Named(class)])) = value.as_opaque()
                    && text == TYPE_OF =>
            {
                self.referent(class).filter(|class| class.kind() == Kind::Class)
            }
            _ => None,
        };
        std::iter::successors(Some(symbol), target).take(LONGEST_CHAIN / 2).last().unwrap_or(symbol)
    }
}
