//! Takes an alias, an intersection or an operation, and gives the type that it stands for.

use std::cell::LazyCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::budget;
use super::standard::{self, GLOBAL};
use crate::model::{
    Alias, Holes, Item, Kind, Name, Operator, Primitive, SLOT, Surface, Symbol, Type, last_segment,
};

/// Aliases may go round in a circle.
const LONGEST_CHAIN: usize = 16;
/// In parts. A generic type may multiply its arguments at each step.
const LARGEST_INSTANCE: usize = 20_000;
/// How many arms an intersection of unions may be multiplied out to.
const MOST_PRODUCTS: usize = 256;

impl Symbol {
    /// One of its types with these arguments in place of its type parameters.
    pub fn instance(&self, ty: &Type, arguments: &[Type]) -> Type {
        self.filler(arguments)(ty).unwrap_or_else(|| ty.clone())
    }

    /// The same for many of its types. It gives `None` for one that has no type parameter.
    pub(super) fn filler(&self, arguments: &[Type]) -> impl Fn(&Type) -> Option<Type> {
        let largest = LazyCell::new(|| arguments.iter().map(Type::size).max().unwrap_or(0));
        // The type parameters of its methods make way for those of a function that the arguments come from.
        let taken = LazyCell::new(|| arguments.iter().map(Type::function_variables).max().unwrap_or(0));
        move |ty| {
            (!self.type_parameters().is_empty() && ty.has(Holes::CLASS_VARIABLE)).then_some(())?;
            let uses = || ty.count(&|part| matches!(part, Type::Variable(variable) if !variable.of_function));
            if ty.size() * *largest > LARGEST_INSTANCE && uses() * *largest > LARGEST_INSTANCE {
                // It equals another only if it has the same arguments, and its declaration has not changed.
                let text = Name::from(format!("{SLOT}<{:x}>", FxBuildHasher.hash_one((ty, arguments))));
                return Some(Type::applied(Type::Opaque(text), [Type::Named(self.reference())]));
            }
            let mut ty = ty.clone();
            if *taken > 0 {
                ty.move_function_variables(&|position| position + *taken);
            }
            ty.rewrite_holes(Holes::CLASS_VARIABLE, &mut |part| match part {
                Type::Variable(variable) if !variable.of_function => {
                    *part = self.argument(variable.position, arguments);
                    true
                }
                _ => false,
            });
            Some(ty)
        }
    }

    /// The argument at this position, or what it is when it is left out.
    pub fn argument(&self, position: usize, arguments: &[Type]) -> Type {
        let default = || {
            let default = self.type_parameters().get(position)?.default.clone()?;
            if !default.has(Holes::CLASS_VARIABLE) {
                return Some(default);
            }
            Some(default.rewrite(&mut |part| match part {
                Type::Variable(earlier)
                    if !earlier.of_function && earlier.position < position.min(LONGEST_CHAIN) =>
                {
                    self.argument(earlier.position, arguments)
                }
                Type::Variable(own) if !own.of_function => Type::Unstated,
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

    /// The same for a type that the language itself declares.
    pub fn builtin<'t>(&self, ty: &'t Type) -> Option<(&'static Symbol, &'t [Type])> {
        let (name, arguments) = ty.as_named().filter(|(name, _)| name.starts_with(GLOBAL))?;
        Some((self.builtins.iter().find(|symbol| symbol.name == *name)?, arguments))
    }

    /// One step towards what a type stands for. `None` if it stands for itself, or for something unknown.
    pub fn expand_once(&self, ty: &Type) -> Option<Type> {
        if ty.as_operation().is_some() || matches!(ty, Type::Intersection(_)) {
            return self.computed(ty);
        }
        let (reference, arguments) = ty.as_reference()?;
        if let Some(meaning) = self.intrinsic(&reference.name, arguments) {
            return Some(meaning);
        }
        let Some((symbol, _)) = self.declaration(ty).or_else(|| self.builtin(ty)) else {
            return standard::meaning(&reference.name, arguments)
                .or_else(|| self.undeclared(&reference.name, arguments));
        };
        match &symbol.item {
            Item::Alias(Alias { value, .. }) | Item::Constant(value) | Item::Function(value) => {
                Some(symbol.instance(value, arguments)).filter(|meaning| budget::spend(meaning.size()))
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

    fn computed(&self, ty: &Type) -> Option<Type> {
        let size = Some(ty.size()).filter(|size| budget::spend(*size))?;
        let meaning = self.meanings.get(ty).unwrap_or_else(|| {
            let meaning = budget::evaluating(size, || match ty.as_operation() {
                Some((operator, operands)) => self.evaluated(operator, operands),
                None => self.multiplied_out(ty.parts()),
            });
            // Within an evaluation that has run out, nothing was really tried.
            if budget::spend(0) {
                self.meanings.insert(ty.clone(), meaning.clone());
            }
            meaning
        });
        meaning.filter(|meaning| budget::spend(meaning.size()))
    }

    /// The type that remains when no alias is left at its top, or among its arms.
    pub fn resolved(&self, ty: &Type) -> Type {
        self.resolved_within(ty, &mut (LONGEST_CHAIN * LONGEST_CHAIN))
    }

    fn resolved_within(&self, ty: &Type, steps: &mut usize) -> Type {
        Type::either(ty.arms().iter().map(|arm| match self.step(arm, steps) {
            Some(meaning) => self.resolved_within(&meaning, steps),
            None => arm.clone(),
        }))
    }

    fn step(&self, ty: &Type, steps: &mut usize) -> Option<Type> {
        let is_enum = self.declaration(ty).is_some_and(|(symbol, _)| symbol.kind() == Kind::Enum);
        let meaning = (*steps > 0 && !is_enum && budget::spend(1)).then(|| self.expand_once(ty))??;
        *steps -= 1;
        Some(meaning)
    }

    /// The arms that a type has once its aliases are opened, each under its name if it has one. `boolean` has two.
    pub fn cases(&self, ty: &Type) -> Vec<Type> {
        let (mut cases, mut pending, mut steps) = (Vec::new(), ty.arms().to_vec(), LONGEST_CHAIN.pow(3));
        while let Some(arm) = pending.pop() {
            let chain = std::iter::successors(Some(arm.clone()), |ty| self.step(ty, &mut steps));
            match chain.take(LONGEST_CHAIN).last() {
                Some(Type::Union(arms)) => pending.extend(arms),
                Some(Type::Primitive(Primitive::Boolean)) => {
                    cases.extend([false, true].map(Type::boolean_literal))
                }
                Some(Type::NEVER) => {}
                Some(plain @ (Type::Primitive(_) | Type::Literal(..))) => cases.push(plain),
                _ => cases.push(arm),
            }
        }
        cases.sort();
        cases.dedup();
        cases
    }

    fn undeclared(&self, name: &str, arguments: &[Type]) -> Option<Type> {
        if let ("pulumi.Input" | "@pulumi/pulumi.Input", [value]) = (name, arguments) {
            return Some(Type::union([
                value.clone(),
                Type::generic(name.replace("Input", "Output"), [value.clone()]),
            ]));
        }
        let value = self.enum_around(name)?.member(last_segment(name))?;
        Some(Type::clone(&value.ty)).filter(|ty| matches!(ty, Type::Literal(..)))
    }

    /// `(A | B) & C` is `A & C | B & C`, and `"a" & string` is `"a"`.
    fn multiplied_out(&self, parts: &[Type]) -> Option<Type> {
        let cases: Vec<_> = parts.iter().map(|part| self.cases(part)).collect();
        if cases.iter().all(|own| own.len() == 1) {
            return simplified(&cases.concat());
        }
        cases
            .iter()
            .try_fold(1_usize, |count, own| count.checked_mul(own.len()))
            .filter(|count| *count <= MOST_PRODUCTS)?;
        let products = cases.iter().fold(vec![Vec::new()], |products, own| {
            products
                .iter()
                .flat_map(|start| own.iter().map(|case| [start, std::slice::from_ref(case)].concat()))
                .collect()
        });
        Some(Type::either(
            products.into_iter().map(|parts| simplified(&parts).unwrap_or_else(|| Type::intersection(parts))),
        ))
    }

    /// What `type A = B` stands for, if `B` is declared in this package. Any other symbol is itself.
    pub fn unaliased<'a>(&'a self, symbol: &'a Symbol) -> &'a Symbol {
        let target = |symbol: &&'a Symbol| match &symbol.item {
            Item::Alias(Alias { value: Type::Named(target), .. }) => self.referent(target),
            // `const A: typeof B`, where `B` is a class.
            Item::Constant(value) if let Some(Type::Named(class)) = value.operand_of(&Operator::TypeOf) => {
                self.referent(class).filter(|class| class.kind() == Kind::Class)
            }
            _ => None,
        };
        std::iter::successors(Some(symbol), target).take(LONGEST_CHAIN / 2).last().unwrap_or(symbol)
    }
}

/// An intersection that has a shorter form.
fn simplified(parts: &[Type]) -> Option<Type> {
    let says_nothing =
        |part: &&Type| **part == Type::Primitive(Primitive::Unknown) || **part == Type::Object([].into());
    let rest: Vec<_> = parts.iter().filter(|part| !says_nothing(part)).collect();
    let primitive = |part: &Type| match part.clone().widened() {
        Type::Primitive(Primitive::Integer) => Some(Primitive::Number),
        Type::Primitive(primitive) if primitive != Primitive::Object => Some(primitive),
        _ => None,
    };
    let plain: Vec<_> = rest.iter().filter_map(|part| Some((primitive(part)?, *part))).collect();
    let literal = plain.iter().map(|(_, part)| *part).find(|part| matches!(part, Type::Literal(..)));
    let conflicts = |(own, part): &(Primitive, &Type)| {
        *own != plain[0].0 || (matches!(part, Type::Literal(..)) && Some(*part) != literal)
    };
    match &rest[..] {
        _ if plain.iter().any(conflicts)
            || (parts.iter().any(Type::is_absence) && plain.len() < parts.len()) =>
        {
            Some(Type::NEVER)
        }
        [_, _, ..] if plain.len() == rest.len() => Some(literal.unwrap_or(rest[0]).clone()),
        [_, ..] if rest.len() < parts.len() => Some(Type::intersection(rest.into_iter().cloned())),
        _ => None,
    }
}
