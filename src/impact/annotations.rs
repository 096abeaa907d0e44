//! Takes the types that a program writes, and gives a value of each, and for a value its type.

use std::cell::Cell;

use super::effects::causes;
use super::fault::{Fault, Refusal};
use super::tracer::Tracer;
use super::value::{Entry, Key, Site, Sort, Typed, Value};
use crate::model::{Field, Symbol, Traits, Type, Variable};
use crate::types::{Fit, standard};

/// Examples are small, unless a type holds itself.
const DEEPEST_EXAMPLE: usize = 4;
const MOST_FIELDS: usize = 64;
/// Of a type that is written from a value. Objects that hold each other multiply at each level.
const MOST_PARTS: usize = 300;

impl Tracer<'_> {
    /// A value of the type that `ty` names.
    pub fn example(&mut self, ty: &Value, at: Site) -> Value {
        Value::either(ty.arms().iter().map(|arm| match arm {
            Value::Path(path) => {
                self.sdk.symbol(path).map_or(Value::Unknown, |symbol| self.instance(symbol, &[], at))
            }
            Value::Foreign(name) => self.builtin_type(name, at),
            Value::Container(container) => {
                self.containers[*container].is_example = true;
                arm.clone()
            }
            Value::Function(generic) if self.closures[*generic].function.is_type => {
                self.applied(arm, &[], at)
            }
            // A function or a constant is no type, though a decorator or a call may have made one of it.
            Value::Typed(typed) if matches!(typed.ty, Type::Function(_)) && !typed.names.is_empty() => {
                Value::Unknown
            }
            other => other.clone(),
        }))
    }

    /// A generic type with examples of its arguments.
    pub fn applied(&mut self, generic: &Value, arguments: &[Value], at: Site) -> Value {
        Value::either(generic.arms().iter().map(|arm| match arm {
            Value::Path(_) | Value::Foreign(_) => self.index(arm, arguments, at),
            // What is wrong within it is found where it is declared.
            Value::Function(own) if self.closures[*own].function.is_type => {
                let arguments: Vec<_> =
                    arguments.iter().map(|it| Entry::new(Key::Position, it.clone(), at)).collect();
                let made = self.holding(|tracer| tracer.run_closure(*own, Some(&arguments))).0;
                if matches!(made, Value::Function(_)) { made } else { self.example(&made, at) }
            }
            own => own.clone(),
        }))
    }

    /// A value of one of the package's types, with examples of its arguments.
    pub fn instance(&mut self, symbol: &Symbol, arguments: &[Value], at: Site) -> Value {
        self.mention_as_base(symbol, at);
        let names = self.sdk.names(symbol);
        if arguments.is_empty() && self.sdk.rules.types.generics_may_be_bare {
            return self.output(Typed::instance(symbol));
        }
        let causes = causes(&self.sdk.changes.rows_of(&names, None));
        let is_named_only = !symbol.has_members() && symbol.type_parameters().is_empty();
        let arguments: Vec<_> = arguments.iter().map(|it| self.type_of(it).unwrap_or(Type::Any)).collect();
        if !is_named_only && !self.takes_type_arguments(symbol.type_parameters(), &arguments) {
            self.refuse(Fault::new(at, Refusal::TypeArguments, &names, None, causes));
            return Value::lost();
        }
        self.output(Typed::new(Type::generic(symbol.reference(), arguments), Vec::new()))
    }

    pub fn takes_type_arguments(&self, parameters: &[Variable], arguments: &[Type]) -> bool {
        let is_met = |(parameter, argument): (&Variable, &Type)| {
            parameter.bound.as_ref().is_none_or(|bound| self.sdk.fits(argument, bound) != Fit::No)
        };
        arguments.len() <= parameters.len()
            && parameters[arguments.len()..].iter().all(|left| left.default.is_some())
            && parameters.iter().zip(arguments).filter(|(_, it)| !matches!(it, Type::Object(_))).all(is_met)
    }

    /// The type of a value, or the one that an example stands for, if it can be written as one.
    pub fn type_of(&self, value: &Value) -> Option<Type> {
        let parts = Cell::new(0);
        self.type_within(value, DEEPEST_EXAMPLE, &parts).filter(|_| parts.get() <= MOST_PARTS)
    }

    fn type_within(&self, value: &Value, depth: usize, parts: &Cell<usize>) -> Option<Type> {
        parts.set(parts.get() + value.arms().len());
        if parts.get() > MOST_PARTS {
            return None;
        }
        let value = value.unlifted();
        let arms = value.arms().iter().map(|arm| {
            let Value::Container(container) = arm else { return arm.stated_type().cloned() };
            let (container, depth) = (&self.containers[*container], depth.checked_sub(1)?);
            let part = |entry: &Entry| self.type_within(&entry.value, depth, parts).unwrap_or(Type::Any);
            let field = |entry: &Entry| {
                let ty = part(entry);
                // A value that is not known may be an absent one. One whose type is in error is still there.
                let required = !ty.arms().iter().any(Type::is_absence)
                    && (ty != Type::Any || entry.value.arms().iter().all(Value::is_lost));
                Some(Field { name: entry.name()?.into(), ty, required, traits: Traits::empty() })
            };
            match (container.sort, &container.entries[..]) {
                (Sort::List, all @ [_, _, ..])
                    if container.is_example && all.iter().all(|it| it.value != Value::Unknown) =>
                {
                    Some(Type::Tuple(all.iter().map(part).collect()))
                }
                (_, [only])
                    if let Some(kind) = container.kind.as_ref().filter(|kind| !standard::is_plain(kind)) =>
                {
                    let key = (only.key == Key::Computed).then_some(Type::Any);
                    Some(Type::generic(kind.clone(), key.into_iter().chain([part(only)])))
                }
                (Sort::List, [only]) if only.key == Key::Position => Some(Type::list(part(only))),
                (Sort::Object, [only]) if only.key == Key::Computed => Some(Type::map(part(only))),
                (Sort::Object, all @ [_, ..])
                    if all.len() <= MOST_FIELDS && depth > 1 && self.sdk.rules.types.is_structural =>
                {
                    let mut fields = all.iter().map(field).collect::<Option<Vec<_>>>()?;
                    fields.sort();
                    fields.dedup_by(|a, b| a.name == b.name);
                    Some(Type::Object(fields.into()))
                }
                _ => None,
            }
        });
        arms.collect::<Option<Vec<_>>>().filter(|arms| !arms.is_empty()).map(Type::union)
    }
}
