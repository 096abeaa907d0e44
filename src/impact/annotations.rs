//! Takes the types that a program writes, gives a value of each, and holds the program's values against them.

use super::effects::causes;
use super::fault::{Fault, Refusal};
use super::tracer::Tracer;
use super::value::{Entry, Key, Site, Sort, Typed, Value};
use crate::model::{Field, Symbol, Traits, Type, Variable};
use crate::types::{Fit, standard};

/// Examples are small, unless a type holds itself.
const DEEPEST_EXAMPLE: usize = 4;
const MOST_FIELDS: usize = 64;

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
            // A function or a constant is no type, though a decorator or a call may have made one of it.
            Value::Typed(typed) if matches!(typed.ty, Type::Function(_)) && !typed.names.is_empty() => {
                Value::Unknown
            }
            other => other.clone(),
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
            return Value::Unknown;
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

    /// What a variable holds once a value is bound to it under a type, of which `example` is a value.
    pub fn declared(&mut self, entry: &Entry, example: Value) -> Value {
        let given = entry.value.arms().iter().filter(|arm| **arm != Value::Outside);
        self.conform(&Entry { value: Value::either(given.cloned()), ..entry.clone() }, &example);
        self.under_type(&entry.value, example)
    }

    /// The same where the program vouches for the type, so that only the keys of a literal can be wrong.
    pub fn cast(&mut self, entry: &Entry, example: Value) -> Value {
        let built = entry.value.arms().iter().filter(|arm| matches!(arm, Value::Container(_)));
        let built = Entry { value: Value::either(built.cloned()), ..entry.clone() };
        let (_, faults) = self.holding(|tracer| tracer.conform(&built, &example));
        faults.into_iter().filter(|fault| fault.refusal == Refusal::Key).for_each(|fault| self.refuse(fault));
        if example == Value::Plain(Type::Any) {
            return Value::Outside;
        }
        let is_vague = example.arms().iter().any(Value::is_unknown);
        if is_vague {
            Value::either([built.value, Value::Unknown])
        } else {
            self.under_type(&built.value, example)
        }
    }

    /// Only what the program builds says more than a type of its own does.
    fn under_type(&self, value: &Value, example: Value) -> Value {
        let is_vague = example.arms().iter().any(Value::is_unknown);
        let example = if example == Value::Plain(Type::Any) { Value::Outside } else { example };
        let is_of_package = |arm: &Value| matches!(arm, Value::Typed(_));
        if !is_vague && example.arms().iter().any(is_of_package) {
            let is_given = !value.arms().is_empty()
                && !value.arms().iter().any(|arm| arm.is_unknown() || arm.is_absent());
            return if is_given { self.narrowed(&example) } else { example };
        }
        let is_kept = |arm: &&Value| {
            is_vague || !(arm.is_unknown() || matches!(arm, Value::Typed(_) | Value::Output(_)))
        };
        let kept: Vec<_> = value.arms().iter().filter(is_kept).cloned().collect();
        let is_empty = |arm: &Value| match arm {
            Value::Container(list) => self.containers[*list].entries.is_empty(),
            _ => arm.is_absent(),
        };
        let is_complete = kept.len() == value.arms().len() && !kept.iter().all(is_empty);
        let is_given =
            !value.arms().is_empty() && !value.arms().iter().any(|arm| arm.is_unknown() || arm.is_absent());
        let example = if is_given { self.narrowed(&example) } else { example };
        Value::either(kept.into_iter().chain((!is_complete).then_some(example)))
    }

    pub fn conform(&mut self, entry: &Entry, example: &Value) {
        let example = example.unlifted();
        let of_package = example
            .arms()
            .iter()
            .find_map(|arm| if let Value::Typed(typed) = arm { Some(typed) } else { None });
        // The program's own values are its own affair, where its own types are wanted.
        let is_judged =
            |arm: &&Value| of_package.is_some() || matches!(arm, Value::Typed(_) | Value::Output(_));
        let judged = Entry {
            value: Value::either(entry.value.arms().iter().filter(is_judged).cloned()),
            ..entry.clone()
        };
        if let Some(ty) = self.type_of(&example) {
            let is_partial = of_package.is_some_and(|typed| typed.is_partial);
            self.pass(&judged, &Typed { is_partial, ..Typed::new(ty, Vec::new()) });
        }
        let containers = |value: &Value| -> Vec<usize> {
            value
                .arms()
                .iter()
                .filter_map(|arm| if let Value::Container(index) = arm { Some(*index) } else { None })
                .collect()
        };
        let ([wanted], None) = (&containers(&example)[..], of_package) else { return };
        let wanted = *wanted;
        for given in containers(&entry.value) {
            if given != wanted && self.containers[wanted].sort != Sort::Class && self.open.insert(wanted) {
                let (parts, slots) =
                    (self.containers[given].entries.clone(), self.containers[wanted].entries.clone());
                let is_tuple = slots.iter().filter(|slot| slot.key == Key::Position).count() > 1;
                for (position, slot) in slots.iter().enumerate() {
                    let is_its = |(at, part): &(usize, &Entry)| match slot.key {
                        Key::Position if is_tuple => *at == position,
                        Key::Computed => part.name().is_some() || part.key == Key::Computed,
                        Key::Entries | Key::Elements => false,
                        _ => part.key == slot.key,
                    };
                    parts
                        .iter()
                        .enumerate()
                        .filter(is_its)
                        .for_each(|(_, part)| _ = self.deeper(|it| it.conform(part, &slot.value)));
                    if slot.key == Key::Entries {
                        // The other parts of the type may have the keys that this one lacks.
                        let (_, faults) =
                            self.holding(|tracer| tracer.deeper(|it| it.conform(entry, &slot.value)));
                        let is_declared = |fault: &Fault| {
                            slots.iter().any(|it| it.name().is_some() && it.name() == fault.member.as_deref())
                        };
                        faults
                            .into_iter()
                            .filter(|fault| !is_declared(fault))
                            .for_each(|fault| self.refuse(fault));
                    }
                }
                self.open.remove(&wanted);
            }
        }
    }

    /// The type of a value, or the one that an example stands for, if it can be written as one.
    pub fn type_of(&self, value: &Value) -> Option<Type> {
        self.type_within(value, DEEPEST_EXAMPLE)
    }

    fn type_within(&self, value: &Value, depth: usize) -> Option<Type> {
        let value = value.unlifted();
        let arms = value.arms().iter().map(|arm| {
            let Value::Container(container) = arm else { return arm.stated_type().cloned() };
            let (container, depth) = (&self.containers[*container], depth.checked_sub(1)?);
            let part = |entry: &Entry| self.type_within(&entry.value, depth).unwrap_or(Type::Any);
            let field = |entry: &Entry| {
                Some(Field {
                    name: entry.name()?.into(),
                    ty: part(entry),
                    required: false,
                    traits: Traits::empty(),
                })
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
                    fields.iter_mut().for_each(|it| {
                        it.required = !it.ty.arms().iter().any(Type::is_absence) && it.ty != Type::Any
                    });
                    Some(Type::Object(fields.into()))
                }
                _ => None,
            }
        });
        arms.collect::<Option<Vec<_>>>().filter(|arms| !arms.is_empty()).map(Type::union)
    }
}
