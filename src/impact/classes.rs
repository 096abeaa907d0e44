//! Follows the program's own classes, and holds each against what it extends in the package.

use super::effects::{causes, effects};
use super::fault::{Fault, Refusal};
use super::members::Lookup;
use super::report::Verdict;
use super::tracer::Tracer;
use super::value::{Container, Entry, Site, Sort, Typed, Value, nth};
use crate::compare::MemberKind;
use crate::lang::program::{Expr, Function, Parameter, SUPER, Stmt, THIS};
use crate::model::{Kind, Marks, Passing, Signature, Traits, Type, join};

impl<'a> Tracer<'a> {
    pub fn class(&mut self, bases: &'a [Expr], interfaces: &'a [Expr], body: &'a [Stmt], at: Site) -> Value {
        let mut examples = Vec::new();
        for base in bases {
            let (value, at) = (self.evaluate(base), self.site(base.span));
            examples.push(Value::either(value.arms().iter().map(|arm| self.as_base(arm, at))));
        }
        // An interface gives a class nothing, so one that is not known can be left out.
        for interface in interfaces {
            let (value, at) = (self.evaluate(interface), self.site(interface.span));
            examples.extend(
                (!value.is_lost()).then(|| self.as_base(&value, at)).filter(|it| it.as_typed().is_some()),
            );
        }
        // `super` is a class with nothing of its own.
        let [above, class] = [(); 2].map(|()| self.container(Sort::Class, Vec::new(), at));
        let index = self.containers.len() - 1;
        self.containers[index - 1..].iter_mut().for_each(|each| each.bases.clone_from(&examples));
        // A checker lets `super` do anything once the base is gone.
        self.containers[index - 1]
            .bases
            .iter_mut()
            .filter(|it| it.stated_type() == Some(&Type::Object([].into())))
            .for_each(|it| *it = Value::lost());
        let outer = self.frame.scope;
        self.frame.scope = self.new_scope(Some(outer));
        self.scopes[self.frame.scope].names.extend([(THIS.into(), class.clone()), (SUPER.into(), above)]);
        self.run(body);
        self.frame.scope = outer;
        self.containers[index].body = Some(self.containers[index].entries.len());
        self.heirs.push(index);
        class
    }

    fn as_base(&mut self, base: &Value, at: Site) -> Value {
        let example = match base {
            Value::Path(path)
                if let Some(class) = self.type_at(path)
                    && class.has_members() =>
            {
                self.instance(class, &[], at)
            }
            Value::Path(_) | Value::Typed(_) | Value::Container(_) => base.clone(),
            // Python's `Generic[T]`, `Protocol` and `ABC` bring no members.
            Value::Foreign(name) if name == "object" || name.starts_with("abc.") => Value::either([]),
            // Where a class goes by its members, a base that is gone gives it none.
            _ if base.is_lost() && self.sdk.rules.types.is_structural => {
                return Value::Typed(Typed::new(Type::Object([].into()), Vec::new()).into());
            }
            Value::Foreign(name) if !self.sdk.frontend.is_from_dependency(name) => return base.clone(),
            Value::Function(_) => self.example(base, at),
            _ => Value::Unknown,
        };
        let Value::Typed(typed) = &example else {
            return example
                .as_container()
                .map_or(Value::either(example.arms().iter().map(|_| Value::Unknown)), Value::Container);
        };
        let Some(class) = self.sdk.declared(&typed.ty).filter(|class| class.has_members()) else {
            return Value::Unknown;
        };
        if class.marks().contains(Marks::FINAL) {
            self.refuse(Fault::new(at, Refusal::Base, &self.sdk.names(class), None, Vec::new()));
        }
        example
    }

    /// What a class of the program extends in the package, itself or through others.
    fn bases_in_package(&self, class: usize) -> Vec<Typed> {
        let bases = self
            .lineage(class)
            .into_iter()
            .flat_map(|class| &self.containers[class].bases)
            .flat_map(Value::arms);
        bases
            .filter_map(|base| if let Value::Typed(typed) = base { Some(Typed::clone(typed)) } else { None })
            .collect()
    }

    /// An assignment to an attribute that a class has from the package.
    pub fn set_inherited(&mut self, class: usize, entry: &Entry) {
        let declares = |class: &Container, name| class.declared().iter().any(|it| it.name() == Some(name));
        let Some(name) = entry.name().filter(|_| self.containers[class].body.is_some()) else { return };
        if !self.lineage(class).into_iter().any(|class| declares(&self.containers[class], name))
            && let Some(base) =
                self.bases_in_package(class).into_iter().find(|base| self.declares(base, name))
        {
            self.set(&base, entry);
        }
    }

    pub fn construct(&mut self, class: usize, arguments: &[Entry], at: Site) -> Value {
        let own = self.own_members(class, self.sdk.surface.constructor_name());
        // `super` has no body, and calling it makes no instance.
        if self.containers[class].body.is_some() && !self.sdk.rules.types.is_structural {
            let owed: Vec<_> =
                self.bases_in_package(class).iter().flat_map(|base| self.owed(class, base)).collect();
            owed.into_iter().for_each(|finding| self.hit((at, finding), Verdict::Breaks));
        }
        match (own.first(), self.bases_in_package(class).first()) {
            (Some(constructor), _) => drop(self.call(constructor, arguments, at)),
            (None, Some(base))
                if let Some(symbol) = self.sdk.declared(&base.ty)
                    && symbol.kind() != Kind::Interface =>
            {
                let (_, faults) = self.holding(|tracer| match symbol.kind() {
                    Kind::Class => tracer.construct_type(base, arguments, at),
                    _ => tracer.invoke(&symbol.name, arguments, at),
                });
                // As a record, the class may take its own fields too.
                let is_own = |fault: &Fault| {
                    fault.member.as_ref().is_some_and(|it| !self.own_members(class, it).is_empty())
                };
                let faults: Vec<_> = faults.into_iter().filter(|fault| !is_own(fault)).collect();
                faults.into_iter().for_each(|fault| self.refuse(fault));
            }
            // As a dataclass does.
            _ => {
                let declared = self.lineage(class).into_iter().rev().map(|it| &self.containers[it]);
                let fields = declared.flat_map(|it| {
                    it.declared()
                        .iter()
                        .filter(|entry| entry.name().is_some_and(|name| it.annotations.contains_key(name)))
                });
                let fields: Vec<_> = fields
                    .map(|entry| entry.key.clone())
                    .filter(|_| !self.sdk.rules.types.is_structural)
                    .collect();
                for (position, entry) in arguments.iter().enumerate() {
                    let key = entry
                        .name()
                        .map(|_| &entry.key)
                        .or(nth(arguments, position).and(fields.get(position)));
                    key.into_iter()
                        .for_each(|key| drop(self.store(class, Entry { key: key.clone(), ..entry.clone() })));
                }
            }
        }
        Value::Container(class)
    }

    /// The findings that a base now demands a member which the class lacks.
    fn owed(&self, class: usize, base: &Typed) -> Vec<usize> {
        let (sdk, Some(shape)) = (self.sdk, self.sdk.shape(&base.ty)) else { return Vec::new() };
        let is_interface = sdk.rules.types.is_structural
            && sdk.declared(&base.ty).is_some_and(|it| it.kind() == Kind::Interface);
        let mut rows = sdk.changes.rows(&sdk.holders(base, &base.ty, &shape));
        rows.retain(|(_, change)| {
            effects(change).is_newly_required
                && (is_interface || change.subject.member_kind == Some(MemberKind::Method))
                && change.subject.member.as_ref().is_some_and(|name| self.own_members(class, name).is_empty())
        });
        rows.into_iter().map(|(finding, _)| finding).collect()
    }

    /// A class must have what its bases demand, and what it overrides must be able to stand in for that.
    pub fn hold_against_bases(&mut self, class: usize) {
        let (sdk, at) = (self.sdk, self.containers[class].at);
        let own = self.containers[class].declared().to_vec();
        for base in self.bases_in_package(class) {
            let Some(shape) = sdk.shape(&base.ty) else { continue };
            let holders = sdk.holders(&base, &base.ty, &shape);
            // Where only making an instance fails, the class may be meant as a base, or be made by the package.
            let verdict = if sdk.rules.types.is_structural { Verdict::Breaks } else { Verdict::Check };
            self.owed(class, &base).into_iter().for_each(|finding| self.hit((at, finding), verdict));
            for (entry, name) in own.iter().filter_map(|entry| Some((entry, entry.name()?))) {
                let rows = sdk.changes.rows_of(&holders, Some(name));
                let names: Vec<_> = holders.iter().map(|holder| join(holder, name)).collect();
                let all = [&rows[..], &sdk.changes.rows(&names)].concat();
                let function = if let Value::Function(closure) = entry.value { Some(closure) } else { None };
                // The package no longer calls or reads it.
                self.hit_each(entry.key_at, &rows, |effects| {
                    effects.is_gone.then_some(Verdict::Risky).or(effects.when_read)
                });
                match (sdk.look_up(&base.ty, name), function) {
                    _ if name == sdk.surface.constructor_name() || name == "__new__" => {}
                    (Lookup::Missing, Some(closure)) if self.closures[closure].function.is_override => {
                        self.refuse(Fault::new(
                            entry.key_at,
                            Refusal::Member(base.ty.clone()),
                            &holders,
                            Some(name),
                            causes(&rows),
                        ));
                    }
                    (Lookup::Found(member), _) if member.name == name => {
                        let wanted =
                            Typed { causes: causes(&all), ..Typed::new(Type::clone(&member.ty), names) };
                        let entry = Entry::new(entry.key.clone(), entry.value.clone(), entry.key_at);
                        match function {
                            Some(closure) if member.traits.contains(Traits::METHOD) => {
                                self.overriding(closure, &entry, &wanted)
                            }
                            None if !member.traits.contains(Traits::METHOD) && !entry.value.is_unknown() => {
                                let ty = sdk.type_of_member(&shape, &member).0;
                                self.pass(&entry, &Typed { ty, ..wanted });
                            }
                            _ => {}
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    fn overriding(&mut self, closure: usize, method: &Entry, wanted: &Typed) {
        let (function, at) = (self.closures[closure].function, method.key_at);
        let Type::Function(overloads) = &wanted.ty else { return };
        let ([signature], false) = (&overloads[..], function.is_getter) else { return };
        let is_implicit = method.name().is_some_and(|name| name.starts_with("__"));
        if !self.stands_in(function, signature, !is_implicit) {
            return self.refuse(Fault::new(
                at,
                Refusal::Override,
                &wanted.names,
                None,
                wanted.causes.clone(),
            ));
        }
        let is_lenient = self.sdk.rules.classes.method_parameters_are_bivariant;
        let arguments = (!is_lenient).then(|| self.arguments_of(signature, wanted, at));
        let result = self.run_closure(closure, arguments.as_deref());
        self.pass_result(&result, method, signature, wanted);
    }

    /// Whether every call of the signature can be made of the function.
    fn stands_in(&self, function: &Function, signature: &Signature, needs_names: bool) -> bool {
        let has = |passing| function.parameters.iter().any(|own| own.passing == passing);
        let own: Vec<_> = function.parameters.iter().filter(|own| own.passing.is_by_position()).collect();
        let by_name =
            |name: &str| function.parameters.iter().find(|own| own.passing.is_by_name() && own.name == name);
        let count = signature.positional().count();
        let needs_more = |(position, own): (usize, &Parameter)| {
            own.is_required
                && if own.passing.is_by_position() {
                    position >= count
                } else {
                    signature.keyword(&own.name).is_none()
                }
        };
        if signature.catch_all(Passing::Rest).is_none()
            && function.parameters.iter().enumerate().any(needs_more)
        {
            return false;
        } else if self.sdk.rules.calls.ignore_extra_arguments {
            return true;
        }
        let is_taken =
            |(position, base): (usize, &crate::model::Parameter)| match (base.passing, own.get(position)) {
                (Passing::Position | Passing::Either, Some(own)) => {
                    let is_named =
                        base.passing == Passing::Either && needs_names && !base.name.starts_with('_');
                    (base.required || !own.is_required) && (!is_named || own.name == base.name)
                }
                (Passing::Position | Passing::Either, None) => has(Passing::Rest),
                (Passing::Keyword, _) => by_name(&base.name)
                    .map_or(has(Passing::Keywords), |own| base.required || !own.is_required),
                (Passing::Rest | Passing::Keywords, _) => {
                    let takes_anything = [Passing::Rest, Passing::Keywords]
                        .iter()
                        .all(|it| signature.catch_all(*it).is_some());
                    has(base.passing) || (takes_anything && matches!(base.ty, Type::Any | Type::Unstated))
                }
                (Passing::Receiver, _) => true,
            };
        signature.parameters.iter().enumerate().all(is_taken)
    }
}
