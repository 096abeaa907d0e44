//! Takes a generic signature and the arguments of a call, and gives what its type parameters stand for in that call.

use super::sdk::Sdk;
use super::tracer::Tracer;
use super::value::{Entry, Typed, Value, named, nth};
use crate::model::{Parameter, Primitive, Signature, Type, Variable};
use crate::types::standard;

/// Into how many levels of types it looks for a type parameter.
const DEEPEST: usize = 6;

pub(super) struct Bindings {
    known: Vec<(Variable, Option<Type>)>,
    /// Whether the call says what they are.
    are_given: bool,
}

impl Tracer<'_> {
    /// `stated` are the type arguments that the call writes.
    pub fn bindings(
        &mut self,
        signature: &Signature,
        stated: &[Type],
        arguments: &[Entry],
        callee: &Typed,
    ) -> Bindings {
        let (sdk, mut bindings) = (self.sdk, Bindings::new(signature, stated, self.sdk));
        let argument = |(position, parameter): (usize, &Parameter)| {
            let given = nth(arguments, position)
                .filter(|_| parameter.passing.is_by_position())
                .or_else(|| named(arguments, &parameter.name));
            Some((parameter.ty.clone(), given?))
        };
        let mut given: Vec<_> = signature.parameters.iter().enumerate().filter_map(argument).collect();
        // What a callback gets depends on the other arguments.
        given.sort_by_key(|(_, entry)| matches!(entry.value, Value::Function(_)));
        for (wanted, entry) in given {
            if !bindings.is_open_in(&wanted) {
                continue;
            }
            match &entry.value {
                Value::Path(path) if let Some(class) = self.type_at(path) => {
                    bindings.infer(
                        &wanted,
                        &Type::generic(standard::CLASS_OBJECT, [Type::Named(class.reference())]),
                        sdk,
                    );
                }
                Value::Function(closure) => {
                    self.infer_from_result(*closure, entry, &wanted, callee, &mut bindings)
                }
                value => {
                    let known = value.only(|arm| !arm.is_unknown());
                    self.type_of(&known).into_iter().for_each(|given| bindings.infer(&wanted, &given, sdk))
                }
            }
            // tsc takes `unknown` for what an argument should have told and does not.
            if sdk.rules.types.is_structural
                && bindings.is_open_in(&wanted)
                && wanted.as_reference().is_some()
                && !matches!(entry.value, Value::Function(_))
            {
                let demanded = callee.part(&bindings.demanded(&wanted));
                if entry.value.is_lost() || self.trying(|tracer| tracer.pass(entry, &demanded)) > 0 {
                    bindings.give_up(&wanted);
                }
            }
        }
        bindings
    }

    fn infer_from_result(
        &mut self,
        closure: usize,
        entry: &Entry,
        wanted: &Type,
        callee: &Typed,
        bindings: &mut Bindings,
    ) {
        let arms = self.sdk.open(wanted).0;
        let Some([signature]) =
            arms.iter().find_map(|arm| if let Type::Function(all) = arm { Some(&all[..]) } else { None })
        else {
            return;
        };
        let Type::Function(applied) = bindings.applied(&Type::function(signature.clone())) else { return };
        if let Some(applied) =
            applied.first().filter(|_| bindings.is_open_in(&signature.returns) && !self.is_trying)
        {
            let arguments = self.arguments_of(applied, callee, entry.blamed());
            let result = self.run_closure(closure, Some(&arguments));
            self.type_of(&result)
                .into_iter()
                .for_each(|result| bindings.infer(&signature.returns, &result, self.sdk));
        }
    }
}

impl Bindings {
    pub fn new(signature: &Signature, given: &[Type], sdk: &Sdk) -> Self {
        let mut variables = signature.type_parameters.clone();
        // In some languages a function's type parameters are just those that it mentions.
        for ty in signature.types().filter(|_| !sdk.rules.calls.have_type_arguments) {
            ty.for_each_part(&mut |part| match part {
                Type::Variable(used) if !variables.iter().any(|own| own.is_same(used)) => {
                    variables.push((**used).clone())
                }
                _ => {}
            });
        }
        let stated = |position: usize, own: &Variable| {
            let is_inferred = given.is_empty() && signature.parameters.iter().any(|it| it.ty.mentions(own));
            given.get(position).or(own.default.as_ref().filter(|_| !is_inferred)).cloned()
        };
        let known =
            variables.into_iter().enumerate().map(|(position, own)| (own.clone(), stated(position, &own)));
        Self { known: known.collect(), are_given: !given.is_empty() }
    }

    fn is_open_in(&self, ty: &Type) -> bool {
        self.known.iter().any(|(own, known)| known.is_none() && ty.mentions(own))
    }

    fn give_up(&mut self, ty: &Type) {
        for (own, known) in self
            .known
            .iter_mut()
            .filter(|(own, known)| known.is_none() && own.default.is_none() && ty.mentions(own))
        {
            *known = Some(own.bound.clone().unwrap_or(Type::Primitive(Primitive::Unknown)));
        }
    }

    pub fn infer(&mut self, wanted: &Type, given: &Type, sdk: &Sdk) {
        self.infer_within(wanted, given, sdk, DEEPEST);
    }

    fn infer_within(&mut self, wanted: &Type, given: &Type, sdk: &Sdk, depth: usize) {
        if depth == 0 || !self.is_open_in(wanted) {
            return;
        }
        let is_other = |arm: &&Type| {
            arm.is_absence() || (matches!(arm, Type::Function(_)) && !matches!(given, Type::Function(_)))
        };
        let mut present = wanted.arms().iter().filter(|arm| !is_other(arm));
        // Which arm of a wider union an argument is meant for is not worked out.
        let (Some(wanted), None) = (present.next(), present.next()) else { return };
        if let Some((own, known)) = self.known.iter_mut().find(|(own, _)| wanted.is_variable(own)) {
            *known = Some(if own.bound.is_some() { given.clone() } else { without_literals(given) });
            return;
        }
        if let Type::Union(arms) = given {
            return arms.iter().for_each(|arm| self.infer_within(wanted, arm, sdk, depth - 1));
        }
        let ancestors = sdk.shape(given).map(|shape| shape.ancestors.clone()).unwrap_or_default();
        let Some((name, slots)) = standard::as_generic(wanted) else { return };
        let candidates = [given].into_iter().chain(&ancestors).filter_map(standard::as_generic);
        if let Some((_, arguments)) = candidates.into_iter().find(|(own, _)| standard::is_kind_of(own, name))
        {
            slots
                .iter()
                .zip(arguments.iter())
                .for_each(|(slot, it)| self.infer_within(slot, it, sdk, depth - 1));
        }
    }

    /// The type as what a callback gets.
    pub fn applied(&self, ty: &Type) -> Type {
        self.rewritten(ty, |_, known| known.cloned())
    }

    /// The type as a result. What is computed from a type that was not inferred is not known.
    pub fn result(&self, ty: &Type, sdk: &Sdk) -> Type {
        let is_open = self.is_open_in(ty);
        let applied = self.applied(ty);
        let is_computed = ty.as_operation().is_some()
            || sdk.declared(ty).is_some_and(|it| it.value().is_some_and(|it| it.as_operation().is_some()));
        if is_open && is_computed { Type::Any } else { applied }
    }

    /// The type as what an argument must fit. What was inferred from the arguments is no demand on them, but bounds are.
    pub fn demanded(&self, ty: &Type) -> Type {
        let is_callback = |ty: &Type| ty.contains(&|part| matches!(part, Type::Function(_)));
        match self.known.iter().find(|(own, _)| ty.is_variable(own)) {
            _ if self.are_given => self.applied(ty),
            Some((own, _)) => {
                own.bound.as_ref().map_or(Type::Any, |bound| self.rewritten(bound, |_, _| None))
            }
            None if is_callback(ty) => self.applied(ty),
            None => self.rewritten(ty, |own, known| {
                known.filter(|it| own.bound.is_some() && matches!(it, Type::Literal(..))).cloned()
            }),
        }
    }

    fn rewritten(&self, ty: &Type, value: impl Fn(&Variable, Option<&Type>) -> Option<Type>) -> Type {
        let mut replace = |part: Type| match self.known.iter().find(|(own, _)| part.is_variable(own)) {
            Some((own, known)) => value(own, known.as_ref()).unwrap_or(Type::Any),
            None => part,
        };
        if self.known.is_empty() { ty.clone() } else { ty.clone().rewrite(&mut replace) }
    }
}

fn without_literals(ty: &Type) -> Type {
    match ty {
        Type::Primitive(_) | Type::Literal(..) | Type::List(_) | Type::Object(_) => {
            ty.clone().rewrite(&mut Type::widened)
        }
        _ => ty.clone(),
    }
}
