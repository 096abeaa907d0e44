//! Matches the arguments of a call into the package with what it takes, and gives its result.

use super::effects::{causes, effects};
use super::fault::{Fault, Refusal};
use super::generics::Bindings;
use super::inputs::Form;
use super::tracer::Tracer;
use super::value::{Entry, Key, Site, Typed, Value, named, nth};
use crate::model::{
    CONSTRUCT, Kind, Member, Name, Passing, Side, Signature, Symbol, Traits, Type, join, last_segment,
    parent_path,
};

/// What each of Pulumi's resources and functions takes, apart from its inputs.
const OF_PULUMI: [&str; 4] = ["opts", "resource_name", "id", "args"];

/// Those of each part in turn, if all are functions.
fn overloads_of(parts: &[Type], tracer: &Tracer) -> Option<Vec<Signature>> {
    let own = |part: &Type| match tracer.sdk.surface.resolved(part) {
        Type::Function(overloads) => Some(overloads.into_vec()),
        _ => None,
    };
    Some(parts.iter().map(own).collect::<Option<Vec<_>>>()?.concat())
}

fn is_new(arguments: &[Entry]) -> bool {
    arguments.iter().any(|entry| entry.key == Key::New)
}

impl<'a> Tracer<'a> {
    pub fn invoke(&mut self, path: &str, arguments: &[Entry], at: Site) -> Value {
        let (sdk, name) = (self.sdk, last_segment(path));
        let owner = self.type_at(parent_path(path));
        if let Some(resource) = owner.filter(|owner| owner.kind() == Kind::Resource && name == "get") {
            self.pass_part(sdk.part(resource, Side::State), 2, arguments, at);
            return Value::Typed(Typed::instance(resource).into());
        }
        let owner = owner.filter(|_| name == sdk.surface.constructor_name());
        // Called by its own name, a constructor takes the instance first.
        let arguments = &arguments[usize::from(owner.is_some() && nth(arguments, 0).is_some())..];
        let symbol = match (owner, self.value_at(path, at)) {
            (Some(class), _) => class,
            (None, Value::Path(path)) if let Some(symbol) = self.type_at(&path) => symbol,
            (None, Value::Path(path)) => {
                if sdk.rules.modules.has_export_statements && !sdk.is_generated && sdk.holds_names(&path) {
                    self.refuse(Fault::new(at, Refusal::Loading, &[path], None, Vec::new()));
                }
                return Value::Unknown;
            }
            (None, value) => return self.call(&value, arguments, at),
        };
        self.hit_each(at, &sdk.changes.rows_of(&sdk.names(symbol), None), |effects| effects.when_called);
        if !self.expect_value(path, at) {
            return self.call(&Value::lost(), arguments, at);
        }
        match symbol.kind() {
            Kind::Resource if symbol.is_principal() => {
                self.pass_part(sdk.part(symbol, Side::Input), 1, arguments, at)
            }
            Kind::Invoke | Kind::Method if symbol.owner().is_none() => {
                return self.call_provider(symbol, arguments, at);
            }
            Kind::Alias | Kind::Enum => return Value::Unknown,
            Kind::Class if !is_new(arguments) && !sdk.rules.classes.are_callable => {
                let causes = causes(&sdk.changes.rows_of(&sdk.names(symbol), None));
                self.refuse(Fault::new(at, Refusal::Loading, &sdk.names(symbol), None, causes));
            }
            _ => return self.construct_type(&Typed::new(symbol.as_type(), Vec::new()), arguments, at),
        }
        Value::Typed(Typed::instance(symbol).into())
    }

    /// The form of a provider's inputs, which does not list what Pulumi itself adds.
    fn provider_form(members: &[Member], names: Vec<Name>) -> Form {
        let is_added = |name: &&str| members.iter().all(|member| member.name != *name);
        let added = OF_PULUMI.into_iter().filter(is_added).map(|name| Member::new(name, Type::Any, 0));
        Form {
            further_positions: Some(Type::Any),
            ..Form::new(members.iter().cloned().chain(added).collect(), names)
        }
    }

    /// TypeScript passes inputs as one object at `position`. Python passes them as keywords, or else as an Args class.
    fn pass_part(&mut self, part: Option<&'a Symbol>, position: usize, arguments: &[Entry], at: Site) {
        let (Some(part), have_keywords) = (part, self.sdk.rules.calls.have_keywords) else { return };
        let is_keyed = |entry: &Entry| {
            entry.key != Key::Position && entry.name().is_none_or(|it| !OF_PULUMI.contains(&it))
        };
        let is_args = |arm: &Value| {
            arm.is_unknown() || matches!(arm, Value::Typed(typed) if self.sdk.declared(&typed.ty).is_some())
        };
        let is_whole = |entry: &&Entry| {
            !have_keywords
                || (part.side == Side::Input
                    && entry.value.arms().iter().all(is_args)
                    && !arguments.iter().any(is_keyed))
        };
        let candidate = nth(arguments, position)
            .or_else(|| named(arguments, "args").filter(|_| part.member("args").is_none()));
        if let Some(whole) = candidate.filter(is_whole).filter(|whole| !whole.value.is_absent()) {
            return self.pass(whole, &Typed::instance(part));
        }
        let owner = part.owner().filter(|_| part.side == Side::Input && have_keywords);
        let twin = owner.map(|owner| join(&owner.name, self.sdk.rules.classes.constructor));
        let form =
            Self::provider_form(part.members(), twin.into_iter().chain(self.sdk.names(part)).collect());
        self.pass_entries(arguments, &form, at);
    }

    fn call_provider(&mut self, function: &'a Symbol, arguments: &[Entry], at: Site) -> Value {
        let (names, main) = (self.sdk.names(function), self.sdk.main_form(function));
        match self.sdk.part(function, Side::Input).filter(|_| !self.sdk.rules.calls.have_keywords) {
            Some(part) => self.pass_part(Some(part), 0, arguments, at),
            None => {
                let form = Self::provider_form(function.members(), names.clone());
                self.pass_entries(
                    arguments,
                    &Form { positional: function.positional().to_vec(), ..form },
                    at,
                );
            }
        }
        let rows = self.sdk.changes.rows_of(&names, None);
        let mut ty = main.value().cloned().unwrap_or(Type::Unstated);
        if self.sdk.version == crate::model::Version::New
            && rows.iter().any(|(_, change)| effects(change).is_deferred)
        {
            ty = Type::generic("globalThis.Promise", [ty]);
        }
        let result = self.output(Typed { causes: causes(&rows), ..Typed::new(ty, names) });
        if function.twin().is_some() || function.kind() == Kind::Method { result.lifted() } else { result }
    }

    /// An Args class, a TypedDict, a record or any other class.
    pub fn construct_type(&mut self, whole: &Typed, arguments: &[Entry], at: Site) -> Value {
        let sdk = self.sdk;
        let (Some(symbol), Some(shape)) = (sdk.declared(&whole.ty), sdk.shape(&whole.ty)) else {
            return Value::Unknown;
        };
        let (mut names, constructor) =
            (sdk.holders(whole, &whole.ty, &shape), sdk.surface.constructor_name());
        let of_constructor: Vec<_> = names.iter().map(|name| join(name, constructor)).collect();
        let is_bare = whole.ty == symbol.as_type();
        let with_result = |overload: &Signature| Signature {
            type_parameters: [
                if is_bare { symbol.type_parameters() } else { &[] },
                &overload.type_parameters,
            ]
            .concat(),
            returns: whole.ty.clone(),
            parameters: overload.parameters.clone(),
        };
        let is_class = symbol.kind() == Kind::Class;
        let overloads: Vec<_> = match shape.member(constructor).map(|declared| &*declared.ty) {
            Some(Type::Function(overloads)) => overloads.iter().map(with_result).collect(),
            None if symbol.is_record()
                || symbol.pulumi().is_some()
                || sdk.surface.lineage(symbol).iter().any(|it| it.is_record()) =>
            {
                names.extend(of_constructor);
                let fields = shape.members.iter().filter(|it| !is_class || it.traits.contains(Traits::FIELD));
                let form = Form {
                    positional: sdk.surface.positional(symbol),
                    further_positions: (!is_class || !shape.unknown_bases.is_empty()).then_some(Type::Any),
                    may_have_more: !shape.unknown_bases.is_empty(),
                    ..Form::new(fields.cloned().collect(), names)
                };
                self.pass_entries(arguments, &form, at);
                return Value::Typed(Typed::instance(symbol).into());
            }
            None if is_class && shape.unknown_bases.is_empty() && shape.member("__new__").is_none() => {
                vec![with_result(&Signature::new(Vec::new(), Type::Unstated))]
            }
            _ => vec![with_result(&Signature::taking_anything(Type::Unstated))],
        };
        match self.call_overloads(&overloads, &Typed::new(Type::Unstated, of_constructor), arguments, at) {
            Value::Typed(made) => Value::Typed(Typed::new(made.ty.clone(), Vec::new()).into()),
            other => other,
        }
    }

    pub fn call_typed(&mut self, callee: &Typed, arguments: &[Entry], at: Site) -> Value {
        let (arms, trail) = self.present_arms(callee, at, true);
        // Which of several functions it is, and so what it takes, is not known.
        let [arm] = &arms[..] else { return Value::Unknown };
        let callee = Typed { causes: trail, ..callee.part(arm) };
        let calls = if is_new(arguments) {
            [CONSTRUCT, self.sdk.rules.classes.call]
        } else {
            [self.sdk.rules.classes.call, CONSTRUCT]
        };
        match (arm, calls.into_iter().find(|name| self.declares(&callee, name))) {
            (Type::Function(overloads), _) => self.call_overloads(overloads, &callee, arguments, at),
            (Type::Intersection(parts), _) if let Some(all) = overloads_of(parts, self) => {
                self.call_overloads(&all, &callee, arguments, at)
            }
            // The signatures of an intersection's parts are one member, which is an intersection again.
            (Type::Intersection(parts), _)
                if parts.iter().any(|part| matches!(part, Type::Function(_)))
                    && self.sdk.shape(arm).is_none_or(|it| it.members.len() == 1) =>
            {
                Value::Unknown
            }
            (_, Some(name)) => {
                let method = self.read(&callee, name, at, false);
                self.deeper(|tracer| tracer.call(&method, arguments, at)).unwrap_or(Value::Unknown)
            }
            // With its type arguments, a class is written as a type is.
            _ if self.sdk.rules.classes.are_callable
                && arm.as_named().is_some_and(|(_, given)| !given.is_empty())
                && callee.names.is_empty() =>
            {
                self.construct_type(&callee, arguments, at)
            }
            _ => {
                let is_data =
                    matches!(arm, Type::Primitive(_) | Type::Literal(..) | Type::List(_) | Type::Map(_))
                        || self
                            .sdk
                            .shape(arm)
                            .is_some_and(|shape| shape.unknown_bases.is_empty() && !callee.names.is_empty());
                if is_data && !callee.is_narrowed {
                    let causes =
                        [causes(&self.sdk.changes.rows_of_function(&callee.names)), callee.causes.clone()]
                            .concat();
                    self.refuse(Fault::new(
                        at,
                        Refusal::Member(arm.clone()),
                        &callee.names,
                        Some("()"),
                        causes,
                    ));
                }
                Value::Unknown
            }
        }
    }

    /// Takes the first overload that the call fits, or else the one that it comes nearest to.
    fn call_overloads(
        &mut self,
        overloads: &[Signature],
        callee: &Typed,
        arguments: &[Entry],
        at: Site,
    ) -> Value {
        let rows = self.sdk.changes.rows_of_function(&callee.names);
        let own = causes(&rows);
        let callee =
            Typed { causes: if own.is_empty() { callee.causes.clone() } else { own }, ..callee.clone() };
        if let [only] = overloads {
            return self.call_signature(only, &callee, arguments, at);
        }
        let is_vague = |it: &Entry| {
            !matches!(it.key, Key::Position | Key::Name(_) | Key::Type | Key::New)
                || it.value.arms().iter().any(Value::is_unknown)
        };
        let (mut nearest, mut results) = (None, Vec::new());
        for overload in overloads {
            let mut result = Value::Unknown;
            let faults =
                self.trying(|tracer| result = tracer.call_signature(overload, &callee, arguments, at));
            nearest = nearest.into_iter().chain([(faults, overload)]).min_by_key(|(faults, _)| *faults);
            results.extend((faults == 0).then_some(result));
            if faults == 0 && !arguments.iter().any(is_vague) {
                break;
            }
        }
        // Each arm of a union may go to an overload of its own.
        let is_split = |it: &Entry| {
            it.value.arms().len() > 1
                || it.value.stated_type().is_some_and(|ty| self.sdk.open(ty).0.len() > 1)
        };
        let may_be_split =
            results.is_empty() && self.sdk.rules.calls.split_unions && arguments.iter().any(is_split);
        let Some((_, chosen)) = nearest.filter(|_| !may_be_split) else { return Value::Unknown };
        let result = self.call_signature(chosen, &callee, arguments, at);
        if results.first().is_some_and(|first| results.iter().all(|it| it == first)) {
            result
        } else {
            Value::Unknown
        }
    }

    fn call_signature(
        &mut self,
        signature: &Signature,
        callee: &Typed,
        arguments: &[Entry],
        at: Site,
    ) -> Value {
        let sdk = self.sdk;
        let stated = arguments.iter().filter(|entry| entry.key == Key::Type);
        let stated: Vec<_> = stated.map(|entry| self.type_of(&entry.value).unwrap_or(Type::Any)).collect();
        if !stated.is_empty() && !self.takes_type_arguments(&signature.type_parameters, &stated) {
            self.refuse(Fault::new(at, Refusal::TypeArguments, &callee.names, None, callee.causes.clone()));
            return Value::Unknown;
        }
        let bindings = self.bindings(signature, &stated, arguments, callee);
        let form = self.form_of(signature, &bindings, callee);
        self.pass_entries(arguments, &form, at);
        let causes = callee.causes.clone();
        self.output(Typed {
            causes,
            is_unseen: callee.is_unseen,
            ..Typed::new(bindings.result(&signature.returns, sdk), callee.names.clone())
        })
    }

    fn form_of(&self, signature: &Signature, bindings: &Bindings, callee: &Typed) -> Form {
        let mut form = Form { causes: callee.causes.clone(), ..Form::new(Vec::new(), callee.names.clone()) };
        for (position, parameter) in signature.parameters.iter().enumerate() {
            let ty = bindings.demanded(&parameter.ty);
            let unpacked = ty.as_named().filter(|(name, _)| *name == crate::types::standard::UNPACK);
            match (parameter.passing, unpacked) {
                (Passing::Keywords, Some((_, [keys]))) if let Some(shape) = self.sdk.shape(keys) => {
                    form.members.extend(shape.members.iter().cloned());
                    form.names.extend(self.sdk.holders(callee, keys, &shape));
                    form.may_have_more = !shape.unknown_bases.is_empty();
                }
                (Passing::Keywords, _) => form.further_keys = Some(ty),
                // The elements of a tuple have a type each, which is not worked out.
                (Passing::Rest, _) => {
                    form.further_positions = Some(if ty.as_operation().is_some() { Type::Any } else { ty })
                }
                (Passing::Receiver, _) => {}
                (passing, _) => {
                    let is_taken =
                        parameter.name.is_empty() || form.members.iter().any(|it| it.name == parameter.name);
                    let name = if is_taken {
                        Name::from(format!("{}", position + 1))
                    } else {
                        parameter.name.clone()
                    };
                    form.positional.extend(passing.is_by_position().then(|| name.clone()));
                    form.unnamed += usize::from(passing == Passing::Position);
                    let is_required =
                        parameter.required && !ty.has_arm(&Type::Primitive(crate::model::Primitive::Void));
                    form.members.push(Member { required: Some(is_required), ..Member::new(name, ty, 0) });
                }
            }
        }
        form.unnamed = form.unnamed.min(form.positional.len());
        form
    }

    /// An element of JSX is a call with its attributes. A component of another package's type has them as the first type
    /// argument.
    pub fn markup(&mut self, component: &Value, attributes: &Entry, at: Site) {
        for arm in self.as_value(component, at).arms() {
            let whole = match arm {
                Value::Path(path) => self.type_at(path).map(Typed::instance),
                Value::Typed(typed) => Some(Typed::clone(typed)),
                _ => None,
            };
            let foreign = whole.as_ref().and_then(|whole| {
                let parts =
                    self.sdk.open(&whole.ty).0.into_iter().flat_map(|arm| match self.sdk.shape(&arm) {
                        Some(shape) => shape.unknown_bases.clone(),
                        None => vec![arm],
                    });
                let mut generic = parts.filter_map(|part| part.as_named()?.1.first().cloned());
                generic.next().map(|taken| whole.part(&taken))
            });
            match foreign {
                Some(taken) => self.pass(attributes, &taken),
                None => drop(self.call(
                    arm,
                    &[attributes.clone(), Entry::new(Key::New, Value::either([]), at)],
                    at,
                )),
            }
        }
    }
}
