//! Takes a value that the package has typed, and gives its members and elements, or the fault that it has none such.

use super::effects::{causes, effects};
use super::fault::{Fault, Refusal};
use super::members::Lookup;
use super::report::Verdict;
use super::tracer::Tracer;
use super::value::{Site, Sort, Typed, Value};
use crate::model::{Kind, Operator, Primitive, Symbol, Traits, Type, join, last_segment};
use crate::types::{Fit, standard};

/// The methods that give what a loop goes through, and those that give each element.
const ITERATORS: [&str; 4] = ["__iter__", "__aiter__", "[Symbol.iterator]", "[Symbol.asyncIterator]"];
const STEPPERS: [&str; 2] = ["__next__", "__anext__"];

impl Tracer<'_> {
    /// A value that the package gives.
    pub fn output(&mut self, typed: Typed) -> Value {
        let class = match (typed.ty.as_named(), typed.ty.operand_of(&Operator::TypeOf)) {
            (Some((name, [inner])), _) if name.ends_with("pulumi.Output") => {
                return self.output(Typed { ty: inner.clone(), ..typed.clone() }).lifted();
            }
            (Some((name, [class])), _) if name == standard::CLASS_OBJECT => Some(class),
            (_, of) => of,
        };
        let class = class.and_then(|class| self.sdk.declared(class)).filter(|it| it.kind() == Kind::Class);
        let path = class.and_then(|it| {
            it.names().chain(&it.incidental_names).find(|name| self.sdk.symbol(name).is_some())
        });
        match (&typed.ty, path) {
            (_, Some(path)) => Value::Path(path.clone()),
            (Type::Any | Type::Unstated | Type::Variable(_), _) => Value::Unknown,
            _ => Value::Typed(Typed { is_narrowed: typed.is_narrowed || typed.is_unseen, ..typed }.into()),
        }
    }

    pub fn declares(&self, of: &Typed, name: &str) -> bool {
        let is_own = |arm: &&Type| !matches!(arm, Type::Map(_)) && self.sdk.surface.builtin(arm).is_none();
        let arms = self.sdk.open(&of.ty).0;
        arms.iter().filter(is_own).filter_map(|arm| self.sdk.shape(arm)).any(|shape| {
            shape.member(name).is_some()
                && shape.origin(name).declared_in.is_none_or(|it| !it.name.starts_with(standard::GLOBAL))
        })
    }

    /// The arms that the value has where it is there, and the findings that made its type what it is.
    pub fn present_arms(&mut self, of: &Typed, at: Site, is_checked: bool) -> (Vec<Type>, Vec<usize>) {
        let (mut arms, aliases) = self.sdk.open(&of.ty);
        let causes = [&of.causes[..], &causes(&aliases)].concat();
        let count = arms.len();
        arms.retain(|arm| !arm.is_absence());
        if arms.len() < count && is_checked && !of.is_narrowed {
            self.refuse(Fault::new(at, Refusal::Absence, &of.names, None, causes.clone()));
        }
        (arms, causes)
    }

    /// `is_lifted` where the value is within an Output.
    pub fn read(&mut self, of: &Typed, name: &str, at: Site, is_lifted: bool) -> Value {
        let sdk = self.sdk;
        if let Some(value) = (name == "value").then(|| self.value_of_enum_member(&of.ty)).flatten() {
            return self.output(value);
        }
        let (arms, trail) = self.present_arms(of, at, !is_lifted || sdk.rules.pulumi.checks_lifted_members);
        let (mut found, mut missing) = (Vec::new(), Vec::new());
        for arm in &arms {
            let resource = sdk.declared(arm).filter(|it| it.kind() == Kind::Resource && it.is_principal());
            if let Some(resource) = resource.filter(|it| sdk.symbol(&join(&it.name, name)).is_some()) {
                found.push(self.step_into(&resource.name, name, at));
                continue;
            }
            let shape = sdk.shape(arm);
            let holders = shape.as_ref().map(|shape| sdk.holders(of, arm, shape)).unwrap_or_default();
            let looked_up = sdk.look_up(arm, name);
            let own_name = if let Lookup::Found(member) = &looked_up { &member.name } else { name };
            let rows = sdk.changes.rows_of(&holders, Some(own_name));
            match (looked_up, shape) {
                (Lookup::Found(member), Some(shape)) => {
                    self.hit_each(at, &rows, |effects| effects.when_read);
                    // A change to a method is weighed at its call.
                    let is_method = member.traits.contains(Traits::METHOD) && member.required != Some(false);
                    let own =
                        causes(rows.iter().filter(|(_, change)| effects(change).is_retyped && !is_method));
                    let (ty, is_guessed) = sdk.type_of_member(&shape, &member);
                    // A descriptor gives whatever its `__get__` does.
                    let ty = if sdk.shape(&ty).is_some_and(|it| it.member("__get__").is_some()) {
                        Type::Unstated
                    } else {
                        ty
                    };
                    let names = holders.iter().map(|holder| join(holder, &member.name)).collect();
                    let causes = if own.is_empty() { trail.clone() } else { own };
                    let is_narrowed = is_guessed || (of.is_narrowed && arms.len() > 1);
                    let value = self.output(Typed {
                        causes,
                        is_narrowed,
                        is_unseen: of.is_unseen,
                        ..Typed::new(ty, names)
                    });
                    found.push(if resource.is_some_and(Symbol::is_generated) {
                        value.lifted()
                    } else {
                        value
                    });
                }
                (Lookup::Missing, _) => missing.push((arm, holders, causes(&rows))),
                _ if self.is_surely_gone(&rows, at) => missing.push((arm, holders, causes(&rows))),
                _ => found.push(Value::Unknown),
            }
        }
        if let Some((arm, holders, own)) =
            missing.into_iter().next().filter(|_| found.is_empty() || !of.is_narrowed)
        {
            let refusal = if found.is_empty() { Refusal::Member } else { Refusal::MemberOfSome }(arm.clone());
            let causes = if own.is_empty() { trail } else { own };
            // Code without types often takes several sorts of value, and tells them apart in ways that are not followed.
            if !of.is_unseen || !causes.is_empty() {
                self.refuse(Fault::new(at, refusal, &holders, Some(name), causes));
            }
            return Value::lost();
        }
        match Value::either(found) {
            nothing if nothing.arms().is_empty() => Value::Unknown,
            several if of.is_narrowed && several.arms().len() > 1 => self.narrowed(&several),
            value => value,
        }
    }

    /// What `Mode.FAST.value` gives, if the type is that of one member.
    fn value_of_enum_member(&self, ty: &Type) -> Option<Typed> {
        ty.arms().iter().find_map(|arm| {
            let (path, _) = arm.as_named()?;
            let values = self.sdk.surface.enum_around(path)?;
            let member = values.member(last_segment(path))?;
            let causes = causes(&self.sdk.changes.rows_of(&self.sdk.names(values), Some(&member.name)));
            Some(Typed { causes, ..Typed::new(Type::clone(&member.ty), Vec::new()) })
        })
    }

    /// Calls the first of these methods that the value declares, without arguments.
    fn implicit_call(&mut self, of: &Typed, names: &[&str], at: Site) -> Option<Value> {
        let name = names.iter().find(|name| self.declares(of, name))?;
        let method = self.read(&Typed { is_narrowed: true, ..of.clone() }, name, at, false);
        let result = self.deeper(|tracer| tracer.call(&method, &[], at))?;
        Some(self.awaited(&result))
    }

    /// Any one element.
    pub fn typed_element(&mut self, of: &Typed, at: Site, is_lifted: bool) -> Value {
        let (arms, causes) =
            self.present_arms(of, at, !is_lifted || self.sdk.rules.pulumi.checks_lifted_members);
        let elements = arms.iter().map(|arm| {
            let part = Typed { causes: causes.clone(), ..of.part(arm) };
            let standard = self
                .sdk
                .with_foreign_bases(arm)
                .iter()
                .find_map(Type::element)
                .or_else(|| self.sdk.under_any_key(arm));
            let own = self.implicit_call(&part, &STEPPERS, at).or_else(|| {
                let iterator = self.implicit_call(&part, &ITERATORS, at)?;
                let is_itself = iterator.stated_type() == Some(arm);
                self.deeper(|tracer| tracer.element(&iterator, at)).filter(|_| !is_itself)
            });
            let is_single = match arm {
                Type::Primitive(Primitive::String | Primitive::Bytes)
                | Type::Literal(Primitive::String, _) => false,
                Type::Primitive(_) | Type::Literal(..) => true,
                _ => self.sdk.is_generated && self.sdk.declared(arm).is_some_and(Symbol::is_generated),
            };
            if is_single && !of.is_narrowed {
                self.refuse(Fault::new(
                    at,
                    Refusal::Member(arm.clone()),
                    &of.names,
                    Some("[]"),
                    causes.clone(),
                ));
            }
            own.or_else(|| Some(self.output(Typed { ty: standard?, ..part }))).unwrap_or(Value::Unknown)
        });
        let elements = Value::either(elements);
        if of.is_narrowed && arms.len() > 1 { self.narrowed(&elements) } else { elements }
    }

    /// What `with` binds.
    pub fn entered(&mut self, value: &Value, at: Site) -> Value {
        Value::either(value.arms().iter().map(|arm| {
            let typed = match arm {
                Value::Typed(typed) => typed,
                // A generator of the program gives what it yields.
                Value::Container(list) if self.containers[*list].sort == Sort::List => {
                    return self.element(arm, at);
                }
                _ => return arm.clone(),
            };
            let managed = |base: &Type| {
                Some(base.as_named().filter(|it| standard::is_context_manager(it.0))?.1.first()?.clone())
            };
            let managed = self
                .sdk
                .open(&typed.ty)
                .0
                .iter()
                .flat_map(|arm| self.sdk.with_foreign_bases(arm))
                .find_map(|it| managed(&it));
            self.implicit_call(typed, &["__enter__", "__aenter__"], at)
                .or_else(|| Some(self.output(typed.part(&managed?))))
                .unwrap_or_else(|| {
                    if self.sdk.declared(&typed.ty).is_some() { arm.clone() } else { Value::Unknown }
                })
        }))
    }

    /// A key that is not known may name any member.
    pub fn may_read_any_member(&mut self, of: &Value, at: Site) {
        let Value::Typed(typed) = of else { return };
        for arm in self.sdk.open(&typed.ty).0 {
            let Some(shape) = self.sdk.shape(&arm) else { continue };
            let rows = self.sdk.changes.rows(&self.sdk.holders(typed, &arm, &shape));
            self.hit_each(at, &rows, |effects| effects.is_gone.then_some(Verdict::Unfollowed));
        }
    }

    pub fn awaited(&mut self, value: &Value) -> Value {
        Value::either(value.arms().iter().map(|arm| match arm {
            Value::Typed(typed) => {
                self.output(Typed { ty: self.sdk.awaited(&typed.ty), ..Typed::clone(typed) })
            }
            other => other.clone(),
        }))
    }

    /// A comparison with a literal that the value can never be.
    pub fn compare(&mut self, value: &Value, other: &Value, at: Site) {
        let (Value::Typed(typed), Value::Plain(literal @ Type::Literal(..))) = (value, other) else { return };
        let (arms, aliases) = self.sdk.open(&typed.ty);
        self.pass_literal(literal, &arms, at);
        let is_apart = |arm: &Type| self.sdk.rules.types.is_structural && matches!(arm, Type::Primitive(_));
        let is_listed =
            arms.iter().all(|arm| matches!(arm, Type::Literal(..)) || arm.is_absence() || is_apart(arm));
        if is_listed && self.sdk.fits(literal, &typed.ty) == Fit::No {
            let causes = [&typed.causes[..], &causes(&aliases)].concat();
            self.refuse(Fault::new(at, Refusal::Value(typed.ty.clone()), &typed.names, None, causes));
        }
    }

    /// The value goes where it cannot be followed.
    pub fn escape(&mut self, value: &Value, at: Site) {
        for arm in value.unlifted().arms() {
            if let Value::Typed(typed) = arm {
                let breaks = typed.causes.iter().filter(|&&finding| self.sdk.changes.is_breaking(finding));
                breaks.for_each(|&finding| self.hit((at, finding), Verdict::Unfollowed));
            }
        }
    }
}
