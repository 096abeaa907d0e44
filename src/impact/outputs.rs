//! Takes what a program reads from the SDK, and finds the changes to outputs that it runs into.
//!
//! Reading an output that is gone breaks. Reading one whose type changed only raises a doubt, which travels with
//! the value until something is done with it that either still works or cannot.

use rustc_hash::FxHashSet;

use super::effects::{Gives, effects};
use super::report::Verdict;
use super::sdk::Row;
use super::tracer::Tracer;
use super::value::{Doubt, Hit, Site, Sort, Typed, Value};
use crate::model::{Kind, Primitive, Surface, Symbol, Type, Version, join};
use crate::types::Fit;
use crate::types::standard;

/// What taking a member, or without a name an element, gives of one arm.
enum Part {
    Found(Type),
    Missing,
    Unknown,
}

fn part(surface: &Surface, arm: &Type, name: Option<&str>) -> Part {
    match (arm, name) {
        (Type::List(_) | Type::Primitive(Primitive::String), Some("length")) => {
            Part::Found(Type::Primitive(Primitive::Number))
        }
        (Type::Map(value), Some(_)) => Part::Found((**value).clone()),
        (Type::Primitive(Primitive::String) | Type::Literal(Primitive::String, _), None) => Part::Unknown,
        (_, None) if let Some(element) = arm.element() => Part::Found(element),
        (Type::List(_) | Type::Primitive(_) | Type::Literal(..), _) => Part::Missing,
        _ => match surface.shape(arm) {
            Some(shape) => match name.and_then(|name| shape.member(name)) {
                Some(member) => Part::Found(Type::clone(&member.ty)),
                None if shape.unknown_bases.is_empty() && (name.is_some() || surface.is_generated()) => {
                    Part::Missing
                }
                None => Part::Unknown,
            },
            None => Part::Unknown,
        },
    }
}

/// Without `null` and `undefined`, and whether one of them was there.
fn without_absence(ty: &Type) -> (Type, bool) {
    (
        Type::union(ty.arms().iter().filter(|arm| !arm.is_absence()).cloned()),
        ty.arms().iter().any(Type::is_absence),
    )
}

/// What a promise or a coroutine gives. Any other type is itself.
fn resolution(ty: &Type) -> &Type {
    match ty.as_named() {
        Some((name, [.., result]))
            if ["globalThis.PromiseLike", "typing.Awaitable"]
                .iter()
                .any(|kind| standard::is_kind_of(name, kind)) =>
        {
            result
        }
        _ => ty,
    }
}

impl Tracer<'_> {
    /// A value that the SDK gives.
    pub fn output(&mut self, mut typed: Typed, at: Site) -> Value {
        if let Some((name, [inner])) = typed.ty.as_named()
            && name.ends_with("pulumi.Output")
        {
            return self.output(Typed { ty: inner.clone(), ..typed }, at).lifted();
        }
        typed.doubts.extend(self.doubts(&self.sdk.open(&typed.ty).1, at));
        match typed.ty {
            Type::Any | Type::Unstated | Type::Variable(_) if typed.doubts.is_empty() => Value::Unknown,
            _ => Value::Typed(typed.into()),
        }
    }

    /// The doubts that reading something raises, given the findings about it.
    pub fn doubts(&mut self, rows: &[Row], at: Site) -> Vec<Doubt> {
        let doubts = rows.iter().filter_map(|&(finding, change)| {
            let new = change.kind.types().new.cloned().unwrap_or(Type::Unstated);
            let new = match effects(change).gives? {
                Gives::NewType => new,
                Gives::MaybeNothing => Type::union([new, Type::UNDEFINED]),
                Gives::Promise => Type::generic("globalThis.Promise", [new]),
            };
            self.reads.entry((at, finding)).or_default();
            Some(Doubt { read: (at, finding), new })
        });
        doubts.collect()
    }

    fn conclude(&mut self, read: Hit, fit: Fit, at: Site) {
        let is_judged = self.reads.entry(read).or_default();
        *is_judged = Some(fit != Fit::Unknown && *is_judged != Some(false));
        if fit == Fit::No {
            self.hit((at, read.1), Verdict::Breaks);
        }
    }

    pub fn declares(&self, of: &Typed, name: &str) -> bool {
        let arms = self.sdk.open(&of.ty).0;
        arms.iter()
            .filter(|arm| !matches!(arm, Type::Map(_)))
            .filter_map(|arm| self.sdk.old().shape(arm))
            .any(|shape| shape.member(name).is_some())
    }

    /// A member, or without a name any element. `is_lifted` where the value is within an Output.
    pub fn read(&mut self, of: &Typed, name: Option<&str>, at: Site, is_lifted: bool) -> Value {
        let mut arms = self.sdk.open(resolution(&of.ty)).0;
        arms.retain(|arm| !arm.is_absence());
        let carried: Vec<_> = of
            .doubts
            .iter()
            .filter_map(|doubt| self.carry(doubt, (&of.ty, &arms), name, at, is_lifted))
            .collect();
        let parts = arms.iter().filter_map(|arm| match (part(self.sdk.old(), arm, name), name) {
            (_, Some(name)) if let Some(member) = self.read_member(of, arm, name, at, arms.len() > 1) => {
                Some(member)
            }
            (Part::Found(ty), _) => Some(self.output(of.part(&ty), at)),
            _ => None,
        });
        let parts = Value::either(parts);
        if parts.arms().is_empty() {
            Value::Unknown
        } else {
            parts.with_typed(&mut |typed| typed.doubts.extend(carried.clone()))
        }
    }

    fn read_member(
        &mut self,
        of: &Typed,
        arm: &Type,
        name: &str,
        at: Site,
        is_one_of_many: bool,
    ) -> Option<Value> {
        let declared = self.sdk.old().declaration(arm).map(|(symbol, _)| symbol);
        let resource = declared.filter(|symbol| symbol.kind() == Kind::Resource && symbol.is_principal());
        if let Some(resource) =
            resource.filter(|resource| self.sdk.symbol(&join(&resource.name, name)).is_some())
        {
            return Some(self.step_into(&resource.name, name, at));
        }
        let shape = self.sdk.old().shape(arm)?;
        let member = self.sdk.member(&shape.members, name)?;
        let holders = self.sdk.holders(of, arm, &shape);
        let mut rows = self.sdk.rows_of(&holders, Some(&member.name));
        // The program may have told the arms apart.
        let if_gone = if is_one_of_many { Verdict::Check } else { Verdict::Breaks };
        self.hit_each(at, &rows, |effects| effects.is_gone.then_some(if_gone).or(effects.when_read));
        // A change to a method is weighed at its call.
        rows.retain(|(_, change)| {
            effects(change).gives == Some(Gives::MaybeNothing) || !matches!(*member.ty, Type::Function(_))
        });
        let names = holders.iter().map(|holder| join(holder, &member.name)).collect();
        let typed = Typed { doubts: self.doubts(&rows, at), ..Typed::new(Type::clone(&member.ty), names) };
        let value = self.output(typed, at);
        Some(if resource.is_some_and(Symbol::is_generated) { value.lifted() } else { value })
    }

    /// Takes a part of a value that is in doubt, and gives the doubt that remains about the part.
    fn carry(
        &mut self,
        doubt: &Doubt,
        (old, old_arms): (&Type, &[Type]),
        name: Option<&str>,
        at: Site,
        is_lifted: bool,
    ) -> Option<Doubt> {
        let versions = self.sdk.versions;
        let (new, may_be_absent) = without_absence(&versions.new.resolved(&doubt.new));
        let is_unguarded = may_be_absent && !without_absence(old).1 && !self.tested.contains(&doubt.read.1);
        let is_unawaited = resolution(&new) != &new && resolution(old) == old;
        let parts: Vec<_> = new.arms().iter().map(|arm| part(versions.new, arm, name)).collect();
        let found: Option<Vec<_>> = parts
            .iter()
            .map(|part| if let Part::Found(ty) = part { Some(ty.clone()) } else { None })
            .collect();
        let before = if let [only] = old_arms { part(versions.old, only, name) } else { Part::Unknown };
        let fit = match (before, found.map(Type::union)) {
            // No checker sees into a Python Output, and the value may well be there.
            _ if is_unguarded && is_lifted && !self.sdk.rules.pulumi.checks_lifted_members => Fit::Unknown,
            _ if is_unguarded || is_unawaited => Fit::No,
            _ if Type::union(old_arms.iter().cloned()) == new => Fit::Yes,
            (Part::Found(before), Some(after)) if before == after => Fit::Yes,
            (Part::Found(_), Some(after)) => return Some(Doubt { read: doubt.read, new: after }),
            (Part::Found(_), None) if parts.iter().any(|part| matches!(part, Part::Missing)) => Fit::No,
            _ => Fit::Unknown,
        };
        self.conclude(doubt.read, fit, at);
        None
    }

    pub fn may_read_any_member(&mut self, of: &Value, at: Site) {
        if let Value::Typed(typed) = of {
            for arm in self.sdk.open(&typed.ty).0 {
                let Some(shape) = self.sdk.old().shape(&arm) else { continue };
                let rows = self.sdk.rows(&self.sdk.holders(typed, &arm, &shape));
                rows.iter()
                    .filter(|(_, change)| change.subject.member.is_some())
                    .for_each(|&(finding, _)| self.hit((at, finding), Verdict::Check));
            }
        }
    }

    /// Drops each doubt for which `change` gives the old type, and gives the others their new one.
    fn resolve_doubts(&mut self, value: &Value, change: impl Fn(&Type) -> Type) -> Value {
        value.with_typed(&mut |typed| {
            typed.ty = change(&typed.ty);
            for Doubt { read, new } in std::mem::take(&mut typed.doubts) {
                match change(&new) {
                    new if new == typed.ty || new == Type::Unstated => self.conclude(read, Fit::Yes, read.0),
                    new => typed.doubts.push(Doubt { read, new }),
                }
            }
        })
    }

    /// The value where it is not absent. An Output is never absent itself.
    pub fn present(&mut self, value: &Value) -> Value {
        Value::either(value.arms().iter().filter(|arm| !arm.is_absent()).map(|arm| match arm {
            Value::Typed(_) => self.resolve_doubts(arm, |ty| without_absence(ty).0),
            _ => arm.clone(),
        }))
    }

    pub fn awaited(&mut self, value: &Value) -> Value {
        self.resolve_doubts(value, |ty| resolution(ty).clone())
    }

    pub fn test(&mut self, value: &Value) {
        for arm in value.arms() {
            if let Value::Typed(typed) = arm {
                self.tested.extend(typed.doubts.iter().map(|doubt| doubt.read.1));
                self.present(arm);
            }
        }
    }

    /// A comparison with a literal that the value can no longer be.
    pub fn compare(&mut self, value: &Value, other: &Value, at: Site) {
        let (Value::Typed(typed), Value::Plain(literal)) = (value, other) else { return };
        self.pass_literal(literal, &self.sdk.open(&typed.ty).0, at);
        for doubt in &typed.doubts {
            self.conclude(doubt.read, self.sdk.fits((Version::New, literal), (Version::New, &doubt.new)), at);
        }
    }

    /// The value is passed where the program or the SDK asks for an old type.
    pub fn check_pending_read(&mut self, value: &Value, wanted: &Type, at: Site) {
        let (wanted, may_lack) = without_absence(wanted);
        for arm in value.arms() {
            let is_lifted = matches!(arm, Value::Output(_));
            arm.with_typed(&mut |typed| {
                let fits = |version, ty: &Type| {
                    self.sdk.fits((version, &without_absence(ty).0), (Version::Old, &wanted))
                };
                let fits: Vec<_> = typed
                    .doubts
                    .iter()
                    .map(|doubt| {
                        let is_lacking = without_absence(&doubt.new).1
                            && !without_absence(&typed.ty).1
                            && !self.tested.contains(&doubt.read.1);
                        match fits(Version::New, &doubt.new) {
                            _ if (typed.ty != Type::Any && fits(Version::Old, &typed.ty) == Fit::No)
                                || doubt.new == Type::Any =>
                            {
                                Fit::Unknown
                            }
                            _ if is_lacking && !may_lack => Fit::No,
                            // Whether an optional input takes an Output of nothing depends on the generator.
                            Fit::Yes if is_lacking && is_lifted => Fit::Unknown,
                            fit => fit,
                        }
                    })
                    .collect();
                typed.doubts.iter().zip(fits).for_each(|(doubt, fit)| self.conclude(doubt.read, fit, at));
            });
        }
    }

    /// The value goes where it cannot be followed.
    pub fn escape(&mut self, value: &Value) {
        let (mut pending, mut seen) = (vec![value.clone()], FxHashSet::default());
        while let Some(value) = pending.pop().filter(|_| !self.reads.is_empty()) {
            for arm in value.unlifted().arms() {
                match arm {
                    Value::Typed(typed) => typed
                        .doubts
                        .iter()
                        .for_each(|doubt| self.conclude(doubt.read, Fit::Unknown, doubt.read.0)),
                    // What a class holds is mostly for its own use.
                    Value::Container(container)
                        if self.containers[*container].sort != Sort::Class && seen.insert(*container) =>
                    {
                        pending.extend(
                            self.containers[*container].entries.iter().map(|entry| entry.value.clone()),
                        );
                    }
                    _ => {}
                }
            }
        }
    }
}
