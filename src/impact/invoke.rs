//! Matches the arguments of a call into the SDK with what it takes, and gives its result.

use super::inputs::Form;
use super::report::Verdict;
use super::sdk::Row;
use super::tracer::Tracer;
use super::value::{Entry, Key, Site, Sort, Typed, Value, named, nth};
use crate::model::{
    CALL, CONSTRUCT, Kind, Member, Name, Passing, Side, Signature, Symbol, Traits, Type, Version, join,
    last_segment, parent_path,
};
use crate::types::Fit;

impl<'a> Tracer<'a> {
    pub fn invoke(&mut self, path: &str, arguments: &[Entry], at: Site) -> Value {
        let (sdk, name) = (self.sdk, last_segment(path));
        let owner = sdk.symbol(parent_path(path)).map(|owner| sdk.old().unaliased(owner));
        if let Some(resource) = owner.filter(|owner| owner.kind() == Kind::Resource && name == "get") {
            self.pass_part(sdk.part(resource, Side::State), 2, arguments, at);
            return Value::Typed(Typed::instance(resource).into());
        }
        let symbol = owner.filter(|_| name == sdk.old().constructor_name()).or_else(|| sdk.symbol(path));
        let Some(symbol) = symbol.or_else(|| sdk.main_export().filter(|_| path.is_empty())) else {
            return Value::Unknown;
        };
        let symbol = sdk.old().unaliased(symbol);
        let names = sdk.names(symbol);
        self.hit_each(at, &sdk.rows_of(&names, None), |effects| effects.when_called);
        match symbol.kind() {
            Kind::Resource if symbol.is_principal() => {
                self.pass_part(sdk.part(symbol, Side::Input), 1, arguments, at)
            }
            Kind::Invoke | Kind::Method if symbol.owner().is_none() => {
                return self.call_provider(symbol, arguments, at);
            }
            Kind::Function | Kind::Constant => {
                return self.call_typed(
                    &Typed::new(symbol.value().cloned().unwrap_or(Type::Unstated), names),
                    arguments,
                    at,
                );
            }
            _ => self.construct_type(symbol, arguments, at),
        }
        Value::Typed(Typed::instance(symbol).into())
    }

    /// TypeScript passes inputs as one object at `position`. Python passes them as keywords, or else as an Args class.
    fn pass_part(&mut self, part: Option<&'a Symbol>, position: usize, arguments: &[Entry], at: Site) {
        let Some(part) = part else { return };
        let is_args = |entry: &&Entry| match part.side {
            _ if !self.sdk.rules.calls.have_keywords => true,
            Side::Input => entry
                .value
                .arms()
                .iter()
                .all(|arm| matches!(arm, Value::Typed(typed) if typed.ty == Typed::instance(part).ty)),
            _ => false,
        };
        let by_position = nth(arguments, position);
        let is_keyed = |entry: &Entry| {
            !matches!(entry.key, Key::Position)
                && !matches!(entry.name(), Some("opts" | "resource_name" | "args"))
        };
        let candidate =
            by_position.or_else(|| named(arguments, "args").filter(|_| part.member("args").is_none()));
        let is_whole = |entry: &&Entry| {
            is_args(entry)
                || (part.side == Side::Input && entry.value.is_unknown() && !arguments.iter().any(is_keyed))
        };
        if let Some(whole) = candidate.filter(is_whole).filter(|whole| !whole.value.is_absent()) {
            return self.pass(whole, &Typed::instance(part));
        }
        let twin = part
            .owner()
            .into_iter()
            .map(|owner| join(&owner.name, self.sdk.rules.classes.constructor))
            .filter(|_| part.side == Side::Input && self.sdk.rules.calls.have_keywords);
        let names = twin.chain(self.sdk.names(part)).collect();
        self.pass_entries(arguments, &Form::new(part.members(), names), at);
    }

    fn call_provider(&mut self, function: &'a Symbol, arguments: &[Entry], at: Site) -> Value {
        let (names, main) = (self.sdk.names(function), self.sdk.main_form(function));
        match self.sdk.part(function, Side::Input).filter(|_| !self.sdk.rules.calls.have_keywords) {
            Some(part) => self.pass_part(Some(part), 0, arguments, at),
            None => {
                // A function that took nothing may have inputs now, which are told under their own new name.
                let gained = self.sdk.gained_inputs(main).map(|part| part.name.clone());
                let form = Form::new(function.members(), names.iter().cloned().chain(gained).collect());
                self.pass_entries(
                    arguments,
                    &Form { positional: function.positional().to_vec(), ..form },
                    at,
                );
            }
        }
        let rows = self.sdk.rows_of(&names, None);
        let result =
            self.result(Typed::new(main.value().cloned().unwrap_or(Type::Unstated), names), &rows, at);
        if function.twin().is_some() || function.kind() == Kind::Method { result.lifted() } else { result }
    }

    fn result(&mut self, mut result: Typed, rows: &[Row], at: Site) -> Value {
        for &(finding, change) in rows {
            // The function as a whole has another type, which says nothing of its result.
            if change.kind.retype().is_some() && !change.subject.is_result && !change.subject.kind.is_pulumi()
            {
                self.hit((at, finding), Verdict::Check);
            } else {
                result.doubts.extend(self.doubts(&[(finding, change)], at));
            }
        }
        self.output(result, at)
    }

    /// An Args class, a TypedDict, a record or any other class.
    fn construct_type(&mut self, symbol: &Symbol, arguments: &[Entry], at: Site) {
        let whole = Typed::instance(symbol);
        let Some(shape) = self.sdk.old().shape(&whole.ty) else { return };
        let (mut names, constructor) =
            (self.sdk.holders(&whole, &whole.ty, &shape), self.sdk.old().constructor_name());
        let of_constructor: Vec<_> = names.iter().map(|name| join(name, constructor)).collect();
        if let Some(declared) = shape.member(constructor) {
            self.call_typed(&Typed::new(Type::clone(&declared.ty), of_constructor), arguments, at);
            return;
        }
        let is_class = symbol.kind() == Kind::Class;
        names.retain(|_| symbol.is_record() || !is_class);
        names.extend(of_constructor);
        let fields: Vec<_> = shape
            .members
            .iter()
            .filter(|member| !is_class || member.traits.contains(Traits::FIELD))
            .cloned()
            .collect();
        self.pass_entries(
            arguments,
            &Form { positional: symbol.positional().to_vec(), ..Form::new(&fields, names) },
            at,
        );
    }

    pub fn call_typed(&mut self, callee: &Typed, arguments: &[Entry], at: Site) -> Value {
        self.escape(&Value::Typed(callee.clone().into()));
        Value::either(self.sdk.open(&callee.ty).0.iter().filter(|arm| !arm.is_absence()).map(|arm| {
            match arm {
                Type::Function(overloads) => {
                    let chosen = overloads
                        .iter()
                        .find(|overload| self.takes(overload, arguments))
                        .or(overloads.first());
                    chosen.map_or(Value::Unknown, |signature| {
                        self.call_signature(signature, &callee.names, arguments, at)
                    })
                }
                _ => match [CALL, CONSTRUCT, "__call__"]
                    .into_iter()
                    .find(|name| self.declares(&callee.part(arm), name))
                {
                    Some(name) => {
                        let method = self.read(&callee.part(arm), Some(name), at, false);
                        self.deeper(|tracer| tracer.call(&method, arguments, at)).unwrap_or(Value::Unknown)
                    }
                    None => Value::Unknown,
                },
            }
        }))
    }

    /// Whether an overload of the old version could be the one that is called.
    fn takes(&mut self, signature: &Signature, arguments: &[Entry]) -> bool {
        let mut by_position = signature.positional();
        let mut left: Vec<_> = signature
            .parameters
            .iter()
            .filter(|parameter| parameter.required)
            .map(|parameter| &parameter.name)
            .collect();
        let all_fit = arguments.iter().all(|argument| {
            let parameter = match &argument.key {
                Key::Position => by_position.next().or(signature.catch_all(Passing::Rest)),
                Key::Name(name) => signature.keyword(name).or(signature.catch_all(Passing::Keywords)),
                _ => {
                    left.clear();
                    return true;
                }
            };
            left.retain(|name| Some(*name) != parameter.map(|parameter| &parameter.name));
            parameter
                .is_some_and(|parameter| self.fits(&argument.value, (Version::Old, &parameter.ty)) != Fit::No)
        });
        all_fit && left.is_empty()
    }

    fn call_signature(
        &mut self,
        signature: &Signature,
        names: &[Name],
        arguments: &[Entry],
        at: Site,
    ) -> Value {
        let mut members = Vec::new();
        for parameter in &signature.parameters {
            match parameter
                .ty
                .as_named()
                .filter(|_| parameter.passing == Passing::Keywords)
                .and_then(|(_, keys)| self.sdk.old().shape(keys.first()?))
            {
                Some(unpacked) => members.extend(unpacked.members),
                None => members.push(Member {
                    required: Some(parameter.required),
                    ..Member::new(parameter.name.clone(), parameter.ty.clone(), 0)
                }),
            }
        }
        let rest = signature.catch_all(Passing::Rest).into_iter().cycle().take(arguments.len());
        let positional = signature.positional().chain(rest).map(|parameter| parameter.name.clone()).collect();
        self.pass_entries(arguments, &Form { positional, ..Form::new(&members, names.to_vec()) }, at);
        self.result(
            Typed::new(signature.returns.clone(), names.to_vec()),
            &self.sdk.rows_of_function(names),
            at,
        )
    }

    /// Calls a function of the program as the SDK would, and holds its result against what the SDK expects.
    pub fn call_back(&mut self, function: &Entry, signature: &Signature, names: &[Name]) {
        let at = function.value_at;
        let arguments = signature
            .positional()
            .map(|parameter| self.output(Typed::new(parameter.ty.clone(), names.to_vec()), at));
        let arguments: Vec<_> = arguments.collect();
        let result = self.call_with(&function.value, arguments, at);
        if matches!(result, Value::Container(container) if self.containers[container].sort != Sort::Class) {
            self.pass(
                &Entry { value: result, ..function.clone() },
                &Typed::new(signature.returns.clone(), names.to_vec()),
            );
        }
    }
}
