//! Takes a function of the program that the package will call, and calls it as the package would.

use super::tracer::Tracer;
use super::value::{Entry, Key, Site, Sort, Typed, Value};
use crate::lang::program::Function;
use crate::model::{Operator, Parameter, Passing, Primitive, Signature, Type};
use crate::types::{Fit, standard};

impl<'a> Tracer<'a> {
    pub fn pass_function(&mut self, closure: usize, entry: &Entry, wanted: &Typed, arms: &[Type]) {
        let call = self.sdk.rules.classes.call;
        let signatures = |arm: &Type| match self.sdk.shape(arm)?.member(call).map(|member| &*member.ty) {
            Some(Type::Function(overloads)) => Some(overloads.to_vec()),
            _ => None,
        };
        let all: Vec<_> = arms.iter().filter_map(signatures).flatten().collect();
        let is_data = |arm: &Type| match arm {
            Type::Primitive(primitive) => *primitive != Primitive::Object,
            Type::Literal(..) | Type::List(_) | Type::Tuple(_) => true,
            _ => {
                self.sdk.rules.types.is_structural
                    && self.sdk.shape(arm).is_some_and(|it| {
                        !it.members.iter().any(|member| member.name.ends_with("()"))
                            && self.sdk.may_stand_for(&Type::Function([].into()), &it) == Fit::No
                    })
            }
        };
        let function = self.closures[closure].function;
        let fitting: Vec<_> = all.iter().filter(|signature| self.takes_calls(function, signature)).collect();
        match fitting[..] {
            // A decorator may have made anything of it.
            _ if function.decorators.iter().any(|it| it.span != entry.value_at.span) => {}
            // A method is decorated before it is bound to an instance.
            _ if function.is_method && !function.decorators.is_empty() => {}
            [only] if !self.is_trying => self.call_back(closure, entry, only, wanted),
            [] if arms.iter().all(|arm| is_data(arm) || signatures(arm).is_some()) => {
                self.mismatch(entry, wanted, &[]);
                self.lose_context(entry);
            }
            _ => {}
        }
    }

    /// Whether it can be called with as many arguments as the signature has.
    fn takes_calls(&self, function: &Function, signature: &Signature) -> bool {
        let own = || function.parameters.iter().filter(|parameter| parameter.passing.is_by_position());
        let count = signature.positional().count();
        let takes_more = self.sdk.rules.calls.ignore_extra_arguments
            || function.parameters.iter().any(|it| it.passing == Passing::Rest);
        let is_unpacked = |it: &Parameter| it.ty.as_named().is_some_and(|(name, _)| name == standard::UNPACK);
        signature.catch_all(Passing::Rest).is_some()
            || signature.parameters.iter().any(is_unpacked)
            || (own().filter(|it| it.is_required).count() <= count && (takes_more || own().count() >= count))
    }

    /// What the package passes to a function of this signature.
    pub fn arguments_of(&mut self, signature: &Signature, wanted: &Typed, at: Site) -> Vec<Entry> {
        let mut arguments = Vec::new();
        for parameter in &signature.parameters {
            let rest = parameter.ty.operand_of(&Operator::Index).map(|all| self.sdk.surface.resolved(all));
            let absent = (!parameter.required && self.sdk.rules.types.optional_is_undefined)
                .then_some(Type::UNDEFINED);
            let own = Type::union([parameter.ty.clone()].into_iter().chain(absent));
            let typed: Vec<_> = match (parameter.passing, rest) {
                (Passing::Position | Passing::Either, _) => vec![(Key::Position, own)],
                (Passing::Keyword, _) => vec![(Key::Name(parameter.name.clone()), own)],
                (Passing::Rest, Some(Type::Tuple(parts))) => {
                    let known =
                        |part: &Type| if part.as_operation().is_some() { Type::Any } else { part.clone() };
                    parts.iter().map(|part| (Key::Position, known(part))).collect()
                }
                (Passing::Rest, _) => vec![(Key::Elements, Type::Any)],
                (Passing::Keywords, _) => vec![(Key::Entries, Type::Any)],
                (Passing::Receiver, _) => Vec::new(),
            };
            arguments.extend(
                typed.into_iter().map(|(key, ty)| Entry::new(key, self.output(wanted.part(&ty)), at)),
            );
        }
        arguments
    }

    fn call_back(&mut self, closure: usize, entry: &Entry, signature: &Signature, wanted: &Typed) {
        let arguments = self.arguments_of(signature, wanted, entry.blamed());
        let outer = self.frame.passed_at.take();
        let result = self.run_closure(closure, Some(&arguments));
        self.frame.passed_at = outer;
        self.pass_result(&result, entry, signature, wanted);
    }

    /// Holds what a function of the program gives against what the package expects of it.
    pub fn pass_result(&mut self, result: &Value, function: &Entry, signature: &Signature, wanted: &Typed) {
        let expected = self.sdk.awaited(&signature.returns);
        let is_used = !self.sdk.open(&expected).0.contains(&Type::Primitive(Primitive::Void));
        // A generator counts as giving a list, which a type of the language's own may stand for.
        let is_list =
            |arm: &Value| arm.as_container().is_some_and(|it| self.containers[it].sort == Sort::List);
        let is_judged = |arm: &Value| !arm.is_unknown() && (!is_list(arm) || expected.element().is_some());
        let value = result.only(is_judged);
        if is_used {
            let value = self.awaited(&value);
            self.pass(&Entry { value, ..function.clone() }, &wanted.part(&expected));
        }
    }
}
